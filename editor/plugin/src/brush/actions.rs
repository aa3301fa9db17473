//! What the panel does to a whole field: fills, presets and images.

use crate::{
    commands::{self, Change, FieldCommand},
    selection,
    target::Target,
};
use fyrox::{
    core::{log::Log, pool::Handle},
    gui::{
        file_browser::{
            FileSelector, FileSelectorBuilder, FileSelectorMessage, FileSelectorMode, FileType,
            PathFilter,
        },
        message::UiMessage,
        widget::WidgetBuilder,
        window::{WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
    },
};
use fyrox_grass::{FieldId, GrassField, GrassPreset, PaintEdit, PaintLayer, Paintable};
use fyroxed_base::Editor;
use std::{error::Error, fs, path::Path};

/// More than the largest image that is accepted takes, uncompressed.
const MAX_IMAGE_BYTES: u64 = 600 << 20;

const GONE: &str = "The field is gone.";

pub(super) enum Action {
    Fill,
    Clear,
    ResetLayer(PaintLayer),
    ApplyPreset(Box<GrassPreset>),
    File(FileAction),
}

#[derive(Clone, Copy)]
pub(super) enum FileAction {
    LoadPreset,
    SavePreset,
    Import(PaintLayer),
    Export(PaintLayer),
}

#[derive(Default)]
pub(super) struct Actions {
    /// The dialog that is asking for a file.
    asking: Option<(Handle<FileSelector>, FileAction)>,
}

impl Actions {
    pub fn start(
        &mut self,
        action: Action,
        editor: &mut Editor,
        target: Target,
    ) -> Result<(), String> {
        let mut edit = |name, edit: &dyn Fn(&mut dyn Paintable) -> PaintEdit| {
            commands::edit_paint(editor, target, name, edit)
        };
        match action {
            Action::Fill => edit("Fill Grass", &|script| script.fill()),
            Action::Clear => edit("Clear Grass", &|script| script.clear()),
            Action::ResetLayer(layer) => edit("Reset Grass Layer", &|it| it.reset_layer(layer)),
            Action::ApplyPreset(preset) => {
                let id = target.field().ok_or(GONE)?;
                apply_preset(&preset, editor, id).map_err(|error| error.to_string())?
            }
            Action::File(action) => self.asking = Some((ask_for_file(action, editor), action)),
        }
        Ok(())
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        editor: &mut Editor,
        id: FieldId,
    ) -> Result<(), String> {
        let Some((dialog, action)) = self.asking else { return Ok(()) };
        match message.data() {
            Some(FileSelectorMessage::Commit(path)) if message.destination() == dialog => {
                self.asking = None;
                use_file(action, path, editor, id).map_err(|error| error.to_string())
            }
            _ => Ok(()),
        }
    }
}

fn apply_preset(
    preset: &GrassPreset,
    editor: &mut Editor,
    id: FieldId,
) -> Result<(), fyrox_grass::GrassError> {
    commands::edit_settings(editor, id, "Apply Grass Preset", |field, editor| {
        preset.apply_to(field, &editor.engine.resource_manager)
    })
}

fn ask_for_file(action: FileAction, editor: &mut Editor) -> Handle<FileSelector> {
    let preset = FileType::new_extension("ron").with_description("Grass preset");
    let image = FileType::new_extension("png").with_description("PNG image");
    let save_as =
        |name: String| FileSelectorMode::Save { default_file_name: name.to_lowercase().into() };
    let (title, kind, mode) = match action {
        FileAction::LoadPreset => ("Load a Grass Preset".into(), preset, FileSelectorMode::Open),
        FileAction::SavePreset => {
            ("Save a Grass Preset".into(), preset, save_as("grass.ron".into()))
        }
        FileAction::Import(layer) => {
            (format!("Import Grass {layer:?}"), image, FileSelectorMode::Open)
        }
        FileAction::Export(layer) => {
            (format!("Export Grass {layer:?}"), image, save_as(format!("grass_{layer:?}.png")))
        }
    };
    let folder = editor.engine.resource_manager.registry_folder();
    let ui = editor.engine.user_interfaces.first_mut();
    let window = WindowBuilder::new(
        WidgetBuilder::new().with_name("Grass File").with_width(360.0).with_height(440.0),
    )
    .with_title(WindowTitle::text(title))
    .with_remove_on_close(true)
    .open(false);
    let dialog = FileSelectorBuilder::new(window)
        .with_filter(PathFilter::new().with_file_type(kind))
        .with_selected_file_type(0)
        .with_mode(mode)
        .with_path(folder)
        .build(&mut ui.build_ctx());
    ui.send(
        dialog,
        WindowMessage::Open {
            alignment: WindowAlignment::Center,
            modal: true,
            focus_content: true,
        },
    );
    dialog
}

fn use_file(
    action: FileAction,
    path: &Path,
    editor: &mut Editor,
    id: FieldId,
) -> Result<(), Box<dyn Error>> {
    let field: &GrassField =
        selection::graph(editor).and_then(|graph| id.get(graph)).ok_or(GONE)?;
    let failed =
        |verb: &str, error: &dyn Error| format!("Cannot {verb} {}: {error}", path.display());
    match action {
        FileAction::LoadPreset => apply_preset(&GrassPreset::load(path)?, editor, id)?,
        FileAction::SavePreset => {
            GrassPreset::of(field, &editor.engine.resource_manager)?.save(path)?
        }
        FileAction::Export(layer) => {
            fs::write(path, field.export_png(layer)?).map_err(|error| failed("write", &error))?
        }
        FileAction::Import(layer) => {
            if fs::metadata(path).is_ok_and(|file| file.len() > MAX_IMAGE_BYTES) {
                return Err(format!(
                    "Cannot import {}: it is over {} MB.",
                    path.display(),
                    MAX_IMAGE_BYTES >> 20
                )
                .into());
            }
            let png = fs::read(path).map_err(|error| failed("read", &error))?;
            let scene = selection::scene_mut(editor);
            let field = scene.and_then(|scene| id.get_mut(&mut scene.graph)).ok_or(GONE)?;
            let edit = field.import_png(layer, &png).map_err(|error| failed("import", &error))?;
            let changes = vec![Change::Paint(Target::Field(id), edit)];
            if let Some(command) = FieldCommand::new("Import Grass Layer", changes) {
                command.record(editor);
            }
        }
    }
    if matches!(action, FileAction::SavePreset | FileAction::Export(_)) {
        Log::info(format!("Saved {}.", path.display()));
    }
    Ok(())
}
