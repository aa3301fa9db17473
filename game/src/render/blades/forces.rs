//! What touches a chunk in this frame: actors, zones, rings and lamps.

use super::{
    bins::Bins,
    layout::{FEW_ACTORS, MAX_CHUNK_ACTORS, MAX_CHUNK_FORCE_FIELDS, MAX_CHUNK_LAMPS},
    live::{LiveBlocks, LiveForces},
    select::SelectedChunk,
};
use crate::{
    engine::{distance_to_box, Aabb, RectExt},
    field::SpeciesView,
    interaction::NearbyActor,
    render::shared::{Frame, Lamp},
    settings::SquishMode,
};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
    simd::prefetch,
    wind::ForceField,
};
use std::f32::consts::PI;

/// Under this many blades, summing pushes on the CPU costs less than uploading the actors.
const FEW_BLADES: f32 = 1500.0;

/// Where the shader must loop over actors, a chunk with more than this many is split.
const MANY_ACTORS: usize = 8;

/// The actors that touch one chunk.
#[derive(Default)]
pub(super) struct ChunkActors {
    /// Indices into the field's actors. Those for the shader's array come first.
    pub numbers: Vec<u32>,
    /// Bins of indices into `numbers`. Filled only when summing on the CPU.
    pub bins: Bins,
}

impl ChunkActors {
    pub fn bytes(&self) -> usize {
        4 * self.numbers.capacity() + self.bins.bytes()
    }
}

fn around(centre: Vec2, radius: f32) -> Rect {
    Rect::at(centre).padded(radius)
}

pub(super) struct ChunkForces<'a> {
    pub inputs: &'a SpeciesView<'a>,
    pub frame: &'a Frame<'a>,
    /// Whether the shader reads the array of actors even in a crowd.
    reads_actors: bool,
    pub actors: &'a mut ChunkActors,
    /// Whether their push is summed on the CPU.
    pub is_pushed_here: bool,
}

impl<'a> ChunkForces<'a> {
    pub fn new(
        inputs: &'a SpeciesView<'a>,
        frame: &'a Frame<'a>,
        reads_actors: bool,
        actors: &'a mut ChunkActors,
    ) -> Self {
        Self { inputs, frame, reads_actors, actors, is_pushed_here: false }
    }

    /// Whether these roots have too many actors, force fields or lamps for one draw.
    pub fn is_busy(&self, roots: &Aabb) -> bool {
        let mut actors = 0;
        if self.reads_actors {
            self.inputs.actors.visit(Rect::under(roots), |_| actors += 1);
        }
        actors > MANY_ACTORS
            || self.frame.force_fields.len() > MAX_CHUNK_FORCE_FIELDS
                && self.force_fields_on(roots).count() > MAX_CHUNK_FORCE_FIELDS
            || self.frame.lighting.lamps.len() > MAX_CHUNK_LAMPS
                && self.lamps_on(roots).count() > MAX_CHUNK_LAMPS
    }

