//! How a trodden plant gets up, as a closed form of the time since. Nothing is stepped, so no frame
//! rate can change the motion or blow it up. `grass_remember` in `shaders/blade.glsl` is the same.

use crate::{
    math::{lerp, smoothstep},
    settings::GrassTrails,
    simd8::*,
};
use fearless_simd::mask32x8;

/// The swing has died after this many of its time constants.
pub(crate) const TIME_CONSTANTS_TO_REST: f32 = 7.0;

/// A plant that lies for this many seconds has crept half way up before it springs.
const CREEP_SECONDS: f32 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring {
    /// The seconds for which the plant only creeps.
    pub hold: f32,
    /// The share of its lean that is left then.
    pub release: f32,
    /// Of the swing, in 1/s and in radians a second.
    pub decay: f32,
    pub frequency: f32,
}

impl Spring {
    /// `settings` must be within their ranges.
    pub fn new(settings: &GrassTrails) -> Self {
        let (natural, damping) = (settings.stiffness.sqrt(), *settings.damping);
        Self {
            hold: *settings.recovery_time,
            release: CREEP_SECONDS / (CREEP_SECONDS + *settings.recovery_time),
            decay: natural * damping,
            frequency: natural * (1.0 - damping * damping).max(1e-4).sqrt(),
        }
    }

    /// The share of its first lean that a plant has, `age` seconds on. It overshoots below 0.
    #[inline]
    pub fn lean(&self, age: f32) -> f32 {
        if age <= self.hold {
            return lerp(1.0, self.release, smoothstep(0.0, self.hold, age));
        }
        if age >= self.lifetime() {
            return 0.0;
        }
        let time = age - self.hold;
        let (sin, cos) = (self.frequency * time).sin_cos();
        self.release * (-self.decay * time).exp() * (cos + sin * self.decay / self.frequency)
    }

    /// The same while plants only creep, which they do steadily, and 0 after.
    #[inline(always)]
    pub fn held_leans<S: Simd>(&self, ages: F32x8<S>) -> F32x8<S> {
        let creeping = 1.0 + (self.release - 1.0) * ease(ages * (1.0 / (self.hold + 1e-9)));
        ages.simd_gt(self.hold).select(wide(ages.simd, 0.0), creeping)
    }

    /// [`lean`](Self::lean) for eight ages. Only the lanes of `wanted` are right.
    #[inline(always)]
    pub fn leans<S: Simd>(&self, ages: F32x8<S>, wanted: mask32x8<S>) -> F32x8<S> {
        let is_swinging = wanted
            & ages.simd_gt(self.hold)
            & ((ages - self.hold) * self.decay).simd_lt(TIME_CONSTANTS_TO_REST);
        let leans = self.held_leans(ages);
        if is_swinging.all_false() {
            return leans;
        }
        let (mut leans, is_swinging): (Array8, [i32; 8]) = (leans.into(), is_swinging.into());
        for ((lean, age), is_swinging) in leans.iter_mut().zip(Array8::from(ages)).zip(is_swinging)
        {
            if is_swinging != 0 {
                *lean = self.lean(age);
            }
        }
        wide(ages.simd, leans)
    }

    /// The age at which a plant is at rest again.
    pub fn lifetime(&self) -> f32 {
        self.hold + TIME_CONSTANTS_TO_REST / self.decay
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_matches_a_finely_stepped_damped_spring() {
        for (stiffness, damping, hold) in [(50.0, 0.3, 3.0), (400.0, 0.05, 0.0), (9.0, 1.0, 1.0)] {
            let mut settings = GrassTrails::default();
            (*settings.stiffness, *settings.damping, *settings.recovery_time) =
                (stiffness, damping, hold);
            let spring = Spring::new(&settings);
            let (mut lean, mut speed, dt) = (spring.lean(hold), 0.0, 1e-4);
            for step in 1..20_000 {
                speed -= (stiffness * lean + 2.0 * damping * stiffness.sqrt() * speed) * dt;
                lean += speed * dt;
                assert!((spring.lean(hold + step as f32 * dt) - lean).abs() < 0.005);
            }
        }
    }
}
