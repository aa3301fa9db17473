//! Falling leaves and snow, flames, embers and smoke. Each is a closed form of time, so none is kept from frame to
//! frame: a camera lists those that it sees, for one draw in each render path.

mod falling;
mod fire;
mod layout;
mod renderer;

pub(crate) use renderer::ParticleRenderer;
