//! The engine, stepped by hand: what `grass-lab`, the rendering tests and the benchmarks run on.

pub mod props;
mod studio;
pub mod testing;

pub use studio::{Studio, STEP};
