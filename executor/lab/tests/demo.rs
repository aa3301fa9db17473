//! Plays the demo's own scenes, without a renderer.

use fyrox::core::algebra::Vector2;
use fyrox_grass::{FieldId, GrassActor};
use grass_demo::{Chore, DemoPlugin, Farmer, Guard, Hop, Hopper, Intent, Player, Stroller, SCENES};
use grass_lab::{testing::*, Studio};

fn with_scene(scene: &str, test: impl FnOnce(&mut Studio)) {
    in_own_project(|| {
        let data = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data");
        assert!(std::process::Command::new("cp")
            .args(["-r", data, "."])
            .status()
            .unwrap()
            .success());
        let (mut studio, log) = (Studio::headless().unwrap(), Warnings::listen());
        studio.engine.add_plugin(DemoPlugin::default());
        studio.reopen(scene);
        test(&mut studio);
        assert_eq!(log.about(""), [""; 0]);
    });
}

#[test]
fn the_player_hides_and_mows_among_a_crowd_in_over_a_million_blades() {
    with_scene(SCENES[0], |studio| {
        let (player, guard) = (studio.named("Player"), studio.named("Guard"));
        let play = |studio: &mut Studio, intent, seconds| {
            studio.script::<Player>(player).autopilot = Some(intent);
            studio.run(seconds);
            studio.script::<Guard>(guard).sees_target()
        };
        assert!(play(studio, Intent::default(), 0.5));
        let graph = &studio.scene().graph;
        let blades: u64 =
            FieldId::all(graph).map(|id| studio.grass().field(id).unwrap().blade_count()).sum();
        assert!(
            blades > 1_000_000
                && graph.linear_iter().filter(|node| node.has_script::<GrassActor>()).count() > 30
        );

        play(studio, Intent { direction: Vector2::new(1.7, 1.0), ..Default::default() }, 1.15);
        assert!(!play(studio, Intent { crouches: true, ..Default::default() }, 1.0));
        assert!(play(
            studio,
            Intent { mows: true, direction: Vector2::new(-0.8, 0.5), ..Default::default() },
            3.0
        ));
        assert!(studio.script::<Player>(player).blades_cut > 500);
    });
}

#[test]
fn the_wood_has_undergrowth_and_the_player_bumps_into_a_trunk() {
    with_scene(SCENES[0], |studio| {
        let plants = studio.grass().plants_near(at(45.0, 0.0, 20.0), 25.0).unwrap();
        assert!(["Hazel", "Wood fern"].iter().all(|name| plants.iter().any(|it| it.name == *name)));
        let (tree, player) =
            (plants.iter().find(|it| it.solid_radius > 0.0).unwrap(), studio.named("Player"));
        studio.place(player, tree.root - at(1.5, 0.0, 0.0));
        studio.graph().update_hierarchical_data();
        let mut nearest = f32::MAX;
        for _ in 0..90 {
            let away = (tree.root - studio.graph()[player].global_position()).xz();
            let intent = Intent { direction: away.normalize(), ..Default::default() };
            studio.script::<Player>(player).autopilot = Some(intent);
            studio.run(1.0 / 60.0);
            nearest = nearest.min(away.norm() - tree.solid_radius);
        }
        assert!((0.25..0.35).contains(&nearest), "{nearest}");
    });
}

#[test]
fn the_squish_scene_has_walkers_that_cross_its_plants() {
    with_scene(SCENES[1], |studio| {
        let pacer = studio.named("Pacer");
        let places = [(); 2].map(|()| {
            studio.run(3.0);
            studio.graph()[pacer].global_position().z
        });
        assert!(places[0] < -2.5 && places[1] > 2.5, "{places:?}");
    });
}

#[test]
fn both_hoppers_run_through_foliage_and_ripple_their_own_ground() {
    with_scene(SCENES[2], |studio| {
        let hoppers = ["Hopper", "Upward Hopper"].map(|name| studio.named(name));
        let play = |studio: &mut Studio, hop, seconds| {
            hoppers.iter().for_each(|node| studio.script::<Hopper>(*node).autopilot = Some(hop));
            studio.run(seconds);
            studio.grass().stats()
        };
        assert_eq!(play(studio, Hop::default(), 0.7).ripples, 2);
        let heights = hoppers.map(|node| studio.graph()[node].global_position().y);
        assert!((heights[0] + 2.6).abs() < 0.05 && (heights[1] - 2.6).abs() < 0.05, "{heights:?}");

        let running = play(studio, Hop { rightward: 1.0, ..Default::default() }, 0.9);
        assert!(running.ripples == 0 && running.plants_awake > 40, "{running:?}");
        assert_eq!(play(studio, Hop { jumps: true, ..Default::default() }, 0.1).ripples, 0);
        assert_eq!(play(studio, Hop::default(), 0.9).ripples, 2);
    });
}

#[test]
fn the_player_walks_all_round_the_planet_and_mows_it() {
    with_scene(SCENES[3], |studio| {
        let ([player, planet], mut lowest) =
            (["Player", "Planet"].map(|it| studio.named(it)), 1f32);
        for second in 0..14 {
            let intent = Intent {
                direction: Vector2::new(1.8, 0.6),
                mows: second % 4 == 3,
                ..Default::default()
            };
            studio.script::<Player>(player).autopilot = Some(intent);
            studio.run(1.0);
            assert!(studio.graph()[player].global_position().norm() < 0.3);
            lowest = lowest.min(studio.graph()[planet].up_vector().y);
        }
        assert!(lowest < -0.8 && studio.script::<Player>(player).blades_cut > 500, "{lowest}");
    });
}

#[test]
fn the_stroller_parts_the_top_down_field() {
    with_scene(SCENES[4], |studio| {
        let stroller = studio.named("Stroller");
        studio.script::<Stroller>(stroller).autopilot = Some(Vector2::y());
        studio.run(1.0);
        assert!(
            studio.graph()[stroller].global_position().y > 3.0
                && studio.grass().stats().plants_awake > 20
        );
    });
}

#[test]
fn the_farmer_sows_sleeps_reaps_fells_a_tree_and_finds_it_all_again() {
    with_scene(SCENES[5], |studio| {
        let player = studio.named("Player");
        let work = |studio: &mut Studio, chore| {
            studio.script::<Farmer>(player).autopilot = Some(chore);
            studio.run(0.1);
            studio.script::<Farmer>(player).news.clone()
        };
        work(studio, Chore::Sow);
        assert_eq!(
            [(); 3].map(|()| work(studio, Chore::Sleep)),
            ["Day 2", "Day 3", "Day 4. Something is ripe"]
        );
        assert!(work(studio, Chore::Reap).ends_with(" ripe, and 0 green"));
        studio.place(player, at(7.5, 0.0, 4.5));
        studio.graph().update_hierarchical_data();
        studio.run(0.1);
        assert_eq!(
            [(); 3].map(|()| work(studio, Chore::Chop))[1..],
            ["Oak: 2 of 3 blows", "The oak is down"]
        );

        studio.reopen(SCENES[5]);
        let [reaped, standing] = [0.3, 1.8].map(|z| studio.grass().sample(at(1.0, 0.0, z)));
        assert!(reaped.cut == 1.0 && standing.height > 0.8, "{reaped:?} {standing:?}");
        assert_eq!(
            studio.grass().plants_near(at(7.5, 0.0, 6.0), 1.0).unwrap()[0].name,
            "Oak stump"
        );
    });
}
