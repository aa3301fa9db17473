//! Generates the blades that a pass lacks, the most urgent first, within the time budget.

use super::{
    block::{Blades, Block},
    chunks::{Chunk, Chunks},
    layout::MAX_POINTS_PER_BLOCK,
    select::{SelectedBlock, Selection},
};
use crate::{
    field::SpeciesView,
    render::shared::{DrawStats, RenderState, TimeLimits},
    timing::{Stage, Stopwatch},
};
use fyrox_grass_core::lattice::Cell;
use std::time::Duration;

/// What a block depends on may change faster than the budget can follow. After this many frames it
/// is made regardless.
const OVERDUE_FRAMES: u64 = 60;

struct Job<'a> {
    chunk: Cell,
    block: &'a SelectedBlock,
    is_urgent: bool,
    waiting_since: u64,
}

pub(super) struct ChunkBuilder<'a> {
    pub chunks: &'a mut Chunks,
    pub inputs: &'a SpeciesView<'a>,
    pub state: &'a mut RenderState,
    pub stats: &'a mut DrawStats,
    pub limits: TimeLimits,
    /// A shadow wants only some of the blades that its camera shows.
    pub is_shadow: bool,
}

fn lacks(block: &Block, points: usize) -> bool {
    block.is_dirty || block.scanned < points
}

/// The clock is not read again once the limit has passed.
fn is_within(limit: Option<Duration>, stopwatch: &mut Stopwatch) -> bool {
    limit.is_none_or(|limit| {
        if stopwatch.time_of(Stage::Scatter) < limit {
            stopwatch.lap(Stage::Scatter);
        }
        stopwatch.time_of(Stage::Scatter) < limit
    })
}

