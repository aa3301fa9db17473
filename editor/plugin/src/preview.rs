//! Runs the grass of the edited scene, whose scripts the editor does not run.

use crate::selection;
use fyrox::{
    core::pool::Handle,
    scene::{node::Node, Scene},
};
use fyrox_grass::{
    DebugView, Foliage2d, GrassAtmosphere, GrassField, GrassIvy, GrassPlugin, GrassQuality,
    GrassScene,
};
use fyroxed_base::{Editor, Message};
use std::time::Duration;

/// Until a scene's grass has first been whole, an artist would rather see it soon than never miss a frame. After
/// that, the tools must stay smooth.
const LOADING_BUDGET: Duration = Duration::from_millis(20);
const WORKING_BUDGET: Duration = Duration::from_millis(3);

#[derive(Default)]
pub(crate) struct Preview {
    pub is_paused: bool,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
    pub surface_progress: Option<f32>,
    has_plants: bool,
    is_settling: bool,
    /// The scene whose grass has been whole.
    loaded: Handle<Scene>,
}

impl Preview {
    /// Whether the editor should keep drawing while nothing is touched.
    pub fn is_animating(&self) -> bool {
        self.has_plants && !self.is_paused || self.is_settling || self.surface_progress.is_some()
    }

    pub fn update(&mut self, editor: &mut Editor) {
        (self.has_plants, self.is_settling, self.surface_progress) = (false, false, None);
        GrassPlugin::add_render_passes(&mut editor.engine.graphics_context);
        let Some((handle, root)) =
            selection::game_scene(editor).map(|scene| (scene.scene, scene.editor_objects_root))
        else {
            return;
        };
        let Some(scene) = selection::scene_mut(editor) else { return };
        let sways = |node: &Node| {
            node.has_script::<GrassField>()
                || node.has_script::<Foliage2d>()
                || node.has_script::<GrassAtmosphere>()
                || node.has_script::<GrassIvy>()
        };
        self.has_plants = scene.graph.linear_iter().any(sways);
        // Under this root the node is neither listed nor saved.
        let node = GrassScene::start(&mut scene.graph, root.to_base());
        if let Some(grass) = scene.graph[node].cast_mut::<GrassScene>() {
            grass.set_paused(self.is_paused);
            self.quality.scatter_budget =
                Some(if self.loaded == handle { WORKING_BUDGET } else { LOADING_BUDGET });
            grass.set_quality(self.quality);
            grass.set_debug_view(self.debug_view);
            grass.set_storing_bakes(true);
            let stats = grass.stats();
            self.is_settling = stats.ripples + stats.chunks_waiting > 0;
            self.surface_progress = stats.surface_progress;
            if stats.chunks_waiting == 0 && stats.blades_drawn > 0 {
                self.loaded = handle;
            }
        }
        if let Some(scene) =
            selection::game_scene(editor).and_then(|it| editor.engine.scenes.try_get(it.scene).ok())
        {
            GrassScene::follow_renderer(scene, &editor.engine.graphics_context);
        }
    }

    /// Undoing the step that added a script removes it, so its fit needs no step of its own.
    pub fn follow_edit(&self, editor: &mut Editor) {
        if selection::scene_mut(editor)
            .is_some_and(|scene| GrassField::fit_new_fields(&mut scene.graph))
        {
            editor.message_sender.send(Message::ForceSync);
        }
    }
}
