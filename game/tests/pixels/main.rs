//! What the real renderer draws. These tests need a display, and fail without one.

mod actors;
mod anywhere;
mod bakes;
mod budget;
mod cameras;
#[path = "../common/edits.rs"]
mod edits;
mod engine;
mod first_release;
mod flat;
mod force_field;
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
