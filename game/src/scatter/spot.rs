//! A point of a site's plan, which caches the lookups that its species share.

use super::{areas::Influence, maps::SiteMaps};
use crate::ground::{GroundPoint, GroundRegion};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
};
use std::cell::{Cell, OnceCell};

pub(crate) struct SamplePoint<'r, 'a> {
    pub at: Vec2,
    /// For one plant whose ground was sculpted in play: what its shape allowed before.
    pub footing: Option<f32>,
    /// For a plant of a next tile, whose ground and paint are taken to be as at `at`: how far it is from there.
    pub(super) beyond: Vec2,
    region: &'r GroundRegion<'a>,
    ground: OnceCell<Option<GroundPoint<'a>>>,
    clearance: OnceCell<f32>,
    /// The shared paint's density.
    cover: OnceCell<f32>,
    is_near_areas: OnceCell<bool>,
    influence: OnceCell<Influence>,
    /// The light, keyed by the instance sets that shade it.
    light: Cell<(u64, f32)>,
}

impl<'r, 'a> SamplePoint<'r, 'a> {
    #[inline(always)]
    pub fn new(region: &'r GroundRegion<'a>, at: Vec2) -> Self {
        Self {
            at,
            footing: None,
            beyond: Vec2::zeros(),
            region,
            ground: OnceCell::new(),
            clearance: OnceCell::new(),
            cover: OnceCell::new(),
            is_near_areas: OnceCell::new(),
            influence: OnceCell::new(),
            light: Cell::new((0, 1.0)),
        }
    }

    /// For a point whose ground was found before.
    pub fn on(region: &'r GroundRegion<'a>, at: Vec2, ground: Option<GroundPoint<'a>>) -> Self {
        Self { ground: ground.into(), ..Self::new(region, at) }
    }

    /// Where patterns and other plants are read.
    #[inline(always)]
    pub(super) fn root(&self) -> Vec2 {
        self.at + self.beyond
    }

    /// Its ground, if anything has asked for that.
    pub fn ground_found(&self) -> Option<&Option<GroundPoint<'a>>> {
        self.ground.get()
    }

    #[inline(always)]
    pub fn ground(&self) -> Option<&GroundPoint<'a>> {
        self.ground.get_or_init(|| self.region.point(self.at)).as_ref()
    }

    /// Metres to the nearest Keep Clear node.
    #[inline(always)]
    pub(super) fn clearance(&self) -> f32 {
        *self.clearance.get_or_init(|| self.region.clearance(self.at))
    }

    /// The share of a species' plants that paint leaves.
    #[inline(always)]
    pub(super) fn density(&self, maps: &SiteMaps) -> f32 {
        maps.density_under(*self.cover.get_or_init(|| maps.cover.density(self.at)), self.at)
    }

    /// What areas do to a species; `None` where they do nothing.
    pub(super) fn influence(&self, maps: &SiteMaps) -> Option<Influence> {
        let is_near = *self.is_near_areas.get_or_init(|| maps.areas.overlaps(Rect::at(self.at)));
        if !is_near && !maps.areas.confines(maps.species) {
            return None;
        }
        let ground = self.ground()?;
        let root = Vec3::new(self.at.x, ground.height, self.at.y);
        let find = || maps.areas.influence(maps.species, root, ground.normal);
        Some(if maps.areas.names_species { find() } else { *self.influence.get_or_init(find) })
    }

    /// The share of a species' plants that taller ones leave.
    #[inline(always)]
    pub(super) fn light(&self, maps: &SiteMaps) -> f32 {
        let key = maps.neighbours.shading_key;
        if self.light.get().0 != key {
            self.light.set((key, maps.neighbours.light(maps, self.root())));
        }
        self.light.get().1
    }
}
