//! Feeds the readers of paint and cuts mutated and hostile data. `GRASS_FUZZ_ROUNDS` lengthens the run.

use crate::{
    brushes::random_stroke,
    stage::{meadow, sample},
    storage::{from_text, painted, to_text},
};
use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use fyrox::core::{algebra::Vector2, visitor::prelude::*};
use fyrox_grass::{Brush, Cut, Foliage2d, Paint, PaintLayer, Paintable, StateScope, Stroke};
use grass_lab::{testing::*, Studio};
use miniz_oxide::deflate::{compress_to_vec, compress_to_vec_zlib};
use rand::{seq::SliceRandom, Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::fs;

type Line = (String, String);

/// With its right checksum, so that the decoder reads on.
fn signed(name: &str, payload: &str) -> Line {
    let checksum = crc32fast::hash(format!("{name} {payload}").as_bytes());
    (name.into(), format!("{checksum:08x} {payload}"))
}

fn packed(bytes: &[u8]) -> String {
    BASE64.encode(compress_to_vec(bytes, 1))
}

/// Through a binary file, which can hold any name and text.
fn decode(lines: &[Line]) -> Paint {
    let mut visitor = Visitor::new();
    let mut region = visitor.enter_region("Paint").unwrap();
    for (name, text) in lines {
        if let Ok(mut line) = region.enter_region(name) {
            text.clone().visit("Line", &mut line).unwrap();
        }
    }
    drop(region);
    let (bytes, mut paint) = (visitor.save_binary_to_vec().unwrap(), Paint::default());
    paint.visit("Paint", &mut Visitor::load_from_memory(&bytes).unwrap()).unwrap();
    paint
}

fn lines_of(paint: &Paint) -> Vec<Line> {
    let line = |line: &str| {
        let (name, text) = line.trim().split_once("[Line<str:\"")?;
        Some((name.into(), text.split_once('"')?.0.into()))
    };
    to_text(paint).lines().filter_map(line).collect()
}

fn mutate(lines: &mut Vec<Line>, random: &mut Pcg32) {
    let numbers =
        ["0", "-1", "1024", "-1025", "2147483647", "-2147483648", "99999999999", "+1", ""];
    let [a, b] = [(); 2].map(|()| *numbers.choose(random).unwrap());
    let layer = *["density", "height", "tint", "moss"].choose(random).unwrap();
    let index = random.gen_range(0..lines.len());
    let (name, text) = lines[index].clone();
    let payload = text.split_once(' ').unwrap_or_default().1;
    let mut chars: Vec<_> = text.chars().collect();
    let place = random.gen_range(0..=chars.len());
    lines[index] = match random.gen_range(0..8) {
        0 => signed("format", &format!("{} {b}", ["1", a][random.gen_range(0..2)])),
        1 => signed(&format!("{layer}_{a}_{b}"), payload),
        2 => {
            let size = [0, 16_383, 16_384, 16_385, 65_536].choose(random).copied().unwrap();
            signed(&name, &packed(&(0..size).map(|_| random.gen()).collect::<Vec<_>>()))
        }
        3 => {
            let mut bytes = BASE64.decode(payload).unwrap_or_default();
            bytes.choose_mut(random).into_iter().for_each(|byte| *byte = random.gen());
            signed(&name, &BASE64.encode(bytes))
        }
        4 => (name, chars[..place].iter().collect()),
        5 => {
            chars.insert(
                place,
                *['"', '\n', '\\', '>', ' ', '[', 'é', '\t'].choose(random).unwrap(),
            );
            (name, chars.into_iter().collect())
        }
        6 => {
            let odd = ["_end", "_again_1", "_again_2", "é", "\"", "<str:\"", "_quarter_0"];
            (format!("{name}{}", odd.choose(random).unwrap()), text)
        }
        _ => return lines.push((format!("{name}_copy"), text)),
    };
}

#[test]
fn no_mutation_of_stored_paint_panics_or_is_lost_by_saving() {
    let rounds = std::env::var("GRASS_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let sound = lines_of(&painted(1).paint);
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), field(10.0, 200));
    for round in 0..rounds {
        let (mut random, mut lines) = (Pcg32::seed_from_u64(round), sound.clone());
        (0..random.gen_range(1..4)).for_each(|_| mutate(&mut lines, &mut random));
        let paint = decode(&lines);
        let saved = to_text(&paint);
        assert!(
            from_text(&saved) == paint && to_text(&from_text(&saved)) == saved,
            "round {round}"
        );

        let (mut script, mut strip) = (field(10.0, 200), Foliage2d::strip(3.0, 10));
        (*script.paint, *strip.paint) = (paint.clone(), paint);
        if let Ok(mut stroke) = Stroke::begin(&strip, Brush::default()) {
            stroke.move_to(&mut strip, Vector2::new(5.0, 0.0)).unwrap();
            random_stroke(&mut random, &mut script);
        }
        script.export_png(PaintLayer::Tint).ok();
        *studio.field(node) = script;
        assert!(studio.blades(node).len() < 2000, "round {round}");
        studio.field(node).fill();
    }
}

