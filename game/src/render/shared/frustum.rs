//! SIMD frustum culling of AABBs. The planes come from Gribb and Hartmann, "Fast Extraction of Viewing
//! Frustum Planes from the World-View-Projection Matrix", 2001.

use crate::engine::Aabb;
use fyrox::core::algebra::Matrix4;
use fyrox_grass_core::{
    math::Vec3,
    simd::{f32x4, f32x4_of, CmpLt},
};

/// Four AABBs: their minimum corners, then their maximum.
pub(crate) struct FourBoxes(pub [[f32x4; 3]; 2]);

impl FourBoxes {
    /// The distance from a point to each box.
    #[inline]
    pub fn distances(&self, from: Vec3) -> f32x4 {
        let [min, max] = &self.0;
        let squared = |axis: usize| {
            let apart = (min[axis] - from[axis]).fast_max(from[axis] - max[axis]);
            apart.fast_max(f32x4::ZERO) * apart.fast_max(f32x4::ZERO)
        };
        (squared(0) + squared(1) + squared(2)).sqrt()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    pub ends: [Vec3; 2],
    pub radius: f32,
}

/// Six inward planes with unit normals.
#[derive(Clone)]
pub(crate) struct Frustum([[f32x4; 4]; 2]);

/// Which of four boxes lie more than a margin behind which of four planes.
#[inline(always)]
fn are_behind(planes: [f32x4; 4], FourBoxes([min, max]): &FourBoxes, margin: f32) -> f32x4 {
    let furthest = |axis: usize| (planes[axis] * min[axis]).fast_max(planes[axis] * max[axis]);
    (furthest(0) + furthest(1) + furthest(2) + planes[3]).cmp_lt(f32x4::splat(-margin))
}

impl Frustum {
    pub fn new(to_clip: &Matrix4<f32>) -> Self {
        let term = |plane: usize, term: usize| {
            to_clip[(3, term)] + to_clip[(plane / 2, term)] * [1.0, -1.0][plane % 2]
        };
        Self([[0, 1, 2, 3], [4, 5, 4, 5]].map(|planes| {
            let [x, y, z, w] = [0, 1, 2, 3].map(|at| f32x4_of(planes, |plane| term(plane, at)));
            let length = (x * x + y * y + z * z).sqrt();
            [x / length, y / length, z / length, w / length]
        }))
    }

    /// With each plane moved out by `margin`, and the near and the far one by `depth` more.
    pub fn padded(mut self, margin: f32, depth: f32) -> Self {
        self.0[0][3] += f32x4::splat(margin);
        self.0[1][3] += f32x4::splat(margin + depth);
        self
    }

    /// The same, in a space whose origin lies at `origin`.
    pub fn seen_from(&self, origin: Vec3) -> Self {
        Self(self.0.map(|[x, y, z, w]| [x, y, z, w + x * origin.x + y * origin.y + z * origin.z]))
    }

    #[inline(always)]
    fn depths(&self, point: Vec3) -> [f32x4; 2] {
        self.0.map(|[x, y, z, w]| x * point.x + y * point.y + z * point.z + w)
    }

    /// Whether a sphere is culled.
    #[inline]
    pub fn excludes(&self, centre: Vec3, radius: f32) -> bool {
        let [sides, ends] = self.depths(centre);
        sides.fast_min(ends).cmp_lt(f32x4::splat(-radius)).any()
    }

    #[inline]
    pub fn excludes_capsule(&self, Capsule { ends: [a, b], radius }: Capsule) -> bool {
        let [a, b] = [self.depths(a), self.depths(b)];
        a[0].fast_max(b[0]).fast_min(a[1].fast_max(b[1])).cmp_lt(f32x4::splat(-radius)).any()
    }

    /// Whether an AABB, padded by `margin`, is culled.
    #[inline]
    pub fn is_outside(&self, bounds: &Aabb, margin: f32) -> bool {
        let splat = |it: Vec3| [it.x.into(), it.y.into(), it.z.into()];
        let bounds = FourBoxes([splat(bounds.min), splat(bounds.max)]);
        (are_behind(self.0[0], &bounds, margin) | are_behind(self.0[1], &bounds, margin)).any()
    }

    /// [`Self::is_outside`] for four AABBs.
    #[inline]
    pub fn are_outside(&self, boxes: &FourBoxes, margin: f32) -> f32x4 {
        let behind = |plane: usize| {
            let term = |at: usize| self.0[plane / 4][at].as_array_ref()[plane % 4].into();
            are_behind([term(0), term(1), term(2), term(3)], boxes, margin)
        };
        (0..6).fold(f32x4::ZERO, |any, plane| any | behind(plane))
    }
}
