//! Puts one species of model plants into the renderer's passes: meshes near the camera, and impostors
//! beyond.

mod assets;
mod batch;
mod cells;
mod detail;
mod far;
mod layout;
mod materials;
mod motion;
mod near;
mod pages;
mod pass;
mod shader;
mod uniforms;

pub(super) use assets::ModelLibrary;

use super::{
    cache::{DrawStats, RenderCache},
    frustum::Frustum,
    inputs::{Frame, SpeciesInputs},
    limits::TimeLimits,
    textures::{gusts_of, BakedRamp},
    viewpoint::Viewpoint,
};
use crate::{
    math::{distance_to_box, Rect},
    scatter::InstanceSet,
    settings::GrassTier,
    timing::Stage,
};
use assets::Readiness;
use cells::{Cells, Sight};
use detail::Detail;
use far::FarChunks;
use fyrox::{
    core::algebra::Matrix4,
    renderer::{
        bundle::{RenderContext, RenderDataBundleStorageTrait},
        is_shadow_pass,
    },
    resource::texture::TextureResource,
};
use layout::ModelUniforms;
use materials::ModelMaterials;
use pass::{GrowthClock, Pass};

#[derive(Default)]
pub(crate) struct ModelRenderer {
    cells: Cells,
    far: FarChunks,
    materials: ModelMaterials,
    petals: BakedRamp,
    /// The gusts and the petals' colours.
    textures: [Option<TextureResource>; 2],
    /// The first frame that might have shown it.
    first_frame: Option<u64>,
}

/// What a pass is for.
enum Purpose<'a, 'b> {
    Drawing(&'a mut RenderContext<'b>),
    /// Within a view, or in all directions.
    Preloading(Option<&'a Matrix4<f32>>),
}

impl ModelRenderer {
    /// `stale` lists the areas whose plants have changed.
    pub fn update(
        &mut self,
        inputs: &SpeciesInputs,
        instances: &InstanceSet,
        stale: &[Rect],
        frame: &Frame,
        cache: &mut RenderCache,
    ) {
        self.cells.forget_in(stale);
        self.far.update(inputs, instances, stale, cache.clock, &mut cache.pool);
        self.textures =
            [Some(gusts_of(&frame.wind.settings)), self.petals.of(&inputs.species.colors.petals)];
        cache.shaders.keep_warm(&self.materials.shaders);
    }

    /// Makes what the cache's viewpoint would see in any direction, or within `to_clip`, as far as time
    /// is left.
    pub fn preload(
        &mut self,
        inputs: &SpeciesInputs,
        instances: &InstanceSet,
        frame: &Frame,
        to_clip: Option<&Matrix4<f32>>,
        cache: &mut RenderCache,
        stats: &mut DrawStats,
    ) {
        self.run(inputs, instances, frame, cache, Purpose::Preloading(to_clip), stats);
    }

    pub fn draw(
        &mut self,
        inputs: &SpeciesInputs,
        instances: &InstanceSet,
        frame: &Frame,
        cache: &mut RenderCache,
        ctx: &mut RenderContext,
        stats: &mut DrawStats,
    ) {
        self.run(inputs, instances, frame, cache, Purpose::Drawing(ctx), stats);
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.cells.bytes() + self.far.bytes()
    }

    /// `None` if the pass has nothing to draw.
    fn detail(
        &mut self,
        inputs: &SpeciesInputs,
        instances: &InstanceSet,
        frame: &Frame,
        cache: &RenderCache,
        sight: &Sight,
        is_shadow: bool,
    ) -> Option<Detail> {
        let ground = self.cells.heights(inputs, instances)?;
        let bounds = Rect::centred(inputs.span).between_heights(ground.min, ground.max);
        let farthest =
            bounds.corners().map(|it| sight.apparent(it)).into_iter().fold(0.0, f32::max);
        let altitude =
            sight.view.apparent_height(inputs.height_over(sight.eye, ground.max).max(0.0));
        let mut detail =
            Detail::new(inputs, instances, &frame.quality, cache, [farthest, altitude]);
        if is_shadow {
            let tier = match frame.quality.tier {
                GrassTier::Low => return None,
                GrassTier::Medium => 1.0,
                GrassTier::High => 1.5,
            };
            let reach = *inputs.species.detail.shadow_distance * tier * sight.view.scale.max(1.0);
            detail.view_distance = detail.view_distance.min(reach);
        }
        let longest_shadow = 2.0 * instances.tallest / frame.lighting.sun.direction.y.max(0.01);
        let nearest = sight.view.apparent(distance_to_box(sight.eye, &bounds));
        (nearest.max((cache.shadows_from - longest_shadow) * sight.view.scale)
            < detail.view_distance)
            .then_some(detail)
    }

