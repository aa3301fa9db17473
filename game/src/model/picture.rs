//! A small copy of a model's colour texture, with its alpha, that the CPU can sample.

use fyrox::resource::texture::{Texture, TexturePixelKind, TextureWrapMode};
use fyrox_grass_core::math::{quick_floor, Vec2};

/// Texels along a side. It is a power of two.
const SIDE: usize = 256;

type Rgba = [u8; 4];

/// Reads one of the 16 pixels of a compressed block, or a plain pixel, from the start of the bytes.
type Read = fn(&[u8], usize) -> Rgba;

/// Decodes a BC1 (DXT1) pixel. `may_cut` allows the mode with three colours and transparency.
fn bc1_color(block: &[u8], pixel: usize, may_cut: bool) -> Rgba {
    let ends = [0, 2].map(|at| u16::from_le_bytes([block[at], block[at + 1]]));
    let code = usize::from(block[4 + pixel / 4] >> (pixel % 4 * 2) & 3);
    let has_holes = may_cut && ends[0] <= ends[1];
    let sixths = if has_holes { [0, 6, 3, 3] } else { [0, 6, 2, 4] }[code];
    let channel = |shift: u16, most: u32| {
        let [a, b] = ends.map(|end| u32::from(end >> shift) & most);
        ((a * (6 - sixths) + b * sixths) * 255 / (6 * most)) as u8
    };
    [channel(11, 31), channel(5, 63), channel(0, 31), if has_holes && code == 3 { 0 } else { 255 }]
}

fn with_alpha(block: &[u8], pixel: usize, alpha: u8) -> Rgba {
    let [r, g, b, _] = bc1_color(&block[8..], pixel, false);
    [r, g, b, alpha]
}

fn bc3_alpha(block: &[u8], pixel: usize) -> u8 {
    let codes = u64::from_le_bytes(std::array::from_fn(|at| block[at])) >> 16;
    let (a, b) = (u64::from(block[0]), u64::from(block[1]));
    (match (codes >> (3 * pixel) & 7, a > b) {
        (0, _) => a,
        (1, _) => b,
        (code, true) => (a * (8 - code) + b * (code - 1)) / 7,
        (6, false) => 0,
        (7, false) => 255,
        (code, false) => (a * (6 - code) + b * (code - 1)) / 5,
    }) as u8
}

pub(crate) struct Picture {
    texels: Vec<Rgba>,
    wraps: [TextureWrapMode; 2],
}

impl Picture {
    /// `None` for a kind of texture that cannot be read.
    pub fn of(texture: &Texture) -> Option<Self> {
        use TexturePixelKind::*;
        let (cell, stride, read): (usize, usize, Read) = match texture.pixel_kind() {
            Luminance8 => (1, 1, |at, _| [at[0], at[0], at[0], 255]),
            LuminanceAlpha8 => (1, 2, |at, _| [at[0], at[0], at[0], at[1]]),
            RGB8 | SRGB8 => (1, 3, |at, _| [at[0], at[1], at[2], 255]),
            RGBA8 | SRGBA8 => (1, 4, |at, _| [at[0], at[1], at[2], at[3]]),
            BGR8 => (1, 3, |at, _| [at[2], at[1], at[0], 255]),
            BGRA8 => (1, 4, |at, _| [at[2], at[1], at[0], at[3]]),
            RGB16 => (1, 6, |at, _| [at[1], at[3], at[5], 255]),
            RGBA16 => (1, 8, |at, _| [at[1], at[3], at[5], at[7]]),
            DXT1RGB => (4, 8, |at, pixel| bc1_color(at, pixel, false)),
            DXT1RGBA => (4, 8, |at, pixel| bc1_color(at, pixel, true)),
            DXT3RGBA => (4, 16, |at, pixel| {
                with_alpha(at, pixel, (at[pixel / 2] >> (pixel % 2 * 4) & 15) * 17)
            }),
            DXT5RGBA => (4, 16, |at, pixel| with_alpha(at, pixel, bc3_alpha(at, pixel))),
            _ => return None,
        };
        let whole: [u32; 2] = texture.kind().rectangle_size()?.into();
        let size_at = |level: u32| whole.map(|n| n as usize >> level);
        // One level finer than it needs, so that thin stems keep their share of the picture.
        let is_enough = |level: &u32| size_at(*level).iter().all(|n| *n >= 2 * SIDE);
        let level = (1..texture.mip_count().min(16)).take_while(is_enough).last().unwrap_or(0);
        let bytes_at =
            |level| size_at(level).map(|n| n.div_ceil(cell)).iter().product::<usize>() * stride;
        let bytes = texture.data().get((0..level).map(bytes_at).sum()..)?.get(..bytes_at(level))?;
        let [width, height] = size_at(level);
        let texel = |index: usize| {
            let x = (2 * (index % SIDE) + 1) * width / (2 * SIDE);
            let y = (2 * (index / SIDE) + 1) * height / (2 * SIDE);
            let first = (y / cell * width.div_ceil(cell) + x / cell) * stride;
            read(&bytes[first..], y % cell * cell + x % cell)
        };
        let wraps = [texture.s_wrap_mode(), texture.t_wrap_mode()];
        (!bytes.is_empty()).then(|| Self { texels: (0..SIDE * SIDE).map(texel).collect(), wraps })
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(self.texels.as_flattened())
            ^ (self.wraps[0] as u32)
            ^ (self.wraps[1] as u32) << 4
    }

    /// The share of texels that have at least `cutoff` in a channel.
    pub fn coverage(&self, channel: usize, cutoff: u8) -> f32 {
        self.texels.iter().filter(|it| it[channel] >= cutoff).count() as f32
            / self.texels.len() as f32
    }

    /// Whether it has the blue of a normal map, or only two channels. An atlas may be mostly empty.
    pub fn is_normal_map(&self) -> bool {
        let is_normal =
            |it: &&Rgba| it[2] > it[0].min(it[1]).saturating_add(30) || it[2] == 0 && it[0] > 0;
        self.texels.iter().filter(is_normal).count() > self.texels.len() / 50
    }

    #[inline]
    pub fn at(&self, uv: Vec2) -> Rgba {
        const LAST: i32 = SIDE as i32 - 1;
        let along = |axis: usize| {
            let texel = quick_floor(uv[axis] * SIDE as f32);
            (match self.wraps[axis] {
                TextureWrapMode::Repeat => texel & LAST,
                TextureWrapMode::MirroredRepeat => {
                    (texel & (2 * LAST + 1)).min(!texel & (2 * LAST + 1))
                }
                _ => texel.clamp(0, LAST),
            }) as usize
        };
        self.texels[along(1) * SIDE + along(0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::resource::texture::{CompressionOptions, TextureImportOptions};

    #[test]
    fn a_compressed_texture_reads_as_the_plain_one_does() {
        let png = include_bytes!("../../assets/plants/fern.png");
        let [plain, packed] =
            [CompressionOptions::NoCompression, CompressionOptions::Quality].map(|how| {
                let options = TextureImportOptions::default().with_compression(how);
                Picture::of(&Texture::load_from_memory(png, options).unwrap()).unwrap()
            });
        let apart = |(a, b): (&u8, &u8)| f32::from(a.abs_diff(*b));
        let pairs = plain.texels.as_flattened().iter().zip(packed.texels.as_flattened());
        let error = pairs.map(apart).sum::<f32>() / (4 * SIDE * SIDE) as f32;
        assert!(error > 0.0 && error < 5.0, "{error}");
        assert!((0.1..0.6).contains(&plain.coverage(3, 128)));
    }
}
