//! The rows of model plants that a field has had, so that one which is unloaded comes back with its past.

use super::plants::PlantStates;
use crate::settings::{PlantId, RowLink};
use std::collections::{BTreeMap, BTreeSet};

/// Past this many rows that are not there, those in which nothing has happened are forgotten.
const MAX_ABSENT_ROWS: usize = 1024;

impl PlantStates {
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

    /// Returns whether any is new.
    pub fn note_rows(&mut self, present: &[RowLink]) -> bool {
        if self.rows.len() > present.len() + MAX_ABSENT_ROWS {
            let keys: BTreeSet<_> = self.ids().into_iter().filter_map(|it| it.row_key()).collect();
            self.rows.retain(|key, _| keys.contains(key));
        }
        present.iter().filter(|it| self.rows.insert(it.key, **it).is_none()).count() > 0
    }

    /// Gives its rows the keys that another run of the game gave them. Returns whether any row has changed.
    pub(super) fn adopt_rows(&mut self, theirs: &[RowLink]) -> bool {
        let earlier = std::mem::take(&mut self.rows);
        let (mut own, mut theirs): (Vec<_>, _) =
            (earlier.values().copied().collect(), theirs.to_vec());
        let nodes: BTreeMap<_, _> = own
            .iter()
            .filter(|it| !it.instance.is_nil())
            .map(|it| (it.instance, it.node))
            .collect();
        theirs
            .iter_mut()
            .for_each(|it| it.node = nodes.get(&it.instance).copied().unwrap_or_default());
        RowLink::match_up(&mut own, &theirs);
        self.rows = theirs.iter().chain(&own).map(|it| (it.key, *it)).collect();

        let keys: BTreeMap<_, _> = earlier
            .keys()
            .zip(&own)
            .filter(|(old, it)| **old != it.key)
            .map(|(old, it)| (*old, it.key))
            .collect();
        let renamed = |id: PlantId| {
            Some((id, PlantId::in_row(id.species, *keys.get(&id.row_key()?)?, id.number as u32)))
        };
        let ids = if keys.is_empty() { Vec::new() } else { self.ids() };
        let records: Vec<_> = ids
            .into_iter()
            .filter_map(renamed)
            .map(|(old, new)| (old, new, self.record(old)))
            .collect();
        records.iter().for_each(|it| self.set_record(it.0, Default::default()));
        records.into_iter().for_each(|it| self.set_record(it.1, it.2));
        self.rows != earlier
    }
}
