//! Decides how well a species grows at a point: every factor of paint, pattern and rule.

use super::{
    areas::Influence,
    bearing::Bearing,
    community::{by_clusters, by_drift, by_edge, by_patchiness},
    edges::edge_tiles_in,
    lattice::Lattice,
    maps::SiteMaps,
    rules::{by_altitude, by_clearance, by_layers, by_slope},
    spot::Spot,
};
use crate::{
    ground::{GroundPoint, Mask},
    math::{lerp, smoothstep, Rect, Vec2, Vec3},
    noise::NoisePoint,
    paint::Layer,
    settings::{FacetId, GrassCommunity, GrassGrowth, MinMax, SiteSettings, Species, SpeciesRules},
};
use fyrox::core::algebra::{Isometry3, Vector4};
use std::f32::consts::PI;

/// Plants are this much of their height where they are about to give out.
const EDGE_HEIGHT: f32 = 0.55;

/// The shares of their density and height that the layer distance leaves plants at a path's side.
const PATHSIDE_DENSITY: f32 = 0.25;
const PATHSIDE_HEIGHT: f32 = 0.45;

/// Spacing leaves room for almost none of the points past this many in its square.
const POINTS_IN_SPACING: f32 = 3.0;

/// All that a species' plants depend on, apart from the paint and the ground.
#[derive(Clone, PartialEq)]
pub(crate) struct Scatter {
    pub lattice: Lattice,
    /// `None` where the field projects downward.
    pub bearing: Option<Bearing>,
    mask: Option<Mask>,
    pub height: MinMax,
    pub(super) growth: GrassGrowth,
    pub(super) spacing: f32,
    /// Model plants on a surface keep it across seams. Others keep it in their facet's plan.
    pub(super) is_spaced_in_3d: bool,
    community: GrassCommunity,
    /// With the field's layer rules.
    rules: SpeciesRules,
    /// The margin round Keep Clear nodes, and its softness.
    clearance: [f32; 2],
    /// Gives a root's world height by a dot product; `None` where no rule asks for it.
    altitude: Option<Vector4<f32>>,
    site_noise: u64,
}

/// A point of ground on which a species may grow.
pub(crate) struct Habitat<'a> {
    pub ground: GroundPoint<'a>,
    /// The share of the species' density that grows.
    pub cover: f32,
    /// The factor on the height of plants, which are shorter where they thin out.
    pub vigour: f32,
    /// The noise that makes patches, of colour and of bare ground, if that was needed.
    pub(super) patch: Option<f32>,
    /// What areas do to them besides, as colours and leans are packed.
    pub(super) tint: [u8; 4],
    pub lean: [i8; 2],
}

impl<'a> Habitat<'a> {
    pub(super) fn whole(ground: GroundPoint<'a>) -> Self {
        Self { ground, cover: 1.0, vigour: 1.0, patch: None, tint: [0; 4], lean: [0; 2] }
    }

    fn take(&mut self, areas: &Influence) {
        self.vigour *= areas.height;
        (self.tint, self.lean) = (areas.packed_tint(), areas.packed_lean());
    }
}

impl Scatter {
    pub fn new(
        species: &Species,
        site: &SiteSettings,
        lattice: Lattice,
        to_world: &Isometry3<f32>,
        bearing: Option<Bearing>,
        mask: Option<Mask>,
    ) -> Self {
        let altitude = || match bearing.is_some_and(|it| it.is_radial()) {
            true => Vector4::zeros(),
            false => to_world.to_homogeneous().row(1).transpose(),
        };
        let is_spaced_in_3d = bearing.is_some()
            && species.is_model()
            && *species.spacing > 0.0
            && !*site.placement.repeats_sides;
        let most_points =
            POINTS_IN_SPACING * if is_spaced_in_3d { FacetId::MAX_SLANT } else { 1.0 };
        Self {
            lattice: lattice.limited_to(most_points / species.spacing.powi(2)),
            is_spaced_in_3d,
            bearing,
            mask,
            height: *species.height,
            // The shader applies these two.
            growth: GrassGrowth {
                curl: 0.0.into(),
                align_to_normal: 0.0.into(),
                ..species.growth.clone()
            },
            spacing: *species.spacing,
            community: species.community.clone(),
            rules: species.rules.within(&site.rules),
            clearance: [*site.rules.clear_margin, *site.rules.clear_softness],
            altitude: species.rules.limits_altitude().then(altitude),
            site_noise: Lattice::noise_of(site.seed),
        }
    }

