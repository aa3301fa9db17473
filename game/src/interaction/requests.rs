//! What a game asks of the plants.

use crate::error::GrassError;
use fyrox::{
    core::pool::Handle,
    scene::{collider::BitMask, node::Node},
};
use fyrox_grass_core::math::Vec3;
use serde::{Deserialize, Serialize};

/// A ring that runs outward through the grass, for [`GrassScene::impact`](crate::GrassScene::impact).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Impact {
    /// Where it starts, in world space.
    pub centre: Vec3,
    /// How far it runs, in metres, up to [`Impact::MAX_RADIUS`].
    pub radius: f32,
    /// How far it throws tips, in plant heights, up to 100. At 1 they lean 45°.
    pub strength: f32,
    /// It touches the fields that share one of these.
    #[serde(with = "crate::settings::text::LayerBits")]
    pub layers: BitMask,
}

impl Impact {
    /// In metres.
    pub const MAX_RADIUS: f32 = 1000.0;

    /// A strong ring, on all layers.
    pub fn new(centre: Vec3, radius: f32) -> Self {
        Self { centre, radius, strength: 3.0, layers: BitMask::all() }
    }

    pub(crate) fn check(&self) -> Result<(), GrassError> {
        check_points("An impact", &[self.centre])?;
        check_range("An impact's radius", self.radius, Self::MAX_RADIUS)?;
        check_range("An impact's strength", self.strength, 100.0)
    }
}

/// A ripple along the ground of a 2D game, for [`GrassScene::ripple`](crate::GrassScene::ripple).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ripple {
    /// Where it starts on the ground's surface, in world space.
    pub impact: Vec3,
    /// It is as large as that of a landing at this many metres a second, up to 10,000.
    pub speed: f32,
    /// Mirrors it, as for an actor that fell upward.
    pub on_ceiling: bool,
    /// The node whose [`GroundRipple`](crate::GroundRipple) shapes it. With none, the scene's first.
    pub source: Handle<Node>,
}

impl Ripple {
    /// On a floor, with the scene's first settings.
    pub fn new(impact: Vec3, speed: f32) -> Self {
        Self { impact, speed, on_ceiling: false, source: Handle::NONE }
    }

    pub(crate) fn check(&self) -> Result<(), GrassError> {
        check_points("A ripple", &[self.impact])?;
        check_range("A ripple's speed", self.speed, 10_000.0)
    }
}

pub(crate) fn check_range(what: &str, value: f32, max: f32) -> Result<(), GrassError> {
    match (0.0..=max).contains(&value) {
        true => Ok(()),
        false => Err(GrassError::new(format!("{what} is {value}, but must be from 0 to {max}."))),
    }
}

pub(crate) fn check_points(what: &str, points: &[Vec3]) -> Result<(), GrassError> {
    match points.iter().find(|point| !point.norm().is_finite()) {
        None => Ok(()),
        Some(point) => Err(GrassError::new(format!(
            "{what} has ({}, {}, {}), which is not a place.",
            point.x, point.y, point.z
        ))),
    }
}
