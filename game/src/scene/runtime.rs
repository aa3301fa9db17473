//! The steps of a frame: one update, then a draw for each camera and each of its shadow passes.

use super::{
    areas::Areas,
    colliders::Colliders,
    fields::Fields,
    found::SceneScripts,
    graphics::GraphicsState,
    squishables::Squishables,
    stand_ins::StandIns,
    stats::{GrassStats, Progress},
    surroundings::Surroundings,
    terrain_paint::TerrainPaint,
    weather::Weather,
    world::Sharing,
};
use crate::{
    dim2::{Nodes2d, WindSampler, World2d},
    field::FieldContext,
    ground::GeometryCache,
    interaction::{Events, FireContacts},
    model::ModelCache,
    render::{DrawStats, Renderer},
    scripts::Foliage2d,
    settings::SquishMode,
    timing::{Stage, Stopwatch},
};
use fyrox::{
    core::algebra::Vector2,
    renderer::bundle::RenderContext,
    scene::{graph::NodePool, node::Node, probe::ReflectionProbe},
};
use fyrox_grass_core::{
    layers::{time_of, MAX_TICK},
    math::Vec3,
    paint::PaintMap,
    wind::Ring,
};

/// All that is derived from a scene's scripts. Only [`saved_state`](Self::saved_state) is saved.
#[derive(Default)]
pub(super) struct Runtime {
    pub surroundings: Surroundings,
    pub fields: Fields,
    pub squishables: Squishables,
    pub colliders: Colliders,
    pub stand_ins: StandIns,
    pub world_2d: World2d,
    pub events: Events,
    pub fire_contacts: FireContacts,
    pub renderer: Renderer,
    pub graphics: GraphicsState,
    pub stopwatch: Stopwatch,
    pub has_run: bool,
    /// How far the game has shifted its origin upward, in all.
    pub origin_rise: f32,
    /// And along X and Z.
    pub origin_shift: Vector2<f64>,
    pub sharing: Sharing,

    /// Whether plants were still loading when the probes were last refreshed.
    was_loading: Option<bool>,
    progress: Progress,
    scripts: SceneScripts,
    areas: Areas,
    terrain_paint: TerrainPaint,
    geometry: GeometryCache,
    models: ModelCache,
}

impl Runtime {
    /// A copy with only the saved state.
    pub fn saved_state(&self) -> Self {
        let mut runtime = Self {
            origin_rise: self.origin_rise,
            origin_shift: self.origin_shift,
            ..Default::default()
        };
        runtime.fields.saved = self.fields.all_cuts();
        runtime.surroundings.climate.wetness = self.surroundings.climate.wetness;
        runtime.stand_ins = self.stand_ins.saved_state();
        runtime.world_2d.saved = self.world_2d.all_cuts();
        runtime
    }

    pub fn update(&mut self, nodes: &NodePool, dt: f32) {
        self.has_run = true;
        let origin_shift = self.origin_shift;
        let waiting = self.waiting();
        self.progress = self.progress.after(waiting);
        if waiting == 0 {
            self.renderer.end_loading();
        }
        self.graphics.is_followed = false;
        let Self {
            scripts,
            surroundings,
            fields,
            events,
            renderer,
            geometry,
            models,
            world_2d,
            stopwatch,
            ..
        } = self;
        stopwatch.start_update();
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };

