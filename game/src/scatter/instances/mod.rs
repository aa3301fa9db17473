//! An instance set: one species' model plants, each with an id. They are generated lazily and cached per
//! tile, for the renderer, queries, colliders and the species that they shade.

mod bedding;
mod clearings;
mod crowns;
mod instance;
mod placed;

pub(crate) use instance::Instance;

use super::{
    areas::AreaMap, biomes::Membership, distribution::Scatter, maps::SiteMaps,
    neighbours::Neighbours,
};
use crate::{
    model::{LoadedModel, Profile},
    paint::PlantEdits,
    settings::{MinMax, PlantId, Species, SpeciesForm, SpeciesId},
};
use clearings::{Clearing, SHADE_TILE};
use crowns::Crown;
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{
    lattice::{Cell, STEPS_PER_METRE},
    math::{quick_floor, Vec2},
    paint::PaintMap,
    rect::Rect,
};
use placed::PlacedPlants;
use std::{cell::RefCell, ops::Range, sync::Arc};

/// A tile has about this many points, and is from 2 to 64 m across.
const POINTS_PER_TILE: f32 = 64.0;
const TILE_LEVELS: [u8; 2] = [8, 13];

/// Eviction: a tile goes after `KEEP_UPDATES` unused updates, and all go at `MAX_TILES`.
const KEEP_UPDATES: u32 = 256;
const MAX_TILES: usize = 4096;

struct Tile {
    plants: Arc<[Instance]>,
    is_dirty: bool,
    used_at: u32,
}

/// All that an instance set's plants depend on, apart from paint, ground, edits and other instance sets.
#[derive(Clone, PartialEq)]
struct Form {
    scatter: Scatter,
    /// The running sum of the variants' weights.
    weights: Vec<f32>,
    alignment: f32,
    sink: f32,
    clearing: f32,
    is_prop: bool,
    /// In degrees.
    tumble: f32,
    shading_rank: f32,
    /// The share of young plants.
    young: f32,
    membership: Membership,
}

pub(crate) struct InstanceSet {
    pub id: SpeciesId,
    /// Whether it shows another species' young plants or stumps. No species gives way to those.
    pub is_hidden: bool,
    pub model: Arc<LoadedModel>,
    pub tile_level: u8,
    /// The greatest height and horizontal radius of any plant, in metres.
    pub tallest: f32,
    pub reach: f32,
    /// By how much its last sync lowered that.
    pub lost_reach: f32,
    pub neighbours: Neighbours,
    form: Form,
    paint: Option<PaintMap>,
    edits: PlantEdits,
    placed: PlacedPlants,
    /// For each plant that the game has removed, the share of its clearing's radius that is left.
    felled: FxHashMap<u64, f32>,
    /// The revision of the removals that this shows, and the time at which it next changes.
    pub felled_until: Option<(u64, f64)>,
    tiles: RefCell<FxHashMap<[i32; 2], Tile>>,
    /// The clearings that overlap each shade tile.
    clearings: RefCell<FxHashMap<[i32; 2], Vec<Clearing>>>,
    /// Likewise the crowns that come within `crown_margin` metres.
    crowns: RefCell<FxHashMap<[i32; 2], Vec<Crown>>>,
    crown_margin: f32,
    /// The most by which paint multiplies heights.
    stretch: f32,
    updates: u32,
}

fn dirty_at(roots: Vec<Vec2>) -> Vec<Rect> {
    match roots.len() {
        ..=64 => roots.into_iter().map(Rect::at).collect(),
        _ => Vec::from_iter(Rect::around(roots)),
    }
}

