//! What all the species of a facet share: its square, ground, areas, cover paint, trails, cuts and
//! clock. Below a field, "field space" is that of its facet.

use crate::{
    engine::Aabb,
    ground::Ground,
    interaction::NearbyActors,
    scatter::{AreaMap, BiomeMap, InstanceSet, Orientation},
    settings::{MinMax, SiteSettings},
    state::Cuts,
};
use fyrox::core::algebra::Isometry3;
use fyrox_grass_core::{
    climate::Climate, facet::FacetId, habitat::EdgeCache, layers::Trails, math::Vec3,
    paint::PaintMap, rect::Rect,
};

#[derive(Default)]
pub(super) struct Site {
    pub settings: SiteSettings,
    /// Its place in its grid, if its field is a tile.
    pub tile: Option<[i32; 2]>,
    pub cover: PaintMap,
    pub to_world: Isometry3<f32>,
    /// How far the game has shifted its origin upward, which is no change of altitude.
    pub origin_rise: f32,
    pub ground: Ground,
    /// On a surface: which way is up, and the AABB of all facets.
    pub orientation: Option<Orientation>,
    pub surface_bounds: Option<Aabb>,
    /// A planet's least and greatest ground radius.
    pub radii: Option<MinMax>,
    pub areas: AreaMap,
    pub biomes: BiomeMap,
    /// Where an area that clears plants has appeared in this update.
    pub cleared: Vec<Rect>,
    pub edges: EdgeCache,
    /// One per model species. Each depends only on earlier ones.
    pub instance_sets: Vec<InstanceSet>,
    pub trails: Trails,
    /// Trails are stamped as deep as those of the species that lies flattest.
    pub trail_depth: f32,
    /// How many of its species are not model plants.
    pub blade_species: usize,
    /// `cuts.now` is also the trails' clock.
    pub cuts: Cuts,
    pub actors: NearbyActors,
    pub climate: Climate,
}

impl Site {
    pub fn facet(&self) -> FacetId {
        self.orientation.map_or(FacetId::TOP, |it| it.facet)
    }

    pub fn now(&self) -> f64 {
        self.cuts.now
    }

    pub fn square(&self) -> Rect {
        self.settings.square()
    }

    /// Maps field space so that Y is altitude.
    pub fn to_altitude(&self) -> Isometry3<f32> {
        Isometry3::translation(0.0, -self.origin_rise, 0.0) * self.to_world
    }

    pub fn to_field(&self, point: Vec3) -> Vec3 {
        self.to_world.inverse_transform_point(&point.into()).coords
    }

    pub fn in_world(&self, point: Vec3) -> Vec3 {
        self.to_world.transform_point(&point.into()).coords
    }

    pub fn bytes(&self) -> usize {
        let state = self.trails.bytes() + self.cuts.bytes() + self.actors.bytes();
        let instance_sets: usize = self.instance_sets.iter().map(InstanceSet::bytes).sum();
        state
            + instance_sets
            + self.ground.bytes()
            + self.cover.bytes()
            + self.edges.bytes()
            + self.areas.bytes()
            + self.biomes.bytes()
    }
}
