//! The paint and the ground that one species reads.

use super::{
    areas::AreaMap,
    biomes::{BiomeMap, Membership},
    instances::InstanceSet,
    neighbours::Neighbours,
    plots::PlotMap,
};
use crate::{
    ground::Ground,
    settings::{PlantId, SpeciesId},
};
use fyrox_grass_core::{
    habitat::{
        find_bare_cells, find_broad_bare_cells, EdgeCache, EdgeKind, LayerRules, EDGE_REACH,
    },
    math::{Vec2, Vec3},
    paint::{Layer, PaintMap},
    rect::Rect,
};
use std::collections::BTreeMap;

/// Paint that leaves under this share of the plants makes an edge.
const BARE_PAINT: f32 = 0.15;

/// The "over" operator on premultiplied RGBA.
#[inline(always)]
pub(super) fn laid_over(over: [u8; 4], under: [u8; 4]) -> [u8; 4] {
    let through = |channel: u8| (u16::from(channel) * u16::from(255 - over[3]) / 255) as u8;
    std::array::from_fn(|i| over[i].saturating_add(through(under[i])))
}

#[derive(Clone, Copy)]
pub(crate) struct SiteMaps<'a> {
    pub species: SpeciesId,
    /// The paint that all species share.
    pub cover: &'a PaintMap,
    /// `None` for a species that has no paint of its own.
    pub own: Option<&'a PaintMap>,
    /// `None` if a game has sown none of it.
    pub plots: Option<&'a PlotMap>,
    pub is_wild: bool,
    pub ground: &'a Ground,
    pub areas: &'a AreaMap,
    pub biomes: &'a BiomeMap,
    pub membership: Membership,
    pub edges: &'a EdgeCache,
    /// For the plants whose ground was sculpted in play: what its shape allowed before.
    pub pre_sculpt_factors: &'a BTreeMap<PlantId, f32>,
    /// All those of its site.
    pub sets: &'a [InstanceSet],
    pub neighbours: &'a Neighbours,
    /// Whether it keeps its spacing from those.
    pub is_spaced: bool,
}

impl SiteMaps<'_> {
    #[inline(always)]
    pub fn density(&self, at: Vec2) -> f32 {
        self.density_under(self.cover.density(at), at)
    }

    /// `density`, given the cover's.
    #[inline(always)]
    pub(super) fn density_under(&self, cover: f32, at: Vec2) -> f32 {
        let Some(own) = self.own else { return cover };
        own.density(at) * if cover < 1.0 { cover.max(own.amount(Layer::Exempt, at)) } else { cover }
    }

    /// Whether a plant of another species may stand too near to a point.
    #[inline(always)]
    pub(super) fn is_crowded_at(&self, at: Vec2) -> bool {
        let is_near =
            |(set, distance): &(usize, f32)| self.sets[*set].has_stem_near(self, at, *distance);
        self.is_spaced && self.neighbours.spaced.iter().any(is_near)
    }

    #[inline(always)]
    pub fn sown(&self, at: Vec2) -> f32 {
        self.own.map_or(0.0, |own| own.amount(Layer::Sown, at))
    }

    /// The factor on plants' height, from 0 to 2.
    #[inline(always)]
    pub fn height(&self, at: Vec2) -> f32 {
        let cover = self.cover.height(at);
        self.own.map_or(cover, |own| (cover * own.height(at)).min(2.0))
    }

    /// The most that [`height`](Self::height) can be, with that of areas.
    pub fn greatest_height(&self) -> f32 {
        if self.areas.has_taller {
            return 2.0;
        }
        self.cover.greatest_height().max(self.own.map_or(1.0, |own| own.greatest_height()))
    }

    pub fn has_plots_in(&self, rect: Rect) -> bool {
        self.plots.is_some_and(|it| it.near(rect).next().is_some())
    }

    /// Whether paint, areas or biomes plainly leave no plant in an area.
    pub fn is_bare_in(&self, rect: Rect) -> bool {
        if self.has_plots_in(rect) {
            return false;
        }
        if !self.is_wild || self.areas.leaves_bare(self.species, rect) {
            return true;
        }
        if self.areas.sows(self.species) && self.areas.touches(self.species, rect) {
            return false;
        }
        let own = self.own;
        own.is_some_and(|own| own.is_bare_in(rect))
            || self.biomes.is_absent_in(self, rect)
                && own.is_none_or(|own| !own.is_painted_in(Layer::Sown, rect))
            || self.cover.is_bare_in(rect)
                && own.is_none_or(|own| !own.is_painted_in(Layer::Exempt, rect))
    }

    /// The species' own tint, over the cover's.
    #[inline(always)]
    pub fn tint(&self, at: Vec2) -> [u8; 4] {
        let under = self.cover.tint(at);
        self.own.map_or(under, |own| laid_over(own.tint(at), under))
    }

    /// Metres to the nearest erased ground, clearing area or Keep Clear node.
    pub(super) fn distance_to_bare(&self, at: Vec2) -> f32 {
        let is_own = self.own.is_some() || self.areas.names_species;
        self.edges.distance(EdgeKind::Paint(is_own.then_some(self.species.0)), at, |tile| {
            let region = self.ground.near(tile);
            let is_covered = self.cover.is_covered_in(tile)
                && self.own.is_none_or(|own| own.is_covered_in(tile));
            let has_areas = self.areas.touches(self.species, tile);
            if is_covered && !region.has_obstacles() && !has_areas {
                return None;
            }
            let is_cleared = |at: Vec2| {
                if !self.areas.touches(self.species, Rect::at(at)) {
                    return false;
                }
                region.point(at).is_some_and(|it| {
                    self.areas
                        .influence(self.species, Vec3::new(at.x, it.height, at.y), it.normal)
                        .cover
                        < BARE_PAINT
                })
            };
            // Half a cell, so that a thin post is not missed.
            find_bare_cells(tile, |at| {
                self.density(at) < BARE_PAINT
                    || region.clearance(at) < 0.125
                    || has_areas && is_cleared(at)
            })
        })
    }

    /// Metres to the nearest terrain layer that these rules exclude.
    pub(super) fn distance_to_layers(&self, rules: &LayerRules, at: Vec2) -> f32 {
        if !rules.names_any() || self.ground.is_flat() {
            return EDGE_REACH;
        }
        let lists = (&rules.grow_on, &rules.avoid, rules.softness.to_bits());
        self.edges.distance(EdgeKind::Layers(fyrox::fxhash::hash64(&lists)), at, |tile| {
            let region = self.ground.near(tile);
            find_broad_bare_cells(tile, |at| {
                let terrain = region.terrain_at(at);
                rules.factor(|layers| Some(terrain?.share_of_layers(layers))) < 0.5
            })
        })
    }
}
