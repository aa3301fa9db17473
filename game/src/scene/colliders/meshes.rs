//! Triangle meshes for colliders: of a plant's hulls, or of a prism that lies within its cylinder.

use crate::{field::Solid, model::Hull};
use fyrox::{
    core::math::TriangleDefinition,
    scene::mesh::{
        buffer::{TriangleBuffer, VertexBuffer},
        surface::SurfaceData,
        vertex::SimpleVertex,
    },
};
use fyrox_grass_core::math::Vec3;
use std::f32::consts::{PI, TAU};

/// A side lies at most this many metres inside its cylinder, unless that takes too many sides.
const TOLERANCE: f32 = 0.05;
const SIDES: [u32; 2] = [6, 16];

#[derive(Clone, Copy, Default)]
pub(super) enum Lod {
    /// A collider for each plant.
    #[default]
    Near,
    /// One mesh for a tile. It answers queries, and stops no body.
    Far,
}

fn sides_of(solid: &Solid) -> u32 {
    let sides = PI / (1.0 - TOLERANCE / solid.radius).max(0.0).acos();
    (sides.ceil() as u32).clamp(SIDES[0], SIDES[1])
}

fn hull_of(solid: &Solid, lod: Lod) -> Option<(&Hull, Vec3)> {
    let (hulls, scale) = solid.hulls.as_ref()?;
    Some((if matches!(lod, Lod::Near) { &hulls.fine } else { &hulls.coarse }, *scale))
}

/// A near cylinder is no mesh. A prism has a top, and no bottom.
pub(super) fn triangle_count(solid: &Solid, lod: Lod) -> usize {
    match (hull_of(solid, lod), lod) {
        (Some((hull, _)), _) => hull.triangles.len(),
        (None, Lod::Near) => 0,
        (None, Lod::Far) => 3 * sides_of(solid) as usize - 2,
    }
}

/// Vertices are relative to `origin`.
pub(super) fn mesh_of(solids: &[Solid], lod: Lod, origin: Vec3) -> SurfaceData {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for solid @ &Solid { centre, rotation, radius, half_height, .. } in solids {
        let (first, sides) = (vertices.len() as u32, sides_of(solid));
        let vertex = |at: Vec3| SimpleVertex { position: centre - origin + rotation * at };
        if let Some((hull, scale)) = hull_of(solid, lod) {
            vertices.extend(
                hull.points
                    .iter()
                    .map(|it| vertex(it.component_mul(&scale) - Vec3::y() * half_height)),
            );
            triangles.extend(hull.triangles.iter().map(|it| it.map(|at| first + at)));
            continue;
        }
        for side in 0..sides {
            let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
            vertices.extend(
                [-half_height, half_height]
                    .map(|y| vertex(Vec3::new(radius * sin, y, radius * cos))),
            );
            let [own, next] = [side, (side + 1) % sides].map(|it| first + 2 * it);
            triangles.extend([[own, next, own + 1], [next, next + 1, own + 1]]);
            if (1..sides - 1).contains(&side) {
                triangles.push([first + 1, own + 1, next + 1]);
            }
        }
    }
    SurfaceData::new(
        VertexBuffer::new(vertices.len(), vertices).expect("the count is that of the vertices"),
        TriangleBuffer::new(triangles.into_iter().map(TriangleDefinition).collect()),
    )
}
