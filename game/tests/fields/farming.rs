//! Time, sowing, growth, stumps, values and footprints.

use crate::homestead::*;
use fyrox::graph::SceneGraph;
use fyrox::{
    core::{algebra::Vector2, reflect::prelude::*, type_traits::prelude::*, visitor::prelude::*},
    plugin::error::GameResult,
    script::{ScriptContext, ScriptMessageContext, ScriptMessagePayload, ScriptTrait},
};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};

#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "0d5c7e11-42aa-4c37-9b0e-6f1e2d3c4b33")]
struct Listener {
    #[reflect(hidden)]
    #[visit(skip)]
    ripened: Vec<PlantId>,
}

impl ScriptTrait for Listener {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<CropRipened>(ctx.handle);
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        self.ripened.extend(message.downcast_ref::<CropRipened>().map(|it| it.id));
        Ok(())
    }
}

fn wait(studio: &mut Studio, seconds: f64) {
    studio.grass_mut().advance(seconds).unwrap();
}

#[test]
fn a_jump_in_time_gives_the_world_that_waiting_does() {
    let [mut jumped, mut waited] = [(); 2].map(|()| {
        let (mut studio, node) = homestead();
        play(&mut studio, node);
        studio
    });
    for seconds in [20.0, 300.0, 1000.0, 2400.0] {
        wait(&mut jumped, seconds);
        (0..200).for_each(|_| waited.update(seconds as f32 / 200.0));
        let lag = jumped.grass().time() - waited.grass().time();
        if lag > 0.0 {
            wait(&mut waited, lag)
        } else {
            wait(&mut jumped, -lag)
        }
        assert_alike(&look(&mut jumped), &look(&mut waited));
        assert_eq!(jumped.grass_mut().checksum(None), waited.grass_mut().checksum(None));
    }
    assert!([-1.0, f64::NAN, 1e12].iter().all(|it| jumped.grass_mut().advance(*it).is_err()));
}

#[test]
fn a_cut_after_a_thousand_years_grows_back_to_the_second_beside_a_lasting_one() {
    let (mut studio, _) = homestead();
    studio.grass_mut().cut(Cut::circle(on(0.5, 0.5), 0.3)).unwrap();
    wait(&mut studio, 3.2e10);
    studio.grass_mut().cut(Cut::circle(on(1.5, 1.5), 0.3)).unwrap();
    wait(&mut studio, 350.0);
    assert_eq!([0.5, 1.5].map(|it| sample_of(&studio, "Grass", it, it).cut), [0.0, 0.5]);
}

#[test]
fn a_plot_grows_only_where_it_is_sown_in_stages_and_a_harvest_says_what_was_ripe() {
    let (mut studio, node) = homestead_with(|scene, _| {
        _ = props::scripted(
            &mut scene.graph,
            "Tilled",
            on(4.0, 0.0),
            GrassArea::path([on(-6.0, 0.0), on(6.0, 0.0)], 9.0),
        )
    });
    let wheat = |studio: &mut Studio| {
        Vec::from_iter(studio.blades(node).into_iter().filter(|it| it.species == id("Wheat")))
    };
    assert!(wheat(&mut studio).is_empty());
    let early =
        studio.grass_mut().sow(node, id("Wheat"), &Sowing::circle(on(0.0, 0.0), 2.0)).unwrap();
    let sown = wheat(&mut studio);
    assert!(
        (350..400).contains(&sown.len())
            && sown.iter().all(|it| it.root.norm() <= 2.0 && (it.height - 0.2).abs() < 1e-5)
    );
    for (seconds, stage, height) in [(24.0, 0, 0.2), (1.0, 1, 0.4), (25.0, 2, 0.6)] {
        wait(&mut studio, seconds);
        assert_eq!(studio.grass().crop(node, early[0]).unwrap().stage, stage);
        assert!((sample_of(&studio, "Wheat", 0.0, 0.0).height - height).abs() < 1e-5);
    }
    studio
        .grass_mut()
        .sow(node, id("Wheat"), &Sowing::row(on(3.0, 0.0), on(7.0, 0.0)).spaced(1.0))
        .unwrap();
    wait(&mut studio, 50.0);
    let [all, ripe] = [0.0, 0.99]
        .map(|least| wheat(&mut studio).iter().filter(|it| it.height > least).count() as u64);
    let fallen = studio.grass_mut().harvest(Cut::circle(on(3.0, 0.0), 6.0)).unwrap();
    let fallen = fallen.iter().find(|it| it.name == "Wheat").unwrap();
    assert!(
        (fallen.plants, fallen.ripe) == (all, ripe)
            && ripe == sown.len() as u64
            && all > ripe + 100
    );

    // It stays stubble until it is sown again, which replaces the old plot.
    wait(&mut studio, 1e6);
    assert_eq!(sample_of(&studio, "Wheat", 0.0, 0.0).cut, 1.0);
    let again =
        studio.grass_mut().sow(node, id("Wheat"), &Sowing::circle(on(0.0, 0.0), 2.5)).unwrap();
    assert!(
        sample_of(&studio, "Wheat", 0.0, 0.0).cut == 0.0
            && studio.grass().crop(node, early[0]).is_none()
    );
    assert!(
        studio.grass_mut().remove_crop(node, again[0])
            && sample_of(&studio, "Wheat", 0.0, 0.0).density == 0.0
    );
}

