use crate::stage::*;
use fyrox::{core::algebra::UnitQuaternion, scene::collider::BitMask};
use fyrox_grass::{Cut, GrassActor, Impact, Paintable};
use grass_lab::{testing::*, Studio};
use std::{f32::consts::PI, fs};

fn cut(studio: &mut Studio, cut: Cut) -> u64 {
    studio.grass_mut().cut(cut).unwrap()
}

#[test]
fn each_shape_cuts_its_area_once_and_counts_the_blades() {
    let origin = at(0.0, 0.2, 0.0);
    let blade = |z| [at(-1.0, 0.3, z), at(2.0, 0.3, z)];
    let cases = [
        (Cut::circle(origin, 2.0), 4.0 * PI, [-1.3, 1.3], [1.6, 1.6]),
        (Cut::arc(origin, 4.0, at(-1.0, 5.0, 0.0), 90.0), 4.0 * PI, [-2.5, 2.0], [-2.0, 2.5]),
        (Cut::sweep(blade(0.0), blade(4.0), 0.1), 3.2 * 4.2, [0.5, 2.0], [-1.3, 2.0]),
    ];
    for (shape, area, inside, outside) in cases {
        let (mut studio, node) = meadow();
        let fallen = cut(&mut studio, shape);
        assert!((fallen as f32 / (100.0 * area) - 1.0).abs() < 0.03, "{fallen} for {shape:?}");
        let is_cut = |blade: &&fyrox_grass::Blade| studio.grass().sample(blade.root).cut == 1.0;
        assert_eq!(
            blades_of(&studio.scene().graph, node).iter().filter(is_cut).count() as u64,
            fallen
        );
        let [inside, outside] = [inside, outside].map(|[x, z]| sample(&studio, x, z));
        assert_eq!((inside.height, outside.height), (0.08, 0.5));
        assert_eq!(cut(&mut studio, shape), 0);
    }
}

#[test]
fn a_wide_cut_counts_each_blade_once_though_it_overlaps_an_earlier_one() {
    let (mut studio, node) = meadow();
    let mut fallen = 0;
    for (centre, radius) in [(at(-2.3, 0.0, 0.7), 6.1), (at(1.9, 0.0, -1.2), 7.3)] {
        fallen += cut(&mut studio, Cut::circle(centre, radius));
        let is_cut = |blade: &&fyrox_grass::Blade| studio.grass().sample(blade.root).cut == 1.0;
        let blades = blades_of(&studio.scene().graph, node);
        assert_eq!(blades.iter().filter(is_cut).count() as u64, fallen);
    }
    assert!(fallen > 18_000, "{fallen}");
}

#[test]
fn a_cut_counts_the_blades_that_have_grown_back_and_not_those_that_are_stubble() {
    let (mut studio, _) = meadow();
    let [left, right, both] =
        [(-3.0, 2.0), (3.0, 2.0), (0.0, 6.0)].map(|(x, size)| Cut::circle(at(x, 0.0, 0.0), size));
    let all = cut(&mut meadow().0, both);
    assert!(cut(&mut studio, left) > 1000);
    while studio.grass().sample(at(-3.0, 0.0, 0.0)).cut > 0.1 {
        studio.update(0.25);
    }
    let stubble = cut(&mut studio, right);
    assert_eq!(cut(&mut studio, both), all - stubble);
}

#[test]
fn a_cut_spares_other_layers_bare_ground_and_plants_below_the_blade() {
    let (mut studio, node) = meadow();
    let high = |z| [at(-1.0, 1.0, z), at(1.0, 1.0, z)];
    assert_eq!(cut(&mut studio, Cut::sweep(high(0.0), high(2.0), 0.1)), 0);
    assert_eq!(cut(&mut studio, Cut::circle(at(0.0, 0.0, 0.0), 2.0).on_layers(BitMask(2))), 0);
    assert_eq!(cut(&mut studio, Cut::circle(at(30.0, 0.0, 0.0), 2.0)), 0);
    studio.field(node).clear();
    studio.settle();
    assert_eq!(cut(&mut studio, Cut::circle(at(0.0, 0.0, 0.0), 2.0)), 0);
}

#[test]
fn grass_regrows_after_its_time_or_never() {
    for regrows in [true, false] {
        let (mut studio, node) = meadow();
        *studio.field(node).cutting.regrows = regrows;
        studio.settle();
        let (bytes, circle) = (studio.grass().stats().bytes, Cut::circle(at(0.0, 0.0, 0.0), 1.0));
        let fallen = cut(&mut studio, circle);
        let heights = [22.0, 4.25, 4.0].map(|dt| {
            studio.update(dt);
            (sample(&studio, 0.0, 0.0).height * 100.0).round()
        });
        assert_eq!(heights, if regrows { [8.0, 29.0, 50.0] } else { [8.0; 3] });
        assert_eq!(studio.grass().stats().bytes == bytes, regrows);
        assert_eq!(cut(&mut studio, circle), if regrows { fallen } else { 0 });
    }
}

