//! The areas of a scene, in the order that they act in.

use crate::{
    field::FieldSettings,
    notices::Notices,
    scatter::{AreaKey, AreaList, SceneArea},
    settings::{AreaEffect, AreaSettings, RowLayout, Scripted},
};
use fyrox::fxhash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Areas {
    all: Vec<SceneArea>,
    /// Rises whenever any changes.
    revision: u64,
    /// The places of those that changed with the last rise; `None` if the list itself did.
    changed: Option<Vec<usize>>,
    /// For each script in the graph's order, its place in the list.
    places: Vec<usize>,
    /// The sum of the fields' revisions when names were last checked.
    checked_against: u64,
    /// Only of those that have had problems.
    notices: FxHashMap<AreaKey, Notices>,
}

fn key_of(script: &Scripted<Arc<AreaSettings>>) -> AreaKey {
    (script.node.handle(), script.index)
}

/// Among those of one order, a clearing shows in what another allows.
fn rank_of(area: &AreaSettings) -> (i32, bool) {
    (area.order, matches!(area.effect, AreaEffect::Adjust | AreaEffect::Clear))
}

/// What it names that is not there.
fn missing(area: &AreaSettings, fields: &[Scripted<FieldSettings>]) -> Vec<String> {
    let own = || {
        fields
            .iter()
            .filter(|it| area.fields.is_empty() || area.fields.contains(&it.node.handle()))
            .map(|it| &it.checked.settings)
    };
    if own().next().is_none() {
        return Vec::from_iter((!area.fields.is_empty()).then(|| {
            "none of the nodes under Fields has a grass field, so it does nothing.".into()
        }));
    }
    let names = area
        .species
        .iter()
        .chain((area.row.layout != RowLayout::None).then_some(&area.row.species));
    let is_missing = |name: &&String| {
        !own().any(|it| it.is_biome_loading || it.species.iter().any(|it| it.answers_to(name)))
    };
    names.filter(is_missing).map(|name| format!("no field of its has a species named \"{name}\". Give a name from the Grass palette.")).collect()
}

impl Areas {
    pub fn update(
        &mut self,
        scripts: &[Scripted<Arc<AreaSettings>>],
        fields: &[Scripted<FieldSettings>],
    ) {
        let (mut is_relisted, mut is_edited, mut changed) =
            (scripts.len() != self.all.len(), false, Vec::new());
        for (script, place) in scripts.iter().zip(&self.places) {
            let (known, transform, settings) =
                (&mut self.all[*place], script.node.global_transform(), &script.checked.settings);
            let is_new = !Arc::ptr_eq(&known.settings, settings);
            is_relisted |= known.key != key_of(script)
                || is_new && rank_of(&known.settings) != rank_of(settings);
            if is_new || known.transform != transform {
                (known.transform, known.settings, is_edited) =
                    (transform, settings.clone(), is_edited || is_new);
                changed.push(*place);
            }
        }
        if is_relisted {
            self.list(scripts);
        }
        if is_relisted || !changed.is_empty() {
            (self.revision, self.changed) = (self.revision + 1, (!is_relisted).then_some(changed));
        }
        let revisions = fields.iter().map(|it| it.checked.revision).sum();
        if (std::mem::replace(&mut self.checked_against, revisions) != revisions)
            | is_edited
            | is_relisted
        {
            let mut earlier = std::mem::take(&mut self.notices);
            for script in scripts {
                let problems =
                    [script.checked.problems.clone(), missing(&script.checked.settings, fields)]
                        .concat();
                if !problems.is_empty() {
                    let notices = self
                        .notices
                        .entry(key_of(script))
                        .or_insert(earlier.remove(&key_of(script)).unwrap_or_default());
                    notices.publish("Grass area", script.node.name(), problems);
                }
            }
        }
    }

    fn list(&mut self, scripts: &[Scripted<Arc<AreaSettings>>]) {
        let mut sorted: Vec<_> = scripts.iter().enumerate().collect();
        sorted.sort_by_key(|(_, it)| rank_of(&it.checked.settings));
        self.places.resize(scripts.len(), 0);
        sorted.iter().enumerate().for_each(|(place, (index, _))| self.places[*index] = place);
        let area = |(_, it): (usize, &Scripted<Arc<AreaSettings>>)| SceneArea {
            key: key_of(it),
            name: it.node.name().into(),
            transform: it.node.global_transform(),
            settings: it.checked.settings.clone(),
        };
        self.all = sorted.into_iter().map(area).collect();
    }

    pub fn as_list(&self) -> AreaList<'_> {
        AreaList { all: &self.all, revision: self.revision, changed: self.changed.as_deref() }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.places)
    }
}
