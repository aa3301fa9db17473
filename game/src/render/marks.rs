//! Tells each blade of a chunk what has happened to it, in a texel that `grass_remember` in
//! `shaders/blade.glsl` reads.
//!
//! The shader plays springs and regrowth on from there, so a chunk is written only when something
//! new happens to it. A crowd is summed here too, each blade against only the actors near it, which
//! is why there is no limit on actors.

use super::{
    chunks::Chunk,
    packing::{word, Unpacked},
    select::Reach,
    textures::{BladeTexture, TexturePool},
    Frame, Source,
};
use crate::{
    math::{distance_to_box, Aabb, Area, Vec2, Vec3},
    motion::{raggedness, Flow, Push, Stamp, Stand, Trodden},
    scatter::Cell,
    SquishMode,
};
use fyrox::{fxhash::FxHasher64, resource::texture::TexturePixelKind};
use std::hash::{Hash, Hasher};

/// The lengths of the arrays in `shaders/grass.shader`.
const MAX_CHUNK_ACTORS: usize = 64;
const MAX_CHUNK_FLOWS: usize = 8;

/// With more actors than this, looping over them for every vertex costs more than summing here.
const FEW_ACTORS: usize = 4;

const BINS_ACROSS: usize = 16;

/// An age at which any spring has settled and any cut has grown back.
const LONG_AGO: f32 = 1e30;

pub(super) struct Marks {
    pub texture: BladeTexture,
    /// By the field's clock.
    pub written_at: f64,
    version: u64,
}

/// What touches one chunk in this frame.
#[derive(Default)]
pub(super) struct Touch {
    /// Those nearest the camera are in the array.
    pub actors: Vec<Reach>,
    pub flows: Vec<Flow>,
    pub now: f64,
}

impl Touch {
    pub fn gather(&mut self, reaches: &mut [Reach], roots: &Aabb, source: &Source, eye: Vec3) {
        if reaches.len() > MAX_CHUNK_ACTORS {
            let distance = |reach: &Reach| (reach.centre - eye).norm_squared();
            reaches.select_nth_unstable_by(MAX_CHUNK_ACTORS, |a, b| {
                distance(a).total_cmp(&distance(b))
            });
        }
        reaches.clone_into(&mut self.actors);
        let is_near = |flow: &&Flow| {
            let centre = source.to_world.inverse_transform_point(&flow.centre.into());
            distance_to_box(centre.coords, roots) < flow.reach()
        };
        self.flows.splice(.., source.flows.iter().filter(is_near).take(MAX_CHUNK_FLOWS).copied());
        self.now = source.cuts.now;
    }

    pub fn in_array(&self) -> &[Reach] {
        &self.actors[..self.actors.len().min(MAX_CHUNK_ACTORS)]
    }

    pub fn is_crowded(&self) -> bool {
        self.actors.len() > FEW_ACTORS
    }
}

/// The actors whose effect on a chunk is worked out here, in field space.
struct Throng<'a> {
    actors: Vec<(Push, &'a [Vec3])>,
    /// The actors that reach each square of the chunk.
    bins: Vec<Vec<u32>>,
    area: Area,
    mode: SquishMode,
    is_pushing: bool,
}

impl<'a> Throng<'a> {
    fn new(touch: &Touch, area: Area, source: &Source<'a>, frame: &Frame) -> Option<Self> {
        let mode = *source.field.squish.mode;
        let squishes_whole = matches!(mode, SquishMode::ObjectDistance | SquishMode::History);
        if touch.actors.is_empty() || !touch.is_crowded() && !squishes_whole {
            return None;
        }
        let to_field = source.to_world.inverse();
        let actor = |reach: &Reach| {
            (
                frame.actors[reach.actor].moved(&to_field),
                &source.histories[reach.history[0]..reach.history[1]],
            )
        };
        let actors = touch.actors.iter().map(actor).collect();
        Some(Self { actors, bins: Vec::new(), area, mode, is_pushing: touch.is_crowded() })
    }

    fn hash(&self, state: &mut impl Hasher, frame: &Frame) {
        (self.mode as u8).hash(state);
        for (push, history) in &self.actors {
            let numbers = [push.radius, push.strength, push.edge_noise, push.is_horizontal.into()];
            let points = [&push.centre, &push.half_axis].into_iter().chain(*history).flatten();
            let curve = frame.falloffs[push.falloff].0.iter().step_by(8);
            points.chain(&numbers).chain(curve).for_each(|number| number.to_bits().hash(state));
        }
    }

