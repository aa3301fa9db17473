//! What has happened to a field stays with it, whatever changes later.

use crate::stage::*;
use fyrox::{
    core::{pool::Handle, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    scene::{node::Node, Scene},
    script::{ScriptContext, ScriptTrait},
};
use fyrox_grass::{Cut, GrassField, GrassScene};
use grass_lab::{props, testing::*, Studio};
use std::fs;

fn cut_at(studio: &mut Studio, x: f32, z: f32) {
    assert!(studio.grass_mut().cut(Cut::circle(at(x, 0.0, z), 0.3)).unwrap() > 0);
}

#[test]
fn cuts_stay_with_their_field_when_another_is_removed_and_when_it_is_put_back() {
    in_own_project(|| {
        let (mut studio, node) = meadow();
        let mut second = studio.field(node).clone();
        second.placement.offset.x = 100.0;
        studio.graph()[node].add_script(second);
        studio.settle();
        cut_at(&mut studio, 0.0, 0.0);
        cut_at(&mut studio, 103.0, 0.0);
        let cuts = |studio: &Studio| [0.0, 3.0, 100.0, 103.0].map(|x| sample(studio, x, 0.0).cut);

        let first = studio.field(node).clone();
        studio.graph()[node].remove_script(0);
        studio.settle();
        assert_eq!(cuts(&studio), [0.0, 0.0, 0.0, 1.0]);
        studio.graph()[node].add_script(first);
        studio.settle();
        assert_eq!(cuts(&studio), [1.0, 0.0, 0.0, 1.0]);

        save(studio.scene_mut(), "game.rgs");
        studio.reopen("game.rgs");
        assert_eq!(cuts(&studio), [1.0, 0.0, 0.0, 1.0]);
        studio.graph()[node].remove_all_scripts();
        studio.graph()[node].add_script(field(10.0, 40_000));
        studio.settle();
        assert_eq!((cuts(&studio), sample(&studio, 0.0, 0.0).height), ([0.0; 4], 0.5));
    });
}

#[test]
fn a_change_of_regrowth_rewrites_no_past_even_through_a_save_game() {
    in_own_project(|| {
        let (mut studio, node) = with_an_old_cut_and_a_new_one();
        *studio.field(node).cutting.regrows = false;
        studio.settle();
        studio.update(500.0);
        assert_eq!(old_and_new(&studio), [0.0, 1.0]);
        save(studio.scene_mut(), "game.rgs");
        studio.reopen("game.rgs");
        assert_eq!(old_and_new(&studio), [0.0, 1.0]);

        // The second is half way, and goes on from there, however often the pace is touched.
        *studio.field(node).cutting.regrows = true;
        for step in 0..100 {
            *studio.field(node).cutting.regrow_time = 30.0 + step as f32 * 1e-3;
            studio.update(0.07);
        }
        assert_eq!(old_and_new(&studio), [0.0, 1.0]);
        studio.update(8.5);
        assert_eq!(old_and_new(&studio), [0.0, 0.0]);
    });
}

/// The first cut has grown back, and the second is half way.
fn with_an_old_cut_and_a_new_one() -> (Studio, Handle<Node>) {
    let (mut studio, node) = meadow();
    cut_at(&mut studio, 0.4, 0.4);
    studio.update(20.0);
    cut_at(&mut studio, 1.6, 1.6);
    studio.update(15.0);
    (studio, node)
}

fn old_and_new(studio: &Studio) -> [f32; 2] {
    [0.4, 1.6].map(|at| sample(studio, at, at).cut)
}

#[test]
fn stubble_that_does_not_regrow_stays_through_many_frames_of_a_long_game() {
    let (mut studio, node) = with_an_old_cut_and_a_new_one();
    *studio.field(node).cutting.regrows = false;
    studio.settle();
    // From here on, an `f32` would take each frame for no time at all.
    studio.update(600_000.0);
    studio.run(20.0);
    assert_eq!(old_and_new(&studio), [0.0, 1.0]);
}

#[test]
fn a_change_of_regrowth_as_a_save_game_loads_rewrites_no_past() {
    in_own_project(|| {
        let (mut studio, node) = with_an_old_cut_and_a_new_one();
        // No update sees this before the save does.
        *studio.field(node).cutting.regrows = false;
        save(studio.scene_mut(), "game.rgs");
        studio.reopen("game.rgs");
        assert_eq!(old_and_new(&studio), [0.0, 1.0]);
    });
}

#[test]
fn a_longer_recovery_brings_back_no_trail_that_has_faded() {
    let (mut studio, node) = meadow();
    let walker = cross(&mut studio, treader(0.3), at(0.2, 0.0, 0.4), at(1.8, 0.0, 0.4));
    for side in [1.2, 1.8].repeat(20) {
        studio.walk(walker, at(1.8, 0.0, side), 1.0, 10.0);
    }
    *studio.field(node).trails.recovery_time = 600.0;
    studio.settle();
    assert!(sample(&studio, 0.8, 0.4).trampled == 0.0 && sample(&studio, 1.8, 1.5).trampled > 0.5);
}

#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0c6f3a1e-77b2-4d59-9a0e-51d8e2b4c7a3")]
struct Mower {
    fallen: u64,
}

impl ScriptTrait for Mower {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let cut = Cut::circle(at(0.0, 0.0, 0.0), 1.0);
        self.fallen = GrassScene::of(&mut ctx.scene.graph).cut(cut).unwrap();
        Ok(())
    }
}

