//! What acts on all the plants of a scene: actors, weather, light and the player's options.

use super::{found::FoundNodes, weather::Weather};
use crate::{
    interaction::{body_2d_of, Actors},
    math::Vec3,
    render::{FalloffTexture, Frame, Lighting},
    settings::{ActorSettings, DebugView, GrassQuality, Scripted},
};
use fyrox::scene::{graph::NodePool, node::Node};

#[derive(Default)]
pub(super) struct Surroundings {
    pub actors: Actors,
    pub weather: Weather,
    pub lighting: Lighting,
    /// Where reflection probes look from.
    pub probes: Vec<Vec3>,
    pub is_paused: bool,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    falloffs: FalloffTexture,
}

impl Surroundings {
    pub fn update(
        &mut self,
        actors: &[Scripted<ActorSettings>],
        found: &FoundNodes,
        nodes: &NodePool,
        dt: f32,
    ) {
        let floats = |node: &Node| {
            found.has_bodies_2d
                && body_2d_of(node, nodes).is_some_and(|it| it.gravity_scale() < 0.0)
        };
        self.actors.update(actors, &found.actor_nodes, floats, dt);
        self.falloffs.update(&self.actors.falloffs);
        self.lighting.follow(&found.lights);
        self.probes.splice(.., found.probes.iter().map(|it| it.global_rendering_position()));
        self.weather.follow_winds(&found.winds, if self.is_paused { 0.0 } else { dt });
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame {
            wind: &self.weather.wind,
            actors: &self.actors,
            falloff_texture: self.falloffs.texture(),
            lighting: &self.lighting,
            quality: self.quality,
            debug_view: self.debug_view,
        }
    }
}
