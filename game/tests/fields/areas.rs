//! Plots, roads and rows.

use crate::stage::*;
use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        pool::Handle,
    },
    graph::SceneGraph,
    rand::{rngs::StdRng, Rng, SeedableRng},
    scene::node::Node,
};
use fyrox_grass::*;
use grass_lab::{props, testing::*, Studio};

const ORIGIN: Vector3<f32> = Vector3::new(0.0, 0.0, 0.0);

fn shaped(shape: AreaShape) -> GrassArea {
    let mut area = crisp(GrassArea::default());
    *area.shape = shape;
    area
}

fn road(width: f32) -> GrassArea {
    crisp(GrassArea::path([at(-12.0, 0.0, 0.0), at(0.0, 0.0, 0.0), at(12.0, 0.0, 0.0)], width))
}

/// A field whose only plant is a bush that grows nowhere by itself.
fn nursery() -> (Studio, Handle<Node>) {
    let mut studio = Studio::empty();
    let text = r#"(span: 30, count: 0, species: [(name: "Bush", density: 0, shape: Mesh, model: "Grass Bush Model")])"#;
    let field =
        GrassPreset::from_ron(text).unwrap().to_field(&studio.engine.resource_manager).unwrap();
    let node = studio.add(ORIGIN, field);
    (studio, node)
}

fn with_row(mut area: GrassArea, layout: RowLayout) -> GrassArea {
    (*area.row.layout, *area.row.species) = (layout, "Bush".into());
    area
}

#[test]
fn each_shape_clears_exactly_its_inside_and_deleting_it_gives_that_back() {
    let (mut studio, field) = meadow();
    let whole = studio.blades(field);
    let triangle = crisp(GrassArea::polygon([ORIGIN, at(4.0, 0.0, 0.0), at(0.0, 0.0, 4.0)]));
    type Inside = fn(f32, f32) -> bool;
    let shapes: [(GrassArea, Inside); 5] = [
        (shaped(AreaShape::Box), |x, z| x.abs() < 2.0 && z.abs() < 2.0),
        (shaped(AreaShape::Ball), |x, z| x * x + z * z < 3.0),
        (shaped(AreaShape::Cylinder), |x, z| x * x + z * z < 4.0),
        (triangle, |x, z| x > 0.0 && z > 0.0 && x + z < 4.001),
        (road(3.0), |_, z| z.abs() < 1.5),
    ];
    for (area, is_inside) in shapes {
        let (shape, node) = (*area.shape, studio.add(at(1.0, 1.0, 2.0), area));
        let expected: Vec<_> = whole
            .iter()
            .filter(|it| !is_inside(it.root.x - 1.0, it.root.z - 2.0))
            .copied()
            .collect();
        assert!(
            expected.len() < whole.len() - 700 && studio.blades(field) == expected,
            "{shape:?}"
        );
        assert_eq!(sample(&studio, 1.5, 2.5).density, 0.0);
        studio.graph().remove_node(node);
        assert!(studio.blades(field) == whole && studio.field(field).paint.is_empty());
    }
}

#[test]
fn an_area_turns_and_scales_with_its_node_and_spares_the_ground_under_a_bridge() {
    let (mut studio, _) = meadow();
    let node = studio.add(ORIGIN, shaped(AreaShape::Box));
    let turn = UnitQuaternion::from_euler_angles(0.0, 90f32.to_radians(), 0.0);
    studio.graph()[node].local_transform_mut().set_scale(at(3.0, 1.0, 0.5)).set_rotation(turn);
    studio.settle();
    assert_eq!([[0.0, 5.5], [1.5, 0.0]].map(|[x, z]| sample(&studio, x, z).density), [0.0, 100.0]);
    studio.place(node, at(0.0, 2.5, 0.0));
    studio.settle();
    assert_eq!(sample(&studio, 0.0, 0.0).density, 100.0);
}

