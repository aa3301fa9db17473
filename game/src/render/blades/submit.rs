//! Hands the chunks that one pass has selected to the engine.

use super::{
    chunks::Chunks,
    draws::{promotions, Batcher, Draw, FEW_VERTICES},
    forces::ChunkForces,
    layout::DrawUniforms,
    materials::SpeciesMaterials,
    mesh::PlantMesh,
    pages::{Materials, LEANS, STATES, TINTS},
    select::{SelectedChunk, Selection},
    shader::Disturbance,
    state::{epoch_of, StateLists, StateWriter},
};
use crate::{
    render::shared::{DrawStats, RenderState},
    settings::DebugView,
    timing::Stage,
};
use fyrox::{
    core::algebra::Translation3,
    graphics::ElementRange,
    renderer::bundle::{RenderContext, SurfaceInstanceData},
    scene::mesh::RenderPath,
};
use fyrox_grass_core::math::Vec3;
use smallvec::SmallVec;
use std::sync::Arc;

/// Terrain layers sort from 0, and blend with what is under them. Grass follows, near to far.
const FIRST_SORT_INDEX: u64 = 1000;

/// A draw, with what it takes from its nearest chunk and its page.
struct Queued<'a> {
    chunk: &'a SelectedChunk,
    draw: Draw,
    page: usize,
    materials: Materials,
    /// Whether other chunks' blades can use these materials unchanged.
    is_shareable: bool,
}

type Queue<'a> = SmallVec<[Queued<'a>; 64]>;

impl Queued<'_> {
    fn binding(&self) -> (usize, bool) {
        (self.page, self.draw.kind.is_far)
    }
}

pub(super) struct Submission<'a, 'b> {
    pub selection: &'a Selection,
    pub forces: ChunkForces<'b>,
    pub lists: &'a mut StateLists,
    pub chunks: &'a mut Chunks,
    pub mesh: &'a PlantMesh,
    pub materials: &'a SpeciesMaterials,
    pub batcher: Batcher,
    pub path: RenderPath,
    /// In field space.
    pub eye: Vec3,
    pub state: &'a mut RenderState,
    pub stats: &'a mut DrawStats,
}

