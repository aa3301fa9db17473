//! Reads the scene's scripts each frame, and draws its fields.

use super::{
    crowd::Crowd,
    field::LiveField,
    flat::{Flat, FlatNodes},
    outcome::Outcome,
    saved_cuts::SavedCuts,
    squishables::Squishables,
    weather::Weather,
};
use crate::{
    math::Vec3,
    motion::Ring,
    render::{Dots, Drawn, Frame, Shared},
    surface::ShapeCache,
    DebugView, FieldId, GrassActor, GrassField, GrassQuality, GrassWind, Squishable,
};
use fyrox::{
    core::instant::Instant,
    renderer::bundle::RenderContext,
    scene::{dim2::collider::Collider, graph::NodePool, node::Node},
};
use std::{collections::BTreeMap, time::Duration};

/// What a scene's grass holds and costs. The figures of a frame are those of the last camera drawn.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GrassStats {
    /// Plants sent to the camera.
    pub blades_drawn: usize,
    /// Triangles of 3D plants, with those of shadows.
    pub triangles: usize,
    /// Draws, with those of shadows.
    pub draw_calls: usize,
    /// Memory, on the CPU and the GPU together.
    pub bytes: usize,
    /// The last update and the collection of draws, with any making of blades.
    pub cpu_time: Duration,
    /// All the time spent making blades so far.
    pub scatter_time: Duration,
    /// The chunks in view that are held back by the time budget, or still rising.
    pub chunks_waiting: usize,
    /// How many times so far a chunk has had blades made.
    pub chunks_built: usize,
    /// How many times so far a chunk has had its trails, cuts or crowd uploaded.
    pub chunks_marked: usize,
    /// The 2D plants that are moving or touched.
    pub plants_awake: usize,
    /// The ground ripples that are running.
    pub ripples: usize,
}

#[derive(Default)]
pub(super) struct State {
    pub fields: BTreeMap<FieldId, LiveField>,
    pub is_paused: bool,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    pub crowd: Crowd,
    pub squishables: Squishables,
    pub flat: Flat,
    pub outcome: Outcome,
    pub saved: SavedCuts,
    weather: Weather,
    dots: Dots,
    shapes: ShapeCache,
    shared: Shared,
    /// The camera whose passes are being drawn.
    eye: Vec3,
    drawn: Drawn,
    update_time: Duration,
    draw_time: Duration,
}

/// Borrows only what a [`Frame`] needs, which a method could not.
macro_rules! frame {
    ($state:ident) => {
        Frame {
            wind: &$state.weather.wind,
            actors: &$state.crowd.pushes,
            falloffs: &$state.crowd.falloffs,
            falloff_texture: $state.crowd.falloff_texture.as_ref(),
            sun: $state.weather.sun,
            quality: $state.quality,
            debug_view: $state.debug_view,
        }
    };
}

impl State {
    /// A state that has only the cuts of this one.
    pub fn dormant(&self) -> Self {
        let mut state = Self { saved: self.all_cuts(), ..Default::default() };
        state.flat.saved = self.flat.all_cuts();
        state
    }

    pub fn set_quality(&mut self, quality: GrassQuality) {
        if std::mem::replace(&mut self.quality, quality) != quality {
            self.shared.relief = Default::default();
        }
    }

    pub fn update(&mut self, nodes: &NodePool, dt: f32) {
        let start = Instant::now();
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        let (mut fields, mut winds, mut plants) = (Vec::new(), Vec::new(), Vec::new());
        let mut flat = FlatNodes::default();
        self.weather.sun = Default::default();
        self.crowd.begin_frame();
        for node in nodes.iter().filter(|node| node.is_globally_enabled()) {
            self.weather.consider_as_sun(node);
            flat.colliders.extend(node.cast::<Collider>());
            if node.script_count() > 0 {
                let scripts = node.try_get_scripts::<GrassField>().enumerate();
                fields.extend(
                    scripts.map(|(index, field)| {
                        (FieldId { node: node.handle(), index }, field, node)
                    }),
                );
                winds.extend(node.try_get_scripts::<GrassWind>().map(|wind| (wind, node)));
                plants.extend(node.try_get_script::<Squishable>().map(|plant| (plant, node)));
                flat.foliage.extend(node.try_get_script().map(|script| (script, node)));
                flat.ripples.extend(node.try_get_script().map(|script| (script, node)));
                for (index, actor) in node.try_get_scripts::<GrassActor>().enumerate() {
                    self.crowd.add(node, index, actor, nodes, dt);
                }
            }
        }
        self.crowd.end_frame();
        self.weather.follow_winds(&winds, if self.is_paused { 0.0 } else { dt });
        self.shared.clock.seconds += f64::from(dt);
        self.shared.pool.age(dt);
        self.shared.relief.update(self.quality.blade_budget);

        self.update_fields(&fields, nodes, dt);
        self.shapes.sweep();
        self.blow();
        self.squishables.update(&plants, nodes, &self.crowd, dt);
        self.flat.update(&flat, nodes, &self.crowd, &self.weather.wind, dt, &mut self.outcome);
        self.dots.set(&self.crowd.dots);
        self.outcome.send_messages(nodes);
        self.update_time = start.elapsed();
    }

