//! The characters, with their scripts.

use crate::props::{placed, Props};
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        color::Color,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        camera::CameraBuilder,
        graph::Graph,
        light::{point::PointLightBuilder, BaseLightBuilder},
        node::Node,
    },
};
use fyrox_grass::GrassActor;
use grass_demo::{Daylight, FollowCamera, Guard, Player};

/// `coat` is 0xRRGGBB.
pub fn add_actor(
    graph: &mut Graph,
    props: &mut Props,
    name: &str,
    place: Vector3<f32>,
    coat: u32,
) -> Handle<Node> {
    let [_, r, g, b] = coat.to_be_bytes();
    let node = props.add_character(graph, name, place, Color::opaque(r, g, b));
    let mut actor = GrassActor::default();
    *actor.radius = 0.85;
    graph[node].add_script(actor);
    node
}

/// With its camera, which starts at this pitch and yaw in radians.
pub fn add_player(
    graph: &mut Graph,
    props: &mut Props,
    place: Vector3<f32>,
    [pitch, yaw]: [f32; 2],
) -> Handle<Node> {
    let player = add_actor(graph, props, "Player", place, 0xCE3E2C);
    let scythe = props.add_scythe(graph, player);
    let mut blade = GrassActor::default();
    (*blade.radius, *blade.length, *blade.axis) = (0.12, 1.1, Vector3::z());
    (*blade.offset, *blade.push_strength, *blade.weight) = (Vector3::new(0.0, 0.2, 0.85), 0.0, 0.0);
    *blade.landing_ring = 0.0;
    graph[scythe].add_script(blade);

    let mut follow = FollowCamera::default();
    *follow.target = player;
    let rotation = UnitQuaternion::from_euler_angles(pitch, yaw, 0.0);
    let eye = place + Vector3::y() * *follow.height - rotation * Vector3::z() * *follow.distance;
    let lens = follow.projection();
    let camera = CameraBuilder::new(placed("Camera", eye).with_script(follow))
        .with_projection(lens)
        .build(graph);
    add_lantern(graph, props, player);
    graph[camera].local_transform_mut().set_rotation(rotation);
    let mut controls = Player::default();
    (*controls.camera, *controls.scythe) = (camera.to_base(), scythe);
    graph[player].add_script(controls);
    player
}

/// It is hidden until night.
fn add_lantern(graph: &mut Graph, props: &mut Props, player: Handle<Node>) {
    let base = placed(Daylight::LANTERN, Vector3::new(0.45, 0.75, 0.4)).with_visibility(false);
    let light = BaseLightBuilder::new(base)
        .with_color(Color::opaque(255, 190, 110))
        .with_intensity(3.0)
        .with_scatter_enabled(false);
    let lantern = PointLightBuilder::new(light).with_radius(7.0).build(graph).to_base();
    props.add_flame(graph, lantern);
    graph.link_nodes(lantern, player);
}

pub fn add_guard(graph: &mut Graph, props: &mut Props, place: Vector3<f32>, target: Handle<Node>) {
    let node = add_actor(graph, props, "Guard", place, 0x2A2E38);
    let mut guard = Guard::default();
    (*guard.target, *guard.alarm) = (target, props.add_alarm(graph, node));
    graph[node].add_script(guard);
}
