//! Create > Grass Field.

use super::{placed, with_global_transform};
use crate::selection;
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        pool::Handle,
    },
    graph::{SceneGraph, SceneGraphNode},
    material::{Material, MaterialResource},
    scene::{
        graph::Graph,
        light::{
            directional::{DirectionalLight, DirectionalLightBuilder},
            BaseLight, BaseLightBuilder,
        },
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            Mesh, MeshBuilder,
        },
        node::Node,
        pivot::PivotBuilder,
        terrain::Terrain,
    },
};
use fyrox_grass::{FieldId, GrassField};
use fyroxed_base::{command::CommandGroup, scene::commands::graph::AddNodeCommand, Editor};

/// A flat field is put where the view meets the plane Y = 0, up to this many metres ahead.
const FARTHEST_PLACEMENT: f32 = 60.0;

/// A scene with nothing to light or carry the grass also gets a sun or a ground. That includes the
/// one cube and one lamp of a new project.
pub(super) fn create_field(editor: &Editor) -> Option<CommandGroup> {
    let (scene, graph) = (selection::game_scene(editor)?, selection::graph(editor)?);
    let nodes = || graph.traverse_iter(scene.scene_content_root).map(|(_, node)| node);
    let mut commands = CommandGroup::default().with_custom_name("Create Grass Field");
    let mut add = |node, is_selected| {
        commands.push(AddNodeCommand::new(with_global_transform(node), Handle::NONE, is_selected))
    };

    let mut field = GrassField::default();
    // Fields with one seed would grow from the very same roots.
    *field.seed += FieldId::all(graph).count() as u32;
    let surfaces = selection::selected_nodes(editor);
    let is_root = surfaces.contains(&scene.scene_content_root);
    let position = if !is_root && field.fit_to(graph, graph.root(), surfaces).is_ok() {
        std::mem::take(&mut *field.placement.offset)
    } else {
        let position = place_in_view(graph, scene.camera_controller.camera.to_base());
        if !nodes().any(could_be_ground) {
            add(ground(position, &field), false);
        }
        position
    };
    let lights: Vec<_> =
        nodes().filter(|node| node.component_ref::<BaseLight>().is_some()).collect();
    if lights.len() <= 1 && !lights.iter().any(|light| light.cast::<DirectionalLight>().is_some()) {
        add(sun(), false);
    }
    add(
        PivotBuilder::new(placed("Grass Field", position, Default::default()).with_script(field))
            .build_node(),
        true,
    );
    Some(commands)
}

fn could_be_ground(node: &Node) -> bool {
    let is_wide = || node.world_bounding_box().half_extents().xz().max() > 1.0;
    node.cast::<Terrain>().is_some() || node.cast::<Mesh>().is_some() && is_wide()
}

fn place_in_view(graph: &Graph, camera: Handle<Node>) -> Vector3<f32> {
    let (eye, look) = (graph[camera].global_position(), graph[camera].look_vector().normalize());
    let distance =
        Some(-eye.y / look.y).filter(|distance| (0.0..FARTHEST_PLACEMENT).contains(distance));
    let ahead = eye + look * distance.unwrap_or(5.0);
    Vector3::new(ahead.x.round(), 0.0, ahead.z.round())
}

fn ground(position: Vector3<f32>, field: &GrassField) -> Node {
    let mut material = Material::standard();
    material.set_property("diffuseColor", *field.colors.root);
    // A little above the editor's grid, which would flicker through it. Shifting the quad itself
    // would make the engine turn its normals over.
    let position = position + Vector3::y() * 0.005;
    let lie_flat = Matrix4::new_rotation(Vector3::x() * 90f32.to_radians())
        * Matrix4::new_scaling(2.0 * *field.span);
    let surface =
        SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_quad(&lie_flat)))
            .with_material(MaterialResource::new_embedded(material));
    MeshBuilder::new(placed("Ground", position, Default::default()))
        .with_surfaces(vec![surface.build()])
        .build_node()
}

fn sun() -> Node {
    let rotation = UnitQuaternion::from_euler_angles(0.7, 0.6, 0.0);
    let light = BaseLightBuilder::new(placed("Sun", Vector3::y() * 5.0, rotation))
        .with_intensity(2.2)
        .with_scatter_enabled(false);
    DirectionalLightBuilder::new(light).build_node()
}
