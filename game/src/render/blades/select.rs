//! Chooses the chunks of one pass, and their blocks, by walking the lattice's quadtree.
//!
//! A cell is split until the blades that its distance calls for fit one draw. Far chunks are
//! therefore large and near ones small, and the number of draws follows the view, not the field.

use super::{block::BLOCKS, chunks::Chunks};
use crate::{
    math::{distance_to_box, Aabb, Area, Vec3},
    prefetch::prefetch,
    render::clock::RenderClock,
    render::detail::Thinning,
    render::frustum::Frustum,
    render::inputs::SpeciesInputs,
    render::layout::MAX_CHUNK_LEVEL,
    render::viewpoint::Viewpoint,
    scatter::Cell,
    settings::MinMax,
};
use std::ops::Range;

/// A chunk with more round it than a shader's arrays hold is split down to this many points.
const POINTS_A_BUSY_CHUNK: usize = 1536;

/// A chunk of more than that is at most this many view distances across, or its blocks would hold
/// much that is too far to show.
const WIDEST_CHUNK: f32 = 2.5;

pub(super) struct SelectedChunk {
    pub cell: Cell,
    pub roots: Aabb,
    /// How far its plants reach sideways from their roots.
    pub overhang: f32,
    /// From the camera to its nearest root.
    pub distance: f32,
    blocks: Range<usize>,
}

pub(super) struct SelectedBlock {
    pub index: usize,
    pub distance: f32,
    /// Its curved blades have all straightened.
    pub is_far: bool,
    /// How many of its points may show.
    pub points: usize,
}

#[derive(Default)]
pub(super) struct Selection {
    /// From near to far.
    chunks: Vec<SelectedChunk>,
    blocks: Vec<SelectedBlock>,
    points: u64,
    pub thinning: Thinning,
    /// Cells are split by this one, so that shadows draw the chunks that their camera does, unless
    /// that had to be cut short.
    of_camera: Thinning,
}

impl Selection {
    pub fn iter(&self) -> impl Iterator<Item = (&SelectedChunk, &[SelectedBlock])> {
        self.chunks.iter().map(|chunk| (chunk, &self.blocks[chunk.blocks.clone()]))
    }

    pub fn len(&self) -> usize {
        self.chunks.len()
    }

    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }
}

/// What one pass sees of one species, in field space.
pub(super) struct Selector<'a> {
    pub inputs: &'a SpeciesInputs<'a>,
    pub now: RenderClock,
    pub eye: Vec3,
    /// In world space, and used only for its lens.
    pub view: Viewpoint,
    pub frustum: Option<Frustum>,
    /// No root that is further from the eye shows, in metres.
    pub horizon: f32,
    /// The most points in one chunk.
    pub capacity: usize,
    /// How far a plant reaches from its root, before and by each unit of widening.
    pub plant_height: f32,
    pub plant_half_width: f32,
    pub most_widening: f32,
    /// Whether more touches these roots than a shader should be told of.
    pub is_busy: &'a dyn Fn(&Aabb) -> bool,
}

