//! The passes of one species of blades.

use super::{
    builder::ChunkBuilder,
    chunks::Chunks,
    draws::Batcher,
    forces::{ChunkActors, ChunkForces},
    layout::{DrawUniforms, MAX_CHUNK_TEXELS, MAX_PLANTS_PER_DRAW},
    materials::SpeciesMaterials,
    mesh::{PlantMesh, PlantMeshes, PlantModel},
    pass::SpeciesPass,
    select::{Selection, Selector},
    shader::ShaderVariants,
    state::StateLists,
    submit::Submission,
    thinning::Thinning,
    uniforms::{most_widening, shadow_width},
};
use crate::{
    field::SpeciesView,
    render::shared::{Frame, RenderState, TimeLimits},
    settings::{GrassTier, PlantShape},
    timing::Stage,
};
use fyrox::{renderer::bundle::RenderContext, scene::mesh::RenderPath};
use std::sync::Arc;

/// A chunk holds this many plants, or fewer large ones, unless a view would then need more than
/// about this many draws.
const PLANTS_PER_CHUNK: usize = 8192;
const VERTICES_PER_CHUNK: usize = 65_536;
const DRAWS_PER_VIEW: f32 = 50.0;
/// A view of a field is split into chunks as if this many were full, shared among its species. Most are
/// far from full, so that makes some 50. Smaller ones send fewer blades that do not show, and cost the
/// CPU more.
const FULL_CHUNKS_PER_VIEW: f32 = 12.0;
const PLANTS_PER_SMALL_CHUNK: usize = 4096;
const MAX_VERTICES_PER_CHUNK: usize = 1 << 20;
const MIN_PLANTS_PER_CHUNK: usize = 64;

/// From the air, a field's cards may take this share of the blade budget to stay whole.
const AERIAL_SHARE: f32 = 0.15;

/// A user's shader may move vertices, so its plants are culled as if they reached this many times as far.
const CUSTOM_LEEWAY: f32 = 1.75;

/// Scratch buffers, reused across passes.
#[derive(Default)]
struct BladeLists {
    selection: Selection,
    actors: ChunkActors,
    states: StateLists,
}

/// What all the species of blades in a scene share.
#[derive(Default)]
pub(crate) struct BladeLibrary {
    pub shaders: ShaderVariants,
    meshes: PlantMeshes,
    lists: BladeLists,
}

impl BladeLibrary {
    /// Drops what no species has used since the last call.
    pub fn sweep(&mut self) {
        self.shaders.sweep();
        self.meshes.sweep();
    }

    pub fn drop_lists(&mut self) {
        self.lists = BladeLists::default();
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        let BladeLists { selection, actors, states } = &self.lists;
        2 * self.meshes.bytes() + selection.bytes() + actors.bytes() + states.bytes()
    }
}

#[derive(Default)]
pub(crate) struct BladeRenderer {
    /// Indexed by [`SpeciesPass::chunk_set`].
    chunks: [Chunks; 2],
    mesh: Option<Arc<PlantMesh>>,
    vertices_per_plant: usize,
    /// A chunk's capacity, at the density of its nearest corner.
    plants_per_chunk: f32,
    thinning: Thinning,
    materials: SpeciesMaterials,
    /// The first frame that might have shown it.
    first_frame: Option<u64>,
}

impl BladeRenderer {
    pub fn update(
        &mut self,
        inputs: &SpeciesView,
        frame: &Frame,
        state: &mut RenderState,
        library: &mut BladeLibrary,
        problems: &mut Vec<String>,
    ) {
        let model = PlantModel::of(inputs.species, frame.quality.tier, problems);
        self.thinning = Thinning::new(inputs, model.vertices, &frame.quality);
        let usual = (VERTICES_PER_CHUNK / model.vertices).min(PLANTS_PER_CHUNK);
        let in_view = self.thinning.blades_in_view(inputs).min(1e8);
        let needed = (in_view / DRAWS_PER_VIEW) as usize;
        let copies = if needed > usual { needed.next_power_of_two() } else { usual };
        let copies = copies
            .min(MAX_VERTICES_PER_CHUNK / model.vertices)
            .clamp(MIN_PLANTS_PER_CHUNK, MAX_PLANTS_PER_DRAW);
        let full_chunks = FULL_CHUNKS_PER_VIEW / inputs.blade_species.max(1) as f32;
        self.plants_per_chunk = (in_view / full_chunks)
            .clamp(copies.min(PLANTS_PER_SMALL_CHUNK) as f32, 2.0 * copies as f32);
        if !self.mesh.as_ref().is_some_and(|mesh| mesh.is_of(&model, copies)) {
            self.mesh = Some(library.meshes.get(&model, copies));
            self.vertices_per_plant = model.vertices;
        }
        self.materials.update(inputs, &model, frame, &mut library.shaders, problems);
        for chunks in &mut self.chunks {
            chunks.invalidate(inputs, &mut state.pool);
            chunks.forget_unseen(state.clock, &mut state.pool);
        }
    }

