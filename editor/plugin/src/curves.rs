//! Frames an actor's falloff curve in the inspector, which otherwise shows it as one dot.

use crate::selection;
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::curve::{CurveEditor, CurveEditorMessage},
};
use fyrox_grass::GrassActor;
use fyroxed_base::{plugins::inspector::InspectorPlugin, Editor};

#[derive(Default)]
pub(crate) struct CurveFraming {
    /// Each is framed once, so that the artist's own zoom stays.
    framed: Vec<Handle<CurveEditor>>,
}

impl CurveFraming {
    pub fn refresh(&mut self, editor: &Editor) {
        let node = selection::inspected_node(editor);
        let inspector = editor.plugins.try_get::<InspectorPlugin>();
        let Some(inspector) =
            inspector.filter(|_| node.is_some_and(|node| node.has_script::<GrassActor>()))
        else {
            return;
        };
        let ui = editor.engine.user_interfaces.first();
        let curves = ui
            .traverse_iter(inspector.inspector)
            .filter(|(_, widget)| widget.cast::<CurveEditor>().is_some());
        let curves: Vec<_> = curves.map(|(handle, _)| handle.transmute()).collect();
        for curve in curves.iter().filter(|curve| !self.framed.contains(curve)) {
            ui.send(*curve, CurveEditorMessage::ZoomToFit { after_layout: true });
        }
        self.framed = curves;
    }
}
