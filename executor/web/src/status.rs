//! What the page may ask of the running game.

use fyrox::{
    core::{
        pool::Handle,
        reflect::prelude::*,
        visitor::prelude::*,
        wasm_bindgen::{self, prelude::*},
    },
    plugin::{error::GameResult, Plugin, PluginContext},
    scene::{node::Node, Scene},
};
use fyrox_grass::GrassScene;
use grass_demo::{Hopper, Player, Stroller};
use std::cell::Cell;

/// The state of the game at its last frame.
#[wasm_bindgen(wasm_bindgen = wasm_bindgen)]
#[derive(Clone, Copy, Default)]
pub struct Status {
    /// How many scenes have been shown.
    pub scenes: u32,
    /// How many frames the last of them has had.
    pub frames: u32,
    /// How many plants the last frame drew.
    pub plants: usize,
    /// Where the player is, in metres.
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

thread_local!(static STATUS: Cell<Status> = Cell::default());

#[wasm_bindgen]
pub fn status() -> Status {
    STATUS.get()
}

#[derive(Clone, Debug, Default, Reflect, Visit)]
pub struct StatusPlugin {
    scene: Handle<Scene>,
}

impl Plugin for StatusPlugin {
    fn before_rendering(&mut self, context: PluginContext) -> GameResult {
        let Some((handle, scene)) = context.scenes.pair_iter().next() else { return Ok(()) };
        let mut status = STATUS.get();
        if std::mem::replace(&mut self.scene, handle) != handle {
            status = Status { scenes: status.scenes + 1, ..Default::default() };
        }
        let is_player = |node: &&Node| {
            node.has_script::<Player>()
                || node.has_script::<Hopper>()
                || node.has_script::<Stroller>()
        };
        let player = scene.graph.linear_iter().find(is_player);
        [status.x, status.y, status.z] =
            player.map(|it| it.global_position()).unwrap_or_default().into();
        status.plants = GrassScene::find(&scene.graph).map_or(0, |it| it.stats().blades_drawn);
        status.frames += 1;
        STATUS.set(status);
        Ok(())
    }
}
