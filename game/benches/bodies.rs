//! Times the engine's whole update, physics included, with bodies in 4 km² of the Wood.

mod common;

use common::spread;
use fyrox::{
    core::{algebra::Vector3, log::Log},
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::Graph,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        transform::TransformBuilder,
        Scene,
    },
};
use fyrox_grass::{GrassActor, GrassPreset, PlantCollider};
use grass_lab::{median, props, testing::*, Studio, STEP};
use std::time::Instant;

/// How many bodies, their speed, and the player's.
const CASES: [(&str, u32, f32, f32); 6] = [
    ("A player who stands", 0, 0.0, 0.0),
    ("A player at 30 m/s", 0, 0.0, 30.0),
    ("2,000 sleeping crates", 2000, 0.0, 0.0),
    ("500 moving bodies", 500, 5.0, 0.0),
    ("5,000 moving bodies", 5000, 5.0, 0.0),
    ("20 bullets at 300 m/s", 20, 300.0, 0.0),
];

fn body(graph: &mut Graph, shape: ColliderShape, position: Vector3<f32>) -> RigidBodyBuilder {
    let collider = ColliderBuilder::new(BaseBuilder::new())
        .with_shape(shape)
        .with_restitution(1.0)
        .build(graph);
    let transform = TransformBuilder::new().with_local_position(position).build();
    RigidBodyBuilder::new(BaseBuilder::new().with_child(collider).with_local_transform(transform))
        .with_gravity_scale(0.0)
}

/// The median and the worst update, the median that `stats()` gives for colliders, and their number.
fn measure((count, speed, pace): (u32, f32, f32), has_trunks: bool) -> (f64, f64, f64, usize) {
    let (mut studio, mut scene) = (Studio::empty(), Scene::new());
    let (_, wood) = GrassPreset::built_in_biomes().find(|it| it.0 == "Wood").unwrap();
    let mut field = wood.to_field(&studio.engine.resource_manager).unwrap();
    *field.span = 1000.0;
    for species in field.species.iter_mut().filter(|_| !has_trunks) {
        *species.mesh.collider = PlantCollider::None;
    }
    let graph = &mut scene.graph;
    props::scripted(graph, "Wood", Vector3::zeros(), field);
    let player = props::scripted(graph, "Player", Vector3::zeros(), GrassActor::default());
    body(graph, ColliderShape::cuboid(1000.0, 1.0, 1000.0), at(0.0, -1.0, 0.0))
        .with_body_type(RigidBodyType::Static)
        .build(graph);
    for index in 0..count {
        let place =
            spread(index + 1, if speed > 100.0 { 300.0 } else { 950.0 }) + at(0.0, 1.0, 0.0);
        let (sin, cos) = (index as f32).sin_cos();
        body(graph, ColliderShape::ball(0.3), place)
            .with_lin_vel(at(sin, 0.0, cos) * speed)
            .with_ccd_enabled(speed > 100.0)
            .build(graph);
    }
    studio.show(scene);
    studio.run(if speed > 100.0 { 0.1 } else { 6.0 });

    let (mut times, mut own) = (Vec::new(), Vec::new());
    for step in 0..if speed > 100.0 { 120 } else { 360 } {
        studio.place(player, at(pace * STEP * step as f32, 0.0, 0.0));
        let start = Instant::now();
        studio.update(STEP);
        times.push(start.elapsed().as_secs_f64() * 1e3);
        let stages = studio.grass().stats().stage_times().collect::<Vec<_>>();
        own.extend(stages.iter().find(|it| it.0 == "colliders").map(|it| it.1.as_secs_f64() * 1e3));
    }
    let worst = times.iter().copied().fold(0.0, f64::max);
    (median(times), worst, median(own), studio.grass().stats().colliders)
}

fn main() {
    Log::set_log_info(false);
    println!("| Update, ms | With no trunks | Median | Worst | `colliders` step | Colliders |");
    for (name, count, speed, pace) in CASES {
        let [(bare, ..), (usual, worst, own, colliders)] =
            [false, true].map(|it| measure((count, speed, pace), it));
        println!("| {name} | {bare:.2} | {usual:.2} | {worst:.1} | {own:.2} | {colliders} |");
    }
}
