//! Prefabs that take the place of plants near actors.

use crate::wood::*;
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    graph::SceneGraph,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{
        base::BaseBuilder,
        collider::{ColliderBuilder, ColliderShape},
        node::Node,
        rigidbody::{RigidBodyBuilder, RigidBodyType},
        Scene,
    },
};
use fyrox_grass::{GrassActor, GrassScene, PlantCollider, PlantId};
use grass_lab::{models::*, testing::*, Studio};
use std::time::Duration;

const HOME: Vector3<f32> = Vector3::new(0.0, 0.0, 0.0);
const AWAY: Vector3<f32> = Vector3::new(100.0, 0.0, 0.0);

/// Writes two bushes to one file, and a prefab that holds it. Returns the field and the player.
fn orchard(studio: &mut Studio, has_body: bool) -> [Handle<Node>; 2] {
    let mut scene = Scene::new();
    for (name, x) in [("Small", 3.0), ("Large", 7.0)] {
        cone(&mut scene.graph, name, at(x, 0.0, 0.0), 1.0 + x / 10.0, Color::GREEN);
    }
    save(&mut scene, "data/bushes.rgs");
    let (model, mut scene) = (studio.load_model("data/bushes.rgs").unwrap(), Scene::new());
    model.instantiate(&mut scene);
    if has_body {
        let collider = ColliderBuilder::new(BaseBuilder::new())
            .with_shape(ColliderShape::ball(0.1))
            .build(&mut scene.graph);
        RigidBodyBuilder::new(BaseBuilder::new().with_child(collider))
            .with_body_type(RigidBodyType::Static)
            .build(&mut scene.graph);
    }
    save(&mut scene, "data/berry_bush.rgs");
    let mut species = species_of(model);
    (*species.density, *species.mesh.collider) = (0.1, PlantCollider::Crown);
    *species.prefab = Some(studio.load_model("data/berry_bush.rgs").unwrap());
    let nodes =
        [studio.add(HOME, field_of(30.0, [species])), studio.add(HOME, GrassActor::default())];
    studio.settle();
    nodes
}

/// The top nodes that stand in for plants, in the order of those.
fn stand_ins(studio: &mut Studio) -> Vec<(PlantId, Handle<Node>)> {
    studio.run(0.1);
    let graph = &studio.scene().graph;
    let tops = graph[graph.root()].children().iter();
    let mut all: Vec<_> =
        tops.filter_map(|it| Some((GrassScene::plant_of(graph, *it)?.1, *it))).collect();
    all.sort_by_key(|it| it.0);
    all
}

fn ids_near(studio: &Studio, radius: f32) -> Vec<PlantId> {
    let mut ids: Vec<_> =
        studio.grass().plants_near(HOME, radius).unwrap().iter().map(|it| it.id).collect();
    ids.sort();
    ids
}

#[test]
fn prefabs_come_and_go_with_an_actor_and_each_is_its_plants_one_variant_in_its_place() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let [field, player] = orchard(&mut studio, false);
        let live = stand_ins(&mut studio);
        assert!(live.len() > 10 && live.iter().map(|it| it.0).eq(ids_near(&studio, 8.0)));
        for (id, node) in live {
            let (plant, graph) =
                (studio.grass().field(field).unwrap().plant(id).unwrap(), &studio.scene().graph);
            let meshes = ["Small", "Large"].map(|it| graph.find_by_name(node, it).unwrap());
            let (own, other) = (
                meshes[plant.placement.variant as usize],
                meshes[1 - plant.placement.variant as usize],
            );
            assert!(
                (own.1.global_position() - plant.root).norm() < 0.01
                    && own.1.is_enabled()
                    && !other.1.is_enabled()
            );
            assert_eq!(GrassScene::plant_of(graph, own.0), Some((plant.field, id)));
        }
        let (plants, nodes) = (standing(&mut studio), studio.graph().node_count());
        studio.place(player, AWAY);
        assert!(stand_ins(&mut studio).is_empty() && standing(&mut studio) == plants);
        studio.place(player, HOME);
        studio.run(0.1);
        assert_eq!(studio.graph().node_count(), nodes);
    });
}

