//! What has happened in play to single model plants. It is kept by their ids, so it stays with each
//! plant wherever that goes, and reaches no other.

use crate::settings::{PlantId, RowLink, SpeciesId};
use fyrox_grass_core::{facet::FacetId, math::Vec2, rect::Rect};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

/// A reader that has missed more changes than this takes all plants to have changed.
const MAX_CHANGES: usize = 256;

/// Past this many rows that are not there, those in which nothing has happened are forgotten.
const MAX_ABSENT_ROWS: usize = 1024;

/// What a live prefab does in a plant's place.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Takeover {
    pub hides: bool,
    pub has_collider: bool,
}

#[derive(Clone, Default)]
pub(crate) struct PlantStates {
    /// Not saved.
    takeovers: BTreeMap<PlantId, Takeover>,
    /// When each plant was removed, and when each was last cut.
    pub removed: BTreeMap<PlantId, f64>,
    pub cut: BTreeMap<PlantId, f64>,
    /// For plants on sculpted ground: what their slope and altitude allowed before.
    pub pre_sculpt_factors: BTreeMap<PlantId, f32>,
    /// The rows that have been there, by their keys, so that one which is unloaded comes back with its past.
    pub(super) rows: BTreeMap<u32, RowLink>,
    /// Rises whenever a plant is removed, restored or cut.
    pub revision: u64,
    /// Rises whenever a plant is removed or restored.
    pub removals: u64,
    /// The species and the roots of the last changes, the newest first.
    changes: VecDeque<(SpeciesId, Option<Vec2>)>,
}

/// Moves the plants of one facet to a new map, and copies those that may stand on any.
fn split_off<T: Copy>(all: &mut BTreeMap<PlantId, T>, facet: FacetId) -> BTreeMap<PlantId, T> {
    let own = all.iter().filter(|it| it.0.facet().is_none_or(|it| it == facet));
    let own = own.map(|(id, value)| (*id, *value)).collect();
    all.retain(|id, _| id.facet() != Some(facet));
    own
}

impl PlantStates {
    pub fn is_empty(&self) -> bool {
        self.removed.is_empty()
            && self.cut.is_empty()
            && self.pre_sculpt_factors.is_empty()
            && self.rows.is_empty()
            && self.takeovers.is_empty()
    }

    #[inline]
    pub fn takeover(&self, plant: PlantId) -> Takeover {
        self.takeovers.get(&plant).copied().unwrap_or_default()
    }

    pub fn set_takeover(&mut self, plant: PlantId, root: Option<Vec2>, takeover: Takeover) {
        if self.takeover(plant) != takeover {
            self.takeovers.remove(&plant);
            self.takeovers.extend(Some((plant, takeover)).filter(|it| it.1 != Takeover::default()));
            self.note(plant, root);
        }
    }

    /// For a field that starts to run again.
    pub fn end_takeovers(&mut self) {
        self.takeovers.clear();
    }

    #[inline]
    pub fn is_removed(&self, plant: PlantId) -> bool {
        self.removed.contains_key(&plant)
    }

    /// `root` is where it stands, if that is known.
    pub fn remove(&mut self, plant: PlantId, root: Option<Vec2>, now: f64) {
        self.removed.entry(plant).or_insert(now);
        self.removals += 1;
        self.note(plant, root);
    }

    /// Returns whether it had been removed.
    pub fn restore(&mut self, plant: PlantId, root: Option<Vec2>) -> bool {
        let was_removed = self.removed.remove(&plant).is_some();
        if was_removed {
            self.removals += 1;
            self.note(plant, root);
        }
        was_removed
    }

    pub fn set_cut(&mut self, plant: PlantId, root: Vec2, now: f64) {
        self.cut.insert(plant, now);
        self.note(plant, Some(root));
    }

    /// Forgets the past of the plants of a species that `is_gone` picks, so that new ones are whole.
    pub fn forget(&mut self, species: SpeciesId, mut is_gone: impl FnMut(PlantId) -> bool) {
        let all = PlantId::all(species);
        let known = self.removed.range(all.clone()).chain(self.cut.range(all)).map(|it| *it.0);
        for plant in known.filter(|it| is_gone(*it)).collect::<Vec<_>>() {
            self.cut.remove(&plant);
            self.removed.remove(&plant);
            self.removals += 1;
            self.note(plant, None);
        }
    }

    /// `stored` are the links that the field's edits have, in order of their keys. They come first.
    pub fn known_rows(&self, stored: &[RowLink]) -> Vec<RowLink> {
        let others = self
            .rows
            .values()
            .filter(|row| stored.binary_search_by_key(&row.key, |it| it.key).is_err());
        stored.iter().chain(others).copied().collect()
    }

    /// The rows that have been there, and are not among `present`.
    pub fn absent_rows<'a>(&'a self, present: &'a [RowLink]) -> impl Iterator<Item = &'a RowLink> {
        let keys: BTreeSet<_> = present.iter().map(|it| it.key).collect();
        self.rows.values().filter(move |it| !keys.contains(&it.key))
    }

    pub fn note_rows(&mut self, present: &[RowLink]) {
        if self.rows.len() > present.len() + MAX_ABSENT_ROWS {
            let keys: BTreeSet<_> =
                self.removed.keys().chain(self.cut.keys()).filter_map(|it| it.row_key()).collect();
            self.rows.retain(|key, _| keys.contains(key));
        }
        self.rows.extend(present.iter().map(|it| (it.key, *it)));
    }

    /// Whether a plant of a species that is rooted in an area may have changed since a revision.
    pub fn is_changed_since(&self, revision: u64, species: SpeciesId, rect: Rect) -> bool {
        let missed =
            self.revision.checked_sub(revision).filter(|it| *it <= self.changes.len() as u64);
        let is_within = |(own, root): &(SpeciesId, Option<Vec2>)| {
            *own == species && root.is_none_or(|it| rect.contains(it))
        };
        missed.is_none_or(|missed| self.changes.iter().take(missed as usize).any(is_within))
    }

    fn note(&mut self, plant: PlantId, root: Option<Vec2>) {
        self.revision += 1;
        self.changes.truncate(MAX_CHANGES - 1);
        self.changes.push_front((plant.species, root));
    }

    pub(super) fn take_facet(&mut self, facet: FacetId) -> Self {
        Self {
            removed: split_off(&mut self.removed, facet),
            cut: split_off(&mut self.cut, facet),
            pre_sculpt_factors: split_off(&mut self.pre_sculpt_factors, facet),
            rows: self.rows.clone(),
            ..Default::default()
        }
    }

    pub(super) fn add_facet(&mut self, own: &Self) {
        self.removed.extend(&own.removed);
        self.pre_sculpt_factors.extend(&own.pre_sculpt_factors);
        self.rows.extend(&own.rows);
        for (plant, time) in &own.cut {
            self.cut.entry(*plant).and_modify(|it| *it = it.max(*time)).or_insert(*time);
        }
    }

    pub fn bytes(&self) -> usize {
        32 * (self.removed.len()
            + self.cut.len()
            + self.pre_sculpt_factors.len()
            + self.changes.capacity())
    }
}
