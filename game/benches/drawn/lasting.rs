//! Saving, sharing, streaming and farming at a game's scale. All times are of the CPU alone.

use crate::{common::spread, level::*};
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    graph::SceneGraph,
    resource::model::ModelResourceExtension,
    scene::{node::Node, Scene},
};
use fyrox_grass::*;
use grass_lab::{median, models::*, props, testing::*, Studio, STEP};
use std::{collections::VecDeque, time::Instant};

const PLAYERS: u32 = 64;
const TILE: f32 = 256.0;

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (work(), start.elapsed().as_secs_f64() * 1e3)
}

fn megabytes(studio: &Studio) -> f64 {
    studio.grass().stats().bytes as f64 / 1e6
}

/// A flat wood with a lawn that never grows back, and a crop.
fn farm() -> (Studio, Handle<Node>) {
    let species = r#"(count: 0, span: 2000, species: [(name: "Grass", density: 5, cutting: (regrows: false)),
        (name: "Oak", density: 0.01, spacing: 0, shape: Mesh, model: "Grass Oak Model"),
        (name: "Cabbage", shape: Mesh, model: "Grass Fern Model", farming: (is_wild: false))])"#;
    let mut studio = Studio::empty();
    let field =
        GrassPreset::from_ron(species).unwrap().to_field(&studio.engine.resource_manager).unwrap();
    let node = studio.add(Vector3::zeros(), field);
    (studio, node)
}

/// Mown in lanes by overlapping swings of a scythe, each at its own time.
fn state(trees: u32, hectares: f32) {
    let (mut studio, node) = farm();
    let (grass, side) = (studio.grass_mut(), 100.0 * hectares.sqrt());
    let mut felled = 0;
    for index in 0.. {
        let near = grass.plants_near(spread(index, 1950.0), 8.0).unwrap();
        felled += near.first().map_or(0, |it| grass.remove_plant(node, it.id).map_or(0, |_| 1));
        grass.advance(0.37).unwrap();
        if felled == trees {
            break;
        }
    }
    for lane in 0..(side / 3.0) as u32 {
        for step in 0..side as u32 {
            let wobble = spread(lane * 1000 + step, 0.1);
            grass
                .cut(Cut::arc(
                    at(3.0 * lane as f32, 0.0, step as f32) + wobble,
                    1.8,
                    Vector3::z() + wobble,
                    140.0,
                ))
                .unwrap();
            grass.advance(0.83).unwrap();
        }
    }
    let (mut times, mut size) = ([(); 2].map(|()| Vec::new()), 0);
    for _ in 0..7 {
        let (bytes, taking) = timed(|| grass.state(StateScope::Scene).unwrap().to_bytes());
        let (mut fresh, _) = farm();
        let ((), applying) =
            timed(|| fresh.grass_mut().apply_state(&GrassState::from_bytes(&bytes).unwrap()));
        size = bytes.len() / 1000;
        [taking, applying].into_iter().zip(&mut times).for_each(|(time, all)| all.push(time));
    }
    let ([taking, applying], (_, summing)) = (times.map(median), timed(|| grass.checksum(None)));
    println!("  {trees} trees and {hectares} ha: {size} KB, taken in {taking:.1} ms, applied in {applying:.1} ms, summed in {summing:.1} ms");
}

fn messages() {
    let (mut studio, node) = farm();
    let grass = studio.grass_mut();
    grass.advance(36_000.0).unwrap();
    let mut cursor = grass.changes_since(ChangeCursor::default(), None).unwrap().cursor();
    let mut sizes = |change: &dyn Fn(&mut GrassScene, Vector3<f32>)| {
        let mut size = |index| {
            change(grass, spread(index, 1900.0));
            let changes = grass.changes_since(cursor, None).unwrap();
            cursor = changes.cursor();
            changes.to_bytes().len() as f64
        };
        let all: Vec<_> = (1..200).map(&mut size).collect();
        (all.iter().copied().fold(0.0, f64::max), median(all))
    };
    let empty = sizes(&|_, _| ());
    let felling = sizes(&|grass, at| {
        _ = grass.remove_plant(node, grass.plants_near(at, 50.0).unwrap()[0].id)
    });
    let swing = sizes(&|grass, at| {
        _ = grass.cut(Cut::arc(at, 1.8, Vector3::new(at.x.sin(), 0.0, at.x.cos()), 140.0))
    });
    println!("  A message's most and median bytes: empty {empty:?}; a felling {felling:?}; a swing {swing:?}");
}

