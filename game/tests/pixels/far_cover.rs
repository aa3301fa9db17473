//! The colour that the ground takes beyond the last blade.

use crate::{models::ORIGIN, set::*};
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    scene::node::Node,
};
use fyrox_grass::{BrushTool, Cut, GrassArea, GrassField, GrassTier, GrowDirection, MinMax};
use grass_lab::{props, testing::*};
use image::{Rgb, RgbImage};

/// Dense enough to hide its ground.
fn thick(mut field: GrassField) -> GrassField {
    *field.count = 0;
    let mut species = fyrox_grass::Species::named("Grass");
    (*species.density, *species.width, *species.height) =
        (400.0, MinMax::new(0.05, 0.05), MinMax::new(0.5, 0.5));
    *species.detail.view_distance = 60.0;
    field.set_all_species(vec![species]);
    field
}

/// On magenta hills if `is_terrain`, and otherwise on the set's flat mesh.
fn meadow(set: &mut Set, is_terrain: bool) -> Handle<Node> {
    let mut field = thick(field(600.0, 0));
    if is_terrain {
        let (ground, terrain) = (set.named("Ground"), props::terrain(set.graph(), 600.0, 128));
        set.graph().remove_node(ground);
        props::sculpt(&mut set.graph()[terrain], |x, z| 6.0 * (x / 50.0).sin() * (z / 70.0).sin());
        for layer in set.graph()[terrain].layers() {
            layer.material.data_ref().set_property("diffuseColor", Color::opaque(160, 0, 160));
        }
        *field.surfaces = vec![terrain.to_base()];
    }
    set.add(ORIGIN, field)
}

fn is_grey(Rgb([r, g, b]): Rgb<u8>) -> bool {
    r.abs_diff(g) < 16 && g < b + 20
}

fn covers_all_but_what_stands_on_it(is_terrain: bool) {
    on_set(|set| {
        let node = meadow(set, is_terrain);
        for height in [20.0, 70.0, 250.0] {
            set.look(at(0.0, height, -height), ORIGIN);
            set.lens(props::perspective(50.0));
            let picture = set.shoot();
            let least = if height < 60.0 { 0.9 } else { 0.995 };
            assert!(share_of(&picture, is_grass) > least, "from {height} m");
            let rows = Vec::from_iter(
                (0..SIDE / 16).map(|band| light_of(&picture, |_, y| y / 16 == band)),
            );
            assert!(
                rows.windows(2).all(|it| (it[0] / it[1] - 1.0).abs() < 0.15),
                "{rows:?} from {height} m"
            );
        }
        set.look(at(0.0, 100.0, -200.0), ORIGIN);
        props::block(set.graph(), "Bridge", at(0.0, 1.2, 0.0), at(8.0, 0.2, 30.0));
        let mut red = hard(BrushTool::Tint, 30.0);
        red.color = Color::RED;
        stroke(set.field(node), red, &[[60.0, 0.0]]);
        set.add(
            ORIGIN,
            crisp(GrassArea::path([at(-60.0, 0.0, -100.0), at(-60.0, 0.0, 100.0)], 14.0)),
        );
        for lens in [props::perspective(60.0), props::orthographic(120.0)] {
            set.lens(lens);
            let picture = set.shoot();
            let [bridge, Rgb([r, g, b]), road] =
                [at(0.0, 1.3, 0.0), at(60.0, 0.0, 0.0), at(-60.0, 0.0, 0.0)]
                    .map(|it| set.color_at(&picture, it));
            assert!(
                is_grey(bridge) && r / 2 > g.max(b) && !is_grass(&road),
                "{bridge:?}, {:?} and {road:?}",
                [r, g, b]
            );
        }
    });
}

#[test]
fn a_meadow_on_a_terrain_has_no_edge_and_shows_its_paint_its_roads_and_its_bridges() {
    covers_all_but_what_stands_on_it(true);
}

#[test]
fn so_does_one_on_a_mesh() {
    covers_all_but_what_stands_on_it(false);
}

#[test]
fn gusts_pass_over_it_and_the_low_tier_a_small_field_and_a_species_without_it_draw_none() {
    on_set(|set| {
        let node = meadow(set, false);
        *set.wind().intensity = 1.0;
        set.look_down(70.0);
        set.lens(props::perspective(25.0));
        *set.field(node).species[0].detail.view_distance = 20.0;
        let before = set.shoot();
        set.run(1.0);
        assert!(changes(&before, &set.shoot()).len() > 1000);
        assert_eq!(set.grass().stats().blades_drawn, 0);

        let is_bare = |set: &mut Set| {
            share_of(&set.shoot(), is_grass) == 0.0 && set.grass().stats().draw_calls == 0
        };
        set.tune(|quality| quality.tier = GrassTier::Low);
        assert!(is_bare(set));
        set.tune(|quality| quality.tier = GrassTier::Medium);
        *set.field(node).species[0].detail.far_cover = false;
        assert!(is_bare(set));

        *set.field(node).species[0].detail.view_distance = 150.0;
        *set.field(node).span = 20.0;
        set.look(at(0.0, 2.0, -20.0), ORIGIN);
        let shot =
            |set: &mut Set| -> (RgbImage, usize) { (set.shoot(), set.grass().stats().draw_calls) };
        let without = shot(set);
        *set.field(node).species[0].detail.far_cover = true;
        assert!(shot(set) == without);
    });
}

#[test]
fn a_cut_shows_in_it_and_grows_back() {
    on_set(|set| {
        let node = meadow(set, false);
        let cutting = &mut set.field(node).species[0].cutting;
        (*cutting.stubble, *cutting.regrow_time) = (0.01, 8.0);
        set.look_down(150.0);
        let is_green = |set: &mut Set| {
            let picture = set.shoot();
            is_grass(&set.color_at(&picture, at(5.0, 0.0, 5.0)))
        };
        assert!(is_green(set));
        assert!(set.grass_mut().cut(Cut::circle(at(0.0, 0.1, 0.0), 15.0)).unwrap() > 200_000);
        set.run(1.2);
        assert!(!is_green(set));
        for _ in 0..24 {
            set.run(0.5);
            set.collect();
        }
        assert!(is_green(set));
    });
}

#[test]
fn edits_leave_it_as_if_it_were_made_anew() {
    on_set(|set| {
        let node = meadow(set, true);
        set.look(at(0.0, 100.0, -200.0), ORIGIN);
        set.lens(props::perspective(60.0));
        let before = set.shoot();
        for [x, z, radius] in [[0.0, 0.0, 3.0], [-75.0, -37.5, 20.0], [60.0, 40.0, 45.0]] {
            stroke(set.field(node), hard(BrushTool::Erase, radius), &[[x, z]]);
            set.shoot();
        }
        let edited = set.shoot();
        *set.field(node).species[0].detail.far_cover = false;
        set.shoot();
        *set.field(node).species[0].detail.far_cover = true;
        assert!(changes(&before, &edited).len() > 200);
        assert_eq!(changes(&edited, &set.shoot()).len(), 0);
    });
}

#[test]
fn it_covers_a_planet_without_a_seam() {
    on_set(|set| {
        let ball = props::ball(set.graph(), at(0.0, 150.0, 0.0), 100.0, 48);
        let mut field = thick(covering(ball, 0.0));
        *field.placement.grows = GrowDirection::FromCentre;
        set.add(at(0.0, 150.0, 0.0), field);
        set.look(at(200.0, 330.0, -160.0), at(0.0, 150.0, 0.0));
        set.lens(props::perspective(24.0));
        let share = share_of(&set.shoot(), is_grass);
        assert!(share > 0.99, "{share}");
    });
}
