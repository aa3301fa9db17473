//! Areas that paint a terrain layer under themselves.

use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::SceneGraph,
    resource::model::ModelResourceExtension,
    scene::{node::Node, terrain::Terrain},
};
use fyrox_grass::GrassArea;
use grass_lab::{props, testing::*, Studio};

fn terrain(studio: &Studio) -> &Terrain {
    studio.scene().graph[studio.named("Terrain")].cast().unwrap()
}

fn masks(studio: &mut Studio) -> Vec<Vec<u8>> {
    studio.settle();
    terrain(studio)
        .chunks_ref()
        .iter()
        .flat_map(|it| &it.layer_masks)
        .map(|it| it.data_ref().data().to_vec())
        .collect()
}

/// Layer 1, in the texel that starts at a point. A texel is half a metre.
fn gravel(studio: &mut Studio, [x, z]: [i32; 2]) -> u8 {
    studio.settle();
    terrain(studio).get_layer_mask(Vector2::new(x, z) * 2, 1).unwrap()
}

fn add_road(studio: &mut Studio, layer: u32, z: f32) -> Handle<Node> {
    let mut road = GrassArea::path([at(-12.0, 0.0, 0.0), at(12.0, 0.0, 0.0)], 3.0);
    *road.terrain_layer = Some(layer);
    let road = studio.add(at(0.0, 0.0, z), road);
    studio.graph()[road].set_name(format!("Road {z}"));
    road
}

/// A meadow on a terrain whose second layer has been painted faintly by hand.
fn land() -> Studio {
    let mut studio = Studio::empty();
    let terrain = props::terrain(studio.graph(), 16.0, 32);
    for chunk in studio.graph()[terrain].chunks_ref() {
        chunk.layer_masks[1]
            .data_ref()
            .modify()
            .data_mut()
            .iter_mut()
            .zip(0u32..)
            .for_each(|(it, at)| *it = (at % 61) as u8);
    }
    studio.add(at(0.0, 0.0, 0.0), covering(terrain.to_base(), 5.0));
    studio
}

#[test]
fn the_paint_follows_a_road_through_a_save_and_what_was_there_comes_back() {
    in_own_project(|| {
        let studio = &mut land();
        let unpainted = masks(studio);
        add_road(studio, 1, 0.0);
        assert!(gravel(studio, [5, 0]) == 255 && gravel(studio, [5, 8]) < 61);
        add_road(studio, 1, 2.0);
        studio.settle();
        save(studio.scene_mut(), "data/level.rgs");
        studio.reopen("data/level.rgs");
        studio.place(studio.named("Road 0"), at(0.0, 0.0, -8.0));
        assert!(
            [[5, -8], [-5, 2]].iter().all(|it| gravel(studio, *it) == 255)
                && gravel(studio, [5, -2]) < 61
        );
        for road in ["Road 0", "Road 2"].map(|it| studio.named(it)) {
            studio.graph().remove_node(road);
        }
        assert!(masks(studio) == unpainted && terrain(studio).properties.is_empty());
    });
}

#[test]
fn later_layers_give_way_and_what_is_painted_over_a_road_stays_when_it_leaves() {
    let studio = &mut land();
    let road = add_road(studio, 0, 0.0);
    assert_eq!(gravel(studio, [5, 0]), 0);
    let node = studio.named("Terrain");
    studio.graph()[node].cast_mut::<Terrain>().unwrap().update_mask_pixel(
        Vector2::new(10, 0),
        1,
        |_| 200,
    );
    studio.place(road, at(0.5, 0.0, 0.0));
    assert_eq!(gravel(studio, [5, 0]), 200);
    studio.place(road, at(0.0, 0.0, 9.0));
    assert_eq!([[5, 0], [6, 0]].map(|it| gravel(studio, it)), [200, 12]);
}

#[test]
fn one_instance_of_a_terrain_is_painted_without_the_others() {
    in_own_project(|| {
        let mut prefab = land();
        save(prefab.scene_mut(), "data/land.rgs");
        let studio = &mut Studio::empty();
        let model = studio.load_model("data/land.rgs").unwrap();
        for x in [0.0, 100.0] {
            model.begin_instantiation(studio.scene_mut()).with_position(at(x, 0.0, 0.0)).finish();
        }
        add_road(studio, 1, 0.0);
        studio.settle();
        let terrains = studio.scene().graph.linear_iter().filter_map(|it| it.cast::<Terrain>());
        assert!(terrains
            .map(|it| it.get_layer_mask(Vector2::new(10, 0), 1).unwrap())
            .eq([255, 10]));
    });
}

#[test]
fn a_road_leaves_no_trace_after_its_terrain_has_lost_a_layer_and_changed_its_mask_size() {
    let studio = &mut land();
    let (road, node) = (add_road(studio, 1, 0.0), studio.named("Terrain"));
    studio.settle();
    studio.graph()[node].cast_mut::<Terrain>().unwrap().set_mask_size(Vector2::repeat(64));
    studio.settle();
    studio.graph()[node].cast_mut::<Terrain>().unwrap().remove_layer(0);
    studio.settle();
    studio.graph().remove_node(road);
    assert!(masks(studio).concat().iter().all(|it| *it < 100));
}
