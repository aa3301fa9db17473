//! A scene's renderer: the passes of a frame, over blades, models and 2D plants.

use super::{
    blades::BladeLibrary,
    cover::CoverRenderer,
    debug_dots::DebugDots,
    dim2::FoliageRenderer,
    field_renderer::{FieldBounds, FieldRenderer, Libraries},
    models::{Ivies, ModelPass, ModelRenderer, PassShape},
    particles::ParticleRenderer,
    screen::{ScreenInputs, ScreenRenderer},
    shared::{CameraStats, DrawStats, Frame, RenderState, TimeLimits, TURN_UPDATES},
};
use crate::{
    dim2::{WindSampler, World2d},
    engine::{share_a_layer, FarDepthClear, RenderTargets, WarmUp},
    field::Field,
    settings::GrassQuality,
    state::CutsKey,
    timing::Stage,
};
use fyrox::{
    graphics::error::FrameworkError,
    material::shader::{ShaderResource, ShaderResourceExtension},
    renderer::{
        bundle::RenderContext, is_shadow_pass, RenderPassStatistics, SceneRenderPassContext,
    },
};
use fyrox_grass_core::{frame_map::FrameMap, math::Vec3};

/// Scratch buffers are freed this often, so that a crowd that has gone leaves no memory behind.
const KEEP_LISTS_FRAMES: u64 = 256;

#[derive(Default)]
pub(crate) struct Renderer {
    pub stats: DrawStats,
    /// The places whose plants are kept ready, in world space.
    pub preloaded: Vec<Vec3>,
    pub models: ModelRenderer,
    pub ivies: Ivies,
    fields: FrameMap<CutsKey, FieldRenderer>,
    /// One for each field of the last update.
    bounds: Vec<FieldBounds>,
    /// Whether the update before that had any.
    had_fields: bool,
    updates: usize,
    /// The update after which a camera was last drawn.
    drawn_in: Option<usize>,
    state: RenderState,
    blades: BladeLibrary,
    cover: CoverRenderer,
    particles: ParticleRenderer,
    has_climate: bool,
    screen: ScreenRenderer,
    warm_up: WarmUp,
    foliage_2d: FoliageRenderer,
    dots: DebugDots,
    backdrop: FarDepthClear,
}

impl Renderer {
    pub fn begin_update(&mut self, frame: &Frame, dt: f32) {
        self.state.advance(dt, &frame.quality);
        self.has_climate = frame.climate.is_some();
        self.blades.sweep();
        self.had_fields = !self.bounds.is_empty();
        if !self.had_fields {
            self.state.loading_since = Some(self.state.clock.frames);
        }
        self.bounds.clear();
        self.updates += 1;
        self.dots.set(&frame.actors.dots);
    }

    /// Syncs with a field's last update, and returns warnings about drawing it.
    pub fn update_field(&mut self, field: &Field, frame: &Frame) -> Vec<String> {
        if self.is_drawing() && self.had_fields && self.fields.get_mut(&field.key).is_none() {
            self.state.streamed_in = Some(self.state.clock.frames);
        }
        let Self { state, blades, models, .. } = self;
        let (own, index) =
            (self.fields.touch(field.key, || FieldRenderer::new(state.clock)), self.bounds.len());
        let has_turn = (self.updates + index).is_multiple_of(TURN_UPDATES);
        own.update((field, index), has_turn, frame, &mut Libraries { state, blades, models });
        self.bounds.push(own.bounds);
        self.cover.update(field, frame, has_turn, self.state.clock);
        own.problems.clone()
    }

    /// Drops the caches of removed fields.
    pub fn end_update(&mut self) {
        self.fields.sweep(|_, it| it.close(&mut self.models));
        self.models.end_update(self.state.clock, self.has_climate);
        self.cover.end_update();
        self.screen.sweep(self.state.clock);
        if self.fields.is_empty() {
            self.state.pool.clear();
            self.blades.drop_lists();
        }
    }

    /// Whether it has drawn a picture lately. A server never has, and nor has a level in its first update.
    pub fn is_drawing(&self) -> bool {
        self.drawn_in.is_some_and(|it| self.updates - it < TURN_UPDATES)
    }