#[test]
fn a_plant_stays_gone_if_its_prefab_is_deleted_or_carried_off_and_a_prefab_goes_with_its_plant() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let [field, player] = orchard(&mut studio, false);
        let (plants, live) = (standing(&mut studio).len(), stand_ins(&mut studio));
        studio.graph().remove_node(live[0].1);
        studio.place(live[1].1, AWAY);
        studio.grass_mut().remove_plant(field, live[2].0).unwrap();
        assert_eq!(stand_ins(&mut studio), [&live[1..2], &live[3..]].concat());
        studio.place(player, AWAY);
        assert_eq!(stand_ins(&mut studio), [live[1]]);
        assert_eq!(standing(&mut studio).len(), plants - 3);
    });
}

#[test]
fn a_save_game_holds_each_prefab_once_and_remembers_one_deleted_in_that_update() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let [_, player] = orchard(&mut studio, false);
        let (plants, live) = (standing(&mut studio).len(), stand_ins(&mut studio));
        studio.graph().remove_node(live[0].1);
        let nodes = studio.graph().node_count();
        for _ in 0..2 {
            save(studio.scene_mut(), "data/game.rgs");
            studio.reopen("data/game.rgs");
            assert_eq!(
                (stand_ins(&mut studio), studio.graph().node_count()),
                (live[1..].to_vec(), nodes)
            );
        }
        studio.place(player, AWAY);
        assert!(stand_ins(&mut studio).is_empty() && standing(&mut studio).len() == plants - 1);
    });
}

#[test]
fn a_prefab_with_a_body_takes_over_from_its_plants_collider() {
    in_own_project(|| {
        for has_body in [false, true] {
            let mut studio = Studio::empty();
            orchard(&mut studio, has_body);
            studio.run(0.1);
            let plant = nearest_to(&studio, HOME);
            assert_eq!(is_solid_at(&studio, plant.root + at(-0.3, 0.5, 0.0)), !has_body);
        }
    });
}

#[test]
fn prefabs_keep_to_the_time_budget_and_follow_a_field_that_moves() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let [field, player] = orchard(&mut studio, false);
        studio.place(player, AWAY);
        studio.run(0.1);
        studio.tune(|it| it.scatter_budget = Some(Duration::ZERO));
        studio.place(player, HOME);
        let first = stand_ins(&mut studio);
        assert!((3..=6).contains(&first.len()), "{}", first.len());
        studio.place(field, at(0.5, 0.2, 0.0));
        studio.run(0.1);
        let plant = studio.grass().field(field).unwrap().plant(first[0].0).unwrap();
        assert!((studio.graph()[first[0].1].global_position() - plant.root).norm() < 1e-3);
    });
}

#[test]
fn a_set_in_one_mesh_is_trimmed_to_the_variant_that_is_replaced() {
    use fyrox::{
        core::algebra::Matrix4,
        scene::mesh::surface::{Surface, SurfaceData, SurfaceResource},
    };
    let model: ModelResource = model_of(|graph| {
        let node = cone(graph, "Set", HOME, 1.0, Color::GREEN);
        let beside =
            SurfaceData::make_cone(8, 0.3, 1.0, &Matrix4::new_translation(&at(2.0, 0.0, 0.0)));
        graph[node].as_mesh_mut().add_surface(Surface::new(SurfaceResource::new_embedded(beside)));
    });
    let mut studio = Studio::empty();
    studio.add(HOME, field_of(5.0, [species_of(model.clone())]));
    let plant = standing(&mut studio).into_iter().find(|it| it.placement.variant == 1).unwrap();
    let node = GrassScene::replace_plant(studio.scene_mut(), &plant, &model).unwrap();
    let set = studio.graph().find_by_name(node, "Set").unwrap().1;
    let triangles: Vec<_> = set
        .as_mesh()
        .surfaces()
        .iter()
        .map(|it| it.data().data_ref().geometry_buffer.len())
        .collect();
    assert_eq!(triangles, [0, 16]);
    assert!(
        (set.global_transform().transform_point(&at(2.0, 0.0, 0.0).into()).coords - plant.root)
            .norm()
            < 0.01
    );
}
