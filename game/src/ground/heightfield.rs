//! A copy of one terrain chunk, with the triangles that the engine draws at its finest detail.
//!
//! The engine's own queries lock a texture for each sample, and its ray cast scans every cell.

use super::{
    color::TexturePoint,
    geometry::{AabbTree, Hit, LocalRay, EDGE_SLACK},
};
use crate::engine::{Aabb, RectExt};
use fyrox::{resource::texture::TextureResource, scene::terrain::Chunk};
use fyrox_grass_core::{
    math::{lerp, Vec2, Vec3},
    rect::Rect,
    simd::{f32x4, f32x4_of, CmpGe},
};
use std::{
    ops::{Add, Mul},
    sync::OnceLock,
};

/// Cells along the side of a BVH leaf.
const BLOCK: usize = 8;

/// The least value of a hole mask at which there is ground.
const WHOLE: u8 = 128;

/// A single-channel texture.
struct Grid<T> {
    size: [usize; 2],
    values: Vec<T>,
}

impl<T: bytemuck::Pod + PartialEq> Grid<T> {
    fn read(texture: &TextureResource) -> Option<Self> {
        let state = texture.state();
        let texture = state.data_ref()?;
        let size: [usize; 2] = texture.kind().rectangle_size()?.map(|n| n as usize).into();
        let bytes = texture.data().get(..size[0] * size[1] * size_of::<T>())?;
        let values: Vec<T> = bytemuck::pod_collect_to_vec(bytes);
        (!values.is_empty()).then_some(Self { size, values })
    }

    /// Clamps to the edges.
    #[inline(always)]
    fn at(&self, x: usize, z: usize) -> T {
        self.values[z.min(self.size[1] - 1) * self.size[0] + x.min(self.size[0] - 1)]
    }

    /// The UV bounds of the texels that differ, padded.
    fn difference(&self, other: &Self) -> Option<Rect> {
        if self.size != other.size {
            return Some(Rect::spanning(Vec2::zeros(), Vec2::repeat(1.0)));
        }
        let cell = Vec2::from(self.size.map(|n| 1.0 / n as f32));
        let place = |i: usize| {
            Vec2::new((i % self.size[0]) as f32, (i / self.size[0]) as f32).component_mul(&cell)
        };
        let width = self.size[0];

        let rows = self.values.chunks(width).zip(other.values.chunks(width)).enumerate();
        rows.filter(|(_, (own, other))| {
            bytemuck::cast_slice::<_, u8>(own) != bytemuck::cast_slice::<_, u8>(other)
        })
        .flat_map(|(z, _)| z * width..(z + 1) * width)
        .filter(|&i| self.values[i] != other.values[i])
        .map(|i| Rect::spanning(place(i), place(i)))
        .reduce(Rect::union)
        .map(|rect| rect.padded(4.0 * cell.max()))
    }
}

impl Grid<u8> {
    /// Bilinear sample, from 0 to 1.
    fn sample(&self, uv: Vec2) -> f32 {
        let [x, z] = [0, 1].map(|axis| (uv[axis] * self.size[axis] as f32 - 0.5).max(0.0));
        let (left, top) = (x as usize, z as usize);
        let row = |z| lerp(self.at(left, z).into(), self.at(left + 1, z).into(), x - left as f32);
        lerp(row(top), row(top + 1), z - top as f32) / 255.0
    }
}

pub(super) struct Heightfield {
    /// The chunk's extent in its own X and Z.
    size: Vec2,
    cells: [usize; 2],
    cell_size: Vec2,
    /// Has a margin of one value on every side.
    heights: Grid<f32>,
    holes: Option<Grid<u8>>,
    layers: Vec<Option<Grid<u8>>>,
    pub tree: AabbTree,
    /// Each block's greatest gradient, cached on demand.
    steepest: Vec<OnceLock<f32>>,
}

#[inline(always)]
fn halves_of(x: usize, z: usize) -> [[[usize; 2]; 3]; 2] {
    [[[x, z], [x, z + 1], [x + 1, z + 1]], [[x + 1, z + 1], [x + 1, z], [x, z]]]
}

