//! Times the real editor's frames while an artist works on 30 species over 4 km.

mod common;

use common::{artist, driver::*};
use fyrox::{
    asset::manager::ResourceManager,
    core::algebra::{Vector2, Vector3},
    graph::SceneGraph,
};
use fyrox_grass::{FieldId, GrassPreset, GrassScene, PlantPlacement, Species};
use fyroxed_base::Message;
use grass_lab::{median, props, testing::*};
use std::fs;

const SPECIES: usize = 30;
const DRAGGED: u16 = 1000;
const ROUNDS: u16 = 15;

/// The frames that are watched after a change of a setting.
const WATCHED_FRAMES: usize = 30;

/// The palette has counted the plants after this many.
const SETTLING_FRAMES: u32 = 400;

/// Those of the built-in biomes, starting with the Wood's, and a bush that is only placed.
fn species(resources: &ResourceManager) -> Vec<Species> {
    let mut biomes: Vec<_> = GrassPreset::built_in_biomes().collect();
    biomes.sort_by_key(|it| it.0 != "Wood");
    let mut all = Vec::<Species>::new();
    for species in biomes.iter().flat_map(|it| it.1.species(resources).unwrap()) {
        if all.iter().all(|it| it.name != species.name) {
            all.push(species);
        }
    }
    all.truncate(SPECIES - 1);
    all.insert(0, all.iter().find(|it| *it.name == "Hazel").unwrap().copy_named("Placed"));
    *all[0].density = 0.0;
    assert_eq!(all.len(), SPECIES);
    all
}

fn plant(artist: &Artist) {
    let node = artist.node("Field");
    artist.with(move |editor| {
        let species = species(&editor.engine.resource_manager);
        let field = FieldId::from(node).get_mut(graph(editor)).unwrap();
        for index in 0..DRAGGED {
            let at = Vector2::new(f32::from(index % 40) - 19.5, f32::from(index / 40) - 12.0);
            field.plants.place(species[0].id(), PlantPlacement::new(at, 1.0)).unwrap();
        }
        field.set_all_species(species);
    });
}

/// The milliseconds that the editor's thread has run, on Linux. It sleeps between frames, so a clock would not do.
fn thread_ms(artist: &Artist) -> f64 {
    let text =
        artist.hurried(0).with(|_| fs::read_to_string("/proc/thread-self/schedstat").unwrap());
    text.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e6
}

/// The milliseconds of one frame, in which `act` has its effect, and those of the grass in it.
fn frame(artist: &Artist, act: impl FnOnce(&Artist)) -> [f64; 2] {
    act(&artist.hurried(0));
    let start = thread_ms(artist);
    artist.hurried(1).with(|_| ());
    let all = thread_ms(artist) - start;
    let grass = artist.hurried(0).graph(|it| GrassScene::find(it).unwrap().stats().cpu_time);

    [all, 1e3 * grass.as_secs_f64()]
}

fn settle(artist: &Artist) {
    while artist.graph(|it| GrassScene::find(it).unwrap().stats().chunks_waiting > 0) {}
    artist.hurried(SETTLING_FRAMES).with(|_| ());
}

fn report(name: &str, frames: &[[f64; 2]]) {
    let [all, grass] = [0, 1].map(|at| frames.iter().map(|it| it[at]).collect::<Vec<_>>());
    let worst = grass.iter().copied().fold(0.0, f64::max);
    println!(
        "  {name}: the grass takes {:.1} ms, and at worst {worst:.1}; the whole editor {:.0}",
        median(grass),
        median(all)
    );
}

fn time_drag(artist: &Artist, name: &str, from: Vector3<f32>) {
    settle(artist);
    artist.point_at(from);
    artist.press();
    let step = |round| frame(artist, |it| it.point_at(from + at(0.5, 0.0, 0.2) * f32::from(round)));
    report(name, &Vec::from_iter((1..=2 * ROUNDS).map(step)));
    artist.release();
}

fn time_setting(artist: &Artist, species: &'static str, label: &'static str, value: f32) {
    artist.click(species);
    settle(artist);
    let round = |round: u16| {
        let first =
            frame(artist, |it| it.enter_species(label, value * (1.0 + 0.02 * f32::from(round))));
        let later = (0..WATCHED_FRAMES).map(|_| frame(artist, |_| ()));
        later.fold(first, |worst, it| [0, 1].map(|at| worst[at].max(it[at])))
    };
    report(
        &format!("The worst frame after a change of {label}, {species}"),
        &Vec::from_iter((0..ROUNDS).map(round)),
    );
}

