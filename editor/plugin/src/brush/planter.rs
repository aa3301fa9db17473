//! The mouse's work on single model plants: planting, picking, moving, turning and scaling.

use super::{
    marquee::Marquee,
    picked::{adjusted, model_species, placed_at, sapling, Picked, PlantAction},
    spray::Spray,
};
use crate::{
    commands::{Change, FieldCommand},
    lines,
    mix::{Outcome, GONE},
    pointer::Pointer,
    target::Target,
};
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2, Vector3},
        math::ray::Ray,
        pool::Handle,
    },
    fxhash::FxHashSet,
    scene::{graph::Graph, Scene, SceneContainer},
};
use fyrox_grass::{
    Brush, FieldId, GrassField, GrassScene, ModelPlant, PlantId, PlantPlacement, Species, SpeciesId,
};

/// A press is a click until the cursor has gone this many pixels.
const CLICK_SLACK: f32 = 4.0;

const DEGREES_PER_PIXEL: f32 = 0.75;
const PIXELS_PER_DOUBLING: f32 = 150.0;

/// How far plants are picked from, in metres.
const PICK_REACH: f32 = 1000.0;

/// Past this many picked plants, only some are marked.
const MAX_MARKED: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PlantTool {
    Plant,
    Spray,
    Pick,
    Box,
    Lasso,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Gesture {
    #[default]
    Move,
    Turn,
    Scale,
}

impl Gesture {
    fn step(self) -> &'static str {
        ["Move Plant", "Turn Plant", "Scale Plant"][self as usize]
    }
}

/// How far a gizmo has moved the picked plants, turned them about their centre in degrees, and scaled each.
#[derive(Clone, Copy)]
pub(super) struct Nudge {
    pub shift: Vector3<f32>,
    pub degrees: f32,
    pub factor: f32,
}

impl Nudge {
    pub const NONE: Self = Self { shift: Vector3::new(0.0, 0.0, 0.0), degrees: 0.0, factor: 1.0 };
}

/// A plant as it stood when a drag began, with its root in world space.
type Held = (PlantId, PlantPlacement, Vector3<f32>);

struct Drag {
    scene: Handle<Scene>,
    field: FieldId,
    /// The last is the one under the cursor.
    plants: Vec<Held>,
    step: &'static str,
    gesture: Gesture,
    before: Box<GrassField>,
    pressed_at: Vector2<f32>,
    /// From the cursor to that plant's root, in pixels.
    to_root: Vector2<f32>,
    has_left: bool,
    /// Whether a click takes that plant out of the picked ones.
    unpicks: bool,
    /// `None` for a drag of a plant itself.
    nudge: Option<Nudge>,
}

#[derive(Default)]
pub(crate) struct Planter {
    /// `None` while the brush paints.
    pub tool: Option<PlantTool>,
    /// The one that a click plants.
    pub species: Option<SpeciesId>,
    /// A marquee takes only the ticked species, if there are any, and never those that are not drawn.
    pub ticked: Vec<SpeciesId>,
    pub unseen: Vec<SpeciesId>,
    pub picked: Picked,
    /// What a key has asked for.
    pub asked: Option<PlantAction>,
    drag: Option<Drag>,
    spray: Option<Spray>,
    marquee: Option<(Handle<Scene>, FieldId, Marquee)>,
}

fn held(plant: ModelPlant) -> Held {
    (plant.id, plant.placement, plant.root)
}

fn adjust_all(
    graph: &mut Graph,
    field: FieldId,
    plants: &[Held],
    placements: Vec<PlantPlacement>,
) -> Outcome {
    let edits = &mut field.get_mut(graph).ok_or(GONE)?.plants;
    Ok(plants
        .iter()
        .zip(placements)
        .try_for_each(|(plant, placement)| edits.adjust(plant.0, placement))?)
}

