//! Turns the cursor's path into strokes on one field or strip, or on all.

use super::planter::{PlantTool, Planter};
use crate::{
    commands::{Change, FieldCommand},
    layers::display_name,
    target::Target,
};
use fyrox::{
    core::{algebra::Vector3, math::ray::Ray, pool::Handle},
    scene::{graph::Graph, Scene, SceneContainer},
};
use fyrox_grass::{
    editing::BrushTip, BiomeId, Brush, BrushTool, FieldId, GrassError, GrassScene, PlantHabit,
    Species, SpeciesId, Stroke,
};
use fyroxed_base::Editor;

const LINE_STEPS: u32 = 48;
/// How many points of a stroke are asked why nothing grows there.
const POINTS_EXPLAINED: usize = 32;

struct Drag {
    scene: Handle<Scene>,
    brush: Brush,
    /// Where it has been, in world space.
    path: Vec<Vector3<f32>>,
    strokes: Vec<(Target, Stroke)>,
}

#[derive(Default)]
pub(crate) struct Painter {
    pub brush: Brush,
    /// `None` for the round brush.
    pub tip: Option<BrushTip>,
    /// Whether the next click takes the tint's colour from the plants.
    pub is_picking_color: bool,
    pub planter: Planter,
    /// Whether erasing takes every field on the floor, or every strip.
    pub erases_all: bool,
    pub target: Option<Target>,
    /// The species that strokes paint. With none, they paint the whole mix.
    pub species: Vec<SpeciesId>,
    /// The biome that strokes paint, in place of what the brush's tool does.
    pub biome: Option<BiomeId>,
    /// Whether painting those erases the others.
    pub replaces_others: bool,
    /// The ray through the cursor, while that is over the viewport.
    pub cursor: Option<Ray>,
    /// Strokes that are waiting to become undo steps.
    finished: Vec<FieldCommand>,
    pub error: Option<String>,
    /// Why the last stroke left gaps.
    pub hint: Option<String>,
    /// The path of a stroke that added plants, and the updates until the field shows all of it.
    unexplained: Option<(Vec<Vector3<f32>>, u8)>,
    /// The ray at which the last stroke ended, and what it was on.
    last_end: Option<(Handle<Scene>, Target, Ray)>,
    drag: Option<Drag>,
}

/// A layer of vegetation. Species of different ones do not compete for the ground.
#[derive(PartialEq)]
enum Storey {
    GroundCover,
    Shrub,
    Tree,
    Prop,
}

/// For a species that is fitted to its model.
fn storey_of(species: &Species) -> Storey {
    /// In metres.
    const MIN_SHRUB_HEIGHT: f32 = 1.2;
    match *species.mesh.habit {
        _ if !species.is_model() => Storey::GroundCover,
        PlantHabit::Tree => Storey::Tree,
        PlantHabit::Prop => Storey::Prop,
        _ if (species.height.min + species.height.max) / 2.0 >= MIN_SHRUB_HEIGHT => Storey::Shrub,
        _ => Storey::GroundCover,
    }
}

fn adds_plants(brush: &Brush) -> bool {
    matches!((brush.tool, brush.inverted), (BrushTool::Paint, false) | (BrushTool::Erase, true))
}

/// What a stroke's undo step is called.
fn step_name(brush: &Brush) -> &'static str {
    match (brush.tool, brush.inverted) {
        _ if adds_plants(brush) => "Paint Grass",
        (BrushTool::Smooth, false) => "Smooth Grass",
        (BrushTool::Smooth, true) => "Sharpen Grass",
        (BrushTool::Height, _) => "Set Grass Height",
        (BrushTool::Tint, _) => "Tint Grass",
        _ => "Erase Grass",
    }
}

