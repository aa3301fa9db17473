//! Several biomes in one field.

use crate::wood::*;
use fyrox::{
    core::{algebra::Vector2, pool::Handle},
    scene::{node::Node, terrain::Terrain},
};
use fyrox_grass::{
    AreaEffect, Biome, BiomeId, BiomeLayer, BiomeResource, BrushTool, GrassArea, GrassField,
    MinMax, PaintEdit, Species, Stroke,
};
use grass_lab::{props, testing::*, Studio};

const DENSITY: f32 = 40.0;

fn grass(name: &str) -> Species {
    let mut species = Species::named(name);
    *species.density = DENSITY;
    species
}

fn add_layers(field: &mut GrassField) {
    field
        .biome_layers
        .extend(["Marsh", "Steppe"].map(|name| BiomeLayer::new(name, vec![grass("Grass")])));
}

/// Grass of one name and density in the base, a marsh and a steppe, on a terrain that rises toward +X.
fn land() -> (Studio, Handle<Node>) {
    let mut studio = Studio::empty();
    let terrain = props::terrain(studio.graph(), 20.0, 32);
    props::sculpt(&mut studio.graph()[terrain], |x, _| 0.2 * x);
    let mut field = field(20.0, 0);
    (*field.surfaces, **field.species) = (vec![terrain.to_base()], vec![grass("Grass")]);
    add_layers(&mut field);
    let node = studio.add(at(0.0, 0.0, 0.0), field);
    studio.graph()[node].set_name("Field");
    (studio, node)
}

/// Paints a band 16 m wide along Z.
fn paint(field: &mut GrassField, biome: BiomeId, tool: BrushTool, x: f32) -> PaintEdit {
    let mut stroke = Stroke::begin(field, hard(tool, 16.0))
        .unwrap()
        .of_biome(biome, &field.biome_layers)
        .unwrap();
    [-30.0, 30.0].into_iter().for_each(|z| stroke.move_to(field, Vector2::new(x, z)).unwrap());
    stroke.finish(field)
}

/// For each metre of X from -20, the shares of the base, the marsh and the steppe. Checks that they add up.
fn shares(studio: &mut Studio, node: Handle<Node>) -> Vec<[f32; 3]> {
    let ids = [BiomeId::BASE, BiomeId::of_name("Marsh"), BiomeId::of_name("Steppe")]
        .map(|it| grass("Grass").in_biome(it).id());
    let mut shares = vec![[0.0; 3]; 40];
    for blade in studio.blades(node) {
        shares[((blade.root.x + 20.0) as usize).min(39)]
            [ids.iter().position(|it| *it == blade.species).unwrap()] += 1.0 / (40.0 * DENSITY);
        assert!(blade.height >= 0.299, "a seam shortens no plant");
    }
    assert!(shares.iter().all(|it| (it.iter().sum::<f32>() - 1.0).abs() < 0.06), "{shares:?}");
    shares
}

/// A letter for each metre: the biome that has nearly all of it, or a dash.
fn map(studio: &mut Studio, node: Handle<Node>) -> String {
    shares(studio, node)
        .iter()
        .map(|it| it.iter().position(|it| *it > 0.94).map_or('-', |it| ['b', 'M', 'S'][it]))
        .collect()
}

#[test]
fn painted_biomes_blend_over_the_width_that_is_set_and_undo_and_save_as_paint_does() {
    in_own_project(|| {
        let (mut studio, node) = land();
        let unpainted = studio.field(node).clone();
        assert_eq!(map(&mut studio, node), "b".repeat(40));
        let mut edits = [("Steppe", 4.0), ("Marsh", -6.0)].map(|(name, x)| {
            paint(studio.field(node), BiomeId::of_name(name), BrushTool::Paint, x)
        });
        assert_eq!(map(&mut studio, node), "bbbb----MMMMMMMMMMMM----SSSSSS----bbbbbb");
        *studio.field(node).biome_blend = 8.0;
        let wide = map(&mut studio, node);
        assert!(
            wide[3..9].chars().chain(wide[18..26].chars()).all(|it| it == '-')
                && &wide[10..18] == "MMMMMMMM",
            "{wide}"
        );
        *studio.field(node).biome_blend = 4.0;

        let blades = studio.blades(node);
        save(studio.scene_mut(), "data/level.rgs");
        edits.iter_mut().rev().for_each(|it| it.swap(studio.field(node)));
        assert!(
            studio.field(node).species_paint == unpainted.species_paint
                && *studio.field(node).span == 20.0
        );
        studio.show(studio.load("data/level.rgs".as_ref()).unwrap());
        assert!(studio.blades(studio.named("Field")) == blades);
    });
}

