//! Times the game's dearest calls, at their usual size and at ten times it.

mod common;

use common::*;
use divan::{black_box, Bencher};
use fyrox::scene::Scene;
use fyrox_grass::{Cut, GrassScene, PaintLayer};
use grass_lab::{props, testing::*, Studio};
use image::{GrayImage, ImageFormat};
use std::io::Cursor;

fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    divan::main();
}

/// Lines of 30 m from a standing eye to a crouching one, over eight fields on a terrain.
#[divan::bench(args = [1000, 10_000], sample_count = 15)]
fn sight_lines(bencher: Bencher, count: u32) {
    time_sight_lines(bencher, count, 0.0);
}

/// The same, where each sample must read the ground and the rules.
#[divan::bench(args = [1000, 10_000], sample_count = 5)]
fn sight_lines_over_patches(bencher: Bencher, count: u32) {
    time_sight_lines(bencher, count, 0.3);
}

fn time_sight_lines(bencher: Bencher, count: u32, patchiness: f32) {
    let mut studio = Studio::empty();
    let terrain = hills(studio.graph(), 64.0);
    let [first, ..] = [100.0, 30.0, 12.0, 6.0, 3.0, 2.0, 1.0, 0.5].map(|density| {
        let mut script = meadow(64.0, density);
        (*script.surfaces, *script.growth.patchiness) = (vec![terrain], patchiness);
        studio.add(at(0.0, 0.0, 0.0), script)
    });
    let grass = studio.grass();
    let line = |index: u32| {
        let (eye, (sin, cos)) = (spread(index, 32.0), (index as f32).sin_cos());
        [(eye, 1.6), (eye + at(sin, 0.0, cos) * 30.0, 0.5)].map(|(end, height)| {
            grass.field(first).unwrap().ground_at(end.xz()).unwrap() + at(0.0, height, 0.0)
        })
    };
    let lines: Vec<_> = (0..count).map(line).collect();
    bencher.bench_local(|| {
        lines.iter().map(|[eye, target]| grass.sight_blocked(*eye, *target)).sum::<f32>()
    });
}

/// A thousand calls among this many nodes, which were all added after the grass.
#[divan::bench(args = [5000, 50_000], sample_count = 15)]
fn find(bencher: Bencher, nodes: u32) {
    let mut studio = Studio::empty();
    studio.add(at(0.0, 0.0, 0.0), meadow(5.0, 10.0));
    for index in 0..nodes {
        props::scripted(studio.graph(), "Walker", spread(index, 100.0), actor_of(1.0));
    }
    let graph = &studio.scene().graph;
    bencher
        .bench_local(|| (0..1000).filter(|_| GrassScene::find(black_box(graph)).is_some()).count());
}

/// The largest circle, at this many blades on a square metre.
#[divan::bench(args = [100, 1000], sample_count = 9, sample_size = 1)]
fn cut_of_32_m(bencher: Bencher, density: u32) {
    let level = || {
        let (mut studio, mut scene) = (Studio::headless().unwrap(), Scene::new());
        props::scripted(&mut scene.graph, "Field", at(0.0, 0.0, 0.0), meadow(50.0, density as f32));
        studio.show(scene);
        studio
    };
    let cut = Cut::circle(at(0.0, 0.0, 0.0), Cut::MAX_RADIUS);
    bencher.with_inputs(level).bench_local_refs(|studio| studio.grass_mut().cut(cut).unwrap());
}

/// An image of this many pixels across, over a square kilometre. The larger is the most there may be.
#[divan::bench(args = [2048, 8192], sample_count = 3, sample_size = 1)]
fn import_png(bencher: Bencher, side: u32) {
    let shade = |x: u32, y: u32| {
        [(128.0 + 120.0 * (x as f32 / 9.0).sin() * (y as f32 / 7.0).cos()) as u8].into()
    };
    let mut png = Cursor::new(Vec::new());
    GrayImage::from_fn(side, side, shade).write_to(&mut png, ImageFormat::Png).unwrap();
    let import = |field: &mut fyrox_grass::GrassField| {
        field.import_png(PaintLayer::Density, png.get_ref()).unwrap()
    };
    bencher.with_inputs(|| meadow(500.0, 100.0)).bench_local_refs(import);
}
