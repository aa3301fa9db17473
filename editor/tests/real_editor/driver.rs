//! Opens a test's level in the editor.

pub use crate::artist::*;
use fyrox::{
    core::algebra::Vector2,
    scene::{graph::Graph, Scene},
};
use fyrox_grass::Blade;
use fyroxed_base::{settings::Settings, Editor, StartupData};
use grass_lab::testing::{blades_of, in_own_project, save};

pub const LEVEL: &str = "data/level.rgs";

/// Opens the editor on the level that `build` makes, and hands it to `test`.
pub fn in_editor(build: impl FnOnce(&mut Graph), test: impl FnOnce(&Artist) + Send) {
    in_own_project(|| {
        let mut scene = Scene::new();
        build(&mut scene.graph);
        save(&mut scene, LEVEL);

        let mut settings = Settings::default();
        // Tall enough for every row of the inspector.
        settings.windows.window_size = Vector2::new(2000.0, 1500.0);
        let startup = StartupData {
            working_directory: std::env::current_dir().unwrap(),
            scenes: Vec::new(),
            named_objects: false,
        };
        let mut editor = Editor::new_with_settings(Some(startup), settings);
        fyrox_grass_editor::install(&mut editor);
        fyrox_grass_editor::install(&mut editor);
        hand_over(editor, |artist| {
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

    /// The blades that the preview has.
    pub fn blades(&self, name: &'static str) -> Vec<Blade> {
        let node = self.node(name);
        self.graph(move |graph| blades_of(graph, node))
    }
}
