//! What moves plants: the wind, and the push of actors. The shaders apply both to each vertex.

mod gusts;
mod push;
mod wind;

pub(crate) use gusts::{cellular_tile, smooth_tile, GUST_TILE_SIDE};
pub(crate) use push::{Falloff, Push, FALLOFF_STEPS};
pub(crate) use wind::Wind;
