//! A plant is itself for good, and none is another.

use crate::wood::*;
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::SceneGraph,
    scene::{graph::Graph, node::Node},
};
use fyrox_grass::{
    AreaShape, GrassArea, GrassField, GrowDirection, PlantPlacement, RowLayout, Species,
};
use grass_lab::{props, testing::*, Studio};
use std::collections::BTreeSet;

/// A field, with a row of 81 birches as its child.
fn avenue() -> (Studio, [Handle<Node>; 2]) {
    let (mut studio, field) = grow_wood(90.0, &[("Birch", "density: 0")]);
    let road = studio.add(at(0.0, 0.0, 0.0), row_of("Birch", 80.0));
    link(&mut studio, road, field);
    assert_eq!(standing(&mut studio).len(), 81);
    (studio, [field, road])
}

#[test]
fn the_deleted_trees_of_a_row_stay_gone_in_a_prefab_at_any_turn() {
    in_own_project(|| {
        let (mut studio, [field, _]) = avenue();
        let trees = standing(&mut studio);
        // No update sees these before the prefab is saved.
        trees[1..].iter().for_each(|it| studio.field(field).plants.delete(it.id).unwrap());
        let places =
            [(at(0.0, 0.0, 0.0), 90.0), (at(3.3, 40.0, 7.1), 37.0), (at(0.0, 80.0, 0.0), 180.0)];
        place_as_prefab(&mut studio, field, &places[..1]);
        for _ in 0..2 {
            assert_eq!(
                standing(&mut studio).iter().map(|it| it.id).collect::<Vec<_>>(),
                [trees[0].id]
            );
            save_and_reopen(&mut studio);
        }
        for place in &places[1..] {
            let field = studio.named("Test");
            place_as_prefab(&mut studio, field, &[*place]);
            assert_eq!(standing(&mut studio).len(), 1);
        }
    });
}

#[test]
fn a_gap_in_a_row_goes_with_the_road() {
    let (mut studio, [field, road]) = avenue();
    let [deleted, felled] = [10.0, -20.0].map(|x| nearest_to(&studio, at(x, 0.0, 0.0)));
    studio.field(field).plants.delete(deleted.id).unwrap();
    studio.grass_mut().remove_plant(field, felled.id).unwrap();
    studio.place(road, at(0.3, 0.0, 1.0));
    studio.script::<GrassArea>(road).points[1].position.z = 0.5;
    let trees = standing(&mut studio);
    let is_near = |x: f32| trees.iter().any(|it| (it.root.x - x - 0.3).abs() < 1.0);
    assert_eq!((trees.len(), [10.0, -20.0, 12.0].map(is_near)), (79, [false, false, true]));
}

#[test]
fn a_copy_of_a_road_has_trees_of_its_own_and_a_copy_with_its_field_keeps_its_gaps() {
    let (mut studio, [field, road]) = avenue();
    let tree = nearest_to(&studio, at(10.0, 0.0, 0.0));
    studio.field(field).plants.delete(tree.id).unwrap();
    // As the editor pastes it.
    let copy = |from: &Graph, node, to: &mut Graph| {
        from.copy_node(node, to, false, &mut |_, _| true, &mut |_, _| (), &mut |_, _, _| ()).0
    };
    let mut clipboard = Graph::new();
    let copied = copy(studio.graph(), field, &mut clipboard);
    let both = copy(&clipboard, copied, studio.graph());
    studio.place(both, at(0.0, 0.0, 200.0));
    assert_eq!(standing(&mut studio).len(), 160);
    studio.graph().remove_node(both);

    let (copy, _) = studio.graph().copy_node_inplace(road, &mut |_, _| true);
    studio.place(copy, at(0.0, 0.0, 10.0));
    assert_eq!(standing(&mut studio).len(), 161);
    studio.graph().remove_node(road);
    assert_eq!(standing(&mut studio).len(), 81);
}

#[test]
fn a_road_that_is_unloaded_and_made_again_has_its_gaps() {
    let (mut studio, [field, road]) = avenue();
    let tree = nearest_to(&studio, at(10.0, 0.0, 0.0));
    studio.field(field).plants.delete(tree.id).unwrap();
    studio.graph().remove_node(road);
    assert!(standing(&mut studio).is_empty());
    studio.add(at(0.0, 0.0, 0.0), row_of("Birch", 80.0));
    assert_eq!(standing(&mut studio).len(), 80);
}