impl Planter {
    /// Any gesture but Move keeps the plants that are picked already.
    pub(super) fn press(
        &mut self,
        scenes: &mut SceneContainer,
        field: FieldId,
        pointer: &Pointer,
        gesture: Gesture,
        brush: &Brush,
    ) -> Outcome {
        if self.tool == Some(PlantTool::Spray) {
            self.picked.ids.clear();
            self.spray = Some(Spray::new(
                scenes,
                field,
                pointer,
                self.species,
                *brush,
                gesture == Gesture::Turn,
            )?);
            return self.follow(scenes, pointer);
        }
        let graph = &mut scenes[pointer.scene].graph;
        let (ray, before) =
            (pointer.ray(graph, Vector2::zeros()), Box::new(field.get(graph).ok_or(GONE)?.clone()));
        let reach = Ray::new(ray.origin, ray.dir.normalize() * PICK_REACH);
        let found = GrassScene::find(graph).filter(|_| self.tool == Some(PlantTool::Pick));
        let found = found.and_then(|it| it.field(field)?.pick_shown_plant(&reach));
        let was_picked = found.as_ref().is_some_and(|it| self.picked.ids.contains(&it.id));
        if self.tool == Some(PlantTool::Plant) || gesture == Gesture::Move && !was_picked {
            self.picked.ids.clear();
        }
        let (lead, gesture, step) = match (found, gesture) {
            (Some(found), _) => (held(found), gesture, gesture.step()),
            _ if self.tool == Some(PlantTool::Plant) => {
                let Some(hit) = Target::Field(field).hit(graph, &ray) else { return Ok(()) };
                let (species, placement) = self.sapling(graph, field, hit)?;
                let plant = field.get_mut(graph).ok_or(GONE)?.plants.place(species, placement)?;
                ((plant, placement, hit), Gesture::Turn, "Place Plant")
            }
            _ => {
                self.marquee = Some((
                    pointer.scene,
                    field,
                    Marquee::new(pointer, self.tool == Some(PlantTool::Lasso)),
                ));
                return Ok(());
            }
        };
        self.picked.ids.retain(|it| *it != lead.0);
        let plants = self.picked.plants(graph).map(held).chain([lead]).collect();
        self.picked.ids.push(lead.0);
        let (scene, pressed_at) = (pointer.scene, pointer.cursor);
        let to_root = pointer.project(graph, lead.2).map_or(Vector2::zeros(), |it| it - pressed_at);
        let unpicks = was_picked && gesture == Gesture::Scale;
        self.drag = Some(Drag {
            scene,
            field,
            plants,
            step,
            gesture,
            before,
            pressed_at,
            to_root,
            has_left: false,
            unpicks,
            nudge: None,
        });
        Ok(())
    }

    /// Starts a drag of the picked plants by a gizmo.
    pub(super) fn grab(
        &mut self,
        scenes: &SceneContainer,
        scene: Handle<Scene>,
        field: FieldId,
        gesture: Gesture,
    ) {
        let graph = &scenes[scene].graph;
        self.drag = field.get(graph).map(|it| Drag {
            scene,
            field,
            plants: self.picked.plants(graph).map(held).collect(),
            step: gesture.step(),
            gesture,
            before: Box::new(it.clone()),
            pressed_at: Vector2::zeros(),
            to_root: Vector2::zeros(),
            has_left: true,
            unpicks: false,
            nudge: Some(Nudge::NONE),
        });
    }

    /// Adds to what a gizmo has done. The plants follow only while all of them stay in the field.
    pub(super) fn nudge(&mut self, scenes: &mut SceneContainer, more: Nudge) -> Outcome {
        let Some(Drag { scene, field, plants, before, nudge: Some(all), .. }) = &mut self.drag
        else {
            return Ok(());
        };
        *all = Nudge {
            shift: all.shift + more.shift,
            degrees: all.degrees + more.degrees,
            factor: all.factor * more.factor,
        };
        let graph = &mut scenes[*scene].graph;
        let centre = plants.iter().map(|it| it.2).sum::<Vector3<f32>>() / plants.len() as f32;
        let turn = UnitQuaternion::from_axis_angle(&Vector3::y_axis(), all.degrees.to_radians());
        let view = GrassScene::find(graph).and_then(|it| it.field(*field)).ok_or(GONE)?;
        let placed = |it: &Held| {
            placed_at(
                &view,
                *before.span,
                adjusted(it.1, [all.degrees, all.factor]),
                centre + turn * (it.2 - centre) + all.shift,
            )
        };
        let placements: Option<Vec<_>> = plants.iter().map(placed).collect();
        drop(view);
        placements.map_or(Ok(()), |it| adjust_all(graph, *field, plants, it))
    }

    /// A plant of the chosen species, such as might have grown at a point of the world.
    fn sapling(
        &self,
        graph: &Graph,
        id: FieldId,
        at: Vector3<f32>,
    ) -> Outcome<(SpeciesId, PlantPlacement)> {
        let field = GrassScene::find(graph).and_then(|it| it.field(id)).ok_or(GONE)?;
        let species = model_species(&field, self.species)?;
        let placement = sapling(&field, *id.get(graph).ok_or(GONE)?.span, species, at);
        Ok((
            species.id(),
            placement.ok_or(
                "That is outside the field's square. Paint there first, or raise its Span.",
            )?,
        ))
    }

