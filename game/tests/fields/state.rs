//! What has happened in play, as a value.

use crate::{homestead::*, stage};
use fyrox::{
    core::{algebra::Vector2, color::Color},
    graph::SceneGraph,
};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};
use rand::{Rng, SeedableRng};
use serde::{de::DeserializeOwned, Serialize};
use std::{collections::HashMap, fmt::Debug};

const FIXTURE: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3/homestead.state");

fn through_formats<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) -> T {
    assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(&value).unwrap()).unwrap(), value);
    assert_eq!(bincode::deserialize::<T>(&bincode::serialize(&value).unwrap()).unwrap(), value);
    assert_eq!(postcard::from_bytes::<T>(&postcard::to_allocvec(&value).unwrap()).unwrap(), value);
    value
}

fn whole(studio: &mut Studio) -> GrassState {
    through_formats(studio.grass_mut().state(StateScope::Scene).unwrap())
}

fn played() -> (Studio, GrassState) {
    let (mut studio, node) = homestead();
    play(&mut studio, node);
    let state = whole(&mut studio);
    (studio, state)
}

#[test]
fn a_state_gives_a_fresh_level_the_same_world_which_then_grows_alike() {
    let ((mut first, state), (mut second, _)) = (played(), homestead());
    let untouched = look(&mut second);
    second.grass_mut().apply_state(&state);
    assert_ne!(look(&mut second), untouched);
    assert_eq!((second.grass().time(), second.grass().misfits()), (first.grass().time(), vec![]));
    for seconds in [0.0, 20.0, 300.0, 1500.0, 1e7] {
        _ = [&mut first, &mut second].map(|it| it.grass_mut().advance(seconds).unwrap());
        assert_alike(&look(&mut first), &look(&mut second));
        assert_eq!(first.grass_mut().checksum(None), second.grass_mut().checksum(None));
    }
}

#[test]
fn an_earlier_state_takes_back_all_that_has_happened_since() {
    let (mut studio, node) = homestead();
    let (start, untouched) = (whole(&mut studio), look(&mut studio));
    assert!(start.is_empty());
    play(&mut studio, node);
    let (saved, seen) = (whole(&mut studio), look(&mut studio));
    studio.grass_mut().cut(Cut::circle(on(0.0, 0.0), 20.0)).unwrap();
    studio.field(node).clear();
    studio.update(5000.0);
    for (state, then) in [(&saved, &seen), (&start, &untouched), (&saved, &seen)] {
        studio.grass_mut().apply_state(state);
        assert_alike(&look(&mut studio), then);
    }
}

#[test]
fn a_save_game_of_the_engine_keeps_it_all_and_still_gives_the_state() {
    in_own_project(|| {
        let ((mut studio, _), (mut fresh, _)) = (played(), homestead());
        let (seen, sum) = (look(&mut studio), studio.grass_mut().checksum(None));
        save(studio.scene_mut(), "game.rgs");
        studio.reopen("game.rgs");
        assert_alike(&look(&mut studio), &seen);
        assert_eq!(studio.grass_mut().checksum(None), sum);
        fresh.grass_mut().apply_state(&whole(&mut studio));
        assert_alike(&look(&mut fresh), &seen);
    });
}

#[test]
fn rectangles_that_meet_add_up_to_the_scene_and_leave_the_rest_alone() {
    let (mut studio, _) = played();
    let (seen, sum) = (look(&mut studio), studio.grass_mut().checksum(None));
    let quarters = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]]
        .map(|[x, z]| square(5.0 + 50.0 * x, 3.0 + 50.0 * z, 50.0));
    let taken = quarters
        .map(|it| through_formats(studio.grass_mut().take_state(StateScope::Rect(it)).unwrap()));
    assert!(whole(&mut studio).is_empty());
    assert_alike(&look(&mut studio), &look(&mut homestead().0));
    taken.iter().for_each(|it| studio.grass_mut().apply_state(it));
    assert_alike(&look(&mut studio), &seen);
    assert_eq!(studio.grass_mut().checksum(None), sum);
}

