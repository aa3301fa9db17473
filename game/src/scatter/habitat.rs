//! Implements `HabitatPoint` from a site's paint, areas and ground.

use super::{
    areas::Influence, distribution::Scatter, maps::SiteMaps, plots::Plot, spot::SamplePoint,
};
use crate::{ground::GroundPoint, settings::MinMax};
use fyrox_grass_core::{
    habitat::{Factor, HabitatPoint, HabitatRegion},
    math::{lerp, Vec2, Vec3},
    noise::NoisePoint,
    paint::Layer,
    rect::Rect,
};
use std::cell::OnceCell;

/// A point of ground on which a species may grow.
pub(crate) struct Suitability<'a> {
    pub ground: GroundPoint<'a>,
    pub factor: Factor,
    /// The packed tint and lean from areas.
    pub tint: [u8; 4],
    pub lean: [i8; 2],
}

impl<'a> Suitability<'a> {
    pub(super) fn whole(ground: GroundPoint<'a>) -> Self {
        Self { ground, factor: 1.0.into(), tint: [0; 4], lean: [0; 2] }
    }
}

/// One species at one spot.
struct SpeciesSpot<'s, 'r, 'a> {
    scatter: &'s Scatter,
    maps: &'s SiteMaps<'s>,
    spot: &'s SamplePoint<'r, 'a>,
    areas: OnceCell<Option<Influence>>,
}

impl SpeciesSpot<'_, '_, '_> {
    #[inline(always)]
    fn influence(&self) -> Option<&Influence> {
        if self.maps.areas.is_empty() {
            return None;
        }
        self.areas.get_or_init(|| self.spot.influence(self.maps)).as_ref()
    }

    /// How far it stands in a verge of its species.
    #[inline(always)]
    fn verge(&self) -> f32 {
        if !self.maps.areas.sows(self.maps.species) {
            return 0.0;
        }
        self.influence().map_or(0.0, |it| it.sown)
    }

    #[inline(always)]
    fn root(&self) -> Vec3 {
        Vec3::new(self.spot.at.x, self.spot.ground().map_or(0.0, |it| it.height), self.spot.at.y)
    }
}

impl HabitatPoint for SpeciesSpot<'_, '_, '_> {
    #[inline(always)]
    fn biome(&self) -> f32 {
        if self.maps.biomes.is_empty() || self.is_in_row() {
            return 1.0;
        }
        lerp(self.maps.biomes.share(self.maps, self.spot), 1.0, self.sown())
    }
    #[inline(always)]
    fn paint(&self) -> f32 {
        self.spot.density(self.maps).max(self.verge())
    }

    fn sown(&self) -> f32 {
        self.maps.sown(self.spot.at).max(self.verge())
    }

    #[inline(always)]
    fn is_in_row(&self) -> bool {
        self.maps.areas.sows(self.maps.species)
            && self.influence().is_some_and(|it| it.row.is_some())
    }

    #[inline(always)]
    fn areas(&self) -> Factor {
        self.influence().map_or(1.0.into(), |it| Factor { density: it.cover, height: it.height })
    }

    fn noise_point(&self) -> NoisePoint {
        self.scatter.noise_point(self.spot.root(), || self.root().y)
    }

    #[inline(always)]
    fn has_ground(&self) -> bool {
        self.spot.ground().is_some()
    }

    #[inline(always)]
    fn rise(&self) -> f32 {
        let normal = self.spot.ground().map_or(Vec3::y(), |it| it.normal);
        self.scatter.orientation.as_ref().map_or(normal.y, |it| it.up_at(self.root()).dot(&normal))
    }

    fn altitude(&self) -> f32 {
        match self.scatter.orientation.is_some_and(|it| it.is_radial()) {
            true => self.root().norm(),
            false => self.scatter.to_altitude.dot(&self.root().push(1.0)),
        }
    }

    fn normal(&self) -> Vec3 {
        self.scatter.facet().in_field(self.spot.ground().map_or(Vec3::y(), |it| it.normal))
    }

    fn height_beside(&self, offset: Vec2) -> Option<f32> {
        self.maps.ground.height_at(self.spot.at + offset)
    }

    #[inline(always)]
    fn factor_before_sculpting(&self) -> Option<f32> {
        self.spot.footing
    }

    fn share_of_layers(&self, layers: &[u32]) -> Option<f32> {
        Some(self.spot.ground()?.terrain?.share_of_layers(layers))
    }

    #[inline(always)]
    fn light(&self) -> f32 {
        self.spot.light(self.maps)
    }

    #[inline(always)]
    fn shelter(&self) -> f32 {
        match self.maps.neighbours.shelter(self.maps, self.spot.root()) {
            1.0 => 1.0,
            _ if self.is_in_row() => 1.0,
            share => lerp(share, 1.0, self.sown()),
        }
    }

    #[inline(always)]
    fn room(&self) -> f32 {
        self.maps.neighbours.room(self.maps, self.spot.root())
    }

    #[inline(always)]
    fn mask(&self) -> f32 {
        self.scatter
            .mask
            .as_ref()
            .zip(self.spot.ground())
            .map_or(1.0, |(mask, it)| mask.density(it))
    }

    #[inline(always)]
    fn distance_to_obstacle(&self) -> f32 {
        self.spot.clearance()
    }

    fn distance_to_layers(&self) -> f32 {
        self.maps.distance_to_layers(&self.scatter.habitat.layers, self.spot.at)
    }

    fn distance_to_bare(&self) -> f32 {
        self.maps.distance_to_bare(self.spot.at)
    }
}

