//! A sparse, tiled grid of timestamped events on the ground. Only disturbed tiles exist.

use crate::{
    math::{quick_floor, Vec2},
    rect::Rect,
};
use fxhash::FxHashMap;
use std::{ops::Range, sync::Arc};

/// Texels along a tile's side.
pub const GRID_TILE_SIDE: i32 = 32;
pub const GRID_TILE_TEXELS: usize = (GRID_TILE_SIDE * GRID_TILE_SIDE) as usize;

/// The interval between sweeps for expired tiles.
const SWEEP_SECONDS: f64 = 0.25;
/// A tile's epoch moves in steps of this many seconds, so that the times of the last three days are exact ticks.
const EPOCH_SECONDS: f64 = 4096.0;

pub trait Texel: Copy {
    const TEXELS_PER_METRE: f32;
    /// Undisturbed ground.
    const NONE: Self;
    /// Past this many tiles, the oldest are dropped.
    const MAX_TILES: usize;
    /// Whether a stamp counts as a revision. Otherwise the renderer hears of it another way.
    const STAMPS_REVISE: bool;

    /// Its time, from its tile's epoch.
    fn time_mut(&mut self) -> &mut f32;

    #[inline]
    fn texel_at(point: Vec2) -> [i32; 2] {
        [point.x, point.y].map(|at| quick_floor(at * Self::TEXELS_PER_METRE))
    }

    fn tile_rect(key: [i32; 2]) -> Rect {
        Rect::of_cell(key, GRID_TILE_SIDE as f32 / Self::TEXELS_PER_METRE)
    }

    #[inline]
    fn centre_of([x, z]: [i32; 2]) -> Vec2 {
        Vec2::new(x as f32 + 0.5, z as f32 + 0.5) / Self::TEXELS_PER_METRE
    }
}

/// The time at which something happened, such as a cut; infinitely early where nothing has.
#[derive(Clone, Copy)]
pub struct Timestamp(pub f32);

impl Texel for Timestamp {
    const TEXELS_PER_METRE: f32 = 16.0;
    const NONE: Self = Self(f32::NEG_INFINITY);
    /// A gigabyte, and a square kilometre.
    const MAX_TILES: usize = (1 << 30) / (8 + 4 * GRID_TILE_TEXELS);
    const STAMPS_REVISE: bool = true;

    fn time_mut(&mut self) -> &mut f32 {
        &mut self.0
    }
}

impl TimedLayer<Timestamp> {
    /// The seconds since a point was stamped; infinite if it never was.
    #[inline]
    pub fn age_at(&self, point: Vec2, now: f64) -> f32 {
        self.at(point, now).map_or(f32::INFINITY, |(stamp, time)| time - stamp.0)
    }
}

/// Cache-line aligned, so that no SIMD load straddles two lines.
#[derive(Clone)]
#[repr(align(64))]
pub struct Aligned<T>(pub T);

#[derive(Clone)]
pub(crate) struct TimedTile<T> {
    /// Copy-on-write: shared by copies of a layer, and by equal tiles of a save-game.
    pub texels: Arc<Aligned<[T; GRID_TILE_TEXELS]>>,
    /// Texels count their times from here, which keeps them precise in a long game.
    pub epoch: f64,
    pub last_stamped: f64,
    revision: u64,
}

#[derive(Clone)]
pub struct TimedLayer<T> {
    pub(crate) tiles: FxHashMap<[i32; 2], TimedTile<T>>,
    revision: u64,
    /// The last revision that may have changed any tile.
    all_revised: u64,
    /// The cutoff time of the last sweep.
    swept_to: f64,
}

impl<T> Default for TimedLayer<T> {
    fn default() -> Self {
        Self { tiles: Default::default(), revision: 0, all_revised: 0, swept_to: f64::MIN }
    }
}

pub fn tile_of(texel: [i32; 2]) -> [i32; 2] {
    texel.map(|at| at.div_euclid(GRID_TILE_SIDE))
}

fn index_of([x, z]: [i32; 2]) -> usize {
    (z.rem_euclid(GRID_TILE_SIDE) * GRID_TILE_SIDE + x.rem_euclid(GRID_TILE_SIDE)) as usize
}