    /// `eye` is in field space.
    pub fn gather(
        &mut self,
        chunk: &SelectedChunk,
        blades: usize,
        eye: Vec3,
        live: &mut LiveBlocks,
    ) {
        let (inputs, rect, mode) =
            (self.inputs, chunk.cell.rect(), *self.inputs.species.squish.mode);
        // A dent is measured from each vertex, and all else from the root.
        let overhang = if mode == SquishMode::VertexDistance { chunk.overhang } else { 0.0 };
        let reach = |it: &NearbyActor| {
            if mode == SquishMode::History {
                it.history_reach
            } else {
                it.reach
            }
        };
        let rect_of = |it: &NearbyActor| around(it.push.centre.xz(), reach(it) + overhang);
        let (roots, plant_height) = (Rect::under(&chunk.roots), inputs.plant_height());
        let numbers = &mut self.actors.numbers;
        let actor = |number: u32| inputs.actors.get(number);

        numbers.clear();
        inputs.actors.visit_numbers(roots.padded(overhang), |number| {
            prefetch(actor(number));
            numbers.push(number);
        });
        numbers.retain(|number| {
            let it = actor(*number);
            let (height, reach) = (it.push.centre.y, reach(it));
            let is_level = height + reach > chunk.roots.min.y
                && height - reach < chunk.roots.max.y + plant_height;
            is_level && rect_of(it).overlaps(&roots)
        });
        if self.reads_actors && numbers.len() > MAX_CHUNK_ACTORS {
            let distance = |it: &u32| (actor(*it).push.centre - eye).norm_squared().to_bits();
            numbers.select_nth_unstable_by_key(MAX_CHUNK_ACTORS, distance);
        }
        let is_light = || {
            let covered: f32 = numbers.iter().map(|it| PI * actor(*it).reach.powi(2)).sum();
            !self.reads_actors
                && blades as f32 * (covered / (rect.max.x - rect.min.x).powi(2)).min(1.0)
                    < FEW_BLADES
        };
        self.is_pushed_here = numbers.len() > FEW_ACTORS || !numbers.is_empty() && is_light();
        let summed = if self.is_summed() { self.actors.numbers.len() } else { 0 };
        let ChunkActors { numbers, bins, .. } = &mut *self.actors;
        bins.start(rect);
        numbers[..summed].iter().for_each(|it| bins.add(rect_of(actor(*it))));

        let LiveBlocks {
            blocks,
            moved,
            forces: LiveForces { actors, are_pushing, force_fields, lamps },
        } = live;
        let in_array = (0..self.in_array()).map(|it| self.actor(it));
        *moved = 0;
        let mut touch = |within: Rect| *moved |= self.actors.bins.blocks_under(within);
        in_array.clone().map(rect_of).for_each(&mut touch);
        actors.clear();
        actors.extend(in_array.map(|it| self.frame.actors.pushes[it.actor].clone()));
        *are_pushing = !actors.is_empty() && !self.is_pushed_here;
        force_fields.clear();
        for (field, rect) in self.force_fields_on(&chunk.roots).take(MAX_CHUNK_FORCE_FIELDS) {
            touch(rect);
            force_fields.push(field);
        }
        lamps.clear();
        *blocks = *moved;
        for (lamp, rect) in self.lamps_on(&chunk.roots).take(MAX_CHUNK_LAMPS) {
            *blocks |= self.actors.bins.blocks_under(rect);
            lamps.push(lamp);
        }
    }

    /// The actor at an index into `numbers`.
    #[inline]
    pub fn actor(&self, place: u32) -> &'a NearbyActor {
        self.inputs.actors.get(self.actors.numbers[place as usize])
    }

    /// How many actors go in the shader's array.
    pub fn in_array(&self) -> u32 {
        let most = if self.reads_actors || !self.is_pushed_here { MAX_CHUNK_ACTORS } else { 0 };
        self.actors.numbers.len().min(most) as u32
    }

    /// Whether the CPU works out any of what the actors do.
    pub fn is_summed(&self) -> bool {
        let mode = *self.inputs.species.squish.mode;
        self.is_pushed_here
            || !self.actors.numbers.is_empty()
                && matches!(mode, SquishMode::ObjectDistance | SquishMode::History)
    }

    fn to_field(&self, point: Vec3) -> Vec3 {
        self.inputs.to_world.inverse_transform_point(&point.into()).coords
    }

    /// The force fields that reach `roots`, with their bounds.
    fn force_fields_on(&self, roots: &Aabb) -> impl Iterator<Item = (ForceField, Rect)> + '_ {
        let roots = *roots;
        self.inputs
            .scaled_forces(self.frame.force_fields)
            .filter_map(move |it| Some((it, self.reached(it.centre, it.reach(), &roots)?)))
    }

    fn lamps_on(&self, roots: &Aabb) -> impl Iterator<Item = (Lamp, Rect)> + '_ {
        let (roots, height) = (*roots, self.inputs.species.height.max);
        let lamps = self.frame.lighting.lamps.iter();
        lamps.filter_map(move |it| {
            Some((*it, self.reached(it.position, it.radius + height, &roots)?))
        })
    }

    fn reached(&self, centre: Vec3, radius: f32, roots: &Aabb) -> Option<Rect> {
        let centre = self.to_field(centre);
        (distance_to_box(centre, roots) < radius).then(|| around(centre.xz(), radius))
    }
}
