use crate::settings::prelude::*;

/// The scene's time of year, its snow and rain, and how fire spreads in it. Heights count from its node, so put
/// that on the low ground.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "b7e3f159-24c8-4d6a-9e01-5a8c3d72f640")]
#[visit(optional)]
#[non_exhaustive]
pub struct GrassClimate {
    /// Whether plants follow Year. Turn it off for snow, rain and fire alone.
    pub has_seasons: InheritableVariable<bool>,
    /// The time of year: 0 is midwinter, 0.3 spring, 0.5 midsummer, and 0.8 the height of autumn.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.01)]
    pub year: InheritableVariable<f32>,
    /// In a game, the year runs on from Year, and takes this many seconds. At 0 it stands still.
    #[reflect(min_value = 0.0, max_value = 1000000000.0, step = 60.0)]
    pub year_length: InheritableVariable<f32>,
    /// How much later spring comes, and how much sooner autumn, 100 m above the node, in years.
    #[reflect(min_value = 0.0, max_value = 0.25, step = 0.005, precision = 3)]
    pub altitude_delay: InheritableVariable<f32>,
    /// How much snow lies, from 0 to 1. At 1 it is 0.3 m deep.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub snow: InheritableVariable<f32>,
    /// No snow lies lower than this, in metres above the node.
    #[reflect(min_value = -10000.0, max_value = 10000.0, step = 10.0)]
    pub snow_line: InheritableVariable<f32>,
    /// How hard it rains, from 0 to 1. Plants and their ground are at least this wet.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub rain: InheritableVariable<f32>,
    /// In a game, how long soaked plants take to dry after the rain, in seconds.
    #[reflect(min_value = 0.1, max_value = 1000000.0, step = 10.0)]
    pub drying_time: InheritableVariable<f32>,
    /// Multiplies how fast fire spreads. At 1, a breeze drives it through green grass at about 1 m a second.
    #[reflect(min_value = 0.01, max_value = 20.0, step = 0.1)]
    pub fire_speed: InheritableVariable<f32>,
    /// No fire goes further than this from where it was lit, in metres. Most dies out sooner.
    #[reflect(min_value = 0.0, max_value = 400.0, step = 5.0)]
    pub fire_reach: InheritableVariable<f32>,
    /// For a planet with the node at its centre: the radius of its low ground, in metres. 0 is a flat world.
    #[reflect(min_value = 0.0, max_value = 100000.0, step = 10.0)]
    pub planet_radius: InheritableVariable<f32>,
}

impl Default for GrassClimate {
    fn default() -> Self {
        Self {
            has_seasons: true.into(),
            year: 0.5.into(),
            year_length: 0.0.into(),
            altitude_delay: 0.015.into(),
            snow: 0.0.into(),
            snow_line: (-10000.0).into(),
            rain: 0.0.into(),
            drying_time: 60.0.into(),
            fire_speed: 1.0.into(),
            fire_reach: 80.0.into(),
            planet_radius: 0.0.into(),
        }
    }
}
