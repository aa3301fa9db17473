//! A small mipmapped copy of a texture, for sampling on the CPU.

use fyrox::resource::texture::{Texture, TexturePixelKind, TextureWrapMode};
use fyrox_grass_core::math::{Vec2, Vec3};

/// Gives the colour of the pixel or compressed block that the bytes start with.
type ReadColor = fn(&[u8]) -> Vec3;

/// The pixels of one of a texture's levels, or its blocks of 4 × 4.
struct Cells<'a> {
    bytes: &'a [u8],
    size: [usize; 2],
    stride: usize,
    read: ReadColor,
}

fn pixel(at: &[u8]) -> Vec3 {
    Vec3::new(at[0].into(), at[1].into(), at[2].into())
}

/// The high bytes of 16-bit channels.
fn pixel_16_bit(at: &[u8]) -> Vec3 {
    pixel(&[at[1], at[3], at[5]])
}

/// The mean of a BC1 (DXT1) block: two RGB565 endpoints, and 2-bit indices.
fn block(at: &[u8]) -> Vec3 {
    let [first, second] = [0, 2].map(|end| {
        let color = u16::from_le_bytes([at[end], at[end + 1]]);
        let channel =
            |shift: u16, most: u16| f32::from(color >> shift & most) * 255.0 / f32::from(most);
        Vec3::new(channel(11, 31), channel(5, 63), channel(0, 31))
    });
    let steps =
        (0..16).map(|pixel| [0u8, 3, 1, 2][usize::from(at[4 + pixel / 4] >> (pixel % 4 * 2) & 3)]);
    first.lerp(&second, f32::from(steps.sum::<u8>()) / 48.0)
}

impl<'a> Cells<'a> {
    /// The smallest mip level at least `wanted` cells across.
    fn of(texture: &'a Texture, wanted: usize) -> Option<Self> {
        use TexturePixelKind::*;
        let (side, stride, read): (usize, usize, ReadColor) = match texture.pixel_kind() {
            RGB8 | SRGB8 => (1, 3, pixel),
            RGBA8 | SRGBA8 => (1, 4, pixel),
            BGR8 => (1, 3, |at| pixel(at).zyx()),
            BGRA8 => (1, 4, |at| pixel(at).zyx()),
            Luminance8 => (1, 1, |at| Vec3::repeat(at[0].into())),
            LuminanceAlpha8 => (1, 2, |at| Vec3::repeat(at[0].into())),
            Luminance16 => (1, 2, |at| Vec3::repeat(at[1].into())),
            LuminanceAlpha16 => (1, 4, |at| Vec3::repeat(at[1].into())),
            RGB16 => (1, 6, pixel_16_bit),
            RGBA16 => (1, 8, pixel_16_bit),
            DXT1RGB | DXT1RGBA => (4, 8, block),
            DXT3RGBA | DXT5RGBA => (4, 16, |at| block(&at[8..])),
            _ => return None,
        };
        let pixels: [u32; 2] = texture.kind().rectangle_size()?.into();
        let size_at = |level: u32| pixels.map(|n| (n as usize >> level).div_ceil(side));
        let is_enough = |level: &u32| size_at(*level).iter().all(|n| *n >= wanted);
        let level = (1..texture.mip_count().min(16)).take_while(is_enough).last().unwrap_or(0);
        let bytes_at = |level| size_at(level).iter().product::<usize>() * stride;
        let bytes = texture.data().get((0..level).map(bytes_at).sum()..)?.get(..bytes_at(level))?;
        (!bytes.is_empty()).then_some(Self { bytes, size: size_at(level), stride, read })
    }

    /// Box-filters to `side` × `side` texels, with four taps each.
    fn resampled(&self, side: usize) -> Vec<[u8; 3]> {
        let tap = |texel: usize, corner: usize| {
            let quarters = [
                4 * (texel % side) + 1 + 2 * (corner % 2),
                4 * (texel / side) + 1 + 2 * (corner / 2),
            ];
            let [x, y] = [0, 1].map(|axis| quarters[axis] * self.size[axis] / (4 * side));
            (self.read)(&self.bytes[(y * self.size[0] + x) * self.stride..])
        };
        let mean = |texel| (0..4).map(|corner| tap(texel, corner)).sum::<Vec3>() / 4.0;
        (0..side * side).map(|texel| mean(texel).map(|it| (it + 0.5) as u8).into()).collect()
    }
}

