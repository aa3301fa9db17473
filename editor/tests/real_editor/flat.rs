//! The 2D tools, in the editor's 2D view.

use crate::driver::*;
use fyrox::{
    core::color::Color,
    scene::{camera::Projection, dim2::collider::ColliderShape, graph::Graph},
};
use fyrox_grass::{Foliage2d, GrassScene, Plant2d};
use fyroxed_base::{scene::commands::graph::MoveNodeCommand, Message};
use grass_lab::{props, testing::*};

fn level(graph: &mut Graph) {
    props::ledge(graph, [0.0, -1.5], 0.0, ColliderShape::cuboid(30.0, 0.5));
    props::scripted(graph, "Actor", at(-2.0, 3.0, 0.0), actor_of(0.5));
    let sprite = props::sprite(graph, at(0.0, 3.0, 0.0), [1.0; 2], Color::GREEN);
    graph[sprite].add_script(Foliage2d::default());
}

fn enter_2d(artist: &Artist) {
    artist
        .send(|_| Message::SetEditorCameraProjection(Projection::Orthographic(Default::default())));
    artist.aim_camera(at(0.0, 0.0, -3.0), 0.0);
}

fn plants(artist: &Artist, name: &'static str) -> Vec<Plant2d> {
    let node = artist.node(name);
    artist.graph(move |graph| plants_of(graph, node))
}

#[test]
fn the_brush_erases_and_paints_a_new_strip_with_undo_and_the_paint_is_saved() {
    in_editor(level, |artist| {
        enter_2d(artist);
        artist.click("Create");
        artist.click("Foliage Strip (2D)");
        let full = plants(artist, "Foliage Strip");
        assert!(full.len() == 160 && full.iter().all(|plant| plant.root.y == -1.0));
        assert!(artist.sees("Grass Brush") && !artist.sees("Grass Library Tab"));

        artist.click("Grass Erase");
        artist.drag(&[at(-2.0, -1.0, 0.0), at(1.0, -1.0, 0.0)]);
        let erased = plants(artist, "Foliage Strip");
        assert!(erased.len() > 100 && erased.iter().all(|it| !(-2.7..1.7).contains(&it.root.x)));
        artist.click("Grass Paint");
        artist.drag(&[at(0.0, -1.0, 0.0)]);
        assert!(plants(artist, "Foliage Strip").iter().any(|plant| plant.root.x.abs() < 0.3));
        for (step, expected) in
            [(Artist::undo as fn(&Artist), &erased), (Artist::undo, &full), (Artist::redo, &erased)]
        {
            step(artist);
            assert_eq!(plants(artist, "Foliage Strip"), *expected);
        }
        artist.save_and_reopen();
        assert_eq!(plants(artist, "Foliage Strip"), erased);
    });
}

#[test]
fn a_dragged_actor_bends_a_sprite_and_a_button_previews_a_ripple() {
    in_editor(level, |artist| {
        enter_2d(artist);
        let actor = artist.node("Actor");
        for x in [-1.4, -0.8, -0.2, 0.4] {
            artist.command(move || MoveNodeCommand::new(actor, at(0.0, 3.0, 0.0), at(x, 3.0, 0.0)));
        }
        assert!((plants(artist, "Sprite")[0].offset - 0.4).abs() < 1e-3);

        let ripples = || artist.graph(|graph| GrassScene::find(graph).unwrap().stats().ripples);
        assert!(!artist.sees("Grass Preview Ripple") && ripples() == 0);
        artist.click("Create");
        artist.click("Ground Ripple (2D)");
        artist.click("Grass Preview Ripple");
        assert_eq!(ripples(), 1);
    });
}
