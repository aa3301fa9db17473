//! A scene's models: what its passes need of each, their bakes, and the pages that they are drawn from.

use super::{
    atlas::{pack_impostors, AtlasPlace, Frames, Sides, VARIANTS_PER_PAGE},
    bake::{Bake, BakeSource, Readiness},
    baking::{evict, Baking, Need},
    layout::ROUGH_SIDES,
    map_sets::{map_sets, MapSet},
    mesh_page::{pack_meshes, MeshPlace, MESH_PAGE_BYTES},
    page::{add_model, remove_model, Page},
    store,
    tiles::{Tiles, TILE_PIXELS},
};
use crate::{error::GrassError, model::LoadedModel, render::shared::RenderClock};
use fyrox::core::parking_lot::Mutex;
use fyrox_grass_core::{
    job::{has_workers, Job},
    task::SlicedTask,
};
use slab::Slab;
use std::{
    io,
    sync::{atomic::Ordering, Arc, Weak},
};

/// Impostors stay sharp for this long after the last view that needed that, and up to twice as long.
const SHARP_SECONDS: f64 = 20.0;

enum Storing {
    NotYet,
    Writing(Job<io::Result<()>>),
    Done,
}

pub(super) struct ModelAssets {
    model: Weak<LoadedModel>,
    pub sets: Vec<MapSet>,
    pub mean_roughness: f32,
    variants: usize,
    baking: Arc<Mutex<Baking>>,
    /// As of the last poll.
    pub bake: Bake,
    /// What passes have needed, in this period and the last.
    needs: [Need; 2],
    pub mesh_page: usize,
    pub impostor_page: usize,
    /// The sides of the frames that its page has been told of.
    paged: Option<Sides>,
    storing: Storing,
}

impl ModelAssets {
    fn need(&self) -> Need {
        self.needs[0].max(self.needs[1])
    }

    /// The sides that it needs, as far as they are baked.
    fn sides(&self) -> Option<Sides> {
        let need = self.need();
        let side = |it: usize| need.sides[it] * usize::from(self.bake.sharp[it].is_some());
        (need.readiness.min(self.bake.readiness) >= Readiness::Impostors)
            .then(|| std::array::from_fn(|it| side(it).max(ROUGH_SIDES[0])))
    }

    fn frames(&self) -> Option<Frames> {
        let (rough, sharp) = (self.bake.rough.clone()?, self.bake.sharp.clone());
        Some(Frames { variants: self.variants, sides: self.paged?, rough, sharp })
    }

    /// Returns whether it has new meshes.
    fn take_bake(&mut self) -> bool {
        let earlier = std::mem::replace(&mut self.bake, self.baking.lock().bake.clone());
        earlier.table().map(Arc::as_ptr) != self.bake.table().map(Arc::as_ptr)
    }
}

#[derive(Default)]
pub(super) struct ModelLibrary {
    pub models: Slab<ModelAssets>,
    pub mesh_pages: Slab<Page<MeshPlace>>,
    pub impostor_pages: Slab<Page<AtlasPlace>>,
    /// Whether every model is baked and stored in the background.
    pub is_storing: bool,
    /// The highest readiness that a pass has waited for since the last sync.
    at_once: Readiness,
    period_start: RenderClock,
}

impl Drop for ModelLibrary {
    fn drop(&mut self) {
        if !std::mem::take(&mut self.models).is_empty() {
            evict();
        }
    }
}

