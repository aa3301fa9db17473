//! The Create menu's items for areas.

use super::{field::place_in_view, placed, with_global_transform};
use crate::selection;
use fyrox::{
    core::{math::ray::Ray, pool::Handle},
    scene::pivot::PivotBuilder,
};
use fyrox_grass::{FieldId, GrassArea, GrassScene};
use fyroxed_base::{command::CommandGroup, scene::commands::graph::AddNodeCommand, Editor};

/// An area is put on the ground in the middle of the view, up to this many metres ahead.
const FARTHEST_PLACEMENT: f32 = 500.0;

pub(super) fn create_path(editor: &Editor) -> Option<CommandGroup> {
    let mut road = GrassArea::path([], *GrassArea::default().width);
    *road.clears_crowns = true;
    create("Grass Path", road, editor)
}

pub(super) fn create_polygon(editor: &Editor) -> Option<CommandGroup> {
    create("Grass Polygon", GrassArea::polygon([]), editor)
}

pub(super) fn create_box(editor: &Editor) -> Option<CommandGroup> {
    create("Grass Box", GrassArea::default(), editor)
}

fn create(name: &str, area: GrassArea, editor: &Editor) -> Option<CommandGroup> {
    let (graph, camera) =
        (selection::graph(editor)?, selection::game_scene(editor)?.camera_controller.camera);
    let view = Ray::new(
        graph[camera].global_position(),
        graph[camera].look_vector().normalize() * FARTHEST_PLACEMENT,
    );
    let ground =
        FieldId::all(graph).find_map(|id| GrassScene::find(graph)?.field(id)?.cast_ray(&view));
    let position = ground.unwrap_or_else(|| place_in_view(graph, camera.to_base()));
    let node = PivotBuilder::new(placed(name, position, Default::default()).with_script(area));
    let mut commands = CommandGroup::default().with_custom_name(format!("Create {name}"));
    commands.push(AddNodeCommand::new(
        with_global_transform(node.build_node()),
        Handle::NONE,
        true,
    ));
    Some(commands)
}
