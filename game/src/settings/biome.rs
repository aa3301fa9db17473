//! A list of species as a resource, which any number of fields refer to.

use super::{
    preset::GrassPreset,
    species::{Species, SpeciesList},
};
use fyrox::{
    asset::{
        io::ResourceIo,
        loader::{BoxedLoaderFuture, LoaderPayload, ResourceLoader},
        manager::ResourceManager,
        state::LoadError,
        Resource, ResourceData,
    },
    core::{log::Log, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
};
use std::{
    error::Error,
    path::{Path, PathBuf},
    sync::{
        atomic::{AtomicUsize, Ordering},
        Arc,
    },
};

/// A [`Biome`] that fields share.
pub type BiomeResource = Resource<Biome>;

/// The species of a `.biome` file, which is a [preset](crate::GrassPreset) that lists them.
/// Request it from the resource manager, and give it to [`GrassField::biome`](crate::GrassField).
#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider)]
#[type_uuid(id = "a6e04c7d-91b3-4f28-8d5a-3c7f12e9b40b")]
#[reflect(hide_all)]
pub struct Biome {
    species: SpeciesList,
    /// Differs between any two lists that a biome has had.
    #[visit(skip)]
    revision: usize,
}

impl Biome {
    /// The extension of its files.
    pub const EXTENSION: &'static str = "biome";

    /// A biome of these species.
    pub fn new(species: Vec<Species>) -> Self {
        static REVISIONS: AtomicUsize = AtomicUsize::new(1);
        let mut list = SpeciesList::default();
        *list = species;
        Self { species: list, revision: REVISIONS.fetch_add(1, Ordering::Relaxed) }
    }

    /// Its species. To change them, replace the biome in its resource with a [new](Self::new) one.
    pub fn species(&self) -> &[Species] {
        &self.species
    }

    pub(crate) fn revision(&self) -> usize {
        self.revision
    }
}

impl ResourceData for Biome {
    fn type_uuid(&self) -> Uuid {
        <Self as TypeUuidProvider>::type_uuid()
    }

    /// Naming a texture or a model takes the resource manager, which is not at hand here.
    fn save(&mut self, _: &Path) -> Result<(), Box<dyn Error>> {
        Err("Save a biome with GrassPreset::of_species, or from the Grass palette.".into())
    }

    fn can_be_saved(&self) -> bool {
        false
    }

    fn try_clone_box(&self) -> Option<Box<dyn ResourceData>> {
        Some(Box::new(self.clone()))
    }
}

pub(crate) struct BiomeLoader(pub ResourceManager);

impl ResourceLoader for BiomeLoader {
    fn extensions(&self) -> &[&str] {
        &[Biome::EXTENSION]
    }

    fn data_type_uuid(&self) -> Uuid {
        <Biome as TypeUuidProvider>::type_uuid()
    }

    fn load(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        let resources = self.0.clone();
        Box::pin(async move {
            let bytes = io.load_file(&path).await.map_err(LoadError::new)?;
            match GrassPreset::from_bytes(&bytes).and_then(|preset| preset.species(&resources)) {
                Ok(species) => Ok(LoaderPayload::new(Biome::new(species))),
                Err(cause) => {
                    // After a failed reload the engine keeps the old biome, and warns of nothing.
                    Log::warn(format!("Cannot read the biome {}: {cause}", path.display()));
                    Err(LoadError::new(cause))
                }
            }
        })
    }
}
