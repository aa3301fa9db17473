//! Chooses the plants that physics has colliders for: at once, all that an actor or a moving body can
//! touch; and then the nearest to any camera or actor, for rays.

mod bodies;
mod grid;
mod native;
mod search;

pub(super) use native::PlantBody;

use super::{fields::Fields, found::FoundNodes};
use crate::{
    field::Solids,
    interaction::Actors,
    math::{quick_floor, Area, Vec3},
    settings::FacetId,
    spatial::AreaIndex,
    state::CutsKey,
};
use bodies::{ball_round, is_asleep};
use fyrox::{
    core::{log::Log, pool::Handle},
    fxhash::{FxHashMap, FxHashSet},
    scene::{
        graph::{event::GraphEvent, physics::PhysicsWorld, NodePool},
        node::{Node, SyncContext},
        rigidbody::{RigidBody, RigidBodyType},
    },
};
use grid::{Grid, Physics, Tile, TileKey};
use native::Native;
use search::{Search, WORK_A_TILE};
use std::collections::BTreeMap;

/// Plants are solid this many metres round an actor, whatever the search has reached.
const NEAR_ACTORS: f32 = 3.0;
/// The most colliders that are made for actors, bodies and regions.
const MAX_COLLIDERS: usize = 100_000;
/// The most colliders that an update makes for viewers, after the first. It takes about 4 ms, and in a
/// dense wood reaches 100 m.
const WORK_AN_UPDATE: usize = 1024;
/// Viewers in one cube of this many metres count as one, and the search starts again when they leave it.
const VIEWER_CUBE: f32 = 16.0;
/// It does so at most once in this many updates, unless a viewer has jumped. Plants that grow back are
/// followed as often.
const SEARCH_UPDATES: u64 = 16;
/// A tile that nothing has needed for this many updates is dropped.
const KEEP_UPDATES: u64 = 64;
/// The shortest step that a body's reach is worked out for, in seconds.
const SHORTEST_STEP: f32 = 1.0 / 30.0;

/// One facet with solid plants, during an update.
struct Facet<'a> {
    solids: Solids<'a>,
    grid: &'a mut Grid,
}

#[derive(Default)]
pub(super) struct Colliders {
    regions: Vec<ColliderRegion>,
    has_new_regions: bool,
    /// The bodies that are not static, and the cameras, as the last update found them.
    bodies: Vec<Handle<Node>>,
    cameras: Vec<Handle<Node>>,
    dt: f32,
    grids: BTreeMap<(CutsKey, FacetId), Grid>,
    native: Native,
    search: Search,
    /// The cubes of the viewers that the search started from, and the update in which it did.
    searched: (FxHashSet<[i32; 3]>, u64),
    /// Whether the search must start again soon, even for the same viewers.
    is_search_due: bool,
    updates: u64,
    is_paused: bool,
    has_warned: bool,
}

fn body_of(node: Handle<Node>, nodes: &NodePool) -> Option<&RigidBody> {
    let body = nodes.try_borrow(node).ok()?.cast::<RigidBody>()?;
    (body.body_type() != RigidBodyType::Static).then_some(body)
}

/// Visits the tiles whose colliders may reach into a ball in world space.
fn visit_tiles(
    facets: &mut [Facet],
    index: &AreaIndex,
    (centre, radius): (Vec3, f32),
    mut visit: impl FnMut(usize, &mut Facet, TileKey),
) {
    if (centre.norm() + radius).is_finite() {
        index.visit(Area::spanning(centre.xz(), centre.xz()).padded(radius), |at| {
            for key in facets[at].grid.keys_near(centre, radius) {
                visit(at, &mut facets[at], key);
            }
        });
    }
}

impl Colliders {
    pub fn follow(&mut self, found: &FoundNodes, dt: f32) {
        let moving = found.bodies.iter().filter(|it| it.body_type() != RigidBodyType::Static);
        self.bodies.splice(.., moving.map(|it| it.handle()));
        self.cameras.splice(.., found.cameras.iter().map(|it| it.handle()));
        self.dt = dt;
    }

