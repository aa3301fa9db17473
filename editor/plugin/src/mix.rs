//! Edits of a field's species and biome. Each is one undo step.

use crate::{
    assets,
    commands::{self, BiomeEdit, Change, FieldCommand},
    disk::{is_biome_file, load_biome, FileEdit},
    selection,
};
use fyrox::{
    asset::{manager::ResourceManager, Resource, TypedResourceData},
    core::futures::executor::block_on,
    resource::{model::Model, texture::Texture},
};
use fyrox_grass::{
    Biome, FieldId, GrassField, GrassPreset, GrassProjection, GrassScene, GrowDirection,
    MaterialMaps, Paint, Species, SpeciesId,
};
use fyroxed_base::Editor;
use std::{
    error::Error,
    path::{Path, PathBuf},
};

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn Error>>;

pub(crate) const GONE: &str = "The field is gone.";

/// What an artist picks from the library, or drops on the palette.
#[derive(Clone)]
pub(crate) enum Choice {
    Plant(Box<Species>),
    /// Several that are added at once.
    Plants(Vec<Species>),
    /// Species that the field gets copies of.
    Mix(Vec<Species>),
    /// A file that the field refers to.
    BiomeFile(PathBuf),
}

pub(crate) fn display_name(species: &Species) -> &str {
    match (species.name.as_str(), species.id()) {
        ("", SpeciesId::OWN_PLANT) => "Own plant",
        (name, _) => name,
    }
}

/// `data/tall_fern.glb` gives `Tall fern`. So does `data/tall_fern/scene.gltf`, as Sketchfab has it.
pub(crate) fn name_of_file(path: &Path) -> String {
    let own = if path.ends_with("scene.gltf") {
        path.parent().and_then(Path::file_name)
    } else {
        path.file_stem()
    };
    let stem = own.unwrap_or_default().to_string_lossy().replace('_', " ");
    let mut letters = stem.trim().chars();
    letters.next().map_or("Plant".into(), |first| first.to_uppercase().chain(letters).collect())
}

fn load<T: TypedResourceData>(
    path: &Path,
    resources: &ResourceManager,
) -> Option<Outcome<Resource<T>>> {
    let resource = resources.try_request::<T>(path)?;
    if !crate::assets::wait_for(&resource) {
        let advice = "has not loaded yet. Try again; if it never does, the file is damaged";
        return Some(Err(format!("{} {advice}.", path.display()).into()));
    }
    let loaded = block_on(resource);
    Some(loaded.map_err(|error| format!("Cannot load {}: {error}", path.display()).into()))
}

impl Choice {
    /// For a file of the project, or a built-in resource.
    pub fn of_asset(path: &Path, resources: &ResourceManager) -> Outcome<Self> {
        let mut species = Species::named(&name_of_file(path));
        if is_biome_file(path) {
            return Ok(Self::BiomeFile(path.into()));
        } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron")) {
            let mut all = GrassPreset::load(path)?.species(resources)?;
            match all.pop_if(|it| it.name.is_empty()) {
                Some(plant) => species = species.with_settings_of(&plant),
                None => return Ok(Self::Mix(all)),
            }
        } else if let Some(model) = load::<Model>(path, resources) {
            assets::suit_model(&mut species, model?)?;
        } else if let Some(texture) = load::<Texture>(path, resources) {
            assets::suit_picture(&mut species, texture?);
        } else {
            return Err(format!(
                "{} is not a model, a picture, a preset or a biome.",
                path.display()
            )
            .into());
        }
        Ok(Self::Plant(Box::new(species)))
    }

    /// `choices` are one, or all plants.
    pub fn of_several(mut choices: Vec<Self>) -> Option<Self> {
        if choices.len() < 2 {
            return choices.pop();
        }
        let plant = |choice| match choice {
            Self::Plant(species) => Some(*species),
            _ => None,
        };
        Some(Self::Plants(choices.into_iter().filter_map(plant).collect()))
    }

    /// Makes it all that a field grows.
    pub fn replace_mix(self, field: &mut GrassField, resources: &ResourceManager) -> Outcome {
        match self {
            Self::Plant(species) => field.set_all_species(vec![*species]),
            Self::Plants(species) => field.set_all_species(named_apart(&[], &species)),
            Self::Mix(species) => field.set_all_species(species),
            Self::BiomeFile(path) => {
                *field.biome = Some(load_biome(&path, resources)?);
                if !field.species.is_empty() {
                    field.species.clear();
                }
            }
        }
        if *field.placement.projection == GrassProjection::Surface
            && *field.placement.grows != GrowDirection::FromCentre
        {
            field.cover_all_sides();
        }
        Ok(())
    }
}

