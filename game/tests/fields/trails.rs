use crate::stage::*;
use fyrox::{core::algebra::UnitQuaternion, graph::SceneGraph, scene::collider::BitMask};
use fyrox_grass::{Cut, GrassActor};
use grass_lab::{testing::*, Studio};

/// How trampled the grass is along the X axis, every 10 cm from -5 to 5 m.
fn along_x(studio: &Studio) -> Vec<f32> {
    (-50..50).map(|step| sample(studio, step as f32 / 10.0, 0.01).trampled).collect()
}

fn is_untouched(studio: &Studio) -> bool {
    along_x(studio).iter().all(|trampled| *trampled == 0.0)
}

#[test]
fn a_trail_lasts_its_recovery_time_and_then_gives_its_memory_back() {
    for (recovery_time, still_there_after) in [(0.0, 0.0), (3.0, 1.0), (180.0, 60.0)] {
        let (mut studio, node) = meadow();
        *studio.field(node).trails.recovery_time = recovery_time;
        let (standing, bytes) = (sample(&studio, 4.9, 0.0), studio.grass().stats().bytes);
        let actor = cross(&mut studio, treader(0.5), at(-5.0, 0.0, 0.0), at(5.0, 0.0, 0.0));
        studio.update(still_there_after);
        let trodden = sample(&studio, 4.9, 0.0);
        assert!(trodden.trampled > 0.6 && trodden.height < 0.7 * standing.height, "{trodden:?}");
        assert!(studio.grass().stats().bytes > bytes);

        studio.update(recovery_time - still_there_after + 4.0);
        assert!(is_untouched(&studio));
        studio.graph().remove_node(actor);
        studio.settle();
        assert_eq!((sample(&studio, 4.9, 0.0), studio.grass().stats().bytes), (standing, bytes));
    }
}

#[test]
fn a_heavier_actor_flattens_more() {
    let depths = [0.0, 5.0, 30.0, 500.0].map(|weight| {
        let (mut studio, mut actor) = (meadow().0, treader(0.5));
        *actor.weight = weight;
        cross(&mut studio, actor, at(-2.0, 0.0, 0.0), at(1.0, 0.0, 0.0));
        sample(&studio, 0.0, 0.0).trampled
    });
    assert!(
        depths[0] == 0.0 && depths.windows(2).all(|pair| pair[1] > pair[0] + 0.1),
        "{depths:?}"
    );
}

#[test]
fn a_fast_wheel_leaves_an_unbroken_track_of_its_own_width() {
    for (drift, rate) in [(0.0, 20.0), (0.06, 60.0), (7.0, 20.0)] {
        let (mut studio, _) = meadow();
        let wheel = studio.add(at(-9.0, 0.125, -drift), treader(0.125));
        studio.walk(wheel, at(9.0, 0.125, drift), 0.4, rate);
        let (along, across) = (at(9.0, 0.0, drift).normalize(), at(-drift, 0.0, 9.0).normalize());
        let width_at = |step: i32| {
            let points = (-40..40).map(|cm| along * step as f32 * 0.1 + across * cm as f32 * 0.01);
            points.filter(|point| studio.grass().sample(*point).trampled > 0.4).count() as f32
                * 0.01
        };
        let widths: Vec<_> = (-80..80).map(width_at).collect();
        let mean = widths.iter().sum::<f32>() / widths.len() as f32;
        assert!(
            widths.iter().all(|width| *width > 0.08) && (0.19..0.31).contains(&mean),
            "{mean} {widths:?}"
        );
    }
}

#[test]
fn a_capsule_treads_along_its_length_from_its_offset() {
    let (mut studio, mut roller) = (meadow().0, treader(0.2));
    (*roller.length, *roller.axis, *roller.offset) = (4.0, at(1.0, 0.0, 0.0), at(1.0, -2.0, 0.0));
    cross(&mut studio, roller, at(0.0, 2.2, -2.0), at(0.0, 2.2, 1.0));
    for (step, trampled) in (-50..50).zip(along_x(&studio)) {
        assert!(!(-9..29).contains(&step) || trampled > 0.5, "{step}");
        assert!((-14..34).contains(&step) || trampled == 0.0, "{step}");
    }
}

#[test]
fn layers_choose_the_fields_that_an_actor_touches() {
    let (mut studio, mut actor) = (meadow().0, GrassActor::default());
    (*actor.layers, *actor.cuts) = (BitMask(0b10), true);
    let node = cross(&mut studio, actor, at(-3.0, 0.0, 0.0), at(0.0, 0.0, 0.0));
    assert!(is_untouched(&studio) && sample(&studio, 0.0, 0.0).cut == 0.0);
    *studio.script::<GrassActor>(node).layers = BitMask(0b11);
    studio.walk(node, at(3.0, 0.0, 0.0), 1.0, 60.0);
    assert!(sample(&studio, 1.5, 0.0).trampled > 0.5);
}

#[test]
fn grass_under_a_bridge_is_untouched() {
    let (mut studio, mut mower) = (meadow().0, GrassActor::default());
    *mower.cuts = true;
    cross(&mut studio, mower, at(-5.0, 2.0, 0.0), at(4.0, 2.0, 0.0));
    assert_eq!(studio.grass_mut().cut(Cut::circle(at(0.0, 2.0, 0.0), 5.0)), Ok(0));
    assert!(is_untouched(&studio) && sample(&studio, 0.0, 0.0).cut == 0.0);
}

