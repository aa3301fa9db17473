//! Computes the uniforms of one species' draws.

use super::{
    layout::{DrawUniforms, RUNS_PER_DRAW},
    thinning::Thinning,
};
use crate::{
    field::SpeciesView,
    render::shared::{
        cover_strength, has_cover, pack_autumn, CommonUniforms, Frame, Viewpoint, WET_DARKENING,
        WET_GLOSS,
    },
    scatter::drifting,
    settings::{DebugView, PlantShape, Species, SquishMode, WindKind},
};
use fyrox::{core::color::Color, renderer::bundle::RenderContext};
use fyrox_grass_core::{
    lattice::Cell,
    math::{lerp, smoothstep},
    noise::RandomBytes,
};

/// The glow through a blade, for each unit of the sun's intensity.
const SUN_GLOW: f32 = 0.3;

/// SSAO takes the gaps between thin blades for deep cracks, though light passes through their
/// walls. This much of the sky's light is given back, and Root Shade does this much less.
const SSAO_FILL: f32 = 0.7;
const SSAO_ROOT_SHADE: f32 = 0.5;

/// Soaked plants lean and curl by this many more degrees.
const WET_DROOP: f32 = 18.0;

/// Blades can widen a great deal unnoticed; a picture or a model cannot.
pub(super) fn most_widening(shape: PlantShape) -> f32 {
    match shape {
        PlantShape::Curved | PlantShape::Triangle => 100.0,
        PlantShape::Cards => 1.7,
        PlantShape::Mesh => 1.0,
    }
}

/// Whether a species is given back light that SSAO takes.
pub(super) fn has_fill(species: &Species, frame: &Frame) -> bool {
    frame.lighting.has_ssao && *species.shape != PlantShape::Mesh && !*species.colors.unlit
}

/// Filtered, a shadow that is cast on every other texel is a half shadow, however many overlap.
fn dithers_shadow(species: &Species, frame: &Frame) -> bool {
    frame.lighting.has_soft_shadows
        && *species.shape != PlantShape::Mesh
        && *species.colors.translucency >= 0.1
}

/// The share of their width with which plants shade the light of this pass. A user's own pass cannot
/// dither.
pub(super) fn shadow_width(
    inputs: &SpeciesView,
    frame: &Frame,
    can_dither: bool,
    ctx: &RenderContext,
) -> f32 {
    let (species, pass) = (inputs.species, ctx.render_pass_name.as_str());
    let passing = (2.0 * *species.colors.translucency).min(1.0);
    let share = match *species.shape {
        PlantShape::Mesh => return 1.0,
        PlantShape::Cards => 1.0,
        _ => lerp(1.0, 0.5, passing),
    };
    if !["PointShadow", "SpotShadow"].contains(&pass) {
        return if can_dither && dithers_shadow(species, frame) { 1.0 } else { share };
    }
    // A lamp among the plants would light only the nearest, where real leaves pass its light on.
    let lamp = inputs.to_world.inverse_transform_point(&ctx.observer_position.translation.into());
    let ground = inputs.maps.ground.height_at(lamp.coords.xz());
    let clear = ground.map_or(1.0, |it| smoothstep(1.0, 1.8, (lamp.y - it) / species.height.max));
    share * lerp(1.0, clear, passing)
}

fn rgb(color: Color, wetness: f32) -> [f32; 3] {
    (color.as_frgb() * (1.0 - WET_DARKENING * wetness)).into()
}

