//! A map of what is present in each frame, kept by mark and sweep.

use fxhash::FxBuildHasher;
use indexmap::IndexMap;
use std::hash::Hash;

/// Each frame touches the keys that are present, and then sweeps the rest away. Keys that come in the
/// same order as in the last frame are found without hashing.
#[derive(Clone)]
pub struct FrameMap<K, V> {
    /// Each value is paired with the last frame that touched it.
    entries: IndexMap<K, (u32, V), FxBuildHasher>,
    frame: u32,
    /// The index of the key that is likely to come next.
    cursor: usize,
    touched: usize,
}

impl<K, V> Default for FrameMap<K, V> {
    fn default() -> Self {
        Self { entries: IndexMap::default(), frame: 0, cursor: 0, touched: 0 }
    }
}

impl<K: Hash + Eq, V> FrameMap<K, V> {
    pub fn get(&self, key: &K) -> Option<&V> {
        self.entries.get(key).map(|it| &it.1)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.entries.get_mut(key).map(|it| &mut it.1)
    }

    /// Marks `key` as present in this frame.
    #[inline]
    pub fn touch(&mut self, key: K, new: impl FnOnce() -> V) -> &mut V {
        let index = match self.entries.get_index(self.cursor) {
            Some((expected, _)) if *expected == key => Some(self.cursor),
            _ => self.entries.get_index_of(&key),
        };
        let Some(index) = index else {
            self.touched += 1;
            return &mut self.entries.entry(key).or_insert((self.frame, new())).1;
        };
        let (frame, value) = &mut self.entries[index];
        self.touched += usize::from(*frame != self.frame);
        *frame = self.frame;
        self.cursor = index + 1;
        value
    }

    /// Ends the frame. Each entry that it has not touched is handed to `removed`, and dropped.
    pub fn sweep(&mut self, mut removed: impl FnMut(&K, &mut V)) {
        if self.touched < self.entries.len() {
            self.entries.retain(|key, (frame, value)| {
                if *frame != self.frame {
                    removed(key, value);
                }
                *frame == self.frame
            });
            if self.entries.capacity() > 4 * self.entries.len() {
                self.entries.shrink_to_fit();
            }
        }
        (self.cursor, self.touched) = (0, 0);
        self.frame = self.frame.wrapping_add(1);
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Iterates in insertion order.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.entries.iter().map(|(key, it)| (key, &it.1))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.entries.iter_mut().map(|(key, it)| (key, &mut it.1))
    }

    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.entries.values().map(|it| &it.1)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.entries.values_mut().map(|it| &mut it.1)
    }

    /// Excludes the values' heap memory.
    pub fn bytes(&self) -> usize {
        // The map keeps a hash and an index for each entry.
        self.entries.capacity() * size_of::<(K, (u32, V), [usize; 2])>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{seq::SliceRandom, Rng, SeedableRng};
    use std::collections::BTreeMap;

    #[test]
    fn it_keeps_what_is_touched_in_any_order_and_gives_up_the_rest() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        let (mut map, mut born) = (FrameMap::default(), BTreeMap::new());
        for frame in 0..200 {
            let mut keys: Vec<usize> = (0..30).filter(|_| random.gen_bool(0.8)).collect();
            if frame % 3 == 0 {
                keys.shuffle(&mut random);
            }
            for key in keys.iter().flat_map(|it| std::iter::repeat_n(it, 1 + it % 2)) {
                assert_eq!(*map.touch(*key, || frame), *born.entry(*key).or_insert(frame));
            }
            map.sweep(|key, _| assert!(!keys.contains(key) && born.remove(key).is_some()));
            assert!(map.iter().collect::<BTreeMap<_, _>>().into_iter().eq(&born));
        }
    }
}
