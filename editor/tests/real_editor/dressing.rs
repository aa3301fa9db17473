//! Dressing a whole level: many species, many plants at once, and roads.

use crate::{driver::*, palette::*};
use fyrox::{
    core::algebra::{Vector2, Vector3},
    graph::SceneGraph,
    gui::{
        color::ColorPicker,
        message::{KeyCode, KeyboardModifiers},
        numeric::NumericUpDown,
        searchbar::SearchBarMessage,
        text::TextMessage,
    },
    scene::{graph::Graph, terrain::Terrain},
};
use fyrox_grass::{BiomeId, FieldId, GrassScene, ModelPlant, Species};
use fyroxed_base::Editor;
use grass_lab::{model_files::Gltf, props, testing::*};
use std::{cell::Cell, fs};

const CONTROL: KeyboardModifiers =
    KeyboardModifiers { control: true, shift: false, alt: false, system: false };

fn terrain(graph: &mut Graph) {
    props::terrain(graph, 16.0, 32);
}

fn species(artist: &Artist) -> Vec<Species> {
    artist.field("Grass Field").all_species()
}

fn plants(artist: &Artist, name: &'static str) -> Vec<ModelPlant> {
    let mut all = artist
        .graph(|it| GrassScene::find(it).unwrap().plants_near(Vector3::zeros(), 60.0).unwrap());
    all.retain(|it| it.name == name);
    all.sort_by_key(|it| it.id);
    all
}

fn sow(artist: &Artist, first: &'static str) {
    artist.select("Terrain");
    artist.click(first);
}

fn add(artist: &Artist, tile: &'static str) {
    artist.click("Grass Add");
    artist.scroll_to(tile);
    artist.click(tile);
}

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
        artist.save_and_reopen();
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
            if name.starts_with("Grass Plant ") {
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
