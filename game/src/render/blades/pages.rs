//! The textures that hold a species' blades. Small chunks share a page, and so its materials: the
//! engine binds those once for all their draws, which is most of what a draw costs it.

use super::{block::Blades, live::LiveForces, packing::BLANK};
use crate::render::{
    layout::StateTexel,
    textures::{BladeTexture, Splice, TexturePool},
};
use fyrox::{
    material::MaterialResource,
    resource::texture::TexturePixelKind::{RGBA32F, RGBA8},
};
use std::{
    ops::{Index, IndexMut, Range},
    sync::Arc,
};

/// A changed texture is uploaded whole. For this many blades that costs about as much as binding
/// another material in each pass, so a larger chunk has a page to itself.
const BLADES_A_PAGE: usize = 16_384;
const CHUNKS_A_PAGE: usize = 32;

/// A corner and a level. It leaves the seed out, so that a new one finds the old plants.
pub(super) type ChunkKey = ([i32; 2], u8);

/// What the engine's material takes, with its bindings, as measured.
const MATERIAL_BYTES: usize = 1200;

/// One for each piece of the plant.
pub(super) type Materials = Arc<[MaterialResource]>;

/// Materials that have been told of some forces, and the last camera that drew with them.
pub(super) struct LiveMaterials {
    pub materials: Materials,
    pub forces: LiveForces,
    pub used_by: u64,
}

/// The materials that bind one page's textures.
#[derive(Default)]
pub(super) struct PageMaterials {
    /// Of its species' materials.
    pub generation: u64,
    /// For the two lesser disturbances.
    pub quiet: [Option<Materials>; 2],
    pub live: Vec<LiveMaterials>,
}

impl PageMaterials {
    fn bytes(&self) -> usize {
        let all = self.quiet.iter().flatten().chain(self.live.iter().map(|it| &it.materials));
        MATERIAL_BYTES * all.map(|it| it.len()).sum::<usize>()
    }
}

/// The states of blades that nothing has happened to.
fn blanks(blades: usize) -> Vec<[f32; 4]> {
    vec![BLANK.pack(); blades]
}

/// One chunk's part of a page.
struct Section {
    chunk: ChunkKey,
    blades: usize,
    /// How many it is likely to have soon. It is never fewer.
    room: usize,
    has_states: bool,
}

#[derive(Default)]
pub(super) struct PageTextures {
    pub blades: Option<BladeTexture>,
    pub tints: Option<BladeTexture>,
    pub soils: Option<BladeTexture>,
    pub leans: Option<BladeTexture>,
    pub states: Option<BladeTexture>,
}

#[derive(Default)]
pub(super) struct Page {
    /// In the order of their blades, with no gap between.
    sections: Vec<Section>,
    pub textures: PageTextures,
    /// They are made anew after a texture has been replaced.
    pub materials: PageMaterials,
}

impl Page {
    /// Where a chunk's blades start in the textures.
    pub fn start_of(&self, chunk: ChunkKey) -> usize {
        self.sections.iter().take_while(|it| it.chunk != chunk).map(|it| it.blades).sum()
    }

    /// Whether a chunk may stay when it needs this much room.
    pub fn can_keep(&self, chunk: ChunkKey, room: usize) -> bool {
        let others = self.sections.iter().filter(|it| it.chunk != chunk);
        self.sections.len() == 1 || others.map(|it| it.room).sum::<usize>() + room <= BLADES_A_PAGE
    }

    /// Some of a chunk's blades, without their points.
    pub fn read(&self, chunk: ChunkKey, blades: Range<usize>) -> Blades {
        let start = self.start_of(chunk);
        let texels = || start + blades.start..start + blades.end;
        let colors = |it: &Option<BladeTexture>| {
            it.as_ref().map_or_else(|| vec![[0; 4]; blades.len()], |it| it.read(texels()))
        };
        Blades {
            points: Vec::new(),
            texels: self.textures.blades.as_ref().map_or(Vec::new(), |it| it.read(texels())),
            tints: colors(&self.textures.tints),
            soils: colors(&self.textures.soils),
            leans: colors(&self.textures.leans),
        }
    }

    /// Puts `new` in place of some of a chunk's blades. Their states are blank.
    pub fn replace(
        &mut self,
        chunk: ChunkKey,
        old: Range<usize>,
        new: &Blades,
        room: usize,
        pool: &mut TexturePool,
    ) {
        let (start, total) = (self.start_of(chunk), self.len());
        let Some(section) = self.section(chunk) else { return };
        section.blades = section.blades - old.len() + new.texels.len();
        section.room = room.max(section.blades);
        let blades = start + old.start..start + old.end;
        let splice = Splice { blades, total, room: self.room() };

        let PageTextures { blades, tints, soils, leans, states } = &mut self.textures;
        let mut is_replaced = pool.splice(blades, RGBA32F, &splice, &new.texels);
        if states.is_some() {
            is_replaced |= pool.splice(states, RGBA32F, &splice, &blanks(new.texels.len()));
        }
        for (texture, colors) in [(tints, &new.tints), (soils, &new.soils), (leans, &new.leans)] {
            if texture.is_none() && Blades::has_any(colors) {
                *texture = Some(pool.take(RGBA8, total.max(splice.room)));
                is_replaced = true;
            }
            if texture.is_some() {
                is_replaced |= pool.splice(texture, RGBA8, &splice, colors);
            }
        }
        if is_replaced {
            self.materials = PageMaterials::default();
        }
    }