#[test]
fn a_cut_in_on_start_falls_whichever_script_starts_first_and_on_a_field_just_spawned() {
    for is_mower_first in [true, false] {
        let (mut studio, mut scene, origin) = (Studio::empty(), Scene::new(), at(0.0, 0.0, 0.0));
        for is_mower in [is_mower_first, !is_mower_first] {
            match is_mower {
                true => props::scripted(&mut scene.graph, "Mower", origin, Mower::default()),
                false => props::scripted(&mut scene.graph, "Field", origin, field(10.0, 40_000)),
            };
        }
        studio.show(scene);
        let fallen = studio.script::<Mower>(studio.named("Mower")).fallen;
        assert!((300..330).contains(&fallen) && sample(&studio, 0.0, 0.0).cut == 1.0, "{fallen}");

        props::scripted(studio.graph(), "Late", at(50.0, 0.0, 0.0), GrassField::default());
        studio.grass_mut().cut(Cut::circle(at(50.0, 0.0, 0.0), 1.0)).unwrap();
        studio.settle();
        assert_eq!(sample(&studio, 50.0, 0.0).cut, 1.0);
    }
}

#[test]
fn a_walker_on_a_field_at_seventy_metres_a_second_leaves_the_trail_that_it_would_on_land() {
    let [on_land, at_speed] = [0.0, 70.0].map(|speed| {
        let (mut studio, ship) = meadow();
        let walker = studio.add(at(-2.0, 0.0, 0.0), treader(0.4));
        for step in 1..=60 {
            let (time, deck) = (step as f32 / 60.0, at(0.0, 0.0, speed * step as f32 / 60.0));
            studio.place(ship, deck);
            studio.place(walker, deck + at(4.0 * time - 2.0, 0.0, 0.0));
            studio.update(1.0 / 60.0);
        }
        sample(&studio, 0.0, speed).trampled
    });
    assert!(on_land > 0.5 && (on_land - at_speed).abs() < 0.02, "{on_land} {at_speed}");
}

#[test]
fn a_list_of_cuts_with_a_wrong_length_or_index_is_reported_and_loses_nothing() {
    in_own_project(|| {
        let (mut studio, _) = meadow();
        cut_at(&mut studio, 0.0, 0.0);
        save(studio.scene_mut(), "game.rgs");
        let (text, log) = (fs::read_to_string("game.rgs").unwrap(), Warnings::listen());
        let record = text.find("Cuts<str:").unwrap();
        let payload = &text[record..record + 60];
        let list = text[..record].rfind("Length<u32:1>").unwrap();
        let damaged = |right: &str, wrong: &str| {
            let at = list + text[list..].find(right).unwrap();
            format!("{}{wrong}{}", &text[..at], &text[at + right.len()..])
        };
        for (file, cut, cause) in [
            (damaged("Length<u32:1>", "Length<u32:0>"), 1.0, "has 0 items"),
            (damaged("Length<u32:1>", "Length<u32:4000000000>"), 1.0, "4000000000 items"),
            (damaged("Item0", "Item7"), 1.0, ""),
            (damaged("Index<u32:0>Cuts", "Index<u32:9>Cuts"), 0.0, "not there"),
        ] {
            fs::write("damaged.rgs", file).unwrap();
            studio.reopen("damaged.rgs");
            let messages = log.about(cause).len();
            assert_eq!(
                (sample(&studio, 0.0, 0.0).cut, messages),
                (cut, (!cause.is_empty()).into()),
                "{cause}"
            );
            save(studio.scene_mut(), "again.rgs");
            assert!(fs::read_to_string("again.rgs").unwrap().contains(payload), "{cause}");
        }
    });
}
