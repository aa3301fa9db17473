//! Finds which of many rectangles overlap an area.

use crate::math::{quick_floor, Rect, Vec2};

/// So few rectangles are quicker to look through than to sort.
const FEW: usize = 12;

/// The size of a cell is the mean of this many.
const MAX_SAMPLES: usize = 251;

/// Rectangles that have moved or come are listed with the wide ones, until there are some more than this.
const MAX_MOVED: usize = 64;

/// Takes the place in its cell of one that has moved or gone. It overlaps nothing.
const VACANT: (Rect, u32) =
    (Rect { min: Vec2::new(f32::NAN, f32::NAN), max: Vec2::new(f32::NAN, f32::NAN) }, u32::MAX);

/// A grid that wraps round, so that its size follows the number of rectangles and not their spread.
#[derive(Clone, Default)]
pub(crate) struct AreaIndex {
    /// With their numbers, in order of the cells that hold their least corners. Those that are
    /// wider than two cells come last.
    areas: Vec<(Rect, u32)>,
    /// Where each cell's start, and then the wide ones.
    starts: Vec<u32>,
    /// A power of two.
    cells_across: usize,
    cells_per_metre: f32,
    /// Of those in cells.
    widest: f32,
    moved: usize,
    count: usize,
}

impl AreaIndex {
    /// The rectangles are numbered in the order given.
    pub fn new(areas: impl IntoIterator<Item = Rect>) -> Self {
        let areas: Vec<_> = areas.into_iter().zip(0..).collect();
        let count = areas.len();
        if count <= FEW {
            return Self { areas, count, ..Default::default() };
        }
        let width = |area: &Rect| (area.max.x - area.min.x).max(area.max.y - area.min.y);
        let sample = areas.iter().step_by(areas.len().div_ceil(MAX_SAMPLES));
        let mean =
            sample.clone().map(|it| width(&it.0).min(1e3)).sum::<f32>() / sample.len() as f32;
        let (side, cells_across) = (mean.max(1.0), areas.len().isqrt().next_power_of_two());
        let mut index = Self { cells_across, cells_per_metre: side.recip(), ..Default::default() };
        let (mut starts, mut widest) = (vec![0; cells_across.pow(2) + 1], 0f32);
        let cell_for = |(area, _): &(Rect, u32)| {
            let mut cell = cells_across.pow(2);
            if width(area) <= 2.0 * side {
                cell = index.cell_of(area);
                if width(area) > widest {
                    widest = width(area);
                }
            }
            starts[cell] += 1;
            cell
        };
        let cells: Vec<_> = areas.iter().map(cell_for).collect();
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        index.areas = areas.clone();
        for (area, cell) in areas.into_iter().zip(cells).rev() {
            starts[cell] -= 1;
            index.areas[starts[cell] as usize] = area;
        }
        Self { starts, widest, count, ..index }
    }

    /// Moves one of them, which must have been at `old`.
    pub fn replace(&mut self, number: usize, old: Rect, new: Rect) {
        self.vacate(number, old);
        self.add([(new, number as u32)]);
    }

    /// They get the next numbers.
    pub fn extend(&mut self, areas: impl ExactSizeIterator<Item = Rect>) {
        if self.count == 0 {
            *self = Self::new(areas);
        } else {
            let first = self.count as u32;
            self.count += areas.len();
            self.add(areas.zip(first..));
        }
    }

    /// Removes the one at `old`, and gives its number to the last, which must be at `last`.
    pub fn swap_remove(&mut self, number: usize, old: Rect, last: Rect) {
        self.vacate(number, old);
        self.count -= 1;
        if let Some(at) = (number < self.count).then(|| self.place_of(self.count, last)).flatten() {
            self.areas[at].1 = number as u32;
        }
    }

    fn first_wide(&self) -> usize {
        self.starts.last().map_or(0, |it| *it as usize)
    }

    fn place_of(&self, number: usize, area: Rect) -> Option<usize> {
        let is_own = |at: &usize| self.areas[*at].1 == number as u32;
        let cell = (!self.starts.is_empty()).then(|| self.cell_of(&area));
        let in_cell =
            cell.map_or(0..0, |it| self.starts[it] as usize..self.starts[it + 1] as usize);
        in_cell.chain((self.first_wide()..self.areas.len()).rev()).find(is_own)
    }

    fn vacate(&mut self, number: usize, area: Rect) {
        match self.place_of(number, area) {
            Some(at) if at < self.first_wide() => self.areas[at] = VACANT,
            Some(at) => {
                self.areas.swap_remove(at);
                self.moved = self.moved.saturating_sub(1);
            }
            None => {}
        }
    }

