//! Finds the fields of a state in a level that may have been patched since.

use super::{label::Label, stored::Header};
use crate::settings::{FieldKey, SpeciesId};
use std::collections::{BTreeMap, BTreeSet};

/// Past this many pairs of fields that are in doubt, only keys count.
const MAX_PAIRS: usize = 1 << 20;

pub(super) struct KnownField {
    pub label: Label,
    pub species: BTreeSet<SpeciesId>,
}

impl KnownField {
    pub fn of(key: FieldKey, header: &Header) -> Self {
        Self {
            label: Label { key, ..header.label.clone() },
            species: header.paces.iter().map(|it| it.0).collect(),
        }
    }

    /// The Jaccard index of their species.
    fn likeness(&self, other: &Self) -> f32 {
        let shared = self.species.intersection(&other.species).count();
        shared as f32 / (self.species.len() + other.species.len() - shared).max(1) as f32
    }

    /// The higher, the surer that the two are one; `None` if they are not.
    fn score(&self, other: &Self, may_be_renamed: bool) -> Option<f32> {
        let (a, b, likeness) = (&self.label, &other.label, self.likeness(other));
        let (has_name, has_place) = (a.name == b.name, a.frame.is_like(&b.frame));
        let is_alike = a.seed == b.seed && likeness >= 0.5;
        // Tiles of a world have one name, but never overlap.
        let is_moved = has_name && (a.frame.origin - b.frame.origin).amax() < a.span.min(b.span);
        let is_renamed = has_place && a.span == b.span && may_be_renamed;
        let rank = match a.key == b.key || has_name && has_place {
            true => 2.0,
            false => Some(0.0).filter(|_| is_alike && (is_moved || is_renamed))?,
        };
        let ties = 0.5 * f32::from(a.seed == b.seed)
            + 0.01 * f32::from(a.span == b.span)
            + 0.001 * f32::from(a.key == b.key);
        Some(rank + likeness + ties)
    }
}

/// The key in the level for each key of a state. Where the state lists all fields that ran, one whose name is
/// gone may be another that it does not list.
pub(super) fn match_fields(
    saved: &[KnownField],
    present: &[KnownField],
    lists_all: bool,
) -> BTreeMap<FieldKey, FieldKey> {
    let mut free: BTreeMap<_, _> = present.iter().map(|it| (it.label.key, it)).collect();
    let (taken, mut keys, mut doubtful) =
        (BTreeSet::from_iter(free.keys().copied()), BTreeMap::new(), Vec::new());
    for own in saved {
        let (Label { key, seed, span, is_2d, .. }, other) = (&own.label, free.get(&own.label.key));
        if *is_2d
            || other.is_some_and(|it| {
                (it.label.seed, it.label.span) == (*seed, *span) && it.species == own.species
            })
        {
            free.remove(key);
            keys.insert(*key, *key);
        } else {
            doubtful.push(own);
        }
    }
    let (is_searched, mut pairs) = (doubtful.len() * free.len() <= MAX_PAIRS, Vec::new());
    for own in &doubtful {
        let others =
            if is_searched { free.range(..) } else { free.range(own.label.key..=own.label.key) };
        pairs.extend(
            others.filter_map(|(key, it)| Some((own.score(it, lists_all)?, own.label.key, *key))),
        );
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (_, own, other) in pairs {
        if !keys.contains_key(&own) && free.remove(&other).is_some() {
            keys.insert(own, other);
        }
    }
    for key in doubtful.iter().map(|it| it.label.key) {
        keys.entry(key).or_insert(if taken.contains(&key) { key.next() } else { key });
    }
    keys
}
