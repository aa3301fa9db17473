//! Works out the states of one block's blades, four at a time. Each actor and each trail looks only at
//! the fours that it reaches.
//!
//! Those are listed first. No branch then waits for arithmetic, so the processor overlaps the long
//! chains of roots and divisions of one four and the next.

use super::{
    forces::ChunkForces,
    packing::{BLANK, LONG_AGO},
    roots::{fours_in, gather, FourBits, Part, Reach, Roots},
};
use crate::{
    interaction::{NearbyActor, PlantBounds},
    lanes::{lanes_of, Lanes},
    math::Vec2,
    octagon::Octagon,
    prefetch::prefetch,
    render::inputs::SpeciesInputs,
    render::layout::{BladeTexel, StateTexel, TexelBytes, MAX_CHUNK_ACTORS},
    settings::SquishMode,
    state::{CutTexel, TileWindow, TrailLanes, TrailTexel, Tread},
};
use bytemuck::cast;
use std::ops::Range;

/// One block after another uses these. The last two have a place for each four.
#[derive(Default)]
pub(super) struct Scratch {
    reaches: Vec<Reach>,
    /// The push on their tips, and then their squish. They are left at zero.
    sums: Vec<[Lanes; 4]>,
    /// With the least that a new one must lay them over to show.
    trails: Vec<(TrailLanes, Lanes)>,
}

impl Scratch {
    pub fn bytes(&self) -> usize {
        self.reaches.capacity() * size_of::<Reach>()
            + size_of_val(&*self.sums)
            + size_of_val(&*self.trails)
    }
}

/// Of one block, which has some blades.
pub(super) struct Marking<'a> {
    pub blades: &'a [TexelBytes],
    pub states: &'a mut [TexelBytes],
    /// Of its texels, in field space.
    pub origin: Vec2,
    /// The seconds from the states' epoch to now.
    pub time: f32,
    pub inputs: &'a SpeciesInputs<'a>,
}

