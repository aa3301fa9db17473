//! The paint that belongs to single species, and its stored form.

use super::map::Paint;
use crate::{
    engine::{read_lines, write_lines},
    settings::SpeciesId,
};
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use fyrox_grass_core::paint::{Layer, Line, PaintMap, PaintOwner};
use std::{collections::BTreeMap, fmt, sync::LazyLock};

static UNPAINTED: LazyLock<Paint> = LazyLock::new(Paint::default);

/// What has been painted on single species of a field, by their ids, and where its biome layers are painted. A
/// species' paint multiplies the field's own. Paint of one that the field no longer has is kept, in case that
/// comes back.
#[derive(Clone, Default, Reflect)]
#[reflect(hide_all)]
pub struct SpeciesPaint {
    maps: BTreeMap<SpeciesId, Paint>,
    /// Stored lines that name no species, which are written back as they came.
    strays: Vec<Line>,
    /// These get their empty lines even while unpainted, so that git merges two people's first
    /// strokes.
    listed: BTreeMap<SpeciesId, PaintOwner>,
}

impl SpeciesPaint {
    /// The paint of one species, which is empty if it has none.
    pub fn get(&self, species: SpeciesId) -> &Paint {
        self.maps.get(&species).unwrap_or(&UNPAINTED)
    }

    /// The paint of one species, to replace.
    pub fn get_mut(&mut self, species: SpeciesId) -> &mut Paint {
        self.maps.entry(species).or_default()
    }

    /// Whether no species has any.
    pub fn is_empty(&self) -> bool {
        self.painted().next().is_none() && self.strays.is_empty()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = SpeciesId> + '_ {
        self.maps.keys().copied()
    }

    /// The species that have been painted onto ground that the cover leaves bare.
    pub(super) fn exempt(&self) -> impl Iterator<Item = SpeciesId> + '_ {
        self.ids().filter(|id| self.get(*id).map.has(Layer::Exempt))
    }

    pub(crate) fn list_when_saved(&mut self, maps: impl Iterator<Item = (SpeciesId, PaintOwner)>) {
        self.listed = maps.collect();
    }

    pub(crate) fn problem(&self) -> Option<String> {
        let (first, count) = (&self.strays.first()?.name, self.strays.len());
        Some(format!(
            "{count} lines of its species' paint, from \"{first}\" on, name no species. They are \
             kept, and saved unchanged."
        ))
    }

    fn painted(&self) -> impl Iterator<Item = (&SpeciesId, &Paint)> {
        self.maps.iter().filter(|(_, paint)| !paint.is_empty())
    }

    fn to_lines(&self) -> Vec<Line> {
        let mut ids: Vec<_> = self.painted().map(|(id, _)| id).chain(self.listed.keys()).collect();
        ids.sort();
        ids.dedup();
        let lines_of = |id: &SpeciesId| {
            let owner = self.listed.get(id).copied().unwrap_or(PaintOwner::Species);
            let (lines, id) = (self.get(*id).map.to_lines(owner).into_iter(), id.0);
            lines.map(move |line| Line { name: format!("{id:08x}_{}", line.name), ..line })
        };
        ids.into_iter().flat_map(lines_of).chain(self.strays.iter().cloned()).collect()
    }

    fn from_lines(lines: Vec<Line>) -> Self {
        let (mut grouped, mut strays) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for line in lines {
            let owner = line.name.split_once('_').and_then(|(digits, name)| {
                let id = u32::from_str_radix(digits, 16).ok();
                Some((id.filter(|id| format!("{id:08x}") == digits)?, name.to_string()))
            });
            match owner {
                Some((id, name)) => grouped.entry(id).or_default().push(Line { name, ..line }),
                None => strays.push(line),
            }
        }
        let read = |(id, lines)| (SpeciesId(id), Paint { map: PaintMap::from_lines(lines) });
        let maps: BTreeMap<_, _> = grouped.into_iter().map(read).collect();
        Self { listed: maps.keys().map(|id| (*id, PaintOwner::Species)).collect(), maps, strays }
    }
}

impl PartialEq for SpeciesPaint {
    fn eq(&self, other: &Self) -> bool {
        self.painted().eq(other.painted()) && self.strays == other.strays
    }
}

impl fmt::Debug for SpeciesPaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.painted().count() {
            0 => f.write_str("Unpainted"),
            count => write!(f, "{count} painted species"),
        }
    }
}

impl Visit for SpeciesPaint {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut region = visitor.enter_region(name)?;
        if region.is_reading() {
            *self = Self::from_lines(read_lines(&region));
            return Ok(());
        }
        write_lines(self.to_lines(), &mut region)
    }
}
