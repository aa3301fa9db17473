use crate::settings::prelude::*;
use fyrox::core::color::Color;

/// The scene's air: haze, mist, and the shadows of clouds. It acts on all that a camera draws, terrain and
/// houses included. Heights count from its node, so put that on the low ground.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "9c1d47e2-58b3-4f0a-a6d9-2e7b03c8f514")]
#[visit(optional)]
#[non_exhaustive]
pub struct GrassAtmosphere {
    /// How far off things are lost in the haze at the node's height, in metres. Lower it for thicker air.
    #[reflect(min_value = 10.0, max_value = 1000000.0, step = 100.0)]
    pub visibility: InheritableVariable<f32>,

    /// How far above the node the haze has thinned to about a third, in metres.
    #[reflect(min_value = 1.0, max_value = 10000.0, step = 10.0)]
    pub haze_height: InheritableVariable<f32>,

    /// Multiplies the colour that haze and mist take from the sky and the sun. White leaves it.
    pub tint: InheritableVariable<Color>,

    /// How much the air shines toward the sun, from 0 to 4.
    #[reflect(min_value = 0.0, max_value = 4.0, step = 0.05)]
    pub sun_glow: InheritableVariable<f32>,

    /// The share of a thing 100 m off that mist hides at the node's height and below, from 0 to 0.99.
    #[reflect(min_value = 0.0, max_value = 0.99, step = 0.01)]
    pub mist: InheritableVariable<f32>,

    /// How far above the node the mist has thinned to about a third, in metres.
    #[reflect(min_value = 0.1, max_value = 1000.0, step = 0.5)]
    pub mist_height: InheritableVariable<f32>,

    /// About the share of the ground that clouds shade, from 0 to 1. The Low tier has no clouds.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub cloud_cover: InheritableVariable<f32>,

    /// The share of the sun's light that a cloud takes, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub cloud_shade: InheritableVariable<f32>,

    /// About how wide a cloud's shadow is, in metres.
    #[reflect(min_value = 5.0, max_value = 5000.0, step = 10.0)]
    pub cloud_size: InheritableVariable<f32>,

    /// How fast clouds drift downwind, in metres a second, at a wind's Intensity of 1.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.5)]
    pub cloud_speed: InheritableVariable<f32>,

    /// For a planet with the node at its centre: the radius of its low ground, in metres. 0 is a flat world.
    #[reflect(min_value = 0.0, max_value = 100000.0, step = 10.0)]
    pub planet_radius: InheritableVariable<f32>,
}

impl Default for GrassAtmosphere {
    fn default() -> Self {
        Self {
            visibility: 20000.0.into(),
            haze_height: 400.0.into(),
            tint: Color::WHITE.into(),
            sun_glow: 1.0.into(),
            mist: 0.02.into(),
            mist_height: 8.0.into(),
            cloud_cover: 0.3.into(),
            cloud_shade: 0.65.into(),
            cloud_size: 250.0.into(),
            cloud_speed: 7.0.into(),
            planet_radius: 0.0.into(),
        }
    }
}
