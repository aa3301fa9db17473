//! Fields with several species: where their plants stand, and how they are painted.

use crate::surfaces::on_terrain;
use fyrox::{
    core::{algebra::Vector2, color::Color, pool::Handle},
    scene::node::Node,
};
use fyrox_grass::{
    Blade, Brush, BrushTool, GrassField, GrassPreset, MinMax, PaintEdit, PaintLayer, Paintable,
    Species, SpeciesId, Stroke,
};
use grass_lab::{props, testing::*, Studio};
use std::collections::HashSet;

pub fn id(name: &str) -> SpeciesId {
    Species::named(name).id()
}

/// A field that reaches `span`, with no plant of its own and these entries of a biome.
pub fn mix(studio: &Studio, span: f32, species: &str) -> GrassField {
    let preset = GrassPreset::from_ron(&format!("(span: {span}, count: 0, species: [{species}])"));
    preset.unwrap().to_field(&studio.engine.resource_manager).unwrap()
}

pub fn grow(span: f32, species: &str) -> (Studio, Handle<Node>) {
    let mut studio = Studio::empty();
    let node = studio.add(at(0.0, 0.0, 0.0), mix(&studio, span, species));
    (studio, node)
}

pub fn of(blades: &[Blade], name: &str) -> Vec<Blade> {
    blades.iter().filter(|blade| blade.species == id(name)).copied().collect()
}

pub fn stroke_on(field: &mut GrassField, names: &[&str], brush: Brush, at: [f32; 2]) -> PaintEdit {
    let ids: Vec<_> = names.iter().map(|name| id(name)).collect();
    let mut stroke = Stroke::begin(field, brush).unwrap().only(&ids).unwrap();
    stroke.move_to(field, at.into()).unwrap();
    stroke.finish(field)
}

const PAIR: &str = r#"(name: "Grass", density: 100), (name: "Daisy", density: 40)"#;

fn counts_near(studio: &mut Studio, node: Handle<Node>, spot: [f32; 2]) -> [usize; 2] {
    let blades = studio.blades(node);
    ["Grass", "Daisy"].map(|name| count_near(&of(&blades, name), spot, 0.9))
}

/// The count and the mean height of the plants within a quarter metre of an X.
fn band(blades: &[Blade], x: f32) -> (f32, f32) {
    let near = blades.iter().filter(|it| (it.root.x - x).abs() < 0.25);
    let count = near.clone().count() as f32;
    (count, near.map(|it| it.height).sum::<f32>() / count)
}

#[test]
fn forty_species_each_have_their_density_and_no_two_share_a_root() {
    let list: String =
        (1..=40).map(|n| format!("(name: \"Kind {n}\", density: {}),", 3 * n)).collect();
    let (mut studio, node) = grow(5.0, &list);
    *studio.field(node).count = 30_000;
    let blades = studio.blades(node);
    assert_eq!(studio.warnings(node), "");
    assert_eq!(of(&blades, "").len(), 30_000);
    for n in 1..=40 {
        let count = of(&blades, &format!("Kind {n}")).len();
        assert!(count.abs_diff(300 * n) < 20 + n, "{count} of kind {n}");
    }
    let roots: HashSet<_> =
        blades.iter().map(|it| [it.root.x, it.root.z].map(f32::to_bits)).collect();
    assert_eq!(roots.len(), blades.len());
    assert_eq!(studio.grass().field(node).unwrap().blade_count(), blades.len() as u64);
}

#[test]
fn adding_removing_reordering_and_renaming_species_moves_no_other_plant() {
    for (name, biome) in GrassPreset::built_in_biomes() {
        let mut studio = Studio::empty();
        let mut script = biome.to_field(&studio.engine.resource_manager).unwrap();
        // A species that names another does follow it.
        if script.species.iter().any(|it| it.community.under.len() + it.community.avoid.len() > 0) {
            continue;
        }
        let rock = props::block(studio.graph(), "Rock", at(3.0, 0.0, 3.0), at(1.0, 1.0, 1.0));
        *script.rules.keep_clear = vec![rock];
        stroke(&mut script, hard(BrushTool::Erase, 1.5), &[[-9.0, -4.0], [9.0, 0.0]]);
        let node = studio.add(at(0.0, 0.0, 0.0), script);
        let mut expected = studio.blades(node);
        assert_eq!(studio.warnings(node), "", "{name}");

        let list = &mut studio.field(node).species;
        assert!(list.len() >= 5, "{name}");
        // Other plants keep out of a prop's footprint.
        let is_prop = *list[1].mesh.habit == fyrox_grass::PlantHabit::Prop;
        let removed = list.remove(usize::from(!is_prop)).id();
        list.reverse();
        list[0].rename("Renamed");
        list.insert(1, Species::named("Newcomer"));
        let mut found = studio.blades(node);
        found.retain(|blade| blade.species != id("Newcomer"));
        expected.retain(|blade| blade.species != removed);
        assert!(found == expected, "{name}");
    }
}

