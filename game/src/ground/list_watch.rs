//! Notices which nodes of a list change, come and go. Those of a long one take turns, unless they are moving.

use super::{
    color::ColorCache,
    node_list::NodeList,
    versions::{content_of, layout_of},
};
use crate::watch::{NODES_A_TURN, WAKEFUL_UPDATES};
use fyrox::{
    core::pool::Handle,
    fxhash::{hash64, FxBuildHasher},
    scene::{graph::NodePool, node::Node},
};
use indexmap::IndexMap;
use std::collections::VecDeque;

/// A field that has missed changes to more nodes than this reads the whole list again.
const MAX_CHANGES: usize = 1024;

#[derive(Clone, Default)]
struct Watched {
    /// Hashes of what decides which nodes count, and of what this one adds if it does.
    layout: u64,
    content: Option<u64>,
    awake_until: u64,
}

#[derive(Clone, Default)]
pub(super) struct ListWatch {
    /// Changes whenever the list's parts may have. It costs far less than reading them.
    pub signature: u64,
    /// A hash of the order of the nodes that count.
    pub order: u64,
    /// The latest changes: the signature before each, and its nodes.
    changes: VecDeque<(u64, Vec<Handle<Node>>)>,
    /// Whether it last looked at every node.
    pub is_whole: bool,
    /// Whether its nodes are those of its list, as far as it has seen.
    is_laid_out: bool,
    /// Those that count, and those that were passed over, in the order that they came.
    nodes: IndexMap<Handle<Node>, Watched, FxBuildHasher>,
    /// The places of those that have changed lately, and of the next in turn.
    awake: Vec<usize>,
    turn: usize,
    update: u64,
}

impl ListWatch {
    /// For a list that was made by editing its own.
    pub fn branch(&self) -> Self {
        Self { is_laid_out: false, ..self.clone() }
    }

    pub fn update(
        &mut self,
        list: NodeList,
        nodes: &NodePool,
        colors: &mut ColorCache,
        takes_turns: bool,
    ) {
        self.update += 1;
        let (earlier, mut changed) = (self.signature, Vec::new());
        let turn = match takes_turns {
            true => self.turn..(self.turn + NODES_A_TURN).min(self.nodes.len()),
            false => 0..self.nodes.len(),
        };
        self.is_whole = turn.len() == self.nodes.len();
        self.turn = if turn.end < self.nodes.len() { turn.end } else { 0 };
        self.awake.retain(|at| self.nodes[*at].awake_until > self.update);
        let awake: Vec<_> = self.awake.iter().copied().filter(|at| !turn.contains(at)).collect();
        for at in turn.chain(awake) {
            let Some((handle, known)) = self.nodes.get_index_mut(at) else { continue };
            let node = nodes.try_borrow(*handle).ok();
            let is_rearranged = known.layout != layout_of(node, list.is_ground);
            let mut is_moved = false;
            if let Some((old, node)) = known.content.as_mut().zip(node) {
                let new = content_of(node, list.is_ground, colors);
                is_moved = new != *old;
                self.signature ^= new ^ std::mem::replace(old, new);
            }
            if is_moved || is_rearranged {
                changed.extend(is_moved.then_some(*handle));
                self.is_laid_out &= !is_rearranged;
                self.awake.extend((known.awake_until <= self.update).then_some(at));
                known.awake_until = self.update + WAKEFUL_UPDATES;
            }
        }
        if !std::mem::replace(&mut self.is_laid_out, true) {
            let came_or_went = self.walk(list, nodes, colors);
            if came_or_went.len() > MAX_CHANGES {
                return self.changes.clear();
            }
            came_or_went.iter().for_each(|it| self.wake(*it));
            changed.extend(came_or_went);
        }
        if !changed.is_empty() {
            let mut count = 0;
            let is_too_old = |it: &(u64, Vec<_>)| {
                count += it.1.len();
                count > MAX_CHANGES
            };
            let first = self.changes.iter().rposition(is_too_old).map_or(0, |it| it + 1);
            self.changes.drain(..first);
            self.changes.push_back((earlier, changed));
        }
    }

    /// The nodes that have changed, come or gone since it had a signature, if that is known. They are sorted.
    pub fn changed_since(&self, signature: u64) -> Option<Vec<Handle<Node>>> {
        let first = self.changes.iter().rposition(|it| it.0 == signature)?;
        let mut nodes: Vec<_> = self.changes.range(first..).flat_map(|it| it.1.clone()).collect();
        nodes.sort_unstable();
        nodes.dedup();
        Some(nodes)
    }

    pub fn counts(&self, node: Handle<Node>) -> bool {
        self.nodes.get(&node).is_some_and(|it| it.content.is_some())
    }

    pub fn counted(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.nodes.iter().filter(|it| it.1.content.is_some()).map(|it| *it.0)
    }

    fn wake(&mut self, node: Handle<Node>) {
        if let Some((at, _, known)) = self.nodes.get_full_mut(&node) {
            self.awake.extend((known.awake_until <= self.update).then_some(at));
            known.awake_until = self.update + WAKEFUL_UPDATES;
        }
    }

    /// Follows the list's links, and returns the nodes that have come or gone. It reads no other's content.
    fn walk(
        &mut self,
        list: NodeList,
        nodes: &NodePool,
        colors: &mut ColorCache,
    ) -> Vec<Handle<Node>> {
        // For each place that the walk has come to, whether its node counts.
        let mut counts = vec![None; self.nodes.len()];
        let (mut came_or_went, mut next) = (Vec::new(), 0);
        let find = |handle| nodes.try_borrow(handle).ok();
        self.order = 0;
        list.walk(&find, |_, handle, node| {
            let at = match self.nodes.get_index(next) {
                Some((known, _)) if *known == handle => next,
                _ => self.nodes.get_index_of(&handle).unwrap_or_else(|| {
                    counts.push(None);
                    self.nodes.insert_full(handle, Watched::default()).0
                }),
            };
            let known = &mut self.nodes[at];
            known.layout = layout_of(node.or_else(|| find(handle)), list.is_ground);
            (counts[at], next) = (counts[at].max(Some(node.is_some())), at + 1);
            let Some(node) = node else { return };
            self.order = hash64(&(self.order, handle));
            if known.content.is_none() {
                self.signature ^= *known.content.insert(content_of(node, list.is_ground, colors));
                came_or_went.push(handle);
            }
        });

        self.turn -= counts[..self.turn].iter().filter(|it| it.is_none()).count();
        self.awake.clear();
        let (mut counts, mut at) = (counts.into_iter(), 0);
        self.nodes.retain(|handle, known| {
            let counts = counts.next().flatten();
            if let Some(content) = known.content.take_if(|_| counts != Some(true)) {
                self.signature ^= content;
                came_or_went.push(*handle);
            }
            self.awake.extend((counts.is_some() && known.awake_until > self.update).then_some(at));
            at += usize::from(counts.is_some());
            counts.is_some()
        });
        came_or_went
    }

    pub fn bytes(&self) -> usize {
        // The map keeps a hash and a place for each.
        self.nodes.capacity() * size_of::<(Handle<Node>, Watched, [u64; 2])>()
    }
}
