//! How one species is spread over a site: its lattice, its rules and its spacing.

use super::{maps::SiteMaps, orientation::Orientation};
use crate::{
    ground::Mask,
    settings::{MinMax, SiteSettings, Species},
};
use fyrox::core::algebra::{Isometry3, Vector4};
use fyrox_grass_core::{
    facet::FacetId,
    habitat::{edge_tiles_in, Habitat},
    lattice::Lattice,
    math::{Vec2, Vec3},
    noise::NoisePoint,
    rect::Rect,
};
use std::f32::consts::PI;

/// Spacing leaves room for almost none of the points past this many in its square.
const POINTS_IN_SPACING: f32 = 3.0;

/// All that a species' plants depend on, apart from the paint and the ground.
#[derive(Clone, PartialEq)]
pub(crate) struct Scatter {
    pub lattice: Lattice,
    /// `None` where the field projects downward.
    pub orientation: Option<Orientation>,
    pub(super) mask: Option<Mask>,
    pub height: MinMax,
    /// How much neighbours share their looks, and the width of a tuft in metres.
    pub(super) clumping: f32,
    pub(super) clump_size: f32,
    /// See [`Lattice::pattern_offset`].
    pub(super) pattern_offset: Vec2,
    pub spacing: f32,
    /// Model plants on a surface keep their spacing across seams; others only in their facet.
    pub(super) is_spaced_in_3d: bool,
    pub habitat: Habitat,
    /// Gives a root's altitude by a dot product. It is zero where no rule asks for that.
    pub(super) to_altitude: Vector4<f32>,
    /// The height of the water that it floats on, or far under any ground.
    pub(super) floats_at: f32,
}

impl Scatter {
    pub fn new(
        species: &Species,
        site: &SiteSettings,
        lattice: Lattice,
        to_world: &Isometry3<f32>,
        orientation: Option<Orientation>,
        mask: Option<Mask>,
    ) -> Self {
        let seeds = [Lattice::noise_of(site.seed), lattice.pattern_noise];
        let habitat = species.rules.habitat(
            &species.growth,
            &species.community,
            &species.habitat,
            &site.rules,
            seeds,
        );
        let needs_altitude =
            habitat.reads_altitude() && !orientation.is_some_and(|it| it.is_radial());
        let water = site.rules.water().filter(|_| *species.habitat.floats && orientation.is_none());
        let is_spaced_in_3d = orientation.is_some()
            && species.is_model()
            && *species.spacing > 0.0
            && !*site.placement.repeats_sides;
        let most_points =
            POINTS_IN_SPACING * if is_spaced_in_3d { FacetId::MAX_SLANT } else { 1.0 };
        Self {
            lattice: lattice.limited_to(most_points / species.spacing.powi(2)),
            is_spaced_in_3d,
            orientation,
            mask,
            height: *species.height,
            clumping: *species.growth.clumping,
            clump_size: *species.growth.clump_size,
            pattern_offset: lattice.pattern_offset(),
            spacing: *species.spacing,
            habitat,
            floats_at: water.map_or(f32::MIN, |level| level - to_world.translation.y),
            to_altitude: if needs_altitude {
                to_world.to_homogeneous().row(1).transpose()
            } else {
                Vector4::zeros()
            },
        }
    }

    /// Whether it has the same plants, apart from their range of heights.
    pub fn places_as(&self, other: &Self) -> bool {
        Self { height: other.height, ..self.clone() } == *other
    }

    pub fn facet(&self) -> FacetId {
        self.orientation.map_or(FacetId::TOP, |it| it.facet)
    }

    /// The way that a plant grows, which follows its ground's normal by `alignment`.
    pub fn up_at(&self, root: Vec3, normal: Vec3, alignment: f32) -> Vec3 {
        self.orientation
            .map_or(Vec3::y(), |it| it.up_at(root))
            .lerp(&normal, alignment)
            .try_normalize(0.0)
            .unwrap_or(Vec3::y())
    }

