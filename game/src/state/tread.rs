//! What one ball does to the plants that it rolls over.

use super::{spring::Spring, tiles::Texel};
use crate::math::{Area, Vec2};

/// The lean of a plant laid flat, from upright.
pub(crate) const FLAT_RADIANS: f32 = 1.45;

/// How far plants at a trail's side fall outward, for each unit that they fall forward.
const SPLAY: f32 = 0.8;

#[derive(Clone, Copy)]
pub(crate) struct TrailTexel {
    /// In the field's X and Z; a length of 127 is flat.
    pub lean: [i8; 2],
    /// Tells most actors apart.
    pub by: u16,
    pub time: f32,
}

impl Texel for TrailTexel {
    const TEXELS_PER_METRE: f32 = 8.0;
    const NONE: Self = Self { lean: [0; 2], by: 0, time: -1e9 };
    /// 128 MB, for 26 hectares.
    const MOST_TILES: usize = 16_384;
    const STAMPS_REVISE: bool = false;
}

impl TrailTexel {
    /// How flat it lies at `time`, from 0 to 1.
    pub fn amount(&self, time: f32, spring: &Spring) -> f32 {
        Vec2::from(self.lean.map(f32::from)).norm() / 127.0 * spring.lean(time - self.time).abs()
    }
}

/// A ball rolling straight over the ground at a steady speed, in field space.
#[derive(Clone, Copy)]
pub(crate) struct TrailSegment {
    pub from: Vec2,
    pub to: Vec2,
    /// When it was at each end, by the field's clock.
    pub times: [f64; 2],
    pub radius: f32,
    /// How flat it lays plants, from 0 to 1.
    pub depth: f32,
    pub by: u16,
}

impl TrailSegment {
    /// How far from its line it lays plants over, and the width of its soft edge. A wheel's track is
    /// crisp and as wide as the wheel. A body's fades out toward its radius.
    fn reach_and_edge(&self) -> (f32, f32) {
        let texel = 1.0 / TrailTexel::TEXELS_PER_METRE;
        let edge = (self.radius - texel).max(texel);
        (self.radius.min((self.radius + texel) / 2.0) + edge / 2.0, edge)
    }

    pub fn area(&self) -> Area {
        Area::spanning(self.from, self.to).padded(self.reach_and_edge().0)
    }

    /// The part of it after `time`, if there is any.
    pub fn since(&self, time: f64) -> Option<Self> {
        let [start, end] = self.times;
        let share = ((time - start) / (end - start)).max(0.0) as f32;
        let from = self.from + (self.to - self.from) * share;
        (end > time).then_some(Self { from, times: [start.max(time), end], ..*self })
    }

    /// `None` if it goes nowhere.
    pub fn tread(&self, now: f64) -> Option<Tread> {
        let (along, (reach, edge)) = (self.to - self.from, self.reach_and_edge());
        let length = Some(along.norm()).filter(|length| *length > 1e-9)?;
        Some(Tread {
            from: self.from,
            heading: along / length,
            length,
            reach,
            splay: SPLAY / reach,
            ramp: 1.25 / edge,
            age: (now - self.times[0]) as f32,
            pace: (self.times[1] - self.times[0]) as f32 / length,
            depth: self.depth,
            by: self.by,
        })
    }
}

/// A segment, made ready to press many texels.
#[derive(Clone, Copy)]
pub(crate) struct Tread {
    pub from: Vec2,
    pub heading: Vec2,
    pub length: f32,
    pub reach: f32,
    splay: f32,
    ramp: f32,
    /// Of its start, in seconds.
    age: f32,
    /// In seconds a metre.
    pace: f32,
    depth: f32,
    by: u16,
}

impl Tread {
    /// Whether it reaches a point. The ball was nearest to what is behind it in an earlier segment.
    #[inline(always)]
    pub fn covers(&self, x: f32, z: f32) -> bool {
        let (ahead, aside) = self.place_of(x, z);
        let beyond = if ahead > self.length { ahead - self.length } else { 0.0 };
        (ahead >= 0.0) & (beyond * beyond + aside * aside < self.reach * self.reach)
    }

    /// A texel that it covers takes the moment at which the ball came nearest, unless it lies flatter
    /// as it is. The result therefore depends on the path, and not on how often that was sampled, or
    /// which of two balls was looked at first. `now` is by the texel's clock.
    #[inline(always)]
    pub fn press(&self, texel: &mut TrailTexel, centre: Vec2, now: f32, spring: &Spring) -> bool {
        let (ahead, aside) = self.place_of(centre.x, centre.y);
        let nearest = if ahead > self.length { self.length } else { ahead };
        let away = ((ahead - nearest).powi(2) + aside * aside).sqrt();
        let amount = ((self.reach - away) * self.ramp - 0.125).clamp(0.0, 1.0) * self.depth;
        let time = now - self.age + nearest * self.pace;
        let was =
            (f32::from(texel.lean[0]).powi(2) + f32::from(texel.lean[1]).powi(2)).sqrt() / 127.0;
        let is_flatter = match time >= texel.time {
            true => amount > was || amount > was * spring.lean(time - texel.time).abs(),
            false => amount * spring.lean(texel.time - time).abs() > was,
        };
        if is_flatter {
            let outward = aside * self.splay;
            let scale = amount * 127.0 / (1.0 + outward * outward).sqrt();
            let (x, z) = (self.heading.x, self.heading.y);
            let lean = [x - z * outward, z + x * outward].map(|it| (it * scale) as i8);
            *texel = TrailTexel { lean, by: self.by, time };
        }
        is_flatter
    }

    #[inline(always)]
    fn place_of(&self, x: f32, z: f32) -> (f32, f32) {
        let (x, z) = (x - self.from.x, z - self.from.y);
        (x * self.heading.x + z * self.heading.y, z * self.heading.x - x * self.heading.y)
    }
}
