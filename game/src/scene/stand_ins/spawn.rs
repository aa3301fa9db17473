//! Puts an instance of a prefab in a plant's place.

use super::binding::Binding;
use crate::{engine::Nodes, field::RestingPlant, model::LoadedModel};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    graph::SceneGraph,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{
        base::BaseBuilder,
        node::Node,
        pivot::PivotBuilder,
        transform::{Transform, TransformBuilder},
        Scene,
    },
};
use fyrox_grass_core::math::{rigid_frame, Vec3};
use std::sync::Arc;

/// `matrix` scales uniformly.
fn transform_of(matrix: &Matrix4<f32>) -> Transform {
    let frame = rigid_frame(matrix);
    TransformBuilder::new()
        .with_local_position(frame.translation.vector)
        .with_local_rotation(frame.rotation)
        .with_local_scale(Vec3::repeat(matrix.column(1).norm()))
        .build()
}

/// The instance stands on the plant's root, turned as that is. If it holds the plant's model, that is moved to
/// just where the plant is, and sets its scale. Otherwise it has `scale`.
pub(super) fn spawn(
    scene: &mut Scene,
    prefab: &ModelResource,
    plant: &RestingPlant,
    model: (&Arc<LoadedModel>, &ModelResource),
    scale: f32,
) -> (Handle<Node>, Option<Binding>) {
    let top = prefab.begin_instantiation(scene).with_transform(Transform::identity()).finish();
    crate::model::fill_built_in_models();
    let graph = &mut scene.graph;
    let binding = Binding::new(graph, top, model, plant.instance.variant);
    let in_prefab = binding.as_ref().and_then(|it| Some((it.root, it.unit_to_world(graph)?)));
    let scale = in_prefab.map_or(scale, |(_, unit)| plant.instance.height / unit.column(1).norm());
    let to_world = plant.pose().to_homogeneous() * Matrix4::new_scaling(scale);
    if let Some((root, unit)) = in_prefab {
        let (inverse, own) = (
            |it: Matrix4<f32>| it.try_inverse().unwrap_or_default(),
            graph[root].global_transform(),
        );
        let shift = inverse(to_world * own) * plant.unit_to_world() * inverse(unit) * own;
        if (shift - Matrix4::identity()).amax() > 1e-5 {
            let (children, base) =
                (graph[root].children().to_vec(), BaseBuilder::new().with_name("Variant"));
            let pivot =
                PivotBuilder::new(base.with_local_transform(transform_of(&shift))).build(graph);
            graph.link_nodes(pivot, root);
            children.into_iter().for_each(|child| graph.link_nodes(child, pivot));
        }
    }
    graph.get_mut(top).into_iter().for_each(|it| it.set_local_transform(transform_of(&to_world)));
    graph.update_hierarchical_data_for_descendants(top);
    (top, binding)
}
