//! Edits of a field's biome layers.

use crate::{
    commands,
    disk::load_biome,
    mix::{self, display_name, name_of_file, Choice, Outcome, GONE},
};
use fyrox::asset::manager::ResourceManager;
use fyrox_grass::{
    BiomeId, BiomeLayer, FieldId, GrassField, GrassProjection, Paint, Species, SpeciesId,
};
use fyroxed_base::Editor;

pub(crate) fn layer(field: &GrassField, id: BiomeId) -> Option<&BiomeLayer> {
    field.biome_layers.iter().find(|it| it.id() == id)
}

/// On a prefab instance, it overrides the list only if there is such a layer.
pub(crate) fn layer_mut(field: &mut GrassField, id: BiomeId) -> Option<&mut BiomeLayer> {
    let at = field.biome_layers.iter().position(|it| it.id() == id)?;
    Some(&mut field.biome_layers[at])
}

/// The species of one biome.
pub(crate) fn species_of(field: &GrassField, id: BiomeId) -> Vec<Species> {
    layer(field, id).map_or_else(|| field.base_species(), BiomeLayer::all_species)
}

/// A species' name, with that of its layer. No other species of its field has the same.
pub(crate) fn full_name(field: &GrassField, species: &Species) -> String {
    let name = display_name(species);
    layer(field, species.biome()).map_or(name.into(), |it| format!("{name} ({})", it.name))
}

/// Makes a layer of what was picked, unless the field has it. Returns the name.
pub(crate) fn add(
    field: &mut GrassField,
    choice: Choice,
    resources: &ResourceManager,
) -> Outcome<String> {
    let mut layer = match choice {
        Choice::Mix(name, species) => BiomeLayer::new(&name, species),
        Choice::Plant(plant) => BiomeLayer::new(display_name(&plant), vec![(*plant).clone()]),
        Choice::Plants(plants) => {
            BiomeLayer::new(display_name(plants.first().ok_or(GONE)?), mix::added_to(&[], &plants)?)
        }
        Choice::BiomeFile(path) => {
            let mut layer = BiomeLayer::new(&name_of_file(&path), Vec::new());
            layer.biome = Some(load_biome(&path, resources)?);
            layer
        }
    };
    let stem = layer.name.clone();
    for number in 2.. {
        match self::layer(field, layer.id()) {
            Some(known) if known.biome == layer.biome => return Ok(layer.name),
            Some(_) => layer.name = format!("{stem} {number}"),
            None => break,
        }
    }
    let name = layer.name.clone();
    if field.biome_layers.len() >= BiomeLayer::MAX_IN_A_FIELD {
        return Err(format!(
            "A field holds at most {} biomes beside its base.",
            BiomeLayer::MAX_IN_A_FIELD
        )
        .into());
    }
    mix::check_room(field.all_species().len() + layer.all_species().len())?;
    field.biome_layers.push(layer);
    if *field.placement.projection == GrassProjection::Surface
        && *field.placement.grows != fyrox_grass::GrowDirection::FromCentre
    {
        field.cover_all_sides();
    }
    Ok(name)
}

/// Discards the paint and the single plants that are kept under an id.
pub(crate) fn forget(field: &mut GrassField, id: SpeciesId) {
    if !field.species_paint.get(id).is_empty() {
        *field.species_paint.get_mut(id) = Paint::default();
    }
    if field.plants.count_of(id) > 0 {
        field.plants.clear_species(id);
    }
}

pub(crate) fn remove(editor: &mut Editor, id: FieldId, biome: BiomeId) -> Outcome {
    commands::edit_settings(editor, id, "Remove Grass Biome", |field, _| {
        let species = layer(field, biome).ok_or(GONE)?.all_species();
        field.biome_layers.retain(|it| it.id() != biome);
        let base = field.biome_layers.is_empty().then(|| BiomeId::BASE.paint_id());
        species
            .iter()
            .map(Species::id)
            .chain([biome.paint_id()])
            .chain(base)
            .for_each(|it| forget(field, it));
        Ok(())
    })
}
