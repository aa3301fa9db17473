//! Edits of a field's species and biome. Each is one undo step.

use crate::{
    assets,
    commands::{self, BiomeEdit, Change, FieldCommand},
    disk::{is_biome_file, load_biome, request, FileEdit},
    layers::{self, display_name, own_list, own_list_mut},
    renaming, selection,
};
use fyrox::{
    asset::{manager::ResourceManager, Resource, TypedResourceData},
    core::futures::executor::block_on,
    resource::{model::Model, texture::Texture},
};
use fyrox_grass::{
    Biome, BiomeId, BiomeLayer, BiomeResource, FieldId, GrassCommunity, GrassField, GrassPreset,
    GrassProjection, GrassScene, GrowDirection, MaterialMaps, Species, SpeciesId,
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
    /// A biome's name, and species that the field gets copies of.
    Mix(String, Vec<Species>),
    /// A file that the field refers to.
    BiomeFile(PathBuf),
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
    let resource = request::<T>(path, resources)?;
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
                None => return Ok(Self::Mix(name_of_file(path), all)),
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
            Self::Mix(_, species) => field.set_all_species(species),
            Self::BiomeFile(path) => {
                *field.biome = Some(load_biome(&path, resources)?);
                if !field.species.is_empty() {
                    field.species.clear();
                }
            }
        }
        keep_all_sides(field);
        Ok(())
    }

    /// Makes it a layer of a field, unless that has it. Returns the name.
    pub fn add_layer(self, field: &mut GrassField, resources: &ResourceManager) -> Outcome<String> {
        let mut layer = match self {
            Self::Mix(name, species) => BiomeLayer::new(&name, species),
            Self::Plant(plant) => BiomeLayer::new(display_name(&plant), vec![(*plant).clone()]),
            Self::Plants(plants) => BiomeLayer::new(
                display_name(plants.first().ok_or(GONE)?),
                named_apart(&[], &plants),
            ),
            Self::BiomeFile(path) => {
                let mut layer = BiomeLayer::new(&name_of_file(&path), Vec::new());
                layer.biome = Some(load_biome(&path, resources)?);
                layer
            }
        };
        let stem = layer.name.clone();
        for number in 2.. {
            match layers::layer(field, layer.id()) {
                Some(known) if known.biome == layer.biome => return Ok(layer.name),
                Some(_) => layer.name = format!("{stem} {number}"),
                None => break,
            }
        }
        let (name, most) = (layer.name.clone(), BiomeLayer::MAX_IN_A_FIELD);
        if field.biome_layers.len() >= most {
            return Err(format!("A field holds at most {most} biomes beside its base.").into());
        }
        check_room(field.all_species().len() + layer.all_species().len())?;
        field.biome_layers.push(layer);
        keep_all_sides(field);
        Ok(name)
    }
}

/// Lets new species grow on all the sides of a surface that a field covers.
fn keep_all_sides(field: &mut GrassField) {
    if *field.placement.projection == GrassProjection::Surface
        && *field.placement.grows != GrowDirection::FromCentre
    {
        field.cover_all_sides();
    }
}

pub(crate) fn remove_layer(editor: &mut Editor, id: FieldId, biome: BiomeId) -> Outcome {
    commands::edit_settings(editor, id, "Remove Grass Biome", |field, _| {
        let species = layers::layer(field, biome).ok_or(GONE)?.all_species();
        field.biome_layers.retain(|it| it.id() != biome);
        let base = field.biome_layers.is_empty().then(|| BiomeId::BASE.paint_id());
        let ids = species.iter().map(Species::id).chain([biome.paint_id()]).chain(base);
        ids.for_each(|it| layers::forget(field, it));
        Ok(())
    })
}

pub(crate) fn field_of(editor: &Editor, id: FieldId) -> Outcome<&GrassField> {
    Ok(selection::graph(editor).and_then(|graph| id.get(graph)).ok_or(GONE)?)
}

pub(crate) fn check_loaded(field: &GrassField) -> Outcome {
    match field.biome_files().all(|biome| biome.is_ok()) {
        true => Ok(()),
        false => Err("The field's biome has not loaded. Mend its file, or pick another.".into()),
    }
}

