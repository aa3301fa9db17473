//! Draws far plants as impostors, a chunk to a draw.
//!
//! A species is split into layers by rank. The first has three quarters of the plants, in the smallest
//! chunks. Each further one has a quarter as many, is seen twice as far, and has chunks twice as wide.
//! So a chunk is first needed where its plants are still faded out, and none is ever split or merged.

use super::{
    batch::QUADS_A_DRAW,
    cells::Cells,
    detail::{density_of, whole_distance, FADE_BAND, MAX_WIDENING},
    layout::{pack_look, pack_place, LookTexel, PlaceTexel},
    pages::{FarPages, PlantTexels, Slot},
    pass::Pass,
};
use crate::{
    math::{Aabb, Rect, Vec3},
    model::FRAME_MARGIN,
    render::clock::RenderClock,
    render::frustum::Frustum,
    render::inputs::SpeciesInputs,
    render::textures::TexturePool,
    scatter::{Cell, Instance, InstanceSet, STEPS_PER_METRE},
};
use fyrox::{fxhash::FxHashMap, material::Material};
use std::ops::Range;

/// A chunk of the first layer has up to about this many plants.
const PLANTS_A_CHUNK: f32 = 3000.0;

/// Time is looked at after this many points.
const POINTS_A_SLICE: usize = 16;

/// Looking through this many plants for one that shows costs less than a draw.
const FEW_PLANTS: usize = 1024;

const KEEP_SECONDS: f64 = 4.0;

/// While cut plants grow back, their heights are written this many seconds apart.
const REGROWTH_STEP: f64 = 0.1;

/// The plants of a chunk, the placed ones first and then by rank.
#[derive(Default)]
struct Plants {
    /// The ids and the uncut heights.
    known: Vec<(u64, f32)>,
    /// The points that have been looked at.
    scanned: u64,
}

#[derive(Default)]
struct Chunk {
    plants: Plants,
    /// Each has as many of its plants as one draw can show.
    slots: Vec<Slot>,
    /// What replaces its plants once it has as many, with their texels.
    next: Option<(Plants, Vec<PlantTexels>)>,
    is_stale: bool,
    /// The revision of the cuts and removals that it shows, and when it must look again.
    shown_cuts: Option<(u64, f64)>,
    used_at: RenderClock,
}

/// The first layer's level, and the number of layers.
#[derive(Clone, Copy, Default, PartialEq)]
struct Layers(u8, u8);

#[derive(Default)]
pub(super) struct FarChunks {
    chunks: FxHashMap<([i32; 2], u8), (Rect, Chunk)>,
    pages: FarPages,
    layers: Layers,
}

impl Chunk {
    fn texels(&self, plant: usize, pages: &FarPages) -> PlantTexels {
        pages.read(&self.slots[plant / QUADS_A_DRAW], |it| bytemuck::cast(it[plant % QUADS_A_DRAW]))
    }

    /// How many of its plants are among a share of the species.
    fn prefix(&self, share: f32, pages: &FarPages) -> usize {
        if share >= 1.0 {
            return self.plants.known.len();
        }
        let (mut range, octaves) = (0..self.plants.known.len(), share.log2() + 0.02);
        while !range.is_empty() {
            let middle = range.start + range.len() / 2;
            let is_shown = LookTexel::unpack(self.texels(middle, pages)[1]).share <= octaves;
            range = if is_shown { middle + 1..range.end } else { range.start..middle };
        }
        range.start
    }

    /// Puts texels in from a plant on.
    fn write(
        &mut self,
        mut first: usize,
        mut texels: &[PlantTexels],
        pages: &mut FarPages,
        pool: &mut TexturePool,
    ) {
        while !texels.is_empty() {
            let (at, start) = (first / QUADS_A_DRAW, first % QUADS_A_DRAW);
            let (own, rest) = texels.split_at(texels.len().min(QUADS_A_DRAW - start));
            if self.slots.get(at).is_none_or(|it| it.plants.len() < start + own.len()) {
                let copy = |slot| pages.read(slot, |it| bytemuck::pod_collect_to_vec(&it[..start]));
                let kept: Vec<PlantTexels> = self.slots.get(at).map(copy).unwrap_or_default();
                if at < self.slots.len() {
                    pages.put_back(self.slots.remove(at), pool);
                }
                self.slots.insert(at, pages.take(start + own.len(), pool));
                pages.write(&self.slots[at], 0, &kept);
            }
            pages.write(&self.slots[at], start, own);
            (first, texels) = (first + own.len(), rest);
        }
        self.shown_cuts = None;
    }

