//! Where plants may grow, as artists set it. The core's `habitat` evaluates it.

use super::{
    community::GrassCommunity, declare::assign, habitat::GrassHabitat, plant::GrassGrowth,
    prelude::*,
};
use fyrox::{core::pool::Handle, scene::node::Node};
use fyrox_grass_core::habitat::{EdgeResponse, Habitat, LayerRules, Patterns, SoftRange};

/// The rules that both a field and a species have. See [`with_properties`](super::declare::with_properties).
macro_rules! rule_properties {
    ($($usage:tt)*) => {
        $crate::settings::declare::with_properties! {[
            /// The steepness that it grows on, in degrees from level. A wall is 90, and a roof 180. A field's holds
            /// for its own plant alone.
            #[reflect(min_value = 0.0, max_value = 180.0, step = 1.0)]
            #[serde(with = "inherited")]
            slope: InheritableVariable<MinMax> = MinMax::new(0.0, 45.0),

            /// Plants thin out over this many degrees beyond each end of Slope.
            #[reflect(min_value = 0.0, max_value = 90.0, step = 1.0)]
            #[serde(with = "inherited")]
            slope_softness: InheritableVariable<f32> = 10.0,

            /// The world heights that it grows between, in metres. An end at its limit is open. A field's hold
            /// for its own plant alone.
            #[reflect(min_value = -10000.0, max_value = 10000.0, step = 0.5)]
            #[serde(with = "inherited")]
            altitude: InheritableVariable<MinMax> = ANY_ALTITUDE,

            /// Plants thin out over this many metres beyond each end of Altitude.
            #[reflect(min_value = 0.0, max_value = 1000.0, step = 0.5)]
            #[serde(with = "inherited")]
            altitude_softness: InheritableVariable<f32> = 1.0,

            /// Grow only where one of these terrain layers shows. The first layer is 0, and an empty list allows
            /// all. A species' list replaces its field's, even on a layer that the field avoids.
            #[serde(with = "inherited")]
            grow_on_layers: InheritableVariable<Vec<u32>>,

            /// Do not grow where one of these terrain layers shows, such as a path. The first layer is 0. A
            /// species' list adds to its field's.
            #[serde(with = "inherited")]
            avoid_layers: InheritableVariable<Vec<u32>>,

            /// How gradually plants give way where terrain layers blend, from 0 (a sharp line half way) to 1
            /// (across the whole blend). A species that lists no layer takes its field's.
            #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
            #[serde(with = "inherited")]
            layer_softness: InheritableVariable<f32> = 0.5,

            /// Plants thin out and shorten over this many metres toward the terrain layers that they do not grow
            /// on, as beside a path. The greater of a species' and its field's is used.
            #[reflect(min_value = 0.0, max_value = 8.0, step = 0.25)]
            #[serde(with = "inherited")]
            layer_distance: InheritableVariable<f32>,
        ] {$($usage)*}}
    };
}

rule_properties! {
    /// Where on its surface a field may grow. Rules only take plants away.
    ///
    /// Slope and Altitude are those of the field's own plant. The rest holds for all its species.
    #[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
    #[visit(optional)]
    #[serde(default, deny_unknown_fields)]
    #[non_exhaustive]
    pub struct GrassRules {
        ..properties,

        /// Nodes that no plant grows in, with their descendants: houses, rocks, trees. Only their
        /// outline near the ground counts, so grass still grows under eaves and branches.
        #[serde(skip)]
        pub keep_clear: InheritableVariable<Vec<Handle<Node>>>,

        /// How far above the ground a Keep Clear node still counts, in metres.
        #[reflect(min_value = 0.01, max_value = 50.0, step = 0.1)]
        #[serde(with = "inherited")]
        pub clear_height: InheritableVariable<f32> = 0.8,

        /// The bare border around a Keep Clear node, in metres.
        #[reflect(min_value = 0.0, max_value = 20.0, step = 0.05)]
        #[serde(with = "inherited")]
        pub clear_margin: InheritableVariable<f32> = 0.1,

        /// Plants return over this many metres beyond that border.
        #[reflect(min_value = 0.0, max_value = 20.0, step = 0.05)]
        #[serde(with = "inherited")]
        pub clear_softness: InheritableVariable<f32> = 0.3,

        /// The world height of the water, in metres. Each species then keeps to its heights Above Water, which
        /// are dry ones by default. At the lower limit there is none.
        #[reflect(min_value = -10000.0, max_value = 10000.0, step = 0.1)]
        #[serde(with = "inherited", skip_serializing_if = "is_dry")]
        pub water_level: InheritableVariable<f32> = ANY_ALTITUDE.min,

        /// Keeps the model plants of different species apart, so that no birch stands in an oak. The species
        /// with less Spacing gives way. It is off in a field that 0.2 saved.
        #[serde(skip)]
        pub spaces_species: InheritableVariable<bool> = true,
    }
}

