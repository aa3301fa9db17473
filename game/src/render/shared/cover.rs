//! When far cover shows. Blades then keep their colour as they sink, where they would turn to the ground's.

use super::{frame::Frame, viewpoint::Viewpoint};
use crate::settings::{GrassTier, PlantShape, Species};
use fyrox_grass_core::math::{smoothstep, Vec3};

pub(crate) fn has_cover(species: &Species) -> bool {
    *species.detail.far_cover
        && *species.shape != PlantShape::Mesh
        && !*species.colors.unlit
        && !*species.habitat.floats
}

/// From 0 to 1. A field whose blades all stand at their full height has none. `eye` is in field space.
pub(crate) fn cover_strength(
    frame: &Frame,
    view: &Viewpoint,
    eye: Vec3,
    span: f32,
    view_distance: f32,
) -> f32 {
    if frame.quality.tier == GrassTier::Low || !frame.quality.thinning || frame.is_debugging() {
        return 0.0;
    }
    let farthest = (eye.abs() + Vec3::new(span, 0.0, span)).norm();
    smoothstep(0.75, 0.9, view.for_view_distance(farthest) / view_distance)
}
