//! Draws the near plants of all species in one pass, from one texture.

use super::{
    assets::ModelLibrary,
    crown::Crown,
    instance_texture::InstanceTexture,
    layout::Texel,
    materials::Bindings,
    shader::{Geometry, ModelShader},
    submit::{BatchKey, Submission, MESH_ORDER, TILED_ORDER},
};
use crate::settings::DebugView;
use std::ops::Range;

/// Some quads of one LOD of one plant.
pub(super) struct Shown {
    pub distance: f32,
    pub level: u32,
    /// The side of it that faces the camera, in turns.
    pub front: f32,
    /// Of its four texels.
    pub address: u32,
    /// In its page.
    pub quads: Range<u32>,
}

#[derive(PartialEq)]
pub(super) struct MeshBatchKey {
    /// A model and one of its sets of maps, or else the page's tiles.
    pub maps: Option<[usize; 2]>,
    pub meshlet_size: usize,
    pub shared: BatchKey,
}

/// It has the texels of species and of plants, and then meshlets, two to a texel: each is the address of its
/// plant, and of its first quad.
#[derive(Default)]
pub(super) struct MeshList {
    pub texels: Vec<Texel>,
    /// The near crowns of the present camera that give off particles.
    pub crowns: Vec<Crown>,
    keys: Vec<MeshBatchKey>,
    /// One for each key, and spare ones.
    batches: Vec<Vec<Shown>>,
    /// For cameras and for shadows. Unlit plants are drawn after the shadows, so those cannot be one.
    textures: [InstanceTexture; 2],
}

/// Appends the meshlets of some plants, and returns how many those are.
fn add_meshlets(texels: &mut Vec<Texel>, plants: &[Shown], size: usize) -> usize {
    let (first, shift) = (texels.len(), size.ilog2());
    let all: usize = plants.iter().map(|it| it.quads.len() >> shift).sum();
    texels.resize(first + all.div_ceil(2), [0.0; 4]);
    let mut meshlets = texels[first..].as_flattened_mut().as_chunks_mut().0.iter_mut();
    for plant in plants {
        let count = (plant.quads.len() >> shift) as i32;
        let front = (plant.front * count as f32) as i32 % count.max(1);
        // From the front round both sides to the back.
        for (turn, meshlet) in (0..count).zip(&mut meshlets) {
            let sector = front + if turn & 1 == 0 { turn / 2 } else { count - 1 - turn / 2 };
            let sector = if sector >= count { sector - count } else { sector };
            *meshlet = [plant.address as i32, plant.quads.start as i32 + (sector << shift)]
                .map(|it| it as f32);
        }
    }
    all
}

impl MeshList {
    /// The number of the batch with this key.
    pub fn batch(&mut self, key: MeshBatchKey) -> usize {
        self.keys.iter().position(|it| *it == key).unwrap_or_else(|| {
            self.keys.push(key);
            self.batches.resize_with(self.batches.len().max(self.keys.len()), Vec::new);
            self.keys.len() - 1
        })
    }

    #[inline]
    pub fn add(&mut self, batch: usize, shown: Shown) {
        self.batches[batch].push(shown);
    }

    /// Ends a pass. The engine draws it only after that.
    pub fn submit(&mut self, library: &mut ModelLibrary, is_shadow: bool, out: &mut Submission) {
        let texture = &mut self.textures[usize::from(is_shadow)];
        let is_by_level = out.frame.debug_view == DebugView::Detail;
        for (key, shown) in self.keys.drain(..).zip(&mut self.batches) {
            if is_by_level || !is_shadow {
                shown.sort_unstable_by_key(|it| {
                    (it.level * u32::from(is_by_level), it.distance.to_bits(), it.address)
                });
            }
            let page = &mut library.mesh_pages[key.shared.page];
            let maps = key.maps.map(|[model, set]| &library.models[model].sets[set]);
            let geometry = maps.map_or(Geometry::TiledMesh, Geometry::of);
            let shader = ModelShader {
                geometry,
                is_unlit: key.shared.is_unlit,
                has_climate: out.frame.climate.is_some(),
            };
            let size = key.meshlet_size;
            out.uniforms.meshlet_shift = size.ilog2() as f32;
            out.uniforms.atlas_size = page.size.map(|it| it as f32);
            let bindings = Bindings { shader, gusts: &out.gusts, plants: &texture.resource, maps };
            if let Some(material) = page.textures().map(|it| page.materials.get(it, bindings)) {
                for plants in shown.chunk_by(|a, b| !is_by_level || a.level == b.level) {
                    let first = self.texels.len();
                    out.push(
                        (material, &key.shared),
                        size * add_meshlets(&mut self.texels, plants, size),
                        |quad| first + quad / size / 2,
                        plants[0].level as usize,
                        if maps.is_some() { MESH_ORDER } else { TILED_ORDER },
                    );
                }
            }
            shown.clear();
        }
        if !self.texels.is_empty() {
            texture.write(&self.texels);
            self.texels.clear();
        }
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.texels.capacity() * size_of::<Texel>()
            + self.batches.iter().map(Vec::capacity).sum::<usize>() * size_of::<Shown>()
            + self.textures.iter().map(InstanceTexture::bytes).sum::<usize>()
    }
}
