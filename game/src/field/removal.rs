//! Removes and restores model plants, loaded or not.

use super::{migration::present_ids, plants::ModelPlant, Field};
use crate::{
    error::GrassError,
    paint::PlantPlacement,
    settings::{FieldId, PlantId, Species},
};
use fyrox::core::algebra::Isometry3;
use fyrox_grass_core::{
    facet::FacetId,
    math::{Vec2, Vec3},
};

impl ModelPlant {
    /// What is known of a plant that is not loaded. `to_world` is its field's space.
    pub(crate) fn unloaded(
        field: FieldId,
        id: PlantId,
        placement: Option<PlantPlacement>,
        to_world: &Isometry3<f32>,
    ) -> Self {
        let scattered = PlantPlacement {
            facet: id.facet().unwrap_or_default().0,
            ..PlantPlacement::new(id.scattered_at().unwrap_or_default(), 1.0)
        };
        let placement = placement.unwrap_or(scattered);
        let (facet, at) = (FacetId(placement.facet), placement.position);
        Self {
            field,
            id,
            name: String::new(),
            root: to_world
                .transform_point(&facet.in_field(Vec3::new(at.x, 0.0, at.y)).into())
                .coords,
            rotation: to_world.rotation * facet.rotation(),
            scale: 1.0,
            radius: 0.0,
            solid_radius: 0.0,
            placement,
            cut: 0.0,
        }
    }
}

impl Field {
    /// The id that a plant has now, which a game may have kept since format 2.
    pub(super) fn present_id(&self, id: PlantId) -> PlantId {
        if !PlantId::rounded(id.species).contains(&id) {
            return id;
        }
        let renamed =
            |facet: &super::Facet| present_ids(&facet.site, id.species, [id].into_iter()).pop();
        self.facets.iter().find_map(renamed).map_or(id, |it| it.1)
    }

    pub fn remove_plant(&mut self, id: PlantId) -> Result<ModelPlant, GrassError> {
        let id = self.present_id(id);
        let plant = self.plant(id).or_else(|| self.unloaded_plant(id));
        let plant = plant.ok_or_else(|| {
            GrassError::new("Cannot remove the plant: it is gone, or never grew.")
        })?;
        let (stump, is_unripe) = (
            PlantId { species: id.species.of_form(0), ..id },
            self.crop(id).is_some_and(|it| it.ripeness < 1.0),
        );
        let species =
            self.facets[0].populations.iter().find(|it| it.id == id.species).map(|it| &it.species);
        let has_stump = species.is_some_and(|it| it.stump.is_some());
        let leaves_nothing =
            is_unripe || species.is_some_and(|it| !has_stump && !*it.farming.returns);
        let felled = species
            .map(Species::parent)
            .filter(|it| *it != id.species)
            .map(|species| PlantId { species, ..id });
        if felled.is_some() || !leaves_nothing || !self.remove_crop(id) {
            for (index, root) in self.facets_holding(id) {
                let cuts = &mut self.facets[index].site.cuts;
                cuts.plants.remove(id, root, cuts.now);
                // A sapling leaves no stump.
                match is_unripe && has_stump {
                    true => cuts.plants.remove(stump, root, cuts.now),
                    false => cuts.plants.forget(stump),
                }
            }
        }
        // Nothing comes up where a stump has been dug out.
        if let Some(felled) = felled {
            if !self.remove_crop(felled) {
                self.change_growth(felled, |it| it.rate = 0.0).ok();
            }
        }
        self.sync_growth();
        Ok(plant)
    }

    /// Returns whether it had been removed.
    pub fn restore_plant(&mut self, id: PlantId) -> bool {
        let (id, mut was_removed) = (self.present_id(id), false);
        for (index, root) in self.facets_holding(id) {
            was_removed |= self.facets[index].site.cuts.plants.restore(id, root);
        }
        self.sync_growth();
        was_removed
    }

    /// The facets that store a plant's state, with its root on each. Placed, moved and row plants may be on
    /// any.
    pub(super) fn facets_holding(&self, id: PlantId) -> Vec<(usize, Option<Vec2>)> {
        let own = id.facet().map(|own| self.facets.iter().position(|it| it.id == own).unwrap_or(0));
        let root_on = |index: usize| {
            let instance_sets = &self.facets[index].site.instance_sets;
            instance_sets.iter().find(|it| it.id == id.species)?.position_of(id)
        };
        let all = (0..self.facets.len()).map(|index| (index, root_on(index)));
        all.filter(|(index, root)| own.is_none_or(|it| it == *index) || root.is_some()).collect()
    }

    /// `None` unless a plant may be missing only because its model, its ground or its row is not loaded.
    fn unloaded_plant(&self, id: PlantId) -> Option<ModelPlant> {
        let population = self.facets[0].populations.iter().find(|it| it.id == id.species);
        let placement = self.authored.plants.placement(id);
        let is_gone = self.facets.iter().any(|it| it.site.cuts.plants.is_removed(id))
            || placement.is_none()
                && (id.is_placed()
                    || id.is_sown() && self.crop(id).is_none()
                    || self.authored.plants.has(id))
            || population.map_or(!self.is_loading, |it| !it.species.is_model());
        let lacks_row =
            |key| self.facets.iter().flat_map(|it| &it.site.areas.links).all(|it| it.key != key);
        let has_ground = |facet: &super::Facet| {
            let instances = facet.site.instance_sets.iter().find(|it| it.id == id.species)?;
            facet.site.ground.height_at(instances.position_of(id)?)
        };
        let is_nowhere = || self.facets_holding(id).iter().all(|it| it.1.is_none());
        let is_unloaded = match id.row_key().filter(|_| placement.is_none()) {
            // On a surface, a row has no places where its ground is not.
            Some(key) if is_nowhere() => {
                self.is_loading || lacks_row(key) || self.surface.is_some()
            }
            _ => self.facets.iter().find_map(has_ground).is_none(),
        };
        let name = population.map(|it| it.species.name.clone_inner()).unwrap_or_default();
        (is_unloaded && !is_gone).then(|| ModelPlant {
            name,
            ..ModelPlant::unloaded(self.id, id, placement, &self.to_world)
        })
    }
}
