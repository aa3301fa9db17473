//! An actor in one frame, and how it pushes a plant. `grassPush` in `shaders/motion.glsl` is the
//! same, for the chunks that only a few actors touch.

use crate::math::{distance_to_segment, lerp, quick_sine, smoothstep, Vec3};
use fyrox::{
    core::{algebra::Isometry3, math::curve::Curve},
    scene::collider::BitMask,
};
use std::ops::Range;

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

    #[inline(always)]
    fn at(&self, inside: f32) -> f32 {
        let along = inside * FALLOFF_STEPS as f32;
        let step = (along as u8).min(FALLOFF_STEPS as u8 - 1);
        lerp(self.0[usize::from(step)], self.0[usize::from(step) + 1], along - f32::from(step))
    }
}

/// In world space, unless moved to another.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Push {
    pub centre: Vec3,
    /// From the centre to one end of a capsule's axis; zero for a sphere.
    pub half_axis: Vec3,
    pub radius: f32,
    pub strength: f32,
    pub edge_noise: f32,
    pub is_horizontal: bool,
    /// Its curve's row in the scene's table of falloffs.
    pub falloff: usize,
    pub layers: BitMask,
    /// Its last positions, in the scene's list of them.
    pub history: Range<usize>,
}

impl Push {
    #[inline]
    pub fn moved(&self, by: &Isometry3<f32>) -> Self {
        let centre = by.transform_point(&self.centre.into()).coords;
        Self { centre, half_axis: by.transform_vector(&self.half_axis), ..self.clone() }
    }

    /// The radius of a sphere around all of it.
    pub fn reach(&self) -> f32 {
        self.radius + self.half_axis.norm()
    }

    /// The same for all that it covers over a `history`.
    pub fn reach_with(&self, history: &[Vec3]) -> f32 {
        let distances = history.iter().map(|at| (at - self.centre).norm_squared());
        self.reach() + distances.fold(0.0, f32::max).sqrt()
    }

    /// The centre of the capsule's end that is nearer the ground.
    pub fn lower_end(&self) -> Vec3 {
        self.centre
            - self.half_axis * if self.half_axis.y == 0.0 { 0.0 } else { self.half_axis.y.signum() }
    }

    /// The horizontal distance to its axis, from a point at `offset` from its centre.
    pub fn plan_distance(&self, offset: Vec3) -> f32 {
        distance_to_segment(offset.xz(), -self.half_axis.xz(), self.half_axis.xz())
    }

    /// How far it moves the tip of a plant on ground with this `normal`.
    #[inline(always)]
    pub fn on_plant(&self, root: Vec3, normal: Vec3, raggedness: f32, falloff: &Falloff) -> Vec3 {
        let mut away = root - self.centre;
        if self.half_axis != Vec3::zeros() {
            let along = away.dot(&self.half_axis) / self.half_axis.norm_squared().max(1e-9);
            away -= self.half_axis * along.clamp(-1.0, 1.0);
        }
        let distance = away.norm() / (self.radius * (1.0 - self.edge_noise * raggedness));
        if distance >= 1.0 {
            return Vec3::zeros();
        }
        if self.is_horizontal {
            away -= normal * away.dot(&normal);
        }
        let amount = falloff.at(1.0 - smoothstep(0.0, 1.0, distance)) * self.strength;
        away.x += 0.002;
        away * (amount / (away.norm_squared() + 1e-20).sqrt())
    }
}

/// Raggedness repeats after this many metres, so that the shader's angles stay small.
pub(crate) const RAGGEDNESS_PERIOD: f32 = 64.0;

/// How far a dent's edge draws in at a point of a field's plan, for an edge noise of 1.
#[inline(always)]
pub(crate) fn raggedness(x: f32, z: f32) -> f32 {
    let (x, z) = (x / RAGGEDNESS_PERIOD, z / RAGGEDNESS_PERIOD);
    let wave =
        |phase: f32, warp: f32| quick_sine(phase + 1.7 / std::f32::consts::TAU * quick_sine(warp));
    0.35 + 0.3 * wave(62.0 * x, 38.0 * z) * wave(54.0 * z, 44.0 * x)
}
