//! The nodes of an FBX file, with the names and the transforms that the engine gives them.

use super::{document::Record, objects::Objects};
use crate::{
    engine::MemoryIo,
    import::{files::ModelFiles, limits::check_tree, Outcome},
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion},
        math::{quat_from_euler, RotationOrder},
        pool::Handle,
    },
    fxhash::FxHashMap,
    graph::SceneGraph,
    resource::fbx::load_to_scene,
    scene::{
        base::BaseBuilder, mesh::MeshBuilder, node::Node, pivot::PivotBuilder,
        transform::TransformBuilder, Scene,
    },
};
use fyrox_grass_core::math::Vec3;

fn rotation(model: &Record, property: &str) -> UnitQuaternion<f32> {
    quat_from_euler(
        model.vector(property).unwrap_or_default().map(f32::to_radians),
        RotationOrder::XYZ,
    )
}

/// What applies to a node's mesh, and not to its children.
pub(super) fn geometric_transform(model: &Record) -> Matrix4<f32> {
    Matrix4::new_translation(&model.vector("GeometricTranslation").unwrap_or_default())
        * rotation(model, "GeometricRotation").to_homogeneous()
        * Matrix4::new_nonuniform_scaling(
            &model.vector("GeometricScaling").unwrap_or(Vec3::repeat(1.0)),
        )
}

fn base_of(model: &Record) -> BaseBuilder {
    let vector = |property| model.vector(property).unwrap_or_default();
    let transform = TransformBuilder::new()
        .with_local_position(vector("Lcl Translation"))
        .with_local_rotation(rotation(model, "Lcl Rotation"))
        .with_local_scale(model.vector("Lcl Scaling").unwrap_or(Vec3::repeat(1.0)))
        .with_pre_rotation(rotation(model, "PreRotation"))
        .with_post_rotation(rotation(model, "PostRotation"))
        .with_rotation_offset(vector("RotationOffset"))
        .with_rotation_pivot(vector("RotationPivot"))
        .with_scaling_offset(vector("ScalingOffset"))
        .with_scaling_pivot(vector("ScalingPivot"));
    BaseBuilder::new().with_name(model.object_name()).with_local_transform(transform.build())
}

/// The scene, and the node of each model object, in their order. Only meshes that deform need be whole.
pub(super) async fn nodes_of(
    objects: &Objects<'_>,
    bytes: &[u8],
    files: &ModelFiles,
) -> Outcome<(Scene, Vec<Handle<Node>>)> {
    let models: Vec<_> = objects.of_class("Model").collect();
    let numbers: FxHashMap<_, _> = models.iter().copied().zip(0..).collect();
    let mut parents = vec![None; models.len()];
    for (number, model) in models.iter().enumerate() {
        objects.within(*model, "Model").for_each(|child| parents[numbers[&child]] = Some(number));
    }
    check_tree(&parents)?;

    let mut scene = Scene::new();
    let is_for_engine = |it: &Record| {
        it.is("Deformer")
            || it.is("AnimationCurveNode")
            || it.is("NodeAttribute") && it.text(2) == "Light"
    };
    if objects.all.iter().any(is_for_engine) {
        // The engine panics on pictures that it cannot read, and skips objects of unknown classes.
        let mut hidden = bytes.to_vec();
        objects
            .all
            .iter()
            .filter(|it| it.is("Texture") || it.is("Video"))
            .for_each(|it| hidden[it.offset] = b'_');
        let (io, resources) = (MemoryIo::new(&files.path, hidden), files.resources.clone());
        let options = Default::default();
        load_to_scene(&mut scene, resources, &io, &files.path, &options)
            .await
            .map_err(|it| it.to_string())?;
        // It makes them in the file's order, after the root.
        let nodes = scene.graph.pair_iter().skip(1).map(|it| it.0).collect();
        return Ok((scene, nodes));
    }
    let build = |model: &usize| {
        let base = base_of(&objects.all[*model]);
        let has_mesh =
            objects.within(*model, "Geometry").any(|it| objects.all[it].text(2) == "Mesh");
        let node = if has_mesh {
            MeshBuilder::new(base).build_node()
        } else {
            PivotBuilder::new(base).build_node()
        };
        scene.graph.add_node(node)
    };
    let nodes: Vec<_> = models.iter().map(build).collect();
    for (model, parent) in models.iter().zip(&nodes) {
        for child in objects.within(*model, "Model").map(|it| numbers[&it]) {
            if parents[child] == Some(numbers[model]) {
                scene.graph.link_nodes(nodes[child], *parent);
            }
        }
    }
    Ok((scene, nodes))
}
