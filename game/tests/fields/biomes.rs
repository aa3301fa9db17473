//! Biome files, and species in scene files.

use crate::species::*;
use fyrox::{
    core::{futures::executor::block_on, visitor::Visitor},
    graph::SceneGraph,
    resource::model::{Model, ModelResourceExtension},
    scene::Scene,
};
use fyrox_grass::{BrushTool, FieldId, GrassField, GrassPreset, PlantShape, Species};
use grass_lab::{props, testing::*, Studio};
use std::{fs, process::Command};

const BIOME: &str = "data/mine.biome";
const PAIR: &str = r#"(name: "Grass", density: 10), (name: "Daisy", density: 5, shape: Cards, texture: "Grass Daisy")"#;

fn write_biome(species: &str) {
    fs::write(BIOME, format!("(count: 0, species: [{species}])")).unwrap();
}

fn save_field(field: GrassField, path: &str) {
    let mut scene = Scene::new();
    props::scripted(&mut scene.graph, "Field", at(0.0, 0.0, 0.0), field);
    save(&mut scene, path);
}

/// A level whose field refers to the biome, and has its daisies erased at the origin.
fn save_level(path: &str) {
    let (studio, mut field) = (Studio::empty(), GrassField::default());
    *field.biome = Some(block_on(studio.engine.resource_manager.request(BIOME)).unwrap());
    stroke_on(&mut field, &["Daisy"], hard(BrushTool::Erase, 4.0), [0.0, 0.0]);
    save_field(field, path);
}

fn open(path: &str) -> Studio {
    let mut studio = Studio::empty();
    studio.reopen(path);
    studio
}

fn counts(path: &str) -> [usize; 3] {
    let mut studio = open(path);
    let blades = studio.blades(studio.named("Field"));
    ["Grass", "Daisy", "Fern"].map(|name| (of(&blades, name).len() + 50) / 100)
}

#[test]
fn editing_a_biome_changes_every_level_that_uses_it_exported_or_running() {
    in_own_project(|| {
        write_biome(PAIR);
        ["one.rgs", "two.rgs"].into_iter().for_each(save_level);
        let text = Visitor::load_from_memory(&fs::read("two.rgs").unwrap()).unwrap();
        text.save_binary_to_file("two.rgs").unwrap();
        assert_eq!(["one.rgs", "two.rgs"].map(counts), [[40, 19, 0]; 2]);

        let mut running = open("one.rgs");
        write_biome(r#"(name: "Fern", density: 1), (name: "Daisy", density: 5)"#);
        assert_eq!(["one.rgs", "two.rgs"].map(counts), [[0, 19, 4]; 2]);

        let node = running.named("Field");
        let daisies = of(&running.blades(node), "Daisy").len();
        running.engine.resource_manager.state().try_reload_resource_from_path(BIOME.as_ref());
        while of(&running.blades(node), "Fern").is_empty() {
            std::thread::yield_now();
        }
        assert_eq!(of(&running.blades(node), "Daisy").len(), daisies);
    });
}

#[test]
fn a_missing_or_damaged_biome_is_named_and_saving_loses_neither_paint_nor_link() {
    in_own_project(|| {
        write_biome(PAIR);
        save_level("level.rgs");
        let meta = fs::read(format!("{BIOME}.meta")).unwrap();
        let cases = [
            (None, "could not be loaded"),
            (Some("(species: [\n(name: \"A\", densty: 1)])"), "line 2"),
            (Some("(species: [(name: \"A\", texture: \"../a.png\")])"), "not in the project"),
            (Some("(format: 4)"), "newer fyrox-grass"),
        ];
        for (text, cause) in cases {
            text.map_or_else(|| fs::remove_file(BIOME), |text| fs::write(BIOME, text)).unwrap();
            let mut studio = open("level.rgs");
            let node = studio.named("Field");
            let warnings = studio.warnings(node);
            assert!(warnings.contains(cause) && warnings.contains("paint is kept"), "{warnings}");
            assert_eq!(studio.blades(node), []);
            save(studio.scene_mut(), "level.rgs");

            write_biome(PAIR);
            fs::write(format!("{BIOME}.meta"), &meta).unwrap();
            assert_eq!(counts("level.rgs"), [40, 19, 0]);
        }
    });
}

#[test]
fn a_field_keeps_its_plants_through_a_preset_a_biome_and_unlinking() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let resources = studio.engine.resource_manager.clone();
        let mut script = mix(&studio, 7.0, PAIR);
        script.set_density(12.5);
        script.species[1].rename("Oxeye \"daisy\"");
        let node = studio.add(at(0.0, 0.0, 0.0), script.clone());
        let blades = studio.blades(node);

        GrassPreset::of(&script, &resources).unwrap().save("mine.ron").unwrap();
        *studio.field(node) = GrassPreset::load("mine.ron").unwrap().to_field(&resources).unwrap();
        assert!(*studio.field(node).species == *script.species && studio.blades(node) == blades);

        GrassPreset::of_species(&script.all_species(), &resources).unwrap().save(BIOME).unwrap();
        let field = studio.field(node);
        (*field.biome, *field.shape) =
            (Some(block_on(resources.request(BIOME)).unwrap()), PlantShape::Mesh);
        field.species.clear();
        assert!(studio.blades(node) == blades);

        let field = studio.field(node);
        field.set_all_species(field.all_species());
        assert!(field.biome.is_none() && studio.blades(node) == blades);
    });
}

