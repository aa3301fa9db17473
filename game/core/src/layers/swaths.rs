//! Cuts as shapes, to store or send. Runs of texels with one time are chained into Y-monotone shapes, whose two
//! edges are coded by their second differences. A smooth edge then takes about two bits a row.

use super::{
    golomb::{BitReader, BitWriter},
    ticks::{tick_of, time_of, MAX_TICK},
    timed_layer::{tile_of, Texel, TimedLayer, Timestamp, GRID_TILE_SIDE},
};
use crate::rect::Rect;
use fxhash::FxHashSet;
use std::ops::Range;

/// No texel of a field is further from its centre.
const MAX_TEXEL: i64 = 1 << 17;
/// A run continues a swath that ends this many texels beside it, as those of a thin, slanting cut do.
const SLACK: i32 = 2;
/// The orders of the codes for a swath's time, for its place, and for its size.
const TIME_ORDER: u32 = 3;
const PLACE_ORDER: u32 = 4;
const SIZE_ORDER: u32 = 3;

/// Texels that were cut at one time: a run in each of some consecutive rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Swath {
    pub tick: i64,
    first_row: i32,
    /// Each is a first column, and the one past the last.
    runs: Vec<[i32; 2]>,
}

impl Swath {
    /// Each row with its columns.
    pub fn rows(&self) -> impl Iterator<Item = (i32, Range<i32>)> + '_ {
        (self.first_row..).zip(self.runs.iter().map(|it| it[0]..it[1]))
    }

    /// Its parts in each row of tiles, each with its first row and the bounds of its columns.
    fn bands(&self) -> impl Iterator<Item = (i32, &[[i32; 2]], [i32; 2])> {
        let in_first = (GRID_TILE_SIDE - self.first_row.rem_euclid(GRID_TILE_SIDE)) as usize;
        let (first, rest) = self.runs.split_at(in_first.min(self.runs.len()));
        let all = [first].into_iter().chain(rest.chunks(GRID_TILE_SIDE as usize));
        all.scan(self.first_row, |row, runs| {
            let bounds =
                runs.iter().fold(runs[0], |all, it| [all[0].min(it[0]), all[1].max(it[1])]);
            Some((std::mem::replace(row, *row + runs.len() as i32), runs, bounds))
        })
    }

    /// How many tiles some swaths reach; `None` if that is over `most`.
    pub fn count_tiles(swaths: &[Self], most: usize) -> Option<usize> {
        let (mut tiles, mut texels) = (FxHashSet::default(), 0u64);
        for (row, runs, [left, right]) in swaths.iter().flat_map(Self::bands) {
            let [[first, z], [last, _]] = [left, right - 1].map(|it| tile_of([it, row]));
            tiles.extend((first..=last).map(|x| [x, z]));
            // Swaths that were read from one layer never overlap.
            texels += runs.iter().map(|it| (it[1] - it[0]) as u64).sum::<u64>();
            let is_layered = texels > (tiles.len() * GRID_TILE_SIDE.pow(2) as usize) as u64;
            if tiles.len() > most || is_layered {
                return None;
            }
        }
        Some(tiles.len())
    }

    /// Times are coded from `tick`.
    pub fn encode(swaths: &[Self], tick: i64) -> Vec<u8> {
        let (mut out, mut last) = (BitWriter::default(), [tick, 0, 0]);
        out.unsigned(swaths.len() as u64, 1);
        for Self { tick, first_row, runs } in swaths {
            let start = [*tick, (*first_row).into(), runs[0][0].into()];
            for (at, order) in [TIME_ORDER, PLACE_ORDER, PLACE_ORDER].into_iter().enumerate() {
                out.signed(start[at] - last[at], order);
            }
            last = start;
            out.unsigned(runs.len() as u64 - 1, SIZE_ORDER);
            out.unsigned((runs[0][1] - runs[0][0] - 1) as u64, SIZE_ORDER);
            let mut slopes = [0; 2];
            for pair in runs.windows(2) {
                for (edge, slope) in slopes.iter_mut().enumerate() {
                    let step = pair[1][edge] - pair[0][edge];
                    out.signed((step - std::mem::replace(slope, step)).into(), 0);
                }
            }
        }
        out.finish()
    }

    /// `None` if the bytes are damaged.
    pub fn decode(bytes: &[u8], tick: i64) -> Option<Vec<Self>> {
        let (mut input, mut start, mut swaths) = (BitReader::new(bytes), [tick, 0, 0], Vec::new());
        for _ in 0..input.unsigned(1)? {
            for (at, order) in [TIME_ORDER, PLACE_ORDER, PLACE_ORDER].into_iter().enumerate() {
                start[at] += input.signed(order)?;
            }
            let [tick, first_row, left] = start;
            let rows = input.unsigned(SIZE_ORDER)? as i64 + 1;
            if tick.abs() > MAX_TICK || first_row < -MAX_TEXEL || first_row + rows > MAX_TEXEL + 1 {
                return None;
            }
            let (mut run, mut slopes) =
                ([left, left + 1 + input.unsigned(SIZE_ORDER)? as i64], [0; 2]);
            let mut runs = Vec::with_capacity(rows as usize);
            for row in 0..rows {
                for edge in 0..2 * usize::from(row > 0) {
                    slopes[edge] += input.signed(0)?;
                    run[edge] += slopes[edge];
                }
                if run[0] < -MAX_TEXEL || run[0] >= run[1] || run[1] > MAX_TEXEL + 1 {
                    return None;
                }
                runs.push(run.map(|it| it as i32));
            }
            swaths.push(Self { tick, first_row: first_row as i32, runs });
        }
        Some(swaths)
    }
}

