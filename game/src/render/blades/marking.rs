//! Works out the states of one block's blades. Each actor and each trail looks only at the blades
//! that it reaches, four at a time.

use super::{block::MAX_POINTS_A_BLOCK, forces::ChunkForces};
use crate::{
    interaction::{raggedness, PlantBounds},
    lanes::{for_each_bit, CmpGt, CmpLt, Lanes},
    math::Vec2,
    render::inputs::{Frame, SpeciesInputs},
    render::layout::{BladeTexel, StateTexel, TexelBytes, MAX_CHUNK_ACTORS},
    settings::SquishMode,
    state::{CutTexel, Texel, TileWindow, TrailLanes, TrailTexel, Tread},
};
use bytemuck::cast;
use std::ops::Range;

/// An age at which any spring has settled and any cut has grown back.
const LONG_AGO: f32 = 1e30;

/// A blade reads the trails up to this many metres from its root.
pub(super) const TRAIL_MARGIN: f32 = 1.4 / TrailTexel::TEXELS_PER_METRE;

pub(super) const BLANK: StateTexel = StateTexel {
    trail_age: LONG_AGO,
    cut_age: LONG_AGO,
    lean_x: 0.0,
    lean_z: 0.0,
    squish: 0.0,
    push_x: 0.0,
    push_y: 0.0,
    push_z: 0.0,
};

/// Room to work in, which one block after another uses.
#[derive(Default)]
pub(super) struct Scratch {
    /// The roots in field space, and then far points to fill the last group of 32.
    xs: Vec<Lanes>,
    zs: Vec<Lanes>,
    /// The blades that the last search found.
    found: Vec<u16>,
    /// For each blade, the push on its tip and then its squish; and a bit for whether it has any.
    sums: Vec<Lanes>,
    is_summed: Vec<u32>,
}

impl Scratch {
    /// Finds the blades within a circle that pass a test.
    #[inline(always)]
    fn search(&mut self, (centre, radius): (Vec2, f32), is_hit: impl Fn(Lanes, Lanes) -> Lanes) {
        let is_within = |x: Lanes, z: Lanes| {
            let (across, along) = (x - centre.x, z - centre.y);
            (across * across + along * along).cmp_lt(Lanes::splat(radius * radius)) & is_hit(x, z)
        };
        self.found.clear();
        // The bits are gathered first and then gone through, which mispredicts fewer branches.
        let mut hits = [0u64; MAX_POINTS_A_BLOCK / 64];
        let (mut groups_hit, groups) =
            (0u32, self.xs.as_chunks::<8>().0.iter().zip(self.zs.as_chunks::<8>().0));
        for (group, ((xs, zs), is_summed)) in groups.zip(&mut self.is_summed).enumerate() {
            let bits = |at: usize| (is_within(xs[at], zs[at]).move_mask() as u32) << (4 * at);
            let bits =
                bits(0) | bits(1) | bits(2) | bits(3) | bits(4) | bits(5) | bits(6) | bits(7);
            *is_summed |= bits;
            hits[group / 2] |= u64::from(bits) << (32 * (group % 2));
            groups_hit |= u32::from(bits != 0) << (group / 2);
        }
        while groups_hit != 0 {
            let group = groups_hit.trailing_zeros() as usize;
            self.found.push((64 * group as u32 + hits[group].trailing_zeros()) as u16);
            hits[group] &= hits[group] - 1;
            groups_hit ^= u32::from(hits[group] == 0) << group;
        }
    }
}

/// The last comes again to fill its four.
#[inline(always)]
fn in_fours(found: &[u16]) -> impl Iterator<Item = [usize; 4]> + '_ {
    let at = |index: usize| usize::from(found[index.min(found.len() - 1)]);
    (0..found.len().div_ceil(4))
        .map(move |four| [at(4 * four), at(4 * four + 1), at(4 * four + 2), at(4 * four + 3)])
}

