//! The grass brush: its toolbar mode, its panel, and what the panel's buttons do.

mod actions;
mod figures;
mod ground;
mod mode;
mod painter;
mod panel;

use crate::{gizmos, selection, target::Target};
use actions::Actions;
use figures::Figures;
use fyrox::{
    core::{color::Color, log::Log, TypeUuidProvider},
    gui::message::UiMessage,
};
use fyroxed_base::{interaction::move_mode::MoveInteractionMode, Editor, Message};
use mode::BrushMode;
use painter::Painter;
use panel::{Panel, Request};
use std::{cell::RefCell, rc::Rc};

const RING_COLOR: Color = Color::WHITE;
const CORE_COLOR: Color = Color::opaque(255, 214, 64);

pub(crate) struct BrushTools {
    /// Shared with each scene's toolbar mode.
    painter: Rc<RefCell<Painter>>,
    panel: Panel,
    actions: Actions,
}

fn is_painting_mode(editor: &Editor) -> bool {
    editor.scenes.current_scene_entry_ref().current_interaction_mode == Some(BrushMode::type_uuid())
}

impl BrushTools {
    pub fn new(editor: &mut Editor) -> Self {
        let painter = Painter::default();
        let panel = Panel::new(editor.engine.user_interfaces.first_mut(), &painter.brush);
        Self { painter: Rc::new(RefCell::new(painter)), panel, actions: Actions::default() }
    }

    pub fn update(&mut self, editor: &mut Editor, target: Option<Target>) {
        self.painter.borrow_mut().target = target;
        self.offer_mode(editor, target.is_some());
        let error = self.painter.borrow_mut().error.take();
        if let Some(error) = error {
            self.report(editor, error);
        }
        let (painter, is_active) = (self.painter.borrow(), is_painting_mode(editor));
        self.panel.show_brush(editor.engine.user_interfaces.first(), &painter.brush, is_active);
        self.panel.fit_height(editor.engine.user_interfaces.first());

        let rings =
            selection::graph(editor).filter(|_| is_active).and_then(|graph| painter.rings(graph));
        for (ring, color) in rings.iter().flatten().zip([CORE_COLOR, RING_COLOR]) {
            gizmos::draw_loop(editor, ring, color);
        }
    }

    /// Shows the chosen target's figures, or hides the panel.
    pub fn refresh(&mut self, editor: &mut Editor, target: Option<Target>) {
        let figures = target.zip(selection::graph(editor));
        let figures = figures.and_then(|(target, graph)| Figures::of(target, graph));
        self.panel.ground.refresh(editor, target.and_then(Target::field));
        self.panel.show_field(editor, figures);
    }

    pub fn handle(&mut self, message: &UiMessage, editor: &mut Editor, target: Option<Target>) {
        let Some(target) = target else { return };
        let request = self.panel.handle(
            message,
            editor.engine.user_interfaces.first(),
            &mut self.painter.borrow_mut(),
        );
        let result = match request {
            Some(Request::StartPainting) => {
                editor.message_sender.send(Message::SetInteractionMode(BrushMode::type_uuid()));
                Ok(())
            }
            Some(Request::Action(action)) => {
                self.record_strokes(editor, true);
                self.actions.start(action, editor, target)
            }
            None => target.field().map_or(Ok(()), |field| {
                self.actions.handle(message, editor, field)?;
                self.panel.ground.handle(message, editor, field)
            }),
        };
        if let Err(error) = result {
            self.report(editor, error);
        }
    }

    /// Runs before the editor applies `message`, while the scene of any stroke is still current.
    pub fn before_message(&mut self, message: &Message, editor: &mut Editor) {
        let is_harmless = matches!(
            message,
            Message::ForceSync | Message::SyncInteractionModes | Message::SyncNodeHandleName { .. }
        );
        self.record_strokes(editor, !is_harmless);
    }

    fn record_strokes(&mut self, editor: &mut Editor, ends_current: bool) {
        if ends_current {
            self.painter.borrow_mut().release(&mut editor.engine.scenes);
        }
        let finished = std::mem::take(&mut self.painter.borrow_mut().finished);
        finished.into_iter().for_each(|command| command.record(editor));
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

    fn report(&self, editor: &Editor, error: String) {
        Log::warn(&error);
        self.panel.show_error(editor.engine.user_interfaces.first(), error);
    }
}
