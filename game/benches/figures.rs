//! Holds what `stats()` says against the allocator, the GPU's own count and the clock.

mod common;

use common::*;
use fyrox::{
    core::{algebra::Matrix4, color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, mesh::surface::SurfaceData, node::Node, Scene},
};
use fyrox_grass::{Foliage2d, Squishable};
use grass_lab::{median, props, testing::*, Studio, STEP};
use stats_alloc::{StatsAlloc, INSTRUMENTED_SYSTEM};
use std::{alloc::System, process::Command, time::Instant};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Builds a level, and returns its walkers.
type Case = fn(&mut Graph) -> Vec<Handle<Node>>;

const CASES: [(&str, Case); 6] = [
    ("A meadow", |graph| walked_meadow(graph, 1)),
    ("1,000 walkers", |graph| walked_meadow(graph, 1000)),
    ("A terrain with rocks", |graph| {
        let mut script = meadow(200.0, 100.0);
        *script.surfaces = vec![hills(graph, 200.0)];
        let rock = |index| props::block(graph, "Rock", spread(index, 200.0), at(2.0, 4.0, 2.0));
        *script.rules.keep_clear = (0..500).map(rock).collect();
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), script);
        props::camera(graph, at(0.0, 3.0, -45.0), at(0.0, 0.0, -35.0));
        Vec::new()
    }),
    ("5,000 sprites", |graph| {
        sprites(graph, 5000);
        Vec::new()
    }),
    ("A strip", |graph| {
        // It copies its own sprite, so that no picture is uploaded for it.
        let sprite = props::sprite(graph, at(0.0, 0.0, 0.0), [1.0, 1.0], Color::GREEN);
        graph[sprite].add_script(Foliage2d::strip(50.0, 10_000));
        props::flat_camera(graph, 20.0);
        Vec::new()
    }),
    ("300 squishy bushes", |graph| {
        for index in 0..300 {
            let ball = SurfaceData::make_sphere(16, 16, 1.0, &Matrix4::identity());
            let bush = props::mesh(graph, "Bush", spread(index + 7, 20.0), ball, Color::GREEN);
            graph[bush].add_script(Squishable::default());
        }
        props::camera(graph, at(0.0, 30.0, -30.0), at(0.0, 0.0, 0.0));
        walkers(graph, 50, 20.0)
    }),
];

fn walkers(graph: &mut Graph, count: u32, span: f32) -> Vec<Handle<Node>> {
    (0..count)
        .map(|index| props::scripted(graph, "Walker", spread(index, span), actor_of(1.0)))
        .collect()
}

fn walked_meadow(graph: &mut Graph, count: u32) -> Vec<Handle<Node>> {
    props::scripted(graph, "Field", at(0.0, 0.0, 0.0), meadow(50.0, 100.0));
    props::camera(graph, at(0.0, 1.7, -45.0), at(0.0, 0.0, -35.0));
    walkers(graph, count, 50.0)
}

fn heap_bytes() -> usize {
    HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated
}

fn gpu_bytes(studio: &mut Studio) -> usize {
    let usage = studio.renderer().graphics_server().memory_usage();
    usage.textures + usage.buffers
}

/// Returns the seconds of an update and the collection of its draws.
fn frame(studio: &mut Studio, walkers: &[Handle<Node>], has_grass: bool) -> f64 {
    let node = studio.grass().handle();
    studio.graph()[node].set_enabled(has_grass);
    for walker in walkers {
        studio.graph()[*walker].local_transform_mut().offset(at(0.02, 0.0, 0.01));
    }
    let start = Instant::now();
    studio.update(STEP);
    studio.collect();
    start.elapsed().as_secs_f64()
}

fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let case = std::env::args()
        .nth(1)
        .and_then(|wanted| CASES.into_iter().find(|(name, _)| *name == wanted));
    if let Some((name, case)) = case {
        return measure(name, case);
    }
    println!(
        "{:<22} {:>10} {:>10} {:>10} {:>10}",
        "", "stats, MB", "held, MB", "stats, ms", "clock, ms"
    );
    // The engine frees what an earlier scene had on the GPU when it likes, so each gets a process.
    for (name, _) in CASES {
        assert!(Command::new(std::env::current_exe().unwrap())
            .arg(name)
            .status()
            .unwrap()
            .success());
    }
}

fn measure(name: &str, case: Case) {
    let (mut studio, mut scene) = (Studio::open([160, 90]).unwrap(), Scene::new());
    let walkers = case(&mut scene.graph);
    studio.show(scene);
    frame(&mut studio, &walkers, false);
    studio.draw().unwrap();
    let gpu_before = gpu_bytes(&mut studio);
    let (mut clock, mut told) = (Vec::new(), Vec::new());
    for round in 0..151 {
        let without = frame(&mut studio, &walkers, false);
        clock.push((frame(&mut studio, &walkers, true) - without) * 1e3);
        told.push(studio.grass().stats().cpu_time.as_secs_f64() * 1e3);
        if round % 10 == 0 {
            studio.draw().unwrap();
        }
    }
    studio.draw().unwrap();
    let (bytes, node) = (studio.grass().stats().bytes, studio.grass().handle());
    let (gpu, heap) = (gpu_bytes(&mut studio).saturating_sub(gpu_before), heap_bytes());
    studio.graph().remove_node(node);
    let [bytes, held] = [bytes, heap - heap_bytes() + gpu].map(|it| it as f64 / 1e6);
    println!(
        "{name:<22} {bytes:>10.2} {held:>10.2} {:>10.3} {:>10.3}",
        median(told),
        median(clock)
    );
}
