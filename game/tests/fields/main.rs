//! Fields in a running engine that has no renderer.

mod brushes;
mod cutting;
mod first_release;
mod fixtures;
mod foliage;
mod fuzz;
mod gameplay;
mod images;
mod installation;
mod limits;
mod presets;
mod reference;
mod rules;
mod scatter;
mod stage;
mod storage;
mod strips;
mod surfaces;
mod trails;
