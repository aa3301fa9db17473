//! A texture whose pixels are dropped once the GPU has them. The engine would keep them for good.

use super::shader_check::context_number;
use fyrox::{
    core::sparse::AtomicIndex,
    resource::texture::{Texture, TextureKind, TexturePixelKind, TextureResource},
};

pub(crate) struct GpuOnlyTexture {
    pub resource: TextureResource,
    bytes: usize,
    /// The graphics context that has it, and its index in the engine's cache.
    uploaded: Option<(u32, usize)>,
}

impl GpuOnlyTexture {
    /// `texture` must not have been modified since it was made.
    pub fn new(texture: Texture) -> Self {
        Self {
            bytes: texture.data().len(),
            resource: TextureResource::new_embedded(texture),
            uploaded: None,
        }
    }

    /// Drops the pixels if they have been uploaded. Returns false if the GPU has lost them since: after a
    /// minute unused, or with its context.
    pub fn sync(&mut self) -> bool {
        let mut texture = self.resource.data_ref();
        let place = (context_number(), texture.cache_index.get());
        if self.uploaded.is_none() && place.1 != AtomicIndex::UNASSIGNED_INDEX {
            let kind = TextureKind::Rectangle { width: 1, height: 1 };
            let Some(mut stub) = Texture::from_bytes(kind, TexturePixelKind::RGBA8, vec![0; 4])
            else {
                return true;
            };
            // The engine knows a texture by this index, and makes a new sampler if this count differs.
            stub.cache_index = texture.cache_index.clone();
            while stub.sampler_modifications_count() < texture.sampler_modifications_count() {
                stub.set_lod_bias(0.0);
            }
            (*texture, self.uploaded) = (stub, Some(place));
        }
        self.uploaded.is_none_or(|it| it == place)
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
