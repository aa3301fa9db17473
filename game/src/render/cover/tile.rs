//! Samples a tile's colours and heights, a row at a time.

use super::{
    layout::{CELLS, STEPS},
    species::CoverSpecies,
};
use crate::{field::SpeciesView, scatter::SamplePoint};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
};
use std::{collections::VecDeque, num::NonZeroU8, ops::Range};

const SIDE: usize = STEPS + 1;
const STEPS_PER_CELL: usize = STEPS / CELLS;

/// Turf withers under grass that hides far less than all of it.
const TURF_GAIN: f32 = 15.0;

/// Keep Clear nodes are heeded where colours are at most this many metres apart.
const OBSTACLE_STEP: f32 = 4.0;

/// A sample lies within this many metres of its place in the grid.
const SLACK: f32 = 0.02;

/// A slope is stored in steps of this many to the unit, about this zero.
const SLOPE_STEPS: f32 = 32.0;
const LEVEL: f32 = 128.0;

#[derive(Clone, Copy, PartialEq)]
struct Sample {
    height: f32,
    slopes: [NonZeroU8; 2],
    /// Premultiplied by the share of the ground that is hidden from above.
    color: [u8; 4],
}

impl Sample {
    fn slopes(&self) -> Vec2 {
        self.slopes.map(|it| (f32::from(it.get()) - LEVEL) / SLOPE_STEPS).into()
    }
}

/// It keeps its samples, so that an edit costs only those that it touches.
pub(super) struct TileSampler {
    rect: Rect,
    /// `None` where there is no ground.
    samples: Vec<Option<Sample>>,
    /// The columns and the rows that the present scan has left.
    pending: [Range<usize>; 2],
    /// What the next scan must cover. Constant edits would starve one that they restarted.
    dirty: Option<Rect>,
    /// Whether a sample differs from the last texels.
    has_changed: bool,
    /// Bounds on the samples that were cut, and are growing back.
    pub regrowing: Option<Rect>,
    /// For the weather, during a scan: from [`crowns_over`](super::weather::crowns_over).
    pub crowns: Option<Vec<Vec3>>,
}

/// Rows of a tile, as `shaders/cover/cover.shader` reads them.
pub(super) struct TileTexels {
    pub colors: Vec<[u8; 4]>,
    pub heights: Vec<[f32; 4]>,
}

fn extend(bounds: &mut Option<Rect>, rect: Rect) {
    *bounds = Some(rect.union(bounds.unwrap_or(rect)));
}

impl TileSampler {
    pub fn new(rect: Rect) -> Self {
        Self {
            rect,
            samples: vec![None; SIDE * SIDE],
            pending: [0..SIDE, 0..SIDE],
            dirty: None,
            has_changed: false,
            regrowing: None,
            crowns: None,
        }
    }

    fn step(&self) -> f32 {
        (self.rect.max.x - self.rect.min.x) / STEPS as f32
    }

    /// The columns and the rows of the samples within `rect`.
    fn samples_in(&self, rect: Rect) -> [Range<usize>; 2] {
        let rect = rect.padded(SLACK).intersection(self.rect.padded(SLACK));
        let [from, to] = [rect.min, rect.max].map(|it| (it - self.rect.min) / self.step());
        [0, 1].map(|it| from[it].ceil() as usize..((to[it] + 1.0) as usize).min(SIDE))
    }

    pub fn invalidate(&mut self, dirty: Rect) {
        if !self.samples_in(dirty).iter().any(Range::is_empty) {
            extend(&mut self.dirty, dirty);
        }
    }

    pub fn is_scanning(&self) -> bool {
        !self.pending[1].is_empty()
    }

    pub fn has_work(&self) -> bool {
        self.is_scanning() || self.dirty.is_some()
    }

    /// Starts on what is dirty, unless a scan is under way.
    pub fn start_scan(&mut self) {
        if let Some(dirty) = self.dirty.filter(|_| !self.is_scanning()) {
            (self.pending, self.dirty) = (self.samples_in(dirty), None);
        }
    }

