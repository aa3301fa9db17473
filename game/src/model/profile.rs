//! Stands a plant on its stem, and measures it.

use super::{
    hull::{extreme_points, Hulls},
    look::PlantMaterial,
    mesh::Mesh,
    variants::Variant,
};
use crate::engine::RectExt;
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
    task::yield_now,
};
use std::{f32::consts::PI, sync::Arc};

/// A plant is measured in this many slices of its height.
const BANDS: usize = 8;

/// What lies under an origin that is within this share of the height from the bottom is roots.
const MAX_ROOT_DEPTH: f32 = 0.3;

/// The stem is found where it passes these shares of the height.
const FOOT: f32 = 0.02;
const KNEE: f32 = 0.08;

/// A flat plant is lifted by this share of its height, or it would flicker against the ground.
const MIN_RISE: f32 = 0.15;

/// One slice of a plant's height, as a cylinder.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Band {
    /// `reach` bounds the whole slice, and `radius` most of its surface.
    pub reach: f32,
    pub radius: f32,
    /// The extinction coefficient: surfaces hit per unit length within `radius`.
    pub extinction: f32,
}

/// All of a variant's size that decides where plants grow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    /// In metres. The rest are in units of it.
    pub height: f32,
    pub radius: f32,
    pub stem_radius: f32,
    pub crown_radius: f32,
    /// The radius of all that is under the top of each band.
    pub reaches: [f32; BANDS],
}

/// The size and form of one variant. All but the first are in units of its height.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Profile {
    /// In the file's units.
    pub height: f32,
    /// From its stem to its furthest tip, in whole 64ths.
    pub radius: f32,
    pub stem_radius: f32,
    pub bands: [Band; BANDS],
    /// The direction in which it is longest, in radians about Y from Z.
    pub length_angle: f32,
    /// Its outermost points.
    pub outline: Vec<Vec3>,
    /// How deep a prop lies in level ground.
    pub bed: f32,
    /// For a prop, and for a collider of hulls.
    pub hulls: Option<Arc<Hulls>>,
    /// Takes the place of what its bands give.
    pub(super) extent: Option<Extent>,
}

/// The points of an outline.
const OUTLINE_POINTS: usize = 38;

/// A prop is bedded to where it has this share of its width, between these shares of its height.
const BED_WIDTH: f32 = 0.6;
const BED_DEPTHS: [f32; 5] = [0.03, 0.06, 0.1, 0.15, 0.2];

/// The angle, in steps of 5°, across which some points are narrowest.
fn length_angle(points: &[Vec3]) -> f32 {
    let width = |step: &u8| {
        let (sin, cos) = libm::sincosf(f32::from(*step) * PI / 36.0);
        let across = points.iter().map(|it| it.x * cos - it.z * sin);
        (across.clone().fold(f32::MIN, f32::max) - across.fold(f32::MAX, f32::min)).to_bits()
    };
    f32::from((0..36).min_by_key(width).unwrap_or(0)) * PI / 36.0
}

/// A round rock on its one lowest point would look balanced there.
fn bed_of(mesh: &Mesh) -> f32 {
    let (bounds, last) = (mesh.bounds(), BED_DEPTHS[BED_DEPTHS.len() - 1]);
    let is_wide = |depth: &f32| {
        let cut = Rect::around(section(mesh, *depth * bounds.max.y));
        cut.is_some_and(|it| {
            (it.max - it.min).component_div(&(bounds.max - bounds.min).xz()).min() > BED_WIDTH
        })
    };
    // What is narrow all the way up stands on posts or a stalk.
    let depth = BED_DEPTHS.into_iter().find(is_wide).or(is_wide(&0.35).then_some(last));
    depth.unwrap_or(BED_DEPTHS[0]) * bounds.max.y
}

