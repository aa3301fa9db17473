use super::{
    tiles::{TexelRect, TILE_SIDE},
    Paint,
};
use crate::{
    error::GrassError,
    math::{quick_floor, Rect, Vec2},
};

/// One of the maps that make up a field's paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum PaintLayer {
    /// The share of plants that grow.
    Density,
    /// A factor on their height, from 0 to 2.
    Height,
    /// A colour, and how far plants take it.
    Tint,
}

/// The maps that are stored. Only a species' own paint has the last two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Density,
    Height,
    Tint,
    /// How far the species grows in spite of its patches, drifts, clusters and edges.
    Sown,
    /// How far it grows in spite of a bare cover.
    Exempt,
}

impl From<PaintLayer> for Layer {
    fn from(layer: PaintLayer) -> Self {
        Self::ALL[layer as usize]
    }
}

impl Layer {
    pub(super) const ALL: [Self; 5] =
        [Self::Density, Self::Height, Self::Tint, Self::Sown, Self::Exempt];

    pub(super) fn name(self) -> &'static str {
        ["density", "height", "tint", "sown", "exempt"][self as usize]
    }

    pub(super) fn channels(self) -> usize {
        if self == Self::Tint {
            4
        } else {
            1
        }
    }

    pub(super) fn texels_per_metre(self) -> f32 {
        match self {
            Self::Height | Self::Tint => 1.0 / Paint::COARSE_TEXEL,
            _ => 16.0,
        }
    }

    /// 512 MB in memory, and for density 2 km² of ground painted all over.
    pub(super) fn max_tiles(self) -> usize {
        32_768 / self.channels()
    }

    pub(super) fn check_tile_count(self, tiles: usize) -> Result<(), GrassError> {
        if tiles <= self.max_tiles() {
            return Ok(());
        }
        let tile_metres = TILE_SIDE as f32 / self.texels_per_metre();
        Err(GrassError::new(format!(
            "A field's {} paint covers at most {:.1} km². Use several fields.",
            self.name(),
            self.max_tiles() as f32 * tile_metres * tile_metres / 1e6
        )))
    }

    pub(super) fn texel_at(self, point: Vec2) -> [i32; 2] {
        [point.x, point.y].map(|at| quick_floor(at * self.texels_per_metre()))
    }

    /// The texels that `area` overlaps.
    pub(super) fn texels_of(self, area: Rect) -> TexelRect {
        TexelRect {
            min: self.texel_at(area.min),
            end: [area.max.x, area.max.y].map(|at| (at * self.texels_per_metre()).ceil() as i32),
        }
    }

    pub(super) fn area_of(self, TexelRect { min, end }: TexelRect) -> Rect {
        let metres = |[x, z]: [i32; 2]| Vec2::new(x as f32, z as f32) / self.texels_per_metre();
        Rect { min: metres(min), max: metres(end) }
    }
}
