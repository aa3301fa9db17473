//! Turns the cursor's path into strokes on one field or strip, or on all.

use crate::{
    commands::{Change, FieldCommand},
    target::Target,
};
use fyrox::{
    core::{algebra::Vector3, math::ray::Ray, pool::Handle},
    scene::{graph::Graph, Scene, SceneContainer},
};
use fyrox_grass::{Brush, BrushTool, Stroke};

struct Drag {
    scene: Handle<Scene>,
    strokes: Vec<(Target, Stroke)>,
}

#[derive(Default)]
pub(super) struct Painter {
    pub brush: Brush,
    /// Whether erasing takes every field on the floor, or every strip.
    pub erases_all: bool,
    pub target: Option<Target>,
    /// The ray through the cursor, while that is over the viewport.
    pub cursor: Option<Ray>,
    /// Strokes that are waiting to become undo steps.
    pub finished: Vec<FieldCommand>,
    pub error: Option<String>,
    drag: Option<Drag>,
}

impl Painter {
    pub fn press(&mut self, scenes: &mut SceneContainer, scene: Handle<Scene>, inverted: bool) {
        self.release(scenes);
        let (Some(chosen), graph) = (self.target, &mut scenes[scene].graph) else { return };
        let mut brush = self.brush;
        brush.inverted = inverted;
        let erases_all = brush.tool == BrushTool::Erase && !inverted && self.erases_all;
        let mut strokes = Vec::new();
        for target in if erases_all { chosen.peers(graph) } else { vec![chosen] } {
            match target.script(graph).map(|script| Stroke::begin(script, brush)) {
                Some(Ok(stroke)) => strokes.push((target, stroke)),
                Some(Err(error)) => self.error = Some(error.to_string()),
                None => (),
            }
        }
        self.drag = Some(Drag { scene, strokes });
        self.follow_cursor(scenes);
    }

    pub fn follow_cursor(&mut self, scenes: &mut SceneContainer) {
        let Some(Ok(scene)) = self.drag.as_ref().map(|drag| scenes.try_get_mut(drag.scene)) else {
            return;
        };
        let graph = &mut scene.graph;
        let hit = self.hit(graph);
        for (target, stroke) in self.drag.iter_mut().flat_map(|drag| &mut drag.strokes) {
            let place = hit.and_then(|hit| target.locate(graph, hit));
            let place =
                place.filter(|(_, is_on_floor)| *is_on_floor || Some(*target) == self.target);
            match place.zip(target.script(graph)) {
                Some(((at, _), script)) => {
                    if let Err(error) = stroke.move_to(script, at) {
                        self.error = Some(error.to_string());
                        return self.release(scenes);
                    }
                }
                None => stroke.lift(),
            }
        }
    }

    /// Does nothing unless a stroke is under way.
    pub fn release(&mut self, scenes: &mut SceneContainer) {
        let Some(drag) = self.drag.take() else { return };
        let Ok(scene) = scenes.try_get_mut(drag.scene) else { return };
        let finish = |(target, stroke): (Target, Stroke)| {
            Some(Change::Paint(target, stroke.finish(target.script(&mut scene.graph)?)))
        };
        self.finished.extend(FieldCommand::new(
            "Paint Grass",
            drag.strokes.into_iter().filter_map(finish).collect(),
        ));
    }

    pub fn scale_brush(&mut self, factor: f32) {
        self.brush.size =
            (self.brush.size * factor).clamp(*Brush::SIZES.start(), *Brush::SIZES.end());
    }

    /// The edge of the brush's full strength, then its outer edge.
    pub fn rings(&self, graph: &Graph) -> Option<[Vec<Vector3<f32>>; 2]> {
        let (target, hit) = (self.target?, self.hit(graph)?);
        let radii = [self.brush.hardness, 1.0].map(|share| share * self.brush.size / 2.0);
        Some(radii.map(|radius| target.ring(graph, hit, radius)))
    }

    fn hit(&self, graph: &Graph) -> Option<Vector3<f32>> {
        self.target?.hit(graph, &self.cursor?)
    }
}
