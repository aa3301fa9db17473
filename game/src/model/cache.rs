//! The models of a scene, each read once for all the species that use it.

use super::{
    built_in::fill_built_in_models,
    loaded::{LoadedModel, ReadOptions},
    source::ModelFile,
};
use crate::{
    engine::{is_held, project_path, quoted_path},
    import::drop_unused_textures,
    settings::Species,
};
use fyrox::{core::instant::Instant, resource::model::ModelResource};
use fyrox_grass_core::{
    job::{has_workers, Job},
    task::SlicedTask,
};
use std::{
    sync::{atomic::Ordering, Arc},
    time::Duration,
};

/// While a scene is played, an update reads models of up to this many vertices in all at once, in about 10 ms.
/// Each counts as at least the second number, for its pictures.
const READ_AT_ONCE: usize = 12_000;
const MIN_VERTICES: usize = 4000;

/// What further models may take of an update, where there are no threads.
const TIME_PER_UPDATE: Duration = Duration::from_millis(5);

type Outcome = Result<Option<Arc<LoadedModel>>, String>;

struct Entry {
    key: (ModelResource, ReadOptions),
    file: Option<ModelFile>,
    reading: Option<Job<Result<LoadedModel, String>>>,
    outcome: Outcome,
    is_used: bool,
}

impl Entry {
    /// Reads its file or starts to, if that has changed. `allowance` is the vertices that may be read at once.
    /// Returns whether its outcome is new.
    fn check(&mut self, allowance: &mut usize) -> bool {
        let (model, options) = &self.key;
        let loaded = self.outcome.iter().flatten().next().filter(|_| self.reading.is_none());
        self.file.take_if(|_| loaded.is_some_and(|it| it.must_be_read.load(Ordering::Relaxed)));
        match ModelFile::of(model, &options.material_maps) {
            Ok(Some(file)) if self.file.as_ref() != Some(&file) => {
                let reading = LoadedModel::read(file.clone(), project_path(model), options.clone());
                let vertices =
                    file.sources.iter().map(|it| it.vertices).sum::<usize>().max(MIN_VERTICES);
                // Painting a generated plant's textures would take more than that.
                let vertices = if file.generated.is_some() { READ_AT_ONCE + 1 } else { vertices };
                self.file = Some(file);
                let Some(left) = allowance.checked_sub(vertices) else {
                    self.reading = Some(Job::start(0, reading));
                    return false;
                };
                *allowance = left;
                self.end_reading(SlicedTask::run(reading));
                true
            }
            Ok(_) => false,
            Err(cause) => {
                let is_new = self.outcome.as_ref().err() != Some(&cause);
                (self.outcome, self.file, self.reading) = (Err(cause), None, None);
                is_new
            }
        }
    }

    fn end_reading(&mut self, outcome: Result<LoadedModel, String>) {
        (self.outcome, self.reading) = (outcome.map(|it| Some(it.into())), None);
    }
}

#[derive(Default)]
pub(crate) struct ModelCache {
    entries: Vec<Entry>,
    /// Rises whenever a model that has been asked for changes.
    pub revision: u64,
    turn: usize,
    /// The vertices that this update may still read at once.
    allowance: usize,
}

impl ModelCache {
    /// Takes up the files that have changed or been read, and evicts the models that nothing holds or has asked
    /// for. Unless the scene `is_playing` to a time budget, every model is read at once.
    pub fn begin_update(&mut self, is_game: bool, is_playing: bool) {
        fill_built_in_models();
        let count = self.entries.len();
        self.entries.retain_mut(|it| {
            std::mem::take(&mut it.is_used) || is_held(it.outcome.iter().flatten().next())
        });
        if self.entries.len() < count {
            drop_unused_textures();
        }
        self.allowance = if is_playing { READ_AT_ONCE } else { usize::MAX };
        self.turn = (self.turn + 1) % self.entries.len().max(1);
        let mut deadline = None;
        for (at, entry) in self.entries.iter_mut().enumerate() {
            // A check walks a model's nodes, so a game makes one in an update. The editor may stop updating.
            if at == self.turn || !is_game || !matches!(entry.outcome, Ok(Some(_))) {
                self.revision += u64::from(entry.check(&mut self.allowance));
            }
            let Some(reading) = &entry.reading else { continue };
            if !is_playing {
                reading.finish();
            } else if !has_workers() {
                let deadline = *deadline.get_or_insert_with(|| Instant::now() + TIME_PER_UPDATE);
                while Instant::now() < deadline && reading.help() {}
            }
            if let Some(outcome) = reading.take() {
                entry.end_reading(outcome);
                self.revision += 1;
            }
        }
    }

    /// A species' model; `None` while it loads.
    pub fn get(&mut self, species: &Species) -> Outcome {
        let advice = |cause: &str| format!("{cause}, so nothing grows. Pick one under Model.");
        let model = species
            .model
            .clone_inner()
            .ok_or_else(|| advice("its shape is Mesh but it has no model"))?;
        let key = (model, ReadOptions::of(species));
        let at = self.entries.iter().position(|it| it.key == key).unwrap_or_else(|| {
            let mut entry =
                Entry { key, file: None, reading: None, outcome: Ok(None), is_used: true };
            entry.check(&mut self.allowance);
            self.entries.push(entry);
            self.entries.len() - 1
        });
        let entry = &mut self.entries[at];
        entry.is_used = true;
        entry
            .outcome
            .clone()
            .map_err(|cause| advice(&format!("its model{} {cause}", quoted_path(&entry.key.0))))
    }

    /// How many models are part read.
    pub fn waiting(&self) -> usize {
        self.entries.iter().filter(|it| it.reading.is_some()).count()
    }

    pub fn bytes(&self) -> usize {
        self.entries
            .iter()
            .filter_map(|it| it.outcome.as_ref().ok()?.as_ref())
            .map(|it| it.bytes())
            .sum()
    }
}
