use super::{air::Air, lighting::Lighting};
use crate::{
    interaction::Actors,
    settings::{DebugView, GrassQuality, GrassTier, WindSettings},
};
use fyrox::resource::texture::TextureResource;
use fyrox_grass_core::{
    climate::Climate,
    wind::{ForceField, Wind},
};

/// The inputs that all fields of a scene share in one frame.
pub(crate) struct Frame<'a> {
    pub wind: &'a Wind,
    pub wind_settings: &'a WindSettings,
    pub actors: &'a Actors,
    /// Zones of wind, then the newest rings, in world space.
    pub force_fields: &'a [ForceField],
    pub falloff_texture: Option<&'a TextureResource>,
    pub lighting: &'a Lighting,
    pub air: Option<&'a Air>,
    /// `None` with no script. Shaders then leave it out.
    pub climate: Option<&'a Climate>,
    /// The height of the scene's tallest picture, in pixels.
    pub rows: f32,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    pub is_game: bool,
}

impl Frame<'_> {
    /// Whether the shadows of tall plants go on past the engine's.
    pub fn has_far_shadows(&self) -> bool {
        let Lighting { sun, lacks_sun_shadows, .. } = self.lighting;
        self.quality.tier != GrassTier::Low && !lacks_sun_shadows && sun.shadow_end.is_some()
    }
    pub fn wetness(&self) -> f32 {
        self.climate.map_or(0.0, |it| it.wetness)
    }

    pub fn is_debugging(&self) -> bool {
        self.wind_settings.show_gusts || self.debug_view != DebugView::Off
    }
}
