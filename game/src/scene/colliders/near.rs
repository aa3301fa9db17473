//! The near LOD: a collider for each plant that an actor or a moving body can touch.

use super::{
    bodies::{is_asleep, swept_sphere, MARGIN},
    grid::{Physics, Tile, TileKey},
    index_of, Ball, Facet,
};
use fyrox::{
    core::{log::Log, pool::Handle},
    scene::{
        graph::NodePool,
        node::Node,
        rigidbody::{RigidBody, RigidBodyType},
    },
};
use fyrox_grass_core::{math::Vec3, rect::Rect, spatial::RectIndex};
use serde::{Deserialize, Serialize};

/// The metres round an actor that its own shape casts may reach.
const NEAR_ACTORS: f32 = 3.0;
/// Limits the colliders made for bodies and regions.
const MAX_COLLIDERS: usize = 100_000;
/// A tile that nothing has needed for this many updates is dropped.
const KEEP_UPDATES: u64 = 32;
/// Updates between sweeps. Rarer sweeps would drop many tiles at once.
const SWEEP_UPDATES: u64 = 4;
/// The shortest step that a body's reach is worked out for, in seconds.
const MIN_STEP: f32 = 1.0 / 30.0;

/// A ball in which [`GrassScene::keep_colliders`](crate::GrassScene::keep_colliders) keeps plants solid.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ColliderRegion {
    /// The centre, in world space.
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

/// A non-static body, as of the last update.
struct Body {
    node: Handle<Node>,
    position: Vec3,
    /// Physics reports a body as asleep if a script moves its transform.
    has_moved: bool,
}

#[derive(Default)]
pub(super) struct Near {
    bodies: Vec<Body>,
    dt: f32,
    regions: Vec<ColliderRegion>,
    has_new_regions: bool,
    has_warned: bool,
}

/// Visits the tiles whose colliders may reach into a ball in world space.
fn visit_tiles(
    facets: &mut [Facet],
    index: &RectIndex,
    (centre, radius): Ball,
    mut visit: impl FnMut(&mut Facet, TileKey),
) {
    if (centre.norm() + radius).is_finite() {
        index.visit(Rect::at(centre.xz()).padded(radius), |at| {
            for key in facets[at].grid.keys_near(centre, radius) {
                visit(&mut facets[at], key);
            }
        });
    }
}

impl Near {
    pub fn set_regions(&mut self, regions: &[ColliderRegion]) {
        self.has_new_regions |= self.regions != regions;
        regions.clone_into(&mut self.regions);
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.regions.iter_mut().for_each(|it| it.centre += offset);
    }