impl ModelLibrary {
    /// Returns the model's number.
    pub fn add(&mut self, model: &Arc<LoadedModel>) -> usize {
        if let Some((known, _)) = self.models.iter().find(|it| it.1.model.as_ptr() == &**model) {
            return known;
        }
        let (meshes, mut looks) = model.geometry.lock().take().unwrap_or_default();
        let (sets, slots) = map_sets(&looks);
        // A bake outlives its model, and must not keep these.
        looks.iter_mut().for_each(|it| it.maps.textures = Default::default());
        let mean_roughness =
            looks.iter().map(|it| it.maps.roughness).sum::<f32>() / looks.len() as f32;
        let tile_bytes = 4 * TILE_PIXELS * looks.iter().filter(|it| it.has_tile()).count();
        let radii = model.profiles.iter().map(|it| it.radius).collect();
        let (is_prop, tiles) = (model.is_prop, Tiles::default());
        let source = BakeSource { meshes, radii, looks, slots, is_prop, tiles };
        let (number, variants) = (self.models.vacant_key(), model.profiles.len());
        let bytes = source.bytes() + tile_bytes;
        self.models.insert(ModelAssets {
            model: Arc::downgrade(model),
            baking: Baking::of(source, sets.len()),
            sets,
            mean_roughness,
            variants,
            bake: Bake::default(),
            needs: Default::default(),
            mesh_page: add_model(&mut self.mesh_pages, number, bytes, MESH_PAGE_BYTES),
            impostor_page: add_model(&mut self.impostor_pages, number, variants, VARIANTS_PER_PAGE),
            paged: None,
            storing: Storing::NotYet,
        })
    }

    /// Notes a need, and returns what of it a pass must wait for with [`finish`](Self::finish). That is no more
    /// than `at_once`.
    pub fn want(&mut self, number: usize, need: Need, at_once: Readiness) -> Option<Need> {
        let model = &mut self.models[number];
        (model.needs[0], self.at_once) = (model.needs[0].max(need), self.at_once.max(at_once));
        let now = match at_once.min(need.readiness) {
            Readiness::Impostors => Need::ALL,
            readiness => Need { readiness, ..Default::default() },
        };
        (model.bake.readiness < now.readiness).then_some(now)
    }

    pub fn finish(&mut self, number: usize, need: Need) {
        let model = &mut self.models[number];
        model.baking.lock().finish(need);
        self.mesh_pages[model.mesh_page].is_dirty |= model.take_bake();
    }

    /// What is ready to draw of a model.
    pub fn places_of(&self, number: usize) -> (Option<&MeshPlace>, Option<&AtlasPlace>) {
        let model = &self.models[number];
        (
            self.mesh_pages[model.mesh_page].place_of(number),
            self.impostor_pages[model.impostor_page].place_of(number),
        )
    }

    /// How many steps a model's picture lacks of a need.
    pub fn waiting(&self, number: usize, need: Need) -> usize {
        let (bake, (meshes, frames)) = (&self.models[number].bake, self.places_of(number));
        let has_meshes = meshes.map(|it| Arc::as_ptr(&it.table)) == bake.table().map(Arc::as_ptr);
        let is_sharp =
            |it: &AtlasPlace| it.sides.iter().zip(need.sides).all(|(own, side)| *own >= side);
        let has_frames = need.readiness < Readiness::Impostors || frames.is_some_and(is_sharp);
        need.steps_after(bake) + usize::from(!has_meshes) + usize::from(!has_frames)
    }

    pub fn begin_camera(&mut self) {
        self.mesh_pages.iter_mut().for_each(|it| it.1.drop_pixels());
        self.impostor_pages.iter_mut().for_each(|it| it.1.drop_pixels());
    }

    /// Takes up finished bakes and pages, and starts the next. Nothing may have been submitted for this camera.
    pub fn sync(&mut self) {
        let Self { models, mesh_pages, impostor_pages, .. } = self;
        for (_, model) in &mut *models {
            if model.bake.readiness < Readiness::All {
                model.baking.lock().poll(model.need(), false);
                mesh_pages[model.mesh_page].is_dirty |= model.take_bake();
            }
            if let Some(loaded) = model.bake.is_lost().then(|| model.model.upgrade()).flatten() {
                loaded.must_be_read.store(true, Ordering::Relaxed);
            }
            let sides = model.sides();
            impostor_pages[model.impostor_page].is_dirty |=
                std::mem::replace(&mut model.paged, sides) != sides;
        }
        let at_once = std::mem::take(&mut self.at_once);
        for (_, page) in mesh_pages {
            page.sync(
                at_once >= Readiness::Whole,
                |it| models[it].bake.meshes.clone(),
                pack_meshes,
            );
        }
        for (_, page) in impostor_pages {
            let is_unseen = |it: usize| models[it].paged.is_some() && page.place_of(it).is_none();
            let is_baking = |it: usize| models[it].need().steps_after(&models[it].bake) > 0;
            // Packing a page takes as long as a bake, so it is sharpened once, when all of its models are.
            match page.is_dirty && page.models().any(is_baking) && !page.models().any(is_unseen) {
                true => page.take_job(false),
                false => {
                    page.sync(at_once == Readiness::All, |it| models[it].frames(), pack_impostors)
                }
            }
        }
    }

