//! The surface that a field covers: where it is, which way is up on it, and painting on it.

use super::FieldContext;
use crate::{
    error::GrassError,
    ground::{Sheet, Surface, SurfaceTracker},
    math::{Aabb, Vec3},
    paint::{FacetFaces, Paintable, Placement, Stroke},
    scatter::Bearing,
    settings::{FacetId, GrassPlacement, MinMax, SiteSettings},
};
use fyrox::{
    core::{algebra::Isometry3, math::ray::Ray, pool::Handle},
    scene::node::Node,
};
use std::sync::Arc;

/// A sky or a centre that has moved less than this is where it was.
const STILL: f32 = 0.005;

pub(super) struct FieldSurface {
    pub tracker: SurfaceTracker,
    /// In field space.
    pub bearing: Bearing,
    /// What that was last taken from, and how often it has changed.
    taken_from: Option<(Handle<Node>, GrassPlacement)>,
    changes: u64,
    /// Of a planet's lowest and highest ground.
    pub radii: Option<MinMax>,
}

impl Default for FieldSurface {
    fn default() -> Self {
        let bearing = Bearing {
            facet: FacetId::TOP,
            grows: Default::default(),
            sky: Vec3::y(),
            centre: Vec3::zeros(),
        };
        Self {
            tracker: SurfaceTracker::default(),
            bearing,
            taken_from: None,
            changes: 0,
            radii: None,
        }
    }
}

impl FieldSurface {
    /// Returns field space, which is that of the first surface, so that plants ride on it for nothing.
    /// `own` is the frame of the field's own node.
    pub fn update(
        &mut self,
        site: &SiteSettings,
        own: &Isometry3<f32>,
        ctx: &mut FieldContext,
        problems: &mut Vec<String>,
    ) -> Isometry3<f32> {
        let revision = self.revision();
        let anchor = site.surfaces.iter().find_map(|it| ctx.nodes.try_borrow(*it).ok());
        let to_world =
            anchor.map_or(*own, |it| GrassPlacement::default().frame(&it.global_transform()));
        self.tracker.update(
            site,
            &to_world.inverse().to_homogeneous(),
            ctx.nodes,
            ctx.geometry,
            problems,
        );

        // In a game, a rock that rolls keeps its moss where that was. In the editor it is being placed.
        let anchor = anchor.map_or(Handle::NONE, |it| it.handle());
        let is_new =
            self.taken_from.as_ref().is_none_or(|it| it.0 != anchor || it.1 != site.placement);
        let own = to_world.inverse() * own;
        let now = Bearing {
            grows: *site.placement.grows,
            sky: own * Vec3::y(),
            centre: own.translation.vector,
            ..self.bearing
        };
        let moved = if now.is_radial() {
            now.centre - self.bearing.centre
        } else {
            now.sky - self.bearing.sky
        };
        if is_new || !ctx.events.is_game() && moved.amax() > STILL {
            (self.bearing, self.taken_from) = (now, Some((anchor, site.placement.clone())));
            self.changes += 1;
        }
        if revision != self.revision() {
            self.radii = self
                .bearing
                .is_radial()
                .then(|| self.tracker.surface.radii_round(self.bearing.centre))
                .flatten();
        }
        to_world
    }

    /// Rises whenever its sheets or its bearing change.
    pub fn revision(&self) -> u64 {
        self.tracker.revision + self.changes
    }
}

/// The ground of a field whose projection is [`Surface`](crate::GrassProjection::Surface), as it
/// stood at one update, from [`FieldView::surface`](crate::FieldView::surface). It is cheap to take.
/// All points are in world space.
#[derive(Clone)]
pub struct GrassSurface {
    pub(super) surface: Surface,
    pub(super) to_world: Isometry3<f32>,
}

impl GrassSurface {
    /// The point and the normal at which a ray first meets a front face, within the length of its
    /// direction.
    pub fn cast_ray(&self, ray: &Ray) -> Option<(Vec3, Vec3)> {
        let (origin, direction) = (
            self.local(ray.origin),
            self.to_world.inverse_transform_vector(&ray.dir).try_normalize(0.0)?,
        );
        let hit = (origin + direction)
            .sum()
            .is_finite()
            .then(|| self.surface.cast(origin, direction, ray.dir.norm()))??;
        Some(self.in_world(hit.facet, hit.position, hit.normal))
    }

    /// The point of it that is nearest to another, within `reach` metres, and its normal there.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<(Vec3, Vec3)> {
        let found = self.surface.nearest(self.local(point), reach)?;
        Some(self.in_world(found.facet, found.position, found.normal))
    }

    /// Moves a placement to the point of it that is nearest to another. `None` if it has no faces.
    pub fn place(&self, placement: Placement, point: Vec3) -> Option<Placement> {
        let found = self.surface.nearest(self.local(point), f32::MAX)?;
        Some(Placement { position: found.position.xz(), facet: found.facet.0, ..placement })
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.to_world.inverse_transform_point(&point.into()).coords
    }

    fn in_world(&self, facet: FacetId, position: Vec3, normal: Vec3) -> (Vec3, Vec3) {
        (
            self.to_world.transform_point(&facet.in_field(position).into()).coords,
            self.to_world * facet.in_field(normal),
        )
    }

    fn faces_in(&self, bounds: &Aabb) -> Vec<FacetFaces> {
        let faces_of = |sheet: &Arc<Sheet>| {
            let mut faces = Vec::new();
            let within =
                Aabb::from_points(&[bounds.min, bounds.max].map(|it| sheet.facet.local(it)));
            sheet.visit_faces(&within, |corners, normal| faces.push((corners, normal)));
            (!faces.is_empty()).then_some((sheet.facet, faces))
        };
        self.surface.sheets.iter().filter_map(faces_of).collect()
    }
}

impl Stroke {
    /// As [`move_to`](Self::move_to), over a surface, to a point and a normal that it has given. The
    /// brush is a ball, which leaves alone what faces the other way, such as the back of a wall.
    pub fn move_on(
        &mut self,
        script: &mut dyn Paintable,
        surface: &GrassSurface,
        (point, normal): (Vec3, Vec3),
    ) -> Result<(), GrassError> {
        let at = surface.local(point);
        let normal = surface
            .to_world
            .inverse_transform_vector(&normal)
            .try_normalize(0.0)
            .filter(|it| it.sum().is_finite());
        let Some(normal) =
            normal.filter(|_| at.iter().all(|it| it.abs() <= SiteSettings::MAX_SPAN))
        else {
            return Err(GrassError::new(format!(
                "Cannot paint at {point:?}: it is off the surface, or has no normal."
            )));
        };

        self.move_over(script, [at, normal], |bounds| surface.faces_in(bounds))
    }
}
