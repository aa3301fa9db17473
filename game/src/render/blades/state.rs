//! Tells each blade of a chunk what has happened to it, in a texel that `grass_remember` in
//! `shaders/blade.glsl` reads.
//!
//! The shader plays springs and regrowth on from there, so a chunk is written only when something
//! new happens to it. A crowd is summed here too, each blade against only the actors near it, which
//! is why there is no limit on actors.

use super::{
    chunks::Chunk,
    packing::{chunk_origin, height_scale},
};
use crate::{
    interaction::{raggedness, ActorBounds, Flow, PlantBounds, Push},
    math::{distance_to_box, Aabb, Area, Vec2, Vec3},
    render::inputs::{Frame, SpeciesInputs},
    render::layout::{BladeTexel, StateTexel, MAX_CHUNK_ACTORS, MAX_CHUNK_FLOWS, MAX_CHUNK_LAMPS},
    render::lighting::Lamp,
    render::textures::{BladeTexture, TexturePool},
    scatter::Cell,
    settings::SquishMode,
    state::{Texel, TrailTexel},
};
use fyrox::{fxhash::FxHasher64, resource::texture::TexturePixelKind};
use std::hash::{Hash, Hasher};

/// With more actors than this, looping over them for every vertex costs more than summing here.
const FEW_ACTORS: usize = 4;

const BINS_ACROSS: usize = 16;

/// An age at which any spring has settled and any cut has grown back.
const LONG_AGO: f32 = 1e30;

pub(super) struct BladeStates {
    pub texture: BladeTexture,
    /// By the field's clock.
    pub written_at: f64,
    version: u64,
}

/// What touches one chunk in this frame.
#[derive(Default)]
pub(super) struct ChunkForces {
    /// Those nearest the camera are in the array.
    pub actors: Vec<ActorBounds>,
    pub flows: Vec<Flow>,
    pub lamps: Vec<Lamp>,
    pub now: f64,
}

impl ChunkForces {
    pub fn gather(
        &mut self,
        bounds: &mut [ActorBounds],
        roots: &Aabb,
        inputs: &SpeciesInputs,
        frame: &Frame,
        eye: Vec3,
    ) {
        if bounds.len() > MAX_CHUNK_ACTORS {
            let distance = |nearby: &ActorBounds| (nearby.centre - eye).norm_squared();
            bounds.select_nth_unstable_by(MAX_CHUNK_ACTORS, |a, b| {
                distance(a).total_cmp(&distance(b))
            });
        }
        bounds.clone_into(&mut self.actors);
        let distance = |point: Vec3| {
            distance_to_box(inputs.to_world.inverse_transform_point(&point.into()).coords, roots)
        };
        let flows = inputs.flows.iter().filter(|flow| distance(flow.centre) < flow.reach());
        self.flows.splice(.., flows.take(MAX_CHUNK_FLOWS).copied());
        let lights =
            |lamp: &&Lamp| distance(lamp.position) < lamp.radius + inputs.species.height.max;
        let lamps = frame.lighting.lamps.iter().filter(lights);
        self.lamps.splice(.., lamps.take(MAX_CHUNK_LAMPS).copied());
        self.now = inputs.cuts.now;
    }

    pub fn in_array(&self) -> &[ActorBounds] {
        &self.actors[..self.actors.len().min(MAX_CHUNK_ACTORS)]
    }

    pub fn is_crowded(&self) -> bool {
        self.actors.len() > FEW_ACTORS
    }
}

/// The actors whose effect on a chunk is worked out here, in field space.
struct ChunkCrowd<'a> {
    actors: Vec<(Push, &'a [Vec3])>,
    /// The actors that reach each square of the chunk.
    bins: Vec<Vec<u32>>,
    area: Area,
    mode: SquishMode,
    is_pushing: bool,
}

impl<'a> ChunkCrowd<'a> {
    fn new(
        forces: &ChunkForces,
        area: Area,
        inputs: &SpeciesInputs<'a>,
        frame: &Frame,
    ) -> Option<Self> {
        let mode = *inputs.species.squish.mode;
        let squishes_whole = matches!(mode, SquishMode::ObjectDistance | SquishMode::History);
        if forces.actors.is_empty() || !forces.is_crowded() && !squishes_whole {
            return None;
        }
        let to_field = inputs.to_world.inverse();
        let actor = |nearby: &ActorBounds| {
            (frame.actors.pushes[nearby.actor].moved(&to_field), inputs.actors.history_of(nearby))
        };
        let actors = forces.actors.iter().map(actor).collect();
        Some(Self { actors, bins: Vec::new(), area, mode, is_pushing: forces.is_crowded() })
    }

    fn hash(&self, state: &mut impl Hasher, frame: &Frame) {
        (self.mode as u8).hash(state);
        for (push, history) in &self.actors {
            let numbers = [push.radius, push.strength, push.edge_noise, push.is_horizontal.into()];
            let points = [&push.centre, &push.half_axis].into_iter().chain(*history).flatten();
            let curve = frame.actors.falloffs[push.falloff].0.iter().step_by(8);
            points.chain(&numbers).chain(curve).for_each(|number| number.to_bits().hash(state));
        }
    }

