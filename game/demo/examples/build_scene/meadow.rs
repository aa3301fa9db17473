//! The main level.

use crate::{
    cast, land, plants,
    props::{placed, Props},
    Outcome,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::algebra::Vector3,
    graph::SceneGraph,
    scene::{graph::Graph, pivot::PivotBuilder},
};
use fyrox_grass::{GrassAtmosphere, GrassWind, WindZoneKind};
use grass_demo::{Crowd, Wanderer};

pub fn build(graph: &mut Graph, resources: &ResourceManager) -> Outcome {
    let terrain = land::add_terrain(graph, resources);
    let props = &mut Props::new(resources);
    plants::add_meadow(graph, resources, terrain)?;
    let hills = land::add_hills(graph, resources);
    plants::add_hills(graph, resources, hills)?;
    let mut air = GrassAtmosphere::default();
    (*air.visibility, *air.mist, *air.cloud_size) = (16_000.0, 0.01, 160.0);
    PivotBuilder::new(placed("Atmosphere", Vector3::zeros()).with_script(air)).build(graph);

    let player = cast::add_player(graph, props, land::on_ground(2.2, -3.0), [0.2, -0.12]);
    cast::add_guard(graph, props, land::on_ground(land::path_x(5.0), 5.0), player);
    let centre = land::on_ground(0.0, 16.0);
    let crowd =
        PivotBuilder::new(placed("Crowd", centre).with_script(Crowd::default())).build(graph);
    for (x, z, coat) in [
        (-3.5, 6.0, 0x3A6FC4),
        (6.0, 7.0, 0xE2A52E),
        (9.0, 16.0, 0x8E56B8),
        (-9.0, 15.0, 0xE8E2D2),
        (1.0, 24.0, 0x2FA39A),
    ] {
        let wanderer =
            cast::add_actor(graph, props, "Wanderer", land::on_ground(x, z) - centre, coat);
        graph[wanderer].add_script(Wanderer::default());
        graph.link_nodes(wanderer, crowd);
    }

    let mut whirl = GrassWind::default();
    (*whirl.zone.kind, *whirl.zone.radius, *whirl.zone.lean) = (WindZoneKind::Swirl, 3.5, 68.0);
    PivotBuilder::new(
        placed("Whirlwind", land::on_ground(-9.0, 0.0))
            .with_script(whirl)
            .with_script(Wanderer::default()),
    )
    .build(graph);
    Ok(())
}
