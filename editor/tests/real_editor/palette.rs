//! The palette: species, biomes and the library.

use crate::driver::*;
use fyrox::{
    core::{algebra::Matrix4, color::Color},
    graph::SceneGraph,
    gui::{inspector::Inspector, text::TextMessage, window::WindowMessage, UiNode},
    resource::model::Model,
    scene::{graph::Graph, mesh::surface::SurfaceData, Scene},
};
use fyrox_grass::{Blade, GrassPreset, GrassScene, PlantShape, Species};
use fyroxed_base::{
    asset::item::{AssetItem, AssetItemMessage},
    plugins::inspector::editors::resource::{ResourceField, ResourceFieldMessage},
    Message,
};
use grass_lab::{props, testing::*};
use std::fs;

fn terrain(graph: &mut Graph) {
    props::terrain(graph, 8.0, 16);
}

fn names(artist: &Artist, node: &'static str) -> Vec<String> {
    artist.field(node).all_species().iter().map(|it| it.name.clone_inner()).collect()
}

fn of(blades: &[Blade], name: &str) -> Vec<Blade> {
    blades.iter().filter(|blade| blade.species == Species::named(name).id()).copied().collect()
}

fn sow_meadow(artist: &Artist) {
    artist.select("Terrain");
    artist.click("Grass Biome Wildflower meadow");
}

pub fn save_tree() {
    let mut tree = Scene::new();
    let cone = SurfaceData::make_cone(8, 1.0, 6.0, &Matrix4::identity());
    props::mesh(&mut tree.graph, "Cone", at(0.0, 0.0, 0.0), cone, Color::GREEN);
    save(&mut tree, "data/tall_pine.rgs");
}

pub fn drop_on_palette(artist: &Artist, path: &'static str) {
    // Picking an asset up selects it, in place of the field.
    artist.ui(|ui| {
        let is_shown =
            |node: &UiNode| node.is_globally_visible() && node.cast::<AssetItem>().is_some();
        let (item, _) = ui.nodes().pair_iter().find(|(_, node)| is_shown(node)).unwrap();
        ui.send(item, AssetItemMessage::Select(true));
    });
    assert!(artist.with(|it| it.scenes.current_scene_entry_ref().selection.as_graph().is_none()));
    artist.drop_file(path);
    artist.finish_job();
}

#[test]
fn a_meadow_is_sown_erased_painted_back_saved_and_taken_to_another_level() {
    in_editor(terrain, |artist| {
        sow_meadow(artist);
        let whole = artist.blades("Grass Field");
        assert_eq!(names(artist, "Grass Field").len(), 6);

        let path = [at(-5.0, 0.0, 0.0), at(5.0, 0.0, 0.0)];
        artist.click("Grass Erase");
        artist.enter("Hardness", 1f32);
        artist.drag(&path);
        assert_eq!(count_near(&artist.blades("Grass Field"), [0.0, 0.0], 1.4), 0);
        assert_eq!(artist.last_step(), "Erase Grass");
        artist.click("Grass Paint");
        artist.drag(&path);
        assert!(artist.blades("Grass Field") == whole && artist.last_step() == "Paint Grass");

        artist.use_file("Grass Save Biome", "data/my_meadow.biome");
        let field = artist.field("Grass Field");
        assert!(field.biome.is_some() && field.species.is_empty());
        artist.save_and_reopen();
        assert!(artist.blades("Grass Field") == whole);

        let mut other = Scene::new();
        terrain(&mut other.graph);
        save(&mut other, "data/other.rgs");
        artist.open("data/other.rgs");
        artist.select("Terrain");
        artist.click("Grass Biome My meadow");
        assert!(artist.blades("Grass Field") == whole);

        // An edit here reaches the file and the first level, and undoing it does too.
        let density = || {
            let text = GrassPreset::load("data/my_meadow.biome").unwrap().to_ron();
            text.contains("density: 7.5,")
        };
        artist.click("Grass Species Daisy");
        artist.enter_species("Density", 7.5f32);
        artist.open(LEVEL);
        assert!(
            density()
                && of(&artist.blades("Grass Field"), "Daisy").len() > of(&whole, "Daisy").len()
        );
        artist.open("data/other.rgs");
        assert_eq!(artist.last_step(), "Edit Grass Species");
        artist.undo();
        assert!(artist.blades("Grass Field") == whole && !density());

        artist.click("Grass Unlink");
        assert!(
            artist.field("Grass Field").biome.is_none() && artist.blades("Grass Field") == whole
        );
    });
}