impl Heightfield {
    /// `earlier` is a copy of that chunk from before an edit.
    pub fn new(chunk: &Chunk, earlier: Option<&Self>) -> Option<Self> {
        let mut heights = Grid::<f32>::read(chunk.heightmap())?;
        heights.values.iter_mut().for_each(|it| *it = if it.is_finite() { *it } else { 0.0 });
        let size = chunk.physical_size();
        let cells = heights.size.map(|n| n.saturating_sub(3));
        if cells.contains(&0) || !(size.min() > 0.0 && size.sum().is_finite()) {
            return None;
        }
        let holes = chunk.hole_mask().and_then(Grid::<u8>::read);
        let mut field = Self {
            size,
            cells,
            cell_size: size.component_div(&Vec2::from(cells.map(|n| n as f32))),
            heights,
            holes: holes.filter(|it| it.values.iter().min().is_some_and(|it| *it < WHOLE)),
            layers: chunk.layer_masks.iter().map(Grid::read).collect(),
            tree: AabbTree::new(&[Aabb::unit()]),
            steepest: Vec::new(),
        };
        let blocks = cells[0].div_ceil(BLOCK) * cells[1].div_ceil(BLOCK);
        let leaves: Vec<_> = (0..blocks).map(|block| field.block_bounds(block)).collect();
        field.tree =
            AabbTree::refitted(earlier.filter(|it| it.cells == cells).map(|it| &it.tree), &leaves);
        field.steepest = vec![OnceLock::new(); blocks];
        Some(field)
    }

    pub fn cast(&self, ray: LocalRay) -> Option<Hit> {
        let drift = ray.direction.xz().amax() * ray.reach;
        if drift > 1e-5 * self.size.min() {
            return self.tree.cast(ray, |block, ray| self.cast_in_block(block, ray));
        }
        let [x, z] = self.cell_at(ray.origin.xz());
        self.cast_in_cell(x, z, ray)
    }

    /// The height and hit of a vertical ray. The hit's distance is unset.
    #[inline(always)]
    pub fn hit_under(&self, at: Vec2) -> Option<(f32, Hit)> {
        let ([x, z], [u, v]) = self.place_of(at);
        if !(u.min(v) >= -EDGE_SLACK && u.max(v) <= 1.0 + EDGE_SLACK) {
            return None;
        }
        let (corners, weights) = match halves_of(x, z) {
            [half, _] if u <= v => (half, Vec3::new(1.0 - v, v - u, u)),
            [_, half] => (half, Vec3::new(v, u - v, 1.0 - u)),
        };
        let [a, b, c] = corners.map(|[x, z]| self.heights.at(x + 1, z + 1));
        let hit = self.hit_at(corners, weights, at);
        self.is_whole_at(hit.texture.uv)
            .then(|| (a + (b - a) * weights.y + (c - a) * weights.z, hit))
    }

    pub fn triangle_count(&self) -> usize {
        2 * self.cells[0] * self.cells[1]
    }

    pub fn triangle(&self, index: usize) -> [Vec3; 3] {
        self.corners_of(index).map(|it| self.vertex(it))
    }

    /// `weights` are barycentric. `None` in a hole.
    pub fn hit_on(&self, triangle: usize, weights: Vec3) -> Option<Hit> {
        let corners = self.corners_of(triangle);
        let at = (0..3).map(|it| self.vertex(corners[it]).xz() * weights[it]).sum();
        Some(self.hit_at(corners, weights, at)).filter(|hit| self.is_whole_at(hit.texture.uv))
    }

    /// XZ bounds, padded so that no point falls between chunks.
    #[inline]
    pub fn rect(&self) -> Rect {
        Rect { min: Vec2::zeros(), max: self.size }.padded(1e-4 * self.size.x)
    }

    /// Four heights by SIMD. Extrapolates off the chunk, and ignores holes.
    #[inline(always)]
    pub fn heights_at(&self, points: [f32x4; 2]) -> f32x4 {
        let place = |axis: usize| {
            let along = points[axis] * self.cell_size[axis].recip();
            let last = f32x4::splat(self.cells[axis] as i32 as f32 - 0.5);
            let cells = along.fast_max(f32x4::ZERO).fast_min(last).fast_trunc_int();
            (cells.to_array(), along - cells.round_float())
        };
        let ((xs, u), (zs, v), width) = (place(0), place(1), self.heights.size[0]);
        let corners = |lane: usize| {
            let first = (zs[lane] as usize + 1) * width + xs[lane] as usize + 1;
            let rows = &self.heights.values[first..first + width + 2];
            [rows[0], rows[1], rows[width], rows[width + 1]]
        };
        let corners = [corners(0), corners(1), corners(2), corners(3)];
        let corner = |at: usize| f32x4_of(corners, |it| it[at]);
        let (first, third, last) = (corner(0), u.cmp_ge(v).blend(corner(1), corner(2)), corner(3));
        first + (third - first) * u.fast_max(v) + (last - third) * u.fast_min(v)
    }

