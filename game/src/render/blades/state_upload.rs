//! Computes one block's state texels with `f32x8` SIMD. Each actor and trail visits only the groups that it
//! reaches.
//!
//! Those groups are listed first. No branch then waits for arithmetic, so the CPU overlaps the square roots
//! and divisions of consecutive groups.

use super::{
    forces::ChunkForces,
    layout::{BladeTexel, StateTexel, BLANK, LONG_AGO, MAX_CHUNK_ACTORS},
    roots::{gather, GroupBits, Part, Reach, Roots},
};
use crate::{
    field::SpeciesView, interaction::NearbyActor, render::shared::TexelBytes, settings::SquishMode,
};
use bytemuck::cast;
use fyrox_grass_core::{
    actor::PlantBounds,
    dop::Dop8,
    layers::{Texel, TileWindow, Timestamp, TrailStamp, TrailTexel, TrailTexels},
    math::Vec2,
    noise::RandomBytes,
    simd::{bits_in, f32x4, f32x8, halves, joined, prefetch},
};
use std::ops::Range;

/// A blade reads the burns up to this many metres from its root, so that their cells do not show.
pub(super) const BURN_JITTER: f32 = 0.3;

/// Buffers reused across blocks. The last two have an entry for each group.
#[derive(Default)]
pub(super) struct Scratch {
    reaches: Vec<Reach>,
    /// The tips' push in X, Y and Z, then the squish. Zero between uses.
    sums: Vec<[f32x8; 4]>,
    /// Each group's trails, and the least lean that a new one needs to show.
    trails: Vec<(TrailTexels, f32x8)>,
}

impl Scratch {
    pub fn bytes(&self) -> usize {
        self.reaches.capacity() * size_of::<Reach>()
            + size_of_val(&*self.sums)
            + size_of_val(&*self.trails)
    }
}

/// Writes the states of one non-empty block.
pub(super) struct StateUpload<'a> {
    pub blades: &'a [TexelBytes],
    pub states: &'a mut [TexelBytes],
    /// The texels' origin, in field space.
    pub origin: Vec2,
    /// The seconds from the states' epoch to now.
    pub time: f32,
    pub inputs: &'a SpeciesView<'a>,
}

