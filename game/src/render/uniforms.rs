//! The values of one draw, in the order of the `GRASS_SLOT` names in `shaders/inputs.glsl`.
//!
//! They travel as blend-shape weights, the only values that the engine takes for each draw. That
//! leaves a chunk's material untouched from frame to frame.

use super::{
    packing::{self, SWAY_STEPS, WIDTH_STEPS},
    thinning::Thinning,
    Frame, Source,
};
use crate::{
    math::{smoothstep, Vec3},
    motion::{Regrowth, Spring},
    scatter::{noise::Dice, Cell},
    settings::MinMax,
    DebugView, PlantShape, SquishMode, WindKind,
};
use fyrox::core::color::Color;

/// Blades can widen a great deal unnoticed; a picture or a model cannot.
pub(super) fn most_widening(shape: PlantShape) -> f32 {
    match shape {
        PlantShape::Curved | PlantShape::Triangle => 100.0,
        PlantShape::Cards => 2.5,
        PlantShape::Mesh => 1.0,
    }
}

/// `flat_color` replaces the root and tip colours, for a plant whose colours come from a texture.
pub(super) fn slots(
    source: &Source,
    frame: &Frame,
    eye: Vec3,
    thinning: &Thinning,
    flat_color: Option<Color>,
) -> [[f32; 4]; 18] {
    let (field, wind) = (source.field, frame.wind);
    let colors = &field.colors;
    let steps = |range: MinMax, steps: f32| (range.min, (range.max - range.min) / steps);
    let angles = |range: MinMax| {
        steps(MinMax::new(range.min.to_radians(), range.max.to_radians()), SWAY_STEPS)
    };
    let ((yaw, yaw_step), (pitch, pitch_step)) =
        (angles(*field.sway_yaw), angles(*field.sway_pitch));
    let ((width, width_step), width_per_height, columns) = match *field.shape {
        PlantShape::Mesh => ((0.0, 0.0), 1.0, 1.0),
        _ => (steps(*field.width, WIDTH_STEPS), 0.0, *field.texture_columns as f32),
    };

    let force = wind.intensity() * *field.response.wind;
    let (cellular, textured) = (&wind.settings.cellular, &wind.settings.textured);
    let is_texture = f32::from(*wind.settings.kind == WindKind::Texture);
    let (turning, blowing) = (force * (1.0 - is_texture), force * is_texture);
    let with = |color: Color, last: f32| color.as_frgb().push(last).into();

    let (spring, regrowth) = (Spring::new(&field.trails), Regrowth::new(&field.cutting));
    let squish = &field.squish;

    [
        eye.push(thinning.view_distance).into(),
        thinning.uniform(),
        [width, width_step, packing::height_step(source.planting), width_per_height],
        [yaw, yaw_step, pitch, pitch_step],
        [
            field.growth.curl.to_radians().tan(),
            field.response.flutter.to_radians() * force.min(2.0),
            *field.growth.align_to_normal,
            *field.response.push,
        ],
        [wind.direction().x, wind.direction().y, wind.scroll.x, wind.scroll.y],
        [
            wind.tiles_per_metre(),
            *cellular.sharpness,
            cellular.field_pitch.to_radians() * turning,
            cellular.field_yaw.to_radians() * turning * wind.rocking(),
        ],
        [
            is_texture,
            *textured.strength * blowing,
            *textured.vertical_strength * blowing,
            *textured.lean,
        ],
        [wind.time(), force.min(1.0), *colors.gust_shine, *colors.root_shade],
        with(flat_color.unwrap_or(*colors.root), *colors.roughness),
        with(flat_color.unwrap_or(*colors.tip), *colors.variation),
        with(*colors.patch, columns),
        frame.sun.direction.push(frame.sun.glow.mean() * *colors.translucency).into(),
        [
            thinning.curve_distance,
            most_widening(*field.shape),
            *field.detail.full_distance,
            *colors.ground_blend,
        ],
        [spring.hold, spring.release, spring.decay, spring.frequency],
        [regrowth.start, regrowth.end, *field.cutting.stubble, frame.debug_view as u8 as f32],
        [
            *squish.strength,
            *squish.threshold,
            f32::from(*squish.mode == SquishMode::VertexDistance),
            0.0,
        ],
        (frame.sun.glow / frame.sun.glow.mean().max(1e-6)).push(0.0).into(),
    ]
}

/// The last slot, which differs from chunk to chunk: a colour for the debug views, and how far the
/// chunk has risen.
pub(super) fn chunk_slot(cell: &Cell, risen: f32, is_far: bool, view: DebugView) -> [f32; 4] {
    let channel = |index| match view {
        DebugView::Chunks => Dice::new(cell.noise).unit(index),
        _ => 1.0 - 0.35 * f32::from(is_far),
    };
    [channel(0), channel(1), channel(2), smoothstep(0.0, 1.0, risen)]
}
