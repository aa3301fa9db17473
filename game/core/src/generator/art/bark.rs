//! Bark that repeats both ways, from value noise and Worley's "A Cellular Texture Basis Function", 1996.
//!
//! It is nearly grey, and a design's colour multiplies it. Every number is chosen by eye.

use super::{
    super::design::BarkKind,
    bitmap::{normal_pixel, pixel, Bitmap},
    Painting,
};
use crate::{
    math::{lerp, quick_floor, smoothstep, Vec2, Vec3},
    noise::RandomBytes,
    task::yield_now,
};

/// At the default size of a pattern, a texel is about a pixel of a 1080p picture from 1 m.
const SIDE: usize = 512;

/// About a millisecond of painting.
const ROWS_PER_SLICE: usize = 16;

/// Random values on a grid of cells that covers the picture. Its sides are powers of two.
struct Grid {
    cells: [usize; 2],
    values: Vec<[f32; 3]>,
}

impl Grid {
    fn new(columns: usize, rows: usize) -> Self {
        let value = |at: usize| {
            let bytes = RandomBytes::new((at as u64) << 20 | (columns << 10 | rows) as u64);
            [0, 1, 2].map(|it| bytes.unit(it))
        };
        Self { cells: [columns, rows], values: (0..columns * rows).map(value).collect() }
    }

    #[inline(always)]
    fn value(&self, x: i32, y: i32) -> [f32; 3] {
        let [columns, rows] = self.cells;
        self.values[(y as usize & (rows - 1)) * columns + (x as usize & (columns - 1))]
    }

    #[inline(always)]
    fn cell(&self, at: Vec2) -> ([i32; 2], [f32; 2]) {
        let at = [at.x * self.cells[0] as f32, at.y * self.cells[1] as f32];
        let cell = at.map(quick_floor);
        (cell, [at[0] - cell[0] as f32, at[1] - cell[1] as f32])
    }

    /// From -0.5 to 0.5.
    #[inline(always)]
    fn noise(&self, at: Vec2) -> f32 {
        let ([x, y], within) = self.cell(at);
        let [u, v] = within.map(|t| t * t * (3.0 - 2.0 * t));
        let row = |y| lerp(self.value(x, y)[0], self.value(x + 1, y)[0], u);
        lerp(row(y), row(y + 1), v) - 0.5
    }

    /// How far a point is from the edge of its cell, in cells, and that cell's random value.
    #[inline(always)]
    fn worley(&self, at: Vec2) -> (f32, f32) {
        let (([x, y], [u, v]), mut nearest, mut second) = (self.cell(at), (9.0, 0.0), 9f32);
        for (dx, dy) in [-1, 0, 1].into_iter().flat_map(|dy| [(-1, dy), (0, dy), (1, dy)]) {
            let [a, b, value] = self.value(x + dx, y + dy);
            let (a, b) = (dx as f32 + 0.1 + 0.8 * a - u, dy as f32 + b - v);
            let squared = a * a + b * b;
            second = second.min(squared.max(nearest.0));
            nearest = if squared < nearest.0 { (squared, value) } else { nearest };
        }
        (second.sqrt() - nearest.0.sqrt(), nearest.1)
    }
}

/// From 1 at whole numbers to 0 half way between them.
fn ridge(at: f32) -> f32 {
    (2.0 * (at - quick_floor(at) as f32) - 1.0).abs()
}

