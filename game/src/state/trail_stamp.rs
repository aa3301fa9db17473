//! What one ball does to the plants that it rolls over.

use super::{
    spring::Spring,
    tiles::{Texel, GRID_TILE_TEXELS, SIDE},
};
use crate::{
    dop::Dop8,
    math::{Rect, Vec2},
    prefetch::prefetch,
    simd4::bits_in,
    simd8::*,
};
use bytemuck::{cast, cast_mut, Pod, Zeroable};
use fearless_simd::{i32x8, mask32x8};
use std::ops::Range;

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
    const MAX_TILES: usize = 16_384;
    const STAMPS_REVISE: bool = false;
}

impl TrailTexel {
    /// How flat it lies at `time`, from 0 to 1.
    pub fn amount(&self, time: f32, spring: &Spring) -> f32 {
        Vec2::from(self.lean.map(f32::from)).norm() / 127.0 * spring.lean(time - self.time).abs()
    }
}

/// Eight texels.
#[derive(Clone, Copy, Default)]
pub(crate) struct TrailTexels<T> {
    pub lean: [T; 2],
    pub time: T,
}

impl TrailTexels<Array8> {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> TrailTexels<F32x8<S>> {
        let lean = [wide(simd, self.lean[0]), wide(simd, self.lean[1])];
        TrailTexels { lean, time: wide(simd, self.time) }
    }
}

impl<S: Simd> TrailTexels<F32x8<S>> {
    /// With each one's first word, which has its leans and its signature from the lowest byte up.
    #[inline(always)]
    fn of(simd: S, texels: [[TrailTexel; 4]; 2]) -> (Self, i32x8<S>) {
        let [first, second]: [[i32; 8]; 2] = cast(texels);
        let first = i32x8::simd_from(simd, first);
        let (words, time) = (first.unzip_low(second), first.unzip_high(second).bitcast());
        (
            Self {
                lean: [((words << 24) >> 24).to_float(), ((words << 16) >> 24).to_float()],
                time,
            },
            words,
        )
    }

    #[inline(always)]
    pub fn store(self) -> TrailTexels<Array8> {
        TrailTexels { lean: [self.lean[0].into(), self.lean[1].into()], time: self.time.into() }
    }