    fn bin_at(&self, at: Vec2) -> [usize; 2] {
        let scale = BINS_ACROSS as f32 / (self.area.max.x - self.area.min.x);
        [0, 1]
            .map(|axis| (((at[axis] - self.area.min[axis]) * scale) as usize).min(BINS_ACROSS - 1))
    }

    fn fill_bins(&mut self, bounds: &[ActorBounds]) {
        self.bins = vec![Vec::new(); BINS_ACROSS * BINS_ACROSS];
        for (nearby, actor) in bounds.iter().zip(0..) {
            let [first, last] = [-nearby.radius, nearby.radius]
                .map(|by| self.bin_at(nearby.centre.xz().add_scalar(by)));
            for z in first[1]..=last[1] {
                (first[0]..=last[0]).for_each(|x| self.bins[z * BINS_ACROSS + x].push(actor));
            }
        }
    }

    /// The push on a blade's tip, and the intensity of its squish.
    fn on_blade(
        &self,
        root: Vec3,
        blade: &BladeTexel,
        inputs: &SpeciesInputs,
        frame: &Frame,
    ) -> (Vec3, f32) {
        let [x, z] = self.bin_at(root.xz());
        let stand = PlantBounds { base: root, height: blade.height * height_scale(inputs.scatter) };
        let (mut push, mut squish, mut ragged) = (Vec3::zeros(), 0f32, None);
        for &index in &self.bins[z * BINS_ACROSS + x] {
            let (actor, history) = &self.actors[index as usize];
            if self.is_pushing && (root - actor.centre).norm() < actor.reach() {
                let ragged = *ragged.get_or_insert_with(|| raggedness(root.xz()));
                push += actor.on_plant(
                    root,
                    blade.normal(),
                    ragged,
                    &frame.actors.falloffs[actor.falloff],
                );
            }
            let is_shaders_job =
                self.mode == SquishMode::VertexDistance && (index as usize) < MAX_CHUNK_ACTORS;
            if self.mode != SquishMode::Off && !is_shaders_job {
                squish = squish.max(stand.intensity(self.mode, actor, history));
            }
        }
        (push, squish)
    }
}

/// Returns whether the chunk's texture had to be written.
pub(super) fn update_states(
    chunk: &mut Chunk,
    cell: &Cell,
    forces: &ChunkForces,
    inputs: &SpeciesInputs,
    frame: &Frame,
    pool: &mut TexturePool,
) -> bool {
    let trail_texel = 1.0 / TrailTexel::TEXELS_PER_METRE;
    let trails = inputs.trails.window(cell.area().padded(trail_texel / 2.0), forces.now);
    let cuts = inputs.cuts.tiles.window(cell.area(), forces.now);
    let mut crowd = ChunkCrowd::new(forces, cell.area(), inputs, frame);
    let Some(blades) =
        chunk.blades.as_ref().filter(|_| trails.is_some() || cuts.is_some() || crowd.is_some())
    else {
        chunk.states.take().into_iter().for_each(|states| pool.put_back(states.texture));
        return false;
    };
    let mut version = FxHasher64::default();
    (chunk.len(), trails.as_ref().map(|w| w.version), cuts.as_ref().map(|w| w.version))
        .hash(&mut version);
    inputs.regrowth.end.to_bits().hash(&mut version);
    crowd.iter().for_each(|crowd| crowd.hash(&mut version, frame));
    let version = version.finish();
    if chunk.states.as_ref().is_some_and(|states| states.version == version) {
        return false;
    }

    crowd.iter_mut().for_each(|crowd| crowd.fill_bins(&forces.actors));
    let origin = chunk_origin(cell, inputs.scatter);
    let state_of = |texel: [f32; 4]| {
        let blade = BladeTexel::unpack(texel);
        let root = blade.root(origin);
        // Reading a little to one side hides the trails' grid.
        let trodden =
            trails.as_ref().and_then(|it| it.at(root.xz() + blade.jitter() * trail_texel));
        let (lean, trail_age) =
            trodden.map_or(([0; 2], LONG_AGO), |(at, now)| (at.lean, now - at.time));
        let cut = cuts.as_ref().and_then(|cuts| cuts.at(root.xz()));
        let (push, squish) = crowd
            .as_ref()
            .map_or((Vec3::zeros(), 0.0), |it| it.on_blade(root, &blade, inputs, frame));
        let [lean_x, lean_z] = lean.map(|along| f32::from(along) / 127.0);
        let [push_x, push_y, push_z] =
            [push.x, push.y, push.z].map(|it| it.abs().min(16.0).sqrt().copysign(it));
        let cut_age = cut
            .map_or(LONG_AGO, |(cut, now)| inputs.regrowth.steady_age(now - cut.0).min(LONG_AGO));
        StateTexel { trail_age, cut_age, lean_x, lean_z, squish, push_x, push_y, push_z }.pack()
    };
    let mut texels = blades.read(chunk.len());
    texels.iter_mut().for_each(|texel| *texel = state_of(*texel));
    let mut texture = chunk.states.take().map(|states| states.texture);
    pool.append(&mut texture, TexturePixelKind::RGBA32F, 0, &texels);
    chunk.states = texture.map(|texture| BladeStates { texture, written_at: forces.now, version });
    true
}
