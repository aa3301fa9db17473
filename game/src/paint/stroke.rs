//! Drags a brush over a field.

use super::{
    brush::Brush,
    canvas::{make_room, map_mut, MapId, Paintable},
    edit::{PaintEdit, Snapshot},
    tip::BrushTip,
};
use crate::{
    engine::Aabb,
    error::GrassError,
    settings::{BiomeId, BiomeLayer, SiteSettings, SpeciesId},
};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    paint::{Dabs, FacetFaces, Footprint, Goal, Layer, LayerStroke, PaintMap},
    rect::Rect,
};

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
    cover: PaintMap,
    passes: Vec<(MapId, LayerStroke)>,
    dabs: Dabs,
    /// Whether it enlarges the canvas where it passes the edge.
    grows: bool,
}

const FULL: Goal = Goal::Texel([255, 0, 0, 0]);
const NOTHING: Goal = Goal::Texel([0; 4]);

impl Stroke {
    /// Starts a stroke on all species at once. Fails for a brush with a value out of range, or
    /// paint that cannot be read.
    pub fn begin(script: &dyn Paintable, brush: Brush) -> Result<Self, GrassError> {
        brush.check()?;
        let before = script.snapshot();
        before.cover.map.check_editable()?;
        let exempt: Vec<_> = before.species.exempt().collect();
        let cover = before.cover.map.clone();
        let mut stroke = Self {
            brush,
            before,
            cover,
            passes: Vec::new(),
            dabs: Dabs::default(),
            grows: brush.adds_plants(),
        };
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
            self.before.species.get(id).map.check_editable()?;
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
            self.before.species.get(id).map.check_editable()?;
            self.add_pass(Some(id), Layer::Density, NOTHING);
        }
        Ok(self)
    }

    /// Makes a new stroke paint one biome of a field that has these `layers`, in place of the others. If the brush
    /// erases, it takes all biomes' paint away. Fails for paint that cannot be read.
    pub fn of_biome(mut self, biome: BiomeId, layers: &[BiomeLayer]) -> Result<Self, GrassError> {
        self.passes.clear();
        let keeps_trees = |id: BiomeId| layers.iter().any(|it| it.id() == id && it.keeps_trees);
        let adds = self.brush.adds_plants();
        for id in layers.iter().map(BiomeLayer::id).chain([BiomeId::BASE]) {
            // The trees that stay are those of the biomes under it.
            if keeps_trees(id) || !keeps_trees(biome) {
                self.before.species.get(id.paint_id()).map.check_editable()?;
                self.add_pass(
                    Some(id.paint_id()),
                    Layer::Biome,
                    if adds && id == biome { FULL } else { NOTHING },
                );
            }
        }
        self.grows = false;
        Ok(self)
    }

    /// Makes a new stroke stamp a picture along its path. The brush's hardness is then not used.
    pub fn with_tip(mut self, tip: BrushTip) -> Self {
        self.dabs.tip = Some(tip.0);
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
        if self.grows {
            make_room(script, point.abs().add_scalar(self.brush.size / 2.0), &mut self.cover)?;
        }
        let (brush, square) = (self.brush, script.paintable_rect());
        for dab in self.dabs.advance(Vec3::new(point.x, 0.0, point.y), Vec3::y(), brush.size) {
            self.press(script, square, |layer| {
                Footprint::on_plan(&dab, &brush.shape(), layer, square)
            })?;
        }
        Ok(())
    }

    /// `move_to` on a surface, in field space. `faces_in` gives the faces that may touch an AABB.
    pub(crate) fn move_over(
        &mut self,
        script: &mut dyn Paintable,
        [point, normal]: [Vec3; 2],
        faces_in: impl Fn(&Aabb) -> Vec<FacetFaces>,
    ) -> Result<(), GrassError> {
        let (brush, square) = (self.brush.shape(), Rect::centred(SiteSettings::MAX_SPAN));
        let radius = self.passes.iter().map(|it| brush.radius_on(it.1.layer)).fold(0.0, f32::max);
        for dab in self.dabs.advance(point, normal, brush.size) {
            for faces in faces_in(&Aabb::from_points(&dab.bounds(radius))) {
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
        // Layers of one resolution share a footprint.
        let mut footprints = [None, None, None];
        for (map, pass) in &mut self.passes {
            let before =
                [map.map_or(&self.cover, |id| &self.before.species.get(id).map), &self.cover];
            if pass.is_idle(before) {
                continue;
            }
            let shared = &mut footprints[match pass.layer {
                Layer::Biome => 2,
                Layer::Height | Layer::Tint => 1,
                _ => 0,
            }];
            let footprint = shared.get_or_insert_with(|| footprint(pass.layer));
            if footprint.weights.iter().all(|it| *it == 0) {
                continue;
            }
            if let Some(paint) = map_mut(script, *map) {
                pass.press(paint, &self.brush.shape(), before, square, footprint)?;
            }
        }
        Ok(())
    }

    fn add_brush_passes(&mut self, map: MapId) {
        let goal = self.brush.goal();
        self.brush.layers().iter().for_each(|layer| self.add_pass(map, *layer, goal));
    }

    fn add_pass(&mut self, map: MapId, layer: Layer, goal: Goal) {
        self.passes.push((map, LayerStroke::new(layer, goal)));
    }
}
