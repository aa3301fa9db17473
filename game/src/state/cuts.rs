//! What a game has done to a field: where blades were cut and when, and what became of model plants.

use super::{
    plants::PlantStates,
    regrowth::{Regrowth, RegrowthHistory},
    spared::{Spared, TileMask},
    tiles::{tile_of, Texel, TileGrid, GRID_TILE_TEXELS, SIDE},
};
use crate::{
    interaction::Cut,
    math::{Rect, Vec2},
    settings::{FacetId, GrassCutting, PlantId, SpeciesId},
};
use std::collections::VecDeque;

/// Where all facets' cuts are kept together, each one's tiles lie this much further along Z.
const FACET_STRIDE: i32 = 16_384;
/// Past this many cuts that wait for their ground, the oldest are dropped.
const MAX_DEFERRED: usize = 65_536;
/// What has grown back is looked for this many seconds apart.
const SWEEP_SECONDS: f64 = 1.0;

/// The time of a cut; infinitely early where there was none.
#[derive(Clone, Copy)]
pub(crate) struct CutTexel(pub f32);

impl Texel for CutTexel {
    const TEXELS_PER_METRE: f32 = 16.0;
    const NONE: Self = Self(f32::NEG_INFINITY);
    /// A gigabyte, and a square kilometre of stubble.
    const MAX_TILES: usize = (1 << 30) / (8 + 4 * GRID_TILE_TEXELS);
    const STAMPS_REVISE: bool = true;
}

/// A cut that was made while some of its ground or its plants were not loaded.
#[derive(Clone, Copy)]
pub(crate) struct DeferredCut {
    /// In field space.
    pub cut: Cut,
    pub time: f64,
    /// Tells what was missing from what is missing later. It is never 0.
    pub gaps: u32,
}

/// A field's cuts, with the clock that they grow back by.
#[derive(Clone, Default)]
pub(crate) struct Cuts {
    pub tiles: TileGrid<CutTexel>,
    pub spared: Spared,
    pub plants: PlantStates,
    pub deferred: VecDeque<DeferredCut>,
    pub now: f64,
    pub(super) history: RegrowthHistory,
    /// From a save-game of format 1, until its model plants have taken their cuts from the tiles.
    pub cuts_models_by_texel: bool,
    swept_at: f64,
}

fn area_of([x, z]: [i32; 2]) -> Rect {
    let side = SIDE as f32 / CutTexel::TEXELS_PER_METRE;
    let min = Vec2::new(x as f32, z as f32) * side;
    Rect { min, max: min.add_scalar(side) }
}

impl Cuts {
    pub fn is_empty(&self) -> bool {
        !self.is_regrowing() && self.plants.is_empty()
    }

    /// Whether anything in it changes with time.
    pub fn is_regrowing(&self) -> bool {
        !self.tiles.is_empty() || !self.plants.cut.is_empty() || !self.deferred.is_empty()
    }

    /// The cut that a species' ground has at a point, as [`TileGrid::at`] gives it.
    #[inline]
    pub fn at(&self, species: SpeciesId, point: Vec2) -> Option<(CutTexel, f32)> {
        let cut = self.tiles.at(point, self.now)?;
        (!self.spared.has_block(species, CutTexel::texel_at(point))).then_some(cut)
    }

    /// The same for a model plant.
    #[inline]
    pub fn of_plant(&self, plant: PlantId) -> Option<(CutTexel, f32)> {
        self.plants.cut.get(&plant).map(|time| (CutTexel(0.0), (self.now - time) as f32))
    }

    /// Says that a species has new plants on cut ground. `mask_of` gives them for the ground of each tile
    /// in an area.
    pub fn spare(
        &mut self,
        species: SpeciesId,
        area: Rect,
        mut mask_of: impl FnMut(Rect) -> TileMask,
    ) {
        for key in self.keys_in(area) {
            let mask = mask_of(area_of(key));
            if mask.iter().any(|it| *it != 0) {
                self.spared.add(species, key, &mask);
                self.tiles.touch(key);
            }
        }
    }

