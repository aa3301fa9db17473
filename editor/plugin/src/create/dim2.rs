//! The Create menu's items for 2D games.

use super::add_scripted;
use crate::{selection, target::Target};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{camera::Projection, dim2::rectangle::Rectangle, node::Node, tilemap::TileMap},
    script::ScriptTrait,
};
use fyrox_grass::{Foliage2d, GroundRipple};
use fyroxed_base::{command::CommandGroup, Editor};

const TUFTS_PER_METRE: f32 = 8.0;
const SPRITES_PER_METRE: f32 = 1.5;

/// Seen from above, on a square metre.
const TUFTS_PER_AREA: f32 = 14.0;

pub(super) fn create_strip(editor: &Editor) -> Option<CommandGroup> {
    add_in_view("Foliage Strip", strip_for(editor)?, editor)
}

/// It grows on the selected tile map, if there is one.
pub(super) fn create_top_down(editor: &Editor) -> Option<CommandGroup> {
    let (graph, mut area) = (selection::graph(editor)?, strip_for(editor)?);
    (*area.count, *area.top_down.density) =
        (0, if area.sprites.is_empty() { TUFTS_PER_AREA } else { SPRITES_PER_METRE });
    let map = selection::selected_nodes(editor)
        .iter()
        .find_map(|it| graph.try_get_node(*it).ok()?.cast::<TileMap>());
    if let Some(map) = map {
        // Only the tiles in view cost anything.
        (*area.top_down.tile_map, *area.span, *area.reach) = (map.handle(), 1000.0, 1000.0);
    }
    add_in_view("Foliage Area", area, editor)
}

/// It lies across the view, and copies the selected sprites.
fn strip_for(editor: &Editor) -> Option<Foliage2d> {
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
    let density = if sprites.is_empty() { TUFTS_PER_METRE } else { SPRITES_PER_METRE };
    let mut strip = Foliage2d::strip(span, (2.0 * span * density) as u32);
    *strip.seed += graph.linear_iter().filter_map(Target::strip_on).count() as u32;
    (*strip.reach, *strip.sprites) = (half_view, sprites);
    Some(strip)
}

pub(super) fn create_ripple(editor: &Editor) -> Option<CommandGroup> {
    add_in_view("Ground Ripple", GroundRipple::default(), editor)
}

fn add_in_view(name: &str, script: impl ScriptTrait, editor: &Editor) -> Option<CommandGroup> {
    let camera =
        &selection::graph(editor)?[selection::game_scene(editor)?.camera_controller.camera];
    let position = camera.global_position().xy().map(f32::round).push(0.0);
    Some(add_scripted(name, script, position))
}
