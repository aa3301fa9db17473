//! Reads a file of the project that is no resource, on any platform.

use fyrox::asset::{io::ResourceIo, manager::ResourceManager};
use std::{cell::RefCell, future::Future, path::PathBuf, sync::Arc};

thread_local! {
    /// A node is given no resource manager.
    static IO: RefCell<Option<Arc<dyn ResourceIo>>> = const { RefCell::new(None) };
}

pub(crate) fn read_files_with(resources: &ResourceManager) {
    IO.set(Some(resources.resource_io()));
}

/// Call it on the engine's thread. Any thread can poll it.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn read_file(path: PathBuf) -> impl Future<Output = Option<Vec<u8>>> + Send {
    let io = IO.with_borrow(Clone::clone);
    async move { io?.load_file(&path).await.ok() }
}

/// A browser fetches it between frames, so a caller that blocks must not wait for it.
#[cfg(target_arch = "wasm32")]
pub(crate) fn read_file(path: PathBuf) -> impl Future<Output = Option<Vec<u8>>> + Send {
    let (sender, receiver) = fyrox::core::futures::channel::oneshot::channel();
    if let Some(io) = IO.with_borrow(Clone::clone) {
        fyrox::core::wasm_bindgen_futures::spawn_local(async move {
            drop(sender.send(io.load_file(&path).await.ok()));
        });
    }
    async move { receiver.await.ok()? }
}
