//! The blades that have been made so far: only those that a camera has needed, for as long as
//! one does.

use super::{
    marks::Marks,
    packing,
    textures::{BladeTexture, TexturePool},
    Source,
};
use crate::{math::Area, scatter::Cell, settings::MinMax, surface::Ground};
use fyrox::{fxhash::FxHashMap, material::MaterialResource, resource::texture::TexturePixelKind};

/// A chunk is dropped once it has been unseen for both this long and this many camera passes.
/// Either alone would drop what is in view at a very low frame rate, or with many cameras.
const KEEP_SECONDS: f64 = 2.0;
const KEEP_PASSES: u64 = 16;

/// A moment, in game time and in camera passes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub seconds: f64,
    pub passes: u64,
}

/// One cell of the quadtree that a camera has looked into. Only those drawn have blades.
#[derive(Default)]
pub(super) struct Chunk {
    /// Bounds on its roots; `None` where there is no ground.
    pub heights: Option<MinMax>,
    last_seen: Clock,
    /// How many of the cell's lowest-ranked points have been considered.
    scanned: u64,
    /// Of each blade, in rising order.
    rank_codes: Vec<u16>,
    pub blades: Option<BladeTexture>,
    pub tints: Option<BladeTexture>,
    pub marks: Option<Marks>,
    /// One for each piece of the plant.
    pub materials: Vec<MaterialResource>,
    /// The generation of the field's look that the materials have, and whether they are plain.
    pub dressed_as: Option<(u64, bool)>,
}

impl Chunk {
    pub fn needs_growing(&self, points: u64) -> bool {
        self.scanned < points
    }

    /// Makes the blades among the cell's first `points`, which is at most `capacity`.
    pub fn grow(
        &mut self,
        cell: &Cell,
        points: u64,
        capacity: usize,
        source: &Source,
        pool: &mut TexturePool,
    ) {
        let capacity = cell.points_under(source.planting.lattice.threshold).min(capacity as u64);
        // A chunk that has grown once is being approached, and would be uploaded every frame.
        let points = if self.scanned == 0 { points } else { (points + points / 4).min(capacity) };
        let first = self.rank_codes.len();
        let (mut texels, mut tints) = (Vec::new(), Vec::new());
        source.planting.grow(
            &source.field.paint,
            source.ground,
            cell,
            self.scanned..points,
            &mut |blade| {
                let (texel, rank_code) = packing::pack(&blade, cell, source.planting);
                texels.push(texel);
                tints.push(blade.tint);
                self.rank_codes.push(rank_code);
            },
        );
        self.scanned = points;

        let mut take = |pixel| {
            self.dressed_as = None;
            pool.take(pixel, capacity as usize)
        };
        if !texels.is_empty() {
            self.blades
                .get_or_insert_with(|| take(TexturePixelKind::RGBA32F))
                .write(first, &texels);
        }
        if tints.iter().any(|tint| tint[3] > 0) {
            self.tints.get_or_insert_with(|| take(TexturePixelKind::RGBA8)).write(first, &tints);
        }
    }

    /// How many blades have been made.
    pub fn len(&self) -> usize {
        self.rank_codes.len()
    }

    /// How many blades show at this share of the field, in octaves.
    pub fn blades_at(&self, share: f32) -> usize {
        let hidden_from = packing::rank_code(share);
        self.rank_codes.partition_point(|code| *code < hidden_from)
    }

    fn release(&mut self, pool: &mut TexturePool) {
        self.blades
            .take()
            .into_iter()
            .chain(self.tints.take())
            .chain(self.marks.take().map(|marks| marks.texture))
            .for_each(|texture| pool.put_back(texture));
    }
}

#[derive(Default)]
pub(super) struct Chunks {
    by_cell: FxHashMap<Cell, Chunk>,
}

impl Chunks {
    pub fn visit(&mut self, cell: Cell, ground: &Ground, now: Clock) -> &mut Chunk {
        let new = || Chunk { heights: ground.heights_in(cell.area()), ..Default::default() };
        let chunk = self.by_cell.entry(cell).or_insert_with(new);
        chunk.last_seen = now;
        chunk
    }

    pub fn forget_in(&mut self, areas: &[Area], pool: &mut TexturePool) {
        if !areas.is_empty() {
            self.forget(pool, |cell, _| areas.iter().any(|area| area.overlaps(&cell.area())));
        }
    }

    pub fn forget_unseen(&mut self, now: Clock, pool: &mut TexturePool) {
        self.forget(pool, |_, Chunk { last_seen, .. }| {
            now.seconds - last_seen.seconds > KEEP_SECONDS
                && now.passes - last_seen.passes > KEEP_PASSES
        });
    }

    pub fn forget(&mut self, pool: &mut TexturePool, is_stale: impl Fn(&Cell, &Chunk) -> bool) {
        self.by_cell.retain(|cell, chunk| {
            let is_stale = is_stale(cell, chunk);
            if is_stale {
                chunk.release(pool);
            }
            !is_stale
        });
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        let bytes = |chunk: &Chunk| {
            let marks = chunk.marks.iter().map(|marks| &marks.texture);
            let textures = chunk.blades.iter().chain(&chunk.tints).chain(marks);
            let textures: usize = textures.map(|texture| texture.bytes).sum();
            2 * textures + 2 * chunk.rank_codes.capacity() + size_of::<(Cell, Chunk)>()
        };
        self.by_cell.values().map(bytes).sum()
    }
}