impl InstanceSet {
    /// `species` is fitted to `model`.
    pub fn new(species: &Species, scatter: &Scatter, model: Arc<LoadedModel>) -> Self {
        let weight = |variant| species.mesh.weights.get(variant).copied().unwrap_or(1.0);
        let summed = |sum: &mut f32, variant| {
            *sum += weight(variant);
            Some(*sum)
        };
        let steps = (POINTS_PER_TILE / scatter.lattice.density()).sqrt() * STEPS_PER_METRE;
        Self {
            id: species.id(),
            is_hidden: species.form != SpeciesForm::Own,
            stretch: 1.0,
            tile_level: (steps.log2() as u8).clamp(TILE_LEVELS[0], TILE_LEVELS[1]),
            form: Form {
                scatter: scatter.clone(),
                weights: (0..model.profiles.len()).scan(0.0, summed).collect(),
                alignment: *species.growth.align_to_normal,
                sink: *species.mesh.sink,
                clearing: *species.mesh.clearing,
                is_prop: species.is_prop(),
                tumble: *species.mesh.tumble,
                shading_rank: species.shading_rank(),
                young: *species.habitat.young,
                membership: Membership::of(species),
            },
            model,
            tallest: 0.0,
            reach: 0.0,
            lost_reach: 0.0,
            neighbours: Neighbours::default(),
            paint: None,
            edits: PlantEdits::default(),
            placed: PlacedPlants::default(),
            felled: FxHashMap::default(),
            felled_until: None,

            tiles: Default::default(),
            clearings: Default::default(),
            crowns: Default::default(),
            crown_margin: 0.0,
            updates: 0,
        }
    }

    pub fn grows_as(&self, other: &Self) -> bool {
        self.form == other.form && Arc::ptr_eq(&self.model, &other.model)
    }

    /// Takes the tiles of the instance set that it replaces, which show until its own are made.
    pub fn inherit(&mut self, earlier: Self) {
        if self.tile_level == earlier.tile_level && Arc::ptr_eq(&self.model, &earlier.model) {
            (self.tiles, self.updates) = (earlier.tiles, earlier.updates);
        }
    }

    /// `stretch` is the most by which paint multiplies heights. Returns where single plants have changed.
    pub fn sync(
        &mut self,
        paint: Option<PaintMap>,
        stretch: f32,
        edits: &PlantEdits,
        areas: &AreaMap,
        has_new_rows: bool,
    ) -> Vec<Rect> {
        let changed = self.sync_placed(edits, areas, has_new_rows);
        (self.paint, self.edits, self.stretch) = (paint, edits.clone(), stretch);
        self.sync_bounds();
        dirty_at(changed)
    }

    /// Call after its single plants have changed.
    pub fn sync_bounds(&mut self) {
        let [single, in_rows] = self.placed.tallest;
        self.tallest = single.max(in_rows.max(self.heights().max) * self.stretch);
        let radius = self.model.profiles.iter().map(|it| it.radius).fold(0.0, f32::max);
        let earlier = std::mem::replace(&mut self.reach, self.tallest * radius);
        if self.form.is_prop {
            // It may lean, or lie any way up.
            self.reach += self.tallest / 2.0;
            self.tallest *= 1.0 + radius * if self.form.tumble > 0.0 { 2.0 } else { 1.0 };
        }
        self.lost_reach = self.lost_reach.max(earlier - self.reach);
    }

    /// Takes the share of its clearing that each removed plant still has. Returns where those have changed.
    pub fn set_felled(&mut self, felled: FxHashMap<u64, f32>) -> Vec<Rect> {
        let earlier = std::mem::replace(&mut self.felled, felled);
        let share = |all: &FxHashMap<u64, f32>, number| all.get(number).copied().unwrap_or(1.0);
        let gone = earlier.keys().filter(|it| !self.felled.contains_key(it));
        let changed = self
            .felled
            .keys()
            .chain(gone)
            .filter(|it| share(&earlier, it) != share(&self.felled, it));
        let roots = changed.filter_map(|&number| self.position_of(self.id_of(number)));
        let areas: Vec<_> = roots.map(|at| Rect::at(at).padded(self.clearing_reach())).collect();
        if !areas.is_empty() {
            self.clearings.get_mut().clear();
        }
        match areas.len() {
            ..=64 => areas,
            _ => Vec::from_iter(areas.into_iter().reduce(Rect::union)),
        }
    }

    fn id_of(&self, number: u64) -> PlantId {
        PlantId { species: self.id, number }
    }

    /// Where a plant stands in the plan, if it grows at all.
    pub fn position_of(&self, plant: PlantId) -> Option<Vec2> {
        let scattered =
            plant.scattered_at().filter(|_| plant.facet() == Some(self.form.scatter.facet()));
        self.placed.position_of(plant.number).or(scattered)
    }

    /// How far from its root a plant may reach in the plan. On a surface it may lie on its side.
    pub fn spread(&self) -> f32 {
        self.reach + f32::from(self.form.scatter.orientation.is_some()) * self.tallest
    }

