//! What the real renderer draws. These tests need a display, and fail without one.

mod actors;
mod anywhere;
mod atmosphere;
mod bakes;
mod budget;
mod cameras;
mod climate;
mod distance;
#[path = "../common/edits.rs"]
mod edits;
mod engine;
mod far_cover;
mod far_shadows;
mod farming;
mod first_release;
mod flat;
mod force_field;
mod generated;
mod ground;
mod imported;
mod large_levels;
mod lenses;
mod light;
mod looks;
mod memory;
mod models;
mod properties;
mod quality;
mod ripples;
mod set;
mod shadows;
mod species;
mod squish;
mod wind;
