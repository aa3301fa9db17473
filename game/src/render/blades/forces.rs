//! What touches a chunk in this frame: actors, fresh trails, zones, rings and lamps.

use super::{
    block::{BLOCKS, BLOCKS_ACROSS},
    live::{LiveBlocks, LiveForces},
    packing::TRAIL_MARGIN,
    select::SelectedChunk,
};
use crate::{
    interaction::{Flow, NearbyActor},
    math::{distance_to_box, Aabb, Area, Vec2, Vec3},
    render::inputs::{Frame, SpeciesInputs},
    render::layout::{FEW_ACTORS, MAX_CHUNK_ACTORS, MAX_CHUNK_FLOWS, MAX_CHUNK_LAMPS},
    render::lighting::Lamp,
    settings::SquishMode,
    state::TrailSegment,
};
use std::f32::consts::PI;

/// Summing for fewer blades than this costs less than telling a shader of the actors.
const FEW_BLADES: f32 = 1500.0;

/// A shader that must loop over them anyway gets smaller chunks past this many.
const MANY_ACTORS: usize = 8;

/// For each block of a chunk, the numbers of the things that touch it.
#[derive(Default)]
pub(super) struct Bins(pub [Vec<u32>; BLOCKS]);

impl Bins {
    fn fill(&mut self, chunk: Area, areas: impl Iterator<Item = Area>) {
        self.0.iter_mut().for_each(Vec::clear);
        for (area, number) in areas.zip(0..) {
            visit_blocks(chunk, area, |block| self.0[block].push(number));
        }
    }
}

#[inline(always)]
fn visit_blocks(chunk: Area, area: Area, mut visit: impl FnMut(usize)) {
    let scale = BLOCKS_ACROSS as f32 / (chunk.max.x - chunk.min.x);
    let block =
        |at: f32, from: f32| usize::from(((at - from) * scale) as u8).min(BLOCKS_ACROSS - 1);
    for z in block(area.min.y, chunk.min.y)..block(area.max.y, chunk.min.y) + 1 {
        for x in block(area.min.x, chunk.min.x)..block(area.max.x, chunk.min.x) + 1 {
            visit(z * BLOCKS_ACROSS + x);
        }
    }
}

fn around(centre: Vec2, radius: f32) -> Area {
    Area { min: centre, max: centre }.padded(radius)
}

pub(super) struct ChunkForces<'a> {
    pub inputs: &'a SpeciesInputs<'a>,
    pub frame: &'a Frame<'a>,
    /// Whether the shader reads the array of actors even in a crowd.
    reads_actors: bool,
    /// Those nearest the camera are in the array.
    pub actors: Vec<&'a NearbyActor>,
    /// Whether their push is summed on the CPU.
    pub is_pushed_here: bool,
    /// Filled only where actors are summed.
    pub actor_bins: Bins,
    /// With whether the tiles have each.
    pub segments: Vec<(TrailSegment, bool)>,
    pub segment_bins: Bins,
}

impl<'a> ChunkForces<'a> {
    pub fn new(
        inputs: &'a SpeciesInputs<'a>,
        frame: &'a Frame<'a>,
        has_custom_shader: bool,
    ) -> Self {
        Self {
            inputs,
            frame,
            reads_actors: has_custom_shader
                || *inputs.species.squish.mode == SquishMode::VertexDistance,
            actors: Vec::new(),
            is_pushed_here: false,
            actor_bins: Bins::default(),
            segments: Vec::new(),
            segment_bins: Bins::default(),
        }
    }

