//! A model's impostors: deflated on the CPU, and on the GPU as sharp as their size on screen calls for.

use crate::{
    engine::{with_mips, GpuOnlyTexture},
    model::{AtlasLayout, Layer},
};
use flate2::{read::DeflateDecoder, write::DeflateEncoder, Compression};
use fyrox::resource::texture::{TextureImportOptions, TextureResource, TextureWrapMode};
use fyrox_grass_core::{job::Job, task::yield_now};
use std::{
    io::{Read, Write},
    sync::Arc,
};

/// A frame's side, in pixels: at first, and at most.
pub(super) const ROUGH_SIDE: usize = 16;
pub(super) const FULL_SIDE: usize = 64;

/// About a millisecond of deflating or inflating.
const BYTES_PER_SLICE: usize = 128 << 10;

pub(super) async fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
    for slice in bytes.chunks(BYTES_PER_SLICE) {
        encoder.write_all(slice).expect("a vector takes any bytes");
        yield_now().await;
    }
    let mut deflated = encoder.finish().expect("a vector takes any bytes");
    deflated.shrink_to_fit();
    deflated
}

/// Appends exactly `count` bytes, or fails.
pub(super) async fn inflate(deflated: &[u8], count: usize, bytes: &mut Vec<u8>) -> Option<()> {
    let (mut decoder, first) = (DeflateDecoder::new(deflated), bytes.len());
    bytes.resize(first + count, 0);
    for slice in bytes[first..].chunks_mut(BYTES_PER_SLICE) {
        decoder.read_exact(slice).ok()?;
        yield_now().await;
    }
    Some(())
}

pub(super) struct DeflatedAtlas {
    pub layout: AtlasLayout,
    pub side: usize,
    /// The mips of each [`Layer`], largest first.
    pub mips: [Vec<Vec<u8>>; 2],
}

impl DeflatedAtlas {
    pub fn bytes(&self) -> usize {
        self.mips.iter().flatten().map(Vec::len).sum()
    }

    async fn texture(&self, layer: Layer, side: usize) -> Option<GpuOnlyTexture> {
        let (sides, all): (Vec<_>, _) = (layer.sides(side).collect(), &self.mips[layer as usize]);
        let bytes_of = |side: usize| 4 * self.layout.size(side).iter().product::<usize>();
        let mut pixels = Vec::with_capacity(sides.iter().map(|it| bytes_of(*it)).sum());
        for (mip, side) in all[all.len().checked_sub(sides.len())?..].iter().zip(&sides) {
            inflate(mip, bytes_of(*side), &mut pixels).await?;
        }
        let options = TextureImportOptions::default()
            .with_anisotropy(1.0)
            .with_s_wrap_mode(TextureWrapMode::ClampToEdge)
            .with_t_wrap_mode(TextureWrapMode::ClampToEdge);
        let size = self.layout.size(sides[0]).map(|it| it as u32);
        with_mips(size, sides.len() as u32, &pixels, options).map(GpuOnlyTexture::new)
    }
}

/// What impostors are drawn with.
#[derive(Clone, PartialEq)]
pub(super) struct Impostors {
    /// One for each [`Layer`].
    pub textures: [TextureResource; 2],
    pub side: usize,
}

/// An atlas's address, and a side of its frames.
type Mips = (usize, usize);

/// The mips of an atlas that are on the GPU, and those on their way there.
#[derive(Default)]
pub(super) struct Residency {
    shown: Option<(Mips, [GpuOnlyTexture; 2])>,
    next: Option<(Mips, Job<Option<[GpuOnlyTexture; 2]>>)>,
}

impl Residency {
    /// Moves toward the mips from `side` down.
    pub fn sync(&mut self, atlas: &Arc<DeflatedAtlas>, side: usize) {
        let wanted = (Arc::as_ptr(atlas).addr(), side.clamp(ROUGH_SIDE, atlas.side));
        self.shown.take_if(|(_, textures)| !textures.iter_mut().all(GpuOnlyTexture::sync));
        if let Some((mips, textures)) =
            self.next.as_ref().and_then(|(mips, job)| Some((*mips, job.take()?)))
        {
            (self.shown, self.next) = (textures.map(|it| (mips, it)), None);
        }
        if self.shown.as_ref().is_some_and(|it| it.0 == wanted) {
            self.next = None;
        } else if self.next.as_ref().is_none_or(|it| it.0 != wanted) {
            let atlas = atlas.clone();
            let textures = async move {
                Some([
                    atlas.texture(Layer::Color, wanted.1).await?,
                    atlas.texture(Layer::Form, wanted.1).await?,
                ])
            };
            self.next = Some((wanted, Job::start(0, textures)));
        }
    }

    pub fn job(&self) -> Option<&Job<impl Send + 'static>> {
        self.next.as_ref().map(|it| &it.1)
    }

    pub fn impostors(&self) -> Option<Impostors> {
        let ((_, side), textures) = self.shown.as_ref()?;
        Some(Impostors { textures: textures.each_ref().map(|it| it.resource.clone()), side: *side })
    }

    pub fn bytes(&self) -> usize {
        self.shown.iter().flat_map(|it| &it.1).map(GpuOnlyTexture::bytes).sum()
    }
}