/// Copies of `new`, each under a name that no other has. All are of one biome.
fn named_apart(known: &[Species], new: &[Species]) -> Vec<Species> {
    let mut all: Vec<_> = known.iter().map(|it| it.in_biome(BiomeId::BASE)).collect();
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

pub(crate) fn check_room(species: usize) -> Outcome {
    match species <= Species::MAX_IN_A_FIELD {
        true => Ok(()),
        false => Err(format!("A field holds at most {} species.", Species::MAX_IN_A_FIELD).into()),
    }
}

/// Adds to the own list of one of a field's biomes, never to a shared file. Returns the first.
pub(crate) fn add_to_biome(
    field: &mut GrassField,
    biome: BiomeId,
    species: &[Species],
) -> Outcome<Species> {
    check_room(field.all_species().len() + species.len())?;
    let added = named_apart(&layers::species_of(field, biome), species);
    let first = added.first().ok_or(GONE)?.in_biome(biome);
    own_list_mut(field, biome).extend(added);
    Ok(first)
}

/// The file that one of a field's biomes refers to.
pub(crate) fn file_of(field: &GrassField, biome: BiomeId) -> Option<&BiomeResource> {
    layers::layer(field, biome).map_or(field.biome.as_ref(), |it| it.biome.as_ref())
}

/// A species as the palette shows it.
pub(crate) fn completed(editor: &Editor, id: FieldId, species: &Species) -> Species {
    let running = selection::graph(editor).and_then(|graph| GrassScene::find(graph)?.field(id));
    running.map_or_else(|| species.clone(), |it| it.completed(species))
}

/// Replaces species, or with `None` removes them, wherever they are kept. A biome's file is rewritten. If one
/// fails, none changes.
pub(crate) fn set_species(
    editor: &mut Editor,
    id: FieldId,
    step: &'static str,
    mut edits: Vec<(SpeciesId, Option<Species>)>,
) -> Outcome {
    let (mut field, resources) =
        (field_of(editor, id)?.clone(), editor.engine.resource_manager.clone());
    let (all, mut shared, mut has_own) = (field.all_species(), Vec::new(), false);
    let renamed = renaming::lost_name(&all, &edits);
    edits.extend(renamed.iter().flat_map(|it| renaming::in_species(&all, it)));
    for (which, new) in edits {
        let old = all.iter().rfind(|it| it.id() == which).ok_or(GONE)?;
        let (biome, id) = (old.biome(), old.in_biome(BiomeId::BASE).id());
        let other = new.map(|it| it.in_biome(BiomeId::BASE));
        // Where two share an id, the field's own is the one to mend.
        let is_listed = own_list(&field, biome).iter().any(|it| it.id() == id);
        if let Some(biome) = file_of(&field, biome).filter(|_| !is_listed).cloned() {
            shared.push(Box::new(BiomeEdit { biome, id, position: 0, other, file: None }));
            continue;
        }
        replace_own(&mut field, biome, id, other)?;
        if field.all_species().iter().all(|it| it.id() != which) {
            layers::forget(&mut field, which);
        }
        has_own = true;
    }
    let mut made: Vec<Box<BiomeEdit>> = Vec::new();
    for mut edit in shared {
        if let Err(error) = edit.swap(&resources) {
            made.iter_mut().rev().try_for_each(|it| it.swap(&resources))?;
            return Err(error);
        }
        made.push(edit);
    }
    let mut changes: Vec<_> = made.into_iter().map(Change::Biome).collect();
    if has_own {
        changes.push(put_field(editor, id, field)?);
    }
    changes.extend(renamed.iter().flat_map(|it| renaming::in_areas(editor, id, it)));
    FieldCommand::new(step, changes).into_iter().for_each(|it| it.record(editor));
    Ok(())
}

/// Puts an edited copy in a field's place, and returns what undoes that.
pub(crate) fn put_field(editor: &mut Editor, id: FieldId, edited: GrassField) -> Outcome<Change> {
    let field =
        selection::scene_mut(editor).and_then(|scene| id.get_mut(&mut scene.graph)).ok_or(GONE)?;
    Ok(Change::Settings(id, Box::new(std::mem::replace(field, edited))))
}

/// `which` and `new` are as lists hold them.
fn replace_own(
    field: &mut GrassField,
    biome: BiomeId,
    which: SpeciesId,
    new: Option<Species>,
) -> Outcome {
    let has_own_plant = biome == BiomeId::BASE && field.biome.is_none();
    let mut list =
        if has_own_plant { field.base_species() } else { own_list(field, biome).to_vec() };
    let at = list.iter().rposition(|it| it.id() == which).ok_or(GONE)?;
    list.splice(at..=at, new);
    match has_own_plant {
        true => field.set_all_species(list),
        false => *own_list_mut(field, biome) = list,
    }
    Ok(())
}

/// Puts some species where another is in the field's list. No plant moves.
pub(crate) fn reorder(
    editor: &mut Editor,
    id: FieldId,
    biome: BiomeId,
    moved: &[SpeciesId],
    onto: SpeciesId,
) -> Outcome {
    commands::edit_settings(editor, id, "Reorder Grass Species", |field, _| {
        let (list, id_of) = (own_list_mut(field, biome), |it: &Species| it.in_biome(biome).id());
        let place = |id: &SpeciesId| list.iter().position(|it| id_of(it) == *id);
        let places: Option<Vec<_>> = [&onto].into_iter().chain(moved).map(place).collect();
        let places = places.ok_or(
            "The own plant and a biome's species come first. Unlink a biome to reorder it.",
        )?;
        let (taken, mut rest): (Vec<_>, Vec<_>) =
            list.iter().cloned().partition(|it| moved.contains(&id_of(it)));
        let at = rest.iter().position(|it| id_of(it) == onto).ok_or(GONE)?
            + usize::from(places[1] < places[0]);
        rest.splice(at..at, taken);
        *list = rest;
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
    let is_taken = layers::species_of(field_of(editor, id)?, old.biome())
        .iter()
        .any(|it| it.name == plant.name);
    let mut new = old.with_settings_of(plant);
    if !is_taken && !old.name.is_empty() {
        new.rename(&plant.name);
    }
    set_species(editor, id, "Replace Grass Species", vec![(old.id(), Some(new))])
}

/// Makes one edit to several species, as one step. `path` names the property that it changes.
pub(crate) fn edit_species(
    editor: &mut Editor,
    id: FieldId,
    selected: &[SpeciesId],
    path: &str,
    edit: impl Fn(&mut Species),
) -> Outcome {
    let (all, mut edits) = (field_of(editor, id)?.all_species(), Vec::new());
    let selected = selected.iter().rev().take(if path == "name" { 1 } else { usize::MAX });
    for old in selected.filter_map(|id| all.iter().rfind(|it| it.id() == *id)) {
        let shown = completed(editor, id, old);
        let mut new = shown.clone();
        edit(&mut new);
        if new != shown {
            let new = checked(&all, old, path, new)?;
            edits.extend((new != *old).then_some((old.id(), Some(new))));
        }
    }
    set_species(editor, id, "Edit Grass Species", edits)
}

/// What an edit of `old` comes to.
fn checked(all: &[Species], old: &Species, path: &str, mut new: Species) -> Outcome<Species> {
    if path == "name" {
        let name = new.name.trim().to_string();
        let is_taken =
            |it: &Species| it.id() != old.id() && it.biome() == old.biome() && *it.name == name;
        if name.is_empty() || all.iter().any(is_taken) {
            return Err("A species needs a name that no other in its biome has.".into());
        }
        let is_clashing = all.iter().filter(|it| it.id() == old.id()).count() > 1;
        new = if is_clashing { old.copy_named(&name) } else { old.clone() };
        new.rename(&name);
    }
    if path == "community.under"
        && old.community.under.is_empty()
        && !new.community.under.is_empty()
    {
        // Its patterns would seldom fall under a crown.
        let (plain, own) = (GrassCommunity::default(), &mut new.community);
        (own.drift, own.clustering, own.edge_liking) =
            (plain.drift, plain.clustering, plain.edge_liking);
    }
    if path == "model" {
        new.material_maps.clear();
    }
    if new.material_maps.iter().any(|it| !it.is_used()) {
        new.material_maps.retain(MaterialMaps::is_used);
    }
    assets::suit_new_resource(&mut new, path);
    Ok(new)
}

/// Gives the field copies of its biome's species, with the same plants and paint.
pub(crate) fn unlink_biome(editor: &mut Editor, id: FieldId, biome: BiomeId) -> Outcome {
    commands::edit_settings(editor, id, "Unlink Grass Biome", |field, _| {
        check_loaded(field)?;
        let species = listed_species(field, biome);
        match layers::layer_mut(field, biome) {
            Some(layer) => (layer.biome, *layer.species) = (None, species),
            None => field.set_all_species(species),
        }
        Ok(())
    })
}

/// The species of one biome, as a list or a file holds them.
fn listed_species(field: &GrassField, biome: BiomeId) -> Vec<Species> {
    layers::species_of(field, biome).iter().map(|it| it.in_biome(BiomeId::BASE)).collect()
}

/// Writes all the species of one of a field's biomes to a file, which that then refers to.
pub(crate) fn save_biome(editor: &mut Editor, id: FieldId, biome: BiomeId, path: &Path) -> Outcome {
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
        (GrassPreset::of_species(&listed_species(field, biome), &resources)?, field.clone());
    let file = FileEdit::make(&path, |path| preset.save(path))?;
    let path = fyrox::core::make_relative_path(&path)?;
    match layers::layer_mut(&mut linked, biome) {
        Some(layer) => {
            (layer.biome, *layer.species) = (Some(load_biome(&path, &resources)?), Vec::new())
        }
        None => Choice::BiomeFile(path).replace_mix(&mut linked, &resources)?,
    }
    let settings = put_field(editor, id, linked)?;
    let changes = [settings].into_iter().chain(file.map(Change::File)).collect();
    FieldCommand::new("Save Grass Biome", changes).into_iter().for_each(|it| it.record(editor));
    Ok(())
}
