//! RGBA pictures and their mipmaps.

use crate::math::{quick_round, Vec2, Vec3};

/// Its sides are powers of two, and its first row is the top.
#[derive(Clone, Debug, PartialEq)]
pub struct Bitmap {
    pub size: [usize; 2],
    pub pixels: Vec<[u8; 4]>,
}

impl Bitmap {
    /// The next mip, by a box filter. `None` once a side has one pixel.
    pub fn halved(&self) -> Option<Self> {
        let [width, height] = self.size;
        let mut pixels = Vec::with_capacity(self.pixels.len() / 4);
        for rows in self.pixels.chunks_exact(2 * width) {
            for (a, b) in rows[..width].chunks_exact(2).zip(rows[width..].chunks_exact(2)) {
                let sum =
                    |at: usize| [a[0], a[1], b[0], b[1]].map(|it| u16::from(it[at])).iter().sum();
                pixels.push([0, 1, 2, 3].map(sum).map(|it: u16| ((it + 2) / 4) as u8));
            }
        }
        (!pixels.is_empty()).then_some(Self { size: [width / 2, height / 2], pixels })
    }
}

#[inline]
pub fn pixel(color: Vec3, alpha: f32) -> [u8; 4] {
    [color.x, color.y, color.z, alpha].map(|it| quick_round(it * 255.0).clamp(0, 255) as u8)
}

/// The pixel of a normal map for a surface that tilts to the right and to the top by these slopes.
#[inline]
pub fn normal_pixel(tilt: Vec2) -> [u8; 4] {
    pixel((tilt.push(1.0) * (0.5 / (1.0 + tilt.norm_squared()).sqrt())).add_scalar(0.5), 1.0)
}
