//! A scene's atmosphere, as the renderer reads it.

use fyrox::scene::collider::BitMask;
use fyrox_grass_core::math::{Vec2, Vec3};

/// Air whose density falls off exponentially above the ground.
#[derive(Clone, Copy)]
pub(crate) struct AirLayer {
    /// The optical depth of a metre at the ground.
    pub extinction: f32,
    /// The scale height, in metres.
    pub height: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Air {
    /// A point of the ground, or a planet's centre.
    pub origin: Vec3,
    /// 0 for a flat world.
    pub planet_radius: f32,
    pub haze: AirLayer,
    pub mist: AirLayer,
    /// In linear colour.
    pub tint: Vec3,
    pub sun_glow: f32,
    pub cloud_cover: f32,
    pub cloud_shade: f32,
    /// The clouds' noise: its tiles in a metre, and how many have drifted by.
    pub cloud_scale: f32,
    pub cloud_drift: Vec2,
    pub render_mask: BitMask,
}
