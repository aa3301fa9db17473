//! Keeps each blade's state texel (trail, cut, push, squish) current for `grass_remember` in
//! `shaders/blade.glsl`.
//!
//! The shader animates springs and regrowth from there, so a block is written only when something new happens
//! to it. A crowd is summed here too, which is why there is no limit on actors.

use super::{
    bins::Bins,
    block::{Block, BlockBits, BlockRevision, BLOCKS},
    chunks::Chunk,
    forces::ChunkForces,
    layout::StateTexel,
    packing::{chunk_origin, TRAIL_MARGIN},
    pages::{BladePage, BLADES, STATES},
    roots::Roots,
    state_upload::{Scratch, StateUpload, BURN_JITTER},
};
use crate::{field::SpeciesView, render::shared::TexturePool};
use fyrox::fxhash::hash64;
use fyrox_grass_core::{
    fire::SCORCH_SECONDS,
    layers::TrailStamp,
    rect::Rect,
    simd::{bits_of, multiversioned},
};

/// Ages count from the last multiple of this many seconds, which keeps them precise.
const EPOCH_SECONDS: f64 = 1024.0;

/// A fire changes its tiles in every update, so a block reads them again only after this many seconds.
const BURN_LAG: f64 = 0.25;

/// All chunks share the epoch, so that one draw can show several.
pub(super) fn epoch_of(now: f64) -> f64 {
    (now / EPOCH_SECONDS).floor() * EPOCH_SECONDS
}

/// Rebases states to an epoch `seconds` later.
fn age_states(states: &mut [u8], seconds: f32) {
    for texel in states.as_chunks_mut::<16>().0 {
        let old = StateTexel::unpack(bytemuck::cast(*texel));
        let new = StateTexel {
            trail_age: old.trail_age + seconds,
            cut_age: old.cut_age + seconds,
            ..old
        };
        *texel = bytemuck::cast(new.pack());
    }
}

/// A block in view drops its sorted roots this many seconds after the last actor has left it.
const KEEP_ROOTS: f64 = 1.0;

/// Scratch buffers, reused across chunks.
#[derive(Default)]
pub(super) struct StateLists {
    /// The trails that some of its blocks lack.
    stamps: Vec<TrailStamp>,
    stamp_bins: Bins,
    /// The indices of the actors and trails that touch one block.
    actors: Vec<u32>,
    own_stamps: Vec<u32>,
    state_upload: Scratch,
}

impl StateLists {
    pub fn bytes(&self) -> usize {
        self.stamps.capacity() * size_of::<TrailStamp>()
            + self.stamp_bins.bytes()
            + 4 * (self.actors.capacity() + self.own_stamps.capacity())
            + self.state_upload.bytes()
    }
}

/// Brings the states of one species' chunks up to date.
pub(super) struct StateWriter<'a> {
    inputs: &'a SpeciesView<'a>,
    now: f64,
    epoch: f64,
    /// How long the species shows a trail and a cut, and a hash of all that changes how it does.
    lifetimes: [f64; 2],
    settings: u64,
    lists: &'a mut StateLists,
}

