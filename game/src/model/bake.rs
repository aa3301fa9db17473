//! Draws a model's impostors with a small software rasteriser, which needs no GPU and can yield.
//!
//! Each variant is seen from a grid of directions, and each frame is fitted to the cylinder round
//! it, so that one point of the picture is about the same part of the plant in neighbouring frames.
//! `shaders/model/impostor_fragment.glsl` reads them.

use super::{
    look::PlantMaterial,
    mesh::{Mesh, Vertex},
};
use fyrox_grass_core::{
    math::{quick_round, Vec2, Vec3},
    task::{yield_now, YieldBudget},
};
use std::{f32::consts::TAU, ops::Range};

/// The view grid. Elevations run from horizon to zenith in even steps of the sine.
pub(crate) const AZIMUTHS: usize = 8;
pub(crate) const ELEVATIONS: usize = 4;

/// A frame is this much wider than its plant, so that filtering does not reach the next.
pub(crate) const FRAME_MARGIN: f32 = 1.08;

/// How far a leaf's normal turns outward from its crown.
pub(crate) const ROUNDING: f32 = 0.45;

/// An impostor shows where its alpha passes this. Whole leaves have twice as much.
pub(crate) const ALPHA_CUTOFF: f32 = 0.4;

/// Under a crown, wood has this many times its coverage as alpha. A trunk that is thinner than a texel, or leans and
/// so lies elsewhere in the next frame, would otherwise leave its crown in the air.
const WOOD_GAIN: f32 = 2.2;

/// About half a millisecond of drawing, in pixels.
const PIXELS_PER_SLICE: usize = 60_000;

/// One mip of the frames of one elevation: a strip for each variant, top to bottom, of a frame for each
/// azimuth. The first layer has RGB and coverage. The second has the view-space normal's X and Y, the leaf
/// flag and the nearness.
pub(crate) type Mip = [Vec<[u8; 4]>; 2];

/// Normals and depths vary less than colours, so their frames are half as wide.
pub(crate) const fn form_side(side: usize) -> usize {
    side / 2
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
        let [right, up, toward] = &self.axes;
        Vec3::new(right.dot(&vector), up.dot(&vector), toward.dot(&vector))
    }
}

/// A sample of a visibility buffer.
#[derive(Clone, Copy)]
struct Hit {
    nearness: f32,
    triangle: u32,
    barycentrics: [f32; 2],
}

const MISS: Hit = Hit { nearness: f32::MIN, triangle: u32::MAX, barycentrics: [0.0; 2] };

/// Where in a row of `side` samples each of three linear functions, given by its value at 0 and its slope's
/// reciprocal, is positive.
#[inline]
fn span(edges: [(f32, f32); 3], side: usize) -> Range<usize> {
    /// Closes the cracks that rounding leaves between triangles.
    const OVERLAP: f32 = 1e-3;
    let (mut from, mut to) = (0.0, side as f32 - 1.0);
    for (value, run) in edges {
        let zero = -value * run;
        if run > 0.0 {
            from = if zero > from { zero } else { from };
        } else {
            to = if zero < to { zero } else { to };
        }
    }
    (from + 1.0 - OVERLAP) as usize..(to + 1.0 + OVERLAP) as usize
}

