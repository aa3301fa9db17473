//! Fields of the built-in trees and bushes, and what tests ask of them.

use fyrox::{
    core::{
        algebra::{UnitQuaternion, Vector3},
        futures::executor::block_on,
        pool::Handle,
    },
    graph::SceneGraph,
    resource::model::{Model, ModelResourceExtension},
    scene::{graph::physics::RayCastOptions, node::Node, Scene},
};
use fyrox_grass::{GrassArea, GrassField, GrassPreset, ModelPlant, RowLayout};
use grass_lab::{testing::*, Studio};
use std::sync::atomic::{AtomicU32, Ordering};

/// Each species is its name, which is also that of its model, and more of its keys.
pub fn wood_of(studio: &Studio, span: f32, species: &[(&str, &str)]) -> GrassField {
    let entry = |(name, keys): &(&str, &str)| {
        format!(r#"(name: "{name}", shape: Mesh, model: "Grass {name} Model", {keys}),"#)
    };
    let text = format!(
        "(count: 0, span: {span}, species: [{}])",
        species.iter().map(entry).collect::<String>()
    );
    GrassPreset::from_ron(&text).unwrap().to_field(&studio.engine.resource_manager).unwrap()
}

pub fn grow_wood(span: f32, species: &[(&str, &str)]) -> (Studio, Handle<Node>) {
    let mut studio = Studio::empty();
    let field = wood_of(&studio, span, species);
    let node = studio.add(at(0.0, 0.0, 0.0), field);
    (studio, node)
}

/// One line of a species along the X axis, 2 m apart.
pub fn row_of(species: &str, half_length: f32) -> GrassArea {
    let mut road = GrassArea::path([at(-half_length, 0.0, 0.0), at(half_length, 0.0, 0.0)], 0.5);
    (*road.row.layout, *road.row.species) = (RowLayout::Lines, species.into());
    (*road.row.spacing, *road.row.jitter) = (2.0, 0.0);
    road
}

/// Every model plant after the edits so far, in order of their ids.
pub fn standing(studio: &mut Studio) -> Vec<ModelPlant> {
    studio.settle();
    let mut plants = studio.grass().plants_near(Vector3::zeros(), 256.0).unwrap();
    plants.sort_by_key(|it| (it.field, it.id));
    plants
}

pub fn nearest_to(studio: &Studio, point: Vector3<f32>) -> ModelPlant {
    studio.grass().plants_near(point, 100.0).unwrap().remove(0)
}

pub fn turn(degrees: f32) -> UnitQuaternion<f32> {
    UnitQuaternion::from_axis_angle(&Vector3::y_axis(), degrees.to_radians())
}

/// Whether a ray from a point meets a collider within the radius of the thickest trunk.
pub fn is_solid_at(studio: &Studio, point: Vector3<f32>) -> bool {
    let mut hits = Vec::new();
    let ray = RayCastOptions {
        ray_origin: point.into(),
        ray_direction: Vector3::x(),
        max_len: 0.5,
        groups: Default::default(),
        sort_results: false,
    };
    studio.scene().graph.physics.cast_ray(ray, &mut hits);
    !hits.is_empty()
}

pub fn is_solid(studio: &Studio, plant: &ModelPlant) -> bool {
    is_solid_at(studio, plant.root + plant.rotation * Vector3::y())
}

/// Saves a node as a prefab, as the editor does, and shows a new scene with an instance at each place and turn.
pub fn place_as_prefab(studio: &mut Studio, root: Handle<Node>, places: &[(Vector3<f32>, f32)]) {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let (mut prefab, path) =
        (Scene::new(), format!("data/prefab_{}.rgs", COUNT.fetch_add(1, Ordering::Relaxed)));
    studio.graph().copy_node(
        root,
        &mut prefab.graph,
        false,
        &mut |_, _| true,
        &mut |_, _| (),
        &mut |_, _, _| (),
    );
    save(&mut prefab, &path);
    let (model, mut level) =
        (block_on(studio.engine.resource_manager.request::<Model>(&path)).unwrap(), Scene::new());
    for (position, degrees) in places {
        model
            .begin_instantiation(&mut level)
            .with_position(*position)
            .with_rotation(turn(*degrees))
            .finish();
    }
    studio.show(level);
    studio.settle();
}

pub fn set_enabled(studio: &mut Studio, node: Handle<Node>, is_enabled: bool) {
    studio.graph()[node].set_enabled(is_enabled);
    studio.settle();
}

pub fn save_and_reopen(studio: &mut Studio) {
    let folder = tempfile::tempdir().unwrap();
    save(studio.scene_mut(), folder.path().join("game.rgs"));
    studio.reopen(folder.path().join("game.rgs"));
}

/// Adds a child, and leaves its local transform as it is.
pub fn link(studio: &mut Studio, child: Handle<Node>, parent: Handle<Node>) {
    studio.graph().link_nodes(child, parent);
}
