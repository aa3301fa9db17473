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
    asset::manager::ResourceManager,
    core::{
        algebra::{UnitQuaternion, Vector3},
        color::Color,
        futures::executor::block_on,
        visitor::Visitor,
    },
    engine::executor::Executor,
    resource::texture::Texture,
    scene::{
        graph::Graph,
        light::{
            directional::{CsmOptions, DirectionalLightBuilder, FrustumSplitOptions},
            BaseLightBuilder,
        },
        pivot::PivotBuilder,
        skybox::{SkyBox, SkyBoxBuilder},
        Scene,
    },
};
use fyrox_grass::{GrassPlugin, GrassWind};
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
        scene.set_skybox(Some(sky(resources)?));
        let graph = &mut scene.graph;
        add_sun(graph);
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

fn sky(resources: &ResourceManager) -> Outcome<SkyBox> {
    let [left, right, top, bottom, front, back] =
        ["left", "right", "top", "bottom", "front", "back"].map(|face| {
            block_on(resources.request::<Texture>(format!("data/sky/{face}.jpg"))).ok()
        });
    Ok(SkyBoxBuilder { left, right, top, bottom, front, back }.build()?)
}

fn add_sun(graph: &mut Graph) {
    let light = BaseLightBuilder::new(placed("Sun", Vector3::y() * 20.0))
        .with_color(Color::opaque(255, 236, 200))
        .with_intensity(2.6)
        .with_scatter_enabled(false);
    let mut shadows = CsmOptions::default();
    shadows.split_options = FrustumSplitOptions::Absolute { far_planes: [8.0, 28.0, 110.0] };
    let sun = DirectionalLightBuilder::new(light).with_csm_options(shadows).build(graph);
    let rotation = UnitQuaternion::rotation_between(&Vector3::y(), &Vector3::new(0.75, 0.68, 0.12));
    graph[sun].local_transform_mut().set_rotation(rotation.unwrap_or_default());
}
