//! Many single plants at once.

use crate::{dressing::*, driver::*};
use fyrox::{core::algebra::Vector2, graph::SceneGraph, gui::message::KeyCode, scene::node::Node};
use fyrox_grass::{FieldId, GrassActor, ModelPlant};
use grass_lab::{props, testing::*};
use std::fs;

#[test]
fn the_trees_in_a_box_are_moved_copied_swapped_and_deleted_together() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Wood fern");
        add(artist, "Grass Plant Birch");
        artist.enter_species("Density", 0.0);
        add(artist, "Grass Plant Oak");
        artist.enter_species("Density", 0.0);
        artist.move_camera(at(0.0, 45.0, -12.0));
        artist.click("Grass Species Birch");
        artist.tap(KeyCode::KeyP);
        [-8.0, -4.0, 0.0, 12.0].into_iter().for_each(|x| artist.drag(&[at(x, 0.0, 0.0)]));
        let roots = || {
            let mut roots: Vec<_> =
                plants(artist, "Birch").iter().map(|it| it.root.xz().map(f32::round)).collect();
            roots.sort_by(|a, b| a.x.total_cmp(&b.x));
            roots
        };
        artist.click("Grass Box");
        artist.drag(&[at(-13.0, 0.0, -5.0), at(3.0, 0.0, 5.0)]);
        assert!(artist.texts().contains(&"3 picked".into()));
        artist.drag(&[at(0.0, 4.0, 0.0), at(0.0, 4.0, 5.0)]);
        let moved = roots();
        assert!(
            moved[..3].iter().all(|it| it.y >= 4.0) && moved[3] == Vector2::new(12.0, 0.0),
            "{moved:?}"
        );

        artist.holding(CONTROL, || artist.tap(KeyCode::KeyC));
        artist.point_at(at(0.0, 0.0, -9.0));
        artist.holding(CONTROL, || artist.tap(KeyCode::KeyV));
        assert!(
            roots().iter().filter(|it| it.y == -9.0).count() == 3
                && artist.graph(|it| FieldId::all(it).count()) == 1
        );
        artist.click("Grass Species Oak");
        artist.click("Grass Swap");
        assert!(roots() == moved && plants(artist, "Oak").len() == 3);
        artist.click("Grass Delete");
        assert!(plants(artist, "Oak").is_empty());
        (0..3).for_each(|_| artist.undo());
        assert_eq!(roots(), moved);
    });
}

fn three_birches(artist: &Artist) {
    sow(artist, "Grass Plant Birch");
    artist.enter_species("Density", 0.0);
    artist.move_camera(at(0.0, 45.0, -30.0));
    artist.click("Grass Plant One");
    [[-9.0, 0.0], [9.0, -3.0], [0.0, 3.0]]
        .into_iter()
        .for_each(|[x, z]| artist.drag(&[at(x, 0.0, z)]));
}

fn pick_all(artist: &Artist) {
    artist.click("Grass Lasso");
    artist.drag(
        &[[-15.0, -12.0], [15.0, -12.0], [15.0, 15.0], [-15.0, 15.0]].map(|[x, z]| at(x, 0.0, z)),
    );
}

/// Each birch's X, Z, heading, height and variant, to a tenth.
fn stances(artist: &Artist) -> Vec<[i32; 5]> {
    let numbers = |it: &ModelPlant| {
        [
            it.root.x,
            it.root.z,
            it.placement.heading,
            it.placement.height,
            it.placement.variant as f32,
        ]
    };
    let mut all: Vec<_> = plants(artist, "Birch")
        .iter()
        .map(|it| numbers(it).map(|it| (it * 10.0).round() as i32))
        .collect();
    all.sort_unstable();
    all
}