#[test]
fn an_orchard_keeps_each_plant_at_any_turn_and_as_it_grows() {
    let (mut studio, _) = grow_wood(40.0, &[("Bush", "density: 0")]);
    let mut plot = row_of("Bush", 1.0);
    (*plot.shape, *plot.row.layout, *plot.row.gap, *plot.size) =
        (AreaShape::Box, RowLayout::Lines, 2.0, at(8.0, 4.0, 8.0));
    let plot = studio.add(at(0.0, 0.0, 0.0), plot);
    let first = standing(&mut studio);
    for degrees in [13.0, 37.0, 90.0, 211.0] {
        studio.graph()[plot].local_transform_mut().set_rotation(turn(degrees));
        let now = standing(&mut studio);
        assert_eq!(now.len(), 25);
        assert!(now
            .iter()
            .zip(&first)
            .all(|(now, then)| (now.root - turn(degrees) * then.root).norm() < 1e-3));
    }
    studio.graph()[plot].local_transform_mut().set_rotation(turn(0.0));
    studio.script::<GrassArea>(plot).size.z = 16.0;
    let wider = standing(&mut studio);
    assert!(first
        .iter()
        .all(|then| wider.iter().any(|it| it.id == then.id && it.root == then.root)));
}

#[test]
fn a_plant_that_is_placed_where_one_was_removed_grows() {
    let (mut studio, node) = grow_wood(20.0, &[("Oak", "density: 0")]);
    let (oak, spot) =
        (Species::named("Oak").id(), PlantPlacement::new(Vector2::new(1.0, 2.0), 7.0));
    let mut id = studio.field(node).plants.place(oak, spot).unwrap();
    for round in 0..4 {
        studio.settle();
        studio.grass_mut().remove_plant(node, id).unwrap();
        match round {
            3 => *studio.field(node).plants = Default::default(),
            _ => studio.field(node).plants.delete(id).unwrap(),
        }
        match round {
            0 => (),
            2 => save_and_reopen(&mut studio),
            _ => studio.settle(),
        }
        id = studio.field(node).plants.place(oak, spot).unwrap();
        assert_eq!(standing(&mut studio).len(), 1, "round {round}");
    }
}

#[test]
fn a_plant_that_cannot_grow_where_it_is_placed_gets_a_message() {
    let spot = |x| PlantPlacement::new(Vector2::new(x, 0.0), 5.0);
    for (name, x, cause) in
        [("Grass", 0.0, "only a Mesh"), ("Oka", 0.0, "no species"), ("Oak", 30.0, "outside")]
    {
        let (mut studio, node) = grow_wood(20.0, &[("Oak", "density: 0")]);
        studio.field(node).species.push(Species::named("Grass"));
        let id = studio.field(node).plants.place(Species::named(name).id(), spot(x)).unwrap();
        assert!(studio.warnings(node).contains(cause), "{cause}");
        studio.field(node).plants.delete(id).unwrap();
        assert_eq!(studio.warnings(node), "");
    }
    let (mut studio, node) =
        grow_wood(20.0, &[("Oak", "density: 0.1, mesh: (weights: [0, 0, 0, 0])")]);
    assert!(standing(&mut studio).is_empty() && studio.warnings(node).contains("weight of 0"));
}

fn planet(studio: &mut Studio, seed: u32, keys: &str) -> Handle<Node> {
    let ball = props::ball(studio.graph(), at(0.0, 0.0, 0.0), 12.0, 48);
    let mut field: GrassField = wood_of(studio, 10.0, &[("Oak", keys)]);
    (*field.surfaces, *field.placement.grows, *field.seed) =
        (vec![ball], GrowDirection::FromCentre, seed);
    field.cover_all_sides();
    studio.add(at(0.0, 0.0, 0.0), field)
}

#[test]
fn the_sides_of_a_planet_do_not_repeat_each_other() {
    let mut total = 0;
    for seed in 0..10 {
        let mut studio = Studio::empty();
        planet(&mut studio, seed, "density: 0.01");
        let trees = standing(&mut studio);
        let places: BTreeSet<_> = trees
            .iter()
            .map(|it| <[u32; 2]>::from(it.placement.position.map(f32::to_bits)))
            .collect();
        assert!(
            (8..29).contains(&trees.len()) && places.len() == trees.len(),
            "seed {seed}: {}",
            trees.len()
        );
        total += trees.len();
    }
    assert!((160..200).contains(&total), "{total}");
}

#[test]
fn trees_keep_their_spacing_across_the_seams_of_a_planet() {
    let mut total = 0;
    for seed in 0..10 {
        let mut studio = Studio::empty();
        planet(&mut studio, seed, "density: 0.05, spacing: 4");
        let trees = standing(&mut studio);
        for tree in &trees {
            assert_eq!(
                trees.iter().filter(|it| (it.root - tree.root).norm() < 3.99).count(),
                1,
                "seed {seed}"
            );
        }
        total += trees.len();
    }
    // Matérn's second process leaves 33 on 1,810 m².
    assert!((290..400).contains(&total), "{total}");
}