    /// Upper bound on the gradient in `rect`. `None` for a chunk with holes.
    pub fn steepest_in(&self, rect: Rect) -> Option<f32> {
        let [first, last] = [rect.min, rect.max].map(|it| self.cell_at(it).map(|it| it / BLOCK));
        let across = self.cells[0].div_ceil(BLOCK);
        let blocks =
            (first[1]..last[1] + 1).flat_map(|z| z * across + first[0]..z * across + last[0] + 1);
        let steepest = |block: usize| *self.steepest[block].get_or_init(|| self.steepest_of(block));
        self.holes.is_none().then(|| blocks.map(steepest).fold(0.0, f32::max))
    }

    /// Later layers are drawn over earlier ones.
    pub fn blend_layers<T>(&self, at: Vec2, of_layer: impl Fn(u32) -> T) -> T
    where
        T: Default + Add<Output = T> + Mul<f32, Output = T>,
    {
        let uv = at.component_div(&self.size);
        self.layers.iter().zip(0..).fold(T::default(), |under, (mask, layer)| {
            let opacity = mask.as_ref().map_or(0.0, |mask| mask.sample(uv));
            match opacity > 0.0 {
                true => under * (1.0 - opacity) + of_layer(layer) * opacity,
                false => under,
            }
        })
    }

    /// The part of the chunk that differs from an earlier copy of it.
    pub fn changed_since(&self, earlier: &Self) -> Option<Aabb> {
        let everything = Rect::spanning(Vec2::zeros(), Vec2::repeat(1.0));
        let masks = |a: &Option<Grid<u8>>, b: &Option<Grid<u8>>| match (a, b) {
            (Some(a), Some(b)) => a.difference(b),
            (None, None) => None,
            _ => Some(everything),
        };
        let is_comparable = self.size == earlier.size && self.layers.len() == earlier.layers.len();
        let changed = [
            (!is_comparable).then_some(everything),
            self.heights.difference(&earlier.heights),
            masks(&self.holes, &earlier.holes),
        ];
        let layers = self.layers.iter().zip(&earlier.layers).map(|(a, b)| masks(a, b));
        let rect = changed.into_iter().chain(layers).flatten().reduce(Rect::union)?;
        let size = self.size.sup(&earlier.size);
        let mut bounds = self.tree.bounds;
        bounds.add_box(earlier.tree.bounds);
        let rect = Rect::spanning(rect.min.component_mul(&size), rect.max.component_mul(&size));
        Some(rect.between_heights(bounds.min.y, bounds.max.y))
    }

    pub fn bytes(&self) -> usize {
        let masks = self.layers.iter().chain([&self.holes]).flatten();
        size_of_val(&*self.steepest)
            + size_of_val(&*self.heights.values)
            + masks.map(|mask| mask.values.len()).sum::<usize>()
    }

    /// The nearest cell, for a point off the chunk.
    #[inline(always)]
    fn cell_at(&self, at: Vec2) -> [usize; 2] {
        let along = |axis: usize| {
            ((at[axis] / self.cell_size[axis]) as u32 as usize).min(self.cells[axis] - 1)
        };
        [along(0), along(1)]
    }

    /// The nearest cell, and the point's fractional position in it.
    #[inline(always)]
    fn place_of(&self, at: Vec2) -> ([usize; 2], [f32; 2]) {
        let cell = self.cell_at(at);
        let across = |axis: usize| at[axis] / self.cell_size[axis] - cell[axis] as i32 as f32;
        (cell, [across(0), across(1)])
    }

    #[inline(always)]
    fn vertex(&self, [x, z]: [usize; 2]) -> Vec3 {
        let cell = self.cell_size;
        Vec3::new(x as i32 as f32 * cell.x, self.heights.at(x + 1, z + 1), z as i32 as f32 * cell.y)
    }

    #[inline(always)]
    fn normal(&self, [x, z]: [usize; 2]) -> Vec3 {
        let (height, cell) = (|x, z| self.heights.at(x, z), self.cell_size);
        // The margin repeats a neighbouring chunk, but at a terrain's edge may hold anything.
        let around = |at: usize, cells: usize| (at.max(1), (at + 2).min(cells + 1));
        let ((left, right), (top, bottom)) = (around(x, self.cells[0]), around(z, self.cells[1]));
        Vec3::new(
            (height(left, z + 1) - height(right, z + 1)) / ((right - left) as f32 * cell.x),
            1.0,
            (height(x + 1, top) - height(x + 1, bottom)) / ((bottom - top) as f32 * cell.y),
        )
    }

