//! An ordered map whose copies share their leaves: a B+ tree of two levels, with copy-on-write. A copy is free,
//! and an edit or a diff costs only the leaves that differ.

use fxhash::FxHashSet;
use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

/// An edit copies one leaf and the list of all, so this suits maps of up to its square.
const MAX_LEAF: usize = 512;

type Leaf<K, V> = Arc<BTreeMap<K, V>>;

#[derive(Clone)]
pub struct SharedMap<K, V> {
    /// Each with the least key that it may hold. The first holds all lower ones too.
    leaves: Arc<Vec<(K, Leaf<K, V>)>>,
    len: usize,
}

impl<K, V> Default for SharedMap<K, V> {
    fn default() -> Self {
        Self { leaves: Arc::default(), len: 0 }
    }
}

impl<K: Copy + Ord, V: Clone + PartialEq> SharedMap<K, V> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn leaf_of(&self, key: &K) -> usize {
        self.leaves.partition_point(|it| it.0 <= *key).saturating_sub(1)
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.leaves.get(self.leaf_of(key))?.1.get(key)
    }

    pub fn insert(&mut self, key: K, value: V) {
        let (at, leaves) = (self.leaf_of(&key), Arc::make_mut(&mut self.leaves));
        if leaves.is_empty() {
            leaves.push((key, Leaf::default()));
        }
        leaves[at].0 = leaves[at].0.min(key);
        let leaf = Arc::make_mut(&mut leaves[at].1);
        self.len += usize::from(leaf.insert(key, value).is_none());
        if let Some(&middle) =
            (leaf.len() > MAX_LEAF).then(|| leaf.keys().nth(MAX_LEAF / 2)).flatten()
        {
            let upper = leaf.split_off(&middle);
            leaves.insert(at + 1, (middle, upper.into()));
        }
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.get(key)?;
        let (at, leaves) = (self.leaf_of(key), Arc::make_mut(&mut self.leaves));
        let value = Arc::make_mut(&mut leaves[at].1).remove(key);
        if leaves[at].1.is_empty() {
            leaves.remove(at);
        }
        self.len -= 1;
        value
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        self.leaves.iter().flat_map(|it| it.1.iter())
    }

    pub fn range(&self, keys: RangeInclusive<K>) -> impl Iterator<Item = (&K, &V)> {
        let (first, last) = (self.leaf_of(keys.start()), *keys.end());
        self.leaves[first..]
            .iter()
            .take_while(move |it| it.0 <= last)
            .flat_map(move |it| it.1.range(keys.clone()))
    }

    /// Its entries that `other` lacks, or has with another value.
    pub fn difference<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a K, &'a V)> {
        let leaves = |it: &'a Self| {
            if Arc::ptr_eq(&self.leaves, &other.leaves) {
                &[]
            } else {
                &it.leaves[..]
            }
        };
        let shared: FxHashSet<_> =
            leaves(other).iter().map(|it| Arc::as_ptr(&it.1).addr()).collect();
        let own =
            leaves(self).iter().filter(move |it| !shared.contains(&Arc::as_ptr(&it.1).addr()));
        own.flat_map(|it| it.1.iter()).filter(|(key, value)| other.get(key) != Some(value))
    }
}

impl<K: Copy + Ord, V: Clone + PartialEq> PartialEq for SharedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.difference(other).next().is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, SeedableRng};

    #[test]
    fn it_agrees_with_a_plain_map_and_its_copies_stay_as_they_were() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(3);
        let (mut map, mut plain) = (SharedMap::default(), BTreeMap::new());
        for round in 0..40 {
            let (earlier, was) = (map.clone(), plain.clone());
            for _ in 0..random.gen_range(0..2000) {
                let key: u32 = random.gen_range(0..4000);
                if round % 20 < 8 {
                    map.insert(key, round);
                    plain.insert(key, round);
                } else {
                    assert_eq!(map.remove(&key), plain.remove(&key));
                }
            }
            let keys = random.gen_range(0..2000)..=random.gen_range(2000..5000);
            assert!(map.range(keys.clone()).eq(plain.range(keys)) && earlier.iter().eq(&was));
            assert!(map
                .difference(&earlier)
                .eq(plain.iter().filter(|(key, value)| was.get(key) != Some(value))));
            assert_eq!((map.len(), map == earlier), (plain.len(), plain == was));
        }
    }
}