    /// Whether it has the same plants, apart from their range of heights.
    pub fn places_as(&self, other: &Self) -> bool {
        Self { height: other.height, ..self.clone() } == *other
    }

    pub fn facet(&self) -> FacetId {
        self.bearing.map_or(FacetId::TOP, |it| it.facet)
    }

    /// The way that a plant grows, which follows its ground's normal by `alignment`.
    pub fn up_at(&self, root: Vec3, normal: Vec3, alignment: f32) -> Vec3 {
        self.bearing
            .map_or(Vec3::y(), |it| it.up_at(root))
            .lerp(&normal, alignment)
            .try_normalize(0.0)
            .unwrap_or(Vec3::y())
    }

    /// The share of the lattice's points that level ground takes. A slanting face takes more.
    pub fn level_share(&self) -> f32 {
        if self.bearing.is_some() {
            FacetId::MAX_SLANT.recip()
        } else {
            1.0
        }
    }

    /// The share of the lattice's points that spacing leaves, as in Matérn's second process.
    pub fn spaced_share(&self) -> f32 {
        let rivals = self.rivals();
        if rivals > 1e-3 {
            (1.0 - libm::expf(-rivals)) / rivals
        } else {
            1.0
        }
    }

    /// The share of its plants that rank under this. Spacing spares the low ranks.
    pub fn share_under(&self, rank: u64) -> f32 {
        let (points, rivals) =
            (rank as f32 / self.lattice.threshold.max(1) as f32, self.rivals().max(1e-3));
        (-rivals * points).exp_m1() / (-rivals).exp_m1()
    }

    /// The inverse of that.
    pub fn rank_of_share(&self, share: f32) -> u64 {
        let rivals = self.rivals().max(1e-3);
        let points = if share < 1.0 { -(share * (-rivals).exp_m1()).ln_1p() / rivals } else { 1.0 };
        (f64::from(points) * self.lattice.threshold as f64) as u64
    }

    /// Round Keep Clear nodes, in metres.
    pub(super) fn clear_margin(&self) -> f32 {
        self.clearance[0]
    }