#[test]
fn a_biome_takes_heights_a_terrain_layer_and_an_area_and_paint_wins_over_those() {
    let (mut studio, node) = land();
    studio.field(node).biome_layers[0].altitude = Some(MinMax::new(-100.0, -2.0));
    studio.field(node).biome_layers[1].altitude = Some(MinMax::new(-2.0, 0.0));
    assert_eq!(map(&mut studio, node), "MMMMMMMM----SSSSSS----bbbbbbbbbbbbbbbbbb");
    assert!(
        shares(&mut studio, node)[..16].iter().all(|it| it[0] < 0.01),
        "the base shows in no seam"
    );

    let (terrain, layer) = (studio.named("Terrain"), &mut studio.field(node).biome_layers[1]);
    (layer.altitude, layer.terrain_layers) = (None, vec![1]);
    for chunk in studio.graph()[terrain].cast::<Terrain>().unwrap().chunks_ref() {
        chunk.layer_masks[1].data_ref().modify().data_mut().fill(if chunk.grid_position().x == 0 {
            255
        } else {
            0
        });
    }
    assert_eq!(map(&mut studio, node), "MMMMMMMM----bbbbbb----SSSSSSSSSSSSSSSSSS");

    let mut area = GrassArea::default();
    (*area.effect, *area.size, *area.biome) =
        (AreaEffect::Adjust, at(8.0, 50.0, 60.0), "Marsh".into());
    let area = studio.add(at(0.0, 0.0, 0.0), area);
    studio.settle();
    studio.place(area, at(10.0, 0.0, 0.0));
    assert_eq!(map(&mut studio, node), "MMMMMMMM----bbbbbb----SS----MMMM----SSSS");

    paint(studio.field(node), BiomeId::BASE, BrushTool::Paint, -13.0);
    assert!(map(&mut studio, node).starts_with(&"b".repeat(18)));
    paint(studio.field(node), BiomeId::BASE, BrushTool::Erase, -13.0);
    assert!(map(&mut studio, node).starts_with("MMMMMMMM-"));
}

#[test]
fn a_layer_that_keeps_trees_changes_the_ground_cover_alone() {
    let (mut studio, node) = grow_wood(20.0, &[("Oak", "density: 0.02, mesh: (clearing: 0)")]);
    studio.field(node).species.push(grass("Grass"));
    add_layers(studio.field(node));
    let oaks = standing(&mut studio);
    paint(studio.field(node), BiomeId::of_name("Marsh"), BrushTool::Paint, 0.0);
    let left = standing(&mut studio);
    assert!(left.len() < oaks.len() && left.iter().all(|it| it.root.x.abs() > 6.0));
    let why = studio.grass().field(node).unwrap().why_bare(oaks[0].id.species(), at(0.0, 0.0, 0.0));
    assert_eq!(why, Some("another biome has this ground"));

    studio.field(node).biome_layers[0].keeps_trees = true;
    assert_eq!(standing(&mut studio), oaks);
    let in_marsh: Vec<_> = studio
        .blades(node)
        .into_iter()
        .filter(|it| it.root.x.abs() < 5.0 && it.species != oaks[0].id.species())
        .collect();
    let marsh_grass = studio.field(node).biome_layers[0].all_species()[0].id();
    assert!(in_marsh.len() > 10_000 && in_marsh.iter().all(|it| it.species == marsh_grass));
}

#[test]
fn a_shared_biome_changes_wherever_it_is_painted_and_a_row_runs_through_it() {
    let (mut studio, node) = grow_wood(20.0, &[("Birch", "density: 0")]);
    let file = BiomeResource::new_embedded(Biome::new(vec![grass("Reed")]));
    let mut layer = BiomeLayer::new("Marsh", Vec::new());
    layer.biome = Some(file.clone());
    studio.field(node).biome_layers.push(layer);
    for x in [-14.0, 14.0] {
        paint(studio.field(node), BiomeId::of_name("Marsh"), BrushTool::Paint, x);
    }
    let name_at = |studio: &Studio, x: f32| studio.grass().sample(at(x, 0.0, 9.0)).density;
    studio.add(at(0.0, 0.0, 0.0), row_of("Birch", 18.0));
    assert_eq!(standing(&mut studio).len(), 19);
    let before = [-14.0, 0.0, 14.0].map(|x| name_at(&studio, x));
    assert!(before[0] > 0.0 && before[1] == 0.0 && before[2] > 0.0);
    *file.data_ref() = Biome::new(Vec::new());
    studio.settle();
    assert_eq!([-14.0, 14.0].map(|x| name_at(&studio, x)), [0.0; 2]);
}

#[test]
fn a_repeated_name_or_bad_heights_get_a_message_and_the_rest_grows() {
    let (mut studio, node) = land();
    studio.field(node).biome_layers[0].altitude = Some(MinMax::new(f32::NAN, 3.0));
    studio.field(node).biome_layers[1].name = "Marsh ".into();
    assert_eq!(map(&mut studio, node), "b".repeat(40));
    let warnings = studio.warnings(node);
    assert!(
        warnings.contains("an earlier one has that name") && warnings.contains("NaN to 3"),
        "{warnings}"
    );
}
