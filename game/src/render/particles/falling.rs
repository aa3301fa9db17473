//! The leaves and the snow that fall from near crowns.

use super::layout::{Kind, ParticleList};
use crate::render::models::{Crown, SNOW_FALL_SECONDS};
use fyrox_grass_core::{
    math::{tangents_of, Vec3},
    noise::RandomBytes,
};
use std::f32::consts::TAU;

/// At the height of the fall, a crown has this many leaves in the air for each square metre under it.
const LEAVES_PER_AREA: f32 = 0.9;
const MAX_LEAVES: f32 = 64.0;

/// In metres a second, and half a leaf's length in metres.
const LEAF_SPEED: f32 = 0.9;
const LEAF_SIZE: f32 = 0.07;

const SNOW_LUMPS: u64 = 160;

impl Crown {
    /// A point in its foliage, from the first three bytes.
    pub(super) fn point(&self, random: RandomBytes) -> Vec3 {
        let ([across, ahead], (sine, cosine), rise) =
            (tangents_of(self.up), (TAU * random.unit(0)).sin_cos(), random.unit(1));
        let out = self.radius * (random.unit(2) * (1.0 - rise * rise)).sqrt();
        self.root
            + (across * sine + ahead * cosine) * out
            + self.up * self.height * (0.3 + 0.65 * rise)
    }

    pub(super) fn random(&self, index: u64, round: u64) -> RandomBytes {
        RandomBytes::new(self.seed.wrapping_mul(0x9E37_79B9) ^ index << 40 ^ round << 50)
    }
}

impl ParticleList<'_> {
    /// Each leaf falls again and again, from another place each time.
    pub fn add_leaves(&mut self, crown: &Crown) {
        let count =
            (LEAVES_PER_AREA * TAU / 2.0 * crown.radius.powi(2)).min(MAX_LEAVES) * crown.leaf_fall;
        let (period, [across, ahead]) = (crown.height / LEAF_SPEED, tangents_of(crown.up));
        for index in 0..count.ceil() as u64 {
            let rounds = self.now / f64::from(period) + f64::from(crown.random(index, 0).unit(7));
            let (random, age) =
                (crown.random(index, rounds as u64), rounds.fract() as f32 * period);
            let [(sine, cosine), (rise, run)] = [3, 4].map(|it| {
                (age * (1.5 + 3.0 * random.unit(it)) + TAU * random.unit(it + 2)).sin_cos()
            });
            let centre = crown.point(random)
                + (self.wind - crown.up * LEAF_SPEED) * age
                + (across * sine + ahead * run) * 0.35;
            let size = LEAF_SIZE
                * (count - index as f32)
                    .min(2.0 * age)
                    .min(4.0 * (centre - crown.root).dot(&crown.up))
                    .min(1.0);
            if size > 0.0 {
                let (level, side) =
                    (across * cosine + ahead * sine, ahead * cosine - across * sine);
                let color = Vec3::from(crown.color.map(f32::from))
                    * ((0.7 + 0.35 * random.unit(7)) / 255.0);
                let sides = [
                    (side * run + crown.up * rise) * (0.65 * size),
                    (level + crown.up * (0.5 * sine)) * size,
                ];
                self.push(Kind::Solid, centre, sides, color.push(1.0).into(), 0.0);
            }
        }
    }

    /// Lumps fall freely, and powder sinks after them.
    pub fn add_snow(&mut self, crown: &Crown, snow: f32, age: f32) {
        for index in 0..(SNOW_LUMPS as f32 * snow) as u64 {
            let random = crown.random(index, 1);
            let (start, age) = (crown.point(random), age - 0.5 * random.unit(3));
            let is_powder = index % 4 == 0;
            let centre =
                start + self.wind * age - crown.up * age * if is_powder { 2.2 } else { 4.5 * age };
            if age > 0.0 && (centre - crown.root).dot(&crown.up) > 0.0 {
                let (kind, size, color) = match is_powder {
                    true => (
                        Kind::Smoke,
                        crown.radius * (0.15 + 0.15 * age),
                        (self.light * 0.85)
                            .push(0.6 * (1.0 - age / (SNOW_FALL_SECONDS - 0.5)).max(0.0))
                            .into(),
                    ),
                    false => (Kind::Solid, 0.03 + 0.06 * random.unit(4), [0.86, 0.88, 0.92, 1.0]),
                };
                self.push(
                    kind,
                    centre,
                    self.facing(centre, crown.up, [size; 2]),
                    color,
                    random.unit(5),
                );
            }
        }
    }
}
