//! What the library offers: the built-in biomes and plants, and the project's own.

use super::thumbnails::Subject;
use crate::{
    assets::MODEL_FORMATS,
    disk::{is_biome_file, preset_files, project_files, request},
    layers::display_name,
    mix::{name_of_file, Choice},
};
use fyrox::{asset::manager::ResourceManager, core::make_relative_path};
use fyrox_grass::{
    editing::{built_in_plants, PlantFile},
    GrassCommunity, GrassPreset, PlantHabit, PlantShape, Species,
};
use std::path::PathBuf;

/// Bounds the pictures that come of a project's own files, of each kind.
const MAX_FILES_SHOWN: usize = 200;

/// A model species that needs this many metres to itself is listed as a tree.
const TREE_SPACING: f32 = 2.5;
/// So is a generated plant of this many metres.
const TREE_HEIGHT: f32 = 2.5;

/// Cards with one of these in their name are listed as grasses, and the rest as flowers.
const GRASS_WORDS: [&str; 9] =
    ["grass", "reed", "cattail", "wheat", "timothy", "fern", "dock", "sedge", "sagebrush"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Biomes,
    Trees,
    Bushes,
    Props,
    Grasses,
    Flowers,
    /// The project's model files.
    Models,
}

#[derive(Clone)]
pub(super) enum Pick {
    Ready(Choice),
    /// A model that is loaded once it is picked.
    File(PathBuf),
}

pub(super) struct Entry {
    pub name: String,
    pub tooltip: String,
    pub group: Group,
    pub pick: Pick,
    /// What a biome's file holds.
    pub species: Vec<Species>,
}

impl Group {
    pub fn of(species: &Species) -> Self {
        let name = species.name.to_lowercase();
        let design = species
            .model
            .as_ref()
            .filter(|_| *species.mesh.own_size)
            .and_then(PlantFile::design_of);
        let height = design.map(|it| it.height);
        match (*species.shape, *species.mesh.habit) {
            _ if !species.is_model() && GRASS_WORDS.iter().any(|it| name.contains(it)) => {
                Self::Grasses
            }
            (PlantShape::Cards, _) => Self::Flowers,
            _ if !species.is_model() => Self::Grasses,
            (_, PlantHabit::Prop) => Self::Props,
            (_, PlantHabit::Tree) => Self::Trees,
            (_, PlantHabit::ByHeight) if height.is_some_and(|it| it >= TREE_HEIGHT) => Self::Trees,
            (_, PlantHabit::ByHeight) if *species.spacing >= TREE_SPACING => Self::Trees,
            _ => Self::Bushes,
        }
    }
}

impl Entry {
    fn of_plant(plant: Species, origin: &str) -> Self {
        let (name, group) = (plant.name.clone_inner(), Group::of(&plant));
        let pick = Pick::Ready(Choice::Plant(Box::new(plant.clone())));
        Self { tooltip: format!("{name}\n{origin}"), name, group, pick, species: vec![plant] }
    }

    fn of_mix(name: &str, species: Vec<Species>, origin: &str, choice: Choice) -> Self {
        let names: Vec<_> = species.iter().map(display_name).collect();
        let tooltip = format!("{}\n{origin}", names.join(", "));
        Self {
            name: name.into(),
            tooltip,
            group: Group::Biomes,
            pick: Pick::Ready(choice),
            species,
        }
    }

    /// `None` for a preset that has nothing to show.
    fn of(
        name: &str,
        preset: &GrassPreset,
        file: Option<&PathBuf>,
        resources: &ResourceManager,
    ) -> Option<Self> {
        let species = preset.species(resources).ok()?;
        let origin = file.map_or("Built in".into(), |file| file.display().to_string());
        Some(match file.filter(|file| is_biome_file(file)) {
            Some(shared) => Self::of_mix(name, species, &origin, Choice::BiomeFile(shared.clone())),
            None if preset.is_biome() => {
                Self::of_mix(name, species.clone(), &origin, Choice::Mix(name.into(), species))
            }
            None => Self::of_plant(species.first()?.copy_named(name), &origin),
        })
    }