/// A kind's colour and its height, in texels, at each point.
fn pattern(kind: BarkKind) -> impl Fn(Vec2) -> (Vec3, f32) + Send {
    let [broad, middle, fine, grain, streaks, dashes, ridges, plates] =
        [(4, 4), (16, 16), (64, 64), (256, 128), (64, 4), (16, 128), (16, 2), (16, 4)]
            .map(|(columns, rows)| Grid::new(columns, rows));
    let warm = |value: f32, warmth: f32| Vec3::new(1.0, 1.0 - 0.4 * warmth, 1.0 - warmth) * value;
    move |at| {
        let (blotch, lumps, specks, grit) =
            (broad.noise(at), middle.noise(at), fine.noise(at), grain.noise(at));
        let wavy = at + Vec2::new(0.03 * blotch + 0.022 * lumps + 0.007 * specks, 0.04 * specks);
        let rough = 0.14 * specks + 0.18 * grit;
        match kind {
            BarkKind::Furrowed => {
                let (edge, own) = ridges.worley(wavy);
                let crest = smoothstep(0.0, 0.5, edge + 0.15 * specks);
                let crack =
                    smoothstep(0.22, 0.42, dashes.noise(at + Vec2::y() * (own + 0.02 * lumps)));
                let value = lerp(0.45, 0.92, crest)
                    * (1.0 - 0.22 * crack)
                    * (1.0 + rough + 0.2 * blotch + 0.15 * (own - 0.5));
                (
                    warm(value, 0.16 * (1.0 - crest) + 0.1 * lumps),
                    11.0 * crest - 1.6 * crack + 2.5 * specks + 1.2 * grit,
                )
            }
            BarkKind::Plated => {
                let (edge, own) = plates.worley(wavy);
                let crest = smoothstep(0.0, 0.28, edge + 0.12 * specks + 0.15 * lumps + 0.04);
                let flakes = quick_floor(5.0 * (lumps + 0.35 * specks + own)) as f32 / 5.0 - own;
                let value =
                    lerp(0.42, 0.88, crest) * (1.0 + rough + 0.3 * flakes + 0.2 * (own - 0.5));
                (
                    warm(value, 0.1 + 0.08 * (own - 0.5) - 0.2 * flakes),
                    8.0 * crest + 6.0 * flakes + grit,
                )
            }
            BarkKind::Smooth => {
                let lichen = smoothstep(0.17, 0.22, 0.12 * blotch + 0.45 * lumps + 0.3 * specks);
                let lines = dashes.noise(at);
                let value = 0.85
                    + 0.06 * lichen
                    + 0.05 * blotch
                    + 0.07 * lines
                    + 0.1 * streaks.noise(wavy)
                    + 0.6 * rough;
                (warm(value, 0.06 - 0.06 * lichen), 3.0 * lumps + 0.7 * lines + 0.5 * grit)
            }
            BarkKind::Papery => {
                let lines = dashes.noise(at + Vec2::y() * (0.008 * lumps));
                let lenticel = smoothstep(0.33, 0.42, lines + 0.12 * grit);
                let scar = plates.noise(at.yx());
                let scar =
                    smoothstep(0.3, 0.38, 0.75 * scar + 0.3 * lumps + 0.3 * lines + 0.15 * specks);
                let value = (0.93 + 0.1 * blotch + 0.08 * lines + 0.2 * rough)
                    * (1.0 - 0.5 * lenticel)
                    * (1.0 - scar * (0.74 - rough));
                (
                    warm(value, 0.03 + 0.08 * lumps),
                    lenticel + lines + scar * (3.0 * grit + 3.0 * specks - 2.0),
                )
            }
            BarkKind::Fibrous => {
                let along = Vec2::new(at.x + 0.03 * blotch + 0.008 * lumps, at.y);
                let (strips, fibres) = (ridges.noise(along), streaks.noise(along));
                let threads = streaks.noise(Vec2::new(3.0 * along.x, 2.0 * at.y));
                let split = 1.0 - smoothstep(0.0, 0.07, (fibres + 0.6 * strips + 0.25).abs());
                let value = (0.78 + 0.25 * strips + 0.22 * fibres + 0.18 * threads + 0.4 * rough)
                    * (1.0 - 0.35 * split);
                (
                    warm(value, 0.06 - 0.15 * strips),
                    9.0 * strips + 4.0 * fibres + 1.5 * threads - 1.5 * split,
                )
            }
            BarkKind::Ringed => {
                let turns = 6.0 * at.y + 0.3 * blotch + 0.08 * lumps;
                let (scar, step) = (smoothstep(0.72, 0.95, ridge(turns)), ridge(turns + 0.25));
                let fibres = streaks.noise(Vec2::new(2.0 * at.x, 4.0 * at.y));
                let value = (0.76 + 0.14 * step + 0.2 * fibres + 0.15 * blotch + 0.6 * rough)
                    * (1.0 - 0.36 * scar);
                (warm(value, 0.04 + 0.1 * scar), 6.0 * step - 3.0 * scar + 2.0 * fibres + grit)
            }
            BarkKind::Jointed => {
                let (near, fibres) = (ridge(at.y), streaks.noise(at));
                let (band, line) = (smoothstep(0.86, 0.96, near), smoothstep(0.965, 0.985, near));
                let value = (0.8 + 0.1 * fibres + 0.1 * blotch + 0.2 * band) * (1.0 - 0.55 * line);
                (
                    Vec3::new(0.9 + 0.1 * band, 1.0, 0.8 + 0.2 * band) * value,
                    7.0 * band - 3.0 * line + 0.5 * fibres,
                )
            }
            BarkKind::Ribbed => {
                let rib = ridge(8.0 * at.x);
                let crest = 1.0 - (1.0 - rib) * (1.0 - rib);
                let (dx, dy) = (1.0 - rib, 0.4 * (1.0 - ridge(20.0 * at.y)));
                let away = (dx * dx + dy * dy).sqrt();
                let ray = smoothstep(0.7, 0.95, ridge(2.5 * dx / (dx + dy + 1e-4)));
                let spine = (1.0 - smoothstep(0.08, 0.15, away))
                    .max(ray * (1.0 - smoothstep(0.25, 0.5, away)));
                let skin = Vec3::new(0.56, 0.7, 0.52)
                    * (lerp(0.55, 1.0, crest) + 0.15 * blotch + 0.25 * rough);
                (skin.lerp(&Vec3::repeat(1.0), 0.85 * spine), 24.0 * crest + 1.5 * spine)
            }
        }
    }
}

pub async fn paint(kind: BarkKind) -> Painting {
    let (pattern, mut colors, mut heights) = (pattern(kind), Vec::new(), Vec::new());
    for y in 0..SIDE {
        for x in 0..SIDE {
            let (color, height) = pattern(Vec2::new(x as f32, y as f32) / SIDE as f32);
            colors.push(pixel(color, 1.0));
            heights.push(height);
        }
        if y % ROWS_PER_SLICE == 0 {
            yield_now().await;
        }
    }
    let height = |x: usize, y: usize| heights[y % SIDE * SIDE + x % SIDE];
    let normal = |at: usize| {
        let (x, y) = (at % SIDE + SIDE, at / SIDE + SIDE);
        let tilt =
            Vec2::new(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1));
        normal_pixel(tilt / 2.0)
    };
    let normals = Bitmap { size: [SIDE; 2], pixels: (0..SIDE * SIDE).map(normal).collect() };
    Painting { color: Bitmap { size: [SIDE; 2], pixels: colors }, normals: Some(normals) }
}
