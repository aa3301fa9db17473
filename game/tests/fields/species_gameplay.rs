//! How a game tells the species of one field apart.

use crate::{species::*, stage::*};
use fyrox::{
    core::{reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use fyrox_grass::{BrushTool, Cut, GrassEvent, GrassMessage};
use grass_lab::{testing::*, Studio};

const CROP: &str = r#"
    (name: "Wheat", density: 20, height: (min: 1, max: 1.2), trails: (recovery_time: 40), cutting: (regrow_time: 100)),
    (name: "Weed", density: 50, height: (min: 0.2, max: 0.3), trails: (depth: 0.5, recovery_time: 2), cutting: (regrow_time: 10)),
    (name: "Oak", density: 1, height: (min: 9, max: 10), trails: (depth: 0), cutting: (stubble: 20)),
"#;

fn harvest(studio: &mut Studio, cut: Cut) -> Vec<(String, u64)> {
    studio.grass_mut().harvest(cut).unwrap().into_iter().map(|it| (it.name, it.plants)).collect()
}

#[test]
fn a_harvest_counts_each_species_that_stood_and_spares_trees() {
    let (mut studio, node) = grow(10.0, CROP);
    let (blades, circle) = (studio.blades(node), Cut::circle(at(0.0, 0.0, 0.0), 3.0));
    let first = harvest(&mut studio, circle);
    assert_eq!(first.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["Wheat", "Weed"]);
    for (name, fallen) in &first {
        assert!(fallen.abs_diff(count_near(&of(&blades, name), [0.0, 0.0], 3.0) as u64) < 12);
    }
    let cut: Vec<_> =
        studio.grass().sample_species(at(0.0, 0.0, 0.0)).iter().map(|it| it.sample.cut).collect();
    assert_eq!((cut, harvest(&mut studio, circle)), (vec![1.0, 1.0, 0.0], vec![]));

    studio.update(20.0);
    assert_eq!(harvest(&mut studio, circle), first[1..]);
}

#[test]
fn a_high_swing_cuts_only_where_something_that_can_be_cut_is_that_tall() {
    let (mut studio, node) = grow(10.0, CROP);
    stroke_on(studio.field(node), &["Wheat"], hard(BrushTool::Erase, 6.0), [5.0, 0.0]);
    studio.settle();
    let swing = |x: f32, y| {
        Cut::sweep(
            [at(x, y, -1.0), at(x, y, 1.0)],
            [at(x + 1.0, y, -1.0), at(x + 1.0, y, 1.0)],
            0.05,
        )
    };
    let fallen = [swing(5.0, 0.8), swing(-5.0, 4.0), swing(-5.0, 0.8)]
        .map(|cut| studio.grass_mut().cut(cut).unwrap() > 0);
    assert_eq!(fallen, [false, false, true]);
}

#[test]
fn one_trail_lies_as_deep_and_as_long_as_each_species_says() {
    let (mut studio, _) = grow(10.0, CROP);
    cross(&mut studio, treader(1.0), at(-4.0, 0.0, 0.0), at(2.0, 0.0, 0.0));
    let trampled = |studio: &Studio| -> Vec<_> {
        studio
            .grass()
            .sample_species(at(0.0, 0.0, 0.0))
            .iter()
            .map(|it| it.sample.trampled)
            .collect()
    };
    let fresh = trampled(&studio);
    assert!(
        fresh[0] > 0.7 && (fresh[1] / fresh[0] - 0.5).abs() < 0.05 && fresh[2] == 0.0,
        "{fresh:?}"
    );
    studio.update(8.0);
    let later = trampled(&studio);
    assert!(later[0] > 0.6 && later[1] == 0.0, "{later:?}");
}

#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "52d7c0e4-8b16-4f3a-9e25-d0a6b7c9f131")]
struct Farmer {
    #[reflect(hidden)]
    #[visit(skip)]
    heard: Vec<GrassMessage>,
}

impl ScriptTrait for Farmer {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<GrassMessage>(ctx.handle);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        self.heard.extend(message.downcast_ref::<GrassMessage>().copied());
        Ok(())
    }
}

#[test]
fn each_species_sends_its_own_messages() {
    let (mut studio, node) = grow(10.0, CROP);
    studio.field(node).clear_species(&[id("Wheat"), id("Oak")]);
    stroke_on(studio.field(node), &["Wheat"], hard(BrushTool::Paint, 4.0), [0.0, 0.0]);
    let farmer = studio.add(at(-5.0, 0.0, 0.0), Farmer::default());
    studio.graph()[farmer].add_script(treader(0.5));
    let walk_to = |studio: &mut Studio, x| -> Vec<_> {
        studio.walk(farmer, at(x, 0.0, 0.0), 2.0, 60.0);
        let heard = std::mem::take(&mut studio.script::<Farmer>(farmer).heard);
        let field = studio.grass().field(node).unwrap();
        heard
            .iter()
            .map(|it| (field.species_name(it.species).unwrap().to_string(), it.event))
            .collect()
    };
    let expected = [
        ("Weed", GrassEvent::Entered),
        ("Wheat", GrassEvent::Entered),
        ("Wheat", GrassEvent::Left),
    ];
    assert_eq!(walk_to(&mut studio, 5.0), expected.map(|(name, event)| (name.into(), event)));

    *studio.script::<fyrox_grass::GrassActor>(farmer).cuts = true;
    let heard = walk_to(&mut studio, -5.0);
    let cut = |species: &str| -> u64 {
        let count = |(name, event): &(String, GrassEvent)| match event {
            GrassEvent::Cut(plants) if name == species => *plants,
            _ => 0,
        };
        heard.iter().map(count).sum()
    };
    assert!(
        cut("Wheat").abs_diff(80) < 12 && cut("Weed").abs_diff(540) < 40,
        "{} {}",
        cut("Wheat"),
        cut("Weed")
    );
}
