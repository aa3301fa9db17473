//! Haze, mist and the shadows of clouds.

use crate::{models::ORIGIN, set::*};
use fyrox::{
    core::{algebra::Vector3, color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder, mesh::RenderPath, node::Node, probe::ReflectionProbeBuilder,
        transform::TransformBuilder,
    },
};
use fyrox_grass::{GrassAtmosphere, GrassTier};
use grass_lab::{props, testing::*};
use image::RgbImage;

/// With none of its effects, but for what `change` gives it.
fn add_air(set: &mut Set, change: impl FnOnce(&mut GrassAtmosphere)) -> Handle<Node> {
    let mut air = GrassAtmosphere::default();
    (*air.visibility, *air.mist, *air.cloud_cover, *air.sun_glow) = (1e6, 0.0, 0.0, 0.0);
    change(&mut air);
    set.add(ORIGIN, air)
}

fn air(set: &mut Set, node: Handle<Node>) -> &mut GrassAtmosphere {
    set.script(node)
}

/// The magenta ground has none of its own.
fn green_at(set: &mut Set, point: Vector3<f32>) -> u8 {
    let picture = set.shoot();
    set.color_at(&picture, point)[1]
}

#[test]
fn haze_deepens_with_distance_takes_its_tint_and_the_suns_glow_and_goes_with_its_script() {
    on_set(|set| {
        set.look(at(0.0, 30.0, 0.0), at(0.0, 0.0, 120.0));
        let clear = set.shoot();
        let node = add_air(set, |it| *it.visibility = 2000.0);
        let greens = [45.0, 120.0, 500.0].map(|z| green_at(set, at(0.0, 0.0, z)));
        assert!(greens[0] + 20 < greens[1] && greens[1] + 30 < greens[2], "{greens:?}");

        let far = at(0.0, 0.0, 500.0);
        set.turn_sun(at(0.0, 0.2, 1.0));
        let plain = green_at(set, far);
        *air(set, node).sun_glow = 1.0;
        assert!(green_at(set, far) > plain + 8);
        *air(set, node).tint = Color::opaque(255, 0, 255);
        assert!(green_at(set, far) < 60);

        set.turn_sun(at(0.45, 0.766, 0.46));
        set.graph()[node].set_enabled(false);
        assert!(changes(&set.shoot(), &clear).is_empty());
    });
}

#[test]
fn mist_lies_low_round_its_node_through_either_lens() {
    on_set(|set| {
        let tower = props::block(set.graph(), "Tower", at(0.0, 40.0, 150.0), at(30.0, 80.0, 1.0));
        set.graph()[tower].as_mesh_mut().surfaces_mut()[0]
            .material()
            .data_ref()
            .set_property("diffuseColor", Color::BLACK);
        set.look(at(0.0, 20.0, 0.0), at(0.0, 30.0, 150.0));
        let node = add_air(set, |it| (*it.mist, *it.mist_height) = (0.8, 4.0));
        for lens in [props::perspective(60.0), props::orthographic(60.0)] {
            set.lens(lens);
            set.place(node, at(0.0, 2.0, 0.0));
            let [foot, top] = [8.0, 60.0].map(|y| green_at(set, at(0.0, y, 149.0)));
            assert!(foot > top + 25, "{foot} and {top}");
            set.place(node, at(0.0, 70.0, 0.0));
            assert!(green_at(set, at(0.0, 60.0, 149.0)) > foot);
        }
    });
}

#[test]
fn what_is_drawn_forward_is_hazed_by_its_own_distance() {
    on_set(|set| {
        set.look(at(0.0, 30.0, 0.0), at(0.0, 0.0, 400.0));
        let places = [at(-0.5, 29.7, 4.0), at(100.0, 0.0, 400.0)];
        for (place, side) in places.into_iter().zip([0.5, 50.0]) {
            let block = props::block(set.graph(), "Water", place, Vector3::repeat(side));
            let mesh = set.graph()[block].as_mesh_mut();
            mesh.set_render_path(RenderPath::Forward);
            mesh.surfaces_mut()[0].material().data_ref().set_property("diffuseColor", Color::BLACK);
        }
        add_air(set, |it| *it.visibility = 2000.0);
        let [near, far] = places.map(|it| green_at(set, it));
        let ground = green_at(set, at(-100.0, 0.0, 375.0));
        assert!(near < 30 && far.abs_diff(ground) < 15, "{near}, {far} and {ground}");
    });
}

