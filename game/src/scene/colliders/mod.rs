//! Chooses the plants that physics has colliders for, in two levels of detail.
//!
//! Rapier pairs each collider with the ground's, and walks all those pairs to add or remove one. So only what
//! can be touched has its own collider (`near`), and the rest share a mesh per tile (`far`).

mod bodies;
mod far;
mod grid;
mod meshes;
mod native;
mod near;
mod search;

pub(crate) use native::PlantBody;
pub use near::ColliderRegion;

use super::{fields::Fields, found::FoundNodes};
use crate::{field::PlantColliders, interaction::Actors, state::CutsKey};
use far::Far;
use fyrox::scene::{
    graph::{event::GraphEvent, physics::PhysicsWorld},
    node::SyncContext,
    rigidbody::RigidBodyType,
};
use fyrox_grass_core::{facet::FacetId, math::Vec3, spatial::RectIndex};
use grid::{Grid, Physics};
use meshes::Lod;
use native::Native;
use near::Near;
use std::collections::BTreeMap;

/// Updates between refreshes of regrowing plants.
const REGROWTH_UPDATES: u64 = 16;

/// One LOD of one facet, during an update.
struct Facet<'a> {
    solids: &'a PlantColliders<'a>,
    grid: &'a mut Grid,
}

/// A centre in world space, and a radius.
type Ball = (Vec3, f32);

/// Indexes facets by their world XZ bounds.
fn index_of(facets: &[Facet]) -> RectIndex {
    RectIndex::new(facets.iter().filter_map(|it| it.grid.rect_in_world))
}

#[derive(Default)]
pub(super) struct Colliders {
    near: Near,
    far: Far,
    /// Near and far grids, keyed by field, facet, and whether for trees.
    grids: BTreeMap<(CutsKey, FacetId, bool), [Grid; 2]>,
    /// How far the origin has shifted since the actors were found.
    shift: Vec3,
    native: Native,
    updates: u64,
    is_paused: bool,
}

impl Colliders {
    pub fn track(&mut self, found: &FoundNodes, dt: f32) {
        let moving = found.bodies.iter().filter(|it| it.body_type() != RigidBodyType::Static);
        self.near.track(moving, dt);
        self.far.cameras.splice(.., found.cameras.iter().map(|it| it.handle()));
        self.shift = Vec3::zeros();
    }

    pub fn set_regions(&mut self, regions: &[ColliderRegion]) {
        self.near.set_regions(regions);
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.shift += offset;
        self.near.shift_origin(offset);
    }

    /// Gives physics the colliders that are wanted now.
    pub fn sync(
        &mut self,
        fields: &mut Fields,
        actors: &Actors,
        own: &PlantBody,
        ctx: &mut SyncContext,
    ) {
        self.updates += 1;
        self.is_paused = false;
        for event in own.events.try_iter() {
            if let GraphEvent::Added(node) = event {
                self.near.add(node);
            }
        }
        let solid_fields = fields.running.iter().filter(|it| it.has_colliders());
        let mut solids: Vec<_> = solid_fields
            .flat_map(|field| {
                field.solids().map(|it| ((field.key, it.facet(), it.is_of_trees), it))
            })
            .collect();
        solids.sort_unstable_by_key(|it| it.0);
        let is_relisted = !self.grids.keys().eq(solids.iter().map(|it| &it.0));
        if is_relisted {
            let mut earlier = std::mem::take(&mut self.grids);
            let grids_of =
                |key| earlier.remove(&key).unwrap_or([Lod::Near, Lod::Far].map(Grid::new));
            self.grids.extend(
                solids.iter().map(|it| it.0).zip(solids.iter().map(|it| it.0).map(grids_of)),
            );
            for grid in earlier.values_mut().flatten() {
                grid.drop_tiles(|_, _| true, &mut self.native, ctx.physics);
            }
        }
        let both = solids.iter().zip(self.grids.values_mut());
        let (mut near, mut far): (Vec<_>, Vec<_>) = both
            .map(|((_, solids), [near, far])| {
                (Facet { solids, grid: near }, Facet { solids, grid: far })
            })
            .unzip();
        let physics = &mut Physics {
            native: &mut self.native,
            own,
            ctx,
            update: self.updates,
            follows_regrowth: self.updates.is_multiple_of(REGROWTH_UPDATES),
        };
        let actors: Vec<_> =
            actors.pushes.iter().map(|it| (it.centre + self.shift, it.reach())).collect();
        self.near.sync(&mut near, is_relisted, &actors, physics);
        self.far.sync(&mut far, is_relisted, &actors, physics);
        fields.running.iter_mut().for_each(|it| it.clear_solid_changes());
    }

    /// While the grass is disabled. Its colliders go in the second update of that, so that turning it off and
    /// on again does not make them all anew.
    pub fn pause(&mut self, own: &PlantBody, physics: &mut PhysicsWorld) {
        own.events.try_iter().for_each(drop);
        if std::mem::replace(&mut self.is_paused, true) {
            self.clear(physics);
        }
    }

    pub fn clear(&mut self, physics: &mut PhysicsWorld) {
        for mut grid in std::mem::take(&mut self.grids).into_values().flatten() {
            grid.drop_tiles(|_, _| true, &mut self.native, physics);
        }
        self.far = Far::default();
    }

    /// The number of plants with a collider in either LOD.
    pub fn count(&self) -> usize {
        let of_facet = |[near, far]: &[Grid; 2]| {
            let all = near.tiles.iter().map(|(key, it)| (near.rect_of(*key), it.solids.len()));
            let alone =
                all.filter(|it| !far.tiles.contains_key(&far.key_at((it.0.min + it.0.max) / 2.0)));
            far.plants + alone.map(|it| it.1).sum::<usize>()
        };
        self.grids.values().map(of_facet).sum()
    }

    pub fn bytes(&self) -> usize {
        self.grids.values().flatten().map(Grid::bytes).sum()
    }
}
