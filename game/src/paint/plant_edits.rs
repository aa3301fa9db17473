//! The single model plants that an artist has placed, moved or deleted, and their stored form.

use super::lines::{read_lines, write_lines, Line};
use crate::{
    error::GrassError,
    math::Vec2,
    settings::{PlantId, SiteSettings, SpeciesId},
};
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use std::{collections::BTreeMap, fmt, ops::RangeInclusive, sync::Arc};

/// The first word of a line: its format.
const FORMAT: &str = "2";

/// Lines are sorted into this many slots by where their plants stand.
const SLOTS: u32 = 64;

/// How one plant stands. It is on its field's ground, wherever that is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlantPlacement {
    /// X and Z in field space, or in that of its facet, in metres.
    pub position: Vec2,
    /// Its turn about the way that it grows, in degrees.
    pub heading: f32,
    /// In metres.
    pub height: f32,
    /// Which of its model's plants it is, from 0.
    pub variant: u32,
    /// On a surface, which of its flat views the position is in: see
    /// [`GrassSurface::place`](crate::GrassSurface::place). Otherwise 0.
    pub(crate) facet: u8,
}

impl PlantPlacement {
    /// The heights that a plant may have, in metres.
    pub const HEIGHTS: RangeInclusive<f32> = 0.005..=200.0;

    /// The first variant, unturned.
    pub fn new(position: Vec2, height: f32) -> Self {
        Self { position, heading: 0.0, height, variant: 0, facet: 0 }
    }

    fn check(&self) -> Result<(), GrassError> {
        let (least, most) = Self::HEIGHTS.into_inner();
        let cause = if !self.position.iter().all(|it| it.abs() <= SiteSettings::MAX_SPAN) {
            format!("it must stand within {} m of its field's centre", SiteSettings::MAX_SPAN)
        } else if !Self::HEIGHTS.contains(&self.height) {
            format!("its height is {}, and must be from {least} to {most} m", self.height)
        } else if !self.heading.is_finite() {
            "its heading is not a number".into()
        } else {
            return Ok(());
        };
        Err(GrassError::new(format!("Cannot place the plant: {cause}.")))
    }
}

/// The model plants of a field that were placed, moved or deleted one by one. They ignore paint,
/// rules and density. Those of a species that the field no longer has are kept, in case it comes back.
#[derive(Clone, Default, Reflect)]
#[reflect(hide_all)]
pub struct PlantEdits {
    /// `None` for a scattered plant that was deleted.
    edits: Arc<BTreeMap<PlantId, Option<PlantPlacement>>>,
    /// Stored lines that could not be read, which are written back as they came.
    strays: Vec<Line>,
    /// Whether the slots are written while empty, so that git merges two people's first plants.
    is_listed: bool,
}

impl PlantEdits {
    /// The most edits of one field.
    pub const MAX: usize = 200_000;

    /// Adds a plant. Fails for a placement out of range, or past [`MAX`](Self::MAX).
    pub fn place(
        &mut self,
        species: SpeciesId,
        placement: PlantPlacement,
    ) -> Result<PlantId, GrassError> {
        // From its place, so that two people's plants get different ids.
        let bits: [u32; 2] = placement.position.map(f32::to_bits).into();
        let mut id = PlantId::placed(species, u64::from(bits[0]) << 31 ^ u64::from(bits[1]));
        while self.edits.contains_key(&id) {
            id = PlantId::placed(species, id.number.wrapping_add(1));
        }
        self.adjust(id, placement).map(|()| id)
    }

    /// Moves, turns or scales a plant, scattered or placed. Fails as [`place`](Self::place) does.
    pub fn adjust(&mut self, plant: PlantId, placement: PlantPlacement) -> Result<(), GrassError> {
        placement.check()?;
        self.insert(plant, Some(placement))
    }

    /// Deletes a plant, scattered or placed. Fails past [`MAX`](Self::MAX).
    pub fn delete(&mut self, plant: PlantId) -> Result<(), GrassError> {
        if plant.scattered_at().is_some() {
            return self.insert(plant, None);
        }
        Arc::make_mut(&mut self.edits).remove(&plant);
        Ok(())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.strays.is_empty()
    }

    pub(crate) fn has(&self, plant: PlantId) -> bool {
        self.edits.contains_key(&plant)
    }

    pub(crate) fn of_species(
        &self,
        species: SpeciesId,
    ) -> impl Iterator<Item = (&PlantId, &Option<PlantPlacement>)> {
        self.edits.range(PlantId { species, number: 0 }..=PlantId { species, number: u64::MAX })
    }

