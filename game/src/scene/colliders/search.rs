//! Finds the tiles that are nearest to any viewer, by a best-first flood fill that goes on over updates.

use super::{
    grid::{Physics, TileKey},
    Facet,
};
use crate::math::{Vec2, Vec3};
use std::{cmp::Reverse, collections::BinaryHeap};

/// The search ends at this many colliders or tiles. Physics refits its tree over all of them in each step.
const MAX_COLLIDERS: usize = 8192;
const MAX_TILES: usize = 4096;
/// It goes this many metres, or that many on a field that moves, where each collider costs in each step.
const FARTHEST: f32 = 3000.0;
const FARTHEST_WHILE_MOVING: f32 = 100.0;
/// A tile takes about as long to make as this many colliders.
pub(super) const WORK_A_TILE: usize = 2;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    /// The bits of a distance, which sort as it does.
    distance: Reverse<u32>,
    facet: usize,
    tile: TileKey,
    viewer: usize,
}

#[derive(Default)]
pub(super) struct Search {
    /// Rises with each start.
    pub number: u64,
    /// The last that was finished.
    pub finished: u64,
    frontier: BinaryHeap<Step>,
    /// In world space.
    viewers: Vec<Vec3>,
    colliders: usize,
    tiles: usize,
}

impl Search {
    pub fn is_finished(&self) -> bool {
        self.finished == self.number
    }

    /// It must start again whenever the list of facets changes.
    pub fn start(&mut self, viewers: Vec<Vec3>, facets: &[Facet]) {
        *self = Self {
            number: self.number + 1,
            finished: self.finished,
            viewers,
            ..Default::default()
        };
        for (index, facet) in facets.iter().enumerate() {
            for viewer in 0..self.viewers.len() {
                let at = facet.grid.to_local(self.viewers[viewer]).xz();
                if let Some(tile) = facet.grid.nearest(at) {
                    self.push(facet, index, tile, (viewer, at));
                }
            }
        }
    }

    fn push(&mut self, facet: &Facet, index: usize, tile: TileKey, (viewer, at): (usize, Vec2)) {
        let farthest = if facet.grid.moves > 1 { FARTHEST_WHILE_MOVING } else { FARTHEST };
        let is_new = facet.grid.tiles.get(&tile).is_none_or(|it| it.found_in != self.number);
        if let Some(distance) = facet.grid.distance(at, tile).filter(|it| is_new && *it < farthest)
        {
            self.frontier.push(Step {
                distance: Reverse(distance.to_bits()),
                facet: index,
                tile,
                viewer,
            });
        }
    }

    /// Makes about `work` colliders.
    pub fn advance(&mut self, facets: &mut [Facet], mut work: usize, physics: &mut Physics) {
        while work > 0 && !self.is_finished() {
            let has_room = self.colliders < MAX_COLLIDERS && self.tiles < MAX_TILES;
            let Some(step) = self.frontier.pop().filter(|_| has_room) else {
                (self.finished, self.frontier) = (self.number, BinaryHeap::new());
                return;
            };
            let facet = &mut facets[step.facet];
            let tile = match facet.grid.tiles.get_mut(&step.tile) {
                Some(tile) if tile.found_in == self.number => continue,
                Some(tile) => tile,
                None => {
                    let tile = facet.grid.make(step.tile, &facet.solids, physics);
                    work = work.saturating_sub(WORK_A_TILE + tile.cylinders.len());
                    tile
                }
            };
            (tile.found_in, tile.distance) = (self.number, f32::from_bits(step.distance.0));
            (self.colliders, self.tiles) = (self.colliders + tile.cylinders.len(), self.tiles + 1);
            let (at, [x, z]) = (facet.grid.to_local(self.viewers[step.viewer]).xz(), step.tile);
            for next in [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]] {
                self.push(facet, step.facet, next, (step.viewer, at));
            }
        }
    }
}
