//! How one 2D plant moves, and what starts a ripple.

use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{dim2::rectangle::Rectangle, node::Node},
};
use fyrox_grass::{Cut, Foliage2d, GrassActor, GroundRipple, Ripple};
use grass_lab::{props, testing::*, Studio};

/// A plant 1 m square on the origin, and an actor of radius 0.5 m at `x`. The offset is then X.
fn plant_and_actor(x: f32) -> (Studio, Handle<Node>, Handle<Node>) {
    let mut studio = Studio::empty();
    let plant = props::sprite(studio.graph(), at(0.0, 0.5, 0.0), [1.0; 2], Color::GREEN);
    studio.graph()[plant].add_script(Foliage2d::default());
    let actor = studio.add(at(x, 0.5, 0.0), actor_of(0.5));
    (studio, plant, actor)
}

fn offset(studio: &mut Studio, plant: Handle<Node>) -> f32 {
    plants_of(studio.graph(), plant)[0].offset
}

#[test]
fn a_plant_stays_still_until_its_centre_is_crossed_from_either_side() {
    for side in [-1.0, 1.0] {
        let (mut studio, plant, actor) = plant_and_actor(2.0 * side);
        for x in [0.9, 0.01, 1.5, 0.01] {
            studio.walk(actor, at(x * side, 0.5, 0.0), 0.5, 60.0);
            assert_eq!(offset(&mut studio, plant), 0.0);
        }
        for x in [-0.3, -0.8, 0.4] {
            studio.walk(actor, at(x * side, 0.5, 0.0), 0.5, 60.0);
            assert!((offset(&mut studio, plant) - x * side).abs() < 1e-5);
        }
    }
}

#[test]
fn the_swing_is_the_damped_oscillator_at_20_and_240_updates_a_second_and_then_sleeps() {
    for rate in [20.0, 240.0] {
        let (mut studio, plant, actor) = plant_and_actor(-2.0);
        studio.walk(actor, at(0.99, 0.5, 0.0), 1.0, rate);
        studio.walk(actor, at(1.1, 0.5, 0.0), 1.0 / rate, rate);
        let spring = Foliage2d::default().spring;
        let decay = *spring.damping * spring.stiffness.sqrt();
        let frequency = (*spring.stiffness - decay * decay).sqrt();
        for update in 0..2 * rate as u32 {
            let (time, sine) = (update as f32 / rate, (*spring.exit_force + decay) / frequency);
            let (sin, cos) = (frequency * time).sin_cos();
            let expected = (-decay * time).exp() * (cos + sine * sin);
            assert!((offset(&mut studio, plant) - expected).abs() < 1e-3, "{rate}: {time}");
            studio.update(1.0 / rate);
        }
        assert_eq!(studio.grass().stats().plants_awake, 1);
        studio.update(4.0);
        assert_eq!((offset(&mut studio, plant), studio.grass().stats().plants_awake), (0.0, 0));
    }
}

#[test]
fn a_dash_through_a_plant_within_one_update_still_flicks_it_and_a_teleport_does_not() {
    for (to, expected) in [(1.2, 1.0), (30.0, 0.0)] {
        let (mut studio, plant, actor) = plant_and_actor(-1.2);
        studio.walk(actor, at(to, 0.5, 0.0), 0.05, 20.0);
        assert_eq!(offset(&mut studio, plant), expected);
    }
}

#[test]
fn a_fast_fall_parts_plants_and_a_slow_one_does_not() {
    for (x, speed, sign) in [(0.3, 5.0, -1), (-0.3, 5.0, 1), (0.3, 2.0, 0)] {
        let (mut studio, plant, actor) = plant_and_actor(9.0);
        studio.place(actor, at(x, 2.0, 0.0));
        studio.settle();
        studio.walk(actor, at(x, 1.0, 0.0), 1.0 / speed, 60.0);
        assert_eq!((offset(&mut studio, plant) * 10.0).clamp(-1.0, 1.0) as i32, sign);
    }
}

