//! The room that model plants take up, and what a game can do with them.

use crate::wood::{grow_wood, standing};
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        collider::{Collider, ColliderBuilder, ColliderShape},
        graph::physics::RayCastOptions,
        node::Node,
        rigidbody::RigidBodyBuilder,
    },
};
use fyrox_grass::{
    ColliderRegion, Cut, GrassActor, GrassScene, ModelPlant, PlantCollider, PlantFilter, Species,
};
use grass_lab::{models::*, props, testing::*, Studio};
use std::fs;

pub fn trees() -> Species {
    species_of(model_of(|graph| _ = tree(graph, at(0.0, 0.0, 0.0), 9.0, 200)))
}

fn bushes() -> Species {
    let model = model_of(|graph| _ = cone(graph, "Bush", at(0.0, 0.0, 0.0), 1.5, Color::GREEN));
    let mut species = species_of(model).copy_named("Bush");
    *species.density = 0.05;
    species
}

fn wood(span: f32, species: Species) -> (Studio, Handle<Node>) {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field_of(span, [species]));
    (studio, node)
}

fn nearest(studio: &Studio, x: f32) -> ModelPlant {
    studio.grass().plants_near(at(x, 0.0, 0.0), 30.0).unwrap().remove(0)
}

/// How far from a plant's stem a level ray is stopped.
fn solid_radius(studio: &Studio, plant: &ModelPlant) -> Option<f32> {
    let (mut hits, graph) = (Vec::new(), &studio.scene().graph);
    let ray = RayCastOptions {
        ray_origin: (plant.root + at(-2.0, 0.5, 0.0)).into(),
        ray_direction: Vector3::x(),
        max_len: 2.0,
        groups: Default::default(),
        sort_results: true,
    };
    graph.physics.cast_ray(ray, &mut hits);
    let hit = hits.first()?;
    assert!(graph.try_get_of_type::<Collider>(hit.collider.to_base()).is_ok());
    Some(2.0 - hit.toi)
}

#[test]
fn trees_keep_apart_and_keep_shorter_species_from_under_them() {
    let (mut tall, mut grass) = (trees(), Species::named("Grass"));
    (*tall.density, *tall.spacing, *grass.density) = (0.1, 8.0, 10.0);
    let (mut studio, id) = (Studio::empty(), tall.id());
    let node = studio.add(at(0.0, 0.0, 0.0), field_of(30.0, [grass, tall]));
    let split = |studio: &mut Studio| -> (Vec<_>, Vec<_>) {
        studio.blades(node).into_iter().partition(|it| it.species == id)
    };
    let (trees, everywhere) = split(&mut studio);
    assert!(trees.len() > 15);
    assert!(trees.iter().all(|it| count_near(&trees, [it.root.x, it.root.z], 7.99) == 1));

    *studio.field(node).species[1].mesh.clearing = 1.0;
    let (same, grass) = split(&mut studio);
    assert!(trees.iter().all(|it| count_near(&grass, [it.root.x, it.root.z], 1.2) == 0));
    assert!(same == trees && grass.len() > everywhere.len() * 3 / 4);
    *studio.field(node).species[1].mesh.clearing = 0.0;
    assert!(split(&mut studio).1 == everywhere);
}

#[test]
fn no_crown_grows_into_a_wall_that_is_kept_clear_but_one_may_hang_over_a_fence() {
    let mut dense = trees();
    (*dense.density, *dense.spacing) = (0.5, 0.0);
    let gap_beside = |height: f32| {
        let (mut studio, node) = wood(20.0, dense.clone());
        let size = at(2.0, height, 60.0);
        let wall = props::block(studio.graph(), "Wall", at(0.0, height / 2.0, 0.0), size);
        *studio.field(node).rules.keep_clear = vec![wall];
        studio.blades(node).iter().map(|it| it.root.x.abs() - 1.0).fold(f32::MAX, f32::min)
    };
    let gaps = [gap_beside(12.0), gap_beside(1.0)];
    assert!((2.0..4.5).contains(&gaps[0]) && (0.2..1.0).contains(&gaps[1]), "{gaps:?}");
}

#[test]
fn trunks_are_as_thick_as_they_say_and_are_never_saved() {
    in_own_project(|| {
        let (mut studio, node) = wood(100.0, trees());
        let there = nearest(&studio, 60.0);
        let nodes = studio.graph().node_count();
        studio.add(there.root + at(3.0, 0.0, 0.0), GrassActor::default());
        studio.run(0.1);
        let radius = solid_radius(&studio, &there).unwrap();
        assert!((radius - there.solid_radius).abs() < 0.01 && (0.2..0.4).contains(&radius));
        assert_eq!(studio.graph().node_count(), nodes + 1);

        save(studio.scene_mut(), "game.rgs");
        assert!(!fs::read_to_string("game.rgs").unwrap().contains("Friction"));

        *studio.field(node).species[0].mesh.collider = PlantCollider::None;
        studio.run(0.1);
        assert_eq!(solid_radius(&studio, &there), None);
        assert!(studio
            .grass_mut()
            .keep_colliders(&[ColliderRegion::ball(there.root, f32::NAN)])
            .is_err());
    });
}

