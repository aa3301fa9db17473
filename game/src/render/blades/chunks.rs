//! The blades that have been made so far: only those that a camera has needed, for as long as
//! one does.

use super::{
    block::{Blades, Block, BlockBits, BlockMarks, BLOCKS_ACROSS},
    live::LiveBlocks,
    packing::chunk_origin,
    pages::{ChunkKey, Page, Pages},
};
use crate::{
    math::{Rect, Vec3},
    render::clock::{RenderClock, KEEP_FRAMES},
    render::layout::BladeTexel,
    render::textures::TexturePool,
    scatter::{Cell, Scatter, SiteMaps},
    settings::MinMax,
};
use fyrox::fxhash::FxHashMap;

/// A chunk is dropped once it has been unseen for this long, or sooner while its species holds more
/// than this much.
const KEEP_SECONDS: f64 = 2.0;
const MAX_BYTES: usize = 64 << 20;

/// Which of a chunk's blocks have their states up to date for a camera.
#[derive(Default)]
pub(super) struct MarkedBlocks {
    camera: u64,
    /// By that camera's passes so far.
    wanted: BlockBits,
    done: BlockBits,
}

impl MarkedBlocks {
    /// The blocks to mark before a pass draws these. A camera's first pass also takes those that
    /// the last camera's shadows wanted, which saves the later ones their own work and upload.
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

/// One cell of the quadtree that a camera has looked into. Only those drawn have blocks.
///
/// Its order is kept, so that what every visit reads lies together.
#[repr(C)]
pub(super) struct Chunk {
    pub cell: Cell,
    /// Bounds on its roots; `None` where there is no ground, or it is all unpainted.
    pub heights: Option<MinMax>,
    has_heights: bool,
    last_seen: RenderClock,
    last_drawn: RenderClock,
    pub blocks: Vec<Block>,
    /// How many blades it is likely to have soon.
    pub room: usize,
    /// The number of the one that holds its blades, once it has had any.
    pub page: Option<usize>,
    /// The time, by the field's clock, from which its states count their ages, if it has any.
    pub epoch: Option<f64>,
    pub marked: MarkedBlocks,
    pub live: LiveBlocks,
}

impl Chunk {
    fn new(cell: Cell) -> Self {
        Self {
            cell,
            heights: None,
            has_heights: false,
            last_seen: RenderClock::default(),
            last_drawn: RenderClock::default(),
            blocks: Vec::new(),
            room: 0,
            page: None,
            epoch: None,
            marked: MarkedBlocks::default(),
            live: LiveBlocks::default(),
        }
    }

    pub fn key(&self) -> ChunkKey {
        (self.cell.corner, self.cell.level)
    }

    pub fn note_drawn(&mut self, now: RenderClock) {
        self.last_drawn = now;
        if self.blocks.is_empty() {
            self.blocks = Block::all_in(&self.cell);
        }
    }

    /// How many blades have been made.
    pub fn len(&self) -> usize {
        self.blocks.last().map_or(0, |last| last.texels().end)
    }

    /// The block that holds a corner of the lattice, if it has blocks.
    pub fn block_at(&self, corner: [i32; 2]) -> Option<&Block> {
        let [x, z] =
            [0, 1].map(|axis| (corner[axis] - self.cell.corner[axis]) >> (self.cell.level - 2));
        self.blocks.get(z as usize * BLOCKS_ACROSS + x as usize)
    }

    pub fn blades_of(&self, block: &Block, pages: &Pages) -> Blades {
        let blades = self.page.map(|it| pages[it].read(self.key(), block.texels()));
        Blades { points: block.points.clone(), ..blades.unwrap_or_default() }
    }

