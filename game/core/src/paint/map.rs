//! The layers that one map of paint has: sparse tiles over an imported image or a blank.

use super::{
    layer::Layer,
    picture::{Bitmap, Picture},
    store::Unread,
    tiles::{self, TexelRect, TileKey, TileMap},
};
use crate::{error::Error, facet::FacetId, math::Vec2, rect::Rect};
use std::{fmt, sync::Arc};

/// The stored height that leaves a plant as tall as its field says.
pub const NORMAL_HEIGHT: u8 = 128;

/// Past this many changed tiles, their bounds are dirty and texels are not compared.
const MAX_COMPARED_TILES: usize = 64;

/// Copies are cheap: they share tiles until one of them is painted.
#[derive(Clone, Default, PartialEq)]
pub struct PaintMap {
    /// Unpainted ground is covered this many density texels to each side of the centre, and
    /// bare beyond. `None` covers all of it.
    pub covered: Option<i32>,
    pub layers: [TileMap; Layer::ALL.len()],
    /// Each layer's imported image, which shows where it has no tile.
    pub(crate) pictures: [Option<Picture>; Layer::ALL.len()],
    pub(crate) unread: Option<Arc<Unread>>,
}

impl PaintMap {
    /// The side of a height or tint texel, in metres.
    pub const COARSE_TEXEL: f32 = 0.25;

    /// Whether the field is covered all over, with nothing painted.
    pub fn is_empty(&self) -> bool {
        self.covered.is_none()
            && !Layer::ALL.iter().any(|it| self.has(*it))
            && self.unread.is_none()
    }

    /// The share of plants that grow at a point of field space, from 0 to 1.
    #[inline]
    pub fn density(&self, at: Vec2) -> f32 {
        self.amount(Layer::Density, at)
    }

    /// The factor on plants' height at a point of field space, from 0 to 2.
    #[inline]
    pub fn height(&self, at: Vec2) -> f32 {
        f32::from(self.sample(Layer::Height, at)[0]) / f32::from(NORMAL_HEIGHT)
    }

    /// The tint at a point of field space, as premultiplied RGBA.
    #[inline]
    pub fn tint(&self, at: Vec2) -> [u8; 4] {
        self.sample(Layer::Tint, at)
    }

    /// What is painted on one facet of a surface.
    pub fn of_facet(&self, facet: FacetId) -> Self {
        Self {
            covered: self.covered.filter(|reach| facet == FacetId::TOP || *reach == 0),
            layers: self.layers.each_ref().map(|it| it.of_facet(facet.0)),
            pictures: if facet == FacetId::TOP {
                self.pictures.clone()
            } else {
                Default::default()
            },
            unread: self.unread.clone(),
        }
    }

    pub fn is_covered(&self) -> bool {
        self.covered.is_none() && !self.has(Layer::Density)
    }

    /// Whether anything is painted or imported on a layer.
    #[inline]
    pub fn has(&self, layer: Layer) -> bool {
        self.tiles(layer).len() > 0 || self.picture(layer).is_some()
    }

    pub fn picture(&self, layer: Layer) -> Option<&Picture> {
        self.pictures[layer as usize].as_ref()
    }

    /// Whether the density is full all over `rect`.
    pub fn is_covered_in(&self, rect: Rect) -> bool {
        self.covered.is_none() && !self.is_painted_in(Layer::Density, rect)
    }

    /// Whether all of `rect` is bare and unpainted.
    pub fn is_bare_in(&self, rect: Rect) -> bool {
        let texels = Layer::Density.texels_of(rect);
        let is_beyond = |reach: i32| {
            texels.intersection(TexelRect { min: [-reach; 2], end: [reach; 2] }).size().contains(&0)
        };
        self.covered.is_some_and(is_beyond) && !self.is_painted_in(Layer::Density, rect)
    }

    /// Whether anything may be painted or imported on a layer in an area.
    pub fn is_painted_in(&self, layer: Layer, rect: Rect) -> bool {
        if self.picture(layer).is_some_and(|it| it.overlaps(layer.texels_of(rect))) {
            return true;
        }
        let (keys, tiles) = (layer.texels_of(rect).tiles(), self.tiles(layer));
        match keys.size().iter().product::<usize>() <= tiles.len() {
            true => keys.texels().any(|key| tiles.get(key).is_some()),
            false => tiles.iter().any(|(key, _)| keys.contains(key)),
        }
    }

