//! The values of one draw, in the order of the `GRASS_SLOT` names in `shaders/vertex.glsl`.
//!
//! They travel as blend-shape weights, the only values that the engine takes for each draw. That
//! leaves a chunk's material untouched from frame to frame.

use super::{
    packing::{self, SWAY_STEPS, WIDTH_STEPS},
    thinning::Thinning,
    Frame, Source,
};
use crate::{
    math::Vec3,
    motion::{Regrowth, Spring},
    settings::MinMax,
    GrassField, PlantShape, SquishMode, WindKind,
};
use fyrox::core::color::Color;

/// Curved blades have straightened by this many times the distance of full detail.
const CURVE_REACH: f32 = 1.5;

pub(super) fn curve_distance(field: &GrassField) -> f32 {
    *field.detail.full_distance * CURVE_REACH
}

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
) -> Vec<f32> {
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

    let slots: [[f32; 4]; 17] = [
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
        [wind.time(), force.min(1.0), *colors.gust_shine, 0.0],
        with(flat_color.unwrap_or(*colors.root), *colors.roughness),
        with(flat_color.unwrap_or(*colors.tip), *colors.variation),
        with(*colors.patch, columns),
        frame.sun.direction.push(frame.sun.strength * *colors.translucency).into(),
        [curve_distance(field), most_widening(*field.shape), *field.detail.full_distance, 0.0],
        [spring.hold, spring.release, spring.decay, spring.frequency],
        [regrowth.start, regrowth.end, *field.cutting.stubble, 0.0],
        [
            *squish.strength,
            *squish.threshold,
            f32::from(*squish.mode == SquishMode::VertexDistance),
            0.0,
        ],
    ];
    slots.concat()
}
