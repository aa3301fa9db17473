//! The models of a scene, each read once for all the species that use it.

use super::{
    loaded::{LoadedModel, ReadOptions},
    source::ModelFile,
};
use crate::{
    engine::{is_held, project_path, quoted_path},
    settings::Species,
};
use fyrox::{core::instant::Instant, resource::model::ModelResource};
use fyrox_grass_core::task::SlicedTask;
use std::{sync::Arc, time::Duration};

/// A model of up to this many vertices is read in one update, in about 20 ms.
const READ_AT_ONCE: usize = 40_000;

/// What a larger one may take of an update.
const TIME_PER_UPDATE: Duration = Duration::from_millis(10);

struct Entry {
    key: (ModelResource, ReadOptions),
    file: Option<ModelFile>,
    reading: Option<SlicedTask<Result<LoadedModel, String>>>,
    outcome: Result<Option<Arc<LoadedModel>>, String>,
    is_used: bool,
    /// Whether a check for changes is due.
    is_due: bool,
}

impl Entry {
    /// Starts to read its file, if that has changed.
    fn check(&mut self) {
        let (model, options) = &self.key;
        match ModelFile::of(model, &options.material_maps) {
            Ok(Some(file)) if self.file.as_ref() != Some(&file) => {
                let reading = LoadedModel::read(file.clone(), project_path(model), options.clone());
                (self.file, self.reading) = (Some(file), Some(SlicedTask::new(reading)));
            }
            Ok(_) => (),
            Err(cause) => (self.outcome, self.file, self.reading) = (Err(cause), None, None),
        }
    }

    fn read(&mut self, is_sliced: bool) {
        let Some(reading) = &mut self.reading else { return };
        let vertices: usize =
            self.file.iter().flat_map(|it| &it.sources).map(|it| it.vertices).sum();
        let start = Instant::now();
        while !is_sliced || vertices <= READ_AT_ONCE || start.elapsed() < TIME_PER_UPDATE {
            if let Some(outcome) = reading.advance() {
                (self.outcome, self.reading) = (outcome.map(|it| Some(it.into())), None);
                return;
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct ModelCache {
    entries: Vec<Entry>,
    /// A check for changes walks a model's nodes, so a game checks one per update, round-robin. The editor
    /// checks all, since it may stop updating.
    turn: Option<usize>,
    /// Off in a level's first update, so that its answers are right from the start.
    is_sliced: bool,
}

impl ModelCache {
    /// A species' model, read anew if its file has changed; `None` while it loads.
    pub fn get(&mut self, species: &Species) -> Result<Option<Arc<LoadedModel>>, String> {
        let advice = |cause: &str| format!("{cause}, so nothing grows. Pick one under Model.");
        let model = species
            .model
            .clone_inner()
            .ok_or_else(|| advice("its shape is Mesh but it has no model"))?;
        let key = (model, ReadOptions::of(species));
        let at = self.entries.iter().position(|it| it.key == key).unwrap_or_else(|| {
            self.entries.push(Entry {
                key,
                file: None,
                reading: None,
                outcome: Ok(None),
                is_used: false,
                is_due: true,
            });
            self.entries.len() - 1
        });
        let entry = &mut self.entries[at];
        if !std::mem::replace(&mut entry.is_used, true) {
            if std::mem::take(&mut entry.is_due)
                || self.turn.is_none()
                || !matches!(entry.outcome, Ok(Some(_)))
            {
                entry.check();
            }
            entry.read(self.is_sliced);
        }
        entry
            .outcome
            .clone()
            .map_err(|cause| advice(&format!("its model{} {cause}", quoted_path(&entry.key.0))))
    }

    /// Evicts the models that nothing holds, or has asked for since the last call. `has_budget` says whether
    /// work may be spread over updates.
    pub fn sweep(&mut self, is_game: bool, has_budget: bool) {
        self.entries.retain_mut(|it| {
            std::mem::take(&mut it.is_used) || is_held(it.outcome.iter().flatten().next())
        });
        self.is_sliced = has_budget;
        self.turn = is_game.then(|| (self.turn.unwrap_or(0) + 1) % self.entries.len().max(1));
        if let Some(entry) = self.turn.and_then(|it| self.entries.get_mut(it)) {
            entry.is_due = true;
        }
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
