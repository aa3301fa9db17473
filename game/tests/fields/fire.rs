//! How fire spreads, and how it lasts.

use crate::{climate::add_climate, gameplay::Listener, homestead::*, sharing::sync, stage::*};
use fyrox::core::algebra::{UnitQuaternion, Vector2, Vector3};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3");

/// A meadow of 80 m that regrows slowly, in a wind along X.
fn pasture(wind: f32) -> Studio {
    let (mut studio, mut air, mut grass) =
        (Studio::empty(), GrassWind::default(), field(40.0, 640_000));
    (*air.intensity, *air.direction, *grass.cutting.regrow_time) = (wind, Vector2::x(), 2000.0);
    studio.add(on(0.0, 0.0), air);
    props::scripted(studio.graph(), "Meadow", on(0.0, 0.0), grass);
    studio.settle();
    studio
}

fn burn(studio: &mut Studio, point: Vector3<f32>, seconds: f64) -> f32 {
    assert!(studio.grass_mut().ignite(Cut::circle(point, 0.6)).unwrap() > 0.0);
    studio.grass_mut().advance(seconds).unwrap();
    studio.grass().burnt_area()
}

fn is_lit(studio: &Studio, point: Vector3<f32>) -> bool {
    studio.grass().fire_at(point) != FireState::Unburnt
}

/// How far it has gone from the origin along a direction, in metres.
fn reach_along(studio: &Studio, direction: Vector3<f32>) -> f32 {
    (0..160).map(|it| it as f32 / 4.0).rfind(|it| is_lit(studio, direction * *it)).unwrap()
}

#[test]
fn it_runs_faster_downwind_and_uphill() {
    let mut windy = pasture(1.0);
    burn(&mut windy, on(0.0, 0.0), 20.0);
    let [down, up] = [1.0, -1.0].map(|x| reach_along(&windy, on(x, 0.0)));
    assert!(down > 10.0 && down > 3.0 * up, "{down} and {up}");

    let (mut hill, tilt) = (pasture(0.0), UnitQuaternion::from_euler_angles(0.0, 0.0, 0.35));
    let meadow = hill.named("Meadow");
    hill.graph()[meadow].local_transform_mut().set_rotation(tilt);
    hill.settle();
    burn(&mut hill, on(0.0, 0.0), 20.0);
    let [up, down] = [1.0, -1.0].map(|x| reach_along(&hill, tilt * on(x, 0.0)));
    assert!(up > 3.0 * down, "{up} and {down}");
}

#[test]
fn dry_grass_burns_faster_and_rain_and_snow_all_but_stop_it() {
    let [green, dry, wet, snowy] =
        [[0.5, 0.0, 0.0], [0.95, 0.0, 0.0], [0.5, 1.0, 0.0], [0.95, 0.0, 0.5]].map(
            |[year, rain, snow]| {
                let mut studio = pasture(0.0);
                add_climate(&mut studio, |it| (*it.year, *it.rain, *it.snow) = (year, rain, snow));
                burn(&mut studio, on(0.0, 0.0), 30.0)
            },
        );
    assert!(
        green > 150.0 && dry > 3.0 * green && wet < 4.0 && snowy < 4.0,
        "{green} {dry} {wet} {snowy}"
    );
}

#[test]
fn a_mown_strip_and_bare_ground_stop_it_and_so_does_its_reach() {
    let mut studio = pasture(1.0);
    let meadow = studio.named("Meadow");
    stroke(studio.field(meadow), hard(BrushTool::Erase, 1.0), &[[-41.0, 8.0], [41.0, 8.0]]);
    for z in [-40.0, 0.0] {
        let ends = [at(6.0, 0.2, z), at(6.0, 0.2, z + 40.0)];
        studio.grass_mut().cut(Cut::sweep(ends, ends, 0.5)).unwrap();
    }
    studio.settle();
    burn(&mut studio, on(0.0, 0.0), 300.0);
    assert!(is_lit(&studio, on(5.0, 0.0)) && is_lit(&studio, on(0.0, 6.0)));
    assert!((-39..39)
        .all(|it| !is_lit(&studio, on(7.5, it as f32)) && !is_lit(&studio, on(it as f32, 10.0))));

    let mut studio = pasture(1.0);
    add_climate(&mut studio, |it| *it.fire_reach = 20.0);
    burn(&mut studio, on(0.0, 0.0), 300.0);
    assert!(
        (10.0..21.0).contains(&reach_along(&studio, on(1.0, 0.0)))
            && studio.grass().burning_area() == 0.0
    );
}

