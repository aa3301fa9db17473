//! The generator, ivy, and each biome of generated plants on the level's terrain. All times are of the CPU alone.

use crate::level::{biome, eye, level, load, play_until_whole, report, undrawn_studio};
use fyrox_grass::{
    editing::{built_in_plants, PlantFile},
    GrassIvy, GrassPreset, PlantShape,
};
use fyrox_grass_core::{generator::generate, task::SlicedTask};
use grass_lab::{median, props, testing::*, Studio};
use std::time::Instant;

/// A veteran of 25 m, with as many twigs as a design can have.
const LARGE_OAK: &str =
    "(height: 22, age: 2, spread: 1, gnarl: 0.75, twigs: 700, leafiness: 1.2, limbs: (count: 40))";

fn time_generator() {
    for (name, text) in [("The built-in oak", built_in_plants()[2].2), ("A large oak", LARGE_OAK)] {
        let (design, mut vertices) = (PlantFile::parse(text.as_bytes()).unwrap(), 0);
        let time = |variant| {
            let (design, start) = (design.clone(), Instant::now());
            let lods =
                SlicedTask::run(
                    async move { generate(&design, variant, design.height_of(0)).await },
                );
            vertices = vertices.max(lods[0].vertex_count());
            start.elapsed().as_secs_f64() * 1000.0
        };
        let time = median((0..41).map(time).collect());
        println!("  {name}, one variant with its levels: {time:.1} ms, up to {vertices} vertices");
    }
}

fn time_ivy(studio: &mut Studio) {
    for length in [4, 40] {
        load(studio, level(&[], 1));
        let (mut ivy, size) = (GrassIvy::default(), at(length as f32, 4.0, 0.4));
        let stroke = |y: f32| {
            (0..5 * length).map(|it| at(0.2 * it as f32 - size.x / 2.0, y, -0.22)).collect()
        };
        ivy.strokes.0 = vec![stroke(-1.8), stroke(-0.4), stroke(1.0)];
        let wall = props::block(studio.graph(), "Wall", eye() + at(0.0, 0.0, 8.0), size);
        studio.graph()[wall].add_script(ivy);
        let (seconds, worst) = play_until_whole(studio);
        println!("  Ivy on a wall of {} m²: whole after {seconds:.2} s, and the worst frame takes {worst:.0} ms", 4 * length);
        report(studio, "  Then", |_| ());
    }
}

pub fn main() {
    let Some(mut studio) = undrawn_studio("Generated plants") else { return };
    time_generator();
    time_ivy(&mut studio);
    for (name, _) in GrassPreset::built_in_biomes().filter(|it| it.0 != "Old clearing") {
        let species = biome(&studio, name);
        if species.iter().any(|it| *it.shape == PlantShape::Mesh) {
            let seconds = load(&mut studio, level(&species, 1));
            report(&mut studio, &format!("{name}, whole after {seconds:.1} s"), |_| ());
        }
    }
}
