//! Hashes and noise with fixed algorithms, so that a saved seed always gives the same field.

use crate::math::{lerp, Vec2};

/// Scrambles bits; the high ones of the result are the best mixed.
pub(crate) fn mix(bits: u64) -> u64 {
    (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A supply of eight random bytes.
#[derive(Clone, Copy)]
pub(crate) struct Dice(u64);

impl Dice {
    pub fn new(bits: u64) -> Self {
        let bits = mix(mix(bits));
        Self(bits ^ bits >> 32)
    }

    fn at(seed: u64, x: i32, z: i32) -> Self {
        Self::new(seed ^ (u64::from(x as u32) << 32 | u64::from(z as u32)))
    }

    /// The `index`th byte, as a number strictly between 0 and 1.
    pub fn unit(self, index: u32) -> f32 {
        (f32::from((self.0 >> (8 * index)) as u8) + 0.5) / 256.0
    }
}

/// The lattice cell that holds `at`, and how far into it `at` lies.
fn split(at: f32) -> (i32, f32) {
    let cell = at as i32 - i32::from(at < 0.0);
    (cell, at - cell as f32)
}

/// Smooth value noise from 0 to 1, with features one unit wide.
pub(crate) fn value(seed: u64, at: Vec2) -> f32 {
    let ((x, u), (z, v)) = (split(at.x), split(at.y));
    let ease = |t: f32| t * t * (3.0 - 2.0 * t);
    let row = |z| lerp(Dice::at(seed, x, z).unit(0), Dice::at(seed, x + 1, z).unit(0), ease(u));
    lerp(row(z), row(z + 1), ease(v))
}

/// Two octaves of [`value`], turned against each other to hide the grid.
pub(crate) fn patches(seed: u64, at: Vec2) -> f32 {
    let turned = Vec2::new(1.8 * at.x - 1.3 * at.y, 1.3 * at.x + 1.8 * at.y);
    0.68 * value(seed, at) + 0.32 * value(!seed, turned)
}

/// The nearest of the jittered points at the corners of the unit cell around `at`: the offset
/// from it, and its own dice, of which bytes 0 and 1 are spent.
pub(crate) fn nearest_clump(seed: u64, at: Vec2) -> (Vec2, Dice) {
    let ((x, u), (z, v)) = (split(at.x), split(at.y));
    let [first, rest @ ..] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dz)| {
        let dice = Dice::at(seed, x + dx, z + dz);
        let jitter = Vec2::new(dice.unit(0) - 0.5, dice.unit(1) - 0.5) * 0.7;
        (Vec2::new(u - dx as f32, v - dz as f32) - jitter, dice)
    });
    rest.into_iter().fold(first, |best, other| {
        if other.0.norm_squared() < best.0.norm_squared() {
            other
        } else {
            best
        }
    })
}
