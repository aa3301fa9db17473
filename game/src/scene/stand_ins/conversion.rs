//! Turns plants into ordinary nodes and back, for tools.

use super::spawn::spawn;
use crate::{
    engine::{original_in, Nodes},
    error::GrassError,
    field::ModelPlant,
    scene::GrassScene,
    settings::Species,
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    fxhash::FxHashMap,
    scene::{collider::BitMask, graph::Graph, mesh::Mesh, node::Node, Scene},
};
use fyrox_grass_core::math::Vec3;

/// A plant as an instance of its model shows it, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NodePlant {
    /// Where its stem starts.
    pub root: Vec3,
    /// Its model's Z axis.
    pub ahead: Vec3,
    /// In metres.
    pub height: f32,
    /// Which of its model's plants it is, from 0.
    pub variant: u32,
}

/// Adds an instance of a plant's model to the scene, which shows just that plant where it stands. The engine draws
/// it, and the plant is left as it is. `None` if the plant is gone.
pub fn nodes_of_plant(scene: &mut Scene, plant: &ModelPlant) -> Option<Handle<Node>> {
    let (resting, model, resource) = {
        let runtime = GrassScene::find(&scene.graph)?.runtime();
        let field = runtime.fields.get(plant.field)?;
        let (model, resource) = field.model_of(plant.id.species)?;
        (field.resting_plant(plant.id)?, model.clone(), resource.clone())
    };
    let (top, binding) = spawn(scene, &resource, &resting, (&model, &resource), plant.scale);
    binding?.share_parts(&mut scene.graph, false);
    for node in scene.graph.subtree(top) {
        if *scene.graph[node].render_mask == BitMask::none() {
            scene.graph[node].render_mask.mark_modified();
        }
    }
    Some(top)
}

/// The plants that each of some instances of a species' model shows. Fails if that model cannot be read.
pub fn plants_of_node(
    graph: &Graph,
    instances: &[Handle<Node>],
    species: &Species,
) -> Result<Vec<Vec<NodePlant>>, GrassError> {
    let (model, resource) = species.read_model()?;
    let plants_of = |top: &Handle<Node>| {
        let mut plants = Vec::new();
        let is_shown = |it: &&Node| {
            it.global_visibility() && it.is_globally_enabled() && *it.render_mask != BitMask::none()
        };
        let shown = graph.subtree(*top).into_iter().map(|it| &graph[it]).filter(is_shown);
        let shown: FxHashMap<_, _> =
            shown.filter_map(|it| Some((original_in(resource, it)?, it))).collect();
        for (origin, variant) in model.origins.iter().zip(0..) {
            let unit_to_world: Option<Matrix4<f32>> = origin.parts.iter().find_map(|part| {
                let mesh = shown.get(&part.node)?.cast::<Mesh>()?;
                let is_whole = part.shared.iter().all(|it| {
                    mesh.surfaces().get(it.slot).is_some_and(|own| it.is_in(&own.data()))
                });
                is_whole.then_some(
                    mesh.global_transform() * (origin.to_unit * part.transform).try_inverse()?,
                )
            });
            plants.extend(unit_to_world.map(|it| NodePlant {
                root: it.column(3).xyz(),
                ahead: it.column(2).xyz(),
                height: it.column(1).norm(),
                variant,
            }));
        }
        plants
    };
    Ok(instances.iter().map(plants_of).collect())
}