fn crops(count: f32) {
    let (mut studio, node) = farm();
    let update = |studio: &mut Studio| {
        median((0..2001).map(|_| timed(|| studio.update(1e-3)).1).collect()) * 1e3
    };
    let (before, side) = (update(&mut studio), count.sqrt() / 2.0);
    let bed = Sowing::polygon(
        [[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]].map(|[x, z]| at(x, 0.0, z)),
    )
    .spaced(0.5);
    let (sown, sowing) =
        timed(|| studio.grass_mut().sow(node, Species::named("Cabbage").id(), &bed).unwrap().len());
    let (after, (_, stage)) = (update(&mut studio), timed(|| studio.update(90.0)));
    let (_, year) = timed(|| studio.grass_mut().advance(3.2e7));
    println!(
        "  {sown} crops: sown in {sowing:.0} ms; an update takes {after:.1} µs, and {before:.1} without; all change stage in {stage:.0} ms; \
         a year passes in {year:.0} ms; {:.0} MB",
        megabytes(&studio)
    );
}

/// Each player walks, swings a scythe every two seconds, fells a tree every twenty, and is sent its region 20 times a
/// second. Trees come back within the hour.
fn server(studio: &mut Studio) {
    let mut species = [trees(0..20), undergrowth(studio)].concat();
    species.iter_mut().for_each(|it| *it.farming.returns = true);
    let (mut server, mut scene) = (Studio::headless().unwrap(), level(&species, 1));
    let eye = scene.graph.find_by_name_from_root("Eye").unwrap().0;
    scene.graph.remove_node(eye);
    server.show(scene);
    let mut players: Vec<_> = (0..PLAYERS)
        .map(|_| (server.add(Vector3::zeros(), GrassActor::default()), ChangeCursor::default()))
        .collect();
    let (mut frame, mut sent) = (0u32, 0);
    let mut step = |server: &mut Studio| {
        frame += 1;
        let mut own = 0.0;
        for ((node, cursor), number) in players.iter_mut().zip(0..) {
            let (turn, home) =
                (number as f32 + frame as f32 * STEP * 3.0 / 200.0, spread(number, 1700.0));
            let feet = on_ground(home.x + 200.0 * turn.cos(), home.z + 200.0 * turn.sin(), 0.0);
            server.place(*node, feet);
            let grass = server.grass_mut();
            own += timed(|| {
                if (frame + 7 * number) % 120 == 0 {
                    grass
                        .cut(Cut::arc(feet, 1.8, at(-turn.sin(), 0.0, turn.cos()), 140.0))
                        .unwrap();
                }
                if (frame + 19 * number) % 1200 == 0 {
                    let near = grass.plants_matching(feet, 8.0, &PlantFilter::solid()).unwrap();
                    near.first().into_iter().for_each(|it| _ = grass.remove_plant(it.field, it.id));
                }
                if (frame + number) % 3 == 0 {
                    let changes = grass
                        .changes_since(*cursor, Some(GroundRect::around(feet.xz(), 200.0)))
                        .unwrap();
                    (*cursor, sent) = (changes.cursor(), sent + changes.to_bytes().len());
                }
            })
            .1;
        }
        server.update(STEP);
        [own, server.grass().stats().cpu_time.as_secs_f64() * 1e3]
    };
    (0..300).for_each(|_| _ = step(&mut server));
    let times: Vec<_> = (0..1800).map(|_| step(&mut server)).collect();
    let [calls, update] =
        [0, 1].map(|at| times.iter().map(|it| it[at]).sum::<f64>() / times.len() as f64);
    let worst = times.iter().map(|it| it[0] + it[1]).fold(0.0, f64::max);
    println!("  A server with {PLAYERS} players: {update:.2} ms an update and {calls:.2} in calls, at worst {worst:.1}");
    println!(
        "    {:.2?}",
        server.grass().stats().stage_times().filter(|it| !it.1.is_zero()).collect::<Vec<_>>()
    );
    let mut memory = Vec::new();
    for hour in 1..=200 {
        (0..120).for_each(|_| _ = step(&mut server));
        server.grass_mut().advance(3598.0).unwrap();
        memory.extend([1, 50, 100, 150, 200].contains(&hour).then(|| megabytes(&server).round()));
    }
    println!(
        "    MB over 200 hours: {memory:?}. A player is sent {:.0} bytes a second",
        sent as f32 / PLAYERS as f32 / (frame as f32 * STEP)
    );
}

