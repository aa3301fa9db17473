//! The stored form of paint: named lines of text, as `docs/file-formats.md` specifies.
//!
//! The engine drops a script that fails to load, and fails a whole scene over a damaged blob.
//! So paint is text that is decoded here, reading never fails, and what cannot be decoded is kept.

use super::{
    layer::Layer,
    map::PaintMap,
    picture::{Bitmap, Picture, MAX_SIDE},
    tiles::{self, TexelRect, Tile, TileKey, TILE_SIDE},
};
use crate::error::Error;
use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

/// How many layers each format has: 2 adds those of a species, and 3 that of a biome. Paint is written in the
/// first that holds it.
const LAYERS_IN_FORMAT: [usize; 3] = [FORMAT_1_LAYERS, 5, 6];
const NEWEST_FORMAT: u32 = LAYERS_IN_FORMAT.len() as u32;
/// Ends the name of the line after a tile that was painted over an image.
const END_ON_IMAGE: &str = "_end_on_image";
/// The rows of an image that one line holds.
const BAND_ROWS: usize = 64;
const FORMAT_1_LAYERS: usize = 3;
const HEADER: &str = "format";

/// Beyond any tile of the largest field.
const MAX_TILE_KEY: i32 = 1024;

/// Whose paint a map is. Each has the number of the format that introduced it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PaintOwner {
    Field = 1,
    Species = 2,
    Biome = 3,
}

/// A named line of text. Empty ones are spacers, so that git merges changes on either side.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub name: String,
    pub text: Option<String>,
}

/// Stored lines that are written back as they came.
#[derive(Debug, PartialEq)]
pub struct Unread {
    lines: Vec<Line>,
    /// Whether these are all the lines, because the header could not be understood.
    is_everything: bool,
    cause: String,
}

impl PaintMap {
    /// Why some stored paint is not shown, if so.
    pub fn problem(&self) -> Option<String> {
        if let Some(unread) = &self.unread {
            return Some(format!("{}. It is kept, and saved unchanged.", unread.cause));
        }
        let damaged: usize = self.layers.iter().map(|tiles| tiles.unreadable()).sum();
        (damaged > 0).then(|| {
            format!(
                "{damaged} of its paint tiles are damaged, and show as unpainted. They are saved \
                 unchanged until painted over."
            )
        })
    }

    pub fn check_editable(&self) -> Result<(), Error> {
        match self.unread.as_ref().filter(|unread| unread.is_everything) {
            None => Ok(()),
            Some(unread) => Err(Error(format!(
                "Cannot paint this field: {}. Fill or clear it to start again.",
                unread.cause
            ))),
        }
    }

    /// The paint of a species or a biome has its header and its gaps even while it is empty.
    pub fn to_lines(&self, owner: PaintOwner) -> Vec<Line> {
        let mut lines = Vec::new();
        let lacks_any = |count: &&usize| self.layers[**count..].iter().any(|tiles| tiles.len() > 0);
        let format = (1 + LAYERS_IN_FORMAT.iter().filter(lacks_any).count()).max(owner as usize);
        let layers = &Layer::ALL[..LAYERS_IN_FORMAT[format - 1]];
        if (owner != PaintOwner::Field || !self.is_empty()) && self.check_editable().is_ok() {
            let covered = self.covered.map_or("all".to_string(), |reach| reach.to_string());
            let text = signed(HEADER, &format!("{format} {covered}"));
            lines.push(Line { name: HEADER.into(), text: Some(text) });
            for &layer in layers {
                lines.push(Line { name: format!("{}_start", layer.name()), text: None });
                self.write_picture(layer, &mut lines);
                self.write_layer(layer, &mut lines);
            }
        }
        lines.extend(self.unread.iter().flat_map(|unread| unread.lines.clone()));
        lines
    }

    fn write_picture(&self, layer: Layer, lines: &mut Vec<Line>) {
        let Some(Picture { bitmap, square, visible }) = self.picture(layer) else { return };
        let (name, [width, height]) = (picture_name(layer), bitmap.size);
        let corners =
            [square.min, square.end, visible.min, visible.end].map(|[x, z]| format!("{x} {z}"));
        let text = signed(&name, &format!("{width} {height} {}", corners.join(" ")));
        lines.push(Line { name: name.clone(), text: Some(text) });
        let row = width as usize * bitmap.channels;
        let bands = bitmap.stored.get_or_init(|| {
            let bands = bitmap.bytes.chunks(row * BAND_ROWS).enumerate();
            bands.map(|(at, band)| signed(&format!("{name}_{at}"), &pack(band, row))).collect()
        });
        for (at, text) in bands.iter().enumerate() {
            lines.push(Line { name: format!("{name}_{at}"), text: Some(text.clone()) });
        }
    }

