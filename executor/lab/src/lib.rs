//! The engine, stepped by hand: what `grass-lab`, the rendering tests and the benchmarks run on.

mod gif;
pub mod props;
mod studio;
pub mod testing;

pub use gif::Gif;
pub use studio::{Studio, STEP};
