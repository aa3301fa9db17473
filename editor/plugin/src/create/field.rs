//! Create > Grass Field.

use super::{placed, with_global_transform};
use crate::{
    mix::{Choice, Outcome},
    selection,
};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        color::Color,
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

pub(super) fn create_field(editor: &Editor) -> Option<CommandGroup> {
    creation(editor, GrassField::default(), selection::selected_nodes(editor))
}

/// Creates a field that grows what was picked in the palette, on the nodes that the artist last selected.
pub(crate) fn create_field_of(
    editor: &Editor,
    choice: Choice,
    selected: &[Handle<Node>],
) -> Outcome {
    let mut field = GrassField::default();
    choice.replace_mix(&mut field, &editor.engine.resource_manager)?;
    editor
        .message_sender
        .do_command(creation(editor, field, selected).ok_or("Open a scene first.")?);
    Ok(())
}

/// A seed that no field of a graph has. Fields with one seed would grow from the very same roots.
pub(crate) fn fresh_seed(graph: &Graph) -> u32 {
    let used: Vec<_> = FieldId::all(graph).filter_map(|id| Some(*id.get(graph)?.seed)).collect();
    (1..).find(|seed| !used.contains(seed)).unwrap_or_default()
}

/// The selected nodes that a new field should grow on. A selected field stands for its ground, whose
/// rules it hands on, and what any field keeps clear of is no ground.
fn chosen_ground(
    graph: &Graph,
    selected: &[Handle<Node>],
    field: &mut GrassField,
) -> Vec<Handle<Node>> {
    let fields = || FieldId::all(graph).filter_map(|id| Some((id.node, id.get(graph)?)));
    let props: Vec<_> = fields().flat_map(|(_, it)| it.rules.keep_clear.clone_inner()).collect();
    let is_ground = |node: &Handle<Node>| {
        !selection::is_within(graph, *node, &props)
            && !graph.try_get_node(*node).is_ok_and(selection::is_field_holder)
    };
    let ground: Vec<_> = selected.iter().copied().filter(is_ground).collect();
    let is_involved = |(node, it): &(Handle<Node>, &GrassField)| {
        selected
            .iter()
            .any(|one| one == node || selection::is_within(graph, *one, &it.rules.keep_clear))
    };
    let Some((_, model)) = fields().find(is_involved).filter(|_| ground.is_empty()) else {
        return ground;
    };
    *field.rules.keep_clear = model.rules.keep_clear.clone_inner();
    *field.rules.avoid_layers = model.rules.avoid_layers.clone_inner();
    *field.rules.grow_on_layers = model.rules.grow_on_layers.clone_inner();
    model.surfaces.clone_inner()
}

/// A scene with nothing to light or carry the grass also gets a sun or a ground. That includes the
/// one cube and one lamp of a new project.
fn creation(
    editor: &Editor,
    mut field: GrassField,
    selected: &[Handle<Node>],
) -> Option<CommandGroup> {
    let (scene, graph) = (selection::game_scene(editor)?, selection::graph(editor)?);
    let nodes = || graph.traverse_iter(scene.scene_content_root).map(|(_, node)| node);
    let mut commands = CommandGroup::default().with_custom_name("Create Grass Field");
    let mut add = |node, is_selected| {
        commands.push(AddNodeCommand::new(with_global_transform(node), Handle::NONE, is_selected))
    };

    *field.seed = fresh_seed(graph);
    let surfaces = &chosen_ground(graph, selected, &mut field);
    let is_root = surfaces.contains(&scene.scene_content_root);
    let position = if !is_root && field.fit_to(graph, graph.root(), surfaces).is_ok() {
        std::mem::take(&mut *field.placement.offset)
    } else {
        let position = place_in_view(graph, scene.camera_controller.camera.to_base());
        if !nodes().any(could_be_ground) {
            let color = *field.all_species().first().map_or(&field.colors, |it| &it.colors).root;
            add(ground_node(position, *field.span, color), false);
        }
        position
    };
    let lights: Vec<_> =
        nodes().filter(|node| node.component_ref::<BaseLight>().is_some()).collect();
    if lights.len() <= 1 && !lights.iter().any(|light| light.cast::<DirectionalLight>().is_some()) {
        add(sun_node(UnitQuaternion::from_euler_angles(0.7, 0.6, 0.0)), false);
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

pub(super) fn place_in_view(graph: &Graph, camera: Handle<Node>) -> Vector3<f32> {
    let (eye, look) = (graph[camera].global_position(), graph[camera].look_vector().normalize());
    let distance =
        Some(-eye.y / look.y).filter(|distance| (0.0..FARTHEST_PLACEMENT).contains(distance));
    let ahead = eye + look * distance.unwrap_or(5.0);
    Vector3::new(ahead.x.round(), 0.0, ahead.z.round())
}

pub(crate) fn ground_node(position: Vector3<f32>, span: f32, color: Color) -> Node {
    let mut material = Material::standard();
    material.set_property("diffuseColor", color);
    // A little above the editor's grid, which would flicker through it. Shifting the quad itself
    // would make the engine turn its normals over.
    let position = position + Vector3::y() * 0.005;
    let lie_flat =
        Matrix4::new_rotation(Vector3::x() * 90f32.to_radians()) * Matrix4::new_scaling(2.0 * span);
    let surface =
        SurfaceBuilder::new(SurfaceResource::new_embedded(SurfaceData::make_quad(&lie_flat)))
            .with_material(MaterialResource::new_embedded(material));
    MeshBuilder::new(placed("Ground", position, Default::default()))
        .with_surfaces(vec![surface.build()])
        .build_node()
}

pub(crate) fn sun_node(rotation: UnitQuaternion<f32>) -> Node {
    let light = BaseLightBuilder::new(placed("Sun", Vector3::y() * 5.0, rotation))
        .with_intensity(2.2)
        .with_scatter_enabled(false);
    DirectionalLightBuilder::new(light).build_node()
}
