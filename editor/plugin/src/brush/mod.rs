//! The grass brush: its mode in the toolbar, and its strokes.

mod gizmo;
mod marquee;
mod mode;
mod painter;
mod picked;
mod planter;
mod spray;

pub(crate) use painter::Painter;
pub(crate) use picked::{
    heading_of, model_species, placed_at, sapling, view_of, PlantAction, OUTSIDE,
};
pub(crate) use planter::{PlantTool, Planter};

use crate::{lines, selection, target::Target};
use fyrox::core::{color::Color, TypeUuidProvider};
use fyroxed_base::{interaction::move_mode::MoveInteractionMode, Editor, Message};
use mode::BrushMode;
use std::{cell::RefCell, rc::Rc};

const RING_COLOR: Color = Color::WHITE;
const CORE_COLOR: Color = Color::opaque(255, 214, 64);

#[derive(Default)]
pub(crate) struct BrushTool {
    /// Shared with each scene's toolbar mode.
    pub painter: Rc<RefCell<Painter>>,
}

pub(crate) fn is_painting_mode(editor: &Editor) -> bool {
    editor.scenes.current_scene_entry_ref().current_interaction_mode == Some(BrushMode::type_uuid())
}

pub(crate) fn start_painting(editor: &Editor) {
    editor.message_sender.send(Message::SetInteractionMode(BrushMode::type_uuid()));
}

impl BrushTool {
    pub fn update(&mut self, editor: &mut Editor, target: Option<Target>) {
        self.offer_mode(editor, target.is_some());
        let mut painter = self.painter.borrow_mut();
        if std::mem::replace(&mut painter.target, target) != target {
            painter.hint = None;
            painter.planter.picked.choose(target.and_then(Target::field));
            painter.planter.tool =
                painter.planter.tool.filter(|_| target.and_then(Target::field).is_some());
        }
        if let Some(action) = painter.planter.asked.take() {
            painter.record_strokes(editor, true);
            let under_cursor = selection::graph(editor)
                .zip(target)
                .and_then(|(graph, it)| it.hit(graph, &painter.cursor?));
            painter.error = painter
                .planter
                .picked
                .act(editor, action, under_cursor)
                .err()
                .map(|it| it.to_string());
        }
        let Some(graph) = selection::graph(editor) else { return };
        painter.explain_gaps(graph);
        let rings = painter.rings(graph).filter(|_| is_painting_mode(editor));
        let outlines =
            if is_painting_mode(editor) { painter.planter.outline(graph) } else { Vec::new() };
        for outline in outlines {
            lines::draw_loop(editor, &outline, RING_COLOR);
        }
        for (ring, color) in rings.iter().flatten().zip([CORE_COLOR, RING_COLOR]) {
            lines::draw_loop(editor, ring, color);
        }
    }

    /// Runs before the editor applies a message, while the scene of any stroke is still current.
    pub fn before_message(&mut self, is_harmless: bool, editor: &mut Editor) {
        let mut painter = self.painter.borrow_mut();
        painter.record_strokes(editor, !is_harmless);
        if !is_harmless {
            painter.hint = None;
        }
    }

    /// The toolbar has the brush only while a field or a strip is selected.
    fn offer_mode(&self, editor: &mut Editor, has_field: bool) {
        let was_painting = is_painting_mode(editor);
        let entry = editor.scenes.current_scene_entry_mut();
        let is_offered = entry.interaction_modes.of_type::<BrushMode>().is_some();
        if has_field && !is_offered {
            entry
                .interaction_modes
                .add(BrushMode::new(self.painter.clone(), editor.message_sender.clone()));
        } else if is_offered && !has_field {
            if was_painting {
                entry.set_interaction_mode(
                    &mut editor.engine,
                    Some(MoveInteractionMode::type_uuid()),
                );
            }
            entry.interaction_modes.remove_typed::<BrushMode>();
        }
    }
}
