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
use fyrox_grass_core::{
    job::{has_workers, Job},
    task::SlicedTask,
};
use std::{sync::Arc, time::Duration};

/// An update reads models of up to this many vertices in all at once, in about 10 ms. Each counts as at least
/// the second number, for its pictures.
const READ_AT_ONCE: usize = 20_000;
const MIN_VERTICES: usize = 4000;

/// What a further model may take of an update, where there are no threads.
const TIME_PER_UPDATE: Duration = Duration::from_millis(5);

struct Entry {
    key: (ModelResource, ReadOptions),
    file: Option<ModelFile>,
    reading: Option<Job<Result<LoadedModel, String>>>,
    outcome: Result<Option<Arc<LoadedModel>>, String>,
    is_used: bool,
    /// Whether a check for changes is due.
    is_due: bool,
}

impl Entry {
    /// Reads its file or starts to, if that has changed. `allowance` is the vertices that may be read at once.
    fn check(&mut self, allowance: &mut usize) {
        let (model, options) = &self.key;
        match ModelFile::of(model, &options.material_maps) {
            Ok(Some(file)) if self.file.as_ref() != Some(&file) => {
                let reading = LoadedModel::read(file.clone(), project_path(model), options.clone());
                let vertices =
                    file.sources.iter().map(|it| it.vertices).sum::<usize>().max(MIN_VERTICES);
                if vertices <= *allowance {
                    *allowance -= vertices;
                    self.end_reading(SlicedTask::run(reading));
                } else {
                    self.reading = Some(Job::start(0, reading));
                }
                self.file = Some(file);
            }
            Ok(_) => (),
            Err(cause) => (self.outcome, self.file, self.reading) = (Err(cause), None, None),
        }
    }

    fn end_reading(&mut self, outcome: Result<LoadedModel, String>) {
        (self.outcome, self.reading) = (outcome.map(|it| Some(it.into())), None);
    }

    /// `deadline` is set by the first model that takes any of an update's time.
    fn go_on(&mut self, is_sliced: bool, deadline: &mut Option<Instant>) {
        let Some(reading) = &self.reading else { return };
        if !is_sliced {
            reading.finish();
        } else if !has_workers() {
            let deadline = *deadline.get_or_insert_with(|| Instant::now() + TIME_PER_UPDATE);
            while Instant::now() < deadline && reading.help() {}
        }
        if let Some(outcome) = reading.take() {
            self.end_reading(outcome);
        }
    }
}

#[derive(Default)]
pub(crate) struct ModelCache {
    /// The vertices that this update has read at once, and when its slices must end.
    read_at_once: usize,
    deadline: Option<Instant>,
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
                let most = if self.is_sliced { READ_AT_ONCE } else { usize::MAX };
                let mut allowance = most - self.read_at_once;
                entry.check(&mut allowance);
                self.read_at_once = most - allowance;
            }
            entry.go_on(self.is_sliced, &mut self.deadline);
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
        (self.is_sliced, self.read_at_once, self.deadline) = (has_budget, 0, None);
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
