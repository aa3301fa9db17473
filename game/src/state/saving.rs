//! The cuts of fields that are not running: disabled ones, and those of a loaded or copied scene.

use super::cuts::Cuts;
use crate::settings::FieldId;
use fyrox::{
    core::{log::Log, pool::Handle, visitor::prelude::*},
    scene::node::Node,
};
use std::collections::BTreeMap;

#[derive(Default, Visit)]
#[visit(optional)]
struct Record {
    node: Handle<Node>,
    index: u32,
    cuts: String,
}

#[derive(Clone, Default)]
pub(crate) struct SavedCuts {
    pub by_field: BTreeMap<FieldId, Cuts>,
    /// Written back as it came, until the field is cut again.
    unreadable: BTreeMap<FieldId, String>,
}

impl SavedCuts {
    /// Drops the records that are empty, or whose script is gone.
    pub fn sweep(&mut self, exists: impl Fn(FieldId) -> bool) {
        self.by_field.retain(|id, cuts| !cuts.tiles.is_empty() && exists(*id));
    }
}

impl Visit for SavedCuts {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut texts = self.unreadable.clone();
        let cut = self.by_field.iter().filter(|(_, cuts)| !cuts.tiles.is_empty());
        texts.extend(cut.map(|(id, cuts)| (*id, cuts.to_text())));
        let record =
            |(id, cuts): (FieldId, String)| Record { node: id.node, index: id.index as u32, cuts };
        let mut records: Vec<_> = texts.into_iter().map(record).collect();
        records.visit(name, visitor)?;

        for Record { node, index, cuts } in records.into_iter().filter(|_| visitor.is_reading()) {
            let id = FieldId { node, index: index as usize };
            match Cuts::from_text(&cuts) {
                Ok(cuts) => _ = self.by_field.insert(id, cuts),
                Err(cause) => {
                    Log::warn(format!("Grass field on node {node}: its saved cuts {cause}, so it is uncut. They are saved unchanged until it is cut."));
                    self.unreadable.insert(id, cuts);
                }
            }
        }
        Ok(())
    }
}
