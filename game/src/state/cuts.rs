//! What a game has done to a field: where blades were cut and when, and what became of model plants.

use super::{
    change::{BoundedChange, Change, DirtyList},
    label::Label,
    overrides::Overrides,
    plants::PlantStates,
    spared::{SparedMask, TileMask},
};
use crate::{
    interaction::Cut,
    settings::{GrassCutting, PlantId, SpeciesId},
};
use fyrox_grass_core::{
    facet::FacetId,
    fire::{Burns, FireCell, SCORCH_SECONDS},
    layers::{on_tick, tick_of, tile_of, Regrowth, Texel, TimedLayer, Timestamp, GRID_TILE_SIDE},
    math::Vec2,
    rect::Rect,
};
use std::collections::{BTreeMap, VecDeque};

/// Where all facets' cuts are kept together, each one's tiles lie this much further along Z.
pub(super) const FACET_STRIDE: i32 = 16_384;
/// Past this many cuts that wait for their ground, the oldest are dropped.
pub(super) const MAX_DEFERRED: usize = 65_536;
/// The interval between sweeps for regrown cuts.
const SWEEP_SECONDS: f64 = 1.0;

/// A cut that was made while some of its ground or its plants were not loaded.
#[derive(Clone, Copy)]
pub(crate) struct DeferredCut {
    /// In field space.
    pub cut: Cut,
    pub time: f64,
    /// A bitmask of what was not loaded; never 0.
    pub gaps: u32,
}

/// A field's cuts and all else that has happened to it, with the clock that they grow back by.
#[derive(Clone, Default)]
pub(crate) struct Cuts {
    /// Only a field's first facet has this and the overrides.
    pub label: Option<Label>,
    pub overrides: Overrides,
    pub tiles: TimedLayer<Timestamp>,
    pub spared: SparedMask,
    pub burns: Burns,
    pub plants: PlantStates,
    pub deferred: VecDeque<DeferredCut>,
    pub now: f64,
    pub(super) regrowth: BTreeMap<SpeciesId, Regrowth>,
    /// From a save-game of format 1, until its model plants have taken their cuts from the tiles.
    pub cuts_models_by_texel: bool,
    /// The tick up to which the game has been told of ripe crops.
    pub told_until: i64,
    /// What a running field must take up from a state that was applied.
    pub applied: Applied,
    /// For the journal. Its facet is filled in there.
    pub(super) unshared: DirtyList<BoundedChange>,
    swept_at: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Applied {
    pub has_paces: bool,
    pub has_rows: bool,
    pub has_deferred: bool,
    /// The roots of plants whose sculpted ground now counts otherwise.
    pub resculpted: Option<Rect>,
}

impl Cuts {
    pub fn is_empty(&self) -> bool {
        !self.has_past() && self.plants.is_empty()
    }

    /// Whether it has anything that a field which starts afresh would lack.
    pub(super) fn has_past(&self) -> bool {
        self.is_regrowing() || self.plants.has_past() || !self.overrides.paint.is_empty()
    }

    /// Call after stamping the texels in an area.
    pub fn note_cut(&mut self, rect: Rect) {
        let tiles = [rect.min, rect.max].map(|it| tile_of(Timestamp::texel_at(it)));
        let bounds = Timestamp::tile_rect(tiles[0]).union(Timestamp::tile_rect(tiles[1]));
        self.unshared.push((Change::Cut(FacetId::TOP, tick_of(self.now), tiles), Some(bounds)));
    }

    pub(super) fn burn(&mut self, cell: FireCell, tick: i64) {
        let (tick, key) = self.burns.stamp(cell, tick);
        self.unshared
            .push_new((Change::Burn(FacetId::TOP, tick, key), Some(Burns::tile_rect(key))));
    }

    /// The age of the cut that a burn at a point counts as at a time. It is negative while the ground is scorched.
    #[inline]
    pub fn burn_as_cut(&self, point: Vec2, time: f64) -> f32 {
        self.burns.age_at(point, time) - SCORCH_SECONDS
    }

    /// The age from which every burn has grown back.
    pub fn burn_lifetime(&self) -> f32 {
        self.lifetime().min(f32::MAX.into()) as f32 + SCORCH_SECONDS
    }

    pub fn note(&mut self, change: Change) {
        self.unshared.push((change, None));
    }

    fn note_spared(&mut self, key: [i32; 2]) {
        self.tiles.touch(key);
        self.unshared.push((Change::Spared(FacetId::TOP, key), Some(Timestamp::tile_rect(key))));
    }