/// In sRGB, from 0 to 1. `None` for a texture that cannot be read.
pub(crate) fn average_color(texture: &Texture) -> Option<Vec3> {
    let texels = Cells::of(texture, 16)?.resampled(16);
    Some(texels.iter().map(|texel| pixel(texel)).sum::<Vec3>() / (255.0 * texels.len() as f32))
}

pub(crate) struct ColorMap {
    /// Square mip levels, from 1 × 1 up.
    levels: Vec<Vec<[u8; 3]>>,
    wraps: [TextureWrapMode; 2],
}

impl ColorMap {
    /// `most` limits the side, and is a power of two.
    pub fn of(texture: &Texture, most: usize) -> Option<Self> {
        let cells = Cells::of(texture, most)?;
        let mut side = cells.size[0].max(cells.size[1]).next_power_of_two().min(most);
        let mut levels = vec![cells.resampled(side)];
        while side > 1 {
            let finer =
                Cells { bytes: levels[0].as_flattened(), size: [side; 2], stride: 3, read: pixel };
            side /= 2;
            let coarser = finer.resampled(side);
            levels.insert(0, coarser);
        }
        Some(Self { levels, wraps: [texture.s_wrap_mode(), texture.t_wrap_mode()] })
    }

    pub fn average(&self) -> Vec3 {
        pixel(&self.levels[0][0]) / 255.0
    }

    /// Bilinear sample of the mip level whose texels are about `width` wide in UV.
    pub fn sample(&self, uv: Vec2, width: f32) -> Vec3 {
        let level = (((1.0 / width) as usize).max(1).ilog2() as usize).min(self.levels.len() - 1);
        let (side, texels) = (1i64 << level, &self.levels[level]);
        let [(left, right, across), (top, bottom, down)] = [0, 1].map(|axis| {
            let at = (uv[axis] * side as f32 - 0.5).clamp(-1e9, 1e9);
            let wrap = |texel: i64| match self.wraps[axis] {
                TextureWrapMode::Repeat => texel & (side - 1),
                TextureWrapMode::MirroredRepeat => {
                    (texel & (2 * side - 1)).min(!texel & (2 * side - 1))
                }
                _ => texel.clamp(0, side - 1),
            };
            let first = at as i64 - i64::from(at < 0.0);
            (wrap(first), wrap(first + 1), at - first as f32)
        });
        let texel = |x: i64, y: i64| pixel(&texels[(y * side + x) as usize]);
        let row = |y| texel(left, y).lerp(&texel(right, y), across);
        row(top).lerp(&row(bottom), down) / 255.0
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| 3 * level.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox::resource::texture::TextureKind;

    #[test]
    fn grey_and_16_bit_pictures_give_their_colour() {
        use TexturePixelKind::*;
        for (kind, texel, color) in [
            (Luminance8, &[51u8][..], [51u8; 3]),
            (LuminanceAlpha8, &[51, 255], [51; 3]),
            (Luminance16, &[9, 51], [51; 3]),
            (LuminanceAlpha16, &[9, 51, 255, 255], [51; 3]),
            (RGB16, &[9, 200, 9, 100, 9, 50], [200, 100, 50]),
            (RGBA16, &[9, 200, 9, 100, 9, 50, 255, 255], [200, 100, 50]),
        ] {
            let size = TextureKind::Rectangle { width: 4, height: 4 };
            let texture = Texture::from_bytes(size, kind, texel.repeat(16)).unwrap();
            assert_eq!(
                ColorMap::of(&texture, 256).unwrap().average(),
                pixel(&color) / 255.0,
                "{kind:?}"
            );
        }
    }
}