impl<T: Texel> TimedLayer<T> {
    /// The stamp at a point, and the seconds from its tile's epoch to `now`.
    #[inline]
    pub fn at(&self, point: Vec2, now: f64) -> Option<(T, f32)> {
        if self.tiles.is_empty() {
            return None;
        }
        let texel = T::texel_at(point);
        let tile = self.tiles.get(&tile_of(texel))?;
        Some((tile.texels.0[index_of(texel)], (now - tile.epoch) as f32))
    }

    /// Calls `change` on each tile row in `rect` with its texels, the columns inside, its first texel's
    /// coordinates and the seconds from the tile's epoch to `now`. `change` returns whether it stamped.
    pub fn stamp_rows(
        &mut self,
        rect: Rect,
        now: f64,
        mut change: impl FnMut(&mut [T], Range<usize>, [i32; 2], f32) -> bool,
    ) {
        self.stamp_tiles(rect, now, |texels, [columns, rows], [x, z], time| {
            let mut stamp_row = |row: usize| {
                let texels = &mut texels.as_chunks_mut::<{ GRID_TILE_SIDE as usize }>().0[row];
                change(texels, columns.clone(), [x, z + row as i32], time)
            };
            rows.fold(false, |is_stamped, row| stamp_row(row) | is_stamped)
        });
    }

    /// Like `stamp_rows`, a tile at a time, with the columns and rows inside `rect`.
    #[inline(always)]
    pub(crate) fn stamp_tiles(
        &mut self,
        rect: Rect,
        now: f64,
        change: impl FnMut(&mut [T; GRID_TILE_TEXELS], [Range<usize>; 2], [i32; 2], f32) -> bool,
    ) {
        self.stamp_texels([rect.min, rect.max].map(T::texel_at), now, change);
    }

    /// Like `stamp_tiles`, from a first texel to a last.
    #[inline(always)]
    pub(crate) fn stamp_texels(
        &mut self,
        [first, last]: [[i32; 2]; 2],
        now: f64,
        mut change: impl FnMut(&mut [T; GRID_TILE_TEXELS], [Range<usize>; 2], [i32; 2], f32) -> bool,
    ) {
        let (first_tile, last_tile) = (tile_of(first), tile_of(last));
        self.revision += u64::from(T::STAMPS_REVISE);
        for z in first_tile[1]..=last_tile[1] {
            for x in first_tile[0]..=last_tile[0] {
                let mut is_new = false;
                let tile = self.tiles.entry([x, z]).or_insert_with(|| {
                    is_new = true;
                    TimedTile::blank(now)
                });
                if (now - tile.epoch).abs() > EPOCH_SECONDS {
                    tile.move_epoch(now);
                }
                let corner = [x * GRID_TILE_SIDE, z * GRID_TILE_SIDE];
                let [columns, rows] = [0, 1].map(|axis| {
                    let within = |at: i32| (at - corner[axis]).clamp(0, GRID_TILE_SIDE) as usize;
                    within(first[axis])..within(last[axis] + 1)
                });
                if change(
                    &mut Arc::make_mut(&mut tile.texels).0,
                    [columns, rows],
                    corner,
                    (now - tile.epoch) as f32,
                ) {
                    tile.last_stamped = tile.last_stamped.max(now);
                    if T::STAMPS_REVISE {
                        tile.revision = self.revision;
                    }
                } else if is_new {
                    self.tiles.remove(&[x, z]);
                }
            }
        }
        if self.tiles.len() > T::MAX_TILES {
            for key in self.oldest(self.tiles.len() - T::MAX_TILES / 16 * 15) {
                self.tiles.remove(&key);
            }
            self.touch_all();
        }
    }

    /// Marks every tile dirty, and the ground that has none.
    pub fn touch_all(&mut self) {
        self.revision += 1;
        self.all_revised = self.revision;
    }

    pub fn remove_tiles(&mut self, keys: &[[i32; 2]]) {
        if !keys.is_empty() {
            keys.iter().for_each(|key| _ = self.tiles.remove(key));
            self.tiles.shrink_to_fit();
            self.touch_all();
        }
    }