#[test]
fn a_tile_that_unpacks_to_a_quarter_of_a_gigabyte_is_damaged_and_kept() {
    let bomb = signed("density_0_0", &packed(&vec![0; 1 << 28]));
    let paint = decode(&[signed("format", "1 all"), bomb.clone()]);
    assert!(paint.density(Vector2::repeat(1.0)) == 1.0 && lines_of(&paint).contains(&bomb));
    assert!(format!("{paint:?}").contains("Not all readable"));
}

#[test]
fn a_damaged_line_that_ends_in_a_backslash_does_not_swallow_the_next_when_saved_as_text() {
    let next = signed("density_1_0", &packed(&[0; 16_384]));
    let paint = decode(&[signed("format", "1 all"), ("density_0_0".into(), "junk\\".into()), next]);
    let reread = from_text(&to_text(&paint));
    assert!(reread == paint && reread.density(Vector2::new(9.0, 1.0)) == 0.0);
}

#[test]
fn a_saved_cut_of_an_absurd_place_or_age_leaves_a_state_that_can_be_taken() {
    let tile = |[x, z]: [i32; 2], age: f32| {
        [x.to_le_bytes(), z.to_le_bytes()]
            .concat()
            .into_iter()
            .chain(age.to_le_bytes().repeat(1024))
    };
    let tiles = [
        ([0, 0], 0.0),
        ([1, 0], 1e30),
        ([1 << 29, 0], 0.0),
        ([0, 8000], 0.0),
        ([0, i32::MAX], 0.0),
    ];
    let stream: Vec<_> = tiles.into_iter().flat_map(|(key, age)| tile(key, age)).collect();
    in_own_project(|| {
        let (mut studio, node) = meadow();
        *studio.field(node).cutting.regrows = false;
        studio.grass_mut().cut(Cut::circle(at(-5.0, 0.0, 0.0), 1.0)).unwrap();
        save(studio.scene_mut(), "game.rgs");
        let text = fs::read_to_string("game.rgs").unwrap();
        let (before, rest) = text.split_once("Cuts<str:\"").unwrap();
        let (cuts, after) =
            (BASE64.encode(compress_to_vec_zlib(&stream, 1)), rest.split_once('"').unwrap().1);
        fs::write("game.rgs", format!("{before}Cuts<str:\"1 {cuts}\"{after}")).unwrap();
        studio.reopen("game.rgs");
        let (state, mut other) = (studio.grass_mut().state(StateScope::Scene).unwrap(), meadow().0);
        other.grass_mut().apply_state(&state);
        assert_eq!([1.0, -5.0].map(|x| sample(&other, x, 1.0).cut), [1.0, 0.0]);
    });
}
