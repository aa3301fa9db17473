//! The LODs and impostors of models: how they arrive, are shared and are stored.

use crate::set::*;
use fyrox::{core::color::Color, graph::SceneGraph};
use fyrox_grass::{BrushTool, GrassQuality, Species};
use grass_lab::{models::*, testing::*};
use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

const STORE: &str = "data/grass-bakes";

fn trees(cards: u32) -> Species {
    let mut species = species_of(model_of(|graph| _ = tree(graph, at(0.0, 0.0, 0.0), 10.0, cards)));
    *species.density = 0.002;
    species
}

/// All of its trees are impostors.
fn look_from_afar(set: &mut Set) {
    set.look(at(0.0, 120.0, -420.0), at(0.0, 0.0, -100.0));
}

/// Plays a wood in a new process, which has no bake in memory. Returns its picture.
fn play_anew(cards: u32, stores: bool) -> image::RgbImage {
    let mut game = Command::new(env::current_exe().unwrap());
    game.args([thread::current().name().unwrap(), "--exact"]);
    let ran = game.env("GRASS_TEST_WOOD", format!("{cards} {stores}")).output().unwrap();
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stdout));
    image::open("wood.png").unwrap().into_rgb8()
}

/// The process that [`play_anew`] starts.
fn play_as_told() {
    let wood = env::var("GRASS_TEST_WOOD").unwrap();
    let (cards, stores) = wood.split_once(' ').unwrap();
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field_of(200.0, [trees(cards.parse().unwrap())]));
        look_from_afar(set);
        // A bake that turns out to be bad takes a few frames to replace.
        (0..4).for_each(|_| _ = set.shoot());
        set.shoot().save("wood.png").unwrap();
        if stores == "true" {
            set.grass().store_bakes().unwrap();
        }
    });
}

fn stored() -> Vec<PathBuf> {
    let files = fs::read_dir(STORE).unwrap().map(|it| it.unwrap().path());
    files.filter(|it| it.extension().is_some_and(|it| it == "bake")).collect()
}

/// Gives a file's content the checksum of another's name.
fn forge(from: &Path, to: &Path) {
    let key = u64::from_str_radix(to.file_stem().unwrap().to_str().unwrap(), 16).unwrap();
    let (bytes, mut sum) =
        (fs::read(from).unwrap(), crc32fast::Hasher::new_with_initial(key as u32));
    let body = &bytes[..bytes.len() - 4];
    sum.update(body);
    fs::write(to, [body, &sum.finalize().to_le_bytes()].concat()).unwrap();
}

#[test]
fn a_game_reads_a_stored_bake_and_makes_a_damaged_or_stale_one_again() {
    if env::var("GRASS_TEST_WOOD").is_ok() {
        return play_as_told();
    }
    in_own_project(|| {
        let (baked, dense) = (play_anew(600, true), stored().remove(0));
        assert_eq!(fs::read_to_string(Path::new(STORE).join(".gitignore")).unwrap(), "*\n");
        assert!(share_of(&baked, is_grass) > 0.02 && play_anew(600, false) == baked);

        play_anew(12, true);
        let (sparse, whole) =
            (stored().into_iter().find(|it| *it != dense).unwrap(), fs::read(&dense).unwrap());
        forge(&sparse, &dense);
        assert!(share_of(&play_anew(600, false), is_grass) < 0.7 * share_of(&baked, is_grass));

        // The first block of its meshes gets the type that RFC 1951 reserves.
        let (mut broken, table) =
            (whole.clone(), u32::from_le_bytes(whole[..4].try_into().unwrap()));
        broken[table as usize + 8] = 0b111;
        fs::write(&dense, broken).unwrap();
        forge(&dense, &dense);
        assert!(play_anew(600, false) == baked);

        fs::copy(&sparse, &dense).unwrap();
        assert!(play_anew(600, false) == baked);
        fs::write(&dense, &whole[..whole.len() / 2]).unwrap();
        assert!(play_anew(600, true) == baked && fs::read(&dense).unwrap() == whole);
    });
}

#[test]
fn a_stored_bake_stays_in_its_file_and_is_made_again_if_that_goes() {
    if env::var("GRASS_TEST_WOOD").is_ok() {
        return play_as_told();
    }
    on_set(|set| {
        play_anew(600, true);
        let size = fs::metadata(&stored()[0]).unwrap().len() as usize;
        set.add(at(0.0, 0.0, 0.0), field_of(200.0, [trees(600)]));
        look_from_afar(set);
        let (before, bytes) = ([set.shoot(), set.shoot()], set.grass().stats().bytes);
        fs::remove_dir_all(STORE).unwrap();
        set.engine.destroy_graphics_context().unwrap();
        set.start_graphics().or_else(|_| set.start_graphics()).unwrap();
        (0..4).for_each(|_| _ = set.shoot());
        assert!(
            share_of(&before[1], is_grass) > 0.02 && changes(&before[1], &set.shoot()).is_empty()
        );
        assert!(set.grass().stats().bytes > bytes + size / 2);
    });
}