    /// Call before an update, if the last picture lacked nothing.
    pub fn end_loading(&mut self) {
        let frames = self.state.clock.frames;
        self.state.loading_since.take_if(|it| frames > *it);
    }

    pub fn reset_budget(&mut self) {
        self.state.budget = Default::default();
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.preloaded.iter_mut().for_each(|eye| *eye += offset);
        self.models.shift_origin(offset);
        self.screen.shift_origin();
    }

    /// Starts the passes of a camera. `probes` are the places of the scene's reflection probes.
    pub fn begin_camera(
        &mut self,
        fields: &[Field],
        frame: &Frame,
        probes: &[Vec3],
        ctx: &mut RenderContext,
    ) {
        self.stats.stopwatch.start_camera();
        self.drawn_in = Some(self.updates);
        self.stats.camera = CameraStats::default();
        self.stats.by_species.clear();
        self.state.begin_camera(ctx.observer_position, probes);
        if self.state.pass_number == 0 {
            self.stats.probes_waiting = 0;
        }
        if self.state.clock.frames.is_multiple_of(KEEP_LISTS_FRAMES) {
            self.blades.drop_lists();
        }
        self.models.begin_camera();
        for field in fields {
            self.fields
                .get_mut(&field.key)
                .into_iter()
                .for_each(|it| it.refresh(field, &mut self.models, self.state.clock));
        }
        // With no time budget nobody waits for a frame, so shaders are compiled as they are needed.
        let is_thorough = frame.quality.scatter_budget.is_some();
        let clippings = (!self.fields.is_empty()).then(ShaderResource::standard_twosides);
        let shaders = self
            .blades
            .shaders
            .in_use()
            .chain(&clippings)
            .chain(self.models.shaders().filter(|_| is_thorough))
            .chain(
                self.cover
                    .shaders()
                    .chain(self.ivies.shader())
                    .chain(
                        (!self.fields.is_empty())
                            .then(ParticleRenderer::shader)
                            .map(|it| -> &_ { it }),
                    )
                    .filter(|_| is_thorough),
            )
            .chain(
                ScreenRenderer::shaders(frame, self.models.shaders().next().is_some())
                    .map(|it| -> &_ { it }),
            );
        self.warm_up.keep(shaders, is_thorough, ctx);
        self.dots.draw(ctx);
    }

    pub fn draw_2d(&mut self, world: &mut World2d, air: &WindSampler, ctx: &mut RenderContext) {
        self.foliage_2d.draw(world, air, &mut self.stats.camera, ctx);
        self.stats.stopwatch.lap(Stage::Draw2d);
    }

    /// Draws one pass. `fields` are those of the last update.
    pub fn draw(
        &mut self,
        fields: &[Field],
        world_2d: &World2d,
        frame: &Frame,
        ctx: &mut RenderContext,
    ) {
        let pass = ctx.render_pass_name.as_str();
        if pass == "PointShadow" && (!fields.is_empty() || self.ivies.shader().is_some()) {
            self.backdrop.draw(ctx);
        }
        self.warm_up.draw(ctx);
        self.state.begin_pass(pass, frame.lighting);
        let (view, observer, waiting) =
            (self.state.view, ctx.observer_position, self.stats.camera.chunks_waiting);
        if view.is_valid() {
            let is_camera = pass == "GBuffer" && !view.is_probe;
            // Preloading moves plants in their textures, so it comes before the camera's draws.
            for at in 0..self.preloaded.len() * usize::from(is_camera) {
                self.state.view.eye = self.preloaded[at];
                // An orthographic view has no horizon to end at, so it keeps its shape and direction.
                let moved = observer
                    .view_projection_matrix
                    .prepend_translation(&(view.eye - self.preloaded[at]));
                self.visit(
                    fields,
                    frame,
                    view.is_orthographic().then(|| PassShape::orthographic(moved, false)),
                    None,
                );
            }
            self.state.view = view;
            let shape = ctx.frustum.map(|_| PassShape::of(observer, pass != "GBuffer"));
            let pass_number = self.state.pass_number;
            self.visit(fields, frame, shape, Some(ctx));
            self.ivies.draw(frame, &view, &mut self.stats.camera, ctx);
            if pass == "GBuffer" {
                let Self { state, stats, models, .. } = self;
                self.cover.submit(frame, view, &mut stats.camera, ctx);
                self.particles.draw(
                    (fields, world_2d, models.crowns()),
                    (frame, &view),
                    &mut stats.camera,
                    ctx,
                );
                self.screen.begin(
                    pass_number,
                    ScreenInputs { frame, state, models, stats: &mut stats.camera },
                    ctx,
                );
                self.models.pages(self.warm_up.is_due).for_each(|it| self.warm_up.upload(it, ctx));
            }
            if is_camera {
                self.bake_models(&frame.quality);
            }
        }
        if view.is_probe {
            self.stats.probes_waiting += self.stats.camera.chunks_waiting - waiting;
        }
        self.state.budget.count(self.stats.camera.blades + self.stats.camera.blades_withheld);
        self.stats.stopwatch.lap(Stage::Submit);
    }

