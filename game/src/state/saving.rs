//! The state of the fields that are not running: disabled ones, unloaded ones, and those of a loaded or copied scene.

use super::{cuts::Cuts, field_cuts::FieldCuts, label::Label, save_game::Record};
use crate::settings::FieldKey;
use fyrox::{core::pool::Handle, fxhash::FxHashSet, scene::node::Node};
use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
};

/// A node, and the identity of one of its fields.
pub(crate) type CutsKey = (Handle<Node>, u32);

#[derive(Clone, Default)]
pub(crate) struct SavedCuts {
    /// The scene's time.
    pub now: f64,
    /// Those whose scripts are there.
    pub(super) by_field: BTreeMap<CutsKey, Cuts>,
    /// The rest, for as long as they have a past.
    pub(super) unloaded: BTreeMap<FieldKey, Cuts>,
    /// Where those were whose scripts were taken off their nodes, and may be put back.
    left: BTreeMap<CutsKey, FieldKey>,
    /// The keys of the fields whose scripts are there.
    used: FxHashSet<FieldKey>,
    /// The unloaded field that was last looked at for regrown cuts.
    swept: FieldKey,
    /// The fields that were dropped with changes that no journal has. Whoever keeps one takes these.
    pub dropped: Vec<FieldKey>,
    /// Loaded keys not yet matched with a script.
    pub(super) loaded: BTreeSet<CutsKey>,
    /// Written back as they came, until the field is cut again.
    pub(super) unreadable: BTreeMap<CutsKey, Record>,
}

impl Cuts {
    /// For a field that is known only by its key so far.
    pub(super) fn unloaded(key: FieldKey, is_2d: bool, now: f64) -> Self {
        let mut cuts = Self::default();
        (cuts.label, cuts.now) = (Some(Label { key, is_2d, ..Default::default() }), now);
        cuts
    }
}

impl SavedCuts {
    pub fn put(&mut self, key: CutsKey, mut cuts: Cuts) {
        cuts.plants.stop();
        self.by_field.insert(key, cuts);
    }

    /// Those of a field that is disabled.
    pub fn get_mut(&mut self, key: CutsKey, label: impl FnOnce() -> Label) -> &mut Cuts {
        if self.by_field.get(&key).is_none_or(|it| it.label.is_none()) {
            let cuts = self.take(key, label);
            self.put(key, cuts);
        }
        let cuts = self.by_field.entry(key).or_default();
        cuts.set_time(self.now);
        cuts
    }

    /// Those of a field that starts. Unless it has run before, it gets those that an unloaded field left under its label.
    pub fn take(&mut self, key: CutsKey, label: impl FnOnce() -> Label) -> Cuts {
        let left = self.left.remove(&key).filter(|it| !self.used.contains(it));
        let mut cuts =
            self.by_field.remove(&key).or_else(|| self.unloaded.remove(&left?)).unwrap_or_default();
        if cuts.label.is_none() {
            let mut label = label();
            while self.used.contains(&label.key) {
                label.key = label.key.next();
            }
            if cuts.is_empty() {
                cuts = self.unloaded.remove(&label.key).unwrap_or(cuts);
            }
            cuts.label = Some(label);
        }
        self.used.extend(cuts.label.as_ref().map(|it| it.key));
        cuts.set_time(self.now);
        cuts.mark_unwritten();
        cuts
    }

    /// Takes the fields whose scripts are gone as unloaded, and drops those that have no past.
    pub fn sweep(
        &mut self,
        has_script: impl Fn(CutsKey) -> bool,
        has_node: impl Fn(Handle<Node>) -> bool,
    ) {
        self.left.retain(|key, own| has_node(key.0) && self.unloaded.contains_key(own));
        let loaded = std::mem::take(&mut self.loaded);
        self.used.extend(
            loaded.iter().filter_map(|it| Some(self.by_field.get(it)?.label.as_ref()?.key)),
        );
        let is_gone = |(key, cuts): &(&CutsKey, &Cuts)| cuts.is_empty() || !has_script(**key);
        for key in self.by_field.iter().filter(is_gone).map(|it| *it.0).collect::<Vec<_>>() {
            let Some(mut cuts) = self.by_field.remove(&key) else { continue };
            cuts.label.iter().for_each(|it| _ = self.used.remove(&it.key));
            match cuts.label.as_ref().map(|it| it.key) {
                _ if loaded.contains(&key) && key.0.is_some() && !cuts.is_empty() => {
                    self.keep_unread(
                        Record::new(key, &mut cuts),
                        "are for a field that is not there",
                    );
                }
                Some(own) if cuts.has_past() => {
                    self.left.insert(key, own);
                    self.unloaded.insert(own, cuts);
                }
                _ => self.note_dropped(&cuts),
            }
        }
        self.sweep_next_unloaded();
    }

    /// One in each update, so that thousands cost nothing.
    fn sweep_next_unloaded(&mut self) {
        let next = self.unloaded.range_mut((Bound::Excluded(self.swept), Bound::Unbounded)).next();
        let Some((key, cuts)) = next else { return self.swept = FieldKey::default() };
        cuts.set_time(self.now);
        cuts.forget_regrown();
        self.swept = *key;
        if !cuts.has_past() {
            self.unloaded.remove(&self.swept).iter().for_each(|it| self.note_dropped(it));
        }
    }

    /// Drops the unloaded fields that have just lost their past.
    pub fn drop_empty(&mut self) {
        for key in
            self.unloaded.iter().filter(|it| !it.1.has_past()).map(|it| *it.0).collect::<Vec<_>>()
        {
            self.unloaded.remove(&key).iter().for_each(|it| self.note_dropped(it));
        }
    }

    fn note_dropped(&mut self, cuts: &Cuts) {
        if cuts.unshared.is_kept() && !(cuts.unshared.is_clean() && cuts.plants.unshared.is_clean())
        {
            self.dropped.extend(cuts.label.as_ref().map(|it| it.key));
        }
    }

    /// See [`World::visit`](super::World::visit).
    pub fn visit_fields(
        &mut self,
        is_wanted: &dyn Fn(FieldKey) -> bool,
        visit: &mut dyn FnMut(&mut FieldCuts),
    ) {
        for cuts in self.by_field.values_mut().chain(self.unloaded.values_mut()) {
            if cuts.label.as_ref().is_some_and(|it| is_wanted(it.key)) {
                if cuts.now != self.now {
                    cuts.set_time(self.now);
                }
                visit(&mut FieldCuts::stopped(cuts));
            }
        }
    }

    pub fn add_unloaded(&mut self, key: FieldKey, is_2d: bool) {
        self.unloaded.entry(key).or_insert_with(|| Cuts::unloaded(key, is_2d, self.now));
    }

    pub fn unloaded(&self) -> impl Iterator<Item = &Label> {
        self.unloaded.values().filter(|it| it.has_past()).flat_map(|it| &it.label)
    }

    pub fn bytes(&self) -> usize {
        self.by_field
            .values()
            .chain(self.unloaded.values())
            .map(|it| size_of::<Cuts>() + it.bytes())
            .sum()
    }
}
