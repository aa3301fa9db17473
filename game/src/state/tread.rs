//! What one ball does to the plants that it rolls over.

use super::{spring::Spring, tiles::Texel};
use crate::{
    lanes::{saturate, CmpGe, CmpGt, CmpLt, Lanes},
    math::{Area, Vec2},
    octagon::Octagon,
};
use bytemuck::{cast, Pod, Zeroable};
use wide::i32x4;

/// The lean of a plant laid flat, from upright.
pub(crate) const FLAT_RADIANS: f32 = 1.45;

/// How far plants at a trail's side fall outward, for each unit that they fall forward.
const SPLAY: f32 = 0.8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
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
#[derive(Clone, Copy, Default)]
pub(crate) struct TrailLanes {
    pub lean: [Lanes; 2],
    pub time: Lanes,
}

impl TrailLanes {
    /// No trail that was made by `now` replaces one of them, unless it lays it further over than this.
    #[inline(always)]
    pub fn least_amounts(&self, now: f32, spring: &Spring) -> Lanes {
        let [x, z] = self.lean;
        (x * x + z * z).sqrt() * spring.held_leans(now - self.time)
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
            // The rim of the soft edge is left standing, and its inner tenth lies flat.
            reach: reach - 0.1 * edge,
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
    /// Round all that it reaches.
    #[inline(always)]
    pub fn bounds(&self) -> Octagon {
        Octagon::of_sweep(self.from, self.heading, self.length, self.reach)
    }

    /// Whether it may lay any of four points further over than `least`.
    #[inline(always)]
    pub fn may_press(&self, [x, z]: [Lanes; 2], least: Lanes) -> bool {
        let (ahead, aside) = self.place_of(x, z);
        let beyond = (ahead - self.length).fast_max(Lanes::ZERO);
        // The millimetre is for rounding.
        let within = (self.reach + 1e-3) - least * (self.depth * 127.0 * self.ramp).recip();
        let is_within = (beyond * beyond + aside * aside).cmp_lt(within * within.abs());
        (is_within & ahead.cmp_ge(Lanes::ZERO) & least.cmp_lt(Lanes::splat(self.depth * 127.01)))
            .any()
    }

    /// Presses a row of a tile, from its `first` texel on, and says whether any has changed.
    #[inline(always)]
    pub fn stamp_row(
        &self,
        row: &mut [TrailTexel],
        first: [i32; 2],
        now: f32,
        spring: &Spring,
    ) -> bool {
        let (first, side) = (TrailTexel::centre_of(first), TrailTexel::TEXELS_PER_METRE.recip());
        let [from, to] = self.bounds().span_at(first.y).map(|x| (x - first.x) / side);
        // These round inward to whole texels, with a tenth to spare, and then outward to fours.
        let [from, to] = [from + 0.9, to + 4.1].map(|it| usize::from(it as u8) / 4);
        let mut is_stamped = false;
        for (four, group) in row.as_chunks_mut().0.iter_mut().zip(0..).take(to).skip(from) {
            let x = (Lanes::new([0.0, 1.0, 2.0, 3.0]) + (4 * group) as f32) * side + first.x;
            is_stamped |= self.stamp([x, first.y.into()], four, now, spring);
        }
        is_stamped
    }

    /// Presses four texels of a tile, and says whether any has changed.
    #[inline(always)]
    pub fn stamp(
        &self,
        [x, z]: [Lanes; 2],
        four: &mut [TrailTexel; 4],
        now: f32,
        spring: &Spring,
    ) -> bool {
        // A texel's first word has its leans and its signature, from the lowest byte up.
        let old: [i32; 8] = cast(*four);
        let words = i32x4::new([old[0], old[2], old[4], old[6]]);
        let byte = |at: i32| ((words << (24 - 8 * at)) >> 24i32).round_float();
        let time = cast([old[1], old[3], old[5], old[7]]);
        let mut trails = TrailLanes { lean: [byte(0), byte(1)], time };
        let is_pressed = self.press([x, z], &mut trails, now, spring);
        let byte = |at: usize| trails.lean[at].fast_trunc_int() & i32x4::splat(255);
        let new = byte(0) | (byte(1) << 8i32) | i32x4::splat(i32::from(self.by) << 16);
        let words: [i32; 4] = cast(is_pressed.blend(cast(new), cast(words)));
        let times: [i32; 4] = cast(trails.time);
        *four = cast([0, 1, 2, 3].map(|lane| [words[lane], times[lane]]));
        is_pressed.any()
    }

    /// Returns which of four texels have changed. `now` is by their clock.
    ///
    /// A texel takes the moment at which the ball came nearest, unless it lies flatter as it is. The
    /// result therefore depends on the path, and not on how often that was sampled, or which of two
    /// balls was looked at first.
    #[inline(always)]
    pub fn press(
        &self,
        [x, z]: [Lanes; 2],
        old: &mut TrailLanes,
        now: f32,
        spring: &Spring,
    ) -> Lanes {
        let (ahead, aside) = self.place_of(x, z);
        let nearest = ahead.fast_min(self.length.into());
        let away = ((ahead - nearest) * (ahead - nearest) + aside * aside).sqrt();
        let amount = saturate((self.reach - away) * self.ramp) * (self.depth * 127.0);
        // The ball was nearest to what is behind it in an earlier segment.
        let is_covered = ahead.cmp_ge(Lanes::ZERO) & amount.cmp_gt(Lanes::ZERO);
        let time = (now - self.age) + nearest * self.pace;

        // Amounts are compared by their squares.
        let (was, new) = (old.lean[0] * old.lean[0] + old.lean[1] * old.lean[1], amount * amount);
        let later = time - old.time;
        let is_later = later.cmp_ge(Lanes::ZERO);
        let left = spring.leans(later.abs(), is_covered & !(is_later & new.cmp_gt(was)));
        let left = left * left;
        let is_pressed =
            is_covered & is_later.blend(new.cmp_gt(was * left), (new * left).cmp_gt(was));

        let outward = aside * self.splay;
        let scale = amount / (1.0 + outward * outward).sqrt();
        let (along_x, along_z) = (self.heading.x, self.heading.y);
        let lean = |way: Lanes, old: Lanes| {
            is_pressed.blend((way * scale).fast_trunc_int().round_float(), old)
        };
        old.lean = [
            lean(along_x - along_z * outward, old.lean[0]),
            lean(along_z + along_x * outward, old.lean[1]),
        ];
        old.time = is_pressed.blend(time, old.time);
        is_pressed
    }

    #[inline(always)]
    fn place_of(&self, x: Lanes, z: Lanes) -> (Lanes, Lanes) {
        let (x, z) = (x - self.from.x, z - self.from.y);
        (x * self.heading.x + z * self.heading.y, z * self.heading.x - x * self.heading.y)
    }
}
