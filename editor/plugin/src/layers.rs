//! Finds a field's biome layers, and their species.

use fyrox_grass::{BiomeId, BiomeLayer, GrassField, Paint, Species, SpeciesId};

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

/// Those that it holds beside the ones of its file.
pub(crate) fn own_list(field: &GrassField, id: BiomeId) -> &[Species] {
    layer(field, id).map_or(&field.species, |it| &it.species)
}

pub(crate) fn own_list_mut(field: &mut GrassField, id: BiomeId) -> &mut Vec<Species> {
    match field.biome_layers.iter().position(|it| it.id() == id) {
        Some(at) => &mut field.biome_layers[at].species,
        None => &mut field.species,
    }
}

pub(crate) fn display_name(species: &Species) -> &str {
    match species.name.as_str() {
        "" => "Own plant",
        name => name,
    }
}

/// A species' name, with that of its layer. No other species of its field has the same.
pub(crate) fn full_name(field: &GrassField, species: &Species) -> String {
    let name = display_name(species);
    layer(field, species.biome()).map_or(name.into(), |it| format!("{name} ({})", it.name))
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
