//! Puts one species into the renderer's passes, as chunks of its lattice.

mod bins;
mod block;
mod builder;
mod chunks;
mod draws;
mod forces;
mod layout;
mod live;
mod materials;
mod mesh;
mod packing;
mod pages;
mod pass;
mod renderer;
mod roots;
mod select;
mod shader;
mod state;
mod state_upload;
mod submit;
mod thinning;
mod uniforms;

pub(crate) use pass::SpeciesPass;
pub(crate) use renderer::{BladeLibrary, BladeRenderer};
pub use shader::parse_shader;
pub(crate) use shader::{register_shader, MATERIAL};