    fn bin_at(&self, at: Vec2) -> [usize; 2] {
        let scale = BINS_ACROSS as f32 / (self.area.max.x - self.area.min.x);
        [0, 1]
            .map(|axis| (((at[axis] - self.area.min[axis]) * scale) as usize).min(BINS_ACROSS - 1))
    }

    fn fill_bins(&mut self, reaches: &[Reach]) {
        self.bins = vec![Vec::new(); BINS_ACROSS * BINS_ACROSS];
        for (reach, actor) in reaches.iter().zip(0..) {
            let [first, last] = [-reach.radius, reach.radius]
                .map(|by| self.bin_at(reach.centre.xz().add_scalar(by)));
            for z in first[1]..=last[1] {
                (first[0]..=last[0]).for_each(|x| self.bins[z * BINS_ACROSS + x].push(actor));
            }
        }
    }

    /// The push on a blade's tip, and the intensity of its squish.
    fn on_blade(&self, blade: &Unpacked, source: &Source, frame: &Frame) -> (Vec3, f32) {
        let [x, z] = self.bin_at(blade.root.xz());
        let stand = Stand { base: blade.root, height: blade.height };
        let (mut push, mut squish, mut ragged) = (Vec3::zeros(), 0f32, None);
        for &index in &self.bins[z * BINS_ACROSS + x] {
            let (actor, history) = &self.actors[index as usize];
            if self.is_pushing && (blade.root - actor.centre).norm() < actor.reach() {
                let in_world = || source.to_world.transform_point(&blade.root.into()).coords.xz();
                let ragged = *ragged.get_or_insert_with(|| raggedness(in_world()));
                push += actor.on_plant(
                    blade.root,
                    blade.normal(),
                    ragged,
                    &frame.falloffs[actor.falloff],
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
pub(super) fn update(
    chunk: &mut Chunk,
    cell: &Cell,
    touch: &Touch,
    source: &Source,
    frame: &Frame,
    pool: &mut TexturePool,
) -> bool {
    let trail_texel = 1.0 / Trodden::TEXELS_PER_METRE;
    let trails = source.trails.window(cell.area().padded(trail_texel / 2.0), touch.now);
    let cuts = source.cuts.stamps.window(cell.area(), touch.now);
    let mut throng = Throng::new(touch, cell.area(), source, frame);
    let Some(blades) =
        chunk.blades.as_ref().filter(|_| trails.is_some() || cuts.is_some() || throng.is_some())
    else {
        chunk.marks.take().into_iter().for_each(|marks| pool.put_back(marks.texture));
        return false;
    };
    let mut version = FxHasher64::default();
    (chunk.len(), trails.as_ref().map(|w| w.version), cuts.as_ref().map(|w| w.version))
        .hash(&mut version);
    throng.iter().for_each(|throng| throng.hash(&mut version, frame));
    let version = version.finish();
    if chunk.marks.as_ref().is_some_and(|marks| marks.version == version) {
        return false;
    }

    throng.iter_mut().for_each(|throng| throng.fill_bins(&touch.actors));
    let mark = |texel: [f32; 4]| {
        let blade = Unpacked::new(texel, cell, source.planting);
        // Reading a little to one side hides the trails' grid.
        let trodden =
            trails.as_ref().and_then(|w| w.at(blade.root.xz() + blade.jitter * trail_texel));
        let (lean, trail_age) =
            trodden.map_or(([0; 2], LONG_AGO), |(at, now)| (at.lean, now - at.time));
        let cut = cuts.as_ref().and_then(|cuts| cuts.at(blade.root.xz()));
        let (push, squish) =
            throng.as_ref().map_or((Vec3::zeros(), 0.0), |t| t.on_blade(&blade, source, frame));
        let lean = lean.map(|along| ((i32::from(along) + 128) as u32, 8));
        // Square roots keep small pushes fine, and reach 16 m.
        let push = [push.x, push.y, push.z]
            .map(|along| ((along.abs().sqrt().copysign(along) * 64.0 + 256.5) as u32, 9));
        [
            word([lean[0], lean[1], ((squish * 1023.0 + 0.5) as u32, 10)]),
            trail_age,
            cut.map_or(LONG_AGO, |(cut, now)| (now - cut.0).min(LONG_AGO)),
            word(push),
        ]
    };
    let mut texels = blades.read(chunk.len());
    texels.iter_mut().for_each(|texel| *texel = mark(*texel));
    let mut texture = chunk.marks.take().map(|marks| marks.texture);
    pool.append(&mut texture, TexturePixelKind::RGBA32F, 0, &texels);
    chunk.marks = texture.map(|texture| Marks { texture, written_at: touch.now, version });
    true
}
