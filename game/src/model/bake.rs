//! Draws a model's impostors with a small software rasteriser, which needs no GPU and can yield.
//!
//! Each variant is seen from a grid of directions, and each frame is fitted to the cylinder round
//! it, so that one point of the picture is about the same part of the plant in neighbouring frames.
//! `shaders/model/impostor_fragment.glsl` reads them.

use super::{look::PlantMaterial, mesh::Mesh};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    task::yield_now,
};
use std::f32::consts::TAU;

/// The view grid. Elevations run from horizon to zenith in even steps of the sine.
pub(crate) const AZIMUTHS: usize = 8;
pub(crate) const ELEVATIONS: usize = 4;

/// A frame is this much wider than its plant, so that filtering does not reach the next.
pub(crate) const FRAME_MARGIN: f32 = 1.08;

/// How far a leaf's normal turns outward from its crown.
pub(crate) const ROUNDING: f32 = 0.45;

/// The smallest frame among the mip levels, in pixels.
const MIN_SIDE: usize = 6;

/// About half a millisecond of drawing, in pixels.
const PIXELS_PER_SLICE: usize = 30_000;

/// One block of frames per variant: colours, and beside them normals, leaf flags and depths.
pub(crate) struct Atlas {
    /// The grid of blocks.
    pub columns: usize,
    pub rows: usize,
    /// Mip 0's size, in pixels.
    pub size: [usize; 2],
    pub mips: Vec<Vec<[u8; 4]>>,
}

/// RGB, view-space normal X and Y, leaf flag, nearness and coverage, premultiplied by coverage.
type Sample = [f32; 8];

struct View {
    /// Right, up and toward the eye.
    axes: [Vec3; 3],
    /// The frame's half extents.
    extents: Vec3,
}

impl View {
    fn new(azimuth: usize, elevation: usize, radius: f32) -> Self {
        let (sin, cos) = (azimuth as f32 / AZIMUTHS as f32 * TAU).sin_cos();
        let rise = elevation as f32 / (ELEVATIONS - 1) as f32;
        let run = (1.0 - rise * rise).sqrt();
        let (right, toward) = (Vec3::new(cos, 0.0, -sin), Vec3::new(sin * run, rise, cos * run));
        let extents =
            Vec3::new(radius, 0.5 * run + radius * rise, radius.hypot(0.5)) * FRAME_MARGIN;
        Self { axes: [right, toward.cross(&right), toward], extents }
    }

    fn turned(&self, vector: Vec3) -> Vec3 {
        self.axes.map(|axis| axis.dot(&vector)).into()
    }
}

async fn draw_frame(mesh: &Mesh, looks: &[PlantMaterial], view: &View, side: usize) -> Vec<Sample> {
    let place = |at: Vec3| {
        let unit =
            view.turned(at - Vec3::y() * 0.5).component_div(&view.extents).add_scalar(1.0) / 2.0;
        Vec3::new(unit.x * side as f32 - 0.5, unit.y * side as f32 - 0.5, unit.z)
    };
    let places: Vec<_> = mesh.vertices.iter().map(|it| place(it.position)).collect();
    // A visibility buffer: nearness, triangle and barycentrics.
    let (mut hits, mut work) = (vec![(f32::MIN, 0, [0.0; 2]); side * side], 0);
    for (number, triangle) in mesh.triangles.iter().enumerate() {
        let [a, b, c] = triangle.map(|it| places[it as usize]);
        let [xs, ys] = [0, 1].map(|axis| {
            let (least, most) =
                (a[axis].min(b[axis]).min(c[axis]), a[axis].max(b[axis]).max(c[axis]));
            (least + 1.0) as usize..((most + 1.0) as usize).min(side)
        });
        let (ab, ac) = (b - a, c - a);
        let scale = ab.xy().perp(&ac.xy()).recip();
        work += 4 + xs.len() * ys.len();
        if work > PIXELS_PER_SLICE {
            work = 0;
            yield_now().await;
        }
        let corners = triangle.map(|it| &mesh.vertices[it as usize]);
        let look = &looks[usize::from(corners[0].look)];
        for y in ys {
            for x in xs.clone() {
                let from = Vec2::new(x as f32 - a.x, y as f32 - a.y);
                let (u, v) = (
                    (from.x * ac.y - from.y * ac.x) * scale,
                    (ab.x * from.y - ab.y * from.x) * scale,
                );
                let (nearness, hit) = (a.z + ab.z * u + ac.z * v, &mut hits[y * side + x]);
                if u >= 0.0 && v >= 0.0 && u + v <= 1.0 && nearness > hit.0 {
                    let [first, second, third] = corners;
                    let height = first.position.y * (1.0 - u - v)
                        + second.position.y * u
                        + third.position.y * v;
                    let uv = || first.uv * (1.0 - u - v) + second.uv * u + third.uv * v;
                    if height >= 0.0 && (!look.is_cut_out || look.color_at(uv()).is_some()) {
                        *hit = (nearness, number, [u, v]);
                    }
                }
            }
        }
    }
    yield_now().await;
    let shade = |(nearness, number, [u, v]): (f32, usize, [f32; 2])| {
        let [a, b, c] = mesh
            .triangles
            .get(number)
            .filter(|_| nearness > f32::MIN)?
            .map(|it| &mesh.vertices[it as usize]);
        let w = 1.0 - u - v;
        let look = &looks[usize::from(a.look)];
        let color = look.color_at(a.uv * w + b.uv * u + c.uv * v)?;
        let mut normal =
            view.turned(a.normal * w + b.normal * u + c.normal * v).try_normalize(0.0)?;
        let face = view.turned(mesh.face_normal(&mesh.triangles[number]));
        if face.z * face.dot(&normal) < 0.0 && !look.maps.is_unlit {
            normal = -normal;
        }
        if a.is_leaf {
            let at = a.position * w + b.position * u + c.position * v;
            let width = view.extents.x / FRAME_MARGIN;
            let outward =
                Vec3::new(at.x / width, 1.2 * at.y + 0.1, at.z / width).try_normalize(0.0)?;
            normal = normal.lerp(&view.turned(outward), ROUNDING).try_normalize(0.0)?;
        }
        let [red, green, blue] = [0, 1, 2].map(|at| {
            let [a, b, c] = [a, b, c].map(|it| f32::from(it.color[at]));
            f32::from(color[at]) * (a * w + b * u + c * v) / (255.0 * 255.0)
        });
        Some([
            red,
            green,
            blue,
            normal.x / 2.0 + 0.5,
            normal.y / 2.0 + 0.5,
            a.is_leaf.into(),
            nearness,
            1.0,
        ])
    };
    hits.into_iter().map(|hit| shade(hit).unwrap_or_default()).collect()
}

