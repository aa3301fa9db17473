//! Fields in a running engine that has no renderer.

mod brushes;
mod cutting;
mod gameplay;
mod images;
mod limits;
mod presets;
mod rules;
mod scatter;
mod stage;
mod storage;
mod surfaces;
mod trails;
