//! The textures that tiles of far cover share. A page is one draw.

use super::{
    layout::{CoverUniforms, Layer, TileEntry, CELLS, COLORS_SIZE, PAGE_SIDE, PAGE_TILES, STEPS},
    tile::TileTexels,
};
use crate::render::shared::{data_texture, smooth_noise};
use fyrox::{
    graphics::ElementRange,
    material::{Material, MaterialResource},
    renderer::bundle::{RenderContext, SurfaceInstanceData},
    resource::texture::{TexturePixelKind, TextureResource},
    scene::mesh::{surface::SurfaceResource, RenderPath},
};
use slab::Slab;
use std::sync::{Arc, Weak};

/// A terrain's layers have the first orders. Cover on other ground comes after the engine's meshes.
const EARLY_ORDER: u64 = 400;
const LATE_ORDER: u64 = u64::MAX - 2;

/// A tile's place in the pages, which is free again once this is dropped.
pub(super) struct Slot {
    page: usize,
    pub index: usize,
}

pub(super) struct CoverPage {
    /// Whether its tiles lie on terrains.
    is_early: bool,
    layer: Layer,
    /// For the weather.
    marks: Option<TextureResource>,
    slots: [Weak<Slot>; PAGE_TILES],
    colors: TextureResource,
    heights: TextureResource,
    list: TextureResource,
    /// With the gusts that it binds.
    material: Option<(TextureResource, MaterialResource)>,
    /// Those of the present camera.
    entries: Vec<f32>,
}

fn blank([width, height]: [usize; 2], kind: TexturePixelKind) -> TextureResource {
    let bytes = vec![0; width * height * kind.size_in_bytes().unwrap_or(1)];
    TextureResource::new_embedded(data_texture(width, kind, bytes))
}

/// Copies the `count` rows of one tile. A texture is uploaded only if they differ.
fn write_tile(texture: &TextureResource, index: usize, rows: &[u8], count: usize) {
    let (width, mut texture) = (rows.len() / count, texture.data_ref());
    let starts = (index / PAGE_SIDE * count..).map(|y| (y * PAGE_SIDE + index % PAGE_SIDE) * width);
    let rows = rows.chunks(width).zip(starts);
    if rows.clone().any(|(row, start)| !texture.data()[start..].starts_with(row)) {
        let mut bytes = texture.modify();
        rows.for_each(|(row, start)| bytes.data_mut()[start..][..width].copy_from_slice(row));
    }
}

impl CoverPage {
    fn new(layer: Layer, is_early: bool) -> Self {
        Self {
            is_early,
            layer,
            marks: (layer == Layer::Weather)
                .then(|| blank([(STEPS + 1) * PAGE_SIDE; 2], TexturePixelKind::RGBA8)),
            slots: [const { Weak::new() }; PAGE_TILES],
            colors: blank(COLORS_SIZE.map(|it| it * PAGE_SIDE), TexturePixelKind::RGBA8),
            heights: blank([(CELLS + 1) * PAGE_SIDE; 2], TexturePixelKind::RGBA32F),
            list: blank([TileEntry::FLOATS / 4, PAGE_TILES], TexturePixelKind::RGBA32F),
            material: None,
            entries: Vec::new(),
        }
    }

    /// Draws its entries and forgets them. Returns their triangles.
    pub fn submit(
        &mut self,
        mesh: &SurfaceResource,
        gusts: &TextureResource,
        uniforms: &CoverUniforms,
        ctx: &mut RenderContext,
    ) -> usize {
        if self.entries.is_empty() {
            return 0;
        }
        let (bytes, mut list): (&[u8], _) =
            (bytemuck::cast_slice(&self.entries), self.list.data_ref());
        if !list.data().starts_with(bytes) {
            list.modify().data_mut()[..bytes.len()].copy_from_slice(bytes);
        }
        self.material.take_if(|it| it.0 != *gusts);
        let (_, material) = self.material.get_or_insert_with(|| {
            let mut material = Material::from_shader(self.layer.shader().clone());
            material.bind("grassTiles", self.list.clone());
            material.bind("grassHeights", self.heights.clone());
            material.bind("grassColors", self.colors.clone());
            match &self.marks {
                Some(marks) => material.bind("grassMarks", marks.clone()),
                None => material.bind("grassGusts", gusts.clone()),
            }
            material.bind("grassGrain", smooth_noise());
            (gusts.clone(), MaterialResource::new_embedded(material))
        });
        let count = self.entries.drain(..).len() / TileEntry::FLOATS * 2 * CELLS * CELLS;
        let mut instance = SurfaceInstanceData {
            element_range: ElementRange::Specific { offset: 0, count },
            ..Default::default()
        };
        CoverUniforms { is_early: self.is_early.into(), ..uniforms.clone() }
            .write(&mut instance.blend_shapes_weights);
        let order = if self.is_early { EARLY_ORDER } else { LATE_ORDER } + self.layer as u64;
        ctx.storage.push(mesh, material, RenderPath::Deferred, order, instance);
        count
    }
}

#[derive(Default)]
pub(super) struct CoverPages {
    pub all: Slab<CoverPage>,
    floats: Vec<f32>,
}

impl CoverPages {
    pub fn store(&mut self, texels: &TileTexels, layer: Layer, is_early: bool) -> Arc<Slot> {
        let free_in = |(page, own): (usize, &CoverPage)| {
            Some(Slot { page, index: own.slots.iter().position(|it| it.strong_count() == 0)? })
        };
        let free = self
            .all
            .iter()
            .filter(|it| (it.1.layer, it.1.is_early) == (layer, is_early))
            .find_map(free_in);
        let slot = Arc::new(free.unwrap_or_else(|| Slot {
            page: self.all.insert(CoverPage::new(layer, is_early)),
            index: 0,
        }));
        let page = &mut self.all[slot.page];
        page.slots[slot.index] = Arc::downgrade(&slot);
        write_tile(&page.colors, slot.index, texels.colors.as_flattened(), COLORS_SIZE[1]);
        write_tile(&page.heights, slot.index, bytemuck::cast_slice(&texels.heights), CELLS + 1);
        slot
    }

    pub fn write_marks(&mut self, slot: &Slot, marks: &[[u8; 4]]) {
        self.all[slot.page]
            .marks
            .iter()
            .for_each(|it| write_tile(it, slot.index, marks.as_flattened(), STEPS + 1));
    }

    pub fn list(&mut self, slot: &Slot, entry: &TileEntry) {
        self.floats.clear();
        entry.write(&mut self.floats);
        self.all[slot.page].entries.extend(&self.floats);
    }

    pub fn drop_empty(&mut self) {
        self.all.retain(|_, page| page.slots.iter().any(|it| it.strong_count() > 0));
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        let tile = |it: &CoverPage| {
            4 * COLORS_SIZE[0] * COLORS_SIZE[1]
                + 16 * (CELLS + 1).pow(2)
                + 4 * (STEPS + 1).pow(2) * usize::from(it.marks.is_some())
        };
        2 * PAGE_TILES * self.all.iter().map(|it| tile(it.1)).sum::<usize>()
    }
}
