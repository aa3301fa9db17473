//! The engine, stepped by hand: what `grass-lab`, the rendering tests and the benchmarks run on.

#[cfg(not(target_arch = "wasm32"))]
pub mod cli;
pub mod forest;
mod gif;
pub mod model_files;
pub mod models;
pub mod props;
mod studio;
pub mod testing;
#[cfg(not(target_arch = "wasm32"))]
mod window;

pub use gif::Gif;
pub use studio::{collect_for, Studio, STEP};

/// The middle one of some timings. Panics if there are none.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
