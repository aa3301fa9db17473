//! Moves settings between a field and a preset.

use super::field::GrassField;
use crate::{
    error::GrassError,
    settings::{assign, mark_modified, prelude::plant_properties, GrassPreset, SpeciesId},
};
use fyrox::{
    asset::manager::ResourceManager, core::variable::mark_inheritable_properties_modified,
};

impl GrassPreset {
    /// A field's settings, with every species of its base. Fails if it uses a resource that is not a file or
    /// built in.
    pub fn of(field: &GrassField, resources: &ResourceManager) -> Result<Self, GrassError> {
        let mut species = field.base_species();
        if field.biome.is_some() {
            let mut preset = Self::of_species(&species, resources)?;
            preset.seed = *field.seed;
            preset.placement = (&field.placement).into();
            return Ok(preset);
        }
        if *field.count == 0 && species.iter().all(|it| it.id() != SpeciesId::OWN_PLANT) {
            species.insert(0, field.first_species());
        }
        let mut preset = Self::of_species(&species, resources)?;
        preset.seed = *field.seed;
        preset.placement = (&field.placement).into();
        if *field.count > 0 || preset.count == 0 {
            (preset.span, preset.count) = (*field.span, *field.count);
            preset.rules = field.rules.clone();
            preset.rules.keep_clear = Default::default();
        }
        Ok(preset)
    }

    /// A new field with all of these settings. Fails if a path is not of the right kind of file.
    pub fn to_field(&self, resources: &ResourceManager) -> Result<GrassField, GrassError> {
        let mut field = GrassField::default();
        self.apply_to(&mut field, resources)?;
        (*field.span, *field.count, *field.seed) = (self.span, self.count, self.seed);
        field.rules = self.rules.clone();
        (*field.placement.projection, *field.placement.grows) =
            (self.placement.projection, self.placement.grows);
        mark_inheritable_properties_modified(&mut field.rules, &[]);
        Ok(field)
    }

    /// Gives a field this plant and its density. A biome also replaces the field's list of
    /// species with a copy of its own. The field then refers to no biome file, and keeps its area,
    /// seed, surfaces, placement, rules and paint. Fails if a path is not of the right kind of file.
    pub fn apply_to(
        &self,
        field: &mut GrassField,
        resources: &ResourceManager,
    ) -> Result<(), GrassError> {
        let (first, mut listed) = (self.first_species(resources)?, self.species(resources)?);
        field.set_plant(&first);
        field.set_density(self.density());
        assign(&mut field.biome, &None.into());
        if self.is_biome() {
            listed.retain(|species| !species.name.is_empty());
            **field.species = listed;
        }
        // On a prefab instance all of the plant is now an override, equal to the prefab's or not.
        plant_properties!(for (_, property, _) in (field, first) {
            mark_modified(property)
        });
        field.material.mark_modified();
        Ok(())
    }
}
