//! Checks a script only after it has changed.

use crate::{
    roster::Roster,
    settings::{Checked, Scripted},
};
use fyrox::scene::node::Node;

/// A script is compared with this many of those last checked, in search of an equal one.
const LATEST: usize = 8;

struct Known<S, T> {
    /// As the script had it, to notice edits, with the revision of what else it depends on.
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
    #[inline]
    pub fn note(
        &mut self,
        (node, index): (&Node, usize),
        script: &S,
        extra: usize,
        check: impl FnOnce(&S, &mut Vec<String>) -> T,
    ) {
        let Self { scripts, slots, free, latest, revisions } = self;
        let is_same = |slot: &usize| {
            slots[*slot].as_ref().is_some_and(|it| it.given.1 == extra && it.given.0 == *script)
        };
        let own = scripts.call((node.handle().index(), node.handle().generation(), index), || None);
        if own.as_ref().is_some_and(is_same) {
            return;
        }
        let equal = latest.iter().rev().take(LATEST).copied().find(is_same);
        release(own.take(), slots, free);
        let slot = equal.unwrap_or_else(|| {
            *revisions += 1;
            let mut problems = Vec::new();
            let checked =
                Checked { settings: check(script, &mut problems), problems, revision: *revisions };
            let slot = free.pop().unwrap_or(slots.len());
            slots.resize_with(slots.len().max(slot + 1), || None);
            slots[slot] =
                Some(Box::new(Known { given: (script.clone(), extra), checked, users: 0 }));
            latest.push(slot);
            slot
        });
        slots[*own.insert(slot)].iter_mut().for_each(|known| known.users += 1);
    }

    /// Forgets the scripts that were not noted since the last call. `noted` lists the rest in order.
    pub fn finish<'a>(&'a mut self, noted: Vec<(&'a Node, usize)>) -> Vec<Scripted<'a, T>> {
        self.latest.clear();
        self.scripts.finish(|slot| release(*slot, &mut self.slots, &mut self.free));
        if self.scripts.is_empty() {
            (self.slots, self.free) = Default::default();
        }
        let mut scripts = Vec::with_capacity(noted.len());
        for ((node, index), slot) in noted.into_iter().zip(self.scripts.values().flatten()) {
            scripts.extend(self.slots[*slot].iter().map(|it| Scripted {
                node,
                index,
                checked: &it.checked,
            }));
        }
        scripts
    }

    pub fn len(&self) -> usize {
        self.scripts.len()
    }

    /// Without what the scripts own.
    pub fn bytes(&self) -> usize {
        self.scripts.bytes()
            + size_of_val(&*self.slots)
            + (self.slots.len() - self.free.len()) * size_of::<Known<S, T>>()
    }
}