#[test]
fn the_editors_gizmos_move_turn_and_scale_picked_plants() {
    in_editor(terrain, |artist| {
        three_birches(artist);
        pick_all(artist);
        let before = plants(artist, "Birch");
        // From the centre of the gizmo that shows, in its own units.
        let drag = |points: [[f32; 3]; 2]| {
            let to_world = artist.graph(|it| {
                it.linear_iter()
                    .find(|it| it.name() == "Origin" && it.global_visibility())
                    .unwrap()
                    .global_transform()
            });
            artist.drag(&points.map(|it| to_world.transform_point(&it.into()).coords));
            let after = plants(artist, "Birch");
            let step = artist.last_step();
            artist.undo();
            (step, before.iter().cloned().zip(after).collect::<Vec<_>>())
        };
        let (step, moved) = drag([[0.53, 0.0, 0.0], [0.9, 0.0, 0.3]]);
        assert!(
            step == "Move Plant"
                && moved
                    .iter()
                    .all(|(a, b)| b.root.x > a.root.x + 0.5 && (b.root.z - a.root.z).abs() < 0.01)
        );
        artist.tap(KeyCode::Digit3);
        let (step, turned) = drag([[-0.3, 0.0, -0.4], [-0.4, 0.0, 0.3]]);
        assert_eq!(step, "Turn Plant");
        for (a, b) in turned {
            assert!((b.root - at(a.root.z, 0.0, -a.root.x)).norm() < 0.5, "{} {}", a.root, b.root);
            assert!(
                ((b.placement.heading - a.placement.heading).rem_euclid(360.0) - 90.0).abs() < 3.0
            );
        }
        artist.tap(KeyCode::Digit4);
        let (step, scaled) = drag([[0.5, 0.0, 0.0], [1.0, 0.0, 0.0]]);
        assert!(
            step == "Scale Plant"
                && scaled.iter().all(|(a, b)| b.placement.height > 1.2 * a.placement.height
                    && (b.root - a.root).norm() < 0.01)
        );
    });
}

#[test]
fn a_spray_adds_single_plants_at_their_spacing_and_with_shift_thins_them() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Wood fern");
        artist.enter_species("Density", 0.0);
        artist.move_camera(at(0.0, 25.0, -12.0));
        artist.click("Grass Spray");
        let path: Vec<_> = (-10..=10).map(|x| at(x as f32, 0.0, 0.0)).collect();
        artist.drag(&path);
        let ferns = plants(artist, "Wood fern");
        assert!(
            ferns.len() > 30 && ferns.iter().all(|it| it.root.z.abs() < 1.6),
            "{}",
            ferns.len()
        );
        assert!(ferns
            .iter()
            .all(|a| ferns.iter().all(|b| a.id == b.id || (a.root - b.root).norm() > 0.25)));
        artist.hold_shift(true);
        artist.drag(&path);
        artist.hold_shift(false);
        assert!((ferns.len() / 6..ferns.len() * 5 / 6).contains(&plants(artist, "Wood fern").len()));
        artist.undo();
        assert_eq!(plants(artist, "Wood fern"), ferns);
    });
}

#[test]
fn plants_go_through_a_table_and_through_nodes_unchanged_and_a_bad_table_changes_nothing() {
    in_editor(terrain, |artist| {
        three_birches(artist);
        let placed = stances(artist);
        pick_all(artist);
        artist.click("Grass Ground Tab");
        artist.use_file("Grass Export CSV", "data/plants.csv");
        artist.click("Grass Delete");
        fs::write("data/bad.csv", "Trees\nSPECIES;X;Z\nbirch;1,5;2\n\nElm;3;4\n").unwrap();
        artist.use_file("Grass Import CSV", "data/bad.csv");
        assert!(
            stances(artist).is_empty()
                && artist.texts().iter().any(|it| it.contains("line 5") && it.contains("\"Elm\""))
        );
        artist.use_file("Grass Import CSV", "data/plants.csv");
        assert_eq!(stances(artist), placed);

        pick_all(artist);
        artist.click("Grass To Nodes");
        assert!(stances(artist).is_empty());
        let warnings = Warnings::listen();
        artist.save_and_reopen();
        assert_eq!(warnings.about("Birch"), [""; 0]);
        let mut nodes = artist.graph(|it| {
            it.pair_iter().filter(|it| it.1.name() == "Birch").map(|it| it.0).collect::<Vec<_>>()
        });
        assert_eq!(nodes.len(), 3);
        nodes.insert(0, artist.node("Grass Field"));
        artist.select_nodes(nodes);
        artist.click("Grass Ground Tab");
        artist.click("Grass Nodes to Plants");
        assert_eq!(stances(artist), placed);
        let birch_nodes =
            || artist.graph(|it| it.linear_iter().filter(|it| it.name() == "Birch").count());
        assert_eq!(birch_nodes(), 0);
        artist.undo();
        assert!(birch_nodes() == 3 && stances(artist).is_empty());
    });
}

