use super::prelude::*;
use fyrox::{core::pool::Handle, scene::node::Node};

/// Where on its surface a field may grow. Rules only take plants away.
///
/// Slope and Altitude are those of the field's own plant. The rest holds for all its species.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassRules {
    /// The steepness that the field's own plant grows on, in degrees from level. A wall is 90, and a roof 180.
    #[reflect(min_value = 0.0, max_value = 180.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub slope: InheritableVariable<MinMax>,

    /// Plants thin out over this many degrees beyond each end of Slope.
    #[reflect(min_value = 0.0, max_value = 90.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub slope_softness: InheritableVariable<f32>,

    /// The world heights that the field's own plant grows between, in metres. An end at its limit
    /// is open.
    #[reflect(min_value = -10000.0, max_value = 10000.0, step = 0.5)]
    #[serde(with = "inherited")]
    pub altitude: InheritableVariable<MinMax>,

    /// Plants thin out over this many metres beyond each end of Altitude.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.5)]
    #[serde(with = "inherited")]
    pub altitude_softness: InheritableVariable<f32>,

    /// Grow only where one of these terrain layers shows. The first layer is 0. An empty list
    /// allows all.
    #[serde(with = "inherited")]
    pub grow_on_layers: InheritableVariable<Vec<u32>>,

    /// Do not grow where one of these terrain layers shows, such as a path. The first layer
    /// is 0.
    #[serde(with = "inherited")]
    pub avoid_layers: InheritableVariable<Vec<u32>>,

    /// How gradually plants give way where terrain layers blend, from 0 (a sharp line half way)
    /// to 1 (across the whole blend).
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub layer_softness: InheritableVariable<f32>,

    /// Plants thin out and shorten over this many metres toward the terrain layers that they do
    /// not grow on, as beside a path.
    #[reflect(min_value = 0.0, max_value = 8.0, step = 0.25)]
    #[serde(with = "inherited")]
    pub layer_distance: InheritableVariable<f32>,

    /// Nodes that no plant grows in, with their descendants: houses, rocks, trees. Only their
    /// outline near the ground counts, so grass still grows under eaves and branches.
    #[serde(skip)]
    pub keep_clear: InheritableVariable<Vec<Handle<Node>>>,

    /// How far above the ground a Keep Clear node still counts, in metres.
    #[reflect(min_value = 0.01, max_value = 50.0, step = 0.1)]
    #[serde(with = "inherited")]
    pub clear_height: InheritableVariable<f32>,

    /// The bare border around a Keep Clear node, in metres.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub clear_margin: InheritableVariable<f32>,

    /// Plants return over this many metres beyond that border.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub clear_softness: InheritableVariable<f32>,
}

pub(super) const ANY_SLOPE: MinMax = MinMax::new(0.0, 180.0);
pub(super) const ANY_ALTITUDE: MinMax = MinMax::new(-10000.0, 10000.0);

impl Default for GrassRules {
    fn default() -> Self {
        Self {
            slope: MinMax::new(0.0, 45.0).into(),
            slope_softness: 10.0.into(),
            altitude: ANY_ALTITUDE.into(),
            altitude_softness: 1.0.into(),
            grow_on_layers: Default::default(),
            avoid_layers: Default::default(),
            layer_softness: 0.5.into(),
            layer_distance: 0.0.into(),
            keep_clear: Default::default(),
            clear_height: 0.8.into(),
            clear_margin: 0.1.into(),
            clear_softness: 0.3.into(),
        }
    }
}