        let now = (fields.saved.now + f64::from(dt)).min(time_of(MAX_TICK));
        let found = scripts.update(nodes);
        let field_scripts = scripts.fields.checked(&found.fields);
        let squishables = scripts.squishables.checked(&found.squishables);
        surroundings.update(&scripts.actors.checked(&found.actors), &found, nodes, dt);
        let species = field_scripts.iter().flat_map(|field| &field.checked.settings.species);
        let mut squishes = species
            .map(|it| &it.squish)
            .chain(squishables.iter().map(|it| &it.checked.settings.squish));
        if squishes.any(|it| *it.mode == SquishMode::History) {
            surroundings.actors.list_histories();
        }
        self.areas.update(
            &scripts.areas.checked(&found.areas),
            &field_scripts,
            scripts.fields.revision(),
        );
        surroundings.is_game = events.is_game();
        surroundings.climate.update(
            &found.climates,
            &surroundings.weather.wind,
            [fields.saved.now, now],
            events.is_game(),
        );
        world_2d.climate = surroundings.climate.present.unwrap_or_default();
        let (frame, is_game) = (&surroundings.frame(), surroundings.is_game);
        renderer.begin_update(frame, dt);
        stopwatch.lap(Stage::Read);

        events.rings.iter_mut().for_each(|ring| ring.age += dt);
        geometry.is_game = is_game;
        models
            .begin_update(is_game, renderer.is_drawing() && frame.quality.scatter_budget.is_some());
        let (actors, areas, origin_rise) = (frame.actors, &self.areas.tracker, self.origin_rise);
        let ctx = &mut FieldContext {
            nodes,
            actors,
            areas,
            climate: &world_2d.climate,
            geometry,
            models,
            events,
            stopwatch,
            origin_rise,
            origin_shift,
            now,
            dt,
        };
        fields.update(&field_scripts, ctx, |field| renderer.update_field(field, frame));
        fields.saved.now = now;
        renderer.ivies.update(&scripts.ivies.checked(&found.ivies));
        renderer.end_update();
        if is_game {
            fields.note_disabled(&found.disabled, origin_shift);
            actors.sweeps().for_each(|it| fields.defer_for_disabled(it));
        }
        geometry.sweep();

        self.colliders.track(&found, dt);
        stopwatch.lap(Stage::Ground);

        self.squishables.update(&squishables, nodes, actors, dt);
        stopwatch.lap(Stage::Squish);

        let air = WindSampler { wind: frame.wind, zones: &surroundings.weather.zones };
        let nodes_2d = Nodes2d {
            foliage: scripts.foliage.checked(&found.foliage),
            ripples: scripts.ripples.checked(&found.ripples),
            colliders: &found.colliders_2d,
            has_foliage: |it| it.has_script::<Foliage2d>(),
            disabled: found.disabled_foliage().collect(),
            now,
            origin_shift: Vector2::new(origin_shift.x, self.origin_rise.into()),
        };
        world_2d.update(&nodes_2d, nodes, actors, &air, dt, events);
        stopwatch.lap(Stage::Update2d);

