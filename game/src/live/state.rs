//! Reads the scene's scripts each frame, and draws its fields.

use super::{crowd::Crowd, field::LiveField};
use crate::{
    math::Vec3,
    motion::Wind,
    notices::Notices,
    render::{self, Drawn, Frame, Shared, Sun},
    surface::ShapeCache,
    FieldId, GrassActor, GrassField, GrassWind,
};
use fyrox::{
    core::instant::Instant,
    renderer::{bundle::RenderContext, is_shadow_pass},
    scene::{graph::NodePool, light::directional::DirectionalLight, node::Node},
};
use std::{collections::BTreeMap, time::Duration};

/// The glow through a blade, for each unit of the sun's intensity.
const SUN_GLOW: f32 = 0.3;

/// What a scene's grass holds and costs. The figures of a frame are those of the last camera drawn.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GrassStats {
    /// Plants sent to the camera.
    pub blades_drawn: usize,
    /// Draws, with those of shadows.
    pub draw_calls: usize,
    /// Memory, on the CPU and the GPU together.
    pub bytes: usize,
    /// The last update and the collection of draws, with any making of blades.
    pub cpu_time: Duration,
    /// All the time spent making blades so far.
    pub scatter_time: Duration,
    /// How many times so far a chunk has had blades made.
    pub chunks_built: usize,
}

#[derive(Default)]
pub(super) struct State {
    pub fields: BTreeMap<FieldId, LiveField>,
    pub is_paused: bool,
    pub draws_every_blade: bool,
    wind: Wind,
    wind_notices: Notices,
    crowd: Crowd,
    sun: Sun,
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
            wind: &$state.wind,
            actors: &$state.crowd.pushes,
            falloffs: $state.crowd.falloff_texture.as_ref(),
            sun: $state.sun,
            is_thinned: !$state.draws_every_blade,
        }
    };
}

impl State {
    pub fn update(&mut self, nodes: &NodePool, dt: f32) {
        let start = Instant::now();
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        let (mut fields, mut winds) = (Vec::new(), Vec::new());
        self.sun = Sun::default();
        self.crowd.begin_frame();
        for node in nodes.iter().filter(|node| node.is_globally_enabled()) {
            self.consider_as_sun(node);
            if node.script_count() > 0 {
                let scripts = node.try_get_scripts::<GrassField>().enumerate();
                fields.extend(
                    scripts.map(|(index, field)| {
                        (FieldId { node: node.handle(), index }, field, node)
                    }),
                );
                winds.extend(node.try_get_scripts::<GrassWind>().map(|wind| (wind, node)));
                for (index, actor) in node.try_get_scripts::<GrassActor>().enumerate() {
                    self.crowd.add(node, index, actor);
                }
            }
        }
        self.crowd.end_frame();
        self.follow_wind(&winds, if self.is_paused { 0.0 } else { dt });
        self.shared.clock.seconds += f64::from(dt);
        self.shared.pool.age(dt);

        let mut earlier = std::mem::take(&mut self.fields);
        for (id, script, node) in fields {
            let mut field = earlier.remove(&id).unwrap_or_else(|| {
                let start = Instant::now();
                let field = LiveField::new(script);
                self.drawn.scatter_time += start.elapsed();
                field
            });
            field.update(script, node, nodes, &mut self.shapes, &frame!(self), &mut self.shared);
            self.fields.insert(id, field);
        }
        self.shapes.sweep();
        self.update_time = start.elapsed();
    }

    pub fn draw(&mut self, ctx: &mut RenderContext) {
        let start = Instant::now();
        if ctx.render_pass_name.as_str() == "GBuffer" {
            self.eye = ctx.observer_position.translation;
            self.shared.clock.passes += 1;
            (self.drawn.blades, self.drawn.draw_calls, self.draw_time) = (0, 0, Duration::ZERO);
        } else if !is_shadow_pass(ctx.render_pass_name) {
            // The editor's picking and outlines would see only the unplaced blades.
            return;
        }
        if self.eye.sum().is_finite() {
            for field in self.fields.values_mut() {
                field.draw(&frame!(self), self.eye, &mut self.shared, ctx, &mut self.drawn);
            }
        }
        self.draw_time += start.elapsed();
    }

    pub fn stats(&self) -> GrassStats {
        let fields: usize = self.fields.values().map(LiveField::bytes).sum();
        GrassStats {
            blades_drawn: self.drawn.blades,
            draw_calls: self.drawn.draw_calls,
            bytes: fields + self.shapes.bytes() + 2 * self.shared.pool.bytes(),
            cpu_time: self.update_time + self.draw_time,
            scatter_time: self.drawn.scatter_time,
            chunks_built: self.drawn.chunks_grown,
        }
    }

    fn consider_as_sun(&mut self, node: &Node) {
        let Some(light) = node.cast::<DirectionalLight>().filter(|_| node.global_visibility())
        else {
            return;
        };
        let light = light.base_light_ref();
        let strength = SUN_GLOW * light.intensity() * light.color().as_frgb().mean();
        if strength > self.sun.strength {
            let direction = node.up_vector().try_normalize(0.0).unwrap_or_default();
            self.sun = Sun { direction, strength };
        }
    }

    fn follow_wind(&mut self, winds: &[(&GrassWind, &Node)], dt: f32) {
        let mut problems = Vec::new();
        let settings =
            winds.first().map(|(wind, _)| wind.corrected(&mut problems)).unwrap_or_default();
        if let Some(cause) = settings.textured.texture.as_ref().and_then(render::failure_of) {
            problems.push(format!(
                "its texture could not be loaded ({cause}). Using the built-in one."
            ));
        }
        if let Some((_, other)) = winds.get(1) {
            problems.push(format!(
                "a scene has one wind, so the one on \"{}\" is ignored.",
                other.name()
            ));
        }
        self.wind_notices.publish(
            "Grass wind",
            winds.first().map_or("", |(_, node)| node.name()),
            problems,
        );
        self.wind.advance(settings, dt);
    }
}