#[test]
fn model_crops_stand_in_rows_and_can_be_stopped_hastened_and_reaped() {
    let (mut studio, node) = homestead();
    let (listener, grass) = (studio.add(on(0.0, 0.0), Listener::default()), studio.grass_mut());
    let row = grass
        .sow(node, id("Cabbage"), &Sowing::row(on(0.0, 0.0), on(3.0, 0.0)).spaced(1.0))
        .unwrap();
    let bed =
        Sowing::polygon([on(10.0, 0.0), on(14.0, 0.0), on(14.0, 3.0), on(10.0, 3.0)]).spaced(0.5);
    let bed = grass.sow(node, id("Cabbage"), &bed).unwrap();
    assert_eq!((row.len(), bed.len(), named(&studio, "Cabbage").len()), (4, 48, 52));
    let grass = studio.grass_mut();
    bed.iter().for_each(|it| assert!(grass.remove_crop(node, *it)));
    grass.set_crop_rate(node, row[0], 0.0).unwrap();
    grass.set_crop_rate(node, row[1], 2.0).unwrap();
    grass.age_crop(node, row[2], 60.0).unwrap();
    let small = named(&studio, "Cabbage")[1].placement.height;
    studio.update(25.0);
    studio.settle();
    assert_eq!(
        Vec::from_iter(
            studio.grass().crops_near(on(0.0, 0.0), 4.0).unwrap().iter().map(|it| it.ripeness)
        ),
        [0.0, 1.0, 1.0, 0.5]
    );
    assert!((small / named(&studio, "Cabbage")[1].placement.height - 0.15).abs() < 1e-5);
    assert_eq!(studio.script::<Listener>(listener).ripened, [row[2], row[1]]);

    let fallen = studio.grass_mut().harvest(Cut::circle(on(2.0, 0.0), 1.4)).unwrap();
    assert!(
        fallen.iter().any(|it| (&*it.name, it.plants, it.ripe) == ("Cabbage", 3, 2)),
        "{fallen:?}"
    );
    studio.update(1000.0);
    studio.settle();
    assert!(
        named(&studio, "Cabbage").len() == 1
            && studio.script::<Listener>(listener).ripened.len() == 2
    );
}

#[test]
fn a_crop_that_ripens_while_its_field_is_unloaded_is_told_of_once_when_that_comes_back() {
    let (mut studio, node) = homestead();
    let listener = studio.add(on(0.0, 0.0), Listener::default());
    let sown = studio.grass_mut().sow(node, id("Wheat"), &Sowing::point(on(1.0, 1.0))).unwrap();
    let mut node = node;
    for _ in 0..2 {
        studio.graph().remove_node(node);
        studio.settle();
        wait(&mut studio, 500.0);
        let field = field_from(&studio, LEVEL);
        node = props::scripted(studio.graph(), "Homestead", on(0.0, 0.0), field);
        studio.run(0.1);
        assert_eq!(studio.script::<Listener>(listener).ripened, sown);
    }
}

