//! Runs the engine's importers on files in memory, and gets at what they return.

use fyrox::{
    asset::{
        io::{ResourceIo, ResourceIoFuture},
        loader::{BoxedLoaderFuture, LoaderPayload, ResourceLoader},
        manager::ResourceManager,
        state::LoadError,
    },
    core::{io::FileError, parking_lot::Mutex, reflect::prelude::*, uuid::Uuid, TypeUuidProvider},
    resource::model::Model,
    scene::Scene,
};
use std::{
    ffi::OsStr,
    future::ready,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
};

/// A few files, each of which can be read once.
#[derive(Default)]
pub(crate) struct MemoryIo(Mutex<Vec<(PathBuf, Vec<u8>)>>);

impl MemoryIo {
    pub fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self::default().with(path, bytes)
    }

    pub fn with(mut self, path: &Path, bytes: Vec<u8>) -> Self {
        self.0.get_mut().push((path.into(), bytes));
        self
    }
}

fn read_only() -> Result<(), FileError> {
    Err(FileError::Io(ErrorKind::ReadOnlyFilesystem.into()))
}

type Done<'a> = ResourceIoFuture<'a, Result<(), FileError>>;

impl ResourceIo for MemoryIo {
    fn load_file<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, Result<Vec<u8>, FileError>> {
        let bytes =
            self.0.lock().iter_mut().find(|it| it.0 == path).map(|it| std::mem::take(&mut it.1));
        Box::pin(ready(bytes.ok_or(FileError::Io(ErrorKind::NotFound.into()))))
    }

    fn exists_sync(&self, path: &Path) -> bool {
        self.0.lock().iter().any(|it| it.0 == path)
    }

    fn exists<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        Box::pin(ready(self.exists_sync(path)))
    }

    fn is_file<'a>(&'a self, path: &'a Path) -> ResourceIoFuture<'a, bool> {
        self.exists(path)
    }

    fn is_dir<'a>(&'a self, _: &'a Path) -> ResourceIoFuture<'a, bool> {
        Box::pin(ready(false))
    }

    fn is_valid_file_name(&self, _: &OsStr) -> bool {
        true
    }

    fn can_write(&self) -> bool {
        false
    }

    fn can_read_directories(&self) -> bool {
        false
    }

    fn write_file<'a>(&'a self, _: &'a Path, _: Vec<u8>) -> Done<'a> {
        Box::pin(ready(read_only()))
    }

    fn write_file_sync(&self, _: &Path, _: &[u8]) -> Result<(), FileError> {
        read_only()
    }

    fn create_dir_all_sync(&self, _: &Path) -> Result<(), FileError> {
        read_only()
    }

    fn move_file<'a>(&'a self, _: &'a Path, _: &'a Path) -> Done<'a> {
        Box::pin(ready(read_only()))
    }

    fn delete_file<'a>(&'a self, _: &'a Path) -> Done<'a> {
        Box::pin(ready(read_only()))
    }

    fn delete_file_sync(&self, _: &Path) -> Result<(), FileError> {
        read_only()
    }

    fn copy_file<'a>(&'a self, _: &'a Path, _: &'a Path) -> Done<'a> {
        Box::pin(ready(read_only()))
    }
}

/// A loader that returns what another has loaded.
struct Loaded(Mutex<Option<LoaderPayload>>);

impl ResourceLoader for Loaded {
    fn extensions(&self) -> &[&str] {
        &["nodes"]
    }

    fn data_type_uuid(&self) -> Uuid {
        <Model as TypeUuidProvider>::type_uuid()
    }

    fn load(&self, _: PathBuf, _: Arc<dyn ResourceIo>) -> BoxedLoaderFuture {
        Box::pin(ready(self.0.lock().take().ok_or(LoadError::new("it was taken"))))
    }
}

/// The scene of a model loader's payload. Only a resource manager can open a payload, so it goes through a
/// private one; and only reflection can reach a model's scene.
pub(crate) async fn scene_of(payload: LoaderPayload, resources: &ResourceManager) -> Option<Scene> {
    let private = ResourceManager::new(Arc::new(MemoryIo::default()), resources.task_pool());
    private.add_loader(Loaded(Mutex::new(Some(payload))));
    let registry = private.state().resource_registry.clone();
    registry.lock().status_flag().mark_as_loaded();
    let model = private.try_request::<Model>("model.nodes")?.await.ok()?;
    let mut scene = None;
    model
        .data_ref()
        .get_resolve_path_mut::<Scene>("scene", &mut |it| scene = it.ok().map(std::mem::take));
    scene
}
