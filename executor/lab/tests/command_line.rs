//! Runs the `grass-lab` program. These tests need a display.

use fyrox::scene::Scene;
use grass_lab::{props, testing::*};
use image::AnimationDecoder;
use serde_json::Value;
use std::{fs, io::BufReader, process::Command};

const SMALL: &str = "--preset small.ron --size 96x64";

fn with_files(test: impl FnOnce()) {
    in_own_project(|| {
        fs::write("small.ron", "(span: 2, count: 900)").unwrap();
        fs::write("misspelt.ron", "(\n  spam: 2)").unwrap();
        fs::write("data/empty.fbx", "").unwrap();
        fs::write("unloadable.ron", r#"(shape: Mesh, model: "data/empty.fbx")"#).unwrap();
        let mut level = Scene::new();
        props::block(&mut level.graph, "Table", at(20.0, 1.0, 5.0), at(2.0, 2.0, 6.0));
        save(&mut level, "data/level.rgs");
        test();
    });
}

/// The report, or the message of a refusal.
fn lab(arguments: &str) -> Result<Value, String> {
    let output =
        Command::new(env!("CARGO_BIN_EXE_grass-lab")).args(arguments.split(' ')).output().unwrap();
    let [printed, errors] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    match output.status.code() {
        Some(0) => Ok(serde_json::from_str(printed.lines().last().unwrap()).unwrap()),
        Some(2) => Err(errors),
        status => panic!("{arguments}: {status:?} {errors}"),
    }
}

fn roots() -> Vec<Vec<f32>> {
    let text = fs::read_to_string("roots.csv").unwrap();
    let rows = text.strip_prefix("x,y,z,width,height\n").unwrap().lines();
    rows.map(|row| row.split(',').map(|value| value.parse().unwrap()).collect()).collect()
}

#[test]
fn the_same_arguments_give_the_same_picture_and_each_flag_changes_it() {
    with_files(|| {
        let picture = |flags: &str| {
            lab(&format!("render {SMALL} --out a.png {flags}")).unwrap();
            image::open("a.png").unwrap().into_rgb8()
        };
        let first = picture("--time 1");
        assert_eq!((first.dimensions(), &first), ((96, 64), &picture("--time 1")));
        for flag in [
            "--wind 0",
            "--actor -3,0,0:0,0,-1",
            "--ground FF00FF",
            "--quality high",
            "--eye 0,5,1",
        ] {
            assert_ne!(picture(&format!("--time 1 {flag}")), first, "{flag}");
        }
    });
}

#[test]
fn roots_are_listed_in_world_space_on_the_named_node() {
    with_files(|| {
        let report = lab(&format!("render {SMALL} --at -10,3,0 --roots roots.csv")).unwrap();
        assert_eq!((report["blades_total"].as_u64(), roots().len()), (Some(900), 900));
        assert!(roots().iter().all(|row| (row[0] + 10.0).abs() < 2.0 && row[1] == 3.0));

        lab(&format!("render {SMALL} --scene data/level.rgs --on Table --roots roots.csv"))
            .unwrap();
        assert!(roots().len().abs_diff(450) < 5);
        assert!(roots()
            .iter()
            .all(|row| (row[0] - 20.0).abs() < 1.01 && (row[1] - 2.0).abs() < 0.01));
    });
}

#[test]
fn a_gif_animates_the_time() {
    with_files(|| {
        lab(&format!("render {SMALL} --time 0.25 --out a.gif")).unwrap();
        let gif =
            image::codecs::gif::GifDecoder::new(BufReader::new(fs::File::open("a.gif").unwrap()));
        let frames = gif.unwrap().into_frames().collect_frames().unwrap();
        assert!(frames.len() == 5 && frames[0].buffer() != frames[4].buffer());
    });
}

#[test]
fn a_bench_reports_every_figure() {
    with_files(|| {
        let report = lab(&format!("bench {SMALL} --pairs 1")).unwrap();
        for key in [
            "blades_total",
            "blades_drawn",
            "draw_calls",
            "grass_bytes",
            "grass_cpu_ms",
            "empty_frame_ms",
            "scatter_ms",
        ] {
            assert!(report[key].as_f64().unwrap() > 0.0, "{key}");
        }
        assert!(report["added_frame_ms"].is_number());
    });
}

#[test]
fn bad_input_is_named_and_exits_with_two() {
    with_files(|| {
        for (arguments, cause) in [
            ("--preset absent.ron", "absent.ron"),
            ("--preset misspelt.ron", "line 2"),
            ("--preset unloadable.ron", "empty.fbx"),
            ("--scene small.ron", "small.ron"),
            ("--size 0x0", "--size"),
            ("--eye 1,2", "three numbers"),
            ("--wind NaN", "--wind"),
            ("--eye 1,1,1 --look 1,1,1", "same point"),
            ("--out a.bmp", "a.bmp"),
            ("--size 16x16 --out absent/a.png", "absent/a.png"),
            ("--preset small.ron --scene data/level.rgs --on Chair", "Chair"),
        ] {
            let error = lab(&format!("render {arguments}")).unwrap_err();
            assert!(error.contains(cause), "{arguments}: {error}");
        }
    });
}

#[test]
fn a_biome_is_listed_by_species_with_names_that_stay_text_and_each_step_is_timed() {
    with_files(|| {
        let biome = r#"(span: 2, count: 100, species: [
            (name: "=Fern, \"tall\"", density: 5, shape: Cards, texture: "Grass Fern", texture_columns: 2),
        ])"#;
        fs::write("mix.biome", biome).unwrap();
        let report = lab("render --preset mix.biome --size 96x64 --plants plants.csv").unwrap();
        let mut file = csv::Reader::from_path("plants.csv").unwrap();
        let header = "species,variant,x,y,z,up_x,up_y,up_z,width,height";
        assert!(file.headers().unwrap().iter().eq(header.split(',')));
        let rows: Vec<_> = file.records().map(Result::unwrap).collect();
        let count =
            |name, variant| rows.iter().filter(|row| (&row[0], &row[1]) == (name, variant)).count();
        let ferns = ["0", "1"].map(|variant| count("'=Fern, \"tall\"", variant));
        assert!(count("", "0") == 100 && ferns.iter().all(|count| (25..55).contains(count)));
        assert!(report["blades_total"] == rows.len() && rows.iter().all(|row| &row[6] == "1"));

        let stages = report["stage_ms"].as_object().unwrap();
        let total: f64 = stages.values().map(|time| time.as_f64().unwrap()).sum();
        assert!(
            stages.len() >= 8 && (total - report["grass_cpu_ms"].as_f64().unwrap()).abs() < 0.01
        );
    });
}

#[test]
fn the_renderer_is_named_with_its_version() {
    let report = lab("renderer").unwrap();
    let (device, version) = report["renderer"].as_str().unwrap().rsplit_once("; ").unwrap();
    assert!(!device.is_empty() && version.contains('.'), "{report}");
}
