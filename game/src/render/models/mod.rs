//! Puts model plants into the renderer's passes: meshes near the camera, and impostors beyond. The fields of
//! one species form a `group`, which keeps a `selection` for each pass. The groups whose models share a `page`
//! are drawn together.

mod assets;
mod atlas;
mod bake;
mod baking;
mod blob;
mod coverage;
mod crown;
mod detail;
mod far;
mod gather;
mod group;
mod impostor_list;
mod instance_texture;
mod ivy;
mod layout;
mod map_sets;
mod materials;
mod member;
mod mesh_list;
mod mesh_page;
mod meshlets;
mod motion;
mod near;
mod page;
mod player;
mod renderer;
mod select;
mod selection;
mod shader;
mod species;
mod store;
mod submit;
mod tiles;
mod uniforms;

pub(crate) use coverage::PassShape;
pub(crate) use crown::{Crown, SNOW_FALL_SECONDS};
pub(crate) use impostor_list::Casters;
pub(crate) use instance_texture::InstanceTexture;
pub(crate) use ivy::Ivies;
pub(crate) use layout::TEXELS_PER_ROW;
pub(crate) use renderer::ModelRenderer;
pub(crate) use submit::ModelPass;