#[test]
fn species_are_added_duplicated_edited_and_removed_in_one_step_each() {
    in_editor(terrain, |artist| {
        sow_meadow(artist);
        let whole = artist.blades("Grass Field");
        artist.click("Grass Add");
        artist.scroll_to("Grass Plant Lawn");
        artist.click("Grass Plant Lawn");
        artist.click("Grass Duplicate");
        artist.enter_species("Density", 2f32);
        artist.click("Grass Species Daisy");
        artist.click("Grass Remove");
        assert_eq!(names(artist, "Grass Field")[4..], ["Poppy", "Lawn", "Lawn 2"]);
        let blades = artist.blades("Grass Field");
        assert!(of(&blades, "Lawn 2").len().abs_diff(512) < 20 && of(&blades, "Daisy").is_empty());
        assert_eq!(of(&blades, "Meadow grass"), of(&whole, "Meadow grass"));

        (0..4).for_each(|_| artist.undo());
        assert!(artist.blades("Grass Field") == whole);
        (0..4).for_each(|_| artist.redo());
        artist.save_and_reopen();
        assert!(artist.blades("Grass Field") == blades);
    });
}

#[test]
fn renaming_keeps_the_plants_and_a_taken_name_is_refused() {
    in_editor(terrain, |artist| {
        sow_meadow(artist);
        let whole = artist.blades("Grass Field");
        for name in ["Hay", "Poppy"] {
            artist.ui(move |ui| {
                ui.post(
                    ui.find_by_name_from_root("Grass Main Name").unwrap().0,
                    TextMessage::Text(name.into()),
                );
            });
        }
        assert!(artist.sees("Grass Species Hay"));
        assert!(artist.blades("Grass Field") == whole);
        assert!(artist.texts().iter().any(|text| text.contains("a name that no other")));
    });
}

#[test]
fn a_stroke_takes_the_ticked_species_and_a_gap_is_explained() {
    in_editor(terrain, |artist| {
        sow_meadow(artist);
        let whole = artist.blades("Grass Field");
        artist.click("Grass Tick Poppy");
        artist.click("Grass Paint");
        artist.drag(&[at(0.0, 0.0, 0.0)]);
        let sown = artist.blades("Grass Field");
        assert!(count_near(&of(&sown, "Poppy"), [0.0, 0.0], 0.75) > 10);
        assert_eq!(of(&sown, "Meadow grass"), of(&whole, "Meadow grass"));

        let is_hinted = || artist.texts().iter().any(|text| text.contains("Poppy is missing"));
        assert!(!is_hinted());
        artist.click("Grass Keep Drifts");
        artist.drag(&[at(-5.0, 0.0, 3.0), at(5.0, 0.0, 3.0)]);
        assert!(is_hinted());

        artist.click("Grass Clear");
        let cleared = artist.blades("Grass Field");
        assert_eq!(cleared.len(), whole.len() - of(&whole, "Poppy").len());
    });
}

#[test]
fn hide_and_solo_change_what_is_drawn_and_nothing_that_is_saved() {
    in_editor(terrain, |artist| {
        sow_meadow(artist);
        let field = artist.field("Grass Field");
        let all = artist.plants_drawn();
        artist.click("Grass Hide");
        let flowers = artist.plants_drawn();
        artist.click("Grass Solo");
        assert!(flowers > 0 && flowers < all / 2 && artist.plants_drawn() == all - flowers);
        artist.select("Terrain");
        assert!(artist.plants_drawn() == all && artist.field("Grass Field") == field);
    });
}