    /// Takes plants out of the tiles that have been made, until those are made again.
    pub fn cull(&mut self, is_gone: impl Fn(&Instance) -> bool) {
        for tile in self.tiles.get_mut().values_mut().filter(|it| it.is_dirty) {
            tile.plants = tile
                .plants
                .iter()
                .filter(|it| it.share.is_none() || !is_gone(it))
                .copied()
                .collect();
        }
    }

    pub fn scatter(&self) -> &Scatter {
        &self.form.scatter
    }

    pub fn heights(&self) -> MinMax {
        self.form.scatter.height
    }

    /// How far from a root the ground may decide how a plant stands, in metres.
    pub fn footing_reach(&self) -> f32 {
        if self.form.is_prop {
            self.reach
        } else {
            0.0
        }
    }

    pub fn profile(&self, plant: &Instance) -> &Profile {
        &self.model.profiles[plant.variant]
    }

    /// Its own maps, from those of any species of its site.
    pub fn maps<'a>(&'a self, of_other: &SiteMaps<'a>) -> SiteMaps<'a> {
        SiteMaps {
            species: self.id,
            own: self.paint.as_ref(),
            plots: None,
            is_wild: true,
            membership: self.form.membership,
            neighbours: &self.neighbours,
            is_spaced: true,
            ..*of_other
        }
    }

    pub fn invalidate_in(&mut self, areas: &[Rect]) {
        if areas.is_empty() {
            return;
        }
        let (side, reach) = (self.tile_side(), self.clearing_reach().max(self.crown_reach()));
        let is_touched = |key: [i32; 2], side: f32, margin: f32| {
            let tile = Rect::of_cell(key, side).padded(margin);
            areas.iter().any(|rect| rect.overlaps(&tile))
        };
        for (key, tile) in self.tiles.get_mut().iter_mut() {
            tile.is_dirty |= is_touched(*key, side, 0.01);
        }
        self.clearings.get_mut().retain(|key, _| !is_touched(*key, SHADE_TILE, reach));
        self.crowns.get_mut().retain(|key, _| !is_touched(*key, SHADE_TILE, reach));
    }

    /// Evicts unused tiles, after a number of updates that is a power of two.
    pub fn age(&mut self, updates: u32) {
        self.updates = self.updates.wrapping_add(updates);
        if self.updates.is_multiple_of(KEEP_UPDATES / 4) {
            let now = self.updates;
            self.tiles.get_mut().retain(|_, it| now.wrapping_sub(it.used_at) < KEEP_UPDATES);
        }
    }

    /// A tile's cached plants, and whether they are current.
    pub fn peek(&self, tile: &Cell) -> Option<(Arc<[Instance]>, bool)> {
        self.known(tile.corner.map(|it| it >> self.tile_level))
    }

    pub fn tile(&self, maps: &SiteMaps, tile: &Cell) -> Arc<[Instance]> {
        self.tile_at(maps, tile.corner.map(|it| it >> self.tile_level))
    }

    /// Visits the plants that are rooted in an area, in a set order.
    pub fn visit(&self, maps: &SiteMaps, rect: Rect, mut visit: impl FnMut(&Instance)) {
        let within = rect.intersection(self.form.scatter.lattice.square());
        let [xs, zs] = [0, 1].map(|axis| {
            quick_floor(within.min[axis] / self.tile_side())
                ..=quick_floor(within.max[axis] / self.tile_side())
        });
        for key in zs.flat_map(|z| xs.clone().map(move |x| [x, z])) {
            self.tile_at(maps, key)
                .iter()
                .filter(|it| rect.contains(it.root.xz()))
                .for_each(&mut visit);
        }
    }

    /// As [`visit`](Self::visit), with those that the next tiles are taken to have.
    fn visit_across_tiles(&self, maps: &SiteMaps, rect: Rect, mut visit: impl FnMut(&Instance)) {
        self.visit(maps, rect, &mut visit);
        let scatter = &self.form.scatter;
        scatter.lattice.visit_next_tiles(rect, &mut |point| {
            let plant =
                scatter.plant_of_next_tile(maps, point).and_then(|it| self.unedited(maps, &it));
            plant.iter().for_each(&mut visit);
        });
    }