    /// Whether anything in it changes with time.
    pub fn is_regrowing(&self) -> bool {
        !self.tiles.is_empty()
            || !self.plants.cut.is_empty()
            || !self.deferred.is_empty()
            || !self.burns.is_empty()
    }

    /// The seconds since a species' ground was cut at a point, or counts as cut by a burn; infinite if neither.
    #[inline]
    pub fn age_at(&self, species: SpeciesId, point: Vec2) -> f32 {
        self.cut_age_at(species, point, self.now).min(self.burn_as_cut(point, self.now))
    }

    /// For cuts alone, at any time.
    #[inline]
    pub fn cut_age_at(&self, species: SpeciesId, point: Vec2, time: f64) -> f32 {
        if self.tiles.is_empty() || self.spared.has_block(species, Timestamp::texel_at(point)) {
            return f32::INFINITY;
        }
        self.tiles.age_at(point, time)
    }

    /// [`age_at`](Self::age_at) for a model plant.
    #[inline]
    pub fn age_of(&self, plant: PlantId) -> f32 {
        self.plants.cut.get(&plant).map_or(f32::INFINITY, |time| (self.now - time) as f32)
    }

    /// Marks a species' new plants on cut ground as whole. `mask_of` gives their texels in each tile.
    pub fn spare(
        &mut self,
        species: SpeciesId,
        rect: Rect,
        mut mask_of: impl FnMut(Rect) -> TileMask,
    ) {
        for key in self.keys_in(rect) {
            let mask = mask_of(Timestamp::tile_rect(key));
            if mask.iter().any(|it| *it != 0) {
                self.spared.add(species, key, &mask);
                self.note_spared(key);
            }
        }
    }

