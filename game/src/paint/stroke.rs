//! Drags a brush over a field.
//!
//! Each texel keeps the greatest weight that the brush has had over it, and is blended from its
//! value before the stroke by that weight. The result therefore depends on the path alone, and
//! not on how often it was sampled.

use super::{
    edit::Snapshot,
    smooth::Blurred,
    tiles::{self, TexelRect, TileKey, TILE_TEXELS},
    Brush, Paint, PaintEdit, PaintLayer, Paintable,
};
use crate::{
    math::{distance_to_segment, Area, Vec2},
    GrassError, GrassField,
};
use fyrox::core::variable::InheritableVariable;
use std::collections::BTreeMap;

/// One drag of a [`Brush`], from press to release. The field or strip changes as it goes.
///
/// ```
/// use fyrox::core::algebra::Vector2;
/// use fyrox_grass::{Brush, BrushTool, GrassField, Stroke};
///
/// let mut field = GrassField::default();
/// let mut stroke = Stroke::begin(&field, Brush::new(BrushTool::Erase, 1.0))?;
/// stroke.move_to(&mut field, Vector2::new(-5.0, 0.0))?;
/// stroke.move_to(&mut field, Vector2::new(5.0, 0.0))?;
/// let mut edit = stroke.finish(&mut field);
/// assert_eq!(field.paint.density(Vector2::zeros()), 0.0);
///
/// edit.swap(&mut field);
/// assert!(field.paint.is_empty());
/// # Ok::<(), fyrox_grass::GrassError>(())
/// ```
pub struct Stroke {
    brush: Brush,
    before: Snapshot,
    /// The paint that the brush blends from.
    base: Paint,
    weights: BTreeMap<(PaintLayer, TileKey), Vec<u8>>,
    last: Option<Vec2>,
}

impl Stroke {
    /// Starts a stroke. Fails for a brush with a value out of range, or paint that cannot be read.
    pub fn begin(script: &dyn Paintable, brush: Brush) -> Result<Self, GrassError> {
        brush.check()?;
        let before = script.snapshot();
        before.paint.check_editable()?;
        Ok(Self {
            brush,
            base: (*before.paint).clone(),
            before,
            weights: BTreeMap::new(),
            last: None,
        })
    }

    /// Paints from the previous point to `point`, which is in the space of
    /// [`GrassField::frame`]: X and Z in metres from the field's centre. On a strip it is in
    /// the space of [`FoliageView::to_strip`](crate::FoliageView::to_strip).
    ///
    /// Fails where the field or its paint would pass a limit. What was painted before stays.
    pub fn move_to(&mut self, script: &mut dyn Paintable, point: Vec2) -> Result<(), GrassError> {
        if !Area::centred(GrassField::MAX_SPAN).contains(point) {
            return Err(GrassError::new(format!(
                "Cannot paint at ({}, {}): a field reaches at most {} m from its centre.",
                point.x,
                point.y,
                GrassField::MAX_SPAN
            )));
        }
        let mut canvas = script.canvas();
        if self.brush.adds_plants() {
            canvas.grow_to(point.abs().add_scalar(self.brush.size / 2.0), &mut self.base)?;
        }
        let area = canvas.area();
        let start = self.last.replace(point).unwrap_or(point);
        // In pieces, so that a long diagonal does not visit all of the rectangle around it.
        let pieces = ((point - start).norm() / (self.brush.size + 2.0)).ceil().max(1.0);
        for piece in 0..pieces as u32 {
            let [from, to] = [piece, piece + 1].map(|at| start.lerp(&point, at as f32 / pieces));
            for &layer in self.brush.layers() {
                self.sweep(canvas.paint(), area, layer, from, to)?;
            }
        }
        Ok(())
    }

    /// Lifts the brush: the next point is not joined to the previous one.
    pub fn lift(&mut self) {
        self.last = None;
    }

    /// Ends the stroke, and returns what undoes it.
    pub fn finish(self, script: &mut dyn Paintable) -> PaintEdit {
        self.before.edit_to(script.canvas())
    }

    fn sweep(
        &mut self,
        paint: &mut InheritableVariable<Paint>,
        area: Area,
        layer: PaintLayer,
        from: Vec2,
        to: Vec2,
    ) -> Result<(), GrassError> {
        let radius = self.brush.radius_on(layer);
        let square = layer.texels_of(area);
        let rect = layer.texels_of(Area::spanning(from, to).padded(radius)).clipped(square);
        if rect.size().contains(&0) {
            return Ok(());
        }
        let target = match self.brush.target() {
            Some(texel) => Target::Fixed(texel),
            None => Target::Blur(Blurred::new(&self.base, layer, rect, square, radius)),
        };
        for key in rect.tiles().texels() {
            if paint.tiles(layer).get(key).is_none() {
                layer.check_tile_count(paint.tiles(layer).len() + 1)?;
            }
            let base = self.base.tile_or_blank(layer, key);
            let current = paint.tile_or_blank(layer, key);
            let mut texels = current.to_vec();
            let weights = self.weights.entry((layer, key)).or_insert_with(|| vec![0; TILE_TEXELS]);
            for texel in rect.clipped(TexelRect::of_tile(key)).texels() {
                let centre = Vec2::from(texel.map(|at| at as f32 + 0.5)) / layer.texels_per_metre();
                let weight = self.brush.weight(distance_to_segment(centre, from, to) / radius);
                let index = tiles::locate(texel).1;
                if weight > weights[index] {
                    weights[index] = weight;
                    let old = tiles::read(&base, layer, index);
                    let mut goal = target.at(texel, old, self.brush.inverted);
                    if layer == PaintLayer::Tint {
                        // Sharpening could take a colour past its amount.
                        goal = goal.map(|channel| channel.min(goal[3]));
                    }
                    tiles::write(&mut texels, layer, index, blend(old, goal, weight));
                }
            }
            if *texels != *current {
                paint.put_tile(layer, key, texels.into());
            }
        }
        Ok(())
    }
}

enum Target {
    Fixed([u8; 4]),
    Blur(Blurred),
}

impl Target {
    fn at(&self, texel: [i32; 2], old: [u8; 4], inverted: bool) -> [u8; 4] {
        match self {
            Self::Fixed(value) => *value,
            Self::Blur(blurred) if !inverted => blurred.at(texel),
            Self::Blur(blurred) => {
                let soft = blurred.at(texel);
                std::array::from_fn(|i| {
                    (3 * i32::from(old[i]) - 2 * i32::from(soft[i])).clamp(0, 255) as u8
                })
            }
        }
    }
}

fn blend(from: [u8; 4], to: [u8; 4], weight: u8) -> [u8; 4] {
    let weight = u32::from(weight);
    std::array::from_fn(|i| {
        ((u32::from(from[i]) * (255 - weight) + u32::from(to[i]) * weight + 127) / 255) as u8
    })
}
