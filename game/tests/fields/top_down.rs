//! Foliage that fills an area of a top-down game.

use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        node::Node,
        tilemap::{TileDefinitionHandle, TileMapBuilder, TileMapData, TileMapDataResource},
    },
};
use fyrox_grass::*;
use grass_lab::{testing::*, Studio};

fn lawn() -> (Studio, Handle<Node>) {
    let (mut studio, mut lawn) = (Studio::empty(), Foliage2d::top_down(6.0, 4.0, 20.0));
    *lawn.wind.multiplier = 0.0;
    let node = studio.add(at(0.0, 0.0, 0.0), lawn);
    (studio, node)
}

#[test]
fn an_area_is_filled_painted_and_thickened_without_moving_a_plant() {
    let (mut studio, node) = lawn();
    let whole = studio.plants(node);
    assert!(
        (1900..1940).contains(&whole.len())
            && whole.iter().all(|it| it.root.x.abs() <= 6.0 && it.root.y.abs() <= 4.0)
    );
    let mut edit =
        stroke(studio.script::<Foliage2d>(node), hard(BrushTool::Erase, 4.0), &[[0.0, 0.0]]);
    let left = studio.plants(node);
    assert!(
        left.iter().all(|it| it.root.norm() > 1.9)
            && (235..270).contains(&(whole.len() - left.len()))
    );
    edit.swap(studio.script::<Foliage2d>(node));
    *studio.script::<Foliage2d>(node).top_down.density = 90.0;
    let thicker = studio.plants(node);
    assert!(thicker.len() > 8500 && whole.iter().all(|it| thicker.contains(it)));
}

#[test]
fn plants_keep_to_the_chosen_tiles_and_follow_the_map() {
    let (mut studio, node) = lawn();
    let ([turf, water], mut tiles) =
        ([0, 1].map(|x| TileDefinitionHandle::new(0, 0, x, 0)), TileMapData::default());
    tiles.set(Vector2::new(1, 2), turf);
    tiles.set(Vector2::new(3, 0), water);
    let tiles = TileMapDataResource::new_embedded(tiles);
    let map = TileMapBuilder::new(BaseBuilder::new()).build(studio.graph());
    studio.graph()[map].set_tiles(tiles.clone());
    *studio.script::<Foliage2d>(node).top_down.tile_map = map.to_base();
    assert!((36..45).contains(&studio.plants(node).len()));
    *studio.script::<Foliage2d>(node).top_down.tiles = vec![turf];
    let plants = studio.plants(node);
    assert!(
        plants.len() > 16
            && plants.iter().all(
                |it| studio.graph()[map].world_to_grid(it.root.push(0.0)) == Vector2::new(1, 2)
            )
    );

    let mown =
        |studio: &mut Studio| studio.grass_mut().cut(Cut::circle(at(-3.5, 0.5, 0.0), 1.0)).unwrap();
    assert_eq!(mown(&mut studio), 0);
    tiles.data_ref().set(Vector2::new(3, 0), turf);
    assert!(mown(&mut studio) > 16);
    studio.graph().remove_node(map);
    assert!(
        studio.plants(node).is_empty()
            && studio.grass().foliage(node).unwrap().warnings()[0].contains("Tile Map")
    );
}

#[test]
fn plants_part_round_a_walker_lie_in_its_trail_and_get_up() {
    let (mut studio, node) = lawn();
    let (whole, walker) = (studio.plants(node), studio.add(at(0.0, -3.0, 0.0), actor_of(0.5)));
    studio.walk(walker, at(0.0, 3.0, 0.0), 2.0, 60.0);
    studio.run(0.3);
    for (now, then) in studio.plants(node).iter().zip(&whole) {
        let root = now.root;
        assert!(
            (root - Vector2::y() * 3.0).norm() > 0.3 || now.offset * root.x.signum() > 0.5,
            "{now:?}"
        );
        assert!(
            root.x.abs() > 0.2 || root.y.abs() > 2.5 || now.height < 0.75 * then.height,
            "{now:?}"
        );
        assert!(root.x.abs() < 1.0 || now == then);
    }
    studio.graph().remove_node(walker);
    studio.run(12.0);
    assert_eq!(studio.plants(node), whole);
}

#[test]
fn a_cut_takes_the_plants_that_are_rooted_in_it() {
    let (mut studio, node) = lawn();
    let whole = studio.plants(node);
    let fallen = studio.grass_mut().cut(Cut::circle(at(1.0, 1.0, 0.0), 2.0)).unwrap();
    let distance = |it: &Plant2d| (it.root - Vector2::repeat(1.0)).norm();
    assert_eq!(fallen as usize, whole.iter().filter(|it| distance(it) <= 2.0).count());
    for (now, then) in
        studio.plants(node).iter().zip(&whole).filter(|it| (distance(it.0) - 2.0).abs() > 0.1)
    {
        assert_eq!(now.height < then.height, distance(now) < 2.0);
    }
}