impl Selector<'_> {
    pub fn select(&self, [thinning, of_camera]: [Thinning; 2], chunks: &mut Chunks) -> Selection {
        let mut found = Selection { thinning, of_camera, ..Default::default() };
        found.blocks.reserve(128);
        self.visit(self.inputs.scatter.lattice.top, chunks, &mut found);
        // A very long lens, or a level orthographic view, takes in any number of large plants.
        if found.points > thinning.most_points && thinning.full_distance > 1e-6 {
            return self.select([thinning, of_camera].map(|it| it.thinned_by(1.0)), chunks);
        }
        found.chunks.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        found
    }

    fn visit(&self, cell: Cell, chunks: &mut Chunks, found: &mut Selection) {
        let (lattice, thinning) = (&self.inputs.scatter.lattice, found.thinning);
        if found.points > thinning.most_points || !self.has_points(&cell) {
            return;
        }
        // Under the top, cells are at first only the same quarters of the square again.
        let side = cell.area().max.x - cell.area().min.x;
        if cell.level > MAX_CHUNK_LEVEL
            && cell.level < lattice.top.level
            && side > 2.0 * self.inputs.span
        {
            return cell.children().for_each(|child| self.visit(child, chunks, found));
        }
        let chunk = chunks.visit(cell, &self.inputs.maps, self.now);
        let Some(heights) = chunk.heights else { return };
        let roots = self.roots_of(&cell, heights);
        let distance = distance_to_box(self.eye, &roots);
        if self.view.apparent(distance) >= thinning.view_distance || distance > self.horizon {
            return;
        }
        chunk.blocks.iter().for_each(|it| prefetch(&it.cell));
        let farthest = self.view.apparent(distance + (roots.max - roots.min).norm());
        let widening = thinning.widening_at(farthest.min(thinning.view_distance));
        let half_width = self.plant_half_width * widening.min(self.most_widening);
        if self.is_outside(&roots, half_width) {
            return;
        }
        let points = self.points_of(&cell, distance, &found.of_camera);
        // Each block may round its share of them up.
        if points + BLOCKS > self.capacity
            || cell.level > MAX_CHUNK_LEVEL
            || points > POINTS_A_BUSY_CHUNK
                && side * self.view.scale > WIDEST_CHUNK * found.of_camera.view_distance
            || points > POINTS_A_BUSY_CHUNK && (self.is_busy)(&roots)
        {
            // What is out of view even at its parent's heights needs no chunk to say so.
            let may_show = |child: &Cell| {
                let roots = self.roots_of(child, heights);
                !self.is_outside(&roots, half_width)
                    && self.view.apparent(distance_to_box(self.eye, &roots))
                        < thinning.view_distance
            };
            return cell.children().filter(may_show).for_each(|it| self.visit(it, chunks, found));
        }
        if points == 0 {
            return;
        }
        chunk.note_drawn(self.now);
        let first = found.blocks.len();
        for (index, block) in
            chunk.blocks.iter().enumerate().filter(|(_, it)| self.has_points(&it.cell))
        {
            let roots = self.roots_of(&block.cell, block.heights.unwrap_or(heights));
            if self.is_outside(&roots, half_width) {
                continue;
            }
            let distance = distance_to_box(self.eye, &roots).max(distance);
            let apparent = self.view.apparent(distance);
            if apparent < thinning.view_distance && distance <= self.horizon {
                let points = self.points_of(&block.cell, distance, &thinning);
                let is_far = apparent >= thinning.curve_distance;
                found.points += points as u64;
                let has_nothing = points == 0
                    || block.points.is_empty() && !block.is_stale && block.scanned >= points;
                found.blocks.extend((!has_nothing).then_some(SelectedBlock {
                    index,
                    distance,
                    is_far,
                    points,
                }));
            }
        }
        // What is nearer hides what is further, if it is drawn first.
        found.blocks[first..].sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance));
        let (blocks, overhang) = (first..found.blocks.len(), self.plant_height + half_width);
        found.chunks.extend((!blocks.is_empty()).then_some(SelectedChunk {
            cell,
            roots,
            overhang,
            distance,
            blocks,
        }));
    }

    fn has_points(&self, cell: &Cell) -> bool {
        let lattice = &self.inputs.scatter.lattice;
        cell.rank < lattice.threshold && lattice.touches(cell)
    }

    fn roots_of(&self, cell: &Cell, heights: MinMax) -> Aabb {
        cell.area()
            .clipped(Area::centred(self.inputs.span))
            .between_heights(heights.min, heights.max)
    }

    fn is_outside(&self, roots: &Aabb, half_width: f32) -> bool {
        self.frustum
            .as_ref()
            .is_some_and(|frustum| frustum.is_outside(roots, self.plant_height + half_width))
    }

    /// Those that show at this distance.
    fn points_of(&self, cell: &Cell, distance: f32, thinning: &Thinning) -> usize {
        let (all, share) = (
            self.inputs.scatter.lattice.threshold,
            thinning.share_at(self.view.apparent(distance)),
        );
        let ranks =
            if share < 0.0 { (all as f64 * f64::from(share.exp2())) as u64 + 1 } else { all };
        cell.points_under(ranks.min(all)).min(1 << 30) as usize
    }
}
