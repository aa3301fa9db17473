//! The ground that a game has sown with one species of blades or cards, in a hierarchical hash grid.

use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{
    lattice::MAX_SPAN,
    math::{is_in_polygon, quick_floor, Vec2},
    noise::scramble,
    rect::Rect,
};
use serde::{Deserialize, Serialize};
use slab::Slab;
use smallvec::SmallVec;

/// The sides of each level's cells, in metres. A plot is in the first level whose cells are as wide as it.
const CELL_SIDES: [f32; 6] = [2.0, 8.0, 32.0, 128.0, 512.0, 2048.0];

/// A point, a line or a polygon, and all within a radius of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlotShape {
    pub corners: Vec<Vec2>,
    pub radius: f32,
}

impl PlotShape {
    pub const MAX_CORNERS: usize = 256;
    /// In metres.
    pub const MAX_RADIUS: f32 = 256.0;

    pub fn is_valid(&self) -> bool {
        let is_near = |it: &Vec2| {
            it.norm() < 2.0 * MAX_SPAN && (it - self.corners[0]).norm() < 2.01 * Self::MAX_RADIUS
        };
        (1..=Self::MAX_CORNERS).contains(&self.corners.len())
            && (0.0..=Self::MAX_RADIUS).contains(&self.radius)
            && self.corners.iter().all(is_near)
    }

    pub fn rect(&self) -> Rect {
        Rect::around(self.corners.iter().copied()).unwrap_or(Rect::NOWHERE).padded(self.radius)
    }

    #[inline]
    pub fn comes_within(&self, at: Vec2, margin: f32) -> bool {
        is_in_polygon(at, &self.corners, self.radius + margin)
    }

    /// Whether all of another lies in it, as far as that one's corners tell.
    pub fn covers(&self, other: &Self) -> bool {
        let rim = [Vec2::x(), Vec2::y(), -Vec2::x(), -Vec2::y()].map(|it| it * other.radius);
        let sides = other.corners.iter().zip(other.corners.iter().cycle().skip(1));
        let points = sides.flat_map(|(a, b)| [0.0, 0.25, 0.5, 0.75].map(|it| a.lerp(b, it)));
        points.flat_map(|at| rim.map(|it| at + it)).all(|it| self.comes_within(it, 0.01))
    }

    /// The same on every platform, and for shapes within about a centimetre of each other.
    pub fn hash(&self) -> u64 {
        let numbers = self.corners.iter().flatten().chain([&self.radius]);
        numbers.fold(0, |hash, it| scramble(hash ^ (it * 64.0).round() as i64 as u64))
    }

    /// A grid whose rows run along its first side; `None` if that has over `most` points.
    pub fn grid(&self, spacing: f32, most: usize) -> Option<Vec<Vec2>> {
        let (first, side) = (self.corners[0], self.corners.get(1).map(|it| it - self.corners[0]));
        let along = side.and_then(|it| it.try_normalize(1e-6)).unwrap_or(Vec2::x());
        let across = Vec2::new(-along.y, along.x);
        let turned = self
            .corners
            .iter()
            .map(|it| Vec2::new((it - first).dot(&along), (it - first).dot(&across)));
        let bounds = Rect::around(turned)?.padded(self.radius);
        let gaps = (bounds.max - bounds.min).map(|it| (it / spacing + 1e-3).floor());
        // A row has plants at its ends, and an area half a spacing from its edges.
        let is_area = self.corners.len() > 2 || self.radius > 0.0;
        let gaps = if is_area { gaps.map(|it| (it - 1.0).max(0.0)) } else { gaps };
        let start = if is_area { bounds.centre() - gaps * spacing / 2.0 } else { Vec2::zeros() };
        if gaps.add_scalar(1.0).product() > most as f32 {
            return None;
        }
        let steps = (0..=gaps.y as u32)
            .flat_map(|row| (0..=gaps.x as u32).map(move |column| [column, row]));
        let points = steps.map(|it| start + Vec2::from(it.map(|it| it as f32)) * spacing);
        let points = points.map(|it| first + along * it.x + across * it.y);
        Some(points.filter(|it| !is_area || self.comes_within(*it, 1e-3)).collect())
    }
}

