//! What moves plants, and what they remember. Knows nothing of graphs or rendering.

mod cuts;
mod flow;
mod gait;
mod gusts;
mod push;
mod ripple;
mod spring;
mod squish;
mod stamps;
mod sway;
mod trail;
mod wake;
mod wind;

pub(crate) use cuts::{CutAt, Cuts, Regrowth};
pub(crate) use flow::{Flow, Ring};
pub(crate) use gait::Gait;
pub(crate) use gusts::{cellular_tile, smooth_tile, GUST_TILE_SIDE};
pub(crate) use push::{raggedness, Falloff, Push, FALLOFF_STEPS};
pub(crate) use ripple::{Band, Wave};
pub(crate) use spring::Spring;
pub(crate) use squish::{squished, Stand};
pub(crate) use stamps::{Stamp, Stamps};
pub(crate) use sway::{wind_push, Passing, Sway, SwayStep};
pub(crate) use trail::{Tread, Trodden, FLAT_RADIANS};
pub(crate) use wake::Wake;
pub(crate) use wind::Wind;
