//! Makes and caches the plants that are drawn as impostors.
//!
//! A species is split into layers by rank. The first has three quarters of the plants, in the smallest
//! chunks. Each further one has a quarter as many, is seen twice as far, and has chunks twice as wide.
//! So a chunk is first needed where its plants are still faded out, and none is ever split or merged.
//! Placed plants are never thinned, and have chunks of their own.

use super::{
    detail::{density_of, whole_distance},
    layout::{pack_look, pack_place, PlaceTexel, Texel},
};
use crate::{
    field::SpeciesView,
    render::shared::{BuildTimer, Quadtree, RenderClock, Urgency},
    scatter::{Instance, InstanceSet},
};
use fyrox_grass_core::lattice::{Cell, STEPS_PER_METRE};
use std::ops::Range;

/// A chunk of the first layer has up to about this many plants. Smaller ones waste less outside the view, and
/// take longer to walk.
const PLANTS_PER_CHUNK: f32 = 500.0;

/// The time budget is checked after this many points.
const POINTS_PER_SLICE: u64 = 32;

const KEEP_SECONDS: f64 = 4.0;

/// While cut plants grow back, their heights are written this many seconds apart.
pub(super) const REGROWTH_STEP: f64 = 0.1;

pub(super) struct FarPlant {
    pub place: Texel,
    pub look: Texel,
    number: u64,
    /// Uncut, in metres.
    height: f32,
    /// Its rank's share; 0 if it was placed.
    pub share: f32,
}

/// In order of rank.
#[derive(Default)]
struct Plants {
    all: Vec<FarPlant>,
    /// How many lattice points have been scanned.
    scanned: u64,
}

#[derive(Default)]
pub(super) struct Chunk {
    plants: Plants,
    /// The layers that its plants were made for.
    layers: Option<Layers>,
    /// The replacement plants, while they are being made.
    next: Option<Plants>,
    is_dirty: bool,
    /// The revision of the cuts and removals that it shows, and when it must look again.
    shown_cuts: Option<(u64, f64)>,
    used_at: RenderClock,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Layers {
    pub first_level: u8,
    pub count: u8,
    pub placed_level: u8,
}

#[derive(Default)]
pub(super) struct FarChunks {
    pub tree: Quadtree<Chunk>,
    pub placed: Quadtree<Chunk>,
    pub layers: Layers,
}

fn far_plant(plant: Instance, instances: &InstanceSet) -> FarPlant {
    let (place, look) = (pack_place(plant.base(), plant.height), pack_look(&plant, instances));
    FarPlant {
        place,
        look,
        number: plant.number,
        height: plant.height,
        share: plant.share.unwrap_or(0.0),
    }
}

impl Chunk {
    /// Its plants that are among a share of the species.
    pub fn prefix(&self, share: f32) -> &[FarPlant] {
        &self.plants.all[..self.plants.all.partition_point(|it| it.share <= share)]
    }

    /// Shrinks the plants that are cut, and hides those that are removed. Returns whether any is growing back.
    pub fn sync_cuts(&mut self, cell: &Cell, inputs: &SpeciesView) -> bool {
        let cuts = inputs.cuts;
        let is_current = self.shown_cuts.map_or(cuts.plants.is_empty(), |(revision, until)| {
            cuts.now < until
                && !cuts.plants.is_changed_since(revision, inputs.owner, cell.rect().padded(0.01))
        });
        let mut until = self.shown_cuts.filter(|_| is_current).map_or(f64::MAX, |it| it.1);
        for plant in self.plants.all.iter_mut().take_while(|_| !is_current) {
            let height = inputs.height_left(plant.number, plant.height);
            plant.place = PlaceTexel { height, ..PlaceTexel::unpack(plant.place) }.pack();
            if height > 0.0 && height < plant.height && inputs.is_regrowing(plant.number) {
                until = cuts.now + REGROWTH_STEP;
            }
        }
        self.shown_cuts = Some((cuts.plants.revision, until));
        until < f64::MAX
    }

