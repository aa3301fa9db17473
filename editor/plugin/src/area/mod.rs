//! The tool for an area's points: its mode in the toolbar, and its handles in the viewport.

mod mode;
mod points;

use crate::{lines, selection};
use fyrox::core::{color::Color, pool::Handle, TypeUuidProvider};
use fyrox::scene::node::Node;
use fyrox_grass::{AreaShape, GrassArea};
use fyroxed_base::{interaction::move_mode::MoveInteractionMode, Editor, Message};
use mode::AreaMode;
use points::PointEditor;
use std::{cell::RefCell, rc::Rc};

const POINT_COLOR: Color = Color::WHITE;
const PICKED_COLOR: Color = Color::opaque(255, 96, 48);

#[derive(Default)]
pub(crate) struct AreaTool {
    /// Shared with each scene's toolbar mode.
    points: Rc<RefCell<PointEditor>>,
}

fn has_points(area: &GrassArea) -> bool {
    matches!(*area.shape, AreaShape::Path | AreaShape::Polygon)
}

fn is_editing(editor: &Editor) -> bool {
    editor.scenes.current_scene_entry_ref().current_interaction_mode == Some(AreaMode::type_uuid())
}

impl AreaTool {
    pub fn update(&mut self, editor: &mut Editor) {
        let found = selection::inspected_node(editor)
            .and_then(|node| Some((node.handle(), node.try_get_script::<GrassArea>()?)));
        let found = found.filter(|it| has_points(it.1));
        let (node, is_blank) = found
            .map_or((Handle::<Node>::NONE, false), |(node, area)| (node, area.points.is_empty()));
        self.offer_mode(editor, node.is_some());
        let mut points = self.points.borrow_mut();
        // An area with no points is waiting for its first click.
        if points.choose(node) && is_blank {
            editor.message_sender.send(Message::SetInteractionMode(AreaMode::type_uuid()));
        }
        let handles = selection::graph(editor)
            .zip(selection::game_scene(editor))
            .filter(|_| is_editing(editor));
        let handles =
            handles.map(|(graph, scene)| points.handles(graph, scene.camera_controller.camera));
        for (outline, is_picked) in handles.unwrap_or_default() {
            lines::draw_loop(editor, &outline, if is_picked { PICKED_COLOR } else { POINT_COLOR });
        }
    }

    /// Runs before the editor applies a message, while the scene of any drag is still current.
    pub fn before_message(&mut self, ends_drag: bool, editor: &mut Editor) {
        self.points.borrow_mut().record(editor, ends_drag);
    }

    /// The toolbar has the mode only while a path or a polygon is selected.
    fn offer_mode(&self, editor: &mut Editor, is_wanted: bool) {
        let was_editing = is_editing(editor);
        let entry = editor.scenes.current_scene_entry_mut();
        let is_offered = entry.interaction_modes.of_type::<AreaMode>().is_some();
        if is_wanted && !is_offered {
            entry.interaction_modes.add(AreaMode {
                points: self.points.clone(),
                sender: editor.message_sender.clone(),
            });
        } else if is_offered && !is_wanted {
            if was_editing {
                entry.set_interaction_mode(
                    &mut editor.engine,
                    Some(MoveInteractionMode::type_uuid()),
                );
            }
            entry.interaction_modes.remove_typed::<AreaMode>();
        }
    }
}
