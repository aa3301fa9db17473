//! Rasterises a rolling ball's trail into texels, eight at a time with SIMD.

use super::{
    spring::Spring,
    timed_layer::{Texel, GRID_TILE_SIDE, GRID_TILE_TEXELS},
};
use crate::{
    dop::Dop8,
    math::Vec2,
    rect::Rect,
    simd::{bits_in, f32x8, i32x8, prefetch, saturate, CmpGe, CmpGt, CmpLt},
};
use bytemuck::{cast, cast_mut, Pod, Zeroable};
use std::ops::Range;

/// The lean of a plant laid flat, from upright.
pub const FLAT_RADIANS: f32 = 1.45;

/// How far plants at a trail's side fall outward, for each unit that they fall forward.
const SPLAY: f32 = 0.8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TrailTexel {
    /// In the field's X and Z; a length of 127 is flat.
    pub lean: [i8; 2],
    /// A hash of the actor.
    pub by: u16,
    pub time: f32,
}

impl Texel for TrailTexel {
    const TEXELS_PER_METRE: f32 = 8.0;
    const NONE: Self = Self { lean: [0; 2], by: 0, time: -1e9 };
    /// 128 MB, for 26 hectares.
    const MAX_TILES: usize = 16_384;
    const STAMPS_REVISE: bool = false;

    fn time_mut(&mut self) -> &mut f32 {
        &mut self.time
    }
}

impl TrailTexel {
    /// How flat it lies at `time`, from 0 to 1.
    pub fn amount(&self, time: f32, spring: &Spring) -> f32 {
        Vec2::from(self.lean.map(f32::from)).norm() / 127.0 * spring.lean(time - self.time).abs()
    }
}

/// Eight texels in SIMD lanes.
#[derive(Clone, Copy, Default)]
pub struct TrailTexels {
    pub lean: [f32x8; 2],
    pub time: f32x8,
}

impl TrailTexels {
    /// Also returns each texel's first word: `lean`, then `by`, from the lowest byte up.
    #[inline(always)]
    fn unpack(texels: [[TrailTexel; 4]; 2]) -> (Self, i32x8) {
        let pairs: [[i32; 2]; 8] = cast(texels);
        let [words, times] =
            [0, 1].map(|word| i32x8::new(std::array::from_fn(|lane| pairs[lane][word])));
        let byte = |shift: i32| -> f32x8 { ((words << shift) >> 24i32).round_float() };
        (Self { lean: [byte(24), byte(16)], time: cast(times) }, words)
    }

    /// A lower bound on each texel's lean, which a trail made by `now` must exceed.
    #[inline(always)]
    pub fn min_leans(&self, now: f32, spring: &Spring) -> f32x8 {
        let [x, z] = self.lean;
        (x * x + z * z).sqrt() * spring.held_leans(now - self.time)
    }
}

/// A ball rolling straight over the ground at a steady speed, in field space.
#[derive(Clone, Copy)]
pub struct TrailSegment {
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
    pub fn rect(&self) -> Rect {
        Rect::spanning(self.from, self.to).padded(self.reach_and_edge().0)
    }

    /// The part of it after `time`, if there is any.
    #[inline]
    pub fn since(&self, time: f64) -> Option<Self> {
        let [start, end] = self.times;
        let share = ((time - start) / (end - start)).max(0.0) as f32;
        let from = self.from + (self.to - self.from) * share;
        (end > time).then_some(Self { from, times: [start.max(time), end], ..*self })
    }

