//! What happens in play applies to the plants that stood there then, whether or not they were loaded.

use crate::{species::grow, stage::sample, wood::*};
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    graph::SceneGraph,
    scene::node::Node,
};
use fyrox_grass::{
    BrushTool, Cut, Foliage2d, GrassArea, MinMax, Paintable, PlantPlacement, Species,
};
use grass_lab::{props, testing::*, Studio};

const WHEAT: &str = r#"(name: "Wheat", density: 67, cutting: (regrows: false)),"#;
const BUSHES: (&str, &str) = ("Bush", "density: 0.1, cutting: (regrows: false)");

fn reap(studio: &mut Studio) -> u64 {
    studio.settle();
    studio.grass_mut().cut(Cut::circle(at(0.0, 0.0, 0.0), 3.0)).unwrap()
}

#[test]
fn wheat_that_is_erased_and_painted_again_yields_again() {
    for waits in [true, false] {
        let (mut studio, node) = grow(10.0, WHEAT);
        let first = reap(&mut studio);
        assert!(first > 1800 && reap(&mut studio) == 0);
        stroke(studio.field(node), hard(BrushTool::Erase, 8.0), &[[0.0, 0.0]]);
        if waits {
            save_and_reopen(&mut studio);
        }
        stroke(studio.field(node), hard(BrushTool::Paint, 8.0), &[[0.0, 0.0]]);
        studio.settle();
        save_and_reopen(&mut studio);
        assert_eq!(
            (sample(&studio, 0.0, 0.0).cut, reap(&mut studio), reap(&mut studio)),
            (0.0, first, 0)
        );
        assert_eq!(sample(&studio, 0.0, 0.0).cut, 1.0);
    }
}

#[test]
fn painting_over_stubble_brings_none_of_it_back() {
    let (mut studio, node) = grow(10.0, WHEAT);
    reap(&mut studio);
    stroke(studio.field(node), hard(BrushTool::Paint, 8.0), &[[0.0, 0.0]]);
    stroke(studio.field(node), hard(BrushTool::Tint, 8.0), &[[0.0, 0.0]]);
    studio.field(node).fill();
    assert_eq!(reap(&mut studio), 0);
}

#[test]
fn a_later_species_a_higher_density_and_another_seed_have_whole_plants() {
    let (mut studio, node) = grow(10.0, WHEAT);
    let first = reap(&mut studio);
    *studio.field(node).species[0].density *= 2.0;
    studio.settle();
    assert_eq!(sample(&studio, 0.0, 0.0).cut, 1.0);
    assert!(reap(&mut studio).abs_diff(first) < 30);
    for density in [10.0, 134.0] {
        *studio.field(node).species[0].density = density;
        assert_eq!(reap(&mut studio), 0);
    }

    let barley = studio.field(node).species[0].copy_named("Barley");
    studio.field(node).species.push(barley);
    assert!(reap(&mut studio).abs_diff(2 * first) < 30);
    *studio.field(node).seed += 1;
    assert!(reap(&mut studio).abs_diff(4 * first) < 60);
}

#[test]
fn grass_that_a_house_kept_away_was_not_cut() {
    let (mut studio, _) = grow(10.0, WHEAT);
    let house = studio.add(at(0.0, 0.0, 0.0), crisp(GrassArea::default()));
    reap(&mut studio);
    studio.graph().remove_node(house);
    assert!(reap(&mut studio).abs_diff(16 * 67) < 30);
}

#[test]
fn a_cut_stays_with_its_bush_and_reaches_no_later_one() {
    let (mut studio, node) = grow_wood(20.0, &[("Bush", "density: 0, cutting: (regrows: false)")]);
    let hedge = studio.add(at(0.0, 0.0, 0.0), row_of("Bush", 10.0));
    assert_eq!(reap(&mut studio), 3);
    studio.place(hedge, at(0.0, 0.0, 8.0));
    let spot = PlantPlacement::new(Vector2::zeros(), 1.5);
    let placed = studio.field(node).plants.place(Species::named("Bush").id(), spot).unwrap();
    studio.settle();
    save_and_reopen(&mut studio);
    let cut: Vec<_> = standing(&mut studio).into_iter().filter(|it| it.cut > 0.0).collect();
    assert!(cut.len() == 3 && cut.iter().all(|it| it.id != placed && it.root.x.abs() < 3.0));
}

#[test]
fn a_wood_that_is_erased_and_painted_again_has_no_gaps() {
    let (mut studio, node) = grow_wood(10.0, &[BUSHES]);
    let all = standing(&mut studio);
    studio.grass_mut().remove_plant(node, all[0].id).unwrap();
    assert!(reap(&mut studio) > 0);
    studio.field(node).clear();
    studio.field(node).fill();
    assert_eq!(standing(&mut studio), all);
}

