//! What acts on all the plants of a scene: actors, weather and the player's options.

use super::{inputs::SceneInputs, weather::Weather};
use crate::{
    interaction::Actors,
    render::{FalloffTexture, Frame},
    settings::{DebugView, GrassQuality},
};

#[derive(Default)]
pub(super) struct Surroundings {
    pub actors: Actors,
    pub weather: Weather,
    pub is_paused: bool,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    falloffs: FalloffTexture,
}

impl Surroundings {
    pub fn update(&mut self, inputs: &SceneInputs, nodes: &fyrox::scene::graph::NodePool, dt: f32) {
        self.actors.begin_frame();
        inputs.actors.iter().for_each(|actor| self.actors.add(actor, nodes, dt));
        self.falloffs.update(&self.actors.falloffs);
        self.weather.choose_sun(&inputs.suns);
        self.weather.follow_winds(&inputs.winds, if self.is_paused { 0.0 } else { dt });
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame {
            wind: &self.weather.wind,
            actors: &self.actors,
            falloff_texture: self.falloffs.texture(),
            sun: self.weather.sun,
            quality: self.quality,
            debug_view: self.debug_view,
        }
    }
}
