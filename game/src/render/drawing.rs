//! Puts one field into the renderer's passes.

use super::{
    chunks::{Chunks, Clock},
    look::{Look, Skin},
    marks::{self, Touch},
    plant::{Design, Piece},
    select::{Reach, Selected, Selection},
    thinning::Thinning,
    uniforms, Drawn, Frame, Shared, Source,
};
use crate::{
    math::{Area, Vec3},
    GrassField, PlantShape,
};
use fyrox::{
    core::{algebra::Translation3, instant::Instant, math::frustum::Frustum},
    graphics::ElementRange,
    renderer::{
        bundle::{RenderContext, SurfaceInstanceData},
        is_shadow_pass,
    },
    scene::mesh::RenderPath,
};

/// A chunk holds this many plants, or fewer large ones, unless a view would then need more than
/// about this many draws.
const PLANTS_A_CHUNK: usize = 1536;
const VERTICES_A_CHUNK: usize = 16_384;
const DRAWS_A_VIEW: f32 = 100.0;
const MAX_PLANTS_A_CHUNK: usize = 65_536;

/// Ground within this many metres of a camera never waits for the time budget.
const NEARBY: f32 = 20.0;

/// Terrain layers sort from 0, and blend with what is under them. Grass follows, near to far.
const FIRST_SORT_INDEX: u64 = 1000;

#[derive(Default)]
pub(crate) struct Drawing {
    chunks: Chunks,
    design: Design,
    pieces: Vec<Piece>,
    /// How far a model spreads for each unit of its height.
    spread: f32,
    /// Plants in one draw.
    capacity: usize,
    thinning: Thinning,
    look: Look,
}

impl Drawing {
    /// `stale` lists the areas whose blades have changed.
    pub fn update(
        &mut self,
        field: &GrassField,
        stale: &[Area],
        frame: &Frame,
        shared: &mut Shared,
        problems: &mut Vec<String>,
    ) {
        let design = Design::of(field, frame.quality.tier, problems);
        self.thinning = Thinning::new(field, design.vertices, &frame.quality);
        let capacity = (VERTICES_A_CHUNK / design.vertices)
            .min(PLANTS_A_CHUNK)
            .max((self.thinning.blades_in_view(field) / DRAWS_A_VIEW) as usize)
            .min(MAX_PLANTS_A_CHUNK * 16 / design.vertices.max(16))
            .next_multiple_of(64);
        if capacity != self.capacity {
            self.chunks.forget_in(&[Area::centred(f32::MAX)], &mut shared.pool);
        }
        if capacity != self.capacity || design != self.design {
            (self.pieces, self.spread) = design.build(capacity);
            (self.capacity, self.design) = (capacity, design);
        }
        self.look.update(field, &self.design, frame, &mut shared.shaders, problems);
        self.chunks.forget_in(stale, &mut shared.pool);
        self.chunks.forget_unseen(shared.clock, &mut shared.pool);
    }

