use super::prelude::*;

/// How far a field is drawn, and so what it costs.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassDetail {
    /// Every plant is drawn out to this distance from the camera, in metres at a 60° view. Other
    /// views get the same detail for the same size on screen. Beyond it plants grow fewer and
    /// wider. For a model, it sets how far meshes reach before impostors. Raising it costs the most
    /// of any setting.
    #[reflect(min_value = 1.0, max_value = 500.0, step = 0.5)]
    #[serde(with = "inherited")]
    pub full_distance: InheritableVariable<f32>,

    /// The plants have sunk into the ground by this distance from the camera, in metres. A lens
    /// longer than 60° sees further, and an orthographic camera goes by their size on screen. A model
    /// plant is seen this far for each half metre of its height.
    #[reflect(min_value = 1.0, max_value = 1000.0, step = 5.0)]
    #[serde(with = "inherited")]
    pub view_distance: InheritableVariable<f32>,

    /// Plants cast shadows out to this distance from the camera, in metres; 0 casts none.
    /// A model plant does so for each half metre of its height. Where that comes to 45 m, its shadow in the
    /// sun goes on to its View Distance.
    #[reflect(min_value = 0.0, max_value = 200.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub shadow_distance: InheritableVariable<f32>,

    /// Whether the ground takes the colour of these blades or cards beyond their View Distance.
    #[serde(with = "inherited")]
    pub far_cover: InheritableVariable<bool>,
}

impl Default for GrassDetail {
    fn default() -> Self {
        Self {
            full_distance: 7.0.into(),
            view_distance: 150.0.into(),
            shadow_distance: 15.0.into(),
            far_cover: true.into(),
        }
    }
}
