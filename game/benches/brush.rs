//! Times a dab, and the cursor's search for the ground, on a painted terrain and on one with a
//! hundred times its area.

use fyrox::{core::math::ray::Ray, scene::Scene};
use fyrox_grass::{Brush, BrushTool};
use grass_lab::{median, props, testing::*, Studio, STEP};
use std::{hint::black_box, time::Instant};

const DABS: usize = 41;
const RAYS: u32 = 20_000;

/// Returns the milliseconds of a dab.
fn measure(studio: &mut Studio, span: f32, cells: u32) -> f64 {
    let mut scene = Scene::new();
    let terrain = props::terrain(&mut scene.graph, span, cells);
    props::sculpt(&mut scene.graph[terrain], |x, z| 1.0 + (x * 0.2).sin() * (z * 0.15).cos());
    let mut script = field(span, 0);
    script.set_density(100.0);
    *script.surfaces = vec![terrain.to_base()];
    // Every tile has paint.
    for z in (-span as i32..span as i32).step_by(8) {
        stroke(
            &mut script,
            hard(BrushTool::Erase, 0.3),
            &[[-span, z as f32 + 1.0], [span, z as f32 + 1.0]],
        );
    }
    let node = props::scripted(&mut scene.graph, "Field", at(0.0, 0.0, 0.0), script);
    let eye = at(0.0, 8.0, -10.0);
    props::camera(&mut scene.graph, eye, at(0.0, 0.0, 0.0));
    studio.show(scene);

    let frame = |studio: &mut Studio| {
        studio.update(STEP);
        studio.draw().unwrap();
        studio.grass().stats()
    };
    frame(studio);
    let chunks_before = frame(studio).chunks_built;
    let dab = |number: usize| {
        let place = [(number % 7) as f32 * 1.3 - 4.0, (number / 7) as f32 * 1.3 - 4.0];
        let start = Instant::now();
        stroke(studio.field(node), Brush::new(BrushTool::Erase, 1.0), &[place]);
        (start.elapsed() + frame(studio).cpu_time).as_secs_f64() * 1e3
    };
    let dab_ms = median((0..DABS).map(dab).collect());
    let stats = studio.grass().stats();

    let (field, start) = (studio.grass().field(node).unwrap(), Instant::now());
    for ray in 0..RAYS {
        let target = at((ray % 200) as f32 * 0.1 - 10.0, 0.0, (ray / 200) as f32 * 0.1);
        black_box(field.cast_ray(&Ray::new(eye, (target - eye) * 30.0)).unwrap());
    }
    println!(
        "{:>4} m across: a dab takes {dab_ms:.2} ms and rebuilds {:.1} of {} chunks; the cursor takes {:.1} µs",
        2.0 * span,
        (stats.chunks_built - chunks_before) as f32 / DABS as f32,
        stats.draw_calls,
        start.elapsed().as_secs_f64() * 1e6 / f64::from(RAYS),
    );
    dab_ms
}

fn main() {
    fyrox::core::log::Log::enable_writing_to_stdout(false);
    let mut studio = Studio::open([160, 90]).unwrap();
    let [small, large] =
        [(50.0, 64), (500.0, 512)].map(|(span, cells)| measure(&mut studio, span, cells));
    println!("A hundred times the area costs {:.2} times as much.", large / small);
}
