//! The undo steps of the grass tools.

use crate::selection;
use fyrox_grass::{FieldId, GrassError, GrassField, PaintEdit};
use fyroxed_base::{
    command::{Command, CommandContext, CommandTrait},
    scene::commands::GameSceneContext,
    Editor, Message,
};

#[derive(Debug)]
pub(crate) enum Change {
    Paint(PaintEdit),
    /// The whole script, which shares its paint with the one in the scene.
    Settings(Box<GrassField>),
}

/// Changes that the fields already show.
#[derive(Debug)]
pub(crate) struct FieldCommand {
    name: &'static str,
    changes: Vec<(FieldId, Change)>,
    is_applied: bool,
}

impl FieldCommand {
    /// `None` if nothing has changed.
    pub fn new(name: &'static str, mut changes: Vec<(FieldId, Change)>) -> Option<Self> {
        changes.retain(|(_, change)| !matches!(change, Change::Paint(edit) if edit.is_empty()));
        (!changes.is_empty()).then_some(Self { name, changes, is_applied: true })
    }

    /// Puts the step on the current scene's stack at once. Sent as a message, it could arrive
    /// after a switch to another scene.
    pub fn record(self, editor: &mut Editor) {
        let entry = editor.scenes.current_scene_entry_mut();
        entry.has_unsaved_changes = true;
        entry.controller.do_command(
            &mut entry.command_stack,
            Command::new(self),
            &mut entry.selection,
            &mut editor.engine,
        );
        editor.message_sender.send(Message::ForceSync);
    }

    fn set_applied(&mut self, is_applied: bool, context: &mut dyn CommandContext) {
        if std::mem::replace(&mut self.is_applied, is_applied) == is_applied {
            return;
        }
        let graph = &mut context.get_mut::<GameSceneContext>().scene.graph;
        for (id, change) in &mut self.changes {
            match (id.get_mut(graph), change) {
                (Some(field), Change::Paint(edit)) => edit.swap(field),
                (Some(field), Change::Settings(other)) => std::mem::swap(field, other),
                (None, _) => (),
            }
        }
    }
}

impl CommandTrait for FieldCommand {
    fn name(&mut self, _: &dyn CommandContext) -> String {
        self.name.into()
    }

    fn execute(&mut self, context: &mut dyn CommandContext) {
        self.set_applied(true, context);
    }

    fn revert(&mut self, context: &mut dyn CommandContext) {
        self.set_applied(false, context);
    }
}

/// Changes a field's paint as one undo step.
pub(crate) fn edit_paint(
    editor: &mut Editor,
    id: FieldId,
    name: &'static str,
    edit: impl FnOnce(&mut GrassField) -> Result<PaintEdit, GrassError>,
) -> Result<(), GrassError> {
    let Some(field) = selection::scene_mut(editor).and_then(|scene| id.get_mut(&mut scene.graph))
    else {
        return Ok(());
    };
    if let Some(command) = FieldCommand::new(name, vec![(id, Change::Paint(edit(field)?))]) {
        command.record(editor);
    }
    Ok(())
}

/// Changes a field's settings as one undo step.
pub(crate) fn edit_settings(
    editor: &mut Editor,
    id: FieldId,
    name: &'static str,
    edit: impl FnOnce(&mut GrassField, &Editor) -> Result<(), GrassError>,
) -> Result<(), GrassError> {
    let Some(mut edited) = selection::graph(editor).and_then(|graph| id.get(graph)).cloned() else {
        return Ok(());
    };
    edit(&mut edited, editor)?;
    FieldCommand {
        name,
        changes: vec![(id, Change::Settings(Box::new(edited)))],
        is_applied: false,
    }
    .record(editor);
    Ok(())
}
