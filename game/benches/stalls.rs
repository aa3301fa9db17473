//! Ordinary things that could stall a game, each at its usual size and at ten times it. Draws are
//! collected and not rasterised, which does not change the grass's own work.
//!
//! An argument chooses the cases whose names hold it.

mod common;

use common::*;
use fyrox::{
    core::{algebra::UnitQuaternion, color::Color, pool::Handle},
    graph::SceneGraph,
    material::{shader::ShaderResource, Material, MaterialResource},
    scene::{graph::Graph, node::Node, Scene},
};
use fyrox_grass::{Foliage2d, GrassArea, GrassField, GrassQuality, GrassStats, MinMax, Squishable};
use grass_lab::{median, props, testing::*, Studio, STEP};
use std::f32::consts::PI;

const FRAMES: u32 = 240;

/// What happens before each frame, which it is given the number of.
type Action = Box<dyn FnMut(&mut Studio, u32)>;

/// Builds a level at 1 or 10 times its size, and returns its action.
type Case = fn(&mut Graph, u32) -> Action;

const CASES: [(&str, Case); 31] = [
    ("2,000 far props in Keep Clear", |graph, times| kept_clear(graph, 2000 * times, 1, 10.0)),
    ("The same in eight fields", |graph, times| kept_clear(graph, 2000 * times, 8, 10.0)),
    ("The same among the plants", |graph, times| kept_clear(graph, 2000 * times, 8, 400.0)),
    ("The same, with one on the move", moving_prop),
    ("The same, with props spawned", |graph, times| spawned_props(graph, times, false)),
    ("The same, added to the lists", |graph, times| spawned_props(graph, times, true)),
    ("The same, on 1,000 floors, one rising", rising_floor),
    ("Animating a colour", |graph, times| {
        animated(graph, times, |field, share| field.colors.tip.r = (share * 255.0) as u8)
    }),
    ("Animating Height", |graph, times| {
        animated(graph, times, |field, share| *field.height = MinMax::new(0.1, 0.2 + share))
    }),
    ("Animating Curl", |graph, times| {
        animated(graph, times, |field, share| *field.growth.curl = 40.0 * share)
    }),
    ("Animating Count", |graph, times| {
        animated(graph, times, |field, share| *field.count = (5e5 + 5e5 * share) as u32)
    }),
    ("Turning round, 400 blades a m²", |graph, times| jumps(graph, times, 0.0, false)),
    ("Teleporting, 400 blades a m²", |graph, times| jumps(graph, times, 170.0, false)),
    ("The same, preloaded", |graph, times| jumps(graph, times, 170.0, true)),
    ("200 walkers' hour-long trails", long_trails),
    ("80 small fields", small_fields),
    ("5,000 Foliage2d sprites", |graph, times| {
        sprites(graph, 5000 * times);
        Box::new(|_, _| ())
    }),
    ("2,000 squishy bushes", bushes),
    ("Moving a field's ground", moving_ground),
    ("Setting a value in a material", custom_material),
    ("Area: none, for comparison", |graph, _| far_areas(graph, 0)),
    ("Area: 1,000 out of view", |graph, times| far_areas(graph, 1000 * times)),
    ("Area: dragging a 500 m road", dragged_road),
    ("Area: a cart, among 1,000", cart),
    ("Area: spawned, among 1,000", spawned_areas),
    ("Surface: a spinning planet", spinning_planet),
    ("Surface: 100 boulders", |graph, times| boulders(graph, times, false)),
    ("Surface: the same, one rolling", |graph, times| boulders(graph, times, true)),
    ("Surface: a moon comes", moon),
    ("Surface: 2,000 props, one moving", prop_on_a_planet),
    ("100,000 top-down plants", |graph, times| {
        let side = 50.0 * (times as f32).sqrt();
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), Foliage2d::top_down(side, side, 10.0));
        let (walker, camera) = (
            props::sprite(graph, at(0.0, 0.0, 0.0), [1.0; 2], Color::RED),
            props::flat_camera(graph, 8.0),
        );
        graph[walker].add_script(actor_of(0.5));
        graph.link_nodes(camera, walker);
        Box::new(move |studio, frame| studio.place(walker, at(frame as f32 * 0.06, 0.0, 0.0)))
    }),
];

fn eye_level(graph: &mut Graph) -> Handle<Node> {
    props::camera(graph, at(0.0, 1.7, -9.0), at(0.0, 0.0, 0.6))
}

fn add(graph: &mut Graph, field: GrassField) -> Handle<Node> {
    props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field)
}

