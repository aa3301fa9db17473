//! The colliders of one facet, in square tiles that are made and dropped whole.

use super::{
    meshes::{triangle_count, Lod},
    native::{Native, NativeBody, PlantBody},
};
use crate::field::{PlantColliders, Solid};
use fyrox::{
    core::algebra::Isometry3,
    fxhash::FxHashMap,
    scene::{graph::physics::PhysicsWorld, node::SyncContext},
};
use fyrox_grass_core::{
    math::{quick_floor, Vec2, Vec3},
    rect::Rect,
};

/// Per LOD: target plants per tile, and the range of a tile's side in metres. Small near tiles give a body
/// few needless colliders. A far tile is rebuilt whole for one felled tree.
const PLANTS_PER_TILE: [f32; 2] = [0.5, 32.0];
const SIDES: [[f32; 2]; 2] = [[2.0, 16.0], [16.0, 128.0]];

pub(crate) type TileKey = [i32; 2];

pub(super) struct Physics<'a, 'b, 'c> {
    pub native: &'a mut Native,
    pub own: &'a PlantBody,
    pub ctx: &'a mut SyncContext<'b, 'c>,
    pub update: u64,
    pub follows_regrowth: bool,
}

#[derive(Default)]
pub(crate) struct Tile {
    pub solids: Vec<Solid>,
    body: Option<NativeBody>,
    is_regrowing: bool,
    /// Near LOD: the last update that needed it.
    pub needed_in: u64,
    /// Far LOD: distance to the viewer that last reached it.
    pub distance: f32,
}

#[derive(Default)]
pub(super) struct Grid {
    lod: Lod,
    pub tiles: FxHashMap<TileKey, Tile>,
    /// A tile's side, in metres.
    side: f32,
    to_world: Isometry3<f32>,
    square: Option<Rect>,
    /// How far from its root a collider may reach.
    reach: f32,
    /// World XZ bounds of the colliders.
    pub rect_in_world: Option<Rect>,
    /// For how many updates in a row it has moved.
    pub moves: u32,
    /// Total over all tiles.
    pub plants: usize,
}

impl Grid {
    pub fn new(lod: Lod) -> Self {
        Self { lod, ..Default::default() }
    }
    /// Syncs with the facet's transform and size. Returns the dirty tiles, and whether all were dropped.
    pub fn sync(&mut self, solids: &PlantColliders, physics: &mut Physics) -> (Vec<TileKey>, bool) {
        let has_moved = std::mem::replace(&mut self.to_world, *solids.to_world()) != self.to_world;
        self.moves = if has_moved { self.moves.saturating_add(1) } else { 0 };
        let (mut changed, mut is_new) = (Vec::new(), false);
        if has_moved || solids.has_changes() || self.square.is_none() {
            let (plants, [least, most]) =
                (PLANTS_PER_TILE[self.lod as usize], SIDES[self.lod as usize]);
            let side = (plants / solids.density()).sqrt().log2().round().exp2().clamp(least, most);
            is_new = std::mem::replace(&mut self.side, side) != side
                || self.square != Some(solids.square());
            if is_new {
                self.drop_tiles(|_, _| true, physics.native, physics.ctx.physics);
            }
            (self.square, self.reach) = (Some(solids.square()), solids.reach());
            self.rect_in_world = Some(solids.rect_in_world());
        }
        let has_changes = solids.has_changes();
        if has_changes || physics.follows_regrowth {
            let is_changed = |(key, tile): &(&TileKey, &Tile)| {
                tile.is_regrowing && physics.follows_regrowth
                    || has_changes && solids.is_changed_in(self.rect_of(**key))
            };
            changed.extend(self.tiles.iter().filter(is_changed).map(|it| *it.0));
        }
        for tile in self.tiles.values_mut().filter(|_| has_moved) {
            if tile.body.as_ref().is_some_and(|it| !it.sync(&self.to_world, physics.ctx)) {
                tile.rebuild(self.lod, &self.to_world, physics);
            }
        }
        (changed, is_new)
    }