    /// No trail that was made by `now` replaces one of them, unless it lays it further over than this.
    #[inline(always)]
    pub fn least_amounts(&self, now: f32, spring: &Spring) -> F32x8<S> {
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
    pub fn area(&self) -> Rect {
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

    /// `None` if it goes nowhere.
    #[inline]
    pub fn tread(&self, now: f64) -> Option<TrailStamp> {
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

/// A segment, made ready to press many texels.
#[derive(Clone, Copy)]
pub(crate) struct TrailStamp {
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

impl TrailStamp {
    /// Round all that it reaches.
    #[inline(always)]
    pub fn bounds(&self) -> Dop8 {
        Dop8::of_sweep(self.from, self.heading, self.length, self.reach)
    }

    /// Whether it may lay any of eight points further over than `least`.
    #[inline(always)]
    pub fn may_press<S: Simd>(&self, [x, z]: [F32x8<S>; 2], least: F32x8<S>) -> bool {
        let (ahead, aside) = self.place_of(x, z);
        let beyond = (ahead - self.length).max(0.0);
        // The millimetre is for rounding.
        let within = (self.reach + 1e-3) - least * (self.depth * 127.0 * self.ramp).recip();
        let is_within = (beyond * beyond + aside * aside).simd_lt(within * within.abs());
        (is_within & ahead.simd_ge(0.0) & least.simd_lt(self.depth * 127.01)).any_true()
    }

    /// Presses these columns and rows of a tile, whose first texel is `corner`. Says whether any has
    /// changed. It takes four texels of two rows at once.
    #[inline(always)]
    pub fn stamp_tile<S: Simd>(
        &self,
        simd: S,
        texels: &mut [TrailTexel; GRID_TILE_TEXELS],
        [columns, rows]: [Range<usize>; 2],
        corner: [i32; 2],
        now: f32,
        spring: &Spring,
    ) -> bool {
        const ACROSS: usize = SIDE as usize / 4;
        const PAIRS: usize = SIDE as usize / 2;
        // With its own copies, the compiler keeps what follows from them out of the loops.
        let (tread, spring, bounds) = (*self, &{ *spring }, self.bounds());
        let (first, side) = (TrailTexel::centre_of(corner), TrailTexel::TEXELS_PER_METRE.recip());
        let x = wide(simd, [0.0, 1.0, 2.0, 3.0, 0.0, 1.0, 2.0, 3.0]) * side + first.x;
        let z = wide(simd, [0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0]) * side + first.y;
        let metres = |texels: usize| texels as i32 as f32 * side;
        let pairs: &mut [[[[TrailTexel; 4]; ACROSS]; 2]; PAIRS] = cast_mut(texels);

        let columns = columns.start / 4..columns.end.div_ceil(4).min(ACROSS);
        let mut spans = [[0; 2]; ACROSS];
        for column in columns.clone() {
            let left = first.x + metres(4 * column);
            let [from, to] =
                bounds.span_between(left, left + metres(3)).map(|z| (z - first.y) / side);
            // These round inward to whole texels, with a tenth to spare.
            let [from, to] = [from + 0.9, to + 1.1].map(|it| usize::from(it as u8));
            spans[column] = [from.max(rows.start) / 2, to.min(rows.end).div_ceil(2).min(PAIRS)];
            let rows = pairs.get(spans[column][0]..spans[column][1]).unwrap_or_default();
            rows.as_flattened().iter().for_each(|row| prefetch(&row[column][0].time));
        }
        // In a crowd, most of what it reaches lies flatter already.
        let mut due = [0u8; PAIRS];
        for column in columns {
            for pair in spans[column][0]..spans[column][1].min(PAIRS) {
                let [upper, lower] = &pairs[pair];
                let (old, _) = TrailTexels::of(simd, [upper[column], lower[column]]);
                let places = [x + metres(4 * column), z + metres(2 * pair)];
                let may_press = tread.may_press(places, old.least_amounts(now, spring));
                due[pair] |= u8::from(may_press) << column;
            }
        }
        let mut is_stamped = false;
        for bit in bits_in(cast::<_, [u64; 2]>(due).map(u64::from_le)) {
            let (column, pair) = (bit % ACROSS, bit / ACROSS);
            let (places, [upper, lower]) =
                ([x + metres(4 * column), z + metres(2 * pair)], &mut pairs[pair]);
            let mut own = [upper[column], lower[column]];
            is_stamped |= tread.stamp(places, &mut own, now, spring);
            [upper[column], lower[column]] = own;
        }
        is_stamped
    }

    /// Presses eight texels of a tile, and says whether any has changed.
    #[inline(always)]
    pub fn stamp<S: Simd>(
        &self,
        places: [F32x8<S>; 2],
        texels: &mut [[TrailTexel; 4]; 2],
        now: f32,
        spring: &Spring,
    ) -> bool {
        let (mut trails, words) = TrailTexels::of(places[0].simd, *texels);
        let is_pressed = self.press(places, &mut trails, now, spring);
        let [x, z]: [i32x8<S>; 2] = [trails.lean[0].to_int(), trails.lean[1].to_int()];
        let new = (x & 255) | ((z & 255) << 8) | (i32::from(self.by) << 16);
        let (words, times): (_, i32x8<S>) = (is_pressed.select(new, words), trails.time.bitcast());
        *texels =
            cast::<[[i32; 8]; 2], _>([words.zip_low(times).into(), words.zip_high(times).into()]);
        is_pressed.any_true()
    }

    /// Returns which of eight texels have changed. `now` is by their clock.
    ///
    /// A texel takes the moment at which the ball came nearest, unless it lies flatter as it is. The
    /// result therefore depends on the path, and not on how often that was sampled, or which of two
    /// balls was looked at first.
    #[inline(always)]
    pub fn press<S: Simd>(
        &self,
        [x, z]: [F32x8<S>; 2],
        old: &mut TrailTexels<F32x8<S>>,
        now: f32,
        spring: &Spring,
    ) -> mask32x8<S> {
        let (ahead, aside) = self.place_of(x, z);
        let nearest = ahead.min(self.length);
        let away = ((ahead - nearest) * (ahead - nearest) + aside * aside).sqrt();
        let amount = saturate((self.reach - away) * self.ramp) * (self.depth * 127.0);
        // The ball was nearest to what is behind it in an earlier segment.
        let is_covered = ahead.simd_ge(0.0) & amount.simd_gt(0.0);
        let time = (now - self.age) + nearest * self.pace;

        // Amounts are compared by their squares.
        let (was, new) = (old.lean[0] * old.lean[0] + old.lean[1] * old.lean[1], amount * amount);
        let later = time - old.time;
        let is_later = later.simd_ge(0.0);
        let left = spring.leans(later.abs(), is_covered & !(is_later & new.simd_gt(was)));
        let left = left * left;
        let is_pressed =
            is_covered & is_later.select(new.simd_gt(was * left), (new * left).simd_gt(was));

        let outward = aside * self.splay;
        let scale = amount / (1.0 + outward * outward).sqrt();
        let (along_x, along_z) = (self.heading.x, self.heading.y);
        old.lean = [
            is_pressed.select(((along_x - along_z * outward) * scale).trunc(), old.lean[0]),
            is_pressed.select(((along_z + along_x * outward) * scale).trunc(), old.lean[1]),
        ];
        old.time = is_pressed.select(time, old.time);
        is_pressed
    }

    #[inline(always)]
    fn place_of<S: Simd>(&self, x: F32x8<S>, z: F32x8<S>) -> (F32x8<S>, F32x8<S>) {
        let (x, z) = (x - self.from.x, z - self.from.y);
        (x * self.heading.x + z * self.heading.y, z * self.heading.x - x * self.heading.y)
    }
}
