//! A species as a file holds it, with paths in place of resources.

use super::{paths::FileIds, property::Property};
use crate::{
    error::GrassError,
    settings::{
        ids::SpeciesId, plant::property_types::*, prelude::*, rules::SpeciesRules, species::Species,
    },
};
use fyrox::asset::manager::ResourceManager;
use std::collections::HashMap;

plant_properties! {
    text
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub(super) struct SpeciesText {
        pub name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub id: Option<u32>,
        pub density: f32 = *Species::default().density,
        ..properties,
        pub material: Option<String>,
        pub rules: SpeciesRules,
    }
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl SpeciesText {
    pub fn of(species: &Species, resources: &ResourceManager) -> Result<Self, GrassError> {
        let named = |error| GrassError::new(format!("{}{error}", species.label()));
        let mut text = Self {
            name: species.name.clone_inner(),
            id: species.kept_id,
            density: *species.density,
            material: species.material.to_text("material", resources).map_err(named)?,
            rules: species.rules.clone(),
            ..Default::default()
        };
        plant_properties!(for (key, to, from) in (text, species) {
            *to = from.to_text(key, resources).map_err(named)?
        });
        Ok(text)
    }

    pub fn species_id(&self) -> SpeciesId {
        self.id.map_or_else(|| SpeciesId::of_name(&self.name), SpeciesId)
    }

    pub fn to_species(
        &self,
        ids: &FileIds,
        resources: &ResourceManager,
    ) -> Result<Species, GrassError> {
        let mut species = Species::named(&self.name);
        let label = species.label();
        let named = |error| GrassError::new(format!("{label}{error}"));
        plant_properties!(for (key, to, from) in (species, self) {
            *to = Property::from_text(from, key, ids, resources).map_err(named)?
        });
        species.material =
            Property::from_text(&self.material, "material", ids, resources).map_err(named)?;
        (species.kept_id, *species.density) = (self.id, self.density);
        species.rules = self.rules.clone();
        Ok(species)
    }
}

/// Refuses a list in which species cannot be told apart. `has_first` says whether the preset also
/// has a plant of its own.
pub(super) fn check_names(list: &[SpeciesText], has_first: bool) -> Result<(), GrassError> {
    let refuse = |cause: String| Err(GrassError::new(cause));
    let (count, most) = (list.len() + usize::from(has_first), Species::MAX_IN_A_FIELD);
    if count > most {
        return refuse(format!("it has {count} species, and the most is {most}"));
    }
    let mut known = HashMap::new();
    if has_first {
        known.insert(SpeciesId::OWN_PLANT, "");
    }
    for (species, number) in list.iter().zip(1..) {
        let name = species.name.trim();
        if name.is_empty() {
            return refuse(format!("species {number} has no name. Add one, as in name: \"Fern\""));
        }
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return refuse(format!("the name \"{name}\" is unreadable. Save the file as UTF-8"));
        }
        if known.values().any(|other| *other == name) {
            return refuse(format!("two species are named \"{name}\". Rename one"));
        }
        if let Some(other) = known.insert(species.species_id(), name) {
            return refuse(format!(
                "the species \"{other}\" and \"{name}\" have the same id. Give one another id"
            ));
        }
    }
    Ok(())
}
