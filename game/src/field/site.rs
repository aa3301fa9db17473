//! What all the species of a field share: its square, ground, cover paint, trails, cuts and clock.

use super::FieldSettings;
use crate::{
    ground::{track_ground, GeometryCache, Ground},
    interaction::NearbyActors,
    math::{Area, Vec3},
    paint::Paint,
    scatter::{EdgeCache, Stand},
    settings::SiteSettings,
    state::{Cuts, Trails},
};
use fyrox::{core::algebra::Isometry3, scene::graph::NodePool};

#[derive(Default)]
pub(super) struct Site {
    pub settings: SiteSettings,
    pub cover: Paint,
    pub to_world: Isometry3<f32>,
    pub ground: Ground,
    pub edges: EdgeCache,
    /// Its species of model plants, the tallest first.
    pub stands: Vec<Stand>,
    pub trails: Trails,
    /// Trails are stamped as deep as those of the species that lies flattest.
    pub trail_depth: f32,
    /// Its clock is the trails' too.
    pub cuts: Cuts,
    pub actors: NearbyActors,
}

impl Site {
    /// Follows the ground and the cover. Returns the areas in which plants may have changed.
    pub fn follow(
        &mut self,
        field: &FieldSettings,
        is_edited: bool,
        nodes: &NodePool,
        geometry: &mut GeometryCache,
        problems: &mut Vec<String>,
    ) -> Vec<Area> {
        let to_field = self.to_world.inverse().to_homogeneous();
        let mut stale =
            track_ground(&mut self.ground, &field.site, &to_field, nodes, geometry, problems);
        if is_edited {
            stale.extend(field.cover.areas_changed_since(&self.cover));
            self.cover = field.cover.clone();
            self.settings.clone_from(&field.site);
            self.trail_depth = field.species.iter().map(|it| *it.trails.depth).fold(0.0, f32::max);
        }
        self.edges.forget_in(&stale);
        stale
    }

    pub fn now(&self) -> f64 {
        self.cuts.now
    }

    pub fn square(&self) -> Area {
        self.settings.square()
    }

    pub fn to_field(&self, point: Vec3) -> Vec3 {
        self.to_world.inverse_transform_point(&point.into()).coords
    }

    pub fn in_world(&self, point: Vec3) -> Vec3 {
        self.to_world.transform_point(&point.into()).coords
    }

    pub fn bytes(&self) -> usize {
        let state = self.trails.bytes() + self.cuts.tiles.bytes() + self.actors.bytes();
        let stands: usize = self.stands.iter().map(Stand::bytes).sum();
        state
            + stands
            + 24 * self.cuts.removed.len()
            + self.ground.bytes()
            + self.cover.bytes()
            + self.edges.bytes()
    }
}
