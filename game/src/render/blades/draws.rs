//! Joins a chunk's blocks into as few draws as can show them.

use super::{chunks::Chunk, select::SelectedBlock};
use crate::render::{
    layout::{pack_run, RUNS_A_DRAW},
    shader::Disturbance,
};
use smallvec::SmallVec;

/// What all the blocks of one draw have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DrawKind {
    pub disturbance: Disturbance,
    pub is_far: bool,
    /// The share of their height that the blades have.
    pub risen: f32,
}

pub(super) struct Draw {
    pub kind: DrawKind,
    pub blades: usize,
    pub runs: [f32; RUNS_A_DRAW],
    used: usize,
}

/// A draw of their own is not worth it for fewer vertices than this, which a dearer shader
/// shows just the same.
const FEW_VERTICES: usize = 6000;

/// Of a straightened blade.
const FAR_VERTICES: usize = 3;

/// The shader that each [`Disturbance`] is drawn with, given the vertices that need each.
pub(super) fn promotions([plain, marked, live]: [usize; 3]) -> [Disturbance; 3] {
    use Disturbance::{Live, Marked, None};
    let joins = plain < FEW_VERTICES && marked + live > 0;
    let is_few = marked + if joins { plain } else { 0 } < FEW_VERTICES;
    let for_marked = if live > 0 && is_few { Live } else { Marked };
    [if joins { for_marked } else { None }, for_marked, Live]
}

/// How one pass draws one species.
pub(super) struct Batcher {
    /// By the field's clock.
    pub now: f64,
    /// `None` where plants are at their full height at once.
    pub frame: Option<u64>,
    pub has_far_mesh: bool,
    pub vertices_a_plant: usize,
    /// In one draw.
    pub most_plants: usize,
}

impl Batcher {
    pub fn vertices_of(&self, kind: DrawKind, blades: usize) -> usize {
        blades * if kind.is_far { FAR_VERTICES } else { self.vertices_a_plant }
    }

    /// `start` is where the chunk's blades start on its page.
    pub fn draws(
        &self,
        chunk: &Chunk,
        start: usize,
        blocks: &[SelectedBlock],
    ) -> SmallVec<[Draw; 4]> {
        let describe = |selected: &SelectedBlock| {
            let block = &chunk.blocks[selected.index];
            let disturbance = match (
                chunk.live.blocks >> selected.index & 1 == 1,
                block.is_tinted || block.marks.is_showing(self.now),
            ) {
                (true, _) => Disturbance::Live,
                (false, true) => Disturbance::Marked,
                (false, false) => Disturbance::None,
            };
            let risen = self.frame.map_or(1.0, |frame| block.risen(frame));
            let kind =
                DrawKind { disturbance, is_far: selected.is_far && self.has_far_mesh, risen };
            (kind, start + block.start, block.blades_among(selected.points))
        };
        let mut runs: SmallVec<[_; RUNS_A_DRAW]> =
            blocks.iter().map(describe).filter(|run| run.2 > 0).collect();
        let mut vertices = [0; 3];
        for (kind, _, blades) in &runs {
            vertices[kind.disturbance as usize] += self.vertices_of(*kind, *blades);
        }
        let promotions = promotions(vertices);
        runs.iter_mut().for_each(|(it, ..)| it.disturbance = promotions[it.disturbance as usize]);
        let mut draws = SmallVec::<[Draw; 4]>::new();
        for (kind, mut start, mut blades) in runs {
            while blades > 0 {
                let has_room = |draw: &Draw| {
                    draw.kind == kind && draw.blades < self.most_plants && draw.used < RUNS_A_DRAW
                };
                let index = draws.iter().position(has_room).unwrap_or_else(|| {
                    draws.push(Draw {
                        kind,
                        blades: 0,
                        runs: [pack_run(0, start); RUNS_A_DRAW],
                        used: 0,
                    });
                    draws.len() - 1
                });
                let draw = &mut draws[index];
                let taken = blades.min(self.most_plants - draw.blades);
                draw.runs[draw.used] = pack_run(draw.blades, start);
                (draw.blades, draw.used) = (draw.blades + taken, draw.used + 1);
                (start, blades) = (start + taken, blades - taken);
            }
        }
        draws
    }
}
