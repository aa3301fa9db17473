//! Fields in scene files.

use crate::brushes::random_stroke;
use fyrox::{
    core::{algebra::Vector2, futures::executor::block_on, pool::Handle, visitor::prelude::*},
    graph::SceneGraph,
    resource::model::{Model, ModelResourceExtension},
    scene::{node::Node, Scene},
};
use fyrox_grass::{
    Brush, BrushTool, FieldId, GrassField, GrassPreset, GrassScene, Paint, Paintable, Stroke,
};
use grass_lab::{props, testing::*, Studio};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::{fs, process::Command};

pub fn to_text(paint: &Paint) -> String {
    let mut visitor = Visitor::new();
    paint.clone().visit("Paint", &mut visitor).unwrap();
    visitor.save_ascii_to_string()
}

pub fn from_text(text: &str) -> Paint {
    let mut paint = Paint::default();
    paint.visit("Paint", &mut Visitor::load_from_memory(text.as_bytes()).unwrap()).unwrap();
    paint
}

fn scene_with(field: GrassField) -> Scene {
    let mut scene = Scene::new();
    props::scripted(&mut scene.graph, "Field", at(0.0, 0.0, 0.0), field);
    scene
}

pub fn painted(seed: u64) -> GrassField {
    let (mut random, mut field) = (Pcg32::seed_from_u64(seed), field(10.0, 4000));
    for _ in 0..12 {
        random_stroke(&mut random, &mut field);
    }
    field
}

#[test]
fn any_paint_comes_back_from_text_and_binary_files() {
    for seed in 0..10 {
        let paint = painted(seed).paint.take();
        let text = to_text(&paint);
        assert_eq!(from_text(&text), paint);
        assert_eq!(from_text(&text.replace('\n', "\r\n")), paint);
        assert_eq!(to_text(&from_text(&text)), text);

        let (mut visitor, mut read) = (Visitor::new(), Paint::default());
        paint.clone().visit("Paint", &mut visitor).unwrap();
        let bytes = visitor.save_binary_to_vec().unwrap();
        read.visit("Paint", &mut Visitor::load_from_memory(&bytes).unwrap()).unwrap();
        assert_eq!(read, paint);
    }
}

#[test]
fn a_scene_holds_no_blades_and_an_unpainted_field_no_paint() {
    in_own_project(|| {
        save(&mut scene_with(field(500.0, 100_000_000)), "big.rgs");
        let part = field_in_file("big.rgs");
        assert!(part.len() < 12_000 && !part.contains("density"), "{part}");
    });
}

#[test]
fn a_hectare_with_dozens_of_patches_and_paths_takes_under_500_kb() {
    let (mut random, mut field) = (Pcg32::seed_from_u64(1), field(50.0, 1_000_000));
    let tools = [BrushTool::Erase, BrushTool::Paint, BrushTool::Height, BrushTool::Tint];
    for number in 0..48 {
        // Every fourth is a winding path, 60 m long.
        let (tool, size, steps) = match number % 4 {
            0 => (BrushTool::Erase, random.gen_range(0.3..2.0), 30),
            _ => (tools[number / 4 % 4], random.gen_range(3.0..10.0), 3),
        };
        let mut point = Vector2::from_fn(|_, _| random.gen_range(-44.0..44.0f32));
        let mut heading = random.gen_range(0.0..6.3f32);
        let mut next = || {
            heading += random.gen_range(-0.4..0.4);
            point = (point + Vector2::new(heading.cos(), heading.sin()) * 2.0)
                .map(|at| at.clamp(-44.0, 44.0));
            point.into()
        };
        let points: Vec<_> = (0..steps).map(|_| next()).collect();
        stroke(&mut field, Brush::new(tool, size), &points);
    }
    let bytes = to_text(&field.paint).len();
    assert!((50_000..500_000).contains(&bytes), "{bytes}");
}