        events.rings.retain(|ring| ring.force_field().is_some());
        let rings = events.rings.iter().rev().filter_map(Ring::force_field);
        surroundings.force_fields =
            surroundings.weather.zones.iter().copied().chain(rings).collect();
        self.stopwatch.lap(Stage::Trample);
        self.update_fire();
        self.stopwatch.lap(Stage::Fire);
        self.events.send_messages(nodes);
        self.tell_of_ripe_crops();
        self.follow_changes();
        self.stopwatch.lap(Stage::Trample);
    }

    /// Gives the scripts the paint and the plants of a state that was applied. Returns whether there were any.
    pub fn write_overrides(&mut self, nodes: &mut NodePool) -> bool {
        let edit_strip = |node: &mut Node, change: &mut dyn FnMut(&mut PaintMap)| {
            node.try_get_script_mut::<Foliage2d>()
                .into_iter()
                .for_each(|it| change(&mut it.paint.map));
        };
        self.fields.write_overrides(nodes) | self.world_2d.write_overrides(nodes, edit_strip)
    }

    pub fn paint_terrains(&mut self, nodes: &mut NodePool) {
        self.terrain_paint.update(nodes, &self.areas.tracker);
        self.stopwatch.lap(Stage::Ground);
    }

    /// The engine draws a scene once before its scripts start, and a probe may keep that picture. So
    /// it is refreshed when there are plants, again when the last of their files has loaded, and for as long as
    /// it lacks any.
    pub fn refresh_probes(&mut self, nodes: &mut NodePool) {
        let has_plants = || {
            self.fields.running.iter().any(|field| field.has_species())
                || self.world_2d.has_foliage()
        };
        let is_loading = || self.fields.running.iter().any(|field| field.is_loading);
        let is_due = self.was_loading.is_none_or(|was_loading| was_loading && !is_loading());
        let is_due = is_due && self.events.is_game() && has_plants();
        if is_due {
            self.was_loading = Some(is_loading());
        }
        if is_due || self.renderer.stats.probes_waiting > 0 {
            nodes.iter_mut().filter_map(|it| it.cast_mut()).for_each(ReflectionProbe::force_update);
        }
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.origin_rise += offset.y;
        self.origin_shift += offset.xz().cast::<f64>();
        self.surroundings.actors.shift(offset);
        self.surroundings.weather.wind.shift(offset);
        self.events.rings.iter_mut().for_each(|ring| ring.centre += offset);
        self.fields.shift_origin(offset);
        self.renderer.shift_origin(offset);
        self.colliders.shift_origin(offset);
        self.squishables.shift_origin(offset);
        self.world_2d.shift_origin(offset);
    }

    pub fn draw(&mut self, ctx: &mut RenderContext) {
        let Self { renderer, surroundings, .. } = self;
        renderer.stats.stopwatch.resume();
        if ctx.render_pass_name.as_str() == "GBuffer" {
            self.stand_ins.show(ctx.graph, &mut self.fields);
            renderer.begin_camera(
                &self.fields.running,
                &surroundings.frame(),
                &surroundings.probes,
                ctx,
            );
            let Weather { wind, zones, .. } = &surroundings.weather;
            renderer.draw_2d(&mut self.world_2d, &WindSampler { wind, zones }, ctx);
        }
        renderer.draw(&self.fields.running, &self.world_2d, &surroundings.frame(), ctx);
    }

    /// The pieces of work that the picture waits for.
    fn waiting(&self) -> usize {
        let DrawStats { camera, probes_waiting, .. } = &self.renderer.stats;
        let fields = self
            .fields
            .running
            .iter()
            .filter(|it| it.is_loading || it.surface_progress().is_some());
        camera.chunks_waiting
            + probes_waiting
            + self.renderer.ivies.waiting()
            + fields.count()
            + self.models.waiting()
    }

    pub fn stats(&self) -> GrassStats {
        let DrawStats { camera, stopwatch, chunks_grown, states_written, .. } =
            &self.renderer.stats;
        let stages = self.stopwatch.times + stopwatch.times;
        let fields: usize = self.fields.running.iter().map(|field| field.bytes()).sum();
        GrassStats {
            blades_drawn: camera.blades + camera.plants_2d,
            triangles: camera.triangles,
            chunks_waiting: self.waiting(),
            progress: self.progress.after(self.waiting()).share(),
            surface_progress: self
                .fields
                .running
                .iter()
                .filter_map(|it| it.surface_progress())
                .reduce(f32::min),
            draw_calls: camera.draw_calls,
            bytes: fields
                + self.fields.saved.bytes()
                + self.sharing.bytes()
                + self.world_2d.bytes()
                + self.geometry.bytes()
                + self.models.bytes()
                + self.colliders.bytes()
                + self.squishables.bytes()
                + self.scripts.bytes()
                + self.areas.tracker.snapshots.bytes()
                + self.surroundings.actors.bytes()
                + self.renderer.bytes(),
            cpu_time: stages.total(),
            scatter_time: self.stopwatch.scatter_total + stopwatch.scatter_total,
            chunks_built: *chunks_grown,
            chunks_marked: *states_written,
            colliders: self.colliders.count(),
            plants_awake: self.world_2d.plants_awake(),
            ripples: self.world_2d.ripples.waves.len(),
            stages,
        }
    }
}