    fn update_fields(
        &mut self,
        fields: &[(FieldId, &GrassField, &Node)],
        nodes: &NodePool,
        dt: f32,
    ) {
        self.outcome.rings.iter_mut().for_each(|ring| ring.age += dt);
        let mut earlier = std::mem::take(&mut self.fields);
        for &(id, script, node) in fields {
            let mut field = earlier.remove(&id).unwrap_or_else(|| {
                let start = Instant::now();
                let field = LiveField::new(
                    script,
                    node,
                    self.saved.by_field.remove(&id).unwrap_or_default(),
                );
                self.drawn.scatter_time += start.elapsed();
                field
            });
            let was_at = field.to_world;
            field.update(script, node, nodes, &mut self.shapes, &frame!(self), &mut self.shared);
            field.age(dt);
            field.follow_actors(id, &mut self.crowd, &was_at, dt, &mut self.outcome);
            self.fields.insert(id, field);
        }
        for (id, field) in earlier {
            self.outcome.tell_left(id, field.inside);
            self.saved.by_field.insert(id, field.cuts);
        }
        let exists = |id: &FieldId| {
            nodes
                .try_borrow(id.node)
                .is_ok_and(|node| node.try_get_scripts::<GrassField>().count() > id.index)
        };
        self.saved.by_field.retain(|id, cuts| !cuts.stamps.is_empty() && exists(id));
    }

    /// Adds the rings to the zones of wind, the newest first, and hands both to the fields.
    fn blow(&mut self) {
        self.outcome.rings.retain(|ring| ring.flow().is_some());
        let rings = self.outcome.rings.iter().rev().filter_map(Ring::flow);
        let flows: Vec<_> = self.weather.zones.iter().copied().chain(rings).collect();
        self.fields.values_mut().for_each(|field| field.feel(&flows));
    }

    /// The cuts of every field, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        saved.by_field.extend(self.fields.iter().map(|(id, field)| (*id, field.cuts.clone())));
        saved
    }

    pub fn draw(&mut self, ctx: &mut RenderContext) {
        let start = Instant::now();
        if ctx.render_pass_name.as_str() == "GBuffer" {
            self.eye = ctx.observer_position.translation;
            self.shared.begin_pass();
            (self.drawn.pass, self.drawn.plants_2d, self.draw_time) = Default::default();
            self.dots.draw(ctx);
            self.flat.draw(ctx, &mut self.drawn);
        }
        if self.eye.sum().is_finite() {
            for field in self.fields.values_mut() {
                field.draw(&frame!(self), self.eye, &mut self.shared, ctx, &mut self.drawn);
            }
        }
        self.shared.relief.count(self.drawn.pass.blades);
        self.draw_time += start.elapsed();
    }

    pub fn stats(&self) -> GrassStats {
        let fields: usize = self.fields.values().map(LiveField::bytes).sum();
        GrassStats {
            blades_drawn: self.drawn.pass.blades + self.drawn.plants_2d,
            triangles: self.drawn.pass.triangles,
            chunks_waiting: self.drawn.pass.chunks_waiting,
            draw_calls: self.drawn.pass.draw_calls,
            bytes: fields
                + self.flat.bytes()
                + self.shapes.bytes()
                + self.squishables.stand_ins.bytes()
                + 2 * self.shared.pool.bytes(),
            cpu_time: self.update_time + self.draw_time,
            scatter_time: self.drawn.scatter_time,
            chunks_built: self.drawn.chunks_grown,
            chunks_marked: self.drawn.marks_written,
            plants_awake: self.flat.plants_awake(),
            ripples: self.flat.ripples.waves.len(),
        }
    }
}
