//! Batches blocks into as few draw calls as possible.

use super::{
    chunks::Chunk,
    layout::{pack_run, MAX_CHUNK_LEVEL, RUNS_PER_DRAW},
    select::SelectedBlock,
    shader::Disturbance,
};
use fyrox_grass_core::lattice::{Cell, STEPS_PER_METRE};
use smallvec::SmallVec;

/// What all the blocks of one draw have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct DrawKind {
    pub disturbance: Disturbance,
    pub is_far: bool,
    /// The share of their height that the blades have.
    pub risen: f32,
}

/// The bounding rectangle of some cells, in lattice steps.
#[derive(Clone, Copy)]
pub(super) struct Window([i32; 2], [i32; 2]);

impl Window {
    /// The minimum corner, in metres.
    pub fn corner(self) -> [f32; 2] {
        self.0.map(|at| at as f32 / STEPS_PER_METRE)
    }

    fn of(cell: &Cell) -> Self {
        Self(cell.corner, cell.corner.map(|at| at + (1 << cell.level)))
    }

    fn union(self, Self(min, max): Self) -> Self {
        let Self(own_min, own_max) = self;
        Self([0, 1].map(|it| min[it].min(own_min[it])), [0, 1].map(|it| max[it].max(own_max[it])))
    }

    /// Whether the shader can tell where each of its wrapped roots stands.
    fn is_drawable(self) -> bool {
        (0..2).all(|axis| self.1[axis] - self.0[axis] <= 1 << MAX_CHUNK_LEVEL)
    }
}

/// Blades that are contiguous on a page.
#[derive(Clone, Copy)]
struct Run {
    kind: DrawKind,
    start: usize,
    blades: usize,
    window: Window,
}

#[derive(Clone, Copy)]
pub(super) struct Draw {
    pub kind: DrawKind,
    pub blades: usize,
    pub window: Window,
    /// Each run's first plant and first texel.
    runs: [[u16; 2]; RUNS_PER_DRAW],
    used: usize,
}

impl Draw {
    pub fn packed_runs(&self) -> [f32; RUNS_PER_DRAW] {
        self.runs.map(|[plant, texel]| pack_run(plant.into(), texel.into()))
    }

    fn add(&mut self, start: usize, blades: usize) {
        self.runs[self.used] = [self.blades as u16, start as u16];
        (self.blades, self.used) = (self.blades + blades, self.used + 1);
    }
}

/// Fewer vertices than this take a costlier shader variant, to save a draw call.
pub(super) const FEW_VERTICES: usize = 6000;

/// [`FEW_VERTICES`] within one chunk: lower, since the page's other chunks may share that draw.
const FEW_VERTICES_PER_CHUNK: usize = 1500;

/// [`FEW_VERTICES`] for stateful blades: higher, since forces add less to their shader.
const FEW_STATEFUL_VERTICES: usize = 24_000;

/// A chunk of up to this many plants is drawn whole, as one run, if that adds no more than this many
/// plants and vertices. The shader hides them, and more chunks then fit a draw.
const FEW_PLANTS: usize = 2000;
const SPARE_PLANTS: usize = 200;
const SPARE_VERTICES: usize = 2400;

/// A far blade is one triangle.
const FAR_VERTICES: usize = 3;

/// The variant that draws each [`Disturbance`], given their vertex counts. Under `few` plain vertices join a
/// costlier one.
pub(super) fn promotions([plain, stateful, live]: [usize; 3], few: usize) -> [Disturbance; 3] {
    use Disturbance::{Live, None, Stateful};
    let joins = plain < few && stateful + live > 0;
    let is_few = stateful + if joins { plain } else { 0 } < FEW_STATEFUL_VERTICES;
    let for_stateful = if live > 0 && is_few { Live } else { Stateful };
    [if joins { for_stateful } else { None }, for_stateful, Live]
}

/// How one pass draws one species.
pub(super) struct Batcher {
    /// The field's time.
    pub now: f64,
    /// `None` where plants are at their full height at once.
    pub frame: Option<u64>,
    pub is_shadow: bool,
    pub has_far_mesh: bool,
    pub vertices_per_plant: usize,
    pub max_plants: usize,
}

impl Batcher {
    pub fn vertices_of(&self, kind: DrawKind, blades: usize) -> usize {
        blades * if kind.is_far { FAR_VERTICES } else { self.vertices_per_plant }
    }