    /// Visits every plant, in no set order, without caching.
    pub fn walk(&self, maps: &SiteMaps, mut visit: impl FnMut(Instance)) {
        let (scatter, all) = (&self.form.scatter, Rect::EVERYWHERE);
        scatter.walk(maps, all, scatter.lattice.threshold, &mut |it| {
            self.scattered(maps, &it).into_iter().for_each(&mut visit)
        });
        self.placed_in(maps, &scatter.lattice.top).into_iter().for_each(visit);
    }

    /// One plant, without the rest of its tile.
    pub fn find(&self, maps: &SiteMaps, plant: PlantId) -> Option<Instance> {
        let (at, lattice) = (self.position_of(plant)?, &self.form.scatter.lattice);
        if !lattice.square().contains(at) {
            return None;
        }
        if let Some(placed) = self.placed.get(plant.number) {
            return self.placed_instance(maps, placed);
        }
        let steps = [at.x, at.y].map(|it| quick_floor(it * STEPS_PER_METRE));
        let (point, mut found) = (lattice.cell_at(steps, 0), None);
        self.grow(maps, &point, 0..point.points_under(lattice.threshold), |it| found = Some(it));
        found.filter(|it| it.number == plant.number)
    }

    /// Visits the plants on some of a cell's lattice points, in order of rank.
    pub fn grow(
        &self,
        maps: &SiteMaps,
        cell: &Cell,
        points: Range<u64>,
        mut visit: impl FnMut(Instance),
    ) {
        // One at a time, since a wide cell may have thousands of floors and obstacles under it.
        for point in points.map(|at| cell.point(at)) {
            self.form.scatter.grow(maps, &point, 0..1, &mut |it| {
                self.scattered(maps, &it).into_iter().for_each(&mut visit)
            });
        }
    }

    pub fn has_placed_in(&self, rect: Rect) -> bool {
        self.placed.within(rect).next().is_some()
    }

    /// Whether it plainly has no plant in an area.
    pub fn is_bare_in(&self, maps: &SiteMaps, rect: Rect) -> bool {
        maps.is_bare_in(rect) && !self.has_placed_in(rect)
    }

    /// The ids and roots of the placed and row plants in `rect`.
    pub fn placed_within(&self, rect: Rect) -> Vec<(PlantId, Vec2)> {
        self.placed.within(rect).map(|it| (self.id_of(it.number), it.placement.position)).collect()
    }

    pub fn placed_count(&self) -> usize {
        self.placed.len()
    }

    pub fn bytes(&self) -> usize {
        let (tiles, clearings) = (self.tiles.borrow(), self.clearings.borrow());
        tiles.values().map(|it| size_of::<Tile>() + size_of_val(&*it.plants)).sum::<usize>()
            + clearings.values().map(|it| 32 + size_of_val(&**it)).sum::<usize>()
            + self.crowns.borrow().values().map(|it| 32 + size_of_val(&**it)).sum::<usize>()
            + self.placed.bytes()
    }

    fn tile_side(&self) -> f32 {
        (1 << self.tile_level) as f32 / STEPS_PER_METRE
    }

    fn known(&self, key: [i32; 2]) -> Option<(Arc<[Instance]>, bool)> {
        let mut tiles = self.tiles.borrow_mut();
        let tile = tiles.get_mut(&key)?;
        tile.used_at = self.updates;
        Some((tile.plants.clone(), !tile.is_dirty))
    }

    fn tile_at(&self, maps: &SiteMaps, key: [i32; 2]) -> Arc<[Instance]> {
        if let Some((plants, true)) = self.known(key) {
            return plants;
        }
        let scatter = &self.form.scatter;
        let cell = scatter.lattice.cell_at(key.map(|it| it << self.tile_level), self.tile_level);
        let mut plants = self.placed_in(maps, &cell);
        let points = 0..cell.points_under(scatter.lattice.threshold);
        scatter.grow(maps, &cell, points, &mut |plant| plants.extend(self.scattered(maps, &plant)));
        // Empty tiles share one allocation, which stays in the CPU cache.
        let plants = if plants.is_empty() { Arc::default() } else { Arc::<[_]>::from(plants) };
        let mut tiles = self.tiles.borrow_mut();
        if tiles.len() >= MAX_TILES {
            tiles.clear();
        }
        tiles.insert(key, Tile { plants: plants.clone(), is_dirty: false, used_at: self.updates });
        plants
    }
}
