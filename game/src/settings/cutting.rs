use super::prelude::*;

/// What happens to plants that are cut.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassCutting {
    /// The height that a cut leaves, in metres. Shorter plants are not cut.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.01)]
    #[serde(with = "inherited")]
    pub stubble: InheritableVariable<f32>,

    /// Whether cut plants grow back.
    #[serde(with = "inherited")]
    pub regrows: InheritableVariable<bool>,

    /// How long after a cut plants are whole again, in seconds. They grow in the last quarter
    /// of it.
    #[reflect(min_value = 0.1, max_value = 100000.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub regrow_time: InheritableVariable<f32>,

    /// The share of cut plants that throw a clipping, from 0 to 1. In 3D it has the Tip colour.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub clippings: InheritableVariable<f32>,
}

impl Default for GrassCutting {
    fn default() -> Self {
        Self {
            stubble: 0.08.into(),
            regrows: true.into(),
            regrow_time: 30.0.into(),
            clippings: 0.6.into(),
        }
    }
}
