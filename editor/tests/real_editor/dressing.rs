//! Dressing a whole level: plants that live together, biomes and roads.

use crate::{driver::*, palette::*};
use fyrox::{
    core::algebra::{Vector2, Vector3},
    graph::SceneGraph,
    gui::{message::KeyboardModifiers, text::TextMessage},
    scene::{graph::Graph, terrain::Terrain},
};
use fyrox_grass::{BiomeId, FieldId, GrassScene, ModelPlant, Species};
use grass_lab::{props, testing::*};
use std::{cell::Cell, fs};

pub const CONTROL: KeyboardModifiers =
    KeyboardModifiers { control: true, shift: false, alt: false, system: false };

pub fn terrain(graph: &mut Graph) {
    props::terrain(graph, 16.0, 32);
}

pub fn species(artist: &Artist) -> Vec<Species> {
    artist.field("Grass Field").all_species()
}

pub fn plants(artist: &Artist, name: &'static str) -> Vec<ModelPlant> {
    let mut all = artist
        .graph(|it| GrassScene::find(it).unwrap().plants_near(Vector3::zeros(), 60.0).unwrap());
    all.retain(|it| it.name == name);
    all.sort_by_key(|it| it.id);
    all
}

pub fn sow(artist: &Artist, first: &'static str) {
    artist.select("Terrain");
    if first.starts_with("Grass Plant ") {
        artist.scroll_to(first);
    }
    artist.click(first);
}

pub fn add(artist: &Artist, tile: &'static str) {
    artist.click("Grass Add");
    artist.scroll_to(tile);
    artist.click(tile);
}

#[test]
fn ferns_are_put_under_oaks_from_a_list_and_hovering_says_why_they_are_missing() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Plant Oak");
        artist.enter_species("Density", 0.004);
        add(artist, "Grass Plant Wood fern");
        artist.choose("Grass Main Under", "Oak");
        let oaks = plants(artist, "Oak");
        let is_under =
            |at: Vector3<f32>| oaks.iter().any(|oak| (oak.root - at).norm() < oak.radius);
        let ferns = plants(artist, "Wood fern");
        assert!(ferns.len() > 10 && ferns.iter().all(|it| is_under(it.root)));
        artist.point_at((-8..8).map(|x| at(x as f32, 0.0, 0.0)).find(|it| !is_under(*it)).unwrap());
        assert!(artist
            .texts()
            .iter()
            .any(|it| it.starts_with("No Wood fern here") && it.contains("Under")));
        artist.click("Grass Species Oak");
        for name in ["Big oak", "Old oak"] {
            artist.ui(move |ui| {
                ui.post(
                    ui.find_by_name_from_root("Grass Main Name").unwrap().0,
                    TextMessage::Text(name.into()),
                )
            });
        }
        artist.click("Grass Species Wood fern");
        assert_eq!(plants(artist, "Wood fern"), ferns);
        artist.choose("Grass Main Under", "Remove Old oak");
        assert!(plants(artist, "Wood fern").len() > ferns.len());
    });
}

#[test]
fn a_path_takes_an_avenue_and_a_verge_from_the_library_with_a_click_each() {
    in_editor(terrain, |artist| {
        sow(artist, "Grass Biome Pasture");
        let before = artist.field("Grass Field");
        artist.click("Create");
        artist.click("Grass Path");
        [-12.0, 12.0].into_iter().for_each(|x| artist.drag(&[at(x, 0.0, 0.0)]));
        for tile in ["Grass Plant Birch", "Grass Plant Foxglove"] {
            artist.scroll_to(tile);
            artist.click(tile);
        }
        let birches = plants(artist, "Birch");
        assert!(birches.len() > 8 && birches.iter().all(|it| it.root.z.abs() < 3.0));
        let verge: Vec<_> = artist
            .blades("Grass Field")
            .into_iter()
            .filter(|it| it.species == Species::named("Foxglove").id())
            .collect();
        assert!(verge.len() > 10 && verge.iter().all(|it| it.root.z.abs() < 4.0));
        assert_eq!(artist.graph(|it| FieldId::all(it).count()), 1);
        artist.choose("Grass Area Avenue", "Remove Birch");
        assert!(plants(artist, "Birch").is_empty());
        (0..3).for_each(|_| artist.undo());
        assert!(artist.field("Grass Field") == before);
    });
}

