//! What drawing a species takes.

use super::lighting::Lighting;
use crate::{
    interaction::{Actors, ForceField, NearbyActors, Wind},
    math::{distance_to_box, Aabb, Vec3},
    scatter::{Scatter, SiteMaps},
    settings::{DebugView, GrassQuality, MinMax, PlantId, Species, SpeciesId},
    state::{Cuts, Regrowth, Spring, Trails},
};
use fyrox::{core::algebra::Isometry3, resource::texture::TextureResource};

/// One species of a field, with settings that are within their ranges.
pub(crate) struct SpeciesInputs<'a> {
    pub id: SpeciesId,
    pub species: &'a Species,
    pub scatter: &'a Scatter,
    /// Roughly the share of its lattice's points that have plants.
    pub usual_share: f32,
    pub maps: SiteMaps<'a>,
    /// Half the side of the field's square.
    pub span: f32,
    /// How many species of blades its field has.
    pub blade_species: usize,
    /// Round all the facets of its surface, if it is on one.
    pub surface_bounds: Option<&'a Aabb>,
    /// Of a planet's lowest and highest ground.
    pub radii: Option<MinMax>,
    pub to_world: &'a Isometry3<f32>,
    pub trails: &'a Trails,
    pub spring: &'a Spring,
    /// Its share of the depth that the trails are stamped at.
    pub trail_depth: f32,
    pub cuts: &'a Cuts,
    pub regrowth: &'a Regrowth,
    pub actors: &'a NearbyActors,
    /// In world space, as strong as this species feels them.
    pub force_fields: &'a [ForceField],
}

impl SpeciesInputs<'_> {
    /// No blade of it stands taller, in metres.
    pub(super) fn plant_height(&self) -> f32 {
        self.species.height.max * self.maps.greatest_height()
    }

    /// The distance from an eye beyond which a planet hides all plants of this height.
    pub(super) fn horizon(&self, eye: Vec3, height: f32) -> f32 {
        let Some(radii) = self.radii else {
            return f32::INFINITY;
        };
        let to_horizon = |radius: f32| (radius * radius - radii.min * radii.min).sqrt();
        // From inside, the root is not a number, and nothing is hidden.
        (to_horizon(eye.norm()) + to_horizon(radii.max + height) + height).min(f32::INFINITY)
    }

    /// How high a point is over ground whose top is at `highest`. All the facets of a surface agree.
    pub(super) fn height_over(&self, point: Vec3, highest: f32) -> f32 {
        if let Some(radii) = self.radii {
            return point.norm() - radii.max;
        }
        self.surface_bounds.map_or(point.y - highest, |it| distance_to_box(point, it))
    }

    /// Of a model plant that is `whole` metres tall when uncut; 0 if it is removed.
    pub(super) fn height_left(&self, number: u64, whole: f32) -> f32 {
        let id = PlantId { species: self.id, number };
        if self.cuts.plants.is_removed(id) {
            return 0.0;
        }
        self.regrowth.height_left(whole, &self.species.cutting, self.cuts.of_plant(id))
    }
}

/// What all fields of a scene see in one frame.
pub(crate) struct Frame<'a> {
    pub wind: &'a Wind,
    pub actors: &'a Actors,
    pub falloff_texture: Option<&'a TextureResource>,
    pub lighting: &'a Lighting,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
}

impl Frame<'_> {
    pub fn is_debugging(&self) -> bool {
        self.wind.settings.show_gusts || self.debug_view != DebugView::Off
    }
}
