//! The texels of cut ground on which a species' plants came after the cut, and so are whole.

use crate::settings::SpeciesId;
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::layers::{tile_of, Swath, GRID_TILE_SIDE};

/// A bit for each texel of a tile, a row to a word.
pub(crate) type TileMask = [u32; GRID_TILE_SIDE as usize];

#[derive(Clone, Default)]
pub(crate) struct SparedMask {
    pub(super) tiles: FxHashMap<[i32; 2], Vec<(SpeciesId, TileMask)>>,
}

impl SparedMask {
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    fn mask(&self, species: SpeciesId, texel: [i32; 2]) -> Option<&TileMask> {
        Some(&self.tiles.get(&tile_of(texel))?.iter().find(|it| it.0 == species)?.1)
    }

    #[inline]
    pub fn has(&self, species: SpeciesId, texel: [i32; 2]) -> bool {
        let [x, z] = texel.map(|it| it.rem_euclid(GRID_TILE_SIDE) as usize);
        !self.is_empty() && self.mask(species, texel).is_some_and(|it| it[z] >> x & 1 == 1)
    }

    /// Whether it has all of the two by two texels that hold one. A higher density puts single new plants
    /// among the stubble, and ground with those is still cut.
    #[inline]
    pub fn has_block(&self, species: SpeciesId, texel: [i32; 2]) -> bool {
        let [x, z] = texel.map(|it| it.rem_euclid(GRID_TILE_SIDE) as usize & !1);
        !self.is_empty()
            && self.mask(species, texel).is_some_and(|it| (it[z] & it[z + 1]) >> x & 3 == 3)
    }

    pub(super) fn add(&mut self, species: SpeciesId, key: [i32; 2], mask: &TileMask) {
        let all = self.tiles.entry(key).or_default();
        match all.iter_mut().find(|it| it.0 == species) {
            Some((_, own)) => own.iter_mut().zip(mask).for_each(|(own, new)| *own |= new),
            None => all.push((species, *mask)),
        }
    }

    /// Takes the texels that a new cut has reached from every species. `first` starts a tile's row.
    pub fn remove_row(&mut self, first: [i32; 2], bits: u32) {
        let key = tile_of(first);
        let Some(all) = self.tiles.get_mut(&key) else { return };
        all.retain_mut(|(_, mask)| {
            mask[first[1].rem_euclid(GRID_TILE_SIDE) as usize] &= !bits;
            mask.iter().any(|it| *it != 0)
        });
        if all.is_empty() {
            self.tiles.remove(&key);
        }
    }

    pub fn bytes(&self) -> usize {
        self.tiles.values().map(|it| 32 + it.capacity() * size_of::<(SpeciesId, TileMask)>()).sum()
    }
}

/// The parts of a row's columns in each tile: the first texel of its row there, and their bits.
fn words_of(row: i32, columns: std::ops::Range<i32>) -> impl Iterator<Item = ([i32; 2], u32)> {
    let lefts = (columns.start - columns.start.rem_euclid(GRID_TILE_SIDE)..columns.end)
        .step_by(GRID_TILE_SIDE as usize);
    lefts.map(move |left| {
        let [from, to] = [columns.start, columns.end]
            .map(|it| (1u64 << (it - left).clamp(0, GRID_TILE_SIDE)) - 1);
        ([left, row], (to ^ from) as u32)
    })
}

impl SparedMask {
    /// The texels that some swaths have in each of its tiles. Those lie `shift` tiles further along Z.
    pub(super) fn under(&self, swaths: &[Swath], shift: i32) -> FxHashMap<[i32; 2], TileMask> {
        let mut found = FxHashMap::<_, TileMask>::default();
        let rows = swaths.iter().take_while(|_| !self.is_empty()).flat_map(Swath::rows);
        for (first, bits) in rows.flat_map(|(row, columns)| words_of(row, columns)) {
            let [x, z] = tile_of(first);
            if self.tiles.contains_key(&[x, z + shift]) {
                found.entry([x, z]).or_default()[first[1].rem_euclid(GRID_TILE_SIDE) as usize] |=
                    bits;
            }
        }
        found
    }

    pub(super) fn remove_swath(&mut self, swath: &Swath, shift: i32) {
        if !self.is_empty() {
            let words = swath
                .rows()
                .flat_map(|(row, columns)| words_of(row + shift * GRID_TILE_SIDE, columns));
            words.for_each(|(first, bits)| self.remove_row(first, bits));
        }
    }
}
