//! The plants of a species that were placed or moved, or stand in rows, in a grid that one edit can change.

use crate::paint::PlantPlacement;
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{math::Vec2, rect::Rect};
use std::collections::BTreeMap;

/// A cell's side, in metres.
const CELL: f32 = 16.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Placed {
    pub number: u64,
    pub placement: PlantPlacement,
    /// In a row: the order of its area.
    pub order: Option<i32>,
    pub follows_row: bool,
    /// The seed of its colour variation.
    pub noise: u64,
}

/// A cell's Z and X.
type CellKey = [i32; 2];

fn cell_of(point: Vec2) -> CellKey {
    [point.y, point.x].map(|it| (it / CELL).floor() as i32)
}

#[derive(Default)]
pub(super) struct PlacedPlants {
    /// Each in order of number.
    cells: BTreeMap<CellKey, Vec<Placed>>,
    /// The sum of theirs.
    capacity: usize,
    positions: FxHashMap<u64, Vec2>,
    /// The greatest heights that single plants and those of rows have had.
    pub tallest: [f32; 2],
}

impl PlacedPlants {
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn position_of(&self, number: u64) -> Option<Vec2> {
        self.positions.get(&number).copied()
    }

    pub fn get(&self, number: u64) -> Option<&Placed> {
        let cell = self.cells.get(&cell_of(self.position_of(number)?))?;
        Some(&cell[cell.binary_search_by_key(&number, |it| it.number).ok()?])
    }

    /// Adds, changes or removes a plant. Returns where it was and is, if it has changed.
    pub fn set(&mut self, number: u64, plant: Option<Placed>) -> [Option<Vec2>; 2] {
        if self.get(number) == plant.as_ref() {
            return [None; 2];
        }
        let earlier = self.positions.remove(&number).map(cell_of).and_then(|key| {
            let cell = self.cells.get_mut(&key)?;
            let earlier = cell.remove(cell.binary_search_by_key(&number, |it| it.number).ok()?);
            if cell.is_empty() {
                self.capacity -= self.cells.remove(&key)?.capacity();
            }
            Some(earlier)
        });
        if let Some(plant @ Placed { placement, order, .. }) = plant {
            self.positions.insert(number, placement.position);
            let cell = self.cells.entry(cell_of(placement.position)).or_default();
            self.capacity -= cell.capacity();
            cell.insert(cell.partition_point(|it| it.number < number), plant);
            self.capacity += cell.capacity();
            let tallest = &mut self.tallest[usize::from(order.is_some())];
            *tallest = tallest.max(placement.height);
        }
        [earlier, plant].map(|it| Some(it?.placement.position))
    }

    pub fn in_rows(&self) -> impl Iterator<Item = u64> + '_ {
        self.cells.values().flatten().filter(|it| it.order.is_some()).map(|it| it.number)
    }

    /// Those in an area, in no set order.
    pub fn within(&self, rect: Rect) -> impl Iterator<Item = &Placed> {
        let ([first_z, first_x], [last_z, last_x]) = (cell_of(rect.min), cell_of(rect.max));
        let row_from = move |z: i32| {
            Some(self.cells.range([z, i32::MIN]..).next()?.0[0])
                .filter(|it| *it <= last_z && first_x <= last_x)
        };
        let rows = std::iter::successors(row_from(first_z), move |z| row_from(z.checked_add(1)?));
        let cells = rows.flat_map(move |z| self.cells.range([z, first_x]..=[z, last_x]));
        cells.flat_map(|it| it.1).filter(move |it| Rect::at(it.placement.position).overlaps(&rect))
    }

    pub fn bytes(&self) -> usize {
        48 * self.cells.len()
            + self.capacity * size_of::<Placed>()
            + self.positions.capacity() * size_of::<(u64, Vec2)>()
    }
}