    /// A layer of one channel at a point, from 0 to 1.
    #[inline]
    pub fn amount(&self, layer: Layer, at: Vec2) -> f32 {
        f32::from(self.sample(layer, at)[0]) / 255.0
    }

    /// The most by which this paint can multiply a plant's height.
    pub fn greatest_height(&self) -> f32 {
        if self.has(Layer::Height) {
            2.0
        } else {
            1.0
        }
    }

    pub fn bytes(&self) -> usize {
        let bytes = |layer| self.tiles(layer).len() * tiles::tile_bytes(layer);
        let pictures = self.pictures.iter().flatten().map(|it| it.bitmap.bytes.len());
        Layer::ALL.into_iter().map(bytes).chain(pictures).sum()
    }

    /// The areas in which blades may differ from those of `earlier` paint.
    pub fn rects_changed_since(&self, earlier: &Self) -> Vec<Rect> {
        if self.covered != earlier.covered || self.pictures != earlier.pictures {
            return vec![Rect::EVERYWHERE];
        }
        let mut areas = Vec::new();
        for layer in Layer::ALL {
            let keys = self.tiles(layer).replaced_since(earlier.tiles(layer));
            if keys.len() > MAX_COMPARED_TILES {
                let tiles = keys.into_iter().map(|key| layer.rect_of(TexelRect::of_tile(key)));
                areas.extend(tiles.reduce(Rect::union).map(|all| all.padded(Self::COARSE_TEXEL)));
                continue;
            }
            for key in keys {
                let [now, then] = [self, earlier].map(|paint| paint.tile_or_blank(layer, key));
                let changed = tiles::differing(key, &now, &then);
                areas.extend(changed.map(|rect| layer.rect_of(rect).padded(Self::COARSE_TEXEL)));
            }
        }
        areas
    }

    fn tile_count(&self) -> usize {
        self.layers.iter().map(TileMap::len).sum()
    }

    pub fn tiles(&self, layer: Layer) -> &TileMap {
        &self.layers[layer as usize]
    }

    pub fn tiles_mut(&mut self, layer: Layer) -> &mut TileMap {
        &mut self.layers[layer as usize]
    }

    #[inline(always)]
    fn sample(&self, layer: Layer, at: Vec2) -> [u8; 4] {
        if !self.has(layer) && self.covered.is_none() {
            return self.blank_texel(layer, [0, 0]);
        }
        self.texel(layer, layer.texel_at(at))
    }

    /// A texel's channels, padded with zeros.
    pub fn texel(&self, layer: Layer, texel: [i32; 2]) -> [u8; 4] {
        let (key, index) = tiles::locate(texel);
        match self.tiles(layer).texels(key) {
            Some(texels) => tiles::read(texels, layer, index),
            None => self.blank_texel(layer, texel),
        }
    }

    /// What a texel holds where there is no tile.
    #[inline]
    pub fn blank_texel(&self, layer: Layer, texel: [i32; 2]) -> [u8; 4] {
        if let Some(imported) = self.picture(layer).and_then(|it| it.texel(texel)) {
            return imported;
        }
        let is_covered = |reach: i32| {
            texel.iter().all(|at| (-reach..reach).contains(at))
                || reach > 0 && tiles::split_key(tiles::locate(texel).0).0 != FacetId::TOP.0
        };
        match layer {
            Layer::Density if self.covered.is_none_or(is_covered) => [255, 0, 0, 0],
            Layer::Height => [NORMAL_HEIGHT, 0, 0, 0],
            _ => [0; 4],
        }
    }

    fn blank_tile(&self, layer: Layer, key: TileKey) -> Arc<[u8]> {
        tiles::build(layer, key, |texel| self.blank_texel(layer, texel))
    }

    pub fn tile_or_blank(&self, layer: Layer, key: TileKey) -> Arc<[u8]> {
        self.tiles(layer).texels(key).cloned().unwrap_or_else(|| self.blank_tile(layer, key))
    }

    /// Stores a tile, unless it holds nothing but what unpainted ground does.
    pub fn put_tile(&mut self, layer: Layer, key: TileKey, texels: Arc<[u8]>) {
        let is_blank = match (self.covered, layer.channels()) {
            (None, 1) if self.picture(layer).is_none() => {
                let blank = self.blank_texel(layer, [0, 0])[0];
                texels.chunks(256).all(|row| row.iter().fold(0, |sum, it| sum | (it ^ blank)) == 0)
            }
            _ => (TexelRect::of_tile(key).texels().enumerate()).all(|(index, at)| {
                tiles::read(&texels, layer, index) == self.blank_texel(layer, at)
            }),
        };
        let tile = (!is_blank).then(|| tiles::Tile::new(texels));
        self.tiles_mut(layer).replace(key, tile);
    }

