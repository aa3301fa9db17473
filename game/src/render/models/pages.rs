//! The textures that hold a species' far plants. Small chunks share a page, so that the engine binds
//! one material for all their draws.

use crate::render::textures::{rounded_size, BladeTexture, TexturePool};
use fyrox::{
    material::{Material, MaterialResource},
    resource::texture::TexturePixelKind,
};
use std::ops::Range;

/// A plant's place and its look.
pub(super) type PlantTexels = [[f32; 4]; 2];

/// A changed texture is uploaded whole, so a larger chunk has a page to itself.
const PLANTS_A_PAGE: usize = 4096;
const MIN_SLOT: usize = 64;

/// Room for some plants on a page.
pub(super) struct Slot {
    page: usize,
    pub plants: Range<usize>,
}

struct Page {
    texture: BladeTexture,
    material: MaterialResource,
    /// Of the species' materials, when its own was copied from them.
    generation: Option<u64>,
    /// Its slots, in order.
    taken: Vec<Range<usize>>,
}

impl Page {
    fn new(texture: BladeTexture) -> Self {
        let material = MaterialResource::new_embedded(Material::default());
        Self { texture, material, generation: None, taken: Vec::new() }
    }

    /// The place among its slots and the first plant of a gap for this many.
    fn gap_for(&self, plants: usize) -> Option<(usize, usize)> {
        let starts = [0].into_iter().chain(self.taken.iter().map(|it| it.end));
        let ends = self.taken.iter().map(|it| it.start).chain([PLANTS_A_PAGE]);
        let mut gaps = starts.zip(ends).enumerate();
        gaps.find(|(_, (start, end))| start + plants <= *end).map(|(at, (start, _))| (at, start))
    }

    fn make_room(&mut self, plants: usize, pool: &mut TexturePool) {
        if self.texture.bytes < plants * size_of::<PlantTexels>() {
            pool.enlarge(&mut self.texture, 2 * plants);
            // Draws that have been handed over already must not read the one that was put back.
            self.bind_texture();
        }
    }

    fn bind_texture(&self) {
        self.material.data_ref().bind("grassPlants", self.texture.resource.clone());
    }
}

fn texture_for(plants: usize, pool: &mut TexturePool) -> BladeTexture {
    pool.take(TexturePixelKind::RGBA32F, 2 * plants)
}

/// A page keeps its number while it has any slot.
#[derive(Default)]
pub(super) struct FarPages(Vec<Option<Page>>);

impl FarPages {
    /// With room for at least this many.
    pub fn take(&mut self, plants: usize, pool: &mut TexturePool) -> Slot {
        // Some to spare, so that a chunk that grows seldom has to move.
        let room = rounded_size(plants, MIN_SLOT);
        let gap = |(page, it): (usize, &Option<Page>)| Some((page, it.as_ref()?.gap_for(room)?));
        let unused = || (self.0.iter().position(Option::is_none).unwrap_or(self.0.len()), (0, 0));
        let (page, (at, start)) = self.0.iter().enumerate().find_map(gap).unwrap_or_else(unused);
        self.0.resize_with(self.0.len().max(page + 1), || None);
        let own = self.0[page].get_or_insert_with(|| Page::new(texture_for(room, pool)));
        own.make_room(start + room, pool);
        own.taken.insert(at, start..start + room);
        Slot { page, plants: start..start + room }
    }

    pub fn put_back(&mut self, slot: Slot, pool: &mut TexturePool) {
        let is_emptied = |page: &mut Page| {
            page.taken.retain(|it| *it != slot.plants);
            page.taken.is_empty()
        };
        if let Some(page) = self.0[slot.page].take_if(is_emptied) {
            pool.put_back(page.texture);
        }
    }

    /// Hands a slot's texels to `read`.
    pub fn read<T>(&self, slot: &Slot, read: impl FnOnce(&[[u8; 32]]) -> T) -> T {
        let texture = self.page_of(slot).texture.resource.data_ref();
        read(&texture.data().as_chunks().0[slot.plants.clone()])
    }

    pub fn write(&self, slot: &Slot, first: usize, texels: &[PlantTexels]) {
        self.page_of(slot).texture.write(slot.plants.start + first, texels);
    }

    /// A copy of the species' material, whose generation is given, that reads a slot's page.
    pub fn material(
        &mut self,
        slot: &Slot,
        (of, generation): (&Material, u64),
    ) -> &MaterialResource {
        let page = self.0[slot.page].as_mut().expect("a slot keeps its page");
        if page.generation.replace(generation) != Some(generation) {
            *page.material.data_ref() = of.clone();
            page.bind_texture();
        }
        &page.material
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        self.0.iter().flatten().map(|it| 2 * it.texture.bytes).sum()
    }

    fn page_of(&self, slot: &Slot) -> &Page {
        self.0[slot.page].as_ref().expect("a slot keeps its page")
    }
}

#[cfg(test)]
mod tests {
    use super::{super::batch::QUADS_A_DRAW, *};
    use rand::{Rng, SeedableRng};

    #[test]
    fn slots_keep_their_plants_while_others_on_their_page_come_and_go() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(6);
        let (mut pages, mut pool) = (FarPages::default(), TexturePool::default());
        let (mut slots, mut most_on_a_page) = (Vec::<(Slot, Vec<PlantTexels>)>::new(), 0);
        for step in 0..300 {
            if slots.len() > random.gen_range(0..24) {
                let (gone, _) = slots.swap_remove(random.gen_range(0..slots.len()));
                pages.put_back(gone, &mut pool);
            } else {
                let plants = random.gen_range(1..=QUADS_A_DRAW >> (step % 8));
                let texels: Vec<_> =
                    (0..plants).map(|it| [[step as f32; 4], [it as f32; 4]]).collect();
                let slot = pages.take(plants, &mut pool);
                assert!(slot.plants.len() >= plants && slot.plants.end <= QUADS_A_DRAW);
                pages.write(&slot, 0, &texels);
                slots.push((slot, texels));
            }
            for (slot, texels) in &slots {
                assert!(pages.read(slot, |it| it.starts_with(bytemuck::cast_slice(texels))));
                most_on_a_page = most_on_a_page.max(pages.page_of(slot).taken.len());
            }
        }
        assert!(most_on_a_page > 4, "{most_on_a_page}");
        slots.into_iter().for_each(|it| pages.put_back(it.0, &mut pool));
        assert_eq!(pages.bytes(), 0);
    }
}