#[inline(always)]
fn gather(texels: &[TexelBytes], [a, b, c, d]: [usize; 4]) -> [TexelBytes; 4] {
    [texels[a], texels[b], texels[c], texels[d]]
}

/// Of one block, which has some blades.
pub(super) struct Marking<'a> {
    pub blades: &'a [TexelBytes],
    pub states: &'a mut [TexelBytes],
    /// Of the chunk, in field space.
    pub origin: Vec2,
    /// The seconds from the chunk's epoch to now.
    pub time: f32,
    pub inputs: &'a SpeciesInputs<'a>,
    pub scratch: &'a mut Scratch,
}

impl Marking<'_> {
    /// Comes before the rest.
    pub fn find_roots(&mut self) {
        let (Scratch { xs, zs, is_summed, .. }, count) = (&mut *self.scratch, self.blades.len());
        is_summed.resize(count.div_ceil(32), 0);
        xs.resize(8 * is_summed.len(), Lanes::ZERO);
        zs.resize(xs.len(), Lanes::ZERO);
        for (first, (x, z)) in (0..count).step_by(4).zip(xs.iter_mut().zip(zs)) {
            [*x, _, *z] = four_from(self.blades, first).roots(self.origin);
        }
        bytemuck::cast_slice_mut::<_, f32>(xs)[count..].fill(1e15);
    }

    /// Starts again from what the tiles hold.
    pub fn read_tiles(
        &mut self,
        trails: Option<TileWindow<TrailTexel>>,
        cuts: Option<TileWindow<CutTexel>>,
    ) {
        for (states, first) in self.states.chunks_mut(4).zip((0..).step_by(4)) {
            let blades = four_from(self.blades, first);
            let [root_x, _, root_z] = blades.roots(self.origin).map(Lanes::to_array);
            let [x, z] = trail_places(&blades, self.origin).map(Lanes::to_array);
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

    pub fn tread(&mut self, tread: &Tread) {
        let (centre, radius) = tread.bounds();
        let is_ahead = |x, z| tread.ahead(x, z).cmp_gt(Lanes::splat(-TRAIL_MARGIN));
        self.scratch.search((centre, radius + TRAIL_MARGIN), is_ahead);
        for four in in_fours(&self.scratch.found) {
            let places =
                trail_places(&BladeTexel::unpack_four(gather(self.blades, four)), self.origin);
            let old = StateTexel::unpack_four(gather(self.states, four));
            let old = TrailLanes { lean: [old.lean_x, old.lean_z], time: -old.trail_age };
            tread.press(places, old, self.time, &self.inputs.trails.spring, |lane, new| {
                let state = &mut self.states[four[lane]];
                set_words(
                    state,
                    with_trail(StateTexel::unpack(cast(*state)), new),
                    StateTexel::TRAIL_WORDS,
                );
            });
        }
    }

    /// Replaces the push and the squish with those of these of the chunk's actors.
    pub fn sum(&mut self, actors: &[u32], forces: &ChunkForces, frame: &Frame) {
        let (scratch, blades, inputs) = (&mut *self.scratch, self.blades, self.inputs);
        let (mode, anywhere) = (*inputs.species.squish.mode, |_, _| !Lanes::ZERO);
        scratch.is_summed.fill(0);
        scratch.sums.resize(scratch.sums.len().max(blades.len()), Lanes::ZERO);
        for number in actors.iter().map(|number| *number as usize) {
            let (actor, push) = (forces.actors[number], &forces.actors[number].push);
            if forces.is_pushed_here {
                scratch.search((push.centre.xz(), actor.reach), anywhere);
                let (falloff, sums) = (&frame.actors.falloffs[push.falloff], &mut scratch.sums);
                for four @ [a, b, c, d] in in_fours(&scratch.found) {
                    let plants = BladeTexel::unpack_four(gather(blades, four));
                    let roots = plants.roots(self.origin);
                    let [x, y, z] = push.on_plants(
                        roots,
                        || plants.normals(),
                        raggedness(roots[0], roots[2]),
                        falloff,
                    );
                    let tips = Lanes::transpose([x, y, z, Lanes::ZERO]);
                    // All are read before any is written, since the last may come more than once.
                    [sums[a], sums[b], sums[c], sums[d]] = [
                        sums[a] + tips[0],
                        sums[b] + tips[1],
                        sums[c] + tips[2],
                        sums[d] + tips[3],
                    ];
                }
            }
            let is_shaders_job = mode == SquishMode::VertexDistance && number < MAX_CHUNK_ACTORS;
            if mode != SquishMode::Off && !is_shaders_job {
                scratch.search((push.centre.xz(), actor.history_reach), anywhere);
                for at in scratch.found.iter().map(|at| usize::from(*at)) {
                    let blade = BladeTexel::unpack(cast(blades[at]));
                    let stand = PlantBounds {
                        base: blade.root(self.origin),
                        height: blade.height(inputs.scatter),
                    };
                    let squish = &mut scratch.sums[at].as_array_mut()[3];
                    *squish =
                        squish.max(stand.intensity(mode, push, inputs.actors.history_of(actor)));
                }
            }
        }
        self.write_sums(mode != SquishMode::Off);
    }

    /// Leaves the sums at zero for the next block.
    fn write_sums(&mut self, has_squish: bool) {
        let Scratch { sums, is_summed, .. } = &mut *self.scratch;
        for (state, sum) in self.states.iter_mut().zip(&*sums) {
            set_words(state, BLANK, StateTexel::PUSH_WORDS);
            if has_squish {
                *state = cast(
                    StateTexel { squish: sum.to_array()[3], ..StateTexel::unpack(cast(*state)) }
                        .pack(),
                );
            }
        }
        for (group, bits) in is_summed.iter().enumerate() {
            for_each_bit(*bits, |bit| {
                let sum = std::mem::take(&mut sums[32 * group + bit]);
                let [push_x, push_y, push_z, _] =
                    sum.abs().fast_min(16.0.into()).sqrt().copysign(sum).to_array();
                let pushed = StateTexel { push_x, push_y, push_z, ..BLANK };
                set_words(&mut self.states[32 * group + bit], pushed, StateTexel::PUSH_WORDS);
            });
        }
    }
}

/// The last comes again to fill its four.
#[inline(always)]
fn four_from(blades: &[TexelBytes], first: usize) -> BladeTexel<Lanes> {
    let at = |lane: usize| (first + lane).min(blades.len() - 1);
    BladeTexel::unpack_four(gather(blades, [at(0), at(1), at(2), at(3)]))
}

/// The middles of the texels from which blades read the trails. Reading a little to one side hides
/// their grid.
#[inline(always)]
fn trail_places(blades: &BladeTexel<Lanes>, origin: Vec2) -> [Lanes; 2] {
    let ([x, _, z], [aside_x, aside_z]) = (blades.roots(origin), blades.jitters());
    let middle = |at: Lanes, aside: Lanes| {
        let texel = (at * TrailTexel::TEXELS_PER_METRE + aside - 0.49).fast_round_int();
        (texel.round_float() + 0.5) / TrailTexel::TEXELS_PER_METRE
    };
    [middle(x, aside_x), middle(z, aside_z)]
}

/// A trail's time counts from the chunk's epoch.
#[inline(always)]
fn with_trail(state: StateTexel, TrailTexel { lean: [x, z], time, .. }: TrailTexel) -> StateTexel {
    StateTexel { lean_x: x.into(), lean_z: z.into(), trail_age: -time, ..state }
}

#[inline(always)]
fn set_words(state: &mut TexelBytes, new: StateTexel, words: Range<usize>) {
    let bytes = 4 * words.start..4 * words.end;
    state[bytes.clone()].copy_from_slice(&cast::<_, TexelBytes>(new.pack())[bytes]);
}
