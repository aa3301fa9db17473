//! Laying roads, painting walls, and the brush's tips, lines and eyedropper.

use crate::driver::*;
use fyrox::{
    core::color::Color,
    gui::message::{KeyCode, KeyboardModifiers, OsEvent},
    scene::graph::Graph,
};
use fyrox_grass::{BrushTool, GrassArea};
use fyroxed_base::scene::commands::graph::MoveNodeCommand;
use grass_lab::{props, testing::*};

fn meadow(graph: &mut Graph) {
    props::scripted(graph, "Meadow", at(0.0, 0.0, 0.0), field(10.0, 20_000));
}

fn road(artist: &Artist) -> GrassArea {
    let node = artist.node("Grass Path");
    artist.graph(move |graph| graph[node].try_get_script::<GrassArea>().unwrap().clone())
}

#[test]
fn a_road_is_clicked_out_dragged_widened_and_cut_back_in_one_step_each() {
    in_editor(meadow, |artist| {
        let is_bare = |place| count_near(&artist.blades("Meadow"), place, 0.8) == 0;
        let whole = artist.blades("Meadow");
        artist.click("Create");
        artist.click("Grass Path");
        let mut history = vec![road(artist)];
        let mut check = |step: &str, points: usize| {
            assert_eq!((&*artist.last_step(), road(artist).points.len()), (step, points));
            history.push(road(artist));
        };
        for (x, points) in [(-6.0, 1), (6.0, 2)] {
            artist.drag(&[at(x, 0.0, 0.0)]);
            check("Add Area Point", points);
        }
        artist.drag(&[at(0.0, 0.0, 0.0)]);
        check("Insert Area Point", 3);
        assert!(is_bare([0.0, 0.0]) && is_bare([5.0, 0.0]) && !is_bare([0.0, 5.0]));

        artist.press();
        artist.point_at(at(0.0, 0.0, 5.0));
        assert!(is_bare([0.0, 5.0]) && !is_bare([0.0, 0.0]), "the plants follow during the drag");
        artist.release();
        check("Move Area Point", 3);
        artist.hold_shift(true);
        artist.drag(&[at(0.0, 0.0, 5.0), at(-3.0, 0.0, 5.0)]);
        artist.hold_shift(false);
        check("Set Path Width", 3);
        assert!(road(artist).points[1].width_scale > 1.5);
        artist.tap(KeyCode::Delete);
        check("Delete Area Point", 2);

        for earlier in history.iter().rev().skip(1) {
            artist.undo();
            assert_eq!(road(artist).points, earlier.points);
        }
        assert!(artist.blades("Meadow") == whole);
        (0..5).for_each(|_| artist.redo());
        let laid = artist.blades("Meadow");
        artist.save_and_reopen();
        assert!(artist.blades("Meadow") == laid && artist.field("Meadow").paint.is_empty());
    });
}

#[test]
fn undoing_an_areas_number_leaves_it_to_be_redone() {
    in_editor(meadow, |artist| {
        artist.click("Create");
        artist.click("Grass Path");
        artist.enter("Width", 7f32);
        artist.undo();
        assert_eq!(road(artist).width, GrassArea::default().width);
        artist.redo();
        assert_eq!(*road(artist).width, 7.0);
    });
}

#[test]
fn moss_covers_a_rock_and_its_side_is_erased_and_undone() {
    in_editor(
        |graph| _ = props::block(graph, "Rock", at(0.0, 0.0, 0.0), at(4.0, 4.0, 4.0)),
        |artist| {
            artist.aim_camera(at(0.0, 3.0, -12.0), 0.2);
            artist.select("Rock");
            artist.scroll_to("Grass Plant Moss");
            artist.click("Grass Plant Moss");
            artist.click("Grass Ground Tab");
            artist.click("Grass Cover All Sides");
            let on_face = |z: f32| {
                artist
                    .blades("Grass Field")
                    .iter()
                    .filter(|it| (it.root - at(0.0, 0.0, z)).norm() < 1.0)
                    .count()
            };
            let whole = [-2.0, 2.0].map(on_face);
            assert!(whole.iter().all(|it| *it > 100), "{whole:?}");
            artist.click("Grass Erase");
            artist.enter("Size, m", 5f32);
            artist.drag(&[at(0.0, 0.0, -2.0)]);
            assert_eq!([-2.0, 2.0].map(on_face), [0, whole[1]]);
            artist.undo();
            assert_eq!([-2.0, 2.0].map(on_face), whole);
        },
    );
}

#[test]
fn a_large_surface_is_covered_behind_a_line_of_progress_and_undo_cancels_that() {
    let boulders = |graph: &mut Graph| {
        let balls = [-6.0, 6.0].map(|x| props::ball(graph, at(x, 0.0, 0.0), 2.0, 320));
        graph[balls[1]].set_name("Boulder");
        let mut moss = covering(balls[0], 5.0);
        *moss.surfaces = balls.into();
        props::scripted(graph, "Moss", at(0.0, 0.0, 0.0), moss);
    };
    in_editor(boulders, |artist| {
        let (hasty, boulder) = (artist.hurried(1), artist.node("Boulder"));
        let is_busy = || hasty.sees("Grass Surface Progress");
        let covered = || {
            assert!((0..100).any(|_| !is_busy()));
            artist.blades("Moss")
        };
        let push = || {
            let (from, to) = (at(6.0, 0.0, 0.0), at(6.0, 0.0, 9.0));
            artist.hurried(5).command(move || MoveNodeCommand::new(boulder, from, to));
        };
        let before = covered();
        assert!(count_near(&before, [6.0, 0.0], 2.1) > 200);

        push();
        assert!(is_busy());
        artist.hurried(3).undo();
        assert!(!is_busy() && artist.blades("Moss") == before);

        artist.select("Moss");
        artist.click("Grass Erase");
        artist.point_at(at(-6.0, 2.0, 0.0));
        push();
        hasty.press();
        hasty.release();
        let after = covered();
        assert!(artist.field("Moss").paint.is_empty());
        assert!(artist.texts().iter().any(|it| it.contains("still covering its surfaces")));
        assert!(
            count_near(&after, [6.0, 9.0], 2.1) > 200 && count_near(&after, [6.0, 0.0], 2.1) == 0
        );
    });
}

#[test]
fn a_line_joins_two_clicks_in_a_colour_that_was_picked_from_the_field() {
    let blue = Color::opaque(40, 80, 200);
    let level = |graph: &mut Graph| {
        let (mut meadow, mut tint) = (field(10.0, 2000), hard(BrushTool::Tint, 3.0));
        (tint.color, tint.strength) = (blue, 0.6);
        stroke(&mut meadow, tint, &[[0.0, 5.0]]);
        props::scripted(graph, "Meadow", at(0.0, 0.0, 0.0), meadow);
    };
    in_editor(level, |artist| {
        artist.select("Meadow");
        artist.click("Grass Tint");
        artist.click("Grass Pick Color");
        artist.drag(&[at(0.0, 0.0, 5.0)]);
        artist.drag(&[at(-6.0, 0.0, -2.0)]);
        artist.event(OsEvent::KeyboardModifiers(KeyboardModifiers {
            control: true,
            ..Default::default()
        }));
        artist.drag(&[at(6.0, 0.0, -2.0)]);
        assert_eq!(artist.field("Meadow").paint.tint([0.0, -2.0].into()), [40, 80, 200, 255]);
    });
}
