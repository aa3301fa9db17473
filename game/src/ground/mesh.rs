//! A copy of one mesh surface, for ray casts.

use super::{
    color::TexturePoint,
    geometry::{BoxTree, Hit, LocalRay},
};
use crate::math::{Aabb, Vec2, Vec3};
use fyrox::scene::mesh::{
    buffer::{VertexAttributeUsage, VertexReadTrait},
    surface::SurfaceData,
};

pub(super) struct TriangleMesh {
    positions: Vec<Vec3>,
    /// Zero where the mesh has none.
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    triangles: Vec<[u32; 3]>,
    pub tree: BoxTree,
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
        let is_sound =
            |index: &u32| positions.get(*index as usize).is_some_and(|p| p.norm().is_finite());
        let triangles: Vec<_> =
            data.geometry_buffer.iter().map(|t| t.0).filter(|t| t.iter().all(is_sound)).collect();
        let bounds =
            |triangle: &[u32; 3]| Aabb::from_points(&triangle.map(|i| positions[i as usize]));
        let leaves: Vec<_> = triangles.iter().map(bounds).collect();
        (!leaves.is_empty()).then(|| Self {
            normals: read(VertexAttributeUsage::Normal, 0.0),
            uvs: data
                .vertex_buffer
                .iter()
                .map(|it| it.read_2_f32(VertexAttributeUsage::TexCoord0).unwrap_or_default())
                .collect(),
            tree: BoxTree::new(&leaves),
            positions,
            triangles,
        })
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|i| self.positions[i as usize]))
    }

    pub fn cast(&self, ray: LocalRay) -> Option<Hit> {
        self.tree.cast(ray, |leaf, ray| {
            let [a, b, c] = self.triangles[leaf].map(|i| self.positions[i as usize]);
            let (distance, weights) = ray.meet_triangle([a, b, c])?;
            let [na, nb, nc] = self.triangles[leaf].map(|i| self.normals[i as usize]);
            let smooth = na * weights.x + nb * weights.y + nc * weights.z;
            let flat = (b - a).cross(&(c - a));
            let [ta, tb, tc] = self.triangles[leaf].map(|i| self.uvs[i as usize]);
            let texture = TexturePoint {
                uv: ta * weights.x + tb * weights.y + tc * weights.z,
                per_metre: ((tb - ta).perp(&(tc - ta)).abs() / flat.norm()).sqrt(),
            };
            Some(Hit {
                distance,
                texture,
                normal: if smooth.dot(&flat) > 0.0 { smooth } else { flat },
            })
        })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.positions)
            + size_of_val(&*self.normals)
            + size_of_val(&*self.uvs)
            + size_of_val(&*self.triangles)
    }
}
