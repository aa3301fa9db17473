//! Tiles of a world that come and go.

use crate::homestead::*;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::node::Node,
};
use fyrox_grass::*;
use grass_lab::{models::model_of, props, testing::*, Studio};

const SIDE: f32 = 100.0;
const WOOD: &str = r#"(count: 0, span: 50, format: 3, species: [
    (name: "Grass", density: 3, growth: (patchiness: 0.5, patch_size: 20), cutting: (regrow_time: 400)),
    (name: "Oak", density: 0.03, spacing: 7, shape: Mesh, model: "Grass Oak Model", mesh: (clearing: 0.6)),
    (name: "Birch", density: 0.05, spacing: 4, shape: Mesh, model: "Grass Birch Model", community: (drift: (0, 0.7), drift_size: 40)),
])"#;

fn tile_prefab(studio: &Studio) -> ModelResource {
    let mut field = field_from(studio, WOOD);
    *field.placement.is_tile = true;
    model_of(|graph| _ = props::scripted(graph, "Wood", on(0.0, 0.0), field))
}

fn load(studio: &mut Studio, prefab: &ModelResource, [x, z]: [i32; 2]) -> Handle<Node> {
    let place = on(x as f32 + 0.5, z as f32 + 0.5) * SIDE;
    prefab.begin_instantiation(studio.scene_mut()).with_position(place).finish()
}

fn three_by_three() -> Studio {
    let mut studio = Studio::empty();
    let prefab = tile_prefab(&studio);
    (0..9).for_each(|it| _ = load(&mut studio, &prefab, [it % 3 - 1, it / 3 - 1]));
    studio.settle();
    studio
}

/// The metres from a point to the nearest edge between tiles.
fn from_seam(x: f32, z: f32) -> f32 {
    [x, z]
        .map(|it| (it - (it / SIDE).round().clamp(0.0, 1.0) * SIDE).abs())
        .into_iter()
        .fold(f32::MAX, f32::min)
}

#[test]
fn trees_keep_their_spacing_and_their_density_across_tiles_that_all_differ() {
    let studio = three_by_three();
    let trees = studio.grass().plants_near(on(50.0, 50.0), 250.0).unwrap();
    let least = |names: [&str; 2], is_across: bool| {
        let of = |at: usize| trees.iter().filter(move |it| it.name == names[at]);
        let pairs = of(0)
            .flat_map(|a| of(1).map(move |b| (a, b)))
            .filter(|(a, b)| a != b && (a.field != b.field) == is_across);
        pairs.map(|(a, b)| (a.root - b.root).norm()).fold(f32::MAX, f32::min)
    };
    for names in [["Oak"; 2], ["Birch"; 2], ["Oak", "Birch"]] {
        let [within, across] = [false, true].map(|it| least(names, it));
        assert!(
            within > 3.0 && (0.99..1.15).contains(&(across / within)),
            "{names:?}: {within} {across}"
        );
    }
    let near = trees.iter().filter(|it| from_seam(it.root.x, it.root.z) < 2.5).count() as f32;
    let expected = trees.len() as f32 * (1.0 - (1.0 - 10.0 / 300f32).powi(2));
    assert!((0.75..1.25).contains(&(near / expected)), "{near} {expected}");
    assert!(
        trees
            .iter()
            .filter(|a| trees.iter().any(|b| (a.root + on(SIDE, 0.0) - b.root).norm() < 0.1))
            .count()
            < 3
    );
}

#[test]
fn patches_and_clearings_run_on_across_a_seam() {
    let studio = three_by_three();
    let density = |x: f32, z: f32| sample_of(&studio, "Grass", x, z).density / 3.0;
    let steps = (-99..199).flat_map(|z| {
        [0.0, SIDE].map(|x| (density(x - 0.01, z as f32 + 0.5), density(x + 0.01, z as f32 + 0.5)))
    });
    let (jumps, bare) = steps.fold((0, 0), |(jumps, bare), (a, b)| {
        (jumps + u32::from((a - b).abs() > 0.1), bare + u32::from(a < 0.1))
    });
    assert!(jumps < 4 && (150..500).contains(&bare), "{jumps} {bare}");
}

#[test]
fn a_tile_comes_back_with_its_past_and_its_regrowth_from_memory_a_save_game_or_a_file() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let (prefab, rect) = (tile_prefab(&studio), square(1050.0, 50.0, 50.0));
        let (mut tile, other) =
            (load(&mut studio, &prefab, [10, 0]), load(&mut studio, &prefab, [11, 0]));
        let untouched = look_in(&mut studio, square(1150.0, 50.0, 49.0));
        let tree = studio.grass().plants_near(on(1050.0, 50.0), 30.0).unwrap().remove(0);
        studio.grass_mut().remove_plant(tree.field, tree.id).unwrap();
        studio.grass_mut().cut(Cut::circle(on(1050.0, 50.0), 30.0)).unwrap();
        let state = studio.grass_mut().state(StateScope::Scene).unwrap();
        studio.update(350.0);
        let seen = look_in(&mut studio, rect);
        for way in 0..4 {
            studio.grass_mut().apply_state(&state);
            studio.graph().remove_node(tile);
            if way > 0 {
                studio.settle();
            }
            let taken = (way == 2)
                .then(|| studio.grass_mut().take_state(StateScope::Rect(rect)).unwrap().to_bytes());
            assert_eq!(studio.grass_mut().state(StateScope::Scene).unwrap().is_empty(), way == 2);
            if way == 3 {
                studio.graph().remove_node(other);
                studio.settle();
                save(studio.scene_mut(), "game.rgs");
                studio.reopen("game.rgs");
                load(&mut studio, &prefab, [11, 0]);
                studio.settle();
            }
            studio.grass_mut().advance(350.0).unwrap();
            tile = load(&mut studio, &prefab, [10, 0]);
            taken.iter().for_each(|it| {
                studio.grass_mut().apply_state(&GrassState::from_bytes(it).unwrap())
            });
            assert_alike(&look_in(&mut studio, rect), &seen);
            assert_alike(&look_in(&mut studio, square(1150.0, 50.0, 49.0)), &untouched);
        }
    });
}

#[test]
fn what_has_grown_back_on_an_unloaded_tile_is_dropped() {
    let mut studio = Studio::empty();
    let prefab = tile_prefab(&studio);
    let tile = load(&mut studio, &prefab, [0, 0]);
    studio.settle();
    studio.grass_mut().cut(Cut::circle(on(50.0, 50.0), 30.0)).unwrap();
    studio.graph().remove_node(tile);
    studio.settle();
    assert_eq!(studio.grass().misfits().len(), 1);
    studio.update(500.0);
    studio.settle();
    assert_eq!(studio.grass().misfits(), []);
}