#[test]
fn it_is_the_same_at_any_frame_rate_and_through_advance() {
    let sums = [Some(60.0), Some(7.0), None].map(|rate| {
        let (mut studio, _) = homestead();
        add_climate(&mut studio, |it| *it.year_length = 100.0);
        studio.grass_mut().cut(Cut::circle(on(4.0, 0.0), 2.0)).unwrap();
        studio.grass_mut().ignite(Cut::circle(on(0.0, 0.0), 1.0)).unwrap();
        rate.into_iter()
            .for_each(|rate: f32| (0..29 * rate as u32).for_each(|_| studio.update(1.0 / rate)));
        let left = 30.005 - studio.grass().time();
        studio.grass_mut().advance(left).unwrap();
        (studio.grass_mut().checksum(None).unwrap(), studio.grass().burnt_area())
    });
    assert!(sums[0].1 > 100.0 && sums[1] == sums[0] && sums[2] == sums[0], "{sums:?}");
}

#[test]
fn advance_lets_its_fuel_grow_back_at_a_changed_pace() {
    let areas = [Some(8.0), None].map(|rate| {
        let mut studio = pasture(1.0);
        studio.grass_mut().cut(Cut::circle(on(20.0, 0.0), 10.0)).unwrap();
        studio.grass_mut().advance(100.0).unwrap();
        let meadow = studio.named("Meadow");
        *studio.field(meadow).cutting.regrow_time = 25.0;
        studio.settle();
        studio.grass_mut().ignite(Cut::circle(on(0.0, 0.0), 1.0)).unwrap();
        match rate {
            Some(rate) => (0..40 * rate as u32).for_each(|_| studio.update(1.0 / rate)),
            None => studio.grass_mut().advance(40.0).unwrap(),
        }
        studio.grass().burnt_area()
    });
    assert!(areas[0] > 100.0 && (areas[1] / areas[0] - 1.0).abs() < 0.01, "{areas:?}");
}

#[test]
fn burnt_plants_yield_nothing_and_grow_back_and_a_burnt_crown_hides_less() {
    let (mut studio, _) = homestead();
    let oak = named(&studio, "Oak")[0].root;
    let blocked =
        |it: &Studio| it.grass().sight_blocked(oak + at(2.0, 6.5, -2.0), oak + at(2.0, 6.5, 2.0));
    let (before, whole) = (blocked(&studio), look(&mut studio));
    burn(&mut studio, oak, 60.0);
    assert!(
        blocked(&studio) < 0.5 * before && sample_of(&studio, "Grass", oak.x, oak.z).cut == 1.0
    );
    assert_eq!(
        (studio.grass().fire_at(oak), studio.grass().fire_at(oak + at(0.0, 9.0, 0.0))),
        (FireState::Burnt, FireState::Unburnt)
    );
    assert_eq!(studio.grass_mut().ignite(Cut::circle(oak, 1.0)), Ok(0.0));
    assert_eq!(studio.grass_mut().cut(Cut::circle(oak, 1.0)), Ok(0));
    studio.grass_mut().advance(1e7).unwrap();
    assert_alike(&look(&mut studio), &whole);
    assert_eq!(blocked(&studio), before);
}

