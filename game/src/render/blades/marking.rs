//! Works out the states of one block's blades. Each actor and each trail looks only at the blades
//! that it reaches.

use super::forces::ChunkForces;
use crate::{
    interaction::{raggedness, PlantBounds},
    lanes::{for_each_bit, lanes_of, CmpLt, Lanes},
    math::{quick_round, Vec2},
    render::inputs::{Frame, SpeciesInputs},
    render::layout::{BladeTexel, StateTexel, MAX_CHUNK_ACTORS},
    settings::SquishMode,
    state::{CutTexel, Texel, TileWindow, TrailTexel, Tread},
};
use bytemuck::{cast, cast_slice, cast_slice_mut};
use std::ops::Range;

/// An age at which any spring has settled and any cut has grown back.
const LONG_AGO: f32 = 1e30;

/// A texel as it lies in a texture.
type Bytes = [u8; 16];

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

/// A point for each blade in field space, and then far ones to fill the last group of 32.
#[derive(Default)]
struct Places {
    xs: Vec<Lanes>,
    zs: Vec<Lanes>,
    /// What the last search found, with its last blade again to fill the last four.
    found: Vec<u16>,
}

impl Places {
    fn fill(&mut self, blades: &[Bytes], place: impl Fn(BladeTexel) -> Vec2) {
        for list in [&mut self.xs, &mut self.zs] {
            list.clear();
            list.resize(blades.len().next_multiple_of(32) / 4, Lanes::splat(1e15));
        }
        let (xs, zs): (&mut [f32], &mut [f32]) =
            (cast_slice_mut(&mut self.xs), cast_slice_mut(&mut self.zs));
        for ((x, z), texel) in xs.iter_mut().zip(zs).zip(blades) {
            [*x, *z] = place(blade_of(texel)).into();
        }
    }

    /// Returns how many it has found.
    #[inline(always)]
    fn search(&mut self, is_hit: impl Fn(Lanes, Lanes) -> Lanes) -> usize {
        self.found.clear();
        let groups = self.xs.as_chunks::<8>().0.iter().zip(self.zs.as_chunks::<8>().0);
        for (group, (xs, zs)) in groups.enumerate() {
            let hits = (0..8)
                .fold(0, |hits, at| hits | (is_hit(xs[at], zs[at]).move_mask() as u32) << (4 * at));
            for_each_bit(hits, |bit| self.found.push((32 * group + bit) as u16));
        }
        let count = self.found.len();
        if let Some(&last) = self.found.last() {
            self.found.extend([last; 3]);
        }
        count
    }

    #[inline(always)]
    fn search_within(&mut self, centre: Vec2, radius: f32) -> usize {
        self.search(|x, z| {
            let (x, z) = (x - centre.x, z - centre.y);
            (x * x + z * z).cmp_lt(Lanes::splat(radius * radius))
        })
    }

    #[inline(always)]
    fn fours(&self) -> impl Iterator<Item = [usize; 4]> + '_ {
        self.found
            .as_chunks::<4>()
            .0
            .iter()
            .map(|[a, b, c, d]| [*a as usize, *b as usize, *c as usize, *d as usize])
    }
}

/// Room to work in, which one block after another uses.
#[derive(Default)]
pub(super) struct Scratch {
    places: Places,
    /// For each blade, its root and its raggedness; and the push on its tip and its squish.
    roots: Vec<Lanes>,
    sums: Vec<Lanes>,
}

pub(super) struct Marking<'a> {
    pub blades: &'a [Bytes],
    pub states: &'a mut [Bytes],
    /// Of the chunk, in field space.
    pub origin: Vec2,
    /// The seconds from the chunk's epoch to now.
    pub time: f32,
    pub inputs: &'a SpeciesInputs<'a>,
    pub scratch: &'a mut Scratch,
}

