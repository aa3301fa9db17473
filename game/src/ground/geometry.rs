//! Ray casts on terrain chunks and meshes, through a bounding volume hierarchy (BVH). The triangle test is
//! Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection", 1997.

use super::{color::TexturePoint, heightfield::Heightfield, mesh::TriangleMesh};
use crate::engine::{distance_to_box, Aabb};
use fyrox_grass_core::math::Vec3;
use parry3d::{
    math::Vector,
    partitioning::{Bvh, BvhBuildStrategy, BvhNode, TraversalAction},
};
use std::cell::Cell;

/// Barycentric tolerance, so that no ray slips through a shared edge.
pub(super) const EDGE_SLACK: f32 = 1e-4;

/// Geometry in its own space.
pub(super) enum Geometry {
    Terrain(Heightfield),
    Mesh(TriangleMesh),
}

/// `direction` need not have unit length; distances are multiples of it.
#[derive(Clone, Copy)]
pub(super) struct LocalRay {
    pub origin: Vec3,
    pub direction: Vec3,
    pub reach: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Hit {
    pub distance: f32,
    /// Smoothed across the surface, and not of unit length.
    pub normal: Vec3,
    /// `per_metre` is per local unit here.
    pub texture: TexturePoint,
}

impl Geometry {
    pub fn tree(&self) -> &AabbTree {
        match self {
            Self::Terrain(terrain) => &terrain.tree,
            Self::Mesh(mesh) => mesh.tree(),
        }
    }

    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Terrain(terrain) => terrain.tree.bounds,
            Self::Mesh(mesh) => mesh.bounds,
        }
    }

    pub fn triangle_count(&self) -> usize {
        match self {
            Self::Terrain(terrain) => terrain.triangle_count(),
            Self::Mesh(mesh) => mesh.triangles().len(),
        }
    }

    #[inline]
    pub fn triangle(&self, index: usize) -> [Vec3; 3] {
        match self {
            Self::Terrain(terrain) => terrain.triangle(index),
            Self::Mesh(mesh) => mesh.triangle(index),
        }
    }

    /// `weights` are barycentric.
    pub fn hit_on(&self, triangle: usize, weights: Vec3) -> Option<Hit> {
        match self {
            Self::Terrain(terrain) => terrain.hit_on(triangle, weights),
            Self::Mesh(mesh) => Some(mesh.hit_on(triangle, weights)),
        }
    }

    /// The nearest face that the ray meets from the front.
    pub fn cast(&self, ray: LocalRay) -> Option<Hit> {
        match self {
            Self::Terrain(terrain) => terrain.cast(ray),
            Self::Mesh(mesh) => mesh.cast(ray),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Terrain(terrain) => terrain.tree.bytes() + terrain.bytes(),
            Self::Mesh(mesh) => mesh.bytes(),
        }
    }
}

impl LocalRay {
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// Möller-Trumbore, front faces only: the distance and the barycentrics.
    #[inline(always)]
    pub fn meet_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let normal = ab.cross(&ac);
        let facing = -self.direction.dot(&normal);
        if facing <= 0.0 {
            return None;
        }
        let turn = from_a.cross(&self.direction);
        let (u, v) = (ac.dot(&turn) / facing, -ab.dot(&turn) / facing);
        let distance = from_a.dot(&normal) / facing;
        let is_inside = u >= -EDGE_SLACK && v >= -EDGE_SLACK && u + v <= 1.0 + EDGE_SLACK;
        (is_inside && (0.0..=self.reach).contains(&distance))
            .then(|| (distance, Vec3::new(1.0 - u - v, u, v)))
    }
}

/// A BVH over indexed AABBs.
pub(super) struct AabbTree {
    bvh: Bvh,
    pub bounds: Aabb,
}

fn to_parry(v: Vec3) -> Vector {
    Vector::new(v.x, v.y, v.z)
}

#[inline(always)]
fn bounds_of(node: &BvhNode) -> Aabb {
    let (min, max) = (node.mins(), node.maxs());
    Aabb::from_min_max(Vec3::new(min.x, min.y, min.z), Vec3::new(max.x, max.y, max.z))
}

impl AabbTree {
    /// The boxes must be finite.
    pub fn new(leaves: &[Aabb]) -> Self {
        Self::refitted(None, leaves)
    }

    /// Takes the hierarchy of an earlier tree, whose leaves must lie in the same order and about the same places.
    pub fn refitted(earlier: Option<&Self>, leaves: &[Aabb]) -> Self {
        let mut bounds = Aabb::default();
        leaves.iter().for_each(|leaf| bounds.add_box(*leaf));
        let slack = Vec3::repeat((bounds.max - bounds.min).amax() * 1e-6);
        let padded = |leaf: &Aabb| {
            parry3d::bounding_volume::Aabb::new(
                to_parry(leaf.min - slack),
                to_parry(leaf.max + slack),
            )
        };
        let leaves = leaves.iter().map(padded).enumerate();
        let Some(mut bvh) = earlier.map(|it| it.bvh.clone()) else {
            return Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, leaves), bounds };
        };
        leaves.for_each(|(index, leaf)| bvh.insert_or_update_partially(leaf, index as u32, 0.0));
        bvh.refit_without_opt();
        Self { bvh, bounds }
    }

    /// The nearest of the hits that `test` finds in the leaves along the ray.
    pub fn cast(
        &self,
        ray: LocalRay,
        test: impl Fn(usize, LocalRay) -> Option<Hit>,
    ) -> Option<Hit> {
        let nearest = Cell::new(None);
        let parry_ray = parry3d::query::Ray::new(to_parry(ray.origin), to_parry(ray.direction));
        self.bvh.cast_ray(&parry_ray, ray.reach, |leaf, reach| {
            let hit = test(leaf as usize, LocalRay { reach, ..ray })?;
            nearest.set(Some(hit));
            Some(hit.distance)
        });
        nearest.get()
    }

    pub fn bytes(&self) -> usize {
        self.bvh.total_memory_size()
    }

    /// The leaf for which `distance` gives the least, if that is under `reach`.
    pub fn nearest(
        &self,
        point: Vec3,
        reach: f32,
        distance: impl Fn(usize) -> f32,
    ) -> Option<(usize, f32)> {
        let to_box = |node: &BvhNode, _| distance_to_box(point, &bounds_of(node));
        let found = self.bvh.find_best(reach, to_box, |leaf, _| Some(distance(leaf as usize)));
        found.filter(|it| it.1 < reach).map(|(leaf, distance)| (leaf as usize, distance))
    }

    /// Visits the leaves that overlap a box, until `visit` returns false.
    #[inline]
    pub fn visit(&self, within: &Aabb, mut visit: impl FnMut(usize) -> bool) {
        self.bvh.traverse(|node| match bounds_of(node).is_intersects_aabb(within) {
            false => TraversalAction::Prune,
            true if node.leaf_data().is_none_or(|leaf| visit(leaf as usize)) => {
                TraversalAction::Continue
            }
            true => TraversalAction::EarlyExit,
        });
    }

    /// Walks down the nodes for which `enter(bounds, leaf index)` holds.
    pub fn descend(&self, mut enter: impl FnMut(Aabb, Option<usize>) -> bool) {
        self.bvh.traverse(|node| {
            match enter(bounds_of(node), node.leaf_data().map(|it| it as usize)) {
                true => TraversalAction::Continue,
                false => TraversalAction::Prune,
            }
        });
    }
}
