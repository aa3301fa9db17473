//! Mends what names a species when that is renamed. Only its first name lasts by itself.

use crate::{commands::Change, selection};
use fyrox::{core::variable::InheritableVariable, graph::SceneGraph};
use fyrox_grass::{FieldId, GrassArea, Species, SpeciesId};
use fyroxed_base::Editor;

pub(crate) struct Renamed {
    id: SpeciesId,
    old: String,
    new: String,
}

/// The name that no species has after some edits, if there is one.
pub(crate) fn lost_name(
    all: &[Species],
    edits: &[(SpeciesId, Option<Species>)],
) -> Option<Renamed> {
    let [(id, Some(new))] = edits else { return None };
    let old = all.iter().rfind(|it| it.id() == *id)?;
    let is_lost =
        old.name != new.name && all.iter().all(|it| it.id() == *id || it.name != old.name);
    is_lost.then(|| Renamed { id: *id, old: old.name.clone_inner(), new: new.name.clone_inner() })
}

impl Renamed {
    fn mend(&self, names: &mut InheritableVariable<Vec<String>>) {
        if let Some(at) = names.iter().position(|it| *it == self.old) {
            names[at] = self.new.clone();
        }
    }
}

/// The edits of the other species.
pub(crate) fn in_species(all: &[Species], renamed: &Renamed) -> Vec<(SpeciesId, Option<Species>)> {
    let mend = |old: &Species| {
        let mut new = old.clone();
        renamed.mend(&mut new.community.under);
        renamed.mend(&mut new.community.avoid);
        (new != *old).then(|| (old.id(), Some(new)))
    };
    all.iter().filter(|it| it.id() != renamed.id).filter_map(mend).collect()
}

/// Edits the areas of a field, unless another of their fields has a species of the old name.
pub(crate) fn in_areas(editor: &mut Editor, field: FieldId, renamed: &Renamed) -> Vec<Change> {
    let Some(graph) = selection::scene_mut(editor).map(|it| &mut it.graph) else {
        return Vec::new();
    };
    let has_name = |id: &FieldId| {
        id.get(graph).is_some_and(|it| it.all_species().iter().any(|it| *it.name == renamed.old))
    };
    let others: Vec<_> = FieldId::all(graph).filter(|it| *it != field).filter(has_name).collect();
    let mut changes = Vec::new();
    for node in graph.linear_iter_mut() {
        let handle = node.handle();
        let Some(area) = node.try_get_script_mut::<GrassArea>() else { continue };
        let acts_on = |id: &FieldId| area.fields.is_empty() || area.fields.contains(&id.node);
        if !acts_on(&field) || others.iter().any(acts_on) {
            continue;
        }
        let before = area.clone();
        renamed.mend(&mut area.species);
        renamed.mend(&mut area.verge.species);
        if *area.row.species == renamed.old && !renamed.old.is_empty() {
            *area.row.species = renamed.new.clone();
        }
        changes.extend((*area != before).then(|| Change::Area(handle, Box::new(before))));
    }
    changes
}