fn darkened(clear: &RgbImage, cloudy: &RgbImage) -> f32 {
    changes(clear, cloudy).len() as f32 / (SIDE * SIDE) as f32
}

#[test]
fn clouds_cover_their_share_drift_downwind_and_cost_the_low_tier_nothing() {
    on_set(|set| {
        set.look_down(800.0);
        let node = add_air(set, |it| (*it.cloud_size, *it.cloud_speed) = (60.0, 20.0));
        let clear = set.shoot();
        for cover in [0.7, 0.3] {
            *air(set, node).cloud_cover = cover;
            let share = darkened(&clear, &set.shoot());
            assert!((share - cover).abs() < 0.13, "{share} for {cover}");
        }
        let before = set.shoot();
        (*set.wind().intensity, *set.wind().direction) = (1.0, [1.0, 0.0].into());
        set.run(2.0);
        assert!(darkened(&before, &set.shoot()) > 0.15);
        set.look(at(40.0, 800.0, 0.0), at(40.0, 0.0, 0.0));
        assert!(darkened(&before, &set.shoot()) < 0.02);

        set.tune(|quality| quality.tier = GrassTier::Low);
        assert_eq!(darkened(&clear, &set.shoot()), 0.0);
    });
}

#[test]
fn a_cloud_does_not_darken_the_floor_under_a_roof() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        set.turn_sun(at(0.05, 1.0, 0.0));
        props::block(set.graph(), "Roof", at(-6.0, 4.0, 0.0), at(10.0, 0.3, 10.0));
        set.look(at(0.0, 3.0, -14.0), ORIGIN);
        let node = add_air(set, |_| ());
        let [clear, cloudy] = [0.0, 1.0].map(|cover| {
            *air(set, node).cloud_cover = cover;
            let picture = set.shoot();
            [-5.0, 5.0].map(|x| set.light_at(&picture, at(x, 0.0, 0.0)))
        });
        assert!(
            cloudy[0] > 0.97 * clear[0] && cloudy[1] < 0.8 * clear[1],
            "{clear:?} and {cloudy:?}"
        );
    });
}

#[test]
fn a_planet_has_a_halo_and_a_probe_is_drawn() {
    on_set(|set| {
        let ground = set.named("Ground");
        set.graph().remove_node(ground);
        set.scene_mut().set_skybox(None);
        set.scene_mut().rendering_options.clear_color = Some(Color::BLACK);
        props::ball(set.graph(), ORIGIN, 100.0, 32);
        let place = TransformBuilder::new().with_local_position(at(0.0, 110.0, 0.0)).build();
        ReflectionProbeBuilder::new(BaseBuilder::new().with_local_transform(place))
            .build(set.graph());
        set.look(at(0.0, 0.0, -400.0), ORIGIN);
        let node = add_air(set, |it| {
            (*it.planet_radius, *it.mist, *it.mist_height, *it.cloud_cover) = (100.0, 0.9, 6.0, 0.5)
        });
        *air(set, node).haze_height = 6.0;
        for way in [Vector3::x(), Vector3::y()] {
            let [halo, space] = [108.0, 190.0].map(|it| green_at(set, way * it));
            assert!(halo > 50 && space < 8, "{halo} and {space}");
        }
        assert!(green_at(set, at(0.0, -108.0, 0.0)) < 8);
    });
}

#[test]
fn a_second_atmosphere_and_a_bad_number_get_a_message() {
    on_set(|set| {
        let log = Warnings::listen();
        set.look(at(0.0, 30.0, 0.0), at(0.0, 0.0, 120.0));
        let clear = green_at(set, at(0.0, 0.0, 500.0));
        add_air(set, |it| (*it.visibility, *it.mist) = (f32::NAN, 7.0));
        add_air(set, |_| ());
        assert!(green_at(set, at(0.0, 0.0, 500.0)) > clear + 50);
        let said = log.about("Grass atmosphere").concat();
        assert!(["isibility", "one atmosphere"].iter().all(|it| said.contains(it)), "{said}");
    });
}
