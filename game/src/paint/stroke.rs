//! Drags a brush over a field.
//!
//! Each texel keeps the greatest weight that the brush has had over it, and is blended from its
//! value before the stroke by that weight. The result therefore depends on the path alone, and
//! not on how often it was sampled.

use super::{
    brush::Brush,
    canvas::{make_room, map_mut, MapId, Paintable},
    dab::Dabs,
    edit::{PaintEdit, Snapshot},
    footprint::{FacetFaces, Footprint},
    layer::Layer,
    smooth::Blurred,
    tiles::{self, TexelRect, TileKey, TILE_TEXELS},
    tip::BrushTip,
    Paint,
};
use crate::{
    error::GrassError,
    math::{Aabb, Rect, Vec2, Vec3},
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
    dabs: Dabs,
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
        let mut stroke = Self { brush, before, cover, passes: Vec::new(), dabs: Dabs::default() };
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

    /// Makes a new stroke stamp a picture along its path. The brush's hardness is then not used.
    pub fn with_tip(mut self, tip: BrushTip) -> Self {
        self.dabs.tip = Some(tip);
        self
    }

    /// Paints from the previous point to `point`, which is in the space of
    /// [`GrassField::frame`](crate::GrassField::frame): X and Z in metres from the field's
    /// centre. On a strip it is in the space of
    /// [`FoliageView::to_strip`](crate::FoliageView::to_strip).
    ///
    /// Fails where the field or its paint would pass a limit. What was painted before stays.
    pub fn move_to(&mut self, script: &mut dyn Paintable, point: Vec2) -> Result<(), GrassError> {
        if !Rect::centred(SiteSettings::MAX_SPAN).contains(point) {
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
        let (brush, square) = (self.brush, script.paintable_area());
        for dab in self.dabs.advance(Vec3::new(point.x, 0.0, point.y), Vec3::y(), brush.size) {
            self.press(script, square, |layer| Footprint::on_plan(&dab, &brush, layer, square))?;
        }
        Ok(())
    }

    /// The same over a surface, in field space. `faces_in` gives the faces that may reach into a box.
    pub(crate) fn move_over(
        &mut self,
        script: &mut dyn Paintable,
        [point, normal]: [Vec3; 2],
        faces_in: impl Fn(&Aabb) -> Vec<FacetFaces>,
    ) -> Result<(), GrassError> {
        let (brush, square) = (self.brush, Rect::centred(SiteSettings::MAX_SPAN));
        for dab in self.dabs.advance(point, normal, brush.size) {
            for faces in faces_in(&dab.bounds(brush.radius_on(Layer::Tint))) {
                self.press(script, square, |layer| {
                    Footprint::on_faces(&dab, &brush, layer, &faces)
                })?;
            }
        }
        Ok(())
    }

    /// Lifts the brush: the next point is not joined to the previous one.
    pub fn lift(&mut self) {
        self.dabs.last = None;
    }

    /// Ends the stroke, and returns what undoes it.
    pub fn finish(self, script: &mut dyn Paintable) -> PaintEdit {
        self.before.edit_to(script)
    }

    fn press(
        &mut self,
        script: &mut dyn Paintable,
        square: Rect,
        footprint: impl Fn(Layer) -> Footprint,
    ) -> Result<(), GrassError> {
        // Layers with texels of one size share theirs.
        let mut footprints = [None, None];
        for pass in &mut self.passes {
            let base = pass.map.map_or(&self.cover, |id| self.before.species.get(id));
            let is_idle = match pass.goal {
                Goal::Texel(_) => false,
                Goal::Blur => pass.layer != Layer::Density && !base.has(pass.layer),
                Goal::WhereBare => self.cover.is_covered(),
            };
            if !is_idle {
                let shared =
                    &mut footprints[usize::from(matches!(pass.layer, Layer::Height | Layer::Tint))];
                pass.press(
                    script,
                    &self.brush,
                    [base, &self.cover],
                    square,
                    shared.get_or_insert_with(|| footprint(pass.layer)),
                )?;
            }
        }
        Ok(())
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
    fn press(
        &mut self,
        canvas: &mut dyn Paintable,
        brush: &Brush,
        [base, cover]: [&Paint; 2],
        square: Rect,
        footprint: &Footprint,
    ) -> Result<(), GrassError> {
        let (layer, radius) = (self.layer, brush.radius_on(self.layer));
        let [rect, square] =
            [footprint.rect, layer.texels_of(square)].map(|it| it.on_facet(footprint.facet.0));
        if footprint.weights.iter().all(|it| *it == 0) {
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
    // It could take a tint's colour past its amount.
    sharp.map(|channel| if layer == Layer::Tint { channel.min(sharp[3]) } else { channel })
}

fn blend(from: [u8; 4], to: [u8; 4], weight: u8) -> [u8; 4] {
    let weight = u32::from(weight);
    std::array::from_fn(|i| {
        ((u32::from(from[i]) * (255 - weight) + u32::from(to[i]) * weight + 127) / 255) as u8
    })
}