pub(crate) fn field_of(editor: &Editor, id: FieldId) -> Outcome<&GrassField> {
    Ok(selection::graph(editor).and_then(|graph| id.get(graph)).ok_or(GONE)?)
}

pub(crate) fn check_loaded(field: &GrassField) -> Outcome {
    match field.biome.as_ref().is_none_or(|biome| biome.is_ok()) {
        true => Ok(()),
        false => Err("The field's biome has not loaded. Mend its file, or pick another.".into()),
    }
}

/// Copies of `new`, each under a name that no other has.
fn named_apart(known: &[Species], new: &[Species]) -> Vec<Species> {
    let mut all = known.to_vec();
    for species in new {
        let name = display_name(species);
        let stem =
            name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(' ').unwrap_or(name);
        let names =
            std::iter::once(name.to_string()).chain((2..).map(|number| format!("{stem} {number}")));
        let is_new = |new: &Species| {
            all.iter().all(|it| it.id() != new.id() && display_name(it) != *new.name)
        };
        let added = names.map(|name| species.copy_named(&name)).find(is_new);
        all.extend(added);
    }
    all.split_off(known.len())
}

/// Adds to the field's own list, never to a shared biome. Returns the first one's id.
pub(crate) fn add_species(
    editor: &mut Editor,
    id: FieldId,
    species: &[Species],
) -> Outcome<SpeciesId> {
    let all = field_of(editor, id)?.all_species();
    if all.len() + species.len() > Species::MAX_IN_A_FIELD {
        return Err(format!("A field holds at most {} species.", Species::MAX_IN_A_FIELD).into());
    }
    let added = named_apart(&all, species);
    let first = added.first().ok_or(GONE)?.id();
    commands::edit_settings(editor, id, "Add Grass Species", |field, _| {
        field.species.extend(added);
        Outcome::Ok(())
    })?;
    Ok(first)
}

/// A species as the palette shows it.
pub(crate) fn completed(editor: &Editor, id: FieldId, species: &Species) -> Species {
    let running = selection::graph(editor).and_then(|graph| GrassScene::find(graph)?.field(id));
    running.map_or_else(|| species.clone(), |it| it.completed(species))
}

/// Replaces a species, or with `None` removes it, wherever it is kept. A biome's file is rewritten.
pub(crate) fn set_species(
    editor: &mut Editor,
    id: FieldId,
    step: &'static str,
    which: SpeciesId,
    new: Option<Species>,
) -> Outcome {
    let field = field_of(editor, id)?;
    let is_removed = new.is_none();
    let replaced = |list: &[Species]| {
        let at = list.iter().rposition(|it| it.id() == which)?;
        Some([&list[..at], new.as_slice(), &list[at + 1..]].concat())
    };
    // Where two share an id, the field's own is the one to mend.
    let is_own = field.species.iter().any(|it| it.id() == which);
    if let Some(biome) = field.biome.clone_inner().filter(|_| !is_own) {
        let mut edit =
            Box::new(BiomeEdit { biome, id: which, position: 0, other: new, file: None });
        edit.swap(&editor.engine.resource_manager)?;
        FieldCommand::new(step, vec![Change::Biome(edit)])
            .into_iter()
            .for_each(|it| it.record(editor));
        return Ok(());
    }
    commands::edit_settings(editor, id, step, |field, _| {
        match field.biome.is_some() {
            true => **field.species = replaced(&field.species).ok_or(GONE)?,
            false => field.set_all_species(replaced(&field.all_species()).ok_or(GONE)?),
        }
        if is_removed && !field.all_species().iter().any(|it| it.id() == which) {
            if !field.species_paint.get(which).is_empty() {
                *field.species_paint.get_mut(which) = Paint::default();
            }
            if field.plants.count_of(which) > 0 {
                field.plants.clear_species(which);
            }
        }
        Ok(())
    })
}

