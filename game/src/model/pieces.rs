//! A mesh's connected components, by union-find over coincident vertices.

use super::{look::PlantMaterial, mesh::Mesh};
use crate::engine::Aabb;
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{math::Vec3, task::yield_now};

/// How many vertices or triangles make a slice of work.
pub(super) const SLICE: usize = 8192;

/// A sheet's faces add up to this share of its area, where those of a tube cancel out.
const FLATNESS: f32 = 0.3;

/// A cut-out piece of up to this many triangles is leaves, however it is bent.
const TRIANGLES_PER_CARD: usize = 64;

#[derive(Default)]
pub(super) struct Piece {
    pub triangles: Vec<[u32; 3]>,
    pub bounds: Aabb,
    pub area: f32,
    facing: Vec3,
}

impl Piece {
    pub fn is_sheet(&self) -> bool {
        self.facing.norm() > FLATNESS * self.area
    }
}

fn root_of(parents: &mut [u32], mut at: u32) -> u32 {
    while parents[at as usize] != at {
        parents[at as usize] = parents[parents[at as usize] as usize];
        at = parents[at as usize];
    }
    at
}

/// No piece spans two looks.
pub(super) async fn pieces_of(mesh: &Mesh) -> Vec<Piece> {
    let mut firsts = FxHashMap::with_capacity_and_hasher(mesh.vertices.len(), Default::default());
    let mut parents = Vec::with_capacity(mesh.vertices.len());
    for slice in mesh.vertices.chunks(SLICE) {
        for vertex in slice {
            let place: [i32; 3] = vertex.position.map(|it| (it * 1e5) as i32).into();
            parents.push(*firsts.entry((place, vertex.look)).or_insert(parents.len() as u32));
        }
        yield_now().await;
    }
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|it| root_of(&mut parents, it));
        (parents[b as usize], parents[c as usize]) = (a, a);
    }
    let (mut numbers, mut pieces) = (vec![usize::MAX; parents.len()], Vec::<Piece>::new());
    for slice in mesh.triangles.chunks(SLICE) {
        yield_now().await;
        for triangle in slice {
            let number = &mut numbers[root_of(&mut parents, triangle[0]) as usize];
            if *number == usize::MAX {
                *number = pieces.len();
                pieces.push(Piece::default());
            }
            let (piece, normal) = (&mut pieces[*number], mesh.face_normal(triangle) / 2.0);
            piece.area += normal.norm();
            piece.facing += normal;
            mesh.corners(triangle).into_iter().for_each(|it| piece.bounds.add_point(it));
            piece.triangles.push(*triangle);
        }
    }
    pieces
}

/// Sets `is_leaf` on thin sheets. A prop that is open underneath is none.
pub(crate) async fn mark_leaves(mesh: &mut Mesh, looks: &[PlantMaterial], is_prop: bool) {
    let parts: Option<Vec<_>> = looks.iter().map(|it| it.maps.part).collect();
    if let Some(parts) = parts {
        return mesh
            .vertices
            .iter_mut()
            .for_each(|it| it.is_leaf = parts[usize::from(it.look)].is_sheet());
    }
    for piece in pieces_of(mesh).await {
        let look = &looks[usize::from(mesh.vertices[piece.triangles[0][0] as usize].look)];
        let is_card = look.is_cut_out && piece.triangles.len() <= TRIANGLES_PER_CARD;
        let is_leaf = is_card || piece.is_sheet() && !is_prop;
        for index in piece.triangles.as_flattened() {
            mesh.vertices[*index as usize].is_leaf = is_leaf;
        }
    }
}
