//! Finds the scene and the field that the artist is working on.

use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    scene::{graph::Graph, node::Node, Scene},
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

/// The node whose properties the inspector shows.
pub(crate) fn inspected_node(editor: &Editor) -> Option<&Node> {
    graph(editor)?.try_get_node(*selected_nodes(editor).first()?).ok()
}

/// The field that the tools act on: one of those on the first selected node that has any.
#[derive(Default)]
pub(crate) struct FieldChoice {
    current: Option<(Handle<Scene>, FieldId)>,
    /// Which of a node's fields the artist asked for.
    pub wanted_index: usize,
}

impl FieldChoice {
    pub fn current(&self) -> Option<FieldId> {
        self.current.map(|(_, field)| field)
    }

    /// Returns whether the choice has changed.
    pub fn update(&mut self, editor: &Editor) -> bool {
        let choose = |&node: &Handle<Node>| {
            let fields =
                graph(editor)?.try_get_node(node).ok()?.try_get_scripts::<GrassField>().count();
            Some((
                game_scene(editor)?.scene,
                FieldId { node, index: self.wanted_index.min(fields.checked_sub(1)?) },
            ))
        };
        let chosen = selected_nodes(editor).iter().find_map(choose);
        std::mem::replace(&mut self.current, chosen) != chosen
    }
}
