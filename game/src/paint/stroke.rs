//! Drags a brush over a field.
//!
//! Each texel keeps the greatest weight that the brush has had over it, and is blended from its
//! value before the stroke by that weight. The result therefore depends on the path alone, and
//! not on how often it was sampled.

use super::{
    brush::Brush,
    canvas::{make_room, map_mut, MapId, Paintable},
    edit::{PaintEdit, Snapshot},
    layer::Layer,
    smooth::Blurred,
    tiles::{self, TexelRect, TileKey, TILE_TEXELS},
    Paint,
};
use crate::{
    error::GrassError,
    math::{distance_to_segment, Area, Vec2},
    settings::{SiteSettings, SpeciesId},
};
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
    /// The cover that the brush blends from, which changes only as the canvas grows.
    cover: Paint,
    passes: Vec<Pass>,
    last: Option<Vec2>,
}

/// What a stroke does to one layer of one map.
struct Pass {
    map: MapId,
    layer: Layer,
    goal: Goal,
    weights: BTreeMap<TileKey, Vec<u8>>,
}

/// What a pass draws its texels toward.
#[derive(Clone, Copy)]
enum Goal {
    Texel([u8; 4]),
    Blur,
    /// Full, but only where the cover is not.
    WhereBare,
}

const FULL: Goal = Goal::Texel([255, 0, 0, 0]);
const NOTHING: Goal = Goal::Texel([0; 4]);

impl Stroke {
    /// Starts a stroke on all species at once. Fails for a brush with a value out of range, or
    /// paint that cannot be read.
    pub fn begin(script: &dyn Paintable, brush: Brush) -> Result<Self, GrassError> {
        brush.check()?;
        let before = script.snapshot();
        before.cover.check_editable()?;
        let exempt: Vec<_> = before.species.exempt().collect();
        let cover = (*before.cover).clone();
        let mut stroke = Self { brush, before, cover, passes: Vec::new(), last: None };
        stroke.add_brush_passes(None);
        if brush.layers() == [Layer::Density] && !brush.adds_plants() {
            exempt.into_iter().for_each(|id| stroke.add_pass(Some(id), Layer::Exempt, NOTHING));
        }
        Ok(stroke)
    }

    /// Makes a new stroke paint only these species of a field, and leave the others as they are.
    /// What it adds grows even on erased ground. Fails for paint that cannot be read.
    pub fn only(mut self, species: &[SpeciesId]) -> Result<Self, GrassError> {
        self.passes.clear();
        for &id in species {
            self.before.species.get(id).check_editable()?;
            self.add_brush_passes(Some(id));
            if self.brush.adds_plants() {
                let sown = if self.brush.keeps_drifts { NOTHING } else { FULL };
                self.add_pass(Some(id), Layer::Sown, sown);
                self.add_pass(Some(id), Layer::Exempt, Goal::WhereBare);
            }
        }
        Ok(self)
    }

    /// Makes a new stroke that adds plants also erase these species, so that they give way to it.
    /// Fails for paint that cannot be read.
    pub fn replacing(mut self, species: &[SpeciesId]) -> Result<Self, GrassError> {
        for &id in if self.brush.adds_plants() { species } else { &[] } {
            self.before.species.get(id).check_editable()?;
            self.add_pass(Some(id), Layer::Density, NOTHING);
        }
        Ok(self)
    }

    /// Paints from the previous point to `point`, which is in the space of
    /// [`GrassField::frame`](crate::GrassField::frame): X and Z in metres from the field's
    /// centre. On a strip it is in the space of
    /// [`FoliageView::to_strip`](crate::FoliageView::to_strip).
    ///
    /// Fails where the field or its paint would pass a limit. What was painted before stays.
    pub fn move_to(&mut self, script: &mut dyn Paintable, point: Vec2) -> Result<(), GrassError> {
        if !Area::centred(SiteSettings::MAX_SPAN).contains(point) {
            return Err(GrassError::new(format!(
                "Cannot paint at ({}, {}): a field reaches at most {} m from its centre.",
                point.x,
                point.y,
                SiteSettings::MAX_SPAN
            )));
        }
        if self.brush.adds_plants() {
            make_room(script, point.abs().add_scalar(self.brush.size / 2.0), &mut self.cover)?;
        }
        let start = self.last.replace(point).unwrap_or(point);
        // In pieces, so that a long diagonal does not visit all of the rectangle around it.
        let pieces = ((point - start).norm() / (self.brush.size + 2.0)).ceil().max(1.0);
        for piece in 0..pieces as u32 {
            let [from, to] = [piece, piece + 1].map(|at| start.lerp(&point, at as f32 / pieces));
            for pass in &mut self.passes {
                let base = pass.map.map_or(&self.cover, |id| self.before.species.get(id));
                pass.sweep(script, &self.brush, [base, &self.cover], [from, to])?;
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
        self.before.edit_to(script)
    }

    fn add_brush_passes(&mut self, map: MapId) {
        let goal = self.brush.target().map_or(Goal::Blur, Goal::Texel);
        self.brush.layers().iter().for_each(|layer| self.add_pass(map, *layer, goal));
    }

    fn add_pass(&mut self, map: MapId, layer: Layer, goal: Goal) {
        self.passes.push(Pass { map, layer, goal, weights: BTreeMap::new() });
    }
}

impl Pass {
    /// `base` is its own map before the stroke, and `cover` the cover then.
    fn sweep(
        &mut self,
        canvas: &mut dyn Paintable,
        brush: &Brush,
        [base, cover]: [&Paint; 2],
        [from, to]: [Vec2; 2],
    ) -> Result<(), GrassError> {
        let (layer, radius) = (self.layer, brush.radius_on(self.layer));
        let square = layer.texels_of(canvas.paintable_area());
        let rect = layer.texels_of(Area::spanning(from, to).padded(radius)).clipped(square);
        let is_idle = match self.goal {
            Goal::Texel(_) => false,
            Goal::Blur => layer != Layer::Density && base.tiles(layer).len() == 0,
            Goal::WhereBare => cover.is_covered(),
        };
        if is_idle || rect.size().contains(&0) {
            return Ok(());
        }
        let Some(paint) = map_mut(canvas, self.map) else { return Ok(()) };
        let blurred = matches!(self.goal, Goal::Blur)
            .then(|| Blurred::new(base, layer, rect, square, radius));
        let goal_at = |texel: [i32; 2], old: [u8; 4]| match (self.goal, &blurred) {
            (Goal::Texel(goal), _) => goal,
            (_, Some(blurred)) if brush.inverted => sharpened(old, blurred.at(texel), layer),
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
            for texel in rect.clipped(TexelRect::of_tile(key)).texels() {
                let centre = Vec2::from(texel.map(|at| at as f32 + 0.5)) / layer.texels_per_metre();
                let weight = brush.weight(distance_to_segment(centre, from, to) / radius);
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
    // It could take a tint's colour past its amount.
    sharp.map(|channel| if layer == Layer::Tint { channel.min(sharp[3]) } else { channel })
}

fn blend(from: [u8; 4], to: [u8; 4], weight: u8) -> [u8; 4] {
    let weight = u32::from(weight);
    std::array::from_fn(|i| {
        ((u32::from(from[i]) * (255 - weight) + u32::from(to[i]) * weight + 127) / 255) as u8
    })
}
