//! The level past its usual size. `GRASS_MODELS` names a folder of model files to grow as well, under the current one.
//! Times are of the CPU alone.

use crate::level::*;
use fyrox::{
    core::math::Rect,
    graph::SceneGraph,
    scene::{camera::Camera, Scene},
    walkdir::WalkDir,
};
use fyrox_grass::{FieldId, GrassProjection, GrowDirection, Species};
use grass_lab::{median, models::*, props, testing::*, Studio, STEP};
use std::{env, fs, process::Command};

const HAS_BAKES: &str = "GRASS_HAS_BAKES";

fn play(studio: &mut Studio, name: &str, scene: Scene) {
    let seconds = load(studio, scene);
    report(studio, &format!("{name}, whole after {seconds:.1} s"), |_| ());
}

/// The second camera is far from the first.
fn split_screen(species: &[Species]) -> Scene {
    let (mut scene, other) = (level(species, 1), on_ground(-900.0, 300.0, 1.7));
    let first = scene.graph.find_by_name_from_root("Eye").unwrap().0;
    let second = props::camera(&mut scene.graph, other, other + at(1.0, 0.0, 0.0));
    for (camera, left) in [(first, 0.0), (second, 0.5)] {
        scene.graph[camera]
            .cast_mut::<Camera>()
            .unwrap()
            .set_viewport(Rect::new(left, 0.0, 0.5, 1.0));
    }
    scene
}

/// A ball of 500 m radius.
fn planet(species: &[Species]) -> Scene {
    let (mut scene, mut field) = (Scene::new(), field_of(500.0, species.to_vec()));
    *field.surfaces = vec![props::ball(&mut scene.graph, at(0.0, 0.0, 0.0), 500.0, 128)];
    (*field.placement.projection, *field.placement.grows) =
        (GrassProjection::Surface, GrowDirection::FromCentre);
    props::scripted(&mut scene.graph, "Field", at(0.0, 0.0, 0.0), field);
    props::sun(&mut scene.graph);
    let eye = at(1.0, 1.0, 1.0).normalize() * 501.7;
    props::camera(&mut scene.graph, eye, eye + at(1.0, 0.0, -1.0));
    scene
}

/// Crosses 16 km at 100 m/s, 60 m up.
fn fly(studio: &mut Studio, species: &[Species]) {
    let (mut scene, start) = (Scene::new(), at(0.0, 60.0, -8000.0));
    props::scripted(
        &mut scene.graph,
        "Field",
        at(0.0, 0.0, 0.0),
        field_of(8000.0, species.to_vec()),
    );
    props::sun(&mut scene.graph);
    let camera = props::camera(&mut scene.graph, start, start + at(0.0, -0.25, 1.0));
    load(studio, scene);
    let (mut frames, mut bytes, mut waiting) = (Vec::new(), 0, 0);
    for frame in 0..(160.0 / STEP) as u32 {
        studio.place(camera, start + at(0.0, 0.0, 100.0 * STEP * frame as f32));
        frames.push(studio.timed_frame());
        let stats = studio.grass().stats();
        (bytes, waiting) = (bytes.max(stats.bytes), waiting.max(stats.chunks_waiting));
    }
    studio.switch_grass(false);
    let empty = median((0..201).map(|_| studio.timed_frame()).collect());
    let worst = frames.iter().copied().fold(0.0, f64::max) - empty;
    let (added, megabytes) = (median(frames) - empty, bytes / 1_000_000);
    println!("  Flying 16 km: {added:.2} ms, at worst {worst:.0}; up to {megabytes} MB, and {waiting} chunks behind");
}

fn models_in(studio: &mut Studio, folder: &str) -> Vec<Species> {
    let files = WalkDir::new(folder).into_iter().map(|it| it.unwrap().into_path());
    let is_model = |it: &str| [".gltf", ".glb", ".fbx", ".obj"].iter().any(|end| it.ends_with(end));
    let grow = |path: String| {
        let mut species = Species::named(&path);
        species.grow_model(studio.load_model(&path).ok()?).ok()?;
        *species.density /= 10.0;
        Some(species)
    };
    files.map(|it| it.display().to_string()).filter(|it| is_model(it)).filter_map(grow).collect()
}

pub fn main() {
    let Some(mut studio) = undrawn_studio("Extremes") else { return };
    let studio = &mut studio;
    if let Ok(folder) = env::var("GRASS_MODELS") {
        let species = models_in(studio, &folder);
        return play(studio, &format!("{} models", species.len()), level(&species, 1));
    }
    let mut many = trees(0..118);
    many.iter_mut().for_each(|it| *it.density *= 20.0 / 118.0);
    many.extend(undergrowth(studio));
    let species = [trees(0..20), undergrowth(studio)].concat();
    if env::var_os(HAS_BAKES).is_some() {
        play(studio, "The level, with stored bakes", level(&species, 1));
        return play(studio, "128 species, with stored bakes", level(&many, 1));
    }
    play(studio, "Two cameras", split_screen(&species));
    let mut spaced = level(&species, 1);
    let field = spaced.graph.find_by_name_from_root("Field").unwrap().0;
    *FieldId::from(field).get_mut(&mut spaced.graph).unwrap().rules.spaces_species = true;
    play(studio, "With spacing between species", spaced);
    fly(studio, &species);
    play(studio, "On a planet", planet(&species));
    play(studio, "128 species", level(&many, 1));

    // Only a new process reads what is stored.
    let project = tempfile::tempdir().unwrap();
    env::set_current_dir(&project).and_then(|()| fs::create_dir("data")).unwrap();
    studio.grass().store_bakes().unwrap();
    let mut game = Command::new(env::current_exe().unwrap());
    assert!(game.arg("extremes").env(HAS_BAKES, "1").status().unwrap().success());
}