impl Painter {
    /// With `is_line`, the stroke starts where the last one ended.
    pub fn press(
        &mut self,
        scenes: &mut SceneContainer,
        scene: Handle<Scene>,
        inverted: bool,
        is_line: bool,
    ) {
        self.release(scenes);
        let (Some(chosen), graph) = (self.target, &mut scenes[scene].graph) else { return };
        let mut brush = self.effective_brush();
        brush.inverted = inverted;
        let erases_all = brush.tool == BrushTool::Erase && !inverted && self.erases_all;
        let mut strokes = Vec::new();
        for target in if erases_all { chosen.peers(graph) } else { vec![chosen] } {
            let stroke = target.script(graph).map(|script| {
                Stroke::begin(script, brush)
                    .map(|it| self.tip.iter().cloned().fold(it, Stroke::with_tip))
            });
            let field = target.field().filter(|_| !erases_all);
            match stroke.map(|stroke| self.narrow(stroke?, field, graph)) {
                Some(Ok(stroke)) => strokes.push((target, stroke)),
                Some(Err(error)) => self.error = Some(error.to_string()),
                None => (),
            }
        }
        (self.drag, self.hint) = (Some(Drag { scene, brush, path: Vec::new(), strokes }), None);
        let start =
            self.last_end.filter(|it| is_line && (it.0, it.1) == (scene, chosen)).map(|it| it.2);
        if let Some((from, to)) = start.zip(self.cursor) {
            // On a plan the two ends are enough. Over a surface the line must follow its bumps.
            let steps = if chosen.surface(&scenes[scene].graph).is_some() { LINE_STEPS } else { 1 };
            for share in (0..steps).map(|it| it as f32 / steps as f32) {
                self.cursor = Some(Ray::new(
                    from.origin.lerp(&to.origin, share),
                    from.dir.lerp(&to.dir, share),
                ));
                self.follow_cursor(scenes);
            }
            self.cursor = Some(to);
        }
        self.follow_cursor(scenes);
    }

    /// A biome's edge is as soft as its field's Blend, whatever the brush.
    fn effective_brush(&self) -> Brush {
        let mut brush = self.brush;
        if self.biome.is_some() {
            (brush.tool, brush.hardness) = (BrushTool::Paint, 1.0);
        }
        brush
    }

    /// Takes the tint's colour from the plants under the cursor.
    pub fn pick_color(&mut self, graph: &Graph) {
        self.is_picking_color = false;
        let tint = self.hit(graph).and_then(|hit| self.target?.tint_at(graph, hit, &self.species));
        match tint {
            Some(color) => (self.brush.color, self.hint) = (color, None),
            None => self.error = Some("There are no plants there to take a colour from.".into()),
        }
    }

    /// Keeps a stroke on a field to the ticked species, if there are any.
    fn narrow(
        &self,
        stroke: Stroke,
        field: Option<FieldId>,
        graph: &Graph,
    ) -> Result<Stroke, GrassError> {
        if let Some((biome, field)) = self.biome.zip(field.and_then(|it| it.get(graph))) {
            return stroke.of_biome(biome, &field.biome_layers);
        }
        let Some(field) = field.filter(|_| !self.species.is_empty()) else { return Ok(stroke) };
        // A running field has its species at their real sizes.
        let running =
            GrassScene::find(graph).and_then(|it| it.field(field)).filter(|_| self.replaces_others);
        let all = running.iter().flat_map(|it| it.species());
        let (ticked, others): (Vec<_>, Vec<_>) =
            all.partition(|it| self.species.contains(&it.id()));
        let is_rival = |other: &&Species| ticked.iter().any(|it| storey_of(it) == storey_of(other));
        let rivals: Vec<_> = others.into_iter().filter(is_rival).map(Species::id).collect();
        stroke.only(&self.species)?.replacing(&rivals)
    }

    pub fn follow_cursor(&mut self, scenes: &mut SceneContainer) {
        let Some(Ok(scene)) = self.drag.as_ref().map(|drag| scenes.try_get_mut(drag.scene)) else {
            return;
        };
        let graph = &mut scene.graph;
        let hit = self.hit(graph);
        let Some(Drag { scene, strokes, path, .. }) = &mut self.drag else { return };
        path.extend(hit);
        if let Some((target, cursor)) = self.target.zip(self.cursor).filter(|_| hit.is_some()) {
            self.last_end = Some((*scene, target, cursor));
        }
        for (target, stroke) in strokes {
            let is_chosen = Some(*target) == self.target;
            match hit
                .zip(self.cursor)
                .and_then(|(hit, cursor)| target.paint(graph, stroke, &cursor, hit, is_chosen))
            {
                Some(Ok(())) => (),
                Some(Err(error)) => {
                    self.error = Some(error.to_string());
                    return self.release(scenes);
                }
                None => stroke.lift(),
            }
        }
    }

