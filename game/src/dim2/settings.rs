use crate::{
    math::{Area, Vec2},
    paint::Paint,
    settings::{FoliageLayout, FoliageSpring, FoliageWind, GrassCutting, MinMax},
};
use fyrox::{
    core::pool::Handle,
    resource::texture::TextureResource,
    scene::{collider::BitMask, node::Node},
};

/// The settings and paint of one node's 2D foliage, within their ranges.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct FoliageSettings {
    pub count: u32,
    pub span: f32,
    pub reach: f32,
    pub seed: u32,
    pub height: MinMax,
    pub stretch: MinMax,
    pub sprites: Vec<Handle<Node>>,
    pub textures: Vec<Option<TextureResource>>,
    pub layout: FoliageLayout,
    pub spring: FoliageSpring,
    pub wind: FoliageWind,
    pub cutting: GrassCutting,
    pub layers: BitMask,
    pub paint: Paint,
}

impl FoliageSettings {
    /// Where the strip may grow, in its own space.
    pub fn area(&self) -> Area {
        let corner = Vec2::new(self.span, self.reach);
        Area { min: -corner, max: corner }
    }
}
