//! The picture depends on the level as it is now, and not on its past.

use crate::{edits::*, set::*};
use fyrox::{core::algebra::Vector3, graph::SceneGraph};
use grass_lab::{props, testing::*, Studio};
use image::RgbImage;
use proptest::{collection::vec, prelude::*, test_runner::TestCaseResult};
use std::{cell::RefCell, time::Duration};

const EYE: Vector3<f32> = Vector3::new(1.0, 4.0, -8.0);

fn shoot(level: &mut Level, eye: Vector3<f32>) -> RgbImage {
    let camera = props::camera(level.studio.graph(), eye, Vector3::zeros());
    level.studio.settle();
    level.studio.draw().unwrap();
    // What a small budget left bare takes some frames to rise.
    for _ in 0..30 {
        if level.studio.scatter_budget.is_none() && level.studio.grass().stats().chunks_waiting > 0
        {
            level.studio.settle();
            level.studio.draw().unwrap();
        }
    }
    level.studio.graph().remove_node(camera);
    level.studio.picture(None).unwrap()
}

/// Impostors that a view has sharpened stay so for up to two periods of 20 s, each of over 16 frames.
fn outlast_sharp_impostors(level: &mut Level) {
    for _ in 0..3 {
        level.studio.update(21.0);
        (0..18).for_each(|_| _ = shoot(level, EYE));
    }
}

/// The pixels that differ from those of new grass, once both have done `wait`.
fn changes_from_new(level: &mut Level, wait: fn(&mut Level)) -> usize {
    level.studio.scatter_budget = None;
    wait(level);
    let followed = shoot(level, EYE);
    level.start_afresh();
    wait(level);
    changes(&followed, &shoot(level, EYE)).len()
}

/// After `past`, the picture must be the one that new grass gives. For a while, a sharper impostor may differ in
/// a few pixels of its outline.
fn check_forgotten<T: std::fmt::Debug + Clone>(
    strategy: impl Strategy<Value = T>,
    past: impl Fn(&mut Level, T),
) {
    in_own_project(|| {
        let studio = RefCell::new(Studio::open([SIDE; 2]).unwrap());
        check((any::<bool>(), strategy), |(is_surface, steps)| -> TestCaseResult {
            let changes_after = |wait| {
                let studio = &mut studio.borrow_mut();
                let mut level = Level::new(studio, is_surface);
                past(&mut level, steps.clone());
                changes_from_new(&mut level, wait)
            };
            let at_once = changes_after(|_| ());
            prop_assert!(at_once <= 12, "{at_once}");
            prop_assert!(at_once == 0 || changes_after(outlast_sharp_impostors) == 0);
            Ok(())
        });
    });
}

#[test]
fn impostors_that_a_low_view_has_sharpened_come_back_to_those_of_new_grass() {
    in_own_project(|| {
        let mut studio = Studio::open([SIDE; 2]).unwrap();
        let [at_once, later] = [|_: &mut Level| (), outlast_sharp_impostors].map(|wait| {
            let mut level = Level::new(&mut studio, true);
            level.apply(&Edit::Seed(2_705_542_944));
            shoot(&mut level, at(0.0, 0.5, -19.557));
            changes_from_new(&mut level, wait)
        });
        assert!(at_once <= 12 && later == 0, "{at_once}, and then {later}");
    });
}

#[test]
fn the_same_seed_gives_the_same_picture_wherever_the_camera_has_been() {
    let eye = (-30f32..30.0, 0.5f32..40.0, -30f32..30.0).prop_map(|(x, y, z)| at(x, y, z));
    check_forgotten((any::<u32>(), vec((eye, any::<bool>()), 1..5)), |level, (seed, flight)| {
        level.apply(&Edit::Seed(seed));
        for (eye, is_hurried) in flight {
            level.studio.scatter_budget = is_hurried.then_some(Duration::ZERO);
            shoot(level, eye);
        }
    });
}

#[test]
fn a_picture_that_followed_each_edit_equals_one_made_from_scratch() {
    check_forgotten(vec(edit(), 1..6), |level, edits| {
        for edit in &edits {
            shoot(level, EYE);
            level.apply(edit);
        }
    });
}