    /// `eye` is the camera's place even in a shadow pass, so that shadows match their blades.
    pub fn draw(
        &mut self,
        source: &Source,
        frame: &Frame,
        eye: Vec3,
        shared: &mut Shared,
        ctx: &mut RenderContext,
        drawn: &mut Drawn,
    ) {
        if self.pieces.is_empty() {
            return;
        }
        let is_shadow = is_shadow_pass(ctx.render_pass_name);
        let field_eye = source.to_world.inverse_transform_point(&eye.into()).coords;
        let ground = self.chunks.visit(source.planting.lattice.top, source.ground, shared.clock);
        let height = field_eye.y - ground.heights.unwrap_or_default().max;
        let thinning = self.thinning.seen_from(height).relieved(shared.relief.octaves);
        let thinning = if is_shadow { thinning.for_shadows() } else { thinning };
        let (selected, mut reaches) = self.select(source, thinning, field_eye, shared.clock, ctx);

        let slots_of = |skin: &Skin| uniforms::slots(source, frame, eye, &thinning, skin.color);
        let slots: Vec<_> = self.look.skins.iter().map(slots_of).collect();
        let is_unlit = *source.field.colors.unlit || frame.is_debugging();
        let path = if is_unlit { RenderPath::Forward } else { RenderPath::Deferred };
        let (mut touch, now) = (Touch::default(), shared.clock);
        for visible in selected {
            if !self.grow(&visible, source, frame, shared, drawn) {
                continue;
            }
            if !is_shadow {
                self.chunks.visit(visible.parent, source.ground, now).child_drawn_in =
                    Some(now.passes);
            }
            let chunk = self.chunks.visit(visible.cell, source.ground, now);
            chunk.last_drawn = now;
            chunk.drawn_in = chunk.drawn_in.max((!is_shadow).then_some(now.passes));
            let blades = chunk.blades_at(visible.share);
            if blades == 0 {
                continue;
            }
            touch.gather(&mut reaches[visible.actors], &visible.roots, source, field_eye);
            let is_marked =
                marks::update(chunk, &visible.cell, &touch, source, frame, &mut shared.pool);
            self.look.dress(chunk, &touch, frame);

            let corner = visible.cell.area().min;
            let world_transform =
                (source.to_world * Translation3::new(corner.x, 0.0, corner.y)).to_homogeneous();
            let is_far = visible.distance >= thinning.curve_distance;
            let own =
                uniforms::chunk_slot(&visible.cell, chunk.risen(now), is_far, frame.debug_view);
            for ((piece, material), slots) in self.pieces.iter().zip(&chunk.materials).zip(&slots) {
                let batch = piece.far.as_ref().filter(|_| is_far).unwrap_or(&piece.near);
                let count = blades * batch.triangles_a_plant;
                // Occlusion culling tests a node's bounds, so the draws belong to no node.
                let instance = SurfaceInstanceData {
                    world_transform,
                    blend_shapes_weights: [slots.as_flattened(), &own].concat(),
                    element_range: ElementRange::Specific { offset: 0, count },
                    ..Default::default()
                };
                let order = FIRST_SORT_INDEX + (visible.distance * 100.0) as u64;
                ctx.storage.push(&batch.mesh, material, path, order, instance);
                drawn.pass.draw_calls += 1;
                drawn.pass.triangles += count;
            }
            drawn.marks_written += usize::from(is_marked);
            drawn.pass.blades += if is_shadow { 0 } else { blades };
            drawn.pass.chunks_waiting += usize::from(chunk.risen(now) < 1.0);
        }
    }

    /// The chunks of this pass from near to far, and the actors that they refer to.
    fn select(
        &mut self,
        source: &Source,
        thinning: Thinning,
        eye: Vec3,
        now: Clock,
        ctx: &RenderContext,
    ) -> (Vec<Selected>, Vec<Reach>) {
        let (field, view) = (source.field, ctx.observer_position);
        let field_to_clip =
            view.projection_matrix * view.view_matrix * source.to_world.to_homogeneous();
        let plant_height = field.height.max * field.paint.greatest_height();
        let mut selection = Selection {
            source,
            chunks: &mut self.chunks,
            now,
            eye,
            frustum: ctx.frustum.and_then(|_| Frustum::from_view_projection_matrix(field_to_clip)),
            thinning,
            capacity: self.capacity,
            plant_height,
            plant_half_width: match *field.shape {
                PlantShape::Mesh => self.spread * plant_height,
                _ => field.width.max / 2.0,
            },
            most_widening: uniforms::most_widening(*field.shape),
            reaches: source.reaches.to_vec(),
            selected: Vec::new(),
        };
        selection.run();
        (selection.selected, selection.reaches)
    }

    /// Makes the blades that a chunk lacks. Returns false if it must wait for a later frame.
    fn grow(
        &mut self,
        visible: &Selected,
        source: &Source,
        frame: &Frame,
        shared: &mut Shared,
        drawn: &mut Drawn,
    ) -> bool {
        let now = shared.clock;
        if !self.chunks.visit(visible.cell, source.ground, now).needs_growing(visible.points) {
            return true;
        }
        let must_wait = visible.distance > NEARBY
            && frame.quality.scatter_budget.is_some_and(|budget| {
                drawn.pass.scatter_time > budget.saturating_mul(shared.frame_ticks)
            })
            && !self.chunks.was_shown(&visible.cell, &visible.parent, now);
        let chunk = self.chunks.visit(visible.cell, source.ground, now);
        if must_wait {
            chunk.waited_in = Some(now.passes);
            drawn.pass.chunks_waiting += 1;
            return false;
        }
        let start = Instant::now();
        chunk.grow(&visible.cell, visible.points, self.capacity, source, &mut shared.pool);
        let time = start.elapsed();
        drawn.scatter_time += time;
        drawn.pass.scatter_time += time;
        drawn.chunks_grown += 1;
        true
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.chunks.bytes() + 2 * self.pieces.iter().map(Piece::bytes).sum::<usize>()
    }
}
