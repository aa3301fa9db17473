//! What the palette does to a whole field or to its ticked species: fills, presets and images.

use super::{
    catalogue,
    job::{Finish, Job},
};
use crate::{
    commands::{self, Change, FieldCommand},
    disk::{write_whole, FileEdit},
    keep::Kept,
    mix::{field_of, Outcome, GONE},
    selection,
    target::Target,
    widgets::{self, is_click},
};
use fyrox::{
    core::{log::Log, pool::Handle},
    gui::{
        button::Button,
        dropdown_list::DropdownList,
        file_browser::{
            FileSelector, FileSelectorBuilder, FileSelectorMessage, FileSelectorMode, FileType,
            PathFilter,
        },
        message::UiMessage,
        widget::WidgetBuilder,
        window::{WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        BuildContext, UiNode,
    },
};
use fyrox_grass::{BrushTool, FieldId, GrassField, GrassPreset, PaintEdit, PaintLayer, SpeciesId};
use fyroxed_base::Editor;
use std::{
    error::Error,
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

/// More than the largest image that is accepted takes, uncompressed.
const MAX_IMAGE_BYTES: u64 = 600 << 20;

/// Roughly what importing or exporting the largest image takes.
const MAX_JOB_TIME: Duration = Duration::from_secs(2);

const LAYERS: [(PaintLayer, &str); 3] =
    [(PaintLayer::Density, "Density"), (PaintLayer::Height, "Height"), (PaintLayer::Tint, "Tint")];

#[derive(Clone, Copy)]
enum Action {
    Fill,
    Clear,
    LoadPreset,
    SavePreset,
    Import,
    Export,
    Reset,
}

const BUTTONS: [(Action, &str, &str); 7] = [
    (
        Action::Fill,
        "Fill",
        "Covers the whole field with plants,\nor undoes all erasing of the ticked species.",
    ),
    (Action::Clear, "Clear", "Removes every plant, or the ticked species, ready for painting.\nWhile Tint or Height is the tool, it removes only that paint."),
    (Action::LoadPreset, "Load Preset", "Applies a preset file."),
    (Action::SavePreset, "Save Preset", "Saves this field's settings as a file."),
    (Action::Import, "Import PNG", "Replaces this layer with an image, stretched over the square."),
    (Action::Export, "Export PNG", "Saves this layer as an image."),
    (Action::Reset, "Reset", "Removes all that is painted on this layer."),
];

pub(super) struct FieldRows {
    /// Fill and Clear, which strips have too.
    pub fills: [Handle<UiNode>; 2],
    pub root: Handle<UiNode>,
    buttons: [(Action, Handle<Button>); 7],
    layer: Handle<DropdownList>,
    /// The dialog that is asking for a file.
    asking: Option<(Handle<FileSelector>, Action)>,
    pub job: Option<Job>,
}

impl FieldRows {
    pub fn new(ctx: &mut BuildContext) -> Self {
        let buttons =
            BUTTONS.map(|(action, label, tip)| (action, widgets::small_button(ctx, label, tip)));
        let handles = buttons.map(|(_, button)| button.to_base());
        let fills = [handles[0], handles[1]];
        let [presets, images] =
            [2..4, 4..7].map(|range| widgets::side_by_side(ctx, &handles[range]));
        let layer = widgets::dropdown(ctx, "Layer", LAYERS.map(|(_, name)| name));
        let tip = "The layer of paint that the buttons below use:\nthat of the ticked species, or of the whole mix.";
        let layer_row = widgets::labelled(ctx, "Paint Layer", 84.0, tip, layer.to_base());
        let root = widgets::column(ctx, vec![presets, layer_row, images]);
        Self { fills, root, buttons, layer, asking: None, job: None }
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    pub fn update(&mut self, editor: &mut Editor) -> Outcome {
        let Some(outcome) = self.job.as_mut().and_then(|job| job.update(editor)) else {
            return Ok(());
        };
        self.job = None;
        outcome
    }

    pub fn handle_cancel(&mut self, message: &UiMessage, editor: &mut Editor) {
        self.job.take_if(|job| job.handle(message, editor));
    }

    pub fn handle(
        &mut self,
        message: &UiMessage,
        editor: &mut Editor,
        target: Target,
        ticked: &[SpeciesId],
        tool: BrushTool,
    ) -> Outcome {
        let chosen = *editor.engine.user_interfaces.first()[self.layer].selection;
        let (layer, _) = LAYERS[chosen.unwrap_or(0).min(LAYERS.len() - 1)];
        let answer =
            self.asking.and_then(|(dialog, action)| Some((action, committed(message, dialog)?)));
        if let Some(((action, path), id)) = answer.zip(target.field()) {
            self.asking = None;
            self.job = use_file(action, path, editor, id, layer, ticked)?;
            return Ok(());
        }
        let Some(&(action, _)) = self.buttons.iter().find(|(_, it)| is_click(message, *it)) else {
            return Ok(());
        };
        let preset = || FileType::new_extension("ron").with_description("Grass preset");
        let image = || FileType::new_extension("png").with_description("PNG image");
        let image_name = format!("grass_{layer:?}.png").to_lowercase();
        let dialog = match action {
            Action::LoadPreset => ask_for_file(editor, "Load a Grass Preset", preset(), None),
            Action::SavePreset => {
                ask_for_file(editor, "Save a Grass Preset", preset(), Some("grass.ron"))
            }
            Action::Import => {
                ask_for_file(editor, &format!("Import Grass {layer:?}"), image(), None)
            }
            Action::Export => {
                ask_for_file(editor, &format!("Export Grass {layer:?}"), image(), Some(&image_name))
            }
            Action::Reset => return repaint(action, editor, target, layer, ticked),
            Action::Fill | Action::Clear => {
                return match (action, tool) {
        (Action::Clear, BrushTool::Tint) => repaint(Action::Reset, editor, target, PaintLayer::Tint, ticked),
        (Action::Clear, BrushTool::Height) => repaint(Action::Reset, editor, target, PaintLayer::Height, ticked),
        (_, BrushTool::Tint | BrushTool::Height) => {
            Err("Fill brings back every erased plant. Pick Paint first, if that is what you mean.".into())
        }
        _ => repaint(action, editor, target, layer, ticked),
    };
            }
        };
        self.asking = Some((dialog, action));
        Ok(())
    }
}

fn repaint(
    action: Action,
    editor: &mut Editor,
    target: Target,
    layer: PaintLayer,
    ticked: &[SpeciesId],
) -> Outcome {
    let (name, layer) = match action {
        Action::Clear => ("Clear Grass", None),
        Action::Fill => ("Fill Grass", Some(PaintLayer::Density)),
        _ => ("Reset Grass Layer", Some(layer)),
    };
    match target.field().filter(|_| !ticked.is_empty()) {
        Some(id) => edit_field(editor, id, name, |field| match layer {
            Some(layer) => Ok(field.reset_species_layer(ticked, layer)),
            None => Ok(field.clear_species(ticked)),
        }),
        None => {
            commands::edit_paint(editor, target, name, |script| match layer {
                Some(layer) => script.reset_layer(layer),
                None => script.clear(),
            });
            Ok(())
        }
    }
}

fn edit_field(
    editor: &mut Editor,
    id: FieldId,
    name: &'static str,
    edit: impl FnOnce(&mut GrassField) -> Outcome<PaintEdit>,
) -> Outcome {
    let field = selection::scene_mut(editor).and_then(|scene| id.get_mut(&mut scene.graph));
    let changes = vec![Change::Paint(Target::Field(id), edit(field.ok_or(GONE)?)?)];
    FieldCommand::new(name, changes).into_iter().for_each(|command| command.record(editor));
    Ok(())
}

/// Opens a dialog that saves as `new_name`, or without one, opens a file.
pub(super) fn ask_for_file(
    editor: &mut Editor,
    title: &str,
    kind: FileType,
    new_name: Option<&str>,
) -> Handle<FileSelector> {
    let mode = new_name.map_or(FileSelectorMode::Open, |name| FileSelectorMode::Save {
        default_file_name: name.into(),
    });
    let folder = editor.engine.resource_manager.registry_folder();
    let ui = editor.engine.user_interfaces.first_mut();
    let window = WidgetBuilder::new().with_name("Grass File").with_width(360.0).with_height(440.0);
    let window = WindowBuilder::new(window)
        .with_title(WindowTitle::text(title))
        .with_remove_on_close(true)
        .open(false);
    let dialog = FileSelectorBuilder::new(window)
        .with_filter(PathFilter::new().with_file_type(kind))
        .with_selected_file_type(0)
        .with_mode(mode)
        .with_path(folder)
        .build(&mut ui.build_ctx());
    let alignment = WindowAlignment::Center;
    ui.send(dialog, WindowMessage::Open { alignment, modal: true, focus_content: true });
    dialog
}

/// The file that a message from `dialog` chooses.
pub(super) fn committed(message: &UiMessage, dialog: Handle<FileSelector>) -> Option<&Path> {
    match message.data() {
        Some(FileSelectorMessage::Commit(path)) if message.destination() == dialog => Some(path),
        _ => None,
    }
}

fn use_file(
    action: Action,
    path: &Path,
    editor: &mut Editor,
    id: FieldId,
    layer: PaintLayer,
    ticked: &[SpeciesId],
) -> Outcome<Option<Job>> {
    let (field, resources) = (field_of(editor, id)?, editor.engine.resource_manager.clone());
    match action {
        Action::SavePreset => {
            crate::mix::check_loaded(field)?;
            let preset = GrassPreset::of(field, &resources)?;
            commands::record_file(
                editor,
                "Save Grass Preset",
                FileEdit::make(path, |path| preset.save(path))?,
            );
            Log::info(format!("Saved {}.", path.display()));
            Ok(None)
        }
        Action::LoadPreset => {
            let preset = GrassPreset::load(path)?;
            let kept = Kept::of(editor, id, &catalogue::all_species(&resources))?;
            let apply = |field: &mut _, _: &_| {
                preset.apply_to(field, &resources)?;
                kept.put_back(field).map(drop)
            };
            commands::edit_settings(editor, id, "Apply Grass Preset", apply).map(|()| None)
        }
        _ => {
            let (field, path, ticked) = (field.clone(), path.to_owned(), ticked.to_vec());
            match action {
                Action::Export => {
                    Job::start(editor, "Exporting Grass Paint", MAX_JOB_TIME, move || {
                        export(&field, layer, &ticked, path)
                    })
                }
                _ => Job::start(editor, "Importing Grass Paint", MAX_JOB_TIME, move || {
                    import(field, id, layer, &ticked, &path)
                }),
            }
        }
    }
}

fn failed(verb: &str, path: &Path, error: impl Error) -> String {
    format!("Cannot {verb} {}: {error}", path.display())
}

fn export(
    field: &GrassField,
    layer: PaintLayer,
    ticked: &[SpeciesId],
    path: PathBuf,
) -> Result<Finish, String> {
    let png = match ticked {
        [] => field.export_png(layer),
        [one] => field.export_species_png(*one, layer),
        _ => return Err("An image holds one species' paint. Tick one, or none.".into()),
    };
    let png = png.map_err(|error| error.to_string())?;
    Ok(Box::new(move |editor| {
        let edit = FileEdit::make(&path, |path| write_whole(path, &png));
        commands::record_file(
            editor,
            "Export Grass Layer",
            edit.map_err(|error| failed("write", &path, error))?,
        );
        Log::info(format!("Saved {}.", path.display()));
        Ok(())
    }))
}

/// Works on a copy of the field.
fn import(
    mut copy: GrassField,
    id: FieldId,
    layer: PaintLayer,
    ticked: &[SpeciesId],
    path: &Path,
) -> Result<Finish, String> {
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_IMAGE_BYTES) {
        return Err(format!(
            "Cannot import {}: it is over {} MB.",
            path.display(),
            MAX_IMAGE_BYTES >> 20
        ));
    }
    let png = fs::read(path).map_err(|error| failed("read", path, error))?;
    let edit = match ticked {
        [] => copy.import_png(layer, &png),
        _ => copy.import_species_png(ticked, layer, &png),
    };
    let mut edit = edit.map_err(|error| failed("import", path, error))?;
    edit.swap(&mut copy);
    Ok(Box::new(move |editor| {
        edit_field(editor, id, "Import Grass Layer", |field| {
            if (&field.paint, &field.species_paint) != (&copy.paint, &copy.species_paint) {
                return Err(
                    "The field was changed during the import. Import the image again.".into()
                );
            }
            edit.swap(field);
            Ok(edit)
        })
    }))
}
