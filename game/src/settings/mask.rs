use super::prelude::*;

choices! {
    /// What a species takes its density from.
    #[type_uuid(id = "0d5c7e21-93af-4b68-a2d4-6e81f0c3b957")]
    #[derive(Serialize, Deserialize)]
    pub enum MaskSource {
        /// Nothing.
        #[default]
        None,
        /// The colours of its ground's vertices.
        VertexColor,
        /// A texture, on its ground's UVs.
        Texture,
    }
}

choices! {
    /// The part of a colour that a mask reads.
    #[type_uuid(id = "7b19e4d6-05c2-4f3a-8d77-c4a2b6e9d180")]
    #[derive(Serialize, Deserialize)]
    #[allow(missing_docs)]
    pub enum MaskChannel {
        #[default]
        Brightness,
        Red,
        Green,
        Blue,
    }
}

/// Takes a species' density from its ground: all of it on white, and none on black.
#[derive(Clone, Debug, Default, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassMask {
    /// The colours of the ground mesh's vertices, or Mask Texture on its UVs.
    #[serde(with = "inherited")]
    pub source: InheritableVariable<MaskSource>,
    /// The part of that colour which is the density. One mask can serve three species.
    #[serde(with = "inherited")]
    pub channel: InheritableVariable<MaskChannel>,
    /// Grows on black, and not on white.
    #[serde(with = "inherited")]
    pub inverted: InheritableVariable<bool>,
}