#[test]
fn the_games_questions_see_density_height_and_flattening() {
    let (mut studio, field) = meadow();
    let (whole, blocked) = (sample(&studio, 0.0, 0.0), |it: &Studio| {
        it.grass().sight_blocked(at(-5.0, 0.3, 0.0), at(5.0, 0.3, 0.0))
    });
    let mut area = road(3.0);
    (*area.effect, *area.plant_height) = (AreaEffect::Adjust, 1.5);
    let node = studio.add(ORIGIN, area);
    assert!(
        (sample(&studio, 0.0, 0.0).height / whole.height - 1.5).abs() < 1e-3
            && blocked(&studio) > 0.99
    );
    *studio.script::<GrassArea>(node).density = 0.3;
    let inside =
        count_near(&studio.blades(field), [0.0, 0.0], 1.4) as f32 / (1.96 * std::f32::consts::PI);
    assert!((inside - 30.0).abs() < 5.0 && (sample(&studio, 0.0, 0.0).density - 30.0).abs() < 0.1);
    *studio.script::<GrassArea>(node).flatten = 1.0;
    studio.run(30.0);
    assert!(sample(&studio, 0.0, 0.0).trampled > 0.99 && blocked(&studio) < 0.05);
    assert_eq!(sample(&studio, 0.0, 3.0), whole);
}

#[test]
fn a_higher_order_acts_last_and_only_confines() {
    let (mut studio, _) = meadow();
    let densities = |studio: &mut Studio| {
        studio.settle();
        [[0.0, 0.0], [5.0, 0.0], [5.0, 5.0]].map(|[x, z]| sample(studio, x, z).density)
    };
    let mut island = shaped(AreaShape::Cylinder);
    (*island.effect, *island.order) = (AreaEffect::Restore, 1);
    let (island, road) = (studio.add(ORIGIN, island), studio.add(ORIGIN, road(6.0)));
    assert_eq!(densities(&mut studio), [100.0, 0.0, 100.0]);
    *studio.script::<GrassArea>(island).order = -1;
    assert_eq!(densities(&mut studio), [0.0, 0.0, 100.0]);
    *studio.script::<GrassArea>(road).effect = AreaEffect::Only;
    assert_eq!(densities(&mut studio), [100.0, 100.0, 0.0]);
    studio.place(road, at(0.0, 0.0, 5000.0));
    assert_eq!(densities(&mut studio), [100.0, 0.0, 0.0]);
}

#[test]
fn an_area_keeps_to_its_fields_and_species_and_says_when_one_is_unknown() {
    let (mut studio, first) = meadow();
    let (mut mix, log) = (field(10.0, 4000), Warnings::listen());
    mix.species.push(Species::named("Rush"));
    let (second, mut area) = (studio.add(ORIGIN, mix), road(3.0));
    (*area.fields, *area.species) = (vec![second], vec![" Rush".into(), "Rhubarb".into()]);
    studio.add(ORIGIN, area);
    let found = studio.grass().sample_species(ORIGIN);
    assert_eq!(
        found.iter().map(|it| (it.field.node, &*it.name)).collect::<Vec<_>>(),
        [(first, ""), (second, "")]
    );
    assert_eq!(log.about("named \"Rhubarb\"").len(), 1);
}

#[test]
fn a_soft_ragged_edge_fades_within_its_fringe() {
    let (mut studio, _) = meadow();
    let mut area = road(2.0);
    (*area.softness, *area.raggedness) = (1.0, 1.0);
    studio.add(ORIGIN, area);
    let along = |z: f32| {
        (-40..40)
            .map(|x| sample(&studio, x as f32 / 5.0, z).density)
            .fold([f32::MAX, 0f32], |[least, most], it| [least.min(it), most.max(it)])
    };
    assert_eq!([along(0.99), along(3.01)], [[0.0; 2], [100.0; 2]]);
    assert!(along(2.0)[0] < 20.0 && along(2.0)[1] > 80.0, "{:?}", along(2.0));
}

