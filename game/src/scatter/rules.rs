//! The share of blades that the placement rules allow at a spot.

use crate::{
    math::smoothstep,
    settings::{GrassRules, MinMax},
    surface::Spot,
};

/// 1 inside `range`, falling to 0 over `softness` beyond each end.
fn within(range: MinMax, softness: f32, value: f32) -> f32 {
    let beyond = (range.min - value).max(value - range.max);
    smoothstep(-softness, 0.0, -beyond)
}

#[inline]
pub(super) fn by_slope(rules: &GrassRules, spot: &Spot) -> f32 {
    let degrees = if spot.normal.y >= 1.0 { 0.0 } else { spot.normal.y.acos().to_degrees() };
    within(*rules.slope, *rules.slope_softness, degrees)
}

pub(super) fn by_altitude(rules: &GrassRules, altitude: f32) -> f32 {
    within(*rules.altitude, *rules.altitude_softness, altitude)
}

/// Ground that is not terrain has no layers, and is unaffected.
#[inline]
pub(super) fn by_layers(rules: &GrassRules, spot: &Spot) -> f32 {
    if rules.grow_on_layers.is_empty() && rules.avoid_layers.is_empty() {
        return 1.0;
    }
    let blend = *rules.layer_softness / 2.0;
    let showing = |layers: &[u32]| match layers {
        [] => None,
        _ => Some(smoothstep(0.5 - blend, 0.5 + blend, spot.share_of_layers(layers)?)),
    };
    showing(&rules.grow_on_layers).unwrap_or(1.0)
        * (1.0 - showing(&rules.avoid_layers).unwrap_or(0.0))
}

pub(super) fn by_clearance(rules: &GrassRules, distance: f32) -> f32 {
    let margin = rules.clear_margin.max(f32::MIN_POSITIVE);
    smoothstep(margin, margin + *rules.clear_softness, distance)
}

/// `patch` is the patch noise, whose values crowd around a half.
#[inline]
pub(super) fn by_patchiness(patchiness: f32, patch: f32) -> f32 {
    if patchiness <= 0.0 {
        return 1.0;
    }
    let even = smoothstep(0.17, 0.83, patch);
    let edge = patchiness * 1.2 - 0.1;
    smoothstep(edge - 0.1, edge + 0.1, even)
}