/// The biomes of the blades near a point.
fn biomes_near(artist: &Artist, [x, z]: [f32; 2]) -> Vec<BiomeId> {
    let (all, mut blades) = (species(artist), artist.blades("Grass Field"));
    blades.retain(|it| (it.root.xz() - Vector2::new(x, z)).norm() < 1.5);
    let mut biomes: Vec<_> = all
        .iter()
        .filter(|own| blades.iter().any(|it| it.species == own.id()))
        .map(Species::biome)
        .collect();
    biomes.dedup();
    biomes
}

#[test]
fn a_second_biome_is_added_painted_edited_saved_and_given_to_an_area() {
    in_editor(terrain, |artist| {
        let [marsh, steppe] = ["Marsh", "Steppe"].map(BiomeId::of_name);
        sow(artist, "Grass Biome Pasture");
        artist.move_camera(at(0.0, 45.0, -12.0));
        let before = artist.field("Grass Field");
        artist.click("Grass Add Biome");
        artist.click("Grass Biome Marsh");
        artist.drag(&[at(-8.0, 0.0, -8.0), at(-8.0, 0.0, 8.0)]);
        assert_eq!(artist.last_step(), "Paint Biome");
        assert_eq!(
            [[-8.0, 0.0], [8.0, 0.0]].map(|it| biomes_near(artist, it)),
            [[marsh], [BiomeId::BASE]]
        );

        artist.click("Grass Species Tab");
        artist.click("Grass Species Reed");
        artist.use_file("Grass Save Biome", "data/fen.biome");
        artist.enter_species("Density", 0.125);
        assert!(species(artist).iter().any(|it| it.biome() == marsh && *it.density == 0.125));
        assert!(fs::read_to_string("data/fen.biome").unwrap().contains("0.125"));
        assert_eq!(artist.field("Grass Field").base_species(), before.base_species());

        artist.click("Create");
        artist.click("Grass Path");
        [-12.0, 12.0].into_iter().for_each(|z| artist.drag(&[at(8.0, 0.0, z)]));
        artist.click("Grass Biome Steppe");
        artist.choose("Grass Area Ground", "layer 1");
        let gravel = || {
            artist.graph(|it| {
                it.linear_iter()
                    .find_map(|it| it.cast::<Terrain>()?.get_layer_mask(Vector2::new(16, 0), 1))
            })
        };
        assert!(biomes_near(artist, [8.0, 0.0]).contains(&steppe) && gravel() == Some(255));
        while artist.last_step() != "Create Grass Field" {
            artist.undo();
        }
        assert!(artist.field("Grass Field") == before && gravel() == Some(0));
    });
}

/// A valley with its low ground toward -X, and a cabin.
fn valley(graph: &mut Graph) {
    let terrain = props::terrain(graph, 24.0, 32);
    props::sculpt(&mut graph[terrain], |x, _| (0.3 * (x + 10.0)).clamp(-2.0, 0.0));
    props::block(graph, "Cabin", at(-6.0, 1.5, -16.0), at(5.0, 3.0, 5.0));
}