#[test]
fn one_field_is_taken_and_applied_alone() {
    let build = || {
        let (mut studio, node) = homestead();
        let other = studio.add(on(100.0, 0.0), field(5.0, 5000));
        (studio, node, other)
    };
    let ((mut first, _, other), (mut second, node, _)) = (build(), build());
    _ = [0.0, 100.0].map(|x| first.grass_mut().cut(Cut::circle(on(x, 0.0), 1.0)).unwrap());
    let key = through_formats(first.grass().key_of(other).unwrap());
    second.grass_mut().apply_state(&first.grass_mut().state(StateScope::Field(key)).unwrap());
    assert_eq!([0.0, 100.0].map(|x| stage::sample(&second, x, 0.0).cut), [0.0, 1.0]);
    assert!(
        second.grass().field_with(key) == Some(other.into())
            && second.grass().key_of(node) != Some(key)
    );
}

#[test]
fn it_applies_to_a_patched_level_and_keeps_and_reports_what_does_not_fit() {
    let (mut studio, state) = played();
    let (seen, stump) = (look(&mut studio), named(&studio, "Oak stump").remove(0));
    let (mut patched, node) = homestead_with(|scene, field| {
        let house = props::block(&mut scene.graph, "House", stump.root, at(1.0, 3.0, 1.0));
        *field.rules.keep_clear = vec![house];
        field.species.retain(|it| *it.name != "Cabbage");
        *field.species[0].density = 50.0;
        field.species.insert(0, Species::named("Clover"));
    });
    patched.grass_mut().apply_state(&state);
    patched.settle();
    let cuts = ["Grass", "Wheat", "Clover"].map(|it| sample_of(&patched, it, 4.5, 4.0).cut);
    assert_eq!(cuts, [sample_of(&studio, "Grass", 4.5, 4.0).cut, 1.0, 0.0]);
    assert_eq!(sample_of(&patched, "Grass", -8.0, 11.0).density, 0.0);
    let misfits = through_formats(patched.grass().misfits());
    assert!(
        matches!(misfits[..], [Misfit::Species(_, gone), Misfit::Plant(field, oak)] if gone == id("Cabbage") && field.node == node && oak.species() == id("Oak")),
        "{misfits:?}"
    );

    studio.grass_mut().apply_state(&whole(&mut patched));
    assert_alike(&look(&mut studio), &seen);
}

#[test]
fn fields_are_found_after_reordering_renaming_and_a_nudge_and_a_missing_one_is_reported() {
    let level = |fields: &[(&str, f32, &str)]| {
        let mut studio = Studio::empty();
        for (name, x, species) in fields {
            let mut field = field(10.0, 0);
            field.species.push(Species::named(species));
            props::scripted(studio.graph(), name, on(*x, 0.0), field);
        }
        studio.settle();
        studio
    };
    let mut first = level(&[
        ("Twin", 0.0, "Rye"),
        ("Twin", 0.0, "Oat"),
        ("Old", 50.0, "Rye"),
        ("Lawn", 100.0, "Rye"),
        ("Gone", 150.0, "Rye"),
    ]);
    let rye = first.named("Twin");
    *first.field(rye).layers = fyrox::scene::collider::BitMask(2);
    first.settle();
    for x in [0.0, 50.0, 100.0, 150.0] {
        first
            .grass_mut()
            .cut(Cut::circle(on(x, 0.0), 1.0).on_layers(fyrox::scene::collider::BitMask(1)))
            .unwrap();
    }
    let mut second = level(&[
        ("Lawn", 103.0, "Rye"),
        ("New", 50.0, "Rye"),
        ("Twin", 0.0, "Oat"),
        ("Twin", 0.0, "Rye"),
        ("Gone", 170.0, "Rye"),
    ]);
    second.grass_mut().apply_state(&whole(&mut first));
    let cuts = [("Rye", 0.0), ("Oat", 0.0), ("Rye", 50.0), ("Rye", 103.0), ("Rye", 170.0)]
        .map(|(name, x)| sample_of(&second, name, x, 0.0).cut);
    assert_eq!(cuts, [0.0, 1.0, 1.0, 1.0, 0.0]);
    assert_eq!(
        Vec::from_iter(second.grass().misfits().iter().map(Misfit::to_string)),
        ["The grass field \"Gone\" is not there."]
    );
}

