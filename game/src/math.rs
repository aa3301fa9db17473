//! Small geometric helpers that every part of the crate shares.

use fyrox::core::{
    algebra::{Matrix4, Vector2, Vector3},
    math::aabb::AxisAlignedBoundingBox,
};
use fyrox::scene::collider::BitMask;
use parry3d::query::PointQuery;

pub(crate) type Vec2 = Vector2<f32>;
pub(crate) type Vec3 = Vector3<f32>;
pub(crate) type Aabb = AxisAlignedBoundingBox;

/// 0 up to `from`, 1 from `to` on, and smooth between. Equal ends make a hard step.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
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
pub(crate) fn quick_round(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    ((value + SHIFT).to_bits() as i32).wrapping_sub(SHIFT.to_bits() as i32)
}

/// A cast rounds toward zero, and is much quicker than `floor` on plain x86-64.
#[inline]
pub(crate) fn quick_floor(value: f32) -> i32 {
    (value as i32).saturating_sub(i32::from(value < (value as i32) as f32))
}

pub(crate) fn lerp(from: f32, to: f32, t: f32) -> f32 {
    from + (to - from) * t
}

pub(crate) fn share_a_layer(a: BitMask, b: BitMask) -> bool {
    a & b != BitMask::none()
}

/// Distance from `point` to the nearest point of `bounds`; 0 inside.
#[inline]
pub(crate) fn distance_to_box(point: Vec3, bounds: &Aabb) -> f32 {
    let apart =
        |axis: usize| (bounds.min[axis] - point[axis]).max(point[axis] - bounds.max[axis]).max(0.0);
    (apart(0).powi(2) + apart(1).powi(2) + apart(2).powi(2)).sqrt()
}

/// Distance from `point` to the segment from `start` to `end`.
pub(crate) fn distance_to_segment(point: Vec2, start: Vec2, end: Vec2) -> f32 {
    let along = end - start;
    let t = (point - start).dot(&along) / along.norm_squared().max(1e-12);
    (point - start - along * t.clamp(0.0, 1.0)).norm()
}

/// The share of the way along a segment at which it is nearest to `point`.
#[inline]
pub(crate) fn share_along(point: Vec3, start: Vec3, end: Vec3) -> f32 {
    let along = end - start;
    ((point - start).dot(&along) / along.norm_squared().max(1e-12)).clamp(0.0, 1.0)
}

/// What is left of a vector in the plane of a unit normal.
#[inline]
pub(crate) fn tangent_part(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(&normal)
}

/// Two unit vectors at right angles to a unit normal. For Y they are X and Z.
pub(crate) fn tangents_of(normal: Vec3) -> [Vec3; 2] {
    let first =
        tangent_part(if normal.x.abs() < 0.9 { Vec3::x() } else { Vec3::z() }, normal).normalize();
    [first, first.cross(&normal)]
}

/// The weights of a triangle's corners at a point of its plan. All are positive inside it.
#[inline]
pub(crate) fn weights_in_plan([a, b, c]: &[Vec3; 3], at: Vec2) -> Vec3 {
    let (ab, ac, from_a) = (b.xz() - a.xz(), c.xz() - a.xz(), at - a.xz());
    let scale = ab.perp(&ac).recip();
    let (u, v) = (from_a.perp(&ac) * scale, ab.perp(&from_a) * scale);
    Vec3::new(1.0 - u - v, u, v)
}

/// The point of a triangle that is nearest to another.
pub(crate) fn nearest_on_triangle(corners: &[Vec3; 3], point: Vec3) -> Vec3 {
    let [a, b, c] = corners.map(|it| parry3d::math::Vector::new(it.x, it.y, it.z));
    let point = parry3d::math::Vector::new(point.x, point.y, point.z);
    let found = parry3d::shape::Triangle::new(a, b, c).project_local_point(point, true).point;
    Vec3::new(found.x, found.y, found.z)
}

/// The matrix's own methods divide by its last row, and are not inlined.
#[inline(always)]
pub(crate) fn turned(by: &Matrix4<f32>, it: Vec3) -> Vec3 {
    let along = |row| by[(row, 0)] * it.x + by[(row, 1)] * it.y + by[(row, 2)] * it.z;
    Vec3::new(along(0), along(1), along(2))
}

#[inline(always)]
pub(crate) fn transformed(by: &Matrix4<f32>, point: Vec3) -> Vec3 {
    turned(by, point) + Vec3::new(by[(0, 3)], by[(1, 3)], by[(2, 3)])
}

/// A vector along a node's axes in world space, without the node's scale.
fn unscaled(node_transform: &Matrix4<f32>, vector: Vec3) -> Vec3 {
    let axis = |index| node_transform.column(index).xyz().try_normalize(0.0).unwrap_or_default();
    (0..3).map(|index| axis(index) * vector[index]).sum()
}

/// The point that lies `offset` metres along a node's axes, in world space.
#[inline]
pub(crate) fn offset_point(node_transform: &Matrix4<f32>, offset: Vec3) -> Vec3 {
    let origin = node_transform.column(3).xyz();
    if offset == Vec3::zeros() {
        origin
    } else {
        origin + unscaled(node_transform, offset)
    }
}