impl DrawUniforms {
    pub(super) fn new(
        inputs: &SpeciesView,
        frame: &Frame,
        view: &Viewpoint,
        thinning: &Thinning,
    ) -> Self {
        let (species, wind) = (inputs.species, frame.wind);
        let Species { colors, growth, response, squish, .. } = species;
        let is_mesh = *species.shape == PlantShape::Mesh;

        let force = wind.intensity() * *response.wind;
        let (cellular, textured) = (&frame.wind_settings.cellular, &frame.wind_settings.textured);
        let is_texture_wind = f32::from(frame.wind_settings.kind == WindKind::Texture);
        let (turning, blowing) = (force * (1.0 - is_texture_wind), force * is_texture_wind);

        let [share_at_one_metre, thinning_power, most_share] = thinning.terms();
        let (spring, regrowth) = (inputs.spring, inputs.regrowth);
        let (lighting, sun) = (frame.lighting, frame.lighting.sun);
        let (ssao, wetness) = (f32::from(has_fill(species, frame)), frame.wetness());
        Self {
            shared: CommonUniforms::new(frame, view, SSAO_FILL * ssao),
            autumn: pack_autumn(inputs.year),
            bloom: inputs.year.bloom,
            patch_color: rgb(*colors.patch, wetness),
            variation: *colors.variation,
            least_sway: [species.sway_yaw.min, species.sway_pitch.min].map(f32::to_radians),
            most_sway: [species.sway_yaw.max, species.sway_pitch.max + WET_DROOP * wetness]
                .map(f32::to_radians),
            view_distance: thinning.view_distance,
            translucency: *colors.translucency,
            squish_strength: *squish.strength,
            squish_threshold: *squish.threshold,
            backward: view.backward.into(),
            is_perspective: f32::from(!view.is_orthographic()),
            width_scale: 1.0,
            dithers_shadow: f32::from(dithers_shadow(species, frame)),
            sparseness: f32::from(!is_mesh) * (1.0 - smoothstep(10.0, 20.0, *species.density)),
            drifting: drifting(species),
            share_at_one_metre,
            thinning_power,
            most_share,
            curve_distance: thinning.curve_distance,
            full_distance: *species.detail.full_distance,
            most_widening: most_widening(*species.shape),
            texture_columns: if is_mesh { 1.0 } else { *species.texture_columns as f32 },

            widths: if is_mesh { [0.0; 2] } else { [species.width.min, species.width.max] },
            width_per_height: is_mesh.into(),
            least_height: species.height.min,
            height_scale: 2.0 * species.height.max,
            curl: (*growth.curl + WET_DROOP * wetness)
                .min(growth.curl.max(70.0))
                .to_radians()
                .tan(),
            flutter: response.flutter.to_radians() * force.min(2.0),
            align_to_normal: *growth.align_to_normal,
            push_response: *response.push,

            gust_turn: [*cellular.field_yaw * wind.rocking(), *cellular.field_pitch]
                .map(|it| it.to_radians() * turning),
            texture_strength: *textured.strength * blowing,
            texture_vertical_strength: *textured.vertical_strength * blowing,

            root_color: rgb(*colors.root, wetness),
            // Blades are seen edge on, where a leaf's gloss would look like frost.
            roughness: *colors.roughness * (1.0 - 0.5 * WET_GLOSS * wetness),
            tip_color: rgb(*colors.tip, wetness),
            root_shade: *colors.root_shade * (1.0 - SSAO_ROOT_SHADE * ssao),
            sun_glow: SUN_GLOW * sun.light.mean() * *colors.translucency,
            sun_hue: (sun.light / sun.light.mean().max(1e-6)).into(),
            ground_blend: *colors.ground_blend,
            gust_shine: force.min(1.0) * *colors.gust_shine,
            phase: wind.phase(),
            daylight: lighting.daylight(),
            sun_strength: sun.light.mean(),

            spring_hold: spring.hold,
            spring_release: spring.release,
            spring_decay: spring.decay,
            spring_frequency: spring.frequency,
            trail_depth: inputs.trail_depth,
            stubble: *species.cutting.stubble,
            regrowth: [regrowth.start, regrowth.end],
            is_dented: f32::from(*squish.mode == SquishMode::VertexDistance),
            debug_view: frame.debug_view as u8 as f32,

            window: [0.0; 2],
            debug_tint: [1.0; 3],
            risen: 1.0,
            state_age: -1.0,
            is_tinted: 0.0,
            is_laid: 0.0,
            cover: match has_cover(species) {
                true => {
                    let eye = inputs.to_world.inverse_transform_point(&view.eye.into()).coords;
                    cover_strength(frame, view, eye, inputs.span, *species.detail.view_distance)
                }
                false => 0.0,
            },
            sky: inputs.scatter.orientation.map_or([0.0; 4], |it| match it.is_radial() {
                true => inputs.to_world.translation.vector.push(1.0).into(),
                false => (inputs.to_world * it.sky).push(0.0).into(),
            }),
            runs_0: [0.0; 4],
            runs_1: [0.0; 4],
            runs_2: [0.0; 4],
            runs_3: [0.0; 4],
        }
    }

    /// `color` replaces the root and tip colours, for a plant whose own come from a texture.
    pub(super) fn set_color(&mut self, color: Option<Color>, species: &Species, wetness: f32) {
        let own = [*species.colors.root, *species.colors.tip];
        [self.root_color, self.tip_color] =
            color.map_or(own, |color| [color; 2]).map(|it| rgb(it, wetness));
    }

    pub(super) fn set_debug_tint(&mut self, cell: &Cell, is_far: bool, view: DebugView) {
        self.debug_tint = [0, 1, 2].map(|index| match view {
            DebugView::Chunks => RandomBytes::new(cell.noise).unit(index),
            _ => 1.0 - 0.35 * f32::from(is_far),
        });
    }

    pub(super) fn set_runs(&mut self, runs: [f32; RUNS_PER_DRAW]) {
        [self.runs_0, self.runs_1, self.runs_2, self.runs_3] = bytemuck::cast(runs);
    }
}
