//! What one ball does to the plants that it rolls over.

use super::{spring::Spring, tiles::Texel};
use crate::{
    lanes::{for_each_bit, lanes_of, saturate, CmpGe, CmpGt, CmpLt, Lanes},
    math::{Area, Vec2},
};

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

/// Four texels.
pub(crate) struct TrailLanes {
    pub lean: [Lanes; 2],
    pub time: Lanes,
}

impl From<[TrailTexel; 4]> for TrailLanes {
    #[inline(always)]
    fn from(four: [TrailTexel; 4]) -> Self {
        let lean = |axis: usize| lanes_of(four, |it| it.lean[axis].into());
        Self { lean: [lean(0), lean(1)], time: lanes_of(four, |it| it.time) }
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

    #[inline]
    pub fn area(&self) -> Area {
        Area::spanning(self.from, self.to).padded(self.reach_and_edge().0)
    }

    /// The part of it after `time`, if there is any.
    #[inline]
    pub fn since(&self, time: f64) -> Option<Self> {
        let [start, end] = self.times;
        let share = ((time - start) / (end - start)).max(0.0) as f32;
        let from = self.from + (self.to - self.from) * share;
        (end > time).then_some(Self { from, times: [start.max(time), end], ..*self })
    }

    /// `None` if it goes nowhere.
    #[inline]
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
    from: Vec2,
    heading: Vec2,
    length: f32,
    reach: f32,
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
    /// The centre and the radius of a circle round all that it reaches.
    pub fn bounds(&self) -> (Vec2, f32) {
        (self.from + self.heading * (self.length / 2.0), self.reach + self.length / 2.0)
    }

    /// How far points are along its way from its start.
    #[inline(always)]
    pub fn ahead(&self, x: Lanes, z: Lanes) -> Lanes {
        self.place_of(x, z).0
    }

    /// Which of four points it reaches. The ball was nearest to what is behind it in an earlier segment.
    #[inline(always)]
    pub fn covers(&self, x: Lanes, z: Lanes) -> Lanes {
        let (ahead, aside) = self.place_of(x, z);
        let beyond = (ahead - self.length).fast_max(Lanes::ZERO);
        ahead.cmp_ge(Lanes::ZERO)
            & (beyond * beyond + aside * aside).cmp_lt(Lanes::splat(self.reach * self.reach))
    }

    /// Tells `pressed` which of four texels change, and to what. `now` is by their clock.
    ///
    /// A texel takes the moment at which the ball came nearest, unless it lies flatter as it is. The
    /// result therefore depends on the path, and not on how often that was sampled, or which of two
    /// balls was looked at first.
    #[inline(always)]
    pub fn press(
        &self,
        [x, z]: [Lanes; 2],
        old: TrailLanes,
        now: f32,
        spring: &Spring,
        mut pressed: impl FnMut(usize, TrailTexel),
    ) {
        let (ahead, aside) = self.place_of(x, z);
        let nearest = ahead.fast_min(self.length.into());
        let away = ((ahead - nearest) * (ahead - nearest) + aside * aside).sqrt();
        let amount = saturate((self.reach - away) * self.ramp - 0.125) * (self.depth * 127.0);
        let is_covered = ahead.cmp_ge(Lanes::ZERO) & amount.cmp_gt(Lanes::ZERO);
        let time = (now - self.age) + nearest * self.pace;

        let was = (old.lean[0] * old.lean[0] + old.lean[1] * old.lean[1]).sqrt();
        let later = time - old.time;
        let is_later = later.cmp_ge(Lanes::ZERO);
        let left = spring.leans(later.abs(), is_covered & !(is_later & amount.cmp_gt(was))).abs();
        let is_flatter = is_later.blend(amount.cmp_gt(was * left), (amount * left).cmp_gt(was));

        let outward = aside * self.splay;
        let scale = amount / (1.0 + outward * outward).sqrt();
        let (along_x, along_z) = (self.heading.x, self.heading.y);
        let lean_x = ((along_x - along_z * outward) * scale).fast_trunc_int().to_array();
        let lean_z = ((along_z + along_x * outward) * scale).fast_trunc_int().to_array();
        let times = time.to_array();
        for_each_bit((is_covered & is_flatter).move_mask() as u32 & 15, |lane| {
            pressed(
                lane,
                TrailTexel {
                    lean: [lean_x[lane] as i8, lean_z[lane] as i8],
                    by: self.by,
                    time: times[lane],
                },
            );
        });
    }

    #[inline(always)]
    fn place_of(&self, x: Lanes, z: Lanes) -> (Lanes, Lanes) {
        let (x, z) = (x - self.from.x, z - self.from.y);
        (x * self.heading.x + z * self.heading.y, z * self.heading.x - x * self.heading.y)
    }
}