impl ChunkBuilder<'_> {
    pub fn run(mut self, selection: &Selection) {
        let frame = self.state.clock.frames;
        let mut jobs = Vec::new();
        for (selected, blocks) in selection.iter() {
            let (chunk, mut more) = (self.chunks.tree.get_mut(&selected.cell), 0);
            for wanted in blocks {
                let block = &mut chunk.blocks[wanted.index];
                if lacks(block, wanted.points) {
                    more += wanted.points.saturating_sub(block.scanned);
                    // A block with under half of its blades looks bare.
                    let is_thin = !block.is_dirty && 2 * block.scanned < wanted.points;
                    jobs.push(Job {
                        chunk: selected.cell,
                        block: wanted,
                        is_urgent: is_thin && self.state.view.is_nearby(wanted.distance),
                        waiting_since: *block.waiting_since.get_or_insert(frame),
                    });
                }
            }
            // Where paint and rules leave few of the points, most of this would be wasted.
            chunk.room = chunk.len()
                + if self.inputs.scatter.is_whole(&self.inputs.maps) { more } else { 0 };
        }
        if jobs.is_empty() {
            return;
        }
        self.stats.stopwatch.lap(Stage::Select);
        self.limits = self.limits.with_turn(self.state, &self.stats.stopwatch);
        self.state.growths[0] += u64::from(self.limits.is_in_view);
        // Oldest jobs first, so that constant edits do not starve far blocks.
        jobs.sort_unstable_by(|a, b| {
            let [first, second] =
                [a, b].map(|it| (!it.is_urgent, if it.is_urgent { 0 } else { it.waiting_since }));
            first.cmp(&second).then(a.block.distance.total_cmp(&b.block.distance))
        });
        for job in &jobs {
            // In view, inheriting cannot wait, or the ground would show.
            if self.limits.is_in_view || is_within(self.limits.rest, &mut self.stats.stopwatch) {
                self.inherit(job);
            }
        }

        let mut grown = Vec::new();
        // A thin cover everywhere is better than a thick one that ends a few metres off.
        for job in &jobs {
            let is_due = job.is_urgent && self.limits.bare_nearby.is_some();
            if is_due && self.grow(job, job.block.points / 4) {
                grown.push(job.chunk);
            }
        }
        for job in &jobs {
            if self.grow(job, job.block.points) {
                grown.push(job.chunk);
            }
            let block = &mut self.chunks.tree.get_mut(&job.chunk).blocks[job.block.index];
            if lacks(block, job.block.points) {
                if block.is_bare() && self.limits.is_in_view {
                    block.bare_in = Some(frame);
                }
                self.stats.camera.chunks_waiting += 1;
            } else {
                block.waiting_since = None;
            }
        }
        grown.sort_unstable_by_key(|cell| (cell.corner, cell.level));
        grown.dedup();
        self.stats.chunks_grown += grown.len();
        self.stats.stopwatch.lap(Stage::Scatter);
    }

    /// Returns whether it made any blades.
    fn grow(&mut self, job: &Job, points: usize) -> bool {
        let is_overdue = job.waiting_since + OVERDUE_FRAMES < self.state.clock.frames;
        let (inputs, (chunk, pages)) = (self.inputs, self.chunks.with_pages(&job.chunk));
        let limit = if job.is_urgent { self.limits.bare_nearby } else { self.limits.rest };
        let mut has_time = || is_within(limit, &mut self.stats.stopwatch);
        let block = &mut chunk.blocks[job.block.index];
        let rect = block.cell.rect();
        let may_wait = !is_overdue || !block.is_dirty;
        if !lacks(block, points)
            || !has_time()
            || may_wait && !inputs.scatter.prepare(&inputs.maps, rect, &mut has_time)
        {
            return false;
        }
        let (first, kept) =
            if block.is_dirty { (0, 0) } else { (block.scanned, block.points.len()) };
        // A block that has grown before is being approached, and would be uploaded every frame.
        let is_approached = first > 0 && !job.is_urgent;
        let all = block
            .cell
            .points_under(inputs.scatter.lattice.threshold)
            .min(MAX_POINTS_PER_BLOCK as u64);
        let ahead = if is_approached { points + points / 4 } else { 0 };
        let earlier = if self.is_shadow { block.scanned } else { 0 };
        let last = ahead.max(earlier).min(all as usize).max(points);
        block.heights = block.heights.or_else(|| inputs.scatter.root_heights(&inputs.maps, rect));
        let blades = match block.heights {
            Some(_) => Blades::scatter(&block.cell, first..last, inputs),
            None => Blades::default(),
        };
        (block.scanned, block.is_dirty) = (last, false);
        chunk.replace(job.block.index, kept, blades, pages, &mut self.state.pool);
        true
    }

    /// Gives a bare block the blades that a chunk one level up or down has there. So a chunk that
    /// splits or merges shows no gap, and scatters only what is new.
    fn inherit(&mut self, job: &Job) {
        let blocks = &self.chunks.tree.get_mut(&job.chunk).blocks;
        let Some(block) = blocks.get(job.block.index).filter(|it| it.is_bare()) else { return };
        let cell = block.cell;
        let found =
            self.take_from_larger(&cell, &job.chunk).or_else(|| self.take_from_smaller(&cell, job));
        if let Some((blades, scanned, is_dirty)) = found {
            let (chunk, pages) = self.chunks.with_pages(&job.chunk);
            let block = &mut chunk.blocks[job.block.index];
            (block.scanned, block.is_dirty) = (scanned, is_dirty);
            chunk.replace(job.block.index, 0, blades, pages, &mut self.state.pool);
        }
    }

    /// Returns the inherited blades, the number of points scanned, and whether they are dirty.
    fn take_from_larger(&self, cell: &Cell, chunk: &Cell) -> Option<(Blades, usize, bool)> {
        let larger = self.chunks.tree.around(cell.corner, chunk.level + 1)?;
        let source = larger.block_at(cell.corner).filter(|it| !it.is_bare())?;
        let (all, mut blades) = (larger.blades_of(source, &self.chunks.pages), Blades::default());
        for blade in 0..all.points.len() {
            if cell.rect().contains(all.place_of(blade, &larger.cell, self.inputs)) {
                blades.adopt(usize::from(all.points[blade]) / 4, (&all, blade));
            }
        }
        // A cell deals its points to its four children in turn.
        let turn = source.cell.points_under(cell.rank).min(3) as usize;
        Some((blades, (source.scanned + 3 - turn) / 4, source.is_dirty))
    }

    fn take_from_smaller(&self, cell: &Cell, job: &Job) -> Option<(Blades, usize, bool)> {
        let smaller: &Chunk = self.chunks.tree.around(cell.corner, job.chunk.level - 1)?;
        let sources: Vec<_> =
            cell.children().map(|it| smaller.block_at(it.corner)).collect::<Option<_>>()?;
        let all: Vec<_> =
            sources.iter().map(|source| smaller.blades_of(source, &self.chunks.pages)).collect();
        let (mut blades, mut next) = (Blades::default(), [0; 4]);
        for point in 0..job.block.points {
            let (from, blade) = (&all[point % 4], &mut next[point % 4]);
            if from.points.get(*blade).is_some_and(|it| usize::from(*it) <= point / 4) {
                blades.adopt(point, (from, *blade));
                *blade += 1;
            }
        }
        let is_short =
            |(turn, it): (usize, &&Block)| it.is_dirty || 4 * it.scanned + turn < job.block.points;
        let is_dirty = sources.iter().enumerate().any(is_short);
        (!is_dirty || !blades.points.is_empty()).then_some((blades, job.block.points, is_dirty))
    }
}
