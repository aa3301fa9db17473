//! Fitting, reordering and importing move no plant and no paint that was there.

use crate::wood::*;
use fyrox::{
    core::{
        algebra::{Vector2, Vector3},
        math::ray::Ray,
        pool::Handle,
    },
    graph::SceneGraph,
    scene::node::Node,
};
use fyrox_grass::{Blade, BrushTool, PaintLayer, PlantPlacement, Stroke};
use grass_lab::{props, testing::*, Studio};
use image::{GrayImage, ImageFormat, Luma};

pub fn png(side: u32, grey: impl Fn(u32, u32) -> u8) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    GrayImage::from_fn(side, side, |x, y| Luma([grey(x, y)]))
        .write_to(&mut bytes, ImageFormat::Png)
        .unwrap();
    bytes.into_inner()
}

fn fit(studio: &mut Studio, node: Handle<Node>, surfaces: &[Handle<Node>]) {
    studio.settle();
    let mut field = studio.field(node).clone();
    field.fit_to(studio.graph(), node, surfaces).unwrap();
    *studio.field(node) = field;
}

#[test]
fn fitting_a_field_to_more_ground_moves_no_plant_and_no_paint() {
    for is_painted in [false, true] {
        let (mut studio, node) = grow_wood(16.0, &[("Oak", "density: 0.05")]);
        *studio.field(node).count = 3000;
        let [first, second] = [0.0, 32.0]
            .map(|x| props::block(studio.graph(), "Ground", at(x, -0.5, 0.0), at(32.0, 1.0, 32.0)));
        fit(&mut studio, node, &[first]);
        if is_painted {
            let (field, spot) =
                (studio.field(node), PlantPlacement::new(Vector2::new(3.0, 4.0), 9.0));
            stroke(field, hard(BrushTool::Erase, 4.0), &[[-5.0, 0.0], [5.0, 0.0]]);
            let oak = field.species[0].id();
            field.plants.place(oak, spot).unwrap();
        }
        let before = studio.blades(node);
        fit(&mut studio, node, &[first, second]);
        let (old, new): (Vec<_>, Vec<_>) =
            studio.blades(node).into_iter().partition(|it| it.root.x < 16.0);
        assert!(old == before && new.len() > 3000);
    }
}

/// Three blocks, one over another, with the top of the middle one erased.
fn stack() -> (Studio, Handle<Node>, [Handle<Node>; 3]) {
    let mut studio = Studio::empty();
    let blocks = [0.0, 3.0, 6.0]
        .map(|y| props::block(studio.graph(), "Block", at(0.0, y, 0.0), at(4.0, 1.0, 4.0)));
    let mut field = covering(blocks[0], 20.0);
    *field.surfaces = blocks.to_vec();
    let node = studio.add(at(0.0, 0.0, 0.0), field);
    let surface = studio.grass().field(node).unwrap().surface().unwrap();
    let field = studio.field(node);
    let mut stroke = Stroke::begin(field, hard(BrushTool::Erase, 2.0)).unwrap();
    stroke
        .move_on(
            field,
            &surface,
            surface.cast_ray(&Ray::new(at(0.0, 4.0, 0.0), -Vector3::y())).unwrap(),
        )
        .unwrap();
    stroke.finish(field);
    (studio, node, blocks)
}

fn on_the_middle_block(studio: &mut Studio, node: Handle<Node>) -> Vec<Blade> {
    studio.run(0.1);
    studio.blades(node).into_iter().filter(|it| (2.0..4.0).contains(&it.root.y)).collect()
}

#[test]
fn a_surface_keeps_its_plants_and_paint_when_others_are_reordered_moved_or_deleted() {
    let (mut studio, node, [low, _, high]) = stack();
    let blades = on_the_middle_block(&mut studio, node);
    assert!(blades.iter().all(|it| it.root.y < 3.4 || it.root.xz().norm() > 0.9));

    let edits: [&dyn Fn(&mut Studio); 3] = [
        &|studio| studio.field(node).surfaces.swap(1, 2),
        &|studio| studio.place(high, at(0.5, 8.0, 0.0)),
        &|studio| studio.graph().remove_node(low),
    ];
    for (number, edit) in edits.iter().enumerate() {
        edit(&mut studio);
        assert!(on_the_middle_block(&mut studio, node) == blades, "edit {number}");
        save_and_reopen(&mut studio);
        assert!(on_the_middle_block(&mut studio, node) == blades, "edit {number}, reopened");
    }
}

