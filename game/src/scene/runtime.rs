//! The steps of a frame: one update, then a draw for each camera and each of its shadow passes.

use super::{
    areas::Areas, colliders::Colliders, fields::Fields, found::FoundNodes, inputs::ScriptReader,
    renderer::RendererState, squishables::Squishables, stats::GrassStats,
    surroundings::Surroundings,
};
use crate::{
    dim2::{Air, Nodes2d, World2d},
    field::FieldContext,
    ground::GeometryCache,
    interaction::{Events, Ring},
    math::{Vec2, Vec3},
    model::ModelCache,
    render::{Backdrop, CameraStats, Dots, DrawStats, RenderCache},
    scripts::Foliage2d,
    settings::SquishMode,
    state::CutsKey,
    timing::Stage,
    watch::{Role, Watch},
};
use fyrox::{
    renderer::bundle::RenderContext,
    scene::{graph::NodePool, probe::ReflectionProbe},
};

/// All that is derived from a scene's scripts. Only its cuts are saved.
#[derive(Default)]
pub(super) struct Runtime {
    pub surroundings: Surroundings,
    pub fields: Fields,
    pub squishables: Squishables,
    pub colliders: Colliders,
    pub world_2d: World2d,
    pub events: Events,
    pub cache: RenderCache,
    pub renderer: RendererState,
    pub has_run: bool,
    /// How far the game has shifted its origin upward, in all.
    pub origin_rise: f32,
    /// The places whose plants are kept ready, in world space.
    pub preloaded: Vec<Vec3>,
    /// Whether plants were still loading when the probes were last refreshed.
    was_loading: Option<bool>,
    pub watch: Watch,
    /// Whether the next update must look at every node.
    pub is_rescanning: bool,
    reader: ScriptReader,
    areas: Areas,
    geometry: GeometryCache,
    models: ModelCache,
    dots: Dots,
    backdrop: Backdrop,
    pub stats: DrawStats,
}

impl Runtime {
    /// A runtime that has only the cuts of this one.
    pub fn dormant(&self) -> Self {
        let mut runtime = Self { origin_rise: self.origin_rise, ..Default::default() };
        runtime.fields.saved = self.fields.all_cuts();
        runtime.world_2d.saved = self.world_2d.all_cuts();
        runtime
    }

    pub fn update(&mut self, nodes: &NodePool, dt: f32) {
        (self.has_run, self.renderer.is_followed) = (true, false);
        self.stats.stopwatch.start_update();
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        let found = self.read(nodes, dt);
        let Self { surroundings, fields, events, cache, geometry, models, world_2d, .. } = self;
        let (reader, watch, stopwatch) = (&self.reader, &self.watch, &mut self.stats.stopwatch);
        let field_scripts = reader.fields.checked(&found.fields);
        let species = field_scripts.iter().flat_map(|field| &field.checked.settings.species);
        let plants = found.squishables.iter().map(|(plant, _)| &plant.squish);
        if species.map(|it| &it.squish).chain(plants).any(|it| *it.mode == SquishMode::History) {
            surroundings.actors.list_histories();
        }
        let area_scripts = reader.areas.checked(&found.areas);
        self.areas.update(&area_scripts, watch.skipped(Role::Area), &reader.fields);
        cache.advance(dt, &surroundings.quality, watch.skipped(Role::Field).count > 0);
        stopwatch.lap(Stage::Read);

        let frame = &surroundings.frame();
        events.rings.iter_mut().for_each(|ring| ring.age += dt);
        let areas = self.areas.as_list();
        let ctx = &mut FieldContext {
            nodes,
            frame,
            areas,
            geometry,
            models,
            cache,
            events,
            stopwatch,
            origin_rise: self.origin_rise,
            dt,
        };
        fields.update(&field_scripts, watch.skipped(Role::Field), ctx);
        if events.is_game() {
            fields.note_disabled(&found.disabled);
            frame.actors.sweeps().for_each(|it| fields.defer_for_disabled(it));
        }
        if fields.running.is_empty() {
            cache.drop_spares();
        }
        geometry.sweep();
        models.sweep(events.is_game());
        self.colliders.follow(&found, dt);
        // Zones of wind come first, then the newest rings.
        events.rings.retain(|ring| ring.force_field().is_some());
        let rings = events.rings.iter().rev().filter_map(Ring::force_field);
        fields.feel(surroundings.weather.zones.iter().copied().chain(rings).collect());
        stopwatch.lap(Stage::Trample);

        let skipped = watch.skipped(Role::Squishable);
        self.squishables.update(&found.squishables, skipped, nodes, frame.actors, dt);
        self.dots.set(&frame.actors.dots);
        stopwatch.lap(Stage::Squish);

        let air = Air { wind: frame.wind, zones: &surroundings.weather.zones };
        let nodes_2d = Nodes2d {
            foliage: reader.foliage.checked(&found.foliage),
            skipped: watch.skipped(Role::Foliage),
            ripples: reader.ripples.checked(&found.ripples),
            colliders: &found.colliders_2d,
            disabled: found.disabled_foliage().collect(),
        };
        world_2d.update(&nodes_2d, nodes, frame.actors, &air, dt, events);
        let has_foliage = |(node, index): CutsKey| {
            index == 0 && nodes.try_borrow(node).is_ok_and(|it| it.has_script::<Foliage2d>())
        };
        world_2d.saved.sweep(has_foliage, |node| nodes.handle_from_index(node.index()) == node);
        stopwatch.lap(Stage::Update2d);

        self.watch.finish();
        events.send_messages(nodes);
        stopwatch.lap(Stage::Trample);
    }

