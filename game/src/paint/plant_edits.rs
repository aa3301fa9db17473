//! The single model plants that an artist has placed, moved or deleted.

use crate::{
    error::GrassError,
    settings::{PlantId, RowLink, SiteSettings, SpeciesId},
};
use fyrox::core::reflect::prelude::*;
use fyrox_grass_core::{math::Vec2, noise::mix, paint::Line, shared_map::SharedMap};
use serde::{Deserialize, Serialize};
use std::{fmt, ops::RangeInclusive, sync::Arc};

/// How one plant stands. It is on its field's ground, wherever that is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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

    pub(crate) fn check(&self) -> Result<(), GrassError> {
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
pub struct PlantEdits {
    /// `None` for a scattered plant, or one of a row, that was deleted.
    #[reflect(hidden)]
    pub(super) edits: SharedMap<PlantId, Option<PlantPlacement>>,
    /// The rows that edits name, in order of their keys.
    pub(super) rows: Vec<RowLink>,
    /// The rows that the running field has, which an edit may name next.
    #[reflect(hidden)]
    pub(super) running_rows: Arc<[RowLink]>,
    /// The furthest from the centre along X or Z that a plant has been placed; infinite for one on a facet.
    #[reflect(hidden)]
    pub(super) reach: f32,
    /// How many placed plants have been deleted. It keeps a later plant from getting the id of one.
    #[reflect(hidden)]
    pub(super) deletions: u32,
    /// Stored lines that could not be read, which are written back as they came.
    #[reflect(hidden)]
    pub(super) strays: Vec<Line>,
    /// Whether the slots are written while empty, so that git merges two people's first plants.
    #[reflect(hidden)]
    pub(super) is_listed: bool,
    /// Whether `deletions` is saved. Only a game has a past that an id could bring back, and in a level
    /// the line would conflict in git.
    #[reflect(hidden)]
    pub(super) is_in_game: bool,
}

impl PlantEdits {
    /// The most edits of one field.
    pub const MAX: usize = 200_000;

    /// Adds a plant. Fails for a placement out of range, or past [`MAX`](Self::MAX). If it cannot grow
    /// there, the field's [`warnings`](crate::FieldView::warnings) say why.
    pub fn place(
        &mut self,
        species: SpeciesId,
        placement: PlantPlacement,
    ) -> Result<PlantId, GrassError> {
        // From its place, so that two people's plants get different ids.
        let bits: [u32; 2] = placement.position.map(f32::to_bits).into();
        let salt = if self.deletions > 0 { mix(self.deletions.into()) } else { 0 };
        let mut id = PlantId::placed(species, u64::from(bits[0]) << 31 ^ u64::from(bits[1]) ^ salt);
        while self.has(id) {
            id = PlantId::placed(species, mix(id.number.wrapping_add(self.edits.len() as u64)));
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
        if !plant.is_placed() {
            return self.insert(plant, None);
        }
        self.edits.remove(&plant);
        self.deletions = self.deletions.wrapping_add(1);
        Ok(())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && self.strays.is_empty()
    }

    /// The plants that were placed or moved.
    pub fn placed(&self) -> impl Iterator<Item = PlantId> + '_ {
        self.edits.iter().filter(|it| it.1.is_some()).map(|it| *it.0)
    }

    /// How many plants of a species were placed, moved or deleted.
    pub fn count_of(&self, species: SpeciesId) -> usize {
        self.of_species(species).count()
    }

    /// Forgets all that was done to a species' plants.
    pub fn clear_species(&mut self, species: SpeciesId) {
        let all = self.edits.clone();
        all.range(PlantId::all(species)).for_each(|(id, _)| _ = self.edits.remove(id));
        self.deletions = self.deletions.wrapping_add(1);
    }

    /// How many placed plants of a species are outside the square of a field that projects downward.
    pub(crate) fn count_outside(&self, species: SpeciesId, span: f32) -> usize {
        let placed =
            self.of_species(species).take_while(|_| self.reach > span).filter_map(|it| *it.1);
        placed.filter(|it| it.facet > 0 || it.position.amax() > span).count()
    }

    /// The species that have any edits, in order.
    pub(crate) fn species(&self) -> impl Iterator<Item = SpeciesId> + '_ {
        let after = |last: &SpeciesId| {
            let next = PlantId { species: SpeciesId(last.0.checked_add(1)?), number: 0 };
            Some(
                self.edits
                    .range(next..=PlantId { species: SpeciesId(u32::MAX), number: u64::MAX })
                    .next()?
                    .0
                    .species,
            )
        };
        std::iter::successors(self.edits.iter().next().map(|it| it.0.species), after)
    }

    pub(crate) fn ids_in(
        &self,
        range: RangeInclusive<PlantId>,
    ) -> impl Iterator<Item = PlantId> + '_ {
        self.edits.range(range).map(|it| *it.0)
    }

    /// The plants that have been placed or moved since an earlier state.
    pub(crate) fn placed_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = PlantId> + 'a {
        self.edits.difference(&earlier.edits).filter(|it| it.1.is_some()).map(|it| *it.0)
    }

    pub(crate) fn placement(&self, plant: PlantId) -> Option<PlantPlacement> {
        *self.edits.get(&plant)?
    }

    /// `None` if it has none, and `Some(None)` if the plant was deleted.
    pub(crate) fn edit_of(&self, plant: PlantId) -> Option<Option<PlantPlacement>> {
        self.edits.get(&plant).copied()
    }

    /// Undoes [`edit_of`](Self::edit_of).
    pub(crate) fn set_edit(&mut self, plant: PlantId, edit: Option<Option<PlantPlacement>>) {
        match edit {
            Some(edit) => self.put(plant, edit),
            None => _ = self.edits.remove(&plant),
        }
    }

    /// The plants whose edits differ from those of `earlier`. Some come twice.
    pub(crate) fn differences<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = PlantId> + 'a {
        self.edits
            .difference(&earlier.edits)
            .chain(earlier.edits.difference(&self.edits))
            .map(|it| *it.0)
    }

    /// Gives a plant's edit to the same plant under another id.
    pub(crate) fn rename(&mut self, from: PlantId, to: PlantId) {
        if let Some(edit) = self.edits.remove(&from) {
            self.put(to, edit);
        }
    }

    pub(crate) fn has(&self, plant: PlantId) -> bool {
        self.edits.get(&plant).is_some()
    }

    pub(crate) fn of_species(
        &self,
        species: SpeciesId,
    ) -> impl Iterator<Item = (&PlantId, &Option<PlantPlacement>)> {
        self.edits.range(PlantId::all(species))
    }

    pub(crate) fn prepare_to_save(&mut self, has_models: bool, is_in_game: bool) {
        self.is_listed |= has_models;
        self.is_in_game = is_in_game;
    }

    pub(crate) fn problem(&self) -> Option<String> {
        let (first, count) = (&self.strays.first()?.name, self.strays.len());
        Some(format!(
            "{count} lines of its single plants, from \"{first}\" on, are damaged, repeated or from \
             a newer fyrox-grass. They are kept, and saved unchanged."
        ))
    }

    pub(super) fn insert(
        &mut self,
        plant: PlantId,
        edit: Option<PlantPlacement>,
    ) -> Result<(), GrassError> {
        if self.edits.len() >= Self::MAX && !self.has(plant) {
            return Err(GrassError::new(format!(
                "A field holds at most {} single plants and deletions.",
                Self::MAX
            )));
        }
        self.put(plant, edit);
        Ok(())
    }

    fn put(&mut self, plant: PlantId, edit: Option<PlantPlacement>) {
        self.edits.insert(plant, edit);
        let reach =
            edit.map_or(0.0, |it| if it.facet > 0 { f32::INFINITY } else { it.position.amax() });
        self.reach = self.reach.max(reach);
        if let Some(key) = plant.row_key() {
            if let Some(link) = self.running_rows.iter().find(|it| it.key == key) {
                self.keep_row(*link);
            }
        }
    }
}

impl PartialEq for PlantEdits {
    fn eq(&self, other: &Self) -> bool {
        self.edits == other.edits && self.rows == other.rows && self.strays == other.strays
    }
}

impl fmt::Debug for PlantEdits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let placed = self.edits.iter().filter(|it| it.1.is_some()).count();
        write!(f, "{placed} placed, {} deleted", self.edits.len() - placed)
    }
}
