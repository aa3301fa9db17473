//! The running fields of a scene, and the cuts of those that are not.

use crate::{
    field::{Field, FieldContext, FieldSettings},
    scripts::GrassField,
    settings::{FieldId, Scripted},
    state::SavedCuts,
};
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Fields {
    pub running: BTreeMap<FieldId, Field>,
    pub saved: SavedCuts,
}

impl Fields {
    pub fn update(&mut self, scripts: &[Scripted<FieldSettings>], ctx: &mut FieldContext) {
        let mut earlier = std::mem::take(&mut self.running);
        for Scripted { node, index, checked } in scripts {
            let id = &FieldId { node: node.handle(), index: *index };
            let start = || Field::new(*id, self.saved.by_field.remove(id).unwrap_or_default());
            let mut field = earlier.remove(id).unwrap_or_else(start);
            field.update(checked, node, ctx);
            self.running.insert(*id, field);
        }
        for (id, field) in earlier {
            self.saved.by_field.insert(id, field.close(ctx.events));
        }
        self.saved.sweep(|id| {
            let node = ctx.nodes.try_borrow(id.node);
            node.is_ok_and(|node| node.try_get_scripts::<GrassField>().count() > id.index)
        });
    }

    /// The cuts of every field, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        saved.by_field.extend(self.running.iter().map(|(id, field)| (*id, field.cuts().clone())));
        saved
    }
}
