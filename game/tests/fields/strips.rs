//! Where the plants of a 2D strip stand.

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector2},
        uuid::Uuid,
    },
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        dim2::{
            collider::{ColliderShape, GeometrySource, TileMapShape},
            rigidbody::RigidBody,
        },
        rigidbody::RigidBodyType,
        tilemap::{tileset::*, TileCollider, TileDefinitionHandle, TileMapBuilder, Tiles},
    },
};
use fyrox_grass::{BrushTool, Cut, Foliage2d, MinMax, Paintable, Plant2d};
use grass_lab::{props, testing::*, Studio};

fn heights_between(plants: &[Plant2d], from: f32, to: f32) -> Vec<f32> {
    let roots = plants.iter().map(|plant| plant.root).filter(|root| (from..to).contains(&root.x));
    let mut heights: Vec<_> = roots.map(|root| (root.y * 100.0).round() / 100.0).collect();
    heights.sort_by(f32::total_cmp);
    heights.dedup();
    heights
}

#[test]
fn without_ground_a_strip_is_its_count_of_plants_in_a_line_within_their_ranges() {
    let mut studio = Studio::empty();
    let strip = studio.add(at(3.0, 1.0, 0.0), Foliage2d::strip(5.0, 1000));
    let plants = studio.plants(strip);
    assert_eq!((plants.len(), heights_between(&plants, -2.0, 8.0)), (1000, vec![1.0]));
    assert!(plants
        .iter()
        .all(|it| (0.35..=0.7).contains(&it.height) && (it.root.x - 3.0).abs() < 5.0));
    assert!(plants.iter().all(|it| (0.85..=1.15).contains(&(it.width / it.height))));
    assert!(plants.iter().filter(|it| it.is_in_front).count().abs_diff(400) < 50);
}

#[test]
fn plants_follow_steps_slopes_and_platforms_and_skip_pits_and_moving_bodies() {
    let mut studio = Studio::empty();
    let graph = studio.graph();
    props::ledge(graph, [-6.0, -1.0], 0.0, ColliderShape::cuboid(4.0, 0.5));
    let step = props::ledge(graph, [-8.0, 0.0], 0.0, ColliderShape::cuboid(1.0, 0.5));
    props::ledge(graph, [-4.0, 1.4], 0.0, ColliderShape::cuboid(1.0, 0.1));
    let ends = [-2.0, 2.0].map(|x| Vector2::new(x, 0.0));
    props::ledge(graph, [4.0, 0.0], 20.0, ColliderShape::segment(ends[0], ends[1]));
    props::ledge(graph, [8.0, 0.0], 70.0, ColliderShape::segment(ends[0], ends[1]));
    let ball = props::ledge(graph, [0.0, 0.0], 0.0, ColliderShape::ball(1.0));
    graph[ball].cast_mut::<RigidBody>().unwrap().set_body_type(RigidBodyType::Dynamic);
    let strip = studio.add(at(0.0, 0.0, 0.0), Foliage2d::strip(10.0, 400));

    let plants = studio.plants(strip);
    assert_eq!(heights_between(&plants, -9.0, -7.0), [0.5]);
    assert_eq!(heights_between(&plants, -5.0, -3.0), [-0.5, 1.5]);
    assert_eq!(
        heights_between(&plants, -2.05, 2.1).len() + heights_between(&plants, 6.0, 10.0).len(),
        0
    );
    let on_slope: Vec<_> = plants.iter().filter(|it| it.root.x > 2.0).map(|it| it.root).collect();
    let is_on_slope = |root: &Vector2<f32>| (root.y - (root.x - 4.0) * 0.364).abs() < 1e-3;
    assert!(on_slope.len() > 60 && on_slope.iter().all(is_on_slope));

    studio.graph().remove_node(step);
    assert_eq!(heights_between(&studio.plants(strip), -9.0, -7.0), [-0.5]);
    let over = UnitQuaternion::from_euler_angles(0.0, 0.0, std::f32::consts::PI);
    studio.graph()[strip].local_transform_mut().set_rotation(over);
    assert_eq!(heights_between(&studio.plants(strip), -5.0, -3.0), [-1.5, 1.3]);
}