/// Fills `hits`, which has `side` rows and columns.
async fn rasterise(
    mesh: &Mesh,
    looks: &[PlantMaterial],
    view: &View,
    side: usize,
    hits: &mut [Hit],
) {
    let place = |at: Vec3| {
        let unit =
            view.turned(at - Vec3::y() * 0.5).component_div(&view.extents).add_scalar(1.0) / 2.0;
        Vec3::new(unit.x * side as f32 - 0.5, unit.y * side as f32 - 0.5, unit.z)
    };
    let places: Vec<_> = mesh.vertices.iter().map(|it| place(it.position)).collect();
    let mut budget = YieldBudget::new(PIXELS_PER_SLICE);
    hits.fill(MISS);
    // From near to far, so that few hidden samples come to the alpha test. Positive floats sort as their bits do.
    let depth = |&[a, b, c]: &[u32; 3]| {
        let depth = 8.0 - places[a as usize].z - places[b as usize].z - places[c as usize].z;
        u64::from(depth.to_bits()) << 32
    };
    let mut order = Vec::from_iter(mesh.triangles.iter().zip(0..).map(|(it, at)| depth(it) | at));
    order.sort_unstable();
    for number in order.into_iter().map(|it| it as u32) {
        let triangle = &mesh.triangles[number as usize];
        // Spelled out, since `array::map` is not inlined here.
        let place = |corner: usize| places[triangle[corner] as usize];
        let (a, b, c) = (place(0), place(1), place(2));
        let rows = (a.y.min(b.y).min(c.y) + 1.0) as usize
            ..((a.y.max(b.y).max(c.y) + 1.0) as usize).min(side);
        let (ab, ac) = (b - a, c - a);
        let (scale, mut work) = (ab.xy().perp(&ac.xy()).recip(), 4);
        let [first, second, third] = mesh.vertices_of(triangle);
        let look = &looks[usize::from(first.look)];
        // The gradients of the barycentrics.
        let (du, dv) = (Vec2::new(ac.y, -ac.x) * scale, Vec2::new(-ab.y, ab.x) * scale);
        let run = |slope: f32| slope.recip().clamp(-1e20, 1e20);
        let runs = [run(du.x), run(dv.x), run(-du.x - dv.x)];
        let uv_edges = [second.uv - first.uv, third.uv - first.uv];
        let rises = [second.position.y - first.position.y, third.position.y - first.position.y];
        for y in rows.filter(|_| scale.is_finite()) {
            let start = Vec2::new(-a.x, y as f32 - a.y);
            let (u, v) = (du.dot(&start), dv.dot(&start));
            let xs = span([(u, runs[0]), (v, runs[1]), (1.0 - u - v, runs[2])], side);
            work += 2 + xs.len();
            for (hit, x) in hits[y * side..][..side]
                .get_mut(xs.clone())
                .into_iter()
                .flatten()
                .zip(xs.start as i32..)
            {
                let (u, v) = (u + du.x * x as f32, v + dv.x * x as f32);
                let nearness = a.z + ab.z * u + ac.z * v;
                if nearness > hit.nearness
                    && first.position.y + rises[0] * u + rises[1] * v >= 0.0
                    && (!look.is_cut_out
                        || look.color_at(first.uv + uv_edges[0] * u + uv_edges[1] * v).is_some())
                {
                    *hit = Hit { nearness, triangle: number, barycentrics: [u, v] };
                }
            }
        }
        budget.count(work).await;
    }
}

fn shade(mesh: &Mesh, looks: &[PlantMaterial], view: &View, hit: Hit) -> Option<Sample> {
    let (triangle, [u, v]) = (mesh.triangles.get(hit.triangle as usize)?, hit.barycentrics);
    let [a, b, c] = mesh.vertices_of(triangle);
    let (w, look) = (1.0 - u - v, &looks[usize::from(a.look)]);
    let color = look.color_at(a.uv * w + b.uv * u + c.uv * v)?;
    let mut normal = (a.normal * w + b.normal * u + c.normal * v).try_normalize(0.0)?;
    let face = mesh.face_normal(triangle);
    if face.dot(&view.axes[2]) * face.dot(&normal) < 0.0 && !look.maps.is_unlit {
        normal = -normal;
    }
    if a.is_leaf {
        let at = a.position * w + b.position * u + c.position * v;
        let width = view.extents.x / FRAME_MARGIN;
        let outward = Vec3::new(at.x / width, 1.2 * at.y + 0.1, at.z / width).try_normalize(0.0)?;
        normal = normal.lerp(&outward, ROUNDING).try_normalize(0.0)?;
    }
    let channel = |at: usize| {
        let own = |it: &Vertex| f32::from(it.color[at]);
        f32::from(color[at]) * (own(a) * w + own(b) * u + own(c) * v) * (1.0 / (255.0 * 255.0))
    };
    let along = |axis: usize| normal.dot(&view.axes[axis]) / 2.0 + 0.5;
    let (x, y) = (along(0), along(1));
    Some([channel(0), channel(1), channel(2), x, y, a.is_leaf.into(), hit.nearness, 1.0])
}

/// Resolves four hits to each pixel. As in MSAA, a triangle is shaded once in a pixel.
fn resolve(
    mesh: &Mesh,
    looks: &[PlantMaterial],
    view: &View,
    side: usize,
    hits: &[Hit],
) -> Vec<Sample> {
    let mut pixels = vec![[0.0; 8]; side * side];
    for (row, pair) in pixels.chunks_mut(side).zip(hits.chunks(4 * side)) {
        for (pixel, x) in row.iter_mut().zip((0..).step_by(2)) {
            let (mut shaded, mut sample) = (MISS.triangle, [0.0; 8]);
            for step in [0, 1, 2 * side + 1, 2 * side] {
                let hit = &pair[x + step];
                if hit.triangle == MISS.triangle {
                    continue;
                }
                if hit.triangle != shaded {
                    (shaded, sample) =
                        (hit.triangle, shade(mesh, looks, view, *hit).unwrap_or_default());
                }
                (0..8).for_each(|at| pixel[at] += sample[at] / 4.0);
            }
        }
    }
    pixels
}

fn halved(samples: &[Sample], side: usize) -> Vec<Sample> {
    let mut means = vec![[0.0; 8]; side * side];
    for (row, pair) in means.chunks_mut(side).zip(samples.chunks(4 * side)) {
        let (above, below) = pair.split_at(2 * side);
        for (mean, (above, below)) in row.iter_mut().zip(above.chunks(2).zip(below.chunks(2))) {
            for (at, mean) in mean.iter_mut().enumerate() {
                *mean = (above[0][at] + above[1][at] + below[0][at] + below[1][at]) / 4.0;
            }
        }
    }
    means
}