fn kept_clear(graph: &mut Graph, count: u32, fields: u32, span: f32) -> Action {
    let away = at(0.0, 0.0, if span < 100.0 { 600.0 } else { 0.0 });
    let rock = |index| props::block(graph, "Rock", spread(index, 400.0) + away, at(1.5, 1.5, 1.5));
    let mut script = meadow(span, 100.0 / fields as f32);
    *script.rules.keep_clear = (0..count).map(rock).collect();
    for seed in 0..fields {
        *script.seed = seed;
        add(graph, script.clone());
    }
    eye_level(graph);
    Box::new(|_, _| ())
}

fn moving_prop(graph: &mut Graph, times: u32) -> Action {
    _ = kept_clear(graph, 2000 * times, 8, 400.0);
    let (cart, _) = graph.find_by_name_from_root("Rock").unwrap();
    Box::new(move |studio, frame| studio.place(cart, at(0.0, 0.0, frame as f32 * 0.06)))
}

fn fields_of(graph: &Graph) -> Vec<Handle<Node>> {
    graph.pair_iter().filter(|it| it.1.has_script::<GrassField>()).map(|it| it.0).collect()
}

/// Ten times a second one comes, and one goes. They hang under a listed node, or are listed themselves.
fn spawned_props(graph: &mut Graph, times: u32, edits_lists: bool) -> Action {
    _ = kept_clear(graph, 2000 * times, 8, 400.0);
    let (fields, mut last) = (fields_of(graph), None);
    let (parent, _) = graph.find_by_name_from_root("Rock").unwrap();
    graph[parent].local_transform_mut().set_position(at(0.0, 0.0, 0.0));
    Box::new(move |studio, frame| {
        if frame % 6 > 0 {
            return;
        }
        let rock = props::block(studio.graph(), "Rock", spread(frame, 20.0), at(1.5, 1.5, 1.5));
        let gone = last.replace(rock);
        gone.inspect(|it| studio.graph().remove_node(*it));
        if !edits_lists {
            return studio.graph().link_nodes(rock, parent);
        }
        for field in &fields {
            let list = &mut studio.field(*field).rules.keep_clear;
            list.retain(|it| Some(*it) != gone);
            list.push(rock);
        }
    })
}

fn rising_floor(graph: &mut Graph, times: u32) -> Action {
    _ = kept_clear(graph, 2000 * times, 8, 400.0);
    let across = (1000 * times).isqrt() + 1;
    let side = 800.0 / across as f32;
    let place = move |it: u32, y| {
        let along = |steps: u32| (steps as f32 - (across / 2) as f32) * side;
        at(along(it % across), y, along(it / across))
    };
    let floor = |it| props::ground(graph, place(it, 0.0), side / 2.0, Color::GREEN);
    let floors: Vec<_> = (0..across * across).map(floor).collect();
    for field in fields_of(graph) {
        *graph[field].try_get_script_mut::<GrassField>().unwrap().surfaces = floors.clone();
    }
    let lift = (across + 1) * (across / 2);
    Box::new(move |studio, frame| {
        studio.place(floors[lift as usize], place(lift, frame as f32 * 0.004))
    })
}

fn bushes(graph: &mut Graph, times: u32) -> Action {
    for index in 0..2000 * times {
        let bush = props::ball(graph, spread(index, 200.0 * (times as f32).sqrt()), 1.0, 8);
        graph[bush].add_script(Squishable::default());
    }
    let walker = props::scripted(graph, "Walker", at(0.0, 0.0, 0.0), actor_of(0.5));
    eye_level(graph);
    Box::new(move |studio, frame| studio.place(walker, at(0.0, 0.0, frame as f32 * 0.06)))
}

/// Ten times the size is ten times the density.
fn animated(graph: &mut Graph, times: u32, change: fn(&mut GrassField, f32)) -> Action {
    let field = add(graph, field(50.0 / (times as f32).sqrt(), 1_000_000));
    eye_level(graph);
    Box::new(move |studio, frame| change(studio.field(field), frame as f32 / FRAMES as f32))
}

/// Every four seconds the camera turns round, and moves on by this many metres.
fn jumps(graph: &mut Graph, times: u32, metres: f32, preloads: bool) -> Action {
    add(graph, meadow(400.0, 400.0 * times as f32));
    let camera = eye_level(graph);
    Box::new(move |studio, frame| {
        let (jumps, place) = (frame / 80, |jumps: u32| at(jumps as f32 * metres - 200.0, 1.7, 0.0));
        if frame % 80 == 0 {
            // Long enough for all that is out of view to be dropped, or preloaded.
            for _ in 0..if frame > 0 { 240 } else { 0 } {
                studio.update(STEP);
                studio.collect();
            }
            let turn = UnitQuaternion::from_euler_angles(0.17, PI * jumps as f32, 0.0);
            studio.graph()[camera]
                .local_transform_mut()
                .set_position(place(jumps))
                .set_rotation(turn);
            studio.grass_mut().preload(&[place(jumps + 1)][..preloads.into()]).unwrap();
        }
    })
}

