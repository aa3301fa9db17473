use super::{
    prelude::*,
    rules::{GrassRules, ANY_ALTITUDE},
    species::assign,
};

/// Where on its field's surface a species may grow. Rules only take plants away.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SpeciesRules {
    /// The steepness that it grows on, in degrees from level. A wall is 90, and a roof 180.
    #[reflect(min_value = 0.0, max_value = 180.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub slope: InheritableVariable<MinMax>,

    /// Plants thin out over this many degrees beyond each end of Slope.
    #[reflect(min_value = 0.0, max_value = 90.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub slope_softness: InheritableVariable<f32>,

    /// The world heights that it grows between, in metres. An end at its limit is open.
    #[reflect(min_value = -10000.0, max_value = 10000.0, step = 0.5)]
    #[serde(with = "inherited")]
    pub altitude: InheritableVariable<MinMax>,

    /// Plants thin out over this many metres beyond each end of Altitude.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.5)]
    #[serde(with = "inherited")]
    pub altitude_softness: InheritableVariable<f32>,

    /// Grow only where one of these terrain layers shows, even one that the field avoids. The
    /// first layer is 0. An empty list takes the field's.
    #[serde(with = "inherited")]
    pub grow_on_layers: InheritableVariable<Vec<u32>>,

    /// Do not grow where one of these terrain layers shows, besides those that the field avoids.
    #[serde(with = "inherited")]
    pub avoid_layers: InheritableVariable<Vec<u32>>,

    /// How gradually plants give way where the layers above blend, from 0 (a sharp line half way)
    /// to 1. With both lists empty, the field's is used.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub layer_softness: InheritableVariable<f32>,

    /// Plants thin out and shorten over this many metres toward the terrain layers that they do
    /// not grow on. The field's is used where that is greater.
    #[reflect(min_value = 0.0, max_value = 8.0, step = 0.25)]
    #[serde(with = "inherited")]
    pub layer_distance: InheritableVariable<f32>,
}

impl Default for SpeciesRules {
    fn default() -> Self {
        Self::of_field(&GrassRules::default())
    }
}

impl SpeciesRules {
    pub(crate) fn of_field(rules: &GrassRules) -> Self {
        Self {
            slope: rules.slope.clone(),
            slope_softness: rules.slope_softness.clone(),
            altitude: rules.altitude.clone(),
            altitude_softness: rules.altitude_softness.clone(),
            grow_on_layers: rules.grow_on_layers.clone(),
            avoid_layers: rules.avoid_layers.clone(),
            layer_softness: rules.layer_softness.clone(),
            layer_distance: rules.layer_distance.clone(),
        }
    }
}

impl SpeciesRules {
    pub(crate) fn limits_altitude(&self) -> bool {
        *self.altitude != ANY_ALTITUDE
    }

    pub(crate) fn names_layers(&self) -> bool {
        !self.grow_on_layers.is_empty() || !self.avoid_layers.is_empty()
    }

    /// With the layer rules of its field added.
    pub(crate) fn within(&self, field: &GrassRules) -> Self {
        let mut rules = self.clone();
        if !self.names_layers() {
            *rules.layer_softness = *field.layer_softness;
        }
        if self.grow_on_layers.is_empty() {
            *rules.grow_on_layers = field.grow_on_layers.clone_inner();
        }
        let avoided = field.avoid_layers.iter().filter(|it| !self.grow_on_layers.contains(it));
        rules.avoid_layers.extend(avoided);
        *rules.layer_distance = self.layer_distance.max(*field.layer_distance);
        rules
    }

    /// Gives a field's or a preset's rules the part of these that is the first species' own.
    pub(crate) fn store_in(&self, field: &mut GrassRules) {
        assign(&mut field.slope, &self.slope);
        assign(&mut field.slope_softness, &self.slope_softness);
        assign(&mut field.altitude, &self.altitude);
        assign(&mut field.altitude_softness, &self.altitude_softness);
    }
}
