//! The undo steps of the grass tools.

use crate::{selection, target::Target};
use fyrox_grass::{FieldId, GrassError, GrassField, PaintEdit, Paintable};
use fyroxed_base::{
    command::{Command, CommandContext, CommandTrait},
    scene::commands::GameSceneContext,
    Editor, Message,
};

#[derive(Debug)]
pub(crate) enum Change {
    Paint(Target, PaintEdit),
    /// The whole script, which shares its paint with the one in the scene.
    Settings(FieldId, Box<GrassField>),
}

/// Changes that the fields already show.
#[derive(Debug)]
pub(crate) struct FieldCommand {
    name: &'static str,
    changes: Vec<Change>,
    is_applied: bool,
}

impl FieldCommand {
    /// `None` if nothing has changed.
    pub fn new(name: &'static str, mut changes: Vec<Change>) -> Option<Self> {
        changes.retain(|change| !matches!(change, Change::Paint(_, edit) if edit.is_empty()));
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
        for change in &mut self.changes {
            match change {
                Change::Paint(target, edit) => target.script(graph).map(|script| edit.swap(script)),
                Change::Settings(id, other) => {
                    id.get_mut(graph).map(|field| std::mem::swap(field, other))
                }
            };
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

/// Changes paint as one undo step.
pub(crate) fn edit_paint(
    editor: &mut Editor,
    target: Target,
    name: &'static str,
    edit: impl FnOnce(&mut dyn Paintable) -> PaintEdit,
) {
    let script = selection::scene_mut(editor).and_then(|scene| target.script(&mut scene.graph));
    let changes = script.map(|script| Change::Paint(target, edit(script)));
    if let Some(command) = FieldCommand::new(name, changes.into_iter().collect()) {
        command.record(editor);
    }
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
    FieldCommand { name, changes: vec![Change::Settings(id, Box::new(edited))], is_applied: false }
        .record(editor);
    Ok(())
}
