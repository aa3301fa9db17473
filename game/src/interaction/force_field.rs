//! A force field: air that moves over part of the world, as a zone of wind or the ring from an impact does.

use crate::{
    math::{smoothstep, Vec2, Vec3},
    settings::{WindSettings, WindZoneKind},
};
use fyrox::scene::collider::BitMask;

/// A ring's front reaches its full radius in this many seconds for each √metre of that.
const RING_SECONDS: f32 = 0.42;

/// It bends the plants at `front` metres from its centre, fully out to `inner` metres either side
/// of that and not at all past `outer`. Leans are in plant heights at the tip.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ForceField {
    pub centre: Vec3,
    pub front: f32,
    pub inner: f32,
    pub outer: f32,
    /// In world X and Z.
    pub along: Vec2,
    pub outward: f32,
    pub around: f32,
    pub turbulence: f32,
    /// Fields respond to a ring as to an actor on these layers, and to a zone as to wind.
    pub ring_layers: Option<BitMask>,
}

impl ForceField {
    /// `None` for the scene's wind.
    pub fn of_zone(wind: &WindSettings, centre: Vec3) -> Option<Self> {
        let zone = &wind.zone;
        let lean = zone.lean.to_radians().tan() * wind.intensity;
        let (along, outward, around) = match *zone.kind {
            WindZoneKind::WholeScene => return None,
            WindZoneKind::Directional => {
                (wind.direction.try_normalize(1e-6).unwrap_or_default() * lean, 0.0, 0.0)
            }
            WindZoneKind::Radial => (Vec2::zeros(), lean, 0.0),
            WindZoneKind::Swirl => (Vec2::zeros(), 0.0, lean),
        };
        Some(Self {
            centre,
            front: 0.0,
            inner: *zone.radius * (1.0 - zone.softness.max(0.01)),
            outer: *zone.radius,
            along,
            outward,
            around,
            turbulence: *zone.turbulence,
            ring_layers: None,
        })
    }

    pub fn scaled(&self, by: f32) -> Self {
        Self {
            along: self.along * by,
            outward: self.outward * by,
            around: self.around * by,
            ..*self
        }
    }

    /// Nothing further from its centre moves.
    pub fn reach(&self) -> f32 {
        self.front + self.outer
    }
}

/// A wave that runs outward from an impact, slowing and fading.
#[derive(Clone, Copy)]
pub(crate) struct Ring {
    pub centre: Vec3,
    pub radius: f32,
    pub strength: f32,
    pub layers: BitMask,
    pub age: f32,
}

impl Ring {
    /// `None` once it has ended.
    pub fn force_field(&self) -> Option<ForceField> {
        let progress = self.age / (RING_SECONDS * self.radius.sqrt());
        let width = 0.35 * self.radius.sqrt();
        (progress < 1.0).then(|| ForceField {
            centre: self.centre,
            front: self.radius * progress * (1.5 - 0.5 * progress),
            inner: 0.0,
            outer: width,
            along: Vec2::zeros(),
            outward: self.strength * (1.0 - smoothstep(0.25, 1.0, progress)),
            around: 0.0,
            turbulence: 0.0,
            ring_layers: Some(self.layers),
        })
    }
}
