//! 2D plants, as the renderer draws them.

use crate::set::*;
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    resource::texture::{TextureResource, TextureResourceExtension},
    scene::{camera::Camera, dim2::rectangle::Rectangle, node::Node},
};
use fyrox_grass::{Cut, Foliage2d};
use grass_lab::{props, testing::*};
use image::{Rgb, RgbImage};

fn is_green(Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    *green > red.max(blue).saturating_add(30)
}

fn plant(set: &mut Set, x: f32, size: [f32; 2]) -> Handle<Node> {
    let sprite = props::sprite(set.graph(), at(x, size[1] / 2.0, 0.0), size, Color::GREEN);
    set.graph()[sprite].add_script(Foliage2d::default());
    sprite
}

/// The world X of the middle of the green pixels at a height.
fn middle_at(picture: &RgbImage, y: f32) -> f32 {
    let mut row = pixels_where(picture, is_green);
    row.retain(|pixel| (flat_point(*pixel).y - y).abs() < 0.02);
    flat_point(middle_of(&row)).x
}

#[test]
fn a_sprite_looks_the_same_at_rest_and_its_top_slides_the_same_way_at_any_scale() {
    on_flat_set(|set| {
        for width in [0.5, 2.0] {
            let sprite = props::sprite(set.graph(), at(0.0, 0.5, 0.0), [width, 1.0], Color::GREEN);
            let plain = set.shoot();
            set.graph()[sprite].add_script(Foliage2d::default());
            assert!(set.shoot() == plain);

            let actor = set.add(at(-2.0, 0.5, 0.0), actor_of(0.5));
            set.walk(actor, at(0.9 * (width / 2.0 + 0.5), 0.5, 0.0), 1.0, 60.0);
            let bent = set.shoot();
            for y in [0.05, 0.5, 0.95] {
                assert!((middle_at(&bent, y) - 0.27 * y).abs() < 0.02, "{width} {y}");
            }
            set.graph()[sprite].remove_all_scripts();
            assert!(set.shoot() == plain);
            [actor, sprite].into_iter().for_each(|node| set.graph().remove_node(node));
        }
    });
}

#[test]
fn moving_sprites_keep_their_batch_and_their_place_in_it() {
    on_flat_set(|set| {
        let first = plant(set, 0.0, [1.0; 2]);
        let cover = props::sprite(set.graph(), at(0.0, 0.5, 0.0), [0.3; 2], Color::RED);
        let material = set.graph()[first].cast::<Rectangle>().unwrap().material().clone();
        for node in [cover, plant(set, 1.2, [1.0; 2]), plant(set, -1.2, [1.0; 2])] {
            *set.graph()[node].cast_mut::<Rectangle>().unwrap().material_mut() = material.clone();
        }
        let (still, draws) = (set.shoot(), set.draw().unwrap());
        let actor = set.add(at(-3.0, 0.5, 0.0), actor_of(0.5));
        set.walk(actor, at(0.9, 0.5, 0.0), 0.5, 60.0);
        let moving = set.shoot();
        assert!(changes(&still, &moving).len() > 200 && set.draw().unwrap() == draws);
        let is_red = |pixel: &Rgb<u8>| pixel[0] > pixel[1].saturating_add(60);
        assert_eq!(pixels_where(&moving, is_red), pixels_where(&still, is_red));
    });
}

#[test]
fn a_sprite_that_is_flipped_over_bends_at_its_lower_end_and_a_cut_leaves_stubble() {
    on_flat_set(|set| {
        let sprite = plant(set, 0.0, [1.0; 2]);
        set.graph()[sprite].cast_mut::<Rectangle>().unwrap().set_flip_y(true);
        let actor = set.add(at(-2.0, 0.5, 0.0), actor_of(0.5));
        set.walk(actor, at(0.9, 0.5, 0.0), 1.0, 60.0);
        let bent = set.shoot();
        assert!(middle_at(&bent, 0.95).abs() < 0.03 && middle_at(&bent, 0.05) > 0.23);

        *set.script::<Foliage2d>(sprite).cutting.clippings = 1.0;
        set.grass_mut().cut(Cut::circle(at(0.0, 0.5, 0.0), 0.5)).unwrap();
        set.run(0.2);
        assert!(share_of(&set.shoot(), is_green) > 0.03, "a clipping flies");
        set.run(1.0);
        let stubble = pixels_where(&set.shoot(), is_green);
        assert!(stubble.len() > 100 && stubble.iter().all(|pixel| flat_point(*pixel).y > 0.88));
    });
}