/// Each frame follows a second of the game.
fn long_trails(graph: &mut Graph, times: u32) -> Action {
    let mut script = meadow(500.0, 100.0);
    *script.trails.recovery_time = 3600.0;
    add(graph, script);
    eye_level(graph);
    let walker = |index| props::scripted(graph, "Walker", spread(index, 250.0), actor_of(0.5));
    let walkers: Vec<_> = (0..200 * times).map(walker).collect();
    Box::new(move |studio, frame| {
        for step in 0..60 {
            let turned = (60 * frame + step) as f32 * STEP * 3.0 / 120.0;
            for (walker, index) in walkers.iter().zip(0..) {
                let (sin, cos) = (index as f32 + turned).sin_cos();
                studio.place(*walker, spread(index, 350.0) + at(sin, 0.0, cos) * 120.0);
            }
            if step < 59 {
                studio.update(STEP);
            }
        }
    })
}

fn small_fields(graph: &mut Graph, times: u32) -> Action {
    for index in 0..80 * times {
        let place = if index == 0 {
            at(0.0, 0.0, 0.0)
        } else {
            spread(index, 500.0 * (times as f32).sqrt())
        };
        props::scripted(graph, "Field", place, meadow(5.0, 100.0));
    }
    eye_level(graph);
    Box::new(|_, _| ())
}

fn moving_ground(graph: &mut Graph, times: u32) -> Action {
    let ground = props::ground(graph, at(0.0, 0.0, 0.0), 50.0, Color::GREEN);
    let mut script = meadow(50.0, 100.0 * times as f32);
    *script.surfaces = vec![ground];
    add(graph, script);
    eye_level(graph);
    Box::new(move |studio, frame| studio.place(ground, at(0.0, frame as f32 * -0.004, 0.0)))
}

fn custom_material(graph: &mut Graph, times: u32) -> Action {
    let shader =
        fyrox_grass::parse_shader(include_str!("../tests/fixtures/format-1/custom.shader"))
            .unwrap();
    let material =
        MaterialResource::new_embedded(Material::from_shader(ShaderResource::new_embedded(shader)));
    let mut script = meadow(50.0, 100.0 * times as f32);
    *script.material = material.clone();
    add(graph, script);
    eye_level(graph);
    Box::new(move |_, _| material.data_ref().set_property("near", Color::RED))
}

/// They are on the field, behind the camera.
fn far_areas(graph: &mut Graph, count: u32) -> Action {
    add(graph, meadow(2500.0, 50.0));
    (0..count).for_each(|it| {
        _ = props::scripted(
            graph,
            "Plot",
            spread(it, 400.0) - at(0.0, 0.0, 500.0),
            GrassArea::default(),
        )
    });
    eye_level(graph);
    Box::new(|_, _| ())
}

fn dragged_road(graph: &mut Graph, times: u32) -> Action {
    _ = far_areas(graph, 0);
    let points =
        (0..=50 * times).map(|it| at(3.0 * (it as f32).sin(), 0.0, 10.0 * it as f32 - 250.0));
    let road = props::scripted(graph, "Road", at(0.0, 0.0, 0.0), GrassArea::path(points, 3.0));
    Box::new(move |studio, frame| {
        studio.script::<GrassArea>(road).points[26].position.x = 5.0 * (frame as f32 / 20.0).sin()
    })
}

fn cart(graph: &mut Graph, times: u32) -> Action {
    _ = far_areas(graph, 1000 * times);
    let cart = props::scripted(graph, "Cart", at(0.0, 0.0, 0.0), GrassArea::default());
    Box::new(move |studio, frame| studio.place(cart, at(0.0, 0.0, frame as f32 * 0.06)))
}

/// Ten times a second one comes, and one goes.
fn spawned_areas(graph: &mut Graph, times: u32) -> Action {
    _ = far_areas(graph, 1000 * times);
    let mut last = None;
    Box::new(move |studio, frame| {
        if frame % 6 == 0 {
            let area =
                props::scripted(studio.graph(), "Plot", spread(frame, 20.0), GrassArea::default());
            last.replace(area).inspect(|it| studio.graph().remove_node(*it));
        }
    })
}

