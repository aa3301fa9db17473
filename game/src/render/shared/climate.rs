//! The climate's side of the shaders.

use fyrox_grass_core::{climate::*, fire::SCORCH_SECONDS};

/// The share of their colour that soaked plants lose, and of their roughness.
pub(crate) const WET_DARKENING: f32 = 0.2;
pub(crate) const WET_GLOSS: f32 = 0.46;

/// For a stage that has the [`CommonUniforms`](super::CommonUniforms).
pub(crate) fn climate_glsl() -> String {
    let curves = [
        ("LEAVES", Curve::LEAVES),
        ("LEAF_GREEN", Curve::LEAF_GREEN),
        ("NO_LITTER", Curve::NO_LITTER),
        ("FRESH", Curve::FRESH),
        ("GRASS_GREEN", Curve::GRASS_GREEN),
        ("GRASS_HEIGHT", Curve::GRASS_HEIGHT),
    ];
    let numbers = [
        ("YEAR_SPREAD", YEAR_SPREAD),
        ("BLOOM_FADE", BLOOM_FADE),
        ("WINTER_HEIGHT", WINTER_HEIGHT),
        ("SNOW_DEPTH", SNOW_DEPTH),
        ("SNOW_WEIGHT", SNOW_WEIGHT),
        ("SNOW_LINE_FADE", SNOW_LINE_FADE),
        ("SCORCH_SECONDS", SCORCH_SECONDS),
        ("WET_DARKENING", WET_DARKENING),
        ("WET_GLOSS", WET_GLOSS),
    ];
    let curves = curves.map(|(name, Curve([a, b, c, d]))| {
        format!("#define GRASS_{name} vec4({a:?}, {b:?}, {c:?}, {d:?})\n")
    });
    let numbers = numbers.map(|(name, value)| format!("#define GRASS_{name} {value:?}\n"));
    curves.concat() + &numbers.concat() + include_str!("../../../shaders/climate.glsl")
}

/// Its colour as a whole number, which a float holds exactly; -1 for an evergreen.
pub(crate) fn pack_autumn(year: &PlantYear) -> f32 {
    year.autumn.map_or(-1.0, |[r, g, b]| u32::from_le_bytes([r, g, b, 0]) as f32)
}
