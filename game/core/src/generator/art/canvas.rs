//! Paints blades, of which leaves, needles, petals and twigs are all made, with their normals.

use super::{
    super::controls::Rgb,
    bitmap::{normal_pixel, pixel, Bitmap},
    Painting,
};
use crate::{
    math::{lerp, quick_floor, Vec2, Vec3},
    task::YieldBudget,
};

/// The widths that an outline is sampled at.
const STEPS: usize = 128;

/// About a millisecond of painting.
const PIXELS_PER_SLICE: usize = 40_000;

/// A blade darkens what is under it by this much, out to this share of its width.
const SHADOW: f32 = 0.3;
const SHADOW_WIDTH: f32 = 0.5;

/// A blade's width along its length, from 0 to 1.
pub struct Outline {
    widths: [f32; STEPS + 1],
    /// How many side veins it has.
    veins: f32,
}

impl Outline {
    pub fn new(veins: f32, width: impl Fn(f32) -> f32) -> Self {
        Self { widths: std::array::from_fn(|it| width(it as f32 / STEPS as f32).max(0.0)), veins }
    }

    /// It is widest at a share of its length. `fullness` is 0.5 for round ends, and 1 for points.
    pub fn swelling(share: f32, widest: f32, fullness: f32) -> f32 {
        let t = libm::powf(share, libm::logf(0.5) / libm::logf(widest));
        libm::powf((4.0 * t * (1.0 - t)).max(0.0), fullness)
    }
}

#[derive(Clone, Copy)]
pub struct Blade<'a> {
    pub base: Vec2,
    /// From its base to its tip.
    pub span: Vec2,
    pub width: f32,
    pub outline: &'a Outline,
    /// How far its middle lies to its right, as a share of its length.
    pub bend: f32,
    pub color: Vec3,
    /// The slopes of its plane.
    pub tilt: Vec2,
    pub has_shadow: bool,
}

impl<'a> Blade<'a> {
    pub fn new(base: Vec2, span: Vec2, width: f32, outline: &'a Outline, color: Vec3) -> Self {
        Self {
            base,
            span,
            width,
            outline,
            bend: 0.0,
            color,
            tilt: Vec2::zeros(),
            has_shadow: false,
        }
    }
}

pub fn to_vector(Rgb(color): Rgb) -> Vec3 {
    Vec3::from(color.map(f32::from)) / 255.0
}

/// A vector turned clockwise by an angle in radians.
pub fn turned(vector: Vec2, angle: f32) -> Vec2 {
    let (sin, cos) = libm::sincosf(angle);
    Vec2::new(vector.x * cos + vector.y * sin, vector.y * cos - vector.x * sin)
}

/// A card one unit tall, with its origin at the middle of its bottom edge.
pub struct Canvas {
    size: [usize; 2],
    width: f32,
    /// Premultiplied by their alphas.
    texels: Vec<(Vec3, Vec2, f32)>,
    budget: YieldBudget,
}

impl Canvas {
    pub fn new(size: [usize; 2], width: f32) -> Self {
        let texels = vec![Default::default(); size[0] * size[1]];
        Self { size, width, texels, budget: YieldBudget::new(PIXELS_PER_SLICE) }
    }