#[test]
fn a_young_plant_shows_its_young_model_and_keeps_its_id() {
    let (mut studio, node) = homestead();
    let hazel = studio.grass_mut().sow(node, id("Hazel"), &Sowing::point(on(0.0, 0.0))).unwrap()[0];
    let plant = |it: &Studio| it.grass().field(node).unwrap().plant(hazel).unwrap();
    let young = plant(&studio);
    assert!(young == named(&studio, "Hazel")[0] && named(&studio, "Hazel")[1].id != hazel);
    wait(&mut studio, 40.0);
    let fallen = studio.grass_mut().harvest(Cut::circle(on(0.0, 0.0), 0.1)).unwrap();
    assert!(
        fallen.iter().any(|it| (it.species, it.plants, it.ripe) == (id("Hazel"), 1, 0))
            && plant(&studio).cut == 1.0
    );
    wait(&mut studio, 400.0);
    let grown = plant(&studio);
    let slenderness = |it: &ModelPlant| it.placement.height / it.radius;
    assert!(
        grown.placement.height > 6.0 * young.placement.height
            && (slenderness(&grown) - slenderness(&young)).abs() > 0.1
    );
    assert_eq!(studio.grass().field(node).unwrap().species().count(), 6);
}

#[test]
fn a_felled_oak_leaves_a_stump_and_grows_back_unless_that_is_dug_out() {
    let (mut studio, node) = homestead();
    let (untouched, oaks) = (look(&mut studio), named(&studio, "Oak"));
    (0..2).for_each(|it| _ = studio.grass_mut().remove_plant(node, oaks[it].id).unwrap());
    let stumps = named(&studio, "Oak stump");
    assert!(
        stumps.len() == 2
            && stumps[0].root == oaks[0].root
            && (1.0..3.0).contains(&(stumps[0].solid_radius / oaks[0].solid_radius))
    );
    studio.grass_mut().remove_plant(node, stumps[1].id).unwrap();
    wait(&mut studio, 999.0);
    assert!(
        named(&studio, "Oak stump").len() == 1 && named(&studio, "Oak").len() == oaks.len() - 2
    );
    wait(&mut studio, 1.0);
    let sapling = named(&studio, "Oak").remove(0);
    assert!(
        sapling.id == oaks[0].id
            && (sapling.scale / oaks[0].scale - 0.15).abs() < 1e-5
            && named(&studio, "Oak stump").is_empty()
    );

    studio.grass_mut().remove_plant(node, sapling.id).unwrap();
    assert!(named(&studio, "Oak stump").is_empty());
    wait(&mut studio, 3000.0);
    assert!(named(&studio, "Oak")[0] == oaks[0] && named(&studio, "Oak").len() == oaks.len() - 1);
    assert!(studio.grass_mut().restore_plant(node, oaks[1].id));
    assert_alike(&look(&mut studio), &untouched);
}

#[test]
fn a_sown_tree_moves_no_other_plant() {
    let (mut studio, node) = homestead();
    let birches = named(&studio, "Birch");
    studio
        .grass_mut()
        .sow(node, id("Oak"), &Sowing::point(birches[0].root + on(0.3, 0.0)))
        .unwrap();
    wait(&mut studio, 5000.0);
    studio.settle();
    assert_eq!(named(&studio, "Birch"), birches);
}

#[test]
fn values_stay_on_a_plant_until_it_is_removed_and_bad_ones_are_refused() {
    let (mut studio, node) = homestead();
    let (birch, grass) = (named(&studio, "Birch")[0].id, studio.grass_mut());
    (0..16).for_each(|it| {
        grass.set_plant_value(node, birch, &format!("{it}"), Some(it.into())).unwrap()
    });
    let mut cause = |name: &str, value| {
        grass.set_plant_value(node, birch, name, Some(value)).unwrap_err().to_string()
    };
    assert!(
        cause("more", 1.0).contains("at most 16")
            && cause("3", f64::NAN).contains("finite")
            && cause(&"a".repeat(33), 1.0).contains("32 bytes")
    );
    grass.set_plant_value(node, birch, "4", None).unwrap();
    assert_eq!(["3", "4"].map(|it| grass.plant_value(node, birch, it)), [Some(3.0), None]);
    grass.remove_plant(node, birch).unwrap();
    assert!(
        grass.set_plant_value(node, birch, "3", Some(1.0)).is_err()
            && grass.shake_plant(node, birch, on(0.1, 0.0)).is_err()
    );
    assert!(
        grass.restore_plant(node, birch)
            && grass.plant_value(node, birch, "3").is_none()
            && grass.state(StateScope::Scene).unwrap().is_empty()
    );
}

