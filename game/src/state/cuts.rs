//! Where plants were cut and when, and the form in which a save-game holds that.

use super::regrowth::{Regrowth, RegrowthHistory};
use super::tiles::{Texel, TileGrid, GRID_TILE_TEXELS};
use crate::{
    math::Vec2,
    settings::{FacetId, GrassCutting, PlantId, SpeciesId},
};
use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use std::collections::BTreeSet;

const VERSION: &str = "1";
const TILE_BYTES: usize = 8 + 4 * GRID_TILE_TEXELS;

/// A square kilometre of stubble.
const MAX_STORED_BYTES: usize = 1 << 30;

/// Where all facets' cuts are kept together, each one's tiles lie this much further along Z.
const FACET_STRIDE: i32 = 16_384;

/// The time of a cut; infinitely early where there was none.
#[derive(Clone, Copy)]
pub(crate) struct CutTexel(pub f32);

impl Texel for CutTexel {
    const TEXELS_PER_METRE: f32 = 16.0;
    const NONE: Self = Self(f32::NEG_INFINITY);
    const MOST_TILES: usize = MAX_STORED_BYTES / TILE_BYTES;
    const STAMPS_REVISE: bool = true;
}

/// A field's cuts, with the clock that they grow back by.
#[derive(Clone, Default)]
pub(crate) struct Cuts {
    pub tiles: TileGrid<CutTexel>,
    pub now: f64,
    pub(super) history: RegrowthHistory,
    /// The model plants that the game has taken away, and how often that has changed.
    pub removed: BTreeSet<PlantId>,
    pub removals: u64,
}

impl Cuts {
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.removed.is_empty()
    }

    pub fn at(&self, point: Vec2) -> Option<(CutTexel, f32)> {
        self.tiles.at(point, self.now)
    }

    /// Returns whether that changed anything.
    pub fn set_removed(&mut self, plant: PlantId, is_removed: bool) -> bool {
        self.removals += 1;
        match is_removed {
            true => self.removed.insert(plant),
            false => self.removed.remove(&plant),
        }
    }

    /// Takes out those of one facet of a surface.
    pub fn take_facet(&mut self, facet: FacetId) -> Self {
        let tiles = self.tiles.take_rows(i32::from(facet.0) * FACET_STRIDE, FACET_STRIDE / 2);
        Self { tiles, history: self.history.clone(), removed: self.removed.clone(), ..*self }
    }

    /// The reverse of that.
    pub fn add_facet(&mut self, facet: FacetId, own: &Self) {
        if self.tiles.is_empty() {
            self.history = own.history.clone();
        }
        self.tiles.add_rows(&own.tiles, i32::from(facet.0) * FACET_STRIDE);
    }

    pub fn advance(&mut self, dt: f32) {
        self.now += f64::from(dt);
        match self.tiles.is_empty() {
            true => self.history.forget_past(),
            false => self.history.advance(dt),
        }
    }

    /// How a species with these settings, which must be within their ranges, grows back from now.
    pub fn regrowth(&mut self, species: SpeciesId, settings: &GrassCutting) -> Regrowth {
        self.history.follow(species, settings)
    }

    /// As `docs/file-formats.md` specifies.
    pub fn to_text(&self) -> String {
        let mut tiles: Vec<_> = self.tiles.tiles.iter().collect();
        tiles.sort_by_key(|(key, _)| **key);
        let mut bytes = Vec::with_capacity(tiles.len() * TILE_BYTES);
        for (key, tile) in tiles {
            let now = (self.now - tile.epoch) as f32;
            bytes.extend(key.iter().flat_map(|at| at.to_le_bytes()));
            bytes.extend(tile.texels.0.iter().flat_map(|cut| (now - cut.0).to_le_bytes()));
        }
        format!(
            "{VERSION} {}",
            BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 3))
        )
    }

    /// The error says what is wrong with the text.
    pub fn from_text(text: &str) -> Result<Self, &'static str> {
        const DAMAGED: &str = "are damaged";
        let (version, payload) = text.split_once(' ').ok_or(DAMAGED)?;
        if version != VERSION {
            return Err(if version.parse::<u32>().is_ok() {
                "are from a newer fyrox-grass"
            } else {
                DAMAGED
            });
        }
        let packed = BASE64.decode(payload).map_err(|_| DAMAGED)?;
        let bytes =
            miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&packed, MAX_STORED_BYTES);
        let bytes = bytes.ok().filter(|bytes| bytes.len() % TILE_BYTES == 0).ok_or(DAMAGED)?;

        let mut cuts = Self::default();
        for tile in bytes.chunks(TILE_BYTES) {
            let word = |index: usize| std::array::from_fn(|byte| tile[4 * index + byte]);
            let cut = |texel: usize| CutTexel(-f32::from_le_bytes(word(2 + texel)).max(0.0));
            let key = [0, 1].map(|axis| i32::from_le_bytes(word(axis)));
            cuts.tiles.restore(key, std::array::from_fn(cut), cuts.now);
        }
        Ok(cuts)
    }
}
