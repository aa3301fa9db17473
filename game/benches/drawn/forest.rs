//! The forest that `scripts/three` draws too: 200,000 pines on flat ground 3,072 m square, with no shadows.
//! Its last line is JSON.

use fyrox::{
    core::{algebra::Vector3, color::Color},
    graph::SceneGraph,
    scene::{camera::Camera, Scene},
};
use fyrox_grass::MinMax;
use grass_lab::{models::*, props, testing::*, Studio};
use image::Rgb;
use serde_json::{json, Map};

const SPAN: f32 = 1536.0;
const TREES: f32 = 200_000.0;
const HEIGHT: f32 = 8.5;

/// The eye's height, and how far it looks down, in degrees.
const VIEWS: [(&str, f32, f32); 2] = [("ground", 1.7, 0.0), ("air", 50.0, 17.0)];

pub fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let (mut studio, mut scene) = (Studio::open([640, 360]).unwrap(), Scene::new());
    let mut species = species_of(model_of(|graph| _ = pine(graph, HEIGHT)));
    (*species.density, *species.spacing) = (TREES / (2.0 * SPAN).powi(2), 0.0);
    *species.height = MinMax::new(HEIGHT, HEIGHT);
    props::scripted(&mut scene.graph, "Forest", Vector3::zeros(), field_of(SPAN, [species]));
    props::ground(&mut scene.graph, Vector3::zeros(), SPAN, Color::opaque(255, 0, 255));
    props::sun(&mut scene.graph);
    studio.show(scene);
    let mut figures = Map::new();
    for (name, height, degrees) in VIEWS {
        let eye = at(0.0, height, 0.0);
        let camera =
            props::camera(studio.graph(), eye, eye + at(0.0, -degrees.to_radians().tan(), 1.0));
        studio.graph()[camera].cast_mut::<Camera>().unwrap().projection_mut().set_z_far(1200.0);
        studio.settle();
        let added = studio.added_ms(if is_drawn() { 9 } else { 201 }, Studio::switch_grass);
        let (stats, picture) = (studio.grass().stats(), studio.picture(None).unwrap());
        picture.save(format!("/tmp/ZZ{name}.png")).ok();
        let is_leaf = |Rgb([r, g, b]): &&Rgb<u8>| g > r && g > b;
        let cover = picture.pixels().filter(is_leaf).count() as f32 / picture.pixels().len() as f32;
        let own = json!({"added_ms": added, "draws": stats.draw_calls, "triangles": stats.triangles, "cover": cover});
        figures.insert(name.into(), own);
        studio.graph().remove_node(camera);
    }
    println!("{}", json!(figures));
}
