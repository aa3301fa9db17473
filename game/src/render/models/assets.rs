//! The bakes of a scene's models. They are made by background jobs, and shared by all scenes.

use super::{
    atlas::{Impostors, Residency},
    bake::{Bake, BakeSource, Readiness},
    meshlets::{map_sets, MapSet, Meshes},
    store,
};
use crate::{
    engine::read_file, error::GrassError, model::LoadedModel, render::shared::RenderClock,
};
use fyrox::core::parking_lot::Mutex;
use fyrox_grass_core::job::{has_workers, Job};
use std::{
    io,
    sync::{Arc, Weak},
};

/// Bakes that no scene uses are kept up to this much memory, the latest first.
const MAX_UNUSED_BYTES: usize = 128 << 20;

/// Impostors stay sharp for this long after the last view that needed that, and up to twice as long.
const SHARP_SECONDS: f64 = 20.0;

/// Every bake of the process, the most recently taken up last.
static BAKES: Mutex<Vec<Arc<Mutex<Baking>>>> = Mutex::new(Vec::new());

struct Baking {
    key: u64,
    /// The model's variants and sets of maps.
    counts: [usize; 2],
    bake: Bake,
    /// `None` while a job has it, and at the end.
    source: Option<BakeSource>,
    job: Option<Job<(BakeSource, Bake)>>,
    /// The highest readiness that a pass has needed.
    wanted: Readiness,
    /// The largest side of a frame that a pass has needed, in this period and the last.
    sides: [usize; 2],
    residency: Residency,
}

impl Baking {
    /// Takes up what jobs have made, and starts the next. A browser cannot fetch while its caller blocks.
    fn poll(&mut self, will_block: bool) {
        if let Some((source, bake)) = self.job.as_ref().and_then(Job::take) {
            self.source = Some(source).filter(|_| bake.readiness < Readiness::All);
            (self.bake, self.job) = (bake, None);
        }
        let (key, counts, readiness) = (self.key, self.counts, self.bake.readiness);
        if let Some(mut source) = self.source.take_if(|_| readiness < self.wanted) {
            let may_read =
                readiness == Readiness::Whole && !(will_block && cfg!(target_arch = "wasm32"));
            let (file, bake) =
                (may_read.then(|| read_file(store::path_of(key))), self.bake.clone());
            let step = async move {
                let stored = async { store::decode(key, &file?.await?, counts).await };
                let bake = match stored.await {
                    Some(stored) => stored,
                    None => source.next(bake).await,
                };
                (source, bake)
            };
            self.job = Some(Job::start(readiness as u8, step));
        }
        if let Some(atlas) = &self.bake.atlas {
            self.residency.sync(atlas, self.sides[0].max(self.sides[1]));
        }
    }

    fn finish(&mut self, readiness: Readiness) {
        self.poll(readiness > Readiness::Whole);
        while let Some(job) = self.job.as_ref().filter(|_| self.bake.readiness < readiness) {
            job.finish();
            self.poll(readiness > Readiness::Whole);
        }
        if readiness == Readiness::All {
            self.residency.job().into_iter().for_each(Job::finish);
            self.poll(true);
        }
    }

    /// Does a slice of its work, and returns whether it had any. Workers are left the steps that come in long
    /// slices.
    fn help(&self) -> bool {
        let is_fine = self.bake.readiness == Readiness::RoughImpostors || !has_workers();
        self.residency.job().is_some_and(Job::help)
            || is_fine && self.job.as_ref().is_some_and(Job::help)
    }

    /// CPU and GPU memory.
    fn bytes(&self) -> usize {
        self.source.as_ref().map_or(0, BakeSource::bytes)
            + self.bake.meshes.as_ref().map_or(0, |it| 2 * it.bytes)
            + self.bake.atlas.as_ref().map_or(0, |it| it.bytes())
            + self.residency.bytes()
    }
}

/// Drops unused bakes that are unfinished, since they hold the model's textures, and the oldest past the bound.
fn evict() {
    let (mut bakes, mut bytes) = (BAKES.lock(), 0);
    bakes.reverse();
    bakes.retain(|it| {
        Arc::strong_count(it) > 1 || {
            let baking = it.lock();
            bytes += baking.bytes();
            baking.bake.readiness == Readiness::All && bytes <= MAX_UNUSED_BYTES
        }
    });
    bakes.reverse();
}

/// What a model can be drawn with now.
#[derive(Clone, Default)]
pub(super) struct Drawable {
    pub meshes: Option<Arc<Meshes>>,
    pub impostors: Option<Impostors>,
    /// How many steps it lacks of what has been asked for.
    pub waiting: usize,
}

pub(super) struct ModelAssets {
    pub sets: Vec<MapSet>,
    pub mean_roughness: f32,
    baking: Arc<Mutex<Baking>>,
}

