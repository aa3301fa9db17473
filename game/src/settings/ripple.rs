use super::prelude::*;
use fyrox::scene::collider::BitMask;

choices! {
    /// The shape of a ripple's wave.
    #[type_uuid(id = "e2b84f19-6c07-4d3a-95e1-7a3c0d8f4b62")]
    pub enum RippleWave {
        /// `|cos|`: a row of humps.
        #[default]
        Humps,
        /// `cos`: crests and troughs.
        Cosine,
    }
}

choices! {
    /// The side of an impact on which a ripple's band lies.
    #[type_uuid(id = "47d0a9c6-b3e2-4f81-8c5d-19f6e2a7b304")]
    pub enum RippleSide {
        /// Under a floor, or over a ceiling.
        #[default]
        Ground,
        /// The side that the actor came from.
        Air,
    }
}

/// A ground ripple's settings, within their ranges.
#[derive(Clone, Copy)]
pub(crate) struct RippleSettings {
    pub amplitude: f32,
    pub wavelength: f32,
    pub speed: f32,
    pub reach: f32,
    pub duration: f32,
    pub typical_speed: f32,
    pub depth: f32,
    pub margin: f32,
    pub softness: f32,
    pub wave: RippleWave,
    pub side: RippleSide,
    pub layers: BitMask,
}
