use super::{
    colliders::PlantBody,
    fire_lights::update_fire_lights,
    registration::warn_unless_registered,
    runtime::Runtime,
    stand_ins::update_live_prefabs,
    stats::{GrassStats, SpeciesCost},
};
use crate::{
    dim2::FoliageView,
    engine::{Aabb, FormatGuard, TaggedDraws},
    error::GrassError,
    field::FieldView,
    interaction::{CropRipened, GrassMessage},
    scripts::GrassField,
    settings::{DebugView, FieldId, GrassQuality, Mount, SpeciesId},
    timing::Stage,
};
use fyrox::{
    core::{
        log::Log, pool::Handle, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*,
    },
    graph::{constructor::ConstructorProvider, SceneGraph},
    renderer::{bundle::RenderContext, is_shadow_pass},
    scene::{
        base::{Base, BaseBuilder, LevelOfDetail, LodGroup},
        graph::{Graph, GraphUpdateSwitches},
        node::{
            constructor::NodeConstructor, Node, NodeTrait, RdcControlFlow, SyncContext,
            UpdateContext,
        },
    },
    script::ScriptContext,
};
use fyrox_grass_core::{
    climate::Wetness,
    layers::{time_of, MAX_TICK},
    math::Vec3,
};
use std::{
    any::{Any, TypeId},
    cell::{Ref, RefCell, RefMut},
    fmt,
    ops::{Deref, DerefMut},
    sync::atomic::{AtomicU32, Ordering},
};

const MAX_PRELOADED: usize = 8;

/// Where the grass was last found, in any graph.
static LAST_FOUND: AtomicU32 = AtomicU32::new(0);

/// The node that moves and draws all the grass of a scene, and answers questions about it.
///
/// The first field, bush, 2D plant or ripple to run adds it. It saves what has happened in play, and one
/// that a save-game brings back is taken up again. Disabling it stops all grass work.
#[derive(Clone, Debug, Default, Reflect, TypeUuidProvider)]
#[type_uuid(id = "f0c6a55e-9a55-4d03-8003-67616d650003")]
#[reflect(derived_type = "Node")]
pub struct GrassScene {
    base: Base,
    #[reflect(hidden)]
    running: Running,
}

#[derive(Default)]
struct Running {
    /// Off in a node that was loaded or copied, so that a scene never draws its grass twice.
    is_on: bool,
    runtime: Box<RefCell<Runtime>>,
    /// Once a game has plants with colliders.
    body: Option<Box<PlantBody>>,
}

impl Clone for Running {
    fn clone(&self) -> Self {
        Self {
            is_on: false,
            runtime: Box::new(self.runtime.borrow().saved_state().into()),
            body: None,
        }
    }
}

impl fmt::Debug for Running {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.is_on)
    }
}

impl GrassScene {
    /// Its type in the save-games of formats 1 and 2.
    pub(crate) const EARLIER_TYPE: Uuid = uuid!("84d6b2e9-3f17-4a0c-9c58-e5b7a1f2c605");

    /// The running grass of a graph. In a game that has some, this takes no search.
    pub fn find(graph: &Graph) -> Option<&Self> {
        let running = |node: Handle<Node>| {
            graph.try_get_node(node).ok()?.cast::<Self>().filter(|grass| grass.running.is_on)
        };
        running(graph.handle_from_index(LAST_FOUND.load(Ordering::Relaxed))).or_else(|| {
            // It keeps itself last, so only what was added since the last update comes after it.
            let newest_first =
                graph.try_get_node(graph.root()).ok()?.children().iter().rev().copied();
            let found =
                newest_first.chain(graph.pair_iter().map(|(node, _)| node)).find_map(running)?;
            LAST_FOUND.store(found.handle().index(), Ordering::Relaxed);
            Some(found)
        })
    }

    /// The running grass of a graph.
    pub fn find_mut(graph: &mut Graph) -> Option<&mut Self> {
        let handle = Self::find(graph)?.handle();
        graph[handle].cast_mut()
    }