/// Where a mesh's edges pass a height.
fn section(mesh: &Mesh, height: f32) -> Vec<Vec2> {
    let edges = mesh
        .triangles
        .iter()
        .map(|it| mesh.corners(it))
        .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
    let crossing = edges.filter(|(a, b)| (a.y <= height) != (b.y <= height));
    crossing.map(|(a, b)| a.lerp(&b, (height - a.y) / (b.y - a.y)).xz()).collect()
}

fn median(mut values: Vec<f32>) -> Option<f32> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// The centre of a cluster of points, robust to outliers such as drooping tips.
fn middle_of(points: &[Vec2]) -> Option<Vec2> {
    /// Those of four cards, whose diagonals crowd one end of each.
    const FEW_POINTS: usize = 16;
    let along = |axis: usize| median(points.iter().map(|it| it[axis]).collect());
    let rough = Vec2::new(along(0)?, along(1)?);
    let spread = median(points.iter().map(|it| (it - rough).norm()).collect())?;
    let is_near = |it: &Vec2| points.len() <= FEW_POINTS || (it - rough).norm() <= 2.5 * spread;
    let near = Rect::around(points.iter().copied().filter(is_near))?;
    Some((near.min + near.max) / 2.0)
}

fn root_of(mesh: &Mesh, pivots: &[Vec3]) -> Vec3 {
    let bounds = mesh.bounds();
    let height = bounds.max.y - bounds.min.y;
    let is_ground = |level: &f32| (0.0..MAX_ROOT_DEPTH * height).contains(&(level - bounds.min.y));
    let own =
        pivots.iter().filter(|it| Rect::under(&bounds).padded(0.01 * height).contains(it.xz()));
    let ground = own.map(|it| it.y).filter(is_ground).reduce(f32::min);
    // A branch may have its own origin, well up the trunk of a plant that stands on the file's floor.
    let floor = Some(0.0).filter(|_| is_ground(&0.0) || bounds.min.y.abs() < FOOT * height);
    let ground = floor.or(ground).unwrap_or(bounds.min.y).max(bounds.min.y);
    let stem = middle_of(&section(mesh, ground + FOOT * height)).unwrap_or(bounds.center().xz());
    Vec3::new(stem.x, ground, stem.y)
}

impl Profile {
    /// Moves a variant's root to the origin and makes it one unit tall. Also returns where that root was.
    /// `None` if it has no size.
    pub(super) async fn normalize(
        variant: &mut Variant,
        looks: &[PlantMaterial],
        is_prop: bool,
    ) -> Option<(Self, Vec3)> {
        let bounds = variant.levels[0].bounds();
        let mut root = match variant.root {
            Some(root) => root,
            None if is_prop => Vec3::new(bounds.center().x, bounds.min.y, bounds.center().z),
            None => root_of(&variant.levels[0], &variant.pivots),
        };
        yield_now().await;
        // A plant that lies flat is sized as if it were a tenth as tall as it is wide.
        let height = Some((bounds.max.y - root.y).max((bounds.max - bounds.min).max() / 10.0))
            .filter(|it| *it > 1e-9)?;
        root.y = root.y.min(bounds.max.y - MIN_RISE * height);
        for vertex in variant.levels.iter_mut().flat_map(|it| &mut it.vertices) {
            vertex.position = (vertex.position - root) / height;
        }
        let mesh = &variant.levels[0];
        let furthest = mesh.vertices.iter().map(|it| it.position.xz().norm()).fold(0.0, f32::max);
        let stem = median(section(mesh, KNEE).iter().map(|it| it.norm()).collect());
        yield_now().await;
        let sparse = mesh.vertices.iter().step_by(mesh.vertices.len().div_ceil(20_000));
        let outline =
            extreme_points(&sparse.map(|it| it.position).collect::<Vec<_>>(), OUTLINE_POINTS);
        let bed = if is_prop { bed_of(mesh) } else { 0.0 };
        yield_now().await;
        let profile = Self {
            height,
            radius: (furthest * 64.0).ceil().clamp(1.0, 1023.0) / 64.0,
            // Branches that sweep the ground are no trunk.
            stem_radius: stem.unwrap_or(0.0).clamp(0.004, 0.08),
            bands: bands_of(mesh, looks),
            length_angle: length_angle(&outline),
            outline,
            bed,
            hulls: None,
            extent: None,
        };
        Some((profile, root))
    }