    pub async fn paint(&mut self, blades: &[Blade<'_>]) {
        for blade in blades {
            let pixels = self.paint_blade(blade);
            self.budget.count(pixels + 50).await;
        }
    }

    /// Returns how many pixels it looked at.
    fn paint_blade(&mut self, blade: &Blade) -> usize {
        let [columns, rows] = self.size;
        let (step, length) = (
            Vec2::new(self.width / columns as f32, 1.0 / rows as f32),
            blade.span.norm().max(1e-6),
        );
        let along = blade.span / length;
        let across = Vec2::new(along.y, -along.x);
        let blur = across.component_mul(&step).norm();
        let half = (0.5 * blade.width).max(0.55 * blur);
        let shadow = if blade.has_shadow { SHADOW_WIDTH * half } else { 0.0 };
        let reach = half + blade.bend.abs() * length + shadow + blur;
        let (low, high) = (blade.span.y.min(0.0) - reach, blade.span.y.max(0.0) + reach);
        let row_at = |y: f32| (((1.0 - blade.base.y - y) * rows as f32) as usize).min(rows);
        let (veins, mut pixels) = (blade.outline.veins * f32::from(half > 4.0 * blur), 0);
        for row in row_at(high)..row_at(low) {
            let start = Vec2::new(0.5 * (step.x - self.width), 1.0 - (row as f32 + 0.5) * step.y)
                - blade.base;
            // The columns at which a coordinate of the blade is within a range.
            let within = |axis: Vec2, least: f32, most: f32| {
                let rate = (axis.x * step.x).abs().max(1e-9).copysign(axis.x);
                let [a, b] = [least, most].map(|it| (it - start.dot(&axis)) / rate);
                (a.min(b), a.max(b))
            };
            let (a, b) = (within(along, 0.0, length), within(across, -reach, reach));
            let (from, to) =
                ((a.0.max(b.0) + 1.0) as usize, ((a.1.min(b.1) + 1.0) as usize).min(columns));
            pixels += to.saturating_sub(from);
            for column in from..to {
                let at = start + Vec2::x() * (column as f32 * step.x);
                let share = (at.dot(&along) / length).clamp(0.0, 0.9999);
                let aside = at.dot(&across) - 4.0 * blade.bend * length * share * (1.0 - share);
                let (index, widths) = ((share * STEPS as f32) as usize, &blade.outline.widths);
                let edge = half
                    * lerp(widths[index], widths[index + 1], share * STEPS as f32 - index as f32);
                let (outside, texel) =
                    (aside.abs() - edge, &mut self.texels[row * columns + column]);
                if outside < shadow && blade.has_shadow {
                    texel.0 *=
                        1.0 - SHADOW * (1.0 - outside / shadow).min(1.0) * (4.0 * share).min(1.0);
                }
                let alpha = (0.5 - outside / blur).min(1.0);
                if alpha <= 0.0 {
                    continue;
                }
                // It is folded along its midrib, and curls down at its edges and its tip.
                let side = aside / half;
                let mut tilt =
                    across * (0.7 * side - 0.3 * side.signum()) + along * (0.7 * share - 0.35);
                let mut color = blade.color * (0.92 + 0.14 * share + 0.035 * side.signum());
                if veins > 0.0 {
                    let phase = veins * (share - 0.75 * aside.abs() / length) + 0.2 * side.signum();
                    let phase = phase - quick_floor(phase) as f32 - 0.5;
                    let rib = 1.0 - aside.abs() / (blur * 0.9 + 0.07 * half * (1.0 - share));
                    let vein = 1.0 - (0.5 - phase.abs()) * length / (veins * blur * 1.1);
                    let pale = rib.max(0.55 * vein).max(0.0);
                    color += Vec3::new(0.14, 0.15, 0.06) * pale;
                    tilt += along * (0.55 * phase);
                }
                texel.0 = texel.0.lerp(&color, alpha);
                texel.1 = texel.1.lerp(&(tilt + blade.tilt), alpha);
                texel.2 = lerp(texel.2, 1.0, alpha);
            }
        }
        pixels
    }

    /// Clear texels take the mean colour, so that filtering adds no fringe. Normals have half the size.
    pub async fn finish(mut self) -> Painting {
        let sum =
            self.texels.iter().fold((Vec3::zeros(), 1e-9), |sum, it| (sum.0 + it.0, sum.1 + it.2));
        let (clear, flat) = (pixel(sum.0 / sum.1, 0.0), normal_pixel(Vec2::zeros()));
        let (mut colors, mut normals) = (Vec::new(), Vec::new());
        for row in self.texels.chunks(self.size[0]) {
            for &(color, tilt, alpha) in row {
                colors.push(if alpha > 0.0 { pixel(color / alpha, alpha) } else { clear });
                normals.push(if alpha > 0.0 { normal_pixel(tilt) } else { flat });
            }
            self.budget.count(row.len()).await;
        }
        let normals = Bitmap { size: self.size, pixels: normals }.halved();
        Painting { color: Bitmap { size: self.size, pixels: colors }, normals }
    }
}