impl Marking<'_> {
    /// Starts again from what the tiles hold.
    pub fn read_tiles(
        &mut self,
        trails: Option<TileWindow<TrailTexel>>,
        cuts: Option<TileWindow<CutTexel>>,
    ) {
        for (texel, state) in self.blades.iter().zip(&mut *self.states) {
            let (blade, mut read) = (blade_of(texel), BLANK);
            if let Some((trail, now)) =
                trails.as_ref().and_then(|it| it.at(trail_place(&blade, self.origin)))
            {
                read = with_trail(read, TrailTexel { time: trail.time - now + self.time, ..trail });
            }
            if let Some((cut, now)) =
                cuts.as_ref().and_then(|it| it.at(blade.root(self.origin).xz()))
            {
                read.cut_age =
                    self.inputs.regrowth.steady_age(now - cut.0).min(LONG_AGO) - self.time;
            }
            *state = cast(read.pack());
        }
    }

    pub fn tread(&mut self, treads: &[Tread]) {
        let (places, states, origin) = (&mut self.scratch.places, &mut *self.states, self.origin);
        places.fill(self.blades, |blade| trail_place(&blade, origin));
        for tread in treads {
            places.search(|x, z| tread.covers(x, z));
            let (xs, zs): (&[f32], &[f32]) = (cast_slice(&places.xs), cast_slice(&places.zs));
            for four in places.fours() {
                let centres = [lanes_of(four, |at| xs[at]), lanes_of(four, |at| zs[at])];
                let trail = |lane: usize| trail_of(&states[four[lane]]);
                let old = [trail(0), trail(1), trail(2), trail(3)];
                tread.press(centres, old, self.time, &self.inputs.trails.spring, |lane, new| {
                    let state = &mut states[four[lane]];
                    set_words(
                        state,
                        with_trail(StateTexel::unpack(cast(*state)), new),
                        StateTexel::TRAIL_WORDS,
                    );
                });
            }
        }
    }

    /// Replaces the push and the squish with those of these of the chunk's actors.
    pub fn sum(&mut self, actors: &[u32], forces: &ChunkForces, frame: &Frame) {
        let (Scratch { places, roots, sums }, inputs) = (&mut *self.scratch, self.inputs);
        let (blades, origin, mode) = (self.blades, self.origin, *inputs.species.squish.mode);
        places.fill(blades, |blade| blade.root(origin).xz());
        roots.clear();
        for (four, (x, z)) in blades.chunks(4).zip(places.xs.iter().zip(&places.zs)) {
            let y = lanes_of([0, 1, 2, 3], |at| four.get(at).map_or(0.0, |it| blade_of(it).root_y));
            roots.extend(Lanes::transpose([*x, y, *z, raggedness(*x, *z)]));
        }
        sums.clear();
        sums.resize(roots.len(), Lanes::ZERO);
        for number in actors.iter().map(|number| *number as usize) {
            let (actor, push) = (forces.actors[number], &forces.actors[number].push);
            if forces.is_pushed_here {
                places.search_within(push.centre.xz(), actor.reach);
                let falloff = &frame.actors.falloffs[push.falloff];
                for four @ [a, b, c, d] in places.fours() {
                    let [x, y, z, ragged] =
                        Lanes::transpose([roots[a], roots[b], roots[c], roots[d]]);
                    let normals = || {
                        [0, 1, 2]
                            .map(|axis| lanes_of(four, |at| blade_of(&blades[at]).normal()[axis]))
                    };
                    let [x, y, z] = push.on_plants([x, y, z], normals, ragged, falloff);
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
                let count = places.search_within(push.centre.xz(), actor.history_reach);
                for at in places.found[..count].iter().map(|at| usize::from(*at)) {
                    let blade = blade_of(&blades[at]);
                    let stand = PlantBounds {
                        base: blade.root(origin),
                        height: blade.height(inputs.scatter),
                    };
                    let squish = &mut sums[at].as_array_mut()[3];
                    *squish =
                        squish.max(stand.intensity(mode, push, inputs.actors.history_of(actor)));
                }
            }
        }
        for (state, sum) in self.states.iter_mut().zip(&*sums) {
            let [push_x, push_y, push_z, _] =
                sum.abs().fast_min(16.0.into()).sqrt().copysign(*sum).to_array();
            set_words(
                state,
                StateTexel { push_x, push_y, push_z, ..BLANK },
                StateTexel::PUSH_WORDS,
            );
            if mode != SquishMode::Off {
                *state = cast(
                    StateTexel { squish: sum.to_array()[3], ..StateTexel::unpack(cast(*state)) }
                        .pack(),
                );
            }
        }
    }
}

#[inline(always)]
fn blade_of(texel: &Bytes) -> BladeTexel {
    BladeTexel::unpack(cast(*texel))
}

/// The middle of the texel from which a blade reads the trails. Reading a little to one side hides
/// their grid.
#[inline(always)]
fn trail_place(blade: &BladeTexel, origin: Vec2) -> Vec2 {
    let (root, jitter) = (blade.root(origin), blade.jitter());
    let texel = |at: f32, aside: f32| quick_round(at * TrailTexel::TEXELS_PER_METRE + aside - 0.49);
    TrailTexel::centre_of([texel(root.x, jitter.x), texel(root.z, jitter.y)])
}

/// A trail's time counts from the chunk's epoch.
#[inline(always)]
fn with_trail(state: StateTexel, TrailTexel { lean: [x, z], time, .. }: TrailTexel) -> StateTexel {
    StateTexel { lean_x: x.into(), lean_z: z.into(), trail_age: -time, ..state }
}

#[inline(always)]
fn trail_of(state: &Bytes) -> TrailTexel {
    let state = StateTexel::unpack(cast(*state));
    TrailTexel {
        lean: [quick_round(state.lean_x) as i8, quick_round(state.lean_z) as i8],
        by: 0,
        time: -state.trail_age,
    }
}

/// Copies some words of a state.
#[inline(always)]
fn set_words(state: &mut Bytes, new: StateTexel, words: Range<usize>) {
    let bytes = 4 * words.start..4 * words.end;
    state[bytes.clone()].copy_from_slice(&cast::<_, Bytes>(new.pack())[bytes]);
}
