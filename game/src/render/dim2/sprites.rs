//! Puts 2D plants into a camera's pass.
//!
//! A user's sprite draws itself. Its corners are then moved where they lie in the engine's batch,
//! so it keeps its material, its batch and its place in the order. Strips have meshes of their
//! own, one for each material and depth, because the engine's batches repeat for each camera.

use super::{quad::Quad, sorting::SortedQuads};
use crate::dim2::Pose;
use fyrox::{
    core::{math::TriangleDefinition, pool::Handle},
    fxhash::FxHashMap,
    material::MaterialResource,
    renderer::{
        bundle::{RenderContext, SurfaceInstanceData},
        observer::ObserverPosition,
    },
    scene::{
        dim2::rectangle::{Rectangle, RectangleVertex},
        mesh::{
            buffer::{TriangleBuffer, VertexBuffer, VertexBufferRefMut, VertexTrait},
            surface::{SurfaceData, SurfaceResource},
            RenderPath,
        },
        node::Node,
    },
};
use fyrox_grass_core::{
    math::{frustum_corners, Vec2, Vec3},
    rect::Rect,
};

/// A material key and a sort index.
type BatchKey = (u64, u64);

/// Two opposite corners of a sprite, as the engine works them out.
type Corners = [[u32; 3]; 2];

struct Layer {
    material: MaterialResource,
    mesh: SurfaceResource,
    vertices: Vec<RectangleVertex>,
}

struct Bent {
    material: MaterialResource,
    /// Each pose, and whether its sprite is flipped in Y.
    poses: FxHashMap<Corners, Vec<(Pose, bool)>>,
}

#[derive(Default)]
pub(crate) struct Sprites {
    layers: FxHashMap<BatchKey, Layer>,
    /// Unused layers, kept for their meshes. Sort indices follow the camera's Z, so layers come and go.
    spare: Vec<Layer>,
    bent: FxHashMap<BatchKey, Bent>,
    /// The strips' distinct material keys. Equal sort indices would swap from frame to frame, so each
    /// material's is offset by its position here.
    pub materials: Vec<u64>,
    pub sorted: SortedQuads,
}

fn corners(first: Vec3, third: Vec3) -> Corners {
    [first, third].map(|corner| corner.map(f32::to_bits).into())
}

fn two_triangles(first: u32) -> [TriangleDefinition; 2] {
    [[0, 1, 2], [0, 2, 3]].map(|corners| TriangleDefinition(corners.map(|at| first + at)))
}

/// Bounds what a camera sees between two values of Z.
pub(crate) fn view_between(view: &ObserverPosition, [low, high]: [f32; 2]) -> Option<Rect> {
    let corners = frustum_corners(&view.view_projection_matrix).into_iter();
    let inside = corners.filter(|it| (low..=high).contains(&it.z)).map(|it| it.xy());
    Rect::around(inside.chain(view_of_plane(view, low)).chain(view_of_plane(view, high)))
}

/// The corners of what a camera sees of the plane at `z`, in no order.
pub(crate) fn view_of_plane(view: &ObserverPosition, z: f32) -> impl Iterator<Item = Vec2> {
    let corners = frustum_corners(&view.view_projection_matrix);
    let edges =
        (0..24).map(|edge| (edge / 3, (edge / 3) | 1 << (edge % 3))).filter(|(a, b)| a != b);
    edges.filter_map(move |(a, b)| {
        let share = (z - corners[a].z) / (corners[b].z - corners[a].z);
        // Sprites often lie exactly on the near plane.
        (-1e-6..=1.0).contains(&share).then(|| corners[a].lerp(&corners[b], share).xy())
    })
}

impl Sprites {
    /// The vertex list for this material and sort index.
    pub fn layer(&mut self, material: &MaterialResource, order: u64) -> &mut Vec<RectangleVertex> {
        let layer = self.layers.entry((material.key(), order)).or_insert_with(|| {
            let (material, vertices) = (material.clone(), Vec::new());
            match self.spare.pop() {
                Some(spare) => Layer { material, ..spare },
                None => {
                    let empty = VertexBuffer::new::<RectangleVertex>(0, Vec::new());
                    let empty = empty.expect("the layout is the engine's");
                    let data = SurfaceData::new(empty, TriangleBuffer::default());
                    Layer { material, mesh: SurfaceResource::new_embedded(data), vertices }
                }
            }
        });
        &mut layer.vertices
    }

