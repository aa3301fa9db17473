//! The far LOD: a triangle mesh for each tile nearest to the cameras and actors, for rays and shape casts.

use super::{
    grid::Physics,
    search::{Limits, Search},
    Ball, Facet,
};
use fyrox::{core::pool::Handle, scene::node::Node};

/// Separate budgets, so that a crowd takes nothing from the view.
const CAMERA_LIMITS: Limits = Limits { plants: 8192, tiles: 4096, distance: 3000.0 };
const ACTOR_LIMITS: Limits = Limits { plants: 16_384, tiles: 4096, distance: 64.0 };
/// With no camera, this many actors take their place.
const ACTORS_AS_CAMERAS: usize = 4;
/// The plants that an update makes meshes for, after the first: about a millisecond's worth.
const WORK_PER_UPDATE: usize = 64;
/// Tiles within these metres of a viewer may take that much more, so that a teleport finds them solid.
const URGENT_DISTANCE: f32 = 50.0;
const URGENT_WORK: usize = 448;
/// An empty tile takes about as long to make as this many plants.
const WORK_PER_TILE: usize = 1;

pub(super) struct Far {
    pub cameras: Vec<Handle<Node>>,
    searches: [Search; 2],
    /// Whether any search has found a plant.
    has_begun: bool,
}

impl Default for Far {
    fn default() -> Self {
        Self {
            cameras: Vec::new(),
            searches: [CAMERA_LIMITS, ACTOR_LIMITS].map(Search::new),
            has_begun: false,
        }
    }
}

/// Whether a tile at a distance may be made, once an update has done some work.
fn has_time(work: usize, distance: f32) -> bool {
    work < WORK_PER_UPDATE + if distance < URGENT_DISTANCE { URGENT_WORK } else { 0 }
}

impl Far {
    pub fn sync(
        &mut self,
        facets: &mut [Facet],
        is_relisted: bool,
        actors: &[Ball],
        physics: &mut Physics,
    ) {
        let (mut changed, mut is_all_new, mut is_changed) = (Vec::new(), is_relisted, false);
        for (at, Facet { solids, grid }) in facets.iter_mut().enumerate() {
            let (keys, is_new) = grid.sync(solids, physics);
            is_all_new |= is_new;
            is_changed |= grid.moves > 0 || keys.len() > grid.tiles.len() / 2;
            changed.extend(keys.into_iter().map(|key| (grid.tiles[&key].distance, at, key)));
        }
        // Once over budget, dirty tiles are dropped for a search to rebuild.
        changed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut work = 0;
        for (_, at, key) in changed {
            let Facet { solids, grid } = &mut facets[at];
            if has_time(work, 0.0) {
                work += WORK_PER_TILE + grid.make(key, solids, physics).solids.len();
            } else {
                grid.drop_tile(key, physics.native, physics.ctx.physics);
                is_all_new = true;
            }
        }

        let actors: Vec<_> = actors.iter().map(|it| it.0).collect();
        let cameras = self.cameras.iter().filter_map(|it| physics.ctx.nodes.try_borrow(*it).ok());
        let mut cameras: Vec<_> = cameras.map(|it| it.global_position()).collect();
        if cameras.is_empty() {
            let centres = facets
                .iter()
                .map(|it| it.solids.to_world().translation.vector)
                .filter(|_| actors.is_empty());
            cameras.extend(actors.iter().copied().chain(centres).take(ACTORS_AS_CAMERAS));
        }
        let mut has_stepped = false;
        for (search, viewers) in self.searches.iter_mut().zip([cameras, actors]) {
            search.is_due |= is_changed;
            has_stepped |= search.sync(&viewers, facets, is_all_new, physics.update);
        }
        if self.advance(facets, work, physics) || has_stepped {
            self.drop_unreached(facets, physics);
        }
    }

    /// Returns whether any search had a step left.
    fn advance(&mut self, facets: &mut [Facet], mut work: usize, physics: &mut Physics) -> bool {
        let mut has_stepped = false;
        // A level's first meshes are made whole, so that its answers are right from the start.
        let is_first = !self.has_begun;
        loop {
            let next = self.searches.iter_mut().filter_map(|it| Some((it.peek()?, it)));
            let Some((step, search)) = next.max_by_key(|it| it.0) else { return has_stepped };
            let Facet { solids, grid } = &mut facets[step.facet];
            has_stepped = true;
            let tile = match grid.tiles.get_mut(&step.tile) {
                Some(tile) => tile,
                None if is_first || has_time(work, step.distance()) => {
                    let tile = grid.make(step.tile, solids, physics);
                    work += WORK_PER_TILE + tile.solids.len();
                    tile
                }
                None => return true,
            };
            tile.distance = step.distance();
            let plants = tile.solids.len();
            self.has_begun |= plants > 0;
            search.take_step(plants, facets);
        }
    }

    /// Waits for the searches to end, unless a fast viewer leaves too many tiles behind.
    fn drop_unreached(&mut self, facets: &mut [Facet], physics: &mut Physics) {
        let plants: usize = facets.iter().map(|it| it.grid.plants).sum();
        let is_overfull = plants > 2 * CAMERA_LIMITS.plants + ACTOR_LIMITS.plants;
        if is_overfull || self.searches.iter_mut().all(|it| it.peek().is_none()) {
            for (at, Facet { grid, .. }) in facets.iter_mut().enumerate() {
                let is_unreached =
                    |key, _: &_| self.searches.iter().all(|it| !it.has_reached(at, key));
                grid.drop_tiles(is_unreached, physics.native, physics.ctx.physics);
            }
        }
    }
}
