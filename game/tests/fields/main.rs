//! Fields in a running engine that has no renderer.

mod all_sides;
mod areas;
mod biomes;
mod brushes;
mod cutting;
#[path = "../common/edits.rs"]
mod edits;
mod first_release;
mod fixtures;
mod foliage;
mod fuzz;
mod gameplay;
mod images;
mod imports;
mod installation;
mod large_levels;
mod limits;
mod masks;
mod model_files;
mod model_plants;
mod past;
mod presets;
mod properties;
mod reference;
mod rules;
mod scatter;
mod single_plants;
mod species;
mod species_gameplay;
mod stage;
mod storage;
mod strips;
mod surfaces;
mod tips;
mod top_down;
mod trails;
