use super::prelude::*;
use fyrox::{core::color::Color, resource::texture::TextureResource};

/// What takes the place of the colour and the pictures of one of a model's materials.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, TypeUuidProvider)]
#[type_uuid(id = "3d1f7a90-6c42-4e85-b7a3-0e9c5d28f465")]
#[visit(optional)]
#[non_exhaustive]
pub struct MaterialMaps {
    /// The material's name in the file.
    pub name: String,
    /// Replaces its colour, which multiplies its colour map. White keeps its own.
    pub color: Color,
    /// Replaces its picture. Pixels under half alpha are cut out.
    pub color_map: Option<TextureResource>,
    /// Cuts it out where this is black, or clear.
    pub opacity_map: Option<TextureResource>,
    /// Replaces its normal map. Green is up.
    pub normal_map: Option<TextureResource>,
}

impl MaterialMaps {
    /// Leaves the material of this name as it is.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            color: Color::WHITE,
            color_map: None,
            opacity_map: None,
            normal_map: None,
        }
    }

    /// Whether it changes anything.
    pub fn is_used(&self) -> bool {
        *self != Self::named(&self.name)
    }
}

impl Default for MaterialMaps {
    fn default() -> Self {
        Self::named("")
    }
}
