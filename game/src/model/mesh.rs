//! An indexed triangle mesh with a material per vertex.

use crate::engine::Aabb;
use fyrox_grass_core::math::{Vec2, Vec3};

/// For each: the arm, whose components in plant heights are twice the signed squares of their shares of 127; and the
/// phase, in 32nds of a turn. All are 0 where a model has no wind pivots.
pub(crate) type Swings = [[i8; 4]; 2];

#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    /// In sRGB, with its material's.
    pub color: [u8; 3],
    /// The index of its surface in the file, and its own there.
    pub source: u16,
    pub index: u32,
    /// Which of its variant's nodes it belongs to: see [`Origin`](super::origin::Origin).
    pub part: u8,
    /// An index into the model's looks.
    pub look: u16,
    /// Part of a thin sheet, which flutters and lets light through.
    pub is_leaf: bool,
    /// How it swings with its limb and its branch. See [`Swings`].
    pub swings: Swings,
}

#[derive(Clone, Default)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    pub fn bounds(&self) -> Aabb {
        let mut bounds = Aabb::default();
        self.vertices.iter().for_each(|it| bounds.add_point(it.position));
        bounds
    }

    #[inline(always)]
    pub fn vertices_of(&self, &[a, b, c]: &[u32; 3]) -> [&Vertex; 3] {
        [&self.vertices[a as usize], &self.vertices[b as usize], &self.vertices[c as usize]]
    }

    #[inline(always)]
    pub fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        let [a, b, c] = self.vertices_of(triangle);
        [a.position, b.position, c.position]
    }

    /// The normal, with a length of twice the area.
    #[inline]
    pub fn face_normal(&self, triangle: &[u32; 3]) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(&(c - a))
    }

    pub fn append(&mut self, other: &Self) {
        let first = self.vertices.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|it| it.map(|index| first + index)));
        self.vertices.extend(&other.vertices);
    }

    /// A submesh, with only the vertices that it uses.
    pub fn part(&self, triangles: impl IntoIterator<Item = [u32; 3]>) -> Self {
        let (mut moved, mut vertices) = (vec![u32::MAX; self.vertices.len()], Vec::new());
        let mut take = |index: u32| {
            let new = &mut moved[index as usize];
            if *new == u32::MAX {
                *new = vertices.len() as u32;
                vertices.push(self.vertices[index as usize]);
            }
            *new
        };
        let triangles = triangles.into_iter().map(|it| it.map(&mut take)).collect();
        Self { vertices, triangles }
    }
}