#[test]
fn a_whole_level_is_dressed_in_thirty_clicks_and_drags() {
    in_editor(valley, |artist| {
        save_tree();
        artist.move_camera(at(0.0, 70.0, -25.0));
        let clicks = Cell::new(0);
        let count = |more: u32| clicks.set(clicks.get() + more);
        let click = |name: &'static str| {
            if name.starts_with("Grass Plant ") || name.starts_with("Grass Biome ") {
                artist.scroll_to(name);
            }
            artist.click(name);
            count(1);
        };
        let choose = |list, entry| {
            artist.choose(list, entry);
            count(2);
        };
        let drag = |points: &[[f32; 2]]| {
            artist.drag(&Vec::from_iter(points.iter().map(|[x, z]| at(*x, 0.0, *z))));
            count(1);
        };

        artist.select("Terrain");
        count(1);
        click("Grass Biome Wildflower meadow");
        click("Grass Add");
        artist.holding(CONTROL, || click("Grass Plant Stone"));
        click("Grass Plant Thistle");
        choose("Grass Main Under", "Stone");

        click("Grass Add Biome");
        click("Grass Biome Marsh");
        click("Grass Band");

        click("Grass Library Tab");
        click("Grass Biome Wood");
        drag(&[
            [8.0, -22.0],
            [8.0, 22.0],
            [16.0, 22.0],
            [16.0, -22.0],
            [23.0, -22.0],
            [23.0, 22.0],
        ]);
        drop_on_palette(artist, "data/tall_pine.rgs");
        count(1);
        click("Grass Species Wood fern");
        choose("Grass Main Under", "Spruce");
        click("Grass Box");
        drag(&[[2.0, 2.0], [24.0, 24.0]]);
        let trees = || {
            Vec::from_iter(
                ["Spruce", "Birch", "Tall pine"].into_iter().flat_map(|it| plants(artist, it)),
            )
        };
        let before = trees();
        let held = before
            .iter()
            .find(|it| it.root.x > 6.0 && it.root.x < 20.0 && it.root.z > 6.0 && it.root.z < 18.0)
            .unwrap()
            .root;
        artist.drag(&[held + at(0.0, 1.0, 0.0), held + at(-1.0, 1.0, -1.0)]);
        count(1);
        let moved = trees().into_iter().filter(|new| {
            before.iter().any(|it| it.id == new.id && (it.root - new.root).norm() > 0.5)
        });
        assert!(moved.count() >= 5);

        artist.select_all(&["Grass Field", "Cabin"]);
        count(1);
        click("Grass Ground Tab");
        click("Grass Keep Selected Clear");

        click("Create");
        click("Grass Path");
        [-22.0, 22.0].into_iter().for_each(|x| drag(&[[x, -7.0]]));
        click("Grass Plant Birch");
        click("Grass Plant Foxglove");
        assert!(clicks.get() <= 30, "{}", clicks.get());

        let (all, blades) = (species(artist), artist.blades("Grass Field"));
        let roots = |name: &str| {
            let ids: Vec<_> = all.iter().filter(|it| *it.name == name).map(Species::id).collect();
            let roots: Vec<_> =
                blades.iter().filter(|it| ids.contains(&it.species)).map(|it| it.root).collect();
            assert!(!roots.is_empty(), "{name}");
            roots
        };
        let is_near = |plants: &[ModelPlant], root: &Vector3<f32>| {
            plants.iter().any(|it| (it.root - root).xz().norm() < it.radius + 1.5)
        };
        let [spruces, rocks] = ["Spruce", "Stone"].map(|it| plants(artist, it));
        assert!(["Spruce", "Tall pine"].into_iter().flat_map(roots).all(|it| it.x > -2.0));
        assert!(
            roots("Wood fern").iter().all(|it| is_near(&spruces, it))
                && roots("Thistle").iter().all(|it| is_near(&rocks, it))
        );
        assert!(
            roots("Reed").iter().all(|it| it.x < -12.0)
                && roots("Daisy").iter().all(|it| it.x > -22.0 && it.x < 9.0)
        );
        let avenue: Vec<_> = roots("Birch").into_iter().filter(|it| it.x < -1.0).collect();
        assert!(
            avenue.len() > 6
                && avenue.iter().chain(&roots("Foxglove")).all(|it| (it.z + 7.0).abs() < 4.5)
        );
        assert_eq!([[0.0, -7.0], [-6.0, -16.0]].map(|it| count_near(&blades, it, 1.0)), [0; 2]);
    });
}
