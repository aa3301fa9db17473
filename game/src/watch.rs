//! Chooses the nodes that an update looks at.
//!
//! Fyrox gives no notice of a change, and looking at a node costs a tenth of a microsecond or more.
//! So where a game has very many that are at rest, they take turns.

use fyrox::{
    core::pool::Handle,
    scene::{graph::NodePool, node::Node},
};
use strum::EnumCount;
use strum_macros::EnumCount;

/// An update looks at this many resting nodes of each role, and of each list. That takes about 0.2 ms.
pub(crate) const NODES_A_TURN: usize = 1024;
const FIELDS_A_TURN: usize = 128;

/// What has changed is likely to again, so it is looked at in each of this many updates.
pub(crate) const WAKEFUL_UPDATES: u64 = 60;

/// What a node was to the grass when it was last looked at. A script's role is for a node with no other.
#[derive(Clone, Copy, Default, PartialEq, EnumCount)]
pub(crate) enum Role {
    /// It is looked at in every update, as an actor or a light is.
    #[default]
    Busy,
    Plain,
    Field,
    Area,
    Foliage,
    Squishable,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// 0 where there is no node.
    generation: u32,
    /// The update that last looked at it, or that is asked to next.
    seen_in: u32,
    role: Role,
}

#[derive(Default)]
pub(crate) struct Watch {
    /// By the index of a handle.
    slots: Vec<Slot>,
    update: u32,
    /// For each role, the index at which the next turn starts.
    turns: [usize; Role::COUNT],
    skipped: [usize; Role::COUNT],
}

/// The nodes of one role that this update has not looked at. All that was known of them still holds.
#[derive(Clone, Copy)]
pub(crate) struct Skipped<'a> {
    pub count: usize,
    watch: &'a Watch,
}

impl Skipped<'_> {
    pub fn contains(&self, node: Handle<Node>) -> bool {
        let slot = self.watch.slots.get(node.index() as usize);
        slot.is_some_and(|it| it.generation == node.generation() && it.seen_in != self.watch.update)
    }
}

impl Watch {
    /// Has the next update look at a node.
    pub fn attend(&mut self, node: Handle<Node>) {
        if let Some(slot) = self.slots.get_mut(node.index() as usize) {
            slot.seen_in = self.update.wrapping_add(1);
        }
    }

    /// Starts an update. Lists the nodes that are new, busy, attended or in turn, or else all, in order.
    pub fn begin<'a>(&mut self, nodes: &'a NodePool, takes_turns: bool) -> Vec<(usize, &'a Node)> {
        let capacity = nodes.get_capacity() as usize;
        let mut due = Vec::with_capacity(capacity.saturating_sub(self.skipped.iter().sum()));
        self.slots.resize(capacity, Slot::default());
        (self.update, self.skipped) = (self.update.wrapping_add(1), Default::default());
        let (starts, mut left) = (std::mem::take(&mut self.turns), [NODES_A_TURN; Role::COUNT]);
        left[Role::Field as usize] = FIELDS_A_TURN;
        let mut next = 0;
        // This reads the pool's own list, and none of its nodes.
        for (handle, node) in nodes.pair_iter() {
            let index = handle.index() as usize;
            self.slots[std::mem::replace(&mut next, index + 1)..index].fill(Slot::default());
            let slot = &mut self.slots[index];
            let role = slot.role as usize;
            let is_resting = takes_turns
                && slot.role != Role::Busy
                && slot.generation == handle.generation()
                && slot.seen_in != self.update;
            if is_resting && (index < starts[role] || left[role] == 0) {
                self.skipped[role] += 1;
                if left[role] == 0 && self.turns[role] == 0 {
                    self.turns[role] = index;
                }
            } else {
                left[role] -= usize::from(is_resting);
                (slot.generation, slot.seen_in) = (handle.generation(), self.update);
                due.push((index, node));
            }
        }
        self.slots[next..].fill(Slot::default());
        due
    }

    /// Adds a node to this update. Returns whether it had been skipped.
    pub fn add(&mut self, node: Handle<Node>) -> bool {
        let was_skipped = self.skipped(Role::Busy).contains(node);
        if was_skipped {
            let slot = &mut self.slots[node.index() as usize];
            slot.seen_in = self.update;
            self.skipped[slot.role as usize] -= 1;
        }
        was_skipped
    }

    /// Each node that an update looks at is given its role.
    #[inline]
    pub fn set_role(&mut self, index: usize, role: Role) {
        self.slots[index].role = role;
    }

    /// Ends an update. A scene that is too small for turns keeps nothing.
    pub fn finish(&mut self) {
        if self.slots.len() <= FIELDS_A_TURN {
            self.slots = Vec::new();
        }
    }

    pub fn skipped(&self, role: Role) -> Skipped<'_> {
        Skipped { count: self.skipped[role as usize], watch: self }
    }

    pub fn bytes(&self) -> usize {
        self.slots.capacity() * size_of::<Slot>()
    }
}