    /// Makes the plants of these lattice points, or without any, the placed ones. Returns whether it has all. A
    /// dirty chunk shows its old plants until then.
    pub fn grow(
        &mut self,
        (cell, layers): (&Cell, Layers),
        points: Option<Range<u64>>,
        (inputs, instances): (&SpeciesView, &InstanceSet),
        now: RenderClock,
        timer: &mut BuildTimer,
    ) -> bool {
        if self.layers != Some(layers) {
            *self = Self { layers: Some(layers), is_dirty: true, ..Default::default() };
        }
        self.used_at = now;
        let Some(points) = points else {
            let urgency = if self.shown_cuts.is_none() { Urgency::BareFar } else { Urgency::Stale };
            if self.is_dirty && timer.has_time(urgency) {
                let placed = || {
                    instances
                        .placed_in(&inputs.maps, cell)
                        .into_iter()
                        .map(|it| far_plant(it, instances))
                };
                (self.plants.all, self.is_dirty, self.shown_cuts) =
                    (timer.timed(|| placed().collect()), false, None);
            }
            return !self.is_dirty;
        };
        if self.is_dirty && self.next.is_none() {
            (self.next, self.is_dirty) =
                (Some(Plants { all: Vec::new(), scanned: points.start }), false);
        }
        if let Some(plants) = self.next.take_if(|_| self.plants.all.is_empty()) {
            self.plants = plants;
        }
        let urgency = if self.next.is_none() { Urgency::BareFar } else { Urgency::Stale };
        let plants = self.next.as_mut().unwrap_or(&mut self.plants);
        while plants.scanned < points.end && timer.has_time(urgency) {
            let slice = plants.scanned..points.end.min(plants.scanned + POINTS_PER_SLICE);
            (plants.scanned, self.shown_cuts) = (slice.end, None);
            timer.timed(|| {
                instances
                    .grow(&inputs.maps, cell, slice, |it| plants.all.push(far_plant(it, instances)))
            });
            if plants.scanned == points.end {
                plants.all.shrink_to(plants.all.len() * 9 / 8);
            }
        }
        let is_whole = plants.scanned >= points.end;
        if let Some(plants) = self.next.take_if(|_| is_whole) {
            (self.plants, self.shown_cuts) = (plants, None);
        }
        is_whole && !self.is_dirty
    }
}

impl FarChunks {
    pub fn update(&mut self, inputs: &SpeciesView, instances: &InstanceSet, now: RenderClock) {
        let level_of = |metres: f32| (metres * STEPS_PER_METRE).log2();
        let whole = (level_of(inputs.span).ceil() as u8).min(20);
        let level_at = |density: f32| {
            (level_of((PLANTS_PER_CHUNK / density).sqrt()) as u8).clamp(8.min(whole), whole)
        };
        let first_level = level_at(inputs.scatter.lattice.density() * inputs.usual_share);
        let distances = *inputs.species.detail.view_distance
            / whole_distance(density_of(inputs, instances), instances);
        self.layers = Layers {
            first_level,
            count: 1 + (distances.log2() as u8).min(whole - first_level),
            placed_level: level_at(instances.placed_count() as f32 / (2.0 * inputs.span).powi(2)),
        };
        for tree in [&mut self.tree, &mut self.placed] {
            tree.invalidate(inputs.dirty, |it| it.is_dirty = true);
            if tree.is_sweep_due(now) {
                tree.sweep(now, KEEP_SECONDS, |_, chunk| {
                    if now.is_long_after(chunk.used_at, KEEP_SECONDS) {
                        *chunk = Chunk::default();
                    }
                });
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let plants = |it: &Chunk| {
            it.plants.all.capacity() + it.next.as_ref().map_or(0, |it| it.all.capacity())
        };
        let bytes = |it: &Quadtree<Chunk>| {
            it.bytes() + size_of::<FarPlant>() * it.values().map(plants).sum::<usize>()
        };
        bytes(&self.tree) + bytes(&self.placed)
    }
}