impl ModelAssets {
    fn new(model: &LoadedModel) -> Self {
        let (meshes, looks) = model.geometry.lock().take().unwrap_or_default();
        let (sets, slots) = map_sets(&looks);
        let mean_roughness =
            looks.iter().map(|it| it.maps.roughness).sum::<f32>() / looks.len() as f32;
        let radii = model.profiles.iter().map(|it| it.radius).collect();
        let source = BakeSource { meshes, radii, looks, slots, is_prop: model.is_prop };
        let (key, mut bakes) = (source.key(), BAKES.lock());
        let known = bakes.iter().position(|it| it.lock().key == key).map(|at| bakes.remove(at));
        let baking = known.unwrap_or_else(|| {
            Arc::new(Mutex::new(Baking {
                key,
                counts: [model.profiles.len(), sets.len()],
                bake: Bake::default(),
                source: Some(source),
                job: None,
                wanted: Readiness::Nothing,
                sides: [0; 2],
                residency: Residency::default(),
            }))
        });
        bakes.push(baking.clone());
        Self { sets, mean_roughness, baking }
    }

    /// Asks for a readiness and a side of frames, and blocks until `at_once` of that is ready.
    pub fn want(&self, readiness: Readiness, side: usize, at_once: Readiness) -> Drawable {
        let baking = &mut *self.baking.lock();
        (baking.wanted, baking.sides[0]) =
            (baking.wanted.max(readiness), baking.sides[0].max(side));
        match at_once.min(readiness) {
            Readiness::Nothing => baking.poll(false),
            at_once => baking.finish(at_once),
        }
        let impostors = baking.residency.impostors();
        let is_blurred = readiness == Readiness::All && baking.residency.job().is_some();
        let waiting = (readiness as usize).saturating_sub(baking.bake.readiness as usize)
            + usize::from(is_blurred);
        Drawable { meshes: baking.bake.meshes.clone(), impostors, waiting }
    }
}

enum Storing {
    NotYet,
    Writing(Job<io::Result<()>>),
    Done,
}

struct Entry {
    model: Weak<LoadedModel>,
    assets: Arc<ModelAssets>,
    storing: Storing,
}

#[derive(Default)]
pub(super) struct ModelLibrary {
    entries: Vec<Entry>,
    /// Whether every model is baked and stored in the background.
    pub is_storing: bool,
    period_start: RenderClock,
}

impl Drop for ModelLibrary {
    fn drop(&mut self) {
        if !std::mem::take(&mut self.entries).is_empty() {
            evict();
        }
    }
}

impl ModelLibrary {
    pub fn get(&mut self, model: &Arc<LoadedModel>) -> Arc<ModelAssets> {
        if let Some(known) = self.entries.iter().find(|it| it.model.as_ptr() == Arc::as_ptr(model))
        {
            return known.assets.clone();
        }
        let assets = Arc::new(ModelAssets::new(model));
        self.entries.push(Entry {
            model: Arc::downgrade(model),
            assets: assets.clone(),
            storing: Storing::NotYet,
        });
        assets
    }

    /// Forgets the models that no field has.
    pub fn sweep(&mut self, now: RenderClock) {
        if self.entries.extract_if(.., |it| it.model.strong_count() == 0).count() > 0 {
            evict();
        }
        if now.is_long_after(self.period_start, SHARP_SECONDS) {
            self.period_start = now;
            for mut baking in self.entries.iter().map(|it| it.assets.baking.lock()) {
                baking.sides = [0, baking.sides[0]];
            }
        }
    }

    /// Keeps jobs going, and helps them for as long as there is time.
    pub fn work(&mut self, mut has_time: impl FnMut() -> bool) {
        let mut busy = Vec::new();
        for Entry { assets, storing, .. } in &mut self.entries {
            let mut baking = assets.baking.lock();
            if self.is_storing {
                baking.wanted = Readiness::All;
            }
            baking.poll(false);
            match storing {
                Storing::NotYet if self.is_storing && baking.bake.readiness == Readiness::All => {
                    *storing = Storing::Writing(Job::start(
                        u8::MAX,
                        store::write(baking.key, baking.bake.clone()),
                    ));
                }
                // A store that cannot be written only costs the game a bake.
                Storing::Writing(job) if !job.help() && job.take().is_some() => {
                    *storing = Storing::Done
                }
                _ => (),
            }
            if baking.job.is_some() || baking.residency.job().is_some() {
                busy.push((baking.bake.readiness, assets.clone()));
            }
        }
        // Workers start from the first, so this thread takes the last.
        busy.reverse();
        busy.sort_by_key(|it| it.0);
        for (_, assets) in busy {
            while assets.baking.lock().help() {
                if !has_time() {
                    return;
                }
            }
        }
    }

    /// Bakes and stores every model, and blocks until that is done.
    pub fn store(&self) -> Result<(), GrassError> {
        self.entries
            .iter()
            .for_each(|it| _ = it.assets.want(Readiness::All, 0, Readiness::Nothing));
        for Entry { assets, .. } in &self.entries {
            let mut baking = assets.baking.lock();
            baking.finish(Readiness::All);
            let written = fyrox_grass_core::task::SlicedTask::run(store::write(
                baking.key,
                baking.bake.clone(),
            ));
            written.map_err(|error| {
                GrassError::new(format!("Cannot write to {}: {error}.", store::FOLDER))
            })?;
        }
        Ok(())
    }

    pub fn impostors(&self) -> impl Iterator<Item = Impostors> + '_ {
        self.entries.iter().filter_map(|it| it.assets.baking.lock().residency.impostors())
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.entries.iter().map(|it| it.assets.baking.lock().bytes()).sum()
    }
}