#[test]
fn a_bad_sowing_names_its_cause_and_changes_nothing() {
    let (mut studio, node) = homestead_with(|scene, field| {
        *field.rules.keep_clear =
            vec![props::block(&mut scene.graph, "House", on(10.0, 10.0), at(4.0, 3.0, 4.0))];
    });
    let (grass, origin) = (studio.grass_mut(), on(0.0, 0.0));
    for (species, sowing, cause) in [
        ("Rye", Sowing::point(origin), "no such species"),
        ("Wheat", Sowing::point(on(90.0, 0.0)), "no open ground"),
        ("Cabbage", Sowing::point(on(10.0, 10.0)), "no open ground"),
        ("Wheat", Sowing::point(on(f32::NAN, 0.0)), "not a place"),
        ("Wheat", Sowing::polygon([]), "0 corners"),
        ("Wheat", Sowing::circle(origin, 300.0), "radius"),
        ("Cabbage", Sowing::circle(origin, 3.0).spaced(0.0), "spacing"),
        ("Cabbage", Sowing::circle(origin, 200.0).spaced(0.02), "over 250000"),
    ] {
        let error = grass.sow(node, id(species), &sowing).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(grass.state(StateScope::Scene).unwrap().is_empty());
}

#[test]
fn footprints_hold_their_solids_and_every_change_to_them_is_told() {
    let (mut studio, node) =
        homestead_with(|_, field| *field.species[4].mesh.collider = PlantCollider::Crown);
    let all = |it: &Studio| it.grass().footprints(square(0.0, 0.0, 60.0)).unwrap();
    let solid = studio.grass().plants_matching(on(0.0, 0.0), 100.0, &PlantFilter::solid()).unwrap();
    assert!(
        all(&studio).len() == solid.len()
            && studio.grass().footprints(square(0.0, 0.0, 10.0)).unwrap().len() < solid.len() / 4
    );
    for (footprint, plant) in
        all(&studio).iter().map(|it| (it, solid.iter().find(|plant| plant.id == it.plant).unwrap()))
    {
        let sides = footprint.outline.iter().zip(footprint.outline.iter().cycle().skip(1));
        let inset = |(a, b): (&Vector2<f32>, &Vector2<f32>)| {
            (b - a).normalize().perp(&(plant.root.xz() - a))
        };
        assert!(
            sides.map(inset).all(|it| (it / plant.solid_radius - 1.0).abs() < 0.01)
                && footprint.top > footprint.bottom + 0.5
        );
    }
    assert_eq!(studio.grass_mut().take_footprint_changes().len(), 1);

    let [oak, hazel] = ["Oak", "Hazel"].map(|it| named(&studio, it).remove(0));
    let steps: [&dyn Fn(&mut Studio); 8] = [
        &|it| _ = it.grass_mut().remove_plant(node, oak.id),
        &|it| _ = it.grass_mut().cut(Cut::circle(hazel.root, 0.5)),
        &|it| wait(it, 400.0),
        &|it| wait(it, 1000.0),
        &|it| _ = it.grass_mut().sow(node, id("Birch"), &Sowing::point(on(3.0, 3.0))),
        &|it| _ = stroke(it.field(node), hard(BrushTool::Erase, 14.0), &[[20.0, 20.0]]),
        &|it| it.place(node, on(5.0, 0.0)),
        &|it| it.graph().remove_node(node),
    ];
    for (number, step) in steps.iter().enumerate() {
        let before = all(&studio);
        step(&mut studio);
        studio.settle();
        let (after, told) = (all(&studio), studio.grass_mut().take_footprint_changes());
        let changed: Vec<_> = before
            .iter()
            .chain(&after)
            .filter(|it| before.contains(it) != after.contains(it))
            .collect();
        let is_told = |it: &&Footprint| {
            it.outline.iter().all(|at| told.iter().any(|rect| rect.min <= *at && *at <= rect.max))
        };
        assert!(!changed.is_empty() && changed.iter().all(is_told), "{number}");
        assert!(
            number > 4 || told.iter().all(|it| (it.max - it.min).max() < 20.0),
            "{number}: {told:?}"
        );
        studio.run(0.5);
        assert_eq!(studio.grass_mut().take_footprint_changes(), [], "{number}");
    }
}
