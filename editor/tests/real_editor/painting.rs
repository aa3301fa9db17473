use crate::driver::*;
use fyrox::{
    core::algebra::UnitQuaternion,
    graph::SceneGraph,
    gui::message::KeyCode,
    scene::{base::BaseBuilder, graph::Graph, pivot::PivotBuilder, Scene},
};
use fyrox_grass::Blade;
use fyrox_grass::Paintable;
use fyroxed_base::{scene::commands::graph::DeleteSubGraphCommand, Message};
use grass_lab::{props, testing::*};

/// 100 blades a m².
fn meadow(graph: &mut Graph) {
    props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(6.0, 14_400));
}

fn start_erasing(artist: &Artist) {
    artist.select("Field");
    artist.click("Grass Erase");
}

fn is_bare(blades: &[Blade], spot: [f32; 2]) -> bool {
    count_near(blades, spot, 0.6) == 0
}

#[test]
fn a_fast_drag_leaves_no_gap_shows_at_once_and_is_one_undo_step() {
    in_editor(meadow, |artist| {
        assert!(!artist.sees("Grass Erase") && !artist.sees("Grass Brush"));
        start_erasing(artist);
        assert!(artist.sees("Grass Brush"));
        let full = artist.blades("Field");
        artist.point_at(at(-5.0, 0.0, 1.0));
        artist.press();
        artist.point_at(at(5.0, 0.0, 1.0));
        let during = artist.blades("Field");
        assert!((-5..=5).all(|x| is_bare(&during, [x as f32, 1.0])));
        let is_far = |blade: &&Blade| (blade.root.z - 1.0).abs() > 1.6;
        assert!(full.iter().filter(is_far).eq(during.iter().filter(is_far)));
        artist.release();

        artist.undo();
        assert_eq!(artist.blades("Field"), full);
        artist.redo();
        assert_eq!(artist.blades("Field"), during);
    });
}

#[test]
fn paint_save_reopen_erase_and_undo_each_give_the_expected_paint() {
    in_editor(meadow, |artist| {
        artist.select("Field");
        artist.click("Grass Clear");
        artist.click("Grass Brush");
        artist.drag(&[at(-2.0, 0.0, 0.0), at(2.0, 0.0, 0.0)]);
        let painted = artist.field("Field").paint;
        assert_eq!([[0.0, 0.0], [0.0, 2.0]].map(|at| painted.density(at.into())), [1.0, 0.0]);

        artist.save_and_reopen();
        assert_eq!(artist.field("Field").paint, painted);
        start_erasing(artist);
        artist.drag(&[at(2.0, 0.0, 0.0)]);
        let erased = artist.field("Field").paint;
        assert_eq!([[-2.0, 0.0], [2.0, 0.0]].map(|at| erased.density(at.into())), [1.0, 0.0]);
        artist.undo();
        assert_eq!(artist.field("Field").paint, painted);
    });
}

#[test]
fn grass_appears_under_the_cursor_beneath_a_turned_and_scaled_parent() {
    let build = |graph: &mut Graph| {
        let mut script = field(3.0, 3600);
        script.clear();
        let node = props::scripted(graph, "Field", at(0.5, 0.0, 1.0), script);
        let parent = PivotBuilder::new(BaseBuilder::new().with_child(node)).build(graph);
        let turn = UnitQuaternion::from_euler_angles(0.0, 37f32.to_radians(), 0.0);
        graph[parent].local_transform_mut().set_rotation(turn).set_scale(at(2.0, 1.0, 0.5));
    };
    in_editor(build, |artist| {
        artist.select("Field");
        artist.click("Grass Paint");
        // Past the field's edge, so that it must also grow.
        artist.drag(&[at(-5.0, 0.0, 2.0)]);
        let blades = artist.blades("Field");
        assert_eq!(count_near(&blades, [-5.0, 2.0], 1.55), blades.len());
        assert!(count_near(&blades, [-5.0, 2.0], 0.7).abs_diff(154) < 12);
    });
}

