//! The float textures that model shaders pull their vertices and instances from.

use super::layout::{Texel, TEXELS_PER_ROW};
use crate::render::shared::data_texture;
use fyrox::resource::texture::{Texture, TexturePixelKind, TextureResource};

/// Pads the last row.
pub(super) fn texture_of(mut bytes: Vec<u8>) -> Texture {
    bytes.resize(bytes.len().max(1).next_multiple_of(TEXELS_PER_ROW * size_of::<Texel>()), 0);
    data_texture(TEXELS_PER_ROW, TexturePixelKind::RGBA32F, bytes)
}

/// It stays one resource as it grows and shrinks, so that its materials last.
pub(super) struct InstanceTexture {
    pub resource: TextureResource,
    capacity: usize,
    /// The writes in a row that have filled under a third of it.
    small_writes: u32,
}

impl Default for InstanceTexture {
    fn default() -> Self {
        let resource = TextureResource::new_embedded(texture_of(Vec::new()));
        Self { resource, capacity: TEXELS_PER_ROW, small_writes: 0 }
    }
}

impl InstanceTexture {
    /// Lets `write` fill its first texels. It shrinks after `patience` small writes. The engine keeps a
    /// replaced texture for a minute, so that should be seldom.
    pub fn write(&mut self, texels: usize, patience: u32, write: impl FnOnce(&mut [[u8; 16]])) {
        let roomy = (texels + texels / 4).max(1).next_multiple_of(TEXELS_PER_ROW);
        self.small_writes = if 2 * roomy < self.capacity { self.small_writes + 1 } else { 0 };
        let mut texture = self.resource.data_ref();
        if texels > self.capacity || self.small_writes > patience {
            (*texture, self.capacity) = (texture_of(vec![0; roomy * size_of::<Texel>()]), roomy);
        }
        write(&mut texture.modify().data_mut().as_chunks_mut().0[..texels]);
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        2 * self.capacity * size_of::<Texel>()
    }
}
