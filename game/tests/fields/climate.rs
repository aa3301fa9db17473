//! What the season, snow and rain do to the game's answers.

use crate::{homestead::*, stage::*};
use fyrox::{core::pool::Handle, scene::node::Node};
use fyrox_grass::*;
use grass_lab::{testing::*, Studio};

pub fn add_climate(studio: &mut Studio, change: impl FnOnce(&mut GrassClimate)) -> Handle<Node> {
    let mut climate = GrassClimate::default();
    change(&mut climate);
    studio.add(at(0.0, 0.0, 0.0), climate)
}

fn set(studio: &mut Studio, node: Handle<Node>, change: impl FnOnce(&mut GrassClimate)) {
    change(studio.script(node));
    studio.settle();
}

#[test]
fn midsummer_changes_no_answer_and_winter_and_snow_lower_the_grass() {
    let (mut studio, _) = homestead();
    let plain = look(&mut studio);
    let node = add_climate(&mut studio, |_| ());
    assert_alike(&look(&mut studio), &plain);
    let summer = sample_of(&studio, "Grass", 3.0, 3.0).height;
    set(&mut studio, node, |it| *it.year = 0.0);
    let winter = sample_of(&studio, "Grass", 3.0, 3.0).height;
    assert!((0.5..0.6).contains(&(winter / summer)), "{winter} of {summer}");
    set(&mut studio, node, |it| *it.snow = 1.0);
    assert_eq!(sample_of(&studio, "Grass", 3.0, 3.0).height, 0.0);
    set(&mut studio, node, |it| *it.snow_line = 100.0);
    assert_eq!(sample_of(&studio, "Grass", 3.0, 3.0).height, winter);
    assert_eq!([0.0, 200.0].map(|y| studio.grass().snow_at(at(0.0, y, 0.0))), [0.0, 1.0]);
}

#[test]
fn a_bare_wood_lets_sight_through_and_spring_is_later_higher_up() {
    let mut studio = Studio::empty();
    let fields = [
        (0.0, "Oak", ""),
        (1000.0, "Oak", ""),
        (-20.0, "Spruce", ""),
        (-60.0, "Spruce", "season: (foliage: Deciduous)"),
    ];
    for (y, model, more) in fields {
        let preset = format!(
            r#"(count: 0, span: 30, species: [(name: "T", density: 0.01, shape: Mesh, model: "Grass {model} Model", {more})])"#
        );
        studio.add(at(0.0, y, 0.0), field_from(&studio, &preset));
    }
    let node = add_climate(&mut studio, |_| ());
    let [summer, winter, spring] = [0.5, 0.0, 0.34].map(|year| {
        set(&mut studio, node, |it| *it.year = year);
        let blocked = |y: f32, x: f32| {
            studio.grass().sight_blocked(at(x, y + 6.5, -8.0), at(x, y + 6.5, 8.0))
        };
        fields.map(|(y, ..)| (-25..25).map(|x| blocked(y, x as f32)).sum::<f32>())
    });
    assert!(
        winter[0] < 0.5 * summer[0] && winter[3] < 0.6 * summer[3],
        "{winter:?} and {summer:?}"
    );
    assert!(winter[2] == summer[2] && summer[2] > 0.0);
    assert!(
        spring[0] > 0.95 * summer[0] && spring[1] < 0.7 * summer[1],
        "{spring:?} and {summer:?}"
    );
}

