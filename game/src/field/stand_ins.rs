//! What a field does for the nodes that stand in for its model plants.

use super::{plants::Plants, species_view::CarriedPlant, Field};
use crate::{
    model::LoadedModel,
    scatter::Instance,
    settings::{PlantId, SpeciesId},
    state::Takeover,
};
use fyrox::{
    core::algebra::{Isometry3, Matrix4},
    resource::model::ModelResource,
};
use fyrox_grass_core::{facet::FacetId, math::Vec3, rect::Rect};
use std::sync::Arc;

/// A model plant where it grew, uncut.
#[derive(Clone, Copy)]
pub(crate) struct RestingPlant {
    pub instance: Instance,
    pub facet: FacetId,
    /// From its facet's space.
    pub to_world: Isometry3<f32>,
}

impl RestingPlant {
    /// Its root and its rotation, in world space.
    pub fn pose(&self) -> Isometry3<f32> {
        self.to_world * Isometry3::from_parts(self.instance.root.into(), self.instance.rotation())
    }

    /// From the space of its variant, which is one unit tall.
    pub fn unit_to_world(&self) -> Matrix4<f32> {
        let pose = Isometry3::from_parts(self.instance.base().into(), self.instance.rotation());
        (self.to_world * pose).to_homogeneous() * Matrix4::new_scaling(self.instance.height)
    }
}

impl Field {
    fn plants_of(&self, species: SpeciesId) -> impl Iterator<Item = Plants<'_>> {
        self.plants().filter(move |it| it.instances.id == species)
    }

    /// A species' model as it was read, with its resource.
    pub fn model_of(&self, species: SpeciesId) -> Option<(&Arc<LoadedModel>, &ModelResource)> {
        let population = self.facets[0].populations.iter().find(|it| it.id == species)?;
        population.model.as_ref().zip(population.species.model.as_ref())
    }

    /// It may have been removed.
    pub fn resting_plant(&self, id: PlantId) -> Option<RestingPlant> {
        self.plants_of(id.species).find_map(|Plants { site, population, instances, .. }| {
            let whole = instances.find(&population.maps(site), id)?;
            let instance =
                super::plants::sized(&site.cuts.plants, id.species, &whole).unwrap_or(whole);
            Some(RestingPlant { instance, facet: site.facet(), to_world: site.to_world })
        })
    }

    pub fn has_prefabs(&self) -> bool {
        self.facets[0]
            .populations
            .iter()
            .any(|it| it.model.is_some() && it.species.prefab.is_some())
    }

    /// Visits the plants with a prefab whose stems are within `scale` times its distance of a point in world
    /// space, each with the share of that distance at which it stands.
    pub fn visit_prefab_plants(
        &self,
        point: Vec3,
        scale: f32,
        mut visit: impl FnMut(PlantId, &ModelResource, f32),
    ) {
        for plants in self.plants() {
            let species = &plants.population.species;
            let Some(prefab) = species.prefab.as_ref() else { continue };
            let (point, distance) = (plants.site.to_field(point), *species.mesh.prefab_distance);
            plants.visit(Rect::at(point.xz()).padded(scale * distance + plants.overhang()), |it| {
                let share = plants.distance_to_stem(it, point) / distance;
                if share <= scale {
                    visit(plants.id_of(it), prefab, share);
                }
            });
        }
    }

    pub fn set_takeover(&mut self, id: PlantId, takeover: Takeover) {
        for (index, root) in self.facets_holding(id) {
            self.facets[index].site.cuts.plants.set_takeover(id, root, takeover);
        }
    }

    pub fn drop_carried(&mut self) {
        if !std::mem::take(&mut self.has_carried) {
            return;
        }
        self.facets.iter_mut().flat_map(|it| &mut it.populations).for_each(|it| it.carried.clear());
    }

    /// Has a plant drawn with this transform from the space of its variant, until [`Self::drop_carried`].
    pub fn carry(
        &mut self,
        species: SpeciesId,
        plant: &RestingPlant,
        unit_to_world: &Matrix4<f32>,
        hidden_parts: u32,
    ) {
        let Some(facet) = self.facets.iter_mut().find(|it| it.id == plant.facet) else { return };
        let Some(population) = facet.populations.iter_mut().find(|it| it.id == species) else {
            return;
        };
        let to_field = facet.site.to_world.inverse().to_homogeneous() * unit_to_world;
        let [up, ahead, root] = [1, 2, 3].map(|column| to_field.column(column).xyz());
        let (height, up) = (up.norm(), up.normalize());
        let ahead = Instance::tilt_to(up).inverse() * ahead;
        let heading = (ahead.x.atan2(ahead.z) / std::f32::consts::TAU).rem_euclid(1.0);
        let variants = population.model.as_ref().map_or(0, |it| it.profiles.len());
        if (root + up).sum().is_finite() && plant.instance.variant < variants {
            let instance =
                Instance { root, sunk: Vec3::zeros(), up, heading, height, ..plant.instance };
            population.carried.push(CarriedPlant { instance, hidden_parts });
            self.has_carried = true;
        }
    }
}
