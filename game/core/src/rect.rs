//! Axis-aligned rectangles.

use crate::math::Vec2;

/// A rectangle in metres, in a 2D plane or on a field's ground plan, where its `y` is Z.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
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
    /// Overlaps nothing that is within reach.
    pub const NOWHERE: Self =
        Self { min: Vec2::new(f32::MAX, f32::MAX), max: Vec2::new(f32::MAX, f32::MAX) };
    pub const EVERYWHERE: Self =
        Self { min: Vec2::new(f32::MIN, f32::MIN), max: Vec2::new(f32::MAX, f32::MAX) };

    #[inline]
    pub fn at(point: Vec2) -> Self {
        Self { min: point, max: point }
    }

    /// One square of a grid whose cells are `side` metres across.
    pub fn of_cell([x, z]: [i32; 2], side: f32) -> Self {
        let min = Vec2::new(x as f32, z as f32) * side;
        Self { min, max: min.add_scalar(side) }
    }

    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: least(a, b), max: greatest(a, b) }
    }

    /// The square that reaches `span` to each side of the origin.
    pub fn centred(span: f32) -> Self {
        Self { min: Vec2::repeat(-span), max: Vec2::repeat(span) }
    }

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    pub fn corners(&self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    #[inline]
    pub fn centre(&self) -> Vec2 {
        self.min / 2.0 + self.max / 2.0
    }

    /// The cell centres of a `side` × `side` grid, row by row.
    pub fn cell_centres(self, side: u16) -> impl Iterator<Item = Vec2> {
        (0..side * side).map(move |cell| {
            let share = Vec2::new((cell % side).into(), (cell / side).into()).add_scalar(0.5)
                / f32::from(side);
            self.min + (self.max - self.min).component_mul(&share)
        })
    }

    #[inline]
    pub fn padded(self, margin: f32) -> Self {
        let margin = Vec2::new(margin, margin);
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn bits(&self) -> [u32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y].map(f32::to_bits)
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: least(self.min, other.min), max: greatest(self.max, other.max) }
    }

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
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

    /// Slab test: the parameters at which a segment enters and leaves. `None` if it misses.
    pub fn span_of_segment(&self, from: Vec2, to: Vec2) -> Option<[f32; 2]> {
        let (mut enter, mut leave) = (0f32, 1f32);
        for axis in 0..2 {
            let [a, b] = [self.min, self.max]
                .map(|side| (side[axis] - from[axis]) / (to[axis] - from[axis]));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        (enter <= leave && (to - from).norm().is_finite()).then_some([enter, leave])
    }
}
