//! Parts that are found by their place or their node, and replaced a few at a time.

use super::part::{GroundPart, PartId};
use crate::{math::Rect, spatial::AreaIndex};
use fyrox::{core::pool::Handle, fxhash::FxHashSet, scene::node::Node};
use std::collections::BTreeMap;

/// So many parts, or a sixteenth of all, are quicker to take out singly than by indexing the rest again.
const FEW: usize = 4;

pub(super) trait Placed {
    fn id(&self) -> PartId;
    fn area(&self) -> Rect;
}

impl Placed for GroundPart {
    fn id(&self) -> PartId {
        self.id
    }

    fn area(&self) -> Rect {
        self.area()
    }
}

/// The parts that some nodes of a list now have.
pub(super) struct Reading {
    /// Those that were read, with those that have left the list. `None` for the whole list.
    pub nodes: Option<Vec<Handle<Node>>>,
    pub parts: Vec<GroundPart>,
}

impl Reading {
    pub fn of_nothing() -> Self {
        Self { nodes: Some(Vec::new()), parts: Vec::new() }
    }
}

pub(super) struct PartSet<T> {
    /// In no set order. Their ids and areas must stay as they are.
    pub all: Vec<T>,
    numbers: BTreeMap<PartId, u32>,
    index: AreaIndex,
}

impl<T> Default for PartSet<T> {
    fn default() -> Self {
        Self { all: Vec::new(), numbers: BTreeMap::new(), index: AreaIndex::default() }
    }
}

impl<T: Placed> PartSet<T> {
    /// None may have the id of one that it holds.
    pub fn extend(&mut self, new: Vec<T>) {
        let numbers = new.iter().map(T::id).zip(self.all.len() as u32..);
        self.index.extend(new.iter().map(T::area));
        if self.all.is_empty() {
            self.numbers = numbers.collect();
            self.all = new;
            self.all.shrink_to_fit();
            return;
        }
        self.numbers.extend(numbers);
        if self.all.len() + new.len() > self.all.capacity() {
            // One more prop should not double the memory of a level's.
            self.all.reserve_exact(new.len() + self.all.len() / 8);
        }
        self.all.extend(new);
    }

    fn remove(&mut self, id: PartId) -> Option<T> {
        let number = self.numbers.remove(&id)? as usize;
        self.index.swap_remove(number, self.all[number].area(), self.all.last()?.area());
        let removed = self.all.swap_remove(number);
        self.numbers.extend(self.all.get(number).map(|last| (last.id(), number as u32)));
        Some(removed)
    }

    /// Takes out those that a reading replaces.
    pub fn take(&mut self, reading: &Reading) -> Vec<T> {
        let Some(nodes) = &reading.nodes else { return std::mem::take(self).all };
        let of_node = |node: &Handle<Node>| self.numbers.range((*node, 0)..=(*node, usize::MAX));
        self.take_these(nodes.iter().flat_map(of_node).map(|it| *it.0).collect())
    }

    /// Takes out those with these ids.
    pub fn take_these(&mut self, ids: FxHashSet<PartId>) -> Vec<T> {
        if ids.len() <= FEW.max(self.all.len() / 16) {
            return ids.into_iter().filter_map(|id| self.remove(id)).collect();
        }
        let all = std::mem::take(self).all;
        let (taken, kept) = all.into_iter().partition(|it| ids.contains(&it.id()));
        self.extend(kept);
        taken
    }

    /// Visits those that overlap an area, in no set order.
    #[inline]
    pub fn visit<'a>(&'a self, area: Rect, mut visit: impl FnMut(&'a T)) {
        self.index.visit(area, |number| visit(&self.all[number]));
    }

    pub fn bytes(&self) -> usize {
        self.all.capacity() * size_of::<T>()
            + self.numbers.len() * size_of::<(PartId, u32)>()
            + self.index.bytes()
    }
}
