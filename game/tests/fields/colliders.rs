//! A standing trunk is solid for all that could reach it, and a felled one for nothing.

use crate::wood::*;
use fyrox::{
    core::{
        algebra::{Isometry3, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        graph::physics::QueryFilter,
        node::Node,
        rigidbody::{RigidBody, RigidBodyBuilder},
        transform::TransformBuilder,
    },
};
use fyrox_grass::{ColliderRegion, Cut, GrassActor, ModelPlant, Paintable};
use grass_lab::{props, testing::*, Studio};
use parry3d::shape::Ball;

const OAKS: (&str, &str) = ("Oak", "density: 0.03, spacing: 4");

fn add_body(
    studio: &mut Studio,
    shape: ColliderShape,
    position: Vector3<f32>,
    speed: f32,
) -> Handle<RigidBody> {
    let collider = ColliderBuilder::new(BaseBuilder::new()).with_shape(shape).build(studio.graph());
    let transform = TransformBuilder::new().with_local_position(position).build();
    RigidBodyBuilder::new(BaseBuilder::new().with_child(collider).with_local_transform(transform))
        .with_gravity_scale(0.0)
        .with_ccd_enabled(true)
        .with_lin_vel(at(speed, 0.0, 0.0))
        .build(studio.graph())
}

/// 4 km², with a player at its middle.
fn large_wood() -> (Studio, [Handle<Node>; 2]) {
    let (mut studio, node) = grow_wood(1000.0, &[OAKS]);
    let player = studio.add(at(0.0, 0.0, 0.0), GrassActor::default());
    studio.run(0.1);
    (studio, [node, player])
}

fn stops_a_ball(studio: &Studio, tree: &ModelPlant) -> bool {
    let (graph, start) = (&studio.scene().graph, tree.root + at(-1.5, 1.0, 0.0));
    let start = Isometry3::translation(start.x, start.y, start.z);
    graph
        .physics
        .cast_shape(
            graph,
            &Ball::new(0.2),
            &start,
            &Vector3::x(),
            2.0,
            true,
            QueryFilter::default(),
        )
        .is_some()
}

#[test]
fn a_felled_trunk_stops_no_kind_of_query() {
    let (mut studio, [node, _]) = large_wood();
    let tree = nearest_to(&studio, at(0.0, 0.0, 0.0));
    assert!(stops_a_ball(&studio, &tree) && is_solid(&studio, &tree));
    studio.grass_mut().remove_plant(node, tree.id).unwrap();
    studio.update(0.02);
    assert!(!stops_a_ball(&studio, &tree) && !is_solid(&studio, &tree));
    studio.grass_mut().restore_plant(node, tree.id);
    studio.update(0.02);
    assert!(stops_a_ball(&studio, &tree));

    studio.field(node).clear();
    studio.run(0.05);
    assert!(!stops_a_ball(&studio, &tree) && studio.grass().stats().colliders == 0);
}

#[test]
fn a_ray_hits_trunks_far_from_the_player_or_a_camera_with_no_call() {
    let (mut studio, [_, player]) = large_wood();
    let are_solid = |studio: &Studio, x: f32| {
        [30.0, 100.0, 200.0].map(|z| is_solid(studio, &nearest_to(studio, at(x, 0.0, z))))
    };
    assert_eq!(are_solid(&studio, 0.0), [true; 3]);

    props::camera(studio.graph(), at(-700.0, 2.0, 0.0), at(0.0, 0.0, 0.0));
    studio.place(player, at(700.0, 0.0, 0.0));
    studio.run(0.04);
    assert!(are_solid(&studio, 700.0)[0] && are_solid(&studio, -700.0)[0]);
    studio.run(2.5);
    assert_eq!([-700.0, 0.0].map(|x| are_solid(&studio, x)), [[true; 3], [false; 3]]);
    assert!(are_solid(&studio, 700.0)[0]);

    let far = nearest_to(&studio, at(0.0, 0.0, 900.0));
    studio.grass_mut().keep_colliders(&[ColliderRegion::ball(far.root, 5.0)]).unwrap();
    studio.run(3.0);
    assert!(is_solid(&studio, &far));
}

#[test]
fn sleeping_crates_need_no_trunks_and_take_none_from_a_runner() {
    let (mut studio, _) = large_wood();
    let alone = studio.grass().stats().colliders;
    for index in 0..2000 {
        let [x, z] =
            [0.754_877_7, 0.569_840_3].map(|step| (index as f32 * step).fract() * 2000.0 - 1000.0);
        add_body(&mut studio, ColliderShape::cuboid(0.4, 0.4, 0.4), at(x, 30.0, z), 0.0);
    }
    studio.run(5.0);
    assert_eq!(studio.grass().stats().colliders, alone);

    let tree = nearest_to(&studio, at(900.0, 0.0, 900.0));
    let runner =
        add_body(&mut studio, ColliderShape::ball(0.3), tree.root + at(-2.0, 1.0, 0.0), 6.0);
    studio.run(1.0);
    assert!(studio.graph()[runner].global_position().x < tree.root.x);
}

#[test]
fn a_new_bullet_and_a_wide_vehicle_hit_trunks_that_nobody_sees() {
    let (mut studio, _) = large_wood();
    let tree = nearest_to(&studio, at(900.0, 0.0, 0.0));
    let bullet =
        add_body(&mut studio, ColliderShape::ball(0.02), tree.root + at(-7.0, 1.0, 0.0), 300.0);
    studio.run(0.05);
    assert!(studio.graph()[bullet].global_position().x < tree.root.x);

    let tree = nearest_to(&studio, at(-900.0, 0.0, 0.0));
    add_body(
        &mut studio,
        ColliderShape::cuboid(1.0, 1.0, 40.0),
        tree.root + at(0.0, 50.0, 39.0),
        1.0,
    );
    studio.run(0.02);
    assert!(is_solid(&studio, &tree));
}

#[test]
fn trunks_go_with_a_field_that_moves_and_turns_right_round() {
    let (mut studio, node) = grow_wood(20.0, &[OAKS]);
    for step in 1..=48 {
        let transform = studio.graph()[node].local_transform_mut();
        transform
            .set_position(at((step % 4) as f32, 0.0, 0.0))
            .set_rotation(turn((step / 2 * 15) as f32));
        studio.run(0.04);
        assert!(standing(&mut studio).iter().all(|it| is_solid(&studio, it)), "step {step}");
    }
    set_enabled(&mut studio, node, false);
    studio.run(0.04);
    assert_eq!(studio.grass().stats().colliders, 0);
}

#[test]
fn a_solid_hedge_is_walked_over_while_it_is_cut() {
    let (mut studio, _) =
        grow_wood(10.0, &[("Bush", "density: 0.02, spacing: 4, mesh: (collider: Crown)")]);
    let bush = standing(&mut studio).remove(0);
    let mut is_solid_after = |seconds: f32, cuts: bool| {
        if cuts {
            studio.grass_mut().cut(Cut::circle(bush.root, 0.5)).unwrap();
        }
        studio.update(seconds);
        studio.run(0.3);
        is_solid_at(&studio, bush.root + at(bush.solid_radius - 0.4, 0.05, 0.0))
    };
    assert_eq!(
        [(0.0, false), (0.0, true), (31.0, false)].map(|it| is_solid_after(it.0, it.1)),
        [true, false, true]
    );
}

#[test]
fn a_crowd_dense_rocks_and_a_shifted_origin_take_no_trunks_from_the_view() {
    let rocks = ("Bush", "density: 1, mesh: (collider: Crown)");
    let (mut studio, _) = grow_wood(1000.0, &[OAKS, rocks]);
    props::camera(studio.graph(), at(0.0, 2.0, 0.0), at(0.0, 0.0, 1.0));
    for index in 0..100u8 {
        let [x, z] = [index % 10, index / 10].map(|it| f32::from(it) * 200.0 - 900.0);
        studio.add(at(x, 0.0, z), GrassActor::default());
    }
    let are_solid = |studio: &Studio, x: f32| {
        let near = studio.grass().plants_near(at(x, 0.0, 0.0), 30.0).unwrap();
        near.len() > 100 && near.iter().filter(|it| it.name == "Oak").all(|it| is_solid(studio, it))
    };
    studio.run(8.0);
    assert!(are_solid(&studio, 90.0));

    let (offset, root) = (at(5000.0, 0.0, 0.0), studio.graph().root());
    for node in studio.graph()[root].children().to_vec() {
        studio.graph()[node].local_transform_mut().offset(offset);
    }
    studio.grass_mut().shift_origin(offset).unwrap();
    studio.run(0.04);
    assert!(are_solid(&studio, 5090.0));
}

#[test]
fn a_kinematic_body_has_trunks_after_standing_still() {
    let (mut studio, _) = large_wood();
    let tree = nearest_to(&studio, at(900.0, 0.0, 0.0));
    let body = add_body(&mut studio, ColliderShape::ball(0.1), tree.root + at(1.0, 1.0, 0.0), 0.0);
    studio.graph()[body]
        .set_body_type(fyrox::scene::rigidbody::RigidBodyType::KinematicPositionBased);
    studio.run(6.0);
    assert!(is_solid(&studio, &tree));
}
