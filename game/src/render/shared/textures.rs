//! The textures that carry data to the shaders.

use super::clock::RenderClock;
use crate::settings::{WindKind, WindSettings};
use fyrox::{
    core::color_gradient::ColorGradient,
    resource::texture::{
        Texture, TextureKind, TextureMagnificationFilter, TextureMinificationFilter,
        TexturePixelKind, TextureResource, TextureWrapMode,
    },
};
use fyrox_grass_core::{
    actor::{Falloff, FALLOFF_STEPS},
    wind::{cellular_tile, smooth_tile, GUST_TILE_SIDE},
};
use std::sync::LazyLock;

/// The width of a page's textures.
pub(crate) const TEXELS_PER_ROW: usize = 128;
const RAMP_TEXELS: usize = 256;

static CELLULAR_GUSTS: LazyLock<TextureResource> = LazyLock::new(|| gusts(cellular_tile()));
static SMOOTH_GUSTS: LazyLock<TextureResource> = LazyLock::new(|| gusts(smooth_tile()));

/// A texture without mipmaps. Float ones are unfiltered, as the web requires.
pub(crate) fn data_texture(width: usize, pixel: TexturePixelKind, bytes: Vec<u8>) -> Texture {
    let height = bytes.len() / width / pixel.size_in_bytes().unwrap_or(1);
    let kind = TextureKind::Rectangle { width: width as u32, height: height as u32 };
    let mut texture = Texture::from_bytes(kind, pixel, bytes).expect("the bytes fill whole rows");
    texture.set_anisotropy_level(1.0);
    texture.set_minification_filter(TextureMinificationFilter::Linear);
    if pixel == TexturePixelKind::RGBA32F {
        texture.set_minification_filter(TextureMinificationFilter::Nearest);
        texture.set_magnification_filter(TextureMagnificationFilter::Nearest);
    }
    texture
}

fn gusts(bytes: Vec<u8>) -> TextureResource {
    TextureResource::new_embedded(data_texture(GUST_TILE_SIDE, TexturePixelKind::R8, bytes))
}

/// A gradient baked to a texture, cached until it changes.
#[derive(Default)]
pub(crate) struct BakedRamp(Option<(ColorGradient, TextureResource)>);

impl BakedRamp {
    /// `None` for a gradient without stops.
    pub fn of(&mut self, ramp: &ColorGradient) -> Option<TextureResource> {
        self.0.take_if(|(baked, _)| baked != ramp);
        let bake = || (ramp.clone(), ramp_texture(ramp));
        (!ramp.points().is_empty()).then(|| self.0.get_or_insert_with(bake).1.clone())
    }
}

/// A tile of value noise, whose largest features are a quarter of its side.
pub(crate) fn smooth_noise() -> TextureResource {
    SMOOTH_GUSTS.clone()
}

pub(crate) fn gusts_of(wind: &WindSettings) -> TextureResource {
    match wind.kind {
        WindKind::Cellular => CELLULAR_GUSTS.clone(),
        WindKind::Texture => {
            wind.textured.texture.clone_inner().filter(|it| it.is_ok()).unwrap_or_else(smooth_noise)
        }
    }
}

fn ramp_texture(ramp: &ColorGradient) -> TextureResource {
    let colors: Vec<_> =
        (0..RAMP_TEXELS).map(|at| ramp.get_color(at as f32 / (RAMP_TEXELS - 1) as f32)).collect();
    let mut texture =
        data_texture(RAMP_TEXELS, TexturePixelKind::RGBA8, bytemuck::cast_slice(&colors).to_vec());
    texture.set_s_wrap_mode(TextureWrapMode::ClampToEdge);
    TextureResource::new_embedded(texture)
}

/// The actors' falloff curves: a row for each, and in each texel the two ends of one straight piece.
#[derive(Default)]
pub(crate) struct FalloffTexture(Option<(Vec<Falloff>, TextureResource)>);

impl FalloffTexture {
    pub fn update(&mut self, curves: &[Falloff]) {
        self.0.take_if(|(baked, _)| baked != curves);
        if self.0.is_none() && !curves.is_empty() {
            let pieces = curves.iter().flat_map(|curve| curve.samples.windows(2));
            let texels: Vec<_> = pieces.map(|ends| [ends[0], ends[1], 0.0, 0.0]).collect();
            let bytes = bytemuck::cast_slice(&texels).to_vec();
            let rows = data_texture(FALLOFF_STEPS, TexturePixelKind::RGBA32F, bytes);
            self.0 = Some((curves.to_vec(), TextureResource::new_embedded(rows)));
        }
    }

    pub fn texture(&self) -> Option<&TextureResource> {
        self.0.as_ref().map(|(_, texture)| texture)
    }
}

/// One layer of a page.
pub(crate) struct DataTexture {
    pub resource: TextureResource,
    pixel: TexturePixelKind,
    pub bytes: usize,
}

/// Rounds up to a power of two or half way between two, and to a multiple of `least`, which is one.
fn rounded_size(size: usize, least: usize) -> usize {
    size.next_multiple_of((size.next_power_of_two() / 4).max(least))
}

/// Pages' textures waiting to be used again. The engine keeps a dropped texture on the GPU for a
/// minute, so without reuse a moving camera would pile them up.
#[derive(Default)]
pub(crate) struct TexturePool {
    /// Free textures and their release times, the oldest first.
    spare: Vec<(DataTexture, RenderClock)>,
    now: RenderClock,
}

impl TexturePool {
    const KEEP_SECONDS: f64 = 5.0;
    const MAX_BYTES: usize = 8 << 20;

    /// A texture of at least `bytes`, with arbitrary contents.
    pub(crate) fn take(&mut self, pixel: TexturePixelKind, bytes: usize) -> DataTexture {
        // Few sizes, so that a spare is likely to fit.
        let bytes = rounded_size(bytes.max(1), TEXELS_PER_ROW * pixel.size_in_bytes().unwrap_or(1));
        match self.spare.iter().rposition(|(spare, _)| (spare.pixel, spare.bytes) == (pixel, bytes))
        {
            Some(index) => self.spare.remove(index).0,
            None => {
                let resource = TextureResource::new_embedded(data_texture(
                    TEXELS_PER_ROW,
                    pixel,
                    vec![0; bytes],
                ));
                DataTexture { resource, pixel, bytes }
            }
        }
    }

    pub(crate) fn put_back(&mut self, texture: DataTexture) {
        self.spare.push((texture, self.now));
    }

    pub(crate) fn clear(&mut self) {
        self.spare.clear();
    }

    pub(crate) fn age(&mut self, now: RenderClock) {
        let mut bytes = self.bytes();
        self.now = now;
        self.spare.retain(|(spare, since)| {
            let is_kept =
                bytes <= Self::MAX_BYTES && !now.is_long_after(*since, Self::KEEP_SECONDS);
            bytes -= spare.bytes;
            is_kept
        });
    }

    /// CPU memory. The GPU holds as much.
    pub fn bytes(&self) -> usize {
        self.spare.iter().map(|(spare, _)| spare.bytes).sum()
    }
}