impl StateUpload<'_> {
    /// Rebuilds the states from the tiles.
    pub fn read_tiles(
        &mut self,
        trails: Option<TileWindow<TrailTexel>>,
        cuts: Option<TileWindow<Timestamp>>,
        has_burns: bool,
    ) {
        for (states, first) in self.states.chunks_mut(4).zip((0..).step_by(4)) {
            let blades = four_from(self.blades, first);
            let [root_x, _, root_z] = blades.roots(self.origin).map(f32x4::to_array);
            let [x, z] = blades.trail_places(self.origin).map(f32x4::to_array);
            for (lane, state) in states.iter_mut().enumerate() {
                let mut read = BLANK;
                if let Some((trail, now)) =
                    trails.as_ref().and_then(|it| it.at(Vec2::new(x[lane], z[lane])))
                {
                    [read.lean_x, read.lean_z] = trail.lean.map(f32::from);
                    read.trail_age = -(trail.time - now + self.time);
                }
                let root = Vec2::new(root_x[lane], root_z[lane]);
                let is_spared =
                    || self.inputs.cuts.spared.has(self.inputs.id, Timestamp::texel_at(root));
                if let Some((cut, now)) =
                    cuts.as_ref().and_then(|it| it.at(root)).filter(|_| !is_spared())
                {
                    read.cut_age =
                        self.inputs.regrowth.steady_age(now - cut.0).min(LONG_AGO) - self.time;
                }
                if has_burns {
                    let random = RandomBytes::new(
                        u64::from(root.x.to_bits()) << 32 | u64::from(root.y.to_bits()),
                    );
                    let near = root
                        + Vec2::new(random.unit(0), random.unit(1))
                            .map(|it| (2.0 * it - 1.0) * BURN_JITTER);
                    let burn = self.inputs.cuts.burn_as_cut(near, self.inputs.cuts.now);
                    let age = self.inputs.regrowth.steady_age(burn).min(LONG_AGO) - self.time;
                    if age < read.cut_age {
                        (read.cut_age, read.is_burnt) = (age, 1.0);
                    }
                }
                *state = cast(read.pack());
            }
        }
    }

    /// Applies the `stamps` that `own` indexes.
    #[inline(always)]
    pub fn add_stamps(
        &mut self,
        own: &[u32],
        stamps: &[TrailStamp],
        roots: &Roots,
        Scratch { reaches, trails, .. }: &mut Scratch,
    ) {
        let spring = self.inputs.trails.spring;
        let bounds = |number: u32| stamps[number as usize].bounds();
        let reached = roots.search(Part::TrailPlaces, own, bounds, reaches);
        trails.resize(trails.len().max(roots.groups.len()), Default::default());
        for group in bits_in(reached) {
            prefetch(&roots.groups[group].trail_places);
            let [first, second] = roots.blades_of(group);
            let (a, b) = (self.read(first), self.read(second));
            let [x, z, time] =
                joined([a.lean_x, a.lean_z, -a.trail_age], [b.lean_x, b.lean_z, -b.trail_age]);
            let old = TrailTexels { lean: [x, z], time };
            trails[group] = (old, old.min_leans(self.time, &spring));
        }
        // In a crowd, most of what a trail reaches lies flatter already.
        let mut pressed = GroupBits::default();
        for reach in reaches.iter_mut() {
            let (trail_stamp, mut bits) = (stamps[reach.shape as usize], 0);
            for group in reach.groups() {
                let may_press =
                    trail_stamp.may_press(roots.groups[group].trail_places, trails[group].1);
                bits |= u64::from(may_press) << (group % 64);
            }
            pressed[reach.word as usize] |= bits;
            reach.bits = bits;
        }
        for reach in reaches.iter() {
            for group in reach.groups() {
                let places = roots.groups[group].trail_places;
                stamps[reach.shape as usize].press(
                    places,
                    &mut trails[group].0,
                    self.time,
                    &spring,
                );
            }
        }
        for group in bits_in(pressed) {
            let TrailTexels { lean: [x, z], time } = trails[group].0;
            let [x, z, time] = [halves(x), halves(z), halves(time)];
            for (half, blades) in roots.blades_of(group).into_iter().enumerate() {
                let old = self.read(blades);
                let new =
                    StateTexel { lean_x: x[half], lean_z: z[half], trail_age: -time[half], ..old };
                self.write(blades, new, StateTexel::TRAIL_WORDS);
            }
        }
    }

    /// Recomputes the push and the squish from `actors`.
    #[inline(always)]
    pub fn sum(
        &mut self,
        actors: &[u32],
        forces: &ChunkForces,
        roots: &mut Roots,
        Scratch { reaches, sums, .. }: &mut Scratch,
    ) {
        let mode = *self.inputs.species.squish.mode;
        let reach = |it: &NearbyActor| match mode {
            SquishMode::Off => it.reach,
            _ => it.history_reach,
        };
        let disc = |it: &NearbyActor| Dop8::of_disc(it.push.centre.xz(), reach(it));
        let reached = roots.search(Part::Roots, actors, |it| disc(forces.actor(it)), reaches);
        sums.resize(sums.len().max(roots.groups.len()), Default::default());
        bits_in(reached).for_each(|group| prefetch(&roots.groups[group]));

        for reach in reaches.iter().filter(|_| forces.is_pushed_here) {
            let push = forces.actor(reach.shape).push.clone();
            let falloff = &forces.frame.actors.falloffs[push.falloff];
            for group in reach.groups() {
                let (own, sums) = (&roots.groups[group], &mut sums[group]);
                let normals = || self.normals_of(roots.blades_of(group));
                for (sum, tip) in
                    sums.iter_mut().zip(push.on_plants(own.roots, normals, own.raggedness, falloff))
                {
                    *sum += tip;
                }
            }
        }
        let is_squished_here = |reach: &&Reach| match mode {
            SquishMode::Off => false,
            SquishMode::VertexDistance => reach.shape as usize >= MAX_CHUNK_ACTORS,
            _ => true,
        };
        for reach in reaches.iter().filter(is_squished_here) {
            for group in reach.groups() {
                for (most, blade) in sums[group][3]
                    .as_array_mut()
                    .iter_mut()
                    .zip(roots.blades_of(group).as_flattened())
                {
                    *most = most.max(self.squish_of(*blade, forces.actor(reach.shape)));
                }
            }
        }
        let earlier = std::mem::replace(&mut roots.pushed, reached);
        let changed: GroupBits = std::array::from_fn(|word| earlier[word] | reached[word]);
        for group in bits_in(changed) {
            let [x, y, z, squish] = std::mem::take(&mut sums[group]);
            let root = |sum: f32x8| halves(sum.abs().sqrt().copysign(sum));
            let [x, y, z, squish] = [root(x), root(y), root(z), halves(squish)];
            for (half, blades) in roots.blades_of(group).into_iter().enumerate() {
                let (push_x, push_y, push_z, squish) = (x[half], y[half], z[half], squish[half]);
                let new = StateTexel { push_x, push_y, push_z, squish, ..self.read(blades) };
                self.write(blades, new, StateTexel::PUSH_WORDS);
                if mode != SquishMode::Off {
                    self.write(blades, new, StateTexel::SQUISH_WORDS);
                }
            }
        }
    }

    #[inline(always)]
    fn normals_of(&self, [first, second]: [[usize; 4]; 2]) -> [f32x8; 3] {
        let normals = |blades| BladeTexel::unpack_four(gather(self.blades, blades)).normals();
        joined(normals(first), normals(second))
    }

    fn squish_of(&self, blade: usize, actor: &NearbyActor) -> f32 {
        let (inputs, blade) = (self.inputs, BladeTexel::unpack(cast(self.blades[blade])));
        let bounds =
            PlantBounds { base: blade.root(self.origin), height: blade.height(inputs.scatter) };
        inputs.species.squish.mode.intensity(&bounds, &actor.push, inputs.actors.history_of(actor))
    }

    #[inline(always)]
    fn read(&self, blades: [usize; 4]) -> StateTexel<f32x4> {
        StateTexel::unpack_four(gather(self.states, blades))
    }

    /// Inlined with constant `words`, it packs nothing else.
    #[inline(always)]
    fn write(&mut self, blades: [usize; 4], new: StateTexel<f32x4>, words: Range<usize>) {
        let (new, bytes) = (new.pack_four(), 4 * words.start..4 * words.end);
        for lane in 0..4 {
            self.states[blades[lane]][bytes.clone()].copy_from_slice(&new[lane][bytes.clone()]);
        }
    }
}

/// Unpacks four blades, padding with the last.
#[inline(always)]
fn four_from(blades: &[TexelBytes], first: usize) -> BladeTexel<f32x4> {
    let at = |lane: usize| (first + lane).min(blades.len() - 1);
    BladeTexel::unpack_four(gather(blades, [at(0), at(1), at(2), at(3)]))
}