#[test]
fn two_drifts_that_share_an_end_give_way_to_each_other_at_the_chosen_size() {
    let crossings = |size: f32| {
        let drift = |name, min, max| {
            format!("(name: \"{name}\", density: 10, community: (drift: (min: {min}, max: {max}), drift_size: {size})),")
        };
        let (studio, _) = grow(200.0, &(drift("Reed", 0.0, 0.4) + &drift("Sedge", 0.4, 1.0)));
        let reeds = |x: f32, z: f32| {
            let found = studio.grass().sample_species(at(x, 0.0, z));
            let total: f32 = found.iter().map(|it| it.sample.density).sum();
            assert!((total - 10.0).abs() < 0.05, "{found:?}");
            found.iter().any(|it| it.name == "Reed" && it.sample.density > 5.0)
        };
        let line: Vec<_> =
            (-1900..1900).map(|x| reeds(x as f32 / 10.0, x as f32 * 0.037)).collect();
        let grid =
            (-19..20).flat_map(|x| (-19..20).map(move |z| [x, z].map(|at| at as f32 * 10.0)));
        let share = grid.filter(|[x, z]| reeds(*x, *z)).count() as f32 / (39.0 * 39.0);
        assert!((0.3..0.5).contains(&share), "{share}");
        line.windows(2).filter(|pair| pair[0] != pair[1]).count() as f32
    };
    let [small, large] = [3.0, 12.0].map(crossings);
    assert!(
        (2.5..6.0).contains(&(small / large)) && (15.0..50.0).contains(&large),
        "{small} {large}"
    );
}

