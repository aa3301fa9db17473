//! Where plants were trodden, which way, and when.

use super::{
    spring::Spring,
    tiles::{Texel, TileGrid},
};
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
}

impl TrailTexel {
    /// How flat it lies at `time`, from 0 to 1.
    pub fn amount(&self, time: f32, spring: &Spring) -> f32 {
        Vec2::from(self.lean.map(f32::from)).norm() / 127.0 * spring.lean(time - self.time).abs()
    }
}

/// A ball rolling over the ground, in field space.
pub(crate) struct TrailSegment {
    pub from: Vec2,
    pub to: Vec2,
    /// How many seconds ago it was at each end.
    pub ages: [f32; 2],
    pub radius: f32,
    /// How flat it lays plants, from 0 to 1.
    pub depth: f32,
    pub by: u16,
}

impl TileGrid<TrailTexel> {
    /// Each texel takes the moment at which the ball came nearest, unless it already lies flatter.
    /// The result therefore depends on the path, and not on how often it was sampled.
    pub fn tread(&mut self, tread: &TrailSegment, spring: &Spring, now: f64) {
        let along = tread.to - tread.from;
        let Some(heading) = along.try_normalize(1e-9) else { return };
        // A wheel's track is crisp and as wide as the wheel. A body's fades out toward its radius.
        let texel = 1.0 / TrailTexel::TEXELS_PER_METRE;
        let edge = (tread.radius - texel).max(texel);
        let reach = tread.radius.min((tread.radius + texel) / 2.0) + edge / 2.0;
        let to_share = along / along.norm_squared();

        self.stamp(
            Area::spanning(tread.from, tread.to).padded(reach),
            now,
            |texel, centre, time| {
                let share = (centre - tread.from).dot(&to_share).min(1.0);
                let away = centre - tread.from - along * share;
                // The ball was nearest to what is behind it in an earlier step.
                if share < 0.0 || away.norm_squared() >= reach * reach {
                    return false;
                }
                let amount =
                    ((reach - away.norm()) / edge * 1.25 - 0.125).clamp(0.0, 1.0) * tread.depth;
                let time = time - tread.ages[0] + (tread.ages[0] - tread.ages[1]) * share;
                if amount <= texel.amount(time.max(texel.time), spring) {
                    return false;
                }
                let aside = away - heading * away.dot(&heading);
                let lean = (heading + aside * (SPLAY / reach)).normalize() * (amount * 127.0);
                *texel = TrailTexel { lean: [lean.x as i8, lean.y as i8], by: tread.by, time };
                true
            },
        );
    }
}