#[test]
fn a_tree_stays_as_it_is_when_a_pit_is_dug_beside_it_and_through_a_save_game() {
    let mut studio = Studio::empty();
    let terrain = props::terrain(studio.graph(), 40.0, 64);
    let mut field = wood_of(
        &studio,
        40.0,
        &[("Oak", "density: 0.005, spacing: 8, rules: (slope: (min: 0, max: 30))")],
    );
    *field.surfaces = vec![terrain.to_base()];
    studio.add(at(0.0, 0.0, 0.0), field);
    let shapes = |studio: &mut Studio| -> Vec<_> {
        standing(studio).iter().map(|it| (it.id, it.placement)).collect()
    };
    let (trees, before) = (standing(&mut studio), shapes(&mut studio));
    let depth = |x: f32, z: f32| {
        trees.iter().map(|it| 2.0 - (x - it.root.x - 1.0).hypot(z - it.root.z)).fold(0.0, f32::max)
    };
    props::sculpt(&mut studio.graph()[terrain], |x, z| -1.5 * depth(x, z));
    assert!(trees.len() > 10 && shapes(&mut studio) == before);
    save_and_reopen(&mut studio);
    assert!(shapes(&mut studio) == before);

    // A whole new landscape has its own trees.
    let (mut fresh, cliffs) = (Studio::empty(), |x: f32, _| 2.0 * x);
    let ground = props::terrain(fresh.graph(), 40.0, 64);
    let mut field = studio.field(studio.named("Test")).clone();
    *field.surfaces = vec![ground.to_base()];
    fresh.add(at(0.0, 0.0, 0.0), field);
    props::sculpt(&mut fresh.graph()[ground], cliffs);
    assert!(standing(&mut fresh).is_empty());
}

#[test]
fn a_tree_that_is_felled_stays_so_when_its_road_is_streamed_and_another_road_has_no_gap() {
    for is_away in [false, true] {
        let (mut studio, [field, road]) = avenue();
        let tree = nearest_to(&studio, at(10.0, 0.0, 0.0));
        studio.place(road, at(0.0, 0.0, 3.0));
        studio.settle();
        if is_away {
            studio.graph().remove_node(road);
            studio.settle();
        }
        studio.grass_mut().remove_plant(field, tree.id).unwrap();
        if !is_away {
            studio.graph().remove_node(road);
        }
        studio.settle();
        save_and_reopen(&mut studio);
        studio.add(at(0.0, 0.0, 3.0), row_of("Birch", 20.0));
        assert_eq!(standing(&mut studio).len(), 21);
        studio.add(at(0.0, 0.0, 3.0), row_of("Birch", 80.0));
        assert_eq!(standing(&mut studio).len(), 21 + 80);
    }
}

#[test]
fn a_gap_stays_when_its_road_is_extended_or_cut_back_at_either_end() {
    let (mut studio, [field, road]) = avenue();
    let tree = nearest_to(&studio, at(10.0, 0.0, 0.0));
    studio.field(field).plants.delete(tree.id).unwrap();
    let edits: [fn(&mut GrassArea); 4] = [
        |it| it.points.insert(0, GrassArea::path([at(-88.0, 0.0, 0.0)], 0.5).points[0]),
        |it| it.points[2].position.x = 60.0,
        |it| _ = it.points.remove(0),
        |it| it.points[0].position.x = -30.0,
    ];
    for edit in edits {
        edit(studio.script(road));
        studio.settle();
        save_and_reopen(&mut studio);
        let near = [8.0, 10.0, 12.0]
            .map(|x| studio.grass().plants_near(at(x, 0.0, 0.0), 0.5).unwrap().len());
        assert_eq!(near, [1, 0, 1]);
    }
}

#[test]
fn a_row_takes_no_gap_from_one_that_is_removed_from_its_node() {
    let (mut studio, [field, road]) = avenue();
    let tree = nearest_to(&studio, at(10.0, 0.0, 0.0));
    studio.field(field).plants.delete(tree.id).unwrap();
    let mut second = row_of("Birch", 80.0);
    second.points.iter_mut().for_each(|it| it.position.z = 10.0);
    studio.graph()[road].add_script(second);
    studio.settle();
    studio.graph()[road].remove_script(0);
    assert_eq!(standing(&mut studio).len(), 81);
    save_and_reopen(&mut studio);
    assert_eq!(standing(&mut studio).len(), 81);
}

#[test]
fn a_plant_that_is_placed_beside_the_ground_gets_a_message_until_there_is_some() {
    let (mut studio, node) = grow_wood(20.0, &[("Oak", "density: 0")]);
    let slab = props::block(studio.graph(), "Slab", at(0.0, -0.5, 0.0), at(4.0, 1.0, 4.0));
    *studio.field(node).surfaces = vec![slab];
    let spot = PlantPlacement::new(Vector2::new(9.0, 0.0), 5.0);
    studio.field(node).plants.place(Species::named("Oak").id(), spot).unwrap();
    assert!(studio.warnings(node).contains("none of its Surfaces is under them"));
    studio.place(slab, at(9.0, -0.5, 0.0));
    assert_eq!((standing(&mut studio).len(), &*studio.warnings(node)), (1, ""));
}
