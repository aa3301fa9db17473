//! The share of blades that the placement rules allow at a spot.

use crate::{
    ground::TerrainPoint,
    math::smoothstep,
    settings::{MinMax, SpeciesRules},
};

/// 1 inside `range`, falling to 0 over `softness` beyond each end.
fn within(range: MinMax, softness: f32, value: f32) -> f32 {
    let beyond = (range.min - value).max(value - range.max);
    smoothstep(-softness, 0.0, -beyond)
}

/// `rise` is the cosine of the slope.
#[inline]
pub(super) fn by_slope(rules: &SpeciesRules, rise: f32) -> f32 {
    // The series is never under the cosine, and spares most ground the arc cosine.
    let squared = rules.slope.max.to_radians().powi(2);
    if rules.slope.min <= 0.0 && rise > 1.0001 - squared / 2.0 + squared * squared / 24.0 {
        return 1.0;
    }
    let degrees = if rise >= 1.0 { 0.0 } else { libm::acosf(rise.max(-1.0)).to_degrees() };
    within(*rules.slope, *rules.slope_softness, degrees)
}

pub(super) fn by_altitude(rules: &SpeciesRules, altitude: f32) -> f32 {
    within(*rules.altitude, *rules.altitude_softness, altitude)
}

/// Ground that is not terrain has no layers, and is unaffected.
#[inline]
pub(super) fn by_layers(rules: &SpeciesRules, terrain: Option<TerrainPoint>) -> f32 {
    let Some(terrain) = terrain.filter(|_| rules.names_layers()) else { return 1.0 };
    let blend = *rules.layer_softness / 2.0;
    let showing = |layers: &[u32]| match layers {
        [] => None,
        _ => Some(smoothstep(0.5 - blend, 0.5 + blend, terrain.share_of_layers(layers))),
    };
    showing(&rules.grow_on_layers).unwrap_or(1.0)
        * (1.0 - showing(&rules.avoid_layers).unwrap_or(0.0))
}

pub(super) fn by_clearance([margin, softness]: [f32; 2], distance: f32) -> f32 {
    let margin = margin.max(f32::MIN_POSITIVE);
    smoothstep(margin, margin + softness, distance)
}
