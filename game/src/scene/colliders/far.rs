//! Keeps meshes, for rays and shape casts, of the tiles that are nearest to any camera or actor. It finds them by
//! a best-first flood fill that goes on over updates.

use super::{
    grid::{Physics, TileKey},
    Facet,
};
use crate::{
    interaction::Actors,
    math::{quick_floor, Vec2, Vec3},
};
use fyrox::{
    core::pool::Handle,
    fxhash::{FxHashMap, FxHashSet},
    scene::node::Node,
};
use std::{cmp::Reverse, collections::BinaryHeap};

/// The search ends at this many plants or tiles, which bounds memory.
const MAX_PLANTS: usize = 8192;
const MAX_TILES: usize = 4096;
/// It goes this many metres, or that many on a field that moves, whose meshes are made again as it turns.
const FARTHEST: f32 = 3000.0;
const FARTHEST_WHILE_MOVING: f32 = 100.0;
/// The plants that an update makes meshes for, after the first: about a millisecond's worth.
const WORK_AN_UPDATE: usize = 64;
/// Tiles within these metres of a viewer may take that much more, so that a teleport finds them solid.
const URGENT_DISTANCE: f32 = 50.0;
const URGENT_WORK: usize = 448;
/// An empty tile takes about as long to make as this many plants.
const WORK_A_TILE: usize = 1;
/// Viewers in one cube of this many metres count as one, and the search starts again when they leave it.
const VIEWER_CUBE: f32 = 16.0;
/// It does so at most once in this many updates, unless a viewer has jumped.
const SEARCH_UPDATES: u64 = 16;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    /// The bits of a distance, which sort as it does.
    distance: Reverse<u32>,
    facet: usize,
    tile: TileKey,
    viewer: usize,
}

#[derive(Default)]
struct Search {
    /// The update in which it started.
    start: u64,
    /// The cubes of its viewers, and their places in world space.
    cubes: FxHashSet<[i32; 3]>,
    viewers: Vec<Vec3>,
    frontier: BinaryHeap<Step>,
    plants: usize,
    tiles: usize,
}

#[derive(Default)]
pub(super) struct Far {
    pub cameras: Vec<Handle<Node>>,
    search: Search,
    /// Whether the search must start again soon, even for the same viewers.
    is_search_due: bool,
    /// Whether any has met a plant.
    has_begun: bool,
}

/// Whether a tile at a distance may be made, once an update has done some work.
fn has_time(work: usize, distance: f32) -> bool {
    work < WORK_AN_UPDATE + if distance < URGENT_DISTANCE { URGENT_WORK } else { 0 }
}

impl Far {
    pub fn sync(
        &mut self,
        facets: &mut [Facet],
        is_relisted: bool,
        actors: &Actors,
        physics: &mut Physics,
    ) {
        let (mut changed, mut is_all_new) = (Vec::new(), is_relisted);
        for (at, Facet { solids, grid }) in facets.iter_mut().enumerate() {
            let (keys, is_new) = grid.follow(solids, physics);
            is_all_new |= is_new;
            self.is_search_due |= grid.moves > 0 || keys.len() > grid.tiles.len() / 2;
            changed.extend(keys.into_iter().map(|key| (grid.tiles[&key].distance, at, key)));
        }
        // Past the work of an update, a changed tile is dropped for the search to make again.
        changed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut work = 0;
        for (_, at, key) in changed {
            let Facet { solids, grid } = &mut facets[at];
            if has_time(work, 0.0) {
                work += WORK_A_TILE + grid.make(key, solids, physics).cylinders.len();
            } else {
                grid.drop_tile(key, physics.native, physics.ctx.physics);
                is_all_new = true;
            }
        }

        let viewers = self.viewers(facets, actors, physics);
        if is_all_new || self.is_outdated(&viewers, physics.update) {
            (self.search, self.is_search_due) =
                (Search::new(viewers, facets, physics.update), false);
        }
        // A level's first meshes are made whole, so that its answers are right from the start.
        let is_first = !self.has_begun;
        self.search
            .advance(facets, physics, |more, distance| is_first || has_time(work + more, distance));
        self.has_begun |= self.search.plants > 0;
    }