    /// The next row, if obstacles count there.
    pub fn obstacles_needed(&self) -> Option<Rect> {
        (self.step() <= OBSTACLE_STEP).then(|| self.next_row())
    }

    fn place_of(&self, column: usize, row: usize) -> Vec2 {
        self.rect.min + Vec2::new(column as f32, row as f32) * self.step()
    }

    fn next_row(&self) -> Rect {
        let [columns, rows] = &self.pending;
        let [from, to] = [columns.start, columns.end - 1].map(|it| self.place_of(it, rows.start));
        Rect::spanning(from, to).padded(SLACK)
    }

    /// The samples of a parent that lie on the even columns of a row, if they are those that it would take.
    fn inherited<'a>(&self, parent: &'a Self, row: usize) -> Option<&'a [Option<Sample>]> {
        let [x, z] = [0, 1].map(|it| usize::from(self.rect.min[it] > parent.rect.min[it]) * STEPS);
        let is_alike = (parent.step() <= OBSTACLE_STEP) == (self.step() <= OBSTACLE_STEP);
        (row.is_multiple_of(2) && is_alike && !parent.has_work() && parent.regrowing.is_none())
            .then(|| &parent.samples[(z + row) / 2 * SIDE + x / 2..])
    }

    fn set(&mut self, index: usize, sample: Option<Sample>) {
        self.has_changed |= std::mem::replace(&mut self.samples[index], sample) != sample;
    }

    /// `site` is the view of any species there.
    pub fn sample_row(
        &mut self,
        site: &SpeciesView,
        species: &[(&CoverSpecies, SpeciesView)],
        parent: Option<&Self>,
    ) {
        let (bounds, step, ground) = (self.next_row(), self.step(), site.maps.ground);
        let region =
            if step <= OBSTACLE_STEP { ground.near(bounds) } else { ground.floor_near(bounds) };
        let row = self.pending[1].start;
        self.pending[1].start += 1;
        let inherited = parent.and_then(|it| self.inherited(it, row));
        for column in self.pending[0].clone() {
            let index = row * SIDE + column;
            if let Some(samples) = inherited.filter(|_| column.is_multiple_of(2)) {
                self.set(index, samples[column / 2]);
                continue;
            }
            // The very rim of a terrain may have no ground.
            let rim = site.span - SLACK / 2.0;
            let at = self.place_of(column, row).map(|it| it.min(rim).max(-rim));
            let spot = SamplePoint::new(&region, at);
            let sample = spot.ground().map(|ground| {
                let (mut depth, mut color) = (1e-9, Vec3::zeros());
                for (own, view) in species {
                    if let Some(point) = own.scatter.at(&view.maps, &spot) {
                        let (whole, cutting) = (view.species.height.at(0.5), &view.species.cutting);
                        let left = view.regrowth.height_left(
                            whole,
                            *cutting.stubble,
                            view.cuts.cut_age_at(view.id, at, view.cuts.now),
                        );
                        if left < whole && *cutting.regrows {
                            extend(&mut self.regrowing, Rect::at(at));
                        }
                        let hidden = own.depth * point.amount * left / whole.max(1e-6);
                        depth += hidden;
                        color += own.color(point.shade, point.tint) * hidden;
                    }
                }
                let color = match &self.crowns {
                    Some(crowns) => {
                        let mut color = crowns.get(index).copied().unwrap_or_default();
                        color.x = color.x.max(f32::from(region.clearance(at) <= 0.0));
                        color.push(1.0 - 0.5 * (-TURF_GAIN * depth).exp())
                    }
                    None => (color / depth).push(1.0) * (1.0 - (-depth).exp()),
                };
                let slopes: [f32; 2] = (-ground.normal.xz() / ground.normal.y.max(0.2)).into();
                let stored = |slope: f32| NonZeroU8::new((slope * SLOPE_STEPS + LEVEL + 0.5) as u8);
                Sample {
                    height: ground.height,
                    slopes: slopes.map(|it| stored(it).unwrap_or(NonZeroU8::MIN)),
                    color: color.map(|it| (255.0 * it + 0.5) as u8).into(),
                }
            });
            self.set(index, sample);
        }
    }

    /// Ends a scan, and returns whether the tile needs new texels.
    pub fn end_scan(&mut self) -> bool {
        self.crowns = None;
        std::mem::take(&mut self.has_changed)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.samples)
    }

    /// Extends the ground over the samples that have none. On a surface the first of those take its colour too,
    /// so that facets meet.
    fn filled(&self, is_on_surface: bool) -> Vec<Sample> {
        let mut samples = self.samples.clone();
        let (step, has_gaps) = (self.step(), samples.iter().any(Option::is_none));
        let known = (0..SIDE * SIDE).filter(|it| has_gaps && samples[*it].is_some());
        let mut queue: VecDeque<_> = known.map(|it| (it, is_on_surface)).collect();
        while let Some((index, spreads_color)) = queue.pop_front() {
            for [x, z] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
                let [column, row] =
                    [(index % SIDE).wrapping_add_signed(x), (index / SIDE).wrapping_add_signed(z)];
                if column < SIDE && row < SIDE && samples[row * SIDE + column].is_none() {
                    samples[row * SIDE + column] = samples[index].map(|it| Sample {
                        height: it.height + step * it.slopes().dot(&Vec2::new(x as f32, z as f32)),
                        color: if spreads_color { it.color } else { [0; 4] },
                        ..it
                    });
                    queue.push_back((row * SIDE + column, false));
                }
            }
        }
        samples.into_iter().flatten().collect()
    }

    /// `None` if nothing grows there.
    pub fn texels(&self, is_on_surface: bool) -> Option<TileTexels> {
        if self.samples.iter().flatten().all(|it| it.color[3] == 0) {
            return None;
        }
        let samples = self.filled(is_on_surface);
        let color =
            |x: usize, z: usize| if z < SIDE { samples[z * SIDE + x].color } else { [0; 4] };
        let row = |z: usize| {
            (0..SIDE)
                .map(move |x| color(x, z))
                .chain((0..SIDE).step_by(2).map(move |x| color(x, 2 * z)))
        };
        let corner = |x: usize, z: usize| samples[(z * SIDE + x) * STEPS_PER_CELL];
        let mut rises = vec![0f32; (CELLS + 1).pow(2)];
        for (sample, index) in samples.iter().zip(0..).filter(|it| it.0.color[3] > 0) {
            let [x, z] =
                [index % SIDE, index / SIDE].map(|it: usize| (it / STEPS_PER_CELL).min(CELLS - 1));
            let [u, v] = [index % SIDE - x * STEPS_PER_CELL, index / SIDE - z * STEPS_PER_CELL]
                .map(|it| it as f32 / STEPS_PER_CELL as f32);
            let [a, b, c, d] = [0, 1, 2, 3].map(|it| corner(x + it % 2, z + it / 2).height);
            let sheet = if u + v <= 1.0 {
                a + (b - a) * u + (c - a) * v
            } else {
                d + (c - d) * (1.0 - u) + (b - d) * (1.0 - v)
            };
            for rise in [0, 1, 2, 3].map(|it| (z + it / 2) * (CELLS + 1) + x + it % 2) {
                rises[rise] = rises[rise].max(sample.height - sheet);
            }
        }
        let height = |(rise, index): (f32, usize)| {
            let (x, z) = (index % (CELLS + 1), index / (CELLS + 1));
            let (own, [odd_x, odd_z]) = (corner(x, z), [x % 2, z % 2]);
            let of_parent =
                (corner(x + odd_x, z - odd_z).height + corner(x - odd_x, z + odd_z).height) / 2.0;
            let slopes = u16::from_le_bytes(own.slopes.map(NonZeroU8::get));
            [own.height, of_parent, rise, slopes.into()]
        };
        Some(TileTexels {
            colors: (0..SIDE).flat_map(row).collect(),
            heights: rises.into_iter().zip(0..).map(height).collect(),
        })
    }
}
