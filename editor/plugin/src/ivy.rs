//! The Ivy tool: its mode in the toolbar, and the strokes that it draws on meshes.

use crate::{
    commands::{Change, FieldCommand},
    pointer::Pointer,
    selection,
};
use fyrox::{
    core::{
        algebra::{Vector2, Vector3},
        arrayvec::ArrayVec,
        log::Log,
        math::ray::Ray,
        pool::Handle,
        type_traits::prelude::*,
    },
    engine::Engine,
    graph::SceneGraph,
    gui::{button::Button, BuildContext},
    scene::{graph::Graph, node::Node, terrain::Terrain, Scene, SceneContainer},
    script::Script,
};
use fyrox_grass::{editing::cast_ray_on_mesh, GrassIvy};
use fyrox_grass_core::math::rigid_frame;
use fyroxed_base::{
    interaction::{make_interaction_mode_button, InteractionMode},
    message::MessageSender,
    scene::{controller::SceneController, GameScene, Selection},
    settings::Settings,
    Editor, Message,
};
use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, Instant},
};

const TOOLTIP: &str =
    "Ivy\n\nClick or drag on a wall, a rock or a trunk, and ivy climbs from there.\n\
    Shift erases the strokes near the cursor. Its settings are in the node's GrassIvy script.";

/// In metres: between a stroke's points, from them to the surface, and the radius that is erased.
const SPACING: f32 = 0.2;
const LIFT: f32 = 0.02;
const ERASED: f32 = 0.8;

/// A quick drag is followed in steps of this many pixels, up to this many.
const PIXELS_PER_STEP: f32 = 12.0;
const MAX_STEPS: f32 = 32.0;
/// On a heavy mesh, the steps that are left after this long are passed over.
const TIME_PER_MOVE: Duration = Duration::from_millis(5);

struct Drag {
    scene: Handle<Scene>,
    cursor: Vector2<f32>,
    erases: bool,
    /// The node that the last stroke is on, and its last point in world space.
    last: Option<(Handle<Node>, Vector3<f32>)>,
    /// What each node had before.
    before: Vec<(Handle<Node>, Vec<GrassIvy>)>,
}

#[derive(Default)]
struct Strokes {
    drag: Option<Drag>,
    /// Edits that are waiting to become undo steps.
    finished: Vec<FieldCommand>,
}

/// The node whose ivy would cover the mesh under a pixel, and a point just off that mesh.
fn hit(
    graph: &Graph,
    scene: &GameScene,
    pointer: &Pointer,
) -> Option<(Handle<Node>, Vector3<f32>)> {
    let ray = pointer.ray(graph, Vector2::zeros());
    let shown = graph.traverse_iter(scene.scene_content_root).filter(|it| it.1.global_visibility());
    let hits = shown.filter_map(|(handle, node)| Some((handle, cast_ray_on_mesh(node, &ray)?)));
    let (mesh, (point, normal)) =
        hits.min_by_key(|(_, hit)| (hit.0 - ray.origin).norm().to_bits())?;
    let to_point = Ray::from_two_points(ray.origin, point);
    let mut terrains = graph
        .linear_iter()
        .filter(|it| it.global_visibility())
        .filter_map(|it| it.cast::<Terrain>());
    if terrains.any(|it| it.raycast(to_point, &mut ArrayVec::<_, 1>::new(), false)) {
        return None;
    }
    let mut ancestors =
        std::iter::successors(Some(&graph[mesh]), |it| graph.try_get_node(it.parent()).ok());
    let owner = ancestors.find(|it| it.has_script::<GrassIvy>()).map_or(mesh, |it| it.handle());
    Some((owner, point + normal * LIFT))
}

fn ivies_of(node: &Node) -> Vec<GrassIvy> {
    node.try_get_scripts().cloned().collect()
}

