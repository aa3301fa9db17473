//! Draws a field through the engine's material path: one draw for each visible chunk.

mod chunks;
mod drawing;
mod includes;
mod look;
mod materials;
mod packing;
mod plant;
mod resources;
mod select;
mod textures;
mod thinning;
mod uniforms;

pub(crate) use drawing::{Drawing, Drawn, Frame, Shared, Source, Sun};
pub use includes::parse_shader;
pub(crate) use resources::{failure_of, register, MATERIAL};
pub(crate) use textures::falloff_texture;
