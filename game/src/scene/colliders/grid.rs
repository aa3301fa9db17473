//! The colliders of one facet, in square tiles that are made and dropped whole.

use super::native::{Native, NativeBody, PlantBody};
use crate::{
    field::{Cylinder, Solids},
    math::{quick_floor, Area, Vec2, Vec3},
};
use fyrox::{
    core::algebra::Isometry3,
    fxhash::FxHashMap,
    scene::{graph::physics::PhysicsWorld, node::SyncContext},
};

/// A tile has about this many plants, and is between these metres across. Fewer plants make more bodies,
/// and more give a lone bullet colliders that it does not need.
const PLANTS_A_TILE: f32 = 6.0;
const SIDES: [f32; 2] = [4.0, 128.0];

pub(super) type TileKey = [i32; 2];

/// What is needed to change physics.
pub(super) struct Physics<'a, 'b, 'c> {
    pub native: &'a mut Native,
    pub own: &'a PlantBody,
    pub ctx: &'a mut SyncContext<'b, 'c>,
}

#[derive(Default)]
pub(super) struct Tile {
    pub cylinders: Vec<Cylinder>,
    body: Option<NativeBody>,
    pub is_regrowing: bool,
    /// The last update in which a body or an actor needed it.
    pub needed_in: u64,
    /// The last search that reached it, and its distance then from the nearest viewer.
    pub found_in: u64,
    pub distance: f32,
}

#[derive(Default)]
pub(super) struct Grid {
    pub tiles: FxHashMap<TileKey, Tile>,
    /// Of a tile, in metres.
    side: f32,
    to_world: Isometry3<f32>,
    square: Option<Area>,
    /// How far from its root a collider may reach.
    reach: f32,
    /// The world's plan round all its colliders.
    pub area_in_world: Option<Area>,
    /// For how many updates in a row it has moved.
    pub moves: u32,
    /// In all its tiles.
    pub colliders: usize,
}

impl Grid {
    /// Follows its facet's place and size. Returns the tiles whose plants may have changed, and whether all
    /// were dropped.
    pub fn follow(&mut self, solids: &Solids, physics: &mut Physics) -> (Vec<TileKey>, bool) {
        let has_moved = std::mem::replace(&mut self.to_world, *solids.to_world()) != self.to_world;
        self.moves = if has_moved { self.moves.saturating_add(1) } else { 0 };
        let (mut changed, mut is_new) = (Vec::new(), false);
        if has_moved || solids.has_changes() || self.square.is_none() {
            let side = (PLANTS_A_TILE / solids.density())
                .sqrt()
                .log2()
                .round()
                .exp2()
                .clamp(SIDES[0], SIDES[1]);
            is_new = std::mem::replace(&mut self.side, side) != side
                || self.square != Some(solids.square());
            if is_new {
                self.drop_tiles(|_, _| true, physics.native, physics.ctx.physics);
            }
            (self.square, self.reach) = (Some(solids.square()), solids.reach());
            self.area_in_world = Some(solids.area_in_world());
        }
        if solids.has_changes() {
            changed
                .extend(self.tiles.keys().filter(|key| solids.is_changed_in(self.area_of(**key))));
        }
        for tile in self.tiles.values_mut().filter(|_| has_moved) {
            if tile.body.as_ref().is_some_and(|it| !it.follow(&self.to_world, physics.ctx)) {
                tile.rebuild(&self.to_world, physics);
            }
        }
        (changed, is_new)
    }

    pub fn area_of(&self, [x, z]: TileKey) -> Area {
        let min = Vec2::new(x as f32, z as f32) * self.side;
        Area { min, max: min.add_scalar(self.side) }
    }

    pub fn to_local(&self, point: Vec3) -> Vec3 {
        self.to_world.inverse_transform_point(&point.into()).coords
    }

    fn key_at(&self, at: Vec2) -> TileKey {
        [at.x, at.y].map(|it| quick_floor(it / self.side))
    }

    /// The tile that is nearest to a point of its plan; `None` if it has no ground.
    pub fn nearest(&self, at: Vec2) -> Option<TileKey> {
        let square = self.square.filter(|it| it.min <= it.max)?;
        Some(self.key_at(at.sup(&square.min).inf(&square.max)))
    }

    /// From a point of its plan to any collider of a tile; `None` for a tile that is off its ground.
    pub fn distance(&self, at: Vec2, key: TileKey) -> Option<f32> {
        let area = Some(self.area_of(key))
            .filter(|it| self.square.is_some_and(|square| square.overlaps(it)))?;
        Some(((at.sup(&area.min).inf(&area.max) - at).norm() - self.reach).max(0.0))
    }

    /// The tiles whose colliders may reach into a ball in world space.
    pub fn keys_near(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = TileKey> {
        let at = self.to_local(centre).xz();
        let area = Area::spanning(at, at).padded(radius + self.reach);
        let area = self
            .square
            .filter(|it| it.min <= it.max && it.overlaps(&area))
            .map(|it| area.clipped(it));
        let corners = area.map(|it| [it.min, it.max].map(|corner| self.key_at(corner)));
        corners.into_iter().flat_map(|[min, max]| {
            (min[1]..=max[1]).flat_map(move |z| (min[0]..=max[0]).map(move |x| [x, z]))
        })
    }

    /// Makes a tile, or brings it up to date.
    pub fn make(&mut self, key: TileKey, solids: &Solids, physics: &mut Physics) -> &mut Tile {
        let (cylinders, is_regrowing) = solids.cylinders_in(self.area_of(key));
        let tile = self.tiles.entry(key).or_default();
        tile.is_regrowing = is_regrowing;
        if tile.cylinders != cylinders {
            self.colliders = self.colliders + cylinders.len() - tile.cylinders.len();
            tile.cylinders = cylinders;
            tile.rebuild(&self.to_world, physics);
        }
        tile
    }

    pub fn drop_tile(&mut self, key: TileKey, native: &mut Native, physics: &mut PhysicsWorld) {
        let Some(tile) = self.tiles.remove(&key) else { return };
        self.colliders -= tile.cylinders.len();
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

    /// With what physics holds of it.
    pub fn bytes(&self) -> usize {
        // Measured with the allocator.
        const BODY_BYTES: usize = 2200;
        const COLLIDER_BYTES: usize = 600;
        let bodies = self.tiles.values().filter(|it| it.body.is_some()).count();
        self.tiles.capacity() * size_of::<(TileKey, Tile)>()
            + bodies * BODY_BYTES
            + self.colliders * COLLIDER_BYTES
    }
}

impl Tile {
    fn rebuild(&mut self, to_world: &Isometry3<f32>, Physics { native, own, ctx }: &mut Physics) {
        if let Some(body) = self.body.take() {
            native.remove(body, ctx.physics);
        }
        if !self.cylinders.is_empty() {
            self.body = native.add(&self.cylinders, to_world, own, ctx);
        }
    }
}