    /// The tiles in an area that have cuts, or will once those that are deferred are made.
    fn keys_in(&self, area: Rect) -> Vec<[i32; 2]> {
        let mut keys = Vec::new();
        self.tiles.visit_tiles(area, |key, _| keys.push(key));
        for reach in self.deferred.iter().map(|it| it.cut.area()).filter(|it| it.overlaps(&area)) {
            let reach = reach.clipped(area);
            let [min, max] = [reach.min, reach.max].map(|it| tile_of(CutTexel::texel_at(it)));
            keys.extend((min[1]..=max[1]).flat_map(|z| (min[0]..=max[0]).map(move |x| [x, z])));
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// The ground of each tile.
    pub fn tile_areas(&self) -> Vec<Rect> {
        let mut areas = Vec::new();
        self.tiles.visit_tiles(Rect::centred(f32::MAX), |key, _| areas.push(area_of(key)));
        areas
    }

    /// Says that all of a species' plants are new.
    pub fn spare_all(&mut self, species: SpeciesId) {
        let deferred = (!self.deferred.is_empty()).then(|| self.keys_in(Rect::centred(f32::MAX)));
        let keys: Vec<_> =
            self.tiles.tiles.keys().copied().chain(deferred.into_iter().flatten()).collect();
        for key in keys {
            self.spared.add(species, key, &[u32::MAX; SIDE as usize]);
            self.tiles.touch(key);
        }
    }

    /// `is_missing` says whether a point's plants are not loaded.
    pub fn defer(&mut self, cut: Cut, gaps: u32, is_missing: impl Fn(Vec2) -> bool) {
        if self.deferred.len() >= MAX_DEFERRED {
            self.deferred.pop_front();
        }
        self.deferred.push_back(DeferredCut { cut, time: self.now, gaps });
        // The plants that were sown before it fall to it.
        let area = cut.area();
        if !self.spared.is_empty() {
            let [min, max] = [area.min, area.max].map(CutTexel::texel_at);
            let columns = tile_of(min)[0]..=tile_of(max)[0];
            for first in (min[1]..=max[1]).flat_map(|z| columns.clone().map(move |x| [x * SIDE, z]))
            {
                let centre = |x: i32| {
                    Vec2::new((first[0] + x) as f32 + 0.5, first[1] as f32 + 0.5)
                        / CutTexel::TEXELS_PER_METRE
                };
                let is_taken = |x: &i32| cut.covers(centre(*x)) && is_missing(centre(*x));
                if self.spared.tiles.contains_key(&tile_of(first)) {
                    self.spared.remove_row(
                        first,
                        (0..SIDE).filter(is_taken).fold(0, |bits, x| bits | 1 << x),
                    );
                }
            }
        }
    }

    /// Takes out those of one facet of a surface.
    pub fn take_facet(&mut self, facet: FacetId) -> Self {
        let (middle, reach) = (i32::from(facet.0) * FACET_STRIDE, FACET_STRIDE / 2);
        let spared =
            self.spared.tiles.extract_if(|[_, z], _| (middle - reach..middle + reach).contains(z));
        Self {
            spared: Spared {
                tiles: spared.map(|([x, z], masks)| ([x, z - middle], masks)).collect(),
            },
            tiles: self.tiles.take_rows(middle, reach),
            plants: self.plants.take_facet(facet),
            deferred: VecDeque::new(),
            history: self.history.clone(),
            ..*self
        }
    }

    /// The reverse of that.
    pub fn add_facet(&mut self, facet: FacetId, own: &Self) {
        if !self.is_regrowing() {
            self.history = own.history.clone();
        }
        let middle = i32::from(facet.0) * FACET_STRIDE;
        self.tiles.add_rows(&own.tiles, middle);
        self.spared
            .tiles
            .extend(own.spared.tiles.iter().map(|([x, z], it)| ([*x, z + middle], it.clone())));
        self.plants.add_facet(&own.plants);
    }

    pub fn advance(&mut self, dt: f32) {
        self.now += f64::from(dt);
        match self.is_regrowing() {
            true => self.history.advance(dt),
            false => self.history.forget_past(),
        }
    }

    /// Drops the cuts that were made before `time`, soon if not at once.
    pub fn forget_before(&mut self, time: f64) {
        self.tiles.forget_before(time);
        if (self.now - self.swept_at).abs() >= SWEEP_SECONDS {
            self.swept_at = self.now;
            self.spared
                .tiles
                .retain(|key, _| !self.deferred.is_empty() || self.tiles.tiles.contains_key(key));
            self.plants.cut.retain(|_, cut_at| *cut_at >= time);
            self.deferred.retain(|it| it.time >= time);
        }
    }

    /// How a species with these settings, which must be within their ranges, grows back from now.
    pub fn regrowth(&mut self, species: SpeciesId, settings: &GrassCutting) -> Regrowth {
        self.history.follow(species, settings)
    }

    /// The species that have grown here. A save-game of format 1 names none.
    pub fn known_species(&self) -> Vec<SpeciesId> {
        self.history.species().collect()
    }

    pub fn forget_species(&mut self, species: SpeciesId) {
        self.history.forget(species);
        self.plants.forget(species, |_| true);
    }

    pub fn bytes(&self) -> usize {
        self.tiles.bytes()
            + self.spared.bytes()
            + self.plants.bytes()
            + self.deferred.capacity() * size_of::<DeferredCut>()
    }
}