    /// Puts `new` after the first `kept` of a block's blades, in place of the rest.
    pub fn replace(
        &mut self,
        index: usize,
        kept: usize,
        new: Blades,
        pages: &mut Pages,
        pool: &mut TexturePool,
    ) {
        let old = self.blocks[index].start + kept..self.blocks[index].texels().end;
        if old.is_empty() && new.points.is_empty() {
            return;
        }
        let room = self.room.max(self.len() - old.len() + new.points.len());
        let page = self.page_with(room, pages, pool);
        pages[page].replace(self.key(), old, &new, room, pool);

        let block = &mut self.blocks[index];
        block.is_tinted = kept > 0 && block.is_tinted
            || Blades::has_any(&new.tints)
            || Blades::has_any(&new.leans);
        block.points.truncate(kept);
        block.points.reserve_exact(new.points.len());
        block.points.extend(new.points);
        // The next marking must start its states again.
        block.marks = BlockMarks { is_written: self.epoch.is_some(), ..Default::default() };
        (block.roots, self.marked.done) = (None, 0);
        (1..self.blocks.len())
            .for_each(|at| self.blocks[at].start = self.blocks[at - 1].texels().end);
    }

    pub fn drop_states(&mut self, page: &mut Page, pool: &mut TexturePool) {
        if self.epoch.take().is_some() {
            page.drop_states(self.key(), pool);
            self.blocks.iter_mut().for_each(|it| (it.marks, it.roots) = Default::default());
        }
    }

    /// Its page, or another that it moves to for want of room. Its states are then read afresh.
    fn page_with(&mut self, room: usize, pages: &mut Pages, pool: &mut TexturePool) -> usize {
        let (key, mut blades) = (self.key(), Blades::default());
        if let Some(old) = self.page {
            if pages[old].can_keep(key, room) {
                return old;
            }
            blades = pages[old].read(key, 0..self.len());
            self.drop_states(&mut pages[old], pool);
            pages[old].remove(key, pool);
        }
        let new = *self.page.insert(pages.add(key, room));
        if !blades.texels.is_empty() {
            pages[new].replace(key, 0..0, &blades, room, pool);
        }
        new
    }

    fn empty(&mut self, pages: &mut Pages, pool: &mut TexturePool) {
        self.page.take().into_iter().for_each(|it| pages[it].remove(self.key(), pool));
        (self.blocks, self.room, self.epoch, self.marked, self.live) = Default::default();
    }

    /// Without its page.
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
    by_key: FxHashMap<ChunkKey, Chunk>,
    pub pages: Pages,
    swept_in: u64,
}

impl Chunks {
    pub fn visit(&mut self, cell: Cell, maps: &SiteMaps, now: RenderClock) -> &mut Chunk {
        let chunk =
            self.by_key.entry((cell.corner, cell.level)).or_insert_with(|| Chunk::new(cell));
        if chunk.cell != cell {
            chunk.cell = cell;
            chunk
                .blocks
                .iter_mut()
                .zip(Block::all_in(&cell))
                .for_each(|(old, new)| old.cell = new.cell);
        }
        if !std::mem::replace(&mut chunk.has_heights, true) {
            // A species' lattice is shifted a little.
            let is_bare = maps.is_bare_in(cell.area().padded(0.01));
            chunk.heights = if is_bare { None } else { maps.ground.heights_in(cell.area()) };
        }
        chunk.last_seen = now;
        chunk
    }

    /// The chunk of this level that holds a corner of the lattice.
    pub fn around(&self, corner: [i32; 2], level: u8) -> Option<&Chunk> {
        self.by_key.get(&(corner.map(|at| at >> level << level), level))
    }

    /// One that has been visited since the last sweep.
    pub fn get_mut(&mut self, cell: &Cell) -> &mut Chunk {
        self.with_pages(cell).0
    }

    /// The same, with the pages that hold its blades.
    pub fn with_pages(&mut self, cell: &Cell) -> (&mut Chunk, &mut Pages) {
        let chunk = self.by_key.entry((cell.corner, cell.level));
        (chunk.or_insert_with(|| Chunk::new(*cell)), &mut self.pages)
    }

    /// Has the blades in these areas made again.
    pub fn outdate(&mut self, areas: &[Rect]) {
        let Some(all) = areas.iter().copied().reduce(Rect::joined) else { return };
        let is_changed =
            |area: Rect| all.overlaps(&area) && areas.iter().any(|it| it.overlaps(&area));
        for chunk in self.by_key.values_mut().filter(|chunk| is_changed(chunk.cell.area())) {
            chunk.has_heights = false;
            for block in chunk.blocks.iter_mut().filter(|block| is_changed(block.cell.area())) {
                (block.is_stale, block.heights) = (!block.is_bare(), None);
            }
        }
    }