#[test]
fn built_in_flowers_have_their_own_months() {
    let mut studio = Studio::empty();
    let card =
        |name| format!(r#"(name: "{name}", density: 5, shape: Cards, texture: "Grass {name}")"#);
    let preset = format!("(count: 0, species: [{}, {}])", card("Bluebell"), card("Poppy"));
    studio.add(at(0.0, 0.0, 0.0), field_from(&studio, &preset));
    let node = add_climate(&mut studio, |_| ());
    for (year, names) in [(0.33, "Bluebell"), (0.55, "Poppy"), (0.9, "")] {
        set(&mut studio, node, |it| *it.year = year);
        assert_eq!(
            studio
                .grass()
                .sample_species(on(0.0, 0.0))
                .iter()
                .map(|it| &*it.name)
                .collect::<String>(),
            names
        );
    }
    set(&mut studio, node, |it| *it.has_seasons = false);
    assert_eq!(
        (studio.grass().sample_species(on(0.0, 0.0)).len(), studio.grass().year()),
        (2, None)
    );
}

#[test]
fn the_year_runs_with_the_scenes_time_and_plants_dry_after_rain() {
    let (mut studio, _) = meadow();
    let node = add_climate(&mut studio, |it| (*it.year_length, *it.rain) = (1000.0, 1.0));
    studio.run(1.0);
    assert_eq!(studio.grass().wetness(), 1.0);
    set(&mut studio, node, |it| *it.rain = 0.0);
    studio.run(15.0);
    studio.grass_mut().advance(15.0).unwrap();
    assert!((studio.grass().wetness() - 0.5).abs() < 0.01);
    studio.grass_mut().advance(3719.0).unwrap();
    assert!(
        (studio.grass().year().unwrap() - 0.25).abs() < 1e-3 && studio.grass().wetness() == 0.0
    );
}

#[test]
fn a_state_from_before_the_rain_is_dry() {
    let (mut studio, _) = meadow();
    let node = add_climate(&mut studio, |_| ());
    studio.run(0.1);
    let state = studio.grass_mut().state(StateScope::Scene).unwrap();
    for rain in [1.0, 0.0] {
        set(&mut studio, node, |it| *it.rain = rain);
        studio.run(1.0);
    }
    assert!(studio.grass().wetness() > 0.9);
    studio.grass_mut().apply_state(&state);
    studio.run(0.1);
    assert_eq!(studio.grass().wetness(), 0.0);
}

#[test]
fn a_game_that_is_saved_after_rain_opens_as_wet_and_dries_alike() {
    in_own_project(|| {
        let (mut studio, _) = meadow();
        let node = add_climate(&mut studio, |it| *it.rain = 1.0);
        studio.run(1.0);
        set(&mut studio, node, |it| *it.rain = 0.0);
        studio.grass_mut().advance(15.0).unwrap();
        let bytes = studio.grass_mut().state(StateScope::Scene).unwrap().to_bytes();
        save(studio.scene_mut(), "data/save.rgs");
        let dry = |studio: &mut Studio| {
            let left = 31.0 - studio.grass().time();
            studio.grass_mut().advance(left).unwrap();
            studio.grass().wetness()
        };
        let expected = dry(&mut studio);
        assert!((expected - 0.5).abs() < 0.01);
        let frozen = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-3");
        for bytes in [bytes, std::fs::read(format!("{frozen}/wet.state")).unwrap()] {
            let (mut loaded, _) = meadow();
            add_climate(&mut loaded, |_| ());
            loaded.grass_mut().apply_state(&GrassState::from_bytes(&bytes).unwrap());
            loaded.settle();
            assert_eq!(dry(&mut loaded), expected);
        }
        for path in ["data/save.rgs", &format!("{frozen}/wet-save-game.rgs")] {
            studio.reopen(path);
            assert_eq!(dry(&mut studio), expected);
        }
    });
}

#[test]
fn a_second_climate_and_a_bad_number_get_a_message() {
    let ((mut studio, _), log) = (meadow(), Warnings::listen());
    add_climate(&mut studio, |it| (*it.year, *it.snow) = (f32::NAN, 7.0));
    add_climate(&mut studio, |_| ());
    let said = log.about("Grass climate").concat();
    assert!(
        ["year is NaN", "snow is 7", "one climate"].iter().all(|it| said.contains(it)),
        "{said}"
    );
    assert_eq!(studio.grass().year(), Some(0.5));
}
