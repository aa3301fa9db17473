//! Tells each field which nodes of its Surfaces and Keep Clear to read again.

use super::{color::ColorCache, list_watch::ListWatch, node_list::NodeList};
use fyrox::{
    core::pool::Handle,
    fxhash::{hash64, FxHashMap},
    scene::{graph::NodePool, node::Node},
};
use std::sync::{Arc, Weak};

/// How far one reader has followed a list.
#[derive(Default)]
pub(super) struct Bookmark {
    /// It keeps that list watched.
    key: Arc<u64>,
    /// A hash of all else that its parts were made from; `None` before the first reading.
    setting: Option<u64>,
    signature: u64,
}

impl Bookmark {
    /// Two readers with the same one have the same parts.
    pub fn hash(&self) -> u64 {
        hash64(&(self.setting, self.signature))
    }

    /// Has the whole list read next.
    pub fn rewind(&mut self) {
        self.setting = None;
    }
}

/// One list in one update.
#[derive(Clone, Copy)]
pub(super) struct ListQuery<'a> {
    pub list: NodeList<'a>,
    /// The same for all fields with the same lists.
    pub key: &'a Arc<u64>,
    pub nodes: &'a NodePool,
}

pub(super) struct Changes<'a> {
    /// Those that have changed, come or gone, sorted. `None` where any may have.
    pub changed: Option<Vec<Handle<Node>>>,
    /// Those of them that count.
    pub counted: Vec<&'a Node>,
}

struct WatchedList {
    watch: ListWatch,
    /// Of the last settings that asked. A field that rests does not ask in every update.
    key: Weak<u64>,
    is_current: bool,
}

#[derive(Default)]
pub(super) struct Lists {
    /// Whether this update may look at only some of a long list.
    pub takes_turns: bool,
    /// By their keys, and whether they are ground.
    watched: FxHashMap<(u64, bool), WatchedList>,
}

impl Lists {
    /// Looks for changes, once in an update. A list that was edited starts from what was known of it before.
    pub fn watch(
        &mut self,
        ListQuery { list, key, nodes }: ListQuery,
        mark: &Bookmark,
        colors: &mut ColorCache,
    ) -> &mut ListWatch {
        let id = (**key, list.is_ground);
        let is_edited = **key != *mark.key && !self.watched.contains_key(&id);
        let earlier = is_edited.then(|| self.watched.get(&(*mark.key, list.is_ground))).flatten();
        let branch = earlier.map(|it| it.watch.branch());
        let watched = self.watched.entry(id).or_insert_with(|| WatchedList {
            watch: branch.unwrap_or_default(),
            key: Weak::new(),
            is_current: false,
        });
        if !std::mem::replace(&mut watched.is_current, true) {
            watched.key = Arc::downgrade(key);
            watched.watch.update(list, nodes, colors, self.takes_turns);
        }
        &mut watched.watch
    }

    /// What has changed since a bookmark, which it moves on. With a new `setting`, all has.
    pub fn changes<'a>(
        &mut self,
        query: ListQuery<'a>,
        mark: &mut Bookmark,
        setting: u64,
        colors: &mut ColorCache,
    ) -> Option<Changes<'a>> {
        let watch = self.watch(query, mark, colors);
        if !Arc::ptr_eq(&mark.key, query.key) {
            mark.key = query.key.clone();
        }
        let is_set_alike = mark.setting.replace(setting) == Some(setting);
        if is_set_alike && mark.signature == watch.signature {
            return None;
        }
        let changed = is_set_alike.then(|| watch.changed_since(mark.signature)).flatten();
        // The watch must have seen what is read, or a change that is undone before its turn would stay.
        if changed.is_none() && !watch.is_whole {
            watch.update(query.list, query.nodes, colors, false);
        }
        mark.signature = watch.signature;
        let find = |handle| query.nodes.try_borrow(handle).ok();
        let counted = match &changed {
            Some(some) => {
                some.iter().copied().filter(|it| watch.counts(*it)).filter_map(find).collect()
            }
            None => watch.counted().filter_map(find).collect(),
        };
        Some(Changes { changed, counted })
    }

    /// Ends an update, and forgets the lists that no field has.
    pub fn sweep(&mut self) {
        self.watched
            .retain(|_, it| std::mem::take(&mut it.is_current) || it.key.strong_count() > 0);
    }

    pub fn bytes(&self) -> usize {
        self.watched.values().map(|it| it.watch.bytes()).sum()
    }
}