    /// The grass of a graph, which is started if no script has done so yet. It can be cut and
    /// asked at once.
    pub fn of(graph: &mut Graph) -> &mut Self {
        let grass = Self::started(graph);
        if !std::mem::replace(&mut grass.runtime_mut().has_run, true) {
            let node_overrides = Some([grass.handle()].into_iter().collect());
            GrassField::fit_new_fields(graph);
            let (physics, physics2d, delete_dead_nodes) = (false, false, false);
            let alone = GraphUpdateSwitches {
                node_overrides,
                physics,
                physics2d,
                delete_dead_nodes,
                ..Default::default()
            };
            graph.update([1.0; 2].into(), 0.0, alone);
        }
        Self::started(graph)
    }

    fn started(graph: &mut Graph) -> &mut Self {
        let handle = Self::start(graph, graph.root());
        graph[handle].cast_mut().expect("that node is the grass")
    }

    /// Starts the grass of a graph whose scripts do not run, as in a tool, with a new node under
    /// `parent`. Returns the node that is running, which may be an earlier one.
    pub fn start(graph: &mut Graph, parent: Handle<Node>) -> Handle<Node> {
        if let Some(running) = Self::find(graph).map(|grass| grass.handle()) {
            Self::keep_last(graph, running);
            return running;
        }
        if let Some(saved) = graph.pair_iter_mut().find_map(|(_, node)| node.cast_mut::<Self>()) {
            saved.running.is_on = true;
            return saved.handle();
        }
        warn_unless_registered();
        let base = BaseBuilder::new().with_name("Grass").build_base();
        let running = Running { is_on: true, ..Default::default() };
        let handle = graph.add_node(Node::new(Self { base, running }));
        graph.link_nodes(handle, parent);
        handle
    }

    /// It bends sprites after they have drawn themselves, so its branch must come after theirs.
    fn keep_last(graph: &mut Graph, handle: Handle<Node>) {
        let (root, parent) = (graph.root(), graph[handle].parent());
        let branch = if parent == root { handle } else { parent };
        let is_late = graph[root].children().last() == Some(&branch);
        if !is_late && graph.try_get_node(branch).is_ok_and(|branch| branch.parent() == root) {
            graph.link_nodes(branch, root);
        }
    }

    /// What the scripts do in a game: keep the grass running, and let it send messages.
    pub(crate) fn run_in_game(ctx: &mut ScriptContext) {
        warn_unless_registered();
        let grass = Self::started(&mut ctx.scene.graph);
        let (handle, events) = (grass.handle(), &mut grass.runtime_mut().events);
        if !events.is_game() {
            events.sender = Some(ctx.message_sender.clone());
            // The engine logs a warning for each message of a type that has no subscriber.
            ctx.message_dispatcher.subscribe_to::<GrassMessage>(handle);
            ctx.message_dispatcher.subscribe_to::<CropRipened>(handle);
        }
        // Thousands of scripts may call this in one update.
        if !std::mem::replace(&mut grass.runtime_mut().graphics.is_followed, true) {
            let lacks_body = grass.running.body.is_none()
                && grass.runtime().fields.running.iter().any(|it| it.has_colliders());
            if lacks_body {
                let body = PlantBody::new(&mut ctx.scene.graph, handle);
                Self::started(&mut ctx.scene.graph).running.body = Some(body.into());
            }
            Self::follow_renderer(ctx.scene, ctx.graphics_context);
            update_live_prefabs(ctx.scene);
            update_fire_lights(&mut ctx.scene.graph, handle);
        }
    }

    /// Called as each script starts, so it must be cheap: there may be thousands.
    pub(crate) fn notice_script(ctx: &mut ScriptContext) {
        warn_unless_registered();
        FormatGuard::add_to(&mut ctx.scene.graph);
    }