/// Gives a species another's settings. It keeps its roots and paint, and its name unless the other's
/// is free. A field's own plant stays without one.
pub(crate) fn replace_plant(
    editor: &mut Editor,
    id: FieldId,
    old: &Species,
    plant: &Species,
) -> Outcome {
    let is_taken = field_of(editor, id)?.all_species().iter().any(|it| it.name == plant.name);
    let mut new = old.with_settings_of(plant);
    if !is_taken && !old.name.is_empty() {
        new.rename(&plant.name);
    }
    set_species(editor, id, "Replace Grass Species", old.id(), Some(new))
}

/// Takes up what the palette's rows made of `old`. `path` names the property that changed.
pub(crate) fn edit_species(
    editor: &mut Editor,
    id: FieldId,
    old: &Species,
    path: &str,
    mut new: Species,
) -> Outcome {
    if path == "name" {
        let name = new.name.trim().to_string();
        let is_taken = |it: &Species| it.id() != old.id() && *it.name == name;
        if name.is_empty() || field_of(editor, id)?.all_species().iter().any(is_taken) {
            return Err("A species needs a name that no other in its field has.".into());
        }
        let all = field_of(editor, id)?.all_species();
        let is_clashing = all.iter().filter(|it| it.id() == old.id()).count() > 1;
        new = if is_clashing { old.copy_named(&name) } else { old.clone() };
        new.rename(&name);
    }
    if path == "model" {
        new.material_maps.clear();
    }
    if new.material_maps.iter().any(|it| !it.is_used()) {
        new.material_maps.retain(MaterialMaps::is_used);
    }
    assets::suit_new_resource(&mut new, path);
    match new == *old {
        true => Ok(()),
        false => set_species(editor, id, "Edit Grass Species", old.id(), Some(new)),
    }
}

/// Gives the field copies of its biome's species, with the same plants and paint.
pub(crate) fn unlink_biome(editor: &mut Editor, id: FieldId) -> Outcome {
    commands::edit_settings(editor, id, "Unlink Grass Biome", |field, _| {
        check_loaded(field)?;
        field.set_all_species(field.all_species());
        Ok(())
    })
}

/// Writes all of a field's species to a file, which it then refers to.
pub(crate) fn save_biome(editor: &mut Editor, id: FieldId, path: &Path) -> Outcome {
    let (field, resources) = (field_of(editor, id)?, editor.engine.resource_manager.clone());
    check_loaded(field)?;
    let mut path = path.to_path_buf();
    if !is_biome_file(&path) {
        path.as_mut_os_string().push(format!(".{}", Biome::EXTENSION));
    }
    let folder = std::path::absolute(&path)?.parent().and_then(|it| it.canonicalize().ok());
    if !folder.is_some_and(|folder| folder.starts_with(resources.registry_folder())) {
        return Err(
            "Save a biome inside the project's data folder, so that the game has it.".into()
        );
    }
    let (preset, mut linked) =
        (GrassPreset::of_species(&field.all_species(), &resources)?, field.clone());
    let file = FileEdit::make(&path, |path| preset.save(path))?;
    // Scenes name the file by the id in its .meta, which this writes.
    resources.update_or_load_registry();
    Choice::BiomeFile(fyrox::core::make_relative_path(&path)?)
        .replace_mix(&mut linked, &resources)?;
    let field =
        selection::scene_mut(editor).and_then(|scene| id.get_mut(&mut scene.graph)).ok_or(GONE)?;
    let settings = Change::Settings(id, Box::new(std::mem::replace(field, linked)));
    let changes = [settings].into_iter().chain(file.map(Change::File)).collect();
    FieldCommand::new("Save Grass Biome", changes).into_iter().for_each(|it| it.record(editor));
    Ok(())
}
