//! The blades that have been made so far: only those that a camera has needed, for as long as
//! one does.

use super::{
    block::{Blades, Block, BlockMarks, BLOCKS_ACROSS},
    packing::chunk_origin,
};
use crate::{
    math::{Area, Vec2, Vec3},
    render::clock::{RenderClock, KEEP_FRAMES},
    render::layout::BladeTexel,
    render::textures::{BladeTexture, Splice, TexturePool},
    scatter::{Cell, Scatter, SiteMaps},
    settings::MinMax,
};
use fyrox::{fxhash::FxHashMap, material::MaterialResource, resource::texture::TexturePixelKind};

/// A chunk is dropped once it has been unseen for this long, or sooner while its species holds more
/// than this much.
const KEEP_SECONDS: f64 = 2.0;
const MOST_BYTES: usize = 64 << 20;

/// What the engine's material takes, with its bindings, as measured.
const MATERIAL_BYTES: usize = 1200;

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
    pub blades: Option<BladeTexture>,
    pub tints: Option<BladeTexture>,
    pub soils: Option<BladeTexture>,
    pub leans: Option<BladeTexture>,
    pub states: Option<BladeTexture>,
    /// The time, by the field's clock, from which its states count their ages.
    pub epoch: f64,
    /// For each disturbance, one for each piece of the plant, and the generation of its species'
    /// materials that those have. It is 0 after a texture has been replaced.
    pub materials: [(Vec<MaterialResource>, u64); 3],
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
            blades: None,
            tints: None,
            soils: None,
            leans: None,
            states: None,
            epoch: 0.0,
            materials: Default::default(),
        }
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

    pub fn blades_of(&self, block: &Block) -> Blades {
        let colors = |it: &Option<BladeTexture>| {
            it.as_ref().map_or(Vec::new(), |it| it.read(block.texels()))
        };
        Blades {
            points: block.points.clone(),
            texels: self.blades.as_ref().map_or(Vec::new(), |it| it.read(block.texels())),
            tints: colors(&self.tints),
            soils: colors(&self.soils),
            leans: colors(&self.leans),
        }
    }

    /// Puts `new` after the first `kept` of a block's blades, in place of the rest.
    pub fn replace(&mut self, index: usize, kept: usize, new: Blades, pool: &mut TexturePool) {
        let (total, block) = (self.len(), &mut self.blocks[index]);
        let blades = block.start + kept..block.texels().end;
        if blades.is_empty() && new.points.is_empty() {
            return;
        }
        let has_color = |colors: &[[u8; 4]]| colors.iter().any(|color| color[3] > 0);
        block.is_tinted =
            kept > 0 && block.is_tinted || has_color(&new.tints) || has_color(&new.leans);
        block.points.truncate(kept);
        block.points.reserve_exact(new.points.len());
        block.points.extend(new.points);
        // Its states are left as zeros, which are not blank, for the next update to write.
        block.marks = BlockMarks { is_written: self.states.is_some(), ..Default::default() };
        (1..self.blocks.len())
            .for_each(|at| self.blocks[at].start = self.blocks[at - 1].texels().end);

        let (splice, wide) = (Splice { blades, total, room: self.room }, TexturePixelKind::RGBA32F);
        let mut is_replaced = pool.splice(&mut self.blades, wide, &splice, &new.texels);
        if self.states.is_some() {
            is_replaced |=
                pool.splice(&mut self.states, wide, &splice, &vec![[0f32; 4]; new.texels.len()]);
        }
        for (texture, colors) in [
            (&mut self.tints, new.tints),
            (&mut self.soils, new.soils),
            (&mut self.leans, new.leans),
        ] {
            if texture.is_none() && has_color(&colors) {
                *texture = Some(pool.take(TexturePixelKind::RGBA8, total.max(self.room)));
                is_replaced = true;
            }
            if texture.is_some() {
                is_replaced |= pool.splice(texture, TexturePixelKind::RGBA8, &splice, &colors);
            }
        }
        if is_replaced {
            self.forget_materials();
        }
    }

    pub fn forget_materials(&mut self) {
        self.materials.iter_mut().for_each(|(_, generation)| *generation = 0);
    }

    fn empty(&mut self, pool: &mut TexturePool) {
        (self.blocks, self.materials, self.room) = Default::default();
        let textures =
            [&mut self.blades, &mut self.tints, &mut self.soils, &mut self.leans, &mut self.states];
        textures.into_iter().filter_map(Option::take).for_each(|texture| pool.put_back(texture));
    }

    /// On the CPU and the GPU together.
    fn bytes(&self) -> usize {
        let textures = [&self.blades, &self.tints, &self.soils, &self.leans, &self.states];
        let textures: usize = textures.into_iter().flatten().map(|texture| texture.bytes).sum();
        let materials: usize = self.materials.iter().map(|(all, _)| all.len()).sum();
        2 * textures + 2 * self.len() + size_of_val(&*self.blocks) + materials * MATERIAL_BYTES
    }
}

/// A corner and a level. It leaves the seed out, so that a new one finds the old plants.
pub(super) type ChunkKey = ([i32; 2], u8);

#[derive(Default)]
pub(super) struct Chunks {
    by_key: FxHashMap<ChunkKey, Chunk>,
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
        self.by_key.entry((cell.corner, cell.level)).or_insert_with(|| Chunk::new(*cell))
    }

    /// Has the blades in these areas made again.
    pub fn outdate(&mut self, areas: &[Area]) {
        let Some(all) = areas.iter().copied().reduce(Area::joined) else { return };
        let is_changed =
            |area: Area| all.overlaps(&area) && areas.iter().any(|it| it.overlaps(&area));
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
        areas: &[Area],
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
                let (all, mut kept, origin) =
                    (chunk.blades_of(block), Blades::default(), chunk_origin(&chunk.cell, scatter));
                for (blade, texel) in
                    all.texels.iter().map(|it| BladeTexel::unpack(*it)).enumerate()
                {
                    if !is_gone(texel.root(origin), texel.normal()) {
                        kept.adopt(all.points[blade].into(), (&all, blade), Vec2::zeros());
                    }
                }
                if kept.points.len() < all.points.len() {
                    chunk.replace(index, 0, kept, pool);
                }
            }
        }
    }

    pub fn forget_unseen(&mut self, now: RenderClock, pool: &mut TexturePool) {
        if now.frames < self.swept_in + KEEP_FRAMES / 2 {
            return;
        }
        self.swept_in = now.frames;
        let seconds = if self.bytes() > MOST_BYTES { -1.0 } else { KEEP_SECONDS };
        self.by_key.retain(|_, chunk| {
            // A cell that has been split is still looked into, but its own blades are not drawn.
            if now.is_long_after(chunk.last_drawn, seconds) && !chunk.blocks.is_empty() {
                chunk.empty(pool);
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
    }
}