    /// Makes all its times this many seconds later.
    pub fn delay(&mut self, seconds: f64) {
        for tile in self.tiles.values_mut() {
            (tile.epoch, tile.last_stamped) = (tile.epoch + seconds, tile.last_stamped + seconds);
        }
    }

    /// Drops the tiles not stamped since `time`, at the next sweep.
    pub fn forget_before(&mut self, time: f64) {
        if self.tiles.is_empty() || (time - self.swept_to).abs() < SWEEP_SECONDS {
            return;
        }
        self.swept_to = time;
        self.tiles.retain(|_, tile| tile.last_stamped >= time);
        if self.tiles.capacity() > 4 * self.tiles.len() {
            self.tiles.shrink_to_fit();
        }
    }

    /// The `count` least recently stamped tiles.
    pub(crate) fn oldest(&self, count: usize) -> Vec<[i32; 2]> {
        let mut all: Vec<_> =
            self.tiles.iter().map(|(key, tile)| (tile.last_stamped, *key)).collect();
        if count < all.len() {
            all.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        all.into_iter().take(count).map(|(_, key)| key).collect()
    }

    /// Changes every texel of a tile, as a new revision.
    pub(crate) fn revise(&mut self, key: [i32; 2], change: impl Fn(&mut T)) {
        self.revision += 1;
        if let Some(tile) = self.tiles.get_mut(&key) {
            Arc::make_mut(&mut tile.texels).0.iter_mut().for_each(change);
            tile.revision = self.revision;
        }
    }

    /// Marks a tile dirty.
    pub fn touch(&mut self, key: [i32; 2]) {
        self.revision += 1;
        if let Some(tile) = self.tiles.get_mut(&key) {
            tile.revision = self.revision;
        }
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_revised_since(&self, revision: u64, rect: Rect) -> bool {
        let mut is_revised = self.all_revised > revision;
        if self.revision > revision && !is_revised {
            self.visit_tiles(rect, |_, tile| is_revised |= tile.revision > revision);
        }
        is_revised
    }

    /// The bounds of each tile that has changed since a revision.
    pub fn revised_since(&self, revision: u64) -> impl Iterator<Item = Rect> + '_ {
        let is_revised = move |tile: &TimedTile<T>| self.all_revised.max(tile.revision) > revision;
        self.tiles.iter().filter(move |it| is_revised(it.1)).map(|it| T::tile_rect(*it.0))
    }

    /// Clears the texels for which `is_over` holds. It is given the seconds from their tile's epoch.
    pub fn clear_where(&mut self, now: f64, is_over: impl Fn(&T, f32) -> bool) {
        self.revision += 1;
        for tile in self.tiles.values_mut() {
            let time = (now - tile.epoch) as f32;
            Arc::make_mut(&mut tile.texels)
                .0
                .iter_mut()
                .filter(|it| is_over(it, time))
                .for_each(|it| *it = T::NONE);
        }
        self.all_revised = self.revision;
    }

    pub fn keys_in(&self, rect: Rect) -> Vec<[i32; 2]> {
        let mut keys = Vec::new();
        self.visit_tiles(rect, |key, _| keys.push(key));
        keys
    }

    pub fn keys(&self) -> impl Iterator<Item = [i32; 2]> + '_ {
        self.tiles.keys().copied()
    }

    pub fn has_tile(&self, key: [i32; 2]) -> bool {
        self.tiles.contains_key(&key)
    }