/// Exchanges a node's ivies with others. One that comes back has the slot that it had, which other undo steps name.
pub(crate) fn swap_ivies(node: &mut Node, others: &mut Vec<GrassIvy>) {
    let is_ivy = |it: &usize| node.script(*it).is_some_and(|it| it.cast::<GrassIvy>().is_some());
    let slots: Vec<_> = (0..node.script_count()).filter(is_ivy).collect();
    let mut new = std::mem::replace(others, ivies_of(node)).into_iter();
    slots.into_iter().for_each(|it| node.replace_script(it, new.next().map(Script::new)));
    for ivy in new {
        match node.script_count().checked_sub(1).filter(|it| node.script(*it).is_none()) {
            Some(empty) => node.replace_script(empty, Some(Script::new(ivy))),
            None => node.add_script(ivy),
        }
    }
}

impl Drag {
    fn touch(&mut self, node: &mut Node, point: Vector3<f32>) -> Option<()> {
        let (handle, to_world) = (node.handle(), node.global_transform());
        let local = to_world.try_inverse()?.transform_point(&point.into()).coords;
        let gap = self.last.filter(|it| it.0 == handle).map(|it| (it.1 - point).norm());
        if gap.is_some_and(|it| it < SPACING) || self.erases && !node.has_script::<GrassIvy>() {
            return None;
        }
        if self.before.iter().all(|it| it.0 != handle) {
            self.before.push((handle, ivies_of(node)));
        }
        if !node.has_script::<GrassIvy>() {
            swap_ivies(node, &mut vec![GrassIvy::default()]);
        }
        self.last = Some((handle, point));
        if self.erases {
            let is_near = |it: &Vector3<f32>| {
                (to_world.transform_point(&(*it).into()).coords - point).norm() < ERASED
            };
            for ivy in node.try_get_scripts_mut::<GrassIvy>() {
                let parts = ivy
                    .strokes
                    .0
                    .iter()
                    .flat_map(|it| it.split(is_near))
                    .filter(|it| !it.is_empty());
                ivy.strokes.0 = parts.map(Vec::from).collect();
            }
            return Some(());
        }
        let ivy = node.try_get_scripts_mut::<GrassIvy>().last()?;
        if ivy.strokes.0.is_empty() {
            *ivy.up = rigid_frame(&to_world).rotation.inverse() * Vector3::y();
        }
        let strokes = &mut ivy.strokes.0;
        if strokes.iter().map(Vec::len).sum::<usize>() >= GrassIvy::MAX_POINTS {
            Log::warn(format!(
                "This ivy has its most points, {}. Add another GrassIvy to the node.",
                GrassIvy::MAX_POINTS
            ));
        } else {
            match strokes.last_mut().filter(|_| gap.is_some()) {
                Some(stroke) => stroke.push(local),
                None => strokes.push(vec![local]),
            }
        }
        Some(())
    }
}

impl Strokes {
    fn follow(&mut self, scenes: &mut SceneContainer, scene: &GameScene, pointer: Pointer) {
        let Some(drag) = self.drag.as_mut().filter(|it| it.scene == scene.scene) else { return };
        let (graph, from) =
            (&mut scenes[scene.scene].graph, std::mem::replace(&mut drag.cursor, pointer.cursor));
        let steps = ((pointer.cursor - from).norm() / PIXELS_PER_STEP).clamp(1.0, MAX_STEPS) as u8;
        let start = Instant::now();
        for step in (1..=steps).filter(|it| *it == steps || start.elapsed() < TIME_PER_MOVE) {
            let cursor = from.lerp(&pointer.cursor, f32::from(step) / f32::from(steps));
            match hit(graph, scene, &Pointer { cursor, ..pointer }) {
                Some((node, point)) => _ = drag.touch(&mut graph[node], point),
                None => drag.last = None,
            }
        }
    }

