use fyrox::{core::algebra::UnitQuaternion, graph::SceneGraph};
use fyrox_grass::{BrushTool, GrassScene, MinMax};
use grass_lab::{testing::*, Studio};

#[test]
fn a_covered_field_has_exactly_its_count_within_its_square_and_ranges() {
    let mut studio = Studio::empty();
    let mut script = field(7.3, 12_345);
    (*script.width, *script.height) = (MinMax::new(0.02, 0.04), MinMax::new(0.3, 0.6));
    let node = studio.add(at(100.0, 2.0, -50.0), script);
    let blades = studio.blades(node);
    assert_eq!(blades.len(), 12_345);
    assert_eq!(studio.grass().field(node).unwrap().blade_count(), 12_345);
    for blade in &blades {
        assert!((blade.root - at(100.0, 2.0, -50.0)).amax() <= 7.3 && blade.root.y == 2.0);
        assert!((0.02..=0.04).contains(&blade.width) && (0.3..=0.6).contains(&blade.height));
    }
    assert!(blades.iter().any(|b| b.height < 0.33) && blades.iter().any(|b| b.height > 0.57));
}

#[test]
fn raising_the_count_adds_blades_and_changes_none() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(5.0, 1000));
    let fewer = studio.blades(node);
    *studio.field(node).count = 1700;
    let more = studio.blades(node);
    assert_eq!(more.len(), 1700);
    assert!(fewer.iter().all(|blade| more.contains(blade)));
}

#[test]
fn the_seed_alone_decides_the_blades() {
    let blades = |seed| {
        let (mut studio, mut script) = (Studio::empty(), field(5.0, 500));
        *script.seed = seed;
        let node = studio.add(at(0.0, 0.0, 0.0), script);
        studio.blades(node)
    };
    assert_eq!(blades(7), blades(7));
    assert_ne!(blades(7), blades(8));
}

#[test]
fn grass_goes_with_a_field_that_moves_and_turns() {
    let mut studio = Studio::empty();
    let mut script = field(3.0, 400);
    stroke(&mut script, hard(BrushTool::Erase, 2.0), &[[1.0, 1.0]]);
    let node = studio.add(at(0.0, 0.0, 0.0), script);
    let before = studio.blades(node);

    let turn = UnitQuaternion::from_euler_angles(0.1, 0.9, 0.0);
    studio.graph()[node].local_transform_mut().set_rotation(turn).set_position(at(30.0, 4.0, 9.0));
    let after = studio.blades(node);
    assert_eq!(after.len(), before.len());
    for blade in before {
        let expected = turn * blade.root + at(30.0, 4.0, 9.0);
        assert!(after.iter().any(|moved| (moved.root - expected).norm() < 1e-4));
    }
}

#[test]
fn a_duplicate_is_recoloured_and_repainted_without_changing_the_original() {
    let mut studio = Studio::empty();
    let original = studio.add(at(0.0, 0.0, 0.0), field(4.0, 2000));
    stroke(studio.field(original), hard(BrushTool::Erase, 1.0), &[[2.0, 2.0]]);
    let (blades, colors) = (studio.blades(original), studio.field(original).colors.clone());

    let graph = studio.graph();
    let copy = graph.add_node(graph.copy_single_node(original));
    assert_eq!(studio.blades(copy), blades);
    studio.field(copy).colors.tip.r = 255;
    stroke(studio.field(copy), hard(BrushTool::Erase, 3.0), &[[2.0, 2.0], [-2.0, 0.0]]);
    assert!(studio.blades(copy).len() < blades.len() * 4 / 5);
    assert_eq!(studio.blades(original), blades);
    assert_eq!(studio.field(original).colors, colors);
}

#[test]
fn disabled_and_removed_fields_stop_growing() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(2.0, 100));
    for is_enabled in [false, true] {
        studio.graph()[node].set_enabled(is_enabled);
        studio.settle();
        assert_eq!(studio.grass().field(node).is_some(), is_enabled);
    }
    studio.graph().remove_node(node);
    studio.settle();
    assert!(studio.grass().field(node).is_none());
}

#[test]
fn a_deleted_drawing_node_comes_back() {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(2.0, 100));
    let drawing = studio.grass().handle();
    studio.graph().remove_node(drawing);
    assert_eq!(studio.blades(node).len(), 100);
    let is_drawing = |node: &&fyrox::scene::node::Node| node.cast::<GrassScene>().is_some();
    assert_eq!(studio.graph().linear_iter().filter(is_drawing).count(), 1);
}
