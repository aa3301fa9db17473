//! Opens a test's level in the editor.

pub use crate::artist::*;
use fyrox::{
    core::{algebra::Vector2, math::Rect},
    graph::SceneGraph,
    gui::{
        dropdown_list::{DropdownList, DropdownListMessage},
        message::{KeyboardModifiers, OsEvent},
        numeric::{NumericUpDown, NumericUpDownMessage},
        text::Text,
        widget::{WidgetBuilder, WidgetMessage},
        UiNode,
    },
    scene::{graph::Graph, Scene},
};
use fyrox_grass::{Blade, GrassScene};
use fyroxed_base::{asset::item::AssetItemBuilder, settings::Settings, Editor, StartupData};
use grass_lab::testing::{blades_of, in_own_project, save};

pub const LEVEL: &str = "data/level.rgs";

/// An editor in the current folder, which gets the level that `build` makes.
pub fn editor_with(build: impl FnOnce(&mut Graph)) -> Editor {
    // Tall enough for every row of the inspector.
    editor_of_size([2000.0, 1500.0], build)
}

pub fn editor_of_size(size: [f32; 2], build: impl FnOnce(&mut Graph)) -> Editor {
    let mut scene = Scene::new();
    build(&mut scene.graph);
    save(&mut scene, LEVEL);

    let mut settings = Settings::default();
    settings.windows.window_size = size.into();
    let startup = StartupData {
        working_directory: std::env::current_dir().unwrap(),
        scenes: Vec::new(),
        named_objects: false,
    };
    let mut editor = Editor::new_with_settings(Some(startup), settings);
    fyrox_grass_editor::install(&mut editor);
    editor
}

/// Opens the editor without a window on the level that `build` makes, and hands it to `test`.
pub fn in_editor(build: impl FnOnce(&mut Graph), test: impl FnOnce(&Artist) + Send) {
    in_own_project(|| {
        let mut editor = editor_with(build);
        fyrox_grass_editor::install(&mut editor);
        hand_over(editor, Editor::run_headless, |artist| {
            artist.open(LEVEL);
            test(artist);
        });
    });
}

impl Artist {
    pub fn save_and_reopen(&self) {
        self.save();
        self.close();
        self.open(LEVEL);
    }

    /// Drops an asset on the palette.
    pub fn drop_file(&self, path: &'static str) {
        self.with(move |editor| {
            let (resources, sender) =
                (editor.engine.resource_manager.clone(), editor.message_sender.clone());
            let ui = editor.engine.user_interfaces.first_mut();
            let item =
                AssetItemBuilder::new(WidgetBuilder::new().with_visibility(false)).with_path(path);
            let item = item.build(resources, sender, &mut ui.build_ctx());
            ui.post(
                ui.find_by_name_from_root("Grass Palette").unwrap().0,
                WidgetMessage::Drop(item.to_base()),
            );
        });
    }

    /// The name of the step that undo would take back.
    pub fn last_step(&self) -> String {
        self.with(|editor| {
            let entry = editor.scenes.current_scene_entry_mut();
            let (stack, selection) = (&mut entry.command_stack, &mut entry.selection);
            let mut names = entry.controller.command_names(stack, selection, &mut editor.engine);
            names.swap_remove(stack.top.unwrap())
        })
    }

    /// Enters a value on a row of the palette's selected species.
    pub fn enter_species(&self, label: &'static str, value: f32) {
        self.ui(move |ui| {
            let rows = ui.find_by_name_from_root("Grass Main Settings").unwrap().0;
            let is_label =
                &mut |it: &UiNode| it.cast::<Text>().is_some_and(|it| it.text() == label);
            let row = ui.find(rows, is_label).unwrap().1.parent();
            let number = ui.find(row, &mut |it| it.cast::<NumericUpDown<f32>>().is_some());
            ui.send(number.unwrap().0, NumericUpDownMessage::Value(value));
        });
    }

    /// Chooses the entry with this text in a list.
    pub fn choose(&self, list: &'static str, entry: &'static str) {
        self.ui(move |ui| {
            let (list, node) = ui.find_by_name_from_root(list).expect(list);
            let reads = |item: &_| {
                ui.find(*item, &mut |it| it.cast::<Text>().is_some_and(|it| it.text() == entry))
                    .is_some()
            };
            let index =
                node.cast::<DropdownList>().unwrap().items.iter().position(reads).expect(entry);
            ui.send(list, DropdownListMessage::Selection(Some(index)));
        });
    }

    /// Does something while keys are held.
    pub fn holding(&self, keys: KeyboardModifiers, act: impl FnOnce()) {
        self.event(OsEvent::KeyboardModifiers(keys));
        act();
        self.event(OsEvent::KeyboardModifiers(Default::default()));
    }

    pub fn bounds_of(&self, name: &'static str) -> Rect<f32> {
        self.ui(move |ui| ui.find_by_name_from_root(name).expect(name).1.screen_bounds())
    }

    /// Drags from one place on the screen to another.
    pub fn drag_on_screen(&self, from: Vector2<f32>, to: Vector2<f32>) {
        self.event(OsEvent::CursorMoved { position: from });
        self.press();
        [from.lerp(&to, 0.5), to]
            .into_iter()
            .for_each(|position| self.event(OsEvent::CursorMoved { position }));
        self.release();
    }

    /// How many plants the viewport's camera would be sent.
    pub fn plants_drawn(&self) -> usize {
        self.with(|editor| {
            let camera = game_scene(editor).camera_controller.camera;
            let graph = &*graph(editor);
            grass_lab::collect_for(graph, &graph[camera]);
            GrassScene::find(graph).unwrap().stats().blades_drawn
        })
    }

    /// The blades that the preview has.
    pub fn blades(&self, name: &'static str) -> Vec<Blade> {
        let node = self.node(name);
        self.graph(move |graph| blades_of(graph, node))
    }
}
