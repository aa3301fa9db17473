//! The uniforms that blades and models share.

use super::{declare::uniforms, frame::Frame, viewpoint::Viewpoint};
use crate::settings::WindKind;

uniforms! {
    /// Uniforms travel as blend-shape weights, the engine's only per-draw values, so a page's material stays
    /// untouched between frames. Lengths are in metres, and colours in sRGB.
    pub(crate) struct CommonUniforms {
        /// The camera, whose distance chooses detail in its shadows too.
        eye: [f32; 3],
        /// This and the next are the terms of [`Viewpoint`].
        apparent_scale: f32,
        /// Toward the sun.
        sun_direction: [f32; 3],
        apparent_offset: f32,
        /// The sky's light that SSAO takes wrongly from plants, in linear colour.
        fill_light: [f32; 3],
        time: f32,
        wind_direction: [f32; 2],
        wind_scroll: [f32; 2],
        gust_tiles_per_metre: f32,
        gust_sharpness: f32,
        is_texture_wind: f32,
        texture_lean: f32,
        /// From here on, the terms of the [`Climate`](fyrox_grass_core::climate::Climate).
        climate_origin: [f32; 3],
        planet_radius: f32,
        /// Negative with no seasons.
        year: f32,
        year_stretch: f32,
        snow: f32,
        snow_line: f32,
    }
}

impl CommonUniforms {
    /// `fill` is the share of the sky's light that is given back.
    pub fn new(frame: &Frame, view: &Viewpoint, fill: f32) -> Self {
        let (wind, settings) = (frame.wind, frame.wind_settings);
        let climate = frame.climate.copied().unwrap_or_default();
        Self {
            climate_origin: climate.origin.into(),
            planet_radius: climate.planet_radius,
            year: climate.year.unwrap_or(-1.0),
            year_stretch: climate.year_stretch,
            snow: climate.snow,
            snow_line: climate.snow_line,
            eye: view.eye.into(),
            apparent_scale: view.scale,
            sun_direction: frame.lighting.sun.direction.into(),
            apparent_offset: view.offset,
            fill_light: (frame.lighting.ambient * fill).into(),
            time: wind.time(),
            wind_direction: wind.direction().into(),
            wind_scroll: wind.scroll.into(),
            gust_tiles_per_metre: wind.airflow.tiles_per_metre,
            gust_sharpness: *settings.cellular.sharpness,
            is_texture_wind: f32::from(settings.kind == WindKind::Texture),
            texture_lean: *settings.textured.lean,
        }
    }
}
