use super::{prelude::*, text::is_zero};

/// How a species shares the ground with others: under them or away from them, in drifts, in clusters and along
/// edges.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassCommunity {
    /// It grows only under the crowns of these model species, in spite of their Clearing, or round them if they
    /// are props.
    #[serde(with = "inherited", skip_serializing_if = "is_empty")]
    pub under: InheritableVariable<Vec<String>>,

    /// How far beyond those crowns it grows, in metres. Under 0 it keeps nearer their trunks.
    #[reflect(min_value = -20.0, max_value = 20.0, step = 0.25)]
    #[serde(with = "inherited", skip_serializing_if = "is_zero")]
    pub under_reach: InheritableVariable<f32>,

    /// It never grows under the crowns of these model species, or beside them if they are props.
    #[serde(with = "inherited", skip_serializing_if = "is_empty")]
    pub avoid: InheritableVariable<Vec<String>>,

    /// How far beyond those crowns it stays away, in metres.
    #[reflect(min_value = -20.0, max_value = 20.0, step = 0.25)]
    #[serde(with = "inherited", skip_serializing_if = "is_zero")]
    pub avoid_reach: InheritableVariable<f32>,

    /// Plants thin out and shorten over this many metres toward the limits of Under and Avoid.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.25)]
    #[serde(with = "inherited", skip_serializing_if = "is_usual_softness")]
    pub softness: InheritableVariable<f32>,
    /// A field has one hidden pattern that runs from 0 to 1, as from damp hollows to dry rises.
    /// Plants grow in this part of it. Give one species 0 to 0.4 and another 0.4 to 1, and each
    /// gives way to the other.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub drift: InheritableVariable<MinMax>,

    /// The width of a drift, in metres. Species with the same size share the same pattern.
    #[reflect(min_value = 0.5, max_value = 500.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub drift_size: InheritableVariable<f32>,

    /// How far drifts mingle, from 0 (a sharp line) to 0.5.
    #[reflect(min_value = 0.0, max_value = 0.5, step = 0.02)]
    #[serde(with = "inherited")]
    pub drift_softness: InheritableVariable<f32>,

    /// Gathers plants into round clusters. It is roughly the share of the ground between them,
    /// from 0 (no clusters) to 0.99.
    #[reflect(min_value = 0.0, max_value = 0.99, step = 0.05)]
    #[serde(with = "inherited")]
    pub clustering: InheritableVariable<f32>,

    /// The width of a cluster, in metres.
    #[reflect(min_value = 0.2, max_value = 200.0, step = 0.25)]
    #[serde(with = "inherited")]
    pub cluster_size: InheritableVariable<f32>,

    /// How far an edge has an effect, in metres. Edges are those of erased ground, of Keep Clear
    /// nodes, and of the terrain layers that plants do not grow on.
    #[reflect(min_value = 0.25, max_value = 8.0, step = 0.25)]
    #[serde(with = "inherited")]
    pub edge_width: InheritableVariable<f32>,

    /// From -1 (none at an edge) through 0 (no effect) to 1 (only along edges).
    #[reflect(min_value = -1.0, max_value = 1.0, step = 0.1)]
    #[serde(with = "inherited")]
    pub edge_liking: InheritableVariable<f32>,

    /// The share of their height that plants have at an edge, from 0.1 to 1.
    #[reflect(min_value = 0.1, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub edge_height: InheritableVariable<f32>,
}

const SOFTNESS: f32 = 1.0;

fn is_empty(names: &InheritableVariable<Vec<String>>) -> bool {
    names.is_empty()
}

fn is_usual_softness(value: &InheritableVariable<f32>) -> bool {
    **value == SOFTNESS
}

impl GrassCommunity {
    /// Whether format 2 can hold it.
    pub(super) fn is_of_format_2(&self) -> bool {
        self.under.is_empty()
            && self.avoid.is_empty()
            && is_zero(&self.under_reach)
            && is_zero(&self.avoid_reach)
            && is_usual_softness(&self.softness)
    }
}

impl Default for GrassCommunity {
    fn default() -> Self {
        Self {
            under: Default::default(),
            under_reach: 0.0.into(),
            avoid: Default::default(),
            avoid_reach: 0.0.into(),
            softness: SOFTNESS.into(),
            drift: MinMax::new(0.0, 1.0).into(),
            drift_size: 12.0.into(),
            drift_softness: 0.12.into(),
            clustering: 0.0.into(),
            cluster_size: 2.0.into(),
            edge_width: 1.5.into(),
            edge_liking: 0.0.into(),
            edge_height: 1.0.into(),
        }
    }
}
