//! A map of the things that are present in each frame.

struct Entry<K, V> {
    key: K,
    round: u32,
    value: V,
}

/// Every frame calls each key that is present, once or several times running, and then finishes. Keys
/// that come in rising order, as a graph's nodes do, are found without a hash or a search.
pub(crate) struct Roster<K, V> {
    /// In order of their keys.
    entries: Vec<Entry<K, V>>,
    added: Vec<Entry<K, V>>,
    next: usize,
    called: usize,
    round: u32,
}

impl<K, V> Default for Roster<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), added: Vec::new(), next: 0, called: 0, round: 0 }
    }
}

impl<K: Ord, V> Roster<K, V> {
    /// Of the last round that finished.
    pub fn get(&self, key: &K) -> Option<&V> {
        Some(&self.entries[self.position(key).ok()?].value)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let at = self.position(key).ok()?;
        Some(&mut self.entries[at].value)
    }

    /// Says that `key` is present in this round.
    #[inline]
    pub fn call(&mut self, key: K, new: impl FnOnce() -> V) -> &mut V {
        match self.position(&key) {
            Ok(at) => {
                let entry = &mut self.entries[at];
                self.called += usize::from(entry.round != self.round);
                (self.next, entry.round) = (at + 1, self.round);
                &mut entry.value
            }
            Err(at) => {
                self.next = at;
                if self.added.last().is_none_or(|it| it.key != key) {
                    self.added.push(Entry { key, round: self.round, value: new() });
                }
                let last = self.added.len() - 1;
                &mut self.added[last].value
            }
        }
    }

    /// The one that is likely to be called after this many more.
    pub fn upcoming(&self, calls: usize) -> Option<&V> {
        self.entries.get(self.next + calls).map(|entry| &entry.value)
    }

    /// Ends the round, and drops what was not called in it.
    pub fn finish(&mut self, gone: impl FnMut(&mut V)) {
        self.finish_sparing(0, |_| false, gone);
    }

    /// The same, but for exactly this many that were not called.
    pub fn finish_sparing(
        &mut self,
        spared: usize,
        is_spared: impl Fn(&K) -> bool,
        mut gone: impl FnMut(&mut V),
    ) {
        if self.called + spared < self.entries.len() {
            self.entries.retain_mut(|entry| {
                let stays = entry.round == self.round || is_spared(&entry.key);
                if !stays {
                    gone(&mut entry.value);
                }
                stays
            });
            if self.entries.capacity() > 4 * self.entries.len() {
                self.entries.shrink_to_fit();
            }
        }
        if !self.added.is_empty() {
            self.entries.extend(std::mem::take(&mut self.added));
            // The stable sort merges two runs in one pass.
            self.entries.sort_by(|a, b| a.key.cmp(&b.key));
        }
        (self.next, self.called, self.round) = (0, 0, self.round.wrapping_add(1));
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// In order of their keys.
    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.entries.iter().map(|entry| &entry.value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.entries.iter().map(|entry| (&entry.key, &entry.value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.entries.iter_mut().map(|entry| &mut entry.value)
    }

    /// Without what the values own.
    pub fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry<K, V>>()
    }

    #[inline]
    fn position(&self, key: &K) -> Result<usize, usize> {
        let next = self.entries.get(self.next);
        if next.is_some_and(|next| next.key == *key) {
            return Ok(self.next);
        }
        let is_past_last = self.next == 0 || self.entries[self.next - 1].key < *key;
        if is_past_last && next.is_none_or(|next| *key < next.key) {
            return Err(self.next);
        }
        self.entries.binary_search_by(|entry| entry.key.cmp(key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{seq::SliceRandom, Rng, SeedableRng};
    use std::collections::BTreeMap;

    #[test]
    fn it_keeps_what_is_called_in_any_order_and_gives_up_the_rest() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let (mut roster, mut born) = (Roster::default(), BTreeMap::new());
        for round in 0..200 {
            let mut keys: Vec<usize> = (0..30).filter(|_| random.gen_bool(0.8)).collect();
            if round % 3 == 0 {
                keys.shuffle(&mut random);
            }
            for key in keys.iter().flat_map(|it| std::iter::repeat_n(it, 1 + it % 2)) {
                assert_eq!(
                    roster.call(*key, || (*key, round)).1,
                    *born.entry(*key).or_insert(round)
                );
            }
            roster.finish(|(key, _)| assert!(!keys.contains(key) && born.remove(key).is_some()));
            assert!(roster.values().copied().eq(born.clone()));
        }
    }
}
