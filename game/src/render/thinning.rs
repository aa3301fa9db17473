//! The share of a field's blades that is drawn at each distance. `grassBlade` in
//! `shaders/vertex.glsl` applies the same law to each blade, so chunks make no seams.

use crate::GrassField;
use std::f32::consts::PI;

/// Beyond full detail, the share falls with distance to this power.
const POWER: f32 = 1.5;

/// A blade shrinks away while the share falls by this many octaves.
const BAND: f32 = 0.25;

/// Shadows are cast by this share of the blades, in octaves, widened to match.
const SHADOW_SHARE: f32 = -1.5;

/// What one view of a field may cost. Past it, full detail ends nearer the camera.
const MAX_BLADES_IN_VIEW: f32 = 600_000.0;
const MAX_VERTICES_IN_VIEW: f32 = 4_200_000.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Thinning {
    /// In metres; `None` draws every blade.
    full_distance: Option<f32>,
    pub view_distance: f32,
    /// The greatest share at any distance, in octaves.
    most: f32,
}

impl Thinning {
    /// `field` must be within its ranges.
    pub fn new(field: &GrassField, vertices_a_plant: usize, is_on: bool) -> Self {
        let view_distance = *field.detail.view_distance;
        if !is_on {
            return Self { full_distance: None, view_distance: 1e9, most: BAND };
        }
        let budget = MAX_BLADES_IN_VIEW.min(MAX_VERTICES_IN_VIEW / vertices_a_plant as f32);
        let at = |distance| Self { full_distance: Some(distance), view_distance, most: BAND };
        let mut distance = *field.detail.full_distance;
        while at(distance).blades_in_view(field) > budget && distance > 1e-3 {
            distance *= 0.9;
        }
        at(distance)
    }

    pub fn for_shadows(self, shadow_distance: f32) -> Self {
        Self { view_distance: self.view_distance.min(shadow_distance), most: SHADOW_SHARE, ..self }
    }

    /// Roughly, for a camera in the field that sees a quarter of the way round.
    pub fn blades_in_view(&self, field: &GrassField) -> f32 {
        let count = *field.count as f32;
        let Some(full) = self.full_distance else { return count };
        let far = self.view_distance.min(3.0 * *field.span);
        let full = full.min(far);
        let thinned = 2.0 * full.powf(POWER) * (far.powf(2.0 - POWER) - full.powf(2.0 - POWER))
            / (2.0 - POWER);
        (field.density() as f32 * PI / 4.0 * (full * full + thinned)).min(count)
    }

    /// In octaves. At 0 and above, every blade is there.
    pub fn share_at(&self, distance: f32) -> f32 {
        let [at_one_metre, power, _, most] = self.uniform();
        (at_one_metre - power * distance.max(1e-3).log2()).min(most)
    }

    /// The most by which the shader widens blades at this distance.
    pub fn widening_at(&self, distance: f32) -> f32 {
        (BAND / 2.0 - self.share_at(distance)).max(0.0).exp2()
    }

    pub fn uniform(&self) -> [f32; 4] {
        match self.full_distance {
            Some(full) => [BAND + POWER * full.log2(), POWER, BAND, self.most],
            None => [BAND, 0.0, BAND, self.most],
        }
    }
}
