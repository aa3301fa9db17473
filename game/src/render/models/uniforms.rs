//! Computes the uniforms of a model species' draws.

use super::{atlas::Impostors, detail::Detail, layout::ModelUniforms};
use crate::{
    model::{AtlasLayout, Layer, MIN_SIDE},
    render::shared::{CommonUniforms, Frame, Viewpoint},
    settings::Species,
};

/// What a group's draws depend on, whatever the pass.
pub(super) struct Look<'a> {
    pub species: &'a Species,
    pub is_on_surface: bool,
    pub mean_roughness: f32,
    pub variants: usize,
    pub impostors: Option<&'a Impostors>,
}

/// A full gust at the default wind leans the top of a tree and of a bush by these many heights, and moves
/// the tips of their branches by these many radii.
const SWAY: [f32; 2] = [0.025, 0.16];
const BRANCH_SWAY: [f32; 2] = [0.05, 0.07];

/// A plant of 1 m swings at this many radians a second, and a taller one as a longer pendulum does.
const SWAY_RATE: f32 = 3.4;

/// In metres for each radian of Flutter and metre of height.
const FLUTTER: f32 = 0.14;

/// The share of the sky's light that is given back to leaves under SSAO.
const SSAO_FILL: f32 = 0.35;

/// Impostors of a light and of a camera do not quite agree, and would shade themselves all over.
const SHADOW_OFFSET: f32 = 0.05;

/// A share of Root Shade that fakes a crown's self-shadowing beyond the engine's shadows.
const CROWN_SHADE: f32 = 0.6;

/// Cards that are seen edge-on would be streaks.
const EDGE_FADE: f32 = 0.8;

impl ModelUniforms {
    /// `observer` is the camera or the light of this pass.
    pub(super) fn new(
        Look { species, is_on_surface, mean_roughness, variants, impostors }: Look,
        frame: &Frame,
        [view, observer]: [&Viewpoint; 2],
        detail: &Detail,

        is_shadow: bool,
    ) -> Self {
        let (wind, lighting) = (frame.wind, frame.lighting);
        let (colors, habit) = (&species.colors, usize::from(!species.is_tree()));
        // Wood stiffens as it bends.
        let force = (wind.intensity() * *species.response.wind).powf(0.8).min(4.0);
        let fill = SSAO_FILL * f32::from(lighting.has_ssao);
        let (side, layout) = (impostors.map_or(MIN_SIDE, |it| it.side), AtlasLayout::of(variants));
        Self {
            shared: CommonUniforms::new(species, frame, view, detail.view_distance, fill, f32::tan),
            observer: observer.eye.into(),
            observer_is_point: f32::from(!observer.is_orthographic()),
            observer_backward: observer.backward.into(),
            mesh_distance: detail.mesh_distance,
            thinning_distance: detail.thinning_distance,
            shadow_offset: SHADOW_OFFSET * f32::from(is_shadow),

            sway: SWAY[habit] * force,
            sway_rate: SWAY_RATE / species.height.at(0.5).max(0.7).sqrt(),
            branch_sway: BRANCH_SWAY[habit] * force,
            flutter: FLUTTER * species.response.flutter.to_radians() * force.min(2.0),
            least_roughness: *colors.roughness * 0.7,

            mean_roughness,
            debug_color: [0.0; 4],

            first_texel: 0.0,
            meshlet_shift: 0.0,
            has_petals: f32::from(!colors.petals.points().is_empty()),
            frame_side: side as f32,
            atlas_blocks: [layout.columns as f32, layout.rows as f32],
            last_mip: (side / MIN_SIDE).ilog2() as f32,
            form_mip: Layer::Form.sides(side).next().map_or(0.0, |it| (side / it).ilog2() as f32),
            crown_shade: CROWN_SHADE * *colors.root_shade * f32::from(!is_on_surface),
            is_on_surface: is_on_surface.into(),
            edge_fade: EDGE_FADE * f32::from(!is_shadow),
        }
    }
}
