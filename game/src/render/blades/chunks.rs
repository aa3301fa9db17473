//! The cache of generated blades: a quadtree of chunks, evicted when unseen.

use super::{
    block::{Blades, Block, BlockBits, BlockRevision, BLOCKS_ACROSS},
    layout::BladeTexel,
    live::LiveBlocks,
    packing::chunk_origin,
    pages::{BladePage, BladePages, PageMaterials, BLADES, LEANS, SOILS, STATES, TINTS},
};
use crate::{
    field::SpeciesView,
    render::shared::{CellKey, Quadtree, RenderClock, TexturePool},
};
use bytemuck::Pod;
use fyrox_grass_core::{lattice::Cell, rect::Rect};
use std::ops::Range;

/// A chunk is dropped once it has been unseen for this long, or sooner while its species holds more
/// than this much.
const KEEP_SECONDS: f64 = 2.0;
const MAX_BYTES: usize = 64 << 20;

/// Which of a chunk's blocks have their states up to date for a camera.
#[derive(Default)]
pub(super) struct UpdatedBlocks {
    camera: u64,
    /// The blocks that its passes have asked for.
    wanted: BlockBits,
    done: BlockBits,
}

impl UpdatedBlocks {
    /// The blocks to update before a pass draws `wanted`. A camera's first pass also takes those that the
    /// last camera's shadows wanted, which saves later passes an upload.
    pub fn due(&mut self, wanted: BlockBits, camera: u64) -> Option<BlockBits> {
        let mut likely = 0;
        if self.camera != camera {
            likely = std::mem::replace(self, Self { camera, wanted: 0, done: 0 }).wanted;
        }
        self.wanted |= wanted;
        (wanted & !self.done != 0).then(|| {
            self.done |= self.wanted | likely;
            self.done
        })
    }
}

/// A visited quadtree cell. Only drawn chunks have blocks.
#[derive(Default)]
pub(super) struct Chunk {
    pub cell: Cell,
    last_drawn: RenderClock,
    pub blocks: Vec<Block>,
    /// How many blades it is likely to have soon.
    pub room: usize,
    /// The page that holds its blades, if any.
    pub page: Option<usize>,
    /// The field time from which its states count their ages, if it has any.
    pub epoch: Option<f64>,
    pub updated: UpdatedBlocks,
    pub live: LiveBlocks,
}

impl Chunk {
    /// A new seed changes a cell's noise, but not its key.
    pub fn set_cell(&mut self, cell: Cell) {
        if std::mem::replace(&mut self.cell, cell) != cell && !self.blocks.is_empty() {
            for (old, new) in self.blocks.iter_mut().zip(Block::all_in(&cell)) {
                old.cell = new.cell;
            }
        }
    }

    pub fn key(&self) -> CellKey {
        (self.cell.corner, self.cell.level)
    }

