//! Triangles that face roughly one way, of which none lies over another. Seen from that way they
//! are ground like any other, with one height at each point of the plan.

use super::{
    geometry::{BoxTree, Hit, LocalRay},
    part::GroundPart,
    GroundPoint,
};
use crate::{
    math::{nearest_on_triangle, weights_in_plan, Aabb, Area, Vec2, Vec3},
    settings::{FacetId, MinMax},
};
use smallvec::SmallVec;
use std::sync::Arc;

/// A face that a point is behind counts as this many metres further, so that of two that lie back
/// to back, the point takes its own side.
const BEHIND: f32 = 0.02;

/// So few faces are quicker to try in turn than to look up.
pub(super) type FewFaces<'a> = SmallVec<[&'a Face; 6]>;

/// One triangle, in its facet's space.
pub(super) struct Face {
    pub corners: [Vec3; 3],
    /// Of its plane, with unit length.
    pub normal: Vec3,
    pub part: u32,
    pub triangle: u32,
}

impl Face {
    pub fn area(&self) -> Area {
        let [a, b, c] = self.corners.map(|it| it.xz());
        Area::spanning(a, b).joined(Area::spanning(c, c))
    }

    /// Of its plane.
    #[inline]
    fn height_at(&self, at: Vec2) -> f32 {
        self.corners[0].y - self.normal.xz().dot(&(at - self.corners[0].xz())) / self.normal.y
    }

    /// Whether all of some points lie outside one of its edges, or less than `slack` metres inside.
    pub fn is_apart_from(&self, points: &[Vec2], slack: f32) -> bool {
        let plan = self.corners.map(|it| it.xz());
        let winding = (plan[1] - plan[0]).perp(&(plan[2] - plan[0])).signum();
        (0..3).any(|edge| {
            let along = (plan[(edge + 1) % 3] - plan[edge]) * winding;
            let limit = slack * along.norm();
            points.iter().all(|it| along.perp(&(it - plan[edge])) <= limit)
        })
    }
}

/// A point on a surface, in the space of its facet.
#[derive(Clone, Copy)]
pub(crate) struct SurfacePoint {
    pub facet: FacetId,
    pub position: Vec3,
    pub normal: Vec3,
    /// From the point or the ray's origin that it was found for.
    pub distance: f32,
}

pub(crate) struct Sheet {
    pub facet: FacetId,
    faces: Vec<Face>,
    tree: BoxTree,
    /// In field space.
    parts: Arc<[GroundPart]>,
}

fn column(area: Area) -> Aabb {
    area.between_heights(f32::MIN, f32::MAX)
}

impl Sheet {
    pub(super) fn new(facet: FacetId, faces: Vec<Face>, parts: Arc<[GroundPart]>) -> Self {
        let leaves: Vec<_> = faces.iter().map(|it| Aabb::from_points(&it.corners)).collect();
        Self { facet, tree: BoxTree::new(&leaves), faces, parts }
    }

    /// Inside out if it has no faces.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }

    /// `None` where there are many.
    pub(super) fn faces_in(&self, area: Area) -> Option<FewFaces<'_>> {
        let (mut faces, mut are_few) = (FewFaces::new(), true);
        self.tree.visit(&column(area.padded(0.01)), |face| {
            are_few = faces.len() < faces.inline_size();
            faces.extend(are_few.then_some(&self.faces[face]));
            are_few
        });
        are_few.then_some(faces)
    }

    /// `near` is what [`faces_in`](Self::faces_in) gave for an area round the point.
    pub(super) fn point<'a>(
        &'a self,
        at: Vec2,
        near: Option<&FewFaces<'a>>,
    ) -> Option<GroundPoint<'a>> {
        // Lets no point slip between two triangles that share an edge.
        let within = |face: &'a Face| {
            Some((face, weights_in_plan(&face.corners, at))).filter(|it| it.1.min() >= -1e-6)
        };
        let mut found = near.and_then(|faces| faces.iter().copied().find_map(within));
        if near.is_none() {
            self.tree.visit(&column(Area { min: at, max: at }), |face| {
                found = within(&self.faces[face]);
                found.is_none()
            });
        }
        let (face, weights) = found?;
        let (part, height) = (&self.parts[face.part as usize], face.height_at(at));
        let hit = part.geometry.hit_on(face.triangle as usize, weights)?;
        let point = part.point_of(hit, self.facet.in_field(Vec3::new(at.x, height, at.y)));
        // A blade can hold only a normal that is above its facet's horizon.
        let normal =
            Some(self.facet.local(point.normal)).filter(|it| it.y > 0.1).unwrap_or(face.normal);
        Some(GroundPoint { height, normal, slant: face.normal.y.recip(), ..point })
    }

    pub(super) fn heights_in(&self, area: Area) -> Option<MinMax> {
        let (within, small, corners) =
            (column(area), (area.max - area.min).max() / 4.0, area.corners());
        let mut found = MinMax::new(f32::MAX, f32::MIN);
        self.tree.descend(|bounds, leaf| {
            let (mut low, mut high) = (bounds.min.y, bounds.max.y);
            let face = leaf.map(|it| &self.faces[it]);
            if !bounds.is_intersects_aabb(&within)
                || face.is_some_and(|it| it.is_apart_from(&corners, -0.01))
            {
                return false;
            }
            if let Some(face) = face {
                // A large face rises far more than it does over a small area.
                let heights = corners.map(|it| face.height_at(it));
                low = low.max(heights.into_iter().fold(f32::MAX, f32::min)).min(high);
                high = high.min(heights.into_iter().fold(f32::MIN, f32::max)).max(low);
            } else if (bounds.max - bounds.min).xz().max() > small {
                return true;
            }
            found = MinMax::new(found.min.min(low), found.max.max(high));
            false
        });
        (found.min <= found.max).then_some(found)
    }

    /// `point` is in its own space.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<SurfacePoint> {
        let measure = |face: usize| {
            let face = &self.faces[face];
            let away = point - nearest_on_triangle(&face.corners, point);
            away.norm() + BEHIND * f32::from(away.dot(&face.normal) < 0.0)
        };
        let (face, distance) = self.tree.nearest(point, reach, measure)?;
        let Face { corners, normal, .. } = &self.faces[face];
        Some(SurfacePoint {
            facet: self.facet,
            position: nearest_on_triangle(corners, point),
            normal: *normal,
            distance,
        })
    }

    /// The ray is in its own space, and meets only fronts.
    pub(super) fn cast(&self, ray: LocalRay) -> Option<SurfacePoint> {
        let hit = self.tree.cast(ray, |face, ray| {
            let Face { corners: [a, b, c], normal, part, triangle } = self.faces[face];
            let is_mirrored = (b - a).cross(&(c - a)).y < 0.0;
            let (distance, weights) =
                ray.meet_triangle(if is_mirrored { [a, c, b] } else { [a, b, c] })?;
            let weights = if is_mirrored { weights.xzy() } else { weights };
            let hit = self.parts[part as usize].geometry.hit_on(triangle as usize, weights)?;
            Some(Hit { distance, normal, ..hit })
        })?;
        Some(SurfacePoint {
            facet: self.facet,
            position: ray.at(hit.distance),
            normal: hit.normal,
            distance: hit.distance,
        })
    }

    /// Visits the corners and the normal of each face that may reach into a box of its own space.
    pub fn visit_faces(&self, within: &Aabb, mut visit: impl FnMut([Vec3; 3], Vec3)) {
        self.tree.visit(within, |face| {
            visit(self.faces[face].corners, self.faces[face].normal);
            true
        });
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.faces) + self.tree.bytes()
    }
}
