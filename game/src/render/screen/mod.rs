//! Screen-space passes over all that the engine has lit: far shadows, the shade under crowns, the shadows of
//! clouds, and then haze. They are drawn first in the forward pass, so that particles and glass lie over them.

mod drawing;
mod haze;
mod maps;
mod pass;
mod projection;
mod renderer;
mod shade;
mod shader;

pub(crate) use drawing::ScreenInputs;
pub(crate) use pass::ScreenPass;
pub(crate) use renderer::ScreenRenderer;
