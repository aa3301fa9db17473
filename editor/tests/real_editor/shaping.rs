//! The Shape tab, and the Ivy tool.

use crate::{dressing::*, driver::*};
use fyrox::{core::algebra::Vector2, gui::message::OsEvent};
use fyrox_grass::{editing::PlantFile, GrassIvy};
use grass_lab::{props, testing::*, Studio};
use std::fs;

const FILE: &str = "data/plants/oak.plant";

/// The file, once the editor has dealt with the last step.
fn text(artist: &Artist) -> String {
    artist.with(|_| fs::read_to_string(FILE).unwrap())
}

fn tallest(artist: &Artist) -> f32 {
    plants(artist, "Oak").iter().map(|it| it.placement.height).fold(0.0, f32::max)
}

#[test]
fn a_library_tree_is_shaped_in_its_own_file_and_the_level_follows_each_step() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Oak");
        let before = tallest(artist);
        artist.click("Grass Shape Tab");
        assert!(artist.texts().iter().any(|it| it.contains(" vertices\n")));
        assert!(!artist.sees("Grass Plant Limbs count"));

        artist.enter("Grass Plant Height", 20f32);
        let first = text(artist);
        assert!(
            first.starts_with("// An English oak") && first.contains("height: 20.0,"),
            "{first}"
        );
        assert!(tallest(artist) > 1.5 * before);

        // A drag shows at once, and is one step.
        let slider = artist.bounds_of("Grass Plant Height Slider");
        let thumb = artist.ui(|ui| {
            let slider =
                fyrox::graph::SceneGraph::find_by_name_from_root(ui, "Grass Plant Height Slider")
                    .unwrap()
                    .1;
            ui[*slider.cast::<fyrox::gui::scroll_bar::ScrollBar>().unwrap().indicator]
                .screen_bounds()
                .center()
        });
        artist.event(OsEvent::CursorMoved { position: thumb + Vector2::new(0.7, 2.3) });
        artist.press();
        for share in [0.1, 0.2] {
            artist.event(OsEvent::CursorMoved {
                position: thumb - Vector2::x() * share * slider.w(),
            });
        }
        assert!(tallest(artist) < before && text(artist) == first);
        artist.release();
        assert!(PlantFile::parse(text(artist).as_bytes()).unwrap().height < 9.0);
        assert_eq!(artist.last_step(), "Shape Plant");
        artist.undo();
        assert!(tallest(artist) > 1.5 * before && text(artist) == first);

        artist.click("Grass New Seed");
        artist.click("Grass More");
        artist.choose("Grass Plant Bark kind", "Papery");
        let text = text(artist);
        assert!(text.contains("seed: 2") && text.contains("kind: Papery"), "{text}");
        artist.save_and_reopen();
        assert!(tallest(artist) > 1.5 * before);
        // The next start of the editor or the game knows the file only by its .meta.
        let meta = fs::read_to_string(format!("{FILE}.meta")).unwrap();
        let id = meta.split('"').nth(1).unwrap();
        assert!(fs::read_to_string("data/level.rgs").unwrap().contains(id), "{meta}");
    });
}

#[test]
fn a_file_with_a_typing_error_is_not_written_over_and_undo_brings_the_built_in_plant_back() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Oak");
        let before = (species(artist), plants(artist, "Oak"));
        artist.click("Grass Shape Tab");
        artist.click("Grass New Seed");
        let sound = text(artist);
        fs::write(FILE, "(height: 3,, // Mine").unwrap();
        artist.enter("Grass Plant Gnarl", 0.1f32);
        assert_eq!(text(artist), "(height: 3,, // Mine");
        assert!(artist
            .texts()
            .iter()
            .any(|it| it.starts_with("Cannot change") && it.contains("line 1")));
        fs::write(FILE, sound).unwrap();
        (0..2).for_each(|_| artist.undo());
        assert!(before == (species(artist), plants(artist, "Oak")));
    });
}

#[test]
fn an_exported_plant_is_read_back_with_its_variants() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Oak");
        artist.click("Grass Shape Tab");
        artist.use_file("Grass Export glb", "data/oak.glb");
        artist.with(|_| ());
        let (studio, mut species) = (Studio::empty(), fyrox_grass::Species::default());
        species.grow_model(studio.load_model("data/oak.glb").unwrap()).unwrap();
        assert!(species.mesh.weights.len() == 3 && (12.0..14.0).contains(&species.height.max));
    });
}

#[test]
fn ivy_is_drawn_on_a_wall_erased_and_undone() {
    let level =
        |graph: &mut _| _ = props::block(graph, "Wall", at(0.0, 1.5, 0.0), at(8.0, 3.0, 0.4));
    in_editor(level, |artist| {
        let (wall, on_wall) = (artist.node("Wall"), |x| at(x, 1.0, -0.2));
        let strokes = || {
            artist.graph(move |it| {
                it[wall].try_get_script::<GrassIvy>().map(|it| it.strokes.0.clone())
            })
        };
        artist.aim_camera(at(0.0, 1.5, -9.0), 0.0);
        artist.click("Grass Ivy Tool");
        artist.drag(&[on_wall(-3.0), on_wall(0.0), on_wall(3.0)]);
        let drawn = strokes().unwrap();
        assert!(drawn.len() == 1 && drawn[0].len() > 15, "{drawn:?}");
        assert!(drawn[0].iter().all(|it| (it.y + 0.5).abs() < 0.05 && (it.z + 0.22).abs() < 0.01));
        artist.hold_shift(true);
        artist.drag(&[on_wall(0.0)]);
        artist.hold_shift(false);
        assert_eq!((strokes().unwrap().len(), artist.last_step()), (2, "Erase Ivy".into()));
        artist.undo();
        assert_eq!(strokes(), Some(drawn.clone()));
        artist.undo();
        assert_eq!(strokes(), None);
        artist.redo();
        assert_eq!(artist.graph(move |it| it[wall].script_count()), 1);
        artist.save_and_reopen();
        assert_eq!(strokes(), Some(drawn));
    });
}
