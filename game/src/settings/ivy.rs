use fyrox::core::{algebra::UnitQuaternion, color::Color};
use fyrox_grass_core::generator::IvyDesign;

/// The checked settings of a [`GrassIvy`](crate::GrassIvy).
#[derive(Clone)]
pub(crate) struct IvySettings {
    /// With its strokes still in the node's space.
    pub design: IvyDesign,
    pub color: Color,
    /// Turns the node's axes so that vines climb along Y.
    pub upright: UnitQuaternion<f32>,
}
