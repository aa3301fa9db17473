//! Puts one species into the renderer's passes, a chunk of its lattice to a draw.

mod chunks;
mod materials;
mod packing;
mod select;
mod state;
mod uniforms;

pub(crate) use packing::texture_column;

use super::{
    cache::{DrawStats, RenderCache},
    detail::Thinning,
    inputs::{Frame, SpeciesInputs},
    layout::DrawUniforms,
    meshes::{PlantModel, PlantPiece},
};
use crate::{
    interaction::ActorBounds,
    math::{Area, Vec3},
    settings::{PlantShape, SquishMode},
    timing::Stage,
};
use chunks::Chunks;
use fyrox::{
    core::{algebra::Translation3, math::frustum::Frustum},
    graphics::ElementRange,
    renderer::{
        bundle::{RenderContext, SurfaceInstanceData},
        is_shadow_pass,
    },
    scene::mesh::RenderPath,
};
use materials::ChunkMaterials;
use packing::chunk_origin;
use select::{Selected, Selection};
use state::{update_states, ChunkForces};
use uniforms::{most_widening, shadow_width};

/// A chunk holds this many plants, or fewer large ones, unless a view would then need more than
/// about this many draws.
const PLANTS_A_CHUNK: usize = 1536;
const VERTICES_A_CHUNK: usize = 16_384;
const DRAWS_A_VIEW: f32 = 100.0;
const MAX_PLANTS_A_CHUNK: usize = 65_536;

/// Terrain layers sort from 0, and blend with what is under them. Grass follows, near to far.
const FIRST_SORT_INDEX: u64 = 1000;

#[derive(Default)]
pub(crate) struct BladeRenderer {
    chunks: Chunks,
    model: PlantModel,
    pieces: Vec<PlantPiece>,
    /// How far a model spreads for each unit of its height.
    spread: f32,
    /// Plants in one draw.
    capacity: usize,
    thinning: Thinning,
    materials: ChunkMaterials,
}

impl BladeRenderer {
    /// `stale` lists the areas whose blades have changed.
    pub fn update(
        &mut self,
        inputs: &SpeciesInputs,
        stale: &[Area],
        frame: &Frame,
        cache: &mut RenderCache,
        problems: &mut Vec<String>,
    ) {
        let model = PlantModel::of(inputs.species, frame.quality.tier, problems);
        self.thinning = Thinning::new(inputs, model.vertices, &frame.quality);
        let capacity = (VERTICES_A_CHUNK / model.vertices)
            .min(PLANTS_A_CHUNK)
            .max((self.thinning.blades_in_view(inputs) / DRAWS_A_VIEW) as usize)
            .min(MAX_PLANTS_A_CHUNK * 16 / model.vertices.max(16))
            .next_multiple_of(64);
        if capacity != self.capacity {
            self.chunks.forget_in(&[Area::centred(f32::MAX)], &mut cache.pool);
        }
        if capacity != self.capacity || model != self.model {
            (self.pieces, self.spread) = model.build(capacity);
            (self.capacity, self.model) = (capacity, model);
        }
        self.materials.update(inputs, &self.model, frame, &mut cache.shaders, problems);
        self.chunks.forget_in(stale, &mut cache.pool);
        self.chunks.forget_unseen(cache.clock, &mut cache.pool);
    }

