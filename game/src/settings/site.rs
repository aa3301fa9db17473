use super::{biome_layer::BiomeRules, placement::GrassPlacement, rules::GrassRules};
use fyrox::{
    core::pool::Handle,
    scene::{collider::BitMask, node::Node},
};
use fyrox_grass_core::{lattice::MAX_SPAN, rect::Rect};

/// The validated settings that a field's species share.
#[derive(Clone, Default)]
pub(crate) struct SiteSettings {
    pub span: f32,
    pub seed: u32,
    pub layers: BitMask,
    pub surfaces: Vec<Handle<Node>>,
    /// Whether the field grows only on `surfaces`, even if none is left. Otherwise it is flat.
    pub needs_ground: bool,
    /// Hash of Surfaces and Keep Clear, which may be long.
    pub lists_key: u64,
    pub placement: GrassPlacement,
    /// Slope and Altitude apply to the first species alone.
    pub rules: GrassRules,
    pub biome_layers: Vec<BiomeRules>,
    /// In metres.
    pub biome_blend: f32,
}

impl SiteSettings {
    pub const MIN_SPAN: f32 = 0.125;
    pub const MAX_SPAN: f32 = MAX_SPAN;

    pub fn square(&self) -> Rect {
        Rect::centred(self.span)
    }

    /// In square metres.
    pub fn area_of_span(span: f32) -> f64 {
        (2.0 * f64::from(span)).powi(2)
    }
}
