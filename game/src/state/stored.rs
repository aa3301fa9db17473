//! Some of one field's state, as it is stored and sent. `docs/file-formats.md` specifies it.

use super::{
    cuts::MAX_DEFERRED,
    label::Label,
    record::{is_tick, Details, PlantRecord},
    spared::TileMask,
};
use crate::{
    interaction::Cut,
    paint::MapId,
    settings::{FieldKey, PlantId, RowLink, SpeciesId},
};
use fyrox_grass_core::{
    facet::FacetId,
    fire::MAX_REACH,
    lattice::MAX_SPAN,
    layers::{tile_of, Swath, Texel, Timestamp, TrailTexel},
    paint::StoredOverlay,
};
use serde::{Deserialize, Serialize};

/// What one value may unpack to, so that a few bytes cannot take all memory. It may also have the tiles of cuts
/// and of trails that one field may have.
const MAX_PAINT_BYTES: usize = 512 << 20;
/// No tile of cuts or trails is further from its field's centre.
const MAX_TILE_KEY: u32 = 4100;
/// More species than a field has ever had.
const MAX_SPECIES: usize = 4096;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FieldState {
    pub key: FieldKey,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    pub label: Label,
    /// For each species: the age at which each of its paces ended, and its regrow time.
    pub paces: Vec<(SpeciesId, Vec<(f64, f32)>)>,
    pub rows: Vec<RowLink>,
    pub painted_span: Option<f32>,
    pub told_until: i64,
}

/// The first `u8` of each is a facet. New ones go at the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Part {
    Header(Box<Header>),
    /// What follows is all that the field has in the region.
    Reset,
    /// Encoded swaths.
    Cuts(u8, Vec<u8>),
    Spared(u8, Vec<SparedTile>),
    /// Each with its number less the one before.
    Plants(SpeciesId, Vec<(u64, StoredRecord)>),
    Paint(MapId, Box<StoredOverlay>),
    /// Each with its tick and its gaps.
    Deferred(Vec<([f32; Cut::NUMBERS], i64, u32)>),
    Trails(u8, Vec<([i32; 2], String)>),
    /// Encoded swaths of a fire's cells.
    Burns(u8, Vec<u8>),
    /// The cells that fire is on its way to, each with the ticks until it arrives, and its reach.
    Front(u8, Vec<([i32; 2], i64, f32)>),
}

pub(super) type SparedTile = ([i32; 2], Vec<(SpeciesId, TileMask)>);

/// Most plants have had one thing happen to them, this many ticks ago.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum StoredRecord {
    Untouched,
    Removed(i64),
    Cut(i64),
    Sown(i64),
    Other(Box<PlantRecord>),
}

impl StoredRecord {
    pub fn new(record: PlantRecord, tick: i64) -> Self {
        let short = match (record.removed, record.cut, record.details.sown) {
            (Some(then), ..) => Self::Removed(tick - then),
            (_, Some(then), _) => Self::Cut(tick - then),
            (.., Some(then)) => Self::Sown(tick - then),
            _ => Self::Untouched,
        };
        match short.to_record(tick) == record {
            true => short,
            false => Self::Other(record.into()),
        }
    }

    pub fn to_record(&self, tick: i64) -> PlantRecord {
        let (then, blank) = (|ago: &i64| Some(tick.saturating_sub(*ago)), PlantRecord::default());
        match self {
            Self::Untouched => blank,
            Self::Removed(ago) => PlantRecord { removed: then(ago), ..blank },
            Self::Cut(ago) => PlantRecord { cut: then(ago), ..blank },
            Self::Sown(ago) => {
                PlantRecord { details: Details { sown: then(ago), ..Default::default() }, ..blank }
            }
            Self::Other(record) => (**record).clone(),
        }
    }
}

/// The ids of a [`Part::Plants`].
pub(super) fn with_ids(
    species: SpeciesId,
    plants: &[(u64, StoredRecord)],
) -> impl Iterator<Item = (PlantId, &StoredRecord)> {
    plants.iter().scan(0u64, move |number, (step, record)| {
        *number = number.wrapping_add(*step);
        Some((PlantId { species, number: *number }, record))
    })
}

impl FieldState {
    pub fn header(&self) -> Option<&Header> {
        self.parts.iter().find_map(|it| {
            if let Part::Header(header) = it {
                Some(&**header)
            } else {
                None
            }
        })
    }

    /// Whether anything has happened to it.
    pub fn has_past(&self) -> bool {
        self.parts.iter().any(|it| !matches!(it, Part::Header(_) | Part::Reset))
    }
}

impl Header {
    fn is_valid(&self) -> bool {
        self.label.is_valid()
            && self.paces.len() <= MAX_SPECIES
            && self.paces.iter().all(|it| it.1.len() <= 64)
            && self.rows.iter().all(RowLink::is_valid)
            && self.painted_span.is_none_or(|it| (0.0..=MAX_SPAN).contains(&it))
            && is_tick(self.told_until)
    }
}

/// Why some fields' states cannot be applied, if they cannot.
pub(super) fn check(fields: &[FieldState], tick: i64) -> Result<(), &'static str> {
    const DAMAGED: &str = "holds a number that is out of range";
    let (mut cut_tiles, mut trail_tiles, mut paint_bytes) =
        (Timestamp::MAX_TILES, TrailTexel::MAX_TILES, MAX_PAINT_BYTES);
    let is_facet = |it: &u8| *it < FacetId::DIRECTIONS * FacetId::MAX_LAYERS;
    let is_key = |key: &[i32; 2]| key.iter().all(|it| it.unsigned_abs() <= MAX_TILE_KEY);
    if !is_tick(tick) || tick < 0 {
        return Err(DAMAGED);
    }
    for part in fields.iter().flat_map(|it| &it.parts) {
        let is_valid = match part {
            Part::Header(header) => header.is_valid(),
            Part::Reset => true,
            Part::Front(facet, cells) => {
                let is_valid = |(cell, ticks, reach): &([i32; 2], i64, f32)| {
                    is_key(&tile_of(*cell))
                        && is_tick(tick.saturating_add(*ticks))
                        && (0.0..=MAX_REACH).contains(reach)
                };
                is_facet(facet) && cells.iter().all(is_valid)
            }
            Part::Cuts(facet, bytes) | Part::Burns(facet, bytes) => {
                let swaths = Swath::decode(bytes, tick).ok_or(DAMAGED)?;
                cut_tiles -=
                    Swath::count_tiles(&swaths, cut_tiles).ok_or("has over 1 km² of cuts")?;
                is_facet(facet)
            }
            Part::Spared(facet, tiles) => {
                is_facet(facet) && tiles.iter().all(|it| is_key(&it.0) && it.1.len() <= MAX_SPECIES)
            }
            Part::Plants(_, plants) => plants.iter().all(|it| it.1.to_record(tick).is_valid()),
            Part::Paint(_, overlay) => {
                paint_bytes = paint_bytes
                    .checked_sub(overlay.bytes().ok_or(DAMAGED)?)
                    .ok_or("has over 512 MB of paint")?;
                true
            }
            Part::Deferred(cuts) => {
                cuts.len() <= MAX_DEFERRED
                    && cuts.iter().all(|it| Cut::from_numbers(it.0).is_some() && is_tick(it.1))
            }
            Part::Trails(facet, tiles) => {
                trail_tiles =
                    trail_tiles.checked_sub(tiles.len()).ok_or("has over 26 hectares of trails")?;
                is_facet(facet) && tiles.iter().all(|it| is_key(&it.0))
            }
        };
        if !is_valid {
            return Err(DAMAGED);
        }
    }
    Ok(())
}