    pub fn track<'a>(&mut self, bodies: impl Iterator<Item = &'a &'a RigidBody>, dt: f32) {
        let earlier = std::mem::take(&mut self.bodies);
        for body in bodies {
            let (node, position) = (body.handle(), body.global_position());
            let known = earlier.binary_search_by_key(&node.index(), |it| it.node.index());
            let has_moved = known.is_ok_and(|at| earlier[at].position != position);
            self.bodies.push(Body { node, position, has_moved });
        }
        self.bodies.sort_unstable_by_key(|it| it.node.index());
        self.dt = dt;
    }

    /// For a node that has come since the last update, and may be a body.
    pub fn add(&mut self, node: Handle<Node>) {
        if let Err(at) = self.bodies.binary_search_by_key(&node.index(), |it| it.node.index()) {
            self.bodies.insert(at, Body { node, position: Vec3::zeros(), has_moved: true });
        }
    }

    /// The awake bodies, or the sleeping ones. Kinematic bodies count as awake: they cast shapes before
    /// moving.
    fn bodies<'a>(
        &'a self,
        nodes: &'a NodePool,
        are_awake: bool,
    ) -> impl Iterator<Item = &'a RigidBody> {
        self.bodies.iter().filter_map(move |it| {
            let body = nodes.try_borrow(it.node).ok()?.cast::<RigidBody>()?;
            let is_awake = match body.body_type() {
                RigidBodyType::Static => return None,
                RigidBodyType::Dynamic => {
                    it.has_moved || it.position != body.global_position() || !is_asleep(body)
                }
                _ => true,
            };
            (is_awake == are_awake).then_some(body)
        })
    }

    pub fn sync(
        &mut self,
        facets: &mut [Facet],
        is_relisted: bool,
        actors: &[Ball],
        physics: &mut Physics,
    ) {
        let (nodes, update) = (physics.ctx.nodes, physics.update);
        let mut are_regions_due = std::mem::take(&mut self.has_new_regions)
            || is_relisted
            || update.is_multiple_of(KEEP_UPDATES / 2);
        for Facet { solids, grid } in facets.iter_mut() {
            let (changed, is_new) = grid.sync(solids, physics);
            are_regions_due |= is_new || grid.moves > 0;
            changed.into_iter().for_each(|key| _ = grid.make(key, solids, physics));
        }
        let index = index_of(facets);
        let mut count: usize = facets.iter().map(|it| it.grid.plants).sum();
        let mut need = |ball, most: usize| {
            visit_tiles(facets, &index, ball, |facet, key| match facet.grid.tiles.get_mut(&key) {
                Some(tile) => tile.needed_in = update,
                None if count >= most => (),
                None => {
                    let tile = facet.grid.make(key, facet.solids, physics);
                    tile.needed_in = update;
                    count += tile.solids.len();
                }
            });
        };
        for (centre, reach) in actors {
            need((*centre, reach.min(32.0) + NEAR_ACTORS), usize::MAX);
        }
        for body in self.bodies(nodes, true) {
            // A quarter more, for what the step adds to its speed.
            need(swept_sphere(body, 1.25 * self.dt.max(MIN_STEP), nodes), MAX_COLLIDERS);
        }
        for region in self.regions.iter().filter(|_| are_regions_due) {
            need((region.centre, region.radius), MAX_COLLIDERS);
        }

        if update.is_multiple_of(SWEEP_UPDATES) {
            self.drop_unneeded(facets, &index, physics);
        }
        if count >= MAX_COLLIDERS && !std::mem::replace(&mut self.has_warned, true) {
            Log::warn(format!(
                "Plants have {MAX_COLLIDERS} colliders, the most at once, so some bodies or regions have none. \
                 Keep smaller regions, or set a dense species' Mesh > Collider to None."
            ));
        }
    }

    /// The tiles that a sleeping body may lean on stay, since it would wake and fall.
    fn drop_unneeded(&self, facets: &mut [Facet], index: &RectIndex, physics: &mut Physics) {
        let (nodes, update) = (physics.ctx.nodes, physics.update);
        let is_unneeded = |it: &Tile| it.needed_in + KEEP_UPDATES <= update;
        let mut tiles = facets.iter().flat_map(|it| it.grid.tiles.values());
        if tiles.any(|it| is_unneeded(it) && !it.solids.is_empty()) {
            for body in self.bodies(nodes, false) {
                let (centre, radius) = swept_sphere(body, 0.0, nodes);
                let size = radius - MARGIN;
                visit_tiles(facets, index, (centre, size), |facet, key| {
                    let local = facet.grid.to_local(centre);
                    let Some(tile) = facet.grid.tiles.get_mut(&key) else { return };
                    let is_leaned_on = tile.solids.iter().any(|it| {
                        let offset = it.rotation.inverse() * (local - it.centre);
                        offset.xz().norm() < it.radius + size
                            && offset.y.abs() < it.half_height + size
                    });
                    if is_leaned_on {
                        // They then all come due together, so that sleeping bodies are seldom looked at.
                        tile.needed_in = update.next_multiple_of(8 * KEEP_UPDATES);
                    }
                });
            }
        }
        for Facet { grid, .. } in facets {
            grid.drop_tiles(|_, tile| is_unneeded(tile), physics.native, physics.ctx.physics);
        }
    }
}