#[test]
fn an_avenue_stands_on_both_sides_at_its_spacing_and_a_gate_opens_it() {
    let (mut studio, field) = nursery();
    let mut avenue = with_row(road(3.0), RowLayout::Edge);
    *avenue.row.spacing = 4.0;
    let avenue = studio.add(ORIGIN, avenue);
    let places = |studio: &mut Studio| {
        studio
            .blades(field)
            .iter()
            .map(|it| [it.root.x, it.root.z].map(|it| (it * 10.0).round() as i32))
            .collect::<std::collections::BTreeSet<_>>()
    };
    let both = |xs: &[i32]| xs.iter().flat_map(|x| [[x * 10, -20], [x * 10, 20]]).collect();
    assert_eq!(places(&mut studio), both(&[-12, -8, -4, 0, 4, 8, 12]));

    let felled = studio.grass().plants_near(at(4.0, 0.0, 2.0), 1.0).unwrap()[0].id;
    studio.field(field).plants.delete(felled).unwrap();
    assert_eq!(studio.blades(field).len(), 13);
    let mut gate = shaped(AreaShape::Box);
    (*gate.size, *gate.order) = (at(10.0, 4.0, 10.0), 1);
    studio.add(ORIGIN, gate);
    assert_eq!(places(&mut studio), both(&[-12, -8, 8, 12]));
    studio.graph().remove_node(avenue);
    assert!(studio.blades(field).is_empty());
}

#[test]
fn a_hedge_runs_outside_a_plot_and_crops_fill_it_even_on_erased_ground() {
    let (mut studio, bushes) = nursery();
    let plot = studio.add(ORIGIN, with_row(shaped(AreaShape::Box), RowLayout::Edge));
    let hedge = studio.blades(bushes);
    assert!(
        hedge.len() == 10 && hedge.iter().all(|it| (it.root.amax() - 2.5).abs() < 1e-3),
        "{hedge:?}"
    );

    let mut wheat = field(10.0, 160_000);
    wheat.clear();
    let wheat = studio.add(ORIGIN, wheat);
    let row = &mut studio.script::<GrassArea>(plot).row;
    (*row.layout, *row.species, *row.gap, *row.spacing) =
        (RowLayout::Lines, String::new(), 1.5, 0.1);
    let crop = studio.blades(wheat);
    assert!((1700..2200).contains(&crop.len()), "{}", crop.len());
    assert!(crop.iter().all(|it| [-1.5, 0.0, 1.5].iter().any(|x| (it.root.x - x).abs() <= 0.2)));
}

#[test]
fn an_area_is_saved_and_comes_and_goes_with_a_prefab() {
    in_own_project(|| {
        use fyrox::resource::model::{Model, ModelResourceExtension};
        let mut house = fyrox::scene::Scene::new();
        props::scripted(&mut house.graph, "Plot", ORIGIN, road(3.0));
        save(&mut house, "data/house.rgs");
        let (mut studio, field) = meadow();
        let (whole, loading) = (
            studio.blades(field),
            studio.engine.resource_manager.request::<Model>("data/house.rgs"),
        );
        let prefab = fyrox::core::futures::executor::block_on(loading).unwrap();
        let house = prefab.instantiate(studio.scene_mut());
        studio.place(house, at(0.0, 0.0, 4.0));
        studio.update(0.0);
        assert_eq!(sample(&studio, 0.0, 4.0).density, 0.0);
        let cleared = studio.blades(field);
        save(studio.scene_mut(), "data/level.rgs");
        studio.reopen("data/level.rgs");
        assert!(studio.blades(field) == cleared);
        let plot = studio.named("Plot");
        studio.graph()[plot].set_enabled(false);
        assert!(studio.blades(field) == whole);
    });
}

