//! Files that are dropped on the palette or the viewport: one, those that were Ctrl-clicked in the asset browser,
//! or a folder.

use super::job::Job;
use crate::{
    assets::MODEL_FORMATS,
    brush::is_painting_mode,
    disk::is_preset_file,
    mix::{Choice, Outcome},
};
use fyrox::{
    asset::manager::ResourceManager,
    core::{make_relative_path, pool::Handle},
    graph::SceneGraph,
    gui::{
        message::{MouseButton, UiMessage},
        widget::WidgetMessage,
        UiNode, UserInterface,
    },
    walkdir::WalkDir,
};
use fyrox_grass::Species;
use fyroxed_base::{asset::item::AssetItem, Editor};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

const PICTURE_FORMATS: [&str; 4] = ["png", "webp", "tga", "dds"];

/// Roughly what a model takes to load.
const TIME_PER_FILE: Duration = Duration::from_secs(1);

/// A small model loads within a frame, and needs no window.
const PATIENCE: Duration = Duration::from_millis(15);

/// An asset that will go with the next drop is dimmed to this.
const MARKED_OPACITY: f32 = 0.45;

/// What a drop came to, and a line for each file that failed.
pub(super) type Dropped = (Vec<Choice>, Vec<String>);

#[derive(Default)]
pub(super) struct Dropping {
    /// The asset browser selects only one item, so the others are marked here.
    marked: Vec<(Handle<UiNode>, PathBuf)>,
    last_clicked: Option<(Handle<UiNode>, PathBuf)>,
    job: Option<Job>,
    loaded: Option<Receiver<Dropped>>,
}

/// A folder's models, or if it has none, its pictures.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let files: Vec<_> = WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter_map(|it| make_relative_path(it.path()).ok())
        .collect();
    let of_formats = |formats: &[&str]| {
        let mut best = BTreeMap::<_, (usize, &PathBuf)>::new();
        for path in &files {
            let Some(rank) = formats
                .iter()
                .position(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
            else {
                continue;
            };
            let known = best.entry(crate::mix::name_of_file(path)).or_insert((rank, path));
            *known = (rank, path).min(*known);
        }
        best.into_values().map(|it| it.1.clone()).collect::<Vec<_>>()
    };
    Some(of_formats(&MODEL_FORMATS))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| of_formats(&PICTURE_FORMATS))
}

fn load(paths: Vec<PathBuf>, resources: &ResourceManager) -> Result<Dropped, String> {
    let files: Vec<_> = paths
        .into_iter()
        .flat_map(|it| if it.is_dir() { files_in(&it) } else { vec![it] })
        .collect();
    if files.is_empty() {
        return Err("That folder has no models or pictures.".into());
    } else if files.len() > Species::MAX_IN_A_FIELD {
        return Err(format!(
            "That is {} files, and a field holds at most {} species.",
            files.len(),
            Species::MAX_IN_A_FIELD
        ));
    }
    let (mut choices, mut errors) = Dropped::default();
    for path in &files {
        match Choice::of_asset(path, resources) {
            Ok(choice @ Choice::Plant(_)) => choices.push(choice),
            Ok(choice) if files.len() == 1 => choices.push(choice),
            Ok(_) => errors.push(format!("{} is a biome. Drop it alone.", path.display())),
            Err(error) => errors.push(error.to_string()),
        }
    }
    Ok((choices, errors))
}

impl Dropping {
    fn unmark(&mut self, ui: &UserInterface) {
        self.marked.drain(..).for_each(|(item, _)| ui.send(item, WidgetMessage::Opacity(None)));
    }

    fn note_click(&mut self, clicked: Handle<UiNode>, ui: &UserInterface) {
        let Some((item, asset)) = ui.find_component_up::<AssetItem>(clicked) else { return };
        let Ok(path) = asset.relative_path() else { return };
        let earlier = self.last_clicked.replace((item, path.clone()));
        if ui.keyboard_modifiers().control {
            for (item, path) in
                earlier.into_iter().chain([(item, path)]).filter(|it| ui.is_valid_handle(it.0))
            {
                if self.marked.iter().all(|it| it.1 != path) {
                    ui.send(item, WidgetMessage::Opacity(Some(MARKED_OPACITY)));
                    self.marked.push((item, path));
                }
            }
        } else if self.marked.iter().all(|it| it.1 != path) {
            self.unmark(ui);
        }
    }

    /// Redirects a drag over the viewport to `palette` if it is of a biome or a preset, or the brush is in use. The
    /// editor would otherwise make a node of a model.
    fn redirect(message: &mut UiMessage, palette: Handle<UiNode>, editor: &Editor) {
        let Some(WidgetMessage::DragOver(item) | WidgetMessage::Drop(item)) =
            message.data_from(editor.scene_viewer.frame())
        else {
            return;
        };
        let item = editor.engine.user_interfaces.first().try_get_of_type::<AssetItem>(*item);
        if item.is_ok_and(|it| is_preset_file(&it.path) || is_painting_mode(editor)) {
            message.destination = palette;
        }
    }

    /// Starts to load what is dropped on `palette`.
    pub fn handle(
        &mut self,
        message: &mut UiMessage,
        palette: Handle<UiNode>,
        editor: &mut Editor,
    ) -> Outcome {
        Self::redirect(message, palette, editor);
        self.job.take_if(|job| job.handle(message, editor));
        let ui = editor.engine.user_interfaces.first();
        if let Some(WidgetMessage::MouseDown { button: MouseButton::Left, .. }) = message.data() {
            self.note_click(message.destination(), ui);
        }
        let Some(WidgetMessage::Drop(item)) =
            message.data_from(palette).filter(|_| self.job.is_none())
        else {
            return Ok(());
        };
        let Ok(item) = ui.try_get_of_type::<AssetItem>(*item) else { return Ok(()) };
        let path = item.relative_path()?;
        let paths = match self.marked.iter().any(|it| it.1 == path) {
            true => self.marked.iter().map(|it| it.1.clone()).collect(),
            false => vec![path],
        };
        self.unmark(ui);
        self.last_clicked = None;
        self.load(editor, paths)
    }

    /// Starts to load files or folders, unless it is busy.
    pub fn load(&mut self, editor: &mut Editor, paths: Vec<PathBuf>) -> Outcome {
        if self.job.is_some() {
            return Ok(());
        }
        let (resources, (sender, receiver)) =
            (editor.engine.resource_manager.clone(), mpsc::channel());
        self.loaded = Some(receiver);
        self.job = Job::start_after(
            PATIENCE,
            editor,
            "Loading Plants",
            TIME_PER_FILE * paths.len() as u32,
            move || {
                let dropped = load(paths, &resources)?;
                Ok(Box::new(move |_| {
                    Ok(sender.send(dropped).map_err(|_| "The palette is gone.")?)
                }))
            },
        )?;
        Ok(())
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    /// What has finished loading.
    pub fn update(&mut self, editor: &mut Editor) -> Outcome<Option<Dropped>> {
        if let Some(outcome) = self.job.as_mut().and_then(|job| job.update(editor)) {
            self.job = None;
            outcome?;
        }
        Ok(self.loaded.as_ref().and_then(|it| it.try_recv().ok()))
    }
}