/// Plants thin out over this many metres of height at the water's edge.
const WATER_SOFTNESS: f32 = 0.1;

fn is_dry(level: &InheritableVariable<f32>) -> bool {
    **level == ANY_ALTITUDE.min
}

impl GrassRules {
    /// Its Water Level, if it has water.
    pub fn water(&self) -> Option<f32> {
        (!is_dry(&self.water_level)).then_some(*self.water_level)
    }
}

pub(super) const ANY_SLOPE: MinMax = MinMax::new(0.0, 180.0);
pub(super) const ANY_ALTITUDE: MinMax = MinMax::new(-10000.0, 10000.0);

rule_properties! {
    /// Where on its field's surface a species may grow. Rules only take plants away.
    #[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
    #[visit(optional)]
    #[serde(default, deny_unknown_fields)]
    #[non_exhaustive]
    pub struct SpeciesRules {
        ..properties,
    }
}

impl SpeciesRules {
    pub(crate) fn of_field(rules: &GrassRules) -> Self {
        let mut own = Self::default();
        rule_properties!(for (_, to, from) in (own, rules) {
            to.clone_from(from)
        });
        own
    }

    /// The rules of a field that has only a plant with these.
    pub(crate) fn to_field(&self) -> GrassRules {
        let mut rules = GrassRules::default();
        rule_properties!(for (_, to, from) in (rules, self) {
            to.clone_from(from)
        });
        rules
    }

    fn limits_altitude(&self) -> bool {
        *self.altitude != ANY_ALTITUDE
    }

    /// The rules of growth of a species that has these, on a site.
    pub(crate) fn habitat(
        &self,
        growth: &GrassGrowth,
        community: &GrassCommunity,
        habitat: &GrassHabitat,
        site: &GrassRules,
        [field_noise, species_noise]: [u64; 2],
    ) -> Habitat {
        let band = |MinMax { min, max }, softness| SoftRange { min, max, softness };
        let avoided = site.avoid_layers.iter().filter(|it| !self.grow_on_layers.contains(it));
        Habitat {
            patterns: Patterns {
                patchiness: *growth.patchiness,
                patch_size: *growth.patch_size,
                drift: [community.drift.min, community.drift.max],
                drift_size: *community.drift_size,
                drift_softness: *community.drift_softness,
                clustering: *community.clustering,
                cluster_size: *community.cluster_size,
                field_noise,
                species_noise,
            },
            slope: band(*self.slope, *self.slope_softness),
            altitude: self.limits_altitude().then(|| band(*self.altitude, *self.altitude_softness)),
            water: site.water().map(|level| {
                let MinMax { min, max } = *habitat.above_water;
                band(MinMax::new(level + min, level + max), WATER_SOFTNESS)
            }),
            landform: habitat.landform(),
            layers: LayerRules {
                grow_on: if self.grow_on_layers.is_empty() {
                    &site.grow_on_layers
                } else {
                    &self.grow_on_layers
                }
                .clone_inner(),
                avoid: self.avoid_layers.iter().chain(avoided).copied().collect(),
                softness: if self.names_layers() {
                    *self.layer_softness
                } else {
                    *site.layer_softness
                },
                distance: self.layer_distance.max(*site.layer_distance),
            },
            clearance: [*site.clear_margin, *site.clear_softness],
            edges: EdgeResponse {
                width: *community.edge_width,
                liking: *community.edge_liking,
                height: *community.edge_height,
            },
        }
    }

    pub(crate) fn names_layers(&self) -> bool {
        !self.grow_on_layers.is_empty() || !self.avoid_layers.is_empty()
    }

    /// Gives a field's or a preset's rules the part of these that is the first species' own.
    pub(crate) fn store_in(&self, field: &mut GrassRules) {
        assign(&mut field.slope, &self.slope);
        assign(&mut field.slope_softness, &self.slope_softness);
        assign(&mut field.altitude, &self.altitude);
        assign(&mut field.altitude_softness, &self.altitude_softness);
    }
}
