//! Files that a release wrote, which every later one must open whole.
//!
//! Never edit a fixture or its hashes. If one fails, users' scenes have changed: undo the change,
//! or migrate the old format. A new format gets a folder and hashes of its own.

use fyrox::core::{reflect::prelude::*, visitor::Visitor};
use fyrox_grass::{FieldId, GrassPreset, PlantPlacement, Species};
use grass_lab::{testing::*, Studio};
use std::fs;

const FORMAT_1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1");
const FORMAT_2: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-2");

const FORMAT_3: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3");

/// Sizes are rounded to a millimetre, past which processors may differ.
fn hash(numbers: impl IntoIterator<Item = f32>) -> u32 {
    let millimetres = numbers.into_iter().map(|number| (number * 1000.0 + 0.37).floor() as i32);
    crc32fast::hash(&millimetres.flat_map(i32::to_le_bytes).collect::<Vec<_>>())
}

/// The count and the hash of a field's blades.
fn blades(studio: &mut Studio, name: &str) -> (usize, u32) {
    let blades = studio.blades(studio.named(name));
    let numbers =
        blades.iter().flat_map(|it| [it.root.x, it.root.y, it.root.z, it.width, it.height]);
    (blades.len(), hash(numbers))
}

fn plants(studio: &mut Studio, name: &str) -> (usize, u32) {
    let plants = studio.plants(studio.named(name));
    let numbers = plants.iter().flat_map(|it| [it.root.x, it.root.y, it.width, it.height]);
    (plants.len(), hash(numbers))
}

/// A line for each plain value under `settings`.
fn values(settings: &dyn Reflect, path: &str, lines: &mut Vec<String>) {
    settings.fields_ref(&mut |properties| {
        for property in properties {
            let (value, mut text) = (property.value.field_value_as_reflect(), None);
            value.as_inheritable_variable(&mut |variable| {
                text = variable.map(|variable| format!("{:?}", variable.inner_value_ref()));
            });
            let path = format!("{path}.{}", property.name);
            match text {
                Some(text) if !text.contains("Resource") => lines.push(format!("{path} = {text}")),
                Some(_) => (),
                None => values(value, &path, lines),
            }
        }
    });
}

fn values_in_scene(studio: &mut Studio) -> Vec<String> {
    let mut lines = Vec::new();
    for node in studio.graph().linear_iter() {
        for script in node.scripts() {
            script.as_reflect(&mut |script| values(script, node.name(), &mut lines));
        }
    }
    lines
}

fn assert_scene_is_whole(studio: &mut Studio) {
    let found = values_in_scene(studio);
    let frozen = fs::read_to_string(format!("{FORMAT_1}/values.txt")).unwrap();
    for line in frozen.lines() {
        assert!(found.iter().any(|found| found == line), "{line}");
    }
    assert_eq!(
        ["Meadow", "Flowers"].map(|name| blades(studio, name)),
        [(5074, 101725074), (126, 4232463420)]
    );
    assert_eq!(plants(studio, "Sprite"), (1, 609263010));
}

#[test]
fn the_first_formats_scene_gives_the_same_grass_as_stored_resaved_and_exported() {
    in_own_project(|| {
        let (mut studio, log) = (Studio::empty(), Warnings::listen());
        let stored = format!("{FORMAT_1}/scene.rgs");
        save(&mut studio.load(stored.as_ref()).unwrap(), "resaved.rgs");
        // This is all that Fyrox's export does to a scene.
        let text = Visitor::load_from_memory(&fs::read(&stored).unwrap()).unwrap();
        text.save_binary_to_file("exported.rgs").unwrap();
        for path in [&stored, "resaved.rgs", "exported.rgs"] {
            studio.reopen(path);
            assert_scene_is_whole(&mut studio);
            assert_eq!(plants(&mut studio, "Strip"), (76, 3732905382));
        }
        assert_eq!(log.about(""), [""; 0]);
    });
}

#[test]
fn the_first_formats_save_game_has_its_cuts() {
    let mut studio = Studio::empty();
    studio.reopen(format!("{FORMAT_1}/save-game.rgs"));
    assert_scene_is_whole(&mut studio);
    assert_eq!(plants(&mut studio, "Strip"), (76, 268832624));
    let cut = [3.0, -3.0].map(|x| studio.grass().sample(at(x, 0.5, 3.0)).cut);
    assert_eq!((cut, FieldId::all(studio.graph()).count()), ([1.0, 0.0], 2));
}

#[test]
fn the_first_formats_preset_gives_the_same_blades_and_keeps_every_key() {
    let (mut studio, path) = (Studio::empty(), format!("{FORMAT_1}/preset.ron"));
    let preset = GrassPreset::load(&path).unwrap();
    studio.add(at(0.0, 0.0, 0.0), preset.to_field(&studio.engine.resource_manager).unwrap());
    assert_eq!(blades(&mut studio, "Test"), (4320, 3811090235));
    let rewritten = preset.to_ron();
    assert!(fs::read_to_string(path).unwrap().lines().all(|line| rewritten.contains(line)));
}