impl Scatter {
    #[inline(always)]
    fn at<'s, 'r, 'a>(
        &'s self,
        maps: &'s SiteMaps,
        spot: &'s SamplePoint<'r, 'a>,
    ) -> SpeciesSpot<'s, 'r, 'a> {
        SpeciesSpot { scatter: self, maps, spot, areas: OnceCell::new() }
    }

    /// What the rules allow at a spot; `None` where the density is under `min_density`.
    #[inline(always)]
    pub fn suitability<'a>(
        &self,
        maps: &SiteMaps,
        spot: &SamplePoint<'_, 'a>,
        min_density: f32,
    ) -> Option<Suitability<'a>> {
        if let Some(plot) = maps.plots.and_then(|it| it.at(spot.at)) {
            return self.in_plot(plot, spot);
        }
        if !maps.is_wild {
            return None;
        }
        let point = self.at(maps, spot);
        let factor = self.habitat.at(&point, min_density)?;
        let (tint, lean) =
            point.influence().map_or(Default::default(), |it| (it.packed_tint(), it.packed_lean()));
        Some(Suitability { ground: self.afloat(*spot.ground()?), factor, tint, lean })
    }

    /// What is sown grows in spite of every rule but Keep Clear.
    #[inline(never)]
    fn in_plot<'a>(&self, plot: &Plot, spot: &SamplePoint<'_, 'a>) -> Option<Suitability<'a>> {
        let ground =
            self.afloat(*spot.ground().filter(|_| spot.clearance() > self.habitat.clearance[0])?);
        Some(Suitability {
            ground,
            factor: Factor { density: 1.0, height: plot.size },
            tint: plot.tint,
            lean: [0; 2],
        })
    }

    /// Where a plant stands that has this ground under it.
    #[inline(always)]
    pub(super) fn afloat<'a>(&self, mut ground: GroundPoint<'a>) -> GroundPoint<'a> {
        if ground.height < self.floats_at {
            (ground.height, ground.normal) = (self.floats_at, Vec3::y());
        }
        ground
    }

    /// Bounds on the heights of its roots in `rect`. `None` where there is no ground.
    pub fn root_heights(&self, maps: &SiteMaps, rect: Rect) -> Option<MinMax> {
        let ground = maps.ground.heights_in(rect)?;
        Some(MinMax::new(ground.min.max(self.floats_at), ground.max.max(self.floats_at)))
    }

    /// What the ground's shape allows at a spot, if it has ground.
    pub fn by_shape(&self, maps: &SiteMaps, spot: &SamplePoint) -> Option<f32> {
        spot.ground().map(|_| self.habitat.by_shape(&self.at(maps, spot)))
    }

    /// What takes the most plants away at a point, if that is over half of them.
    pub fn why_bare(&self, maps: &SiteMaps, at: Vec2) -> Option<&'static str> {
        if maps.plots.is_some_and(|it| it.at(at).is_some()) {
            return None;
        }
        self.habitat
            .why_bare(&self.at(maps, &SamplePoint::new(&maps.ground.near(Rect::at(at)), at)))
    }

    /// Whether a plant grows on every point of the lattice.
    pub fn is_whole(&self, maps: &SiteMaps) -> bool {
        let is_plain = maps.ground.is_flat() && !maps.ground.has_obstacles() && self.spacing == 0.0;
        is_plain
            && self.is_even(
                maps,
                !maps.cover.is_covered() || maps.plots.is_some(),
                !maps.areas.is_empty(),
                1.0,
            )
    }

    /// Whether it plainly grows in full, and at its own height, all over a rectangle that has no
    /// obstacles. No normal there has a Y under `min_rise`.
    pub fn is_even_in(&self, maps: &SiteMaps, rect: Rect, min_rise: f32) -> bool {
        let is_painted = !maps.cover.is_covered_in(rect)
            || maps.cover.is_painted_in(Layer::Height, rect)
            || maps.has_plots_in(rect);
        self.is_even(maps, is_painted, maps.areas.touches(maps.species, rect), min_rise)
    }

    fn is_even(&self, maps: &SiteMaps, is_painted: bool, has_areas: bool, min_rise: f32) -> bool {
        self.habitat.is_even::<SpeciesSpot>(&HabitatRegion {
            is_painted: is_painted || maps.own.is_some() || !maps.is_wild,
            has_areas,
            has_biomes: !maps.biomes.is_empty(),
            is_flat: maps.ground.is_flat(),
            min_rise,
            has_neighbours: maps.neighbours.has_any(),
            has_mask: self.mask.is_some(),
        })
    }
}
