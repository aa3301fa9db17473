//! Timed layers: what happened to the ground, and when. Trails and regrowth are closed forms of that time.

mod codec;
mod golomb;
mod regrowth;
mod spring;
mod swaths;
mod ticks;
mod timed_layer;
mod trail_stamp;
mod trails;

pub use codec::{clamp_age, damaged, read_key, read_list, write_key, write_list};
pub use regrowth::{Period, Regrowth};
pub use spring::{Spring, TIME_CONSTANTS_TO_REST};
pub use swaths::Swath;
pub use ticks::{on_tick, tick_of, time_of, MAX_TICK};
pub use timed_layer::{tile_of, Texel, TileWindow, TimedLayer, Timestamp, GRID_TILE_SIDE};
pub use trail_stamp::{TrailSegment, TrailStamp, TrailTexel, TrailTexels, FLAT_RADIANS};
pub use trails::Trails;
