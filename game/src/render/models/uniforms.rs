//! Computes the uniforms that all the draws of models in one pass share.

use super::{layout::ModelUniforms, player::Player, species::STIFFENING};
use crate::render::shared::{CommonUniforms, Frame, Viewpoint};
use fyrox::renderer::observer::ObserverPosition;

/// The share of the sky's light that is given back to leaves under SSAO.
const SSAO_FILL: f32 = 0.35;

impl ModelUniforms {
    /// `observer` is the camera or the light of this pass.
    pub(super) fn new(
        frame: &Frame,
        view: &Viewpoint,
        observer: &ObserverPosition,
        is_shadow: bool,
    ) -> Self {
        let has_player = frame.is_game && !(is_shadow || view.is_probe || view.is_orthographic());
        let player =
            if has_player { Player::of(observer, frame.actors) } else { Player::default() };
        let (lamps, lamp_strengths) =
            if is_shadow { ([[1.0; 4]; 4], [0.0; 4]) } else { frame.lighting.lamps_near(view.eye) };
        let observer = Viewpoint::of(observer, &[]);
        let fill = SSAO_FILL * f32::from(frame.lighting.has_ssao);
        Self {
            shared: CommonUniforms::new(frame, view, fill),
            observer: (observer.eye - view.eye).into(),
            observer_is_point: f32::from(!observer.is_orthographic()),
            observer_backward: observer.backward.into(),
            is_shadow: is_shadow.into(),
            debug_color: [0.0; 4],
            first_texel: 0.0,
            meshlet_shift: 0.0,
            atlas_size: [1.0; 2],
            wind_force: frame.wind.intensity().powf(STIFFENING),
            player: player.offset.into(),
            player_radius: player.radius,
            player_strength: player.strength,
            daylight: frame.lighting.daylight(),
            sunlight: frame.lighting.sun.light.mean(),
            has_far_shadows: frame.has_far_shadows().into(),
            leaf_size: 0.0,
            lamps,
            lamp_strengths,
            sky: frame.climate.map_or([0.0, 1.0, 0.0], |it| it.up_at(view.eye).into()),
            wetness: frame.wetness(),
        }
    }
}
