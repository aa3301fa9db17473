//! Density LOD: fewer blades are drawn with distance, and the rest widen to keep the coverage (Cook et al.,
//! "Stochastic Simplification of Aggregate Detail", 2007). `grassBlade` in `shaders/blade.glsl` applies the
//! same law to each blade, so chunks make no seams.

use crate::{
    field::SpeciesView,
    render::shared::{Viewpoint, POWER},
    settings::{GrassQuality, GrassTier, PlantShape},
};
use fyrox_grass_core::simd::f32x4;
use std::f32::consts::PI;

/// A blade shrinks away while the share falls by this many octaves.
pub(super) const BAND: f32 = 0.25;

/// Shadows are cast by this share of the blades, in octaves, widened to match.
const SHADOW_SHARE: f32 = -1.5;

/// Curved blades have straightened by this many times the distance of full detail.
const CURVE_REACH: f32 = 1.7;

/// At this many of the camera's heights off, the ground is seen at 27°.
const WHOLE_CARD_HEIGHTS: f32 = 2.2;

/// A plant of more vertices than this counts for more against the budget.
const TYPICAL_VERTICES: f32 = 7.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Thinning {
    /// Apparent distances, in metres.
    pub full_distance: f32,
    pub curve_distance: f32,
    pub view_distance: f32,
    shadow_distance: f32,
    /// The greatest share at any distance.
    most: f32,
    is_on: bool,
    /// A pass that would look at more points than this is thinned before any plant is made.
    pub max_points: u64,
}

impl Thinning {
    pub fn new(inputs: &SpeciesView, vertices_per_plant: usize, quality: &GrassQuality) -> Self {
        let species = inputs.species;
        let is_cutout = matches!(*species.shape, PlantShape::Cards | PlantShape::Mesh);
        let (detail, shadows, most) = match quality.tier {
            // Cards and meshes cannot widen enough to make up for much.
            GrassTier::Low if is_cutout => (0.7, 0.0, BAND),
            GrassTier::Low => (0.45, 0.0, BAND - 1.0),
            GrassTier::Medium => (1.0, 1.0, BAND),
            GrassTier::High => (1.5, 1.5, BAND),
        };
        let full_distance = *species.detail.full_distance * detail;
        let weight = (vertices_per_plant as f32 / TYPICAL_VERTICES).max(1.0);
        let max_points = (2.0 * quality.blade_budget as f32 / weight) as u64;
        let mut thinning = Self {
            max_points: if quality.thinning { max_points.max(1) } else { u64::MAX },
            full_distance,
            curve_distance: full_distance * CURVE_REACH,
            view_distance: if quality.thinning { *species.detail.view_distance } else { 1e9 },
            shadow_distance: *species.detail.shadow_distance * shadows,
            most: if quality.thinning { most } else { BAND }.exp2(),
            is_on: quality.thinning,
        };
        while thinning.is_on
            && thinning.blades_in_view(inputs) * weight > quality.blade_budget as f32
            && thinning.full_distance > 1e-3
        {
            thinning.full_distance *= 0.9;
        }
        thinning
    }

    /// Halves the blades beyond full detail `octaves` times.
    pub fn thinned_by(self, octaves: f32) -> Self {
        Self { full_distance: self.full_distance * (-octaves / POWER).exp2(), ..self }
    }

    /// Adapts to a camera `height` metres above the highest ground. A high one has no near blades, and spends
    /// them on far ones. A long lens sees further than the settings say, but a wide one no less far.
    pub fn seen_from(self, view: &Viewpoint, height: f32) -> Self {
        let gain = (view.apparent_height(height) / 4.0).clamp(1.0, 30.0).powf(0.28);
        Self {
            full_distance: self.full_distance * gain,
            view_distance: self.view_distance * view.scale.max(1.0),
            shadow_distance: self.shadow_distance * view.scale.max(1.0),
            ..self
        }
    }

    /// Cards cannot widen much, so a camera `height` metres over them gets them all for as far as `plants` go.
    /// Each is then seen against the ground, where from the side they hide each other.
    pub fn for_cards(self, inputs: &SpeciesView, height: f32, plants: f32) -> Self {
        let density = inputs.scatter.lattice.density() * inputs.usual_share;
        let affordable = (plants / (density * PI / 4.0)).sqrt().hypot(height);
        let full_distance = self.full_distance.max((WHOLE_CARD_HEIGHTS * height).min(affordable));
        // Those at the camera's feet may be too many already.
        let in_view = density * (1.2 * height).powi(2);
        let afford = (plants / in_view).min(1.0).powf(1.0 / POWER);
        Self { full_distance: self.full_distance.max(full_distance * afford), ..self }
    }

    /// The density ratio beyond full detail, capped at what the budget can make up for.
    pub fn times_denser_than(&self, other: &Self) -> f32 {
        (self.full_distance / other.full_distance).powf(POWER).min(1024.0)
    }

    pub fn for_shadows(self) -> Self {
        let view_distance = self.view_distance.min(self.shadow_distance);
        // A shadow is too coarse to show the curve of a blade.
        Self { view_distance, most: SHADOW_SHARE.exp2(), curve_distance: 0.0, ..self }
    }

    /// An estimate for a camera in the field with a 90° view.
    pub fn blades_in_view(&self, inputs: &SpeciesView) -> f32 {
        let density = inputs.scatter.lattice.density() * inputs.scatter.level_share();
        let count = density * (2.0 * inputs.span).powi(2);
        if !self.is_on {
            return count;
        }
        let far = self.view_distance.min(3.0 * inputs.span);
        let full = self.full_distance.min(far);
        let thinned = 2.0 * full.powf(POWER) * (far.powf(2.0 - POWER) - full.powf(2.0 - POWER))
            / (2.0 - POWER);
        (density * PI / 4.0 * (full * full + thinned)).min(count)
    }

    /// The share drawn at each apparent distance. 1 or more is every blade.
    #[inline]
    pub fn shares_at(&self, distances: f32x4) -> f32x4 {
        const _: () = assert!(POWER == 1.75, "roots take the place of a power");
        let ratios = self.full_distance / distances.fast_max(1e-3.into());
        let thinned = BAND.exp2() * ratios * ratios.sqrt() * ratios.sqrt().sqrt();
        if self.is_on {
            thinned.fast_min(self.most.into())
        } else {
            self.most.into()
        }
    }

    /// The most by which the shader widens blades that have this share.
    pub fn widening_for(share: f32) -> f32 {
        ((BAND / 2.0).exp2() / share).max(1.0)
    }

    /// In octaves: the share at one metre, the power and the greatest share.
    pub fn terms(&self) -> [f32; 3] {
        let power = if self.is_on { POWER } else { 0.0 };
        [BAND + power * self.full_distance.log2(), power, self.most.log2()]
    }
}