#[test]
fn a_spawn_a_teleport_or_a_deletion_leaves_no_trail_and_no_dent() {
    let (mut studio, _) = meadow();
    let node = studio.add(at(-4.0, 0.0, 0.0), GrassActor::default());
    studio.run(0.5);
    assert!(sample(&studio, -4.0, 0.2).trampled > 0.5);
    studio.place(node, at(4.0, 0.0, 0.0));
    studio.run(0.5);
    assert!(along_x(&studio)[..75].iter().all(|trampled| *trampled == 0.0));

    studio.place(node, at(3.5, 0.0, 0.0));
    studio.script::<GrassActor>(node).teleport();
    studio.run(0.5);
    studio.graph().remove_node(node);
    studio.settle();
    assert!(is_untouched(&studio));
}

#[test]
fn a_trail_is_the_same_at_any_update_rate_and_after_a_pause_or_a_hitch() {
    let trail = |rate: f32, recovery_time: f32| {
        let (mut studio, node) = meadow();
        *studio.field(node).trails.recovery_time = recovery_time;
        let actor = studio.add(at(-6.0, 0.0, 0.0), treader(0.4));
        studio.walk(actor, at(0.0, 0.0, 0.0), 2.0, rate);
        (0..50).for_each(|_| studio.update(0.0));
        studio.walk(actor, at(6.0, 0.0, 0.0), 2.0, rate);
        along_x(&studio)
    };
    for recovery_time in [0.5, 3.0] {
        let smooth = trail(240.0, recovery_time);
        assert!(smooth[99] > 0.7 && smooth[0] < 0.3);
        for rate in [20.0, 0.5] {
            let gaps =
                trail(rate, recovery_time).into_iter().zip(&smooth).map(|(a, b)| (a - b).abs());
            let worst = gaps.fold(0.0, f32::max);
            assert!(worst < 0.08, "{worst} at {rate} a second");
        }
    }
}

#[test]
fn grass_reacts_far_from_the_origin_as_it_does_there() {
    let [near, far] = [0.0, 800.0].map(|x| {
        let mut studio = Studio::empty();
        studio.add(at(0.0, 0.0, 0.0), field(1000.0, 400_000_000));
        let actor = studio.add(at(x - 3.0, 0.0, -x), treader(0.5));
        studio.walk(actor, at(x + 3.0, 0.0, -x), 1.0, 240.0);
        let trampled = |cm: i32| sample(&studio, x + 0.03, cm as f32 * 0.05 + 0.01 - x).trampled;
        (-12..12).map(trampled).collect::<Vec<_>>()
    });
    assert!(near[12] > 0.7 && near.iter().zip(&far).all(|(a, b)| (a - b).abs() < 0.02), "{far:?}");
}

#[test]
fn trails_and_cuts_sail_with_a_ship_and_a_passenger_makes_none() {
    let (mut studio, ship) = meadow();
    *studio.field(ship).trails.recovery_time = 600.0;
    let walker = cross(&mut studio, treader(0.5), at(-2.0, 0.0, 0.0), at(2.0, 0.0, 0.0));
    studio.graph().remove_node(walker);
    studio.grass_mut().cut(Cut::circle(at(0.0, 0.0, 5.0), 1.0)).unwrap();
    let passenger = studio.add(at(0.0, 0.0, -5.0), treader(0.5));
    studio.graph().link_nodes(passenger, ship);

    let mut turn = UnitQuaternion::identity();
    for step in 1..=120 {
        turn = UnitQuaternion::from_euler_angles(0.0, step as f32 * 0.01, 0.0);
        studio.graph()[ship].local_transform_mut().set_rotation(turn).set_position(at(
            step as f32 * 0.5,
            0.0,
            0.0,
        ));
        studio.run(1.0 / 60.0);
    }
    let on_deck = |x, z| studio.grass().sample(turn * at(x, 0.0, z) + at(60.0, 0.0, 0.0));
    assert!(on_deck(1.0, 0.0).trampled > 0.7 && on_deck(0.0, 5.0).cut == 1.0);
    assert_eq!((on_deck(0.0, -5.0).trampled, on_deck(3.0, 3.0).cut), (0.0, 0.0));
}

#[test]
fn every_one_of_a_thousand_actors_leaves_its_trail() {
    let mut studio = Studio::empty();
    studio.add(at(0.0, 0.0, 0.0), field(50.0, 1000));
    let start = |n: i32| at((n % 32) as f32 * 3.0 - 48.0, 0.0, (n / 32) as f32 * 3.0 - 48.0);
    let add = |n| grass_lab::props::scripted(studio.graph(), "Actor", start(n), treader(0.4));
    let actors: Vec<_> = (0..1000).map(add).collect();
    studio.settle();
    (0..).zip(actors).for_each(|(n, actor)| studio.place(actor, start(n) + at(2.0, 0.0, 0.0)));
    studio.update(0.5);
    assert!((0..1000).all(|n| studio.grass().sample(start(n) + at(1.0, 0.0, 0.0)).trampled > 0.7));
}