    /// Lets a chunk write its states. Those of any other chunk stay blank, so that one draw can show both.
    pub fn add_states(&mut self, chunk: ChunkKey, pool: &mut TexturePool) {
        self.section(chunk).into_iter().for_each(|it| it.has_states = true);
        if self.textures.states.is_none() {
            let states = pool.take(RGBA32F, self.len());
            states.write(0, &blanks(self.len()));
            (self.textures.states, self.materials) = (Some(states), PageMaterials::default());
        }
    }

    /// Has the states of a chunk's blades count from an epoch that is this many seconds later.
    pub fn age_states(&self, chunk: ChunkKey, seconds: f32) {
        let blades = self.sections.iter().find(|it| it.chunk == chunk).map_or(0, |it| it.blades);
        let (Some(states), start) = (&self.textures.states, self.start_of(chunk)) else { return };
        let aged = |texel| {
            let old = StateTexel::unpack(texel);
            StateTexel { trail_age: old.trail_age + seconds, cut_age: old.cut_age + seconds, ..old }
                .pack()
        };
        let old = states.read(start..start + blades);
        states.write(start, &old.into_iter().map(aged).collect::<Vec<_>>());
    }

    pub fn drop_states(&mut self, chunk: ChunkKey, pool: &mut TexturePool) {
        let start = self.start_of(chunk);
        let Some(section) = self.section(chunk).filter(|it| it.has_states) else { return };
        section.has_states = false;
        let blades = section.blades;
        let is_needed = self.sections.iter().any(|it| it.has_states);
        if let Some(states) = self.textures.states.take_if(|_| !is_needed) {
            pool.put_back(states);
            self.materials = PageMaterials::default();
        }
        self.textures.states.iter().for_each(|it| it.write(start, &blanks(blades)));
    }

    pub fn remove(&mut self, chunk: ChunkKey, pool: &mut TexturePool) {
        if self.sections.len() == 1 {
            let PageTextures { blades, tints, soils, leans, states } =
                std::mem::take(self).textures;
            let all = [blades, tints, soils, leans, states].into_iter().flatten();
            return all.for_each(|it| pool.put_back(it));
        }
        self.drop_states(chunk, pool);
        let blades = self.section(chunk).map_or(0, |it| it.blades);
        self.replace(chunk, 0..blades, &Blades::default(), 0, pool);
        self.sections.retain(|it| it.chunk != chunk);
    }

    fn section(&mut self, chunk: ChunkKey) -> Option<&mut Section> {
        self.sections.iter_mut().find(|it| it.chunk == chunk)
    }

    fn len(&self) -> usize {
        self.sections.iter().map(|it| it.blades).sum()
    }

    fn room(&self) -> usize {
        self.sections.iter().map(|it| it.room).sum()
    }

    fn bytes(&self) -> usize {
        let PageTextures { blades, tints, soils, leans, states } = &self.textures;
        let textures = [blades, tints, soils, leans, states].into_iter().flatten();
        2 * textures.map(|it| it.bytes).sum::<usize>()
            + size_of::<Self>()
            + size_of_val(&*self.sections)
            + self.materials.bytes()
    }
}

/// A page keeps its number, and an empty one is used again.
#[derive(Default)]
pub(super) struct Pages(Vec<Page>);

impl Pages {
    /// Finds a page for a chunk that is on none, and returns its number.
    pub fn add(&mut self, chunk: ChunkKey, room: usize) -> usize {
        // Half as much again, so that a chunk that grows seldom has to move.
        let has_room = |it: &Page| {
            (1..CHUNKS_A_PAGE).contains(&it.sections.len())
                && it.room() + room + room / 2 <= BLADES_A_PAGE
        };
        let empty = || self.0.iter().position(|it| it.sections.is_empty());
        let number = self.0.iter().position(has_room).or_else(empty).unwrap_or(self.0.len());
        self.0.resize_with(self.0.len().max(number + 1), Page::default);
        self.0[number].sections.push(Section { chunk, blades: 0, room, has_states: false });
        number
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.0.iter().map(Page::bytes).sum()
    }
}

impl Index<usize> for Pages {
    type Output = Page;

    fn index(&self, number: usize) -> &Page {
        &self.0[number]
    }
}

impl IndexMut<usize> for Pages {
    fn index_mut(&mut self, number: usize) -> &mut Page {
        &mut self.0[number]
    }
}