/// The alpha scale that preserves coverage under a 0.5 alpha test (Castaño, "Computing Alpha Mipmaps", 2010).
/// It is found on the filtered frame, since filtering closes the gaps in a lacy crown. `side` is a power of two.
fn coverage_gain(samples: &[Sample], side: usize) -> f32 {
    // Bilinear weights, a third of a texel off each way. A frame's margin is empty, so it may wrap.
    let taps = [(0, 4.0), (1, 2.0), (side, 2.0), (side + 1, 1.0)];
    let filtered = |at: usize| {
        let tap =
            |(step, weight): (usize, f32)| weight * samples[(at + step) & (side * side - 1)][7];
        taps.into_iter().map(tap).sum::<f32>() / 9.0
    };
    let mut coverages: Vec<_> = (0..samples.len()).map(filtered).filter(|it| *it > 0.0).collect();
    let kept = (coverages.iter().sum::<f32>() as usize).min(coverages.len().saturating_sub(1));
    match coverages.is_empty() {
        true => 1.0,
        false => {
            (0.5 / *coverages.select_nth_unstable_by(kept, |a, b| b.total_cmp(a)).1).clamp(0.7, 4.0)
        }
    }
}

/// Writes a frame to the mips that have these sides. `levels` go down to two pixels a side. Empty texels take
/// the next coarser level's values, so that filtering adds no dark fringe.
fn store(
    mips: &mut [Mip],
    sides: &[usize],
    [azimuth, variant]: [usize; 2],
    levels: &[Vec<Sample>],
) {
    let quantised = |sample: &Sample| {
        let (scale, mut bytes) = (255.0 / sample[7], [0; 8]);
        for (byte, value) in bytes.iter_mut().zip(sample) {
            *byte = quick_round(value * scale).clamp(0, 255) as u8;
        }
        bytes
    };
    let mut whole = [1e-9; 8];
    for sample in levels.last().into_iter().flatten() {
        (0..8).for_each(|at| whole[at] += sample[at]);
    }
    let mut coarser = vec![quantised(&whole)];
    let wood_gain = WOOD_GAIN * f32::from(whole[5] > 0.2 * whole[7]);
    for (samples, from_last) in levels.iter().rev().zip(0..) {
        let side: usize = 2 << from_last;
        let (column, row) = (|at: usize| at & (side - 1), |at: usize| at >> (from_last + 1));
        let filled = |(at, own): (usize, &Sample)| match own[7] > 0.0 {
            true => quantised(own),
            false => coarser[row(at) / 2 * side / 2 + column(at) / 2],
        };
        coarser = samples.iter().enumerate().map(filled).collect();
        let place =
            |at: usize| ((variant * side + row(at)) * AZIMUTHS + azimuth) * side + column(at);
        for ([colors, forms], own) in mips.iter_mut().zip(sides) {
            if *own == side {
                let gain = coverage_gain(samples, side);
                for (at, &[r, g, b, ..]) in coarser.iter().enumerate() {
                    let [.., leaf, _, coverage] = samples[at];
                    let alpha = (2.0 * ALPHA_CUTOFF * (coverage * gain).min(1.0))
                        .max(wood_gain * (coverage - 2.0 * leaf));
                    colors[place(at)] = [r, g, b, (255.0 * alpha) as u8];
                }
            } else if form_side(*own) == side {
                for (at, &[.., x, y, leaf, nearness, _]) in coarser.iter().enumerate() {
                    forms[place(at)] = [x, y, leaf, nearness];
                }
            }
        }
    }
}

/// `plants` are meshes with their radii. `sides` are those of a frame in each mip: falling powers of two.
pub(crate) async fn bake_strips(
    plants: &[(&Mesh, f32)],
    looks: &[PlantMaterial],
    elevation: usize,
    sides: &[usize],
) -> Vec<Mip> {
    let (side, frames) = (sides[0], AZIMUTHS * plants.len());
    let blank = |side: &usize| [*side, form_side(*side)].map(|it| vec![[0; 4]; frames * it * it]);
    let (mut mips, mut hits): (Vec<_>, _) =
        (sides.iter().map(blank).collect(), vec![MISS; 4 * side * side]);
    for (variant, (mesh, radius)) in plants.iter().enumerate() {
        for azimuth in 0..AZIMUTHS {
            let view = View::new(azimuth, elevation, *radius);
            rasterise(mesh, looks, &view, 2 * side, &mut hits).await;
            let mut levels = vec![resolve(mesh, looks, &view, side, &hits)];
            for halvings in 1..side.ilog2() {
                levels.push(halved(&levels[levels.len() - 1], side >> halvings));
            }
            store(&mut mips, sides, [azimuth, variant], &levels);
            yield_now().await;
        }
    }
    mips
}
