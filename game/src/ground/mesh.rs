//! A copy of one mesh surface, for ray casts.

use super::{
    color::TexturePoint,
    geometry::{AabbTree, Hit, LocalRay},
};
use crate::engine::{vertex_colors, Aabb};
use fyrox::scene::mesh::{
    buffer::{VertexAttributeUsage, VertexReadTrait},
    surface::SurfaceData,
};
use fyrox_grass_core::math::{Vec2, Vec3};
use std::sync::OnceLock;

pub(super) struct TriangleMesh {
    positions: Vec<Vec3>,
    /// Zero where the mesh has none.
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    /// Empty where the mesh has none.
    colors: Vec<[u8; 3]>,
    triangles: Vec<[u32; 3]>,
    pub bounds: Aabb,
    /// Built at the first ray. A `Surface` has its own BVHs, and never needs it.
    tree: OnceLock<AabbTree>,
}

fn colors_of(data: &SurfaceData) -> Vec<[u8; 3]> {
    vertex_colors(data)
        .iter()
        .map(|color| color.map(|it| (it * 255.0 + 0.5) as u8).into())
        .collect()
}

impl TriangleMesh {
    /// Leaves out broken triangles; `None` if no others remain.
    pub fn new(data: &SurfaceData) -> Option<Self> {
        let read = |usage, missing: f32| -> Vec<Vec3> {
            let vertices = data.vertex_buffer.iter();
            vertices
                .map(|vertex| vertex.read_3_f32(usage).unwrap_or(Vec3::repeat(missing)))
                .collect()
        };
        let positions = read(VertexAttributeUsage::Position, f32::NAN);
        let is_valid =
            |index: &u32| positions.get(*index as usize).is_some_and(|p| p.norm().is_finite());
        let triangles: Vec<_> =
            data.geometry_buffer.iter().map(|t| t.0).filter(|t| t.iter().all(is_valid)).collect();
        let mut bounds = Aabb::default();
        triangles.iter().flatten().for_each(|it| bounds.add_point(positions[*it as usize]));
        (!triangles.is_empty()).then(|| Self {
            normals: read(VertexAttributeUsage::Normal, 0.0),
            uvs: data
                .vertex_buffer
                .iter()
                .map(|it| it.read_2_f32(VertexAttributeUsage::TexCoord0).unwrap_or_default())
                .collect(),
            colors: colors_of(data),
            bounds,
            tree: OnceLock::new(),
            positions,
            triangles,
        })
    }

    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.positions[i as usize]))
    }

    #[inline]
    pub fn triangle(&self, index: usize) -> [Vec3; 3] {
        self.triangles[index].map(|i| self.positions[i as usize])
    }

    pub fn tree(&self) -> &AabbTree {
        self.tree.get_or_init(|| {
            AabbTree::new(&self.triangles().map(|it| Aabb::from_points(&it)).collect::<Vec<_>>())
        })
    }

    pub fn cast(&self, ray: LocalRay) -> Option<Hit> {
        self.tree().cast(ray, |leaf, ray| {
            let (distance, weights) = ray.meet_triangle(self.triangle(leaf))?;
            Some(Hit { distance, ..self.hit_on(leaf, weights) })
        })
    }

    pub fn has_colors(&self) -> bool {
        !self.colors.is_empty()
    }

    /// `weights` are barycentric.
    #[inline]
    pub fn hit_on(&self, triangle: usize, weights: Vec3) -> Hit {
        let corners = self.triangles[triangle].map(|i| i as usize);
        let blend = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let [a, b, c] = corners.map(|i| self.positions[i]);
        let (smooth, flat) = (blend(corners.map(|i| self.normals[i])), (b - a).cross(&(c - a)));
        let [ta, tb, tc] = corners.map(|i| self.uvs[i]);
        let color = || blend(corners.map(|i| self.colors[i].map(f32::from).into()));
        let texture = TexturePoint {
            uv: ta * weights.x + tb * weights.y + tc * weights.z,
            per_metre: ((tb - ta).perp(&(tc - ta)).abs() / flat.norm()).sqrt(),
            color: self.has_colors().then(|| color().map(|it| (it + 0.5) as u8).into()),
        };
        Hit { distance: 0.0, texture, normal: if smooth.dot(&flat) > 0.0 { smooth } else { flat } }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.positions)
            + size_of_val(&*self.normals)
            + size_of_val(&*self.uvs)
            + size_of_val(&*self.colors)
            + self.tree.get().map_or(0, AabbTree::bytes)
            + size_of_val(&*self.triangles)
    }
}