#[test]
fn importing_an_image_on_a_surface_keeps_the_paint_of_its_other_facets() {
    let (mut studio, node, _) = stack();
    let blades = on_the_middle_block(&mut studio, node);
    studio.field(node).import_png(PaintLayer::Density, &png(4, |_, _| 0)).unwrap();
    assert!(on_the_middle_block(&mut studio, node) == blades);
    assert!(studio.blades(node).iter().all(|it| it.root.y != 0.5));
}

#[test]
fn an_image_over_four_kilometres_is_kept_at_its_own_size_and_can_be_painted_over() {
    let mut studio = Studio::empty();
    let mut wide = field(2000.0, 1000);
    let mut edit =
        wide.import_png(PaintLayer::Density, &png(1000, |x, y| ((x / 3 + y) % 256) as u8)).unwrap();
    stroke(&mut wide, hard(BrushTool::Erase, 2.0), &[[100.0, 100.0]]);
    studio.add(at(0.0, 0.0, 0.0), wide.clone());
    save_and_reopen(&mut studio);
    let (node, bytes) = (studio.named("Test"), studio.grass().stats().bytes);
    assert!(studio.field(node).paint == wide.paint);
    // As tiles it would take 4 GB.
    assert!(bytes < 8 << 20, "{bytes}");

    // The first is the middle of the pixel at 300, 100.
    let density =
        [[-798.0, -1598.0], [100.0, 100.0]].map(|it| wide.paint.density(it.into()) * 255.0);
    assert_eq!(density, [200.0, 0.0]);
    edit.swap(&mut wide);
    assert_eq!(wide.paint.density([-798.0, -1598.0].into()), 1.0);
}

#[test]
fn a_damaged_image_is_reported_and_saved_unchanged() {
    in_own_project(|| {
        let (mut studio, mut painted) = (Studio::empty(), field(10.0, 100));
        painted.import_png(PaintLayer::Density, &png(100, |x, _| x as u8)).unwrap();
        let node = studio.add(at(0.0, 0.0, 0.0), painted);
        save(studio.scene_mut(), "level.rgs");
        let text = std::fs::read_to_string("level.rgs").unwrap();
        std::fs::write(
            "level.rgs",
            text.replace("density_image_1[Line<str:\"", "density_image_1[Line<str:\"x"),
        )
        .unwrap();
        studio.reopen("level.rgs");
        assert!(studio.warnings(node).contains("damaged image"));
        save(studio.scene_mut(), "again.rgs");
        let lines = |path| -> Vec<String> {
            let text = std::fs::read_to_string(path).unwrap();
            text.lines()
                .filter(|it| it.contains("density_image") && it.contains("Line"))
                .map(Into::into)
                .collect()
        };
        assert!(lines("level.rgs").len() == 3 && lines("again.rgs") == lines("level.rgs"));
    });
}

#[test]
fn an_image_from_one_branch_and_a_stroke_from_another_merge_to_both() {
    in_own_project(|| {
        let edits: [fn(&mut fyrox_grass::GrassField); 3] = [
            |_| (),
            |it| drop(it.import_png(PaintLayer::Density, &png(4, |_, _| 51)).unwrap()),
            |it| drop(stroke(it, hard(BrushTool::Erase, 1.0), &[[4.0, 4.0]])),
        ];
        for (path, edit) in ["base", "mine", "theirs"].into_iter().zip(edits) {
            let mut script = field(20.0, 100);
            stroke(&mut script, hard(BrushTool::Tint, 1.0), &[[0.0, 0.0]]);
            edit(&mut script);
            std::fs::write(path, crate::storage::to_text(&script.paint)).unwrap();
        }
        let merge = std::process::Command::new("git")
            .args(["merge-file", "mine", "base", "theirs"])
            .status();
        assert!(merge.unwrap().success());
        let merged = crate::storage::from_text(&std::fs::read_to_string("mine").unwrap());
        assert_eq!([4.0, 6.0, 12.0].map(|x| merged.density([x, 4.0].into())), [0.0, 0.2, 0.2]);
    });
}
