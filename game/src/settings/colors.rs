use super::{prelude::*, text};
use fyrox::core::{color::Color, color_gradient::ColorGradient};

/// How a field's plants are coloured and lit.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassColors {
    /// A blade's colour at the ground. On a flat field, far blades fade into it, so match the two.
    /// Cards and meshes keep their own colours.
    #[serde(with = "text::color")]
    pub root: InheritableVariable<Color>,

    /// A blade's colour at its tip. Cards and meshes keep their own colours.
    #[serde(with = "text::color")]
    pub tip: InheritableVariable<Color>,

    /// Colours from a blade's root (left) to its tip (right). With any stops, it replaces
    /// Root and Tip.
    #[serde(with = "text::ramp")]
    pub ramp: InheritableVariable<ColorGradient>,

    /// For cards and meshes: colours for the petals, which are the bright parts that are not green.
    /// Drifts of plants each take one from along it. With no stops, petals keep their own.
    #[serde(with = "text::ramp")]
    pub petals: InheritableVariable<ColorGradient>,

    /// The colour that tips turn toward in broad patches, by as much as Variation allows.
    #[serde(with = "text::color")]
    pub patch: InheritableVariable<Color>,

    /// How much roots take the colour of the very terrain or mesh under them, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub ground_blend: InheritableVariable<f32>,

    /// How much less light reaches the roots than the tips, from 0 to 1. Raise it for a deeper
    /// sward.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub root_shade: InheritableVariable<f32>,

    /// How much the colour differs from plant to plant and patch to patch, from 0 (not at all)
    /// to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub variation: InheritableVariable<f32>,

    /// How matt the plants are in still air, from 0.1 (glossy) to 1.
    #[reflect(min_value = 0.1, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub roughness: InheritableVariable<f32>,

    /// How much a gust lowers the roughness and pales the tips, from 0 to 1. Raise it for
    /// brighter waves over the field.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub gust_shine: InheritableVariable<f32>,

    /// How much light passes through the plants, from 0 to 1. They glow against the sun. Blades and
    /// cards also glow against a lamp, and cast lighter shadows.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub translucency: InheritableVariable<f32>,

    /// Ignores lights and shadows, and shows the plain colours.
    #[serde(with = "inherited")]
    pub unlit: InheritableVariable<bool>,
}

impl Default for GrassColors {
    fn default() -> Self {
        Self {
            root: Color::opaque(0x52, 0x74, 0x20).into(),
            tip: Color::opaque(0x8C, 0xB0, 0x34).into(),
            ramp: Default::default(),
            petals: Default::default(),
            patch: Color::opaque(0xCC, 0xBE, 0x4C).into(),
            ground_blend: 0.5.into(),
            root_shade: 0.55.into(),
            variation: 0.6.into(),
            roughness: 0.85.into(),
            gust_shine: 0.5.into(),
            translucency: 0.5.into(),
            unlit: false.into(),
        }
    }
}
