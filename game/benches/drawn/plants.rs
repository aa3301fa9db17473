//! The generator, ivy, and each biome of generated plants on the level's terrain. All times are of the CPU alone.

use crate::level::{biome, eye, level, load, play_until, play_until_whole, report, undrawn_studio};
use fyrox::resource::model::ModelResource;
use fyrox_grass::{
    editing::{built_in_plants, PlantFile},
    GrassIvy, GrassPreset, PlantPlacement, PlantShape,
};
use fyrox_grass_core::{generator::generate, task::SlicedTask};
use grass_lab::{median, models::*, props, testing::*, Studio};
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

/// A design changes as in a drag of the Shape tab: in its preview, and in a level.
fn time_edits(studio: &mut Studio) {
    let oak = built_in_plants().swap_remove(2).1;
    for (name, variants, density) in
        [("One oak from near", 1.0, 0.0), ("A level of oaks", 3.0, 0.016)]
    {
        let mut design = PlantFile::design_of(&oak).unwrap();
        design.variants = variants;
        let model = ModelResource::new_embedded(PlantFile::draft(design.clone(), &oak));
        let mut species = species_of(model.clone());
        *species.density = density;
        let (id, scene) = (species.id(), level(&[species], 1));
        load(studio, scene);
        if density == 0.0 {
            let field = studio.named("Field");
            let mut species = studio.field(field).all_species();
            *species[0].detail.full_distance = 500.0;
            *studio.field(field) = field_of(0.125, species);
            studio.place(field, eye() + at(-3.0, -1.7, 15.0));
            studio
                .field(field)
                .plants
                .place(id, PlantPlacement::new(Default::default(), 10.0))
                .unwrap();
            play_until_whole(studio);
        }
        let edit = |step: u8| {
            (design.gnarl, design.leaves.color.0[0]) = (0.1 * f32::from(step), 80 + step);
            let (start, old) = (Instant::now(), studio.grass().stats().triangles);
            model.header().state.commit_ok(PlantFile::draft(design.clone(), &oak));
            let (shown, worst) = play_until(studio, |it| ![0, old].contains(&it.triangles));
            let worst = worst.max(play_until_whole(studio).1);
            (shown, start.elapsed().as_secs_f64(), worst)
        };
        let (shown, seconds, worst): (Vec<_>, Vec<_>, Vec<_>) = (0..7).map(edit).collect();
        let shown = 1000.0 * median(shown);
        let (time, worst) = (1000.0 * median(seconds), worst.into_iter().fold(0.0, f64::max));
        println!(
            "  {name}, edited: shown after {shown:.0} ms, whole after {time:.0} ms, and the worst frame takes {worst:.0} ms"
        );
    }
}

pub fn main() {
    let Some(mut studio) = undrawn_studio("Generated plants") else { return };
    time_generator();
    time_ivy(&mut studio);
    time_edits(&mut studio);
    for (name, _) in GrassPreset::built_in_biomes() {
        let species = biome(&studio, name);
        if species.iter().any(|it| *it.shape == PlantShape::Mesh) {
            let seconds = load(&mut studio, level(&species, 1));
            report(&mut studio, &format!("{name}, whole after {seconds:.1} s"), |_| ());
        }
    }
}