    fn block_cells(&self, block: usize) -> [std::ops::Range<usize>; 2] {
        let across = self.cells[0].div_ceil(BLOCK);
        let first = [block % across * BLOCK, block / across * BLOCK];
        [0, 1].map(|axis| first[axis]..(first[axis] + BLOCK).min(self.cells[axis]))
    }

    fn vertices_of(&self, block: usize) -> impl Iterator<Item = [usize; 2]> {
        let [xs, zs] = self.block_cells(block);
        (zs.start..zs.end + 1).flat_map(move |z| (xs.start..xs.end + 1).map(move |x| [x, z]))
    }

    fn block_bounds(&self, block: usize) -> Aabb {
        let ([xs, zs], mut low, mut high) =
            (self.block_cells(block), [f32::MAX; BLOCK + 1], [f32::MIN; BLOCK + 1]);
        for row in
            self.heights.values.chunks(self.heights.size[0]).skip(zs.start + 1).take(zs.len() + 1)
        {
            for ((low, high), height) in
                low.iter_mut().zip(&mut high).zip(&row[xs.start + 1..=xs.end + 1])
            {
                *low = if *height < *low { *height } else { *low };
                *high = if *height > *high { *height } else { *high };
            }
        }
        let [mut min, mut max] = [[xs.start, zs.start], [xs.end, zs.end]].map(|it| self.vertex(it));
        (min.y, max.y) =
            (low.into_iter().fold(f32::MAX, f32::min), high.into_iter().fold(f32::MIN, f32::max));
        Aabb::from_min_max(min, max)
    }

    fn steepest_of(&self, block: usize) -> f32 {
        let squared = self.vertices_of(block).map(|it| self.normal(it).xz().norm_squared());
        squared.fold(0.0, f32::max).sqrt()
    }

    /// Tests the cells that the ray is over while it is between the chunk's heights.
    fn cast_in_block(&self, block: usize, ray: LocalRay) -> Option<Hit> {
        let distance =
            |height: f32| ((height - ray.origin.y) / ray.direction.y).clamp(0.0, ray.reach);
        let ends = match ray.direction.y == 0.0 {
            true => [0.0, ray.reach],
            false => [self.tree.bounds.min.y, self.tree.bounds.max.y].map(distance),
        };
        let under = Rect::spanning(ray.at(ends[0]).xz(), ray.at(ends[1]).xz());
        let (first, last) = (self.cell_at(under.min), self.cell_at(under.max));
        let [xs, zs] = self.block_cells(block);
        let xs = xs.start.max(first[0])..xs.end.min(last[0] + 1);
        (zs.start.max(first[1])..zs.end.min(last[1] + 1))
            .flat_map(|z| xs.clone().filter_map(move |x| self.cast_in_cell(x, z, ray)))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn cast_in_cell(&self, x: usize, z: usize, ray: LocalRay) -> Option<Hit> {
        let hit = halves_of(x, z).into_iter().find_map(|corners @ [a, b, c]| {
            let (distance, weights) =
                ray.meet_triangle([self.vertex(a), self.vertex(b), self.vertex(c)])?;
            Some(Hit { distance, ..self.hit_at(corners, weights, ray.at(distance).xz()) })
        })?;
        self.is_whole_at(hit.texture.uv).then_some(hit)
    }

    #[inline(always)]
    fn hit_at(&self, [a, b, c]: [[usize; 2]; 3], weights: Vec3, at: Vec2) -> Hit {
        let [a, b, c] = [self.normal(a), self.normal(b), self.normal(c)];
        let texture = TexturePoint {
            uv: at.component_div(&self.size),
            per_metre: 1.0 / self.size.max(),
            color: None,
        };
        Hit { distance: 0.0, texture, normal: a * weights.x + b * weights.y + c * weights.z }
    }

    /// The engine does not filter holes.
    #[inline(always)]
    fn is_whole_at(&self, uv: Vec2) -> bool {
        self.holes.as_ref().is_none_or(|holes| {
            let [x, z] = [0, 1].map(|axis| (uv[axis] * holes.size[axis] as f32) as usize);
            holes.at(x, z) >= WHOLE
        })
    }

    fn corners_of(&self, triangle: usize) -> [[usize; 2]; 3] {
        halves_of(triangle / 2 % self.cells[0], triangle / 2 / self.cells[0])[triangle % 2]
    }
}
