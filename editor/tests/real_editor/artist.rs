//! Lets a test act on the editor step by step. The editor keeps its own loop, so the test runs on
//! a second thread and hands it one step at a time.
//!
//! `scripts/try-adoption` copies this file into a new project, so it uses nothing else of the tests.

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2, Vector3},
        pool::Handle,
        reflect::Reflect,
    },
    engine::ApplicationLoopController,
    graph::SceneGraph,
    gui::{
        file_browser::FileSelectorMessage,
        message::{ButtonState, KeyCode, KeyboardModifiers, MouseButton, OsEvent},
        numeric::{NumericType, NumericUpDown, NumericUpDownMessage},
        scroll_viewer::{ScrollViewer, ScrollViewerMessage},
        text::Text,
        UiNode, UserInterface,
    },
    scene::{graph::Graph, node::Node},
};
use fyrox_grass::{FieldId, GrassField};
use fyroxed_base::{
    command::{Command, CommandTrait},
    plugin::EditorPlugin,
    scene::{commands::ChangeSelectionCommand, GameScene, Selection},
    world::selection::GraphSelection,
    Editor, Message,
};
use std::{sync::mpsc, thread};

/// The updates after which the editor has dealt with any step. It makes sixty a second at most.
const UPDATES_PER_STEP: u32 = 6;

/// With the updates that must follow it.
type Step = (Box<dyn FnOnce(&mut Editor) + Send>, u32);

struct Stepper {
    steps: mpsc::Receiver<Step>,
    updates_left: u32,
}

impl EditorPlugin for Stepper {
    fn on_post_update(&mut self, editor: &mut Editor, controller: ApplicationLoopController) {
        self.updates_left = self.updates_left.saturating_sub(1);
        while self.updates_left == 0 {
            let Ok((step, updates)) = self.steps.recv() else { return controller.exit() };
            step(editor);
            self.updates_left = updates;
        }
    }
}

pub struct Artist {
    steps: mpsc::Sender<Step>,
    updates_a_step: u32,
}

/// Starts the editor by `run`, and ends it when `work` has finished with it.
pub fn hand_over(mut editor: Editor, run: impl FnOnce(Editor), work: impl FnOnce(&Artist) + Send) {
    let (sender, steps) = mpsc::channel();
    editor.add_editor_plugin(Stepper { steps, updates_left: UPDATES_PER_STEP });
    thread::scope(|scope| {
        scope.spawn(|| work(&Artist { steps: sender, updates_a_step: UPDATES_PER_STEP }));
        run(editor);
    });
}

pub fn game_scene(editor: &Editor) -> &GameScene {
    editor.scenes.current_scene_controller_ref().downcast_ref().unwrap()
}

pub fn graph(editor: &mut Editor) -> &mut Graph {
    let scene = game_scene(editor).scene;
    &mut editor.engine.scenes[scene].graph
}

/// The visible widget with this name, or failing that, the last with this text.
fn widget(ui: &UserInterface, label: &str) -> Option<Handle<UiNode>> {
    let visible = || ui.nodes().pair_iter().filter(|(_, node)| node.is_globally_visible());
    let reads = |node: &UiNode| node.cast::<Text>().is_some_and(|text| text.text() == label);
    let found = visible().find(|(_, node)| node.name() == label);
    Some(found.or_else(|| visible().filter(|(_, node)| reads(node)).last())?.0)
}

impl Artist {
    /// One who leaves only this many updates after each step.
    pub fn hurried(&self, updates_a_step: u32) -> Self {
        Self { steps: self.steps.clone(), updates_a_step }
    }

