//! What must hold after any series of edits.

use crate::edits::*;
use fyrox::{core::algebra::Vector3, scene::Scene};
use fyrox_grass::{Cut, GrassSample};
use grass_lab::{props, testing::*, Studio};
use proptest::{collection::vec, prelude::*, test_runner::TestCaseResult};

/// The numbers that describe each blade and model plant, and then how far the ground is cut.
fn growth(level: &mut Level) -> Vec<[f32; 5]> {
    let (blades, grass) = (level.studio.blades(level.studio.named("Field")), level.studio.grass());
    let models = grass.plants_near(Vector3::zeros(), 30.0).unwrap();
    let models = models.iter().map(|it| (it.root, it.placement.heading, it.placement.height));
    let grid = (0..400).map(|it| at((it % 20 - 10) as f32, 0.0, (it / 20 - 10) as f32) * 0.7);
    let cuts = grid.map(|point| (point, grass.sample_around(point).cut, 0.0));
    let all = blades.iter().map(|it| (it.root, it.width, it.height)).chain(models).chain(cuts);
    all.map(|(root, a, b)| [root.x, root.y, root.z, a, b]).collect()
}

/// A loaded rotation is normalised again, which may change its last digit, and so swap two blades of nearly the
/// same X.
fn check_same(own: &[[f32; 5]], other: &[[f32; 5]]) -> TestCaseResult {
    prop_assert_eq!(own.len(), other.len());
    let mut other = other.to_vec();
    for (index, row) in own.iter().enumerate() {
        let is_close = |it: &[f32; 5]| row.iter().zip(it).all(|(a, b)| (a - b).abs() <= 1e-5);
        let found = other[index..].iter().take(3).position(is_close);
        prop_assert!(found.is_some(), "{row:?} is not {:?}", other[index]);
        other.swap(index, index + found.unwrap());
    }
    Ok(())
}

#[test]
fn undo_and_redo_restore_paint_exactly() {
    check((any::<bool>(), vec(paint_edit(), 1..10)), |(is_surface, edits)| {
        let mut studio = Studio::headless().unwrap();
        let mut level = Level::new(&mut studio, is_surface);
        let (mut states, mut steps) = (vec![level.field().clone()], Vec::new());
        for edit in &edits {
            steps.push(edit.paint(level.field()));
            states.push(level.field().clone());
        }
        for (step, before) in steps.iter_mut().zip(&states).rev() {
            step.swap(level.field());
            prop_assert!(level.field() == before);
        }
        for (step, after) in steps.iter_mut().zip(&states[1..]) {
            step.swap(level.field());
            prop_assert!(level.field() == after);
        }
        Ok(())
    });
}

#[test]
fn a_saved_game_loads_with_the_same_scripts_plants_and_cuts() {
    let cuts = vec((point(), 0.1f32..3.0), 0..3);
    check((any::<bool>(), vec(edit(), 0..8), cuts), |(is_surface, edits, cuts)| {
        let mut studio = Studio::headless().unwrap();
        let (mut level, folder) =
            (Level::new(&mut studio, is_surface), tempfile::tempdir().unwrap());
        edits.iter().for_each(|edit| level.apply(edit));
        for ([x, z], radius) in cuts {
            level.studio.grass_mut().cut(Cut::circle(at(x, 0.0, z), radius)).unwrap();
        }
        let (before, path) = (growth(&mut level), folder.path().join("game.rgs"));
        let script = level.field().clone();
        save(level.studio.scene_mut(), &path);
        level.studio.reopen(&path);
        prop_assert!(*level.field() == script);
        check_same(&growth(&mut level), &before)
    });
}

#[test]
fn the_mown_rim_of_a_surface_is_cut_from_beside_it_and_after_loading() {
    let mut studio = Studio::headless().unwrap();
    let (mut level, folder) = (Level::new(&mut studio, true), tempfile::tempdir().unwrap());
    level.apply(&Edit::Move { node: "Terrain", to: [-6.500098, 0.0], turn: 4.996407 });
    let (studio, path) = (level.studio, folder.path().join("game.rgs"));
    studio.grass_mut().cut(Cut::circle(at(4.2, 0.0, 0.0), 1.7)).unwrap();
    let beside = at(6.3, 0.0, -0.7);
    assert_eq!(studio.grass().sample(beside).cut, 1.0);
    save(studio.scene_mut(), &path);
    studio.reopen(&path);
    assert_eq!(studio.grass().sample(beside).cut, 1.0);
}

#[test]
fn a_field_that_followed_each_edit_equals_one_built_from_scratch() {
    check((any::<bool>(), vec(edit(), 1..8)), |(is_surface, edits)| {
        let mut studio = Studio::headless().unwrap();
        let mut level = Level::new(&mut studio, is_surface);
        for edit in &edits {
            growth(&mut level);
            level.apply(edit);
        }
        let followed = growth(&mut level);
        level.start_afresh();
        let fresh = growth(&mut level);
        check_same(&followed, &fresh)?;
        // A surface that turns keeps its plants, so their last digits come by another sum.
        prop_assert!(is_surface || followed == fresh);
        Ok(())
    });
}

/// What the game is told along a walk, which passes each corner after another third of a second.
fn answers(corners: &[[f32; 2]], radius: f32, wait: u8, rate: f32) -> Vec<f32> {
    let mut studio = Studio::headless().unwrap();
    let (mut scene, mut meadow) = (Scene::new(), field(8.0, 25_600));
    *meadow.cutting.regrow_time = 4.0;
    props::scripted(&mut scene.graph, "Field", Vector3::zeros(), meadow);
    studio.show(scene);
    let corners: Vec<_> = corners.iter().map(|[x, z]| at(*x, 0.0, *z) / 3.0).collect();
    let actor = studio.add(corners[0], crate::stage::treader(radius));
    studio.grass_mut().cut(Cut::circle(corners[1], 1.0)).unwrap();
    corners[1..].iter().for_each(|corner| studio.walk(actor, *corner, 1.0 / 3.0, rate));
    studio.walk(actor, *corners.last().unwrap(), f32::from(wait) / 3.0, rate);
    let along =
        corners.windows(2).flat_map(|leg| [0.25, 0.5, 0.75].map(|it| leg[0].lerp(&leg[1], it)));
    let answer = |point: Vector3<f32>| {
        let GrassSample { height, trampled, cut, .. } = studio.grass().sample(point);
        let eye = point + at(2.0, 0.2, 0.0);
        [height, trampled, cut, studio.grass().sight_blocked(eye, point + at(0.0, 0.2, 0.0))]
    };
    along.flat_map(answer).collect()
}

#[test]
fn the_games_answers_do_not_depend_on_the_frame_rate() {
    let rates = prop::sample::select(vec![15.0, 30.0, 144.0, 240.0]);
    check((vec(point(), 2..5), 0.3f32..1.5, 1u8..12, rates), |(corners, radius, wait, rate)| {
        let [usual, other] = [60.0, rate].map(|rate| answers(&corners, radius, wait, rate));
        let gap = usual.iter().zip(&other).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        prop_assert!(gap < 0.02, "{usual:?}\n{other:?}");
        Ok(())
    });
}
