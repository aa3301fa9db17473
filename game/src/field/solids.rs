//! Collider shapes of a field's model plants.

use super::{facet::Facet, plants::Plants, Field};
use crate::{engine::RectExt, model::Hulls, settings::PlantCollider};
use fyrox::{
    core::algebra::{Isometry3, UnitQuaternion},
    fxhash::hash64,
};
use fyrox_grass_core::{facet::FacetId, math::Vec3, rect::Rect};
use std::sync::Arc;

/// More dirty rectangles than this are merged into one.
const MAX_CHANGES: usize = 256;

/// A plant's collider, in the space of its facet: a cylinder, or hulls within one.
#[derive(Clone, PartialEq)]
pub(crate) struct Solid {
    pub centre: Vec3,
    pub rotation: UnitQuaternion<f32>,
    pub radius: f32,
    pub half_height: f32,
    /// With their scale along each axis. Their origin is the cylinder's foot.
    pub hulls: Option<(Arc<Hulls>, Vec3)>,
}

/// Where a facet's colliders have changed since physics was told.
#[derive(Default)]
pub(super) struct SolidChanges {
    areas: Vec<Rect>,
    /// Hash of the settings that affect only colliders.
    signature: u64,
    /// The revision of cuts and removals that physics last saw.
    revision: u64,
}

/// The solid plants of one facet: its trees and props, or the rest.
pub(crate) struct PlantColliders<'a> {
    field: &'a Field,
    facet: &'a Facet,
    pub is_of_trees: bool,
}

impl Facet {
    /// Call while the populations' dirty rectangles are current.
    pub(super) fn note_solid_changes(&mut self, is_edited: bool) {
        let solid = || self.populations.iter().filter(|it| it.is_solid());
        let SolidChanges { areas, signature, .. } = &mut self.solid_changes;
        areas.extend(solid().flat_map(|it| &it.dirty));
        self.footprint_changes.add(solid().flat_map(|it| &it.dirty).copied());
        if is_edited {
            let settings = solid().map(|it| {
                let (mesh, stubble) = (&it.species.mesh, *it.species.cutting.stubble);
                (it.id, *mesh.collider as u8, mesh.collider_width.to_bits(), stubble.to_bits())
            });
            let now = hash64(&settings.collect::<Vec<_>>());
            if std::mem::replace(signature, now) != now {
                *areas = vec![Rect::EVERYWHERE];
                self.footprint_changes.add(areas.iter().copied());
            }
        }
        if areas.len() > MAX_CHANGES {
            *areas = Vec::from_iter(areas.iter().copied().reduce(Rect::union));
        }
    }
}

impl Field {
    pub fn has_colliders(&self) -> bool {
        self.facets[0].populations.iter().any(|it| it.is_solid())
    }

    pub fn solids(&self) -> impl Iterator<Item = PlantColliders<'_>> {
        let all = self.facets.iter().flat_map(|facet| {
            [false, true].map(|is_of_trees| PlantColliders { field: self, facet, is_of_trees })
        });
        all.filter(|it| it.plants().next().is_some())
    }

    pub fn clear_solid_changes(&mut self) {
        for facet in &mut self.facets {
            facet.solid_changes.areas.clear();
            facet.solid_changes.revision = facet.site.cuts.plants.revision;
        }
    }
}

impl<'a> PlantColliders<'a> {
    fn plants(&self) -> impl Iterator<Item = Plants<'a>> {
        let is_of_trees = self.is_of_trees;
        self.facet.plants(self.field.id).filter(move |it| {
            it.population.is_solid() && it.population.species.is_sturdy() == is_of_trees
        })
    }

    pub fn facet(&self) -> FacetId {
        self.facet.id
    }

    pub fn to_world(&self) -> &Isometry3<f32> {
        &self.facet.site.to_world
    }

    /// XZ bounds of the roots.
    pub fn square(&self) -> Rect {
        let site = &self.facet.site;
        site.ground
            .sheet()
            .map_or(site.square(), |it| Rect::under(&it.bounds()).intersection(site.square()))
    }

    /// World XZ bounds of the colliders.
    pub fn rect_in_world(&self) -> Rect {
        let site = &self.facet.site;
        let heights = *site.settings.placement.height_range;
        let bounds =
            site.surface_bounds.unwrap_or(site.square().between_heights(heights.min, heights.max));
        Rect::under(&bounds.transform(&site.to_world.to_homogeneous())).padded(self.reach())
    }

    /// Plants on a square metre, if nothing took any away.
    pub fn density(&self) -> f32 {
        let area = (2.0 * self.facet.site.settings.span).powi(2);
        self.plants()
            .map(|it| it.population.density as f32 + it.instances.placed_count() as f32 / area)
            .sum()
    }

    /// A collider's greatest XZ reach from its root.
    pub fn reach(&self) -> f32 {
        let reach_of = |it: Plants| {
            let (species, instances) = (&it.population.species, it.instances);
            let widest = match *species.mesh.collider {
                PlantCollider::Trunk => {
                    instances.tallest
                        * instances
                            .model
                            .profiles
                            .iter()
                            .map(|it| it.stem_radius)
                            .fold(0.0, f32::max)
                }
                _ => instances.reach,
            };
            let lean = it.overhang().max(instances.tallest * *species.growth.align_to_normal);
            widest * *species.mesh.collider_width + lean
        };
        self.plants().map(reach_of).fold(0.0, f32::max)
    }

    pub fn has_changes(&self) -> bool {
        let changes = &self.facet.solid_changes;
        !changes.areas.is_empty() || changes.revision != self.facet.site.cuts.plants.revision
    }

    /// Whether the colliders rooted in `rect` are dirty.
    pub fn is_changed_in(&self, rect: Rect) -> bool {
        let (changes, states) = (&self.facet.solid_changes, &self.facet.site.cuts.plants);
        changes.areas.iter().any(|it| it.overlaps(&rect))
            || self.plants().any(|it| states.is_changed_since(changes.revision, it.owner, rect))
    }

    /// The colliders rooted in the half-open `rect`, and whether any plant there is regrowing.
    pub fn solids_in(&self, rect: Rect) -> (Vec<Solid>, bool) {
        let (mut found, mut is_regrowing) = (Vec::new(), false);
        for plants in self.plants() {
            plants.visit(rect, |it| {
                let height = plants.height_of(it);
                is_regrowing |= height < it.height;
                // What is cut down is walked over.
                let is_solid = height > it.height / 2.0
                    && !plants.site.cuts.plants.takeover(plants.id_of(it)).has_collider;
                let mesh = &plants.population.species.mesh;
                let hulls = plants
                    .instances
                    .profile(it)
                    .hulls
                    .as_ref()
                    .filter(|_| *mesh.collider == PlantCollider::Hull);
                let scale = Vec3::new(*mesh.collider_width, 1.0, *mesh.collider_width) * height;
                if is_solid && it.root.x < rect.max.x && it.root.z < rect.max.y {
                    found.push(Solid {
                        centre: it.base() + it.up * height / 2.0,
                        rotation: it.rotation(),
                        radius: plants.solid_radius(it) * height,
                        half_height: height / 2.0,
                        hulls: hulls.map(|it| (it.clone(), scale)),
                    });
                }
            });
        }
        (found, is_regrowing)
    }
}