    pub fn set_regions(&mut self, regions: &[ColliderRegion]) {
        self.has_new_regions |= self.regions != regions;
        regions.clone_into(&mut self.regions);
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.regions.iter_mut().for_each(|it| it.centre += offset);
    }

    /// Gives physics the colliders that are wanted now.
    pub fn sync(
        &mut self,
        fields: &mut Fields,
        actors: &Actors,
        own: &PlantBody,
        ctx: &mut SyncContext,
    ) {
        (self.updates, self.is_paused) = (self.updates + 1, false);
        for event in own.events.try_iter() {
            if let GraphEvent::Added(node) = event {
                self.bodies.push(node);
            }
        }
        let (mut native, mut grids) =
            (std::mem::take(&mut self.native), std::mem::take(&mut self.grids));
        let solid_fields = fields.running.values().filter(|it| it.has_colliders());
        let mut solids: Vec<_> = solid_fields
            .flat_map(|field| field.solids().map(|it| ((field.key, it.facet()), it)))
            .collect();
        solids.sort_unstable_by_key(|it| it.0);
        let is_relisted = !grids.keys().eq(solids.iter().map(|it| &it.0));
        if is_relisted {
            let mut earlier = std::mem::take(&mut grids);
            grids.extend(solids.iter().map(|it| (it.0, earlier.remove(&it.0).unwrap_or_default())));
            earlier
                .values_mut()
                .for_each(|it| it.drop_tiles(|_, _| true, &mut native, ctx.physics));
        }
        let mut facets: Vec<_> = solids
            .into_iter()
            .zip(grids.values_mut())
            .map(|((_, solids), grid)| Facet { solids, grid })
            .collect();
        self.sync_facets(
            &mut facets,
            is_relisted,
            actors,
            &mut Physics { native: &mut native, own, ctx },
        );
        (self.native, self.grids) = (native, grids);
        fields.running.values_mut().for_each(|it| it.clear_solid_changes());
    }

    fn sync_facets(
        &mut self,
        facets: &mut [Facet],
        is_relisted: bool,
        actors: &Actors,
        physics: &mut Physics,
    ) {
        let is_all_new = self.follow_changes(facets, physics) || is_relisted;
        let nodes = physics.ctx.nodes;
        let index = AreaIndex::new(facets.iter().filter_map(|it| it.grid.area_in_world));

        // Actors come first, should there be too many.
        let near_actors =
            actors.pushes.iter().map(|it| (it.centre, it.reach().min(32.0) + NEAR_ACTORS));
        let awake =
            self.bodies.iter().filter_map(|it| body_of(*it, nodes)).filter(|it| !is_asleep(it));
        let near_bodies = awake.map(|it| ball_round(it, 1.25 * self.dt.max(SHORTEST_STEP), nodes));
        let is_any_moving = facets.iter().any(|it| it.grid.moves > 0);
        let are_regions_due = std::mem::take(&mut self.has_new_regions)
            || is_all_new
            || is_any_moving
            || self.is_search_due
            || self.updates.is_multiple_of(KEEP_UPDATES / 2);
        let regions =
            self.regions.iter().filter(|_| are_regions_due).map(|it| (it.centre, it.radius));
        let (mut count, mut is_full) =
            (facets.iter().map(|it| it.grid.colliders).sum::<usize>(), false);
        for ball in near_actors.chain(near_bodies).chain(regions) {
            visit_tiles(facets, &index, ball, |_, facet, key| {
                match facet.grid.tiles.get_mut(&key) {
                    Some(tile) => tile.needed_in = self.updates,
                    None if count >= MAX_COLLIDERS => is_full = true,
                    None => {
                        let tile = facet.grid.make(key, &facet.solids, physics);
                        (tile.needed_in, count) = (self.updates, count + tile.cylinders.len());
                    }
                }
            });
            if is_full {
                self.make_room(facets, &index, actors, physics);
                break;
            }
        }

        self.search_on(facets, is_all_new, actors, physics);
        if self.updates.is_multiple_of(KEEP_UPDATES) {
            self.drop_unneeded(facets, &index, KEEP_UPDATES, physics);
        }
    }