/// The camera rides on it. Ten times the size is ten times the triangles. Returns it, and its field.
fn planet(graph: &mut Graph, times: u32) -> [Handle<Node>; 2] {
    let ball =
        props::ball(graph, at(0.0, 0.0, 0.0), 500.0, (128.0 * (times as f32).sqrt()) as usize);
    let field = add(graph, covering(ball, 100.0));
    let camera = props::camera(graph, at(0.0, 501.7, -9.0), at(0.0, 500.0, 0.6));
    graph.link_nodes(camera, ball);
    [ball, field]
}

/// It is a new surface of the planet's field.
fn moon(graph: &mut Graph, times: u32) -> Action {
    let [_, field] = planet(graph, times);
    Box::new(move |studio, frame| {
        if frame == 100 {
            let moon = props::ball(studio.graph(), at(0.0, 520.0, 50.0), 5.0, 16);
            studio.field(field).surfaces.push(moon);
        }
    })
}

fn prop_on_a_planet(graph: &mut Graph, times: u32) -> Action {
    let [_, field] = planet(graph, 1);
    let on_ground = |it| (spread(it, 400.0) + at(0.0, 500.0, 0.0)).normalize() * 500.0;
    let rock = |it| props::block(graph, "Rock", on_ground(it), at(1.5, 1.5, 1.5));
    let rocks: Vec<_> = (0..2000 * times).map(rock).collect();
    let cart = rocks[0];
    *graph[field].try_get_script_mut::<GrassField>().unwrap().rules.keep_clear = rocks;
    Box::new(move |studio, frame| studio.place(cart, at(0.0, 500.0, frame as f32 * 0.06)))
}

fn spinning_planet(graph: &mut Graph, times: u32) -> Action {
    let [ball, _] = planet(graph, times);
    Box::new(move |studio, frame| {
        _ = studio.graph()[ball].local_transform_mut().set_rotation(
            UnitQuaternion::from_euler_angles(0.01 * frame as f32, 0.02 * frame as f32, 0.0),
        )
    })
}

fn boulders(graph: &mut Graph, times: u32, rolls: bool) -> Action {
    let rocks: Vec<_> = (0..100 * times)
        .map(|it| props::ball(graph, spread(it, 50.0 * (times as f32).sqrt()), 1.0, 16))
        .collect();
    let mut moss = covering(rocks[0], 400.0);
    let rolling = rolls.then_some(rocks[1]);
    *moss.surfaces = rocks;
    add(graph, moss);
    eye_level(graph);
    Box::new(move |studio, frame| {
        rolling.inspect(|it| studio.place(*it, at(0.0, 0.0, frame as f32 * 0.06)));
    })
}

fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let wanted = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    let mut studio = Studio::headless().unwrap();
    studio.scatter_budget = GrassQuality::default().scatter_budget;
    println!(
        "{:<38} {:>5} {:>9} {:>9} {:>9} {:>8}  dearest step of the worst",
        "grass_cpu_ms", "size", "start", "median", "worst", "most MB"
    );
    for (name, case) in CASES.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        for times in [1, 10] {
            let mut scene = Scene::new();
            let mut action = case(&mut scene.graph, times);
            studio.show(scene);
            let (mut frames, mut bytes) = (Vec::new(), 0);
            let first_update = studio.grass().stats().cpu_time.as_secs_f64() * 1e3;
            let mut calm_until = FRAMES;
            for frame in 0.. {
                // A case goes on until its surface has been taken up, and its plants have had a second.
                if frame < FRAMES {
                    action(&mut studio, frame);
                } else if frame >= calm_until {
                    break;
                }
                studio.update(STEP);
                studio.collect();
                let stats = studio.grass().stats();
                bytes = bytes.max(stats.bytes);
                if stats.surface_progress.is_some() {
                    calm_until = FRAMES.max(frame + 60);
                }
                frames.push(stats);
            }
            let milliseconds = |frame: &GrassStats| frame.cpu_time.as_secs_f64() * 1e3;
            let worst = frames[1..].iter().max_by_key(|it| it.cpu_time).unwrap();
            let (step, time) = worst.stage_times().max_by_key(|it| it.1).unwrap();
            let (start, worst) = (first_update + milliseconds(&frames[0]), milliseconds(worst));
            let median = median(frames[..FRAMES as usize].iter().map(milliseconds).collect());
            let megabytes = bytes as f64 / 1e6;
            println!(
                "{name:<38} {times:>4}x {start:>9.2} {median:>9.2} {worst:>9.2} {megabytes:>8.1}  \
                 {step}, {time:.1?}"
            );
        }
    }
}
