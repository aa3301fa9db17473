//! What a stroke does to one layer of one map.
//!
//! Each texel keeps the greatest weight that the brush has had over it, and is blended from its
//! value before the stroke by that weight. The result therefore depends on the path alone, and
//! not on how often it was sampled.

use super::{
    brush::BrushShape,
    footprint::Footprint,
    layer::Layer,
    map::PaintMap,
    smooth::Blurred,
    tiles::{self, TexelRect, TileKey, TILE_TEXELS},
};
use crate::{error::Error, rect::Rect};
use std::collections::BTreeMap;

pub struct LayerStroke {
    pub layer: Layer,
    goal: Goal,
    weights: BTreeMap<TileKey, Vec<u8>>,
}

/// What a pass draws its texels toward.
#[derive(Clone, Copy)]
pub enum Goal {
    Texel([u8; 4]),
    Blur,
    Sharpen,
    /// Full, but only where the cover is not.
    WhereBare,
}

impl LayerStroke {
    pub fn new(layer: Layer, goal: Goal) -> Self {
        Self { layer, goal, weights: BTreeMap::new() }
    }

    /// Whether the pass is a no-op. `base` and `cover` are its map and the cover before the stroke.
    pub fn is_idle(&self, [base, cover]: [&PaintMap; 2]) -> bool {
        match self.goal {
            Goal::Texel(goal) => {
                self.layer == Layer::Biome && goal[0] == 0 && !base.has(self.layer)
            }
            Goal::Blur | Goal::Sharpen => self.layer != Layer::Density && !base.has(self.layer),
            Goal::WhereBare => cover.is_covered(),
        }
    }

    pub fn press(
        &mut self,
        paint: &mut PaintMap,
        brush: &BrushShape,
        [base, cover]: [&PaintMap; 2],
        square: Rect,
        footprint: &Footprint,
    ) -> Result<(), Error> {
        let (layer, radius) = (self.layer, brush.radius_on(self.layer));
        let [rect, square] =
            [footprint.rect, layer.texels_of(square)].map(|it| it.on_facet(footprint.facet.0));
        let blurred = matches!(self.goal, Goal::Blur | Goal::Sharpen)
            .then(|| Blurred::new(base, layer, rect, square, radius));
        let goal_at = |texel: [i32; 2], old: [u8; 4]| match (self.goal, &blurred) {
            (Goal::Texel(goal), _) => goal,
            (Goal::Sharpen, Some(blurred)) => sharpened(old, blurred.at(texel), layer),
            (_, Some(blurred)) => blurred.at(texel),
            _ if cover.texel(Layer::Density, texel)[0] == 255 => old,
            _ => [255, 0, 0, 0],
        };
        for key in rect.tiles().texels() {
            if paint.tiles(layer).get(key).is_none() {
                layer.check_tile_count(paint.tiles(layer).len() + 1)?;
            }
            let before = base.tile_or_blank(layer, key);
            let current = paint.tile_or_blank(layer, key);
            let mut texels = current.to_vec();
            let weights = self.weights.entry(key).or_insert_with(|| vec![0; TILE_TEXELS]);
            for texel in rect.intersection(TexelRect::of_tile(key)).texels() {
                let weight = footprint.weights[footprint
                    .index_of([texel[0], texel[1] - rect.min[1] + footprint.rect.min[1]])];
                let index = tiles::locate(texel).1;
                if weight > weights[index] {
                    weights[index] = weight;
                    let old = tiles::read(&before, layer, index);
                    tiles::write(
                        &mut texels,
                        layer,
                        index,
                        blend(old, goal_at(texel, old), weight),
                    );
                }
            }
            if *texels != *current {
                paint.put_tile(layer, key, texels.into());
            }
        }
        Ok(())
    }
}

fn sharpened(old: [u8; 4], soft: [u8; 4], layer: Layer) -> [u8; 4] {
    let sharp: [u8; 4] = std::array::from_fn(|i| {
        (3 * i32::from(old[i]) - 2 * i32::from(soft[i])).clamp(0, 255) as u8
    });
    // Premultiplied colour must not exceed its alpha.
    sharp.map(|channel| if layer == Layer::Tint { channel.min(sharp[3]) } else { channel })
}

fn blend(from: [u8; 4], to: [u8; 4], weight: u8) -> [u8; 4] {
    let weight = u32::from(weight);
    std::array::from_fn(|i| {
        ((u32::from(from[i]) * (255 - weight) + u32::from(to[i]) * weight + 127) / 255) as u8
    })
}