    /// Shrinks the plants that are cut, and hides those that are removed.
    fn follow_cuts(&mut self, area: Rect, inputs: &SpeciesInputs, pages: &FarPages) {
        let cuts = inputs.cuts;
        let is_current = self.shown_cuts.map_or(cuts.plants.is_empty(), |(revision, until)| {
            cuts.now < until
                && !cuts.plants.is_changed_since(revision, inputs.id, area.padded(0.01))
        });
        let mut until = self.shown_cuts.map_or(f64::MAX, |it| it.1);
        if !is_current {
            until = f64::MAX;
            for (plant, (number, whole)) in self.plants.known.iter().enumerate() {
                let [place, look] = self.texels(plant, pages);
                let PlaceTexel { x, y, z, height: shown } = PlaceTexel::unpack(place);
                let height = inputs.height_left(*number, *whole);
                if height != shown {
                    let texels = [pack_place(Vec3::new(x, y, z), height), look];
                    pages.write(&self.slots[plant / QUADS_A_DRAW], plant % QUADS_A_DRAW, &[texels]);
                }
                until =
                    if height > 0.0 && height < *whole { cuts.now + REGROWTH_STEP } else { until };
            }
        }
        self.shown_cuts = Some((cuts.plants.revision, until));
    }
}

impl FarChunks {
    /// `stale` lists the areas whose plants have changed.
    pub fn update(
        &mut self,
        inputs: &SpeciesInputs,
        instances: &InstanceSet,
        stale: &[Rect],
        now: RenderClock,
        pool: &mut TexturePool,
    ) {
        let level_of = |metres: f32| (metres * STEPS_PER_METRE).log2();
        let whole = (level_of(inputs.span).ceil() as u8).min(20);
        let first = (level_of((PLANTS_A_CHUNK / density_of(inputs, instances)).sqrt()) as u8)
            .clamp(8.min(whole), whole);
        let doublings =
            (*inputs.species.detail.view_distance / whole_distance(inputs, instances)).log2() as u8;
        let layers = Layers(first, 1 + doublings.min(whole - first));
        let is_new = std::mem::replace(&mut self.layers, layers) != layers;
        for (_, (_, chunk)) in
            self.chunks.extract_if(|_, it| is_new || now.is_long_after(it.1.used_at, KEEP_SECONDS))
        {
            chunk.slots.into_iter().for_each(|it| self.pages.put_back(it, pool));
        }
        if !stale.is_empty() {
            self.chunks
                .values_mut()
                .for_each(|(area, it)| it.is_stale |= stale.iter().any(|it| it.overlaps(area)));
        }
    }

    pub fn bytes(&self) -> usize {
        let bytes = |(_, it): &(Rect, Chunk)| {
            let next = it.next.as_ref().map_or(0, |it| 48 * it.1.capacity());
            size_of::<Chunk>() + 16 * it.plants.known.capacity() + next
        };
        self.chunks.values().map(bytes).sum::<usize>() + self.pages.bytes()
    }
}