#[test]
fn strips_share_two_draws_around_a_character_and_look_the_same_to_a_second_camera() {
    on_flat_set(|set| {
        props::sprite(set.graph(), at(0.0, 0.0, 0.0), [3.0; 2], Color::RED);
        set.shoot();
        let draws_without = set.draw().unwrap();
        let strips =
            [0.0, 1.0, -1.0].map(|y| set.add(at(0.0, y, 0.0), Foliage2d::strip(500.0, 10_000)));
        let mixed = set.shoot();
        assert_eq!(set.draw().unwrap(), draws_without + 2);
        assert!(set.grass().stats().blades_drawn < 300);

        let second = props::flat_camera(set.graph(), 2.0);
        let target = Some(TextureResource::new_render_target(SIDE, SIDE));
        set.graph()[second].cast_mut::<Camera>().unwrap().set_render_target(target);
        assert!(set.shoot() == mixed && set.picture(Some(second)).unwrap() == mixed);

        for (in_front, covers) in [(0.0, false), (1.0, true)] {
            strips.iter().for_each(|it| *set.script::<Foliage2d>(*it).layout.in_front = in_front);
            let green = pixels_where(&set.shoot(), is_green);
            assert!(green.len() > 200);
            assert_eq!(green.iter().any(|pixel| flat_point(*pixel).amax() < 1.4), covers);
        }
    });
}

#[test]
fn wind_leans_the_plants_in_view_as_its_formula_says_and_the_rest_sleep() {
    on_flat_set(|set| {
        let [near, far] = [0.0, 50.0].map(|x| plant(set, x, [1.0; 2]));
        let wind = &mut set.script::<Foliage2d>(near).wind;
        (*wind.base, *wind.multiplier) = (0.0075, 0.0);
        *set.wind().intensity = 1.0;
        set.shoot();
        set.run(6.0);
        assert!((middle_at(&set.shoot(), 0.95) - 0.5 * 0.3 * 0.95).abs() < 0.02);
        assert_eq!((set.grass().stats().plants_awake, set.plants(far)[0].offset), (1, 0.0));

        let camera = set.camera;
        set.place(camera, at(50.0, 0.0, -5.0));
        set.shoot();
        set.run(6.0);
        assert!(set.plants(near)[0].offset == 0.0 && set.plants(far)[0].offset != 0.0);
    });
}

#[test]
fn plants_are_swaying_when_they_come_into_view_and_zones_reach_them() {
    on_flat_set(|set| {
        let mut strip = Foliage2d::default();
        *strip.count = 30;
        let node = set.add(at(0.0, 0.0, 0.0), strip.clone());
        let still = set.shoot();
        let offsets =
            |set: &mut Set, node| set.plants(node).iter().map(|it| it.offset).collect::<Vec<_>>();

        // One strip is watched all along, and its twin is first seen at the end.
        *set.wind().intensity = 3.0;
        for _ in 0..600 {
            set.run(1.0 / 60.0);
            set.collect();
        }
        let twin = set.add(at(0.0, 0.0, 0.0), strip);
        set.graph()[node].set_visibility(false);
        assert!(changes(&still, &set.shoot()).len() > 200);
        let (watched, fresh) = (offsets(set, node), offsets(set, twin));
        let most = watched.iter().fold(0f32, |most, it| most.max(it.abs()));
        let gaps =
            || watched.iter().zip(&fresh).filter(|(it, _)| **it != 0.0).map(|(a, b)| (a - b).abs());
        assert!(most > 0.05 && gaps().all(|gap| gap < 0.1 * most), "{watched:?} {fresh:?}");

        *set.wind().intensity = 0.0;
        set.run(10.0);
        let mut fan = fyrox_grass::GrassWind::default();
        (*fan.zone.kind, *fan.zone.radius) = (fyrox_grass::WindZoneKind::Radial, 1.5);
        set.add(at(0.0, 0.0, 0.0), fan);
        set.shoot();
        set.run(2.0);
        let plants = set.plants(twin);
        assert!(plants.iter().any(|it| it.offset.abs() > 0.3));
        assert!(plants
            .iter()
            .all(|it| it.offset * it.root.x >= 0.0 && (it.root.x.abs() < 1.5 || it.offset == 0.0)));
    });
}