#[test]
fn species_that_cannot_be_told_apart_are_refused_with_their_names() {
    let many: String = (0..129).map(|n| format!("(name: \"{n}\"),")).collect();
    for (list, cause) in [
        ("(name: \"A\"), (density: 1)", "species 2 has no name"),
        ("(name: \"Fern\"), (name: \"Fern \")", "two species are named \"Fern\""),
        ("(name: \"A\", id: 7), (name: \"B\", id: 7)", "\"A\" and \"B\" have the same id"),
        ("(name: \"Bl\u{fffd}\")", "UTF-8"),
        (&many, "the most is 128"),
    ] {
        let error = GrassPreset::from_ron(&format!("(count: 0, species: [{list}])")).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn two_peoples_first_strokes_on_species_merge_in_git() {
    in_own_project(|| {
        let studio = Studio::empty();
        let base = mix(&studio, 30.0, PAIR);
        save_field(base.clone(), "base.rgs");
        let here = ("Daisy", [-20.0, -20.0]);
        for theirs in [("Daisy", [20.0, -20.0]), ("Grass", here.1)] {
            let mut both = base.clone();
            for ((name, spot), path) in [(here, "mine.rgs"), (theirs, "theirs.rgs")] {
                let mut scene = studio.load("base.rgs".as_ref()).unwrap();
                let id = FieldId::all(&scene.graph).next().unwrap();
                for field in [id.get_mut(&mut scene.graph).unwrap(), &mut both] {
                    for tool in [BrushTool::Erase, BrushTool::Paint, BrushTool::Tint] {
                        stroke_on(field, &[name], hard(tool, 4.0 + tool as u8 as f32), spot);
                    }
                }
                save(&mut scene, path);
            }
            let merge = Command::new("git")
                .args(["merge-file", "mine.rgs", "base.rgs", "theirs.rgs"])
                .status();
            assert!(merge.unwrap().success(), "{theirs:?}");
            let graph = studio.load("mine.rgs".as_ref()).unwrap().graph;
            let merged = FieldId::all(&graph).next().unwrap().get(&graph).unwrap();
            assert!(!both.species_paint.is_empty() && merged.species_paint == both.species_paint);
        }
    });
}

#[test]
fn damaged_paint_of_one_species_is_reported_and_saved_unchanged() {
    in_own_project(|| {
        write_biome(PAIR);
        save_level("level.rgs");
        let text = fs::read_to_string("level.rgs").unwrap();
        let damaged = text
            .replace("_density_0_0[Line<str:\"", "_density_0_0[Line<str:\"!")
            .replace("_density_-1_0[", "x_density_-1_0[");
        fs::write("level.rgs", &damaged).unwrap();
        let mut studio = open("level.rgs");
        let warnings = studio.warnings(studio.named("Field"));
        assert!(
            warnings.contains("\"Daisy\": 1 of its paint tiles")
                && warnings.contains("name no species"),
            "{warnings}"
        );
        save(studio.scene_mut(), "level.rgs");
        let saved = fs::read_to_string("level.rgs").unwrap();
        assert!(damaged
            .lines()
            .filter(|line| line.contains("[Line<"))
            .all(|line| saved.contains(line.trim())));
    });
}

#[test]
fn prefab_instances_inherit_species_and_their_paint_unless_they_override_them() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let mut original = mix(&studio, 4.0, PAIR);
        let mut prefab = Scene::new();
        let in_prefab =
            props::scripted(&mut prefab.graph, "Field", at(0.0, 0.0, 0.0), original.clone());
        save(&mut prefab, "data/patch.rgs");
        studio.engine.resource_manager.update_or_load_registry();
        let model =
            block_on(studio.engine.resource_manager.request::<Model>("data/patch.rgs")).unwrap();
        let [heir, rebel] = [(); 2].map(|()| {
            let root = model.instantiate(studio.scene_mut());
            studio.graph().find_by_name(root, "Field").unwrap().0
        });
        studio.field(rebel).species.push(Species::named("Fern"));
        stroke_on(studio.field(rebel), &["Grass"], hard(BrushTool::Erase, 2.0), [2.0, 2.0]);
        stroke_on(studio.field(heir), &["Grass"], hard(BrushTool::Erase, 2.0), [2.0, 2.0])
            .swap(studio.field(heir));
        let overridden = studio.blades(rebel);
        save(studio.scene_mut(), "data/level.rgs");

        *original.species[0].density = 30.0;
        stroke_on(&mut original, &["Daisy"], hard(BrushTool::Erase, 2.0), [0.0, 0.0]);
        *FieldId::from(in_prefab).get_mut(&mut prefab.graph).unwrap() = original.clone();
        save(&mut prefab, "data/patch.rgs");
        let mut studio = open("data/level.rgs");
        let fresh = studio.add(at(0.0, 0.0, 0.0), original);
        assert!(studio.blades(heir) == studio.blades(fresh) && studio.blades(rebel) == overridden);
    });
}