/// Half of `length` along one of a node's directions, in world space.
#[inline]
pub(crate) fn capsule_half_axis(node_transform: &Matrix4<f32>, axis: Vec3, length: f32) -> Vec3 {
    if length == 0.0 {
        return Vec3::zeros();
    }
    unscaled(node_transform, axis).try_normalize(1e-6).unwrap_or_default() * (length / 2.0)
}

/// A place and a turn in the XY plane of a 2D game, without scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Plane {
    pub origin: Vec2,
    /// Of unit length.
    pub up: Vec2,
}

impl Plane {
    pub fn of(transform: &Matrix4<f32>) -> Self {
        let finite = |v: &Vec2| v.norm().is_finite();
        Self {
            origin: Some(transform.column(3).xy()).filter(finite).unwrap_or_default(),
            up: transform.column(1).xy().try_normalize(1e-12).filter(finite).unwrap_or(Vec2::y()),
        }
    }

    pub fn right(&self) -> Vec2 {
        Vec2::new(self.up.y, -self.up.x)
    }

    pub fn in_world(&self, point: Vec2) -> Vec2 {
        self.origin + self.right() * point.x + self.up * point.y
    }

    pub fn local(&self, point: Vec2) -> Vec2 {
        Vec2::new((point - self.origin).dot(&self.right()), (point - self.origin).dot(&self.up))
    }

    /// Where a plane that is given within this one lies.
    pub fn carrying(&self, inner: &Self) -> Self {
        let up = self.right() * inner.up.x + self.up * inner.up.y;
        Self { origin: self.in_world(inner.origin), up }
    }

    pub fn area_in_world(&self, area: Rect) -> Rect {
        Rect::around(area.corners().map(|corner| self.in_world(corner))).unwrap_or(area)
    }
}

/// Those of a frustum. The bits of each one's number are its signs along the axes of clip space.
pub(crate) fn corners_of_view(to_clip: &Matrix4<f32>) -> [Vec3; 8] {
    let from_clip = to_clip.try_inverse().unwrap_or_default();
    std::array::from_fn(|signs| {
        let clip = [0, 1, 2].map(|axis| [-1.0, 1.0][signs >> axis & 1]);
        from_clip.transform_point(&clip.into()).coords
    })
}

/// A rectangle in metres, in a 2D plane or on a field's ground plan, where its `y` is Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

// The vectors' own `inf` and `sup` are not inlined.
#[inline(always)]
fn least(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(if a.x <= b.x { a.x } else { b.x }, if a.y <= b.y { a.y } else { b.y })
}

#[inline(always)]
fn greatest(a: Vec2, b: Vec2) -> Vec2 {
    Vec2::new(if a.x >= b.x { a.x } else { b.x }, if a.y >= b.y { a.y } else { b.y })
}

impl Rect {
    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: least(a, b), max: greatest(a, b) }
    }

    /// The square that reaches `span` to each side of the origin.
    pub fn centred(span: f32) -> Self {
        Self { min: Vec2::repeat(-span), max: Vec2::repeat(span) }
    }

    /// `None` without points.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::joined)
    }

    pub fn corners(&self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    /// Those of a grid over it with `side` cells each way, row by row.
    pub fn cell_centres(self, side: u16) -> impl Iterator<Item = Vec2> {
        (0..side * side).map(move |cell| {
            let share = Vec2::new((cell % side).into(), (cell / side).into()).add_scalar(0.5)
                / f32::from(side);
            self.min + (self.max - self.min).component_mul(&share)
        })
    }

    pub fn under(bounds: &Aabb) -> Self {
        Self { min: bounds.min.xz(), max: bounds.max.xz() }
    }

    #[inline]
    pub fn padded(self, margin: f32) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn joined(self, other: Self) -> Self {
        Self { min: least(self.min, other.min), max: greatest(self.max, other.max) }
    }

    #[inline]
    pub fn clipped(self, other: Self) -> Self {
        Self { min: greatest(self.min, other.min), max: least(self.max, other.max) }
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.x <= self.max.x)
            & (other.min.y <= self.max.y)
    }

    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.overlaps(&Self { min: point, max: point })
    }

    /// The shares of the way along a segment at which it enters and leaves. `None` if it misses.
    pub fn span_of_segment(&self, from: Vec2, to: Vec2) -> Option<[f32; 2]> {
        let (mut enter, mut leave) = (0f32, 1f32);
        for axis in 0..2 {
            let [a, b] = [self.min, self.max]
                .map(|side| (side[axis] - from[axis]) / (to[axis] - from[axis]));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        (enter <= leave && (to - from).norm().is_finite()).then_some([enter, leave])
    }

    pub fn between_heights(&self, bottom: f32, top: f32) -> Aabb {
        Aabb::from_min_max(
            Vec3::new(self.min.x, bottom, self.min.y),
            Vec3::new(self.max.x, top, self.max.y),
        )
    }
}