    /// How many points lie within the spacing of one.
    fn rivals(&self) -> f32 {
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
            let at = self.noise_point(at, f32::from(index) * 7.7);
            self.pattern(self.patch_at(at), at)
        };
        (0..64).map(share).sum::<f32>() / 64.0 * self.spaced_share() * self.level_share()
    }

    /// The same points, with none taken away for standing too close.
    pub fn unspaced(&self) -> Self {
        Self { spacing: 0.0, is_spaced_in_3d: false, ..self.clone() }
    }

    /// How far from a change of paint or ground its plants may change, in metres.
    pub fn influence(&self) -> f32 {
        let edge = f32::from(self.community.heeds_edges()) * *self.community.edge_width;
        let furthest = edge.max(*self.rules.layer_distance);
        // An edge is known to a cell of its grid.
        if furthest > 0.0 {
            furthest + 0.5
        } else {
            0.0
        }
    }

    /// Works out the outlines and edges that plants in an area depend on, for as long as there is
    /// time. Returns whether all are done.
    pub fn prepare(&self, maps: &SiteMaps, area: Rect, mut has_time: impl FnMut() -> bool) -> bool {
        if self.influence() == 0.0 {
            return maps.ground.prepare(area, has_time);
        }
        let measure = |tile: Rect| {
            let (centre, heeds_edges) = ((tile.min + tile.max) / 2.0, self.community.heeds_edges());
            // A tile's edges are found from the eight round it.
            let around = tile.padded(f32::from(heeds_edges) * (tile.max.x - tile.min.x));
            let is_ready =
                maps.ground.prepare(if heeds_edges { around } else { area }, &mut has_time)
                    && has_time();
            if is_ready {
                maps.distance_to_layers(&self.rules, centre);
                heeds_edges.then(|| maps.distance_to_bare(centre));
            }
            is_ready
        };
        edge_tiles_in(area).all(measure)
    }

    /// Whether a plant grows on every point of the lattice.
    pub fn is_whole(&self, maps: &SiteMaps) -> bool {
        maps.ground.is_flat()
            && !maps.ground.has_obstacles()
            && maps.cover.is_covered()
            && maps.areas.is_empty()
            && self.spacing == 0.0
            && self.has_no_pattern(maps)
    }

    /// Whether it plainly grows in full, and at its own height, all over an area that has no obstacles.
    /// No normal there has a Y under `least_rise`.
    pub fn is_even_in(&self, maps: &SiteMaps, area: Rect, least_rise: f32) -> bool {
        self.has_no_pattern(maps)
            && self.influence() == 0.0
            && !self.rules.names_layers()
            && by_slope(&self.rules, least_rise) == 1.0
            && maps.cover.is_covered_in(area)
            && !maps.cover.is_painted_in(Layer::Height, area)
            && !maps.areas.touches(maps.species, area)
    }

    /// Whether nothing of its own thins it on level ground.
    fn has_no_pattern(&self, maps: &SiteMaps) -> bool {
        maps.own.is_none()
            && maps.shade.is_empty()
            && self.mask.is_none()
            && *self.growth.patchiness == 0.0
            && self.community == GrassCommunity::default()
            && self.rules.slope.min == 0.0
            && self.altitude.is_none()
    }

    /// What paint, patterns and rules allow at a spot; `None` where that is under `least`, or on ground
    /// that is not taken. The ground is the dearest to find, so it is asked for only if the rest leaves
    /// a chance.
    #[inline(always)]
    pub fn habitat<'a>(
        &self,
        maps: &SiteMaps,
        spot: &Spot<'_, 'a>,
        least: f32,
        is_taken: impl Fn(&GroundPoint) -> bool,
    ) -> Option<Habitat<'a>> {
        let (at, mut cover) = (spot.at, spot.density(maps));
        if cover < least && !maps.areas.sows(maps.species) {
            return None;
        }
        let (mut sown, ground) = (maps.sown(at), || spot.ground().filter(&is_taken));
        // Areas, and the patterns of a surface, are in space.
        let has_areas = spot.has_areas(maps);
        let found = if has_areas || self.bearing.is_some() { Some(ground()?) } else { None };
        let areas = found.as_ref().filter(|_| has_areas).map(|it| spot.influence(maps, it));
        if let Some(areas) = &areas {
            (cover, sown) =
                if areas.row.is_some() { (areas.cover, 1.0) } else { (cover * areas.cover, sown) };
        }
        let place = self.noise_point(at, found.as_ref().map_or(0.0, |it| it.height));
        let patch = (*self.growth.patchiness > 0.0).then(|| self.patch_at(place));
        cover *= lerp(self.pattern(patch.unwrap_or(0.0), place), 1.0, sown);
        if cover < least {
            return None;
        }
        let ground = found.or_else(ground)?;
        let [by_slope, by_altitude] =
            spot.footing.map_or_else(|| self.by_shape(at, &ground), |it| [it, 1.0]);
        cover *= by_slope
            * by_layers(&self.rules, ground.terrain)
            * by_clearance(self.clearance, spot.clearance())
            * by_altitude
            * spot.light(maps)
            * self.by_mask(&ground);
        let mut habitat = Habitat {
            cover,
            vigour: lerp(EDGE_HEIGHT, 1.0, cover),
            patch,
            ..Habitat::whole(ground)
        };
        areas.iter().for_each(|it| habitat.take(it));
        if cover >= least && self.influence() > 0.0 && areas.is_none_or(|it| it.row.is_none()) {
            self.apply_edges(&mut habitat, maps, at, sown);
        }
        (habitat.cover >= least).then_some(habitat)
    }

    /// The factors that follow from the ground's shape: those of its slope and its altitude.
    #[inline(always)]
    pub fn by_shape(&self, at: Vec2, ground: &GroundPoint) -> [f32; 2] {
        [self.by_slope(at, ground), self.by_altitude(at, ground.height)]
    }

    /// What takes the most plants away at a point, if that is over half of them.
    pub fn why_bare(&self, maps: &SiteMaps, at: Vec2) -> Option<&'static str> {
        let region = maps.ground.near(Rect::spanning(at, at));
        let Some(ground) = region.point(at) else { return Some("there is none of its ground") };
        let sown = maps.sown(at);
        let mut edges = Habitat::whole(ground);
        self.apply_edges(&mut edges, maps, at, sown);
        let (root, place) =
            (Vec3::new(at.x, ground.height, at.y), self.noise_point(at, ground.height));
        let factors = [
            (maps.areas.influence(maps.species, root, ground.normal).cover, "an area keeps it out"),
            (self.by_mask(&ground), "its Mask is dark"),
            (self.by_slope(at, &ground), "the ground is outside its Slope"),
            (by_layers(&self.rules, ground.terrain), "it does not grow on this terrain layer"),
            (by_clearance(self.clearance, region.clearance(at)), "a Keep Clear node is in the way"),
            (self.by_altitude(at, ground.height), "the ground is outside its Altitude"),
            (maps.density(at), "it is erased"),
            (maps.light(at), "a taller plant's Clearing keeps it out"),
            (
                lerp(self.pattern(self.patch_at(place), place), 1.0, sown),
                "its patches, drifts or clusters leave a gap",
            ),
            (edges.cover, "its rules for edges leave a gap"),
        ];
        let least = factors.into_iter().min_by(|a, b| a.0.total_cmp(&b.0));
        least.filter(|(factor, _)| *factor < 0.5).map(|(_, cause)| cause)
    }

    #[inline(always)]
    pub(super) fn noise_point(&self, at: Vec2, height: f32) -> NoisePoint {
        self.bearing.as_ref().map_or(NoisePoint::Plan(at), |it| {
            NoisePoint::Space(it.facet.in_field(Vec3::new(at.x, height, at.y)))
        })
    }

    #[inline(always)]
    pub(super) fn patch_at(&self, at: NoisePoint) -> f32 {
        let scale = self.growth.patch_size.recip();
        at.map(|it| it * scale).patches(self.lattice.pattern_noise)
    }

    #[inline(always)]
    fn by_slope(&self, at: Vec2, ground: &GroundPoint) -> f32 {
        let rise =
            |it: &Bearing| it.up_at(Vec3::new(at.x, ground.height, at.y)).dot(&ground.normal);
        by_slope(&self.rules, self.bearing.as_ref().map_or(ground.normal.y, rise))
    }

    #[inline(always)]
    fn by_mask(&self, ground: &GroundPoint) -> f32 {
        self.mask.as_ref().map_or(1.0, |it| it.density(ground))
    }

    #[inline(always)]
    fn pattern(&self, patch: f32, at: NoisePoint) -> f32 {
        let mut share = by_patchiness(*self.growth.patchiness, 1.0 - patch);
        if self.community.has_drifts() {
            share *= by_drift(&self.community, self.site_noise, at);
        }
        if *self.community.clustering > 0.0 && share > 0.0 {
            share *= by_clusters(&self.community, self.lattice.pattern_noise, at);
        }
        share
    }

    #[inline(always)]
    fn by_altitude(&self, at: Vec2, height: f32) -> f32 {
        let root = Vector4::new(at.x, height, at.y, 1.0);
        let altitude = |row: Vector4<f32>| {
            self.bearing.filter(Bearing::is_radial).map_or(row.dot(&root), |_| root.xyz().norm())
        };
        self.altitude.map_or(1.0, |row| by_altitude(&self.rules, altitude(row)))
    }

    fn apply_edges(&self, habitat: &mut Habitat, maps: &SiteMaps, at: Vec2, sown: f32) {
        let to_layers = maps.distance_to_layers(&self.rules, at);
        let away = smoothstep(0.0, *self.rules.layer_distance, to_layers);
        habitat.cover *= lerp(PATHSIDE_DENSITY, 1.0, away);
        habitat.vigour *= lerp(PATHSIDE_HEIGHT, 1.0, away);
        if self.community.heeds_edges() {
            let (density, height) =
                by_edge(&self.community, to_layers.min(maps.distance_to_bare(at)));
            habitat.cover *= lerp(density, 1.0, sown);
            habitat.vigour *= height;
        }
    }
}