#[test]
fn a_sword_cuts_the_fan_that_it_swings_through_at_any_update_rate() {
    for updates in [5, 60] {
        let (mut studio, mut sword) = (meadow().0, treader(0.05));
        (*sword.length, *sword.axis, *sword.offset) = (2.0, at(0.0, 0.0, 1.0), at(0.0, 0.0, 1.5));
        let hand = studio.add(at(0.0, 0.3, 0.0), sword);
        *studio.script::<GrassActor>(hand).cuts = true;
        for update in 0..=updates {
            let turn = UnitQuaternion::from_euler_angles(
                0.0,
                update as f32 / updates as f32 * PI / 2.0,
                0.0,
            );
            studio.graph()[hand].local_transform_mut().set_rotation(turn);
            studio.update(0.25 / updates as f32);
        }
        for degrees in (-40..130)
            .step_by(9)
            .filter(|degrees| !(-9..0).contains(degrees) && !(90..99).contains(degrees))
        {
            let (x, z) = (degrees as f32).to_radians().sin_cos();
            let cuts = [0.2, 0.7, 2.3, 2.8].map(|reach| sample(&studio, x * reach, z * reach).cut);
            let expected = if (0..90).contains(&degrees) { [0.0, 1.0, 1.0, 0.0] } else { [0.0; 4] };
            assert_eq!(cuts, expected, "{degrees}° with {updates} updates");
        }
    }
}

#[test]
fn cuts_survive_a_save_game_a_copy_and_disabling_the_field_and_go_on_regrowing() {
    in_own_project(|| {
        let (mut studio, node) = meadow();
        cut(&mut studio, Cut::circle(at(-3.0, 0.0, 0.0), 1.0));
        studio.update(20.0);
        cut(&mut studio, Cut::circle(at(3.0, 0.0, 0.0), 1.0));
        studio.graph()[node].set_enabled(false);
        studio.settle();
        studio.graph()[node].set_enabled(true);
        studio.settle();

        let (mut copy, _) = studio.scene().clone_one_to_one();
        save(&mut copy, "game.rgs");
        studio.reopen("game.rgs");
        let cuts = |studio: &Studio| [-3.0, 0.0, 3.0].map(|x| sample(studio, x, 0.0).cut);
        assert_eq!(cuts(&studio), [1.0, 0.0, 1.0]);
        studio.update(11.0);
        assert_eq!(cuts(&studio), [0.0, 0.0, 1.0]);
    });
}

#[test]
fn damaged_or_newer_cuts_are_reported_and_kept_and_the_game_loads() {
    in_own_project(|| {
        let (mut studio, _) = meadow();
        cut(&mut studio, Cut::circle(at(0.0, 0.0, 0.0), 1.0));
        save(studio.scene_mut(), "game.rgs");
        let (text, log) = (fs::read_to_string("game.rgs").unwrap(), Warnings::listen());
        for (start, cause) in [("Cuts<str:\"3 AAAA", "damaged"), ("Cuts<str:\"4 ", "newer")] {
            fs::write("game.rgs", text.replace("Cuts<str:\"3 ", start)).unwrap();
            studio.reopen("game.rgs");
            assert_eq!((log.about(cause).len(), sample(&studio, 0.0, 0.0).height), (1, 0.5));
            save(studio.scene_mut(), "game.rgs");
            assert!(fs::read_to_string("game.rgs").unwrap().contains(start));
        }
    });
}

#[test]
fn an_absurd_cut_or_impact_is_refused() {
    let (mut studio, origin) = (meadow().0, at(0.0, 0.0, 0.0));
    for (shape, cause) in [
        (Cut::circle(origin, -1.0), "radius is -1"),
        (Cut::circle(origin, 4e9), "from 0 to 32"),
        (Cut::circle(at(f32::NAN, 0.0, 0.0), 1.0), "not a place"),
        (Cut::arc(origin, 1.0, origin, f32::NAN), "degrees is NaN"),
        (Cut::arc(origin, 1.0, origin, 90.0), "points nowhere"),
        (Cut::sweep([origin; 2], [at(500.0, 0.0, 0.0); 2], 0.1), "from 0 to 64"),
    ] {
        let error = studio.grass_mut().cut(shape).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(studio.grass_mut().impact(Impact::new(origin, f32::INFINITY)).is_err());
    assert_eq!(sample(&studio, 0.0, 0.0).cut, 0.0);
}
