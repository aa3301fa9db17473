//! The uniforms of the pass that adds haze and mist.

use super::projection::forward_of;
use crate::render::shared::{uniforms, Air, Lighting};
use fyrox::renderer::observer::ObserverPosition;
use fyrox_grass_core::math::Vec3;
use std::f32::consts::PI;

/// The surfaces that a draw of haze is for.
#[derive(Clone, Copy)]
pub(super) enum Hazed {
    Deferred,
    /// Those whose depth the forward pass has written.
    Forward,
    All,
}

uniforms! {
    /// Positions are offsets from the eye, and colours are linear.
    pub(super) struct HazeUniforms {
        origin: [f32; 3],
        planet_radius: f32,
        /// This and the next are for the haze and the mist.
        extinctions: [f32; 2],
        heights: [f32; 2],
        haze_color: [f32; 3],
        /// A [`Hazed`].
        hazed: f32,
        /// This and the next are the light on a white surface.
skylight: [f32; 3],
sunlight: [f32; 3],
        sun_direction: [f32; 3],
        sun_glow: f32,
        /// Gives a position's depth as a share of the camera's range, by a dot product.
        to_far_plane: [f32; 3],
    }
}

impl HazeUniforms {
    pub(super) fn new(
        air: &Air,
        lighting: &Lighting,
        camera: &ObserverPosition,
        hazed: Hazed,
    ) -> Self {
        let eye = camera.translation;
        let tinted = |color: Vec3| color.component_mul(&air.tint).into();

        Self {
            origin: (air.origin - eye).into(),
            planet_radius: air.planet_radius,
            extinctions: [air.haze.extinction, air.mist.extinction],
            heights: [air.haze.height, air.mist.height],
            haze_color: tinted(lighting.horizon),
            hazed: (hazed as u8).into(),
            skylight: tinted((lighting.ambient + lighting.horizon) / 2.0),
            sun_direction: lighting.sun.direction.into(),
            sunlight: tinted(lighting.sun.linear / PI),
            sun_glow: air.sun_glow,
            to_far_plane: (forward_of(camera) / camera.z_far).into(),
        }
    }
}