#[test]
fn a_gap_in_a_row_is_found_again_though_its_road_has_another_handle() {
    let build = |others: usize| {
        homestead_with(|scene, _| {
            (0..others).for_each(|_| _ = props::sun(&mut scene.graph));
            let mut road = GrassArea::path([on(-20.0, 0.0), on(20.0, 0.0)], 3.0);
            (*road.row.layout, *road.row.species, *road.row.spacing) =
                (RowLayout::Edge, "Birch".into(), 4.0);
            props::scripted(&mut scene.graph, "Road", on(0.0, 0.0), road);
        })
    };
    let ((mut first, node), (mut second, _)) = (build(0), build(3));
    let [felled, next] = [0, 1].map(|it| named(&first, "Birch")[it].id);
    assert_ne!(named(&second, "Birch")[0].id, felled);
    first.grass_mut().remove_plant(node, felled).unwrap();
    second.grass_mut().apply_state(&whole(&mut first));
    assert_alike(&look(&mut second), &look(&mut first));
    assert_eq!(named(&second, "Birch")[0].id, next);
}

#[test]
fn trails_are_kept_only_if_asked_for() {
    let (mut studio, _) = stage::meadow();
    stage::cross(&mut studio, stage::treader(0.6), on(-1.0, 0.0), on(1.0, 0.0));
    let trodden = |it: &Studio| [0.0, 0.8].map(|x| stage::sample(it, x, 0.0).trampled);
    let states = [
        whole(&mut studio),
        through_formats(studio.grass_mut().state_with_trails(StateScope::Scene).unwrap()),
    ];
    let [without, with] = states.map(|state| {
        let (mut fresh, _) = stage::meadow();
        fresh.grass_mut().apply_state(&state);
        trodden(&fresh)
    });
    assert!(
        without == [0.0; 2]
            && with[1] > 0.3
            && (0..2).all(|it| (with[it] - trodden(&studio)[it]).abs() < 0.02),
        "{with:?}"
    );
}

#[test]
fn a_planet_keeps_its_cuts_and_crops_on_every_side() {
    let build = || {
        homestead_with(|scene, field| {
            *field.surfaces = vec![props::ball(&mut scene.graph, on(0.0, 0.0), 12.0, 32)];
            field.cover_all_sides();
        })
    };
    let ((mut first, node), (mut second, _)) = (build(), build());
    let points = [at(0.0, -1.0, 0.0), at(1.0, 0.0, 1.0), at(-1.0, 1.0, -1.0)]
        .map(|it| it.normalize() * 12.0);
    for point in points {
        assert!(first.grass_mut().cut(Cut::circle(point, 2.0)).unwrap() > 100);
        first.grass_mut().sow(node, id("Wheat"), &Sowing::circle(point, 1.5)).unwrap();
        assert!(
            first
                .grass_mut()
                .sow(node, id("Cabbage"), &Sowing::circle(point, 2.0).spaced(0.7))
                .unwrap()
                .len()
                > 10
        );
    }
    first.grass_mut().advance(30.0).unwrap();
    second.grass_mut().apply_state(&whole(&mut first));
    for point in points {
        let [one, other] = [&first, &second].map(|it| {
            (it.grass().sample_species(point), it.grass().crops_near(point, 3.0).unwrap())
        });
        assert!(
            one == other
                && one.1.len() > 10
                && one.0.iter().any(|it| it.name == "Wheat" && it.sample.cut == 0.0),
            "{one:?}"
        );
    }
}

