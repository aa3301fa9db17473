//! Drops a tree of 200,000 vertices with two pictures of 4,096² on the real editor's palette, and times the
//! frames until it is whole.

mod common;

use common::{artist, driver::*};
use fyrox::core::algebra::Vector3;
use fyrox_grass::GrassScene;
use grass_lab::{model_files::Gltf, props, testing::*};
use image::{Rgba, RgbaImage};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde_json::json;
use std::{fs, time::Instant};

/// In a folder that the asset browser does not show, or the engine would load it for a preview.
const TREE: &str = "data/oak/tree.glb";
const LEAVES: u32 = 50_000;
const PIXELS: u32 = 4096;

/// The frames that are watched after the last work seems done.
const QUIET_FRAMES: usize = 120;

fn write_tree() {
    let mut random = Pcg32::seed_from_u64(1);
    for (name, [r, g, b]) in [("color", [60, 120, 40]), ("normal", [120, 120, 235])] {
        let pixel = |x: u32, y: u32| {
            let grain = random.gen_range(0..16);
            let is_leaf = (x % 512).abs_diff(256) + (y % 512).abs_diff(256) < 256;
            Rgba([r + grain, g + grain, b + grain, if is_leaf { 255 } else { 0 }])
        };
        RgbaImage::from_fn(PIXELS, PIXELS, pixel).save(format!("data/oak/{name}.png")).unwrap();
    }
    let mut within = |radius: f32| loop {
        let point = Vector3::<f32>::from_fn(|_, _| random.gen_range(-1.0..1.0));
        if point.norm() < 1.0 {
            break point * radius;
        }
    };
    let (mut positions, mut uvs, mut indices) = (Vec::<[f32; 3]>::new(), Vec::new(), Vec::new());
    for leaf in 0..LEAVES {
        let (corner, along, across) = (within(4.0) + at(0.0, 4.5, 0.0), within(0.2), within(0.2));
        for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0f32]] {
            positions.push((corner + along * u + across * v).into());
            uvs.push([(u + (leaf % 8) as f32) / 8.0, (v + (leaf / 8 % 8) as f32) / 8.0]);
        }
        indices.extend([0, 1, 2, 0, 2, 3].map(|it| 4 * leaf + it));
    }
    let mut file = Gltf::default();
    let primitive = file.primitive(&positions, &indices);
    file.push("meshes", json!({ "primitives": [primitive] }));
    file.push("nodes", json!({"name": "Tree", "mesh": 0}));
    file.first_primitive()["attributes"]["TEXCOORD_0"] = file.floats(&uvs).into();
    let material = json!({
        "alphaMode": "MASK", "normalTexture": {"index": 1},
        "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
    });
    let mut file = file.with_material(material, "color.png");
    file.push("images", json!({"uri": "normal.png"}));
    file.push("textures", json!({"source": 1}));
    file.write(TREE);
}

fn drop_tree(artist: &Artist) {
    artist.open(LEVEL);
    artist.aim_camera(at(0.0, 12.0, -60.0), 0.2);
    artist.select("Terrain");
    let hurried = artist.hurried(1);
    let frame = || {
        let start = Instant::now();
        let stats = hurried.graph(|graph| GrassScene::find(graph).map(GrassScene::stats));
        (1e3 * start.elapsed().as_secs_f64(), stats.unwrap_or_default())
    };
    let idle = grass_lab::median((0..QUIET_FRAMES).map(|_| frame().0).collect());
    hurried.drop_file(TREE);
    let (start, mut shown, mut whole, mut worst, mut quiet) = (Instant::now(), None, 0.0, 0f64, 0);
    while quiet < QUIET_FRAMES {
        let ((ms, stats), seconds) = (frame(), start.elapsed().as_secs_f64());
        assert!(seconds < 120.0, "it never shows");

        worst = worst.max(ms);
        shown = shown.or(Some(seconds).filter(|_| stats.blades_drawn > 0));
        quiet += 1;
        if shown.is_none() || stats.chunks_waiting > 0 {
            (whole, quiet) = (seconds, 0);
        }
    }
    println!("A dropped tree shows after {:.1} s, and is whole after {whole:.1} s", shown.unwrap());
    println!("  The worst frame takes {worst:.0} ms, and an idle one {idle:.0}");
}

fn main() {
    let start = || {
        fs::create_dir("data/oak").unwrap();
        write_tree();
        editor_with(|graph| {
            props::terrain(graph, 128.0, 64);
            props::sun(graph);
        })
    };
    common::run(start, drop_tree);
}
