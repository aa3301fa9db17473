//! The undo steps of the grass tools.

use crate::{disk::FileEdit, ivy::swap_ivies, selection, target::Target};
use fyrox::{
    asset::manager::ResourceManager,
    core::{log::Log, pool::Handle},
    graph::SceneGraph,
    scene::node::Node,
};
use fyrox_grass::{
    Biome, BiomeResource, FieldId, GrassArea, GrassClimate, GrassField, GrassIvy, GrassPreset,
    PaintEdit, Paintable, Species, SpeciesId,
};
use fyroxed_base::{
    command::{Command, CommandContext, CommandTrait},
    scene::commands::GameSceneContext,
    Editor, Message,
};
use std::error::Error;

#[derive(Debug)]
pub(crate) enum Change {
    Paint(Target, PaintEdit),
    /// The whole script, which shares its paint with the one in the scene.
    Settings(FieldId, Box<GrassField>),
    Biome(Box<BiomeEdit>),
    Area(Handle<Node>, Box<GrassArea>),
    Climate(Handle<Node>, Box<GrassClimate>),
    /// All the ivies of a node.
    Ivy(Handle<Node>, Vec<GrassIvy>),
    File(FileEdit),
}

/// The other state of one species of a biome. The rest of the file is shared, and may have been
/// edited from another level since.
#[derive(Debug)]
pub(crate) struct BiomeEdit {
    pub biome: BiomeResource,
    pub id: SpeciesId,
    /// Its place in the list, should it be absent.
    pub position: usize,
    pub other: Option<Species>,
    /// Gives the file its very bytes back, unless it has been edited since.
    pub file: Option<FileEdit>,
}

impl BiomeEdit {
    /// Exchanges the two states, in the biome and in its file.
    pub fn swap(&mut self, resources: &ResourceManager) -> Result<(), Box<dyn Error>> {
        let path = resources.resource_path(&self.biome);
        let path = path.ok_or("The biome has no file. Unlink it to edit it.")?;
        let preset = match path.exists() {
            true => GrassPreset::load(&path)
                .map_err(|error| format!("{error}. Mend the file first."))?,
            false => GrassPreset::default(),
        };
        let loaded = self.biome.state().data_ref().map(|biome| biome.species().to_vec());
        let mut species = loaded.ok_or("The biome has not loaded.")?;
        let found = species.iter().position(|it| it.id() == self.id);
        let (earlier, position) =
            (found.map(|at| species.remove(at)), found.unwrap_or(self.position));
        let position = position.min(species.len());
        species.splice(position..position, self.other.clone());
        match self.file.as_mut().filter(|it| it.path == path && it.is_current()) {
            Some(file) => file.swap(resources)?,
            None => {
                let preset = preset.with_species(&species, resources)?;
                self.file = FileEdit::make(&path, |path| preset.save(path))?;
            }
        }
        *self.biome.data_ref() = Biome::new(species);
        (self.other, self.position) = (earlier, position);
        Ok(())
    }
}

/// Changes that the fields already show, in the order in which they were made.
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

    /// A step that gives a field other settings, once it is executed.
    pub fn pending(name: &'static str, id: FieldId, field: GrassField) -> Self {
        Self { name, changes: vec![Change::Settings(id, Box::new(field))], is_applied: false }
    }

    pub fn record(self, editor: &mut Editor) {
        execute(editor, self);
    }

    fn set_applied(&mut self, is_applied: bool, context: &mut dyn CommandContext) {
        if std::mem::replace(&mut self.is_applied, is_applied) == is_applied {
            return;
        }
        let GameSceneContext { scene, resource_manager, .. } = context.get_mut();
        let graph = &mut scene.graph;
        // Several changes to one file are taken back from the last.
        self.changes.reverse();
        for change in &mut self.changes {
            match change {
                Change::Paint(target, edit) => target.script(graph).map(|script| edit.swap(script)),
                Change::Settings(id, other) => {
                    id.get_mut(graph).map(|field| std::mem::swap(field, other))
                }
                Change::Area(node, other) => {
                    let area = graph
                        .try_get_node_mut(*node)
                        .ok()
                        .and_then(|it| it.try_get_script_mut::<GrassArea>());
                    area.map(|area| std::mem::swap(area, other))
                }
                Change::Climate(node, other) => {
                    let climate = graph
                        .try_get_node_mut(*node)
                        .ok()
                        .and_then(|it| it.try_get_script_mut::<GrassClimate>());
                    climate.map(|climate| std::mem::swap(climate, other))
                }
                Change::Ivy(node, other) => {
                    graph.try_get_node_mut(*node).ok().map(|it| swap_ivies(it, other))
                }
                Change::File(edit) => {
                    edit.swap(resource_manager).map_err(|error| Log::warn(error.to_string())).ok()
                }
                Change::Biome(edit) => {
                    edit.swap(resource_manager).map_err(|error| Log::warn(error.to_string())).ok()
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

/// Puts a step on the current scene's stack at once. Sent as a message, it could arrive after a switch to another
/// scene.
pub(crate) fn execute(editor: &mut Editor, step: impl CommandTrait) {
    let entry = editor.scenes.current_scene_entry_mut();
    entry.has_unsaved_changes = true;
    entry.controller.do_command(
        &mut entry.command_stack,
        Command::new(step),
        &mut entry.selection,
        &mut editor.engine,
    );
    editor.message_sender.send(Message::ForceSync);
}

/// Makes an undo step of a file that was written over another.
pub(crate) fn record_file(editor: &mut Editor, name: &'static str, edit: Option<FileEdit>) {
    if let Some(command) = FieldCommand::new(name, edit.into_iter().map(Change::File).collect()) {
        command.record(editor);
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
    edit: impl FnOnce(&mut GrassField, &Editor) -> Result<(), Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    let mut edit = Some(edit);
    edit_fields(editor, &[id], name, |_, field, editor| {
        edit.take().map_or(Ok(()), |it| it(field, editor))
    })
}

/// The same for several fields. If one fails, none changes.
pub(crate) fn edit_fields(
    editor: &mut Editor,
    ids: &[FieldId],
    name: &'static str,
    mut edit: impl FnMut(FieldId, &mut GrassField, &Editor) -> Result<(), Box<dyn Error>>,
) -> Result<(), Box<dyn Error>> {
    let mut changes = Vec::new();
    for &id in ids {
        if let Some(mut edited) = selection::graph(editor).and_then(|graph| id.get(graph)).cloned()
        {
            edit(id, &mut edited, editor)?;
            changes.push(Change::Settings(id, Box::new(edited)));
        }
    }
    if !changes.is_empty() {
        FieldCommand { name, changes, is_applied: false }.record(editor);
    }
    Ok(())
}