    /// Takes blades out of the stale blocks in these areas, which is far quicker than making them again.
    pub fn cull(
        &mut self,
        areas: &[Rect],
        scatter: &Scatter,
        is_gone: &impl Fn(Vec3, Vec3) -> bool,
        pool: &mut TexturePool,
    ) {
        let is_touched = |cell: &Cell| areas.iter().any(|it| it.overlaps(&cell.area()));
        for chunk in self.by_key.values_mut().filter(|it| is_touched(&it.cell)) {
            for index in 0..chunk.blocks.len() {
                let block = &chunk.blocks[index];
                if !block.is_stale || !is_touched(&block.cell) {
                    continue;
                }
                let (all, mut kept, origin) = (
                    chunk.blades_of(block, &self.pages),
                    Blades::default(),
                    chunk_origin(&chunk.cell, scatter),
                );
                for (blade, texel) in
                    all.texels.iter().map(|it| BladeTexel::unpack(*it)).enumerate()
                {
                    if !is_gone(texel.root(origin), texel.normal()) {
                        kept.adopt(all.points[blade].into(), (&all, blade));
                    }
                }
                if kept.points.len() < all.points.len() {
                    chunk.replace(index, 0, kept, &mut self.pages, pool);
                }
            }
        }
    }

    pub fn forget_unseen(&mut self, now: RenderClock, pool: &mut TexturePool) {
        if now.frames < self.swept_in + KEEP_FRAMES / 2 {
            return;
        }
        self.swept_in = now.frames;
        let seconds = if self.bytes() > MAX_BYTES { -1.0 } else { KEEP_SECONDS };
        self.by_key.retain(|_, chunk| {
            // A cell that has been split is still looked into, but its own blades are not drawn.
            if now.is_long_after(chunk.last_drawn, seconds) && !chunk.blocks.is_empty() {
                chunk.empty(&mut self.pages, pool);
            }
            !now.is_long_after(chunk.last_seen, seconds)
        });
        if self.by_key.capacity() > 4 * self.by_key.len() {
            self.by_key.shrink_to_fit();
        }
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.by_key.capacity() * size_of::<(ChunkKey, Chunk)>()
            + self.by_key.values().map(Chunk::bytes).sum::<usize>()
            + self.pages.bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::blades::{block::BLOCKS, packing::BLANK};
    use rand::{Rng, SeedableRng};

    /// Each says whose it is, and some have a tint.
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
    fn chunks_keep_their_blades_and_states_while_others_on_their_page_grow_move_and_leave() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(5);
        let (mut pages, mut pool) = (Pages::default(), TexturePool::default());
        let cell = |x: i32| Cell { corner: [x << 10, 0], level: 10, noise: 0, rank: 0 };
        let mut chunks: Vec<_> = (0..9).map(|it| Chunk::new(cell(it))).collect();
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
                    pages[page].add_states(chunk.key(), &mut pool);
                    chunk.epoch = Some(0.0);
                    // What it has written must not outlast its states.
                    let (start, states) =
                        (pages[page].start_of(chunk.key()), &pages[page].textures.states);
                    states.as_ref().unwrap().write(start, &vec![[7f32; 4]; chunk.len()]);
                    chunk.drop_states(&mut pages[page], &mut pool);
                    pages[page].add_states(chunk.key(), &mut pool);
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
                let page = chunk.page.map(|it| &pages[it]);
                if let Some((page, states)) =
                    page.and_then(|it| Some((it, it.textures.states.as_ref()?)))
                {
                    let start = page.start_of(chunk.key());
                    let states = states.read(start..start + chunk.len());
                    assert!(states.iter().all(|it: &[f32; 4]| *it == BLANK.pack()));
                }
            }
        }
        assert!(moves > 3 && most_on_a_page > 3, "{moves} {most_on_a_page}");
        chunks.iter_mut().for_each(|it| it.empty(&mut pages, &mut pool));
        assert!(pages.bytes() < 10_000);
    }
}
