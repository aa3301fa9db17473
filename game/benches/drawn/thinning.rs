//! Compares the bare ground in each tenth of the picture's height, with and without thinning.

use fyrox::{core::color::Color, scene::Scene};
use fyrox_grass::{GrassPreset, PlantShape};
use grass_lab::{props, testing::*, Studio};

pub fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let mut studio = Studio::open([640, 360]).unwrap();
    let meadow = GrassPreset::from_ron(include_str!("../meadow.ron")).unwrap();
    for (view, eye, target) in [
        ("at eye level", at(0.0, 1.7, -45.0), at(0.0, 0.0, -35.36)),
        ("from 12 m up", at(0.0, 12.0, -45.0), at(0.0, 0.0, -25.0)),
        ("from 30 m up", at(0.0, 30.0, -60.0), at(0.0, 0.0, -15.0)),
        ("straight down from 40 m", at(0.0, 40.0, 0.0), at(0.0, 0.0, 0.0)),
    ] {
        let gaps = [PlantShape::Triangle, PlantShape::Curved].map(|shape| {
            let (mut scene, origin) = (Scene::new(), at(0.0, 0.0, 0.0));
            let mut field = meadow.to_field(&studio.engine.resource_manager).unwrap();
            // Far cover tints the ground, which would then count as hidden.
            (*field.shape, *field.detail.far_cover) = (shape, false);
            props::scripted(&mut scene.graph, "Field", origin, field);
            props::ground(&mut scene.graph, origin, 50.0, Color::opaque(255, 0, 255));
            props::sun(&mut scene.graph);
            props::camera(&mut scene.graph, eye, target);
            studio.show(scene);
            studio.thinning_gap()
        });
        println!(
            "Thinning {view}: at most {:.1} points for triangles, {:.1} curved",
            gaps[0], gaps[1]
        );
    }
}
