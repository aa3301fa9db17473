//! The surface that a field covers: where it is, which way is up on it, and painting on it.

use super::{FieldContext, FieldSettings};
use crate::{
    engine::Aabb,
    error::GrassError,
    ground::{Sheet, Surface, SurfaceTracker},
    paint::{Paintable, PlantPlacement, Stroke},
    settings::{GrowDirection, MinMax, Mount, SiteSettings},
};
use fyrox::{
    core::{algebra::Isometry3, math::ray::Ray},
    scene::node::Node,
};
use fyrox_grass_core::{
    facet::FacetId,
    math::{rigid_frame, Vec3},
    paint::FacetFaces,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct FieldSurface {
    pub tracker: SurfaceTracker,
    pub grows: GrowDirection,
    /// Counts the changes of `grows`.
    changes: u64,
    /// In a game: the mount, and its surface's last transform.
    ride: Option<(Mount, Isometry3<f32>)>,
    /// Field space in the last update.
    last_frame: Isometry3<f32>,
}

impl FieldSurface {
    /// Returns field-to-world. In a game it follows the first surface, so moving that rebuilds nothing.
    pub fn update(
        &mut self,
        settings: &FieldSettings,
        node: &Node,
        ctx: &mut FieldContext,
        problems: &mut Vec<String>,
    ) -> Isometry3<f32> {
        let site = &settings.site;
        let carrier = site.surfaces.iter().find_map(|it| ctx.nodes.try_borrow(*it).ok());
        let to_world = match carrier.filter(|_| ctx.events.is_game()) {
            Some(carrier) => self.attach_to(carrier, node, settings),
            // With all its surfaces unloaded, it stays where they left it.
            None if self.ride.is_some() => self.last_frame,
            None => site.placement.frame(&node.global_transform()),
        };
        self.last_frame = to_world;
        let to_field = to_world.inverse().to_homogeneous();
        self.tracker.update(
            site,
            &settings.surface_layers,
            &to_field,
            ctx.nodes,
            ctx.geometry,
            problems,
        );
        let grows = *site.placement.grows;
        self.changes += u64::from(std::mem::replace(&mut self.grows, grows) != grows);
        to_world
    }

    fn attach_to(
        &mut self,
        carrier: &Node,
        node: &Node,
        settings: &FieldSettings,
    ) -> Isometry3<f32> {
        let (surface, surface_transform) = (carrier.handle(), carrier.global_transform());

        let here = |node_transform| Mount { surface, surface_transform, node_transform };
        let mount = match self.ride {
            Some((mount, _)) if mount.surface == surface => mount,
            // Its first surface has gone, and it stays where that left it.
            Some((mount, left_at)) => {
                let moved = left_at * rigid_frame(&mount.surface_transform).inverse();
                here(moved.to_homogeneous() * mount.node_transform)
            }
            None => settings
                .mount
                .filter(|it| it.surface == surface)
                .unwrap_or(here(node.global_transform())),
        };
        let now = rigid_frame(&surface_transform);
        self.ride = mount.is_finite().then_some((mount, now));
        let start = rigid_frame(&mount.surface_transform);
        now * (start.inverse() * settings.site.placement.frame(&mount.node_transform))
    }

    /// A planet's least and greatest ground radius.
    pub fn radii(&self) -> Option<MinMax> {
        self.tracker.surface.radii.filter(|_| self.grows == GrowDirection::FromCentre)
    }

    /// Increments when the sheets or `grows` change.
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

impl std::fmt::Debug for GrassSurface {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GrassSurface").finish_non_exhaustive()
    }
}

/// A point of a [`GrassSurface`], in world space.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SurfacePoint {
    /// The position.
    pub position: Vec3,
    /// The unit normal.
    pub normal: Vec3,
}

impl GrassSurface {
    /// Where a ray first meets a front face, within the length of its direction.
    pub fn cast_ray(&self, ray: &Ray) -> Option<SurfacePoint> {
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

    /// The point of it that is nearest to another, within `reach` metres.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<SurfacePoint> {
        let found = self.surface.nearest(self.local(point), reach)?;
        Some(self.in_world(found.facet, found.position, found.normal))
    }

    /// Moves a placement to the point of it that is nearest to another. `None` if it has no faces.
    pub fn place(&self, placement: PlantPlacement, point: Vec3) -> Option<PlantPlacement> {
        let found = self.surface.nearest(self.local(point), f32::MAX)?;
        Some(PlantPlacement { position: found.position.xz(), facet: found.facet.0, ..placement })
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.to_world.inverse_transform_point(&point.into()).coords
    }

    fn in_world(&self, facet: FacetId, position: Vec3, normal: Vec3) -> SurfacePoint {
        SurfacePoint {
            position: self.to_world.transform_point(&facet.in_field(position).into()).coords,
            normal: self.to_world * facet.in_field(normal),
        }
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
    /// As [`move_to`](Self::move_to), over a surface, to a point that it has given. The brush is a
    /// ball, which leaves alone what faces the other way, such as the back of a wall.
    pub fn move_on(
        &mut self,
        script: &mut dyn Paintable,
        surface: &GrassSurface,
        to: SurfacePoint,
    ) -> Result<(), GrassError> {
        let SurfacePoint { position: point, normal } = to;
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