    /// At the limit, what was needed earlier gives way, and actors have their colliders whatever the count.
    fn make_room(
        &mut self,
        facets: &mut [Facet],
        index: &AreaIndex,
        actors: &Actors,
        physics: &mut Physics,
    ) {
        self.drop_unneeded(facets, index, 1, physics);
        for actor in &actors.pushes {
            visit_tiles(facets, index, (actor.centre, NEAR_ACTORS), |_, facet, key| {
                if !facet.grid.tiles.contains_key(&key) {
                    facet.grid.make(key, &facet.solids, physics).needed_in = self.updates;
                }
            });
        }
    }

    /// Brings the tiles that have changed up to date, the nearest first. Past the work of an update, those that
    /// nothing touches are dropped for the search to make again. Returns whether a facet has lost all its tiles.
    fn follow_changes(&mut self, facets: &mut [Facet], physics: &mut Physics) -> bool {
        let (mut changed, mut is_all_new) = (Vec::new(), false);
        for (at, Facet { solids, grid }) in facets.iter_mut().enumerate() {
            let (mut keys, is_new) = grid.follow(solids, physics);
            is_all_new |= is_new;
            self.is_search_due |= grid.moves > 0;
            if self.updates.is_multiple_of(SEARCH_UPDATES) {
                keys.extend(grid.tiles.iter().filter(|it| it.1.is_regrowing).map(|it| *it.0));
            }
            self.is_search_due |= keys.len() > grid.tiles.len() / 2;
            let distance = |it: &Tile| {
                if it.needed_in + KEEP_UPDATES / 2 >= self.updates && it.needed_in > 0 {
                    0.0
                } else {
                    it.distance
                }
            };
            changed.extend(keys.into_iter().map(|key| (distance(&grid.tiles[&key]), at, key)));
        }
        changed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut work = 0;
        for (distance, at, key) in changed {
            let Facet { solids, grid } = &mut facets[at];
            if distance == 0.0 || work < WORK_AN_UPDATE {
                work += WORK_A_TILE + grid.make(key, solids, physics).cylinders.len();
            } else {
                grid.drop_tile(key, physics.native, physics.ctx.physics);
                self.is_search_due = true;
            }
        }
        is_all_new
    }

    fn search_on(
        &mut self,
        facets: &mut [Facet],
        is_all_new: bool,
        actors: &Actors,
        physics: &mut Physics,
    ) {
        let cameras = self.cameras.iter().filter_map(|it| physics.ctx.nodes.try_borrow(*it).ok());
        let viewers =
            cameras.map(|it| it.global_position()).chain(actors.pushes.iter().map(|it| it.centre));
        let cube_of = |at: Vec3| <[i32; 3]>::from(at.map(|it| quick_floor(it / VIEWER_CUBE)));
        let mut viewers: FxHashMap<_, _> =
            viewers.filter(|it| it.norm().is_finite()).map(|it| (cube_of(it), it)).collect();
        if viewers.is_empty() {
            viewers.extend(
                facets
                    .iter()
                    .map(|it| it.solids.to_world().translation.vector)
                    .map(|it| (cube_of(it), it)),
            );
        }

        let (cubes, started_in) = &self.searched;
        let has_jumped = |[x, y, z]: &[i32; 3]| {
            let neighbour = |at: i32| {
                [
                    x.wrapping_add(at % 3 - 1),
                    y.wrapping_add(at / 3 % 3 - 1),
                    z.wrapping_add(at / 9 - 1),
                ]
            };
            !(0..27).any(|at| cubes.contains(&neighbour(at)))
        };
        let mut moved = viewers.keys().filter(|it| !cubes.contains(*it));
        let is_due = match self.updates >= started_in + SEARCH_UPDATES {
            true => self.is_search_due || viewers.len() != cubes.len() || moved.next().is_some(),
            false => moved.any(has_jumped),
        };
        if is_all_new || is_due {
            (self.searched, self.is_search_due) =
                ((viewers.keys().copied().collect(), self.updates), false);
            self.search.start(viewers.into_values().collect(), facets);
        }
        // A level's first colliders are made whole, so that its answers are right from the start.
        let work = if self.search.finished == 0 { usize::MAX } else { WORK_AN_UPDATE };
        self.search.advance(facets, work, physics);
    }

