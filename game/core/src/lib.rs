//! The arithmetic and the formats of `fyrox-grass`, with no engine.
//!
//! Games use `fyrox-grass`. The names here are its internals, and may change in any release.
//!
//! Units are metres, seconds and degrees. A *plan* is the X and Z of a field, seen from above.

// Each module imports only from those above it, which `game/tests/fields/imports.rs` checks.
pub mod error;
pub mod frame_map;
pub mod math;
pub mod shared_map;
pub mod simd;
pub mod task;

pub mod job;

pub mod climate;
pub mod facet;
pub mod noise;
pub mod rect;

pub mod dop;
pub mod lattice;
pub mod spatial;

pub mod actor;
pub mod generator;
pub mod habitat;
pub mod paint;
pub mod shapes;

pub mod layers;

pub mod fire;
pub mod wind;