    /// Without `ctx` it only makes the blades.
    pub fn draw(
        &mut self,
        pass: SpeciesPass,
        library: &mut BladeLibrary,
        ctx: Option<&mut RenderContext>,
    ) {
        let (inputs, frame, is_shadow, set) =
            (pass.inputs, pass.frame, pass.is_shadow, pass.chunk_set());
        let shadow_width = ctx.as_ref().filter(|_| is_shadow).map_or(1.0, |ctx| {
            shadow_width(inputs, frame, self.materials.can_dither_shadow(), ctx)
        });
        if shadow_width == 0.0 {
            return;
        }
        // A paused scene is drawn, and not updated.
        self.chunks[set].forget_unseen(pass.state.clock, &mut pass.state.pool);
        let limits = TimeLimits::of_pass(frame, pass.state, ctx.is_some(), &mut self.first_frame);
        let mut of_camera = self.thinning_for(&pass);
        if ctx.is_none() && pass.pass_view.frustum.is_none() {
            // A view takes in about a quarter of the way round.
            of_camera.max_points = of_camera.max_points.saturating_mul(4);
        }
        let wanted = if is_shadow { of_camera.for_shadows() } else { of_camera };
        if pass.state.nearest_caster(inputs.plant_height(), frame.lighting) > wanted.view_distance {
            return;
        }
        let BladeLists { selection, actors, states } = &mut library.lists;
        let forces = ChunkForces::new(inputs, frame, self.materials.reads_actors(), actors);
        self.select([wanted, of_camera], &pass, &forces, selection);
        let path = if pass.is_unlit() { RenderPath::Forward } else { RenderPath::Deferred };
        let eye = pass.pass_view.eye;
        let (SpeciesPass { state, stats, .. }, chunks) = (pass, &mut self.chunks[set]);
        ChunkBuilder { chunks, inputs, state, stats, limits, is_shadow }.run(selection);
        stats.stopwatch.lap(Stage::Select);
        let Some(ctx) = ctx.filter(|_| !selection.is_empty()) else { return };
        let mut uniforms = DrawUniforms::new(inputs, frame, &state.view, &selection.thinning);
        uniforms.width_scale = shadow_width;
        let Some(mesh) = &self.mesh else { return };
        let submission = Submission {
            selection,
            forces,
            lists: states,
            chunks,
            mesh,
            materials: &self.materials,
            batcher: Batcher {
                now: inputs.cuts.now,
                frame: (!state.view.is_probe).then_some(state.clock.frames),
                is_shadow,
                has_far_mesh: mesh.pieces.iter().any(|piece| piece.far.is_some()),
                vertices_per_plant: self.vertices_per_plant,
                max_plants: mesh.copies,
            },
            path,
            eye,
            state,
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

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.chunks.iter().map(Chunks::bytes).sum::<usize>()
    }

    fn thinning_for(
        &mut self,
        pass @ SpeciesPass { inputs, frame, pass_view, state, .. }: &SpeciesPass,
    ) -> Thinning {
        let ground = self.chunks[pass.chunk_set()].tree.heights(inputs, state.clock);
        let height = inputs.height_over(pass_view.eye, ground.unwrap_or_default().max);
        let mut thinning = self.thinning.seen_from(&pass_view.view, height);
        let is_cutout = matches!(*inputs.species.shape, PlantShape::Cards | PlantShape::Mesh);
        if is_cutout && frame.quality.tier != GrassTier::Low {
            let plants = AERIAL_SHARE * frame.quality.blade_budget as f32
                / inputs.blade_species.max(1) as f32;
            let below = inputs
                .maps
                .ground
                .height_at(pass_view.eye.xz())
                .filter(|_| inputs.surface_bounds.is_none());
            let height = below.map_or(height, |it| pass_view.eye.y - it);
            thinning =
                thinning.for_cards(inputs, pass_view.view.apparent_height(height.max(0.0)), plants);
        }
        thinning.thinned_by(state.budget.octaves())
    }

    /// `thinnings` are the pass's and its camera's.
    fn select(
        &mut self,
        thinnings: [Thinning; 2],
        pass: &SpeciesPass,
        forces: &ChunkForces,
        found: &mut Selection,
    ) {
        let Some(mesh) = self.mesh.as_ref().filter(|mesh| !mesh.pieces.is_empty()) else {
            return found.clear();
        };
        let SpeciesPass { inputs, pass_view, state, .. } = pass;
        let (species, plant_height) = (inputs.species, inputs.plant_height());
        let selector = Selector {
            inputs,
            now: state.clock,
            pass_view,
            horizon: if pass_view.view.is_orthographic() {
                f32::INFINITY
            } else {
                inputs.horizon(pass_view.eye, plant_height)
            },
            capacity: ((self.plants_per_chunk / inputs.usual_share.max(0.125)) as usize)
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
        selector.select(thinnings, &mut self.chunks[pass.chunk_set()], found);
    }
}
