//! The uniforms of the pass that takes away the light which far shadows, crowns and clouds hold back.

use super::{
    maps::{has_clouds, shadow_distances, Maps, CANOPY, CASCADES, OCCLUDERS},
    projection::{axes_across, forward_of},
};
use crate::render::shared::{uniforms, Air, Frame};
use fyrox::renderer::observer::ObserverPosition;
use fyrox_grass_core::math::Vec3;
use std::f32::consts::PI;

/// Clouds are cast as by a sun at least this high, as a sine. A lower one would stripe the hills.
const MIN_CLOUD_RISE: f32 = 0.6;

/// The clouds' noise has about this standard deviation.
const NOISE_SPREAD: f32 = 0.19;

uniforms! {
    /// Positions are offsets from the eye, and light is in linear colour, on a white surface that faces it.
    pub(super) struct ShadeUniforms {
        /// Three rows for each map. Those of one that is absent give a U outside it.
        cascades: [[[f32; 4]; 3]; CASCADES],
        canopy: [[f32; 4]; 3],
        occluders: [[f32; 4]; 3],
        sun_direction: [f32; 3],
        /// This and the next but one are from [`shadow_distances`].
        shadow_end: f32,
        sunlight: [f32; 3],
        cascade_base: f32,
        ambient: [f32; 3],
        cloud_shade: f32,
        forward: [f32; 3],
        /// The value of their noise at the edge of a cloud.
        cloud_edge: f32,
        /// The rows that give a position's place in that noise.
        clouds: [[f32; 4]; 2],
        /// From [`Lighting::lamps_near`](crate::render::shared::Lighting::lamps_near).
        lamps: [[f32; 4]; 4],
        lamp_strengths: [f32; 4],
    }
}

/// Clouds are projected along the sun's rays: from a level layer, or onto a planet from a plane that faces it.
fn cloud_rows(air: &Air, sun: Vec3, eye: Vec3) -> [[f32; 4]; 2] {
    let rise = sun.y.max(MIN_CLOUD_RISE);
    let axes = match air.planet_radius > 0.0 {
        true => axes_across(sun),
        false => [Vec3::new(1.0, -sun.x / rise, 0.0), Vec3::new(0.0, -sun.z / rise, 1.0)],
    };
    [0, 1].map(|it| {
        let axis = axes[it] * air.cloud_scale;
        axis.push(axis.dot(&(eye - air.origin)) - air.cloud_drift[it]).into()
    })
}

impl ShadeUniforms {
    pub(super) fn new(frame: &Frame, camera: &ObserverPosition, maps: &Maps) -> Self {
        let (lighting, eye) = (frame.lighting, camera.translation);
        let rows = |map: usize| {
            maps.0[map].projection().map_or([[0.0, 0.0, 0.0, -1.0]; 3], |it| it.rows(eye))
        };
        let ([shadow_end, cascade_base], (lamps, lamp_strengths)) =
            (shadow_distances(frame, camera), lighting.lamps_near(eye));
        let air = frame.air.filter(|_| has_clouds(frame));
        // The logit of a share is about 1.7 times its normal quantile.
        let edge = |cover: f32| 0.5 + (NOISE_SPREAD / 1.7 * ((1.0 - cover) / cover).ln()).max(-1.0);
        Self {
            cascades: std::array::from_fn(rows),
            canopy: rows(CANOPY),
            occluders: rows(OCCLUDERS),
            sun_direction: lighting.sun.direction.into(),
            shadow_end,
            sunlight: (lighting.sun.linear / PI).into(),
            cascade_base,
            ambient: (lighting.ambient + lighting.other_suns * (0.5 / PI)).into(),
            cloud_shade: air.map_or(0.0, |it| it.cloud_shade),
            forward: forward_of(camera).into(),
            cloud_edge: air.map_or(0.0, |it| edge(it.cloud_cover)),
            clouds: air.map_or([[0.0; 4]; 2], |it| cloud_rows(it, lighting.sun.direction, eye)),
            lamps,
            lamp_strengths,
        }
    }
}
