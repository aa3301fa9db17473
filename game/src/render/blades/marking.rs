//! Works out the states of one block's blades. Each actor and each trail looks only at the blades
//! that it reaches, four at a time.

use super::{
    forces::ChunkForces,
    packing::{BLANK, LONG_AGO, TRAIL_MARGIN},
    roots::{gather, FourBits, Roots},
};
use crate::{
    interaction::PlantBounds,
    lanes::{for_each_bit, lanes_of, CmpGt, Lanes},
    math::Vec2,
    render::inputs::SpeciesInputs,
    render::layout::{BladeTexel, StateTexel, TexelBytes, MAX_CHUNK_ACTORS},
    settings::SquishMode,
    state::{CutTexel, TileWindow, TrailLanes, TrailTexel, Tread},
};
use bytemuck::cast;
use std::ops::Range;

/// For each four of a block, the push on their tips and then their squish. One block after another
/// uses it, and leaves it at zero.
pub(super) type Sums = Vec<[Lanes; 4]>;

/// Of one block, which has some blades.
pub(super) struct Marking<'a> {
    pub blades: &'a [TexelBytes],
    pub states: &'a mut [TexelBytes],
    /// Of the chunk, in field space.
    pub origin: Vec2,
    /// The seconds from the chunk's epoch to now.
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
                    read = with_trail(
                        read,
                        TrailTexel { time: trail.time - now + self.time, ..trail },
                    );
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

    pub fn tread(&mut self, tread: &Tread, roots: &Roots) {
        let (centre, radius) = tread.bounds();
        let spring = &self.inputs.trails.spring;
        roots.search(
            (centre, radius + TRAIL_MARGIN),
            |it| (tread.ahead(it.x, it.z) + it.radius).cmp_gt(Lanes::splat(-TRAIL_MARGIN)),
            |_, four| {
                let (blades, [x, z]) = (four.blades(), four.trail_places);
                if tread.covers(x, z).none() {
                    return;
                }
                let old = StateTexel::unpack_four(gather(self.states, blades));
                let old = TrailLanes { lean: [old.lean_x, old.lean_z], time: -old.trail_age };
                tread.press([x, z], old, self.time, spring, |lane, new| {
                    let state = &mut self.states[blades[lane]];
                    let new = with_trail(StateTexel::unpack(cast(*state)), new);
                    set_words(state, cast(new.pack()), StateTexel::TRAIL_WORDS);
                });
            },
        );
    }

    /// Replaces the push and the squish with those of these of the chunk's actors.
    pub fn sum(
        &mut self,
        actors: &[u32],
        forces: &ChunkForces,
        roots: &mut Roots,
        sums: &mut Sums,
    ) {
        let (mode, anywhere) = (*self.inputs.species.squish.mode, |_: &_| !Lanes::ZERO);
        let mut reached = FourBits::default();
        sums.resize(sums.len().max(roots.fours.len()), [Lanes::ZERO; 4]);
        for number in actors.iter().map(|number| *number as usize) {
            let (actor, push) = (forces.actors[number], &forces.actors[number].push);
            if forces.is_pushed_here {
                let falloff = &forces.frame.actors.falloffs[push.falloff];
                roots.search((push.centre.xz(), actor.reach), anywhere, |at, four| {
                    let normals =
                        || BladeTexel::unpack_four(gather(self.blades, four.blades())).normals();
                    let tips = push.on_plants(four.roots, normals, four.raggedness, falloff);
                    sums[at].iter_mut().zip(tips).for_each(|(sum, tip)| *sum += tip);
                    reached[at / 32] |= 1 << (at % 32);
                });
            }
            let is_shaders_job = mode == SquishMode::VertexDistance && number < MAX_CHUNK_ACTORS;
            if mode != SquishMode::Off && !is_shaders_job {
                let history = self.inputs.actors.history_of(actor);
                roots.search((push.centre.xz(), actor.history_reach), anywhere, |at, four| {
                    let squish = |blade| self.bounds_of(blade).intensity(mode, push, history);
                    sums[at][3] = sums[at][3].fast_max(lanes_of(four.blades(), squish));
                    reached[at / 32] |= 1 << (at % 32);
                });
            }
        }
        let earlier = std::mem::replace(&mut roots.pushed, reached);
        for (word, (earlier, now)) in earlier.into_iter().zip(reached).enumerate() {
            for_each_bit(earlier | now, |bit| {
                let (sums, four) = (&mut sums[32 * word + bit], &roots.fours[32 * word + bit]);
                self.write_sums(four.blades(), std::mem::take(sums), mode != SquishMode::Off);
            });
        }
    }

    fn bounds_of(&self, blade: usize) -> PlantBounds {
        let blade = BladeTexel::unpack(cast(self.blades[blade]));
        PlantBounds { base: blade.root(self.origin), height: blade.height(self.inputs.scatter) }
    }

    #[inline(always)]
    fn write_sums(&mut self, blades: [usize; 4], [x, y, z, squish]: [Lanes; 4], has_squish: bool) {
        let root = |sum: Lanes| sum.abs().sqrt().copysign(sum);
        let (push_x, push_y, push_z) = (root(x), root(y), root(z));
        let old = StateTexel::unpack_four(gather(self.states, blades));
        let new = StateTexel { push_x, push_y, push_z, squish, ..old };
        if has_squish {
            blades.into_iter().zip(new.pack_four()).for_each(|(at, new)| self.states[at] = new);
        } else {
            for (at, new) in blades.into_iter().zip(new.pack_four()) {
                set_words(&mut self.states[at], new, StateTexel::PUSH_WORDS);
            }
        }
    }
}

/// The last comes again to fill its four.
#[inline(always)]
fn four_from(blades: &[TexelBytes], first: usize) -> BladeTexel<Lanes> {
    let at = |lane: usize| (first + lane).min(blades.len() - 1);
    BladeTexel::unpack_four(gather(blades, [at(0), at(1), at(2), at(3)]))
}

/// A trail's time counts from the chunk's epoch.
#[inline(always)]
fn with_trail(state: StateTexel, TrailTexel { lean: [x, z], time, .. }: TrailTexel) -> StateTexel {
    StateTexel { lean_x: x.into(), lean_z: z.into(), trail_age: -time, ..state }
}

#[inline(always)]
fn set_words(state: &mut TexelBytes, new: TexelBytes, words: Range<usize>) {
    let bytes = 4 * words.start..4 * words.end;
    state[bytes.clone()].copy_from_slice(&new[bytes]);
}
