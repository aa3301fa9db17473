//! An actor as the shaders need it.

use crate::math::Vec3;
use fyrox::core::math::curve::Curve;

/// Straight pieces in a baked falloff curve.
pub(crate) const FALLOFF_STEPS: usize = 64;

/// A falloff curve, sampled evenly from the rim to the centre.
#[derive(Clone, PartialEq)]
pub(crate) struct Falloff(pub [f32; FALLOFF_STEPS + 1]);

impl Falloff {
    pub fn bake(curve: &Curve) -> Self {
        Self(std::array::from_fn(|step| {
            let value = curve.value_at(step as f32 / FALLOFF_STEPS as f32);
            if value.is_nan() {
                0.0
            } else {
                value.clamp(-100.0, 100.0)
            }
        }))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Push {
    /// In world space.
    pub centre: Vec3,
    pub radius: f32,
    pub strength: f32,
    pub edge_noise: f32,
    pub is_horizontal: bool,
    /// Its curve's row in the scene's table of falloffs.
    pub falloff: usize,
}