    fn release(&mut self, scenes: &mut SceneContainer) -> Option<()> {
        let Drag { scene, erases, mut before, .. } = self.drag.take()?;
        let graph = &mut scenes.try_get_mut(scene).ok()?.graph;
        before.retain(|(node, ivy)| {
            graph.try_get_node_mut(*node).is_ok_and(|it| ivies_of(it) != *ivy)
        });
        let changes = before.into_iter().map(|(node, ivy)| Change::Ivy(node, ivy)).collect();
        self.finished
            .extend(FieldCommand::new(if erases { "Erase Ivy" } else { "Draw Ivy" }, changes));
        Some(())
    }
}

/// Its strokes are shared with each scene's toolbar mode.
#[derive(Default)]
pub(crate) struct IvyTool(Rc<RefCell<Strokes>>);

impl IvyTool {
    pub fn update(&mut self, editor: &mut Editor) {
        let is_wanted = selection::game_scene(editor).is_some();
        let modes = &mut editor.scenes.current_scene_entry_mut().interaction_modes;
        if is_wanted && modes.of_type::<IvyMode>().is_none() {
            modes.add(IvyMode { strokes: self.0.clone(), sender: editor.message_sender.clone() });
        }
    }

    /// Runs before the editor applies a message, while the scene of any drag is still current.
    pub fn before_message(&mut self, ends_drag: bool, editor: &mut Editor) {
        let mut strokes = self.0.borrow_mut();
        if ends_drag {
            strokes.release(&mut editor.engine.scenes);
        }
        std::mem::take(&mut strokes.finished).into_iter().for_each(|it| it.record(editor));
    }
}

#[derive(TypeUuidProvider)]
#[type_uuid(id = "71f3b8d2-0c59-4e67-a1d4-8b2e95c3f047")]
struct IvyMode {
    strokes: Rc<RefCell<Strokes>>,
    sender: MessageSender,
}

impl IvyMode {
    fn release(&self, engine: &mut Engine) {
        self.strokes.borrow_mut().release(&mut engine.scenes);
        // Any message has the plugin record finished edits.
        self.sender.send(Message::ForceSync);
    }
}

impl InteractionMode for IvyMode {
    fn on_left_mouse_button_down(
        &mut self,
        _: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        cursor: Vector2<f32>,
        frame_size: Vector2<f32>,
        _: &Settings,
    ) {
        let Some(scene) = controller.downcast_ref::<GameScene>() else { return };
        let (mut strokes, erases) =
            (self.strokes.borrow_mut(), engine.user_interfaces.first().keyboard_modifiers().shift);
        strokes.release(&mut engine.scenes);
        strokes.drag =
            Some(Drag { scene: scene.scene, cursor, erases, last: None, before: Vec::new() });
        strokes.follow(&mut engine.scenes, scene, Pointer::new(scene, cursor, frame_size));
    }

    fn on_left_mouse_button_up(
        &mut self,
        _: &Selection,
        _: &mut dyn SceneController,
        engine: &mut Engine,
        _: Vector2<f32>,
        _: Vector2<f32>,
        _: &Settings,
    ) {
        self.release(engine);
    }

    fn on_mouse_move(
        &mut self,
        _: Vector2<f32>,
        cursor: Vector2<f32>,
        _: &Selection,
        controller: &mut dyn SceneController,
        engine: &mut Engine,
        frame_size: Vector2<f32>,
        _: &Settings,
    ) {
        if let Some(scene) = controller.downcast_ref() {
            self.strokes.borrow_mut().follow(
                &mut engine.scenes,
                scene,
                Pointer::new(scene, cursor, frame_size),
            );
        }
    }

    fn deactivate(&mut self, _: &dyn SceneController, engine: &mut Engine) {
        self.release(engine);
    }

    fn make_button(&mut self, ctx: &mut BuildContext, is_selected: bool) -> Handle<Button> {
        let button = make_interaction_mode_button(
            ctx,
            include_bytes!("../assets/ivy.png"),
            TOOLTIP,
            is_selected,
        );
        ctx[button].set_name("Grass Ivy Tool");
        button
    }

    fn uuid(&self) -> Uuid {
        Self::type_uuid()
    }
}
