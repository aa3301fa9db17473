//! Puts one species into the renderer's passes, as chunks of its lattice.

mod bins;
mod block;
mod chunks;
mod draws;
mod forces;
mod growth;
mod live;
mod materials;
mod packing;
mod pages;
mod roots;
mod select;
mod state;
mod state_upload;
mod submit;
mod uniforms;

pub(crate) use packing::texture_column;

use super::{
    cache::{DrawStats, RenderCache},
    detail::Thinning,
    frustum::Frustum,
    inputs::{Frame, SpeciesInputs},
    layout::{DrawUniforms, MAX_CHUNK_TEXELS, MAX_PLANTS_A_DRAW},
    limits::TimeLimits,
    meshes::{PlantMesh, PlantModel},
};
use crate::{
    math::{Rect, Vec3},
    scatter::Scatter,
    settings::PlantShape,
    timing::Stage,
};
use chunks::Chunks;
use draws::Batcher;
use forces::{ChunkActors, ChunkForces};
use fyrox::{
    core::algebra::Matrix4,
    renderer::{bundle::RenderContext, is_shadow_pass},
    scene::mesh::RenderPath,
};
use growth::Growth;
use materials::SpeciesMaterials;
use select::{Selection, Selector};
use state::StateLists;
use std::sync::Arc;
use submit::Submission;
use uniforms::{most_widening, shadow_width};

/// A chunk holds this many plants, or fewer large ones, unless a view would then need more than
/// about this many draws.
const PLANTS_A_CHUNK: usize = 8192;
const VERTICES_A_CHUNK: usize = 65_536;
const DRAWS_A_VIEW: f32 = 50.0;
/// A view of a field is split into chunks as if this many were full, shared among its species. Most are
/// far from full, so that makes some 50. Smaller ones send fewer blades that do not show, and cost the
/// CPU more.
const FULL_CHUNKS_A_VIEW: f32 = 12.0;
const PLANTS_A_SMALL_CHUNK: usize = 4096;
const MAX_VERTICES_A_CHUNK: usize = 1 << 20;
const MIN_PLANTS_A_CHUNK: usize = 64;

/// A user's shader may move vertices, so its plants are culled as if they reached this many times as far.
const CUSTOM_LEEWAY: f32 = 1.75;

/// The lists that one pass after another fills. Keeping them spares the allocator.
#[derive(Default)]
pub(super) struct BladeLists {
    selection: Selection,
    actors: ChunkActors,
    states: StateLists,
}

impl BladeLists {
    pub fn bytes(&self) -> usize {
        self.selection.bytes() + self.actors.bytes() + self.states.bytes()
    }
}

#[derive(Default)]
pub(crate) struct BladeRenderer {
    chunks: Chunks,
    /// Unlit plants are drawn only after the shadows, which must not touch their chunks meanwhile.
    shadow_chunks: Chunks,
    mesh: Option<Arc<PlantMesh>>,
    vertices_a_plant: usize,
    /// The most that a chunk's nearest corner may call for.
    plants_a_chunk: f32,
    thinning: Thinning,
    materials: SpeciesMaterials,
    /// The first frame that might have shown it.
    first_frame: Option<u64>,
}

fn is_unlit(inputs: &SpeciesInputs, frame: &Frame) -> bool {
    *inputs.species.colors.unlit || frame.is_debugging()
}

impl BladeRenderer {
    /// `stale` lists the areas whose blades have changed.
    pub fn update(
        &mut self,
        inputs: &SpeciesInputs,
        stale: &[Rect],
        frame: &Frame,
        cache: &mut RenderCache,
        problems: &mut Vec<String>,
    ) {
        let model = PlantModel::of(inputs.species, frame.quality.tier, problems);
        self.thinning = Thinning::new(inputs, model.vertices, &frame.quality);
        let usual = (VERTICES_A_CHUNK / model.vertices).min(PLANTS_A_CHUNK);
        let in_view = self.thinning.blades_in_view(inputs).min(1e8);
        let needed = (in_view / DRAWS_A_VIEW) as usize;
        let copies = if needed > usual { needed.next_power_of_two() } else { usual };
        let copies = copies
            .min(MAX_VERTICES_A_CHUNK / model.vertices)
            .clamp(MIN_PLANTS_A_CHUNK, MAX_PLANTS_A_DRAW);
        let full_chunks = FULL_CHUNKS_A_VIEW / inputs.blade_species.max(1) as f32;
        self.plants_a_chunk = (in_view / full_chunks)
            .clamp(copies.min(PLANTS_A_SMALL_CHUNK) as f32, 2.0 * copies as f32);
        if !self.mesh.as_ref().is_some_and(|mesh| mesh.is_of(&model, copies)) {
            (self.mesh, self.vertices_a_plant) =
                (Some(cache.meshes.get(&model, copies)), model.vertices);
        }
        self.materials.update(inputs, &model, frame, &mut cache.shaders, problems);
        for chunks in [&mut self.chunks, &mut self.shadow_chunks] {
            chunks.outdate(stale);
            chunks.forget_unseen(cache.clock, &mut cache.pool);
        }
    }

