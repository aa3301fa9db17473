//! Finds the scene and the field that the artist is working on.

use crate::target::Target;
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

/// What the tools act on: a field or strip of the first selected node that has any.
#[derive(Default)]
pub(crate) struct FieldChoice {
    current: Option<(Handle<Scene>, Target)>,
    /// Which of a node's fields the artist asked for.
    pub wanted_index: usize,
}

impl FieldChoice {
    pub fn current(&self) -> Option<Target> {
        self.current.map(|(_, target)| target)
    }

    /// Returns whether the choice has changed.
    pub fn update(&mut self, editor: &Editor) -> bool {
        let choose = |&node: &Handle<Node>| {
            let base = graph(editor)?.try_get_node(node).ok()?;
            let target = match base.try_get_scripts::<GrassField>().count().checked_sub(1) {
                Some(last) => Target::Field(FieldId { node, index: self.wanted_index.min(last) }),
                None => Target::strip_on(base)?,
            };
            Some((game_scene(editor)?.scene, target))
        };
        let chosen = selected_nodes(editor).iter().find_map(choose);
        std::mem::replace(&mut self.current, chosen) != chosen
    }
}