    pub(super) fn follow(&mut self, scenes: &mut SceneContainer, pointer: &Pointer) -> Outcome {
        self.marquee.iter_mut().for_each(|it| it.2.follow(pointer));
        if let Some(spray) = &mut self.spray {
            return spray.follow(scenes, pointer);
        }
        let Some(drag) =
            self.drag.as_mut().filter(|it| it.scene == pointer.scene && it.nudge.is_none())
        else {
            return Ok(());
        };
        let (graph, moved) = (&mut scenes[drag.scene].graph, pointer.cursor - drag.pressed_at);
        drag.has_left |= moved.norm() > CLICK_SLACK;
        let all_adjusted =
            |change| Some(drag.plants.iter().map(|it| adjusted(it.1, change)).collect());
        // They move only while all of them stay in the field.
        let all_moved = || {
            let hit = Target::Field(drag.field).hit(graph, &pointer.ray(graph, drag.to_root))?;
            let (view, shift) =
                (GrassScene::find(graph)?.field(drag.field)?, hit - drag.plants.last()?.2);
            drag.plants
                .iter()
                .map(|it| placed_at(&view, *drag.before.span, it.1, it.2 + shift))
                .collect()
        };
        let placements: Option<Vec<_>> = match drag.gesture {
            _ if !drag.has_left => None,
            Gesture::Move => all_moved(),
            Gesture::Turn => all_adjusted([moved.x * DEGREES_PER_PIXEL, 1.0]),
            Gesture::Scale => all_adjusted([0.0, (-moved.y / PIXELS_PER_DOUBLING).exp2()]),
        };
        placements.map_or(Ok(()), |it| adjust_all(graph, drag.field, &drag.plants, it))
    }

    /// Picks the plants in the marquee. Unless species are ticked, trees and props are taken without their
    /// undergrowth.
    fn close_marquee(&mut self, scenes: &SceneContainer) -> Option<()> {
        let (scene, field, marquee) = self.marquee.take()?;
        let graph = &scenes.try_get(scene).ok()?.graph;
        let is_wanted = |id: &SpeciesId| {
            !self.unseen.contains(id) && (self.ticked.is_empty() || self.ticked.contains(id))
        };
        let species = GrassScene::find(graph)?
            .field(field)?
            .species()
            .map(Species::id)
            .filter(is_wanted)
            .collect();
        let mut plants = marquee.plants(graph, field, species);
        if self.ticked.is_empty() && plants.iter().any(|it| it.solid_radius > 0.0) {
            plants.retain(|it| it.solid_radius > 0.0);
        }
        let known: FxHashSet<_> = self.picked.ids.iter().copied().collect();
        self.picked.ids.extend(plants.iter().map(|it| it.id).filter(|it| !known.contains(it)));
        if !plants.is_empty() {
            self.tool = self.tool.and(Some(PlantTool::Pick));
        }
        Some(())
    }

    /// The undo step of the drag under way, if that has changed anything.
    pub(super) fn release(&mut self, scenes: &SceneContainer) -> Option<FieldCommand> {
        self.close_marquee(scenes);
        if let Some(spray) = self.spray.take() {
            return spray.finish(scenes);
        }
        let Drag { scene, field, step, before, has_left, unpicks, .. } = self.drag.take()?;
        if unpicks && !has_left {
            self.picked.ids.pop();
        }
        let is_changed = field.get(&scenes.try_get(scene).ok()?.graph)?.plants != before.plants;
        FieldCommand::new(
            step,
            Vec::from_iter(is_changed.then_some(Change::Settings(field, before))),
        )
    }

    /// The marquee, and loops round the picked plants. The last has one at its top too, and one that shows its
    /// heading.
    pub(super) fn outline(&self, graph: &Graph) -> Vec<Vec<Vector3<f32>>> {
        let mut loops = Vec::from_iter(self.marquee.as_ref().map(|it| it.2.outline(graph)));
        let marked =
            self.picked.plants(graph).rev().take(MAX_MARKED * usize::from(self.tool.is_some()));
        for (number, ModelPlant { root, rotation, radius, placement, .. }) in marked.enumerate() {
            let point = |[x, y, z]: [f32; 3]| {
                root + rotation * Vector3::new(x * radius, y * placement.height, z * radius)
            };
            let ring = |y: f32, step| {
                lines::circle().step_by(step).map(|(sin, cos)| point([sin, y, cos])).collect()
            };
            loops.push(ring(0.0, if number == 0 { 1 } else { 8 }));
            if number == 0 {
                let heading = [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [0.0, 1.0, 1.0], [0.0, 1.0, 0.0]];
                loops.extend([ring(1.0, 1), heading.map(point).to_vec()]);
            }
        }
        loops
    }
}
