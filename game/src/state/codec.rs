//! The form in which a save-game holds a field's cuts, as `docs/file-formats.md` specifies. It is
//! run-length encoded and streamed through zlib, so it takes no more memory than the text.

use super::{
    cuts::{Cuts, DeferredCut, FACET_STRIDE, MAX_DEFERRED},
    spared::TileMask,
};
use crate::{
    interaction::Cut,
    settings::{PlantId, RowLink, SpeciesId},
};
use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use flate2::{bufread::ZlibDecoder, write::ZlibEncoder, Compression};
use fyrox::core::byteorder::{ReadBytesExt, WriteBytesExt, LE};
use fyrox_grass_core::{
    facet::FacetId,
    lattice::MAX_SPAN,
    layers::{
        clamp_age, damaged, on_tick, read_key, read_list, write_key, write_list, Texel, TimedLayer,
        Timestamp,
    },
};
use std::{
    collections::BTreeMap,
    io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write},
};

/// No list of a save-game is longer, so that a damaged one cannot take all memory.
const MAX_ITEMS: usize = 1 << 23;

const MAX_LINK_BYTES: u64 = 1024;

/// Whether a tile lies where plants can grow. A state has no room for any other.
fn is_in_reach([x, z]: [i32; 2]) -> bool {
    let reach = (MAX_SPAN / Timestamp::tile_rect([0, 0]).max.x) as i32;
    let facets = i32::from(FacetId::DIRECTIONS * FacetId::MAX_LAYERS);
    let z = z.saturating_add(reach);
    (-reach..reach).contains(&x)
        && (0..facets * FACET_STRIDE).contains(&z)
        && z % FACET_STRIDE < 2 * reach
}

fn write_plants<T>(
    out: &mut impl Write,
    plants: &BTreeMap<PlantId, T>,
    number: impl Fn(&T) -> f32,
) -> io::Result<()> {
    write_list(out, plants.iter(), |out, (id, value)| {
        out.write_u32::<LE>(id.species.0)?;
        out.write_u64::<LE>(id.number)?;
        out.write_f32::<LE>(number(value))
    })
}

fn read_plants<T>(
    input: &mut impl BufRead,
    value: impl Fn(f32) -> T,
) -> io::Result<BTreeMap<PlantId, T>> {
    let mut plants = Vec::new();
    read_list(input, MAX_ITEMS, |input| {
        let id = PlantId {
            species: SpeciesId(input.read_u32::<LE>()?),
            number: input.read_u64::<LE>()?,
        };
        plants.push((id, value(clamp_age(input.read_f32::<LE>()?))));
        Ok(())
    })?;
    Ok(plants.into_iter().collect())
}

impl Cuts {
    pub fn to_text(&self) -> String {
        let mut packed = Vec::new();
        let mut out = BufWriter::new(ZlibEncoder::new(&mut packed, Compression::new(3)));
        self.write(&mut out).expect("memory takes every write");
        // This finishes the stream.
        drop(out);
        format!("3 {}", BASE64.encode(packed))
    }

    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let now = on_tick(self.now);
        self.tiles.write(out, now)?;

        let mut spared: Vec<_> = self
            .spared
            .tiles
            .iter()
            .flat_map(|(key, all)| all.iter().map(move |it| (key, it)))
            .collect();
        spared.sort_unstable_by_key(|(key, it)| (**key, it.0));
        write_list(out, spared.into_iter(), |out, (key, (species, mask))| {
            write_key(out, key)?;
            [species.0].iter().chain(mask).try_for_each(|it| out.write_u32::<LE>(*it))
        })?;

        let age = |time: &f64| (now - time) as f32;
        write_plants(out, &self.plants.removed, age)?;
        write_plants(out, &self.plants.cut, age)?;
        write_plants(out, &self.plants.pre_sculpt_factors, |it| *it)?;
        write_list(out, self.deferred.iter(), |out, it| {
            out.write_u32::<LE>(it.gaps)?;
            [age(&it.time)]
                .into_iter()
                .chain(it.cut.to_numbers())
                .try_for_each(|it| out.write_f32::<LE>(it))
        })?;
        write_list(out, self.plants.rows.values(), |out, link| {
            out.write_u32::<LE>(link.key)?;
            writeln!(out, "{}", link.to_text())
        })?;
        out.write_u8(self.cuts_models_by_texel.into())
    }

    pub fn from_text(text: &str) -> Result<Self, &'static str> {
        const DAMAGED: &str = "are damaged";
        let (version, payload) = text.split_once(' ').ok_or(DAMAGED)?;
        let version: u32 = version.parse().map_err(|_| DAMAGED)?;
        if version > 3 {
            return Err("are from a newer fyrox-grass");
        }
        let packed = BASE64.decode(payload).map_err(|_| DAMAGED)?;
        let (mut cuts, mut input) =
            (Self::default(), BufReader::new(ZlibDecoder::new(&packed[..])));
        let read = match version {
            1 => cuts.read_format_1(&mut input),
            3 => cuts.read(&mut input),
            _ => damaged(),
        };
        // Reading to the end has zlib check its sum.
        let is_whole = read.is_ok() && input.fill_buf().is_ok_and(<[u8]>::is_empty);
        let beyond: Vec<_> = cuts.tiles.keys().filter(|it| !is_in_reach(*it)).collect();
        cuts.tiles.remove_tiles(&beyond);
        cuts.spared.tiles.retain(|key, _| is_in_reach(*key));
        is_whole.then_some(cuts).ok_or(DAMAGED)
    }

    fn read(&mut self, input: &mut impl BufRead) -> io::Result<()> {
        self.tiles = TimedLayer::read(input)?;
        read_list(input, MAX_ITEMS, |input| {
            let (key, species, mut mask) =
                (read_key(input)?, input.read_u32::<LE>()?, TileMask::default());
            input.read_u32_into::<LE>(&mut mask)?;
            if self.spared.tiles.get(&key).is_some_and(|it| it.len() > 1024) {
                return damaged();
            }
            self.spared.add(SpeciesId(species), key, &mask);
            Ok(())
        })?;
        self.plants.removed = read_plants(input, |age| -f64::from(age))?;
        self.plants.cut = read_plants(input, |age| -f64::from(age))?;
        self.plants.pre_sculpt_factors = read_plants(input, |share| share.min(1.0))?;
        read_list(input, MAX_DEFERRED, |input| {
            let (gaps, age, mut numbers) =
                (input.read_u32::<LE>()?, clamp_age(input.read_f32::<LE>()?), [0.0; Cut::NUMBERS]);
            input.read_f32_into::<LE>(&mut numbers)?;
            let Some(cut) = Cut::from_numbers(numbers) else {
                return damaged();
            };
            self.deferred.push_back(DeferredCut { cut, time: -f64::from(age), gaps });
            Ok(())
        })?;
        read_list(input, MAX_ITEMS, |input| {
            let (key, mut text) = (input.read_u32::<LE>()?, String::new());
            input.take(MAX_LINK_BYTES).read_line(&mut text)?;
            let link = RowLink::from_text(key, &text).filter(RowLink::is_valid);
            self.plants.rows.insert(key, link.ok_or(ErrorKind::InvalidData)?);
            Ok(())
        })?;
        self.cuts_models_by_texel = input.read_u8()? != 0;
        Ok(())
    }

    /// Format 1 has only tiles, and its model plants were cut by their texels.
    fn read_format_1(&mut self, input: &mut impl BufRead) -> io::Result<()> {
        self.cuts_models_by_texel = true;
        self.tiles = TimedLayer::read_format_1(input)?;
        Ok(())
    }
}
