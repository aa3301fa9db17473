//! Turns the cursor's path into strokes on one field, or on all.

use crate::{
    commands::{Change, FieldCommand},
    gizmos,
};
use fyrox::{
    core::{
        algebra::{Vector2, Vector3},
        math::ray::Ray,
        pool::Handle,
    },
    scene::{graph::Graph, Scene, SceneContainer},
};
use fyrox_grass::{Brush, BrushTool, FieldId, FieldView, GrassScene, Stroke};

/// A field whose ground is further than this from the cursor, in metres, is on another floor.
const SAME_FLOOR: f32 = 1.0;

/// Near the horizon a pixel spans hundreds of metres, and one slip would grow a field over them.
const FARTHEST_REACH: f32 = 500.0;

struct Drag {
    scene: Handle<Scene>,
    strokes: Vec<(FieldId, Stroke)>,
}

#[derive(Default)]
pub(super) struct Painter {
    pub brush: Brush,
    /// Whether erasing takes every field on the floor.
    pub erases_all: bool,
    pub field: Option<FieldId>,
    /// The ray through the cursor, while that is over the viewport.
    pub cursor: Option<Ray>,
    /// Strokes that are waiting to become undo steps.
    pub finished: Vec<FieldCommand>,
    pub error: Option<String>,
    drag: Option<Drag>,
}

fn to_plan(field: &FieldView, point: Vector3<f32>) -> Vector2<f32> {
    field.frame().inverse_transform_point(&point.into()).coords.xz()
}

impl Painter {
    pub fn press(&mut self, scenes: &mut SceneContainer, scene: Handle<Scene>, inverted: bool) {
        self.release(scenes);
        let (Some(chosen), graph) = (self.field, &scenes[scene].graph) else { return };
        let mut brush = self.brush;
        brush.inverted = inverted;
        let erases = brush.tool == BrushTool::Erase && !inverted;
        let mut strokes = Vec::new();
        for id in FieldId::all(graph).filter(|id| *id == chosen || erases && self.erases_all) {
            match id.get(graph).map(|field| Stroke::begin(field, brush)) {
                Some(Ok(stroke)) => strokes.push((id, stroke)),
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
        for (id, stroke) in self.drag.iter_mut().flat_map(|drag| &mut drag.strokes) {
            let on_floor = |hit: Vector3<f32>| {
                let field = GrassScene::find(graph)?.field(*id)?;
                let at = to_plan(&field, hit);
                let is_other_floor =
                    field.ground_at(at).is_some_and(|ground| (ground - hit).norm() > SAME_FLOOR);
                (Some(*id) == self.field || !is_other_floor).then_some(at)
            };
            match hit.and_then(on_floor).zip(id.get_mut(graph)) {
                Some((at, field)) => {
                    if let Err(error) = stroke.move_to(field, at) {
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
        let finish = |(id, stroke): (FieldId, Stroke)| {
            Some((id, Change::Paint(stroke.finish(id.get_mut(&mut scene.graph)?))))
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

    /// The edge of the brush's full strength, then its outer edge, both on the ground.
    pub fn rings(&self, graph: &Graph) -> Option<[Vec<Vector3<f32>>; 2]> {
        let hit = self.hit(graph)?;
        let field = GrassScene::find(graph)?.field(self.field?)?;
        let centre = to_plan(&field, hit);
        Some([self.brush.hardness, 1.0].map(|share| {
            let on_ground = |(sin, cos)| {
                let offset = Vector2::new(sin, cos) * share * self.brush.size / 2.0;
                field
                    .ground_at(centre + offset)
                    .unwrap_or(hit + field.frame() * Vector3::new(offset.x, 0.0, offset.y))
            };
            gizmos::circle().map(on_ground).collect()
        }))
    }

    fn hit(&self, graph: &Graph) -> Option<Vector3<f32>> {
        let cursor = self.cursor?;
        let ray = Ray::new(cursor.origin, cursor.dir.try_normalize(0.0)? * FARTHEST_REACH);
        GrassScene::find(graph)?.field(self.field?)?.cast_ray(&ray)
    }
}