    /// Assigns a field's cut identity and its mount.
    pub(crate) fn identify(field: &mut GrassField, ctx: &mut ScriptContext) {
        let node = &ctx.scene.graph[ctx.handle];
        let is_field =
            |slot: &usize| node.script(*slot).is_some_and(|it| it.cast::<GrassField>().is_some());
        let id =
            FieldId { node: ctx.handle, index: (0..ctx.script_index).filter(is_field).count() };
        let others: Vec<_> =
            node.try_get_scripts::<GrassField>().filter_map(|it| it.identity).collect();
        let fields = &mut Self::started(&mut ctx.scene.graph).runtime_mut().fields;
        field.identity = Some(fields.identify(id, field.identity, &others));
        let graph = &ctx.scene.graph;
        let first = field.surfaces.iter().find(|it| graph.is_valid_handle(**it));
        field.mount = first.filter(|_| field.placement.is_surface()).and_then(|surface| {
            let kept = field.mount.filter(|it| it.surface == *surface);
            kept.or(Some(Mount::new(graph, ctx.handle, *surface))).filter(Mount::is_finite)
        });
    }

    /// A field as it stood at the last update; `None` if it was absent or disabled then.
    pub fn field(&self, id: impl Into<FieldId>) -> Option<FieldView<'_>> {
        Ref::filter_map(self.runtime(), |runtime| runtime.fields.get(id.into())).ok().map(FieldView)
    }

    /// The 2D foliage of a node as it stood at the last update; `None` if it was absent or
    /// disabled then.
    pub fn foliage(&self, node: Handle<Node>) -> Option<FoliageView<'_>> {
        FoliageView::new(Ref::map(self.runtime(), |runtime| &runtime.world_2d), node)
    }

    /// What the grass holds and costs.
    pub fn stats(&self) -> GrassStats {
        self.runtime().stats()
    }

    /// Holds the wind still. Edits and actors still show.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.runtime_mut().surroundings.is_paused = is_paused;
    }

    /// How much it may cost.
    pub fn quality(&self) -> GrassQuality {
        self.runtime().surroundings.quality
    }

    /// Takes effect at the next update. A blade budget out of range is brought into it. Quality
    /// is the player's choice, so it is not saved with the scene.
    pub fn set_quality(&mut self, quality: GrassQuality) {
        let (least, most) = GrassQuality::BLADE_BUDGETS.into_inner();
        let blade_budget = quality.blade_budget.clamp(least, most);
        let (quality, runtime) = (GrassQuality { blade_budget, ..quality }, self.runtime_mut());
        if std::mem::replace(&mut runtime.surroundings.quality, quality) != quality {
            runtime.renderer.reset_budget();
        }
    }

    /// Keeps the plants that a camera would see from each of these places ready, in all directions,
    /// until the next call. An orthographic camera is taken to keep its direction. They are made when
    /// the time budget is not needed for what is in view, and are whole
    /// when [`GrassStats::chunks_waiting`] is 0. Fails for more than 8, or one that is not a number.
    pub fn preload(&mut self, eyes: &[Vec3]) -> Result<(), GrassError> {
        if eyes.len() > MAX_PRELOADED {
            let count = eyes.len();
            return Err(GrassError::new(format!(
                "{MAX_PRELOADED} places can be preloaded, and not {count}."
            )));
        }
        if let Some(eye) = eyes.iter().find(|eye| !eye.norm().is_finite()) {
            return Err(GrassError::new(format!(
                "{eye:?} cannot be preloaded, as it is not a place."
            )));
        }
        eyes.clone_into(&mut self.runtime_mut().renderer.preloaded);
        Ok(())
    }

    /// Bakes the levels of detail and the impostors of every model that its fields had at the last update, and
    /// writes them to `data/grass-bakes`, where a game finds them. It blocks. The editor does this by itself.
    pub fn store_bakes(&self) -> Result<(), GrassError> {
        self.runtime().renderer.models.store()
    }

    /// Has a tool do as [`store_bakes`](Self::store_bakes) does, in the background while the scene is drawn.
    pub fn set_storing_bakes(&mut self, is_storing: bool) {
        self.runtime_mut().renderer.models.set_storing(is_storing);
    }

    /// Colours the plants by how they are drawn.
    pub fn set_debug_view(&mut self, view: DebugView) {
        self.runtime_mut().surroundings.debug_view = view;
    }

    /// What a species costs in the last view, in all the fields that have it.
    pub fn cost_of(&self, species: SpeciesId) -> SpeciesCost {
        let mut cost = SpeciesCost::default();
        for (_, draws, triangles) in
            self.runtime().renderer.stats.by_species.iter().filter(|it| it.0 == species)
        {
            cost.draw_calls += draws;
            cost.triangles += triangles;
        }
        cost
    }

    /// Draws all of a running field's species but these, as a tool does to show one alone. It
    /// changes no answer to the game, and is not saved.
    pub fn hide_species(&mut self, field: impl Into<FieldId>, species: &[SpeciesId]) {
        if let Some(field) = self.runtime_mut().fields.get_mut(field.into()) {
            species.clone_into(&mut field.hidden);
        }
    }

    pub(super) fn runtime(&self) -> Ref<'_, Runtime> {
        self.running.runtime.borrow()
    }

    pub(super) fn runtime_in_place(&self) -> RefMut<'_, Runtime> {
        self.running.runtime.borrow_mut()
    }

    pub(super) fn runtime_mut(&mut self) -> &mut Runtime {
        self.running.runtime.get_mut()
    }

    /// Keeps the engine from drawing the plants that are drawn squished, without changing their nodes:
    /// it skips whatever any node lists in a level of detail that is out of range.
    fn hide_pressed_plants(&mut self) {
        let hidden: Vec<_> =
            self.runtime_mut().squishables.meshes.pressed.keys().copied().collect();
        let levels = (!hidden.is_empty()).then(|| vec![LevelOfDetail::new(1.0, 1.0, hidden)]);
        self.base.set_lod_group(levels.map(|levels| LodGroup { levels }));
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
        let hiding = self.base.set_lod_group(None);
        self.base.visit("Base", &mut region)?;
        self.base.set_lod_group(hiding);

        let Runtime {
            mut fields,
            mut world_2d,
            mut origin_rise,
            mut origin_shift,
            mut stand_ins,
            surroundings,
            ..
        } = self.runtime_mut().saved_state();
        // Formats 1 and 2 have none of these.
        stand_ins.visit("StandIns", &mut region).ok();
        origin_rise.visit("OriginRise", &mut region).ok();
        origin_shift.visit("OriginShift", &mut region).ok();
        let Wetness { start, mut since, rain, drying } = surroundings.climate.wetness;
        let mut wetness = Vec3::new(start, rain, drying);
        wetness.visit("Wetness", &mut region).and(since.visit("WetSince", &mut region)).ok();
        let mut now = fields.saved.now;
        now.visit("Time", &mut region).ok();
        fields.saved.now = if (0.0..=time_of(MAX_TICK)).contains(&now) { now } else { 0.0 };
        world_2d.saved.now = fields.saved.now;
        let visited = fields
            .saved
            .visit("Cuts", &mut region)
            .and(world_2d.saved.visit("FoliageCuts", &mut region));
        if !region.is_reading() {
            return visited;
        }
        // An error here would fail the whole scene.
        visited.unwrap_or_else(|error| {
            Log::warn(format!("The saved cuts of the grass are unreadable: {error}"))
        });
        let runtime = self.runtime_mut();
        (runtime.fields.saved, runtime.world_2d.saved) = (fields.saved, world_2d.saved);
        runtime.stand_ins = stand_ins;
        let wetness = Wetness { start: wetness.x, since, rain: wetness.y, drying: wetness.z };
        runtime.surroundings.climate.wetness =
            Some(wetness).filter(Wetness::is_valid).unwrap_or_default();
        runtime.origin_shift = origin_shift.map(|it| if it.is_finite() { it } else { 0.0 });
        runtime.origin_rise = if origin_rise.is_finite() { origin_rise } else { 0.0 };
        Ok(())
    }
}