#[test]
fn the_game_finds_flames_and_puts_them_out() {
    let mut studio = pasture(1.0);
    burn(&mut studio, on(0.0, 0.0), 15.0);
    let flames = studio.grass().flames_near(on(0.0, 0.0), 50.0).unwrap();
    assert_eq!(flames.len() as f32 / 4.0, studio.grass().burning_area());
    assert!(
        flames.len() > 100
            && flames.iter().all(|it| studio.grass().fire_at(*it) == FireState::Burning)
    );
    assert!(studio.grass_mut().extinguish(Cut::circle(flames[0], 1.0)).unwrap() > 0.0);
    assert!(
        studio.grass().fire_at(flames[0]) == FireState::Burnt
            && studio.grass().burning_area() > 0.0
    );
    studio.grass_mut().extinguish_all();
    let burnt = studio.grass().burnt_area();
    studio.run(1.0);
    assert_eq!((studio.grass().burning_area(), studio.grass().burnt_area()), (0.0, burnt));
    assert!(studio.grass_mut().ignite(Cut::circle(on(f32::NAN, 0.0), 1.0)).is_err());
    assert_eq!(studio.grass_mut().ignite(Cut::circle(at(-20.0, 5.0, 0.0), 1.0)), Ok(0.0));
}

#[test]
fn a_torch_lights_what_it_touches_and_an_actor_is_told_of_flames() {
    let (mut studio, _) = meadow();
    let body = studio.add(on(2.0, 0.0), Listener::default());
    studio.graph()[body].add_script(treader(0.3));
    let mut torch = treader(0.2);
    *torch.ignites = true;
    let torch = studio.add(at(0.0, 1.6, 0.0), torch);
    studio.run(0.2);
    assert_eq!(studio.grass().burnt_area(), 0.0);
    studio.walk(torch, at(0.0, 0.3, 0.0), 0.5, 60.0);
    studio.run(30.0);
    let mut events = studio.script::<Listener>(body).events.clone();
    events.retain(|it| matches!(it, GrassEvent::EnteredFire | GrassEvent::LeftFire));
    assert_eq!(events, [GrassEvent::EnteredFire, GrassEvent::LeftFire]);
}

#[test]
fn it_passes_to_fields_that_meet_or_overlap_and_not_to_one_overhead() {
    let (mut studio, _) = meadow();
    let [next, over, above] = [on(20.0, 0.0), on(3.0, 3.0), at(0.0, 4.0, 0.0)]
        .map(|it| studio.add(it, field(10.0, 40_000)));
    burn(&mut studio, on(-8.0, 0.0), 100.0);
    let cut_of = |node, point| {
        studio
            .grass()
            .sample_species(point)
            .iter()
            .find(|it| it.field.node == node)
            .unwrap()
            .sample
            .cut
    };
    assert_eq!(
        [cut_of(next, on(18.0, 0.0)), cut_of(over, on(3.0, 3.0)), cut_of(above, at(0.0, 4.0, 0.0))],
        [1.0, 1.0, 0.0]
    );
}

#[test]
fn it_is_no_faster_among_fields_whose_cells_are_out_of_step() {
    let reach_among = |offsets: &[f32]| {
        let mut studio = pasture(0.0);
        offsets.iter().for_each(|it| _ = studio.add(on(*it, 0.0), field(40.0, 640_000)));
        studio.settle();
        burn(&mut studio, on(0.0, 0.0), 10.0);
        [1.0, -1.0].map(|x| reach_along(&studio, on(x, 0.0))).into_iter().fold(0.0, f32::max)
    };
    let alone = reach_among(&[]);
    for offsets in [&[0.25][..], &[0.17, 0.33]] {
        let reach = reach_among(offsets);
        assert!(reach < 1.3 * alone + 1.0, "{reach} m among {offsets:?}, and {alone} alone");
    }
}

#[test]
fn a_fire_that_is_put_out_whole_stays_out() {
    let (mut studio, shape) = (pasture(1.0), Cut::circle(on(0.0, 0.0), 2.0));
    let lit = studio.grass_mut().ignite(shape).unwrap();
    assert_eq!(studio.grass_mut().extinguish(shape), Ok(lit));
    studio.grass_mut().advance(20.0).unwrap();
    assert_eq!(studio.grass().burnt_area(), lit);
}

