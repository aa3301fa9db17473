//! Where the nodes of one role rest, so that an actor or a camera finds those that it comes near.

use crate::{
    math::Rect,
    spatial::AreaIndex,
    watch::{Skipped, WAKEFUL_UPDATES},
};
use fyrox::{core::pool::Handle, fxhash::FxHashMap, scene::node::Node};

/// The index is made again once one node in this many waits for a place in it.
const WAITING_SHARE: usize = 256;

#[derive(Default)]
struct Sleeper {
    /// Where it last rested.
    area: Option<Rect>,
    is_indexed: bool,
    awake_until: u64,
    reported_in: u64,
}

#[derive(Default)]
pub(crate) struct Sleepers {
    known: FxHashMap<Handle<Node>, Sleeper>,
    /// It may still hold nodes that have since moved, woken or gone.
    index: AreaIndex,
    indexed: Vec<(Handle<Node>, Rect)>,
    awake: Vec<Handle<Node>>,
    /// Those that would sleep if the index had them.
    waiting: Vec<Handle<Node>>,
    update: u64,
    reported: usize,
}

impl Sleepers {
    pub fn begin(&mut self) {
        self.update += 1;
        (self.awake, self.waiting) = (Vec::with_capacity(self.reported), Vec::new());
        self.reported = 0;
    }

    /// For each node that the update looks at: the area outside which nothing concerns it, if it is idle.
    pub fn report(&mut self, node: Handle<Node>, area: Option<Rect>) {
        let area = area.filter(|it| (it.max - it.min).sum().is_finite());
        let known = self.known.entry(node).or_insert(Sleeper { area, ..Default::default() });
        if area.is_none() || known.area != area {
            known.awake_until = self.update + WAKEFUL_UPDATES;
        }
        if area.is_some() && known.area != area {
            (known.area, known.is_indexed) = (area, false);
        }
        (known.reported_in, self.reported) = (self.update, self.reported + 1);
        if known.awake_until > self.update {
            self.awake.push(node);
        } else if !known.is_indexed {
            self.waiting.push(node);
        }
    }

    pub fn finish(&mut self, skipped: Skipped) {
        let present = self.reported + skipped.count;
        if self.waiting.len() * WAITING_SHARE > present || self.known.len() > 2 * present {
            self.known.retain(|node, it| it.reported_in == self.update || skipped.contains(*node));
            self.known.shrink_to_fit();
            self.known.values_mut().for_each(|it| it.is_indexed = it.area.is_some());
            let placed = self.known.iter().filter_map(|(node, it)| Some((*node, it.area?)));
            (self.indexed, self.waiting) = (placed.collect(), Vec::new());
            self.index = AreaIndex::new(self.indexed.iter().map(|it| it.1));
        }
    }

    /// Something has happened to it since the update.
    pub fn wake(&mut self, node: Handle<Node>) {
        let Some(known) = self.known.get_mut(&node) else { return };
        if std::mem::replace(&mut known.awake_until, self.update + WAKEFUL_UPDATES) <= self.update {
            self.awake.push(node);
        }
    }

    /// Those that the next update must look at. One may come twice.
    pub fn awake(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.awake.iter().chain(&self.waiting).copied()
    }

    /// Visits all the others that rest in an area, and perhaps a few more, each with its own.
    #[inline]
    pub fn visit(&self, area: Rect, mut visit: impl FnMut(Handle<Node>, Rect)) {
        self.index.visit(area, |number| visit(self.indexed[number].0, self.indexed[number].1));
    }

    /// The whole world has moved, which does not wake them.
    pub fn forget_places(&mut self) {
        self.awake.extend(self.indexed.drain(..).map(|it| it.0));
        (self.known, self.index) = Default::default();
    }

    pub fn bytes(&self) -> usize {
        self.known.capacity() * size_of::<(Handle<Node>, Sleeper)>()
            + self.reported * size_of::<Handle<Node>>()
            + size_of_val(&*self.indexed)
            + self.index.bytes()
    }
}
