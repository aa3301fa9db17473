//! Times the saving and loading of large fields, and measures the memory that it takes.
//!
//! Each case runs in a process of its own, whose peak is read from Linux's `/proc`.

use fyrox::{core::algebra::Vector2, scene::Scene};
use fyrox_grass::{Cut, GrassField, GrassPreset, PaintLayer, PlantPlacement, Species};
use grass_lab::{props, testing::*, Studio};
use image::{GrayImage, ImageFormat, Luma};
use std::{env, fs, io::Cursor, process::Command, time::Instant};

type Case = fn(&mut Studio);

const CASES: [(&str, Case); 8] = [
    ("5,000 single plants", |it| single_plants(it, 5000)),
    ("50,000 single plants", |it| single_plants(it, 50_000)),
    ("200,000 single plants", |it| single_plants(it, 200_000)),
    ("Ten density maps over 500 m", |it| density_maps(it, 500)),
    ("Ten density maps over 1 km", |it| density_maps(it, 1000)),
    ("Ten density maps over 4 km", |it| density_maps(it, 4000)),
    ("4.9 ha of lasting cuts", |it| lasting_cuts(it, 110.7)),
    ("49 ha of lasting cuts", |it| lasting_cuts(it, 350.0)),
];

fn show(studio: &mut Studio, field: GrassField) {
    let mut scene = Scene::new();
    props::scripted(&mut scene.graph, "Field", at(0.0, 0.0, 0.0), field);
    studio.show(scene);
    studio.settle();
}

fn single_plants(studio: &mut Studio, count: u32) {
    let oaks = r#"(count: 0, span: 2000, species: [(name: "Oak", density: 0, shape: Mesh, model: "Grass Oak Model")])"#;
    let mut field =
        GrassPreset::from_ron(oaks).unwrap().to_field(&studio.engine.resource_manager).unwrap();
    for index in 0..count {
        let [x, z] =
            [0.754_877_666_2, 0.569_840_291].map(|step| (f64::from(index) * step).fract() as f32);
        let placement = PlantPlacement::new(Vector2::new(x - 0.5, z - 0.5) * 3990.0, 5.0 + 9.0 * x);
        field.plants.place(Species::named("Oak").id(), placement).unwrap();
    }
    show(studio, field);
}

/// A pixel a metre: rolling patches, with some grain.
fn density_maps(studio: &mut Studio, side: u32) {
    let mut field = field(side as f32 / 2.0, 0);
    for number in 1..=10 {
        let grey = |x: u32, y: u32| {
            let wave =
                (x as f32 * 0.011 * number as f32).sin() * (y as f32 * 0.037 + number as f32).cos();
            Luma([(120.0 + 200.0 * wave + (((x * 7919) ^ (y * 104_729)) % 8) as f32) as u8])
        };
        let (species, mut png) =
            (Species::named(&format!("Species {number}")), Cursor::new(Vec::new()));
        GrayImage::from_fn(side, side, grey).write_to(&mut png, ImageFormat::Png).unwrap();
        field.import_species_png(&[species.id()], PaintLayer::Density, png.get_ref()).unwrap();
        field.species.push(species);
    }
    show(studio, field);
}

/// Mown by overlapping circles, each at its own time.
fn lasting_cuts(studio: &mut Studio, span: f32) {
    let mut field = field(span, (4.0 * span * span) as u32);
    *field.cutting.regrows = false;
    show(studio, field);
    let steps = (span / 15.0).ceil() as u32;
    for index in 0..steps * steps {
        let [x, z] = [index % steps, index / steps].map(|it| (it as f32 + 0.5) * 30.0 - span);
        studio.grass_mut().cut(Cut::circle(at(x, 0.0, z), 22.0)).unwrap();
        studio.update(0.37);
    }
}

/// In MB, such as `VmHWM`, the peak.
fn memory(key: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|it| it.strip_prefix(key)?.split_whitespace().nth(1)?.parse().ok());
    kilobytes.unwrap_or(f64::NAN) / 1024.0
}

fn main() {
    let Some((name, build)) =
        env::var("GRASS_CASE").ok().map(|it| CASES[it.parse::<usize>().unwrap()])
    else {
        println!("| | Save, s | Load, s | File, MB | Process before, MB | Peak while saving | Peak with both copies |");
        for case in 0..CASES.len() {
            assert!(Command::new(env::current_exe().unwrap())
                .env("GRASS_CASE", case.to_string())
                .status()
                .unwrap()
                .success());
        }
        return;
    };
    fyrox::core::log::Log::set_log_info(false);
    let (mut studio, folder) = (Studio::empty(), tempfile::tempdir().unwrap());
    let path = folder.path().join("level.rgs");
    build(&mut studio);
    // This starts the peak again.
    fs::write("/proc/self/clear_refs", "5").ok();
    let (before, start) = (memory("VmRSS"), Instant::now());
    save(studio.scene_mut(), &path);
    let (saving, peak, start) = (start.elapsed().as_secs_f64(), memory("VmHWM"), Instant::now());
    studio.reopen(&path);
    let (loading, size) =
        (start.elapsed().as_secs_f64(), fs::metadata(&path).unwrap().len() as f64 / 1e6);
    println!(
        "| {name} | {saving:.2} | {loading:.2} | {size:.1} | {before:.0} | {peak:.0} | {:.0} |",
        memory("VmHWM")
    );
}