    fn run(
        &mut self,
        inputs: &SpeciesInputs,
        instances: &InstanceSet,
        frame: &Frame,
        cache: &mut RenderCache,
        purpose: Purpose,
        stats: &mut DrawStats,
    ) {
        let (view, budget) = (cache.view, frame.quality.scatter_budget);
        let is_first = *self.first_frame.get_or_insert(cache.clock.frames) == cache.clock.frames;
        let (to_clip, observer, is_shadow, limits, storage) = match purpose {
            Purpose::Drawing(ctx) => {
                let (position, is_shadow) =
                    (ctx.observer_position, is_shadow_pass(ctx.render_pass_name));
                let to_clip =
                    ctx.frustum.map(|_| position.projection_matrix * position.view_matrix);
                let limits = TimeLimits::new(budget, cache, is_first);
                (
                    to_clip,
                    Viewpoint::of(position, &[]),
                    is_shadow,
                    limits,
                    Some(&mut *ctx.storage as &mut dyn RenderDataBundleStorageTrait),
                )
            }
            Purpose::Preloading(to_clip) => {
                (to_clip.copied(), view, false, TimeLimits::for_preloading(budget, cache), None)
            }
        };
        let frustum = to_clip.map(|it| Frustum::new(&(it * inputs.to_world.to_homogeneous())));
        let sight = Sight {
            eye: inputs.to_world.inverse_transform_point(&view.eye.into()).coords,
            view,
            frustum,
        };
        let Some(mut detail) = self.detail(inputs, instances, frame, cache, &sight, is_shadow)
        else {
            return;
        };

        let limits = limits.with_turn(cache, &stats.stopwatch);
        let mut clock = GrowthClock { stopwatch: &mut stats.stopwatch, limits, has_worked: false };
        let at_once = match (limits.rest, limits.bare_nearby) {
            (None, _) => Readiness::All,
            (_, None) => Readiness::Whole,
            _ => Readiness::Nothing,
        };
        let mut assets = cache.models.get(&instances.model, detail.needs, Readiness::Nothing);
        if assets.readiness < at_once.min(detail.needs) {
            assets = clock.timed(|| cache.models.get(&instances.model, detail.needs, at_once));
        }
        stats.camera.chunks_waiting += usize::from(assets.readiness < detail.needs && !is_shadow);
        if assets.readiness == Readiness::Nothing {
            return;
        }
        self.materials.follow(&assets, &self.textures);
        let unfitted = detail.mesh_distance;
        detail.fit(inputs, instances, &assets, &frame.quality, cache);
        if detail.mesh_distance < unfitted && detail.needs < Readiness::All {
            detail.needs = Readiness::All;
            cache.models.get(&instances.model, detail.needs, Readiness::Nothing);
        }
        let uniforms =
            ModelUniforms::new(inputs, frame, [&view, &observer], &detail, &assets, is_shadow);
        let is_drawn = storage.is_some();
        let mut pass = Pass {
            inputs,
            instances,
            frame,
            assets: &assets,
            quads: cache.models.quads(),
            sight,
            detail,
            is_shadow,
            uniforms,
            clock,
            now: cache.clock,
            pool: &mut cache.pool,
            storage,
            stats: &mut stats.camera,
            plants: 0,
            waiting: 0,
        };
        let tiles = pass.near_tiles(&mut self.cells);
        if is_drawn {
            pass.draw_meshes(&tiles, &self.materials.meshes);
        }
        if detail.needs == Readiness::All {
            let material = self.materials.impostor.as_ref().filter(|_| is_drawn);
            pass.draw_impostors(
                &mut self.far,
                &mut self.cells,
                material.map(|it| (it, self.materials.generation)),
            );
        }
        let (plants, waiting, has_worked) = (pass.plants, pass.waiting, pass.clock.has_worked);
        stats.camera.blades += if is_shadow { 0 } else { plants };
        stats.camera.chunks_waiting += waiting;
        cache.growths[0] += u64::from(has_worked && is_drawn);
        stats.stopwatch.lap(Stage::Submit);
    }
}