    fn add(&mut self, areas: impl IntoIterator<Item = (Rect, u32)>) {
        let length = self.areas.len();
        self.areas.extend(areas);
        self.moved += self.areas.len() - length;
        if self.moved > MAX_MOVED + self.count.isqrt() {
            let mut all = vec![VACANT.0; self.count];
            for (area, number) in self.areas.iter().filter(|it| it.1 != VACANT.1) {
                all[*number as usize] = *area;
            }
            *self = Self::new(all);
        }
    }

    /// Visits the number of each rectangle that overlaps `area`, once, in no set order.
    #[inline]
    pub fn visit(&self, area: Rect, mut found: impl FnMut(usize)) {
        self.visit_runs(area, |areas| {
            areas.iter().filter(|it| it.0.overlaps(&area)).for_each(|it| found(it.1 as usize));
        });
    }

    /// Whether any does.
    pub fn overlaps(&self, area: Rect) -> bool {
        let mut is_found = false;
        self.visit(area, |_| is_found = true);
        is_found
    }

    /// Lists those that do. It has no branch to mispredict, which is quicker where many are found.
    pub fn list(&self, area: Rect, found: &mut Vec<u32>) {
        found.clear();
        self.visit_runs(area, |areas| {
            let mut length = found.len();
            found.resize(length + areas.len(), 0);
            for (own, number) in areas {
                found[length] = *number;
                length += usize::from(own.overlaps(&area));
            }
            found.truncate(length);
        });
    }

    /// Visits runs of rectangles, which hold all those that overlap `area`.
    #[inline]
    fn visit_runs(&self, area: Rect, mut look: impl FnMut(&[(Rect, u32)])) {
        let Some(wide) = self.starts.last() else { return look(&self.areas) };
        let across = self.cells_across;
        // The extra centimetre is for rounding.
        let first = self.cell_at(area.min.add_scalar(-self.widest - 0.01));
        let last = self.cell_at(area.max);
        let [columns, rows] = [0, 1].map(|axis| {
            (i64::from(last[axis]) - i64::from(first[axis]) + 1).clamp(0, across as i64) as usize
        });
        if rows * FEW / 2 > self.areas.len() {
            return look(&self.areas);
        }
        look(&self.areas[*wide as usize..]);
        let [left, top] = first.map(|at| at as usize & (across - 1));
        for row in top..top + rows {
            let starts = &self.starts[(row & (across - 1)) * across..];
            for (from, to) in
                [(left, (left + columns).min(across)), (0, (left + columns).saturating_sub(across))]
            {
                look(&self.areas[starts[from] as usize..starts[to] as usize]);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.areas) + size_of_val(&*self.starts)
    }

    fn cell_of(&self, area: &Rect) -> usize {
        let [x, z] = self.cell_at(area.min).map(|at| at as usize & (self.cells_across - 1));
        z * self.cells_across + x
    }

    fn cell_at(&self, at: Vec2) -> [i32; 2] {
        [at.x, at.y].map(|at| quick_floor(at * self.cells_per_metre))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn it_finds_exactly_the_overlapping_rectangles_of_any_size_and_spread_while_they_change() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(2);
        for (count, spread) in [(0, 1.0), (5, 3.0), (40, 5.0), (500, 40.0), (500, 3000.0)] {
            let mut area = || {
                let corner = Vec2::from_fn(|_, _| random.gen_range(-spread..spread));
                let scale = 2f32.powf(random.gen_range(0f32..1.0).powi(6) * 10.0);
                Rect::spanning(corner, corner + Vec2::from_fn(|_, _| random.gen::<f32>()) * scale)
            };
            let mut areas: Vec<_> = (0..count).map(|_| area()).collect();
            let mut index = AreaIndex::new(areas.iter().copied());
            for step in 0..=1000usize {
                let query = if step % 200 == 0 { Rect::centred(f32::MAX) } else { area() };
                let number = (step * step).checked_rem(areas.len()).filter(|_| step > 200);
                match (number, step % 7) {
                    (Some(number), 0..3) => {
                        let new = area();
                        index.replace(number, std::mem::replace(&mut areas[number], new), new);
                    }
                    (Some(number), 3..6) => {
                        index.swap_remove(number, areas[number], areas[areas.len() - 1]);
                        areas.swap_remove(number);
                    }
                    _ if step > 200 => {
                        let new: Vec<_> = (0..step % 9).map(|_| area()).collect();
                        index.extend(new.iter().copied());
                        areas.extend(new);
                    }
                    _ => {}
                }
                let mut found = Vec::new();
                index.visit(query, |number| found.push(number));
                let mut listed = vec![7];
                index.list(query, &mut listed);
                assert!(listed.iter().map(|it| *it as usize).eq(found.iter().copied()));
                found.sort_unstable();
                let overlapping = (0..areas.len()).filter(|it| areas[*it].overlaps(&query));
                assert!(found.into_iter().eq(overlapping));
            }
        }
    }
}
