//! All that the simulation shows a renderer.

use super::{clippings::Clippings, shaking::Shake};
use crate::{
    engine::{distance_to_box, share_a_layer, Aabb},
    interaction::NearbyActors,
    scatter::{Instance, InstanceSet, Scatter, SiteMaps},
    settings::{MinMax, PlantId, Species, SpeciesId},
    state::Cuts,
};
use fyrox::{core::algebra::Isometry3, scene::collider::BitMask};
use fyrox_grass_core::{
    climate::PlantYear,
    lattice::Cell,
    layers::{Regrowth, Spring, Trails},
    math::Vec3,
    rect::Rect,
    wind::ForceField,
};

/// A model plant that is drawn where a node of the scene is.
#[derive(Clone, Copy)]
pub(crate) struct CarriedPlant {
    pub instance: Instance,
    /// A bit for each [part](crate::model::Origin::parts) that is not drawn.
    pub hidden_parts: u32,
}

/// One species on one facet, with validated settings.
pub(crate) struct SpeciesView<'a> {
    pub id: SpeciesId,
    /// The species in the ids of its plants.
    pub owner: SpeciesId,
    /// Unique across all facets and fields, past and present.
    pub serial: usize,
    pub species: &'a Species,
    pub year: &'a PlantYear,
    pub scatter: &'a Scatter,
    /// `None` for blades, and while a model is loading or unusable.
    pub instances: Option<&'a InstanceSet>,
    pub carried: &'a [CarriedPlant],
    /// The rectangles whose plants have changed in the last update, and those of them that a new area clears.
    pub dirty: &'a [Rect],
    pub cleared: &'a [Rect],
    pub layers: BitMask,
    /// Roughly the share of its lattice's points that have plants.
    pub usual_share: f32,
    pub maps: SiteMaps<'a>,
    /// Half the side of the field's square.
    pub span: f32,
    /// How many species of blades its field has.
    pub blade_species: usize,
    /// The AABB of the whole surface, if on one.
    pub surface_bounds: Option<&'a Aabb>,
    /// A planet's least and greatest ground radius.
    pub radii: Option<MinMax>,
    pub to_world: &'a Isometry3<f32>,
    pub trails: &'a Trails,
    pub spring: &'a Spring,
    /// Its share of the depth that the trails are stamped at.
    pub trail_depth: f32,
    pub cuts: &'a Cuts,
    pub regrowth: &'a Regrowth,
    pub actors: &'a NearbyActors,
    pub clippings: &'a Clippings,
    pub shakes: &'a [Shake],
}

impl SpeciesView<'_> {
    /// Each force field as strongly as the species feels it: a ring as an actor, and a zone as wind.
    pub fn scaled_forces<'a>(
        &'a self,
        all: &'a [ForceField],
    ) -> impl Iterator<Item = ForceField> + 'a {
        all.iter().filter_map(|it| {
            let strength = match it.ring_layers {
                Some(layers) => {
                    f32::from(share_a_layer(BitMask(layers), self.layers))
                        * *self.species.response.push
                }
                None => *self.species.response.wind,
            };
            (strength > 0.0).then(|| it.scaled(strength))
        })
    }

    /// Whether a cell of its lattice may have any of its plants, whatever the ground is.
    #[inline]
    pub fn may_grow_in(&self, cell: &Cell) -> bool {
        let lattice = &self.scatter.lattice;
        (self.instances.is_some() || cell.rank < lattice.threshold) && lattice.touches(cell)
    }

    /// Bounds on the heights of its roots in a cell. `None` where it plainly has none.
    pub fn root_heights(&self, cell: &Cell) -> Option<MinMax> {
        let rect = cell.rect().intersection(Rect::centred(self.span));
        // A species' lattice is shifted a little.
        let is_bare = match self.instances {
            Some(instances) => instances.is_bare_in(&self.maps, rect.padded(0.01)),
            None => self.maps.is_bare_in(rect.padded(0.01)),
        };
        if is_bare {
            None
        } else {
            self.scatter.root_heights(&self.maps, rect)
        }
    }
    /// Upper bound on blade height, in metres.
    pub fn plant_height(&self) -> f32 {
        self.species.height.max * self.maps.greatest_height()
    }

    /// Horizon culling: the distance beyond which a planet hides plants of this height.
    pub fn horizon(&self, eye: Vec3, height: f32) -> f32 {
        let Some(radii) = self.radii else {
            return f32::INFINITY;
        };
        let to_horizon = |radius: f32| (radius * radius - radii.min * radii.min).sqrt();
        // Inside the planet the square root is NaN, which `min` turns to infinity.
        (to_horizon(eye.norm()) + to_horizon(radii.max + height) + height).min(f32::INFINITY)
    }

    /// How high a point is over ground whose top is at `highest`. All the facets of a surface agree.
    pub fn height_over(&self, point: Vec3, highest: f32) -> f32 {
        if let Some(radii) = self.radii {
            return point.norm() - radii.max;
        }
        self.surface_bounds.map_or(point.y - highest, |it| distance_to_box(point, it))
    }

    /// The height after cuts of a model plant `whole` metres tall; 0 if it is not drawn where it grew.
    pub fn height_left(&self, number: u64, whole: f32) -> f32 {
        let id = PlantId { species: self.id, number };
        let size = self.cuts.plants.size_of(id);
        if size == 0.0 || self.cuts.plants.takeover(id).hides {
            return 0.0;
        }
        self.height_after_cuts(number, whole * size)
    }

    /// Whether a model plant is cut, and will change its height as it grows back.
    pub fn is_regrowing(&self, number: u64) -> bool {
        let age = self.cuts.age_of(PlantId { species: self.owner, number });
        self.regrowth.growth(age) < 1.0
    }

    pub fn height_after_cuts(&self, number: u64, whole: f32) -> f32 {
        let id = PlantId { species: self.owner, number };
        self.regrowth.height_left(whole, *self.species.cutting.stubble, self.cuts.age_of(id))
    }
}