    /// Drops the tiles that the last search did not reach, and nothing has needed for some updates. Those that
    /// a sleeping body may lean on stay, since it would wake and fall.
    fn drop_unneeded(
        &mut self,
        facets: &mut [Facet],
        index: &AreaIndex,
        updates: u64,
        physics: &mut Physics,
    ) {
        let is_unneeded = |it: &Tile| {
            it.found_in < self.search.finished && it.needed_in + updates <= self.updates
        };
        let (nodes, mut leaned_on) = (physics.ctx.nodes, FxHashSet::default());
        if facets.iter().any(|it| it.grid.tiles.values().any(is_unneeded)) {
            for body in
                self.bodies.iter().filter_map(|it| body_of(*it, nodes)).filter(|it| is_asleep(it))
            {
                let (centre, radius) = ball_round(body, 0.0, nodes);
                let size = radius - bodies::MARGIN;
                visit_tiles(facets, index, (centre, size), |at, facet, key| {
                    let local = facet.grid.to_local(centre);
                    let mut cylinders =
                        facet.grid.tiles.get(&key).into_iter().flat_map(|it| &it.cylinders);
                    if cylinders.any(|it| {
                        let offset = it.rotation.inverse() * (local - it.centre);
                        offset.xz().norm() < it.radius + size
                            && offset.y.abs() < it.half_height + size
                    }) {
                        leaned_on.insert((at, key));
                    }
                });
            }
        }
        for (at, Facet { grid, .. }) in facets.iter_mut().enumerate() {
            let is_dropped =
                |key, tile: &Tile| is_unneeded(tile) && !leaned_on.contains(&(at, key));
            grid.drop_tiles(is_dropped, physics.native, physics.ctx.physics);
        }
        let count: usize = facets.iter().map(|it| it.grid.colliders).sum();
        if count >= MAX_COLLIDERS && !std::mem::replace(&mut self.has_warned, true) {
            Log::warn(format!(
                "Plants have {MAX_COLLIDERS} colliders, the most at once, so some bodies or regions have none. \
                 Keep smaller regions, or set a dense species' Mesh > Collider to None."
            ));
        }
    }

    /// While the grass is disabled. Its colliders go in the second update of that, so that turning it off and
    /// on again does not make them all anew.
    pub fn pause(&mut self, own: &PlantBody, physics: &mut PhysicsWorld) {
        own.events.try_iter().for_each(drop);
        if std::mem::replace(&mut self.is_paused, true) {
            self.clear(physics);
        }
    }

    pub fn clear(&mut self, physics: &mut PhysicsWorld) {
        for mut grid in std::mem::take(&mut self.grids).into_values() {
            grid.drop_tiles(|_, _| true, &mut self.native, physics);
        }
        self.search = Search::default();
    }

    pub fn count(&self) -> usize {
        self.grids.values().map(|it| it.colliders).sum()
    }

    pub fn bytes(&self) -> usize {
        self.grids.values().map(Grid::bytes).sum()
    }
}

/// A ball in which [`GrassScene::keep_colliders`](crate::GrassScene::keep_colliders) keeps plants solid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColliderRegion {
    /// In world space.
    pub centre: Vec3,
    /// In metres.
    pub radius: f32,
}

impl ColliderRegion {
    /// All within `radius` metres of `centre`.
    pub fn ball(centre: Vec3, radius: f32) -> Self {
        Self { centre, radius }
    }
}
