//! Draws a field through the engine's material path: one draw for each visible chunk.

mod chunks;
mod clippings;
mod dots;
mod drawing;
mod includes;
mod inputs;
mod look;
mod loose_mesh;
mod marks;
mod materials;
mod packing;
mod pictures;
mod plant;
mod quad;
mod resources;
mod ripple_pass;
mod select;
mod sprites;
mod stand_in;
mod textures;
mod thinning;
mod uniforms;

pub(crate) use clippings::Clippings;
pub(crate) use dots::Dots;
pub(crate) use drawing::Drawing;
pub use includes::parse_shader;
pub(crate) use inputs::{Drawn, Frame, Shared, Source, Sun};
pub(crate) use pictures::{Picture, TextureMaterials};
pub(crate) use quad::{Pose, Quad, CLIPPING_SECONDS};
pub(crate) use resources::{failure_of, register, MATERIAL};
pub(crate) use ripple_pass::RipplePass;
pub(crate) use select::Reach;
pub(crate) use sprites::{view_of_plane, Sprites};
pub(crate) use stand_in::{Pressed, StandIns};
pub(crate) use textures::falloff_texture;