    /// Takes away the blades in these areas for whose root and normal `is_gone` holds.
    pub fn cull(
        &mut self,
        areas: &[Rect],
        scatter: &Scatter,
        is_gone: impl Fn(Vec3, Vec3) -> bool,
        cache: &mut RenderCache,
    ) {
        for chunks in [&mut self.chunks, &mut self.shadow_chunks] {
            chunks.cull(areas, scatter, &is_gone, &mut cache.pool);
        }
    }

    /// Makes what the cache's viewpoint would see in any direction, or within `to_clip`, as far as time
    /// is left. It must come before the camera's draws, since it moves blades in their textures.
    pub fn preload(
        &mut self,
        inputs: &SpeciesInputs,
        frame: &Frame,
        to_clip: Option<&Matrix4<f32>>,
        cache: &mut RenderCache,
        stats: &mut DrawStats,
    ) {
        let frustum = to_clip.map(|it| Frustum::new(&(it * inputs.to_world.to_homogeneous())));
        let mut thinning = self.thinning_for(inputs, cache);
        thinning.most_points =
            thinning.most_points.saturating_mul(if frustum.is_some() { 1 } else { 4 });
        let mut lists = cache.blade_lists.take().unwrap_or_default();
        let BladeLists { selection, actors, .. } = &mut *lists;
        let forces = ChunkForces::new(inputs, frame, self.materials.reads_actors(), actors);
        self.select([thinning; 2], frustum, &forces, cache, selection);
        let limits = TimeLimits::for_preloading(frame.quality.scatter_budget, cache);
        Growth { chunks: &mut self.chunks, inputs, cache, stats, limits, is_shadow: false }
            .run(selection);
        cache.blade_lists = Some(lists);
        stats.stopwatch.lap(Stage::Select);
    }

    pub fn draw(
        &mut self,
        inputs: &SpeciesInputs,
        frame: &Frame,
        cache: &mut RenderCache,
        ctx: &mut RenderContext,
        stats: &mut DrawStats,
    ) {
        let is_apart = is_unlit(inputs, frame) && is_shadow_pass(ctx.render_pass_name);
        let swap =
            |it: &mut Self| is_apart.then(|| std::mem::swap(&mut it.chunks, &mut it.shadow_chunks));
        let mut lists = cache.blade_lists.take().unwrap_or_default();
        swap(self);
        self.draw_pass(inputs, frame, cache, &mut lists, ctx, stats);
        swap(self);
        cache.blade_lists = Some(lists);
    }

