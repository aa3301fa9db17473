//! The texels that one cut has stamped, from which its plants are counted.

use crate::state::{Cuts, SparedMask};
use fyrox_grass_core::{
    layers::{on_tick, Regrowth, Texel, Timestamp, GRID_TILE_SIDE},
    math::Vec2,
    rect::Rect,
};

const WORD: usize = u32::BITS as usize;
const _: () = assert!(WORD == GRID_TILE_SIDE as usize);

pub(super) struct CutCoverage {
    /// The first texel. X is tile-aligned, so each row of a tile is one word.
    first: [i32; 2],
    size: [usize; 2],
    /// A bit for each texel.
    stamped: Vec<u32>,
    /// The age of each texel's previous cut. Empty if none had one.
    ages: Vec<f32>,
    pub count: usize,
    /// Bounds of the stamped texels.
    pub extent: Rect,
}

impl CutCoverage {
    /// Stamps the texels for which `falls(centre, age of last cut, spared)` holds. `None` if there are none.
    #[inline(always)]
    pub fn stamp(
        cuts: &mut Cuts,
        rect: Rect,
        mut falls: impl FnMut(Vec2, f32, &SparedMask) -> bool,
    ) -> Option<Self> {
        let mut mown = Self::within(rect);
        cuts.tiles.stamp_rows(rect, on_tick(cuts.now), |row, columns, [left, z], time| {
            let (start, mut bits) = (mown.index_of([left, z]).unwrap_or_default(), 0u32);
            for column in columns {
                let earlier = row[column];
                if falls(
                    Timestamp::centre_of([left + column as i32, z]),
                    time - earlier.0,
                    &cuts.spared,
                ) {
                    (row[column], bits) = (Timestamp(time), bits | 1 << column);
                    if earlier.0.is_finite() {
                        mown.set_age(start + column, time - earlier.0);
                    }
                }
            }
            if bits != 0 {
                mown.stamped[start / WORD] = bits;
                mown.count += bits.count_ones() as usize;
                let ends = [bits.trailing_zeros(), bits.ilog2()];
                let [min, max] = ends.map(|column| Timestamp::centre_of([left + column as i32, z]));
                mown.extent = mown.extent.union(Rect { min, max });
            }
            bits != 0
        });
        mown.extent = mown.extent.padded(0.5 / Timestamp::TEXELS_PER_METRE);
        (mown.count > 0).then_some(mown)
    }

    /// Makes the texels that were stamped cut for every species.
    pub fn take_from(&self, spared: &mut SparedMask) {
        for (word, bits) in self.stamped.iter().enumerate().filter(|it| *it.1 != 0) {
            let (x, z) = (word * WORD % self.size[0], word * WORD / self.size[0]);
            spared.remove_row([self.first[0] + x as i32, self.first[1] + z as i32], *bits);
        }
    }

    /// Whether a point was stamped, and a plant there had grown back from any earlier cut, or came after it.
    #[inline(always)]
    pub fn had_standing(
        &self,
        at: Vec2,
        regrowth: &Regrowth,
        is_spared: impl Fn() -> bool,
    ) -> bool {
        let Some(index) = self.index_of(Timestamp::texel_at(at)) else { return false };
        self.stamped[index / WORD] >> (index % WORD) & 1 == 1
            && self.ages.get(index).is_none_or(|age| regrowth.is_standing(*age) || is_spared())
    }

    /// Conservative: true only if all of `rect` is stamped, and no texel had an earlier cut.
    pub fn is_all_fresh(&self, rect: Rect) -> bool {
        let corners = [rect.min, rect.max].map(|it| self.index_of(Timestamp::texel_at(it)));
        let [Some(first), Some(last)] = corners else { return false };
        let (width, words) =
            (self.size[0], last % self.size[0] / WORD - first % self.size[0] / WORD + 1);
        let is_full =
            |start: usize| self.stamped[start / WORD..][..words].iter().all(|it| *it == u32::MAX);
        self.ages.is_empty()
            && (first / width..=last / width).all(|row| is_full(row * width + first % width))
    }

    fn within(rect: Rect) -> Self {
        let [mut first, last] = [rect.min, rect.max].map(Timestamp::texel_at);
        first[0] -= first[0].rem_euclid(GRID_TILE_SIDE);
        let [across, along] = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        let size = [across.next_multiple_of(WORD), along];
        Self {
            first,
            size,
            stamped: vec![0; size[0] * size[1] / WORD],
            ages: Vec::new(),
            count: 0,
            extent: Rect { min: Vec2::repeat(f32::MAX), max: Vec2::repeat(f32::MIN) },
        }
    }

    #[inline(always)]
    fn index_of(&self, texel: [i32; 2]) -> Option<usize> {
        let [x, z] = [0, 1].map(|axis| texel[axis].wrapping_sub(self.first[axis]) as usize);
        (x < self.size[0] && z < self.size[1]).then(|| z * self.size[0] + x)
    }

    fn set_age(&mut self, index: usize, age: f32) {
        self.ages.resize(self.size[0] * self.size[1], f32::INFINITY);
        self.ages[index] = age;
    }
}
