use super::{
    tiles::{TexelRect, TILE_SIDE},
    Paint,
};
use crate::{
    math::{Area, Vec2},
    GrassError,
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

impl PaintLayer {
    pub(super) const ALL: [Self; 3] = [Self::Density, Self::Height, Self::Tint];

    pub(super) fn name(self) -> &'static str {
        ["density", "height", "tint"][self as usize]
    }

    pub(super) fn channels(self) -> usize {
        [1, 1, 4][self as usize]
    }

    pub(super) fn texels_per_metre(self) -> f32 {
        [16.0, 1.0 / Paint::COARSE_TEXEL, 1.0 / Paint::COARSE_TEXEL][self as usize]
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
        [point.x, point.y].map(|at| (at * self.texels_per_metre()).floor() as i32)
    }

    /// The texels that `area` overlaps.
    pub(super) fn texels_of(self, area: Area) -> TexelRect {
        TexelRect {
            min: self.texel_at(area.min),
            end: [area.max.x, area.max.y].map(|at| (at * self.texels_per_metre()).ceil() as i32),
        }
    }

    pub(super) fn area_of(self, TexelRect { min, end }: TexelRect) -> Area {
        let metres = |[x, z]: [i32; 2]| Vec2::new(x as f32, z as f32) / self.texels_per_metre();
        Area { min: metres(min), max: metres(end) }
    }
}
