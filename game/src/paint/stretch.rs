//! Stretches an image over a field a tile at a time, since all of it may be a gigabyte.

use std::ops::Range;

pub(super) struct Bitmap {
    pub size: [u32; 2],
    pub channels: usize,
    pub bytes: Vec<u8>,
}

/// The two pixels that a texel lies between, and the second's weight out of 256.
fn between(texel: i32, side: u32, pixels: u32) -> ([usize; 2], u16) {
    let at = ((f64::from(texel) + 0.5) * f64::from(pixels) / f64::from(side) - 0.5).max(0.0);
    (
        [at as u32, at as u32 + 1].map(|it| it.min(pixels - 1) as usize),
        (at.fract() * 256.0 + 0.5) as u16,
    )
}

fn blend(a: u8, b: u8, weight: u16) -> u8 {
    ((u16::from(a) * (256 - weight) + u16::from(b) * weight + 128) >> 8) as u8
}

impl Bitmap {
    /// Writes these of the texels that it would have at `side` across to the starts of `output`'s rows.
    pub fn stretch<'a>(
        &self,
        side: u32,
        columns: Range<i32>,
        rows: Range<i32>,
        output: impl Iterator<Item = &'a mut [u8]>,
    ) {
        let channels = self.channels;
        let of_column = |column| {
            let (pixels, weight) = between(column, side, self.size[0]);
            (0..channels).map(move |channel| (pixels.map(|it| it * channels + channel), weight))
        };
        let columns: Vec<_> = columns.flat_map(of_column).collect();
        let widened = |row: usize| -> Vec<u8> {
            let bytes = &self.bytes[row * self.size[0] as usize * channels..];
            columns.iter().map(|([a, b], weight)| blend(bytes[*a], bytes[*b], *weight)).collect()
        };
        let (mut held, mut upper, mut lower) = ([usize::MAX; 2], Vec::new(), Vec::new());
        for (row, output) in rows.zip(output) {
            let (wanted, weight) = between(row, side, self.size[1]);
            if wanted != held {
                upper = if wanted[0] == held[1] { lower } else { widened(wanted[0]) };
                (lower, held) = (widened(wanted[1]), wanted);
            }
            for (texel, (a, b)) in output.iter_mut().zip(upper.iter().zip(&lower)) {
                *texel = blend(*a, *b, weight);
            }
        }
    }
}
