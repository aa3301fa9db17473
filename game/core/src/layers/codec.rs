//! Timed layers in a save-game: little-endian lists, with the texels of a tile run-length encoded.

use super::{
    ticks::{time_of, MAX_TICK},
    timed_layer::{Aligned, Texel, TimedLayer, Timestamp, GRID_TILE_TEXELS},
    trail_stamp::TrailTexel,
};
use crate::paint::{pack, unpack};
use byteorder::{ReadBytesExt, WriteBytesExt, LE};
use std::{
    collections::BTreeMap,
    io::{self, BufRead, ErrorKind, Write},
    sync::Arc,
};

type Texels = [Timestamp; GRID_TILE_TEXELS];

pub fn damaged<T>() -> io::Result<T> {
    Err(ErrorKind::InvalidData.into())
}

pub fn write_list<W: Write, T>(
    out: &mut W,
    items: impl ExactSizeIterator<Item = T>,
    mut write: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    out.write_u32::<LE>(items.len() as u32)?;
    items.into_iter().try_for_each(|item| write(out, item))
}

pub fn read_list<R: BufRead>(
    input: &mut R,
    most: usize,
    mut read: impl FnMut(&mut R) -> io::Result<()>,
) -> io::Result<()> {
    match input.read_u32::<LE>()? as usize {
        count if count <= most => (0..count).try_for_each(|_| read(input)),
        _ => damaged(),
    }
}

pub fn write_key(out: &mut impl Write, key: &[i32; 2]) -> io::Result<()> {
    key.iter().try_for_each(|it| out.write_i32::<LE>(*it))
}

pub fn read_key(input: &mut impl BufRead) -> io::Result<[i32; 2]> {
    Ok([input.read_i32::<LE>()?, input.read_i32::<LE>()?])
}

/// A stored age within the clock's range, with room for rounding.
pub fn clamp_age(age: f32) -> f32 {
    if age > 0.0 {
        age.min(time_of(MAX_TICK) as f32 * 0.999)
    } else {
        0.0
    }
}

/// A texel that was never stamped has an infinite age.
fn stamp_of(age: f32) -> Timestamp {
    if age == f32::INFINITY {
        Timestamp::NONE
    } else {
        Timestamp(-clamp_age(age))
    }
}

fn write_runs(out: &mut impl Write, texels: &Texels, now: f32) -> io::Result<()> {
    let mut rest = &texels[..];
    while let Some(first) = rest.first() {
        let is_same = |it: &Timestamp| it.0.to_bits() == first.0.to_bits();
        // Whole rows are compared without a branch, since most of a large cut is long runs.
        let rows = rest
            .chunks_exact(32)
            .take_while(|row| row.iter().fold(true, |all, it| all & is_same(it)));
        let skipped = 32 * rows.count();
        let length = skipped + rest[skipped..].iter().take_while(|it| is_same(it)).count();
        out.write_u16::<LE>(length as u16)?;
        out.write_f32::<LE>(now - first.0)?;
        rest = &rest[length..];
    }
    Ok(())
}

impl TimedLayer<Timestamp> {
    /// Writes each texel as its age at `now`.
    pub fn write(&self, out: &mut impl Write, now: f64) -> io::Result<()> {
        let mut tiles: Vec<_> = self.tiles.iter().collect();
        tiles.sort_unstable_by_key(|it| *it.0);
        write_list(out, tiles.into_iter(), |out, (key, tile)| {
            write_key(out, key)?;
            write_runs(out, &tile.texels.0, (now - tile.epoch) as f32)
        })
    }

    /// Reads what [`write`](Self::write) wrote, for a clock that stands at 0.
    pub fn read(input: &mut impl BufRead) -> io::Result<Self> {
        // Tiles that were stamped whole at one time share their texels.
        let (mut layer, mut whole) = (Self::default(), BTreeMap::new());
        read_list(input, Timestamp::MAX_TILES, |input| {
            let (key, mut runs, mut filled) = (read_key(input)?, Vec::new(), 0);
            while filled < GRID_TILE_TEXELS {
                let length = usize::from(input.read_u16::<LE>()?);
                if length == 0 || filled + length > GRID_TILE_TEXELS {
                    return damaged();
                }
                runs.push((filled..filled + length, input.read_f32::<LE>()?));
                filled += length;
            }
            let expand = || {
                let mut texels = [Timestamp::NONE; GRID_TILE_TEXELS];
                runs.iter().for_each(|(run, age)| texels[run.clone()].fill(stamp_of(*age)));
                Arc::new(Aligned(texels))
            };
            let texels = match &runs[..] {
                [(_, age)] => whole.entry(age.to_bits()).or_insert_with(expand).clone(),
                _ => expand(),
            };
            layer.restore(key, texels, 0.0);
            Ok(())
        })?;
        Ok(layer)
    }

    /// Reads the tiles of format 1, which have an age for each texel and run to the end of the stream.
    pub fn read_format_1(input: &mut impl BufRead) -> io::Result<Self> {
        let mut layer = Self::default();
        for _ in 0..Timestamp::MAX_TILES {
            if input.fill_buf()?.is_empty() {
                break;
            }
            let (key, mut ages) = (read_key(input)?, [0.0; GRID_TILE_TEXELS]);
            input.read_f32_into::<LE>(&mut ages)?;
            layer.restore(key, Arc::new(Aligned(ages.map(stamp_of))), 0.0);
        }
        Ok(layer)
    }
}

/// A stored trail texel: its lean in X and Z, then its age as an `f32`.
const TRAIL_BYTES: usize = 6;

impl TimedLayer<TrailTexel> {
    /// One tile as text, with its ages at `now`.
    pub fn pack_tile(&self, key: [i32; 2], now: f64) -> Option<String> {
        let tile = self.tiles.get(&key)?;
        let bytes = |it: &TrailTexel| {
            let age = if it.lean == [0; 2] { 0.0 } else { (now - tile.epoch) as f32 - it.time };
            it.lean.map(|it| it as u8).into_iter().chain(age.to_le_bytes())
        };
        Some(pack(&tile.texels.0.iter().flat_map(bytes).collect::<Vec<_>>(), TRAIL_BYTES))
    }

    /// Undoes [`pack_tile`](Self::pack_tile). A damaged tile is left out.
    pub fn unpack_tile(&mut self, key: [i32; 2], text: &str, now: f64) {
        let Some(bytes) = unpack(text, TRAIL_BYTES, TRAIL_BYTES * GRID_TILE_TEXELS) else { return };
        let mut texels = [TrailTexel::NONE; GRID_TILE_TEXELS];
        for (texel, &[x, z, ref age @ ..]) in
            texels.iter_mut().zip(bytes.as_chunks::<TRAIL_BYTES>().0)
        {
            let age = f32::from_le_bytes(*age);
            if [x, z] != [0; 2] && age.abs() < -TrailTexel::NONE.time {
                *texel = TrailTexel { lean: [x as i8, z as i8], by: 0, time: -age };
            }
        }
        self.restore(key, Arc::new(Aligned(texels)), now);
    }
}
