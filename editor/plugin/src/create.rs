//! Create > Grass Field, and Create > Foliage Strip (2D).

use crate::{selection, target::Target};
use fyrox::{
    core::{
        algebra::{Matrix4, UnitQuaternion, Vector3},
        pool::Handle,
        uuid::uuid,
    },
    graph::{SceneGraph, SceneGraphNode},
    gui::{
        menu::{MenuItem, MenuItemMessage, SortingPredicate},
        message::UiMessage,
    },
    material::{Material, MaterialResource},
    scene::{
        base::BaseBuilder,
        camera::Projection,
        dim2::rectangle::Rectangle,
        graph::Graph,
        light::{directional::DirectionalLightBuilder, BaseLight, BaseLightBuilder},
        mesh::{
            surface::{SurfaceBuilder, SurfaceData, SurfaceResource},
            Mesh, MeshBuilder,
        },
        node::Node,
        pivot::PivotBuilder,
        terrain::Terrain,
        transform::TransformBuilder,
    },
};
use fyrox_grass::{FieldId, Foliage2d, GrassField};
use fyroxed_base::{
    command::CommandGroup, menu::create_menu_item, scene::commands::graph::AddNodeCommand, Editor,
};

/// A flat field is put where the view meets the plane Y = 0, up to this many metres ahead.
const FARTHEST_PLACEMENT: f32 = 60.0;

const TUFTS_A_METRE: f32 = 8.0;
const SPRITES_A_METRE: f32 = 1.5;

pub(crate) struct CreateMenu {
    field: Handle<MenuItem>,
    strip: Handle<MenuItem>,
}

impl CreateMenu {
    pub fn new(editor: &mut Editor) -> Self {
        let ui = editor.engine.user_interfaces.first_mut();
        let menu = &mut editor.menu.create_entity_menu;
        let [field, strip] = [
            ("Grass Field", uuid!("d4a9f0c2-6e31-4b57-8a2d-90c7b5e1f306")),
            ("Foliage Strip (2D)", uuid!("d4a9f0c2-6e31-4b57-8a2d-90c7b5e1f307")),
        ]
        .map(|(name, id)| {
            let item = create_menu_item(name, id, vec![], &mut ui.build_ctx());
            // These are the items that the editor disables for a UI scene.
            menu.sub_menus.root_items.push(item);
            ui.send(menu.menu, MenuItemMessage::AddItem(item));
            item
        });
        ui.send(menu.menu, MenuItemMessage::Sort(SortingPredicate::sort_by_text()));
        Self { field, strip }
    }

    pub fn handle(&self, message: &UiMessage, editor: &Editor) {
        let command = match message.data() {
            Some(MenuItemMessage::Click) if message.destination() == self.field => {
                create_field(editor)
            }
            Some(MenuItemMessage::Click) if message.destination() == self.strip => {
                create_strip(editor)
            }
            _ => None,
        };
        command.into_iter().for_each(|command| editor.message_sender.do_command(command));
    }
}

/// It lies across the view, and copies the selected sprites.
fn create_strip(editor: &Editor) -> Option<CommandGroup> {
    let (scene, graph) = (selection::game_scene(editor)?, selection::graph(editor)?);
    let camera = &graph[scene.camera_controller.camera];
    let half_view = match camera.projection() {
        Projection::Orthographic(view) => view.vertical_size.abs().clamp(1.0, 100.0).round(),
        Projection::Perspective(_) => *Foliage2d::default().reach,
    };
    let span = 2.0 * half_view;
    let is_sprite = |node: &&Handle<Node>| {
        graph.try_get_node(**node).is_ok_and(|node| node.cast::<Rectangle>().is_some())
    };
    let sprites: Vec<_> =
        selection::selected_nodes(editor).iter().filter(is_sprite).copied().collect();
    let density = if sprites.is_empty() { TUFTS_A_METRE } else { SPRITES_A_METRE };
    let mut strip = Foliage2d::strip(span, (2.0 * span * density) as u32);
    *strip.seed += graph.linear_iter().filter_map(Target::strip_on).count() as u32;
    (*strip.reach, *strip.sprites) = (half_view, sprites);

    let position = camera.global_position().xy().map(f32::round).push(0.0);
    let base = placed("Foliage Strip", position, Default::default()).with_script(strip);
    let node = with_global_transform(PivotBuilder::new(base).build_node());
    let mut commands = CommandGroup::default().with_custom_name("Create Foliage Strip");
    commands.push(AddNodeCommand::new(node, Handle::NONE, true));
    Some(commands)
}

/// A scene with nothing to light or carry the grass also gets a sun or a ground.
fn create_field(editor: &Editor) -> Option<CommandGroup> {
    let (scene, graph) = (selection::game_scene(editor)?, selection::graph(editor)?);
    let scene_has = |is_wanted: fn(&Node) -> bool| {
        graph.traverse_iter(scene.scene_content_root).any(|(_, node)| is_wanted(node))
    };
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
        if !scene_has(|node| node.cast::<Mesh>().is_some() || node.cast::<Terrain>().is_some()) {
            add(ground(position, &field), false);
        }
        position
    };
    if !scene_has(|node| node.component_ref::<BaseLight>().is_some()) {
        add(sun(), false);
    }
    add(
        PivotBuilder::new(placed("Grass Field", position, Default::default()).with_script(field))
            .build_node(),
        true,
    );
    Some(commands)
}

/// The editor adds a node at its global transform, which only a graph works out.
fn with_global_transform(node: Node) -> Node {
    let mut graph = Graph::new();
    let handle = graph.add_node(node);
    graph.update_hierarchical_data();
    graph.copy_single_node(handle)
}

fn place_in_view(graph: &Graph, camera: Handle<Node>) -> Vector3<f32> {
    let (eye, look) = (graph[camera].global_position(), graph[camera].look_vector().normalize());
    let distance =
        Some(-eye.y / look.y).filter(|distance| (0.0..FARTHEST_PLACEMENT).contains(distance));
    let ahead = eye + look * distance.unwrap_or(5.0);
    Vector3::new(ahead.x.round(), 0.0, ahead.z.round())
}

fn placed(name: &str, position: Vector3<f32>, rotation: UnitQuaternion<f32>) -> BaseBuilder {
    let transform =
        TransformBuilder::new().with_local_position(position).with_local_rotation(rotation);
    BaseBuilder::new().with_name(name).with_local_transform(transform.build())
}

fn ground(position: Vector3<f32>, field: &GrassField) -> Node {
    let mut material = Material::standard();
    material.set_property("diffuseColor", *field.colors.root);
    // A little above the editor's grid, which would flicker through it.
    let lie_flat = Matrix4::new_translation(&(Vector3::y() * 0.005))
        * Matrix4::new_rotation(Vector3::x() * 90f32.to_radians())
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
