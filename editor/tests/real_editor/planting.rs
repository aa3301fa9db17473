//! Planting and editing one model plant at a time.

use crate::driver::*;
use fyrox::{
    core::algebra::Vector3,
    gui::message::{KeyCode, KeyboardModifiers, OsEvent},
    scene::graph::Graph,
};
use fyrox_grass::{GrassScene, ModelPlant};
use grass_lab::{props, testing::*};

fn terrain(graph: &mut Graph) {
    props::terrain(graph, 8.0, 16);
}

/// Adds the built-in bush to a meadow, and leaves it selected.
fn sow_bushes(artist: &Artist, density: f32) {
    artist.select("Terrain");
    artist.click("Grass Biome Pasture");
    artist.click("Grass Add");
    artist.scroll_to("Grass Plant Hazel");
    artist.click("Grass Plant Hazel");
    artist.enter_species("Density", density);
}

fn plants(artist: &Artist) -> Vec<ModelPlant> {
    artist.graph(|it| GrassScene::find(it).unwrap().plants_near(Vector3::zeros(), 20.0).unwrap())
}

fn drag_with(artist: &Artist, keys: KeyboardModifiers, plant: &ModelPlant, by: Vector3<f32>) {
    let middle = plant.root + at(0.0, plant.placement.height / 2.0, 0.0);
    artist.event(OsEvent::KeyboardModifiers(keys));
    artist.drag(&[middle, middle + by]);
    artist.event(OsEvent::KeyboardModifiers(Default::default()));
}

#[test]
fn a_plant_is_placed_moved_turned_scaled_and_deleted_in_one_step_each() {
    in_editor(terrain, |artist| {
        sow_bushes(artist, 0.0);
        artist.click("Grass Plant One");
        artist.drag(&[at(1.0, 0.0, 1.0)]);
        let mut history = vec![Vec::new(), plants(artist)];
        assert!((history[1][0].root - at(1.0, 0.0, 1.0)).norm() < 0.05);
        assert_eq!(artist.last_step(), "Place Plant");

        artist.click("Grass Pick Plant");
        let none = KeyboardModifiers::default();
        for (keys, by, step) in [
            (none, at(-3.0, 0.0, 0.0), "Move Plant"),
            (KeyboardModifiers { shift: true, ..none }, at(1.0, 0.0, 0.0), "Turn Plant"),
            (KeyboardModifiers { control: true, ..none }, at(0.0, 1.0, 0.0), "Scale Plant"),
        ] {
            let old = plants(artist).remove(0);
            drag_with(artist, keys, &old, by);
            let (old, new) = (old.placement, plants(artist)[0].placement);
            let changes = [
                new.position.x < old.position.x - 2.0,
                new.heading != old.heading,
                new.height > old.height,
            ];
            assert_eq!(changes, ["Move", "Turn", "Scale"].map(|it| step.starts_with(it)));
            assert_eq!(artist.last_step(), step);
            history.push(plants(artist));
        }
        artist.tap(KeyCode::Delete);
        assert!(plants(artist).is_empty() && artist.last_step() == "Delete Plant");
        for earlier in history.iter().rev() {
            artist.undo();
            assert_eq!(plants(artist), *earlier);
        }
    });
}

#[test]
fn a_scattered_plant_that_was_moved_outlasts_its_density_and_a_save() {
    in_editor(terrain, |artist| {
        sow_bushes(artist, 0.05);
        artist.click("Grass Pick Plant");
        let old = plants(artist).remove(0);
        drag_with(artist, Default::default(), &old, at(1.0, 0.0, 0.0));
        artist.enter_species("Density", 0f32);
        artist.save_and_reopen();
        let [new] = &plants(artist)[..] else { panic!("{:?}", plants(artist)) };
        assert!((0.5..2.0).contains(&(new.root - old.root).norm()));
    });
}

#[test]
fn planting_a_species_that_is_no_model_says_what_to_do() {
    in_editor(terrain, |artist| {
        sow_bushes(artist, 0.0);
        artist.click("Grass Species Clover");
        artist.click("Grass Plant One");
        artist.drag(&[at(1.0, 0.0, 1.0)]);
        assert!(artist.texts().iter().any(|text| text.contains("is not a model plant")));
    });
}
