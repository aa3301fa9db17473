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
use std::collections::VecDeque;

const SIDE: usize = STEPS + 1;
const STEPS_PER_CELL: usize = STEPS / CELLS;

/// Turf withers under grass that hides far less than all of it.
const TURF_GAIN: f32 = 15.0;

/// Keep Clear nodes are heeded where colours are at most this many metres apart.
const OBSTACLE_STEP: f32 = 4.0;

#[derive(Clone, Copy)]
struct Sample {
    height: f32,
    slopes: Vec2,
    /// Premultiplied by the share of the ground that is hidden from above.
    color: [u8; 4],
}

pub(super) struct TileSampler {
    rect: Rect,
    /// `None` where there is no ground.
    samples: Vec<Option<Sample>>,
    /// Whether any of them was cut, and is growing back.
    pub is_regrowing: bool,
    /// For the weather: from [`crowns_over`](super::weather::crowns_over).
    pub crowns: Option<Vec<Vec3>>,
}

/// Rows of a tile, as `shaders/cover.shader` reads them.
pub(super) struct TileTexels {
    pub colors: Vec<[u8; 4]>,
    pub heights: Vec<[f32; 4]>,
}

impl TileSampler {
    pub fn new(rect: Rect) -> Self {
        Self { rect, samples: Vec::with_capacity(SIDE * SIDE), is_regrowing: false, crowns: None }
    }

    fn step(&self) -> f32 {
        (self.rect.max.x - self.rect.min.x) / STEPS as f32
    }

    pub fn is_done(&self) -> bool {
        self.samples.len() == SIDE * SIDE
    }

    /// The next row, if obstacles count there.
    pub fn obstacles_needed(&self) -> Option<Rect> {
        (self.step() <= OBSTACLE_STEP).then(|| self.next_row())
    }

    fn next_row(&self) -> Rect {
        let z = self.rect.min.y + self.step() * (self.samples.len() / SIDE) as f32;
        Rect::spanning(Vec2::new(self.rect.min.x, z), Vec2::new(self.rect.max.x, z)).padded(0.02)
    }

    /// `site` is the view of any species there.
    pub fn add_row(&mut self, site: &SpeciesView, species: &[(&CoverSpecies, SpeciesView)]) {
        let (row, step, ground) = (self.next_row(), self.step(), site.maps.ground);
        let region = if step <= OBSTACLE_STEP { ground.near(row) } else { ground.floor_near(row) };
        let first = self.samples.len();
        for column in 0..SIDE {
            // The very rim of a terrain may have no ground.
            let at = (row.min + Vec2::new(step * column as f32, 0.0))
                .add_scalar(0.02)
                .map(|it| it.min(site.span - 0.01).max(0.01 - site.span));
            let mut spot = SamplePoint::new(&region, at);
            spot.spacing = step;
            self.samples.push(spot.ground().map(|ground| {
                let (mut depth, mut color) = (1e-9, Vec3::zeros());
                for (own, view) in species {
                    if let Some(point) = own.scatter.at(&view.maps, &spot) {
                        let (whole, cutting) = (view.species.height.at(0.5), &view.species.cutting);
                        let left = view.regrowth.height_left(
                            whole,
                            *cutting.stubble,
                            view.cuts.cut_age_at(view.id, at, view.cuts.now),
                        );
                        self.is_regrowing |= left < whole && *cutting.regrows;
                        let hidden = own.depth * point.amount * left / whole.max(1e-6);
                        depth += hidden;
                        color += own.color(point.shade, point.tint) * hidden;
                    }
                }
                let color = match &self.crowns {
                    Some(crowns) => {
                        let mut color = crowns.get(first + column).copied().unwrap_or_default();
                        color.x = color.x.max(f32::from(region.clearance(at) <= 0.0));
                        color.push(1.0 - 0.5 * (-TURF_GAIN * depth).exp())
                    }
                    None => (color / depth).push(1.0) * (1.0 - (-depth).exp()),
                };
                let slopes = -ground.normal.xz() / ground.normal.y.max(0.2);
                Sample {
                    height: ground.height,
                    slopes,
                    color: color.map(|it| (255.0 * it + 0.5) as u8).into(),
                }
            }));
        }
    }

    /// Extends the ground over the samples that have none. On a surface the first of those take its colour too,
    /// so that facets meet.
    fn filled(mut self, is_on_surface: bool) -> Vec<Sample> {
        let (step, has_gaps) = (self.step(), self.samples.iter().any(Option::is_none));
        let known = (0..SIDE * SIDE).filter(|it| has_gaps && self.samples[*it].is_some());
        let mut queue: VecDeque<_> = known.map(|it| (it, is_on_surface)).collect();
        while let Some((index, spreads_color)) = queue.pop_front() {
            for [x, z] in [[1, 0], [-1, 0], [0, 1], [0, -1]] {
                let [column, row] =
                    [(index % SIDE).wrapping_add_signed(x), (index / SIDE).wrapping_add_signed(z)];
                if column < SIDE && row < SIDE && self.samples[row * SIDE + column].is_none() {
                    self.samples[row * SIDE + column] = self.samples[index].map(|it| Sample {
                        height: it.height + step * it.slopes.dot(&Vec2::new(x as f32, z as f32)),
                        color: if spreads_color { it.color } else { [0; 4] },
                        ..it
                    });
                    queue.push_back((row * SIDE + column, false));
                }
            }
        }
        self.samples.into_iter().flatten().collect()
    }

    /// `None` if nothing grows there.
    pub fn finish(self, is_on_surface: bool) -> Option<TileTexels> {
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
            let slopes = own.slopes.map(|it| ((it + 4.0) * 32.0).round().clamp(0.0, 255.0));
            [own.height, of_parent, rise, slopes.x + 256.0 * slopes.y]
        };
        Some(TileTexels {
            colors: (0..SIDE).flat_map(row).collect(),
            heights: rises.into_iter().zip(0..).map(height).collect(),
        })
    }
}
