//! Tells each blade of a chunk what has happened to it, in a texel that `grass_remember` in
//! `shaders/blade.glsl` reads.
//!
//! The shader plays springs and regrowth on from there, so a block is written only when something
//! new happens to it. A crowd is summed here too, which is why there is no limit on actors.

use super::{
    block::{Block, BlockBits, BlockMarks, BLOCKS},
    chunks::Chunk,
    forces::ChunkForces,
    marking::{Marking, Scratch},
    packing::{chunk_origin, TRAIL_MARGIN},
    pages::Page,
    roots::Roots,
};
use crate::{
    prefetch::prefetch, render::inputs::SpeciesInputs, render::textures::TexturePool, state::Tread,
};
use fyrox::fxhash::hash64;
use smallvec::SmallVec;

/// Ages count from the last multiple of this many seconds, which keeps them precise.
const EPOCH_SECONDS: f64 = 1024.0;

/// It is the same for all chunks, so that one draw can show several.
pub(super) fn epoch_of(now: f64) -> f64 {
    (now / EPOCH_SECONDS).floor() * EPOCH_SECONDS
}

/// A block in view drops its sorted roots this many seconds after the last actor has left it.
const KEEP_ROOTS: f64 = 1.0;

/// Brings the states of one species' chunks up to date.
pub(super) struct StateWriter<'a> {
    inputs: &'a SpeciesInputs<'a>,
    now: f64,
    epoch: f64,
    /// How long the species shows a trail and a cut, and a hash of all that changes how it does.
    lifetimes: [f64; 2],
    settings: u64,
    treads: Vec<Tread>,
    scratch: Scratch,
}

