//! A meadow, and actors that move through it.

use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    scene::node::Node,
};
use fyrox_grass::{GrassActor, GrassSample};
use grass_lab::{testing::*, Studio};

/// 20 m across, with 100 blades a m² and the default trails.
pub fn meadow() -> (Studio, Handle<Node>) {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(10.0, 40_000));
    (studio, node)
}

/// An actor that only treads: it makes no dent that could be taken for a trail.
pub fn treader(radius: f32) -> GrassActor {
    let mut actor = GrassActor::default();
    (*actor.radius, *actor.push_strength) = (radius, 0.0);
    actor
}

pub fn sample(studio: &Studio, x: f32, z: f32) -> GrassSample {
    studio.grass().sample(at(x, 0.0, z))
}

/// Adds an actor, and walks it in a straight line for one second.
pub fn cross(
    studio: &mut Studio,
    actor: GrassActor,
    from: Vector3<f32>,
    to: Vector3<f32>,
) -> Handle<Node> {
    let node = studio.add(from, actor);
    studio.walk(node, to, 1.0, 60.0);
    node
}
