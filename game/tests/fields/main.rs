//! Fields in a running engine that has no renderer.

mod brushes;
mod cutting;
mod foliage;
mod gameplay;
mod images;
mod limits;
mod presets;
mod rules;
mod scatter;
mod stage;
mod storage;
mod strips;
mod surfaces;
mod trails;