    pub fn draw(
        &mut self,
        inputs: &SpeciesInputs,
        frame: &Frame,
        cache: &mut RenderCache,
        ctx: &mut RenderContext,
        stats: &mut DrawStats,
    ) {
        if self.pieces.is_empty() {
            return;
        }
        let is_shadow = is_shadow_pass(ctx.render_pass_name);
        let (view, now) = (cache.view, cache.clock);
        let shadow_width = shadow_width(inputs, frame, ctx);
        if is_shadow && shadow_width == 0.0 {
            return;
        }
        let field_eye = inputs.to_world.inverse_transform_point(&view.eye.into()).coords;
        let ground = self.chunks.visit(inputs.scatter.lattice.top, inputs.maps.ground, now);
        let height = field_eye.y - ground.heights.unwrap_or_default().max;
        let thinning = self.thinning.seen_from(&view, height).thinned_by(cache.budget.octaves);
        let thinning = if is_shadow { thinning.for_shadows() } else { thinning };
        let wanted = thinning;
        let (selected, mut actors, thinning) = self.select(inputs, wanted, field_eye, cache, ctx);
        let withheld = wanted.times_denser_than(&thinning) - 1.0;

        stats.stopwatch.lap(Stage::Select);

        let mut common = DrawUniforms::new(inputs, frame, &view, &thinning);
        common.width_scale = if is_shadow { shadow_width } else { 1.0 };
        let colored = self.materials.colors.iter().map(|piece| common.with_color(piece.color));
        let mut uniforms: Vec<_> = colored.collect();
        let is_unlit = *inputs.species.colors.unlit || frame.is_debugging();
        let path = if is_unlit { RenderPath::Forward } else { RenderPath::Deferred };
        let mut forces = ChunkForces::default();
        for visible in selected {
            if !self.grow(&visible, inputs, frame, cache, stats) {
                continue;
            }
            if !is_shadow {
                self.chunks.visit(visible.parent, inputs.maps.ground, now).child_drawn_in =
                    Some(now.frames);
            }
            let chunk = self.chunks.visit(visible.cell, inputs.maps.ground, now);
            chunk.last_drawn = now;
            chunk.drawn_in = chunk.drawn_in.max((!is_shadow).then_some(now.frames));
            let blades = chunk.blades_at(visible.share);
            if blades == 0 {
                continue;
            }
            stats.stopwatch.lap(Stage::Submit);
            forces.gather(&mut actors[visible.actors], &visible.roots, inputs, frame, field_eye);
            let is_written =
                update_states(chunk, &visible.cell, &forces, inputs, frame, &mut cache.pool);
            stats.stopwatch.lap(Stage::BladeState);
            self.materials.apply(chunk, &forces, frame);

            let corner = chunk_origin(&visible.cell, inputs.scatter);
            let world_transform =
                (inputs.to_world * Translation3::new(corner.x, 0.0, corner.y)).to_homogeneous();
            let risen = if view.is_probe { 1.0 } else { chunk.risen(now) };
            let is_far = visible.apparent_distance >= thinning.curve_distance;
            for ((piece, material), uniforms) in
                self.pieces.iter().zip(&chunk.materials).zip(&mut uniforms)
            {
                uniforms.set_chunk(&visible.cell, corner, risen, is_far, frame.debug_view);
                let batch = piece.far.as_ref().filter(|_| is_far).unwrap_or(&piece.near);
                let count = blades * batch.triangles_a_plant;
                let instance = SurfaceInstanceData {
                    world_transform,
                    blend_shapes_weights: uniforms.to_floats(),
                    element_range: ElementRange::Specific { offset: 0, count },
                    ..Default::default()
                };
                let order = FIRST_SORT_INDEX + (visible.distance * 100.0) as u64;
                ctx.storage.push(&batch.mesh, material, path, order, instance);
                stats.camera.draw_calls += 1;
                stats.camera.triangles += count;
            }
            stats.states_written += usize::from(is_written);
            if !is_shadow {
                stats.camera.blades += blades;
                stats.camera.blades_withheld += (blades as f32 * withheld) as usize;
            }
            stats.camera.chunks_waiting += usize::from(risen < 1.0);
        }
    }

    /// The chunks of this pass from near to far, the actors that they refer to, and their thinning.
    fn select(
        &mut self,
        inputs: &SpeciesInputs,
        thinning: Thinning,
        eye: Vec3,
        cache: &RenderCache,
        ctx: &RenderContext,
    ) -> (Vec<Selected>, Vec<ActorBounds>, Thinning) {
        let (species, view) = (inputs.species, ctx.observer_position);
        let field_to_clip =
            view.projection_matrix * view.view_matrix * inputs.to_world.to_homogeneous();
        let plant_height = species.height.max * inputs.maps.greatest_height();
        let felt = |bounds: &ActorBounds| match *species.squish.mode {
            SquishMode::History => ActorBounds { radius: bounds.history_radius, ..*bounds },
            _ => *bounds,
        };
        let mut selection = Selection {
            inputs,
            chunks: &mut self.chunks,
            now: cache.clock,
            eye,
            view: cache.view,
            frustum: ctx.frustum.and_then(|_| Frustum::from_view_projection_matrix(field_to_clip)),
            thinning,
            capacity: self.capacity,
            plant_height,
            plant_half_width: match *species.shape {
                PlantShape::Mesh => self.spread * plant_height,
                _ => species.width.max / 2.0,
            },
            most_widening: most_widening(*species.shape),
            actor_bounds: inputs.actors.bounds.iter().map(felt).collect(),
            selected: Vec::new(),
            points: 0,
        };
        selection.run();
        (selection.selected, selection.actor_bounds, selection.thinning)
    }

    /// Makes the blades that a chunk lacks. Returns false if it must wait for a later frame.
    fn grow(
        &mut self,
        visible: &Selected,
        inputs: &SpeciesInputs,
        frame: &Frame,
        cache: &mut RenderCache,
        stats: &mut DrawStats,
    ) -> bool {
        let now = cache.clock;
        if !self.chunks.visit(visible.cell, inputs.maps.ground, now).needs_growing(visible.points) {
            return true;
        }
        let must_wait = !cache.view.is_nearby(visible.distance)
            && frame.quality.scatter_budget.is_some_and(|budget| {
                stats.stopwatch.time_of(Stage::Scatter) > budget.saturating_mul(cache.frame_ticks)
            })
            && !self.chunks.was_shown(&visible.cell, &visible.parent, now);
        let chunk = self.chunks.visit(visible.cell, inputs.maps.ground, now);
        if must_wait {
            chunk.waited_in = Some(now.frames);
            stats.camera.chunks_waiting += 1;
            return false;
        }
        stats.stopwatch.lap(Stage::Submit);
        chunk.grow(&visible.cell, visible.points, self.capacity, inputs, &mut cache.pool);
        stats.stopwatch.lap(Stage::Scatter);
        stats.chunks_grown += 1;
        true
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.chunks.bytes() + 2 * self.pieces.iter().map(PlantPiece::bytes).sum::<usize>()
    }
}