    /// `start` is where the chunk's blades start on its page.
    pub fn draws(
        &self,
        chunk: &Chunk,
        start: usize,
        blocks: &[SelectedBlock],
    ) -> SmallVec<[Draw; 4]> {
        let live = if self.is_shadow { chunk.live.moved } else { chunk.live.blocks };
        let describe = |selected: &SelectedBlock| {
            let block = &chunk.blocks[selected.index];
            let disturbance = match (
                live >> selected.index & 1 == 1,
                block.is_tinted || block.revision.is_showing(self.now),
            ) {
                (true, _) => Disturbance::Live,
                (false, true) => Disturbance::Stateful,
                (false, false) => Disturbance::None,
            };
            let risen = self.frame.map_or(1.0, |frame| block.risen(frame));
            let kind =
                DrawKind { disturbance, is_far: selected.is_far && self.has_far_mesh, risen };
            let blades = block.blades_among(selected.points);
            Run { kind, start: start + block.start, blades, window: Window::of(&block.cell) }
        };
        let mut runs: SmallVec<[_; RUNS_PER_DRAW]> =
            blocks.iter().map(describe).filter(|run| run.blades > 0).collect();
        let mut vertices = [0; 3];
        for Run { kind, blades, .. } in &runs {
            vertices[kind.disturbance as usize] += self.vertices_of(*kind, *blades);
        }
        let promotions = promotions(vertices, FEW_VERTICES_PER_CHUNK);
        for Run { kind, .. } in &mut runs {
            kind.disturbance = promotions[kind.disturbance as usize];
        }
        if let Some(whole) = self.as_one_run(chunk, start, &runs) {
            runs.truncate(1);
            runs[0] = whole;
        }
        let mut draws = SmallVec::<[Draw; 4]>::new();
        for Run { kind, mut start, mut blades, window } in runs {
            while blades > 0 {
                let has_room = |draw: &Draw| {
                    draw.kind == kind && draw.blades < self.max_plants && draw.used < RUNS_PER_DRAW
                };
                let index = draws.iter().position(has_room).unwrap_or_else(|| {
                    let runs = [[0, start as u16]; RUNS_PER_DRAW];
                    draws.push(Draw { kind, blades: 0, window, runs, used: 0 });
                    draws.len() - 1
                });
                let draw = &mut draws[index];
                let taken = blades.min(self.max_plants - draw.blades);
                draw.add(start, taken);
                draw.window = draw.window.union(window);
                (start, blades) = (start + taken, blades - taken);
            }
        }
        draws
    }

    /// Adds one draw to another of the same page, materials and near or far form, if it fits.
    pub fn join(&self, draw: &mut Draw, other: &Draw) -> bool {
        let window = draw.window.union(other.window);
        let fits = draw.used + other.used <= RUNS_PER_DRAW
            && draw.blades + other.blades <= self.max_plants
            && draw.kind.risen == other.kind.risen
            && window.is_drawable();
        if fits {
            let runs = other.runs[..other.used].iter();
            let moved = runs.map(|[plant, texel]| [plant + draw.blades as u16, *texel]);
            draw.runs[draw.used..].iter_mut().zip(moved).for_each(|(own, new)| *own = new);
            (draw.blades, draw.used) = (draw.blades + other.blades, draw.used + other.used);
            draw.window = window;
        }
        fits
    }

    fn as_one_run(&self, chunk: &Chunk, start: usize, runs: &[Run]) -> Option<Run> {
        let (kind, shown) = (runs.get(1)?.kind, runs.iter().map(|it| it.blades).sum::<usize>());
        let is_worth_it = runs.iter().all(|it| it.kind == kind)
            && chunk.len() <= FEW_PLANTS
            // A dirty block that no pass selects may hold stale blades.
            && !chunk.blocks.iter().any(|it| it.is_dirty)
            && chunk.len() - shown <= SPARE_PLANTS
            && self.vertices_of(kind, chunk.len() - shown) <= SPARE_VERTICES;
        let grown = chunk.blocks.iter().filter(|it| !it.points.is_empty());
        let window =
            is_worth_it.then(|| grown.map(|it| Window::of(&it.cell)).reduce(Window::union))??;
        Some(Run { kind, start, blades: chunk.len(), window })
    }
}