    fn draw_pass(
        &mut self,
        inputs: &SpeciesInputs,
        frame: &Frame,
        cache: &mut RenderCache,
        BladeLists { selection, actors, states }: &mut BladeLists,
        ctx: &mut RenderContext,
        stats: &mut DrawStats,
    ) {
        let (is_shadow, shadow_width) = (
            is_shadow_pass(ctx.render_pass_name),
            shadow_width(inputs, frame, self.materials.can_dither_shadow(), ctx),
        );
        if is_shadow && shadow_width == 0.0 {
            return;
        }
        // A paused scene is drawn, and not updated.
        self.chunks.forget_unseen(cache.clock, &mut cache.pool);
        let is_first = *self.first_frame.get_or_insert(cache.clock.frames) == cache.clock.frames;
        let of_camera = self.thinning_for(inputs, cache);
        let wanted = if is_shadow { of_camera.for_shadows() } else { of_camera };
        // The further cascades take in the near grass too, but no ground that they shade is near it.
        let longest_shadow = 2.0 * inputs.plant_height() / frame.lighting.sun.direction.y.max(0.01);
        if (cache.shadows_from - longest_shadow) * cache.view.scale > wanted.view_distance {
            return;
        }
        let observer = ctx.observer_position;
        let to_clip =
            || observer.projection_matrix * observer.view_matrix * inputs.to_world.to_homogeneous();
        let frustum = ctx.frustum.map(|_| Frustum::new(&to_clip()));
        let forces = ChunkForces::new(inputs, frame, self.materials.reads_actors(), actors);
        self.select([wanted, of_camera], frustum, &forces, cache, selection);
        if selection.is_empty() {
            stats.stopwatch.lap(Stage::Select);
            return;
        }
        let limits = TimeLimits::new(frame.quality.scatter_budget, cache, is_first);
        Growth { chunks: &mut self.chunks, inputs, cache, stats, limits, is_shadow }.run(selection);
        stats.stopwatch.lap(Stage::Select);

        let mut uniforms = DrawUniforms::new(inputs, frame, &cache.view, &selection.thinning);
        uniforms.width_scale = if is_shadow { shadow_width } else { 1.0 };
        let Some(mesh) = &self.mesh else { return };
        let submission = Submission {
            selection,
            forces,
            lists: states,
            chunks: &mut self.chunks,
            mesh,
            materials: &self.materials,
            batcher: Batcher {
                now: inputs.cuts.now,
                frame: (!cache.view.is_probe).then_some(cache.clock.frames),
                has_far_mesh: mesh.pieces.iter().any(|piece| piece.far.is_some()),
                vertices_a_plant: self.vertices_a_plant,
                most_plants: mesh.copies,
            },
            path: if is_unlit(inputs, frame) { RenderPath::Forward } else { RenderPath::Deferred },
            eye: eye_of(inputs, cache),
            cache,
            stats,
        };
        let blades = submission.run(uniforms, ctx);
        if !is_shadow {
            let withheld = wanted.times_denser_than(&selection.thinning) - 1.0;
            stats.camera.blades += blades;
            stats.camera.blades_withheld += (blades as f32 * withheld) as usize;
        }
        stats.stopwatch.lap(Stage::Submit);
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.chunks.bytes() + self.shadow_chunks.bytes()
    }

    fn thinning_for(&mut self, inputs: &SpeciesInputs, cache: &RenderCache) -> Thinning {
        let ground = self.chunks.visit(inputs.scatter.lattice.top, &inputs.maps, cache.clock);
        let height =
            inputs.height_over(eye_of(inputs, cache), ground.heights.unwrap_or_default().max);
        self.thinning.seen_from(&cache.view, height).thinned_by(cache.budget.octaves())
    }

    /// `thinnings` are the pass's and its camera's.
    fn select(
        &mut self,
        thinnings: [Thinning; 2],
        frustum: Option<Frustum>,
        forces: &ChunkForces,
        cache: &RenderCache,
        found: &mut Selection,
    ) {
        let Some(mesh) = self.mesh.as_ref().filter(|mesh| !mesh.pieces.is_empty()) else {
            return found.clear();
        };
        let inputs = forces.inputs;
        let (species, plant_height) = (inputs.species, inputs.plant_height());
        let selector = Selector {
            inputs,
            now: cache.clock,
            eye: eye_of(inputs, cache),
            view: cache.view,
            frustum,
            horizon: if cache.view.is_orthographic() {
                f32::INFINITY
            } else {
                inputs.horizon(eye_of(inputs, cache), plant_height)
            },
            capacity: ((self.plants_a_chunk / inputs.usual_share.max(0.125)) as usize)
                .min(MAX_CHUNK_TEXELS),
            plant_height,
            plant_half_width: match *species.shape {
                PlantShape::Mesh => mesh.spread * plant_height,
                _ => species.width.max / 2.0,
            },
            most_widening: most_widening(*species.shape),
            leeway: if self.materials.is_custom() { CUSTOM_LEEWAY } else { 1.0 },
            is_busy: &|roots| forces.is_busy(roots),
        };
        selector.select(thinnings, &mut self.chunks, found);
    }
}

/// In field space.
fn eye_of(inputs: &SpeciesInputs, cache: &RenderCache) -> Vec3 {
    inputs.to_world.inverse_transform_point(&cache.view.eye.into()).coords
}