#[test]
fn clusters_have_about_their_size_and_leave_their_share_of_the_ground() {
    let (mut studio, node) =
        grow(30.0, r#"(name: "A", density: 30, community: (clustering: 0.9, cluster_size: 2))"#);
    let blades = studio.blades(node);
    let share = blades.len() as f32 / (30.0 * 3600.0);
    assert!((0.07..0.14).contains(&share), "{share}");
    let some = blades.iter().step_by(blades.len() / 100);
    let within = |radius| {
        some.clone().map(|it| count_near(&blades, [it.root.x, it.root.z], radius)).sum::<usize>()
            as f32
            / 100.0
    };
    // Dense out to half a metre, and ended by two: a cluster has about 30 π plants.
    assert!(
        within(0.5) > 14.0 && (70.0..160.0).contains(&within(2.2)),
        "{} {}",
        within(0.5),
        within(2.2)
    );
}

#[test]
fn near_a_painted_edge_there_is_more_of_one_less_of_another_and_plants_are_shorter() {
    let edge = |name, more| {
        format!("(name: \"{name}\", density: 100, community: (edge_width: 3, {more})),")
    };
    let list = [
        edge("Likes", "edge_liking: 1"),
        edge("Shuns", "edge_liking: -1"),
        edge("Short", "edge_height: 0.3"),
    ];
    let (mut studio, node) = grow(10.0, &list.concat());
    assert!(of(&studio.blades(node), "Likes").is_empty());
    let mut edit =
        stroke(studio.field(node), hard(BrushTool::Erase, 2.0), &[[0.0, -10.0], [0.0, 10.0]]);
    let blades = studio.blades(node);
    let [likes, shuns, short] = ["Likes", "Shuns", "Short"]
        .map(|name| [1.3, 2.5, 6.0].map(|x| band(&of(&blades, name), x)));
    assert!(
        likes[0].0 > 900.0 && (likes[1].0 - 500.0).abs() < 90.0 && likes[2].0 == 0.0,
        "{likes:?}"
    );
    assert!(
        shuns[0].0 < 100.0 && (shuns[1].0 - 500.0).abs() < 90.0 && shuns[2].0 > 980.0,
        "{shuns:?}"
    );
    assert!(short[0].0 > 980.0 && (short[0].1 / short[2].1 - 0.33).abs() < 0.06, "{short:?}");

    edit.swap(studio.field(node));
    assert!(of(&studio.blades(node), "Likes").is_empty());
}

#[test]
fn every_species_thins_and_shortens_toward_a_terrain_layer_unless_it_grows_on_it() {
    let (mut studio, terrain, node) = on_terrain(|_, _| 0.0);
    // The path ends at the border between two chunks, so its distance must cross that.
    for chunk in
        studio.graph()[terrain].chunks_ref().iter().filter(|it| it.local_position().x < 0.0)
    {
        chunk.layer_masks[1].data_ref().modify().data_mut().fill(255);
    }
    let list = r#"(name: "Grass", density: 50), (name: "Weed", density: 50, rules: (grow_on_layers: [1]))"#;
    let species = mix(&studio, 1.0, list).species;
    let field = studio.field(node);
    (field.species, *field.rules.avoid_layers, *field.rules.layer_distance) =
        (species, vec![1], 4.0);
    let blades = studio.blades(node);
    for name in ["", "Grass"] {
        let [on, beside, between, far] = [-2.0, 0.4, 2.0, 5.0].map(|x| band(&of(&blades, name), x));
        assert!(
            on.0 == 0.0 && beside.0 < 0.4 * far.0 && beside.1 < 0.55 * far.1,
            "{beside:?} {far:?}"
        );
        assert!(between.0 > 1.5 * beside.0 && between.0 < 0.8 * far.0 && between.1 < 0.85 * far.1);
    }
    let weeds = of(&blades, "Weed");
    assert!(weeds.len() > 1000 && weeds.iter().all(|weed| weed.root.x < 0.1));
}

#[test]
fn spacing_keeps_a_species_apart_and_a_higher_density_only_adds() {
    let (mut studio, node) = grow(100.0, r#"(name: "Oak", density: 0.005, spacing: 6)"#);
    let few = studio.blades(node);
    *studio.field(node).species[0].density = 10_000.0;
    let many = studio.blades(node);
    assert!(
        (140..=205).contains(&few.len()) && many.len() > 2 * few.len(),
        "{} {}",
        few.len(),
        many.len()
    );
    assert!(few.iter().all(|tree| many.contains(tree)));
    assert!(many.iter().all(|tree| count_near(&many, [tree.root.x, tree.root.z], 5.999) == 1));
}

#[test]
fn a_path_erased_through_the_mix_and_painted_back_restores_every_plant() {
    let mut studio = Studio::empty();
    let (_, meadow) = GrassPreset::built_in_biomes().next().unwrap();
    let mut script = meadow.to_field(&studio.engine.resource_manager).unwrap();
    stroke_on(&mut script, &["Poppy"], hard(BrushTool::Paint, 4.0), [0.0, 0.0]);
    let node = studio.add(at(0.0, 0.0, 0.0), script);
    let (whole, path) = (studio.blades(node), [[-7.0, 0.0], [7.0, 0.0]]);
    stroke(studio.field(node), hard(BrushTool::Erase, 2.0), &path);
    assert_eq!(count_near(&studio.blades(node), [0.0, 0.0], 0.9), 0);
    stroke(studio.field(node), hard(BrushTool::Paint, 2.0), &path);
    assert!(studio.blades(node) == whole);
}

#[test]
fn a_stroke_on_one_species_leaves_the_others_and_undoes_exactly() {
    let (mut studio, node) = grow(6.0, PAIR);
    let (whole, script) = (studio.blades(node), studio.field(node).clone());
    let mut tint = hard(BrushTool::Tint, 3.0);
    tint.color = Color::RED;
    for brush in [
        hard(BrushTool::Erase, 3.0),
        hard(BrushTool::Height, 3.0),
        tint,
        hard(BrushTool::Paint, 16.0),
    ] {
        let mut edit = stroke_on(studio.field(node), &["Daisy"], brush, [1.0, 1.0]);
        let blades = studio.blades(node);
        assert!(of(&blades, "Grass") == of(&whole, "Grass") && !edit.is_empty(), "{brush:?}");
        assert_eq!(of(&blades, "Daisy") == of(&whole, "Daisy"), brush.tool == BrushTool::Tint);
        edit.swap(studio.field(node));
        assert!(*studio.field(node) == script && studio.blades(node) == whole);
    }
}

#[test]
fn a_species_painted_on_bare_ground_grows_alone_until_the_mix_is_painted_or_erased() {
    let (mut studio, node) = grow(6.0, PAIR);
    let full = counts_near(&mut studio, node, [0.0, 0.0]);
    studio.field(node).clear();
    stroke_on(studio.field(node), &["Daisy"], hard(BrushTool::Paint, 3.0), [0.0, 0.0]);
    assert_eq!(counts_near(&mut studio, node, [0.0, 0.0]), [0, full[1]]);
    let alone = studio.field(node).clone();
    for (tool, expected) in [(BrushTool::Paint, full), (BrushTool::Erase, [0, 0])] {
        *studio.field(node) = alone.clone();
        stroke(studio.field(node), hard(tool, 3.0), &[[0.0, 0.0]]);
        assert_eq!(counts_near(&mut studio, node, [0.0, 0.0]), expected);
    }
    *studio.field(node) = alone;
    studio.field(node).clear();
    assert_eq!(studio.blades(node), []);
}

#[test]
fn a_painted_species_fills_its_natural_gaps_and_can_replace_the_others() {
    let (mut studio, node) = grow(6.0, PAIR);
    let full = counts_near(&mut studio, node, [0.0, 0.0]);
    *studio.field(node).species[1].community.drift = MinMax::new(0.0, 0.0);
    let mut brush = hard(BrushTool::Paint, 3.0);
    brush.keeps_drifts = true;
    stroke_on(studio.field(node), &["Daisy"], brush, [0.0, 0.0]);
    assert_eq!(counts_near(&mut studio, node, [0.0, 0.0]), [full[0], 0]);
    let why = studio.grass().field(node).unwrap().why_bare(id("Daisy"), at(0.0, 0.0, 0.0));
    assert!(why.unwrap().contains("drifts"));

    let field = studio.field(node);
    let stroke = Stroke::begin(field, hard(BrushTool::Paint, 3.0)).unwrap().only(&[id("Daisy")]);
    let mut stroke = stroke.unwrap().replacing(&[id("Grass")]).unwrap();
    stroke.move_to(field, Vector2::zeros()).unwrap();
    assert_eq!(counts_near(&mut studio, node, [0.0, 0.0]), [0, full[1]]);
    assert_eq!(studio.grass().field(node).unwrap().why_bare(id("Daisy"), at(0.0, 0.0, 0.0)), None);
}

#[test]
fn one_species_is_cleared_filled_exported_and_imported() {
    let (mut studio, node) = grow(6.0, PAIR);
    let (whole, daisy) = (studio.blades(node), [id("Daisy")]);
    stroke_on(studio.field(node), &["Daisy"], hard(BrushTool::Erase, 3.0), [1.0, 1.0]);
    let (erased, png) =
        (studio.blades(node), studio.field(node).export_species_png(daisy[0], PaintLayer::Density));
    studio.field(node).clear_species(&daisy);
    assert_eq!(studio.blades(node), of(&whole, "Grass"));
    studio.field(node).import_species_png(&daisy, PaintLayer::Density, &png.unwrap()).unwrap();
    assert_eq!(studio.blades(node), erased);
    studio.field(node).reset_species_layer(&daisy, PaintLayer::Density);
    assert_eq!(studio.blades(node), whole);
}

#[test]
fn bad_numbers_twins_and_too_many_species_are_named_and_the_rest_grow() {
    let (mut studio, node) = grow(1.0, PAIR);
    let list = &mut studio.field(node).species;
    (*list[0].density, *list[1].community.cluster_size) = (f32::NAN, -1.0);
    list.push(Species::named(" Daisy "));
    list.extend((0..200).map(|n| Species::named(&n.to_string())));
    let warnings = studio.warnings(node);
    for cause in [
        "\"Grass\": density is NaN",
        "\"Daisy\": community.cluster_size is -1",
        "name or the id",
        "first 128",
    ] {
        assert!(warnings.contains(cause), "{warnings}");
    }
    assert!(of(&studio.blades(node), "Daisy").len().abs_diff(160) < 10);
}
