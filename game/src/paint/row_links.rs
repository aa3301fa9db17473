//! Gives each row of a field the key that its plants' ids are made from.

use super::plant_edits::PlantEdits;
use crate::settings::{PlantId, RowLink};
use fyrox::fxhash::{FxHashMap, FxHashSet};

/// An area within this many metres of where a lost one stood is that one, made again.
const SAME_PLACE: f32 = 0.01;

impl PlantEdits {
    /// Gives the rows that edits name their stored keys. The others keep their own, unless that is taken.
    pub(crate) fn assign_keys(&self, found: &mut [RowLink]) {
        let places: FxHashMap<_, _> = found.iter().map(|it| (it.node, it.index)).zip(0..).collect();
        let (mut keys, mut lost) = (vec![None; found.len()], Vec::new());
        for link in &self.rows {
            let is_same = |at: &&usize| {
                let instance = found[**at].instance;
                instance.is_nil() || link.instance.is_nil() || instance == link.instance
            };
            match places.get(&(link.node, link.index)).filter(is_same) {
                Some(at) => keys[*at] = Some(link.key),
                None => lost.push(link),
            }
        }
        for link in lost {
            let mut free = found.iter().zip(&mut keys).filter(|it| it.1.is_none());
            if let Some((_, key)) = free.find(|it| (it.0.centre - link.centre).norm() < SAME_PLACE)
            {
                *key = Some(link.key);
            }
        }
        let mut taken: FxHashSet<_> = self.rows.iter().map(|it| it.key).collect();
        for (row, key) in found.iter_mut().zip(keys) {
            while key.is_none() && !taken.insert(row.key) {
                row.key = (row.key + 1) % PlantId::ROW_KEYS;
            }
            row.key = key.unwrap_or(row.key);
        }
    }

    /// Takes note of the running field's rows, and keeps a link to each that has edits.
    pub(crate) fn follow_rows(&mut self, rows: &[RowLink]) {
        self.running_rows = rows.into();
        let species: Vec<_> = self.species().collect();
        for row in rows {
            if species.iter().any(|it| self.ids_in(PlantId::row(*it, row.key)).next().is_some()) {
                self.keep_row(*row);
            }
        }
    }

    pub(super) fn keep_row(&mut self, link: RowLink) {
        match self.rows.binary_search_by_key(&link.key, |it| it.key) {
            Ok(at) if (self.rows[at].node, self.rows[at].index) == (link.node, link.index) => (),
            Ok(at) => self.rows[at] = link,
            Err(at) => self.rows.insert(at, link),
        }
    }
}