    /// Whether more touches these roots than a shader should be told of.
    pub fn is_busy(&self, roots: &Aabb) -> bool {
        let mut actors = 0;
        if self.reads_actors {
            self.inputs.actors.visit(Area::under(roots), |_| actors += 1);
        }
        actors > MANY_ACTORS
            || self.inputs.flows.len() > MAX_CHUNK_FLOWS
                && self.flows_on(roots).count() > MAX_CHUNK_FLOWS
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
        let (inputs, area, mode) =
            (self.inputs, chunk.cell.area(), *self.inputs.species.squish.mode);
        // A dent is measured from each vertex, and all else from the root.
        let overhang = if mode == SquishMode::VertexDistance { chunk.overhang } else { 0.0 };
        let reach = |it: &NearbyActor| {
            if mode == SquishMode::History {
                it.history_reach
            } else {
                it.reach
            }
        };
        let felt = |it: &&NearbyActor| around(it.push.centre.xz(), reach(it) + overhang);
        let (roots, plant_height) = (Area::under(&chunk.roots), inputs.plant_height());
        self.actors.clear();
        inputs.actors.visit(roots.padded(overhang), |actor| {
            let (height, reach) = (actor.push.centre.y, reach(actor));
            let is_level = height + reach > chunk.roots.min.y
                && height - reach < chunk.roots.max.y + plant_height;
            self.actors.extend((is_level && felt(&actor).overlaps(&roots)).then_some(actor));
        });
        if self.reads_actors && self.actors.len() > MAX_CHUNK_ACTORS {
            let distance = |it: &NearbyActor| (it.push.centre - eye).norm_squared();
            self.actors.select_nth_unstable_by(MAX_CHUNK_ACTORS, |a, b| {
                distance(a).total_cmp(&distance(b))
            });
        }
        let is_light = || {
            let covered: f32 = self.actors.iter().map(|it| PI * it.reach.powi(2)).sum();
            !self.reads_actors
                && blades as f32 * (covered / (area.max.x - area.min.x).powi(2)).min(1.0)
                    < FEW_BLADES
        };
        self.is_pushed_here =
            self.actors.len() > FEW_ACTORS || !self.actors.is_empty() && is_light();
        if self.is_summed() {
            self.actor_bins.fill(area, self.actors.iter().map(felt));
        }
        let LiveBlocks { blocks, forces: LiveForces { actors, are_pushing, flows, lamps } } = live;
        *blocks = 0;
        let mut touch = |within: Area| visit_blocks(area, within, |block| *blocks |= 1 << block);
        self.in_array().iter().map(felt).for_each(&mut touch);
        actors.clear();
        actors.extend(self.in_array().iter().map(|it| self.frame.actors.pushes[it.actor].clone()));
        *are_pushing = !actors.is_empty() && !self.is_pushed_here;
        let felt = self.flows_on(&chunk.roots).take(MAX_CHUNK_FLOWS);
        flows.clear();
        flows.extend(felt.inspect(|it| touch(it.1)).map(|it| it.0));
        let seen = self.lamps_on(&chunk.roots).take(MAX_CHUNK_LAMPS);
        lamps.clear();
        lamps.extend(seen.inspect(|it| touch(it.1)).map(|it| it.0));
    }

    /// Finds the trails that were made `since` a time, or all that the tiles may lack.
    pub fn gather_segments(&mut self, area: Area, since: Option<f64>) {
        self.segments.clear();
        self.inputs.trails.visit_recent(area.padded(TRAIL_MARGIN), |it, is_stamped| {
            if since.is_none_or(|since| it.times[1] > since) {
                self.segments.push((*it, is_stamped));
            }
        });
        let earliest = since.unwrap_or(f64::MIN);
        let new_part = |(it, _): &(TrailSegment, bool)| {
            it.since(earliest).unwrap_or(*it).area().padded(TRAIL_MARGIN)
        };
        self.segment_bins.fill(area, self.segments.iter().map(new_part));
    }

    /// The actors that the shader is told of.
    pub fn in_array(&self) -> &[&'a NearbyActor] {
        let most = if self.reads_actors || !self.is_pushed_here { MAX_CHUNK_ACTORS } else { 0 };
        &self.actors[..self.actors.len().min(most)]
    }

    /// Whether the CPU works out any of what the actors do.
    pub fn is_summed(&self) -> bool {
        let mode = *self.inputs.species.squish.mode;
        self.is_pushed_here
            || !self.actors.is_empty()
                && matches!(mode, SquishMode::ObjectDistance | SquishMode::History)
    }

    fn to_field(&self, point: Vec3) -> Vec3 {
        self.inputs.to_world.inverse_transform_point(&point.into()).coords
    }

    /// Each with the area that it reaches.
    fn flows_on(&self, roots: &Aabb) -> impl Iterator<Item = (Flow, Area)> + '_ {
        let roots = *roots;
        self.inputs
            .flows
            .iter()
            .filter_map(move |it| Some((*it, self.reached(it.centre, it.reach(), &roots)?)))
    }

    fn lamps_on(&self, roots: &Aabb) -> impl Iterator<Item = (Lamp, Area)> + '_ {
        let (roots, height) = (*roots, self.inputs.species.height.max);
        let lamps = self.frame.lighting.lamps.iter();
        lamps.filter_map(move |it| {
            Some((*it, self.reached(it.position, it.radius + height, &roots)?))
        })
    }

    fn reached(&self, centre: Vec3, radius: f32, roots: &Aabb) -> Option<Area> {
        let centre = self.to_field(centre);
        (distance_to_box(centre, roots) < radius).then(|| around(centre.xz(), radius))
    }
}
