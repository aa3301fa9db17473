//! The bakes of all the models of the process. They are made by background jobs, and outlive a scene.

use super::{
    atlas::Sides,
    bake::{Bake, BakeSource, Readiness},
    layout::SHARP_SIDES,
    store,
};
use crate::{engine::read_file, model::ELEVATIONS};
use fyrox::core::parking_lot::Mutex;
use fyrox_grass_core::job::{has_workers, Job};
use std::sync::Arc;

/// Bakes that no scene uses are kept up to this much memory, the latest first.
const MAX_UNUSED_BYTES: usize = 128 << 20;

/// The most recently taken up is last.
static BAKES: Mutex<Vec<Arc<Mutex<Baking>>>> = Mutex::new(Vec::new());

/// What a model must have ready.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Need {
    pub readiness: Readiness,
    pub sides: Sides,
}

impl Need {
    pub const ALL: Self = Self { readiness: Readiness::All, sides: [SHARP_SIDES[0]; ELEVATIONS] };

    pub fn max(self, other: Self) -> Self {
        let sides = std::array::from_fn(|it| self.sides[it].max(other.sides[it]));
        Self { readiness: self.readiness.max(other.readiness), sides }
    }

    /// How many steps a bake lacks of it.
    pub fn steps_after(self, bake: &Bake) -> usize {
        (self.readiness as usize).saturating_sub(bake.readiness as usize)
            + bake.lacking(self.sides).count()
    }
}

pub(super) struct Baking {
    pub key: u64,
    /// The model's variants and sets of maps.
    counts: [usize; 2],
    pub bake: Bake,
    /// Whether its stored file has failed once, and so is not read again.
    has_lost_file: bool,
    /// `None` while a job has it, and at the end.
    source: Option<BakeSource>,
    job: Option<Job<(BakeSource, Bake)>>,
}

impl Baking {
    /// The one that is known for the same content, or else a new one.
    pub fn of(source: BakeSource, sets: usize) -> Arc<Mutex<Self>> {
        let (key, mut bakes) = (source.key(), BAKES.lock());
        let known = bakes.iter().position(|it| it.lock().key == key).map(|at| bakes.remove(at));
        let has_lost_file = known.as_ref().is_some_and(|it| it.lock().bake.is_lost());
        let baking = known.filter(|_| !has_lost_file).unwrap_or_else(|| {
            let (counts, bake, source) =
                ([source.meshes.len(), sets], Bake::default(), Some(source));
            Arc::new(Mutex::new(Self { key, counts, bake, has_lost_file, source, job: None }))
        });
        bakes.push(baking.clone());
        baking
    }

    /// Takes up what a job has made, and starts the next step toward `need`. A browser cannot fetch while its
    /// caller blocks.
    pub fn poll(&mut self, need: Need, will_block: bool) {
        if let Some((source, bake)) = self.job.as_ref().and_then(Job::take) {
            self.source = Some(source).filter(|_| bake.readiness < Readiness::All);
            (self.bake, self.job) = (bake, None);
        }
        let (key, counts, readiness) = (self.key, self.counts, self.bake.readiness);
        if let Some(mut source) = self.source.take_if(|_| need.steps_after(&self.bake) > 0) {
            let may_read = readiness == Readiness::Whole
                && !self.has_lost_file
                && !(will_block && cfg!(target_arch = "wasm32"));
            let elevation = self.bake.lacking(need.sides).next().unwrap_or(0);
            let (file, bake) =
                (may_read.then(|| read_file(store::path_of(key))), self.bake.clone());
            let step = async move {
                let stored = async { store::decode(key, &file?.await?, counts) };
                let bake = match stored.await {
                    Some(stored) => stored,
                    None => source.next(bake, elevation).await,
                };
                (source, bake)
            };
            self.job = Some(Job::start(readiness as u8, step));
        }
    }

    /// Blocks until it has what is needed.
    pub fn finish(&mut self, need: Need) {
        self.poll(need, true);
        while let Some(job) = self.job.as_ref().filter(|_| need.steps_after(&self.bake) > 0) {
            job.finish();
            self.poll(need, true);
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Does a slice of its work, and returns whether it had any. Workers are left the steps that come in long
    /// slices.
    pub fn help(&self) -> bool {
        let is_fine = self.bake.readiness == Readiness::Impostors || !has_workers();
        is_fine && self.job.as_ref().is_some_and(Job::help)
    }

    pub fn bytes(&self) -> usize {
        self.source.as_ref().map_or(0, BakeSource::bytes) + self.bake.bytes()
    }
}

/// Drops the oldest unused bakes that pass the bound.
pub(super) fn evict() {
    let (mut bakes, mut bytes) = (BAKES.lock(), 0);
    bakes.reverse();
    bakes.retain(|it| {
        Arc::strong_count(it) > 1 || {
            let mut baking = it.lock();
            baking.poll(Need::default(), false);
            bytes += baking.bytes();
            baking.bake.readiness >= Readiness::Impostors && bytes <= MAX_UNUSED_BYTES
        }
    });
    bakes.reverse();
}