/// The second format's scenes refer to a biome in their project.
fn with_second_formats_biome(test: impl FnOnce(&mut Studio)) {
    in_own_project(|| {
        for file in ["mix.biome", "mix.biome.meta"] {
            fs::copy(format!("{FORMAT_2}/{file}"), format!("data/{file}")).unwrap();
        }
        let (mut studio, log) = (Studio::empty(), Warnings::listen());
        test(&mut studio);
        assert_eq!(log.about(""), [""; 0]);
    });
}

fn assert_mix_is_whole(studio: &mut Studio) {
    let field = studio.field(studio.named("Mix"));
    let mut found = Vec::new();
    field.all_species().iter().for_each(|it| values(it, &it.name, &mut found));
    for line in fs::read_to_string(format!("{FORMAT_2}/values.txt")).unwrap().lines() {
        assert!(found.iter().any(|found| found == line), "{line}");
    }
    assert_eq!(blades(studio, "Mix"), (4289, 1789824690));
}

#[test]
fn the_second_formats_scene_gives_the_same_mix_as_stored_resaved_and_exported() {
    with_second_formats_biome(|studio| {
        let stored = format!("{FORMAT_2}/scene.rgs");
        save(&mut studio.load(stored.as_ref()).unwrap(), "resaved.rgs");
        let text = Visitor::load_from_memory(&fs::read(&stored).unwrap()).unwrap();
        text.save_binary_to_file("exported.rgs").unwrap();
        for path in [&stored, "resaved.rgs", "exported.rgs"] {
            studio.reopen(path);
            assert_mix_is_whole(studio);
        }
    });
}

#[test]
fn the_second_formats_save_game_has_its_cuts_and_their_past() {
    with_second_formats_biome(|studio| {
        studio.reopen(format!("{FORMAT_2}/save-game.rgs"));
        assert_mix_is_whole(studio);
        let cut = [0.4, 1.6].map(|x| studio.grass().sample_species(at(x, 0.0, x)));
        let of_rush = cut.map(|all| all.iter().find(|it| it.name == "Rush").unwrap().sample.cut);
        assert_eq!(of_rush, [0.0, 1.0]);
    });
}

#[test]
fn the_second_formats_biome_keeps_every_key() {
    let path = format!("{FORMAT_2}/mix.biome");
    let rewritten = GrassPreset::load(&path).unwrap().to_ron();
    let keys = |text: &str| -> Vec<String> {
        text.split([',', '(', ')', '\n']).map(|it| it.trim().into()).collect()
    };
    let kept = keys(&rewritten);
    assert!(keys(&fs::read_to_string(path).unwrap()).iter().all(|key| kept.contains(key)));
}

#[test]
fn the_second_formats_wood_has_its_single_plants_and_its_save_game_its_felled_tree() {
    in_own_project(|| {
        let (mut studio, log) = (Studio::empty(), Warnings::listen());
        let found = ["wood.rgs", "wood-save-game.rgs"].map(|file| {
            studio.reopen(format!("{FORMAT_2}/{file}"));
            let plants = studio.grass().plants_near(at(0.0, 0.0, 0.0), 50.0).unwrap();
            let numbers = plants.iter().flat_map(|it| {
                let PlantPlacement { position, heading, height, variant, .. } = it.placement;
                // To a decimetre, since a model's size comes of many sines.
                [position.x, position.y, heading, height / 100.0, variant as f32]
            });
            (plants.len(), hash(numbers))
        });
        assert_eq!(found, [(414, 2483028065), (413, 3600190568)]);
        assert_eq!(log.about(""), [""; 0]);
    });
}

#[test]
fn the_second_formats_areas_surface_and_top_down_plants_are_whole() {
    in_own_project(|| {
        let (mut studio, log) = (Studio::empty(), Warnings::listen());
        studio.reopen(format!("{FORMAT_2}/anywhere-save-game.rgs"));
        assert_eq!(blades(&mut studio, "Meadow"), (2817, 204344528));
        assert_eq!(plants(&mut studio, "Crop"), (208, 452095949));
        // The ball has rolled to here, and its underside is erased.
        let moss = studio.blades(studio.named("Moss"));
        let near = |y| moss.iter().filter(|it| (it.root - at(40.0, y, 0.0)).norm() < 0.6).count();
        assert!(moss.len() == 1817 && near(-2.0) == 0 && near(2.0) > 20);
        let cut = [-2.0, 2.0].map(|z| studio.grass().sample(at(40.0, 0.0, z)).cut);
        assert_eq!(cut, [1.0, 0.0]);
        assert_eq!(log.about(""), [""; 0]);
    });
}

