//! Checks a script only after it has changed.

use crate::{
    prefetch::{prefetch, AHEAD},
    roster::Roster,
    settings::{Checked, Scripted},
    watch::Skipped,
};
use fyrox::{core::pool::Handle, scene::node::Node};

/// A script is compared with this many of those last checked, in search of an equal one.
const LATEST: usize = 8;

/// A script as one frame finds it.
pub(super) struct Found<'a, S> {
    pub node: &'a Node,
    pub handle: Handle<Node>,
    /// Its place among its node's scripts of this type.
    pub index: usize,
    pub script: &'a S,
    /// Whatever else its settings depend on.
    pub extra: usize,
}

struct Known<S, T> {
    /// As the script had it, to notice edits, with its extra.
    given: (S, usize),
    checked: Checked<T>,
    users: usize,
}

/// Equal scripts, as a prefab makes, share one copy, which then stays in the processor's cache.
pub(super) struct ScriptCache<S, T> {
    /// For a node's index and generation, and a place among its scripts of this type, a slot.
    scripts: Roster<(u32, u32, usize), Option<usize>>,
    slots: Vec<Option<Box<Known<S, T>>>>,
    free: Vec<usize>,
    /// Those of the scripts that this frame found.
    found: Vec<usize>,
    /// The slots that were filled in this frame.
    latest: Vec<usize>,
    revisions: u64,
}

impl<S, T> Default for ScriptCache<S, T> {
    fn default() -> Self {
        Self {
            scripts: Roster::default(),
            slots: Vec::new(),
            free: Vec::new(),
            found: Vec::new(),
            latest: Vec::new(),
            revisions: 0,
        }
    }
}

fn release<S, T>(
    slot: Option<usize>,
    slots: &mut [Option<Box<Known<S, T>>>],
    free: &mut Vec<usize>,
) {
    let Some(slot) = slot else { return };
    let is_last = |known: &mut Box<Known<S, T>>| {
        known.users -= 1;
        known.users == 0
    };
    free.extend(slots[slot].take_if(is_last).map(|_| slot));
}

impl<S: Clone + PartialEq, T> ScriptCache<S, T> {
    /// Takes the scripts that a frame found, in the order of their nodes, and forgets any others that
    /// were not skipped. `prefetch_owned` asks for what comparing one reads outside it.
    pub fn read(
        &mut self,
        found: &[Found<S>],
        skipped: Skipped,
        prefetch_owned: impl Fn(&S),
        check: impl Fn(&S, usize, &mut Vec<String>) -> T,
    ) {
        self.found.clear();
        self.found.shrink_to(2 * found.len());
        for (at, it) in found.iter().enumerate() {
            found.get(at + 2 * AHEAD).inspect(|later| prefetch(later.script));
            found.get(at + AHEAD).inspect(|later| prefetch_owned(later.script));
            let slot = self.note(it, &check);
            self.found.push(slot);
        }
        self.latest.clear();
        self.scripts.finish_sparing(
            skipped.count,
            |key| skipped.contains(Handle::new(key.0, key.1)),
            |slot| release(*slot, &mut self.slots, &mut self.free),
        );
        if self.scripts.is_empty() {
            (self.slots, self.free) = Default::default();
        }
    }

    /// The settings of those that were last read.
    pub fn checked<'a>(&'a self, found: &[Found<'a, S>]) -> Vec<Scripted<'a, T>> {
        let mut scripts = Vec::with_capacity(found.len());
        for (&Found { node, index, .. }, slot) in found.iter().zip(&self.found) {
            let known = self.slots[*slot].iter();
            scripts.extend(known.map(|it| Scripted { node, index, checked: &it.checked }));
        }
        scripts
    }

    /// With those that were skipped.
    pub fn all(&self) -> impl Iterator<Item = (Handle<Node>, &T)> + Clone {
        self.scripts.iter().filter_map(|(key, slot)| {
            Some((Handle::new(key.0, key.1), &self.slots[(*slot)?].as_ref()?.checked.settings))
        })
    }

    /// Differs after a script is added, edited or removed.
    pub fn revision(&self) -> (u64, usize) {
        (self.revisions, self.len())
    }

    /// Returns its slot.
    #[inline]
    fn note(
        &mut self,
        &Found { handle, index, script, extra, .. }: &Found<S>,
        check: impl Fn(&S, usize, &mut Vec<String>) -> T,
    ) -> usize {
        let Self { scripts, slots, free, latest, revisions, .. } = self;
        let is_same = |slot: &usize| {
            slots[*slot].as_ref().is_some_and(|it| it.given.1 == extra && it.given.0 == *script)
        };
        let own = scripts.call((handle.index(), handle.generation(), index), || None);
        if let Some(slot) = own.filter(is_same) {
            return slot;
        }
        let equal = latest.iter().rev().take(LATEST).copied().find(is_same);
        release(own.take(), slots, free);
        let slot = equal.unwrap_or_else(|| {
            *revisions += 1;
            let mut problems = Vec::new();
            let checked = Checked {
                settings: check(script, extra, &mut problems),
                problems,
                revision: *revisions,
            };
            let slot = free.pop().unwrap_or(slots.len());
            slots.resize_with(slots.len().max(slot + 1), || None);
            slots[slot] =
                Some(Box::new(Known { given: (script.clone(), extra), checked, users: 0 }));
            latest.push(slot);
            slot
        });
        slots[*own.insert(slot)].iter_mut().for_each(|known| known.users += 1);
        slot
    }

    pub fn len(&self) -> usize {
        self.scripts.len()
    }

    /// Without what the scripts own.
    pub fn bytes(&self) -> usize {
        self.scripts.bytes()
            + size_of_val(&*self.found)
            + size_of_val(&*self.slots)
            + (self.slots.len() - self.free.len()) * size_of::<Known<S, T>>()
    }
}
