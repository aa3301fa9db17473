//! A look's pictures as one small texture, which many models can share an atlas for. Its mips keep their
//! coverage under the alpha test: Castaño, "Computing Alpha Mipmaps", 2010.

use super::{
    look::PlantMaterial,
    picture::{bilinear, resampled, Picture, Rgba, MIP_SIDES, SIDE},
};
use fyrox::resource::texture::TextureWrapMode;
use std::sync::Arc;

/// The sides of a tile's mips. A smaller one has too few texels to keep a coverage.
pub(crate) const TILE_SIDES: [usize; 5] = [128, 64, 32, 16, 8];

/// The alpha cutoff of every tile.
const CUTOFF: f32 = 127.5;

/// The alpha that this share of some samples reach.
fn threshold(mut alphas: Vec<u8>, share: f32) -> f32 {
    if share == 0.0 {
        return 256.0;
    }
    let at = ((share * alphas.len() as f32) as usize).min(alphas.len() - 1);
    f32::from(*alphas.select_nth_unstable_by(at, |a, b| b.cmp(a)).1).max(1.0)
}

/// Colours are weighted by their alpha, and empty texels take `fill`, so that filtering adds no fringe.
fn halved(texels: &[Rgba], side: usize, fill: [u32; 3]) -> Vec<Rgba> {
    resampled([side; 2], side, |[x, y]| {
        let first = y as usize * 4 * side + x as usize * 2;
        let (mut sums, mut alpha) = (fill, 0);
        for step in [0, 1, 2 * side, 2 * side + 1] {
            let texel = texels[first + step];
            (0..3).for_each(|at| sums[at] += u32::from(texel[at]) * u32::from(texel[3]));
            alpha += u32::from(texel[3]);
        }
        let mean = |at: usize| (sums[at] / (alpha + 1)) as u8;
        [mean(0), mean(1), mean(2), ((alpha + 2) / 4) as u8]
    })
}

impl PlantMaterial {
    pub fn has_tile(&self) -> bool {
        self.alpha().is_some()
    }

    pub fn has_tile_of(&self, other: &Self) -> bool {
        let key = |it: &Self| [&it.picture, &it.opacity].map(|it| it.as_ref().map(Arc::as_ptr));
        key(self) == key(other) && self.maps.cutoff == other.maps.cutoff
    }

    /// Whether its tile has all the detail of its pictures.
    pub fn fits_tile(&self) -> bool {
        self.picture.iter().chain(&self.opacity).all(|it| it.side <= TILE_SIDES[0])
    }

    pub fn wraps(&self) -> [TextureWrapMode; 2] {
        self.alpha().map_or([TextureWrapMode::Repeat; 2], |it| it.0.wraps)
    }

    /// For each of [`MIP_SIDES`], the multiple of its alpha cutoff that keeps the coverage of its own texture.
    pub fn cutoff_scales(&self) -> [f32; MIP_SIDES.len()] {
        let scale = |(picture, channel): (&Picture, usize), mip: usize| {
            let alphas = picture.mips[mip].as_ref()?.iter().map(|it| it[channel]).collect();
            Some(threshold(alphas, self.coverage) / f32::from(self.maps.cutoff))
        };
        let alpha = self.alpha().filter(|_| self.is_cut_out);
        std::array::from_fn(|mip| alpha.and_then(|it| scale(it, mip)).unwrap_or(1.0))
    }

    /// Its mips, one after the other.
    pub fn tile(&self) -> Vec<Rgba> {
        let cutoff = f32::from(self.maps.cutoff);
        let recentred: [u8; 256] = std::array::from_fn(|alpha| match alpha as f32 {
            _ if cutoff == 0.0 => 255,
            alpha if alpha < cutoff => (alpha / cutoff * CUTOFF) as u8,
            alpha => 255 - ((255.0 - alpha) / (255.5 - cutoff) * CUTOFF) as u8,
        });
        let white = || vec![[255; 4]; SIDE * SIDE];
        let (mut texels, mut tile) =
            (self.picture.as_ref().map_or_else(white, |it| it.smoothed()), vec![]);
        if let Some((opacity, channel)) = self.alpha().filter(|_| self.opacity.is_some()) {
            texels.iter_mut().zip(opacity.smoothed()).for_each(|(own, it)| own[3] = it[channel]);
        }
        texels.iter_mut().for_each(|it| it[3] = recentred[usize::from(it[3])]);
        let sum = |at: usize| texels.iter().map(move |it| u32::from(it[at]) * u32::from(it[3]));
        let weight = texels.iter().map(|it| u32::from(it[3])).sum::<u32>().max(1);
        let fill = [0, 1, 2].map(|at| sum(at).sum::<u32>() / weight);
        for side in TILE_SIDES {
            texels = halved(&texels, side, fill);
            // The alpha test comes after filtering, so that is what is sampled.
            let filtered =
                |at| bilinear(at, |x, y| texels[y.min(side - 1) * side + x.min(side - 1)])[3];
            let gain = match self.is_cut_out {
                true => {
                    CUTOFF / (threshold(resampled([side; 2], 61, filtered), self.coverage) - 0.5)
                }
                false => 1.0,
            };
            tile.extend(texels.iter().map(|&[r, g, b, a]| [r, g, b, (f32::from(a) * gain) as u8]));
        }
        tile
    }
}