#[test]
fn a_strip_that_is_erased_and_painted_again_is_whole() {
    let mut studio = Studio::empty();
    let mut strip = Foliage2d::strip(10.0, 200);
    *strip.cutting.regrows = false;
    let node = studio.add(at(0.0, 0.0, 0.0), strip);
    let first = reap(&mut studio);
    studio.script::<Foliage2d>(node).clear();
    assert_eq!(reap(&mut studio), 0);
    studio.script::<Foliage2d>(node).fill();
    assert!(first > 40 && reap(&mut studio) == first);
}

/// Wheat and bushes on a slab, from above or as a surface.
fn on_a_slab(is_surface: bool) -> (Studio, [Handle<Node>; 2]) {
    let (mut studio, node) = grow(10.0, WHEAT);
    let slab = props::block(studio.graph(), "Slab", at(0.0, -0.5, 0.0), at(20.0, 1.0, 20.0));
    let bushes = wood_of(&studio, 10.0, &[BUSHES]).species[0].clone();
    let field = studio.field(node);
    field.species.push(bushes);
    *field.surfaces = vec![slab];
    if is_surface {
        *field.placement.projection = fyrox_grass::GrassProjection::Surface;
    }
    studio.settle();
    (studio, [node, slab])
}

#[test]
fn what_is_felled_or_cut_while_the_ground_or_the_field_is_away_is_remembered() {
    for (is_surface, away) in [(false, 0), (false, 1), (true, 0), (true, 1)] {
        let (mut studio, nodes) = on_a_slab(is_surface);
        let all = standing(&mut studio);
        let far = all.iter().find(|it| it.root.norm() > 5.0).unwrap();
        set_enabled(&mut studio, nodes[away], false);
        assert_eq!(studio.grass_mut().remove_plant(nodes[0], far.id).unwrap().id, far.id);
        assert!(studio.grass_mut().remove_plant(nodes[0], far.id).is_err());
        assert_eq!(reap(&mut studio), 0);
        // This one is far over the plants.
        studio.grass_mut().cut(Cut::circle(at(7.0, 30.0, 0.0), 2.0)).unwrap();
        if away == 1 {
            save_and_reopen(&mut studio);
        }
        set_enabled(&mut studio, nodes[away], true);

        let now = standing(&mut studio);
        assert!(
            now.len() == all.len() - 1 && now.iter().all(|it| it.id != far.id),
            "{is_surface} {away}"
        );
        assert!(
            now.iter().all(|it| (it.cut > 0.0) == (it.root.norm() < 3.0)),
            "{is_surface} {away}"
        );
        let wheat =
            [0.0, 7.0].map(|x| studio.grass().sample_species(at(x, 0.0, 0.0))[0].sample.cut);
        assert_eq!(wheat, [1.0, 0.0], "{is_surface} {away}");
    }
}

#[test]
fn a_cut_that_waits_for_its_ground_grows_back_meanwhile() {
    let (mut studio, [node, slab]) = on_a_slab(false);
    *studio.field(node).species[0].cutting.regrows = true;
    set_enabled(&mut studio, slab, false);
    reap(&mut studio);
    studio.update(20.0);
    set_enabled(&mut studio, slab, true);
    let wheat = |studio: &Studio| studio.grass().sample_species(at(0.0, 0.0, 0.0))[0].sample.cut;
    assert_eq!(wheat(&studio), 1.0);
    studio.update(11.0);
    assert_eq!(wheat(&studio), 0.0);
}

#[test]
fn nothing_grows_once_the_last_surface_is_unloaded() {
    for is_surface in [false, true] {
        let (mut studio, [node, slab]) = on_a_slab(is_surface);
        studio.field(node).surfaces.clear();
        studio.graph().remove_node(slab);
        assert!(studio.blades(node).is_empty());
        save_and_reopen(&mut studio);
        assert!(studio.blades(node).is_empty() && studio.warnings(node).contains("nothing grows"));
    }
}

#[test]
fn grass_comes_back_round_a_felled_tree_within_a_minute() {
    let (mut studio, node) =
        grow_wood(20.0, &[("Spruce", "density: 0.004, spacing: 12, mesh: (clearing: 1)")]);
    studio.field(node).species.push(Species::named("Grass"));
    let spruce = standing(&mut studio).remove(0);
    let density = |studio: &mut Studio, seconds: f32| {
        studio.update(seconds);
        studio.grass().sample(spruce.root + at(0.3 * spruce.radius, 0.0, 0.0)).density
    };
    studio.grass_mut().remove_plant(node, spruce.id).unwrap();
    assert_eq!(density(&mut studio, 10.0), 0.0);
    save_and_reopen(&mut studio);
    assert_eq!(density(&mut studio, 10.0), 0.0);
    studio.update(41.0);
    assert_eq!(density(&mut studio, 0.0), 150.0);
    assert!(studio.grass_mut().restore_plant(node, spruce.id));
    assert_eq!(density(&mut studio, 0.0), 0.0);
}