#[derive(Clone, PartialEq)]
pub(crate) struct Plot {
    pub shape: PlotShape,
    /// The tick at which it was sown, and its number. Where plots overlap, the greatest shows.
    pub order: (i64, u64),
    /// As a share of the full height.
    pub size: f32,
    /// Premultiplied RGBA.
    pub tint: [u8; 4],
    pub is_ripe: bool,
}

type CellKey = (usize, [i32; 2]);

#[derive(Default)]
pub(crate) struct PlotMap {
    plots: Slab<(Rect, Plot)>,
    by_number: FxHashMap<u64, usize>,
    cells: FxHashMap<CellKey, SmallVec<[usize; 2]>>,
    /// How many plots each level has.
    counts: [usize; CELL_SIDES.len()],
}

fn level_of(rect: Rect) -> usize {
    CELL_SIDES.partition_point(|it| *it < (rect.max - rect.min).max()).min(CELL_SIDES.len() - 1)
}

/// The first and the last.
fn cells_of(rect: Rect, level: usize) -> [[i32; 2]; 2] {
    [rect.min, rect.max].map(|at| [at.x, at.y].map(|it| quick_floor(it / CELL_SIDES[level])))
}

fn keys_of(rect: Rect, level: usize) -> impl Iterator<Item = CellKey> {
    let [first, last] = cells_of(rect, level);
    (first[1]..=last[1]).flat_map(move |z| (first[0]..=last[0]).map(move |x| (level, [x, z])))
}

impl PlotMap {
    pub fn is_empty(&self) -> bool {
        self.plots.is_empty()
    }

    /// Adds, changes or removes a plot. Returns where that has changed plants.
    pub fn set(&mut self, number: u64, plot: Option<Plot>) -> Option<Rect> {
        let known = self.by_number.get(&number).copied();
        if known.map(|it| &self.plots[it].1) == plot.as_ref() {
            return None;
        }
        let earlier = known.map(|index| {
            let (rect, _) = self.plots.remove(index);
            self.by_number.remove(&number);
            self.counts[level_of(rect)] -= 1;
            for key in keys_of(rect, level_of(rect)) {
                let cell = self.cells.entry(key).or_default();
                cell.retain(|it| *it != index);
                if cell.is_empty() {
                    self.cells.remove(&key);
                }
            }
            rect
        });
        let added = plot.map(|plot| {
            let rect = plot.shape.rect();
            let index = self.plots.insert((rect, plot));
            self.by_number.insert(number, index);
            self.counts[level_of(rect)] += 1;
            keys_of(rect, level_of(rect))
                .for_each(|key| self.cells.entry(key).or_default().push(index));
            rect
        });
        earlier.into_iter().chain(added).reduce(Rect::union)
    }

    /// Those whose bounds overlap an area. Some come more than once.
    pub fn near(&self, rect: Rect) -> impl Iterator<Item = &Plot> {
        let rect = rect.intersection(Rect::centred(2.0 * MAX_SPAN));
        let has_few =
            (rect.max - rect.min).product() / CELL_SIDES[0].powi(2) > self.plots.len() as f32;
        let levels = (0..CELL_SIDES.len()).filter(move |it| self.counts[*it] > 0 && !has_few);
        let listed = levels
            .flat_map(move |it| keys_of(rect, it))
            .filter_map(|it| self.cells.get(&it))
            .flatten();
        let all = self.plots.iter().take_while(move |_| has_few).map(|it| it.1);
        listed
            .map(|it| &self.plots[*it])
            .chain(all)
            .filter(move |it| it.0.overlaps(&rect))
            .map(|it| &it.1)
    }

    pub fn comes_within(&self, point: Vec2, margin: f32) -> bool {
        !self.is_empty()
            && self
                .near(Rect::at(point).padded(margin))
                .any(|it| it.shape.comes_within(point, margin))
    }

    pub fn at(&self, point: Vec2) -> Option<&Plot> {
        self.near(Rect::at(point))
            .filter(|it| it.shape.comes_within(point, 0.0))
            .max_by_key(|it| it.order)
    }

    pub fn bytes(&self) -> usize {
        (size_of::<(Rect, Plot)>() + 64) * self.plots.capacity() + 48 * self.cells.capacity()
    }
}
