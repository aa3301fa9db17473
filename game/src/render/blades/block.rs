//! A sixteenth of a chunk. Blocks are culled, thinned and grown one by one, and drawn together.

use super::{
    layout::{BladeTexel, RUNS_PER_DRAW},
    packing::{chunk_origin, pack_plant},
    roots::Roots,
};
use crate::{field::SpeciesView, settings::MinMax};
use fyrox_grass_core::{
    lattice::Cell,
    math::{smoothstep, Vec2},
    simd::prefetch,
};
use std::ops::Range;

pub(super) const BLOCKS_ACROSS: usize = 4;
pub(super) const BLOCKS: usize = RUNS_PER_DRAW;

/// A bit for each block of a chunk.
pub(super) type BlockBits = u32;

/// A block that had to wait rises out of the ground over this many frames.
const RISING_FRAMES: u64 = 10;

pub(super) struct Block {
    pub cell: Cell,
    /// The height range of its roots, once grown.
    pub heights: Option<MinMax>,
    /// How many of the cell's lowest-ranked points have been considered.
    pub scanned: usize,
    /// Where its blades start among its chunk's.
    pub start: usize,
    /// Each blade's index among those points, ascending.
    pub points: Vec<u16>,
    /// Its blades are out of date. They are drawn until there is time to make new ones.
    pub is_dirty: bool,
    /// Whether any of its blades is tinted, or laid over by an area.
    pub is_tinted: bool,
    /// The first frame that wanted more of it than there was time for.
    pub waiting_since: Option<u64>,
    /// The last frame in which it had nothing to show.
    pub bare_in: Option<u64>,
    pub revision: BlockRevision,
    /// Kept while actors are among its blades.
    pub roots: Option<Box<Roots>>,
}

/// The cache key of a block's state texels.
#[derive(Clone, Copy, Default)]
pub(super) struct BlockRevision {
    /// The field's time at the last update.
    pub updated_at: Option<f64>,
    /// The revisions of the trail and cut tiles.
    pub revisions: [u64; 2],
    /// That of the burns when it last read the tiles, and the time then.
    pub burns: (u64, f64),
    /// Hashes of the settings and of the crowd, which is 0 for none.
    pub settings: u64,
    pub crowd: u64,
    /// The time by which its trails and cuts will have gone.
    pub lasts_until: f64,
    /// Whether any state texel is not blank.
    pub is_written: bool,
}

impl BlockRevision {
    pub fn is_showing(&self, now: f64) -> bool {
        self.is_written && (self.crowd != 0 || now < self.lasts_until)
    }
}

impl Block {
    /// The blocks of a chunk, row by row.
    pub fn all_in(chunk: &Cell) -> Vec<Self> {
        let mut cells: Vec<_> = chunk.children().flat_map(Cell::children).collect();
        cells.sort_unstable_by_key(|cell| (cell.corner[1], cell.corner[0]));
        let new = |cell| Self {
            cell,
            heights: None,
            scanned: 0,
            start: 0,
            points: Vec::new(),
            is_dirty: false,
            is_tinted: false,
            waiting_since: None,
            bare_in: None,
            revision: BlockRevision::default(),
            roots: None,
        };
        cells.into_iter().map(new).collect()
    }

    pub fn texels(&self) -> Range<usize> {
        self.start..self.start + self.points.len()
    }

    /// How many blades are among its first `points`.
    pub fn blades_among(&self, points: usize) -> usize {
        let all = self.points.len();
        if !self.is_dirty && (points >= self.scanned || all == self.scanned) {
            return points.min(all);
        }
        // The points are evenly spread, so scanning from a guess reads less memory than a binary search.
        let (before, after) = self.points.split_at(self.likely_among(points));
        let is_among = |point: &&u16| usize::from(**point) < points;
        before.len() - before.iter().rev().take_while(|it| !is_among(it)).count()
            + after.iter().take_while(is_among).count()
    }

    /// Prefetches what [`blades_among`](Self::blades_among) will read.
    pub fn prefetch_among(&self, points: usize) {
        if points < self.scanned && self.points.len() < self.scanned {
            self.points.get(self.likely_among(points)).into_iter().for_each(prefetch);
        }
    }

    fn likely_among(&self, points: usize) -> usize {
        (points * self.points.len() / self.scanned.max(1)).min(self.points.len())
    }

    pub fn is_bare(&self) -> bool {
        self.scanned == 0 && self.points.is_empty()
    }

    /// The share of their height that its blades have.
    pub fn risen(&self, frame: u64) -> f32 {
        self.bare_in
            .map_or(1.0, |bare| smoothstep(0.0, RISING_FRAMES as f32, (frame - bare) as f32))
    }
}

/// Blades staged for upload to a page.
#[derive(Default)]
pub(super) struct Blades {
    pub points: Vec<u16>,
    pub texels: Vec<[f32; 4]>,
    pub tints: Vec<[u8; 4]>,
    pub soils: Vec<[u8; 4]>,
    /// X and Z biased by 128. Alpha flags a lean.
    pub leans: Vec<[u8; 4]>,
}

impl Blades {
    /// Generates the blades of a range of a block's points.
    pub fn scatter(block: &Cell, points: Range<usize>, inputs: &SpeciesView) -> Self {
        let mut blades = Self::with_capacity(points.len());
        let points = points.start as u64..points.end as u64;
        inputs.scatter.grow(&inputs.maps, block, points, &mut |plant| {
            blades.points.push(block.points_under(plant.point.rank) as u16);
            blades.texels.push(pack_plant(&plant, inputs.scatter));
            blades.tints.push(plant.tint);
            blades.soils.push(plant.soil);
            let [x, z] = plant.lean.map(|it| it as u8 ^ 128);
            blades.leans.push([x, z, 0, 255 * u8::from(plant.lean != [0; 2])]);
        });
        blades
    }

    /// Copies a blade from another set, as `point`.
    pub fn adopt(&mut self, point: usize, (from, blade): (&Self, usize)) {
        self.points.push(point as u16);
        self.texels.push(from.texels[blade]);
        self.tints.push(from.tints[blade]);
        self.soils.push(from.soils[blade]);
        self.leans.push(from.leans[blade]);
    }

    /// Whether any alpha is above 0.
    pub fn has_any(colors: &[[u8; 4]]) -> bool {
        colors.iter().any(|color| color[3] > 0)
    }

    /// A blade's root, in field space.
    pub fn place_of(&self, blade: usize, chunk: &Cell, inputs: &SpeciesView) -> Vec2 {
        BladeTexel::unpack(self.texels[blade]).root(chunk_origin(chunk, inputs.scatter)).xz()
    }

    fn with_capacity(most: usize) -> Self {
        Self {
            points: Vec::with_capacity(most),
            texels: Vec::with_capacity(most),
            tints: Vec::with_capacity(most),
            soils: Vec::with_capacity(most),
            leans: Vec::with_capacity(most),
        }
    }
}