    /// Forgets the models that no field has.
    pub fn sweep(&mut self, now: RenderClock) {
        let count = self.models.len();
        self.models.retain(|number, model| {
            let is_used = model.model.strong_count() > 0;
            if !is_used {
                remove_model(&mut self.mesh_pages, model.mesh_page, number);
                remove_model(&mut self.impostor_pages, model.impostor_page, number);
            }
            is_used
        });
        if self.models.len() < count {
            evict();
        }
        if now.is_long_after(self.period_start, SHARP_SECONDS) {
            self.period_start = now;
            for (_, ModelAssets { needs, .. }) in &mut self.models {
                *needs = [Need { sides: Sides::default(), ..needs[0] }, needs[0]];
            }
        }
    }

    /// Helps jobs for as long as there is time. Once the picture lacks nothing, it bakes what another view may
    /// need, a step at a time.
    pub fn work(&mut self, mut has_time: impl FnMut() -> bool) {
        let mut help = |slice: &dyn Fn() -> bool| loop {
            match slice() {
                true if has_time() => (),
                has_worked => break !has_worked,
            }
        };
        let mut busy = Vec::new();
        for (_, model) in &mut self.models {
            match &model.storing {
                Storing::NotYet if self.is_storing && model.bake.readiness == Readiness::All => {
                    let write = store::write(model.baking.lock().key, model.bake.clone());
                    model.storing = Storing::Writing(Job::start(u8::MAX, write));
                }
                // A store that cannot be written only costs the game a bake.
                Storing::Writing(job) if !job.help() && job.take().is_some() => {
                    model.storing = Storing::Done
                }
                _ => (),
            }
            if model.need().steps_after(&model.bake) > 0 {
                busy.push(&*model);
            }
        }
        // Workers start from the first, so this thread takes the last.
        busy.reverse();
        busy.sort_by_key(|it| it.bake.readiness);
        let is_idle = busy.is_empty();
        let has_finished = self
            .mesh_pages
            .iter()
            .filter_map(|it| it.1.job())
            .all(|it| help(&|| it.help()))
            && self.impostor_pages.iter().filter_map(|it| it.1.job()).all(|it| help(&|| it.help()))
            && busy.iter().all(|it| help(&|| it.baking.lock().help()));
        let is_unfinished = |it: &&ModelAssets| {
            it.bake.readiness < Readiness::All && (self.is_storing || it.paged.is_some())
        };
        let next = self.models.iter().map(|it| it.1).find(is_unfinished);
        if let Some(mut baking) =
            next.filter(|_| is_idle && has_finished).map(|it| it.baking.lock())
        {
            if !baking.is_busy() {
                baking.poll(Need::ALL, false);
            }
            help(&|| !has_workers() && baking.help());
        }
    }

    /// Bakes and stores every model, and blocks until that is done.
    pub fn store(&self) -> Result<(), GrassError> {
        self.models.iter().for_each(|it| it.1.baking.lock().poll(Need::ALL, true));
        for (_, model) in &self.models {
            let mut baking = model.baking.lock();
            baking.finish(Need::ALL);
            SlicedTask::run(store::write(baking.key, baking.bake.clone())).map_err(|error| {
                GrassError::new(format!("Cannot write to {}: {error}.", store::FOLDER))
            })?;
        }
        Ok(())
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.models.iter().map(|it| it.1.baking.lock().bytes()).sum::<usize>()
            + self.mesh_pages.iter().map(|it| it.1.bytes()).sum::<usize>()
            + self.impostor_pages.iter().map(|it| it.1.bytes()).sum::<usize>()
    }
}
