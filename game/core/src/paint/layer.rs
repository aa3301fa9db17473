use super::{
    map::PaintMap,
    tiles::{TexelRect, TILE_SIDE},
};
use crate::{
    error::Error,
    math::{quick_floor, Vec2},
    rect::Rect,
};

/// The maps that are stored. Only a species' own paint has `Sown` and `Exempt`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub enum Layer {
    Density,
    Height,
    Tint,
    /// How far the species grows in spite of its patches, drifts, clusters and edges.
    Sown,
    /// How far it grows in spite of a bare cover.
    Exempt,
    /// A biome's share of the ground.
    Biome,
}

impl Layer {
    pub const ALL: [Self; 6] =
        [Self::Density, Self::Height, Self::Tint, Self::Sown, Self::Exempt, Self::Biome];

    pub(crate) fn name(self) -> &'static str {
        ["density", "height", "tint", "sown", "exempt", "biome"][self as usize]
    }

    pub fn channels(self) -> usize {
        if self == Self::Tint {
            4
        } else {
            1
        }
    }

    pub(crate) fn texels_per_metre(self) -> f32 {
        match self {
            Self::Height | Self::Tint => 1.0 / PaintMap::COARSE_TEXEL,
            Self::Biome => 1.0,
            _ => 16.0,
        }
    }

    /// 512 MB in memory, and for density 2 km² of ground painted all over.
    pub(crate) fn max_tiles(self) -> usize {
        32_768 / self.channels()
    }

    pub(crate) fn check_tile_count(self, tiles: usize) -> Result<(), Error> {
        if tiles <= self.max_tiles() {
            return Ok(());
        }
        let tile_metres = TILE_SIDE as f32 / self.texels_per_metre();
        Err(Error(format!(
            "A field's {} paint covers at most {:.1} km². Use several fields.",
            self.name(),
            self.max_tiles() as f32 * tile_metres * tile_metres / 1e6
        )))
    }

    pub(crate) fn texel_at(self, point: Vec2) -> [i32; 2] {
        [point.x, point.y].map(|at| quick_floor(at * self.texels_per_metre()))
    }

    /// The texels that `rect` overlaps.
    pub fn texels_of(self, rect: Rect) -> TexelRect {
        TexelRect {
            min: self.texel_at(rect.min),
            end: [rect.max.x, rect.max.y].map(|at| (at * self.texels_per_metre()).ceil() as i32),
        }
    }

    pub(crate) fn rect_of(self, TexelRect { min, end }: TexelRect) -> Rect {
        let metres = |[x, z]: [i32; 2]| Vec2::new(x as f32, z as f32) / self.texels_per_metre();
        Rect { min: metres(min), max: metres(end) }
    }
}
