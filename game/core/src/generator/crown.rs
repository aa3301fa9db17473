//! Spreads boughs over the envelope of a crown, and the tips of twigs within each bough.

use super::{
    design::{CrownShape, PlantDesign},
    mesh::aim,
    random::{Random, GOLDEN_ANGLE},
};
use crate::math::{lerp, Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

/// The segments of an envelope's outline.
const SEGMENTS: usize = 32;

/// The radius of a bough, over the root of its share of the envelope's area. Neighbours then just merge.
const BOUGH_RADIUS: f32 = 0.72;

/// The share of a veteran's boughs that are dead.
const DEAD_SHARE: f32 = 0.22;

/// A point that a twig grows to.
#[derive(Clone, Copy)]
pub struct Tip {
    pub at: Vec3,
    /// The middle of its bough.
    pub bough: Vec3,
    pub is_dead: bool,
}

pub struct Bough {
    /// The height at which its limb would leave the trunk.
    pub start: f32,
    pub tips: Vec<Tip>,
}

/// The crown of one upright stem, in metres.
pub struct Crown {
    pub bottom: f32,
    pub top: f32,
    pub radius: f32,
}

impl CrownShape {
    /// Its radius at a share of its height, from 0 to 1.
    fn radius_at(self, rise: f32) -> f32 {
        let ellipse = |widest: f32, foot: f32| {
            let away = (rise - widest) / if rise < widest { widest / foot } else { 1.0 - widest };
            (1.0 - away * away).max(0.0).sqrt()
        };
        match self {
            Self::Round => ellipse(0.38, 0.62),
            Self::Dome => ellipse(0.15, 0.4),
            Self::Oval => libm::powf(ellipse(0.35, 0.8), 1.3),
            Self::Flame => libm::powf(ellipse(0.25, 0.7), 1.7),
            Self::Cone => libm::powf(1.0 - rise, 0.92) * (0.8 + 2.5 * rise).min(1.08),
            Self::Column => ellipse(0.4, 0.9).sqrt(),
            Self::Umbrella => ellipse(0.62, 0.25),
        }
    }
}

impl Crown {
    /// Its outline as radii and heights, each with the area of the envelope under it.
    fn outline(&self, shape: CrownShape) -> Vec<(Vec2, f32)> {
        // An umbrella has leaves only on top.
        let first = if shape == CrownShape::Umbrella { 0.66 } else { 0.0 };
        let mut outline = Vec::<(Vec2, f32)>::new();
        for step in 0..=SEGMENTS {
            let rise = lerp(first, 1.0, libm::sinf(step as f32 / SEGMENTS as f32 * FRAC_PI_2));
            let at =
                Vec2::new(self.radius * shape.radius_at(rise), lerp(self.bottom, self.top, rise));
            // The added radius gives a spire its share of the boughs.
            let girth = TAU * (at.x + 0.2 * self.radius);
            let area = outline.last().map_or(0.0, |(last, area)| area + girth * (at - last).norm());
            outline.push((at, area));
        }
        outline
    }

    /// From the lowest up, with about `twigs` tips in all. The last is the top.
    pub fn boughs(&self, design: &PlantDesign, twigs: f32, random: &Random) -> Vec<Bough> {
        let (limbs, outline) = (&design.limbs, self.outline(design.crown));
        let (count, area) = (limbs.count.min(twigs - 1.0).max(0.0) as usize, outline[SEGMENTS].1);
        let (usual, turn) = (
            limbs.size * BOUGH_RADIUS * (area / (count + 1) as f32).sqrt(),
            random.stream(0).unit() * TAU,
        );
        let place = |number: usize| {
            let mut random = random.stream(number + 1);
            let share = (number as f32 + random.between(0.1, 0.9)) / count as f32;
            let wanted = area * if number < count { share } else { 1.0 };
            let at = outline.partition_point(|it| it.1 < wanted).clamp(1, SEGMENTS);
            let [(from, below), (to, above)] = [outline[at - 1], outline[at]];
            let edge = from.lerp(&to, (wanted - below) / (above - below).max(1e-12));
            (edge, usual.min(0.55 * edge.x + 0.3 * usual) * random.around(1.0, 0.2), random)
        };
        let places: Vec<_> = (0..=count).map(place).collect();
        let total: f32 = places.iter().map(|it| it.1).sum();
        let (sin, cos) = libm::sincosf(limbs.angle.to_radians());
        let bough = |(number, (edge, radius, mut random)): (usize, (Vec2, f32, Random))| {
            let thickness = radius * (1.0 - 0.9 * limbs.flatness);
            let reach = (edge.x - 0.35 * radius).max(0.55 * edge.x)
                * (1.0 + limbs.ragged * random.between(-0.5, 0.3));
            let heading = turn + number as f32 * GOLDEN_ANGLE + random.around(0.0, 0.35);
            let height = edge.y.min(self.top - thickness).max(self.bottom + 0.8 * thickness)
                + limbs.ragged * thickness * random.between(-1.0, 0.4);
            let middle = aim(heading, FRAC_PI_2) * reach + Vec3::y() * height;
            let start = if number < count { height - reach * cos / sin } else { f32::MAX };
            let root = Vec3::y() * start.clamp(self.bottom.min(height), self.top);
            let is_dead = random.unit() < DEAD_SHARE * (design.age - 1.0);
            let tips = (twigs * radius / total + random.unit()).max(1.0) as usize;
            let tip = |_| {
                // Twigs gather at the surface of a bough, and thin out toward the trunk.
                let (ball, inward) = (random.in_ball(), random.unit() * random.unit().sqrt());
                let ball = ball / ball.norm().max(1e-3).sqrt().sqrt();
                let offset = ball.component_mul(&Vec3::new(radius, thickness, radius));
                let at = (middle + offset).lerp(&root, limbs.depth * inward);
                // The crown's floor reflects what would hang under it.
                let y = self.bottom + (at.y - self.bottom).abs();
                Tip { at: Vec3::new(at.x, y.max(0.03 * self.top), at.z), bough: middle, is_dead }
            };
            Bough { start, tips: (0..tips).map(tip).collect() }
        };
        places.into_iter().enumerate().map(bough).collect()
    }
}