#[test]
fn it_goes_round_a_ball_and_over_a_boxs_edges() {
    for is_ball in [true, false] {
        let mut studio = Studio::empty();
        let surface = match is_ball {
            true => props::ball(studio.graph(), on(0.0, 0.0), 4.0, 32),
            false => props::block(studio.graph(), "Box", on(0.0, 0.0), at(8.0, 8.0, 8.0)),
        };
        studio.add(on(0.0, 0.0), covering(surface, 100.0));
        burn(&mut studio, at(0.0, -4.0, 0.0), 100.0);
        for point in [on(4.0, 0.1), on(0.1, -4.0), at(0.1, 4.0, 0.1)] {
            assert!(
                is_lit(&studio, point) && studio.grass().sample(point).cut == 1.0,
                "{point:?}, {is_ball}"
            );
        }
    }
}

#[test]
fn it_spreads_through_top_down_foliage() {
    let mut studio = Studio::empty();
    let node = studio.add(at(5.0, 5.0, 0.0), Foliage2d::top_down(6.0, 6.0, 12.0));
    let height = |it: &mut Studio| it.plants(node).iter().map(|it| it.height).sum::<f32>();
    let whole = height(&mut studio);
    assert!(burn(&mut studio, at(5.0, 5.0, 0.0), 90.0) > 100.0);
    assert!(is_lit(&studio, at(8.0, 8.0, 0.0)) && height(&mut studio) < 0.4 * whole);
}

fn burning_homestead() -> Studio {
    let (mut studio, _) = homestead();
    burn(&mut studio, on(0.0, 0.0), 20.0);
    studio
}

fn outcome(studio: &mut Studio) -> (u32, f32) {
    studio.grass_mut().advance(25.0).unwrap();
    (studio.grass_mut().checksum(None).unwrap(), studio.grass().burnt_area())
}

#[test]
fn a_fire_goes_on_from_a_state_a_save_game_and_a_frozen_state() {
    in_own_project(|| {
        let mut studio = burning_homestead();
        let (bytes, started) = (
            studio.grass_mut().state(StateScope::Scene).unwrap().to_bytes(),
            studio.grass().burnt_area(),
        );
        save(studio.scene_mut(), "data/save.rgs");
        let expected = outcome(&mut studio);
        assert!(expected.1 > 2.0 * started);
        for bytes in [bytes, std::fs::read(format!("{FIXTURES}/fire.state")).unwrap()] {
            let (mut loaded, _) = homestead();
            loaded.grass_mut().apply_state(&GrassState::from_bytes(&bytes).unwrap());
            assert_eq!((loaded.grass().burnt_area(), outcome(&mut loaded)), (started, expected));
        }
        studio.reopen("data/save.rgs");
        assert_eq!(outcome(&mut studio), expected);
    });
}

#[test]
fn a_rectangle_takes_its_fire_away_and_brings_it_back() {
    let (mut studio, expected) = (burning_homestead(), outcome(&mut burning_homestead()));
    let halves = [-32.0, 32.0]
        .map(|x| studio.grass_mut().take_state(StateScope::Rect(square(x, 0.0, 32.0))).unwrap());
    assert_eq!(studio.grass().burnt_area(), 0.0);
    halves.iter().for_each(|it| studio.grass_mut().apply_state(it));
    assert_eq!(outcome(&mut studio), expected);
}

#[test]
fn a_client_sees_its_servers_fire_and_lights_none() {
    let (mut server, (mut client, _)) = (burning_homestead(), homestead());
    for step in 0..40 {
        if step == 20 {
            server.grass_mut().extinguish(Cut::circle(on(8.0, 0.0), 8.0)).unwrap();
        }
        _ = [&mut server, &mut client].map(|it| it.update(0.125));
        sync(&mut server, &mut client, None);
        assert_eq!(client.grass().burning_area(), server.grass().burning_area());
    }
    assert_eq!(client.grass_mut().ignite(Cut::circle(on(-30.0, -30.0), 2.0)), Ok(0.0));
    assert_alike(&look(&mut client), &look(&mut server));
}
