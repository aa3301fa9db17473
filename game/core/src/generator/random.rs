//! Random numbers with a fixed algorithm.

use crate::{
    math::{lerp, Vec3},
    noise::{mix, scramble},
};

/// The golden angle, in radians, by which each of a spiral of things is turned from the last.
pub const GOLDEN_ANGLE: f32 = 2.399_963;

/// A counter-based generator.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(scramble(mix(seed)))
    }

    /// An independent sequence, so that a change to one part of a plant leaves the rest as it is.
    pub fn stream(&self, number: usize) -> Self {
        Self::new(self.0 ^ scramble(number as u64))
    }

    /// From 0 to 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        (scramble(self.0) >> 40) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, least: f32, most: f32) -> f32 {
        lerp(least, most, self.unit())
    }

    pub fn around(&mut self, middle: f32, by: f32) -> f32 {
        self.between(middle - by, middle + by)
    }

    /// A point in the unit ball.
    pub fn in_ball(&mut self) -> Vec3 {
        loop {
            let point = Vec3::from([(); 3].map(|()| self.around(0.0, 1.0)));
            if point.norm_squared() <= 1.0 {
                return point;
            }
        }
    }
}

/// As [`rank`], and independent of it.
pub fn second_rank(number: usize) -> f32 {
    weyl(number, 0x6A09_E667)
}

/// A low-discrepancy sequence from 0 to 1: those under any bound are evenly spread.
pub fn rank(number: usize) -> f32 {
    weyl(number, 0x9E37_79B9)
}

/// The fractional part of a multiple of `step`, which is in 32-bit fixed point.
fn weyl(number: usize, step: u32) -> f32 {
    ((number as u32).wrapping_mul(step) >> 8) as f32 / (1 << 24) as f32
}
