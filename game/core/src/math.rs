//! Small geometric helpers.

use nalgebra::{Isometry3, Matrix4, Rotation3, Vector2, Vector3};

pub type Vec2 = Vector2<f32>;
pub type Vec3 = Vector3<f32>;

/// 0 up to `from`, 1 from `to` on, and smooth between. Equal ends make a hard step.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    if value >= to {
        return 1.0;
    }
    if value <= from {
        return 0.0;
    }
    let t = (value - from) / (to - from);
    t * t * (3.0 - 2.0 * t)
}

/// The nearest whole number to a value within four million of zero. Adding 1.5 × 2²³ leaves it in
/// the low bits, which takes a fraction of the time of a checked cast.
#[inline]
pub fn quick_round(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    ((value + SHIFT).to_bits() as i32).wrapping_sub(SHIFT.to_bits() as i32)
}

/// A cast rounds toward zero, and is much quicker than `floor` on plain x86-64.
#[inline]
pub fn quick_floor(value: f32) -> i32 {
    (value as i32).saturating_sub(i32::from(value < (value as i32) as f32))
}

pub fn lerp(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t
}

pub fn distance_to_segment(point: Vec2, start: Vec2, end: Vec2) -> f32 {
    let along = end - start;
    let t = (point - start).dot(&along) / along.norm_squared().max(1e-12);
    (point - start - along * t.clamp(0.0, 1.0)).norm()
}

/// Whether a point is inside a polygon, by the even-odd rule, or within `margin` of its edges.
#[inline]
pub fn is_in_polygon(at: Vec2, corners: &[Vec2], margin: f32) -> bool {
    let edges =
        || (0..corners.len()).map(|it| (corners[it], *corners.get(it + 1).unwrap_or(&corners[0])));
    let crosses = |(a, b): &(Vec2, Vec2)| {
        (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges().filter(crosses).count() % 2 == 1
        || edges().any(|(a, b)| distance_to_segment(at, a, b) <= margin)
}

/// The share of the way along a segment at which it is nearest to `point`.
#[inline]
pub fn share_along(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let along = end - start;
    ((point - start).dot(&along) / along.norm_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// Projects a vector onto the plane of a unit normal.
#[inline]
pub fn tangent_part(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(&normal)
}

/// Two unit vectors at right angles to a unit normal. For Y they are X and Z.
pub fn tangents_of(normal: Vec3) -> [Vec3; 2] {
    let first =
        tangent_part(if normal.x.abs() < 0.9 { Vec3::x() } else { Vec3::z() }, normal).normalize();
    [first, first.cross(&normal)]
}

/// The barycentric coordinates of a point in a triangle's XZ projection.
#[inline]
pub fn barycentric_xz([a, b, c]: &[Vec3; 3], at: Vec2) -> Vec3 {
    let (ab, ac, from_a) = (b.xz() - a.xz(), c.xz() - a.xz(), at - a.xz());
    let scale = ab.perp(&ac).recip();
    let (u, v) = (from_a.perp(&ac) * scale, ab.perp(&from_a) * scale);
    Vec3::new(1.0 - u - v, u, v)
}

/// Transforms a vector. nalgebra's methods divide by the last row, and are not inlined.
#[inline(always)]
pub fn turned(by: &Matrix4<f32>, it: Vec3) -> Vec3 {
    let along = |row| by[(row, 0)] * it.x + by[(row, 1)] * it.y + by[(row, 2)] * it.z;
    Vec3::new(along(0), along(1), along(2))
}

#[inline(always)]
pub fn transformed(by: &Matrix4<f32>, point: Vec3) -> Vec3 {
    turned(by, point) + Vec3::new(by[(0, 3)], by[(1, 3)], by[(2, 3)])
}

/// A vector along a node's axes in world space, without the node's scale.
fn unscaled(node_transform: &Matrix4<f32>, vector: Vec3) -> Vec3 {
    let axis = |index| node_transform.column(index).xyz().try_normalize(0.0).unwrap_or_default();
    (0..3).map(|index| axis(index) * vector[index]).sum()
}

/// The point that lies `offset` metres along a node's axes, in world space.
#[inline]
pub fn offset_point(node_transform: &Matrix4<f32>, offset: Vec3) -> Vec3 {
    let origin = node_transform.column(3).xyz();
    if offset == Vec3::zeros() {
        origin
    } else {
        origin + unscaled(node_transform, offset)
    }
}

/// Half of `length` along one of a node's directions, in world space.
#[inline]
pub fn capsule_half_axis(node_transform: &Matrix4<f32>, axis: Vec3, length: f32) -> Vec3 {
    if length == 0.0 {
        return Vec3::zeros();
    }
    unscaled(node_transform, axis).try_normalize(1e-6).unwrap_or_default() * (length / 2.0)
}

/// A frustum's corners. The bits of each index are its signs along the clip axes.
pub fn frustum_corners(to_clip: &Matrix4<f32>) -> [Vec3; 8] {
    let from_clip = to_clip.try_inverse().unwrap_or_default();
    std::array::from_fn(|signs| {
        let clip = [0, 1, 2].map(|axis| [-1.0, 1.0][signs >> axis & 1]);
        from_clip.transform_point(&clip.into()).coords
    })
}

/// A transform without its scale and shear. Its local `up` and `side` become Y and X. A part that is not a
/// number, or that collapses the ground plane, is left out.
pub fn rigid_frame_along(transform: &Matrix4<f32>, up: Vec3, side: Vec3) -> Isometry3<f32> {
    let direction = |v: Vec3| v.try_normalize(1e-12).filter(|v| v.sum().is_finite());
    let rotation = || {
        let x = direction(transform.transform_vector(&side))?;
        let mut y = direction(transform.transform_vector(&side.cross(&up)).cross(&x))?;
        if y.dot(&transform.transform_vector(&up)) < 0.0 {
            y = -y;
        }
        Some(Rotation3::from_basis_unchecked(&[x, y, x.cross(&y)]).into())
    };
    let origin = finite_or_zero(transform.column(3).xyz());
    Isometry3::from_parts(origin.into(), rotation().unwrap_or_default())
}

/// [`rigid_frame_along`] the transform's own axes.
pub fn rigid_frame(transform: &Matrix4<f32>) -> Isometry3<f32> {
    rigid_frame_along(transform, Vec3::y(), Vec3::x())
}

pub fn finite_or_zero(vector: Vec3) -> Vec3 {
    vector.map(|value| if value.is_finite() { value } else { 0.0 })
}

/// A direction's heading from +Z toward +X, in turns, to within 5°.
#[inline]
pub fn rough_turns(direction: Vec2) -> f32 {
    let cosine = direction.y / (direction.x.abs() + direction.y.abs() + 1e-9);
    (0.25 - 0.25 * cosine).copysign(direction.x)
}