#[test]
fn foliage_in_2d_keeps_its_cuts_and_its_paint() {
    let build = || {
        let mut studio = Studio::empty();
        let strip = studio.add(on(0.0, 0.0), Foliage2d::strip(10.0, 200));
        let sprite = props::sprite(studio.graph(), at(30.0, 0.5, 0.0), [0.5, 1.0], Color::GREEN);
        studio.graph()[sprite].add_script(Foliage2d::default());
        studio.settle();
        (studio, [strip, sprite])
    };
    let ((mut first, nodes), (mut second, _)) = (build(), build());
    let untouched = nodes.map(|it| second.plants(it));
    first.update(100.0);
    _ = [0.0, 30.0].map(|x| first.grass_mut().cut(Cut::circle(at(x, 0.2, 0.0), 1.0)).unwrap());
    stroke(first.script::<Foliage2d>(nodes[0]), hard(BrushTool::Erase, 3.0), &[[5.0, 0.0]]);
    first.update(1.0);
    second.grass_mut().apply_state(&whole(&mut first));
    let shapes = |plants: &[Plant2d]| Vec::from_iter(plants.iter().map(|it| (it.root, it.height)));
    for (node, untouched) in nodes.into_iter().zip(untouched) {
        assert!(
            shapes(&second.plants(node)) == shapes(&first.plants(node))
                && shapes(&first.plants(node)) != shapes(&untouched)
        );
    }
}

#[test]
fn a_shifted_origin_changes_no_key_and_no_place() {
    let (mut studio, _) = played();
    let (node, offset) = (studio.named("Homestead"), at(-1000.3, 0.0, 500.0));
    studio.place(node, offset);
    studio.grass_mut().shift_origin(offset).unwrap();
    studio.settle();
    let (state, (mut fresh, _)) = (
        studio
            .grass_mut()
            .state(StateScope::Rect(square(offset.x + 6.0, offset.z + 4.0, 4.0)))
            .unwrap(),
        homestead(),
    );
    fresh.grass_mut().apply_state(&state);
    assert!(sample_of(&fresh, "Wheat", 4.5, 4.0).cut == 1.0 && named(&fresh, "Cabbage").is_empty());
}

#[test]
fn plain_values_pass_through_json_and_binary_formats() {
    let (mut studio, node) = homestead();
    let oak = through_formats(named(&studio, "Oak").remove(0));
    through_formats((
        oak.id,
        id("Oak"),
        BiomeId::of_name("Marsh"),
        oak.placement,
        GrassQuality::default(),
        DebugView::Detail,
    ));
    through_formats((
        Cut::arc(oak.root, 2.0, on(1.0, 0.0), 90.0),
        Impact::new(oak.root, 3.0),
        Ripple::new(oak.root, 1.0),
        Brush::default(),
    ));
    through_formats((
        HashMap::from([(oak.id, 1)]),
        PlantFilter::solid(),
        GrassEvent::Cut(3),
        PaintLayer::Tint,
        StateScope::Scene,
    ));
    let grass = studio.grass_mut();
    let sown = grass.sow(node, id("Hazel"), &through_formats(Sowing::point(on(1.0, 1.0)))).unwrap();
    through_formats((
        grass.crop(node, sown[0]),
        grass.sample_species(on(0.0, 0.0)),
        grass.footprints(square(0.0, 0.0, 9.0)).unwrap(),
    ));
    through_formats(grass.harvest(Cut::circle(on(0.0, 0.0), 2.0)).unwrap());
    through_formats(
        through_formats(grass.changes_since(ChangeCursor::default(), None).unwrap()).cursor(),
    );
    assert!(serde_json::from_str::<PlantId>("\"oak\"")
        .unwrap_err()
        .to_string()
        .contains("is not a plant's id"));
}

fn resigned(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len().saturating_sub(4));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

