//! Builds the demo's levels in code, and writes them over those in `data`.
//!
//! Run it from the project's folder: `cargo run --release -p grass-demo --example build_scene`.

mod bush;
mod cast;
mod farm;
mod land;
mod meadow;
mod planet;
mod plants;
mod platformer;
mod props;
mod squish;
mod top_down;

use fyrox::{
    core::{algebra::Vector3, futures::executor::block_on, visitor::Visitor},
    engine::executor::Executor,
    scene::{
        graph::Graph,
        light::{
            directional::{CsmOptions, DirectionalLightBuilder, FrustumSplitOptions},
            BaseLightBuilder,
        },
        pivot::PivotBuilder,
        Scene,
    },
};
use fyrox_grass::{GrassPlugin, GrassWind};
use grass_demo::{Daylight, SCENES};
use props::placed;
use std::{env, error::Error};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let mut engine = Executor::new(None);
    engine.add_plugin(GrassPlugin::default());
    let resources = &engine.resource_manager;
    resources.update_or_load_registry();

    // Names of scenes on the command line choose among them.
    let is_wanted = |path: &str| {
        env::args().len() == 1 || env::args().skip(1).any(|name| path == format!("data/{name}.rgs"))
    };
    let in_3d = [0, 1, 3, 5].map(|at| SCENES[at]).into_iter().zip([
        meadow::build,
        squish::build,
        planet::build,
        farm::build,
    ]);
    for (path, build) in in_3d.filter(|it| is_wanted(it.0)) {
        let mut scene = Scene::new();
        add_sun(&mut scene.graph);
        Daylight::Noon.light(&mut scene, block_on(Daylight::Noon.sky(resources)));
        let graph = &mut scene.graph;
        PivotBuilder::new(placed("Wind", Vector3::y() * 10.0).with_script(GrassWind::default()))
            .build(graph);
        build(graph, resources)?;
        if path == SCENES[3] {
            scene.set_skybox(planet::sky(resources));
        }
        save(scene, path)?;
    }
    for (path, build) in [SCENES[2], SCENES[4]]
        .into_iter()
        .zip([platformer::build, top_down::build])
        .filter(|it| is_wanted(it.0))
    {
        save(build(resources)?, path)?;
    }
    resources.update_or_load_registry();
    Ok(())
}

fn save(mut scene: Scene, path: &str) -> Outcome {
    GrassPlugin::guard(&mut scene.graph);
    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor)?;
    Ok(visitor.save_ascii_to_file(path)?)
}

fn add_sun(graph: &mut Graph) {
    let light =
        BaseLightBuilder::new(placed("Sun", Vector3::y() * 20.0)).with_scatter_enabled(false);
    let mut shadows = CsmOptions::default();
    shadows.split_options = FrustumSplitOptions::Absolute { far_planes: [8.0, 28.0, 110.0] };
    DirectionalLightBuilder::new(light).with_csm_options(shadows).build(graph);
}