fn halved(samples: &[Sample], side: usize) -> Vec<Sample> {
    let mean = |index: usize| {
        let first = index / side * 4 * side + index % side * 2;
        let four = [0, 1, 2 * side, 2 * side + 1].map(|step| &samples[first + step]);
        std::array::from_fn(|at| (four[0][at] + four[1][at] + four[2][at] + four[3][at]) / 4.0)
    };
    (0..side * side).map(mean).collect()
}

/// The alpha scale that preserves coverage under a 0.5 alpha test (Castaño, "Computing Alpha Mipmaps", 2010).
fn coverage_gain(samples: &[Sample]) -> f32 {
    let mut coverages: Vec<_> = samples.iter().map(|it| it[7]).filter(|it| *it > 0.0).collect();
    let kept = (coverages.iter().sum::<f32>() as usize).min(coverages.len().saturating_sub(1));
    match coverages.is_empty() {
        true => 1.0,
        false => {
            (0.5 / *coverages.select_nth_unstable_by(kept, |a, b| b.total_cmp(a)).1).clamp(1.0, 4.0)
        }
    }
}

/// Writes a frame's mips. Empty texels take a coarser mip's values, so that filtering adds no dark fringe.
fn store(atlas: &mut Atlas, [column, row]: [usize; 2], levels: &[Vec<Sample>], side: usize) {
    let mut whole = [0.0; 8];
    for sample in levels.last().into_iter().flatten() {
        (0..8).for_each(|at| whole[at] += sample[at]);
    }
    for (level, samples) in levels.iter().enumerate() {
        let (side, width, gain) = (side >> level, atlas.size[0] >> level, coverage_gain(samples));
        for (index, own) in samples.iter().enumerate() {
            let (x, y) = (index % side, index / side);
            let mut coarser = levels[level..]
                .iter()
                .zip(0..)
                .map(|(it, up)| &it[(y >> up) * (side >> up) + (x >> up)]);
            let known = coarser.find(|it| it[7] > 0.0).unwrap_or(&whole);
            let [r, g, b, normal_x, normal_y, leaf, nearness, _] =
                known.map(|it| (it / known[7] * 255.0 + 0.5) as u8);
            let first = (row * side + y) * width + column * side + x;
            atlas.mips[level][first] = [r, g, b, (own[7] * gain * 255.0) as u8];
            atlas.mips[level][first + AZIMUTHS * side] = [normal_x, normal_y, leaf, nearness];
        }
    }
}

/// `plants` are meshes with their radii. `side` is a frame's, in pixels: 6 times a power of two.
pub(crate) async fn bake_atlas(
    plants: &[(&Mesh, f32)],
    looks: &[PlantMaterial],
    side: usize,
) -> Atlas {
    let columns = plants.len().div_ceil(4).isqrt();
    let rows = plants.len().div_ceil(columns);
    let size = [columns * 2 * AZIMUTHS * side, rows * ELEVATIONS * side];
    let levels = (side / MIN_SIDE).ilog2() as usize + 1;
    let mips =
        (0..levels).map(|level| vec![[0; 4]; (size[0] >> level) * (size[1] >> level)]).collect();
    let mut atlas = Atlas { columns, rows, size, mips };
    for (variant, (mesh, radius)) in plants.iter().enumerate() {
        for frame in 0..AZIMUTHS * ELEVATIONS {
            let (azimuth, elevation) = (frame % AZIMUTHS, frame / AZIMUTHS);
            let drawn =
                draw_frame(mesh, looks, &View::new(azimuth, elevation, *radius), 2 * side).await;
            yield_now().await;
            let mut samples = vec![halved(&drawn, side)];
            (1..levels).for_each(|level| samples.push(halved(&samples[level - 1], side >> level)));
            let place = [
                variant % columns * 2 * AZIMUTHS + azimuth,
                variant / columns * ELEVATIONS + elevation,
            ];
            store(&mut atlas, place, &samples, side);
        }
    }
    atlas
}