impl Marking<'_> {
    /// Starts again from what the tiles hold.
    pub fn read_tiles(
        &mut self,
        trails: Option<TileWindow<TrailTexel>>,
        cuts: Option<TileWindow<CutTexel>>,
    ) {
        for (states, first) in self.states.chunks_mut(4).zip((0..).step_by(4)) {
            let blades = four_from(self.blades, first);
            let [root_x, _, root_z] = blades.roots(self.origin).map(Lanes::to_array);
            let [x, z] = blades.trail_places(self.origin).map(Lanes::to_array);
            for (lane, state) in states.iter_mut().enumerate() {
                let mut read = BLANK;
                if let Some((trail, now)) =
                    trails.as_ref().and_then(|it| it.at(Vec2::new(x[lane], z[lane])))
                {
                    [read.lean_x, read.lean_z] = trail.lean.map(f32::from);
                    read.trail_age = -(trail.time - now + self.time);
                }
                if let Some((cut, now)) =
                    cuts.as_ref().and_then(|it| it.at(Vec2::new(root_x[lane], root_z[lane])))
                {
                    read.cut_age =
                        self.inputs.regrowth.steady_age(now - cut.0).min(LONG_AGO) - self.time;
                }
                *state = cast(read.pack());
            }
        }
    }

    /// Adds these of the chunk's trails.
    #[inline(always)]
    pub fn tread(&mut self, own: &[u32], treads: &[Tread], roots: &Roots, scratch: &mut Scratch) {
        let (spring, Scratch { reaches, trails, .. }) = (self.inputs.trails.spring, scratch);
        let bounds = |number: u32| treads[number as usize].bounds();
        let reached = roots.search(Part::TrailPlaces, own, bounds, reaches);
        trails.resize(trails.len().max(roots.fours.len()), Default::default());
        for four in fours_in(reached) {
            prefetch(&roots.fours[four].trail_places);
            let old = StateTexel::unpack_four(gather(self.states, roots.blades_of(four)));
            let old = TrailLanes { lean: [old.lean_x, old.lean_z], time: -old.trail_age };
            trails[four] = (old, old.least_amounts(self.time, &spring));
        }
        // In a crowd, most of what a trail reaches lies flatter already.
        let mut pressed = FourBits::default();
        for reach in reaches.iter_mut() {
            let (tread, mut bits) = (treads[reach.shape as usize], 0);
            for four in reach.fours() {
                let may_press = tread.may_press(roots.fours[four].trail_places, trails[four].1);
                bits |= u64::from(may_press) << (four % 64);
            }
            pressed[reach.word as usize] |= bits;
            reach.bits = bits;
        }
        for reach in reaches.iter() {
            for four in reach.fours() {
                let (tread, places) =
                    (&treads[reach.shape as usize], roots.fours[four].trail_places);
                tread.press(places, &mut trails[four].0, self.time, &spring);
            }
        }
        for four in fours_in(pressed) {
            let (TrailLanes { lean: [lean_x, lean_z], time }, blades) =
                (trails[four].0, roots.blades_of(four));
            let old = StateTexel::unpack_four(gather(self.states, blades));
            let new = StateTexel { lean_x, lean_z, trail_age: -time, ..old };
            self.write(blades, new, StateTexel::TRAIL_WORDS);
        }
    }

    /// Replaces the push and the squish with those of these of the chunk's actors.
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
        let disc = |it: &NearbyActor| Octagon::of_disc(it.push.centre.xz(), reach(it));
        let reached = roots.search(Part::Roots, actors, |it| disc(forces.actor(it)), reaches);
        sums.resize(sums.len().max(roots.fours.len()), [Lanes::ZERO; 4]);
        for four in fours_in(reached) {
            prefetch(&roots.fours[four]);
            roots.blades_of(four).into_iter().for_each(|it| prefetch(&self.states[it][0]));
        }
        for reach in reaches.iter().filter(|_| forces.is_pushed_here) {
            let push = forces.actor(reach.shape).push.clone();
            let falloff = &forces.frame.actors.falloffs[push.falloff];
            for four in reach.fours() {
                let (own, blades) = (&roots.fours[four], || roots.blades_of(four));
                let normals = || BladeTexel::unpack_four(gather(self.blades, blades())).normals();
                let tips = push.on_plants(own.roots, normals, own.raggedness, falloff);
                sums[four].iter_mut().zip(tips).for_each(|(sum, tip)| *sum += tip);
            }
        }
        let is_squished_here = |reach: &&Reach| match mode {
            SquishMode::Off => false,
            SquishMode::VertexDistance => reach.shape as usize >= MAX_CHUNK_ACTORS,
            _ => true,
        };
        for reach in reaches.iter().filter(is_squished_here) {
            for four in reach.fours() {
                let squish = self.squish_of(roots.blades_of(four), forces.actor(reach.shape));
                sums[four][3] = sums[four][3].fast_max(squish);
            }
        }
        let earlier = std::mem::replace(&mut roots.pushed, reached);
        for four in fours_in(std::array::from_fn(|word| earlier[word] | reached[word])) {
            let ([x, y, z, squish], blades) =
                (std::mem::take(&mut sums[four]), roots.blades_of(four));
            let root = |sum: Lanes| sum.abs().sqrt().copysign(sum);
            let old = StateTexel::unpack_four(gather(self.states, blades));
            let new =
                StateTexel { push_x: root(x), push_y: root(y), push_z: root(z), squish, ..old };
            self.write(blades, new, StateTexel::PUSH_WORDS);
            if mode != SquishMode::Off {
                self.write(blades, new, StateTexel::SQUISH_WORDS);
            }
        }
    }

    fn squish_of(&self, blades: [usize; 4], actor: &NearbyActor) -> Lanes {
        let (inputs, history) = (self.inputs, self.inputs.actors.history_of(actor));
        lanes_of(blades, |blade| {
            let blade = BladeTexel::unpack(cast(self.blades[blade]));
            PlantBounds { base: blade.root(self.origin), height: blade.height(inputs.scatter) }
                .intensity(*inputs.species.squish.mode, &actor.push, history)
        })
    }

    /// Inlined with constant `words`, it packs nothing else.
    #[inline(always)]
    fn write(&mut self, blades: [usize; 4], new: StateTexel<Lanes>, words: Range<usize>) {
        let (new, bytes) = (new.pack_four(), 4 * words.start..4 * words.end);
        for lane in 0..4 {
            self.states[blades[lane]][bytes.clone()].copy_from_slice(&new[lane][bytes.clone()]);
        }
    }
}

/// The last comes again to fill its four.
#[inline(always)]
fn four_from(blades: &[TexelBytes], first: usize) -> BladeTexel<Lanes> {
    let at = |lane: usize| (first + lane).min(blades.len() - 1);
    BladeTexel::unpack_four(gather(blades, [at(0), at(1), at(2), at(3)]))
}