#[test]
fn a_body_that_nobody_watches_bumps_into_a_trunk_until_it_is_felled() {
    let (mut studio, node) = wood(100.0, trees());
    let tree = nearest(&studio, 50.0);
    let throw = |studio: &mut Studio| {
        let ball = ColliderBuilder::new(BaseBuilder::new()).with_shape(ColliderShape::ball(0.3));
        let ball = ball.build(studio.graph());
        let body = RigidBodyBuilder::new(BaseBuilder::new().with_child(ball))
            .with_gravity_scale(0.0)
            .with_lin_vel(at(4.0, 0.0, 0.0))
            .build(studio.graph());
        studio.place(body.to_base(), tree.root + at(-2.0, 1.0, 0.0));
        studio.graph().update_hierarchical_data();
        studio.run(1.0);
        let past = studio.graph()[body].global_position().x - tree.root.x;
        studio.graph().remove_node(body);
        past
    };
    let standing = throw(&mut studio);
    studio.grass_mut().remove_plant(node, tree.id).unwrap();
    let felled = throw(&mut studio);
    assert!((-0.8..-0.4).contains(&standing) && felled > 1.5, "{standing}, then {felled}");
}

#[test]
fn a_felled_tree_gives_way_to_a_prefab_and_stays_gone_in_a_save_game() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let oaks = r#"(count: 0, span: 40, species: [
            (name: "Oak", density: 0.01, shape: Mesh, model: "Grass Oak Model")])"#;
        let preset = fyrox_grass::GrassPreset::from_ron(oaks).unwrap();
        let field = preset.to_field(&studio.engine.resource_manager).unwrap();
        let node = studio.add(at(5.0, 2.0, 0.0), field);
        let (oak, count) = (nearest(&studio, 0.0), studio.blades(node).len());
        assert!(oak.name == "Oak" && oak.root.y == 2.0);

        let log = model_of(|graph| _ = cone(graph, "Log", at(0.0, 0.0, 0.0), 1.0, BARK));
        let stump = GrassScene::replace_plant(studio.scene_mut(), &oak, &log).unwrap();
        studio.settle();
        assert_eq!(studio.graph()[stump].global_position(), oak.root);
        assert!(GrassScene::replace_plant(studio.scene_mut(), &oak, &log).is_err());
        studio.graph().remove_node(stump);

        save(studio.scene_mut(), "game.rgs");
        studio.reopen("game.rgs");
        studio.run(0.1);
        assert!(studio.blades(node).len() == count - 1 && nearest(&studio, 0.0).id != oak.id);
        *studio.field(node).species[0].density = 0.02;
        assert!(studio.blades(node).iter().all(|it| it.root != oak.root));
        assert!(studio.grass_mut().restore_plant(node, oak.id));
        assert_eq!(studio.grass().field(node).unwrap().plant(oak.id), Some(oak));
    });
}

#[test]
fn bushes_and_trees_block_sight_where_they_stand_and_only_bushes_can_be_cut() {
    for (species, heights, is_cut) in [(trees(), [1.5, 6.0], false), (bushes(), [0.3, 0.5], true)] {
        let (mut studio, _) = wood(20.0, species);
        let plant = nearest(&studio, 0.0);
        let blocked = |studio: &Studio, y: f32| {
            let [eye, target] = [-1.0, 1.0].map(|x| plant.root + at(x * plant.radius, y, 0.0));
            studio.grass().sight_blocked(eye, target)
        };
        assert!(
            heights.iter().all(|y| blocked(&studio, *y) > 0.8) && blocked(&studio, 13.0) == 0.0
        );

        let count = studio.grass_mut().cut(Cut::circle(plant.root, 0.3)).unwrap();
        studio.settle();
        assert_eq!((count, nearest(&studio, 0.0).cut), (is_cut.into(), is_cut.into()));
        assert_eq!(blocked(&studio, heights[1]) < 0.1, is_cut);
    }
}

#[test]
fn a_filter_finds_the_plants_of_some_species_or_only_the_solid_ones() {
    let (mut studio, _) = grow_wood(30.0, &[("Oak", "density: 0.005"), ("Fern", "density: 0.1")]);
    let all = standing(&mut studio);
    let fern = all.iter().find(|it| it.name == "Fern").unwrap().id.species();
    for (filter, name) in [(PlantFilter::solid(), "Oak"), (PlantFilter::of_species([fern]), "Fern")]
    {
        let found = studio.grass().plants_matching(Vector3::zeros(), 256.0, &filter).unwrap();
        assert!(found.len() > 5 && found.iter().all(|it| it.name == name));
        assert_eq!(found.len(), all.iter().filter(|it| it.name == name).count());
    }
}