#[test]
fn damaged_bytes_spoil_one_tile_are_reported_and_are_saved_unchanged() {
    let (mut random, mut studio) = (Pcg32::seed_from_u64(2), Studio::empty());
    let node = studio.add(at(0.0, 0.0, 0.0), painted(1));
    let text = to_text(&studio.field(node).paint);
    let payloads: Vec<_> = (text.match_indices("<str:\""))
        .map(|(start, _)| start + 6..start + text[start..].find("\">").unwrap())
        .collect();
    for payload in payloads.iter().cycle().take(150) {
        let (mut damaged, first) = (text.clone(), random.gen_range(payload.clone()));
        let junk: String = (0..random.gen_range(0..6))
            .map(|_| ['#', '0', 'é', ' ', '[', '>'][random.gen_range(0..6)])
            .collect();
        damaged
            .replace_range(first..random.gen_range(first + 1..=payload.end), &format!("!{junk}"));

        *studio.field(node).paint = from_text(&damaged);
        let warnings = studio.warnings(node);
        let cause =
            if *payload == payloads[0] { "gives its format" } else { "1 of its paint tiles" };
        assert!(warnings.contains(cause), "{warnings}");
        assert_eq!(to_text(&studio.field(node).paint), damaged);
    }
}

#[test]
fn paint_from_a_newer_version_is_kept_and_cannot_be_painted_over() {
    let text = to_text(&painted(1).paint);
    let header = text.split("<str:\"").nth(1).unwrap().split('"').next().unwrap();
    let newer = text.replace(header, &format!("{:08x} 4 all", crc32fast::hash(b"format 4 all")));
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(5.0, 100));
    *studio.field(node).paint = from_text(&newer);

    assert!(studio.warnings(node).contains("format 4, from a newer fyrox-grass"));
    assert!(Stroke::begin(studio.field(node), Brush::default()).is_err());
    let mut edit = studio.field(node).clear();
    edit.swap(studio.field(node));
    assert_eq!(to_text(&studio.field(node).paint), newer);
}

#[test]
fn a_running_scene_saves_and_loads_with_one_copy_of_its_grass() {
    in_own_project(|| {
        let mut studio = Studio::empty();
        let node = studio.add(at(1.0, 2.0, 3.0), painted(4));
        let blades = studio.blades(node);
        for _ in 0..2 {
            save(studio.scene_mut(), "game.rgs");
            studio.reopen("game.rgs");
            assert_eq!(studio.blades(node), blades);
            let is_drawing = |node: &&Node| node.cast::<GrassScene>().is_some();
            assert_eq!(studio.graph().linear_iter().filter(is_drawing).count(), 1);
        }
    });
}

#[test]
fn two_people_who_paint_different_corners_merge_cleanly() {
    in_own_project(|| {
        let mut base = field(30.0, 1000);
        stroke(&mut base, hard(BrushTool::Erase, 1.0), &[[-25.0, -25.0], [25.0, 20.0]]);
        save(&mut scene_with(base.clone()), "base.rgs");
        let paint_corner = |field: &mut GrassField, [x, z]: [f32; 2]| {
            for tool in [BrushTool::Erase, BrushTool::Height, BrushTool::Tint] {
                stroke(field, hard(tool, 6.0), &[[x, z], [x * 0.7, z]]);
            }
        };
        let corners = [[-24.0, -24.0], [24.0, -24.0], [-24.0, 24.0], [24.0, 24.0]];
        let studio = Studio::headless().unwrap();
        for (mine, theirs) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            let mut both = base.clone();
            for (corner, path) in [(corners[mine], "mine.rgs"), (corners[theirs], "theirs.rgs")] {
                let mut scene = studio.load("base.rgs".as_ref()).unwrap();
                let id = FieldId::all(&scene.graph).next().unwrap();
                paint_corner(id.get_mut(&mut scene.graph).unwrap(), corner);
                paint_corner(&mut both, corner);
                save(&mut scene, path);
            }
            let merge = Command::new("git")
                .args(["merge-file", "mine.rgs", "base.rgs", "theirs.rgs"])
                .status();
            assert!(merge.unwrap().success(), "corners {mine} and {theirs}");
            let graph = studio.load("mine.rgs".as_ref()).unwrap().graph;
            assert_eq!(FieldId::all(&graph).next().unwrap().get(&graph).unwrap().paint, both.paint);
        }
    });
}

