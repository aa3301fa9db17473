//! What a new user does in a generated project's editor: paints grass, adds an actor and saves.

#[allow(dead_code)]
mod artist;

use fyrox::core::algebra::{UnitQuaternion, Vector3};
use fyrox_grass::{GrassActor, GrassScene};
use fyroxed_base::Editor;

pub fn work(editor: Editor) {
    artist::hand_over(editor, Editor::run_headless, |artist| {
        artist.open("data/scene.rgs");
        artist.aim_camera(Vector3::new(0.0, 9.0, -9.0), 0.785);
        for label in ["Create", "Grass Field", "Grass Clear", "Grass Paint"] {
            artist.click(label);
        }
        artist.drag(&[
            Vector3::new(-2.0, 0.0, -2.5),
            Vector3::new(-2.5, 0.0, 3.0),
            Vector3::new(-4.5, 0.0, 3.0),
            Vector3::new(-4.0, 0.0, -2.0),
        ]);

        let [field, cube, camera] = ["Grass Field", "Cube", "Camera"].map(|name| artist.node(name));
        let blades = artist.graph(move |graph| {
            graph[cube].add_script(GrassActor::default());
            let pitch = UnitQuaternion::from_euler_angles(0.5, 0.0, 0.0);
            let transform = graph[camera].local_transform_mut();
            transform.set_position(Vector3::new(0.0, 3.0, -5.0)).set_rotation(pitch);
            GrassScene::find(graph).unwrap().field(field).unwrap().blade_count()
        });
        assert!((1000..20_000).contains(&blades), "the stroke has left {blades} blades");
        artist.save();
        println!("Painted {blades} blades.");
    });
}
