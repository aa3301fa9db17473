//! The ground that a field grows on: a plane, terrains or meshes, in field space. The "plan" is the XZ plane,
//! a "part" is a terrain chunk or mesh surface, and the "floor" is the ground without obstacles.

mod color;
mod color_map;
mod face;
mod geometry;
mod heightfield;
mod layer_memory;
mod lists;
mod mask;
mod mesh;
mod obstacles;
mod outline;
mod part;
mod part_set;
mod reshaping;
mod sheet;
mod sources;
mod support;
mod surface;
mod surface_tracker;
mod tracker;

pub(crate) use color_map::{average_color, ColorMap};
pub(crate) use layer_memory::LayerMemory;
pub(crate) use mask::Mask;
pub(crate) use sheet::{Sheet, SheetPoint};
pub(crate) use sources::{bounds_of, GeometryCache};
pub use support::cast_ray_on_mesh;
pub(crate) use support::MeshSupport;
pub(crate) use surface::Surface;
pub(crate) use surface_tracker::SurfaceTracker;
pub(crate) use tracker::track_ground;

use crate::{engine::RectExt, settings::MinMax};
use color::{SurfaceColors, TexturePoint};
use face::Face;
use fyrox::{core::algebra::Vector4, fxhash::hash64};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    noise::scramble,
    rect::Rect,
};
use heightfield::Heightfield;
use lists::ListCursor;
use obstacles::Obstacle;
use outline::Clearing;
use part::GroundPart;
use part_set::PartSet;
use smallvec::SmallVec;
use std::sync::Arc;

/// Updates between evictions of unused outlines.
const SWEEP_UPDATES: u32 = 512;

#[derive(Default)]
pub(crate) struct Ground {
    /// Replaces `parts` on a facet of a surface.
    sheet: Option<Arc<Sheet>>,
    /// The sheets of all facets.
    all_sheets: Vec<Arc<Sheet>>,
    /// `None` for the field's own plane.
    parts: Option<PartSet<GroundPart>>,
    /// Only surfaces between these heights count.
    heights: MinMax,
    obstacles: PartSet<Obstacle>,
    clearing: Clearing,
    /// Content hashes of the floor, and of the floor with obstacles.
    signatures: [u64; 2],
    /// Change cursors for Surfaces and Keep Clear.
    cursors: [ListCursor; 2],
    updates: u32,
    /// What this update has sculpted, as it was before.
    reshaped: reshaping::Reshaped,
}

/// The ground culled to one rectangle, for repeated queries.
pub(crate) struct GroundRegion<'a> {
    ground: &'a Ground,
    parts: Option<SmallVec<[&'a GroundPart; 4]>>,
    faces: Option<Vec<Face>>,
    obstacles: SmallVec<[&'a Obstacle; 4]>,
}

/// The ground at one point of the plan.
#[derive(Clone, Copy)]
pub(crate) struct GroundPoint<'a> {
    pub height: f32,
    pub normal: Vec3,
    /// Surface area per unit of XZ area. 1 unless on a surface.
    pub slant: f32,
    pub terrain: Option<TerrainPoint<'a>>,
    colors: &'a [Option<SurfaceColors>],
    texture: TexturePoint,
}

/// A terrain chunk, and a point in its own plan.
#[derive(Clone, Copy)]
pub(crate) struct TerrainPoint<'a>(&'a Heightfield, Vec2);

impl Ground {
    pub fn is_flat(&self) -> bool {
        self.parts.is_none() && self.sheet.is_none()
    }

    /// Whether all of it is terrains, which the engine draws before any mesh.
    pub fn is_all_terrain(&self) -> bool {
        self.parts.as_ref().is_some_and(|it| it.iter().all(|it| it.is_upright_terrain))
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheet.as_deref()
    }

    pub fn all_sheets(&self) -> &[Arc<Sheet>] {
        &self.all_sheets
    }

    pub fn has_vertex_colors(&self) -> bool {
        self.parts.iter().flat_map(PartSet::iter).any(GroundPart::has_vertex_colors)
    }

