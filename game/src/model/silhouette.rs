//! Estimates how much of a picture a plant covers, by rasterising it coarsely along each axis.

use super::{look::PlantMaterial, mesh::Mesh};
use fyrox_grass_core::{math::Vec2, task::YieldBudget};

/// Samples along a side of each picture.
const SIDE: usize = 48;

/// About a millisecond of work.
const TRIANGLES_PER_SLICE: usize = 8192;

/// In samples. The plant stands on the origin, and is at most `size` across.
pub(super) async fn silhouette_area(mesh: &Mesh, looks: &[PlantMaterial], size: f32) -> f32 {
    let (mut passing, mut budget) =
        (vec![1f32; 3 * SIDE * SIDE], YieldBudget::new(TRIANGLES_PER_SLICE));
    for triangle in &mesh.triangles {
        let clear = 1.0 - looks[usize::from(mesh.vertices[triangle[0] as usize].look)].coverage;
        // Enlarged leaves reach a little further.
        let corners = mesh.corners(triangle).map(|it| {
            it.map_with_location(|axis, _, at| {
                (at / size / 1.3 + [0.5, 0.1, 0.5][axis]) * SIDE as f32
            })
        });
        for (axis, picture) in passing.chunks_mut(SIDE * SIDE).enumerate() {
            let [a, b, c] = corners.map(|it| Vec2::new(it[(axis + 1) % 3], it[(axis + 2) % 3]));
            let [first, end] = [a.inf(&b).inf(&c), a.sup(&b).sup(&c)]
                .map(|it| it.map(|at| ((at + 1.0) as usize).min(SIDE)));
            for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
                let point = Vec2::new(x as f32, y as f32);
                let is_left = |from: Vec2, to: Vec2| (to - from).perp(&(point - from)) > 0.0;
                let (ab, bc, ca) = (is_left(a, b), is_left(b, c), is_left(c, a));
                if ab == bc && bc == ca {
                    picture[y * SIDE + x] *= clear;
                }
            }
        }
        budget.count(1).await;
    }
    passing.iter().map(|it| 1.0 - it).sum()
}
