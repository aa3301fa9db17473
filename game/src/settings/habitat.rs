use super::prelude::*;
use fyrox_grass_core::{habitat::Landform, math::Vec2};

/// The land that a species likes, and how old its plants are.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassHabitat {
    /// From -1 (only in hollows) through 0 (no effect) to 1 (only on ridges).
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.1)]
    #[serde(with = "inherited")]
    pub ridge_liking: InheritableVariable<f32>,

    /// The width of a hollow or a ridge, in metres.
    #[reflect(min_value = 1.0, max_value = 200.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub ridge_size: InheritableVariable<f32>,

    /// From 0 (no effect) to 1 (only on slopes that look toward Facing).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.1)]
    #[serde(with = "inherited")]
    pub facing_liking: InheritableVariable<f32>,

    /// The way that its slopes look, in degrees from the field's Z axis toward its X axis.
    #[reflect(min_value = -360.0, max_value = 360.0, step = 15.0)]
    #[serde(with = "inherited")]
    pub facing: InheritableVariable<f32>,

    /// Where the field has a Water Level: how high over that its ground may be, in metres. Under 0 it stands in
    /// the water.
    #[reflect(min_value = -10000.0, max_value = 10000.0, step = 0.1)]
    #[serde(with = "inherited")]
    pub above_water: InheritableVariable<MinMax>,

    /// Where its ground is under the Water Level, it lies on the water, as a lily does. Not for a Surface.
    #[serde(with = "inherited")]
    pub floats: InheritableVariable<bool>,

    /// For a model: the share of its plants that are young, and down to a third of their size.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub young: InheritableVariable<f32>,
}

impl Default for GrassHabitat {
    fn default() -> Self {
        Self {
            ridge_liking: 0.0.into(),
            ridge_size: 16.0.into(),
            facing_liking: 0.0.into(),
            facing: 0.0.into(),
            above_water: MinMax::new(0.0, 10000.0).into(),
            floats: false.into(),
            young: 0.0.into(),
        }
    }
}

impl GrassHabitat {
    pub(super) fn landform(&self) -> Landform {
        let (x, z) = libm::sincosf(self.facing.to_radians());
        Landform {
            ridge_liking: *self.ridge_liking,
            radius: *self.ridge_size / 2.0,
            facing_liking: *self.facing_liking,
            facing: Vec2::new(x, z),
        }
    }
}
