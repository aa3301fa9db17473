//! The ground that a field grows on: a plane, terrains or meshes, seen in field space.

mod color;
mod color_map;
mod geometry;
mod heightfield;
mod mesh;
mod obstacles;
mod part;
mod sources;
mod tracker;

pub(crate) use color_map::average_color;
pub(crate) use sources::{bounds_of, GeometryCache};
pub(crate) use tracker::track_ground;

use crate::{
    math::{Area, Vec2, Vec3},
    settings::MinMax,
};
use color::{SurfaceColors, TexturePoint};
use fyrox::core::algebra::Vector4;
use heightfield::Heightfield;
use obstacles::{Clearing, Outline};
use part::GroundPart;

#[derive(Default)]
pub(crate) struct Ground {
    /// `None` for the field's own plane.
    parts: Option<Vec<GroundPart>>,
    /// Only surfaces between these heights count.
    heights: MinMax,
    obstacles: Vec<Obstacle>,
    clearing: Clearing,
}

/// Something that plants keep clear of.
pub(super) struct Obstacle {
    part: GroundPart,
    /// `None` where it does not come near the ground.
    outline: Option<Outline>,
}

/// The little of the ground that lies under one area, for many queries there.
pub(crate) struct GroundRegion<'a> {
    parts: Option<Vec<&'a GroundPart>>,
    heights: MinMax,
    outlines: Vec<&'a Outline>,
}

/// The ground at one point of the plan.
#[derive(Clone, Copy)]
pub(crate) struct GroundPoint<'a> {
    pub height: f32,
    pub normal: Vec3,
    pub terrain: Option<TerrainPoint<'a>>,
    colors: &'a [Option<SurfaceColors>],
    texture: TexturePoint,
}

/// A terrain chunk, and a point in its own plan.
#[derive(Clone, Copy)]
pub(crate) struct TerrainPoint<'a>(&'a Heightfield, Vec2);

impl Ground {
    pub fn is_flat(&self) -> bool {
        self.parts.is_none()
    }

    pub fn has_obstacles(&self) -> bool {
        !self.obstacles.is_empty()
    }

    pub fn near(&self, area: Area) -> GroundRegion<'_> {
        let outlines = self.obstacles.iter().filter_map(|obstacle| obstacle.outline.as_ref());
        GroundRegion {
            parts: self
                .parts
                .as_ref()
                .map(|parts| parts.iter().filter(|p| p.area().overlaps(&area)).collect()),
            heights: self.heights,
            outlines: outlines.filter(|outline| outline.area().overlaps(&area)).collect(),
        }
    }

    /// Of the topmost ground at one point.
    pub fn height_at(&self, at: Vec2) -> Option<f32> {
        Some(self.near(Area::spanning(at, at)).point(at)?.height)
    }

    /// Bounds on the height of roots in `area`; `None` where there is no ground.
    pub fn heights_in(&self, area: Area) -> Option<MinMax> {
        let Some(parts) = &self.parts else { return Some(MinMax::default()) };
        let column = area.between_heights(self.heights.min, self.heights.max);
        (parts.iter().filter_map(|part| part.heights_in(&column)))
            .reduce(|a, b| MinMax::new(a.min.min(b.min), a.max.max(b.max)))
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
        self.obstacles
            .iter()
            .filter_map(|obstacle| obstacle.outline.as_ref())
            .map(Outline::bytes)
            .sum()
    }
}

impl<'a> GroundRegion<'a> {
    /// The topmost ground at `at`.
    #[inline]
    pub fn point(&self, at: Vec2) -> Option<GroundPoint<'a>> {
        let Some(parts) = &self.parts else {
            return Some(GroundPoint {
                height: 0.0,
                normal: Vec3::y(),
                terrain: None,
                colors: &[],
                texture: TexturePoint::default(),
            });
        };
        let spots = parts.iter().filter_map(|part| part.point(at, self.heights));
        spots.reduce(|top, point| if point.height > top.height { point } else { top })
    }

    pub fn has_outlines(&self) -> bool {
        !self.outlines.is_empty()
    }

    /// The terrain under `at`, found without a ray: only its layers are known.
    pub fn terrain_at(&self, at: Vec2) -> Option<TerrainPoint<'a>> {
        self.parts.iter().flatten().find_map(|part| part.terrain_at(at))
    }

    /// The distance from `at` to the nearest obstacle's outline; infinite when it is far.
    pub fn clearance(&self, at: Vec2) -> f32 {
        self.outlines.iter().map(|outline| outline.distance(at)).fold(f32::INFINITY, f32::min)
    }
}

impl GroundPoint<'_> {
    /// The colour of what shows here, times the share of it that is known, then that share.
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
    /// How much of what shows here is these layers.
    pub fn share_of_layers(self, layers: &[u32]) -> f32 {
        self.0.blend_layers(self.1, |layer| f32::from(layers.contains(&layer)))
    }
}