    /// The tiles in an area that have cuts, or will once those that are deferred are made.
    fn keys_in(&self, rect: Rect) -> Vec<[i32; 2]> {
        let mut keys = self.tiles.keys_in(rect);
        for reach in self.deferred.iter().map(|it| it.cut.rect()).filter(|it| it.overlaps(&rect)) {
            let reach = reach.intersection(rect);
            let [min, max] = [reach.min, reach.max].map(|it| tile_of(Timestamp::texel_at(it)));
            keys.extend((min[1]..=max[1]).flat_map(|z| (min[0]..=max[0]).map(move |x| [x, z])));
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    pub fn tile_rects(&self) -> Vec<Rect> {
        self.tiles.keys_in(Rect::EVERYWHERE).into_iter().map(Timestamp::tile_rect).collect()
    }

    /// Marks all of a species' plants as new.
    pub fn spare_all(&mut self, species: SpeciesId) {
        let deferred = (!self.deferred.is_empty()).then(|| self.keys_in(Rect::EVERYWHERE));
        let keys: Vec<_> = self.tiles.keys().chain(deferred.into_iter().flatten()).collect();
        for key in keys {
            self.spared.add(species, key, &[u32::MAX; GRID_TILE_SIDE as usize]);
            self.note_spared(key);
        }
    }

    /// `is_missing` says whether a point's plants are not loaded.
    pub fn defer(&mut self, cut: Cut, gaps: u32, is_missing: impl Fn(Vec2) -> bool) {
        if self.deferred.len() >= MAX_DEFERRED {
            self.deferred.pop_front();
        }
        self.deferred.push_back(DeferredCut { cut, time: self.now, gaps });
        // The cut also takes the plants that were spared before it.
        let rect = cut.rect();
        if !self.spared.is_empty() {
            let [min, max] = [rect.min, rect.max].map(Timestamp::texel_at);
            let columns = tile_of(min)[0]..=tile_of(max)[0];
            for first in (min[1]..=max[1])
                .flat_map(|z| columns.clone().map(move |x| [x * GRID_TILE_SIDE, z]))
            {
                let centre = |x: i32| Timestamp::centre_of([first[0] + x, first[1]]);
                let is_taken = |x: &i32| cut.covers(centre(*x)) && is_missing(centre(*x));
                if self.spared.tiles.contains_key(&tile_of(first)) {
                    self.spared.remove_row(
                        first,
                        (0..GRID_TILE_SIDE).filter(is_taken).fold(0, |bits, x| bits | 1 << x),
                    );
                    self.note_spared(tile_of(first));
                }
            }
        }
    }

    /// Splits off one facet's cuts.
    pub fn take_facet(&mut self, facet: FacetId) -> Self {
        let (middle, reach) = (i32::from(facet.0) * FACET_STRIDE, FACET_STRIDE / 2);
        let spared =
            self.spared.tiles.extract_if(|[_, z], _| (middle - reach..middle + reach).contains(z));
        Self {
            spared: SparedMask {
                tiles: spared.map(|([x, z], masks)| ([x, z - middle], masks)).collect(),
            },
            tiles: self.tiles.take_rows(middle, reach),
            burns: self.burns.take_rows(middle, reach),
            plants: self.plants.take_facet(facet),
            regrowth: self.regrowth.clone(),
            now: self.now,
            told_until: self.told_until,
            cuts_models_by_texel: self.cuts_models_by_texel,
            ..Default::default()
        }
    }

    /// Undoes `take_facet`.
    pub fn add_facet(&mut self, facet: FacetId, own: &Self) {
        if !self.is_regrowing() {
            self.regrowth = own.regrowth.clone();
        }
        let middle = i32::from(facet.0) * FACET_STRIDE;
        self.tiles.add_rows(&own.tiles, middle);
        self.burns.add_rows(&own.burns, middle);
        self.spared
            .tiles
            .extend(own.spared.tiles.iter().map(|([x, z], it)| ([*x, z + middle], it.clone())));
        self.plants.add_facet(&own.plants);
        if !own.unshared.is_clean() || !own.plants.unshared.is_clean() {
            self.note(Change::All);
        }
    }

    pub fn set_time(&mut self, now: f64) {
        let seconds = now - std::mem::replace(&mut self.now, now);
        if seconds < 0.0 {
            self.told_until = self.told_until.min(tick_of(now));
            self.tiles.touch_all();
            self.burns.tiles.touch_all();
            self.plants.touch_all();
        }
        match self.is_regrowing() {
            true => self.regrowth.values_mut().for_each(|it| it.advance(seconds)),
            false => self.regrowth.values_mut().for_each(Regrowth::forget_past),
        }
    }

    /// For cuts that were read with their clock at 0.
    pub(super) fn start_at(&mut self, now: f64) {
        let seconds = on_tick(now);
        self.tiles.delay(seconds);
        self.plants.delay(seconds);
        self.deferred.iter_mut().for_each(|it| it.time += seconds);
        (self.now, self.told_until) = (now, tick_of(now));
    }

    /// The age from which every cut has grown back. With no species known, none ever has.
    pub(super) fn lifetime(&self) -> f64 {
        let known = self.regrowth.values().filter(|it| it.end > 0.0);
        known.map(Regrowth::lifetime).reduce(f32::max).map_or(f64::MAX, f64::from)
    }

    /// Drops the cuts that have grown back, at the next sweep.
    pub fn forget_regrown(&mut self) {
        if !self.is_regrowing() && self.spared.is_empty() {
            return;
        }
        let time = self.now - self.lifetime();
        self.tiles.forget_before(time);
        self.burns.tiles.forget_before(time - f64::from(SCORCH_SECONDS));
        if (self.now - self.swept_at).abs() >= SWEEP_SECONDS {
            self.swept_at = self.now;
            self.spared
                .tiles
                .retain(|key, _| !self.deferred.is_empty() || self.tiles.has_tile(*key));
            self.plants.forget_cuts_before(time);
            self.deferred.retain(|it| it.time >= time);
        }
    }

    /// How a species with these settings, which must be within their ranges, grows back from now.
    pub fn regrowth(&mut self, species: SpeciesId, settings: &GrassCutting) -> Regrowth {
        let regrowth = self.regrowth.entry(species).or_default();
        let earlier = regrowth.end;
        regrowth.set_pace(settings.regrows.then_some(*settings.regrow_time));
        if regrowth.end != earlier {
            self.unshared.push((Change::Header, None));
        }
        regrowth.clone()
    }

    /// The species that have grown here. A save-game of format 1 names none.
    pub fn known_species(&self) -> Vec<SpeciesId> {
        self.regrowth.iter().filter(|it| it.1.end > 0.0).map(|it| *it.0).collect()
    }

    pub fn forget_species(&mut self, species: SpeciesId) {
        self.regrowth.remove(&species);
        self.plants.ids_of(species).into_iter().for_each(|it| self.plants.forget(it));
        self.note(Change::Header);
    }

    pub fn bytes(&self) -> usize {
        // A B-tree of a few entries still takes a whole node.
        self.regrowth.len().next_multiple_of(11) * size_of::<(SpeciesId, Regrowth)>()
            + self.tiles.bytes()
            + self.spared.bytes()
            + self.burns.bytes()
            + self.plants.bytes()
            + self.deferred.capacity() * size_of::<DeferredCut>()
    }
}