#[test]
fn plants_stand_on_the_colliders_of_a_tile_map() {
    let (mut set, mut page, layer) =
        (TileSet::default(), TileMaterial::default(), Uuid::from_u128(1));
    let mut solid = TileData::default();
    solid.colliders.insert(layer, TileCollider::Rectangle);
    page.tiles.insert(Vector2::zeros(), solid);
    let source = TileSetPageSource::Atlas(page);
    set.insert_page(Vector2::zeros(), TileSetPage { icon: Default::default(), source });
    set.colliders.push(TileSetColliderLayer {
        uuid: layer,
        name: "Solid".into(),
        ..Default::default()
    });
    let mut tiles = Tiles::default();
    for place in [[0, -1], [1, -1], [2, -1], [2, 0]] {
        tiles.insert(place.into(), TileDefinitionHandle::new(0, 0, 0, 0));
    }

    let mut studio = Studio::empty();
    let map =
        TileMapBuilder::new(BaseBuilder::new()).with_tile_set(TileSetResource::new_embedded(set));
    let tile_map = GeometrySource(map.with_tiles(&tiles).build(studio.graph()).to_base());
    let shape = ColliderShape::TileMap(TileMapShape { tile_map, layer_name: "Solid".into() });
    props::ledge(studio.graph(), [0.0; 2], 0.0, shape);
    let strip = studio.add(at(0.0, 0.0, 0.0), Foliage2d::strip(5.0, 200));
    let plants = studio.plants(strip);
    assert_eq!(heights_between(&plants, -5.0, -2.0), [1.0]);
    assert_eq!(heights_between(&plants, -2.0, 5.0), [0.0]);
}

#[test]
fn painting_past_the_edge_grows_a_strip_moves_no_plant_and_is_undone_whole() {
    let mut studio = Studio::empty();
    props::ledge(studio.graph(), [0.0, -0.5], 0.0, ColliderShape::cuboid(50.0, 0.5));
    props::ledge(studio.graph(), [0.0, 5.9], 0.0, ColliderShape::cuboid(50.0, 0.1));
    let strip = studio.add(at(0.0, 0.0, 0.0), Foliage2d::strip(3.3, 71));
    let before = studio.plants(strip);
    let script = studio.script::<Foliage2d>(strip);
    let mut edit = stroke(script, hard(BrushTool::Paint, 2.0), &[[9.0, 6.0]]);

    let (upper, lower): (Vec<_>, Vec<_>) =
        studio.plants(strip).into_iter().partition(|it| it.root.y > 1.0);
    assert!(upper.len().abs_diff(21) <= 2 && upper.iter().all(|it| (it.root.x - 9.0).abs() < 1.1));
    let has_stayed = |old: &Plant2d| {
        lower.iter().any(|new| (new.root - old.root).norm() < 1e-4 && new.height == old.height)
    };
    assert!(before.iter().all(has_stayed) && lower.len() <= before.len() + 1);
    edit.swap(studio.script::<Foliage2d>(strip));
    assert_eq!(studio.plants(strip), before);
    studio.script::<Foliage2d>(strip).clear();
    assert_eq!(studio.plants(strip), []);
}

#[test]
fn wild_numbers_and_missing_sprites_are_reported_and_harmless() {
    let mut studio = Studio::empty();
    let actor = studio.add(at(0.0, 0.0, 0.0), actor_of(100.0));
    let mut wild = Foliage2d::strip(f32::NAN, u32::MAX);
    (*wild.height, *wild.spring.stiffness, *wild.reach) =
        (MinMax::new(9.0, -1.0), 0.0, f32::INFINITY);
    let strip = studio.add(at(0.0, 0.0, 0.0), wild);
    studio.run(0.1);
    assert_eq!(studio.plants(strip).len(), 100_000);
    *studio.script::<Foliage2d>(strip).sprites = vec![actor];
    assert_eq!(studio.plants(strip), []);
    let warnings = studio.grass().foliage(strip).unwrap().warnings().join("\n");
    for cause in ["span is NaN", "Using 100000", "spring.stiffness is 0", "not a 2D sprite"] {
        assert!(warnings.contains(cause), "{warnings}");
    }
}

#[test]
fn a_strip_under_a_moving_body_rides_on_it_alone_and_keeps_its_cuts() {
    let mut studio = Studio::empty();
    props::ledge(studio.graph(), [0.0, -1.5], 0.0, ColliderShape::cuboid(9.0, 0.5));
    let lift = props::ledge(studio.graph(), [0.0; 2], 0.0, ColliderShape::cuboid(2.0, 0.5));
    let body = studio.graph()[lift].cast_mut::<RigidBody>().unwrap();
    body.set_body_type(RigidBodyType::KinematicPositionBased);
    body.add_script(Foliage2d::strip(4.0, 80));
    let count = studio.plants(lift).len();
    assert_eq!(studio.grass_mut().cut(Cut::circle(at(0.0, 0.5, 0.0), 5.0)).unwrap(), count as u64);
    for step in 1..200 {
        let height = step as f32 * 0.0137;
        studio.place(lift, at(0.0, height, 0.0));
        let plants = studio.plants(lift);
        let is_stubble = |it: &Plant2d| it.height < 0.1 && (it.root.y - height - 0.5).abs() < 1e-3;
        assert!(count > 30 && plants.len() == count && plants.iter().all(is_stubble), "{step}");
    }
}