#[test]
fn a_store_that_cannot_be_written_costs_a_tool_nothing_and_is_an_error_for_a_build() {
    on_set(|set| {
        fs::write(STORE, "").unwrap();
        set.add(at(0.0, 0.0, 0.0), field_of(200.0, [trees(600)]));
        set.grass_mut().set_storing_bakes(true);
        look_from_afar(set);
        assert!((0..20).all(|_| share_of(&set.shoot(), is_grass) > 0.02));
        assert!(set.grass().store_bakes().unwrap_err().to_string().contains(STORE));
    });
}

#[test]
fn progress_rises_to_one_and_the_picture_is_then_that_of_a_game_with_no_time_budget() {
    on_set(|set| {
        set.scatter_budget = GrassQuality::default().scatter_budget;
        set.add(at(0.0, 0.0, 0.0), field_of(200.0, [trees(600), trees(500)]));
        look_from_afar(set);
        let steps = set.play_until_whole();
        assert!(steps.is_sorted() && steps[0] < 1.0 && steps.last() == Some(&1.0), "{steps:?}");
        let whole = set.picture(None).unwrap();
        set.scatter_budget = None;
        assert!(share_of(&whole, is_grass) > 0.02 && changes(&whole, &set.shoot()).is_empty());
    });
}

#[test]
fn impostors_come_back_with_a_new_graphics_context_and_after_minutes_unseen() {
    on_set(|set| {
        set.add(at(0.0, 0.0, 0.0), field_of(200.0, [trees(600)]));
        look_from_afar(set);
        let before = [set.shoot(), set.shoot()];
        assert!(share_of(&before[1], is_grass) > 0.02);
        set.engine.destroy_graphics_context().unwrap();
        // The engine drops its window before its surface, and X11 tells that to the next window.
        set.start_graphics().or_else(|_| set.start_graphics()).unwrap();
        assert!(changes(&before[1], &set.shoot()).is_empty());

        set.look(at(0.0, 2.0, -5000.0), at(0.0, 2.0, -6000.0));
        for _ in 0..30 {
            set.update(10.0);
            set.draw().unwrap();
        }
        look_from_afar(set);
        assert!(changes(&before[1], &set.shoot()).is_empty());
    });
}

#[test]
fn many_fields_of_one_species_take_the_draws_of_one() {
    on_set(|set| {
        let (species, mut seen) = (trees(600), Vec::new());
        set.look(at(0.0, 20.0, -210.0), at(0.0, 0.0, -100.0));
        for across in [1, 8] {
            let span = 200.0 / across as f32;
            let field = |index: u32| {
                let [x, z] = [index % across, index / across].map(|it| (2 * it + 1) as f32 * span);
                let mut field = field_of(span, [species.clone()]);
                *field.seed = index;
                set.add(at(x - 200.0, 0.0, z - 200.0), field)
            };
            let fields: Vec<_> = (0..across * across).map(field).collect();
            seen.push((share_of(&set.shoot(), is_grass), set.grass().stats().draw_calls));
            fields.into_iter().for_each(|it| set.graph().remove_node(it));
        }
        assert!(seen.iter().all(|it| it.0 > 0.03) && seen[1].1 <= seen[0].1 + 2, "{seen:?}");
    });
}

#[test]
fn ten_species_with_models_of_their_own_take_about_the_draws_of_one() {
    on_set(|set| {
        set.look(at(0.0, 3.0, -100.0), at(0.0, 3.0, 0.0));
        let [one, ten] = [1u32, 10].map(|count| {
            let mut species = Vec::from_iter(
                (0..count).map(|it| trees(100 + it).copy_named(&format!("Tree {it}"))),
            );
            species.iter_mut().for_each(|it| *it.density = 0.004 / count as f32);
            let field = set.add(at(0.0, 0.0, 0.0), field_of(300.0, species));
            let share = share_of(&set.shoot(), is_grass);
            set.graph().remove_node(field);
            (set.grass().stats().draw_calls, share)
        });
        assert!(ten.0 <= one.0 + 4 && ten.1 > 0.02, "{one:?} and {ten:?}");
    });
}

#[test]
fn no_shader_is_compiled_by_a_first_tint_a_new_model_or_a_first_impostor() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        set.scatter_budget = GrassQuality::default().scatter_budget;
        let grass = set.add(at(0.0, 0.0, 0.0), field(3.0, 3000));
        set.add(at(0.0, 0.0, 0.0), field_of(20.0, [trees(600)]));
        set.look_down(4.0);
        let compiled = |set: &mut Set| {
            set.settle();
            set.play_until_whole();
            (set.shoot(), set.renderer().get_statistics().shader_cache_size)
        };
        let (plain, at_start) = compiled(set);
        let mut red = hard(BrushTool::Tint, 4.0);
        red.color = Color::RED;
        stroke(set.field(grass), red, &[[0.0, 0.0]]);
        let (tinted, after) = compiled(set);
        assert!(changes(&plain, &tinted).len() > 500 && after == at_start);
        set.add(at(0.0, 0.0, 0.0), field_of(200.0, [trees(500)]));
        look_from_afar(set);
        assert_eq!(compiled(set).1, at_start);
    });
}