/// A farm has a row with a deleted and a moved tree, wheat under an imported image, and a planet with a moon. Its
/// save-game has a felled tree in that row, and a cut through wheat and bushes.
///
/// Gives the count and the hash of its model plants, the count of its wheat, and how far that is cut at two spots.
fn farm(studio: &mut Studio, path: &str) -> (usize, u32, usize, [f32; 2]) {
    let mut open = |path: &str| {
        studio.reopen(path);
        let plants = studio.grass().plants_near(at(0.0, 0.0, 0.0), 200.0).unwrap();
        let numbers = plants.iter().flat_map(|it| {
            let lengths = [it.root.x, it.root.y, it.root.z, it.placement.height];
            lengths.map(|it| it / 10.0).into_iter().chain([it.cut])
        });
        let blades = studio.blades(studio.named("Farm"));
        let wheat = blades.iter().filter(|it| it.species == Species::named("Wheat").id()).count();
        let cut = [0.0, 4.0].map(|x| studio.grass().sample(at(x, 0.0, -6.0)).cut);
        let found = (plants.len(), hash(numbers), wheat, cut);
        save(studio.scene_mut(), "resaved.rgs");
        found
    };
    let stored = open(path);
    assert_eq!(open("resaved.rgs"), stored);
    stored
}

#[test]
fn a_farm_has_its_rows_image_planet_and_cuts_in_the_second_format_and_the_third() {
    in_own_project(|| {
        let (mut studio, log) = (Studio::empty(), Warnings::listen());
        let mut open = |folder, file| farm(&mut studio, &format!("{folder}/{file}"));
        assert_eq!(open(FORMAT_2, "farm.rgs"), (88, 2227426600, 4037, [0.0; 2]));
        assert_eq!(open(FORMAT_2, "farm-save-game.rgs"), (87, 2329971608, 4037, [1.0; 2]));
        assert_eq!(open(FORMAT_3, "farm.rgs"), (68, 706682975, 4037, [0.0; 2]));
        // Wheat has been sown again at the second spot.
        assert_eq!(open(FORMAT_3, "farm-save-game.rgs"), (67, 3711247311, 4037, [1.0, 0.0]));
        assert_eq!(log.about(""), [""; 0]);
    });
}

#[test]
fn the_third_formats_biome_finds_its_model_by_its_id() {
    in_own_project(|| {
        let mut tree = fyrox::scene::Scene::new();
        grass_lab::models::tree(&mut tree.graph, at(0.0, 0.0, 0.0), 6.0, 10);
        save(&mut tree, "data/fir.rgs");
        fs::write("data/fir.rgs.meta", r#"(resource_id: "6f1d2c3a-5b4e-4f60-8a79-0c1b2d3e4f50")"#)
            .unwrap();
        let (mut studio, preset) =
            (Studio::empty(), GrassPreset::load(format!("{FORMAT_3}/moved.biome")).unwrap());
        let field = preset.to_field(&studio.engine.resource_manager).unwrap();
        fyrox::core::futures::executor::block_on(field.species[0].model.clone_inner().unwrap())
            .unwrap();
        let node = studio.add(at(0.0, 0.0, 0.0), field);
        assert_eq!((studio.warnings(node), studio.blades(node).len()), (String::new(), 15));
    });
}

#[test]
fn a_plant_with_every_key_grows_the_trees_that_it_did() {
    in_own_project(|| {
        std::fs::copy(format!("{FORMAT_3}/tree.plant"), "data/tree.plant").unwrap();
        let (mut studio, mut species) = (Studio::empty(), fyrox_grass::Species::default());
        species.grow_model(studio.load_model("data/tree.plant").unwrap()).unwrap();
        let node = studio.add(at(0.0, 0.0, 0.0), grass_lab::models::field_of(60.0, [species]));
        studio.graph()[node].set_name("Trees");
        let pinned = std::fs::read_to_string(format!("{FORMAT_3}/tree.txt")).unwrap();
        assert_eq!(format!("{:?}", blades(&mut studio, "Trees")), pinned.trim());
    });
}

#[test]
fn the_third_format_keeps_biome_layers_neighbours_and_the_ground_under_a_road() {
    in_own_project(|| {
        let (mut studio, log) = (Studio::empty(), Warnings::listen());
        studio.reopen(format!("{FORMAT_3}/valley.rgs"));
        assert_eq!(blades(&mut studio, "Field"), (1512, 3644415195));
        let gravel = |studio: &Studio| {
            let terrain = studio.scene().graph[studio.named("Terrain")].as_terrain();
            terrain
                .chunks_ref()
                .iter()
                .any(|it| it.layer_masks[1].data_ref().data().iter().any(|it| *it > 0))
        };
        assert!(gravel(&studio));
        studio.place(studio.named("Road"), at(0.0, 0.0, 100.0));
        studio.settle();
        assert!(!gravel(&studio));
        assert_eq!(log.about("rass"), [""; 0]);
    });
}
