//! Runs the grass of the edited scene, whose scripts the editor does not run.

use crate::selection;
use fyrox::scene::{graph::Graph, node::Node};
use fyrox_grass::{
    DebugView, FieldId, Foliage2d, GrassField, GrassPlugin, GrassQuality, GrassScene,
};
use fyroxed_base::{Editor, Message};

#[derive(Default)]
pub(crate) struct Preview {
    pub is_paused: bool,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    has_plants: bool,
    is_settling: bool,
}

impl Preview {
    /// Whether the editor should keep drawing while nothing is touched.
    pub fn is_animating(&self) -> bool {
        self.has_plants && !self.is_paused || self.is_settling
    }

    pub fn update(&mut self, editor: &mut Editor) {
        (self.has_plants, self.is_settling) = (false, false);
        GrassPlugin::add_ripple_pass(&mut editor.engine.graphics_context);
        let Some(root) = selection::game_scene(editor).map(|scene| scene.editor_objects_root)
        else {
            return;
        };
        let Some(scene) = selection::scene_mut(editor) else { return };
        let sways = |node: &Node| node.has_script::<GrassField>() || node.has_script::<Foliage2d>();
        self.has_plants = scene.graph.linear_iter().any(sways);
        // Under this root the node is neither listed nor saved.
        let node = GrassScene::start(&mut scene.graph, root.to_base());
        if let Some(grass) = scene.graph[node].cast_mut::<GrassScene>() {
            grass.set_paused(self.is_paused);
            grass.set_quality(self.quality);
            grass.set_debug_view(self.debug_view);
            let stats = grass.stats();
            self.is_settling = stats.ripples + stats.chunks_waiting > 0;
        }
    }

    pub fn follow_edit(&self, editor: &mut Editor) {
        if selection::scene_mut(editor).is_some_and(|scene| settle_new_fields(&mut scene.graph)) {
            editor.message_sender.send(Message::ForceSync);
        }
    }
}

/// Fits scripts that were just put on a terrain or mesh. Undoing that step removes the script, so
/// the fit needs no step of its own. Returns whether there were any.
fn settle_new_fields(graph: &mut Graph) -> bool {
    let is_new = |id: &FieldId| id.get(graph).is_some_and(|field| !field.is_settled());
    let new: Vec<_> = FieldId::all(graph).filter(is_new).collect();
    for id in &new {
        graph.update_hierarchical_data_for_descendants(id.node);
        let mut field = id.get_mut(graph).map(std::mem::take).unwrap_or_default();
        field.settle_on(graph, id.node);
        if let Some(slot) = id.get_mut(graph) {
            *slot = field;
        }
    }
    !new.is_empty()
}