    pub fn with<T: Send + 'static>(
        &self,
        step: impl FnOnce(&mut Editor) -> T + Send + 'static,
    ) -> T {
        let (sender, result) = mpsc::channel();
        let step = Box::new(move |editor: &mut Editor| sender.send(step(editor)).unwrap());
        self.steps.send((step, self.updates_a_step)).unwrap();
        result.recv().unwrap()
    }

    pub fn graph<T: Send + 'static>(
        &self,
        step: impl FnOnce(&mut Graph) -> T + Send + 'static,
    ) -> T {
        self.with(|editor| step(graph(editor)))
    }

    pub fn ui<T: Send + 'static>(
        &self,
        step: impl FnOnce(&mut UserInterface) -> T + Send + 'static,
    ) -> T {
        self.with(|editor| step(editor.engine.user_interfaces.first_mut()))
    }

    pub fn send(&self, message: impl FnOnce(&Editor) -> Message + Send + 'static) {
        self.with(|editor| editor.message_sender.send(message(editor)));
    }

    pub fn command<C: CommandTrait>(&self, command: impl FnOnce() -> C + Send + 'static) {
        self.send(|_| Message::DoCommand(Command::new(command())));
    }

    pub fn undo(&self) {
        self.send(|_| Message::UndoCurrentSceneCommand);
    }

    pub fn redo(&self) {
        self.send(|_| Message::RedoCurrentSceneCommand);
    }

    /// Opens a scene, and looks steeply down on its origin from 20 m.
    pub fn open(&self, path: &'static str) {
        self.send(move |_| Message::LoadScene(path.into()));
        let is_open = move |editor: &mut Editor| {
            editor.scenes.current_scene_entry_ref().path.as_deref() == Some(path.as_ref())
        };
        assert!((0..600).any(|_| self.with(is_open)), "{path} does not open");
        self.move_camera(Vector3::new(0.0, 20.0, -5.0));
    }

    pub fn move_camera(&self, eye: Vector3<f32>) {
        self.aim_camera(eye, 1.3);
    }

    pub fn aim_camera(&self, eye: Vector3<f32>, pitch: f32) {
        self.with(move |editor| {
            let scene = editor.scenes.current_scene_controller_mut().downcast_mut::<GameScene>();
            let controller = &mut scene.unwrap().camera_controller;
            controller.set_pitch(pitch);
            let pivot = controller.pivot;
            graph(editor)[pivot]
                .local_transform_mut()
                .set_position(eye)
                .set_rotation(UnitQuaternion::identity());
        });
    }

    pub fn save(&self) {
        self.send(|editor| Message::SaveScene {
            id: editor.scenes.current_scene_entry_ref().id,
            path: editor.scenes.current_scene_entry_ref().path.clone().unwrap(),
        });
    }

    pub fn close(&self) {
        self.send(|editor| Message::CloseScene(editor.scenes.current_scene_entry_ref().id));
    }

    pub fn node(&self, name: &'static str) -> Handle<Node> {
        self.graph(move |graph| graph.find_by_name_from_root(name).expect(name).0)
    }

    pub fn select(&self, name: &'static str) {
        self.select_all(&[name]);
    }

    pub fn select_all(&self, names: &[&'static str]) {
        self.select_nodes(names.iter().map(|name| self.node(name)).collect());
    }

    pub fn select_nodes(&self, nodes: Vec<Handle<Node>>) {
        self.command(move || {
            ChangeSelectionCommand::new(Selection::new(GraphSelection::from_list(nodes)))
        });
    }

    pub fn field(&self, name: &'static str) -> GrassField {
        let node = self.node(name);
        self.graph(move |graph| FieldId::from(node).get(graph).unwrap().clone())
    }

    pub fn sees(&self, label: &'static str) -> bool {
        self.ui(move |ui| widget(ui, label).is_some())
    }

    /// Every text of the interface, shown or not.
    pub fn texts(&self) -> Vec<String> {
        self.ui(|ui| {
            ui.nodes().iter().filter_map(|node| Some(node.cast::<Text>()?.text())).collect()
        })
    }

    pub fn click(&self, label: &'static str) {
        let at_once = self.hurried(0);
        let centre =
            at_once.ui(move |ui| ui[widget(ui, label).expect(label)].screen_bounds().center());
        // The very centre can fall in the crack between a widget's triangles.
        at_once.event(OsEvent::CursorMoved { position: centre + Vector2::new(0.7, 2.3) });
        self.hurried(1).press();
        self.release();
    }

    /// Waits until no window says that the editor is working.
    pub fn finish_job(&self) {
        while self.sees("Grass Job") {}
        self.with(|_| ());
    }

    /// Scrolls the list that a widget is in, to that.
    pub fn scroll_to(&self, label: &'static str) {
        self.ui(move |ui| {
            let target = widget(ui, label).expect(label);
            let (list, viewer) = ui.find_component_up::<ScrollViewer>(target).unwrap();
            let depth = ui[target].screen_position().y - ui[viewer.content].screen_position().y;
            ui.send(list, ScrollViewerMessage::VerticalScroll(depth));
        });
    }

    /// Clicks a button, and answers the dialog that it opens.
    pub fn use_file(&self, button: &'static str, path: &'static str) {
        self.click(button);
        self.ui(move |ui| {
            ui.send(widget(ui, "Grass File").unwrap(), FileSelectorMessage::Commit(path.into()))
        });
    }

    /// Enters a value in the first number box on the row that has this label.
    pub fn enter<T: NumericType + Reflect>(&self, label: &'static str, value: T) {
        self.ui(move |ui| {
            let is_box = &mut |node: &UiNode| node.cast::<NumericUpDown<T>>().is_some();
            let mut row = widget(ui, label).expect(label);
            while ui.find(row, is_box).is_none() {
                row = ui[row].parent();
            }
            ui.send(ui.find(row, is_box).unwrap().0, NumericUpDownMessage::Value(value));
        });
    }

    pub fn event(&self, event: OsEvent) {
        self.ui(move |ui| ui.process_os_event(&event));
    }

    pub fn press(&self) {
        self.event(OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Pressed });
    }

    pub fn release(&self) {
        self.event(OsEvent::MouseInput { button: MouseButton::Left, state: ButtonState::Released });
    }

    pub fn hold_shift(&self, shift: bool) {
        self.event(OsEvent::KeyboardModifiers(KeyboardModifiers { shift, ..Default::default() }));
    }

    pub fn tap(&self, button: KeyCode) {
        for state in [ButtonState::Pressed, ButtonState::Released] {
            self.event(OsEvent::KeyboardInput { button, state, text: String::new() });
        }
    }

    /// Puts the cursor over a point of the world.
    pub fn point_at(&self, point: Vector3<f32>) {
        let position = self.hurried(0).with(move |editor| {
            let frame = editor.scene_viewer.frame_bounds(editor.engine.user_interfaces.first());
            let camera = game_scene(editor).camera_controller.camera;
            let clip =
                graph(editor)[camera].view_projection_matrix().transform_point(&point.into());
            frame.position
                + frame.size.component_mul(&Vector2::new(1.0 + clip.x, 1.0 - clip.y)) / 2.0
        });
        self.event(OsEvent::CursorMoved { position });
    }

    pub fn drag(&self, points: &[Vector3<f32>]) {
        self.point_at(points[0]);
        self.press();
        points[1..].iter().for_each(|point| self.point_at(*point));
        self.release();
    }

    /// How many debug lines the viewport has.
    pub fn lines(&self) -> usize {
        self.with(|editor| {
            editor.engine.scenes[game_scene(editor).scene].drawing_context.lines.len()
        })
    }
}
