//! Makes the pictures and plants of `native.rs` in a browser, and times the forest there.

#![cfg(target_arch = "wasm32")]

mod record;
mod shots;

use fyrox::{
    core::{
        futures::channel::oneshot,
        js_sys::{Map, Promise, Uint8Array},
        wasm_bindgen::{self, prelude::*},
        wasm_bindgen_futures::{self, JsFuture},
        web_sys,
    },
    event_loop::EventLoop,
    platform::web::EventLoopExtWebSys,
};
use grass_lab::{forest, Studio};

async fn open(size: [u32; 2]) -> Result<Studio, String> {
    let (sender, opened) = oneshot::channel();
    let mut waiting = Some((Studio::unopened(size)?, sender));
    #[allow(deprecated)]
    EventLoop::new().map_err(|error| error.to_string())?.spawn(move |_, active| {
        if let Some((mut studio, sender)) = waiting.take() {
            let started = studio.engine.initialize_graphics_context(active);
            let sized = started.and_then(|()| Ok(studio.engine.set_frame_size(size.into())?));
            drop(sender.send(sized.map(|()| studio).map_err(|error| error.to_string())));
        }
    });
    let studio = opened.await.map_err(|error| error.to_string())??;
    while !studio.engine.resource_manager.registry_is_loaded() {
        let window = web_sys::window().ok_or("There is no page.")?;
        let pause = Promise::new(&mut |wake, _| drop(window.set_timeout_with_callback(&wake)));
        JsFuture::from(pause).await.ok();
    }
    Ok(studio)
}

/// The bytes of each file, by its name.
#[wasm_bindgen(wasm_bindgen_futures = wasm_bindgen_futures)]
pub async fn files() -> Result<Map, String> {
    let files = Map::new();
    for (name, bytes) in record::all(&mut open(record::SIZE).await?).await? {
        files.set(&name.into(), &Uint8Array::from(&bytes[..]));
    }
    Ok(files)
}

/// The forest's figures, as JSON.
#[wasm_bindgen(wasm_bindgen_futures = wasm_bindgen_futures)]
pub async fn forest_figures() -> Result<String, String> {
    let mut studio = open(forest::SIZE).await?;
    studio.set_quality(false)?;
    Ok(forest::measure(&mut studio, 3).to_string())
}
