//! The steps of a frame: one update, then a draw for each camera and each of its shadow passes.

use super::{
    fields::Fields, inputs::ScriptReader, squishables::Squishables, stats::GrassStats,
    surroundings::Surroundings,
};
use crate::{
    dim2::World2d,
    field::{Field, FieldContext},
    ground::GeometryCache,
    interaction::{Events, Ring},
    render::{CameraStats, Dots, DrawStats, RenderCache},
    scripts::Foliage2d,
    settings::FieldId,
    timing::Stage,
};
use fyrox::{renderer::bundle::RenderContext, scene::graph::NodePool};

/// All that is derived from a scene's scripts. Only its cuts are saved.
#[derive(Default)]
pub(super) struct Runtime {
    pub surroundings: Surroundings,
    pub fields: Fields,
    pub squishables: Squishables,
    pub world_2d: World2d,
    pub events: Events,
    pub cache: RenderCache,
    reader: ScriptReader,
    geometry: GeometryCache,
    dots: Dots,
    stats: DrawStats,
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
        let Self { surroundings, fields, events, cache, geometry, world_2d, .. } = self;
        let stopwatch = &mut self.stats.stopwatch;
        stopwatch.start_update();
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        let inputs = self.reader.read(nodes);
        surroundings.update(&inputs, nodes, dt);
        cache.advance(dt, &surroundings.quality);
        stopwatch.lap(Stage::Read);

        let frame = &surroundings.frame();
        events.rings.iter_mut().for_each(|ring| ring.age += dt);
        let ctx = &mut FieldContext { nodes, frame, geometry, cache, events, stopwatch, dt };
        fields.update(&inputs.fields, ctx);
        geometry.sweep();
        // Zones of wind come first, then the newest rings.
        events.rings.retain(|ring| ring.flow().is_some());
        let rings = events.rings.iter().rev().filter_map(Ring::flow);
        let flows: Vec<_> = surroundings.weather.zones.iter().copied().chain(rings).collect();
        fields.running.values_mut().for_each(|field| field.feel(&flows));
        stopwatch.lap(Stage::Trample);

        self.squishables.update(&inputs.squishables, nodes, frame.actors, dt);
        self.dots.set(&frame.actors.dots);
        stopwatch.lap(Stage::Squish);

        world_2d.update(&inputs.nodes_2d, nodes, frame.actors, frame.wind, dt, events);
        let has_foliage =
            |id: FieldId| nodes.try_borrow(id.node).is_ok_and(|it| it.has_script::<Foliage2d>());
        world_2d.saved.sweep(has_foliage);
        stopwatch.lap(Stage::Update2d);

        events.send_messages(nodes);
        stopwatch.lap(Stage::Trample);
    }

    pub fn draw(&mut self, ctx: &mut RenderContext) {
        let Self { cache, stats, .. } = self;
        stats.stopwatch.resume();
        if ctx.render_pass_name.as_str() == "GBuffer" {
            stats.stopwatch.start_camera();
            stats.camera = CameraStats::default();
            cache.begin_camera(ctx.observer_position.translation);
            self.dots.draw(ctx);
            self.world_2d.draw(ctx, &mut stats.camera);
            stats.stopwatch.lap(Stage::Draw2d);
        }
        if cache.eye.sum().is_finite() {
            let frame = self.surroundings.frame();
            self.fields
                .running
                .values_mut()
                .for_each(|field| field.draw(&frame, cache, ctx, stats));
        }
        cache.budget.count(stats.camera.blades);
        stats.stopwatch.lap(Stage::Submit);
    }

    pub fn stats(&self) -> GrassStats {
        let DrawStats { camera, stopwatch, .. } = &self.stats;
        let fields: usize = self.fields.running.values().map(Field::bytes).sum();
        GrassStats {
            blades_drawn: camera.blades + camera.plants_2d,
            triangles: camera.triangles,
            chunks_waiting: camera.chunks_waiting,
            draw_calls: camera.draw_calls,
            bytes: fields
                + self.world_2d.bytes()
                + self.geometry.bytes()
                + self.squishables.meshes.bytes()
                + 2 * self.cache.pool.bytes(),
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
