//! Fields in a running engine that has no renderer.

mod brushes;
mod images;
mod limits;
mod presets;
mod rules;
mod scatter;
mod storage;
mod surfaces;
