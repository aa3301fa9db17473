//! What a field remembers: trails and cuts, as closed forms of the time since, and their saved form.

mod codec;
mod cuts;
mod plants;
mod regrowth;
mod saving;
mod spared;
mod spring;
mod tiles;
mod trail_stamp;
mod trails;

pub(crate) use cuts::{CutTexel, Cuts, DeferredCut};
pub(crate) use regrowth::Regrowth;
pub(crate) use saving::{CutsKey, SavedCuts};
pub(crate) use spared::{Spared, TileMask};
pub(crate) use spring::{Spring, TIME_CONSTANTS_TO_REST};
pub(crate) use tiles::{Texel, TileWindow, SIDE as GRID_TILE_SIDE};
pub(crate) use trail_stamp::{TrailSegment, TrailStamp, TrailTexel, TrailTexels, FLAT_RADIANS};
pub(crate) use trails::Trails;
