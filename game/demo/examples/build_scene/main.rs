//! Builds the demo's levels in code, and writes them over those in `data`.
//!
//! Run it from the project's folder: `cargo run --release -p grass-demo --example build_scene`.

mod bush;
mod cast;
mod land;
mod meadow;
mod plants;
mod platformer;
mod props;
mod squish;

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
use grass_demo::Daylight;
use props::placed;
use std::error::Error;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let mut engine = Executor::new(None);
    engine.add_plugin(GrassPlugin::default());
    let resources = &engine.resource_manager;
    resources.update_or_load_registry();

    for (path, build) in grass_demo::SCENES.into_iter().zip([meadow::build, squish::build]) {
        let mut scene = Scene::new();
        add_sun(&mut scene.graph);
        Daylight::Noon.light(&mut scene, block_on(Daylight::Noon.sky(resources)));
        let graph = &mut scene.graph;
        PivotBuilder::new(placed("Wind", Vector3::y() * 10.0).with_script(GrassWind::default()))
            .build(graph);
        build(graph, resources)?;
        save(scene, path)?;
    }
    save(platformer::build(resources)?, grass_demo::SCENES[2])?;
    resources.update_or_load_registry();
    Ok(())
}

fn save(mut scene: Scene, path: &str) -> Outcome {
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
