//! The colliders of plants near actors and moving bodies.
//!
//! The engine makes a collider only from a node, and saves every node of a graph. So these nodes are
//! kept out of the graph, and synchronised by hand. To physics each is the grass's own node, which offers
//! a collider and a static body as components, so that a game can look a hit up as any other.

use super::fields::Fields;
use crate::{
    field::Cylinder,
    interaction::Actors,
    math::{quick_floor, Vec3},
    settings::{FieldId, PlantId},
};
use fyrox::{
    core::{log::Log, pool::Handle},
    fxhash::{FxHashMap, FxHashSet},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{BitMask, Collider, ColliderBuilder, ColliderShape, InteractionGroups},
        graph::Graph,
        node::{Node, NodeTrait, SyncContext},
        pivot::PivotBuilder,
        rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType},
    },
};

/// Colliders reach this many metres round an actor or a body, and as far as that goes in this many
/// seconds, up to a limit.
const NEARBY: f32 = 12.0;
const LOOKAHEAD: f32 = 0.25;
const FURTHEST: f32 = 100.0;

/// Those who stand in one cube of this many metres share one ball, and the balls in one of that many
/// share one search.
const GRAIN: f32 = 4.0;
const SEARCH_GRAIN: f32 = 32.0;

const MAX_COLLIDERS: usize = 20_000;

/// The components that the grass's node offers.
#[derive(Debug)]
pub(super) struct PlantBody {
    pub body: RigidBody,
    /// Its parent is the grass's node.
    pub collider: Collider,
}

impl PlantBody {
    pub fn new(graph: &mut Graph, grass: Handle<Node>) -> Self {
        // Only linking gives a node a parent.
        let child = PivotBuilder::new(BaseBuilder::new().with_name("Plants")).build(graph);
        graph.link_nodes(child, grass);
        let mut collider = ColliderBuilder::new(BaseBuilder::new()).build_collider();
        *collider = (*graph[child]).clone();
        graph.remove_node(child);
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_name("Plants"));
        Self { body: body.with_body_type(RigidBodyType::Static).build_rigid_body(), collider }
    }
}

#[derive(Default)]
pub(super) struct Colliders {
    /// Balls in world space that the game has asked for, and those round moving bodies.
    pub regions: Vec<ColliderRegion>,
    bodies: Vec<(Vec3, f32)>,
    standing: FxHashMap<(FieldId, PlantId), (Cylinder, Collider)>,
    /// The engine logs a line for each that it makes, so they are used again.
    spare: Vec<Collider>,
    has_warned: bool,
}

impl Colliders {
    pub fn follow(&mut self, bodies: &[&RigidBody]) {
        let moving = bodies.iter().filter(|it| it.body_type() != RigidBodyType::Static);
        let ball = |it: &&RigidBody| {
            (it.global_position(), (NEARBY + it.lin_vel().norm() * LOOKAHEAD).min(FURTHEST))
        };
        self.bodies.splice(.., moving.map(ball));
    }

    /// Gives physics the colliders that are wanted now.
    pub fn sync(
        &mut self,
        fields: Option<(&Fields, &Actors)>,
        own: &PlantBody,
        grass: Handle<Node>,
        ctx: &mut SyncContext,
    ) {
        own.body.sync_native(grass, ctx);
        let wanted = fields.map(|(fields, actors)| self.wanted(fields, actors)).unwrap_or_default();
        for (_, (_, mut collider)) in self.standing.extract_if(|key, _| !wanted.contains_key(key)) {
            collider.set_collision_groups(InteractionGroups::new(BitMask::none(), BitMask::none()));
            collider.sync_native(grass, ctx);
            self.spare.push(collider);
        }
        for (key, cylinder) in wanted {
            if self.standing.get(&key).is_some_and(|it| it.0 == cylinder) {
                continue;
            }
            let known = self.standing.remove(&key).map(|it| it.1).or_else(|| self.spare.pop());
            let mut collider = known.unwrap_or_else(|| own.collider.clone());
            collider
                .local_transform_mut()
                .set_position(cylinder.centre)
                .set_rotation(cylinder.rotation);
            collider.set_shape(ColliderShape::cylinder(cylinder.half_height, cylinder.radius));
            collider.set_collision_groups(InteractionGroups::default());
            collider.on_local_transform_changed(ctx);
            collider.sync_native(grass, ctx);
            self.standing.insert(key, (cylinder, collider));
        }
    }

    pub fn bytes(&self) -> usize {
        (self.standing.len() + self.spare.len()) * size_of::<(Cylinder, Collider)>()
    }

    fn wanted(
        &mut self,
        fields: &Fields,
        actors: &Actors,
    ) -> FxHashMap<(FieldId, PlantId), Cylinder> {
        if !fields.running.values().any(|it| it.has_colliders()) {
            return FxHashMap::default();
        }
        let near_actors =
            actors.pushes.iter().map(|it| (it.centre, (NEARBY + it.reach()).min(FURTHEST)));
        let mut searched = FxHashSet::default();
        let mut shared = |(centre, radius): (Vec3, f32)| {
            let (cube, steps) = ((centre / GRAIN).map(f32::round), (radius / GRAIN).ceil() + 1.0);
            let is_new = centre.norm().is_finite()
                && searched.insert((cube.map(f32::to_bits), steps.to_bits()));
            is_new.then_some((cube * GRAIN, steps * GRAIN))
        };
        let mut of_bodies: Vec<_> = self.bodies.iter().copied().filter_map(&mut shared).collect();
        let mut of_actors: Vec<_> = near_actors.filter_map(shared).collect();
        let cube = |it: &(Vec3, f32)| {
            <[i32; 3]>::from(it.0.map(|at| quick_floor(at / SEARCH_GRAIN + 0.5)))
        };
        of_bodies.sort_unstable_by_key(cube);
        of_actors.sort_unstable_by_key(cube);
        // Bodies come first, should there be too many.
        let searches = [&of_bodies, &of_actors].map(|it| it.chunk_by(|a, b| cube(a) == cube(b)));
        let searches: Vec<_> = searches.into_iter().flatten().collect();
        let regions: Vec<_> = self.regions.iter().map(|it| (it.centre, it.radius)).collect();
        let (mut wanted, mut is_full) = (FxHashMap::default(), false);
        wanted.reserve(self.standing.len());
        for field in fields.running.values().filter(|it| it.has_colliders()) {
            for balls in searches.iter().copied().chain(regions.chunks(1)) {
                field.colliders_near(balls, |plant, cylinder| {
                    is_full = wanted.len() >= MAX_COLLIDERS;
                    wanted.extend((!is_full).then_some(((field.id, plant), cylinder)));
                });
            }
        }
        if is_full && !std::mem::replace(&mut self.has_warned, true) {
            Log::warn(format!(
                "Plants have {MAX_COLLIDERS} colliders, the most at once, so some have none. Keep them in \
                 smaller regions, or set a dense species' Mesh > Collider to None."
            ));
        }
        wanted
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
