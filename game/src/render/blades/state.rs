//! Tells each blade of a chunk what has happened to it, in a texel that `grass_remember` in
//! `shaders/blade.glsl` reads.
//!
//! The shader plays springs and regrowth on from there, so a block is written only when something
//! new happens to it. A crowd is summed here too, which is why there is no limit on actors.

use super::{
    block::BlockMarks,
    chunks::Chunk,
    forces::ChunkForces,
    marking::{Marking, Scratch, BLANK},
    packing::chunk_origin,
    select::SelectedBlock,
};
use crate::{
    render::inputs::{Frame, SpeciesInputs},
    render::textures::TexturePool,
    state::{Texel, TrailTexel, Tread},
};
use fyrox::{
    fxhash::{hash64, FxHasher64},
    resource::texture::TexturePixelKind,
};
use std::hash::Hasher;

/// Ages count from a new epoch after this many seconds, which keeps them precise.
const LONGEST_EPOCH: f64 = 1000.0;

/// Brings the states of one species' chunks up to date.
pub(super) struct StateWriter<'a> {
    inputs: &'a SpeciesInputs<'a>,
    frame: &'a Frame<'a>,
    now: f64,
    /// How long the species shows a trail and a cut, and a hash of all that changes how it does.
    lifetimes: [f64; 2],
    settings: u64,
    treads: Vec<Tread>,
    scratch: Scratch,
}

impl<'a> StateWriter<'a> {
    pub fn new(inputs: &'a SpeciesInputs<'a>, frame: &'a Frame<'a>) -> Self {
        let trodden = if inputs.trail_depth > 0.0 { inputs.spring.lifetime() } else { 0.0 };
        Self {
            inputs,
            frame,
            now: inputs.cuts.now,
            lifetimes: [trodden, inputs.regrowth.lifetime()].map(f64::from),
            settings: hash64(&[trodden, inputs.regrowth.end].map(f32::to_bits)),
            treads: Vec::new(),
            scratch: Scratch::default(),
        }
    }

    /// Returns whether the chunk's texture had to be written.
    pub fn update(
        &mut self,
        chunk: &mut Chunk,
        blocks: &[SelectedBlock],
        forces: &mut ChunkForces,
        pool: &mut TexturePool,
    ) -> bool {
        let has_past = !self.inputs.trails.is_empty() || !self.inputs.cuts.tiles.is_empty();
        if !has_past && !forces.is_summed() || self.now - chunk.epoch > LONGEST_EPOCH {
            drop_states(chunk, pool);
        }
        if !has_past && !forces.is_summed() {
            return false;
        }
        if self.lifetimes[0] > 0.0 {
            forces.gather_segments(chunk.cell.area());
        }
        let mut is_written = false;
        for block in blocks {
            is_written |= self.update_block(chunk, block.index, forces, pool);
        }
        if !chunk.blocks.iter().any(|block| block.marks.is_showing(self.now)) {
            drop_states(chunk, pool);
        }
        is_written
    }

    fn update_block(
        &mut self,
        chunk: &mut Chunk,
        index: usize,
        forces: &ChunkForces,
        pool: &mut TexturePool,
    ) -> bool {
        let (inputs, now, block) = (self.inputs, self.now, &mut chunk.blocks[index]);
        if block.points.is_empty() {
            return false;
        }
        let (area, earlier) = (block.cell.area(), block.marks);
        let trail_area = area.padded(1.0 / TrailTexel::TEXELS_PER_METRE);
        // Otherwise it has missed too much to catch up, and starts again from the tiles.
        let since = earlier.updated_at.filter(|then| {
            *then >= inputs.trails.listed_since
                && earlier.settings == self.settings
                && !inputs.trails.tiles.is_revised_since(earlier.revisions[0], trail_area)
                && !inputs.cuts.tiles.is_revised_since(earlier.revisions[1], area)
        });
        let mut lasts_until = if since.is_some() { earlier.lasts_until } else { 0.0 };
        self.treads.clear();
        for number in &forces.segment_bins.0[index] {
            let (segment, is_stamped) = &forces.segments[*number as usize];
            let new = since.map_or((!is_stamped).then_some(*segment), |then| segment.since(then));
            if let Some(tread) =
                new.filter(|it| it.area().overlaps(&trail_area)).and_then(|it| it.tread(now))
            {
                self.treads.push(tread);
                lasts_until = lasts_until.max(now + self.lifetimes[0]);
            }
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
        let crowd = self.hash_of(actors, forces);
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
            return false;
        }

        let texels = block.texels();
        if chunk.states.is_none() {
            let states = pool.take(TexturePixelKind::RGBA32F, chunk.len());
            states.write(0, &vec![BLANK.pack(); chunk.len()]);
            (chunk.states, chunk.epoch) = (Some(states), now);
            chunk.forget_materials();
        }
        let Some((blades, texture)) = chunk.blades.as_ref().zip(chunk.states.as_ref()) else {
            return false;
        };
        let mut states = texture.read(texels.clone());
        let mut marking = Marking {
            blades: &blades.read(texels.clone()),
            states: &mut states,
            origin: chunk_origin(&chunk.cell, inputs.scatter),
            time: (now - chunk.epoch) as f32,
            inputs,
            scratch: &mut self.scratch,
        };
        if let Some((trails, cuts)) = tiles {
            marking.read_tiles(trails, cuts);
        }
        if !self.treads.is_empty() {
            marking.tread(&self.treads);
        }
        if has_new_crowd {
            marking.sum(actors, forces, self.frame);
        }
        texture.write(texels.start, &states);
        true
    }

    /// It is 0 only for no actors, and the same for them in any order.
    fn hash_of(&self, actors: &[u32], forces: &ChunkForces) -> u64 {
        let species = self.inputs.species;
        let hash = |number: &u32| {
            let (actor, mut state) = (forces.actors[*number as usize], FxHasher64::default());
            let (push, curve) = (&actor.push, self.frame.actors.falloffs[actor.push.falloff].0[24]);
            let mut add = |a: f32, b: f32| {
                state.write_u64(u64::from(a.to_bits()) << 32 | u64::from(b.to_bits()))
            };
            (0..3).for_each(|axis| add(push.centre[axis], push.half_axis[axis]));
            add(push.radius, push.strength);
            add(push.edge_noise, curve);
            if self.inputs.actors.has_histories {
                self.inputs.actors.history_of(actor).iter().for_each(|at| add(at.x + at.y, at.z));
            }
            let is_in_array = (*number as usize) < forces.in_array().len();
            let flags = [push.is_horizontal, forces.is_crowded(), is_in_array].map(u8::from);
            state.write_u32(u32::from_le_bytes([
                flags[0],
                flags[1],
                flags[2],
                *species.squish.mode as u8,
            ]));
            state.write_usize(push.falloff);
            // Sums of the hash as it is would cancel out for actors that move oppositely.
            (state.finish() ^ state.finish() >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        actors.iter().map(hash).reduce(u64::wrapping_add).map_or(0, |sum| sum | 1)
    }
}

fn drop_states(chunk: &mut Chunk, pool: &mut TexturePool) {
    if let Some(states) = chunk.states.take() {
        pool.put_back(states);
        chunk.blocks.iter_mut().for_each(|block| block.marks = BlockMarks::default());
        chunk.forget_materials();
    }
}
