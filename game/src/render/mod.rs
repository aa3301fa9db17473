//! Draws plants through the engine's material path: a draw or so for each visible chunk.

mod blades;
mod budget;
mod cache;
mod clock;
mod declare;
mod detail;
mod frustum;
mod inputs;
mod layout;
mod lighting;
mod limits;
mod meshes;
mod models;
mod shader;
mod textures;
mod viewpoint;

pub(crate) use blades::{texture_column, BladeRenderer};
pub(crate) use cache::{CameraStats, DrawStats, RenderCache};
pub(crate) use inputs::{Frame, SpeciesInputs};
pub(crate) use lighting::Lighting;
pub(crate) use meshes::{Backdrop, Clippings, Dots, Pressed, SquishedMeshes};
pub(crate) use models::ModelRenderer;
pub use shader::parse_shader;
pub(crate) use shader::{compile_with, register_shader, MATERIAL};
pub(crate) use textures::FalloffTexture;

#[cfg(test)]
pub(crate) use self::shader::shader_tests;