impl<'a> StateWriter<'a> {
    pub fn new(inputs: &'a SpeciesInputs<'a>) -> Self {
        let trodden = if inputs.trail_depth > 0.0 { inputs.spring.lifetime() } else { 0.0 };
        Self {
            inputs,
            now: inputs.cuts.now,
            epoch: epoch_of(inputs.cuts.now),
            lifetimes: [trodden, inputs.regrowth.lifetime()].map(f64::from),
            settings: hash64(&(
                [trodden, inputs.regrowth.end].map(f32::to_bits),
                *inputs.species.squish.mode as u8,
            )),
            treads: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// Returns whether the page's texture had to be written.
    pub fn update(
        &mut self,
        chunk: &mut Chunk,
        page: &mut Page,
        blocks: BlockBits,
        forces: &mut ChunkForces,
        pool: &mut TexturePool,
    ) -> bool {
        let has_past = !self.inputs.trails.is_empty() || !self.inputs.cuts.tiles.is_empty();
        if !has_past && !forces.is_summed() {
            chunk.drop_states(page, pool);
            return false;
        }
        if let Some(earlier) = chunk.epoch.filter(|it| *it != self.epoch) {
            page.age_states(chunk.key(), chunk.len(), (self.epoch - earlier) as f32);
            chunk.epoch = Some(self.epoch);
        }
        let due = chunk.blocks.iter().enumerate();
        let caught_up: SmallVec<[_; BLOCKS]> = due
            .filter(|(index, block)| blocks >> index & 1 == 1 && !block.points.is_empty())
            .map(|(index, block)| (index, self.caught_up_to(block)))
            .collect();
        if self.lifetimes[0] > 0.0 {
            let earliest =
                caught_up.iter().try_fold(self.now, |earliest, it| Some(earliest.min(it.1?)));
            forces.gather_segments(chunk.cell.area(), earliest);
        }
        let mut is_written = false;
        chunk.blocks.iter().flat_map(|it| it.roots.as_deref()).for_each(prefetch);
        for (at, &(index, since)) in caught_up.iter().enumerate() {
            let next = caught_up.get(at + 1).and_then(|it| chunk.blocks[it.0].roots.as_ref());
            next.into_iter().for_each(|it| it.prefetch());
            is_written |= self.update_block(chunk, page, index, since, forces, pool);
        }
        if !chunk.blocks.iter().any(|block| block.marks.is_showing(self.now)) {
            chunk.drop_states(page, pool);
        }
        is_written
    }

    /// The time from which a block needs only the newer trails. `None` if it has missed too much, and
    /// must start again from the tiles.
    fn caught_up_to(&self, block: &Block) -> Option<f64> {
        let (inputs, marks, area) = (self.inputs, &block.marks, block.cell.area());
        marks.updated_at.filter(|then| {
            *then >= inputs.trails.listed_since
                && marks.settings == self.settings
                && !inputs
                    .trails
                    .tiles
                    .is_revised_since(marks.revisions[0], area.padded(TRAIL_MARGIN))
                && !inputs.cuts.tiles.is_revised_since(marks.revisions[1], area)
        })
    }

    fn update_block(
        &mut self,
        chunk: &mut Chunk,
        page: &mut Page,
        index: usize,
        since: Option<f64>,
        forces: &ChunkForces,
        pool: &mut TexturePool,
    ) -> bool {
        let (inputs, now, block) = (self.inputs, self.now, &mut chunk.blocks[index]);
        let (area, earlier) = (block.cell.area(), block.marks);
        let trail_area = area.padded(TRAIL_MARGIN);
        let mut lasts_until = if since.is_some() { earlier.lasts_until } else { 0.0 };
        self.treads.clear();
        for number in &forces.segment_bins.0[index] {
            let (segment, is_stamped) = &forces.segments[*number as usize];
            let new = since.map_or((!is_stamped).then_some(*segment), |then| segment.since(then));
            let new = new.filter(|it| it.area().overlaps(&trail_area));
            self.treads.extend(new.and_then(|it| it.tread(now)));
        }
        if !self.treads.is_empty() {
            lasts_until = lasts_until.max(now + self.lifetimes[0]);
        }
        let mut lasts = |last_stamped: f64, lifetime: f64| {
            lasts_until = lasts_until.max(last_stamped + lifetime);
            last_stamped + lifetime > now
        };
        let tiles = since.is_none().then(|| {
            let trails = inputs.trails.tiles.window(trail_area, now);
            let trails = trails.filter(|it| lasts(it.last_stamped, self.lifetimes[0]));
            (
                trails,
                inputs
                    .cuts
                    .tiles
                    .window(area, now)
                    .filter(|it| lasts(it.last_stamped, self.lifetimes[1])),
            )
        });
        let actors = if forces.is_summed() { &forces.actor_bins.0[index][..] } else { &[] };
        let crowd = hash_of(actors, forces);
        let has_new_crowd = crowd != if since.is_some() { earlier.crowd } else { 0 };
        let is_new = !self.treads.is_empty()
            || has_new_crowd
            || tiles.as_ref().is_some_and(|(trails, cuts)| {
                trails.is_some() || cuts.is_some() || earlier.is_written
            });
        block.marks = BlockMarks {
            updated_at: Some(now),
            revisions: [inputs.trails.tiles.revision(), inputs.cuts.tiles.revision()],
            settings: self.settings,
            crowd,
            lasts_until,
            is_written: earlier.is_written || is_new,
        };
        if !is_new {
            block.roots.take_if(|it| crowd == 0 && now - it.used_at > KEEP_ROOTS);
            return false;
        }

        let (texels, key) = (block.texels(), chunk.key());
        let start = page.start_of(key);
        let texels = start + texels.start..start + texels.end;
        let epoch = *chunk.epoch.get_or_insert_with(|| {
            page.add_states(key, pool);
            self.epoch
        });
        let (Some(blades), Some(texture)) = (&page.textures.blades, &page.textures.states) else {
            return false;
        };
        let (blades, mut texture) = (blades.resource.data_ref(), texture.resource.data_ref());
        let mut texture = texture.modify();
        let mut marking = Marking {
            blades: &blades.data().as_chunks().0[texels.clone()],
            states: &mut texture.data_mut().as_chunks_mut().0[texels],
            origin: chunk_origin(&chunk.cell, inputs.scatter),
            time: (now - epoch) as f32,
            inputs,
        };
        if let Some((trails, cuts)) = tiles {
            marking.read_tiles(trails, cuts);
        }
        if has_new_crowd || !self.treads.is_empty() {
            let sort = || Box::new(Roots::new(marking.blades, marking.origin));
            let roots = chunk.blocks[index].roots.get_or_insert_with(sort);
            roots.used_at = now;
            if has_new_crowd {
                marking.sum(actors, forces, roots, &mut self.scratch);
            }
            if !self.treads.is_empty() {
                marking.tread(&self.treads, roots, &mut self.scratch);
            }
        }
        true
    }
}

/// It is 0 only for no actors, and the same for them in any order.
fn hash_of(actors: &[u32], forces: &ChunkForces) -> u64 {
    let hash = |number: &u32| {
        let is_in_array = (*number as usize) < forces.in_array().len();
        forces.actors[*number as usize]
            .hash
            .rotate_left(2 * u32::from(is_in_array) + u32::from(forces.is_pushed_here))
    };
    actors.iter().map(hash).reduce(u64::wrapping_add).map_or(0, |sum| sum | 1)
}