    /// The share of the lattice's points that level ground takes. A slanting face takes more.
    pub fn level_share(&self) -> f32 {
        if self.orientation.is_some() {
            FacetId::MAX_SLANT.recip()
        } else {
            1.0
        }
    }

    /// The share of points that spacing leaves, by Matérn's type II hard-core process.
    pub fn spaced_share(&self) -> f32 {
        let neighbour_count = self.neighbour_count();
        if neighbour_count > 1e-3 {
            (1.0 - libm::expf(-neighbour_count)) / neighbour_count
        } else {
            1.0
        }
    }

    /// The share of its plants that rank under this. Spacing spares the low ranks.
    pub fn share_under(&self, rank: u64) -> f32 {
        let (points, neighbour_count) =
            (rank as f32 / self.lattice.threshold.max(1) as f32, self.neighbour_count().max(1e-3));
        (-neighbour_count * points).exp_m1() / (-neighbour_count).exp_m1()
    }

    /// The inverse of `share_under`.
    pub fn rank_of_share(&self, share: f32) -> u64 {
        let neighbour_count = self.neighbour_count().max(1e-3);
        let points = if share < 1.0 {
            -(share * (-neighbour_count).exp_m1()).ln_1p() / neighbour_count
        } else {
            1.0
        };
        (f64::from(points) * self.lattice.threshold as f64) as u64
    }

    /// How many points lie within the spacing of one.
    fn neighbour_count(&self) -> f32 {
        let taken = if self.is_spaced_in_3d { self.level_share() } else { 1.0 };
        taken * self.lattice.density() * PI * self.spacing.powi(2)
    }

    /// Roughly the share of the lattice's points that patches, drifts, clusters and spacing leave.
    pub fn usual_share(&self) -> f32 {
        let share = |index: u16| {
            let at = Vec2::new(
                f32::from(index % 8) * 37.3,
                f32::from(index / 8) * 41.9 + f32::from(index) * 3.1,
            );
            self.habitat.patterns.share_at(self.noise_point(at, || f32::from(index) * 7.7))
        };
        (0..64).map(share).sum::<f32>() / 64.0 * self.spaced_share() * self.level_share()
    }

    /// The same points, with none taken away for standing too close.
    pub fn unspaced(&self) -> Self {
        Self { spacing: 0.0, is_spaced_in_3d: false, ..self.clone() }
    }

    /// Precomputes the outlines and edges needed in `rect` while `has_time`. Returns whether all are done.
    pub fn prepare(&self, maps: &SiteMaps, rect: Rect, mut has_time: impl FnMut() -> bool) -> bool {
        if self.habitat.reach() == 0.0 {
            return maps.ground.prepare(rect, has_time);
        }
        let measure = |tile: Rect| {
            let (centre, heeds_edges) = ((tile.min + tile.max) / 2.0, self.habitat.edges.has_any());
            // A tile's edges are found from the eight round it.
            let around = tile.padded(f32::from(heeds_edges) * (tile.max.x - tile.min.x));
            let is_ready =
                maps.ground.prepare(if heeds_edges { around } else { rect }, &mut has_time)
                    && has_time();
            if is_ready {
                maps.distance_to_layers(&self.habitat.layers, centre);
                if heeds_edges {
                    maps.distance_to_bare(centre);
                }
            }
            is_ready
        };
        edge_tiles_in(rect).all(measure)
    }

    /// Where patterns are read for a root. Only a surface asks for the root's `height`.
    #[inline(always)]
    pub(super) fn noise_point(&self, at: Vec2, height: impl FnOnce() -> f32) -> NoisePoint {
        self.orientation.as_ref().map_or(NoisePoint::Plan(at + self.pattern_offset), |it| {
            NoisePoint::Space(it.facet.in_field(Vec3::new(at.x, height(), at.y)))
        })
    }
}
