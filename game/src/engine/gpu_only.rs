//! A texture whose pixels are dropped once the GPU has them. The engine would keep them for good.

use super::shader_check::context_number;
use fyrox::{
    core::sparse::AtomicIndex,
    resource::texture::{Texture, TextureKind, TexturePixelKind, TextureResource},
};

/// It must be bound in a draw between each change and the next [`sync`](Self::sync).
pub(crate) struct GpuOnlyTexture {
    pub resource: TextureResource,
    bytes: usize,
    has_pixels: bool,
    /// The graphics context that has it, and its index in the engine's cache.
    uploaded: Option<(u32, usize)>,
}

/// Puts `new` in the place of `old`. The engine knows a texture by its cache index, uploads it if its count of
/// modifications differs from the last one, and makes a new sampler if its other count does.
fn swap(old: &mut Texture, mut new: Texture, modifications: u64) {
    new.cache_index = old.cache_index.clone();
    while new.sampler_modifications_count() < old.sampler_modifications_count() {
        new.set_lod_bias(0.0);
    }
    while new.modifications_count() < modifications {
        new.modify();
    }
    *old = new;
}

impl GpuOnlyTexture {
    /// `texture` must not have been modified since it was made.
    pub fn new(texture: Texture) -> Self {
        Self {
            bytes: texture.data().len(),
            resource: TextureResource::new_embedded(texture),
            has_pixels: true,
            uploaded: None,
        }
    }

    /// Keeps its storage on the GPU, where a new texture would leave that behind for a minute. `texture` must
    /// have the sampler and the number of mips of the first.
    pub fn replace(&mut self, texture: Texture) {
        let mut own = self.resource.data_ref();
        let count = own.modifications_count() ^ u64::from(!self.has_pixels);
        (self.bytes, self.has_pixels) = (texture.data().len(), true);
        swap(&mut own, texture, count);
    }

    /// Drops the pixels if they have been uploaded. Returns false if the GPU has lost them since: after a
    /// minute unused, or with its context.
    pub fn sync(&mut self) -> bool {
        let mut own = self.resource.data_ref();
        let place = (context_number(), own.cache_index.get());
        if self.has_pixels && place.1 != AtomicIndex::UNASSIGNED_INDEX {
            let kind = TextureKind::Rectangle { width: 1, height: 1 };
            let stub = Texture::from_bytes(kind, TexturePixelKind::RGBA8, vec![0; 4]);
            let count = own.modifications_count();
            swap(&mut own, stub.expect("the bytes fill a pixel"), count);
            self.has_pixels = false;
            self.uploaded.get_or_insert(place);
        }
        self.uploaded.is_none_or(|it| it == place)
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}