impl ComponentProvider for GrassScene {
    fn query_component_ref(&self, wanted: TypeId) -> Option<&dyn Any> {
        let own = self.running.body.iter().flat_map(|it| [&it.body as &dyn Any, &it.collider]);
        own.chain([self as &dyn Any]).find(|it| (**it).type_id() == wanted)
    }

    fn query_component_mut(&mut self, wanted: TypeId) -> Option<&mut dyn Any> {
        if wanted == TypeId::of::<Self>() {
            return Some(self);
        }
        let mut own = self
            .running
            .body
            .iter_mut()
            .flat_map(|it| [&mut it.body as &mut dyn Any, &mut it.collider]);
        own.find(|it| (**it).type_id() == wanted)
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

    // Occlusion culling spares a node whose bounds hold the camera.
    fn world_bounding_box(&self) -> Aabb {
        match self.running.runtime.try_borrow().is_ok_and(|it| it.graphics.culls_occluded) {
            true => Aabb::from_min_max(Vec3::repeat(-1e7), Vec3::repeat(1e7)),
            false => Aabb::collapsed(),
        }
    }

    fn id(&self) -> Uuid {
        Self::type_uuid()
    }

    fn sync_native(&self, _: Handle<Node>, ctx: &mut SyncContext) {
        let Some(body) = &self.running.body else { return };
        let Runtime { colliders, fields, surroundings, stopwatch, .. } =
            &mut *self.runtime_in_place();
        stopwatch.resume();
        match self.is_globally_enabled() {
            true => colliders.sync(fields, &surroundings.actors, body, ctx),
            false => colliders.pause(body, ctx.physics),
        }
        stopwatch.lap_alone(Stage::Colliders);
    }

    fn on_removed_from_graph(&mut self, graph: &mut Graph) {
        self.running.body = None;
        std::mem::take(&mut self.runtime_mut().colliders).clear(&mut graph.physics);
    }

    fn update(&mut self, ctx: &mut UpdateContext) {
        if self.running.is_on {
            self.runtime_mut().surroundings.scene_rows = ctx.frame_size.y;
            self.runtime_mut().write_overrides(ctx.nodes);
            self.runtime_mut().update(ctx.nodes, ctx.dt);
            // A field that has just started may have found a state waiting for it.
            if self.runtime_mut().write_overrides(ctx.nodes) {
                self.runtime_mut().update(ctx.nodes, 0.0);
            }
            self.runtime_mut().paint_terrains(ctx.nodes);
            self.runtime_mut().fields.tell_scripts(ctx.nodes);
            self.runtime_mut().refresh_probes(ctx.nodes);
            let Runtime { stand_ins, fields, .. } = self.runtime_mut();
            stand_ins.update(ctx.nodes, fields);
        }
        self.hide_pressed_plants();
    }

    fn collect_render_data(&self, ctx: &mut RenderContext) -> RdcControlFlow {
        // The editor's picking and outlines would see only unplaced blades.
        if ctx.render_pass_name.as_str() == "GBuffer" || is_shadow_pass(ctx.render_pass_name) {
            // It is already borrowed if this node has been moved under a squished plant.
            let Ok(mut runtime) = self.running.runtime.try_borrow_mut() else {
                return RdcControlFlow::Continue;
            };
            runtime.squishables.meshes.draw(self.is_globally_enabled(), ctx);
            if self.running.is_on && self.is_globally_enabled() && self.global_visibility() {
                let storage = &mut TaggedDraws { inner: ctx.storage, node: self.handle() };
                runtime.draw(&mut RenderContext {
                    storage,
                    dynamic_surface_cache: ctx.dynamic_surface_cache,
                    ..*ctx
                });
            }
        }
        RdcControlFlow::Continue
    }
}