    /// Call after a camera's forward pass.
    pub fn finish_camera(
        &mut self,
        frame: &Frame,
        targets: &mut RenderTargets,
        ctx: &mut SceneRenderPassContext,
    ) -> Result<RenderPassStatistics, FrameworkError> {
        let Self { state, stats, models, .. } = self;
        stats.stopwatch.resume();
        let inputs = ScreenInputs { frame, state, models, stats: &mut stats.camera };
        let outcome = self.screen.finish(inputs, targets, ctx);
        stats.stopwatch.lap(Stage::Submit);
        outcome
    }

    /// Draws each species that may be in view. Without `ctx` it only makes their plants, in spare time.
    fn visit(
        &mut self,
        fields: &[Field],
        frame: &Frame,
        shape: Option<PassShape>,
        mut ctx: Option<&mut RenderContext>,
    ) {
        let Self { state, stats, blades, models, .. } = self;
        let beyond = if frame.quality.thinning { 0.0 } else { f32::INFINITY };
        let is_shadow = ctx.as_ref().is_some_and(|it| is_shadow_pass(it.render_pass_name));
        let (view, to_clip) = (state.view, shape.as_ref().map(|it| &it.to_clip));
        let mut libraries = Libraries { state, blades, models };
        // Fields mostly have the same view distance.
        let mut seen = None;
        for (field, bounds) in fields.iter().zip(&self.bounds) {
            let distance = bounds.view_distances[usize::from(is_shadow)] + beyond;
            seen.take_if(|(known, _)| *known != distance);
            let (_, plan) =
                seen.get_or_insert_with(|| (distance, view.plan_seen(distance, to_clip)));
            if bounds.plan.overlaps(plan)
                && ctx.as_ref().is_none_or(|it| share_a_layer(field.render_mask, it.render_mask))
                && (field.casts_shadows || !is_shadow)
            {
                let own = self.fields.get_mut(&field.key);
                own.into_iter().for_each(|it| {
                    it.draw((field, frame), to_clip, &mut libraries, stats, ctx.as_deref_mut())
                });
            }
        }
        models
            .draw(ModelPass { fields, frame, shape, is_shadow, state, stats }, ctx.as_deref_mut());
        if !is_shadow {
            self.cover.select((fields, frame), to_clip, (state, stats), ctx.as_deref());
        }
        state.end_pass();
    }

    /// Spends what is left of a camera's time on the levels and impostors that models lack, and a slice
    /// in any case.
    fn bake_models(&mut self, quality: &GrassQuality) {
        let limit = TimeLimits::new(quality.scatter_budget, &self.state, false).rest;
        let stopwatch = &mut self.stats.stopwatch;
        stopwatch.lap(Stage::Submit);
        self.models.work(|| {
            stopwatch.lap(Stage::Scatter);
            limit.is_none_or(|it| stopwatch.time_of(Stage::Scatter) < it)
        });
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.fields.values().map(FieldRenderer::bytes).sum::<usize>()
            + 2 * self.state.pool.bytes()
            + self.models.bytes()
            + self.blades.bytes()
            + self.ivies.bytes()
            + self.cover.bytes()
            + self.particles.bytes()
            + self.screen.bytes()
            + self.foliage_2d.bytes()
    }
}
