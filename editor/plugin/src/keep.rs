//! Chooses the species that stay when a biome or a preset takes the place of a field's mix.

use crate::{
    layers::display_name,
    mix::{check_room, field_of, Outcome},
    selection,
};
use fyrox_grass::{FieldId, GrassField, GrassScene, PlantHabit, Species};
use fyroxed_base::Editor;

/// The species that a click must not discard: trees, props, and those that the artist has worked on.
#[derive(Default)]
pub(crate) struct Kept {
    /// Each with whether its settings are the artist's own.
    species: Vec<(Species, bool)>,
}

/// Whether a species has the settings of a known one. A field sets its own plant's density and rules, and
/// Cover All Sides the slope of any.
fn is_copy_of(species: &Species, known: &Species) -> bool {
    let mut copy = species.with_settings_of(known);
    copy.rules.slope = species.rules.slope.clone();
    if species.name.is_empty() {
        (copy.density, copy.rules) = (species.density.clone(), species.rules.clone());
    }
    copy == *species
}

impl Kept {
    /// `library` has every species that the artist can pick again.
    pub fn of(editor: &Editor, id: FieldId, library: &[Species]) -> Outcome<Self> {
        let field = field_of(editor, id)?;
        let running = selection::graph(editor).and_then(|graph| GrassScene::find(graph)?.field(id));
        let is_tree = |species: &Species| {
            let mut fitted = running.iter().flat_map(|it| it.species());
            fitted.any(|it| {
                it.id() == species.id()
                    && it.is_model()
                    && matches!(*it.mesh.habit, PlantHabit::Tree | PlantHabit::Prop)
            })
        };
        let judge = |species: Species| {
            let is_shared = field.biome.is_some() && !field.species.contains(&species);
            let is_own = !is_shared
                && !library.iter().chain([&Species::default()]).any(|it| is_copy_of(&species, it));
            (is_own || is_tree(&species) || has_work(field, &species)).then_some((species, is_own))
        };
        Ok(Self { species: field.base_species().into_iter().filter_map(judge).collect() })
    }

    /// Puts them back into a field that has been given another mix. Returns a line for the artist, if any was
    /// not there.
    pub fn put_back(self, field: &mut GrassField) -> Outcome<Option<String>> {
        let differs = |(own, is_own): &(Species, bool)| {
            *is_own && field.all_species().iter().any(|it| it.id() == own.id() && it != own)
        };
        // A field that refers to a biome cannot have its own version of a species there.
        let is_unlinked = field.biome.is_some() && self.species.iter().any(differs);
        if is_unlinked {
            field.set_all_species(field.all_species());
        }
        let mut names = Vec::new();
        for (species, is_own) in self.species {
            let listed = field.species.iter().position(|it| it.id() == species.id());
            let name = display_name(&species).to_string();
            match listed {
                Some(at) if is_own => field.species[at] = species,
                _ if field.all_species().iter().any(|it| it.id() == species.id()) => continue,
                _ => field.species.push(species),
            }
            names.push(name);
        }
        check_room(field.all_species().len())?;
        if field.biome.is_none() && !names.is_empty() {
            field.set_all_species(field.all_species());
        }
        Ok((!names.is_empty()).then(|| {
            let copy = if is_unlinked { ", in a copy of the biome" } else { "" };
            format!("Kept {}{copy}. With Shift, a biome replaces every species.", names.join(", "))
        }))
    }
}

/// Whether it has paint or single plants of its own.
pub(crate) fn has_work(field: &GrassField, species: &Species) -> bool {
    !field.species_paint.get(species.id()).is_empty() || field.plants.count_of(species.id()) > 0
}
