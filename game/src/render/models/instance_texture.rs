//! The float textures that model shaders pull their vertices and instances from.

use super::layout::{Texel, TEXELS_PER_ROW};
use crate::render::shared::data_texture;
use fyrox::resource::texture::{Texture, TexturePixelKind, TextureResource};

/// A texture that is being written.
pub(super) struct Texels(Vec<u8>);

impl Texels {
    pub fn with_capacity(count: usize) -> Self {
        Self(Vec::with_capacity(count.next_multiple_of(TEXELS_PER_ROW) * size_of::<Texel>()))
    }

    pub fn count(&self) -> usize {
        self.0.len() / size_of::<Texel>()
    }

    #[inline]
    pub fn extend(&mut self, texels: &[Texel]) {
        self.0.extend_from_slice(bytemuck::cast_slice(texels));
    }

    /// Whole texels.
    pub fn extend_with_bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    /// Pads the last row.
    pub fn finish(mut self) -> Texture {
        self.0.resize(self.count().max(1).next_multiple_of(TEXELS_PER_ROW) * size_of::<Texel>(), 0);
        data_texture(TEXELS_PER_ROW, TexturePixelKind::RGBA32F, self.0)
    }
}

/// It shrinks after this many writes in a row that fill under a third of it. The engine keeps a replaced
/// texture for a minute, so that should be seldom.
const WRITES_TO_SHRINK: u32 = 1000;

/// One that is written in each pass. It stays one resource as it grows and shrinks, so that its materials last.
pub(crate) struct InstanceTexture {
    pub resource: TextureResource,
    capacity: usize,
    small_writes: u32,
}

impl Default for InstanceTexture {
    fn default() -> Self {
        let resource = TextureResource::new_embedded(Texels(Vec::new()).finish());
        Self { resource, capacity: TEXELS_PER_ROW, small_writes: 0 }
    }
}

impl InstanceTexture {
    pub fn write(&mut self, texels: &[Texel]) {
        let roomy = (texels.len() * 5 / 4).max(1).next_multiple_of(TEXELS_PER_ROW);
        self.small_writes = if 2 * roomy < self.capacity { self.small_writes + 1 } else { 0 };
        let mut texture = self.resource.data_ref();
        if texels.len() > self.capacity || self.small_writes > WRITES_TO_SHRINK {
            (*texture, self.capacity) =
                (Texels(vec![0; roomy * size_of::<Texel>()]).finish(), roomy);
        }
        texture.modify().data_mut()[..size_of_val(texels)]
            .copy_from_slice(bytemuck::cast_slice(texels));
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        2 * self.capacity * size_of::<Texel>()
    }
}