    /// The segment's stamp; `None` at zero length.
    #[inline]
    pub fn to_stamp(&self, now: f64) -> Option<TrailStamp> {
        let (along, (reach, edge)) = (self.to - self.from, self.reach_and_edge());
        let length = Some(along.norm()).filter(|length| *length > 1e-9)?;
        Some(TrailStamp {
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

/// A segment, precomputed for stamping many texels.
#[derive(Clone, Copy)]
pub struct TrailStamp {
    from: Vec2,
    heading: Vec2,
    length: f32,
    reach: f32,
    splay: f32,
    ramp: f32,
    /// Seconds since the segment's start.
    age: f32,
    /// Seconds per metre.
    pace: f32,
    depth: f32,
    by: u16,
}

impl TrailStamp {
    #[inline(always)]
    pub fn bounds(&self) -> Dop8 {
        Dop8::of_sweep(self.from, self.heading, self.length, self.reach)
    }

    /// Whether it may lay any of eight points further over than `least`.
    #[inline(always)]
    pub fn may_press(&self, [x, z]: [f32x8; 2], least: f32x8) -> bool {
        let (ahead, aside) = self.place_of(x, z);
        let beyond = (ahead - self.length).fast_max(f32x8::ZERO);
        // The millimetre is for rounding.
        let within = (self.reach + 1e-3) - least * (self.depth * 127.0 * self.ramp).recip();
        let is_within = (beyond * beyond + aside * aside).cmp_lt(within * within.abs());
        (is_within & ahead.cmp_ge(f32x8::ZERO) & least.cmp_lt(f32x8::splat(self.depth * 127.01)))
            .any()
    }

    /// Stamps part of the tile whose first texel is `corner`, in 4×2 blocks. Returns whether a texel changed.
    #[inline(always)]
    pub fn stamp_tile(
        &self,
        texels: &mut [TrailTexel; GRID_TILE_TEXELS],
        [columns, rows]: [Range<usize>; 2],
        corner: [i32; 2],
        now: f32,
        spring: &Spring,
    ) -> bool {
        const ACROSS: usize = GRID_TILE_SIDE as usize / 4;
        const PAIRS: usize = GRID_TILE_SIDE as usize / 2;
        // Local copies let the compiler hoist invariants out of the loops.
        let (trail_stamp, spring, bounds) = (*self, &{ *spring }, self.bounds());
        let (first, side) = (TrailTexel::centre_of(corner), TrailTexel::TEXELS_PER_METRE.recip());
        let x = f32x8::new([0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0]) * side + first.x;
        let z = f32x8::new([0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]) * side + first.y;
        let metres = |texels: usize| texels as i32 as f32 * side;
        let pairs: &mut [[[[TrailTexel; 4]; ACROSS]; 2]; PAIRS] = cast_mut(texels);

        let columns = columns.start / 4..columns.end.div_ceil(4).min(ACROSS);
        // In a crowd, most of what it reaches lies flatter already.
        let mut due = [0u8; PAIRS];
        for row in pairs[rows.start / 2..rows.end.div_ceil(2)].as_flattened() {
            prefetch(&row[columns.clone()]);
        }
        for column in columns {
            let left = first.x + metres(4 * column);
            let [from, to] =
                bounds.span_between(left, left + metres(3)).map(|z| (z - first.y) / side);
            // These round inward to whole texels, with a tenth to spare.
            let [from, to] = [from + 0.9, to + 1.1].map(|it| usize::from(it as u8));
            for pair in from.max(rows.start) / 2..to.min(rows.end).div_ceil(2).min(PAIRS) {
                let [upper, lower] = &pairs[pair];
                let (old, _) = TrailTexels::unpack([upper[column], lower[column]]);
                let places = [x + metres(4 * column), z + metres(2 * pair)];
                let may_press = trail_stamp.may_press(places, old.min_leans(now, spring));
                due[pair] |= u8::from(may_press) << column;
            }
        }
        let mut is_stamped = false;
        for bit in bits_in(cast::<_, [u64; 2]>(due).map(u64::from_le)) {
            let (column, pair) = (bit % ACROSS, bit / ACROSS);
            let (places, [upper, lower]) =
                ([x + metres(4 * column), z + metres(2 * pair)], &mut pairs[pair]);
            let mut own = [upper[column], lower[column]];
            is_stamped |= trail_stamp.stamp(places, &mut own, now, spring);
            [upper[column], lower[column]] = own;
        }
        is_stamped
    }

    /// Stamps eight texels, and returns whether one changed.
    #[inline(always)]
    pub fn stamp(
        &self,
        places: [f32x8; 2],
        texels: &mut [[TrailTexel; 4]; 2],
        now: f32,
        spring: &Spring,
    ) -> bool {
        let (mut trails, words) = TrailTexels::unpack(*texels);
        let is_pressed = self.press(places, &mut trails, now, spring);
        let byte = |lean: f32x8| lean.fast_trunc_int() & i32x8::splat(255);
        let new: i32x8 = byte(trails.lean[0])
            | byte(trails.lean[1]) << 8i32
            | i32x8::splat(i32::from(self.by) << 16);
        let words = cast::<_, i32x8>(is_pressed).blend(new, words).to_array();
        let times: [i32; 8] = cast(trails.time);
        *texels = cast::<[_; 8], _>(std::array::from_fn(|lane| [words[lane], times[lane]]));
        is_pressed.any()
    }

    /// Returns the mask of the texels that have changed. `now` is by their clock.
    ///
    /// A texel takes the moment at which the ball came nearest, unless it lies flatter as it is. The
    /// result therefore depends on the path, and not on how often that was sampled, or which of two
    /// balls was looked at first.
    #[inline(always)]
    pub fn press(
        &self,
        [x, z]: [f32x8; 2],
        old: &mut TrailTexels,
        now: f32,
        spring: &Spring,
    ) -> f32x8 {
        let (ahead, aside) = self.place_of(x, z);
        let nearest = ahead.fast_min(self.length.into());
        let away = ((ahead - nearest) * (ahead - nearest) + aside * aside).sqrt();
        let amount = saturate((self.reach - away) * self.ramp) * (self.depth * 127.0);
        // The ball was nearest to what is behind it in an earlier segment.
        let is_covered = ahead.cmp_ge(f32x8::ZERO) & amount.cmp_gt(f32x8::ZERO);
        let time = (now - self.age) + nearest * self.pace;

        // Amounts are compared by their squares.
        let (was, new) = (old.lean[0] * old.lean[0] + old.lean[1] * old.lean[1], amount * amount);
        let later = time - old.time;
        let is_later = later.cmp_ge(f32x8::ZERO);
        let left = spring.leans(later.abs(), is_covered & !(is_later & new.cmp_gt(was)));
        let left = left * left;
        let is_pressed =
            is_covered & is_later.blend(new.cmp_gt(was * left), (new * left).cmp_gt(was));
        let outward = aside * self.splay;
        let scale = amount / (1.0 + outward * outward).sqrt();
        let (along_x, along_z) = (self.heading.x, self.heading.y);
        let whole = |lean: f32x8| (lean * scale).fast_trunc_int().round_float();
        old.lean = [
            is_pressed.blend(whole(along_x - along_z * outward), old.lean[0]),
            is_pressed.blend(whole(along_z + along_x * outward), old.lean[1]),
        ];
        old.time = is_pressed.blend(time, old.time);
        is_pressed
    }

    #[inline(always)]
    fn place_of(&self, x: f32x8, z: f32x8) -> (f32x8, f32x8) {
        let (x, z) = (x - self.from.x, z - self.from.y);
        (x * self.heading.x + z * self.heading.y, z * self.heading.x - x * self.heading.y)
    }
}
