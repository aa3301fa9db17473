//! Gives physics static colliders that no node of the graph has.
//!
//! The engine makes a collider only from a node, and saves every node of a graph. So these nodes are kept
//! in a pool of their own, and synchronised by hand. To physics each is the grass's own node, which offers
//! a collider and a static body as components, so that a game can look a hit up as any other.

use super::meshes::{mesh_of, triangle_count, Lod};
use crate::field::Solid;
use fyrox::{
    core::{algebra::Isometry3, log::Log, pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{
            BitMask, Collider, ColliderBuilder, ColliderShape, GeometrySource, InteractionGroups,
        },
        graph::{event::GraphEvent, physics::PhysicsWorld, Graph, NodePool},
        mesh::{
            surface::{SurfaceBuilder, SurfaceResource},
            MeshBuilder,
        },
        node::{Node, NodeTrait, SyncContext},
        rigidbody::{RigidBody, RigidBodyBuilder, RigidBodyType},
    },
};
use std::sync::mpsc::{self, Receiver};

/// The components that the grass's node offers.
pub(crate) struct PlantBody {
    pub body: RigidBody,
    /// Its parent is the grass's node.
    pub collider: Collider,
    /// Tells of a body that was added since the last update, before it has moved.
    pub(super) events: Receiver<GraphEvent>,
}

impl PlantBody {
    pub fn new(graph: &mut Graph, grass: Handle<Node>) -> Self {
        let base = || BaseBuilder::new().with_name("Plants");
        // Only linking sets a parent, but a clone of a linked node would report its every move to the graph.
        // Saving and reloading copies the parent alone.
        let child = ColliderBuilder::new(base()).build(graph);
        graph.link_nodes(child, grass);
        let (mut collider, mut saved) =
            (ColliderBuilder::new(base()).build_collider(), Visitor::new());
        let copied = graph[child].visit("Collider", &mut saved).and_then(|()| {
            collider
                .visit("Collider", &mut Visitor::load_from_memory(&saved.save_binary_to_vec()?)?)
        });
        Log::verify(copied);
        without_logging(|| graph.remove_node(child));
        let body =
            RigidBodyBuilder::new(base()).with_body_type(RigidBodyType::Static).build_rigid_body();
        let (sender, events) = mpsc::channel();
        graph.event_broadcaster.subscribe(sender);
        Self { body, collider, events }
    }
}

/// Some colliders on one static body. The engine can take a collider away only with its node, which is
/// over a kilobyte, or with its body.
pub(super) struct NativeBody {
    node: Node,
    /// The frame that its colliders were placed in.
    built_in: Isometry3<f32>,
}

#[derive(Default)]
pub(super) struct Native {
    /// Holds the body that is being built, under the grass's handle.
    nodes: NodePool,
    /// The engine takes a body out of physics only through a graph.
    graph: Option<Box<Graph>>,
}

/// The engine logs a line for each body and collider that it makes or removes.
fn without_logging<T>(work: impl FnOnce() -> T) -> T {
    let was_logging = Log::is_logging_info();
    Log::set_log_info(false);
    let result = work();
    Log::set_log_info(was_logging);
    result
}

impl Native {
    /// `to_world` is the frame of the solids. Hulls are triangle meshes too: the engine's only other way to a
    /// convex shape is a decomposition of its own, which takes a tenth of a second.
    pub fn add(
        &mut self,
        solids: &[Solid],
        lod: Lod,
        to_world: &Isometry3<f32>,
        own: &PlantBody,
        ctx: &mut SyncContext,
    ) -> Option<NativeBody> {
        let grass = own.collider.parent();
        self.nodes.spawn_at_handle(grass, Node::new(own.body.clone())).ok()?;
        let (mut colliders, mut meshes) = (Vec::new(), Vec::new());
        for solids in solids.chunks(if matches!(lod, Lod::Far) { solids.len() } else { 1 }) {
            let (first, mut collider) = (&solids[0], own.collider.clone());
            let mut place = Isometry3::from(first.centre);
            if triangle_count(first, lod) == 0 && matches!(lod, Lod::Near) {
                place.rotation = first.rotation;
                collider.set_shape(ColliderShape::cylinder(first.half_height, first.radius));
            } else {
                let surface = SurfaceBuilder::new(SurfaceResource::new_embedded(mesh_of(
                    solids,
                    lod,
                    first.centre,
                )));
                let mesh =
                    MeshBuilder::new(BaseBuilder::new()).with_surfaces(vec![surface.build()]);
                let mesh = self.nodes.spawn(mesh.build_node());
                meshes.push(mesh);
                collider.set_shape(ColliderShape::trimesh(vec![GeometrySource(mesh)]));
            }
            if matches!(lod, Lod::Far) {
                collider.set_solver_groups(InteractionGroups::new(BitMask(0), BitMask(0)));
            }
            let place = to_world * place;
            collider
                .local_transform_mut()
                .set_position(place.translation.vector)
                .set_rotation(place.rotation);
            colliders.push(collider);
        }
        let ctx = &mut SyncContext {
            nodes: &self.nodes,
            physics: ctx.physics,
            physics2d: ctx.physics2d,
            sound_context: ctx.sound_context,
            switches: None,
        };
        without_logging(|| {
            self.nodes[grass].sync_native(grass, ctx);
            colliders.iter().for_each(|it| it.sync_native(grass, ctx));
        });
        meshes.into_iter().for_each(|it| drop(self.nodes.free(it)));
        Some(NativeBody { node: self.nodes.free(grass), built_in: *to_world })
    }

    pub fn remove(&mut self, mut body: NativeBody, physics: &mut PhysicsWorld) {
        let graph = self.graph.get_or_insert_default();
        std::mem::swap(&mut graph.physics, physics);
        without_logging(|| body.node.on_removed_from_graph(graph));
        std::mem::swap(&mut graph.physics, physics);
    }
}

impl NativeBody {
    /// Takes its colliders to another frame. Returns false if it has turned too far since it was built: the
    /// engine finds a rotation by iteration, which fails toward a half turn.
    pub fn sync(&self, to_world: &Isometry3<f32>, ctx: &mut SyncContext) -> bool {
        let moved = to_world * self.built_in.inverse();
        let mut matrix = moved.to_homogeneous();
        // Force the move: the engine skips a matrix equal to the node's own, and ignores this element.
        matrix[(3, 3)] = 0.0;
        self.node.on_global_transform_changed(&matrix, ctx);
        moved.rotation.angle() < 1.0
    }
}