/// A strip of tiles three wide, each a prefab with its terrain and the Wood, which are loaded one in a frame.
fn streaming(studio: &mut Studio) {
    let mut field = field_of(TILE / 2.0, biome(studio, "Wood"));
    *field.placement.is_tile = true;
    let prefab = model_of(|graph| {
        *field.surfaces = vec![props::terrain(graph, TILE / 2.0, 128).to_base()];
        props::scripted(graph, "Wood", Vector3::zeros(), field);
    });
    let mut scene = Scene::new();
    props::sun(&mut scene.graph);
    let camera = props::camera(&mut scene.graph, at(0.0, 1.7, 0.0), at(0.0, 1.7, 1.0));
    studio.show(scene);
    let (mut tiles, mut frames, mut memory, mut stored) =
        (VecDeque::new(), [(); 2].map(|()| Vec::new()), Vec::new(), 0);
    let (mut worst, mut steps) = (0.0, Vec::new());
    for row in -2..(100_000.0 / TILE) as i32 {
        let (feet, is_timed) = (at(0.0, 0.0, (row - 2) as f32 * TILE), (3..12).contains(&row));
        for column in -1..=1 {
            // The first rows are walked at 30 m/s, and the rest passed at once.
            for step in 0..if is_timed { 170 } else { 1 } {
                studio.place(
                    camera,
                    feet + at(0.0, 1.7, (column as f32 + 1.0 + step as f32 / 170.0) * TILE / 3.0),
                );
                let (place, start) =
                    (at(column as f32 * TILE, 0.0, row as f32 * TILE), Instant::now());
                if step == 0 {
                    tiles.push_back((
                        prefab
                            .begin_instantiation(studio.scene_mut())
                            .with_position(place)
                            .finish(),
                        place,
                    ));
                }
                let is_going = (step == 85 || !is_timed) && tiles.len() > 12;
                if let Some((node, place)) = is_going.then(|| tiles.pop_front()).flatten() {
                    studio.graph().remove_node(node);
                    stored += studio
                        .grass_mut()
                        .take_state(StateScope::Rect(GroundRect::around(place.xz(), TILE / 2.0)))
                        .unwrap()
                        .to_bytes()
                        .len();
                }
                let called = start.elapsed().as_secs_f64() * 1e3;
                studio.timed_frame();
                if is_timed {
                    let stats = studio.grass().stats();
                    let time = called + stats.cpu_time.as_secs_f64() * 1e3;
                    frames[usize::from(step >= 85)].push(time);
                    if time > worst {
                        let times =
                            stats.stage_times().map(|(name, it)| (name, it.as_secs_f64() * 1e3));
                        (worst, steps) = (time, times.chain([("calls", called)]).collect());
                    }
                }
            }
        }
        // The level's loading ends here.
        while row == 2 && studio.grass().stats().chunks_waiting > 0 {
            studio.timed_frame();
        }
        if row > 2 {
            let grass = studio.grass_mut();
            grass.cut(Cut::circle(feet + at(0.0, 0.0, TILE), 10.0)).unwrap();
            grass
                .plants_near(feet + at(0.0, 0.0, TILE), 20.0)
                .unwrap()
                .iter()
                .for_each(|it| _ = grass.remove_plant(it.field, it.id));
            studio.timed_frame();
        }
        memory.extend((row % 100 == 85).then(|| megabytes(studio).round()));
    }
    let [coming, going] = [0, 1].map(|it| frames[it].iter().copied().fold(0.0, f64::max));
    println!("  The grass's worst frame after a tile comes: {coming:.1} ms; goes: {going:.1} ms; median {:.1}", median(frames.concat()));
    println!("    The steps of the worst: {steps:.1?}");
    println!("    MB on a walk of 100 km: {memory:?}, with {} KB stored", stored / 1000);
}

pub fn main() {
    let Some(mut studio) = undrawn_studio("Lasting worlds") else { return };

    state(10_000, 1.0);
    state(100_000, 10.0);
    messages();
    crops(10_000.0);
    crops(100_000.0);
    server(&mut studio);
    streaming(&mut studio);
}