    /// Takes a layer's image out of `lines`, if all of it is there and whole.
    fn read_picture(&mut self, layer: Layer, lines: &mut Vec<Line>) -> Option<()> {
        let name = picture_name(layer);
        let own = lines.iter().enumerate().filter(|(_, line)| line.name.starts_with(&name));
        let texts: HashMap<_, _> =
            own.filter_map(|(at, it)| Some((&*it.name, (at, it.text.as_deref()?)))).collect();
        let (first, text) = *texts.get(&*name)?;
        let numbers = verified(&name, text)?.split(' ').map(|it| it.parse().ok());
        let numbers: Vec<i32> = numbers.collect::<Option<_>>()?;
        let [width, height, a, b, c, d, e, f, g, h] = numbers[..] else { return None };
        let (square, visible) =
            (TexelRect { min: [a, b], end: [c, d] }, TexelRect { min: [e, f], end: [g, h] });
        let pixels = 1..=(MAX_SIDE * MAX_SIDE) as i64;
        let is_valid = width > 0
            && pixels.contains(&(i64::from(width) * i64::from(height)))
            && numbers[2..].iter().all(|it| it.unsigned_abs() <= (MAX_TILE_KEY * TILE_SIDE) as u32)
            && visible.intersection(square) == visible;
        if !is_valid {
            return None;
        }

        let (row, rows) = (width as usize * layer.channels(), height as usize);
        let (mut bytes, mut stored, mut used) = (Vec::new(), Vec::new(), vec![first]);
        for band in 0..rows.div_ceil(BAND_ROWS) {
            let name = format!("{name}_{band}");
            let (at, text) = *texts.get(&*name)?;
            let size = row * BAND_ROWS.min(rows - band * BAND_ROWS);
            bytes.extend(unpack(verified(&name, text)?, row, size)?);
            stored.push(text.to_string());
            used.push(at);
        }
        bytes.shrink_to_fit();
        used.sort_unstable();
        let mut places = 0..;
        lines.retain(|_| places.next().is_some_and(|at| used.binary_search(&at).is_err()));
        let size = [width as u32, height as u32];
        let bitmap =
            Arc::new(Bitmap { size, channels: layer.channels(), bytes, stored: stored.into() });
        self.pictures[layer as usize] = Some(Picture { bitmap, square, visible });
        Some(())
    }

    fn write_layer(&self, layer: Layer, lines: &mut Vec<Line>) {
        for quarter in 0..4 {
            lines.push(Line { name: format!("{}_quarter_{quarter}", layer.name()), text: None });
            let in_quarter = |[x, z]: TileKey| i32::from(x >= 0) + 2 * i32::from(z >= 0) == quarter;
            for (key, tile) in
                self.tiles(layer).iter().filter(|(key, _)| in_quarter(tiles::split_key(*key).1))
            {
                let name = match tiles::split_key(key) {
                    (0, [x, z]) => format!("{}_{x}_{z}", layer.name()),
                    (facet, [x, z]) => format!("{}_{x}_{z}_{facet}", layer.name()),
                };
                let text = tile.stored.get_or_init(|| {
                    signed(
                        &name,
                        &pack(tile.texels.as_deref().unwrap_or_default(), row_bytes(layer)),
                    )
                });
                let end = if self.is_on_picture(layer, key) { END_ON_IMAGE } else { "_end" };
                let gap = Line { name: format!("{name}{end}"), text: None };
                lines.extend([Line { name, text: Some(text.clone()) }, gap]);
            }
        }
    }

    pub fn from_lines(mut lines: Vec<Line>) -> Self {
        let mut paint = Self::default();
        if lines.is_empty() {
            return paint;
        }
        match read_header(&lines) {
            Ok(covered) => paint.covered = covered,
            Err(cause) => {
                paint.unread = Some(Arc::new(Unread { lines, is_everything: true, cause }));
                return paint;
            }
        }
        for layer in &Layer::ALL[..FORMAT_1_LAYERS] {
            paint.read_picture(*layer, &mut lines);
        }
        let on_images: HashSet<_> = lines
            .iter()
            .filter_map(|it| parse_tile_name(it.name.strip_suffix(END_ON_IMAGE)?))
            .map(|(layer, key)| (layer as usize, key))
            .collect();
        let header = lines.iter().position(|line| line.name == HEADER);
        let strays: Vec<_> = (lines.into_iter().enumerate())
            .filter(|(index, line)| Some(*index) != header && !paint.read_tile(line))
            .map(|(_, line)| line)
            .collect();
        for layer in Layer::ALL {
            paint.show_picture_through(layer, |key| !on_images.contains(&(layer as usize, key)));
        }
        if let Some(first) = strays.first() {
            let cause = format!(
                "{} lines of its paint, from \"{}\" on, are misnamed, repeated, past the limit or of a damaged image",
                strays.len(),
                first.name
            );
            paint.unread = Some(Arc::new(Unread { lines: strays, is_everything: false, cause }));
        }
        paint
    }

    fn is_on_picture(&self, layer: Layer, key: TileKey) -> bool {
        self.picture(layer).is_some_and(|it| it.overlaps(TexelRect::of_tile(key)))
    }

