use super::{state::State, FieldView, GrassStats};
use crate::{math::Aabb, FieldId};
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    graph::{constructor::ConstructorProvider, SceneGraph},
    renderer::bundle::RenderContext,
    scene::{
        base::{Base, BaseBuilder},
        graph::Graph,
        node::{constructor::NodeConstructor, Node, NodeTrait, RdcControlFlow, UpdateContext},
    },
};
use std::{
    cell::{Ref, RefCell},
    fmt,
    ops::{Deref, DerefMut},
};

/// The node that moves and draws all the grass of a scene, and answers questions about it.
///
/// The first [`GrassField`](crate::GrassField) to run adds it. It holds nothing that is saved: one
/// that a save-game brings back is taken up again. Disabling it stops all grass work.
#[derive(Clone, Debug, Default, Reflect, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "84d6b2e9-3f17-4a0c-9c58-e5b7a1f2c605")]
#[reflect(derived_type = "Node")]
pub struct GrassScene {
    base: Base,
    #[reflect(hidden)]
    running: Running,
}

/// Empty in a node that was loaded or copied, so that a scene never draws its grass twice.
#[derive(Default)]
struct Running(Option<Box<RefCell<State>>>);

impl Clone for Running {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl fmt::Debug for Running {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.is_some())
    }
}

impl GrassScene {
    /// The running grass of a graph. This searches the graph.
    pub fn find(graph: &Graph) -> Option<&Self> {
        graph
            .linear_iter()
            .filter_map(|node| node.cast::<Self>())
            .find(|grass| grass.running.0.is_some())
    }

    /// The running grass of a graph. This searches the graph.
    pub fn find_mut(graph: &mut Graph) -> Option<&mut Self> {
        let handle = Self::find(graph)?.handle();
        graph[handle].cast_mut()
    }

    /// Starts the grass of a graph whose scripts do not run, as in a tool, with a new node under
    /// `parent`. Returns the node that is running, which may be an earlier one.
    pub fn start(graph: &mut Graph, parent: Handle<Node>) -> Handle<Node> {
        if let Some(running) = Self::find(graph) {
            return running.handle();
        }
        let base = BaseBuilder::new().with_name("Grass").build_base();
        let handle =
            graph.add_node(Node::new(Self { base, running: Running(Some(Box::default())) }));
        graph.link_nodes(handle, parent);
        handle
    }

    /// Returns the running node, which spares the next call a search as its `known`.
    pub(crate) fn ensure_running(graph: &mut Graph, known: Handle<Node>) -> Handle<Node> {
        let grass = graph.try_get_node(known).ok().and_then(|node| node.cast::<Self>());
        if grass.is_some_and(|grass| grass.running.0.is_some()) {
            return known;
        }
        if Self::find(graph).is_none() {
            if let Some(saved) = graph.pair_iter_mut().find_map(|(_, node)| node.cast_mut::<Self>())
            {
                saved.running = Running(Some(Box::default()));
            }
        }
        Self::start(graph, graph.root())
    }

    /// A field as it stood at the last update; `None` if it was absent or disabled then.
    pub fn field(&self, id: impl Into<FieldId>) -> Option<FieldView<'_>> {
        let state = self.running.0.as_ref()?.borrow();
        Ref::filter_map(state, |state| state.fields.get(&id.into())).ok().map(FieldView)
    }

    /// What the grass holds and costs.
    pub fn stats(&self) -> GrassStats {
        self.running.0.as_ref().map(|state| state.borrow().stats()).unwrap_or_default()
    }

    /// Holds the wind still. Edits and actors still show.
    pub fn set_paused(&mut self, is_paused: bool) {
        if let Some(state) = self.state_mut() {
            state.is_paused = is_paused;
        }
    }

    /// Turned off, every plant is drawn at every distance, whatever that costs. For checking
    /// pictures.
    pub fn set_thinning(&mut self, is_on: bool) {
        if let Some(state) = self.state_mut() {
            state.draws_every_blade = !is_on;
        }
    }

    fn state_mut(&mut self) -> Option<&mut State> {
        self.running.0.as_deref_mut().map(RefCell::get_mut)
    }
}

impl Deref for GrassScene {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.base
    }
}

impl DerefMut for GrassScene {
    fn deref_mut(&mut self) -> &mut Base {
        &mut self.base
    }
}

impl Visit for GrassScene {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut region = visitor.enter_region(name)?;
        self.base.visit("Base", &mut region)
    }
}

impl ConstructorProvider<Node, Graph> for GrassScene {
    fn constructor() -> NodeConstructor {
        NodeConstructor::new::<Self>()
    }
}

impl NodeTrait for GrassScene {
    // Without bounds, it stays out of the editor's picking and framing.
    fn local_bounding_box(&self) -> Aabb {
        Aabb::collapsed()
    }

    fn world_bounding_box(&self) -> Aabb {
        Aabb::collapsed()
    }

    fn id(&self) -> Uuid {
        Self::type_uuid()
    }

    fn update(&mut self, ctx: &mut UpdateContext) {
        if let Some(state) = self.state_mut() {
            state.update(ctx.nodes, ctx.dt);
        }
    }

    fn collect_render_data(&self, ctx: &mut RenderContext) -> RdcControlFlow {
        if let Some(state) = self
            .running
            .0
            .as_ref()
            .filter(|_| self.is_globally_enabled() && self.global_visibility())
        {
            state.borrow_mut().draw(ctx);
        }
        RdcControlFlow::Continue
    }
}