#[test]
fn the_first_of_two_actors_keeps_the_plant_and_hands_it_over_without_a_jump() {
    let (mut studio, plant, first) = plant_and_actor(-2.0);
    let second = studio.add(at(2.0, 0.5, 0.0), actor_of(0.5));
    studio.walk(first, at(0.5, 0.5, 0.0), 1.0, 60.0);
    studio.walk(second, at(-0.5, 0.5, 0.0), 1.0, 60.0);
    assert_eq!(offset(&mut studio, plant), 0.5);
    studio.graph().remove_node(first);
    studio.walk(second, at(-0.5, 0.5, 0.0), 2.0 / 240.0, 240.0);
    assert!(offset(&mut studio, plant) > 0.4);
    studio.run(1.0);
    assert!((offset(&mut studio, plant) + 0.5).abs() < 1e-3);
}

#[test]
fn a_bent_and_cut_sprite_saves_and_copies_as_itself_and_a_save_game_keeps_the_cut() {
    in_own_project(|| {
        let (mut studio, plant, actor) = plant_and_actor(-2.0);
        let look = |studio: &mut Studio, node: Handle<Node>| {
            let sprite = studio.graph()[node].cast::<Rectangle>().unwrap();
            let shader = sprite.material().data_ref().shader().resource_uuid();
            (shader, sprite.visibility(), sprite.uv_rect(), sprite.global_transform())
        };
        let before = look(&mut studio, plant);
        studio.walk(actor, at(0.5, 0.5, 0.0), 1.0, 60.0);
        let slash = Cut::circle(at(0.3, 0.8, 9.0), 0.4);
        assert_eq!([(); 2].map(|()| studio.grass_mut().cut(slash).unwrap()), [1, 0]);
        let copy = studio.graph().copy_single_node(plant);
        let copy = studio.graph().add_node(copy);
        save(studio.scene_mut(), "data/game.rgs");
        studio.reopen("data/game.rgs");
        assert_eq!([plant, copy].map(|node| look(&mut studio, node)), [before; 2]);
        assert!((studio.plants(plant)[0].height - 0.08).abs() < 1e-5);
        assert_eq!(studio.plants(copy)[0].height, 1.0);
        studio.update(31.0);
        assert_eq!(studio.plants(plant)[0].height, 1.0);
    });
}

#[test]
fn an_actor_that_cuts_fells_the_plants_that_it_runs_through() {
    let mut studio = Studio::empty();
    let strip = studio.add(at(0.0, 0.0, 0.0), Foliage2d::strip(10.0, 200));
    let mut mower = actor_of(0.3);
    *mower.cuts = true;
    let mower = studio.add(at(-3.0, 0.3, 0.0), mower);
    studio.walk(mower, at(3.0, 0.3, 0.0), 1.0, 20.0);
    for plant in studio.plants(strip).iter().filter(|it| (it.root.x.abs() - 3.3).abs() > 0.07) {
        assert_eq!(plant.height < 0.1, plant.root.x.abs() < 3.3, "{plant:?}");
    }
}

#[test]
fn only_a_fall_the_actors_own_way_that_stops_abruptly_ripples() {
    for (falls_up, to, seconds, ripples) in
        [(false, -3.0, 0.5, 1), (true, 3.0, 0.5, 1), (false, 3.0, 0.5, 0), (false, -1.0, 0.5, 0)]
    {
        let mut studio = Studio::empty();
        studio.add(at(0.0, 0.0, 0.0), GroundRipple::default());
        let actor = studio.add(at(0.0, 0.0, 0.0), GrassActor::default());
        *studio.script::<GrassActor>(actor).falls_up = falls_up;
        studio.walk(actor, at(0.0, to, 0.0), seconds, 60.0);
        studio.run(0.1);
        assert_eq!(studio.grass().stats().ripples, ripples, "{falls_up} {to}");
        studio.run(1.0);
        assert_eq!(studio.grass().stats().ripples, 0);
    }
}

#[test]
fn a_ripple_that_cannot_start_says_why() {
    let (mut studio, ..) = plant_and_actor(0.0);
    let mut refusal = |speed| {
        studio.grass_mut().ripple(Ripple::new(at(0.0, 0.0, 0.0), speed)).unwrap_err().to_string()
    };
    assert!(refusal(5.0).contains("GroundRipple") && refusal(f32::NAN).contains("speed is NaN"));
}