fn time_work(artist: &Artist, name: &str, start: impl FnOnce(&Artist)) {
    settle(artist);
    let before = thread_ms(artist);
    start(&artist.hurried(3));
    let first = thread_ms(artist) - before;
    let mut frames = vec![];
    while frames.len() < 5 || artist.hurried(0).sees("Grass Job") {
        frames.push(frame(artist, |_| ())[0]);
    }
    let worst = frames.iter().copied().fold(0.0, f64::max);
    println!(
        "  {name}: {first:.0} ms at the click, then {} frames of at worst {worst:.0}",
        frames.len()
    );
}

fn dress(artist: &Artist) {
    artist.open(LEVEL);
    plant(artist);
    artist.move_camera(at(0.0, 45.0, -30.0));
    artist.select("Field");
    println!("Dressing {SPECIES} species on 4 km");
    settle(artist);
    report("Idle", &Vec::from_iter((0..WATCHED_FRAMES).map(|_| frame(artist, |_| ()))));
    artist.click("Grass Erase");
    time_drag(artist, "A dab of 3 m", at(-20.0, 0.0, 15.0));

    settle(artist);
    let sync = |_| frame(artist, |it| it.send(|_| Message::ForceSync));
    report(
        "The editor's refresh of its panels, as after any undo step",
        &Vec::from_iter((0..ROUNDS).map(sync)),
    );
    time_setting(artist, "Grass Species Oak", "Density", 0.012);
    time_setting(artist, "Grass Species Shade grass", "Density", 100.0);

    artist.click("Grass Tick Placed");
    artist.click("Grass Box");
    artist.drag(&[at(-30.0, 0.0, -16.0), at(40.0, 0.0, 22.0)]);
    assert!(artist.texts().contains(&"1,000 picked".into()));
    let gizmo = artist.graph(|it| {
        it.linear_iter()
            .find(|it| it.name() == "Origin" && it.global_visibility())
            .unwrap()
            .global_position()
    });
    time_drag(artist, "A drag of 1,000 plants", gizmo);
    assert_eq!(artist.last_step(), "Move Plant");

    time_work(artist, "1,000 plants to nodes", |it| it.click("Grass To Nodes"));
    let nodes = artist.graph(|it| {
        Vec::from_iter(it.pair_iter().filter(|it| it.1.name() == "Placed").map(|it| it.0))
    });
    artist.select_nodes([vec![artist.node("Field")], nodes].concat());
    artist.click("Grass Ground Tab");
    time_work(artist, "And back", |it| it.click("Grass Nodes to Plants"));
    assert_eq!(artist.last_step(), "Nodes to Plants");
    let row = |it: u32| format!("Placed,{},{}\n", it % 500 * 3, it / 500 * 3 + 40);
    fs::write(
        "data/in.csv",
        String::from("species,x,z\n") + &String::from_iter((0..198_000).map(row)),
    )
    .unwrap();
    time_work(artist, "Importing 198,000 plants", |it| {
        it.use_file("Grass Import CSV", "data/in.csv")
    });
    time_work(artist, "Exporting them", |it| it.use_file("Grass Export CSV", "data/out.csv"));
    assert!(fs::read_to_string("data/out.csv").unwrap().lines().count() > 198_000);
    artist.undo();

    artist.click("Grass Add Biome");
    artist.click("Grass Biome Marsh");
    time_drag(artist, "A dab of 12 m of a biome", at(-20.0, 0.0, 5.0));
    assert_eq!(artist.last_step(), "Paint Biome");
}

fn main() {
    let start = || {
        editor_of_size([1920.0, 1080.0], |graph| {
            let (terrain, mut field) = (props::terrain(graph, 2000.0, 512), field(2000.0, 0));
            props::sculpt(&mut graph[terrain], |x, z| {
                25.0 * (x / 300.0).sin().powi(3) * (z / 230.0).sin()
            });
            *field.surfaces = vec![terrain.to_base()];
            props::scripted(graph, "Field", Vector3::zeros(), field);
            props::sun(graph);
        })
    };
    common::run(start, dress);
}
