//! A sparse grid of things that happened to the ground, and when. Only disturbed tiles exist.

use crate::math::{Area, Vec2};
use fyrox::fxhash::FxHashMap;

/// Texels along a tile's side.
const SIDE: i32 = 32;
pub(super) const GRID_TILE_TEXELS: usize = (SIDE * SIDE) as usize;

pub(crate) trait Texel: Copy {
    const TEXELS_PER_METRE: f32;
    /// Undisturbed ground.
    const NONE: Self;

    fn texel_at(point: Vec2) -> [i32; 2] {
        // A cast rounds toward zero, and is much quicker than `floor` on plain x86-64.
        let floor = |at: f32| (at as i32).saturating_sub(i32::from(at < (at as i32) as f32));
        [point.x, point.y].map(|at| floor(at * Self::TEXELS_PER_METRE))
    }
}

#[derive(Clone)]
pub(super) struct TimedTile<T> {
    pub texels: Box<[T; GRID_TILE_TEXELS]>,
    /// Texels count their times from here, which keeps them precise in a long game.
    pub epoch: f64,
    pub last_stamped: f64,
    revision: u64,
}

#[derive(Clone)]
pub(crate) struct TileGrid<T> {
    pub(super) tiles: FxHashMap<[i32; 2], TimedTile<T>>,
    revision: u64,
}

impl<T> Default for TileGrid<T> {
    fn default() -> Self {
        Self { tiles: Default::default(), revision: 0 }
    }
}

fn tile_of(texel: [i32; 2]) -> [i32; 2] {
    texel.map(|at| at.div_euclid(SIDE))
}

fn index_of([x, z]: [i32; 2]) -> usize {
    (z.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize
}

impl<T: Texel> TileGrid<T> {
    /// The stamp at a point, and the seconds from its tile's epoch to `now`.
    pub fn at(&self, point: Vec2, now: f64) -> Option<(T, f32)> {
        let texel = T::texel_at(point);
        let tile = self.tiles.get(&tile_of(texel))?;
        Some((tile.texels[index_of(texel)], (now - tile.epoch) as f32))
    }

    /// Offers `change` each texel of `area`, with its centre and the seconds from its tile's epoch
    /// to `now`. It returns whether it has stamped that texel.
    pub fn stamp(
        &mut self,
        area: Area,
        now: f64,
        mut change: impl FnMut(&mut T, Vec2, f32) -> bool,
    ) {
        let (first, last) = (T::texel_at(area.min), T::texel_at(area.max));
        let (first_tile, last_tile) = (tile_of(first), tile_of(last));
        self.revision += 1;
        for z in first_tile[1]..=last_tile[1] {
            for x in first_tile[0]..=last_tile[0] {
                let tile = self.tiles.entry([x, z]).or_insert_with(|| TimedTile::blank(now));
                let (time, mut is_stamped) = ((now - tile.epoch) as f32, false);
                for row in first[1].max(z * SIDE)..=last[1].min(z * SIDE + SIDE - 1) {
                    for column in first[0].max(x * SIDE)..=last[0].min(x * SIDE + SIDE - 1) {
                        let centre =
                            Vec2::new(column as f32 + 0.5, row as f32 + 0.5) / T::TEXELS_PER_METRE;
                        is_stamped |=
                            change(&mut tile.texels[index_of([column, row])], centre, time);
                    }
                }
                if is_stamped {
                    (tile.last_stamped, tile.revision) = (now, self.revision);
                } else if tile.revision == 0 {
                    self.tiles.remove(&[x, z]);
                }
            }
        }
    }

    /// Drops the tiles that nothing has stamped since `time`.
    pub fn forget_before(&mut self, time: f64) {
        self.tiles.retain(|_, tile| tile.last_stamped >= time);
        if self.tiles.capacity() > 4 * self.tiles.len() {
            self.tiles.shrink_to_fit();
        }
    }

    /// Clears the texels for which `is_over` holds. It is given the seconds from their tile's epoch.
    pub fn clear_where(&mut self, now: f64, is_over: impl Fn(&T, f32) -> bool) {
        self.revision += 1;
        for tile in self.tiles.values_mut() {
            let time = (now - tile.epoch) as f32;
            tile.texels.iter_mut().filter(|it| is_over(it, time)).for_each(|it| *it = T::NONE);
            tile.revision = self.revision;
        }
    }

    /// The tiles of an area, for many reads there. `None` if it has none.
    pub fn window(&self, area: Area, now: f64) -> Option<TileWindow<'_, T>> {
        if self.tiles.is_empty() {
            return None;
        }
        let [first, last] = [area.min, area.max].map(|corner| tile_of(T::texel_at(corner)));
        let size = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        let mut window = TileWindow { first, size, tiles: Vec::new(), version: (0, 0), now };
        if self.tiles.len() < size[0] * size[1] {
            self.tiles.iter().for_each(|(key, tile)| window.add(*key, tile));
        } else {
            let keys = (first[1]..=last[1]).flat_map(|z| (first[0]..=last[0]).map(move |x| [x, z]));
            keys.filter_map(|key| self.tiles.get_key_value(&key))
                .for_each(|(key, tile)| window.add(*key, tile));
        }
        (!window.tiles.is_empty()).then_some(window)
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.tiles.len() * size_of::<[T; GRID_TILE_TEXELS]>()
            + self.tiles.capacity() * size_of::<([i32; 2], TimedTile<T>)>()
    }

    /// Adds a tile whose texels count their times from `now`, and are all earlier.
    pub(super) fn restore(&mut self, key: [i32; 2], texels: Box<[T; GRID_TILE_TEXELS]>, now: f64) {
        self.revision += 1;
        self.tiles.insert(
            key,
            TimedTile { texels, epoch: now, last_stamped: now, revision: self.revision },
        );
    }
}

impl<T: Texel> TimedTile<T> {
    fn blank(now: f64) -> Self {
        Self {
            texels: Box::new([T::NONE; GRID_TILE_TEXELS]),
            epoch: now,
            last_stamped: now,
            revision: 0,
        }
    }
}

pub(crate) struct TileWindow<'a, T> {
    first: [i32; 2],
    size: [usize; 2],
    tiles: Vec<Option<&'a TimedTile<T>>>,
    now: f64,
    /// Changes whenever a tile inside does: the newest revision, and the number of tiles.
    pub version: (u64, usize),
}

impl<'a, T: Texel> TileWindow<'a, T> {
    /// As [`TileGrid::at`].
    pub fn at(&self, point: Vec2) -> Option<(T, f32)> {
        let texel = T::texel_at(point);
        let tile = self.tiles[self.slot(tile_of(texel))?]?;
        Some((tile.texels[index_of(texel)], (self.now - tile.epoch) as f32))
    }

    fn slot(&self, key: [i32; 2]) -> Option<usize> {
        let [x, z] = [0, 1].map(|axis| key[axis].wrapping_sub(self.first[axis]) as usize);
        (x < self.size[0] && z < self.size[1]).then(|| z * self.size[0] + x)
    }

    fn add(&mut self, key: [i32; 2], tile: &'a TimedTile<T>) {
        if let Some(slot) = self.slot(key) {
            self.tiles.resize(self.size[0] * self.size[1], None);
            self.tiles[slot] = Some(tile);
            self.version = (self.version.0.max(tile.revision), self.version.1 + 1);
        }
    }
}
