//! Many species in the palette, and the library that they come from.

use crate::{dressing::*, driver::*, palette::*};
use fyrox::{
    graph::SceneGraph,
    gui::{color::ColorPicker, numeric::NumericUpDown, searchbar::SearchBarMessage},
};
use fyrox_grass::Species;
use fyroxed_base::Editor;
use grass_lab::{model_files::Gltf, testing::*};

#[test]
fn twelve_species_and_the_main_settings_fit_a_common_screen_and_a_colour_has_its_picker() {
    in_own_project(|| {
        let editor = editor_of_size([1920.0, 1080.0], terrain);
        hand_over(editor, Editor::run_headless, |artist| {
            artist.open(LEVEL);
            sow(artist, "Grass Biome Wood");
            (0..6).for_each(|_| artist.click("Grass Duplicate"));
            assert_eq!(species(artist).len(), 13);
            let (top, bottom) = (
                artist.bounds_of("Grass Add").right_bottom_corner().y,
                artist.bounds_of("Grass Figures").y(),
            );
            for name in
                ["Grass Species Oak", "Grass Species Oak 6", "Grass Main Name", "Grass Main Young"]
            {
                let own = artist.bounds_of(name);
                assert!(own.y() >= top && own.y() + own.h() <= bottom, "{name}");
            }
            assert!(
                artist.bounds_of("Grass Species Hazel").x()
                    < artist.bounds_of("Grass Main Settings").x()
            );

            artist.click("Grass Main Patch");
            let picker = artist.ui(|ui| {
                let mut open = ui.nodes().iter().filter(|it| it.is_globally_visible());
                open.find(|it| it.cast::<ColorPicker>().is_some()).unwrap().screen_bounds()
            });
            assert!(picker.w() > 300.0 && picker.x() >= 0.0, "{picker:?}");
        });
    });
}

#[test]
fn several_species_are_edited_and_reordered_in_one_step_each() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Biome Wildflower meadow");
        let before = species(artist);
        artist.click("Grass Species Daisy");
        artist.holding(CONTROL, || artist.click("Grass Species Poppy"));
        artist.enter_species("Density", 0.25);
        let thinned: Vec<_> = species(artist)
            .into_iter()
            .filter(|it| *it.density == 0.25)
            .map(|it| it.name.take())
            .collect();
        assert_eq!(thinned, ["Daisy", "Poppy"]);
        let [from, to] = ["Grass Species Poppy", "Grass Species Meadow grass"]
            .map(|it| artist.bounds_of(it).center());
        artist.drag_on_screen(from, to);
        assert!(species(artist).iter().map(|it| &*it.name).take(2).eq(&thinned));
        (0..2).for_each(|_| artist.undo());
        assert_eq!(species(artist), before);
    });
}

#[test]
fn a_library_tree_shows_its_real_height_and_a_library_reed_brings_no_drift() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Birch");
        let shown = artist.ui(|ui| {
            *ui.find_by_name_from_root("Grass Main Height")
                .unwrap()
                .1
                .cast::<NumericUpDown<f32>>()
                .unwrap()
                .value
        });
        assert!(
            shown > 4.0
                && plants(artist, "Birch").iter().all(|it| it.placement.height > 0.5 * shown)
        );
        add(artist, "Grass Plant Reed");
        assert_eq!(species(artist)[1].community.drift, Species::default().community.drift);
    });
}

#[test]
fn the_library_is_searched_and_lists_the_projects_models() {
    in_editor(terrain, |artist| {
        Gltf::card().write("data/nettle.glb");
        sow(artist, "Grass Biome Pasture");
        artist.click("Grass Add");
        artist.click("Grass Props");
        assert!(artist.sees("Grass Plant Log") && !artist.sees("Grass Plant Oak"));
        artist.click("Grass Props");
        artist.ui(|ui| {
            ui.post(
                ui.find_by_name_from_root("Grass Search").unwrap().0,
                SearchBarMessage::Text(" NETT".into()),
            )
        });
        assert!(!artist.sees("Grass Plant Log"));
        artist.click("Grass Plant Nettle");
        artist.finish_job();
        assert_eq!(*species(artist).pop().unwrap().name, "Nettle");
    });
}

#[test]
fn a_model_that_is_dropped_while_a_terrain_was_selected_grows_on_that() {
    in_editor(terrain, |artist| {
        save_tree();
        artist.select("Terrain");
        drop_on_palette(artist, "data/tall_pine.rgs");
        assert_eq!(*artist.field("Grass Field").surfaces, [artist.node("Terrain")]);
    });
}
