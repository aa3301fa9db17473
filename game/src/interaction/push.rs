//! An actor in one frame, and how it pushes a plant. `grassPush` in `shaders/motion.glsl` is the
//! same, for the chunks that only a few actors touch.

use crate::{
    lanes::{ease, lanes_of, quick_sine, CmpLt, Lanes},
    math::{distance_to_segment, lerp, transformed, turned, Vec3},
};
use fyrox::{
    core::{algebra::Matrix4, math::curve::Curve},
    scene::collider::BitMask,
};
use std::ops::Range;

/// Straight pieces in a baked falloff curve.
pub(crate) const FALLOFF_STEPS: usize = 64;

/// A falloff curve, sampled evenly from the rim to the centre.
#[derive(Clone, PartialEq)]
pub(crate) struct Falloff {
    pub samples: [f32; FALLOFF_STEPS + 1],
    /// As the default is. It then needs no looking up.
    is_straight: bool,
}

impl Falloff {
    pub fn bake(curve: &Curve) -> Self {
        let samples: [f32; FALLOFF_STEPS + 1] = std::array::from_fn(|step| {
            let value = curve.value_at(step as f32 / FALLOFF_STEPS as f32);
            if value.is_nan() {
                0.0
            } else {
                value.clamp(-100.0, 100.0)
            }
        });
        let line =
            |step| lerp(samples[0], samples[FALLOFF_STEPS], step as f32 / FALLOFF_STEPS as f32);
        let is_straight = (0..FALLOFF_STEPS).all(|step| (samples[step] - line(step)).abs() < 1e-6);
        Self { samples, is_straight }
    }

    #[inline(always)]
    fn at(&self, inside: Lanes) -> Lanes {
        if self.is_straight {
            return self.samples[0] + inside * (self.samples[FALLOFF_STEPS] - self.samples[0]);
        }
        let along = inside * FALLOFF_STEPS as f32;
        let steps = along.fast_min((FALLOFF_STEPS as f32 - 0.5).into()).fast_trunc_int();
        let end = |end: usize| {
            lanes_of(steps.to_array(), |step| self.samples[step as usize % FALLOFF_STEPS + end])
        };
        let (from, to) = (end(0), end(1));
        from + (to - from) * (along - steps.round_float())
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
    pub fn moved(&self, by: &Matrix4<f32>) -> Self {
        let (centre, half_axis) = (transformed(by, self.centre), turned(by, self.half_axis));
        Self { centre, half_axis, ..self.clone() }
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

    /// How far it moves the tips of four plants. `normals` gives those of their ground.
    #[inline(always)]
    pub fn on_plants(
        &self,
        roots: [Lanes; 3],
        normals: impl FnOnce() -> [Lanes; 3],
        raggedness: Lanes,
        falloff: &Falloff,
    ) -> [Lanes; 3] {
        let dot = |a: [Lanes; 3], b: [Lanes; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let less = |a: [Lanes; 3], b: [Lanes; 3], by: Lanes| {
            [a[0] - b[0] * by, a[1] - b[1] * by, a[2] - b[2] * by]
        };
        let splat = |it: Vec3| [it.x.into(), it.y.into(), it.z.into()];
        let mut away = less(roots, splat(self.centre), Lanes::ONE);
        if self.half_axis.x != 0.0 || self.half_axis.y != 0.0 || self.half_axis.z != 0.0 {
            let along = dot(away, splat(self.half_axis)) / self.half_axis.norm_squared().max(1e-9);
            away =
                less(away, splat(self.half_axis), along.fast_max(-Lanes::ONE).fast_min(Lanes::ONE));
        }
        let per_metre = 1.0 / (self.radius * (1.0 - self.edge_noise * raggedness));
        let distance = dot(away, away).sqrt() * per_metre;
        if self.is_horizontal {
            let normals = normals();
            away = less(away, normals, dot(away, normals));
        }
        // The nudge gives a way to fall to a plant that it stands exactly on or above.
        away[0] += Lanes::splat(0.002);
        let strength = self.strength / (dot(away, away) + 1e-20).sqrt();
        let amount = (falloff.at(1.0 - ease(distance)) * strength) & distance.cmp_lt(Lanes::ONE);
        [away[0] * amount, away[1] * amount, away[2] * amount]
    }

    /// The same for one.
    pub fn on_plant(&self, root: Vec3, normal: Vec3, falloff: &Falloff) -> Vec3 {
        let [root, normal] = [root, normal].map(|it| [it.x, it.y, it.z].map(Lanes::splat));
        self.on_plants(root, || normal, raggedness(root[0], root[2]), falloff)
            .map(|it| it.to_array()[0])
            .into()
    }
}

/// Raggedness repeats after this many metres, so that the shader's angles stay small.
pub(crate) const RAGGEDNESS_PERIOD: f32 = 64.0;

/// How far a dent's edge draws in at a point of a field's plan, for an edge noise of 1.
#[inline(always)]
pub(crate) fn raggedness(x: Lanes, z: Lanes) -> Lanes {
    let (x, z) = (x / RAGGEDNESS_PERIOD, z / RAGGEDNESS_PERIOD);
    let wave = |phase: Lanes, warp: Lanes| {
        quick_sine(phase + 1.7 / std::f32::consts::TAU * quick_sine(warp))
    };
    0.35 + 0.3 * wave(62.0 * x, 38.0 * z) * wave(54.0 * z, 44.0 * x)
}