    pub fn note_drawn(&mut self, now: RenderClock) {
        self.last_drawn = now;
        if self.blocks.is_empty() {
            self.blocks = Block::all_in(&self.cell);
        }
    }

    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |last| last.texels().end)
    }

    /// The block that holds a corner of the lattice, if it has blocks.
    pub fn block_at(&self, corner: [i32; 2]) -> Option<&Block> {
        let level = self.blocks.first()?.cell.level;
        let [x, z] = [0, 1].map(|axis| (corner[axis] - self.cell.corner[axis]) >> level);
        self.blocks.get(z as usize * BLOCKS_ACROSS + x as usize)
    }

    pub fn blades_of(&self, block: &Block, pages: &BladePages) -> Blades {
        fn read<T: Pod>(
            page: &BladePage,
            key: CellKey,
            layer: usize,
            blades: Range<usize>,
        ) -> Vec<T> {
            page.read(key, layer, |bytes| {
                bytemuck::pod_collect_to_vec(
                    &bytes[blades.start * size_of::<T>()..blades.end * size_of::<T>()],
                )
            })
        }
        let Some(page) = self.page.map(|it| &pages[it]) else { return Blades::default() };
        let [tints, soils, leans] =
            [TINTS, SOILS, LEANS].map(|layer| read(page, self.key(), layer, block.texels()));
        Blades {
            points: block.points.clone(),
            texels: read(page, self.key(), BLADES, block.texels()),
            tints,
            soils,
            leans,
        }
    }

    /// Puts `new` after the first `kept` of a block's blades, in place of the rest.
    pub fn replace(
        &mut self,
        index: usize,
        kept: usize,
        new: Blades,
        pages: &mut BladePages,
        pool: &mut TexturePool,
    ) {
        let old = self.blocks[index].start + kept..self.blocks[index].texels().end;
        if old.is_empty() && new.points.is_empty() {
            return;
        }
        let (key, room) = (self.key(), self.room.max(self.len() - old.len() + new.points.len()));
        if let Some(page) = self.page.filter(|it| !pages.can_keep(*it, key, room)) {
            // Its states are read afresh on its next page.
            self.drop_states(&mut pages[page], pool);
        }
        let page = *self.page.insert(pages.make_room(self.page, key, room, pool));
        let layers = [
            bytemuck::cast_slice(&new.texels),
            new.tints.as_flattened(),
            new.soils.as_flattened(),
            new.leans.as_flattened(),
        ];
        pages.splice(page, key, old, &layers, pool);

        let block = &mut self.blocks[index];
        block.is_tinted = kept > 0 && block.is_tinted
            || Blades::has_any(&new.tints)
            || Blades::has_any(&new.leans);
        block.points.truncate(kept);
        block.points.reserve_exact(new.points.len());
        block.points.extend(new.points);
        // The next state update must start from the tiles.
        block.revision = BlockRevision { is_written: self.epoch.is_some(), ..Default::default() };
        (block.roots, self.updated.done) = (None, 0);
        for at in 1..self.blocks.len() {
            self.blocks[at].start = self.blocks[at - 1].texels().end;
        }
    }

    pub fn drop_states(&mut self, page: &mut BladePage, pool: &mut TexturePool) {
        if self.epoch.take().is_some() {
            page.close_layer(self.key(), STATES, pool);
            self.blocks.iter_mut().for_each(|it| (it.revision, it.roots) = Default::default());
        }
    }

    fn empty(&mut self, pages: &mut BladePages, pool: &mut TexturePool) {
        if let Some(page) = self.page.take() {
            self.drop_states(&mut pages[page], pool);
            pages.remove(page, self.key(), pool);
        }
        (self.blocks, self.room, self.epoch, self.updated, self.live) = Default::default();
    }

    /// Excludes the page.
    fn bytes(&self) -> usize {
        let roots = self.blocks.iter().flat_map(|it| &it.roots).map(|it| it.bytes());
        2 * self.len()
            + size_of_val(&*self.blocks)
            + roots.sum::<usize>()
            + self.live.forces.bytes()
    }
}

#[derive(Default)]
pub(super) struct Chunks {
    pub tree: Quadtree<Chunk>,
    pub pages: BladePages,
}

impl Chunks {
    /// The chunk must have been visited since the last sweep.
    pub fn with_pages(&mut self, cell: &Cell) -> (&mut Chunk, &mut BladePages) {
        (self.tree.get_mut(cell), &mut self.pages)
    }

    /// Marks blocks dirty wherever the species' last update changed them.
    pub fn invalidate(&mut self, inputs: &SpeciesView, pool: &mut TexturePool) {
        let overlaps =
            |rects: &[Rect], block: &Block| rects.iter().any(|it| it.overlaps(&block.cell.rect()));
        self.tree.invalidate(inputs.dirty, |chunk| {
            for block in chunk.blocks.iter_mut().filter(|it| overlaps(inputs.dirty, it)) {
                (block.is_dirty, block.heights) = (!block.is_bare(), None);
            }
            // What a new area clears goes at once, which is far quicker than making the block again.
            for index in 0..chunk.blocks.len() {
                let block = &chunk.blocks[index];
                if !block.is_dirty || !overlaps(inputs.cleared, block) {
                    continue;
                }
                let all = chunk.blades_of(block, &self.pages);
                let mut kept = Blades::default();
                let origin = chunk_origin(&chunk.cell, inputs.scatter);
                for (blade, texel) in
                    all.texels.iter().map(|it| BladeTexel::unpack(*it)).enumerate()
                {
                    let root = texel.root(origin);
                    if inputs.maps.areas.influence(inputs.id, root, texel.normal()).cover > 0.0 {
                        kept.adopt(all.points[blade].into(), (&all, blade));
                    }
                }
                if kept.points.len() < all.points.len() {
                    chunk.replace(index, 0, kept, &mut self.pages, pool);
                }
            }
        });
    }

