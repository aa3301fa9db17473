//! Puts one field into the renderer's passes.

use super::{
    chunks::{Chunks, Clock},
    look::Look,
    marks::{self, Touch},
    materials::ShaderVariants,
    plant::{Design, Piece},
    select::{Reach, Selection},
    textures::TexturePool,
    thinning::Thinning,
    uniforms,
};
use crate::{
    math::{Area, Vec3},
    motion::{Cuts, Falloff, Flow, Push, Stamps, Trodden, Wind},
    scatter::Planting,
    surface::Ground,
    GrassField, PlantShape,
};
use fyrox::{
    core::{
        algebra::{Isometry3, Translation3},
        instant::Instant,
        math::frustum::Frustum,
    },
    graphics::ElementRange,
    renderer::{
        bundle::{RenderContext, SurfaceInstanceData},
        is_shadow_pass,
    },
    resource::texture::TextureResource,
    scene::mesh::RenderPath,
};
use std::time::Duration;

/// A chunk holds this many plants, or fewer large ones, unless a view would then need more than
/// about this many draws.
const PLANTS_A_CHUNK: usize = 2048;
const VERTICES_A_CHUNK: usize = 16_384;
const DRAWS_A_VIEW: f32 = 100.0;
const MAX_PLANTS_A_CHUNK: usize = 65_536;

/// Terrain layers sort from 0, and blend with what is under them. Grass follows, near to far.
const FIRST_SORT_INDEX: u64 = 1000;

/// A field, with settings that are within their ranges.
pub(crate) struct Source<'a> {
    pub field: &'a GrassField,
    pub planting: &'a Planting,
    pub ground: &'a Ground,
    pub to_world: &'a Isometry3<f32>,
    pub trails: &'a Stamps<Trodden>,
    pub cuts: &'a Cuts,
    /// The actors that can touch it, in field space.
    pub reaches: &'a [Reach],
    pub histories: &'a [Vec3],
    /// In world space, as strong as this field feels them.
    pub flows: &'a [Flow],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sun {
    /// Toward it.
    pub direction: Vec3,
    pub strength: f32,
}

/// What all fields of a scene see in one frame.
pub(crate) struct Frame<'a> {
    pub wind: &'a Wind,
    pub actors: &'a [Push],
    pub falloffs: &'a [Falloff],
    pub falloff_texture: Option<&'a TextureResource>,
    pub sun: Sun,
    pub is_thinned: bool,
}

/// What all fields of a scene draw with.
#[derive(Default)]
pub(crate) struct Shared {
    pub pool: TexturePool,
    pub shaders: ShaderVariants,
    pub clock: Clock,
}

/// What a pass took.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drawn {
    pub blades: usize,
    pub draw_calls: usize,
    pub chunks_grown: usize,
    pub marks_written: usize,
    pub scatter_time: Duration,
}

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
        let design = Design::of(field, problems);
        self.thinning = Thinning::new(field, design.vertices, frame.is_thinned);
        let capacity = (VERTICES_A_CHUNK / design.vertices)
            .min(PLANTS_A_CHUNK)
            .max((self.thinning.blades_in_view(field) / DRAWS_A_VIEW) as usize)
            .min(MAX_PLANTS_A_CHUNK * 16 / design.vertices.max(16))
            .next_power_of_two();
        if capacity != self.capacity {
            self.chunks.forget(&mut shared.pool, |_, _| true);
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
        let field = source.field;
        let is_shadow = is_shadow_pass(ctx.render_pass_name);
        let thinning = if is_shadow {
            self.thinning.for_shadows(*field.detail.shadow_distance)
        } else {
            self.thinning
        };
        let to_field = |point: Vec3| source.to_world.inverse_transform_point(&point.into()).coords;
        let view = ctx.observer_position;
        let field_to_clip =
            view.projection_matrix * view.view_matrix * source.to_world.to_homogeneous();
        let plant_height = field.height.max * field.paint.greatest_height();

        let mut selection = Selection {
            source,
            chunks: &mut self.chunks,
            now: shared.clock,
            eye: to_field(eye),
            frustum: ctx.frustum.and_then(|_| Frustum::from_view_projection_matrix(field_to_clip)),
            thinning,
            capacity: self.capacity,
            plant_height,
            plant_half_width: if *field.shape == PlantShape::Mesh {
                self.spread * plant_height
            } else {
                field.width.max / 2.0
            },
            most_widening: uniforms::most_widening(*field.shape),
            reaches: source.reaches.to_vec(),
            selected: Vec::new(),
        };
        selection.run();
        let Selection { selected, mut reaches, eye: field_eye, .. } = selection;

        let slots: Vec<_> = self
            .look
            .skins
            .iter()
            .map(|skin| uniforms::slots(source, frame, eye, &thinning, skin.color))
            .collect();
        let is_unlit = *field.colors.unlit || *frame.wind.settings.show_gusts;
        let path = if is_unlit { RenderPath::Forward } else { RenderPath::Deferred };
        let mut touch = Touch::default();
        for visible in selected {
            let chunk = self.chunks.visit(visible.cell, source.ground, shared.clock);
            if chunk.needs_growing(visible.points) {
                let start = Instant::now();
                chunk.grow(&visible.cell, visible.points, self.capacity, source, &mut shared.pool);
                drawn.scatter_time += start.elapsed();
                drawn.chunks_grown += 1;
            }
            let blades = chunk.blades_at(visible.share);
            if blades == 0 {
                continue;
            }
            touch.gather(&mut reaches[visible.actors], &visible.roots, source, field_eye);
            drawn.marks_written += usize::from(marks::update(
                chunk,
                &visible.cell,
                &touch,
                source,
                frame,
                &mut shared.pool,
            ));
            self.look.dress(chunk, &touch, frame);

            let corner = visible.cell.area().min;
            let world_transform =
                (source.to_world * Translation3::new(corner.x, 0.0, corner.y)).to_homogeneous();
            let is_far = visible.distance >= uniforms::curve_distance(field);
            for ((piece, material), slots) in self.pieces.iter().zip(&chunk.materials).zip(&slots) {
                let batch = piece.far.as_ref().filter(|_| is_far).unwrap_or(&piece.near);
                // Occlusion culling tests a node's bounds, so the draws belong to no node.
                let instance = SurfaceInstanceData {
                    world_transform,
                    blend_shapes_weights: slots.clone(),
                    element_range: ElementRange::Specific {
                        offset: 0,
                        count: blades * batch.triangles_a_plant,
                    },
                    ..Default::default()
                };
                let order = FIRST_SORT_INDEX + (visible.distance * 100.0) as u64;
                ctx.storage.push(&batch.mesh, material, path, order, instance);
                drawn.draw_calls += 1;
            }
            drawn.blades += if is_shadow { 0 } else { blades };
        }
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.chunks.bytes() + 2 * self.pieces.iter().map(Piece::bytes).sum::<usize>()
    }
}