#[test]
fn a_dropped_model_or_picture_becomes_a_species_of_its_own_size() {
    in_editor(terrain, |artist| {
        save_tree();
        image::RgbaImage::new(16, 64).save("data/reed.png").unwrap();
        fs::write("data/broken.png", "no picture").unwrap();
        sow_meadow(artist);
        ["data/tall_pine.rgs", "data/reed.png", "data/broken.png"]
            .into_iter()
            .for_each(|it| drop_on_palette(artist, it));
        let all = artist.field("Grass Field").all_species();
        let [pine, reed] = &all[6..] else { panic!("{all:?}") };
        assert_eq!(
            (pine.name.as_str(), *pine.shape, *reed.shape),
            ("Tall pine", PlantShape::Mesh, PlantShape::Cards)
        );
        assert!((pine.height.min..pine.height.max).contains(&6.0));
        let (node, id) = (artist.node("Grass Field"), pine.id());
        let push = artist.graph(move |graph| {
            let field = GrassScene::find(graph).unwrap().field(node).unwrap();
            let pine = field.species().find(|it| it.id() == id).unwrap();
            *pine.response.push
        });
        assert_eq!(push, 0.0);
        assert!((3..20).contains(&of(&artist.blades("Grass Field"), "Tall pine").len()));
        assert!((reed.width.max / reed.height.max - 0.25).abs() < 0.03);
        assert!(artist.texts().iter().any(|text| text.starts_with("Cannot load data/broken.png")));
    });
}

#[test]
fn a_dropped_folder_adds_each_of_its_models_once_in_one_step_and_names_the_broken_one() {
    use grass_lab::model_files::{write, Gltf, CARD_OBJ};
    in_editor(terrain, |artist| {
        ["data/pack/glb/fern.glb", "data/pack/glb/rock.glb"]
            .iter()
            .for_each(|it| Gltf::card().write(it));
        write("data/pack/obj/fern.obj", CARD_OBJ);
        write("data/pack/obj/torn.obj", "v 1");
        sow_meadow(artist);
        drop_on_palette(artist, "data/pack");
        assert_eq!(names(artist, "Grass Field")[6..], ["Fern", "Rock"]);
        assert!(artist
            .texts()
            .iter()
            .any(|text| text.starts_with("Cannot load data/pack/obj/torn.obj")));
        artist.undo();
        assert_eq!(names(artist, "Grass Field").len(), 6);
    });
}

#[test]
fn a_model_picked_while_the_shape_is_curved_grows() {
    let build =
        |graph: &mut _| _ = props::scripted(graph, "Field", at(0.0, 0.0, 0.0), field(10.0, 60_000));
    in_editor(build, |artist| {
        save_tree();
        artist.select("Field");
        artist.click("Grass Settings Tab");
        for inspector in ["Inspector", "Grass Palette"] {
            artist.with(move |editor| {
                let model = editor.engine.resource_manager.request::<Model>("data/tall_pine.rgs");
                let model = fyrox::core::futures::executor::block_on(model).ok();
                let ui = editor.engine.user_interfaces.first();
                let all = ui.traverse_iter(ui.find_by_name_from_root(inspector).unwrap().0);
                let mut rows = all
                    .filter_map(|it| it.1.cast::<Inspector>())
                    .flat_map(|it| &it.context().entries);
                let row = rows.find(|it| it.property_name == "model").unwrap().property_editor;
                let slot = ui.find(row, &mut |it| it.cast::<ResourceField<Model>>().is_some());
                ui.send(slot.unwrap().0, ResourceFieldMessage::Value(model));
            });
            assert_eq!(*artist.field("Field").shape, PlantShape::Mesh, "{inspector}");
            assert!((3..30).contains(&artist.blades("Field").len()));
            artist.undo();
            assert_eq!(artist.blades("Field").len(), 60_000);
        }
    });
}

#[test]
fn the_palette_is_docked_clear_of_the_viewport_and_comes_back_however_it_was_put_away() {
    in_editor(terrain, |artist| {
        let log = Warnings::listen();
        let window = artist.ui(|ui| ui.find_by_name_from_root("Grass Panel").unwrap().0);
        let put_away: [fn(&Artist, _); 3] = [
            |artist, window| artist.ui(move |ui| ui.send(window, WindowMessage::Minimize(true))),
            |artist, window| artist.ui(move |ui| ui.send(window, WindowMessage::Close)),
            |artist, _| artist.send(|_| Message::ResetLayout),
        ];
        for put_away in put_away {
            put_away(artist, window);
            artist.click("Create");
            artist.click("Grass Field");
            let (palette, viewport) = artist.with(move |editor| {
                let ui = editor.engine.user_interfaces.first();
                (ui[window].screen_bounds(), editor.scene_viewer.frame_bounds(ui))
            });
            assert!(palette.h() > 400.0 && !palette.intersects(viewport), "{palette:?}");
            assert!(artist.sees("Grass Erase"));
            artist.undo();
        }
        assert_eq!(log.about("NaN"), [""; 0]);
    });
}
