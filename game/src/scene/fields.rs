//! The running fields of a scene, and the cuts of those that are not.

use crate::{
    field::{Field, FieldContext, FieldSettings},
    interaction::Cut,
    scripts::GrassField,
    settings::{FieldId, Scripted},
    state::{CutsKey, SavedCuts},
};
use fyrox::{core::pool::Handle, fxhash::FxHashMap, scene::node::Node};
use std::collections::BTreeMap;

/// A scene whose grass is disabled never hands its recent cuts on.
const MAX_RECENT_CUTS: usize = 4096;

#[derive(Default)]
pub(super) struct Fields {
    pub running: BTreeMap<FieldId, Box<Field>>,
    pub saved: SavedCuts,
    /// The game's cuts since the last update, for the fields that start in the next.
    recent_cuts: Vec<Cut>,
    /// For each node, the least identity that none of its fields has had.
    unused_identities: FxHashMap<Handle<Node>, u32>,
}

impl Fields {
    pub fn update(&mut self, scripts: &[Scripted<FieldSettings>], ctx: &mut FieldContext) {
        let running = std::mem::take(&mut self.running).into_values();
        let mut earlier: BTreeMap<_, _> = running.map(|field| (field.key, field)).collect();
        for Scripted { node, index, checked } in scripts {
            let id = FieldId { node: node.handle(), index: *index };
            let key = (id.node, checked.settings.identity.unwrap_or(*index as u32));
            let known = earlier.remove(&key);
            let is_new = known.is_none();
            let mut field =
                known.unwrap_or_else(|| Field::new(id, key, self.saved.take(key)).into());
            field.id = id;
            field.update(checked, node, ctx);
            self.recent_cuts.iter().filter(|_| is_new).for_each(|cut| drop(field.cut(cut)));
            self.running.insert(id, field);
        }
        self.recent_cuts.clear();
        for (key, field) in earlier {
            self.saved.put(key, field.close(ctx.events));
        }
        let has_script = |(node, identity): CutsKey| {
            let fields = ctx
                .nodes
                .try_borrow(node)
                .into_iter()
                .flat_map(|it| it.try_get_scripts::<GrassField>());
            fields.zip(0..).any(|(field, index)| field.identity.unwrap_or(index) == identity)
        };
        self.saved.sweep(has_script, |node| ctx.nodes.is_valid_handle(node));
        self.unused_identities.retain(|node, _| ctx.nodes.is_valid_handle(*node));
    }

    pub fn remember(&mut self, cut: Cut) {
        self.recent_cuts.extend((self.recent_cuts.len() < MAX_RECENT_CUTS).then_some(cut));
    }

    /// The identity of a field that is starting: the one that it has, unless one of `others` has
    /// that too. Otherwise its place on its node, unless a field has had that.
    pub fn identify(&mut self, id: FieldId, own: Option<u32>, others: &[u32]) -> u32 {
        let unused = self.unused_identities.entry(id.node).or_default();
        let free = others.iter().map(|it| it.saturating_add(1)).fold(*unused, u32::max);
        let identity = own.filter(|it| !others.contains(it)).unwrap_or(free.max(id.index as u32));
        *unused = free.max(identity.saturating_add(1));
        identity
    }

    /// The cuts of every field, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        self.running.values().for_each(|field| saved.put(field.key, field.cuts()));
        saved
    }
}