#[test]
fn edits_to_a_prefab_reach_both_instances_except_where_overridden() {
    in_own_project(|| {
        let mut original = field(4.0, 1600);
        stroke(&mut original, hard(BrushTool::Erase, 2.0), &[[2.0, 2.0]]);
        let mut prefab = scene_with(original);
        save(&mut prefab, "data/patch.rgs");

        let mut studio = Studio::empty();
        let model =
            block_on(studio.engine.resource_manager.request::<Model>("data/patch.rgs")).unwrap();
        let [first, second]: [Handle<Node>; 2] = [(); 2].map(|()| {
            let root = model.instantiate(studio.scene_mut());
            studio.graph().find_by_name(root, "Field").unwrap().0
        });
        assert_eq!(studio.blades(first), studio.blades(second));
        assert!(studio.blades(first).len() < 1550);
        stroke(studio.field(second), hard(BrushTool::Erase, 2.0), &[[-2.0, 2.0]]);
        save(studio.scene_mut(), "data/level.rgs");

        let id = FieldId::all(&prefab.graph).next().unwrap();
        let edited = id.get_mut(&mut prefab.graph).unwrap();
        stroke(edited, hard(BrushTool::Erase, 2.0), &[[0.0, -2.0]]);
        *edited.growth.curl = 5.0;
        save(&mut prefab, "data/patch.rgs");

        let mut studio = Studio::empty();
        studio.reopen("data/level.rgs");
        for (node, expected) in [(first, [true, false, true]), (second, [true, true, false])] {
            let blades = studio.blades(node);
            let is_bare = |spot| count_near(&blades, spot, 0.9) == 0;
            assert_eq!([[2.0, 2.0], [-2.0, 2.0], [0.0, -2.0]].map(is_bare), expected);
            assert_eq!(*studio.field(node).growth.curl, 5.0);
        }
    });
}

#[test]
fn a_missing_texture_model_or_material_is_named_and_saving_keeps_the_link() {
    in_own_project(|| {
        let cases = [
            ("data/fern.png", "(shape: Cards, texture: \"data/fern.png\")", "texture"),
            ("data/bush.rgs", "(shape: Mesh, model: \"data/bush.rgs\")", "model"),
            ("data/own.material", "(material: \"data/own.material\")", "material"),
        ];
        image::RgbaImage::new(4, 4).save("data/fern.png").unwrap();
        let mut bush = Scene::new();
        props::block(&mut bush.graph, "Bush", at(0.0, 0.0, 0.0), at(1.0, 1.0, 1.0));
        save(&mut bush, "data/bush.rgs");
        let grass = GrassField::default().material.take();
        fyrox::asset::ResourceData::save(&mut *grass.data_ref(), "data/own.material".as_ref())
            .unwrap();

        for (file, preset, key) in cases {
            let resources = Studio::empty().engine.resource_manager.clone();
            let field = GrassPreset::from_ron(preset).unwrap().to_field(&resources).unwrap();
            save(&mut scene_with(field), "level.rgs");
            let meta = format!("{file}.meta");
            fs::rename(file, "away").and(fs::rename(&meta, "away.meta")).unwrap();

            let mut studio = Studio::empty();
            studio.reopen("level.rgs");
            let node = studio.named("Field");
            let warnings = studio.warnings(node);
            let said = warnings.replacen(&format!(" \"{file}\""), "", 1);
            assert!(said.contains(&format!("its {key} could not be loaded")), "{warnings}");
            save(studio.scene_mut(), "level.rgs");

            fs::rename("away", file).and(fs::rename("away.meta", &meta)).unwrap();
            let mut studio = Studio::empty();
            studio.reopen("level.rgs");
            assert_eq!(studio.warnings(node), "");
            let resources = studio.engine.resource_manager.clone();
            assert!(GrassPreset::of(studio.field(node), &resources)
                .unwrap()
                .to_ron()
                .contains(file));
        }
    });
}