    /// Every point at which a species' plants differ from those of `earlier`.
    pub(crate) fn changed_since(&self, earlier: &Self, species: SpeciesId) -> Vec<Vec2> {
        let mut points = Vec::new();
        for (own, other) in [(self, earlier), (earlier, self)]
            .iter()
            .filter(|it| !Arc::ptr_eq(&it.0.edits, &it.1.edits))
        {
            for (id, edit) in
                own.of_species(species).filter(|(id, edit)| other.edits.get(id) != Some(edit))
            {
                points.extend(id.scattered_at().into_iter().chain(edit.map(|it| it.position)));
            }
        }
        points
    }

    pub(crate) fn list_when_saved(&mut self, is_listed: bool) {
        self.is_listed |= is_listed;
    }

    pub(crate) fn problem(&self) -> Option<String> {
        let (first, count) = (&self.strays.first()?.name, self.strays.len());
        Some(format!(
            "{count} lines of its single plants, from \"{first}\" on, are damaged, repeated or from \
             a newer fyrox-grass. They are kept, and saved unchanged."
        ))
    }

    fn insert(&mut self, plant: PlantId, edit: Option<PlantPlacement>) -> Result<(), GrassError> {
        if self.edits.len() >= Self::MAX && !self.has(plant) {
            return Err(GrassError::new(format!(
                "A field holds at most {} single plants and deletions.",
                Self::MAX
            )));
        }
        Arc::make_mut(&mut self.edits).insert(plant, edit);
        Ok(())
    }

    /// As `docs/file-formats.md` specifies.
    fn to_lines(&self) -> Vec<Line> {
        let gap = |name| Line { name, text: None };
        let slots = if self.is_listed || !self.is_empty() { 0..SLOTS } else { 0..0 };
        let mut slots: Vec<_> = slots.map(|slot| vec![gap(format!("slot_{slot}"))]).collect();
        for (id, edit) in self.edits.iter() {
            let at = id.scattered_at().or(edit.map(|it| it.position)).unwrap_or_default();
            let [x, z] =
                [at.x, at.y].map(|it| usize::from(it >= 0.0) * 4 + (it.abs() / 16.0) as usize % 4);
            let text = match edit {
                Some(it) => format!(
                    "{FORMAT} {} {} {} {} {}{}",
                    it.position.x,
                    it.position.y,
                    it.heading,
                    it.height,
                    it.variant,
                    if it.facet > 0 { format!(" {}", it.facet) } else { String::new() }
                ),
                None => format!("{FORMAT} deleted"),
            };
            let name = line_name(*id);
            let end = gap(format!("{name}_end"));
            slots[8 * z + x].extend([Line { name, text: Some(text) }, end]);
        }
        slots.into_iter().flatten().chain(self.strays.iter().cloned()).collect()
    }

    fn read_line(&mut self, name: &str, text: &str) -> Option<()> {
        let (species, number) = name.split_once('_')?;
        let species = SpeciesId(u32::from_str_radix(species, 16).ok()?);
        let id = Some(PlantId { species, number: u64::from_str_radix(number, 16).ok()? })
            .filter(|it| line_name(*it) == name && !self.has(*it))?;
        match text.split_whitespace().collect::<Vec<_>>()[..] {
            [FORMAT, "deleted"] => self.insert(id, None).ok(),
            [FORMAT, x, z, heading, height, variant, ref facet @ ..] if facet.len() < 2 => {
                let [x, z, heading, height] =
                    [x, z, heading, height].map(|it| it.parse().unwrap_or(f32::NAN));
                let placement = PlantPlacement {
                    position: Vec2::new(x, z),
                    heading,
                    height,
                    variant: variant.parse().ok()?,
                    facet: facet.first().unwrap_or(&"0").parse().ok()?,
                };
                self.adjust(id, placement).ok()
            }
            _ => None,
        }
    }
}

/// A plant has this one spelling, so that a line under another cannot take its place.
fn line_name(id: PlantId) -> String {
    format!("{:08x}_{:016x}", id.species.0, id.number)
}

impl PartialEq for PlantEdits {
    fn eq(&self, other: &Self) -> bool {
        (Arc::ptr_eq(&self.edits, &other.edits) || self.edits == other.edits)
            && self.strays == other.strays
    }
}

impl fmt::Debug for PlantEdits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let placed = self.edits.values().flatten().count();
        write!(f, "{placed} placed, {} deleted", self.edits.len() - placed)
    }
}

impl Visit for PlantEdits {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut region = visitor.enter_region(name)?;
        if !region.is_reading() {
            return write_lines(self.to_lines(), &mut region);
        }
        let lines = read_lines(&region);
        *self = Self { is_listed: !lines.is_empty(), ..Default::default() };
        for line in lines {
            if line.text.as_ref().is_some_and(|text| self.read_line(&line.name, text).is_none()) {
                self.strays.push(line);
            }
        }
        Ok(())
    }
}