    pub fn rect_of(&self, [x, z]: TileKey) -> Rect {
        let min = Vec2::new(x as f32, z as f32) * self.side;
        Rect { min, max: min.add_scalar(self.side) }
    }

    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.to_world.inverse_transform_point(&point.into()).coords
    }

    pub fn key_at(&self, at: Vec2) -> TileKey {
        [at.x, at.y].map(|it| quick_floor(it / self.side))
    }

    /// The tile that is nearest to a point of its plan; `None` if it has no ground.
    pub fn nearest(&self, at: Vec2) -> Option<TileKey> {
        let square = self.square.filter(|it| it.min <= it.max)?;
        Some(self.key_at(at.sup(&square.min).inf(&square.max)))
    }

    /// XZ distance to a tile's colliders, at least; `None` for a tile off the ground.
    pub fn distance(&self, at: Vec2, key: TileKey) -> Option<f32> {
        let rect = Some(self.rect_of(key))
            .filter(|it| self.square.is_some_and(|square| square.overlaps(it)))?;
        Some(((at.sup(&rect.min).inf(&rect.max) - at).norm() - self.reach).max(0.0))
    }

    /// The tiles whose colliders may reach into a ball in world space.
    pub fn keys_near(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = TileKey> {
        let at = self.to_local(centre).xz();
        let rect = Rect::at(at).padded(radius + self.reach);
        let rect = self
            .square
            .filter(|it| it.min <= it.max && it.overlaps(&rect))
            .map(|it| rect.intersection(it));
        let corners = rect.map(|it| [it.min, it.max].map(|corner| self.key_at(corner)));
        corners.into_iter().flat_map(|[min, max]| {
            (min[1]..=max[1]).flat_map(move |z| (min[0]..=max[0]).map(move |x| [x, z]))
        })
    }

    /// Makes a tile, or brings it up to date.
    pub fn make(
        &mut self,
        key: TileKey,
        solids: &PlantColliders,
        physics: &mut Physics,
    ) -> &mut Tile {
        let (found, is_regrowing) = solids.solids_in(self.rect_of(key));
        let tile = self.tiles.entry(key).or_default();
        tile.is_regrowing = is_regrowing;
        if tile.solids != found {
            self.plants = self.plants + found.len() - tile.solids.len();
            tile.solids = found;
            tile.rebuild(self.lod, &self.to_world, physics);
        }
        tile
    }

    pub fn drop_tile(&mut self, key: TileKey, native: &mut Native, physics: &mut PhysicsWorld) {
        let Some(tile) = self.tiles.remove(&key) else { return };
        self.plants -= tile.solids.len();
        if let Some(body) = tile.body {
            native.remove(body, physics);
        }
    }

    pub fn drop_tiles(
        &mut self,
        is_dropped: impl Fn(TileKey, &Tile) -> bool,
        native: &mut Native,
        physics: &mut PhysicsWorld,
    ) {
        let keys: Vec<_> =
            self.tiles.iter().filter(|(key, it)| is_dropped(**key, it)).map(|it| *it.0).collect();
        keys.into_iter().for_each(|key| self.drop_tile(key, native, physics));
    }

    /// Includes the physics engine's copies.
    pub fn bytes(&self) -> usize {
        // As the allocator reports them.
        const BODY_BYTES: usize = 2000;
        const COLLIDER_BYTES: usize = 1000;
        const TRIANGLE_BYTES: usize = 100;
        let of_tile = |tile: &Tile| {
            let colliders = if matches!(self.lod, Lod::Near) { tile.solids.len() } else { 0 };
            let triangles: usize = tile.solids.iter().map(|it| triangle_count(it, self.lod)).sum();
            let shapes = colliders * COLLIDER_BYTES + triangles * TRIANGLE_BYTES;
            usize::from(tile.body.is_some()) * BODY_BYTES + shapes + size_of_val(&*tile.solids)
        };
        self.tiles.capacity() * size_of::<(TileKey, Tile)>()
            + self.tiles.values().map(of_tile).sum::<usize>()
    }
}

impl Tile {
    fn rebuild(
        &mut self,
        lod: Lod,
        to_world: &Isometry3<f32>,
        Physics { native, own, ctx, .. }: &mut Physics,
    ) {
        if let Some(body) = self.body.take() {
            native.remove(body, ctx.physics);
        }
        if !self.solids.is_empty() {
            self.body = native.add(&self.solids, lod, to_world, own, ctx);
        }
    }
}