#[test]
fn a_shift_of_the_origin_changes_no_altitude() {
    let (mut studio, node) = grow(5.0, WHEAT);
    *studio.field(node).species[0].rules.altitude = MinMax::new(-10.0, 10.0);
    let count = studio.blades(node).len();
    studio.place(node, at(0.0, -500.0, 0.0));
    studio.grass_mut().shift_origin(at(0.0, -500.0, 0.0)).unwrap();
    assert!(count > 0 && studio.blades(node).len() == count);
    save_and_reopen(&mut studio);
    assert_eq!(studio.blades(node).len(), count);
}

#[test]
fn thicker_paint_adds_whole_plants_and_brings_back_none() {
    for grey in [100, 150] {
        let png = crate::staying::png(4, |_, _| grey);
        let (mut studio, node) = grow(10.0, WHEAT);
        studio.field(node).import_png(fyrox_grass::PaintLayer::Density, &png).unwrap();
        let first = reap(&mut studio);
        studio.field(node).fill();
        assert!((first + reap(&mut studio)).abs_diff(1893) < 10, "{grey}");

        let (mut studio, node) = grow_wood(40.0, &[("Oak", "density: 0.02")]);
        let all = standing(&mut studio).len();
        studio.field(node).import_png(fyrox_grass::PaintLayer::Density, &png).unwrap();
        let felled = standing(&mut studio);
        felled.iter().for_each(|it| drop(studio.grass_mut().remove_plant(node, it.id).unwrap()));
        studio.field(node).fill();
        assert_eq!(standing(&mut studio).len(), all - felled.len());
    }
}

#[test]
fn a_row_that_is_sown_on_bare_ground_after_a_cut_is_whole() {
    let (mut studio, node) = grow(10.0, WHEAT);
    studio.field(node).clear();
    assert_eq!(reap(&mut studio), 0);
    studio.add(at(0.0, 0.0, 0.0), row_of("Wheat", 8.0));
    assert!(reap(&mut studio) > 10);
}

/// Wheat, then its ground.
fn wheat_on_a_slab() -> (Studio, [Handle<Node>; 2]) {
    let (mut studio, node) = grow(10.0, WHEAT);
    let slab = props::block(studio.graph(), "Slab", at(0.0, -0.5, 0.0), at(20.0, 1.0, 20.0));
    *studio.field(node).surfaces = vec![slab];
    studio.settle();
    (studio, [node, slab])
}

#[test]
fn a_cut_over_unloaded_ground_spares_what_is_sown_after_it_and_not_before() {
    for cuts_again in [false, true] {
        let (mut studio, [node, slab]) = wheat_on_a_slab();
        set_enabled(&mut studio, slab, false);
        reap(&mut studio);
        studio.field(node).clear();
        studio.field(node).fill();
        studio.run(2.0);
        save_and_reopen(&mut studio);
        if cuts_again {
            reap(&mut studio);
        }
        set_enabled(&mut studio, slab, true);
        assert_eq!(reap(&mut studio) > 1800, !cuts_again);
    }
}

#[test]
fn an_actor_mows_a_field_that_is_disabled_or_has_no_ground_even_after_a_save_game() {
    for away in 0..2 {
        let (mut studio, nodes) = wheat_on_a_slab();
        studio.add(at(500.0, 0.0, 0.0), field(1.0, 10));
        set_enabled(&mut studio, nodes[away], false);
        save_and_reopen(&mut studio);
        let mut mower = actor_of(1.0);
        *mower.cuts = true;
        let mower = studio.add(at(-5.0, 0.0, 0.0), mower);
        studio.walk(mower, at(5.0, 0.0, 0.0), 2.0, 60.0);
        set_enabled(&mut studio, nodes[away], true);
        assert_eq!([0.0, 3.0].map(|z| sample(&studio, 0.0, z).cut), [1.0, 0.0], "{away}");
    }
}

#[test]
fn a_field_that_is_taken_out_of_the_graph_and_put_back_has_its_past() {
    let (mut studio, node) = grow(10.0, WHEAT);
    reap(&mut studio);
    let taken = studio.graph().take_reserve_sub_graph(node);
    studio.run(0.2);
    studio.graph().put_sub_graph_back(taken);
    assert_eq!(reap(&mut studio), 0);
}

#[test]
fn a_hedge_and_2d_foliage_that_are_disabled_during_a_cut_come_back_cut() {
    let (mut studio, _) = grow_wood(20.0, &[("Bush", "density: 0, cutting: (regrows: false)")]);
    let nodes = [
        studio.add(at(0.0, 0.0, 0.0), row_of("Bush", 10.0)),
        studio.add(at(0.0, 0.0, 0.0), Foliage2d::strip(10.0, 200)),
    ];
    studio.settle();
    nodes.into_iter().for_each(|it| set_enabled(&mut studio, it, false));
    assert_eq!(reap(&mut studio), 0);
    save_and_reopen(&mut studio);
    nodes.into_iter().for_each(|it| set_enabled(&mut studio, it, true));
    assert_eq!(reap(&mut studio), 0);
    assert_eq!(standing(&mut studio).iter().filter(|it| it.cut > 0.0).count(), 3);
    assert!(studio.grass_mut().cut(Cut::circle(at(7.0, 0.0, 0.0), 1.5)).unwrap() > 20);
}
