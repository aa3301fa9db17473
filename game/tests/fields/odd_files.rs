//! No file leaves a load pending, and no program without the plugin opens a level.

use fyrox::{
    asset::{manager::ResourceManager, state::ResourceState},
    core::futures::executor::block_on,
    graph::SceneGraph,
    resource::{
        model::{Model, ModelResourceExtension},
        texture::loader::TextureLoader,
    },
    scene::Scene,
};
use fyrox_grass::{GrassActor, GrassPlugin};
use grass_lab::{props, testing::*, Studio};
use std::{
    fs, thread,
    time::{Duration, Instant},
};

fn error_of(path: &str, resources: &ResourceManager) -> String {
    let (model, start) = (resources.request_untyped(path), Instant::now());
    while model.is_loading() {
        assert!(start.elapsed() < Duration::from_secs(60), "{path} stays pending");
        thread::sleep(Duration::from_millis(1));
    }
    let header = model.lock();
    match &header.state {
        ResourceState::LoadError { path, error } => format!("{} {error}", path.display()),
        _ => String::new(),
    }
}

#[test]
fn a_file_that_would_crash_or_hang_the_engines_loader_gets_an_error_with_its_name_and_the_cause() {
    in_own_project(|| {
        let gltf =
            |rest: &str| format!(r#"{{"asset": {{"version": "2.0"}}, {rest}}}"#).into_bytes();
        let view = r#""buffers": [{"byteLength": 3, "uri": "data:application/octet-stream;base64,AAAA"}],
            "bufferViews": [{"buffer": 0, "byteLength": 900}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}]"#;
        let files = [
            ("empty.fbx", Vec::new(), "is empty"),
            ("short.FBX", b"Kaydara".to_vec(), "damaged"),
            ("braces.fbx", b"; a text file of some length\n}}}\n".to_vec(), "damaged"),
            ("empty.glb", Vec::new(), "is empty"),
            ("cut.glb", b"glTF\x02\0\0\0\x04\0\0\0".to_vec(), "cut short"),
            (
                "loop.gltf",
                gltf(r#""nodes": [{"children": [1]}, {"children": [0]}]"#),
                "its own ancestor",
            ),
            ("view.gltf", gltf(view), "damaged"),
        ];

        files.iter().for_each(|(name, bytes, _)| fs::write(format!("data/{name}"), bytes).unwrap());
        let (studio, log) = (Studio::empty(), Warnings::listen());
        let resources = &studio.engine.resource_manager;
        for (name, _, cause) in files {
            let error = error_of(&format!("data/{name}"), resources);
            assert!(error.contains(name) && error.contains(cause), "{name}: {error}");
            assert_eq!(log.about(name).len(), 1, "{name}");
        }
        assert_eq!(resources.state().count_pending_resources(), 0);
        assert!(resources.state().loaders.lock().find::<TextureLoader>().is_some());
    });
}

#[test]
fn a_program_without_the_plugin_refuses_what_a_game_or_a_tool_has_saved() {
    in_own_project(|| {
        let (mut studio, mut scene) = (Studio::empty(), Scene::new());
        props::scripted(&mut scene.graph, "Player", at(0.0, 0.0, 0.0), GrassActor::default());
        save(&mut scene, "data/unguarded.rgs");
        (0..2).for_each(|_| GrassPlugin::guard(&mut scene.graph));
        save(&mut scene, "data/tool.rgs");
        save(&mut studio.load("data/tool.rgs".as_ref()).unwrap(), "data/resaved.rgs");
        studio.reopen("data/unguarded.rgs");
        save(studio.scene_mut(), "data/game.rgs");
        let opens = ["unguarded", "tool", "resaved", "game"]
            .map(|it| opens_without_the_plugin(&studio.engine, &format!("data/{it}.rgs")));
        assert_eq!(opens, [true, false, false, false]);

        // Guards do not pile up in a level, or show in its tree.
        let prefab =
            block_on(studio.engine.resource_manager.request::<Model>("data/tool.rgs")).unwrap();
        studio.reopen("data/resaved.rgs");
        (0..3).for_each(|_| _ = prefab.instantiate(studio.scene_mut()));
        studio.settle();
        let graph = studio.graph();
        assert_eq!((graph.node_count(), graph.traverse_handle_iter(graph.root()).count()), (9, 8));
    });
}
