use super::lighting::Lighting;
use crate::{
    interaction::Actors,
    settings::{DebugView, GrassQuality, WindSettings},
};
use fyrox::resource::texture::TextureResource;
use fyrox_grass_core::wind::{ForceField, Wind};

/// The inputs that all fields of a scene share in one frame.
pub(crate) struct Frame<'a> {
    pub wind: &'a Wind,
    pub wind_settings: &'a WindSettings,
    pub actors: &'a Actors,
    /// Zones of wind, then the newest rings, in world space.
    pub force_fields: &'a [ForceField],
    pub falloff_texture: Option<&'a TextureResource>,
    pub lighting: &'a Lighting,
    /// The height of the scene's tallest picture, in pixels.
    pub rows: f32,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    pub is_game: bool,
}

impl Frame<'_> {
    pub fn is_debugging(&self) -> bool {
        self.wind_settings.show_gusts || self.debug_view != DebugView::Off
    }
}