    fn age(&mut self) {
        self.updates = (self.updates + 1) % SWEEP_UPDATES;
        if self.updates == 0 {
            self.obstacles.forget_unused();
        }
    }

    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.is_empty()
    }

    /// Differs after a terrain chunk or a mesh has come or gone.
    pub fn parts_signature(&self) -> u64 {
        let parts = self.parts.iter().flat_map(PartSet::iter);
        let parts = parts.chain(self.sheet.iter().flat_map(|it| it.parts.iter()));
        parts.fold(0, |sum, it| sum.wrapping_add(scramble(hash64(&it.id))))
    }

    /// Equal for identical floors in the same place.
    pub fn floor_signature(&self) -> u64 {
        self.signatures[0]
    }

    #[inline]
    pub fn near(&self, rect: Rect) -> GroundRegion<'_> {
        let mut region = self.floor_near(rect);
        self.obstacles.visit(rect, |obstacle| region.obstacles.push(obstacle));
        region
    }

    #[inline]
    pub fn floor_near(&self, rect: Rect) -> GroundRegion<'_> {
        let parts = self.parts.as_ref().map(|all| {
            let mut parts = SmallVec::<[&GroundPart; 4]>::new();
            all.visit(rect, |part| parts.push(part));
            // Of two at the same height, the first shows.
            parts.sort_unstable_by_key(|part| part.id);
            parts
        });
        let faces = self.sheet.as_ref().and_then(|sheet| sheet.faces_in(rect));
        GroundRegion { ground: self, parts, faces, obstacles: SmallVec::new() }
    }

    /// Traces the obstacles in an area, for as long as there is time. Returns whether all are done.
    pub fn prepare(&self, rect: Rect, mut has_time: impl FnMut() -> bool) -> bool {
        let mut is_ready = true;
        self.obstacles.visit(rect, |obstacle| {
            if is_ready && !obstacle.is_traced() {
                is_ready = has_time();
                if is_ready {
                    obstacle.outline(self);
                }
            }
        });
        is_ready
    }

    /// Whether an obstacle comes within `margin` of a plant at `at`. `reach_under` gives the radius of
    /// what the plant has under a height, so that a crown may spread over a low rock.
    pub fn is_obstructed(&self, at: Vec2, margin: f32, reach_under: impl Fn(f32) -> f32) -> bool {
        let mut is_obstructed = false;
        if self.has_obstacles() {
            self.obstacles.visit(Rect::at(at).padded(reach_under(f32::MAX) + margin), |it| {
                let radius = reach_under(it.part.bounds.max.y) + margin;
                is_obstructed = is_obstructed
                    || it.rect.padded(radius).contains(at)
                        && it.outline(self).is_some_and(|it| it.comes_within(at, radius));
            });
        }
        is_obstructed
    }

    #[inline]
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        if self.is_flat() {
            return Some(0.0);
        }
        Some(self.floor_near(Rect::at(at)).point(at)?.height)
    }

    /// Bounds on the height of roots in `rect`; `None` where there is no ground.
    pub fn heights_in(&self, rect: Rect) -> Option<MinMax> {
        if let Some(sheet) = &self.sheet {
            return sheet.heights_in(rect);
        }
        let Some(parts) = &self.parts else { return Some(MinMax::default()) };
        let column = rect.between_heights(self.heights.min, self.heights.max);
        let mut found = MinMax::new(f32::MAX, f32::MIN);
        parts.visit(rect, |part| {
            // Of a level's many parts, few reach beyond those before them.
            let may_widen = part.bounds.min.y < found.min || part.bounds.max.y > found.max;
            if let Some(own) = may_widen.then(|| part.heights_in(&column)).flatten() {
                found = MinMax::new(found.min.min(own.min), found.max.max(own.max));
            }
        });
        (found.min <= found.max).then_some(found)
    }

    /// The first point at which a ray meets ground within the field's heights, so that it passes
    /// through other floors. `direction` has unit length.
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Vec3> {
        let distance_to_height = |height: f32| (height - origin.y) / direction.y;
        let Some(parts) = &self.parts else {
            let distance = distance_to_height(0.0);
            return (0.0..=reach).contains(&distance).then(|| origin + direction * distance);
        };
        let [a, b] = [self.heights.min, self.heights.max].map(distance_to_height);
        let (enter, leave) = (a.min(b).max(0.0), a.max(b).min(reach));
        if enter > leave {
            return None;
        }
        let start = origin + direction * enter;
        let hits = parts.iter().filter_map(|part| part.cast(start, direction, leave - enter));
        hits.map(|hit| hit.distance).reduce(f32::min).map(|distance| start + direction * distance)
    }

    pub fn bytes(&self) -> usize {
        self.obstacles.bytes()
            + self.obstacles.outline_bytes()
            + self.parts.as_ref().map_or(0, PartSet::bytes)
    }
}

