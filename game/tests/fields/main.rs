//! Fields in a running engine that has no renderer.

mod biomes;
mod brushes;
mod cutting;
mod first_release;
mod fixtures;
mod foliage;
mod fuzz;
mod gameplay;
mod images;
mod imports;
mod installation;
mod limits;
mod past;
mod presets;
mod reference;
mod rules;
mod scatter;
mod species;
mod species_gameplay;
mod stage;
mod storage;
mod strips;
mod surfaces;
mod trails;
