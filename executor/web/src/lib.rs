//! Runs the demo in a browser. `cargo web` puts it in a folder with its page.

#![cfg(target_arch = "wasm32")]

mod status;

use fyrox::{
    core::wasm_bindgen::{self, prelude::*},
    engine::executor::Executor,
    event_loop::EventLoop,
};

/// Adds a canvas to the page, and starts the game in it.
#[wasm_bindgen]
pub fn main() -> Result<(), JsError> {
    let mut executor = Executor::new(Some(EventLoop::new()?));
    executor.add_plugin(fyrox_grass::GrassPlugin::default());
    executor.add_plugin(grass_demo::DemoPlugin::default());
    executor.add_plugin(status::StatusPlugin::default());
    executor.run();
    Ok(())
}
