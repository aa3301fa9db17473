//! How much a moving camera's pictures flicker. Each is compared with one of nine times the pixels that has every
//! plant at full detail, and flicker is how much that error changes from frame to frame.

use crate::level::biome;
use fyrox::{
    core::{algebra::Vector3, color::Color},
    scene::Scene,
};
use fyrox_grass::{GrassWind, Species};
use grass_lab::{median, models::field_of, props, testing::*, Studio};
use image::imageops::{self, FilterType};

const SIZE: [u32; 2] = [320, 180];
const FRAMES: u16 = 24;

/// In sRGB, from 0 to 255.
fn film(
    studio: &mut Studio,
    eye: Vector3<f32>,
    step: Vector3<f32>,
    is_thinned: bool,
    scale: u32,
) -> Vec<Vec<f32>> {
    studio.tune(|quality| quality.thinning = is_thinned);
    studio.engine.set_frame_size(SIZE.map(|it| it * scale).into()).unwrap();
    let frame = |number: u16| {
        studio.place(studio.named("Camera"), eye + step * f32::from(number));
        studio.settle();
        studio.draw().unwrap();
        let picture = imageops::resize(
            &studio.picture(None).unwrap(),
            SIZE[0],
            SIZE[1],
            FilterType::Triangle,
        );
        picture.pixels().map(|it| it[1].into()).collect()
    };
    (0..FRAMES).map(frame).collect()
}

/// The median and the greatest of the frames' mean changes.
fn flicker(frames: &[Vec<f32>], reference: &[Vec<f32>]) -> [f64; 2] {
    let change = |at: usize| {
        let error = |frame: usize, pixel: usize| frames[frame][pixel] - reference[frame][pixel];
        let sum: f32 =
            (0..frames[at].len()).map(|it| (error(at, it) - error(at - 1, it)).abs()).sum();
        f64::from(sum) / frames[at].len() as f64
    };
    let changes: Vec<_> = (1..frames.len()).map(change).collect();
    [median(changes.clone()), changes.into_iter().fold(0.0, f64::max)]
}

fn stage(species: Vec<Species>, span: f32, eye: Vector3<f32>) -> Scene {
    let (mut scene, origin, mut calm) = (Scene::new(), at(0.0, 0.0, 0.0), GrassWind::default());
    *calm.intensity = 0.0;
    props::scripted(&mut scene.graph, "Wind", origin, calm);
    props::scripted(&mut scene.graph, "Field", origin, field_of(span, species));
    props::ground(&mut scene.graph, origin, 400.0, Color::opaque(70, 96, 40));
    props::sun(&mut scene.graph);
    props::camera(&mut scene.graph, eye, origin);
    scene
}

pub fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let mut studio = Studio::open(SIZE).unwrap();
    studio.set_quality(true).unwrap();
    let trees: Vec<Species> = biome(&studio, "Wood").into_iter().take(3).collect();
    println!("Flicker, in levels of 255: the median frame and the worst");
    for (name, species, span, eye, step) in [
        ("Toward a wood", trees.clone(), 70.0, at(0.0, 6.0, -170.0), at(0.0, 0.0, 0.2)),
        ("Over a wood", trees, 70.0, at(0.0, 70.0, -130.0), at(0.3, 0.0, 0.4)),
        (
            "Through a meadow",
            biome(&studio, "Wildflower meadow"),
            25.0,
            at(0.0, 1.7, -24.0),
            at(0.0, 0.0, 0.03),
        ),
    ] {
        studio.show(stage(species, span, eye));
        let reference = film(&mut studio, eye, step, false, 3);
        let [ours, whole] =
            [true, false].map(|it| flicker(&film(&mut studio, eye, step, it, 1), &reference));
        println!(
            "  {name}: {:.2} and {:.2}; at full detail {:.2} and {:.2}",
            ours[0], ours[1], whole[0], whole[1]
        );
    }
    // There are too many blades for full detail, so this reference only has more pixels.
    for height in [6.0, 60.0] {
        let (eye, step) = (at(0.0, height, -390.0), at(0.1, 0.0, 0.3));
        let [with, without] = [true, false].map(|has_cover| {
            let mut species = biome(&studio, "Wildflower meadow");
            species.iter_mut().for_each(|it| *it.detail.far_cover = has_cover);
            studio.show(stage(species, 400.0, eye));
            let reference = film(&mut studio, eye, step, true, 3);
            flicker(&film(&mut studio, eye, step, true, 1), &reference)
        });
        println!(
            "  Over far cover, {height} m up: {:.2} and {:.2}; without it {:.2} and {:.2}",
            with[0], with[1], without[0], without[1]
        );
    }
}
