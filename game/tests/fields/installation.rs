//! Projects that have all of the plugin, or half of it.

use fyrox_grass::GrassPlugin;
use grass_lab::{testing::*, Studio};
use std::fs;

const EDITOR: &str = "fn main() { fyrox_grass_editor::install(&mut editor); }";
const EXECUTOR: &str = "fn main() { executor.add_plugin(fyrox_grass::GrassPlugin::default()); }";

fn assert_warnings(editor: &str, executor: &str, expected: &[&str]) {
    in_own_project(|| {
        for (folder, source) in [("editor/src", editor), ("executor/src", executor)] {
            fs::create_dir_all(folder).unwrap();
            fs::write(format!("{folder}/main.rs"), source).unwrap();
        }
        let log = Warnings::listen();
        let mut studio = Studio::empty();
        studio.engine.add_plugin(GrassPlugin::default());
        let node = studio.add(at(0.0, 0.0, 0.0), field(1.0, 100));
        assert_eq!(studio.blades(node).len(), 100);
        let warnings = log.about("");
        assert_eq!(warnings.len(), expected.len(), "{warnings:?}");
        assert!(warnings.iter().zip(expected).all(|(warning, text)| warning.contains(text)));
    });
}

#[test]
fn a_whole_installation_is_silent_even_when_registered_twice() {
    assert_warnings(EDITOR, EXECUTOR, &[]);
}

#[test]
fn the_game_warns_of_an_editor_that_would_drop_its_scripts() {
    assert_warnings(&format!("// {EDITOR}"), EXECUTOR, &["not installed in editor/src"]);
}

#[test]
fn the_editor_warns_of_a_game_without_the_plugin() {
    assert_warnings(EDITOR, "fn main() {}", &["not installed in executor/src"]);
}
