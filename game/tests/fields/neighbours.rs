//! Species that grow under others, avoid them and keep their spacing, and the land that they like.

use crate::wood::*;
use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    scene::node::Node,
};
use fyrox_grass::{Blade, GrassArea, GrassPreset, MinMax, ModelPlant, PlantPlacement, Species};
use grass_lab::{props, testing::*, Studio};

const OAKS: (&str, &str) = ("Oak", "density: 0.003, spacing: 14, mesh: (clearing: 1)");

fn named(studio: &mut Studio, name: &str) -> Vec<ModelPlant> {
    standing(studio).into_iter().filter(|it| it.name == name).collect()
}

/// How far a point is outside the widest reach of the nearest of some plants.
fn beyond(plants: &[ModelPlant], point: Vector3<f32>) -> f32 {
    plants.iter().map(|it| (it.root - point).xz().norm() - it.radius).fold(f32::MAX, f32::min)
}

fn roots(plants: &[ModelPlant]) -> Vec<Vector3<f32>> {
    plants.iter().map(|it| it.root).collect()
}

#[test]
fn ferns_grow_only_under_oaks_in_spite_of_their_clearing_and_hazels_never() {
    let ferns = ("Fern", r#"density: 0.5, community: (under: ["Oak"])"#);
    let hazels = ("Bush", r#"density: 0.05, community: (avoid: ["Oak"], avoid_reach: 3)"#);
    let (mut studio, node) = grow_wood(40.0, &[ferns, hazels, OAKS]);
    let [oaks, ferns, hazels] = ["Oak", "Fern", "Bush"].map(|it| named(&mut studio, it));
    assert!(oaks.len() > 5 && ferns.len() > 10 * oaks.len() && hazels.len() > 20);
    assert!(ferns.iter().all(|it| beyond(&oaks, it.root) < 0.0));
    assert!(hazels.iter().all(|it| beyond(&oaks, it.root) > 0.0));
    let why = |at| studio.grass().field(node).unwrap().why_bare(ferns[0].id.species(), at);
    assert!(why(hazels[0].root).unwrap().contains("Under"));
    assert_eq!(studio.warnings(node), "");
}

#[test]
fn ferns_follow_an_oak_that_is_placed_moved_or_deleted_and_outlast_one_that_is_felled() {
    let (mut studio, node) = grow_wood(
        40.0,
        &[("Oak", "density: 0"), ("Fern", r#"density: 0.5, community: (under: ["Oak"])"#)],
    );
    let place = |x: f32| PlantPlacement::new(at(x, 0.0, 0.0).xz(), 12.0);
    assert!(standing(&mut studio).is_empty());
    let oak = studio.field(node).plants.place(Species::named("Oak").id(), place(-20.0)).unwrap();
    for x in [-20.0, 20.0] {
        studio.field(node).plants.adjust(oak, place(x)).unwrap();
        let ferns = named(&mut studio, "Fern");
        assert!(ferns.len() > 10 && ferns.iter().all(|it| (it.root.x - x).abs() < 8.0), "{x}");
    }
    let ferns = named(&mut studio, "Fern");
    studio.grass_mut().remove_plant(node, oak).unwrap();
    studio.update(100.0);
    assert_eq!(standing(&mut studio), ferns);
    studio.field(node).plants.delete(oak).unwrap();
    assert!(standing(&mut studio).is_empty());
}

#[test]
fn grass_rings_a_rock_that_it_grows_under_and_keeps_out_of_it() {
    let (mut studio, node) = grow_wood(20.0, &[("Rock", "density: 0.004, spacing: 10")]);
    let mut nettle = Species::named("Nettle");
    *nettle.community.under = vec!["Rock".into()];
    studio.field(node).species.push(nettle.clone());
    let rocks = standing(&mut studio);
    let nettles: Vec<_> =
        studio.blades(node).into_iter().filter(|it| it.species == nettle.id()).collect();
    assert!(
        nettles.len() > 100 * rocks.len() && nettles.iter().all(|it| beyond(&rocks, it.root) < 1.5)
    );
    assert!(rocks.iter().all(|it| studio.grass().sample(it.root).density == 0.0));
}

#[test]
fn a_cycle_or_a_name_that_is_of_no_use_gets_a_message_and_the_rest_grows() {
    let oaks = ("Oak", r#"density: 0.01, community: (avoid: ["Birch"])"#);
    let birches = ("Birch", r#"density: 0.01, community: (under: ["Fern"])"#);
    let ferns = ("Fern", r#"density: 0.1, community: (under: ["Oak"], avoid: ["Elm"])"#);
    let (mut studio, node) = grow_wood(30.0, &[oaks, birches, ferns]);
    assert!(!named(&mut studio, "Oak").is_empty() && !named(&mut studio, "Fern").is_empty());
    let warnings = studio.warnings(node);
    assert!(warnings.contains(r#"cycle, from "Fern" to "Oak" to "Birch" to "Fern""#), "{warnings}");
    assert!(warnings.contains("\"Elm\""), "{warnings}");
}

#[test]
fn no_birch_stands_in_an_oak_unless_an_earlier_release_stored_them() {
    let (mut studio, node) = grow_wood(
        60.0,
        &[("Birch", "density: 0.04, spacing: 3"), ("Oak", "density: 0.016, spacing: 6.5")],
    );
    let nearest = |studio: &mut Studio| {
        let [oaks, birches] = ["Oak", "Birch"].map(|it| roots(&named(studio, it)));
        assert!(oaks.len() > 40 && birches.len() > 40, "{} {}", oaks.len(), birches.len());
        oaks.iter()
            .flat_map(|a| birches.iter().map(move |b| (a - b).norm()))
            .fold(f32::MAX, f32::min)
    };
    assert!(nearest(&mut studio) >= 3.0);
    let birches = named(&mut studio, "Birch");
    for oak in named(&mut studio, "Oak") {
        studio.field(node).plants.delete(oak.id).unwrap();
    }
    assert_eq!(
        roots(&named(&mut studio, "Birch")),
        roots(&birches),
        "none springs up for a deleted oak"
    );
    *studio.field(node).plants = Default::default();
    *studio.field(node).rules.spaces_species = false;
    assert!(nearest(&mut studio) < 1.0);
    for (format, is_spaced) in [("", true), ("format: 2", false), ("format: 3", true)] {
        let models = r#"species: [(name: "A", shape: Mesh), (name: "B", shape: Mesh)]"#;
        let preset = GrassPreset::from_ron(&format!("({models}, {format})")).unwrap();
        assert_eq!(
            *preset.to_field(&studio.engine.resource_manager).unwrap().rules.spaces_species,
            is_spaced
        );
    }
}

#[test]
fn a_wood_that_is_edited_has_the_plants_of_one_that_is_made_so() {
    let species = [
        ("Spruce", r#"density: 0.01, community: (avoid: ["Bush"])"#),
        ("Oak", "density: 0.01, spacing: 7"),
        ("Birch", "density: 0.03, spacing: 3"),
        ("Bush", r#"density: 0.05, community: (under: ["Birch"], under_reach: 2)"#),
        ("Fern", r#"density: 0.2, community: (under: ["Spruce", "Bush"])"#),
    ];
    let (mut studio, node) = grow_wood(40.0, &species);
    let mut road = GrassArea::path([at(-30.0, 0.0, -9.0), at(30.0, 0.0, 9.0)], 3.0);
    *road.clears_crowns = true;
    for step in 0..5 {
        let oak = named(&mut studio, "Oak").remove(step);
        let field = studio.field(node);
        match step {
            0 => field.plants.delete(oak.id).unwrap(),
            1 => field
                .plants
                .adjust(oak.id, PlantPlacement::new(oak.placement.position / 2.0, 20.0))
                .unwrap(),
            2 => _ = stroke(field, hard(fyrox_grass::BrushTool::Erase, 6.0), &[[5.0, 5.0]]),
            3 => *field.species[3].community.under_reach = 0.0,
            _ => _ = studio.add(at(0.0, 0.0, 0.0), road.clone()),
        }
        let (mut fresh, field) = (Studio::empty(), studio.field(node).clone());
        fresh.add(at(0.0, 0.0, 0.0), field);
        if step == 4 {
            fresh.add(at(0.0, 0.0, 0.0), road.clone());
        }
        assert!(roots(&standing(&mut studio)) == roots(&standing(&mut fresh)), "step {step}");
    }
}

#[test]
fn a_road_keeps_crowns_off_itself_and_sows_a_verge_that_moves_with_it() {
    let (mut studio, node) = grow_wood(30.0, &[("Oak", "density: 0.02, spacing: 5")]);
    let nettle = Species::named("Nettle");
    studio.field(node).species.push(nettle.clone());
    studio.field(node).clear_species(&[nettle.id()]);
    let mut road = GrassArea::path([at(-40.0, 0.0, 0.0), at(40.0, 0.0, 0.0)], 4.0);
    (*road.clears_crowns, *road.verge.species) = (true, vec!["Nettle".into()]);
    let road = studio.add(at(0.0, 0.0, 0.0), road);
    for z in [0.0, 10.0] {
        studio.place(road, at(0.0, 0.0, z));
        let oaks = standing(&mut studio);
        assert!(
            oaks.len() > 10 && oaks.iter().all(|it| (it.root.z - z).abs() > 2.0 + 0.6 * it.radius)
        );
        let nettles = studio.blades(node).into_iter().filter(|it| it.species == nettle.id());
        let offsets: Vec<_> = nettles.map(|it| (it.root.z - z).abs()).collect();
        assert!(offsets.len() > 10_000 && offsets.iter().all(|it| (2.0..4.5).contains(it)));
    }
}

/// Ridges run along Z, 25 m apart, with one at X = 0. The ground is from -2 to 2 m high.
fn on_waves(change: impl FnOnce(&mut Species)) -> (Studio, Handle<Node>) {
    let (mut studio, mut species, mut field) =
        (Studio::empty(), Species::named("Herb"), field(24.0, 0));
    let terrain = props::terrain(studio.graph(), 32.0, 64);
    props::sculpt(&mut studio.graph()[terrain], |x, _| 2.0 * (x / 4.0).cos());
    *species.density = 2.0;
    change(&mut species);
    (*field.surfaces, **field.species) = (vec![terrain.to_base()], vec![species]);
    let node = studio.add(at(0.0, 0.0, 0.0), field);
    (studio, node)
}

fn all_are(
    (studio, node): &mut (Studio, Handle<Node>),
    test: impl Fn(Vector3<f32>) -> bool,
) -> bool {
    let blades = studio.blades(*node);
    blades.len() > 300 && blades.iter().all(|it: &Blade| test(it.root))
}

#[test]
fn a_species_keeps_to_ridges_to_hollows_or_to_slopes_that_face_one_way() {
    assert!(all_are(&mut on_waves(|it| *it.habitat.ridge_liking = 1.0), |it| it.y > 0.0));
    assert!(all_are(&mut on_waves(|it| *it.habitat.ridge_liking = -1.0), |it| it.y < 0.0));
    let mut facing_x = on_waves(|it| (*it.habitat.facing_liking, *it.habitat.facing) = (1.0, 90.0));
    assert!(all_are(&mut facing_x, |it| (it.x / 4.0).sin() > -0.1));
}

#[test]
fn plants_keep_out_of_water_or_stand_in_it_or_float_on_it() {
    let flooded = |above_water: Option<MinMax>, floats: bool| {
        let (mut studio, node) = on_waves(|it| {
            (*it.habitat.above_water, *it.habitat.floats) =
                (above_water.unwrap_or(*it.habitat.above_water), floats)
        });
        *studio.field(node).rules.water_level = 0.5;
        (studio, node)
    };
    assert!(all_are(&mut flooded(None, false), |it| it.y > 0.4));
    assert!(all_are(&mut flooded(Some(MinMax::new(-1.0, 0.0)), false), |it| (-0.6..0.6)
        .contains(&it.y)));
    assert!(all_are(&mut flooded(Some(MinMax::new(-3.0, -0.5)), true), |it| it.y == 0.5));
}

#[test]
fn young_trees_are_smaller_and_stand_where_they_did() {
    let [grown, mixed] = ["", "habitat: (young: 0.4)"].map(|keys| {
        standing(&mut grow_wood(60.0, &[("Birch", &format!("density: 0.02, {keys}"))]).0)
    });
    let smaller =
        grown.iter().zip(&mixed).filter(|(a, b)| b.placement.height < a.placement.height).count();
    assert!(
        roots(&grown) == roots(&mixed)
            && (0.3..0.5).contains(&(smaller as f32 / grown.len() as f32))
    );
}