    /// Does nothing unless a stroke is under way.
    pub fn release(&mut self, scenes: &mut SceneContainer) {
        self.finished.extend(self.planter.release(scenes));
        let Some(drag) = self.drag.take() else { return };
        let Ok(scene) = scenes.try_get_mut(drag.scene) else { return };
        let finish = |(target, stroke): (Target, Stroke)| {
            Some(Change::Paint(target, stroke.finish(target.script(&mut scene.graph)?)))
        };
        self.finished.extend(FieldCommand::new(
            self.biome.map_or(step_name(&drag.brush), |_| "Paint Biome"),
            drag.strokes.into_iter().filter_map(finish).collect(),
        ));
        self.unexplained =
            (adds_plants(&drag.brush) && self.biome.is_none()).then_some((drag.path, 2));
    }

    /// Makes undo steps of the finished strokes, and with `ends_current` of the one under way.
    pub fn record_strokes(&mut self, editor: &mut Editor, ends_current: bool) {
        if ends_current {
            self.release(&mut editor.engine.scenes);
        }
        std::mem::take(&mut self.finished).into_iter().for_each(|command| command.record(editor));
    }

    /// Sets the hint if much of the last stroke has none of the plants that it was meant to add.
    pub fn explain_gaps(&mut self, graph: &Graph) -> Option<()> {
        self.unexplained.as_mut()?.1 -= 1;
        let (path, _) = self.unexplained.take_if(|(_, updates)| *updates == 0)?;
        let field = GrassScene::find(graph)?.field(self.target?.field()?)?;
        let meant: Vec<_> = field
            .species()
            .filter(|it| self.species.is_empty() || self.species.contains(&it.id()))
            .collect();
        let point = |step: usize| {
            let along = step as f32 / (POINTS_EXPLAINED - 1) as f32 * (path.len() - 1) as f32;
            path[along as usize].lerp(&path[along.ceil() as usize], along.fract())
        };
        let gap = |at| {
            let causes: Option<Vec<_>> =
                meant.iter().map(|it| field.why_bare(it.id(), at)).collect();
            causes?.first().copied()
        };
        let gaps: Vec<_> =
            (0..POINTS_EXPLAINED * path.len().min(1)).map(point).filter_map(gap).collect();
        let cause = gaps.get(gaps.len() / 2).filter(|_| gaps.len() >= POINTS_EXPLAINED / 8)?;
        let is_curable = ["gap", "erased"].iter().any(|word| cause.ends_with(word));
        let advice = match (is_curable, self.species.is_empty()) {
            (true, true) => " Tick it under Species to paint it there.",
            (true, false) => " Turn Keep Drifts off to paint it there.",
            _ => "",
        };
        self.hint = Some(format!(
            "{} is missing under that stroke: {cause}.{advice}",
            display_name(meant[0])
        ));
        Some(())
    }

    pub fn scale_brush(&mut self, factor: f32) {
        self.brush.size =
            (self.brush.size * factor).clamp(*Brush::SIZES.start(), *Brush::SIZES.end());
    }

    /// The edge of the brush's full strength, then its outer edge.
    pub fn rings(&self, graph: &Graph) -> Option<[Vec<Vector3<f32>>; 2]> {
        let (target, hit) = (
            self.target.filter(|_| self.planter.tool.is_none_or(|it| it == PlantTool::Spray))?,
            self.hit(graph)?,
        );
        let radii =
            [self.effective_brush().hardness, 1.0].map(|share| share * self.brush.size / 2.0);
        Some(radii.map(|radius| target.ring(graph, hit, radius)))
    }

    fn hit(&self, graph: &Graph) -> Option<Vector3<f32>> {
        self.target?.hit(graph, &self.cursor?)
    }
}
