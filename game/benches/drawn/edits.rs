//! Small edits of a large level, and questions about it. Times are of the CPU alone.

use crate::level::*;
use fyrox::{core::color::Color, scene::terrain::Terrain};
use fyrox_grass::{GrassArea, PlantFilter, PlantPlacement, RowLayout};
use grass_lab::{median, props, testing::*, Studio};
use std::time::Instant;

/// The steps of the last frame that took over 0.2 ms.
fn slow_steps(studio: &Studio) -> String {
    let stats = studio.grass().stats();
    let steps = stats.stage_times().map(|(name, time)| (name, 1e3 * time.as_secs_f64()));
    let slow = steps.filter(|it| it.1 > 0.2).map(|(name, ms)| format!("{name} {ms:.1}"));
    slow.collect::<Vec<_>>().join(", ")
}

/// Prints what an edit adds to the worst of the frames that follow it.
fn time_edit(studio: &mut Studio, name: &str, mut edit: impl FnMut(&mut Studio, u32)) {
    play_until_whole(studio);
    let usual = median((0..99).map(|_| studio.timed_frame()).collect());
    let worst = |round: u32| {
        let start = Instant::now();
        edit(studio, round);
        let first = 1e3 * start.elapsed().as_secs_f64() + studio.timed_frame();
        (0..6).map(|_| studio.timed_frame()).fold(first, f64::max)
    };
    let added = median((0..11).map(worst).collect()) - usual;
    edit(studio, 11);
    studio.timed_frame();
    println!("  {name}: {added:.1} ms more, with {}", slow_steps(studio));
}

fn time_questions(studio: &mut Studio, name: &str) {
    let time = |calls: u32, radius: f32, filter: &PlantFilter| {
        let start = Instant::now();
        let ask = |call: u32| {
            let place = on_ground(eye().x + (call % 32) as f32, eye().z + (call / 32) as f32, 1.0);
            studio.grass().plants_matching(place, radius, filter).unwrap().len()
        };
        ((0..calls).map(ask).sum::<usize>(), 1e3 * start.elapsed().as_secs_f64())
    };
    println!(
        "  1,000 calls of plants_near {name}: {:.1} ms",
        time(1000, 3.0, &PlantFilter::default()).1
    );
    let (trunks, ms) = time(1, 256.0, &PlantFilter::solid());
    println!("    The {trunks} trunks within 256 m: {ms:.1} ms");
}

fn orchards(studio: &mut Studio, count: u32) {
    let mut species = trees(0..1);
    *species[0].density = 0.0;
    let mut scene = level(&species, 1);
    for index in 0..count {
        let mut area = GrassArea::default();
        (*area.size, *area.row.layout) = (at(40.0, 200.0, 40.0), RowLayout::Lines);
        (*area.row.species, *area.row.spacing, *area.row.gap) =
            (species[0].name.clone_inner(), 6.0, 6.0);
        props::scripted(
            &mut scene.graph,
            "Orchard",
            crate::common::spread(index, SPAN - 50.0),
            area,
        );
    }
    studio.show(scene);
    let field = studio.named("Field");
    time_edit(studio, &format!("A colour among {count} orchards"), |it, round| {
        *it.field(field).species[0].colors.patch = Color::opaque(round as u8, 120, 40);
    });
}

pub fn main() {
    let Some(mut studio) = undrawn_studio("Edits of a level") else { return };
    let (wood, studio) = (biome(&studio, "Wood"), &mut studio);
    studio.show(level(&wood, 1));
    time_questions(studio, "in one field");
    let (field, terrain) = (studio.named("Field"), studio.named("Terrain"));
    let trunks = studio
        .grass()
        .plants_matching(eye() + at(0.0, 0.0, 30.0), 40.0, &PlantFilter::solid())
        .unwrap();
    time_edit(studio, "Felling a tree", |it, round| {
        it.grass_mut().remove_plant(field, trunks[round as usize].id).unwrap();
    });
    time_edit(studio, "Lowering a far vertex", |it, round| {
        let chunks = it.graph()[terrain].cast::<Terrain>().unwrap().chunks_ref();
        let mut heights = chunks[3].heightmap().data_ref();
        heights.modify().data_mut_of_type::<f32>().unwrap()[200_000 + round as usize] -= 1.0;
    });
    studio.show(level(&wood, 16));
    time_questions(studio, "among 256 fields");

    let mut species = trees(0..1);
    *species[0].density = 0.0;
    studio.show(level(&species, 1));
    let (field, near) = (studio.named("Field"), eye().xz() + at(0.0, 0.0, 40.0).xz());
    let plants = &mut studio.field(field).plants;
    let mut place = |at| plants.place(species[0].id(), PlantPlacement::new(at, 10.0)).unwrap();
    (1..200_000).for_each(|it| _ = place(crate::common::spread(it, SPAN).xz()));
    let moved = place(near);
    time_edit(studio, "Moving one of 200,000 single plants", |it, round| {
        it.field(field)
            .plants
            .adjust(moved, PlantPlacement::new(near.add_scalar(round as f32 + 1.0), 10.0))
            .unwrap();
    });
    [200, 2000].into_iter().for_each(|count| orchards(studio, count));
}
