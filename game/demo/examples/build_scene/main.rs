//! Builds the demo's level in code, and writes it over `data/scene.rgs`.
//!
//! Run it from the project's folder: `cargo run --release -p grass-demo --example build_scene`.

mod land;
mod plants;
mod props;

use fyrox::{
    asset::manager::ResourceManager,
    core::{
        algebra::{UnitQuaternion, Vector3},
        color::Color,
        futures::executor::block_on,
        pool::Handle,
        visitor::Visitor,
    },
    engine::executor::Executor,
    graph::SceneGraph,
    resource::texture::Texture,
    scene::{
        camera::CameraBuilder,
        graph::Graph,
        light::{
            directional::{CsmOptions, DirectionalLightBuilder, FrustumSplitOptions},
            BaseLightBuilder,
        },
        node::Node,
        pivot::PivotBuilder,
        skybox::{SkyBox, SkyBoxBuilder},
        Scene,
    },
};
use fyrox_grass::{GrassActor, GrassPlugin, GrassWind};
use grass_demo::{FollowCamera, Player, Wanderer};
use props::{placed, Props};
use std::error::Error;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let mut engine = Executor::new(None);
    engine.add_plugin(GrassPlugin::default());
    let resources = &engine.resource_manager;
    resources.update_or_load_registry();

    let mut scene = Scene::new();
    scene.set_skybox(Some(sky(resources)?));
    let graph = &mut scene.graph;
    add_sun(graph);
    PivotBuilder::new(placed("Wind", Vector3::y() * 10.0).with_script(GrassWind::default()))
        .build(graph);
    let terrain = land::add_terrain(graph, resources);
    let mut props = Props::default();
    let scenery = props.add_scenery(graph);
    plants::add_fields(graph, resources, terrain, scenery)?;
    add_characters(graph, &mut props);

    let mut visitor = Visitor::new();
    scene.save("Scene", &mut visitor)?;
    visitor.save_ascii_to_file(grass_demo::SCENE)?;
    resources.update_or_load_registry();
    Ok(())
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

fn add_characters(graph: &mut Graph, props: &mut Props) {
    let mut character =
        |graph: &mut Graph, name: &str, x: f32, z: f32, coat: Color| -> Handle<Node> {
            let node = props.add_character(graph, name, land::on_ground(x, z), coat);
            graph[node].add_script(GrassActor::default());
            node
        };
    let player = character(graph, "Player", 2.2, -3.0, Color::opaque(206, 62, 44));
    let others = [
        (-3.5, 6.0, 0x3A6FC4),
        (6.0, 7.0, 0xE2A52E),
        (9.0, 16.0, 0x8E56B8),
        (-9.0, 15.0, 0xE8E2D2),
        (1.0, 24.0, 0x2FA39A),
    ];
    for (x, z, coat) in others {
        let [_, r, g, b] = u32::to_be_bytes(coat);
        let wanderer = character(graph, "Wanderer", x, z, Color::opaque(r, g, b));
        graph[wanderer].add_script(Wanderer::default());
    }

    let mut follow = FollowCamera::default();
    *follow.target = player;
    let rotation = UnitQuaternion::from_euler_angles(0.2, -0.12, 0.0);
    let eye = land::on_ground(2.2, -3.0) + Vector3::y() * *follow.height
        - rotation * Vector3::z() * *follow.distance;
    let camera = CameraBuilder::new(placed("Camera", eye).with_script(follow))
        .with_fov(60f32.to_radians())
        .with_z_near(0.1)
        .with_z_far(1000.0)
        .build(graph);
    graph[camera].local_transform_mut().set_rotation(rotation);
    let mut controls = Player::default();
    *controls.camera = camera.to_base();
    graph.node_mut(player).add_script(controls);
}
