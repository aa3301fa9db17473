//! Approximate convex decomposition, by splitting a cloud of surface points wherever that shrinks its hulls.
//! Compare Mamou, "Volumetric Hierarchical Approximate Convex Decomposition", 2016, which takes far longer.

use super::mesh::Mesh;
use crate::engine::Aabb;
use fyrox::core::math::ray::Ray;
use fyrox_grass_core::{math::Vec3, task::yield_now};
use parry3d::transformation::try_convex_hull;

const MAX_HULLS: usize = 6;

/// A split must leave at most this share of the volume.
const GAIN: f32 = 0.85;

/// A mesh is known by about this many points.
const SAMPLES: usize = 3000;

/// The most corners of a single hull and of one of several: for contacts, and for rays from afar. A ball's hull
/// of 96 is within 3% of its radius.
const CORNERS: [[usize; 2]; 2] = [[96, 26], [40, 14]];

/// A flat piece is given this share of its size as thickness.
const MIN_THICKNESS: f32 = 0.01;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Hull {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// The solid shape of a variant, in units of its height. Each list of hulls is merged into one mesh.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Hulls {
    pub fine: Hull,
    pub coarse: Hull,
}

/// The points that reach furthest in the six axial directions, and in others on a Fibonacci spiral. The
/// directions are fitted to the bounds, so that a log's are not all spent on its ends.
pub(super) fn extreme_points(points: &[Vec3], count: usize) -> Vec<Vec3> {
    let bounds = Aabb::from_points(points);
    let size = (bounds.max - bounds.min).map(|it| it.max(1e-6));
    let spiral = (0..count - 6).map(|at| {
        let rise = 1.0 - (2 * at + 1) as f32 / (count - 6) as f32;
        let ((sin, cos), run) = (libm::sincosf(2.399_963 * at as f32), (1.0 - rise * rise).sqrt());
        Vec3::new(sin * run, rise, cos * run)
    });
    let axes = [Vec3::x(), Vec3::y(), Vec3::z()].into_iter().flat_map(|it| [it, -it]);
    let mut found = Vec::new();
    for direction in axes.chain(spiral).map(|it| it.component_div(&size)) {
        let furthest =
            points
                .iter()
                .map(|it| (it.dot(&direction), it))
                .reduce(|a, b| if b.0 > a.0 { b } else { a });
        found.extend(furthest.map(|it| *it.1).filter(|it| !found.contains(it)));
    }
    found
}

impl Hull {
    fn around(points: &[Vec3], corners: usize) -> Self {
        let hull_of = |points: &[Vec3]| {
            let points: Vec<_> = points.iter().map(|it| <[f32; 3]>::from(*it).into()).collect();
            let (points, triangles) = try_convex_hull(&points).unwrap_or_default();
            Self { points: points.iter().map(|it| it.to_array().into()).collect(), triangles }
        };
        let (mut extremes, bounds) = (extreme_points(points, corners), Aabb::from_points(points));
        let size = (bounds.max - bounds.min).max();
        let hull = hull_of(&extremes);
        if hull.volume() > (MIN_THICKNESS * size).powi(3) {
            return hull;
        }
        let shifts = [Vec3::x(), Vec3::y(), Vec3::z()].map(|it| it * MIN_THICKNESS * size);
        extremes = extremes.iter().flat_map(|it| shifts.map(|shift| it + shift)).collect();
        hull_of(&extremes)
    }

    fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + '_ {
        self.triangles.iter().map(|it| it.map(|at| self.points[at as usize]))
    }

    fn volume(&self) -> f32 {
        self.corners().map(|[a, b, c]| a.dot(&b.cross(&c))).sum::<f32>().abs() / 6.0
    }

    fn append(&mut self, other: Self) {
        let first = self.points.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|it| it.map(|at| first + at)));
        self.points.extend(other.points);
    }

    /// The share of `step` after which a segment first meets it.
    pub fn first_hit(&self, start: Vec3, step: Vec3) -> Option<f32> {
        let ray = Ray::new(start, step);
        self.corners().filter_map(|it| Some(ray.triangle_intersection(&it)?.0)).reduce(f32::min)
    }
}

/// Its vertices, and points along its long edges.
pub(super) fn points_of(mesh: &Mesh) -> Vec<Vec3> {
    let (bounds, mut points) = (mesh.bounds(), Vec::new());
    let step = (bounds.max - bounds.min).max().max(1e-9) / 24.0;
    for triangle in mesh.triangles.iter().step_by(mesh.triangles.len().div_ceil(SAMPLES).max(1)) {
        let [a, b, c] = mesh.corners(triangle);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let steps = ((to - from).norm() / step) as usize + 1;
            points.extend((0..steps).map(|at| from.lerp(&to, at as f32 / steps as f32)));
        }
    }
    let key = |it: &Vec3| <[f32; 3]>::from(*it).map(f32::to_bits);
    points.sort_unstable_by_key(key);
    points.dedup();
    let all: Vec<_> = mesh
        .vertices
        .iter()
        .step_by(mesh.vertices.len().div_ceil(8 * SAMPLES).max(1))
        .map(|it| it.position)
        .collect();
    let stride = points.len().div_ceil(SAMPLES).max(1);
    points.into_iter().step_by(stride).chain(extreme_points(&all, CORNERS[0][0])).collect()
}

fn volume_of(points: &[Vec3]) -> f32 {
    Hull::around(points, CORNERS[0][1]).volume()
}

/// The halves of the best of nine cuts, and the volume that they save.
async fn best_split(points: &[Vec3]) -> Option<([Vec<Vec3>; 2], f32)> {
    /// Halves overlap by this share of the extent, which closes the gap between samples.
    const OVERLAP: f32 = 0.025;
    let (bounds, whole) = (Aabb::from_points(points), volume_of(points));
    let mut best = (None, (1.0 - GAIN) * whole);
    for axis in 0..3 {
        for share in [0.5, 0.25, 0.75] {
            let along = |it: &Vec3| {
                (it[axis] - bounds.min[axis]) / (bounds.max[axis] - bounds.min[axis]) - share
            };
            let half = |side: f32| {
                points.iter().copied().filter(|it| side * along(it) < OVERLAP).collect::<Vec<_>>()
            };
            let halves = [1.0, -1.0].map(half);
            let saved = whole - volume_of(&halves[0]) - volume_of(&halves[1]);
            if saved > best.1 && halves.iter().all(|it| it.len() >= 4) {
                best = (Some(halves), saved);
            }
        }
        yield_now().await;
    }
    best.0.map(|halves| (halves, best.1))
}

impl Hulls {
    /// One round each cloud.
    pub(super) fn around(clouds: &[Vec<Vec3>]) -> Self {
        let (mut hulls, [fine, coarse]) = (Self::default(), CORNERS[usize::from(clouds.len() > 1)]);
        for cloud in clouds {
            hulls.fine.append(Hull::around(cloud, fine));
            hulls.coarse.append(Hull::around(cloud, coarse));
        }
        hulls
    }

    pub(super) async fn decomposing(points: Vec<Vec3>) -> Self {
        let mut clouds = vec![(best_split(&points).await, points)];
        while clouds.len() < MAX_HULLS {
            let savings =
                clouds.iter().zip(0..).filter_map(|(it, at)| Some((it.0.as_ref()?.1, at)));
            let Some((_, best)) = savings.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            for half in clouds.swap_remove(best).0.into_iter().flat_map(|it| it.0) {
                clouds.push((best_split(&half).await, half));
            }
        }
        Self::around(&clouds.into_iter().map(|it| it.1).collect::<Vec<_>>())
    }
}