#[test]
fn odd_shapes_give_a_sensible_result_or_a_message() {
    let (mut studio, field) = meadow();
    let (log, whole) = (Warnings::listen(), studio.blades(field).len());
    let mut cleared_by = |area: GrassArea| {
        let node = studio.add(ORIGIN, area);
        let (left, warnings) = (studio.blades(field).len(), studio.warnings(field));
        studio.graph().remove_node(node);
        ((whole - left) as f32 / 100.0, warnings)
    };
    assert!(
        (cleared_by(crisp(GrassArea::path([ORIGIN; 3], 2.0))).0 - std::f32::consts::PI).abs() < 0.1
    );
    let bow_tie = [[-2.0, -2.0], [2.0, 2.0], [2.0, -2.0], [-2.0, 2.0]].map(|[x, z]| at(x, 0.0, z));
    assert!((cleared_by(crisp(GrassArea::polygon(bow_tie))).0 - 8.0).abs() < 0.2);
    let mut nothing = GrassArea::default();
    *nothing.size = ORIGIN;
    for area in [
        nothing,
        road(0.0),
        GrassArea::polygon([ORIGIN, at(1.0, 0.0, 1.0)]),
        GrassArea::path([at(f32::NAN, 0.0, 0.0)], 2.0),
    ] {
        assert_eq!(cleared_by(area).0, 0.0);
    }
    let about = log.about("Grass area").join("\n");
    assert!(
        about.contains("needs three points") && about.contains("point 0 is left out"),
        "{about}"
    );
    let mut farm = GrassArea::default();
    (*farm.size, *farm.row.layout, *farm.row.gap, *farm.row.spacing) =
        (Vector3::repeat(2e4), RowLayout::Lines, 0.0, 0.0);
    assert!(cleared_by(farm).1.contains("over 100000 plants in rows"));
}

#[test]
fn plants_after_any_series_of_edits_are_those_of_a_new_scene() {
    let (mut studio, field) = nursery();
    let bushes = &mut studio.field(field).species[0];
    (*bushes.density, *bushes.community.edge_liking) = (0.3, 0.5);
    let mut random = StdRng::seed_from_u64(4);
    let mut point = || at(random.gen_range(-20.0..20.0), 0.0, random.gen_range(-20.0..20.0));
    let (path, plot) = (
        GrassArea::path([(); 6].map(|()| point()), 3.0),
        GrassArea::polygon([(); 5].map(|()| point())),
    );
    let nodes = [with_row(path, RowLayout::Edge), plot].map(|it| studio.add(ORIGIN, it));
    let plants = |it: &Studio| {
        it.grass()
            .plants_near(ORIGIN, 50.0)
            .unwrap()
            .iter()
            .map(|it| (it.id, it.placement))
            .collect::<Vec<_>>()
    };
    for step in 0..24 {
        plants(&studio);
        match step % 3 {
            0 => studio.place(nodes[step % 2], point() / 4.0),
            _ => studio.script::<GrassArea>(nodes[step % 2]).points[step % 5].position = point(),
        }
        studio.settle();
        let edited = plants(&studio);
        for is_on in [false, true] {
            studio.graph()[field].set_enabled(is_on);
            studio.settle();
        }
        assert!(edited.len() > 100 && edited == plants(&studio), "step {step}");
    }
}

#[test]
fn a_row_gives_way_to_a_higher_order_alone() {
    let (mut studio, _) = nursery();
    let bushes = |studio: &mut Studio| {
        studio.update(0.0);
        studio.grass().plants_near(ORIGIN, 50.0).unwrap().len()
    };
    studio.add(ORIGIN, with_row(road(3.0), RowLayout::Edge));
    let whole = bushes(&mut studio);
    for effect in [AreaEffect::Clear, AreaEffect::Restore] {
        let mut over = shaped(AreaShape::Box);
        (*over.effect, *over.size) = (effect, at(10.0, 4.0, 10.0));
        let node = studio.add(ORIGIN, over);
        assert_eq!(bushes(&mut studio), whole);
        *studio.script::<GrassArea>(node).order = 1;
        assert!((1..whole).contains(&bushes(&mut studio)), "{effect:?}");
        studio.graph().remove_node(node);
    }
}
