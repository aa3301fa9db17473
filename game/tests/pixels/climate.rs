//! Seasons, snow, rain and fire.

use crate::{models::ORIGIN, set::*};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::SceneGraph,
    scene::node::Node,
};
use fyrox_grass::*;
use grass_lab::{median, props, testing::*};
use image::{Rgb, RgbImage};

fn is_green(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *g > r.saturating_add(4) && *g > b.saturating_add(10)
}

fn is_warm(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    r > g && *g > b.saturating_add(10)
}

fn is_snow(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *r.min(g).min(b) > 130 && r.abs_diff(*g) < 30
}

fn is_ground(Rgb([r, g, b]): &Rgb<u8>) -> bool {
    *r.min(b) > g.saturating_add(30)
}

/// How much green a picture has for its red.
fn greenness(picture: &RgbImage) -> f32 {
    let [red, green] = [0, 1].map(|at| picture.pixels().map(|it| f32::from(it[at])).sum::<f32>());
    green / red
}

fn shoot_with(
    set: &mut Set,
    node: Handle<Node>,
    change: impl FnOnce(&mut GrassClimate),
) -> RgbImage {
    change(set.script(node));
    set.shoot()
}

/// One built-in tree of 10 m, in a field that has `grass` blades on a square metre.
fn plant(set: &mut Set, name: &str, grass: f32) -> Handle<Node> {
    let tree = format!(r#"(name: "Tree", density: 0, shape: Mesh, model: "Grass {name} Model")"#);
    let preset =
        format!(r#"(count: 0, span: 30, species: [{tree}, (name: "Grass", density: {grass})])"#);
    let mut field =
        GrassPreset::from_ron(&preset).unwrap().to_field(&set.engine.resource_manager).unwrap();
    field
        .plants
        .place(Species::named("Tree").id(), PlantPlacement::new(Vector2::zeros(), 10.0))
        .unwrap();
    set.add(ORIGIN, field)
}

#[test]
fn midsummer_looks_as_no_season_does_and_grass_withers_near_and_far() {
    on_set(|set| {
        set.add(ORIGIN, field(600.0, 150_000_000));
        for eye in [at(0.0, 2.0, -2.0), at(0.0, 120.0, -250.0)] {
            set.look(eye, ORIGIN);
            let (plain, node) = (set.shoot(), set.add(ORIGIN, GrassClimate::default()));
            assert!(changes(&set.shoot(), &plain).len() < 20);
            let (built, winter) =
                (set.grass().stats().chunks_built, shoot_with(set, node, |it| *it.year = 0.0));
            let shares = [&plain, &winter].map(|it| share_of(it, is_green));
            assert!(shares[0] > 0.15 && shares[1] < 0.02, "{shares:?} from {eye:?}");
            assert!(share_of(&winter, is_warm) > 0.08, "from {eye:?}");
            assert_eq!(set.grass().stats().chunks_built, built);
            set.graph().remove_node(node);
        }
    });
}

#[test]
fn a_tree_turns_and_is_bare_as_a_mesh_and_as_an_impostor_and_an_evergreen_stays() {
    on_set(|set| {
        let node = set.add(ORIGIN, GrassClimate::default());
        for (name, distance) in [("Oak", 20.0), ("Oak", 500.0), ("Spruce", 20.0)] {
            let field = plant(set, name, 0.0);
            set.look(at(0.0, 0.5 * distance, -distance), at(0.0, 5.0, 0.0));
            set.lens(props::perspective(if distance > 100.0 { 20.0 } else { 60.0 }));
            let [summer, autumn, winter] =
                [0.5, 0.8, 0.0].map(|year| shoot_with(set, node, |it| *it.year = year));
            let [green, left] = [&summer, &winter].map(|it| share_of(it, is_green));
            if name == "Oak" {
                assert!(
                    green > 0.0 && left < 0.05 * green && share_of(&autumn, is_warm) > 0.6 * green,
                    "{distance} m"
                );
            } else {
                assert!(left > 0.95 * green && green > 0.0);
            }
            set.graph().remove_node(field);
        }
    });
}

#[test]
fn a_bare_trees_shadow_is_thinner_and_its_leaves_fall_and_lie_under_it() {
    on_set(|set| {
        set.set_quality(true).unwrap();
        plant(set, "Oak", 0.0);
        let node = set.add(ORIGIN, GrassClimate::default());
        set.turn_sun(at(0.0, 0.4, -1.0));
        for height in [30.0, 150.0] {
            set.look(at(0.0, height, 14.0), at(0.0, 0.0, 15.0));
            let middle = SIDE as f32 / 2.0;
            let [summer, winter] = [0.5, 0.0].map(|year| {
                light_of(&shoot_with(set, node, |it| *it.year = year), |x, y| {
                    (x as f32 - middle).hypot(y as f32 - middle) < 500.0 / height
                })
            });
            assert!(winter > 1.15 * summer, "{winter} and {summer} from {height} m");
        }
        set.turn_sun(at(0.0, 1.0, -1.0));
        set.look(at(0.0, 2.0, -12.0), at(0.0, 0.0, -4.0));
        let picture = set.shoot();
        let litter = |z: f32| {
            pixels_where(&picture, |it| !is_ground(it))
                .iter()
                .filter(|it| (*it - set.pixel_of(at(1.5, 0.0, z))).norm() < 4.0)
                .count()
        };
        assert!(litter(-1.5) > 20 && litter(-9.0) == 0, "{} and {}", litter(-1.5), litter(-9.0));
        // With no wind, only falling leaves move.
        set.look(at(0.0, 2.0, -6.0), at(0.0, 2.0, 0.0));
        let moved = [0.5, 0.84].map(|year| {
            let before = shoot_with(set, node, |it| *it.year = year);
            set.run(0.5);
            changes(&set.shoot(), &before).len()
        });
        assert!(moved[0] == 0 && moved[1] > 20, "{moved:?}");
    });
}

#[test]
fn snow_buries_grass_spares_what_is_sheltered_and_shows_trails() {
    on_set(|set| {
        let field = plant(set, "Spruce", 100.0);
        let house = props::block(set.graph(), "House", at(12.0, 1.0, 0.0), at(4.0, 2.0, 4.0));
        *set.field(field).rules.keep_clear = vec![house];
        let node = set.add(ORIGIN, GrassClimate::default());
        set.look(at(0.0, 4.0, -22.0), at(0.0, 0.0, -18.0));
        let snowy = shoot_with(set, node, |it| (*it.year, *it.snow) = (0.0, 1.0));
        assert!(share_of(&snowy, is_snow) > 0.8, "{}", share_of(&snowy, is_snow));

        let walker = set.add(at(-6.0, 0.0, -18.0), actor_of(0.5));
        set.walk(walker, at(9.0, 0.0, -18.0), 3.0, 30.0);
        set.run(20.0);
        let trodden = set.shoot();
        let [on, beside] = [-18.0, -16.0].map(|z| {
            set.light_at(&trodden, at(0.0, 0.0, z)) / set.light_at(&snowy, at(0.0, 0.0, z))
        });
        assert!(on < 0.85 && beside > 0.97, "{on} and {beside}");

        set.graph()[house].set_visibility(false);
        set.field(field).species[1].density.set_value_and_mark_modified(0.0);
        set.look(at(12.0, 20.0, -0.1), at(12.0, 0.0, 0.0));
        let picture = set.shoot();
        assert!(
            is_ground(&set.color_at(&picture, at(12.0, 0.0, 0.0)))
                && is_snow(&set.color_at(&picture, at(18.0, 0.0, 0.0)))
        );
        assert_eq!(share_of(&shoot_with(set, node, |it| *it.snow_line = 50.0), is_snow), 0.0);
    });
}

#[test]
fn snow_lies_on_a_ledge_and_under_it_and_does_not_hang_between_them() {
    on_set(|set| {
        let ledge = props::block(set.graph(), "Ledge", at(0.0, 1.5, 2.2), at(8.0, 3.0, 4.0));
        let mut field = field(12.0, 1);
        *field.surfaces = vec![set.named("Ground"), ledge];
        set.add(ORIGIN, field);
        let node = set.add(ORIGIN, GrassClimate::default());
        set.look(at(0.0, 6.0, -7.0), at(0.0, 1.5, 0.2));
        let (bare, snowy) = (set.shoot(), shoot_with(set, node, |it| *it.snow = 1.0));
        for spot in [at(0.0, 3.0, 2.0), at(0.0, 0.0, -1.5)] {
            assert!(is_snow(&set.color_at(&snowy, spot)), "{spot:?}");
        }
        for spot in [0.8, 1.5, 2.2].map(|y| at(0.0, y, 0.2)) {
            assert_eq!(set.color_at(&snowy, spot), set.color_at(&bare, spot), "{spot:?}");
        }
    });
}

#[test]
fn a_shaken_tree_drops_its_snow_and_rain_darkens_it_until_it_has_dried() {
    on_set(|set| {
        let (field, node) = (plant(set, "Spruce", 0.0), set.add(ORIGIN, GrassClimate::default()));
        set.look(at(0.0, 10.0, -8.0), at(0.0, 6.0, 0.0));

        let (dry, wet) = (set.shoot(), shoot_with(set, node, |it| *it.rain = 1.0));
        let gains: Vec<_> = (dry.pixels().zip(wet.pixels()))
            .filter(|it| is_green(it.0))
            .map(|(dry, wet)| f64::from(wet[1]) / f64::from(dry[1]))
            .collect();
        assert!(gains.iter().filter(|it| **it > 1.05).count() > gains.len() / 20, "No gloss");
        assert!(median(gains) < 0.85);
        shoot_with(set, node, |it| *it.rain = 0.0);
        set.grass_mut().advance(61.0).unwrap();
        assert!(changes(&set.shoot(), &dry).is_empty());

        let laden = share_of(&shoot_with(set, node, |it| *it.snow = 1.0), is_green);
        let tree = set.grass().plants_near(ORIGIN, 1.0).unwrap()[0].id;
        set.grass_mut().shake_plant(field, tree, at(0.3, 0.0, 0.0)).unwrap();
        set.run(5.0);
        let shaken = share_of(&set.shoot(), is_green);
        assert!(laden < 0.8 * shaken, "{laden} and {shaken}");
    });
}

#[test]
fn rain_darkens_the_ground_of_several_fields_as_it_does_that_of_one() {
    on_set(|set| {
        let (wide, node) =
            (set.add(ORIGIN, field(20.0, 1)), set.add(ORIGIN, GrassClimate::default()));
        set.look(at(0.0, 14.0, -9.0), ORIGIN);
        let (dry, wet) = (set.shoot(), shoot_with(set, node, |it| *it.rain = 1.0));
        assert!(set.light_at(&wet, ORIGIN) < 0.8 * set.light_at(&dry, ORIGIN));

        // The last two cover the first one's edge, and reach past it.
        set.graph().remove_node(wide);
        let [.., last] = [(-8.0, 10.0), (4.0, 7.0), (3.0, 7.0)]
            .map(|(centre, span)| set.add(at(centre, 0.0, 0.0), field(span, 1)));
        let shared = set.shoot();
        for is_enabled in [false, true] {
            set.graph()[last].set_enabled(is_enabled);
            set.run(0.1);
        }
        for picture in [shared, set.shoot()] {
            for spot in [-6.0, -3.5, 0.0, 3.5, 6.0].map(|x| at(x, 0.0, 0.0)) {
                let gain = set.light_at(&picture, spot) / set.light_at(&wet, spot);
                assert!((0.95..1.05).contains(&gain), "{gain} at {spot:?}");
            }
        }
    });
}

#[test]
fn rain_darkens_a_raised_bed_within_a_wider_field() {
    on_set(|set| {
        let top = at(0.0, 0.6, 0.0);
        let bed = props::block(set.graph(), "Bed", top / 2.0, at(6.0, top.y, 6.0));
        let mut raised = field(4.0, 1);
        *raised.surfaces = vec![bed];
        set.add(ORIGIN, raised);
        set.add(ORIGIN, field(20.0, 1));
        let node = set.add(ORIGIN, GrassClimate::default());
        set.look(at(0.0, 14.0, -9.0), ORIGIN);
        let (dry, wet) = (set.shoot(), shoot_with(set, node, |it| *it.rain = 1.0));
        let kept = set.light_at(&wet, top) / set.light_at(&dry, top);
        assert!(kept < 0.8, "{kept}");
    });
}

#[test]
fn a_fire_has_flames_and_light_and_leaves_black_ground_and_a_charred_tree_that_grow_back() {
    on_set(|set| {
        plant(set, "Oak", 150.0);
        set.look(at(0.0, 8.0, -16.0), at(0.0, 3.0, 0.0));
        let (before, nodes) = (set.shoot(), set.graph().node_count());
        let is_flame = |Rgb([r, g, b]): &Rgb<u8>| *r > 170 && r > g && *b < r - 80;
        assert_eq!(share_of(&before, is_flame), 0.0);
        set.grass_mut().ignite(Cut::circle(ORIGIN, 5.0)).unwrap();
        set.run(1.0);
        set.shoot();
        assert!(share_of(&set.shoot(), is_flame) > 0.02 && set.graph().node_count() > nodes);

        set.grass_mut().extinguish_all();
        let after = set.shoot();
        assert_eq!(set.graph().node_count(), nodes);
        // Patches of ash are lighter.
        let spots = (-6..=6).map(|x| at(0.5 * x as f32, 0.0, -3.0));
        let kept = spots.map(|it| f64::from(set.light_at(&after, it) / set.light_at(&before, it)));
        let kept = median(kept.collect::<Vec<_>>());
        assert!(kept < 0.33 && share_of(&after, is_flame) == 0.0, "{kept}");
        let crown = set.pixel_of(at(0.0, 8.5, 0.0));
        let [leafy, charred] = [&before, &after].map(|it| {
            pixels_where(it, is_green).iter().filter(|it| (*it - crown).norm() < 8.0).count()
        });
        assert!(leafy > 50 && charred == 0, "{leafy} and {charred}");
        set.grass_mut().advance(200.0).unwrap();
        assert!(changes(&set.shoot(), &before).len() < 20);
    });
}

#[test]
fn sprites_turn_and_burn() {
    on_flat_set(|set| {
        set.add(ORIGIN, Foliage2d::top_down(3.0, 3.0, 12.0));
        let node = set.add(ORIGIN, GrassClimate::default());
        let [summer, winter] =
            [0.5, 0.95].map(|year| greenness(&shoot_with(set, node, |it| *it.year = year)));
        assert!(summer > 1.5 && winter < 0.75 * summer, "{summer} and {winter}");
        let whole = shoot_with(set, node, |it| *it.year = 0.5);
        set.grass_mut().ignite(Cut::circle(ORIGIN, 3.0)).unwrap();
        set.run(1.0);
        assert!(share_of(&set.shoot(), is_warm) > 0.2);
        set.run(20.0);
        assert!(light_of(&set.shoot(), |_, _| true) < 0.2 * light_of(&whole, |_, _| true));
    });
}
