//! Bakes ambient occlusion into a plant's vertex colours, from a voxel grid of its leaf area and the
//! Beer-Lambert law.

use super::{look::PlantMaterial, mesh::Mesh};
use fyrox_grass_core::{
    math::{lerp, Vec3},
    task::YieldBudget,
};
use std::f32::consts::TAU;

/// Voxels along each side of the box round a plant.
const SIDE: usize = 8;

/// Rays from each voxel, in a spiral over the sky.
const RAYS: usize = 12;

/// A leaf shows a ray half of its area, and lets some light through.
const EXTINCTION: f32 = 0.35;

/// What the sRGB colour of the most occluded vertex is multiplied by.
const DARKEST: f32 = 0.55;

/// This share of a plant's area is darker than its own colour.
const SHADED_SHARE: f32 = 0.7;

/// About a millisecond of work, in triangles or vertices.
const ITEMS_PER_SLICE: usize = 16_384;

/// The centre and the area of each triangle, without what is cut out of it.
fn patches<'a>(
    mesh: &'a Mesh,
    looks: &'a [PlantMaterial],
) -> impl Iterator<Item = (Vec3, f32)> + Send + 'a {
    mesh.triangles.iter().map(|triangle| {
        let coverage = looks[usize::from(mesh.vertices[triangle[0] as usize].look)].coverage;
        let centre = mesh.corners(triangle).iter().sum::<Vec3>() / 3.0;
        (centre, coverage * mesh.face_normal(triangle).norm() / 2.0)
    })
}

/// The centroid of a plant's area.
pub(crate) fn centre_of(mesh: &Mesh, looks: &[PlantMaterial]) -> Vec3 {
    let (moment, area) = patches(mesh, looks)
        .fold((Vec3::zeros(), 1e-12), |sum, (at, area)| (sum.0 + at * area, sum.1 + area));
    moment / area
}

fn index_of(voxel: Vec3) -> usize {
    voxel.iter().fold(0, |index, it| index * SIDE + (*it as usize).min(SIDE - 1))
}

/// The share of the sky that each voxel sees. `size` is that of one.
fn visibilities(areas: &[f32], size: Vec3) -> Vec<f32> {
    let rays = std::array::from_fn::<_, RAYS, _>(|ray| {
        let rise = (ray as f32 + 0.5) / RAYS as f32;
        let (sin, cos) = (ray as f32 * 0.382 * TAU).sin_cos();
        let run = (1.0 - rise * rise).sqrt();
        let step = Vec3::new(sin * run, rise, cos * run).component_div(&size);
        (step / step.amax(), EXTINCTION / step.amax() / size.product())
    });
    let visibility = |index: usize| {
        let from = Vec3::from([SIDE * SIDE, SIDE, 1].map(|it| (index / it % SIDE) as f32 + 0.5));
        let passing = |(step, extinction): &(Vec3, f32)| {
            let points = (1..).map(|count| from + step * count as f32);
            let inside = points.take_while(|it| it.min() > 0.0 && it.max() < SIDE as f32);
            (-extinction * inside.map(|it| areas[index_of(it)]).sum::<f32>()).exp()
        };
        rays.iter().map(passing).sum::<f32>() / RAYS as f32
    };
    (0..areas.len()).map(visibility).collect()
}

/// Darkens all the LODs of a plant that is one unit tall. A look whose light is painted on is left alone.
pub(crate) async fn bake_occlusion(levels: &mut [Mesh], looks: &[PlantMaterial], radius: f32) {
    let size = Vec3::new(2.0 * radius, 1.0, 2.0 * radius) / SIDE as f32;
    let voxel_of = |at: Vec3| (at + Vec3::new(radius, 0.0, radius)).component_div(&size);
    let (mut areas, mut budget) = (vec![0.0; SIDE.pow(3)], YieldBudget::new(ITEMS_PER_SLICE));
    for (centre, area) in patches(&levels[0], looks) {
        areas[index_of(voxel_of(centre))] += area;
        budget.count(1).await;
    }
    let visible = visibilities(&areas, size);
    let mut by_light: Vec<_> = visible.iter().zip(&areas).collect();
    by_light.sort_by(|a, b| a.0.total_cmp(b.0));
    let mut shaded = SHADED_SHARE * areas.iter().sum::<f32>();
    let open = by_light.into_iter().find(|(_, area)| {
        shaded -= **area;
        shaded <= 0.0
    });
    let open = open.map_or(1.0, |it| it.0.max(1e-3));
    for vertices in levels.iter_mut().flat_map(|it| it.vertices.chunks_mut(ITEMS_PER_SLICE / 8)) {
        for vertex in vertices.iter_mut().filter(|it| !looks[usize::from(it.look)].maps.is_unlit) {
            let at = voxel_of(vertex.position).map(|it| (it - 0.5).max(0.0));
            let corner = |bits: usize| {
                let step = Vec3::from([4, 2, 1].map(|bit| f32::from(bits & bit > 0)));
                let weights =
                    at.zip_map(&step, |at, step| lerp(1.0 - at.fract(), at.fract(), step));
                visible[index_of(at + step)] * weights.product()
            };
            // The engine's light from the sky comes from below too, so the share is squared.
            let shade =
                lerp(DARKEST, 1.0, ((0..8).map(corner).sum::<f32>() / open).min(1.0).powi(2));
            vertex.color = vertex.color.map(|it| (f32::from(it) * shade + 0.5) as u8);
        }
        budget.count(8 * vertices.len()).await;
    }
}