#[test]
fn damaged_cut_oversized_newer_and_foreign_bytes_are_refused_by_name() {
    let (mut studio, state) = played();
    let (bytes, cause) =
        (state.to_bytes(), |bytes: &[u8]| GrassState::from_bytes(bytes).unwrap_err().to_string());
    for at in 0..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        assert!(cause(&bytes[..at]).contains("damaged") && cause(&flipped).contains("damaged"));
    }
    assert!(cause(&vec![0; GrassState::MAX_BYTES + 1]).contains("the most is"));
    assert!(cause(&resigned([&[bytes[0] + 1], &bytes[1..]].concat()))
        .contains("format 4, from a newer"));
    assert!(cause(
        &studio.grass_mut().changes_since(ChangeCursor::default(), None).unwrap().to_bytes()
    )
    .contains("other kind"));
    assert!(serde_json::from_str::<GrassState>("\"not base64\"")
        .unwrap_err()
        .to_string()
        .contains("damaged"));
    let backward = GroundRect { min: Vector2::repeat(1.0), max: Vector2::new(f32::NAN, 2.0) };
    assert!(studio
        .grass_mut()
        .take_state(StateScope::Rect(backward))
        .unwrap_err()
        .to_string()
        .contains("is no rectangle"));
}

/// `GRASS_FUZZ_ROUNDS` lengthens the run.
#[test]
fn no_state_with_a_right_checksum_panics_when_it_is_applied() {
    let rounds = std::env::var("GRASS_FUZZ_ROUNDS").map_or(600, |it| it.parse().unwrap());
    let ((mut studio, state), mut random, mut applied) =
        (played(), rand_pcg::Pcg32::seed_from_u64(1), 0);
    for _ in 0..rounds {
        let mut bytes = state.to_bytes();
        for _ in 0..random.gen_range(1..4) {
            let at = random.gen_range(1..bytes.len());
            bytes[at] = [0, 0x7F, 0xFF, random.gen()][random.gen_range(0..4)];
        }
        let Ok(mutant) = GrassState::from_bytes(&resigned(bytes)) else { continue };
        studio.grass_mut().apply_state(&mutant);
        studio.update(0.1);
        assert!(stage::sample(&studio, 6.0, 4.0).height.is_finite());
        GrassState::from_bytes(&studio.grass_mut().state(StateScope::Scene).unwrap().to_bytes())
            .unwrap();
        studio.grass_mut().apply_state(&state);
        applied += 1;
    }
    assert!(applied > rounds / 10, "{applied}");
}

/// See `fixtures.rs`.
#[test]
fn the_frozen_state_of_format_3_opens_whole() {
    let ((mut played, _), (mut studio, _)) = (played(), homestead());
    studio
        .grass_mut()
        .apply_state(&GrassState::from_bytes(&std::fs::read(FIXTURE).unwrap()).unwrap());
    assert_alike(&look(&mut studio), &look(&mut played));
    assert!(
        studio.grass().misfits().is_empty()
            && studio.scene().graph.find_by_name_from_root("Homestead").is_some()
    );
}

#[test]
fn cuts_at_and_past_the_reach_of_a_surface_field_leave_a_state_that_can_be_taken() {
    let (mut studio, mut script) = (Studio::empty(), field(10.0, 400));
    let ground = props::ground(studio.graph(), at(-8200.0, 0.0, 0.0), 100.0, Color::WHITE);
    (*script.surfaces, *script.placement.projection) = (vec![ground], GrassProjection::Surface);
    studio.add(at(0.0, 0.0, 0.0), script);
    for x in [-8150.0, -8192.0, -8250.0] {
        studio.grass_mut().cut(Cut::circle(at(x, 0.0, 0.0), 2.0)).unwrap();
    }
    let state = whole(&mut studio);
    studio.grass_mut().forget_state(StateScope::Scene).unwrap();
    studio.grass_mut().apply_state(&state);
    assert_eq!(stage::sample(&studio, -8150.0, 0.0).cut, 1.0);
}