    /// Poses a sprite that has already drawn itself in this pass.
    pub fn bend(&mut self, sprite: &Rectangle, pose: Pose, ctx: &RenderContext) {
        self.poses_of(sprite, ctx).push((pose, sprite.is_flip_y()));
    }

    fn poses_of(&mut self, sprite: &Rectangle, ctx: &RenderContext) -> &mut Vec<(Pose, bool)> {
        let key = (sprite.material().key(), ctx.calculate_sorting_index(sprite.global_position()));
        let new = || Bent { material: (**sprite.material()).clone(), poses: Default::default() };
        let corner = |at| sprite.global_transform().transform_point(&[at, at, 0.0].into()).coords;
        let poses = &mut self.bent.entry(key).or_insert_with(new).poses;
        poses.entry(corners(corner(0.5), corner(-0.5))).or_default()
    }

    /// Returns the number of draws that it has added.
    pub fn finish(&mut self, actors: &[Handle<Node>], ctx: &mut RenderContext) -> usize {
        let mut sorted = std::mem::take(&mut self.sorted);
        sorted.add_sprites(actors, ctx, |sprite| {
            let hidden = Pose {
                plane: Default::default(),
                slide: 0.0,
                standing: 0.0,
                trodden: 0.0,
                clipping: None,
                tint: Vec3::repeat(1.0),
            };
            let poses = self.poses_of(sprite, ctx);
            let own = poses.iter().position(|it| it.0.standing > 0.0 || it.0.clipping.is_some());
            let own = own.map(|at| poses.swap_remove(at).0);
            poses.push((hidden, false));
            own
        });
        sorted.finish(ctx, |material, order, quads| {
            self.layer(material, order).extend(quads.flat_map(|it| it.0))
        });
        self.sorted = sorted;
        for ((_, order), mut bent) in self.bent.drain() {
            ctx.storage.push_triangles(
                ctx.dynamic_surface_cache,
                RectangleVertex::layout(),
                &bent.material,
                RenderPath::Forward,
                order,
                Default::default(),
                &mut |mut vertices, mut triangles| {
                    for clipping in pose_in_place(&mut bent.poses, &mut vertices) {
                        triangles.push_triangles(&two_triangles(vertices.vertex_count()));
                        vertices.push_vertices(&clipping.0).expect("the layout is the same");
                    }
                },
            );
        }

        let unused = self.layers.extract_if(|_, layer| layer.vertices.is_empty());
        self.spare = unused.map(|(_, layer)| layer).collect();
        for ((_, order), layer) in &mut self.layers {
            let mut data = layer.mesh.data_ref();
            let firsts = (0..layer.vertices.len() as u32).step_by(4);
            if data.geometry_buffer.len() != 2 * firsts.len() {
                data.geometry_buffer.set_triangles(firsts.flat_map(two_triangles).collect());
            }
            let mut buffer = data.vertex_buffer.modify();
            buffer.clear();
            buffer.push_vertices(&layer.vertices).expect("the layout is the same");
            layer.vertices.clear();
            drop(buffer);
            drop(data);
            let instance = SurfaceInstanceData::default();
            ctx.storage.push(&layer.mesh, &layer.material, RenderPath::Forward, *order, instance);
        }
        self.layers.len()
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        let layers = self.layers.values().chain(&self.spare);
        let bytes = |layer: &Layer| {
            let data = layer.mesh.data_ref();
            // The engine's list has grown as this one has.
            let vertices = 2 * layer.vertices.capacity() * size_of::<RectangleVertex>();
            vertices
                + data.vertex_buffer.raw_data().len()
                + 2 * size_of_val(data.geometry_buffer.triangles_ref())
        };
        layers.map(bytes).sum::<usize>() + self.sorted.bytes()
    }
}

/// Returns the clippings.
fn pose_in_place(
    poses: &mut FxHashMap<Corners, Vec<(Pose, bool)>>,
    vertices: &mut VertexBufferRefMut,
) -> Vec<Quad> {
    let mut clippings = Vec::new();
    let vertices = vertices.cast_data_mut::<RectangleVertex>().unwrap_or_default();
    for four in vertices.as_chunks_mut::<4>().0 {
        let found = poses.get_mut(&corners(four[0].position, four[2].position));
        let Some((pose, is_hanging)) = found.and_then(Vec::pop) else { continue };
        let mut quad = Quad(*four);
        clippings.extend(quad.pose_sprite(&pose, is_hanging));
        *four = quad.0;
    }
    clippings
}
