//! Draws the plants of a scene through the engine's material path. It reads the simulation, which knows
//! nothing of it. `renderer` calls `blades`, `models`, `cover`, `dim2`, `particles` and `screen`, which build on `shared`.

mod blades;
mod cover;
mod debug_dots;
mod dim2;
mod field_renderer;
mod models;
mod particles;
mod renderer;
mod screen;
mod shared;
mod squished;

pub use blades::parse_shader;
pub(crate) use blades::{register_shader, MATERIAL};
pub(crate) use dim2::RipplePass;
pub(crate) use renderer::Renderer;
pub(crate) use screen::ScreenPass;
pub(crate) use shared::{Air, AirLayer, DrawStats, FalloffTexture, Frame, Lighting};
pub(crate) use squished::{SquishState, SquishedMeshes};