    /// Finds the nodes that are due, follows the actors, and adds the resting nodes that those reach.
    fn read<'a>(&mut self, nodes: &'a NodePool, dt: f32) -> FoundNodes<'a> {
        let Self { watch, reader, surroundings, .. } = self;
        let takes_turns = !std::mem::take(&mut self.is_rescanning) && self.events.is_game();
        self.geometry.start_update(self.events.is_game(), takes_turns);
        let [level, upright]: [fn(Vec3) -> Vec2; 2] = [|it| it.xz(), |it| it.xy()];
        let resting = [
            (Role::Field, &self.fields.sleepers, level),
            (Role::Squishable, &self.squishables.sleepers, level),
            (Role::Foliage, &self.world_2d.sleepers, upright),
        ];
        let awake = resting.iter().flat_map(|it| it.1.awake()).chain(self.areas.awake());
        awake.for_each(|node| watch.attend(node));
        let mut found = FoundNodes::new(reader.actors.len());
        found.add(&watch.begin(nodes, takes_turns), watch);
        reader.read_actors(&found, watch);
        surroundings.update(&reader.actors.checked(&found.actors), &found, nodes, dt);

        let mut reached = Vec::new();
        for (role, sleepers, plan) in resting {
            let is_any = watch.skipped(role).count > 0;
            for path in surroundings.actors.paths(plan).take_while(|_| is_any) {
                sleepers.visit(path, |node, _| {
                    if watch.add(node) {
                        reached.push((node.index() as usize, &nodes[node]));
                    }
                });
            }
        }
        if !reached.is_empty() {
            found.add(&reached, watch);
            found.sort();
        }
        reader.read_others(&found, watch);
        found
    }

    /// The engine draws a scene once before its scripts start, and a probe may keep that picture. So
    /// it is refreshed when there are plants, and again when the last of their files has loaded.
    pub fn refresh_probes(&mut self, nodes: &mut NodePool) {
        let has_plants = || {
            self.fields.running.values().any(|field| field.has_species())
                || self.world_2d.has_foliage()
        };
        let is_loading = || self.fields.active().any(|field| field.is_loading);
        let is_due = self.was_loading.is_none_or(|was_loading| was_loading && !is_loading());
        if is_due && self.events.is_game() && has_plants() {
            self.was_loading = Some(is_loading());
            nodes.iter_mut().filter_map(|it| it.cast_mut()).for_each(ReflectionProbe::force_update);
        }
    }

    /// Moves all that is remembered in world space.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.origin_rise += offset.y;
        self.surroundings.actors.shift(offset);
        self.surroundings.weather.wind.shift(offset);
        self.events.rings.iter_mut().for_each(|ring| ring.centre += offset);
        self.fields.shift_origin(offset);
        self.is_rescanning = true;
        self.preloaded.iter_mut().for_each(|eye| *eye += offset);
        self.colliders.shift_origin(offset);
        self.squishables.shift_origin(offset);
        self.world_2d.shift_origin(offset);
    }

    pub fn draw(&mut self, ctx: &mut RenderContext) {
        let Self { cache, stats, .. } = self;
        stats.stopwatch.resume();
        if ctx.render_pass_name.as_str() == "GBuffer" {
            stats.stopwatch.start_camera();
            stats.camera = CameraStats::default();
            cache.begin_camera(ctx.observer_position, &self.surroundings.probes);
            cache.shaders.warm_up(ctx);
            self.dots.draw(ctx);
            let weather = &self.surroundings.weather;
            self.world_2d.draw(
                &Air { wind: &weather.wind, zones: &weather.zones },
                ctx,
                &mut stats.camera,
            );
            stats.stopwatch.lap(Stage::Draw2d);
        }
        if ctx.render_pass_name.as_str() == "PointShadow" && !self.fields.running.is_empty() {
            self.backdrop.draw(ctx);
        }
        cache.begin_pass(ctx.render_pass_name.as_str(), &self.surroundings.lighting);
        if cache.view.is_sound() {
            let frame = self.surroundings.frame();
            let (view, fields) = (cache.view, &mut self.fields);
            let beyond = if frame.quality.thinning { 0.0 } else { f32::INFINITY };
            let is_camera = ctx.render_pass_name.as_str() == "GBuffer" && !view.is_probe;
            for eye in self.preloaded.iter().filter(|_| is_camera) {
                // An orthographic view has no horizon to end at, so it keeps its shape and direction.
                let moved = || {
                    ctx.observer_position
                        .view_projection_matrix
                        .prepend_translation(&(view.eye - eye))
                };
                let to_clip = view.is_orthographic().then(moved);
                cache.view.eye = *eye;
                fields.wake_in_view(|it| cache.view.plan_seen(it + beyond, to_clip.as_ref()));
                fields.for_each_active(|it| it.preload(&frame, to_clip.as_ref(), cache, stats));
            }
            cache.view = view;
            let observer = ctx.observer_position;
            let to_clip = ctx.frustum.map(|_| observer.projection_matrix * observer.view_matrix);
            fields.wake_in_view(|it| view.plan_seen(it + beyond, to_clip.as_ref()));
            fields.for_each_active(|field| field.draw(&frame, cache, ctx, stats));
            if is_camera {
                cache.prepare_models(&frame.quality, &mut stats.stopwatch);
            }
        }
        cache.budget.count(stats.camera.blades + stats.camera.blades_withheld);
        stats.stopwatch.lap(Stage::Submit);
    }

    pub fn stats(&self) -> GrassStats {
        let DrawStats { camera, stopwatch, .. } = &self.stats;
        let fields: usize = self.fields.running.values().map(|field| field.bytes()).sum();
        GrassStats {
            blades_drawn: camera.blades + camera.plants_2d,
            triangles: camera.triangles,
            chunks_waiting: camera.chunks_waiting,
            surface_progress: self
                .fields
                .active()
                .filter_map(|it| it.surface_progress())
                .reduce(f32::min),
            draw_calls: camera.draw_calls,
            bytes: fields
                + self.world_2d.bytes()
                + self.geometry.bytes()
                + self.models.bytes()
                + self.colliders.bytes()
                + self.squishables.bytes()
                + self.watch.bytes()
                + self.fields.sleepers.bytes()
                + self.reader.bytes()
                + self.areas.bytes()
                + self.surroundings.actors.bytes()
                + self.cache.bytes(),
            cpu_time: stopwatch.times.total(),
            scatter_time: stopwatch.scatter_total,
            chunks_built: self.stats.chunks_grown,
            chunks_marked: self.stats.states_written,
            colliders: self.colliders.count(),
            plants_awake: self.world_2d.plants_awake(),
            ripples: self.world_2d.ripples.waves.len(),
            stages: stopwatch.times,
        }
    }
}