/// Chains runs, which come row by row and from the left.
#[derive(Default)]
struct Chains {
    swaths: Vec<Swath>,
    row: i32,
    /// The last row's runs, each with its tick and its swath.
    above: Vec<([i32; 2], i64, usize)>,
}

impl Chains {
    fn add_row(&mut self, row: i32, runs: &mut Vec<([i32; 2], i64, usize)>) {
        if std::mem::replace(&mut self.row, row) + 1 != row {
            self.above.clear();
        }
        let mut above = &self.above[..];
        for (run, tick, index) in runs.iter_mut() {
            above = &above[above.iter().take_while(|it| it.0[1] + SLACK < run[0]).count()..];
            let is_open = |it: &Swath| it.first_row + it.runs.len() as i32 == row;
            let mut near = above.iter().take_while(|it| it.0[0] <= run[1] + SLACK);
            let continued = near.find(|it| it.1 == *tick && is_open(&self.swaths[it.2]));
            *index = continued.map_or(self.swaths.len(), |it| it.2);
            if continued.is_none() {
                self.swaths.push(Swath {
                    tick: *tick,
                    first_row: row,
                    runs: Vec::with_capacity(16),
                });
            }
            self.swaths[*index].runs.push(*run);
        }
        std::mem::swap(&mut self.above, runs);
        runs.clear();
    }
}

impl TimedLayer<Timestamp> {
    /// The cuts of some tiles, oldest first. `shift` is taken from the tiles' Z. `listed` gives the tick that a cut
    /// is listed under, if it is wanted.
    pub fn swaths(
        &self,
        mut keys: Vec<[i32; 2]>,
        shift: i32,
        listed: impl Fn(i64) -> Option<i64>,
    ) -> Vec<Swath> {
        const SIDE: usize = GRID_TILE_SIDE as usize;
        keys.sort_unstable_by_key(|[x, z]| [*z, *x]);
        keys.dedup();
        let (mut chains, mut runs) = (Chains::default(), Vec::<([i32; 2], i64, usize)>::new());
        for band in keys.chunk_by(|a, b| a[1] == b[1]) {
            let tiles: Vec<_> =
                band.iter().filter_map(|it| Some((it[0], self.tiles.get(it)?))).collect();
            for row in 0..SIDE {
                for (x, tile) in &tiles {
                    let texels = &tile.texels.0.as_chunks::<SIDE>().0[row];
                    // A bit for each texel that ends a run.
                    let differs = |at: usize| u32::from(texels[at].0 != texels[at + 1].0) << at;
                    let (mut ends, mut start) =
                        ((0..SIDE - 1).fold(1 << (SIDE - 1), |all, at| all | differs(at)), 0);
                    while ends != 0 {
                        let (stamp, end) =
                            (texels[start as usize].0, ends.trailing_zeros() as i32 + 1);
                        let run = [std::mem::replace(&mut start, end), end]
                            .map(|it| x * GRID_TILE_SIDE + it);
                        ends &= ends - 1;
                        let tick =
                            stamp.is_finite().then(|| tick_of(tile.epoch + f64::from(stamp)));
                        let Some(tick) = tick.and_then(&listed) else { continue };
                        match runs.last_mut().filter(|it| it.0[1] == run[0] && it.1 == tick) {
                            Some(last) => last.0[1] = run[1],
                            None => runs.push((run, tick, 0)),
                        }
                    }
                }
                chains.add_row((band[0][1] - shift) * GRID_TILE_SIDE + row as i32, &mut runs);
            }
        }
        chains.swaths.sort_by_key(|it| it.tick);
        chains.swaths
    }