    /// What its picture shows. A model starts to load.
    pub fn subject(&self, resources: &ResourceManager) -> Subject {
        match &self.pick {
            Pick::Ready(Choice::Plant(plant)) => Subject::plant(plant),
            Pick::Ready(_) => Subject::Mix(self.species.clone()),
            Pick::File(path) => {
                let mut plant = Species::default();
                (*plant.shape, *plant.model, *plant.mesh.own_size) =
                    (PlantShape::Mesh, request(path, resources), true);
                Subject::plant(&plant)
            }
        }
    }
}

/// A `.ron` file that is no preset is passed over. A damaged biome is listed, and says why if picked.
fn project_presets(resources: &ResourceManager) -> impl Iterator<Item = Entry> + '_ {
    let entry = |path: PathBuf| {
        let (path, name) = (make_relative_path(&path).ok()?, name_of_file(&path));
        let preset = GrassPreset::load(&path).ok();
        preset.and_then(|preset| Entry::of(&name, &preset, Some(&path), resources)).or_else(|| {
            let origin = format!("{} cannot be read.", path.display());
            is_biome_file(&path)
                .then(|| Entry::of_mix(&name, Vec::new(), &origin, Choice::BiomeFile(path)))
        })
    };
    preset_files(resources).filter_map(entry).take(MAX_FILES_SHOWN)
}

/// Scene files are left out, since most are levels. A prefab can be dropped.
fn project_models(resources: &ResourceManager) -> impl Iterator<Item = Entry> {
    let is_model = |path: &PathBuf| {
        path.extension()
            .is_some_and(|own| MODEL_FORMATS[1..].iter().any(|it| own.eq_ignore_ascii_case(it)))
    };
    let entry = |path: PathBuf| {
        let (name, tooltip) = (name_of_file(&path), path.display().to_string());
        Entry { name, tooltip, group: Group::Models, pick: Pick::File(path), species: Vec::new() }
    };
    let paths = project_files(resources).filter(is_model).take(MAX_FILES_SHOWN);
    paths.filter_map(|it| make_relative_path(it).ok()).map(entry)
}

/// By group, with the project's first. The species of the built-in biomes are offered singly too.
pub(super) fn entries(resources: &ResourceManager) -> Vec<Entry> {
    let built_in = GrassPreset::built_in_biomes().chain(GrassPreset::built_in());
    let built_in = built_in.filter_map(|(name, preset)| Entry::of(name, &preset, None, resources));
    let mut entries: Vec<_> = project_presets(resources).chain(built_in).collect();
    for (biome, preset) in GrassPreset::built_in_biomes() {
        for mut plant in preset.species(resources).unwrap_or_default() {
            let is_same = |known: &Species| {
                known.name == plant.name
                    || plant.texture.is_some() && known.texture == plant.texture
            };
            if !entries.iter().any(|it| it.group != Group::Biomes && it.species.iter().any(is_same))
            {
                // A drift is its share of the ground among its biome's other species.
                plant.community.drift = GrassCommunity::default().drift;
                // So are the neighbours that it names.
                (plant.community.under, plant.community.avoid) = Default::default();
                entries.push(Entry::of_plant(plant, &format!("From the {biome} biome")));
            }
        }
    }
    for (name, model, _) in built_in_plants() {
        let grows_it = |it: &Entry| {
            it.group != Group::Biomes
                && it.species.iter().any(|it| it.model.as_ref() == Some(&model))
        };
        if !entries.iter().any(grows_it) {
            let text = format!("(count: 0, species: [(name: {name:?}, shape: Mesh, model: \"Grass {name} Model\", growth: (clumping: 0))])");
            let plant = GrassPreset::from_ron(&text)
                .and_then(|it| it.species(resources))
                .unwrap_or_default();
            entries.extend(plant.into_iter().map(|it| Entry::of_plant(it, "Built in")));
        }
    }
    entries.extend(project_models(resources));
    entries.sort_by_key(|it| it.group);
    entries
}

/// Every species that the library offers a copy of.
pub(super) fn all_species(resources: &ResourceManager) -> Vec<Species> {
    let copied = entries(resources)
        .into_iter()
        .filter(|it| !matches!(it.pick, Pick::Ready(Choice::BiomeFile(_))));
    copied.flat_map(|it| it.species).collect()
}