    /// Gives it the size of an earlier release. Its `radius` still bounds its mesh.
    pub(super) fn keep(&mut self, extent: Extent) {
        (self.height, self.stem_radius, self.extent) =
            (extent.height, extent.stem_radius, Some(extent));
        self.radius = self.radius.max(extent.radius);
    }

    /// The radius that a game is told.
    pub fn nominal_radius(&self) -> f32 {
        self.extent.map_or(self.radius, |it| it.radius)
    }

    /// The radius of all that is under a height.
    pub fn reach_under(&self, height: f32) -> f32 {
        let bands = (height * BANDS as f32).ceil().max(1.0) as usize;
        match &self.extent {
            Some(extent) => extent.reaches[bands.min(BANDS) - 1],
            None => {
                self.bands.iter().take(bands).map(|it| it.reach).fold(self.stem_radius, f32::max)
            }
        }
    }

    /// The `radius` of the widest band.
    pub fn crown_radius(&self) -> f32 {
        match &self.extent {
            Some(extent) => extent.crown_radius,
            None => self.bands.iter().map(|it| it.radius).fold(self.stem_radius, f32::max),
        }
    }

    /// Whether it is slender, or has a crown on a bare trunk.
    pub fn is_like_a_tree(&self) -> bool {
        self.radius < 0.5 || self.radius < 0.8 && self.bands[1].reach < 0.25 * self.radius
    }

    pub fn size(&self) -> f32 {
        (2.0 * self.radius).max(1.0)
    }
}

fn bands_of(mesh: &Mesh, looks: &[PlantMaterial]) -> [Band; BANDS] {
    let (mut bands, mut sums) = ([Band::default(); BANDS], [[0f32; 2]; BANDS]);
    let band_at = |height: f32| ((height * BANDS as f32) as usize).min(BANDS - 1);
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|it| mesh.vertices[it as usize]);
        let (look, area) = (&looks[usize::from(a.look)], mesh.face_normal(triangle).norm() / 2.0);
        let longest = (a.position - b.position).norm().max((a.position - c.position).norm());
        let rows = ((longest * 3.0 * BANDS as f32) as usize).clamp(1, 32);
        let share = 2.0 / (rows * (rows + 1)) as f32;
        for (row, column) in
            (0..rows).flat_map(|row| (0..rows - row).map(move |column| (row, column)))
        {
            let [u, v] = [row, column].map(|it| (it as f32 + 1.0 / 3.0) / rows as f32);
            let at = a.position * (1.0 - u - v) + b.position * u + c.position * v;
            if at.y < 0.0 || look.color_at(a.uv * (1.0 - u - v) + b.uv * u + c.uv * v).is_none() {
                continue;
            }
            // A line through a solid meets two faces, and should be stopped all but wholly.
            let layers = if look.is_cut_out { 1.0 } else { 2.0 };
            let (band, away) = (band_at(at.y), at.xz().norm());
            bands[band].reach = bands[band].reach.max(away);
            sums[band] = [
                sums[band][0] + layers * area * share,
                sums[band][1] + layers * area * share * away * away,
            ];
        }
        for corner in
            [a, b, c].map(|it| it.position).iter().filter(|it| it.y >= 0.0 && !look.is_cut_out)
        {
            let band = &mut bands[band_at(corner.y)];
            band.reach = band.reach.max(corner.xz().norm());
        }
    }
    for (band, [area, moment]) in bands.iter_mut().zip(sums).filter(|it| it.1[0] > 0.0) {
        // The uniform disc of equal second moment. Randomly oriented faces project half their area.
        band.radius = (2.0 * moment / area).sqrt().min(band.reach).max(1e-3);
        band.extinction = 0.5 * area * BANDS as f32 / (PI * band.radius.powi(2));
    }
    bands
}