    /// Caches the tiles in `rect` for many reads. `None` if it has none.
    pub fn window(&self, rect: Rect, now: f64) -> Option<TileWindow<'_, T>> {
        if self.tiles.is_empty() {
            return None;
        }
        let [first, last] = [rect.min, rect.max].map(|corner| tile_of(T::texel_at(corner)));
        let size = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        let mut window = TileWindow { first, size, tiles: Vec::new(), last_stamped: f64::MIN, now };
        self.visit_tiles(rect, |key, tile| window.add(key, tile));
        (!window.tiles.is_empty()).then_some(window)
    }

    pub(crate) fn visit_tiles<'a>(
        &'a self,
        rect: Rect,
        mut visit: impl FnMut([i32; 2], &'a TimedTile<T>),
    ) {
        // Twice the reach of any field, and short of the tiles of other facets.
        let rect = rect.intersection(Rect::centred(16_384.0));
        let [first, last] = [rect.min, rect.max].map(|corner| tile_of(T::texel_at(corner)));
        let [xs, zs] = [0, 1].map(|axis| first[axis]..=last[axis]);
        if self.tiles.len() < xs.clone().count().saturating_mul(zs.clone().count()) {
            let inside = self.tiles.iter().filter(|([x, z], _)| xs.contains(x) && zs.contains(z));
            inside.for_each(|(key, tile)| visit(*key, tile));
        } else {
            let keys = zs.flat_map(|z| xs.clone().map(move |x| [x, z]));
            keys.filter_map(|key| self.tiles.get_key_value(&key))
                .for_each(|(key, tile)| visit(*key, tile));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * size_of::<[T; GRID_TILE_TEXELS]>()
            + self.tiles.capacity() * size_of::<([i32; 2], TimedTile<T>)>()
    }

    /// Takes out the rows of tiles round `middle`, which becomes their row 0.
    pub fn take_rows(&mut self, middle: i32, reach: i32) -> Self {
        let taken = self.tiles.extract_if(|[_, z], _| (middle - reach..middle + reach).contains(z));
        Self {
            tiles: taken.map(|([x, z], tile)| ([x, z - middle], tile)).collect(),
            revision: self.revision,
            ..Default::default()
        }
    }

    /// Undoes `take_rows`.
    pub fn add_rows(&mut self, other: &Self, middle: i32) {
        self.tiles
            .extend(other.tiles.iter().map(|([x, z], tile)| ([*x, z + middle], tile.clone())));
    }

    /// Adds a tile whose texels count their times from `now`, and are all earlier.
    pub(crate) fn restore(
        &mut self,
        key: [i32; 2],
        texels: Arc<Aligned<[T; GRID_TILE_TEXELS]>>,
        now: f64,
    ) {
        self.revision += 1;
        self.tiles.insert(
            key,
            TimedTile { texels, epoch: now, last_stamped: now, revision: self.revision },
        );
    }
}

impl<T: Texel> TimedTile<T> {
    #[cold]
    fn move_epoch(&mut self, now: f64) {
        let shift = ((now - self.epoch) / EPOCH_SECONDS).trunc() * EPOCH_SECONDS;
        self.epoch += shift;
        Arc::make_mut(&mut self.texels).0.iter_mut().for_each(|it| *it.time_mut() -= shift as f32);
    }
    fn blank(now: f64) -> Self {
        Self {
            texels: Arc::new(Aligned([T::NONE; GRID_TILE_TEXELS])),
            epoch: now,
            last_stamped: now,
            revision: 0,
        }
    }
}

pub struct TileWindow<'a, T> {
    first: [i32; 2],
    size: [usize; 2],
    tiles: Vec<Option<&'a TimedTile<T>>>,
    now: f64,
    pub last_stamped: f64,
}

impl<'a, T: Texel> TileWindow<'a, T> {
    /// As [`TimedLayer::at`].
    #[inline]
    pub fn at(&self, point: Vec2) -> Option<(T, f32)> {
        let texel = T::texel_at(point);
        let tile = self.tiles[self.slot(tile_of(texel))?]?;
        Some((tile.texels.0[index_of(texel)], (self.now - tile.epoch) as f32))
    }

    fn slot(&self, key: [i32; 2]) -> Option<usize> {
        let [x, z] = [0, 1].map(|axis| key[axis].wrapping_sub(self.first[axis]) as usize);
        (x < self.size[0] && z < self.size[1]).then(|| z * self.size[0] + x)
    }

    fn add(&mut self, key: [i32; 2], tile: &'a TimedTile<T>) {
        if let Some(slot) = self.slot(key) {
            self.tiles.resize(self.size[0] * self.size[1], None);
            self.tiles[slot] = Some(tile);
            self.last_stamped = self.last_stamped.max(tile.last_stamped);
        }
    }
}
