//! A little planet, with a meadow, trees, a path round its middle and a mossy boulder.

use crate::{
    cast,
    plants::preset_field,
    props::{placed, Props},
    Outcome,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::{algebra::Vector3, futures::executor::block_on},
    graph::SceneGraph,
    resource::texture::Texture,
    scene::{
        graph::Graph,
        pivot::PivotBuilder,
        skybox::{SkyBox, SkyBoxBuilder},
    },
};
use fyrox_grass::{
    GrassArea, GrassField, GrassPreset, GrassProjection, GrowDirection, MinMax, RowLayout, Species,
};
use grass_demo::{FollowCamera, Treadmill};
use std::f32::consts::TAU;

const RADIUS: f32 = 9.0;

fn species_of(biome: &str, resources: &ResourceManager) -> Outcome<Vec<Species>> {
    let (_, preset) =
        GrassPreset::built_in_biomes().find(|it| it.0 == biome).ok_or("no such biome")?;
    Ok(preset.species(resources)?)
}

/// The top of the usual sky on every side, since there is no land below.
pub fn sky(resources: &ResourceManager) -> Option<SkyBox> {
    let [left, right, top, bottom, front, back] =
        [(); 6].map(|()| block_on(resources.request::<Texture>("data/sky/top.jpg")).ok());
    SkyBoxBuilder { left, right, top, bottom, front, back }.build().ok()
}

pub fn build(graph: &mut Graph, resources: &ResourceManager) -> Outcome {
    let props = &mut Props::new(resources);
    let planet = props.add_globe(graph, RADIUS);
    let rock = props.add_boulder(graph, planet, Vector3::new(3.2, 8.5, -1.6), 1.0);

    let mut species = species_of("Wildflower meadow", resources)?;
    let mut birch = species_of("Wood", resources)?
        .into_iter()
        .find(|it| *it.name == "Birch")
        .ok_or("no birch")?;
    (*birch.density, *birch.height, *birch.mesh.own_size) = (0.0, MinMax::new(3.0, 4.5), false);
    // Much of a small planet is seen from straight above, where upright blades cover little.
    *species[0].density *= 2.0;
    species.push(birch);
    let mut meadow = GrassField::default();
    meadow.set_all_species(species);
    (*meadow.surfaces, *meadow.rules.keep_clear) = (vec![planet], vec![rock]);
    (*meadow.placement.projection, *meadow.placement.grows) =
        (GrassProjection::Surface, GrowDirection::FromCentre);
    graph[planet].add_script(meadow);

    let mut moss = preset_field("Moss", 1.0, resources)?;
    *moss.surfaces = vec![rock];
    moss.cover_all_sides();
    (*moss.growth.patchiness, *moss.growth.patch_size) = (0.4, 0.9);
    graph[rock].add_script(moss);

    let point = |step: u8| {
        let angle = f32::from(step) / 12.0 * TAU;
        Vector3::new(0.16 * (3.0 * angle).sin(), angle.cos(), angle.sin()).normalize() * RADIUS
    };
    let mut path = GrassArea::path((0..12).map(point), 0.9);
    (*path.is_loop, *path.row.layout, *path.row.species) = (true, RowLayout::Edge, "Birch".into());
    (*path.row.spacing, *path.row.offset, *path.row.jitter) = (7.0, 1.6, 0.8);
    *path.fields = vec![planet];
    let path = PivotBuilder::new(placed("Path", Vector3::zeros()).with_script(path)).build(graph);
    graph.link_nodes(path, planet);

    let player = cast::add_player(graph, props, Vector3::zeros(), [0.38, -0.1]);
    graph[planet].add_script(Treadmill { walker: player.into() });
    let cameras =
        graph.pair_iter_mut().flat_map(|(_, node)| node.try_get_scripts_mut::<FollowCamera>());
    cameras.for_each(|camera| (*camera.distance, *camera.height) = (11.0, -0.6));
    Ok(())
}