    pub fn forget_unseen(&mut self, now: RenderClock, pool: &mut TexturePool) {
        if !self.tree.is_sweep_due(now) {
            return;
        }
        let seconds = if self.bytes() > MAX_BYTES { -1.0 } else { KEEP_SECONDS };
        self.tree.sweep(now, seconds, |_, chunk| {
            // A cell that has been split is still looked into, but its own blades are not drawn.
            if now.is_long_after(chunk.last_drawn, seconds) && !chunk.blocks.is_empty() {
                chunk.empty(&mut self.pages, pool);
            }
        });
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.tree.bytes()
            + self.tree.values().map(Chunk::bytes).sum::<usize>()
            + self.pages.bytes(PageMaterials::bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::blades::{block::BLOCKS, layout::BLANK};
    use rand::{Rng, SeedableRng};

    /// Blades tagged with `step`, some of them tinted.
    fn blades(count: usize, step: u32) -> Blades {
        let tint = [step as u8, 0, 0, u8::from(step.is_multiple_of(7))];
        Blades {
            points: (0..count as u16).collect(),
            texels: (0..count).map(|it| [step as f32, it as f32, 1.0, 1.0]).collect(),
            tints: vec![if tint[3] > 0 { tint } else { [0; 4] }; count],
            soils: vec![[0; 4]; count],
            leans: vec![[0; 4]; count],
        }
    }

    #[test]
    fn a_chunk_has_blocks_only_once_it_is_drawn() {
        let mut chunk = Chunk::default();
        assert!(chunk.block_at([0, 0]).is_none());
        chunk.set_cell(Cell { corner: [1024, 0], level: 10, noise: 0, rank: 0 });
        chunk.note_drawn(RenderClock::default());
        assert_eq!(chunk.block_at([1300, 800]).unwrap().cell.corner, [1280, 768]);
    }

    #[test]
    fn chunks_keep_their_blades_and_states_while_others_on_their_page_grow_move_and_leave() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(5);
        let (mut pages, mut pool) = (BladePages::default(), TexturePool::default());
        let cell = |x: i32| Cell { corner: [x << 10, 0], level: 10, noise: 0, rank: 0 };
        let mut chunks: Vec<_> =
            (0..9).map(|it| Chunk { cell: cell(it), ..Default::default() }).collect();
        let mut expected = vec![[(0, 0); BLOCKS]; chunks.len()];
        let (mut moves, mut most_on_a_page) = (0, 0);
        for step in 1..600 {
            let (at, block) = (random.gen_range(0..chunks.len()), random.gen_range(0..BLOCKS));
            let (chunk, count) = (&mut chunks[at], random.gen_range(0..100 * (at + 1)));
            let earlier = chunk.page;
            if random.gen_bool(0.03) {
                chunk.empty(&mut pages, &mut pool);
                expected[at] = [(0, 0); BLOCKS];
            } else {
                chunk.note_drawn(RenderClock::default());
                chunk.replace(block, 0, blades(count, step), &mut pages, &mut pool);
                expected[at][block] = (count, step);
            }
            if let Some(page) = chunk.page {
                moves += usize::from(earlier.is_some_and(|it| it != page));
                chunk.drop_states(&mut pages[page], &mut pool);
                if random.gen_bool(0.5) {
                    pages[page].open_layer(chunk.key(), STATES, &mut pool);
                    chunk.epoch = Some(0.0);
                    // What it has written must not outlast its states.
                    pages[page].write(chunk.key(), STATES, |it| it.fill(7));
                    chunk.drop_states(&mut pages[page], &mut pool);
                    pages[page].open_layer(chunk.key(), STATES, &mut pool);
                    chunk.epoch = Some(0.0);
                }
                let sharing = chunks.iter().filter(|it| it.page == Some(page));
                most_on_a_page = most_on_a_page.max(sharing.count());
            }
            for (chunk, expected) in chunks.iter().zip(&expected) {
                for (block, (count, step)) in chunk.blocks.iter().zip(expected) {
                    let (found, wanted) = (chunk.blades_of(block, &pages), blades(*count, *step));
                    assert!(found.texels == wanted.texels && found.tints == wanted.tints);
                }
                if let Some(page) = chunk.page {
                    let blanks = BLANK.pack().repeat(chunk.len());
                    assert!(pages[page].read(chunk.key(), STATES, |it| it
                        == bytemuck::cast_slice::<_, u8>(&blanks)));
                }
            }
        }
        assert!(moves > 3 && most_on_a_page > 3, "{moves} {most_on_a_page}");
        chunks.iter_mut().for_each(|it| it.empty(&mut pages, &mut pool));
        assert!(pages.bytes(PageMaterials::bytes) == 0);
    }
}
