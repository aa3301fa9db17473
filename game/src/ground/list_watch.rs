//! Notices changes to the nodes of a list. Those of a long one take turns, unless they are moving.

use super::{
    color::ColorCache,
    node_list::NodeList,
    versions::{content_of, layout_of},
};
use crate::watch::{NODES_A_TURN, WAKEFUL_UPDATES};
use fyrox::{
    core::pool::Handle,
    fxhash::{hash64, FxHashMap},
    scene::{graph::NodePool, node::Node},
};
use std::collections::VecDeque;

/// A field that has missed more moves of nodes than this reads the whole list again.
const MOST_MOVES: usize = 1024;

struct Watched {
    node: Handle<Node>,
    /// Hashes of what decides which nodes count, and of what this one adds if it does.
    layout: u64,
    content: Option<u64>,
    awake_until: u64,
}

#[derive(Default)]
pub(super) struct ListWatch {
    /// Changes whenever the list's parts may have. It costs far less than reading them.
    pub signature: u64,
    /// The latest changes since a node came or went: the signature before each, and its nodes.
    moves: VecDeque<(u64, Vec<Handle<Node>>)>,
    /// Whether it last looked at every node.
    pub is_whole: bool,
    /// Those that count, and then those that were passed over.
    nodes: Vec<Watched>,
    /// The places of those that have changed lately, and of the next in turn.
    awake: Vec<usize>,
    turn: usize,
    update: u64,
}

impl ListWatch {
    pub fn update(
        &mut self,
        list: NodeList,
        nodes: &NodePool,
        colors: &mut ColorCache,
        takes_turns: bool,
    ) {
        self.update += 1;
        let turn = match takes_turns {
            true => self.turn..(self.turn + NODES_A_TURN).min(self.nodes.len()),
            false => 0..self.nodes.len(),
        };
        self.is_whole = turn.len() == self.nodes.len();
        self.turn = if turn.end < self.nodes.len() { turn.end } else { 0 };
        let (earlier, mut moved) = (self.signature, Vec::new());
        self.awake.retain(|at| self.nodes[*at].awake_until > self.update);
        let awake: Vec<_> = self.awake.iter().copied().filter(|at| !turn.contains(at)).collect();
        let is_laid_out = turn.chain(awake).all(|at| {
            let known = &mut self.nodes[at];
            let node = nodes.try_borrow(known.node).ok();
            if let Some((old, node)) = known.content.as_mut().zip(node) {
                let new = hash64(&(at, content_of(node, list.is_ground, colors)));
                if new != *old {
                    self.signature ^= new ^ std::mem::replace(old, new);
                    self.awake.extend((known.awake_until <= self.update).then_some(at));
                    known.awake_until = self.update + WAKEFUL_UPDATES;
                    moved.push(known.node);
                }
            }
            known.layout == layout_of(node, list.is_ground)
        });
        if !is_laid_out || self.nodes.is_empty() {
            self.moves.clear();
            self.walk(list, nodes, colors);
        } else if !moved.is_empty() {
            let mut count = 0;
            let is_too_old = |it: &(u64, Vec<_>)| {
                count += it.1.len();
                count > MOST_MOVES
            };
            let first = self.moves.iter().rposition(is_too_old).map_or(0, |it| it + 1);
            self.moves.drain(..first);
            self.moves.push_back((earlier, moved));
        }
    }

    /// The nodes that have changed since it had a signature, if that is known and none has come or gone.
    pub fn moved_since(&self, was: impl Fn(u64) -> bool) -> Option<Vec<Handle<Node>>> {
        let first = self.moves.iter().rposition(|it| was(it.0))?;
        let mut nodes: Vec<_> = self.moves.range(first..).flat_map(|it| it.1.clone()).collect();
        nodes.sort_unstable();
        nodes.dedup();
        Some(nodes)
    }

    fn walk(&mut self, list: NodeList, nodes: &NodePool, colors: &mut ColorCache) {
        let awake = self.awake.iter().map(|at| &self.nodes[*at]);
        let awake: FxHashMap<_, _> = awake.map(|it| (it.node, it.awake_until)).collect();
        let (mut counted, mut passed) = (Vec::new(), Vec::new());
        let find = |handle| nodes.try_borrow(handle).ok();
        list.walk(&find, |handle, node| {
            let hash = |node| hash64(&(counted.len(), content_of(node, list.is_ground, colors)));
            let watched = Watched {
                node: handle,
                layout: layout_of(find(handle), list.is_ground),
                content: node.map(hash),
                awake_until: awake.get(&handle).copied().unwrap_or(0),
            };
            if node.is_some() { &mut counted } else { &mut passed }.push(watched);
        });
        self.signature = counted.iter().filter_map(|it| it.content).fold(0, |all, it| all ^ it);
        self.awake = (0..counted.len()).filter(|at| counted[*at].awake_until > 0).collect();
        counted.append(&mut passed);
        (self.nodes, self.turn, self.is_whole) = (counted, 0, true);
    }

    pub fn bytes(&self) -> usize {
        self.nodes.capacity() * size_of::<Watched>()
    }
}
