//! Puts model plants into the renderer's passes: meshes near the camera, and impostors beyond. The fields of
//! one species form a `group`, which keeps a `selection` for each pass, and draws it in a few calls.

mod assets;
mod atlas;
mod bake;
mod coverage;
mod detail;
mod far;
mod gather;
mod group;
mod instance_texture;
mod layout;
mod materials;
mod member;
mod meshlets;
mod motion;
mod near;
mod renderer;
mod selection;
mod shader;
mod store;
mod submit;
mod uniforms;

pub(crate) use coverage::PassShape;
pub(crate) use renderer::ModelRenderer;
pub(crate) use submit::ModelPass;