impl<'a> GroundRegion<'a> {
    /// The topmost ground at `at`.
    #[inline]
    pub fn point(&self, at: Vec2) -> Option<GroundPoint<'a>> {
        let Some(parts) = &self.parts else {
            if let Some(sheet) = &self.ground.sheet {
                return sheet.point(at, self.faces.as_deref());
            }
            return Some(GroundPoint {
                height: 0.0,
                slant: 1.0,
                normal: Vec3::y(),
                terrain: None,
                colors: &[],
                texture: TexturePoint::default(),
            });
        };
        let spots = parts.iter().filter_map(|part| part.point(at, self.ground.heights));
        spots.reduce(|top, point| if point.height > top.height { point } else { top })
    }

    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.is_empty()
    }

    /// Whether it is a plane or one upright terrain, which have no steps.
    pub fn is_smooth(&self) -> bool {
        let Some(parts) = &self.parts else { return self.ground.is_flat() };
        let is_within = |part: &GroundPart| {
            self.ground.heights.min <= part.bounds.min.y
                && part.bounds.max.y <= self.ground.heights.max
        };
        parts
            .iter()
            .all(|part| part.is_upright_terrain && is_within(part) && part.id.0 == parts[0].id.0)
    }

    /// For smooth ground: sets the heights at even steps along a line, and leaves those where there is
    /// none. It is far quicker than [`point`](Self::point), and knows no holes.
    pub fn heights_along(&self, first: Vec2, step: Vec2, heights: &mut [f32]) {
        match &self.parts {
            Some(parts) => parts.iter().for_each(|it| it.heights_along(first, step, heights)),
            None => heights.fill(0.0),
        }
    }

    /// Lower bound on the normal's Y in `rect`, for smooth ground without holes.
    pub fn min_normal_y_in(&self, rect: Rect) -> Option<f32> {
        let mut parts = self.parts.iter().flatten().filter(|it| it.rect().overlaps(&rect));
        let steepest = parts.try_fold(0f32, |most, it| Some(most.max(it.steepest_in(rect)?)))?;
        Some((1.0 + steepest * steepest).sqrt().recip())
    }

    /// The terrain under `at`, found more quickly than its point: only its layers are known.
    pub fn terrain_at(&self, at: Vec2) -> Option<TerrainPoint<'a>> {
        if self.ground.sheet.is_some() {
            return self.point(at)?.terrain;
        }
        self.parts.iter().flatten().find_map(|part| part.terrain_at(at))
    }

    /// The distance from `at` to the nearest obstacle's outline; infinite when it is far.
    pub fn clearance(&self, at: Vec2) -> f32 {
        self.obstacles
            .iter()
            .map(|obstacle| obstacle.distance(at, self.ground))
            .fold(f32::INFINITY, f32::min)
    }
}

impl GroundPoint<'_> {
    /// Premultiplied RGBA, where alpha is the share of the colour that is known.
    #[inline]
    pub fn color(&self) -> [u8; 4] {
        if self.colors.is_empty() {
            return [0; 4];
        }
        let of_layer = |layer: u32| {
            let colors = self.colors.get(layer as usize).and_then(Option::as_ref);
            colors.map_or(Vector4::zeros(), |colors| colors.at(self.texture).push(1.0))
        };
        let blended =
            self.terrain.map(|TerrainPoint(terrain, at)| terrain.blend_layers(at, of_layer));
        blended.unwrap_or_else(|| of_layer(0)).map(|channel| (channel * 255.0 + 0.5) as u8).into()
    }
}

impl TerrainPoint<'_> {
    /// The visible weight of these layers.
    pub fn share_of_layers(self, layers: &[u32]) -> f32 {
        self.0.blend_layers(self.1, |layer| f32::from(layers.contains(&layer)))
    }
}
