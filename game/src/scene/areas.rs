//! Tracks the areas of a scene, and logs what is wrong with them.

use crate::{
    engine::{ChangeTracker, Scripted, WarningLog},
    field::FieldSettings,
    scatter::{AreaKey, SceneArea},
    settings::{AreaSettings, BiomeId},
};
use fyrox::fxhash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Areas {
    pub tracker: ChangeTracker<AreaKey, SceneArea>,
    fields_revision: u64,
    /// Only areas with a problem have any.
    warning_log: FxHashMap<AreaKey, WarningLog>,
}

/// Warnings for the fields and species that an area names in vain.
fn missing(area: &AreaSettings, fields: &[Scripted<FieldSettings>]) -> Vec<String> {
    let own = || {
        let own = fields
            .iter()
            .filter(|it| area.fields.is_empty() || area.fields.contains(&it.node.handle()));
        own.map(|it| &it.checked.settings)
    };
    if own().next().is_none() {
        return Vec::from_iter((!area.fields.is_empty()).then(|| {
            "none of the nodes under Fields has a grass field, so it does nothing.".into()
        }));
    }
    let names = area
        .species
        .iter()
        .chain(&area.verge_species)
        .chain(area.row.as_ref().map(|it| &it.species));
    let is_missing = |name: &&String| {
        !own().any(|it| it.is_biome_loading || it.species.iter().any(|it| it.answers_to(name)))
    };
    let is_unknown = |name: &&String| {
        !own().flat_map(|it| &it.site.biome_layers).any(|it| it.id == BiomeId::of_name(name))
    };
    let species = names.filter(is_missing).map(|name| ("species", name));
    let all = species.chain(area.biome.iter().filter(is_unknown).map(|name| ("biome layer", name)));
    all.map(|(kind, name)| {
        format!(
            "no field of its has a {kind} named \"{name}\". Give a name from the Grass palette."
        )
    })
    .collect()
}

impl Areas {
    pub fn update(
        &mut self,
        scripts: &[Scripted<Arc<AreaSettings>>],
        fields: &[Scripted<FieldSettings>],
        fields_revision: u64,
    ) {
        let has_new_fields =
            std::mem::replace(&mut self.fields_revision, fields_revision) != fields_revision;
        for &Scripted { node, index, checked } in scripts {
            let (key, transform, mut is_due) =
                ((node.handle(), index), node.global_transform(), has_new_fields);
            let is_current = |it: &SceneArea| {
                Arc::ptr_eq(&it.settings, &checked.settings) && it.transform == transform
            };
            self.tracker.observe(key, is_current, || {
                is_due = true;
                let instance = if node.resource().is_some() {
                    Default::default()
                } else {
                    node.instance_id().0
                };
                SceneArea {
                    key,
                    name: node.name().into(),
                    instance,
                    transform,
                    settings: checked.settings.clone(),
                }
            });
            if is_due {
                let mut warning_log = self.warning_log.remove(&key).unwrap_or_default();
                let problems =
                    [checked.problems.clone(), missing(&checked.settings, fields)].concat();
                if !problems.is_empty() {
                    warning_log.publish("Grass area", node.name(), problems);
                    self.warning_log.insert(key, warning_log);
                }
            }
        }
        self.tracker.finish();
        self.tracker.changes.removed.iter().for_each(|key| _ = self.warning_log.remove(key));
    }
}