    /// A merge may bring an image from one branch, and from another tiles that were painted without it. The
    /// image then shows wherever those are unpainted.
    fn show_picture_through(&mut self, layer: Layer, is_from_merge: impl Fn(TileKey) -> bool) {
        let keys = self.tiles(layer).iter().map(|it| it.0);
        let keys: Vec<_> =
            keys.filter(|it| self.is_on_picture(layer, *it) && is_from_merge(*it)).collect();
        let plain = Self { covered: self.covered, ..Default::default() };
        for key in keys {
            let Some(own) = self.tiles(layer).texels(key) else { continue };
            let texels = tiles::build(layer, key, |texel| {
                match tiles::read(own, layer, tiles::locate(texel).1) {
                    value if value == plain.blank_texel(layer, texel) => {
                        self.blank_texel(layer, texel)
                    }
                    value => value,
                }
            });
            self.put_tile(layer, key, texels);
        }
    }

    /// Returns whether the line was accepted.
    fn read_tile(&mut self, line: &Line) -> bool {
        let Some(text) = &line.text else { return true };
        let Some((layer, key)) = parse_tile_name(&line.name) else { return false };
        let tiles = self.tiles_mut(layer);
        if tiles.get(key).is_some() || tiles.len() >= layer.max_tiles() {
            return false;
        }
        let texels = verified(&line.name, text)
            .and_then(|it| unpack(it, row_bytes(layer), tiles::tile_bytes(layer)))
            .map(Into::into);
        tiles.replace(key, Some(Arc::new(Tile { texels, stored: text.clone().into() })));
        true
    }
}

/// Returns how far unpainted ground is covered, or why the paint cannot be read.
fn read_header(lines: &[Line]) -> Result<Option<i32>, String> {
    let damaged = || "its paint is damaged in the line that gives its format".to_string();
    let line = lines.iter().find(|line| line.name == HEADER).ok_or_else(damaged)?;
    let payload =
        line.text.as_deref().and_then(|text| verified(HEADER, text)).ok_or_else(damaged)?;
    let (version, covered) = payload.split_once(' ').unwrap_or((payload, ""));
    match (version.parse().map_err(|_| damaged())?, covered) {
        (1..=NEWEST_FORMAT, "all") => Ok(None),
        (1..=NEWEST_FORMAT, reach) => reach.parse().ok().filter(|reach| *reach >= 0).map(Some).ok_or_else(damaged),
        (newer, _) => Err(format!(
            "its paint has format {newer}, from a newer fyrox-grass; this one reads format {NEWEST_FORMAT}"
        )),
    }
}

fn picture_name(layer: Layer) -> String {
    format!("{}_image", layer.name())
}

fn row_bytes(layer: Layer) -> usize {
    TILE_SIDE as usize * layer.channels()
}

fn parse_tile_name(name: &str) -> Option<(Layer, TileKey)> {
    let (layer, key) = name.split_once('_')?;
    let layer = Layer::ALL.into_iter().find(|known| known.name() == layer)?;
    let number = |text: &str| {
        let at = text.parse().ok().filter(|at| (-MAX_TILE_KEY..=MAX_TILE_KEY).contains(at));
        at.filter(|at: &i32| at.to_string() == text)
    };
    let (x, z) = key.split_once('_')?;
    let (z, facet) = match z.split_once('_') {
        Some((z, facet)) => (z, number(facet).filter(|it| (1..256).contains(it))?),
        None => (z, 0),
    };
    Some((layer, [number(x)?, number(z)? + facet * tiles::FACET_STRIDE]))
}

fn checksum(name: &str, payload: &str) -> String {
    format!("{:08x}", crc32fast::hash(format!("{name} {payload}").as_bytes()))
}

fn signed(name: &str, payload: &str) -> String {
    format!("{} {payload}", checksum(name, payload))
}

fn verified<'a>(name: &str, text: &'a str) -> Option<&'a str> {
    let (sum, payload) = text.split_once(' ')?;
    (sum == checksum(name, payload)).then_some(payload)
}

/// PNG's Up filter, then deflate, then base64.
pub fn pack(texels: &[u8], row: usize) -> String {
    let above = std::iter::repeat_n(&0, row).chain(texels);
    let deltas: Vec<u8> =
        texels.iter().zip(above).map(|(byte, up)| byte.wrapping_sub(*up)).collect();
    BASE64.encode(miniz_oxide::deflate::compress_to_vec(&deltas, 6))
}

/// Undoes [`pack`]. `None` unless that gives exactly `size` bytes.
pub fn unpack(payload: &str, row: usize, size: usize) -> Option<Vec<u8>> {
    let packed = BASE64.decode(payload).ok()?;
    let mut bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(&packed, size).ok()?;
    for index in row..bytes.len() {
        bytes[index] = bytes[index].wrapping_add(bytes[index - row]);
    }
    (bytes.len() == size).then_some(bytes)
}
