use crate::settings::{
    FoliageLayout, FoliageSpring, FoliageTopDown, FoliageWind, GrassCutting, GrassSeason, MinMax,
};
use fyrox::{
    core::pool::Handle,
    resource::texture::TextureResource,
    scene::{collider::BitMask, node::Node},
};
use fyrox_grass_core::{climate::PlantYear, math::Vec2, paint::PaintMap, rect::Rect};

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
    pub top_down: FoliageTopDown,
    pub spring: FoliageSpring,
    pub wind: FoliageWind,
    pub cutting: GrassCutting,
    pub season: GrassSeason,
    pub layers: BitMask,
    pub paint: PaintMap,
}

impl FoliageSettings {
    pub fn is_top_down(&self) -> bool {
        *self.top_down.density > 0.0
    }

    pub fn year(&self) -> PlantYear {
        self.season.year(|| PlantYear::GRASS)
    }

    /// Whether it has plants besides its own sprite.
    pub fn scatters(&self) -> bool {
        self.count > 0 || self.is_top_down()
    }

    /// Where the strip may grow, in its own space.
    pub fn rect(&self) -> Rect {
        let corner = Vec2::new(self.span, self.reach);
        Rect { min: -corner, max: corner }
    }
}
