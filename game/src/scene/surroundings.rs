//! What acts on all the plants of a scene: actors, weather, light and the player's options.

use super::{atmosphere::Atmosphere, climate::SceneClimate, found::FoundNodes, weather::Weather};
use crate::{
    engine::Scripted,
    interaction::{body_2d_of, Actors},
    render::{FalloffTexture, Frame, Lighting},
    settings::{ActorSettings, DebugView, GrassQuality},
};
use fyrox::scene::{camera::Camera, graph::NodePool, node::Node};
use fyrox_grass_core::{math::Vec3, wind::ForceField};

#[derive(Default)]
pub(super) struct Surroundings {
    pub actors: Actors,
    pub weather: Weather,
    atmosphere: Atmosphere,
    pub climate: SceneClimate,
    /// Where the first camera is.
    pub eye: Option<Vec3>,
    pub lighting: Lighting,
    /// Where reflection probes look from.
    pub probes: Vec<Vec3>,
    /// The height of the scene's own picture, and of the tallest that any camera has, in pixels.
    pub scene_rows: f32,
    rows: f32,
    pub is_paused: bool,
    pub is_game: bool,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    /// Zones of wind, then the newest rings.
    pub force_fields: Vec<ForceField>,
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
        self.lighting.sync(&found.lights);
        let target_rows = |node: &&Node| {
            let target = node.cast::<Camera>()?.render_target()?.state();
            Some(target.data_ref()?.kind().rectangle_size()?.y as f32)
        };
        self.rows = found.cameras.iter().filter_map(target_rows).fold(self.scene_rows, f32::max);
        self.eye = found
            .cameras
            .iter()
            .find(|it| it.cast().is_some_and(Camera::is_enabled))
            .map(|it| it.global_position());
        self.probes.splice(.., found.probes.iter().map(|it| it.global_rendering_position()));
        let dt = if self.is_paused { 0.0 } else { dt };
        self.weather.sync_winds(&found.winds, dt);
        self.atmosphere.update(&found.atmospheres, &self.weather.wind, dt);
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame {
            wind: &self.weather.wind,
            wind_settings: &self.weather.settings,
            actors: &self.actors,
            force_fields: &self.force_fields,
            falloff_texture: self.falloffs.texture(),
            lighting: &self.lighting,
            air: self.atmosphere.air.as_ref(),
            climate: self.climate.present.as_ref(),
            rows: self.rows,
            quality: self.quality,
            debug_view: self.debug_view,
            is_game: self.is_game,
        }
    }
}
