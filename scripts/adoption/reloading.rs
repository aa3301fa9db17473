//! An artist's work on a wood, across a reload of the game's code.

#[allow(dead_code)]
mod artist;

use artist::Artist;
use fyrox::core::{
    algebra::{UnitQuaternion, Vector3},
    log::Log,
};
use fyrox_grass::{GrassActor, GrassScene};
use fyroxed_base::Editor;
use std::{env, fs, sync::mpsc};

fn blades(artist: &Artist) -> u64 {
    let field = artist.node("Grass Field");
    artist.graph(move |graph| GrassScene::find(graph).unwrap().field(field).unwrap().blade_count())
}

fn erase(artist: &Artist, x: f32) {
    artist.select("Grass Field");
    artist.click("Grass Erase");
    artist.drag(&[Vector3::new(x, 0.0, -2.0), Vector3::new(x, 0.0, 2.0)]);
}

pub fn work(editor: Editor) {
    let (listener, log) = mpsc::channel();
    Log::add_listener(listener);
    artist::hand_over(editor, Editor::run_headless, move |artist| {
        artist.open("data/scene.rgs");
        artist.aim_camera(Vector3::new(0.0, 9.0, -9.0), 0.785);
        for label in ["Grass Biome Wood", "Create", "Grass Climate"] {
            artist.click(label);
        }
        erase(artist, -4.0);
        let before = blades(artist);

        fs::copy(env::var("TRIAL_NEXT").unwrap(), env::var("TRIAL_LIBRARY").unwrap()).unwrap();
        while !log.try_iter().any(|it| it.content.contains("was reloaded")) {
            artist.with(|_| ());
        }
        assert_eq!(blades(artist), before);
        erase(artist, 4.0);
        assert!(blades(artist) < before);
        artist.undo();
        assert_eq!(blades(artist), before);

        let [cube, camera] = ["Cube", "Camera"].map(|name| artist.node(name));
        artist.graph(move |graph| {
            graph[cube].add_script(GrassActor::default());
            let pitch = UnitQuaternion::from_euler_angles(0.35, 0.0, 0.0);
            let transform = graph[camera].local_transform_mut();
            transform.set_position(Vector3::new(0.0, 3.0, -8.0)).set_rotation(pitch);
        });
        artist.save();
        println!("Reloaded in the editor, with the same {before} blades.");
    });
}