    /// One for each cube that has any. With no camera or actor, they are the fields' centres.
    fn viewers(
        &self,
        facets: &[Facet],
        actors: &Actors,
        physics: &Physics,
    ) -> FxHashMap<[i32; 3], Vec3> {
        let cameras = self.cameras.iter().filter_map(|it| physics.ctx.nodes.try_borrow(*it).ok());
        let all =
            cameras.map(|it| it.global_position()).chain(actors.pushes.iter().map(|it| it.centre));
        let in_cube = |at: Vec3| (at.map(|it| quick_floor(it / VIEWER_CUBE)).into(), at);
        let mut viewers: FxHashMap<_, _> =
            all.filter(|it| it.norm().is_finite()).map(in_cube).collect();
        if viewers.is_empty() {
            viewers
                .extend(facets.iter().map(|it| in_cube(it.solids.to_world().translation.vector)));
        }
        viewers
    }

    fn is_outdated(&self, viewers: &FxHashMap<[i32; 3], Vec3>, update: u64) -> bool {
        let Search { cubes, start, .. } = &self.search;
        let has_jumped = |cube: &[i32; 3]| {
            let neighbour = |at: i32| {
                [0, 1, 2].map(|axis| cube[axis].wrapping_add(at / [1, 3, 9][axis] % 3 - 1))
            };
            !(0..27).any(|at| cubes.contains(&neighbour(at)))
        };
        let mut moved = viewers.keys().filter(|it| !cubes.contains(*it));
        match update >= start + SEARCH_UPDATES {
            true => self.is_search_due || viewers.len() != cubes.len() || moved.next().is_some(),
            false => moved.any(has_jumped),
        }
    }
}

impl Search {
    /// It holds only while the list of facets is the same.
    fn new(viewers: FxHashMap<[i32; 3], Vec3>, facets: &[Facet], start: u64) -> Self {
        let (cubes, viewers) = viewers.into_iter().unzip();
        let mut search = Self { start, cubes, viewers, ..Default::default() };
        for (index, facet) in facets.iter().enumerate() {
            for viewer in 0..search.viewers.len() {
                let at = facet.grid.to_local(search.viewers[viewer]).xz();
                if let Some(tile) = facet.grid.nearest(at) {
                    search.push(facet, index, tile, (viewer, at));
                }
            }
        }
        search
    }

    fn push(&mut self, facet: &Facet, index: usize, tile: TileKey, (viewer, at): (usize, Vec2)) {
        let farthest = if facet.grid.moves > 1 { FARTHEST_WHILE_MOVING } else { FARTHEST };
        let is_new = facet.grid.tiles.get(&tile).is_none_or(|it| it.needed_in != self.start);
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

    /// `may_make` is given the work so far, and a tile's distance.
    fn advance(
        &mut self,
        facets: &mut [Facet],
        physics: &mut Physics,
        may_make: impl Fn(usize, f32) -> bool,
    ) {
        let (mut work, mut has_stepped) = (0, self.start == physics.update);
        while let Some(step) = self.frontier.pop() {
            let (facet, distance) = (&mut facets[step.facet], f32::from_bits(step.distance.0));
            has_stepped = true;
            let tile = match facet.grid.tiles.get_mut(&step.tile) {
                Some(tile) if tile.needed_in == self.start => continue,
                Some(tile) => tile,
                None if may_make(work, distance) => {
                    let tile = facet.grid.make(step.tile, facet.solids, physics);
                    work += WORK_A_TILE + tile.cylinders.len();
                    tile
                }
                None => {
                    self.frontier.push(step);
                    break;
                }
            };
            (tile.needed_in, tile.distance) = (self.start, distance);
            (self.plants, self.tiles) = (self.plants + tile.cylinders.len(), self.tiles + 1);
            let (at, [x, z]) = (facet.grid.to_local(self.viewers[step.viewer]).xz(), step.tile);
            for next in [[x - 1, z], [x + 1, z], [x, z - 1], [x, z + 1]] {
                self.push(facet, step.facet, next, (step.viewer, at));
            }
            if self.plants >= MAX_PLANTS || self.tiles >= MAX_TILES {
                self.frontier = BinaryHeap::new();
            }
        }
        // A viewer that outruns the search would otherwise leave meshes behind without end.
        let is_overfull = facets.iter().map(|it| it.grid.plants).sum::<usize>() > 2 * MAX_PLANTS;
        if has_stepped && (self.frontier.is_empty() || is_overfull) {
            for Facet { grid, .. } in facets {
                grid.drop_tiles(
                    |_, it| it.needed_in != self.start,
                    physics.native,
                    physics.ctx.physics,
                );
            }
        }
    }
}