impl Pass<'_> {
    /// Makes the chunks in view, and draws them with copies of `material`, whose generation is given.
    pub fn draw_impostors(
        &mut self,
        far: &mut FarChunks,
        cells: &mut Cells,
        material: Option<(&Material, u64)>,
    ) {
        let (inputs, instances, Layers(first, count)) = (self.inputs, self.instances, far.layers);
        for layer in (0..count).rev() {
            let is_last = layer + 1 == count;
            let shares = if is_last { 0.0 } else { 0.25f32.powi(i32::from(layer) + 1) }
                ..0.25f32.powi(layer.into());
            let within = (1.1 * self.detail.thinning_distance / shares.start.sqrt())
                .min(self.detail.view_distance);
            let reach = instances.spread()
                * if self.detail.share_at(within) < 1.0 { MAX_WIDENING } else { 1.0 };
            for (cell, distance) in
                cells.find(inputs, instances, &self.sight, first + layer, within, reach)
            {
                let (area, chunk) =
                    far.chunks.entry((cell.corner, cell.level)).or_insert_with(|| {
                        (cell.area(), Chunk { is_stale: true, ..Default::default() })
                    });
                chunk.used_at = self.now;
                // Those that are about to fade in are made too.
                let ranks = [shares.start, self.detail.share_at(0.9 * distance).min(shares.end)]
                    .map(|it| inputs.scatter.rank_of_share(it));
                self.grow(
                    (chunk, &mut far.pages),
                    &cell,
                    cell.points_under(ranks[0])..cell.points_under(ranks[1]),
                    is_last,
                );
                let Some(material) = material else { continue };
                chunk.follow_cuts(*area, inputs, &far.pages);
                let shown = chunk.prefix(self.detail.share_at(distance), &far.pages);
                let shows_any =
                    |slot: &Slot| far.pages.read(slot, |it| self.shows_any(&it[..shown], reach));
                if shown <= FEW_PLANTS && !chunk.slots.first().is_some_and(shows_any) {
                    continue;
                }
                for (slot, start) in chunk.slots.iter().zip((0..shown).step_by(QUADS_A_DRAW)) {
                    let (first, quads) = (slot.plants.start, (shown - start).min(QUADS_A_DRAW));
                    self.submit(
                        self.quads,
                        far.pages.material(slot, material),
                        4 + distance as usize,
                        2 * first..2 * (first + quads),
                        std::iter::empty(),
                    );
                }
                self.plants += shown;
            }
        }
    }

    /// Whether any of these plants, which reach this far sideways, shows as an impostor.
    fn shows_any(&self, plants: &[[u8; 32]], reach: f32) -> bool {
        plants.iter().any(|texels| {
            let [place, _]: PlantTexels = bytemuck::cast(*texels);
            let PlaceTexel { x, y, z, height } = PlaceTexel::unpack(place);
            let base = Vec3::new(x, y, z);
            let apparent = self.sight.apparent(base);
            // A quad turns to face its observer, and its plant may grow any way up.
            let margin = FRAME_MARGIN * (height + reach);
            let is_outside = |it: &Frustum| it.is_outside(&Aabb::from_point(base), margin);
            height > 0.0
                && apparent < self.detail.view_distance
                && apparent > (1.0 - FADE_BAND) * height * self.detail.mesh_distance
                && !self.sight.frustum.as_ref().is_some_and(is_outside)
        })
    }

    /// A stale chunk shows its old plants until it has all of its new ones.
    fn grow(
        &mut self,
        (chunk, pages): (&mut Chunk, &mut FarPages),
        cell: &Cell,
        points: Range<u64>,
        has_placed: bool,
    ) {
        let (inputs, instances) = (self.inputs, self.instances);
        let add = |plants: &mut Plants, texels: &mut Vec<_>, plant: Instance| {
            plants.known.push((plant.number, plant.height));
            texels.push([pack_place(plant.base(), plant.height), pack_look(&plant, instances)]);
        };
        if chunk.is_stale && chunk.next.is_none() {
            let (mut plants, mut texels) =
                (Plants { scanned: points.start, ..Default::default() }, Vec::new());
            let placed =
                has_placed.then(|| self.clock.timed(|| instances.placed_in(&inputs.maps, cell)));
            placed.into_iter().flatten().for_each(|it| add(&mut plants, &mut texels, it));
            (chunk.next, chunk.is_stale) = (Some((plants, texels)), false);
        }
        let (mut added, first) = (Vec::new(), chunk.plants.known.len());
        let (plants, texels) = chunk
            .next
            .as_mut()
            .map_or((&mut chunk.plants, &mut added), |it| (&mut it.0, &mut it.1));
        while plants.scanned < points.end && self.clock.has_time(false) {
            let slice = plants.scanned..points.end.min(plants.scanned + POINTS_A_SLICE as u64);
            plants.scanned = slice.end;
            self.clock.timed(|| {
                slice
                    .filter_map(|at| instances.grow(&inputs.maps, &cell.point(at)))
                    .for_each(|it| add(plants, texels, it))
            });
        }
        let is_whole = plants.scanned >= points.end;
        self.waiting += usize::from(!is_whole || chunk.is_stale);
        if let Some((plants, texels)) = chunk.next.take_if(|_| is_whole || first == 0) {
            chunk.plants = plants;
            chunk.write(0, &texels, pages, self.pool);
        } else if !added.is_empty() {
            chunk.write(first, &added, pages, self.pool);
        }
    }
}