impl<'a> StateWriter<'a> {
    pub fn new(inputs: &'a SpeciesView<'a>, lists: &'a mut StateLists) -> Self {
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
            lists,
        }
    }

    /// Returns whether the page's texture had to be written.
    pub fn update(
        &mut self,
        chunk: &mut Chunk,
        page: &mut BladePage,
        blocks: BlockBits,
        forces: &ChunkForces,
        pool: &mut TexturePool,
    ) -> bool {
        let has_past = !self.inputs.trails.is_empty()
            || !self.inputs.cuts.tiles.is_empty()
            || !self.inputs.cuts.burns.is_empty();
        if !has_past && !forces.is_summed() {
            chunk.drop_states(page, pool);
            return false;
        }
        if let Some(earlier) = chunk.epoch.filter(|it| *it != self.epoch) {
            page.write(chunk.key(), STATES, |states| {
                age_states(states, (self.epoch - earlier) as f32)
            });
            chunk.epoch = Some(self.epoch);
        }
        let (mut due, mut caught_up_to, mut is_written) = (0u64, [None; BLOCKS], false);
        bits_of(blocks.into()).for_each(|index| {
            let block = &chunk.blocks[index];
            if !block.points.is_empty() {
                due |= 1 << index;
                caught_up_to[index] = self.caught_up_to(block);
            }
        });
        // Blocks that are caught up to the same time, as most are, share one list of trails.
        while due != 0 {
            let (since, mut alike) = (caught_up_to[due.trailing_zeros() as usize], 0);
            bits_of(due)
                .for_each(|index| alike |= u64::from(caught_up_to[index] == since) << index);
            self.gather_stamps(chunk.cell.rect(), since);
            bits_of(alike).for_each(|index| {
                is_written |= self.update_block(chunk, page, index, since, forces, pool);
            });
            due &= !alike;
        }
        if !chunk.blocks.iter().any(|block| block.revision.is_showing(self.now)) {
            chunk.drop_states(page, pool);
        }
        is_written
    }

    /// The time from which a block needs only the newer trails. `None` if it has missed too much, and
    /// must start again from the tiles.
    fn caught_up_to(&self, block: &Block) -> Option<f64> {
        let (inputs, revision, rect) = (self.inputs, &block.revision, block.cell.rect());
        revision.updated_at.filter(|then| {
            *then >= inputs.trails.listed_since
                && revision.settings == self.settings
                && !inputs
                    .trails
                    .tiles
                    .is_revised_since(revision.revisions[0], rect.padded(TRAIL_MARGIN))
                && !inputs.cuts.tiles.is_revised_since(revision.revisions[1], rect)
                && !((self.now == *then
                    || !(0.0..BURN_LAG).contains(&(self.now - revision.burns.1)))
                    && inputs
                        .cuts
                        .burns
                        .is_revised_since(revision.burns.0, rect.padded(BURN_JITTER)))
        })
    }

    /// Finds the trails that were made `since` a time, or all that the tiles lack.
    fn gather_stamps(&mut self, chunk: Rect, since: Option<f64>) {
        let StateLists { stamps, stamp_bins, .. } = self.lists;
        stamps.clear();
        stamp_bins.start(chunk);
        if self.lifetimes[0] == 0.0 {
            return;
        }
        let within = chunk.padded(TRAIL_MARGIN);
        self.inputs.trails.visit_new(within, since, |segment| {
            let is_near = segment.rect().overlaps(&within);
            if let Some(trail_stamp) = is_near.then(|| segment.to_stamp(self.now)).flatten() {
                stamp_bins.add(trail_stamp.bounds().rect().padded(TRAIL_MARGIN));
                stamps.push(trail_stamp);
            }
        });
    }

    fn update_block(
        &mut self,
        chunk: &mut Chunk,
        page: &mut BladePage,
        index: usize,
        since: Option<f64>,
        forces: &ChunkForces,
        pool: &mut TexturePool,
    ) -> bool {
        let (inputs, now, block) = (self.inputs, self.now, &mut chunk.blocks[index]);
        let (rect, earlier) = (block.cell.rect(), block.revision);
        let trail_rect = rect.padded(TRAIL_MARGIN);
        let mut lasts_until = if since.is_some() { earlier.lasts_until } else { 0.0 };
        let StateLists { stamps, stamp_bins, actors, own_stamps, state_upload: scratch } =
            self.lists;
        stamp_bins.list(index, own_stamps);
        forces.actors.bins.list(index, actors);

        if !own_stamps.is_empty() {
            lasts_until = lasts_until.max(now + self.lifetimes[0]);
        }
        let mut lasts = |last_stamped: f64, lifetime: f64| {
            lasts_until = lasts_until.max(last_stamped + lifetime);
            last_stamped + lifetime > now
        };
        let tiles = since.is_none().then(|| {
            let trails = inputs.trails.tiles.window(trail_rect, now);
            let trails = trails.filter(|it| lasts(it.last_stamped, self.lifetimes[0]));
            let cuts = inputs.cuts.tiles.window(rect, now);
            let burns = inputs.cuts.burns.last_lit_in(rect.padded(BURN_JITTER));
            let has_burns =
                burns.is_some_and(|it| lasts(it, self.lifetimes[1] + f64::from(SCORCH_SECONDS)));
            (trails, cuts.filter(|it| lasts(it.last_stamped, self.lifetimes[1])), has_burns)
        });
        let crowd = hash_of(actors, forces);
        let has_new_crowd = crowd != if since.is_some() { earlier.crowd } else { 0 };
        let is_new = !own_stamps.is_empty()
            || has_new_crowd
            || tiles.as_ref().is_some_and(|(trails, cuts, has_burns)| {
                *has_burns || trails.is_some() || cuts.is_some() || earlier.is_written
            });
        block.revision = BlockRevision {
            updated_at: Some(now),
            revisions: [inputs.trails.tiles.revision(), inputs.cuts.tiles.revision()],
            burns: if since.is_some() {
                earlier.burns
            } else {
                (inputs.cuts.burns.tiles.revision(), now)
            },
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
        let start = page.range_of(key).start;
        let texels = start + texels.start..start + texels.end;
        let epoch = *chunk.epoch.get_or_insert_with(|| {
            page.open_layer(key, STATES, pool);
            self.epoch
        });
        let (Some(blades), Some(texture)) = (page.texture(BLADES), page.texture(STATES)) else {
            return false;
        };
        let (blades, mut texture) = (blades.data_ref(), texture.data_ref());
        let mut texture = texture.modify();
        let mut state_upload = StateUpload {
            blades: &blades.data().as_chunks().0[texels.clone()],
            states: &mut texture.data_mut().as_chunks_mut().0[texels],
            origin: chunk_origin(&chunk.cell, inputs.scatter),
            time: (now - epoch) as f32,
            inputs,
        };
        if let Some((trails, cuts, has_burns)) = tiles {
            state_upload.read_tiles(trails, cuts, has_burns);
        }
        if has_new_crowd || !own_stamps.is_empty() {
            let sort = || Box::new(Roots::new(state_upload.blades, state_upload.origin));
            let roots = chunk.blocks[index].roots.get_or_insert_with(sort);
            roots.used_at = now;
            if has_new_crowd {
                multiversioned(
                    #[inline(always)]
                    || state_upload.sum(actors, forces, roots, scratch),
                );
            }
            if !own_stamps.is_empty() {
                multiversioned(
                    #[inline(always)]
                    || state_upload.add_stamps(own_stamps, stamps, roots, scratch),
                );
            }
        }
        true
    }
}

/// An order-independent hash, which is 0 only for no actors.
fn hash_of(actors: &[u32], forces: &ChunkForces) -> u64 {
    let hash = |number: &u32| {
        let is_in_array = *number < forces.in_array();
        forces
            .actor(*number)
            .hash
            .rotate_left(2 * u32::from(is_in_array) + u32::from(forces.is_pushed_here))
    };
    actors.iter().map(hash).reduce(u64::wrapping_add).map_or(0, |sum| sum | 1)
}
