//! Puts the importers in the engine's list of loaders, and turns any loader's panic into an error. In Fyrox
//! 1.0.1 that would end a loading thread, and leave the file pending for good, with all that waits for it.

use super::{fbx, files::ModelFiles, gltf, obj, plant, Outcome};
use fyrox::{
    asset::{
        io::ResourceIo,
        loader::{
            BoxedImportOptionsLoaderFuture, BoxedLoaderFuture, LoaderPayload, ResourceLoader,
            ResourceLoadersContainer,
        },
        manager::ResourceManager,
        options::{try_get_import_settings, BaseImportOptions},
        state::LoadError,
    },
    core::{futures::FutureExt, log::Log, parking_lot::Mutex, uuid::Uuid},
    graph::{NodeMapping, SceneGraph},
    material::loader::MaterialLoader,
    resource::{
        gltf::GltfLoader,
        model::{loader::ModelLoader, Model, ModelImportOptions},
        texture::loader::TextureLoader,
    },
};
use fyrox_grass_core::generator::PlantDesign;
use std::{
    any::Any,
    panic::AssertUnwindSafe,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
};

/// Starts to load a file, with the engine's loader `L` or in its place.
type Load<L> = fn(&L, PathBuf, Arc<dyn ResourceIo>) -> BoxedLoaderFuture;

/// Wraps the engine's loader `L`, which stays registered so that a game can still find and tune it.
struct Guarded<L> {
    /// A copy of `L` for all calls but `load`, since the loader list is locked during them.
    twin: L,
    extensions: &'static [&'static str],
    load: Load<L>,
    loaders: Weak<Mutex<ResourceLoadersContainer>>,
}

fn cause_of(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
    let text = text.unwrap_or("no cause given");
    match text.split('"').nth(1).filter(|_| text.contains("no associated loader")) {
        Some(other) => format!("it uses \"{other}\", a kind of file that Fyrox cannot read"),
        None => format!("it is damaged, or has something that Fyrox cannot read ({text})"),
    }
}

fn refusal(path: &Path, cause: String) -> LoadError {
    Log::warn(format!("Cannot load {}: {cause}.", path.display()));
    LoadError::new(cause)
}

impl<L: ResourceLoader> ResourceLoader for Guarded<L> {
    fn extensions(&self) -> &[&str] {
        self.extensions
    }

    fn is_native_extension(&self, extension: &str) -> bool {
        self.twin.is_native_extension(extension)
    }

    fn data_type_uuid(&self) -> Uuid {
        self.twin.data_type_uuid()
    }

    fn load(&self, path: PathBuf, io: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        let (loaders, load) = (self.loaders.clone(), self.load);
        Box::pin(async move {
            let loaders =
                loaders.upgrade().ok_or_else(|| LoadError::new("the engine has stopped"))?;
            let loading = loaders.lock().find::<L>().map(|it| load(it, path.clone(), io));
            let loading =
                loading.ok_or_else(|| refusal(&path, "its loader has been removed".into()))?;
            let caught = AssertUnwindSafe(loading).catch_unwind().await;
            caught.unwrap_or_else(|panic| Err(refusal(&path, cause_of(&*panic))))
        })
    }

    fn try_load_import_settings(
        &self,
        path: PathBuf,
        io: Arc<dyn ResourceIo>,
    ) -> BoxedImportOptionsLoaderFuture {
        self.twin.try_load_import_settings(path, io)
    }

    fn default_import_options(&self) -> Option<Box<dyn BaseImportOptions>> {
        self.twin.default_import_options()
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

async fn read_model(files: &ModelFiles) -> Outcome<Model> {
    let bytes = files.read(&files.path).await?;
    if has_extension(&files.path, PlantDesign::EXTENSION) {
        return plant::import(files, &bytes).await;
    }
    let mut scene = if has_extension(&files.path, "fbx") {
        fbx::import(files, &bytes).await?
    } else if has_extension(&files.path, "obj") {
        obj::import(files, &bytes).await?
    } else {
        gltf::import(files, &bytes).await?
    };
    let root = scene.graph.root();
    scene.graph[root].set_name(files.name());
    scene.graph.update_hierarchical_data();
    Ok(Model::new(NodeMapping::UseNames, scene))
}

fn import(
    resources: &ResourceManager,
    defaults: &ModelImportOptions,
    path: PathBuf,
    io: Arc<dyn ResourceIo>,
) -> BoxedLoaderFuture {
    let (resources, defaults) = (resources.clone(), defaults.clone());
    Box::pin(async move {
        let options = try_get_import_settings(&path, &*io).await.unwrap_or(defaults);
        let files = ModelFiles::new(path, resources, io, options.material_search_options);
        read_model(&files)
            .await
            .map(LoaderPayload::new)
            .map_err(|cause| refusal(&files.path, cause))
    })
}

fn guard<L: ResourceLoader>(
    shared: &Arc<Mutex<ResourceLoadersContainer>>,
    extensions: &'static [&'static str],
    load: Load<L>,
    copy: impl Fn(&L) -> L,
) {
    let mut loaders = shared.lock();
    let Some(twin) =
        loaders.find::<L>().filter(|_| loaders.find::<Guarded<L>>().is_none()).map(copy)
    else {
        return;
    };
    // The first loader of an extension is the one that is used.
    let guarded = Guarded { twin, extensions, load, loaders: Arc::downgrade(shared) };
    if let Some(own) = loaders.try_replace::<L, _>(guarded) {
        loaders.set(own);
    }
}

/// Takes over every kind of file that a species can name.
pub(crate) fn register_loaders(resources: &ResourceManager) {
    let loaders = resources.state().loaders.clone();
    let loaders = &loaders;
    let load: Load<ModelLoader> = |it, path, io| match has_extension(&path, "rgs") {
        true => it.load(path, io),
        false => import(&it.resource_manager, &it.default_import_options, path, io),
    };
    guard(loaders, &["rgs", "fbx", "obj", PlantDesign::EXTENSION], load, |it| ModelLoader {
        resource_manager: it.resource_manager.clone(),
        serialization_context: it.serialization_context.clone(),
        dyn_type_constructors: it.dyn_type_constructors.clone(),
        default_import_options: it.default_import_options.clone(),
    });
    let load: Load<GltfLoader> =
        |it, path, io| import(&it.resource_manager, &it.default_import_options, path, io);
    guard(loaders, &["gltf", "glb"], load, |it| GltfLoader {
        resource_manager: it.resource_manager.clone(),
        default_import_options: it.default_import_options.clone(),
    });
    let pictures = &["jpg", "jpeg", "tga", "gif", "bmp", "png", "tiff", "tif", "dds", "webp"];
    guard(loaders, pictures, TextureLoader::load, |it| TextureLoader {
        default_import_options: it.default_import_options.clone(),
    });
    guard(loaders, &["material"], MaterialLoader::load, |it| MaterialLoader {
        resource_manager: it.resource_manager.clone(),
    });
}
