//! A small copy of a model's colour texture, with its alpha, that the CPU can sample.

use fyrox::resource::texture::{
    Texture, TextureMagnificationFilter, TexturePixelKind, TextureWrapMode,
};
use fyrox_grass_core::{
    math::{quick_floor, Vec2},
    simd::f32x4,
};

/// Texels along a side. It is a power of two.
pub(super) const SIDE: usize = 256;

/// The sides of the mips whose coverage is sampled, and the samples along each.
pub(super) const MIP_SIDES: [usize; 4] = [512, 128, 32, 8];
const MIP_SAMPLES: usize = 47;

pub(super) type Rgba = [u8; 4];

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

/// `at` is in texels, from the corner.
#[inline(always)]
pub(super) fn bilinear(at: [f32; 2], texel: impl Fn(usize, usize) -> Rgba) -> Rgba {
    let (x, y) = ((at[0] - 0.5).max(0.0), (at[1] - 0.5).max(0.0));
    let (left, top) = (x as u32, y as u32);
    let corner = |x: u32, y: u32| {
        let [r, g, b, a] = texel(x as usize, y as usize);
        f32x4::new([r.into(), g.into(), b.into(), a.into()])
    };
    let lerp = |from: f32x4, to: f32x4, t: f32| from + (to - from) * t;
    let row = |y: u32| lerp(corner(left, y), corner(left + 1, y), x - left as f32);
    let mean = lerp(row(top), row(top + 1), y - top as f32) + 0.5;
    let [r, g, b, a] = mean.fast_trunc_int().to_array();
    [r as u8, g as u8, b as u8, a as u8]
}

/// Samples the centres of a grid of `side` by `side` cells over an image of this size, row by row.
#[inline(always)]
pub(super) fn resampled<T>(
    size: [usize; 2],
    side: usize,
    sample: impl Fn([f32; 2]) -> T,
) -> Vec<T> {
    let [xs, ys] = size.map(|size| {
        Vec::from_iter((0..side).map(|at| (at as f32 + 0.5) * size as f32 / side as f32))
    });
    let mut samples = Vec::with_capacity(side * side);
    ys.iter().for_each(|y| samples.extend(xs.iter().map(|x| sample([*x, *y]))));
    samples
}

pub(crate) struct Picture {
    texels: Vec<Rgba>,
    /// Samples of each of [`MIP_SIDES`], where that is coarser than the texture.
    pub(super) mips: [Option<Vec<Rgba>>; MIP_SIDES.len()],
    /// The texture's longer side, and whether it is filtered when magnified.
    pub(super) side: usize,
    is_smooth: bool,
    pub(super) wraps: [TextureWrapMode; 2],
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
        let bytes_at =
            |level| size_at(level).map(|n| n.div_ceil(cell)).iter().product::<usize>() * stride;

        // Point samples keep the share that thin stems have of a mip.
        let samples = |level: u32, side: usize| {
            let bytes = texture.data().get((0..level).map(bytes_at).sum()..)?;
            let bytes = bytes.get(..bytes_at(level)).filter(|it| !it.is_empty())?;
            let [width, height] = size_at(level);
            let (shift, columns) = (cell.ilog2(), width.div_ceil(cell));
            let texel = |x: usize, y: usize| {
                let (x, y) = (x.min(width - 1), y.min(height - 1));
                let first = ((y >> shift) * columns + (x >> shift)) * stride;
                read(&bytes[first..], (y & (cell - 1)) * cell + (x & (cell - 1)))
            };
            Some(resampled([width, height], side, |at| match level > 0 {
                true => bilinear(at, texel),
                false => texel(at[0] as u32 as usize, at[1] as u32 as usize),
            }))
        };
        let side = whole[0].max(whole[1]) as usize;
        let mips = MIP_SIDES.map(|mip| {
            let level = (side / mip).checked_ilog2()?.min(texture.mip_count().saturating_sub(1));
            samples(Some(level).filter(|it| *it > 0)?, MIP_SAMPLES)
        });
        let wraps = [texture.s_wrap_mode(), texture.t_wrap_mode()];
        let is_smooth = texture.magnification_filter() == TextureMagnificationFilter::Linear;
        Some(Self { texels: samples(0, SIDE)?, mips, side, is_smooth, wraps })
    }

    /// Its texels, filtered as the GPU would if the texture is smaller.
    pub(super) fn smoothed(&self) -> Vec<Rgba> {
        if !self.is_smooth || self.side > SIDE / 2 {
            return self.texels.clone();
        }
        let own = (0..=self.side).map(|at| ((2 * at + 1) * SIDE / (2 * self.side)).min(SIDE - 1));
        let own = Vec::from_iter(own);
        let texel = |x: usize, y: usize| self.texels[own[y] * SIDE + own[x]];
        resampled([self.side; 2], SIDE, |at| bilinear(at, texel))
    }

    pub fn checksum(&self) -> u32 {
        crc32fast::hash(self.texels.as_flattened())
            ^ (self.wraps[0] as u32)
            ^ (self.wraps[1] as u32) << 4
            ^ u32::from(self.is_smooth) << 7
            ^ (self.side as u32) << 8
            ^ (self.mips.iter().flatten().count() as u32) << 28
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

    #[inline(always)]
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
