//! The grass tools' changes to files, and what takes those back.

use fyrox::{
    asset::{manager::ResourceManager, Resource, TypedResourceData},
    core::{futures::executor::block_on, log::Log, make_relative_path, SafeLock, Uuid},
    resource::model::{Model, ModelResource},
};
use fyrox_grass::{editing::PlantFile, Biome, BiomeResource, GrassPreset};
use fyrox_grass_core::generator::PlantDesign;
use std::{
    error::Error,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

/// A failure leaves the earlier file as it was.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let unfinished = path.with_extension("unfinished");
    let mut file = fs::File::create(&unfinished)?;
    let written = file.write_all(bytes).and_then(|()| file.sync_all());
    drop(file);
    written
        .and_then(|()| fs::rename(&unfinished, path))
        .inspect_err(|_| _ = fs::remove_file(&unfinished))
}

/// Starts to load a file, under the id in its `.meta`, by which scenes name it. For a file that the watcher has not seen
/// yet, the engine's own request would make up an id that does not last.
pub(crate) fn request<T: TypedResourceData>(
    path: &Path,
    resources: &ResourceManager,
) -> Option<Resource<T>> {
    let is_asset = resources.is_supported_resource(path) && resources.is_path_in_registry(path);
    let Some(path) = make_relative_path(path).ok().filter(|_| is_asset) else {
        return resources.try_request(path);
    };
    let registry = resources.state().resource_registry.clone();
    let mut registry = registry.safe_lock();
    if registry.modify().read_metadata(path.clone()).is_err() {
        let id = registry.path_to_uuid(&path).unwrap_or_else(Uuid::new_v4);
        Log::verify(registry.modify().write_metadata(id, path.clone()));
    }
    drop(registry);
    resources.try_request(path)
}

pub(crate) fn is_biome_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(Biome::EXTENSION))
}

pub(crate) fn is_plant_file(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(PlantDesign::EXTENSION))
}

/// Has fields grow a design at once.
pub(crate) fn show_design(model: &ModelResource, design: PlantDesign) {
    let draft = PlantFile::draft(design, model);
    model.header().state.commit_ok(draft);
}

/// Fields follow the file at once, and its pictures and its instances when the engine has loaded it.
pub(crate) fn reload_plant(path: &Path, resources: &ResourceManager) -> Result<(), Box<dyn Error>> {
    let design = PlantFile::parse(&fs::read(path)?)?;
    let model = request::<Model>(path, resources).ok_or("A plant's file must end in .plant.")?;
    if !model.is_loading() {
        show_design(&model, design);
        resources.state().reload_resource(model.into_untyped());
    }
    Ok(())
}

pub(crate) fn is_preset_file(path: &Path) -> bool {
    is_biome_file(path) || path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"))
}

/// The files of the project, in order of their names.
pub(crate) fn project_files(resources: &ResourceManager) -> impl Iterator<Item = PathBuf> {
    /// Bounds the search of the data folder.
    const MAX_FILES_SEEN: usize = 200_000;
    let files = fyrox::walkdir::WalkDir::new(resources.registry_folder()).sort_by_file_name();
    files.into_iter().take(MAX_FILES_SEEN).flatten().map(|file| file.into_path())
}

pub(crate) fn preset_files(resources: &ResourceManager) -> impl Iterator<Item = PathBuf> {
    project_files(resources).filter(|it| is_preset_file(it))
}

/// A biome that failed earlier may have been mended since, so it is read anew.
pub(crate) fn load_biome(
    path: &Path,
    resources: &ResourceManager,
) -> Result<BiomeResource, Box<dyn Error>> {
    let species = GrassPreset::load(path)?.species(resources)?;
    let biome = request::<Biome>(path, resources).ok_or("A biome's file must end in .biome.")?;
    block_on(biome.clone()).ok();
    biome.header().state.commit_ok(Biome::new(species));
    Ok(biome)
}

/// The bytes that a file had, and those that a tool left in it.
#[derive(Debug)]
pub(crate) struct FileEdit {
    pub path: PathBuf,
    other: Vec<u8>,
    left: Vec<u8>,
}

impl FileEdit {
    /// Has `write` write a file. Returns what takes that back, if it has replaced another.
    pub fn make<E>(
        path: &Path,
        write: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<Option<Self>, E> {
        let other = fs::read(path).ok();
        write(path)?;
        let both = other.zip(fs::read(path).ok()).filter(|(other, left)| other != left);
        Ok(both.map(|(other, left)| Self { path: path.into(), other, left }))
    }

    /// Whether nothing else has changed the file since.
    pub fn is_current(&self) -> bool {
        fs::read(&self.path).is_ok_and(|now| now == self.left)
    }

    /// Exchanges the two states.
    pub fn swap(&mut self, resources: &ResourceManager) -> Result<(), Box<dyn Error>> {
        let name = self.path.display();
        if !self.is_current() {
            return Err(format!("{name} has been changed since, so it is left as it is.").into());
        }
        write_whole(&self.path, &self.other)
            .map_err(|error| format!("Cannot write {name}: {error}"))?;
        std::mem::swap(&mut self.other, &mut self.left);
        if is_plant_file(&self.path) {
            reload_plant(&self.path, resources)?;
        } else if is_biome_file(&self.path) {
            load_biome(&self.path, resources)?;
        }
        Ok(())
    }
}
