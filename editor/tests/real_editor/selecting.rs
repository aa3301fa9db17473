//! What the tools do with several selected nodes, and with copies.

use crate::driver::*;
use fyrox::{
    material::Material,
    scene::{graph::Graph, Scene},
};
use fyrox_grass::{FieldId, GrassField};
use fyroxed_base::{
    scene::{commands::PasteCommand, GameScene},
    Message,
};
use grass_lab::{props, testing::*};

const FIELDS: [&str; 5] = ["A", "B", "C", "D", "E"];

/// The terrain takes the handle that a lone node has in the clipboard.
fn village(graph: &mut Graph) {
    let terrain = props::terrain(graph, 4.0, 16).to_base();
    props::block(graph, "House", at(0.0, 0.0, 0.0), at(4.0, 4.0, 4.0));
    for (name, seed) in FIELDS.into_iter().zip(1..) {
        let mut script = field(4.0, 640);
        (*script.surfaces, *script.seed) = (vec![terrain], seed);
        props::scripted(graph, name, at(0.0, 0.0, 0.0), script);
    }
}

fn selected_field(artist: &Artist) -> (GrassField, Vec<fyrox_grass::Blade>) {
    artist.with(|editor| {
        let node = editor.scenes.current_scene_entry_ref().selection.as_graph().unwrap().nodes()[0];
        let graph = graph(editor);
        (FieldId::from(node).get(graph).unwrap().clone(), blades_of(graph, node))
    })
}

fn paste(artist: &Artist) {
    artist.with(|editor| {
        assert!(!game_scene(editor).clipboard.is_empty());
        editor.message_sender.do_command(PasteCommand::new(game_scene(editor).scene_content_root));
    });
}

#[test]
fn five_fields_keep_clear_of_a_house_and_a_new_one_grows_on_their_ground() {
    in_editor(village, |artist| {
        artist.select_all(&[&FIELDS[..], &["House"]].concat());
        artist.click("Grass Ground Tab");
        artist.click("Grass Keep Selected Clear");
        let house = artist.node("House");
        assert!(FIELDS.iter().all(|name| *artist.field(name).rules.keep_clear == [house]));

        artist.click("Create");
        artist.click("Grass Field");
        let blades = artist.blades("Grass Field");
        assert!(blades.len() > 5000 && blades.iter().all(|blade| blade.root.y.abs() < 0.01));
        assert_eq!(count_near(&blades, [0.0, 0.0], 2.0), 0);
    });
}

#[test]
fn a_pasted_field_works_and_has_roots_of_its_own_in_its_scene_or_another() {
    in_editor(village, |artist| {
        artist.select("A");
        let original = artist.blades("A");
        artist.with(|editor| {
            let entry = editor.scenes.current_scene_entry_mut();
            let scene = entry.controller.downcast_mut::<GameScene>().unwrap();
            scene.clipboard.fill_from_selection(
                entry.selection.as_graph().unwrap(),
                scene.scene,
                &editor.engine,
            );
        });
        paste(artist);
        let (copy, blades) = selected_field(artist);
        assert_eq!((&*copy.surfaces, blades.len()), (&vec![artist.node("Terrain")], 640));
        assert!(
            blades.iter().filter(|it| original.iter().any(|other| other.root == it.root)).count()
                < 3
        );

        let mut other = Scene::new();
        props::block(&mut other.graph, "Barn", at(0.0, 9.0, 0.0), at(4.0, 4.0, 4.0));
        let hill = props::terrain(&mut other.graph, 8.0, 16);
        other.graph[hill].set_name("Hill");
        other.graph[hill].local_transform_mut().set_position(at(50.0, 2.0, 0.0));
        save(&mut other, "data/other.rgs");
        artist.open("data/other.rgs");
        paste(artist);
        let (_, blades) = selected_field(artist);
        assert!(blades.len() == 2560 && blades.iter().all(|it| (it.root.y - 2.0).abs() < 0.01));
    });
}

#[test]
fn editing_a_new_fields_material_changes_that_field_alone_and_is_saved() {
    in_editor(village, |artist| {
        artist.select("A");
        let built_in = artist.field("A").material.clone_inner();
        artist.send(move |_| Message::OpenMaterialEditor(built_in));
        let own = artist.field("A").material.clone_inner();
        assert!(own != *artist.field("B").material && artist.last_step().contains("Unique"));
        own.data_ref().set_property("mine", 2f32);
        artist.save_and_reopen();
        let has_edit = |name| Material::bindings(&artist.field(name).material.data_ref()).len();
        assert_eq!(["A", "B"].map(has_edit), [1, 0]);
    });
}
