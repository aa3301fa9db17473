//! Works out the states of one block's blades. Each actor and each trail looks only at the blades
//! that it reaches.

use super::forces::ChunkForces;
use crate::{
    interaction::{raggedness, PlantBounds},
    math::{quick_round, Vec2, Vec3},
    render::inputs::{Frame, SpeciesInputs},
    render::layout::{BladeTexel, StateTexel, MAX_CHUNK_ACTORS},
    settings::SquishMode,
    state::{CutTexel, Texel, TileWindow, TrailTexel, Tread},
};

/// An age at which any spring has settled and any cut has grown back.
const LONG_AGO: f32 = 1e30;

/// Blades are tested this many at a time, in a form that the compiler vectorises.
const LANES: usize = 32;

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

/// A point for each blade, in field space, and then far ones to fill the last lanes.
#[derive(Default)]
struct Places {
    xs: Vec<f32>,
    zs: Vec<f32>,
}

impl Places {
    fn fill(&mut self, blades: &[[f32; 4]], place: impl Fn(BladeTexel) -> Vec2) {
        for list in [&mut self.xs, &mut self.zs] {
            list.clear();
            list.resize(blades.len().next_multiple_of(LANES), 1e15);
        }
        for ((x, z), texel) in self.xs.iter_mut().zip(&mut self.zs).zip(blades) {
            [*x, *z] = place(BladeTexel::unpack(*texel)).into();
        }
    }

    fn at(&self, blade: usize) -> Vec2 {
        Vec2::new(self.xs[blade], self.zs[blade])
    }

    #[inline(always)]
    fn visit(&self, is_hit: impl Fn(f32, f32) -> bool, mut visit: impl FnMut(usize)) {
        let groups = self.xs.as_chunks::<LANES>().0.iter().zip(self.zs.as_chunks::<LANES>().0);
        for (group, (xs, zs)) in groups.enumerate() {
            let mut hits = 0u32;
            for lane in 0..LANES {
                hits |= if is_hit(xs[lane], zs[lane]) { 1 << lane } else { 0 };
            }
            while hits != 0 {
                visit(group * LANES + hits.trailing_zeros() as usize);
                hits &= hits - 1;
            }
        }
    }
}

/// Room to work in, which one block after another uses.
#[derive(Default)]
pub(super) struct Scratch {
    places: Places,
    raggedness: Vec<f32>,
    /// The push on each blade's tip, and the intensity of its squish.
    sums: Vec<(Vec3, f32)>,
}

pub(super) struct Marking<'a> {
    pub blades: &'a [[f32; 4]],
    pub states: &'a mut [[f32; 4]],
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
            let (blade, mut read) = (BladeTexel::unpack(*texel), BLANK);
            if let Some((trail, now)) =
                trails.as_ref().and_then(|it| it.at(trail_place(&blade, self.origin)))
            {
                set_trail(&mut read, TrailTexel { time: trail.time - now + self.time, ..trail });
            }
            if let Some((cut, now)) =
                cuts.as_ref().and_then(|it| it.at(blade.root(self.origin).xz()))
            {
                read.cut_age =
                    self.inputs.regrowth.steady_age(now - cut.0).min(LONG_AGO) - self.time;
            }
            *state = read.pack();
        }
    }

    pub fn tread(&mut self, treads: &[Tread]) {
        let (places, origin) = (&mut self.scratch.places, self.origin);
        places.fill(self.blades, |blade| trail_place(&blade, origin));
        for tread in treads {
            let press = |blade: usize| {
                let mut state = StateTexel::unpack(self.states[blade]);
                let lean = [state.lean_x, state.lean_z].map(|it| quick_round(it * 127.0) as i8);
                let mut trail = TrailTexel { lean, by: 0, time: -state.trail_age };
                if tread.press(&mut trail, places.at(blade), self.time, &self.inputs.trails.spring)
                {
                    set_trail(&mut state, trail);
                    self.states[blade] = state.pack();
                }
            };
            places.visit(|x, z| tread.covers(x, z), press);
        }
    }

    /// Replaces the push and the squish with those of these of the chunk's actors.
    pub fn sum(&mut self, actors: &[u32], forces: &ChunkForces, frame: &Frame) {
        let (Scratch { places, raggedness: ragged, sums }, inputs) =
            (&mut *self.scratch, self.inputs);
        let (blades, origin, mode) = (self.blades, self.origin, *inputs.species.squish.mode);
        places.fill(blades, |blade| blade.root(origin).xz());
        ragged.clear();
        ragged.extend(places.xs.iter().zip(&places.zs).map(|(x, z)| raggedness(*x, *z)));
        sums.clear();
        sums.resize(blades.len(), Default::default());
        for number in actors.iter().map(|number| *number as usize) {
            let (actor, centre) = (forces.actors[number], forces.actors[number].push.centre);
            let is_within = |reach: f32| {
                move |x: f32, z: f32| {
                    (x - centre.x).powi(2) + (z - centre.z).powi(2) < reach * reach
                }
            };
            if forces.is_crowded() {
                let falloff = &frame.actors.falloffs[actor.push.falloff];
                places.visit(is_within(actor.reach), |at| {
                    let blade = BladeTexel::unpack(blades[at]);
                    let root = Vec3::new(places.xs[at], blade.root_y, places.zs[at]);
                    let normal = if actor.push.is_horizontal { blade.normal() } else { Vec3::y() };
                    sums[at].0 += actor.push.on_plant(root, normal, ragged[at], falloff);
                });
            }
            let is_shaders_job = mode == SquishMode::VertexDistance && number < MAX_CHUNK_ACTORS;
            if mode != SquishMode::Off && !is_shaders_job {
                places.visit(is_within(actor.history_reach), |at| {
                    let blade = BladeTexel::unpack(blades[at]);
                    let stand = PlantBounds {
                        base: blade.root(origin),
                        height: blade.height(inputs.scatter),
                    };
                    let intensity =
                        stand.intensity(mode, &actor.push, inputs.actors.history_of(actor));
                    sums[at].1 = sums[at].1.max(intensity);
                });
            }
        }
        for (state, (push, squish)) in self.states.iter_mut().zip(&*sums) {
            let [push_x, push_y, push_z] =
                [push.x, push.y, push.z].map(|it| it.abs().min(16.0).sqrt().copysign(it));
            *state = StateTexel {
                squish: *squish,
                push_x,
                push_y,
                push_z,
                ..StateTexel::unpack(*state)
            }
            .pack();
        }
    }
}

/// The middle of the texel from which a blade reads the trails. Reading a little to one side hides
/// their grid.
#[inline(always)]
fn trail_place(blade: &BladeTexel, origin: Vec2) -> Vec2 {
    let at = blade.root(origin).xz() * TrailTexel::TEXELS_PER_METRE + blade.jitter();
    TrailTexel::centre_of([at.x, at.y].map(|at| quick_round(at - 0.49)))
}

/// The trail's time counts from the chunk's epoch.
#[inline(always)]
fn set_trail(state: &mut StateTexel, trail: TrailTexel) {
    [state.lean_x, state.lean_z] = trail.lean.map(|along| f32::from(along) / 127.0);
    state.trail_age = -trail.time;
}
