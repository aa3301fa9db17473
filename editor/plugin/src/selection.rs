//! Finds the scene and the nodes that the artist is working on.

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, pivot::Pivot, Scene},
};
use fyrox_grass::{FieldId, GrassField};
use fyroxed_base::{scene::GameScene, Editor};

/// `None` while no scene, or a UI, is being edited.
pub(crate) fn game_scene(editor: &Editor) -> Option<&GameScene> {
    editor.scenes.current_scene_controller_ref().downcast_ref()
}

pub(crate) fn graph(editor: &Editor) -> Option<&Graph> {
    Some(&editor.engine.scenes.try_get(game_scene(editor)?.scene).ok()?.graph)
}

pub(crate) fn scene_mut(editor: &mut Editor) -> Option<&mut Scene> {
    let scene = game_scene(editor)?.scene;
    editor.engine.scenes.try_get_mut(scene).ok()
}

pub(crate) fn selected_nodes(editor: &Editor) -> &[Handle<Node>] {
    editor
        .scenes
        .current_scene_entry_ref()
        .selection
        .as_graph()
        .map_or(&[], |selection| selection.nodes())
}

/// Starting to drag an asset selects it, in place of the nodes that it is meant for.
pub(crate) fn is_asset_selected(editor: &Editor) -> bool {
    let selection = &editor.scenes.current_scene_entry_ref().selection;
    !selection.is_empty() && selection.as_graph().is_none()
}

/// The node whose properties the inspector shows.
pub(crate) fn inspected_node(editor: &Editor) -> Option<&Node> {
    graph(editor)?.try_get_node(*selected_nodes(editor).first()?).ok()
}

/// The fields on the selected nodes and their descendants.
pub(crate) fn fields_under_selection(editor: &Editor) -> Vec<FieldId> {
    let Some(graph) = graph(editor) else { return Vec::new() };
    let is_selected = |id: &FieldId| is_within(graph, id.node, selected_nodes(editor));
    FieldId::all(graph).filter(is_selected).collect()
}

/// Whether a node is one of `roots`, or under one.
pub(crate) fn is_within(graph: &Graph, node: Handle<Node>, roots: &[Handle<Node>]) -> bool {
    let parent = |node: &Handle<Node>| graph.try_get_node(*node).ok().map(|it| it.parent());
    std::iter::successors(Some(node), parent).any(|it| it.is_some() && roots.contains(&it))
}

/// Whether a node is there only to carry a field.
pub(crate) fn is_field_holder(node: &Node) -> bool {
    node.has_script::<GrassField>() && node.cast::<Pivot>().is_some() && node.children().is_empty()
}
