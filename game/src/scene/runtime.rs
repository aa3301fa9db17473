//! The steps of a frame: one update, then a draw for each camera and each of its shadow passes.

use super::{
    areas::Areas, colliders::Colliders, fields::Fields, inputs::ScriptReader,
    renderer::RendererState, squishables::Squishables, stats::GrassStats,
    surroundings::Surroundings,
};
use crate::{
    dim2::{Air, World2d},
    field::FieldContext,
    ground::GeometryCache,
    interaction::{Events, Ring},
    math::Vec3,
    model::ModelCache,
    render::{Backdrop, CameraStats, Dots, DrawStats, RenderCache},
    scripts::Foliage2d,
    state::CutsKey,
    timing::Stage,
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
    /// The places whose plants are kept ready, in world space.
    pub preloaded: Vec<Vec3>,
    /// Whether plants were still loading when the probes were last refreshed.
    was_loading: Option<bool>,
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
        let mut runtime = Self::default();
        runtime.fields.saved = self.fields.all_cuts();
        runtime.world_2d.saved = self.world_2d.all_cuts();
        runtime
    }

    pub fn update(&mut self, nodes: &NodePool, dt: f32) {
        (self.has_run, self.renderer.is_followed) = (true, false);
        let Self { surroundings, fields, events, cache, geometry, models, world_2d, .. } = self;
        let stopwatch = &mut self.stats.stopwatch;
        stopwatch.start_update();
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        let inputs = self.reader.read(nodes);
        surroundings.update(&inputs, nodes, dt);
        self.areas.update(&inputs.areas, &inputs.fields);
        cache.advance(dt, &surroundings.quality);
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
            dt,
        };
        fields.update(&inputs.fields, ctx);
        if fields.running.is_empty() {
            cache.drop_spares();
        }
        geometry.sweep();
        models.sweep(events.is_game());
        self.colliders.follow(&inputs.bodies);
        // Zones of wind come first, then the newest rings.
        events.rings.retain(|ring| ring.flow().is_some());
        let rings = events.rings.iter().rev().filter_map(Ring::flow);
        let flows: Vec<_> = surroundings.weather.zones.iter().copied().chain(rings).collect();
        fields.running.values_mut().for_each(|field| field.feel(&flows));
        stopwatch.lap(Stage::Trample);

        self.squishables.update(&inputs.squishables, nodes, frame.actors, dt);
        self.dots.set(&frame.actors.dots);
        stopwatch.lap(Stage::Squish);

        let air = Air { wind: frame.wind, zones: &surroundings.weather.zones };
        world_2d.update(&inputs.nodes_2d, nodes, frame.actors, &air, dt, events);
        let has_foliage = |(node, index): CutsKey| {
            index == 0 && nodes.try_borrow(node).is_ok_and(|it| it.has_script::<Foliage2d>())
        };
        world_2d.saved.sweep(has_foliage, |node| nodes.is_valid_handle(node));
        stopwatch.lap(Stage::Update2d);

        events.send_messages(nodes);
        stopwatch.lap(Stage::Trample);
    }

    /// The engine draws a scene once before its scripts start, and a probe may keep that picture. So
    /// it is refreshed when there are plants, and again when the last of their files has loaded.
    pub fn refresh_probes(&mut self, nodes: &mut NodePool) {
        let has_plants = || {
            self.fields.running.values().any(|field| field.has_species())
                || self.world_2d.has_foliage()
        };
        let is_loading = || self.fields.running.values().any(|field| field.is_loading);
        let is_due = self.was_loading.is_none_or(|was_loading| was_loading && !is_loading());
        if is_due && self.events.is_game() && has_plants() {
            self.was_loading = Some(is_loading());
            nodes.iter_mut().filter_map(|it| it.cast_mut()).for_each(ReflectionProbe::force_update);
        }
    }

    /// Moves all that is remembered in world space.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.surroundings.actors.shift(offset);
        self.surroundings.weather.wind.shift(offset);
        self.events.rings.iter_mut().for_each(|ring| ring.centre += offset);
        self.fields.running.values_mut().for_each(|field| field.shift_origin(offset));
        self.preloaded.iter_mut().for_each(|eye| *eye += offset);
        self.colliders.regions.iter_mut().for_each(|it| it.centre += offset);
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
            let (view, fields) = (cache.view, &mut self.fields.running);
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
                fields
                    .values_mut()
                    .for_each(|it| it.preload(&frame, to_clip.as_ref(), cache, stats));
            }
            cache.view = view;
            fields.values_mut().for_each(|field| field.draw(&frame, cache, ctx, stats));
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
            draw_calls: camera.draw_calls,
            bytes: fields
                + self.world_2d.bytes()
                + self.geometry.bytes()
                + self.models.bytes()
                + self.colliders.bytes()
                + self.squishables.bytes()
                + self.reader.bytes()
                + self.areas.bytes()
                + self.surroundings.actors.bytes()
                + self.cache.bytes(),
            cpu_time: stopwatch.times.total(),
            scatter_time: stopwatch.scatter_total,
            chunks_built: self.stats.chunks_grown,
            chunks_marked: self.stats.states_written,
            plants_awake: self.world_2d.plants_awake(),
            ripples: self.world_2d.ripples.waves.len(),
            stages: stopwatch.times,
        }
    }
}