impl<'a> Submission<'a, '_> {
    /// Returns the number of plants.
    pub fn run(mut self, uniforms: DrawUniforms, ctx: &mut RenderContext) -> usize {
        self.update_states();
        self.stats.stopwatch.lap(Stage::BladeState);
        let mut queue = Queue::new();
        self.fill(&mut queue);
        self.stats.camera.chunks_waiting +=
            queue.iter().filter(|it| it.draw.kind.risen < 1.0).count();
        queue.sort_by_key(Queued::binding);
        for draws in queue.chunk_by_mut(|a, b| a.binding() == b.binding()) {
            self.share_materials(draws);
        }
        if self.forces.frame.debug_view != DebugView::Chunks {
            self.join(&mut queue);
        }
        self.push(&queue, uniforms, ctx);
        queue.iter().map(|it| it.draw.blades).sum()
    }

    /// Brings the states of the chunks up to date, once for a camera and all its shadows.
    fn update_states(&mut self) {
        let mut states = StateWriter::new(self.forces.inputs, self.lists);
        for (selected, blocks) in self.selection.iter() {
            let (chunk, pages) = self.chunks.with_pages(&selected.cell);
            let Some(page) = chunk.page else { continue };
            let wanted = blocks.iter().fold(0, |bits, it| bits | 1 << it.index);
            if let Some(due) = chunk.updated.due(wanted, self.state.camera) {
                self.forces.gather(selected, chunk.len(), self.eye, &mut chunk.live);
                let (page, pool) = (&mut pages[page], &mut self.state.pool);
                let is_written = states.update(chunk, page, due, &self.forces, pool);
                self.stats.states_written += usize::from(is_written);
            }
        }
    }

    fn fill(&mut self, queue: &mut Queue<'a>) {
        for (selected, blocks) in self.selection.iter() {
            let (chunk, pages) = self.chunks.with_pages(&selected.cell);
            let Some(number) = chunk.page else { continue };
            let page = &mut pages[number];
            for &draw in &self.batcher.draws(chunk, page.range_of(chunk.key()).start, blocks) {
                let (disturbance, camera) = (draw.kind.disturbance, self.state.camera);
                let live = &chunk.live.forces;
                queue.push(Queued {
                    chunk: selected,
                    draw,
                    page: number,
                    materials: self.materials.of_page(page, disturbance, live, camera),
                    is_shareable: disturbance != Disturbance::Live || live.actors.is_empty(),
                });
            }
        }
    }

    /// Among the near or the far draws of one page, lets a few vertices take materials that are bound anyway.
    fn share_materials(&self, draws: &mut [Queued]) {
        let (mut vertices, mut hosts) = ([0; 3], [const { None }; 3]);
        for Queued { draw, materials, .. } in draws.iter().filter(|it| it.is_shareable) {
            let form = draw.kind.disturbance as usize;
            vertices[form] += self.batcher.vertices_of(draw.kind, draw.blades);
            hosts[form].get_or_insert_with(|| materials.clone());
        }
        let promotions = promotions(vertices, FEW_VERTICES);
        for Queued { draw, materials, .. } in draws {
            let form = promotions[draw.kind.disturbance as usize];
            if let Some(host) =
                hosts[form as usize].as_ref().filter(|_| form != draw.kind.disturbance)
            {
                *materials = host.clone();
            }
        }
    }

    /// Merges the draws that share materials, as far as they fit.
    fn join(&self, queue: &mut Queue<'a>) {
        let mut kept = 0;
        for at in 0..queue.len() {
            let (earlier, [next, ..]) = queue.split_at_mut(at) else { continue };
            let alike = earlier[..kept].iter_mut().rev();
            let mut alike = (alike.take_while(|it| it.binding() == next.binding()))
                .filter(|it| Arc::ptr_eq(&it.materials, &next.materials));
            if !alike.any(|it| self.batcher.join(&mut it.draw, &next.draw)) {
                queue.swap(kept, at);
                kept += 1;
            }
        }
        queue.truncate(kept);
    }

    fn push(&mut self, queue: &[Queued], mut uniforms: DrawUniforms, ctx: &mut RenderContext) {
        let (inputs, view) = (self.forces.inputs, self.forces.frame.debug_view);
        let stats = &mut self.stats.camera;
        let state_age = (self.batcher.now - epoch_of(self.batcher.now)) as f32;
        let shift = inputs.scatter.lattice.shift;
        let world_transform =
            (inputs.to_world * Translation3::new(shift.x, 0.0, shift.y)).to_homogeneous();
        for Queued { chunk, draw, page, materials, .. } in queue {
            uniforms.window = draw.window.corner();
            let has = |layer| self.chunks.pages[*page].texture(layer).is_some();
            uniforms.is_tinted = has(TINTS).into();
            uniforms.is_laid = has(LEANS).into();
            uniforms.state_age = if has(STATES) { state_age } else { -1.0 };
            uniforms.risen = draw.kind.risen;
            uniforms.set_debug_tint(&chunk.cell, draw.kind.is_far, view);
            uniforms.set_runs(draw.packed_runs());
            let order = FIRST_SORT_INDEX + (chunk.distance * 100.0) as u64;
            let pieces = self.mesh.pieces.iter().zip(materials.iter());
            for ((piece, material), colors) in pieces.zip(&self.materials.colors) {
                uniforms.set_color(colors.color, inputs.species, self.forces.frame.wetness());
                let batch = piece.far.as_ref().filter(|_| draw.kind.is_far).unwrap_or(&piece.near);
                let count = draw.blades * batch.triangles_per_plant;
                let mut blend_shapes_weights = Vec::with_capacity(DrawUniforms::FLOATS);
                uniforms.write(&mut blend_shapes_weights);
                let instance = SurfaceInstanceData {
                    world_transform,
                    blend_shapes_weights,
                    element_range: ElementRange::Specific { offset: batch.first, count },
                    ..Default::default()
                };
                ctx.storage.push(&piece.mesh, material, self.path, order, instance);
                stats.draw_calls += 1;
                stats.triangles += count;
            }
        }
    }
}
