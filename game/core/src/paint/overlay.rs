//! What a game has painted over a level's map, tile by tile, so that it can be laid over that map again.

use super::{
    layer::Layer,
    map::PaintMap,
    store::{Line, PaintOwner},
    tiles::{split_key, tile_bytes, TexelRect, Tile, TileKey},
};
use crate::rect::Rect;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, sync::Arc};

/// The most that a line of an image unpacks to: 64 rows of 8,192 texels.
const BAND_BYTES: usize = 64 * 8192 * 4;

/// What an overlay replaces as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PaintPart {
    /// What lies under all tiles: whether unpainted ground is bare, and imported images.
    Base,
    Tile(Layer, TileKey),
}

impl PaintPart {
    /// On its facet.
    pub fn rect(self) -> Option<Rect> {
        let Self::Tile(layer, key) = self else { return None };
        Some(layer.rect_of(TexelRect::of_tile(split_key(key).1)))
    }
}

#[derive(Clone, Default)]
pub struct PaintOverlay {
    /// With no tiles.
    base: Option<PaintMap>,
    /// `None` for a tile of the level that is gone.
    tiles: BTreeMap<(Layer, TileKey), Option<Arc<Tile>>>,
}

/// Some parts of an overlay. Lines are those of a scene's paint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredOverlay {
    base: Option<Vec<(String, String)>>,
    tiles: Vec<(String, String)>,
    erased: Vec<(Layer, TileKey)>,
    /// The parts that are as the level has them again.
    undone: Vec<PaintPart>,
}

impl PaintMap {
    fn base(&self) -> Self {
        Self { covered: self.covered, pictures: self.pictures.clone(), ..Default::default() }
    }

    fn has_base_of(&self, other: &Self) -> bool {
        self.covered == other.covered && self.pictures == other.pictures
    }

    fn to_texts(&self) -> Vec<(String, String)> {
        self.to_lines(PaintOwner::Field)
            .into_iter()
            .filter_map(|it| Some((it.name, it.text?)))
            .collect()
    }

    fn from_texts(texts: &[(String, String)]) -> Self {
        Self::from_lines(
            texts.iter().cloned().map(|(name, text)| Line { name, text: Some(text) }).collect(),
        )
    }
}

impl StoredOverlay {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The most memory that it unpacks to; `None` if it names a tile that no field has.
    pub fn bytes(&self) -> Option<usize> {
        let undone = self.undone.iter().filter_map(|it| {
            if let PaintPart::Tile(_, key) = it {
                Some(key)
            } else {
                None
            }
        });
        let mut keys = self.erased.iter().map(|it| &it.1).chain(undone);
        let size = |(name, _): &(String, String)| match name.split_once('_') {
            Some((_, rest)) if rest.starts_with("image") => BAND_BYTES,
            Some(("tint", _)) => tile_bytes(Layer::Tint),
            _ => tile_bytes(Layer::Density),
        };
        let lines = self.base.iter().flatten().chain(&self.tiles);
        keys.all(|key| key.iter().all(|it| it.unsigned_abs() < 1 << 21))
            .then(|| lines.map(size).fold(0, usize::saturating_add))
    }
}

impl PaintOverlay {
    pub fn is_empty(&self) -> bool {
        self.base.is_none() && self.tiles.is_empty()
    }

    pub fn parts(&self) -> impl Iterator<Item = PaintPart> + '_ {
        let tiles = self.tiles.keys().map(|(layer, key)| PaintPart::Tile(*layer, *key));
        self.base.iter().map(|_| PaintPart::Base).chain(tiles)
    }

    /// Takes up an edit, from `then` to `now`, of a map that began as `level`. Returns the parts that have changed.
    pub fn note(&mut self, level: &PaintMap, then: &PaintMap, now: &PaintMap) -> Vec<PaintPart> {
        let mut changed = Vec::new();
        if !now.has_base_of(then) {
            let base = (!now.has_base_of(level)).then(|| now.base());
            if std::mem::replace(&mut self.base, base) != self.base {
                changed.push(PaintPart::Base);
            }
        }
        for layer in Layer::ALL {
            for key in now.tiles(layer).replaced_since(then.tiles(layer)) {
                let own =
                    Some(now.tiles(layer).get(key)).filter(|it| *it != level.tiles(layer).get(key));
                if own != self.tiles.get(&(layer, key)).map(Option::as_ref) {
                    match own {
                        Some(tile) => self.tiles.insert((layer, key), tile.cloned()),
                        None => self.tiles.remove(&(layer, key)),
                    };
                    changed.push(PaintPart::Tile(layer, key));
                }
            }
        }
        changed
    }

    /// Makes one part of `map` as it has it, or else as the level has.
    pub fn write(&self, part: PaintPart, level: &PaintMap, map: &mut PaintMap) {
        match part {
            PaintPart::Base => {
                let base = self.base.as_ref().unwrap_or(level);
                (map.covered, map.pictures) = (base.covered, base.pictures.clone());
            }
            PaintPart::Tile(layer, key) => {
                let own = self.tiles.get(&(layer, key)).map(Option::as_ref);
                map.tiles_mut(layer)
                    .replace(key, own.unwrap_or(level.tiles(layer).get(key)).cloned());
            }
        }
    }

    pub fn remove(&mut self, part: PaintPart) {
        match part {
            PaintPart::Base => self.base = None,
            PaintPart::Tile(layer, key) => _ = self.tiles.remove(&(layer, key)),
        }
    }

    pub fn store(&self, parts: impl IntoIterator<Item = PaintPart>) -> StoredOverlay {
        let (mut stored, mut painted) = (StoredOverlay::default(), PaintMap::default());
        for part in parts {
            match (part, &self.base) {
                (PaintPart::Base, Some(base)) => stored.base = Some(base.to_texts()),
                (PaintPart::Base, None) => stored.undone.push(part),
                (PaintPart::Tile(layer, key), _) => match self.tiles.get(&(layer, key)) {
                    Some(None) => stored.erased.push((layer, key)),
                    Some(tile) => _ = painted.tiles_mut(layer).replace(key, tile.clone()),
                    None => stored.undone.push(part),
                },
            }
        }
        StoredOverlay { tiles: painted.to_texts(), ..stored }
    }

    /// Returns the parts that `stored` has.
    pub fn merge(&mut self, stored: &StoredOverlay) -> Vec<PaintPart> {
        let (mut other, painted) = (Self::default(), PaintMap::from_texts(&stored.tiles));
        other.base = stored.base.as_ref().map(|it| PaintMap::from_texts(it).base());
        other.tiles.extend(stored.erased.iter().map(|it| (*it, None)));
        for layer in Layer::ALL {
            other.tiles.extend(
                painted.tiles(layer).iter().map(|(key, it)| ((layer, key), Some(it.clone()))),
            );
        }
        let parts: Vec<_> = other.parts().chain(stored.undone.iter().copied()).collect();
        stored.undone.iter().for_each(|it| self.remove(*it));
        self.base = other.base.or(self.base.take());
        self.tiles.extend(other.tiles);
        parts
    }
}
