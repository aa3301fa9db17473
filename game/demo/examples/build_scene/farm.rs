//! Tilled ground in a clearing, with trees to fell round it.

use crate::{
    cast,
    props::{placed, Props},
    Outcome,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::algebra::Vector3,
    scene::{graph::Graph, pivot::PivotBuilder},
};
use fyrox_grass::{AreaEffect, GrassArea, GrassPreset, PlantPlacement, Species};
use grass_demo::Farmer;

/// A night is 28,800 s.
const SPECIES: &str = r##"(count: 0, span: 42, species: [
    (name: "Grass", density: 170, height: (0.18, 0.42), cutting: (regrow_time: 20000), community: (edge_height: 0.5)),
    (name: "Daisy", density: 3, shape: Cards, texture: "Grass Daisy", texture_columns: 2, width: (0.2, 0.3),
        height: (0.3, 0.45), cutting: (regrow_time: 20000), community: (clustering: 0.7, cluster_size: 2)),
    (name: "Wheat", density: 30, shape: Cards, texture: "Grass Wheat", texture_columns: 2, width: (0.3, 0.5),
        height: (0.85, 1.1), growth: (clumping: 0.2, align_to_normal: 0), response: (wind: 0.55, push: 1.3),
        colors: (tip: "#DDB968", patch: "#E8CE80", variation: 0.5, translucency: 0.4),
        cutting: (stubble: 0.1, regrows: false, clippings: 1), farming: (is_wild: false, ripen_time: 86400, seedling_size: 0.2)),
    (name: "Berry", shape: Mesh, model: "Grass Bush Model", height: (1, 1.3),
        cutting: (regrow_time: 50000), farming: (is_wild: false, ripen_time: 57600, seedling_size: 0.3)),
    (name: "Oak", density: 0.008, spacing: 8, shape: Mesh, model: "Grass Oak Model", stump: "Grass Stump Model",
        farming: (returns: true, return_time: 28000, ripen_time: 144000)),
    (name: "Birch", density: 0.02, spacing: 4, shape: Mesh, model: "Grass Birch Model", stump: "Grass Stump Model",
        farming: (returns: true, return_time: 28000, ripen_time: 86400)),
])"##;

pub fn build(graph: &mut Graph, resources: &ResourceManager) -> Outcome {
    let props = &mut Props::new(resources);
    let mut field = GrassPreset::from_ron(SPECIES)?.to_field(resources)?;
    *field.surfaces = vec![props.add_lawn(graph, 60.0)];
    for (name, x, z, height) in [("Oak", 7.5, 6.0, 8.0), ("Birch", -6.5, 3.0, 8.5)] {
        field
            .plants
            .place(Species::named(name).id(), PlantPlacement::new([x, z].into(), height))?;
    }
    let field = PivotBuilder::new(placed("Farm", Vector3::zeros()).with_script(field)).build(graph);

    let mut clearing = GrassArea::path([Vector3::z() * -2.0, Vector3::z() * 6.0], 24.0);
    (*clearing.effect, *clearing.species) = (AreaEffect::Clear, vec!["Oak".into(), "Birch".into()]);
    let corners =
        [[-4.2, -0.2], [4.2, -0.2], [4.2, 8.2], [-4.2, 8.2]].map(|[x, z]| Vector3::new(x, 0.0, z));
    for (name, area) in [("Clearing", clearing), ("Tilled", GrassArea::polygon(corners))] {
        PivotBuilder::new(placed(name, Vector3::zeros()).with_script(area)).build(graph);
    }
    props.add_furrows(graph, Vector3::new(0.0, 0.0, 4.0), 4.2);

    let player = cast::add_player(graph, props, Vector3::new(1.0, 0.0, -1.0), [0.3, 0.0]);
    let mut farmer = Farmer::default();
    *farmer.field = field.to_base();
    graph[player].add_script(farmer);
    Ok(())
}