    /// Stamps a swath, `shift` tiles further along Z. What was cut later stays as it is.
    pub fn add_swath(&mut self, swath: &Swath, shift: i32, now: f64) {
        self.write_swath(swath, shift, now, f32::max);
    }

    /// As [`add_swath`](Self::add_swath), whatever was there.
    pub fn set_swath(&mut self, swath: &Swath, shift: i32, now: f64) {
        self.write_swath(swath, shift, now, |_, new| new);
    }

    fn write_swath(
        &mut self,
        swath: &Swath,
        shift: i32,
        now: f64,
        merge: impl Fn(f32, f32) -> f32,
    ) {
        for (first_row, runs, [left, right]) in swath.bands() {
            let top = first_row + shift * GRID_TILE_SIDE;
            let corners = [[left, top], [right - 1, top + runs.len() as i32 - 1]];
            self.stamp_texels(corners, now, |texels, [_, rows], [x, _], time| {
                let (stamp, mut is_stamped) =
                    ((time_of(swath.tick) - now + f64::from(time)) as f32, false);
                for (row, run) in rows.zip(runs) {
                    let [from, to] = run.map(|it| {
                        row * GRID_TILE_SIDE as usize + (it - x).clamp(0, GRID_TILE_SIDE) as usize
                    });
                    texels[from..to].iter_mut().for_each(|it| it.0 = merge(it.0, stamp));
                    is_stamped |= from < to;
                }
                is_stamped
            });
        }
    }

    /// Takes back the cuts of one tick in an area.
    pub fn erase(&mut self, rect: Rect, tick: i64) {
        for key in self.keys_in(rect) {
            let epoch = self.tiles[&key].epoch;
            self.revise(key, |it| {
                if it.0.is_finite() && tick_of(epoch + f64::from(it.0)) == tick {
                    *it = Timestamp::NONE;
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Vec2;
    use rand::{Rng, SeedableRng};

    fn all_of(layer: &TimedLayer<Timestamp>) -> Vec<Swath> {
        layer.swaths(layer.keys().collect(), 0, Some)
    }

    #[test]
    fn overlapping_cuts_come_back_texel_for_texel_in_a_long_game() {
        let (mut random, mut layer) =
            (rand_pcg::Pcg32::seed_from_u64(1), TimedLayer::<Timestamp>::default());
        let mut tick = 1 << 36;
        for _ in 0..200 {
            let (centre, radius) =
                (Vec2::from_fn(|_, _| random.gen_range(-9.0..9.0)), random.gen_range(0.1..3.0));
            tick += random.gen_range(0..9000);
            layer.stamp_rows(
                Rect::at(centre).padded(radius),
                time_of(tick),
                |row, columns, [x, z], time| {
                    let is_inside = |it: &usize| {
                        (Timestamp::centre_of([x + *it as i32, z]) - centre).norm() < radius
                    };
                    columns.filter(is_inside).map(|it| row[it] = Timestamp(time)).count() > 0
                },
            );
        }
        let (swaths, now) = (all_of(&layer), time_of(tick));
        assert_eq!(Swath::decode(&Swath::encode(&swaths, tick), tick).as_ref(), Some(&swaths));
        assert!(
            Swath::count_tiles(&swaths, 1000) >= Some(layer.keys().count())
                && Swath::count_tiles(&swaths, 9).is_none()
        );
        let mut copy = TimedLayer::default();
        swaths.iter().for_each(|it| copy.add_swath(it, 0, now));
        assert!(Rect::centred(12.0)
            .cell_centres(200)
            .all(|at| copy.age_at(at, now) == layer.age_at(at, now)));
        assert!(swaths.len() > 100 && all_of(&copy) == swaths);
    }

    #[test]
    fn any_bytes_are_refused_or_stay_within_a_field() {
        let (mut random, mut read) = (rand_pcg::Pcg32::seed_from_u64(2), 0);
        for _ in 0..20_000 {
            let bytes: Vec<u8> = (0..random.gen_range(0..40))
                .map(|_| random.gen::<u8>() & random.gen::<u8>())
                .collect();
            for (row, columns) in Swath::decode(&bytes, 0).iter().flatten().flat_map(Swath::rows) {
                assert!(
                    !columns.is_empty()
                        && [row, columns.start, columns.end - 1]
                            .iter()
                            .all(|it| it.abs() <= 1 << 17)
                );
                read += 1;
            }
        }
        assert!(read > 100);
    }
}