#[test]
fn the_brush_and_its_ring_find_a_hillside() {
    let build = |graph: &mut Graph| {
        let terrain = props::terrain(graph, 8.0, 16);
        props::sculpt(&mut graph[terrain], |x, _| 4.0 + x / 2.0);
        let mut script = field(8.0, 25_600);
        *script.surfaces = vec![terrain.to_base()];
        props::scripted(graph, "Field", at(0.0, 0.0, 0.0), script);
    };
    in_editor(build, |artist| {
        start_erasing(artist);
        let without_ring = artist.lines();
        artist.drag(&[at(5.0, 6.5, 1.0)]);
        assert_eq!(artist.lines(), without_ring + 128);
        let blades = artist.blades("Field");
        assert!(
            is_bare(&blades, [5.0, 1.0])
                && !is_bare(&blades, [3.6, 1.0])
                && !is_bare(&blades, [6.4, 1.0])
        );
    });
}

#[test]
fn shift_inverts_and_brackets_resize() {
    in_editor(meadow, |artist| {
        artist.select("Field");
        artist.click("Grass Paint");
        artist.enter("Hardness", 1f32);
        artist.enter("Size, m", 2f32);
        artist.hold_shift(true);
        let mut erased = Vec::new();
        for (x, key) in [
            (-4.0, KeyCode::BracketRight),
            (0.0, KeyCode::BracketLeft),
            (4.0, KeyCode::BracketLeft),
        ] {
            let before = artist.blades("Field").len();
            artist.drag(&[at(x, 0.0, 0.0)]);
            erased.push(before - artist.blades("Field").len());
            artist.tap(key);
        }
        assert!(erased.iter().zip([314, 491, 314]).all(|(a, b)| a.abs_diff(b) < 20), "{erased:?}");
    });
}

#[test]
fn one_stroke_erases_every_field_on_its_floor() {
    let build = |graph: &mut Graph| {
        meadow(graph);
        props::scripted(graph, "Flowers", at(1.0, 0.0, 1.0), field(6.0, 7000));
        props::scripted(graph, "Cellar", at(0.0, -4.0, 0.0), field(6.0, 7000));
    };
    in_editor(build, |artist| {
        let bare_at =
            |spot| ["Field", "Flowers", "Cellar"].map(|name| is_bare(&artist.blades(name), spot));
        start_erasing(artist);
        artist.drag(&[at(-3.0, 0.0, 0.0)]);
        assert_eq!(bare_at([-3.0, 0.0]), [true, false, false]);
        artist.click("Grass All Fields");
        artist.drag(&[at(3.0, 0.0, 0.0)]);
        assert_eq!(bare_at([3.0, 0.0]), [true, true, false]);
        artist.undo();
        assert_eq!(bare_at([3.0, 0.0]), [false; 3]);
    });
}

#[test]
fn a_stroke_that_is_interrupted_ends_in_its_own_scene() {
    in_editor(meadow, |artist| {
        let mut other = Scene::new();
        meadow(&mut other.graph);
        save(&mut other, "data/other.rgs");
        artist.open("data/other.rgs");
        start_erasing(artist);
        artist.open(LEVEL);
        let interrupt = |interruption: &dyn Fn()| {
            start_erasing(artist);
            artist.point_at(at(-3.0, 0.0, 0.0));
            artist.press();
            interruption();
            artist.point_at(at(3.0, 0.0, 0.0));
            artist.release();
        };
        let bare = || [[-3.0, 0.0], [3.0, 0.0]].map(|spot| is_bare(&artist.blades("Field"), spot));

        interrupt(&|| artist.open("data/other.rgs"));
        assert_eq!(bare(), [false; 2]);
        artist.open(LEVEL);
        assert_eq!(bare(), [true, false]);
        artist.undo();
        assert_eq!(bare(), [false; 2]);

        let node = artist.node("Field");
        interrupt(&|| artist.command(move || DeleteSubGraphCommand::new(node)));
        while artist.graph(move |graph| !graph.is_valid_handle(node)) {
            artist.undo();
        }
        assert_eq!(bare(), [true, false]);

        interrupt(&|| {
            artist.send(|editor| Message::CloseScene(editor.scenes.current_scene_entry_ref().id))
        });
        artist.open("data/other.rgs");
        assert_eq!(bare(), [false; 2]);
    });
}