    /// Returns a layer to how it is when new. Density takes the layers that modify it along.
    pub fn reset(&mut self, layer: Layer) {
        *self.tiles_mut(layer) = TileMap::default();
        self.pictures[layer as usize] = None;
        if layer != Layer::Exempt {
            self.unread = None;
        }
        if layer == Layer::Density {
            self.covered = None;
            [Layer::Sown, Layer::Exempt].into_iter().for_each(|layer| self.reset(layer));
        }
    }

    /// Takes what is painted off some texels of a layer, and leaves the rest.
    pub fn remove_tiles(&mut self, layer: Layer, texels: TexelRect) {
        for (key, tile) in self.tiles(layer).clone().iter() {
            let rect = TexelRect::of_tile(key);
            let inside = rect.intersection(texels);
            if inside.size().contains(&0) {
                continue;
            }
            let Some(old) = tile.texels.as_ref().filter(|_| inside != rect) else {
                self.tiles_mut(layer).replace(key, None);
                continue;
            };
            let rest = tiles::build(layer, key, |texel| match inside.contains(texel) {
                true => self.blank_texel(layer, texel),
                false => tiles::read(old, layer, tiles::locate(texel).1),
            });
            self.put_tile(layer, key, rest);
        }
    }

    /// Lays an image over a square of a layer, in place of what was painted there.
    pub fn import(&mut self, layer: Layer, bitmap: Arc<Bitmap>, square: TexelRect) {
        self.unread = None;
        self.pictures[layer as usize] = Some(Picture { bitmap, square, visible: square });
        self.remove_tiles(layer, square);
        if layer == Layer::Density {
            self.remove_tiles(Layer::Sown, square);
            self.remove_tiles(Layer::Exempt, square);
        }
    }

    /// Makes unpainted ground bare.
    pub fn make_bare(&mut self) {
        self.covered = Some(0);
    }

    /// Makes all ground outside the square of `span` bare.
    pub fn bare_beyond(&mut self, span: f32) {
        let layer = Layer::Density;
        let square = layer.texels_of(Rect::centred(span));
        self.covered = Some(self.covered.map_or(square.end[0], |reach| reach.min(square.end[0])));
        self.trim_tiles(square);
    }

    /// Makes all ground outside `rect` bare. Unpainted cover is a square, so it becomes tiles.
    pub fn bare_outside(&mut self, rect: Rect) -> Result<(), Error> {
        let layer = Layer::Density;
        let rect = layer.texels_of(rect);
        if self.covered != Some(0) {
            layer.check_tile_count(rect.tiles().size().iter().product())?;
            for key in rect.tiles().texels() {
                if self.tiles(layer).get(key).is_none() {
                    let tile = tiles::Tile::new(self.blank_tile(layer, key));
                    self.tiles_mut(layer).replace(key, Some(tile));
                }
            }
            self.covered = Some(0);
        }
        self.trim_tiles(rect);
        Ok(())
    }

    fn trim_tiles(&mut self, square: TexelRect) {
        let layer = Layer::Density;
        if let Some(picture) = &mut self.pictures[layer as usize] {
            picture.visible = picture.visible.intersection(square);
        }
        let tiles = self.tiles(layer).clone();
        for (key, tile) in tiles.iter().filter(|(key, _)| tiles::split_key(*key).0 == 0) {
            let rect = TexelRect::of_tile(key);
            if let Some(texels) = tile.texels.as_ref().filter(|_| rect.intersection(square) != rect)
            {
                let trimmed = tiles::build(layer, key, |texel| match square.contains(texel) {
                    true => tiles::read(texels, layer, tiles::locate(texel).1),
                    false => [0; 4],
                });
                if trimmed != *texels {
                    self.put_tile(layer, key, trimmed);
                }
            }
        }
    }
}

impl fmt::Debug for PaintMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.problem(), self.tile_count(), self.covered) {
            (Some(_), ..) => f.write_str("Not all readable; see the log"),
            (_, 0, _) if self.pictures.iter().any(Option::is_some) => {
                f.write_str("An imported image")
            }
            (_, 0, None) => f.write_str("Unpainted"),
            (_, 0, Some(0)) => f.write_str("Cleared"),
            (_, tiles, _) => write!(f, "{tiles} painted tiles"),
        }
    }
}