#[test]
fn many_plants_become_nodes_in_one_undo_step_or_when_cancelled_not_at_all() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Wood fern");
        artist.enter_species("Density", 0.0);
        let row = |it: u32| format!("{},{}\n", (it % 20) as f32 * 0.5, (it / 20) as f32 * 0.5);
        let table = String::from("x,z\n") + &(0..200).map(row).collect::<String>();
        fs::write("data/ferns.csv", table).unwrap();
        artist.click("Grass Ground Tab");
        artist.use_file("Grass Import CSV", "data/ferns.csv");
        artist.finish_job();
        artist.move_camera(at(0.0, 45.0, -30.0));
        let counts = |artist: &Artist| {
            let is_fern = |it: &&Node| it.name() == "Wood fern";
            let nodes = artist.graph(move |it| it.linear_iter().filter(is_fern).count());
            [artist.field("Grass Field").plants.placed().count(), nodes]
        };
        let hurried = artist.hurried(1);
        pick_all(artist);
        hurried.click("Grass To Nodes");
        let [plants, nodes] = counts(&hurried.hurried(0));
        assert!(plants == 200 && (1..200).contains(&nodes), "{plants} and {nodes}");
        hurried.click("Grass Cancel");
        artist.finish_job();
        assert!(counts(artist) == [200, 0] && artist.last_step() == "Import Plants");

        pick_all(artist);
        hurried.click("Grass To Nodes");
        hurried.hurried(0).holding(CONTROL, || hurried.tap(KeyCode::KeyZ));
        artist.finish_job();
        assert_eq!(counts(artist), [0, 200]);
        artist.undo();
        assert!(counts(artist) == [200, 0] && artist.last_step() == "Import Plants");
        artist.redo();
        assert_eq!(counts(artist), [0, 200]);
    });
}

#[test]
fn an_instance_with_a_script_or_a_child_of_its_own_stays_a_node() {
    in_editor(terrain, |artist| {
        three_birches(artist);
        pick_all(artist);
        artist.click("Grass To Nodes");
        let birches = || {
            artist.graph(|it| {
                Vec::from_iter(it.pair_iter().filter(|it| it.1.name() == "Birch").map(|it| it.0))
            })
        };
        let nodes = birches();
        let [scripted, parent] = [nodes[0], nodes[1]];
        artist.with(move |editor| {
            graph(editor)[scripted].add_script(GrassActor::default());
            let swing = props::block(graph(editor), "Swing", at(0.0, 1.0, 0.0), at(1.0, 0.1, 0.4));
            graph(editor).link_nodes(swing, parent);
        });
        artist.select_nodes([vec![artist.node("Grass Field")], nodes].concat());
        artist.click("Grass Ground Tab");
        artist.click("Grass Nodes to Plants");
        assert!(birches() == [scripted, parent] && stances(artist).len() == 1);
    });
}

#[test]
fn a_table_of_several_steps_goes_in_and_out_whole_or_when_cancelled_not_at_all() {
    in_editor(terrain, |artist| {
        three_birches(artist);
        let row = |it: u32| format!("{},{}\n", (it % 40) as f32 * 0.3, (it / 40) as f32 * 0.3);
        let table = String::from("x,z\n") + &(0..1700).map(row).collect::<String>();
        let placed = || artist.field("Grass Field").plants.placed().count();
        artist.click("Grass Ground Tab");
        for (pipe, cancels, plants) in [("first.csv", true, 3), ("second.csv", false, 1703)] {
            // Reading a pipe takes until it is written.
            assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
            artist.use_file("Grass Import CSV", pipe);
            if cancels {
                artist.click("Grass Cancel");
            }
            fs::write(pipe, &table).unwrap();
            artist.finish_job();
            assert_eq!(placed(), plants);
        }
        // With nothing picked, all are exported.
        artist.click("Grass Box");
        artist.drag(&[at(-14.0, 0.0, -14.0), at(-12.0, 0.0, -11.0)]);
        artist.click("Grass Ground Tab");
        artist.use_file("Grass Export CSV", "data/all.csv");
        artist.finish_job();
        assert_eq!(fs::read_to_string("data/all.csv").unwrap().lines().count(), 1704);
    });
}
