//! The forest that `scripts/three` draws too: 200,000 pines on flat ground 3,072 m square, with no shadows.

use crate::{median, models::*, props, testing::*, Studio, STEP};
use fyrox::{
    core::{algebra::Vector3, color::Color, instant::Instant},
    graph::SceneGraph,
    scene::{camera::Camera, Scene},
};
use fyrox_grass::MinMax;
use image::Rgb;
use serde_json::{json, Map, Value};

/// Its picture's, in pixels.
pub const SIZE: [u32; 2] = [640, 360];

const SPAN: f32 = 1536.0;
const TREES: f32 = 200_000.0;
const HEIGHT: f32 = 8.5;

/// The eye's height, and how far it looks down, in degrees.
const VIEWS: [(&str, f32, f32); 2] = [("ground", 1.7, 0.0), ("air", 50.0, 17.0)];

/// From the ground the nearest trees decide the cost, so each view is the mean of this many places, 50 m apart.
const PLACES: usize = 12;

/// An eye among a tree's boughs would time only those, so it moves on until no trunk is within this many metres.
const ELBOW_ROOM: f32 = 3.0;

/// The milliseconds until a frame has been handed over, and until it has been drawn.
fn frame(studio: &mut Studio, has_trees: bool) -> [f64; 2] {
    studio.switch_grass(has_trees);
    let start = Instant::now();
    studio.update(STEP);
    studio.engine.render().unwrap();
    let handed = start.elapsed();
    studio.finish_drawing();
    [handed, start.elapsed()].map(|it| 1e3 * it.as_secs_f64())
}

/// What the trees add to a frame from each view, over this many pairs of frames in each place.
pub fn measure(studio: &mut Studio, pairs: usize) -> Value {
    let (mut scene, mut species) =
        (Scene::new(), species_of(model_of(|graph| _ = pine(graph, HEIGHT))));
    (*species.density, *species.spacing) = (TREES / (2.0 * SPAN).powi(2), 0.0);
    *species.height = MinMax::new(HEIGHT, HEIGHT);
    props::scripted(&mut scene.graph, "Forest", Vector3::zeros(), field_of(SPAN, [species]));
    props::ground(&mut scene.graph, Vector3::zeros(), SPAN, Color::opaque(255, 0, 255));
    props::sun(&mut scene.graph);
    studio.show(scene);
    studio.settle();
    let mut figures = Map::new();
    for (name, height, degrees) in VIEWS {
        let mut means = [0.0; 4];
        for mut eye in (0..PLACES).map(|place| at(50.0 * place as f32, height, 0.0)) {
            let is_cramped = |x: f32| {
                let near = studio.grass().plants_near(at(x, 0.0, 0.0), ELBOW_ROOM).unwrap();
                near.iter().any(|it| (it.root - at(x, 0.0, 0.0)).norm() < ELBOW_ROOM)
            };
            while is_cramped(eye.x) {
                eye.x += 0.5;
            }
            let camera =
                props::camera(studio.graph(), eye, eye + at(0.0, -degrees.to_radians().tan(), 1.0));
            studio.graph()[camera].cast_mut::<Camera>().unwrap().projection_mut().set_z_far(1200.0);
            studio.settle();
            studio.draw().unwrap();
            let times: Vec<_> =
                (0..pairs).map(|_| [frame(studio, false), frame(studio, true)]).collect();
            let [handed, drawn] =
                [0, 1].map(|at| median(times.iter().map(|it| it[1][at] - it[0][at]).collect()));
            let picture = studio.picture(None).unwrap();
            let leaves = picture.pixels().filter(|Rgb([r, g, b])| g > r && g > b).count() as f64;
            let own = [
                handed,
                drawn,
                studio.grass().stats().draw_calls as f64,
                leaves / picture.pixels().len() as f64,
            ];
            (0..4).for_each(|at| means[at] += own[at] / PLACES as f64);
            studio.graph().remove_node(camera);
        }
        let [handed, drawn, draws, cover] = means;
        figures.insert(
            name.into(),
            json!({"cpu_ms": handed, "added_ms": drawn, "draws": draws, "cover": cover}),
        );
    }
    figures.into()
}
