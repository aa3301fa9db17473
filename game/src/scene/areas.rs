//! The areas of a scene, in the order that they act in.

use super::script_cache::ScriptCache;
use crate::{
    field::FieldSettings,
    notices::Notices,
    scatter::{AreaKey, AreaList, SceneArea},
    scripts::GrassField,
    settings::{AreaEffect, AreaSettings, RowLayout, Scripted},
    watch::{Skipped, WAKEFUL_UPDATES},
};
use fyrox::{core::pool::Handle, fxhash::FxHashMap, scene::node::Node};
use std::sync::Arc;

/// A field that has missed more changes than this compares all the areas.
const MAX_CHANGES: usize = 4096;

type FieldScripts = ScriptCache<GrassField, FieldSettings>;

#[derive(Default)]
pub(super) struct Areas {
    all: Vec<SceneArea>,
    /// Rises whenever any changes.
    revision: u64,
    /// The revision and the place of each change since the revision that follows them here.
    changes: Vec<(u64, usize)>,
    listed_since: u64,
    places: FxHashMap<AreaKey, usize>,
    /// For how many more updates those that have changed are looked at.
    awake: FxHashMap<Handle<Node>, u64>,
    /// The revision of the fields when names were last checked.
    checked_against: (u64, usize),
    /// Only of those that have problems. The list has those of its script alone.
    notices: FxHashMap<AreaKey, (Vec<String>, Notices)>,
}

fn key_of(script: &Scripted<Arc<AreaSettings>>) -> AreaKey {
    (script.node.handle(), script.index)
}

/// Among those of one order, a clearing shows in what another allows.
fn rank_of(area: &AreaSettings) -> (i32, bool) {
    (area.order, matches!(area.effect, AreaEffect::Adjust | AreaEffect::Clear))
}

/// What it names that is not there.
fn missing(area: &AreaSettings, fields: &FieldScripts) -> Vec<String> {
    let own = || {
        let own = fields.all().filter(|it| area.fields.is_empty() || area.fields.contains(&it.0));
        own.map(|it| it.1)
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

fn scene_area(script: &Scripted<Arc<AreaSettings>>) -> SceneArea {
    SceneArea {
        key: key_of(script),
        name: script.node.name().into(),
        instance: match script.node.resource() {
            Some(_) => Default::default(),
            None => script.node.instance_id().0,
        },
        transform: script.node.global_transform(),
        settings: script.checked.settings.clone(),
    }
}

impl Areas {
    pub fn update(
        &mut self,
        scripts: &[Scripted<Arc<AreaSettings>>],
        skipped: Skipped,
        fields: &FieldScripts,
    ) {
        self.awake.retain(|_, left| std::mem::replace(left, *left - 1) > 1);
        let mut is_relisted = scripts.len() + skipped.count != self.all.len();
        let (mut edited, mut changed) = (Vec::new(), Vec::new());
        for script in scripts {
            let (key, settings) = (key_of(script), &script.checked.settings);
            let known = self.places.get(&key).map(|place| (*place, &self.all[*place]));
            let is_edited = known.is_none_or(|it| !Arc::ptr_eq(&it.1.settings, settings));
            if is_edited {
                is_relisted |= known.is_none_or(|it| rank_of(&it.1.settings) != rank_of(settings));
                edited.push(script);
            }
            let Some((place, known)) = known else {
                // One that a game spawns may be placed only afterwards.
                self.awake.extend((!self.all.is_empty()).then_some((key.0, WAKEFUL_UPDATES)));
                continue;
            };
            if is_edited || known.transform != script.node.global_transform() {
                self.all[place] = scene_area(script);
                self.awake.insert(key.0, WAKEFUL_UPDATES);
                changed.push(place);
            }
        }
        self.revision += u64::from(is_relisted || !changed.is_empty());
        if is_relisted {
            self.list(scripts, skipped);
        } else if !changed.is_empty() {
            if self.changes.len() > MAX_CHANGES {
                (self.changes, self.listed_since) = (Vec::new(), self.revision - 1);
            }
            self.changes.extend(changed.into_iter().map(|place| (self.revision, place)));
        }
        for script in edited {
            self.check(self.places[&key_of(script)], Some(&script.checked.problems), fields);
        }
        if std::mem::replace(&mut self.checked_against, fields.revision()) != fields.revision() {
            (0..self.all.len()).for_each(|place| self.check(place, None, fields));
        }
    }

    fn list(&mut self, scripts: &[Scripted<Arc<AreaSettings>>], skipped: Skipped) {
        self.all.retain(|it| skipped.contains(it.key.0));
        self.all.extend(scripts.iter().map(scene_area));
        self.all.sort_by_key(|it| (rank_of(&it.settings), it.key.0.index(), it.key.1));
        self.places = self.all.iter().map(|it| it.key).zip(0..).collect();
        self.notices.retain(|key, _| self.places.contains_key(key));
        (self.changes, self.listed_since) = (Vec::new(), self.revision);
    }

    /// Logs what is wrong with one. `own` are the problems of its script, if that has changed.
    fn check(&mut self, place: usize, own: Option<&Vec<String>>, fields: &FieldScripts) {
        let area = &self.all[place];
        let (known, mut notices) = self.notices.remove(&area.key).unwrap_or_default();
        let own = own.cloned().unwrap_or(known);
        let problems = [own.clone(), missing(&area.settings, fields)].concat();
        if !problems.is_empty() {
            notices.publish("Grass area", &area.name, problems);
            self.notices.insert(area.key, (own, notices));
        }
    }

    pub fn awake(&self) -> impl Iterator<Item = Handle<Node>> + '_ {
        self.awake.keys().copied()
    }

    pub fn as_list(&self) -> AreaList<'_> {
        let Self { all, revision, changes, listed_since, .. } = self;
        AreaList { all, revision: *revision, changes, listed_since: *listed_since }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.all)
            + size_of_val(&*self.changes)
            + self.places.capacity() * size_of::<(AreaKey, usize)>()
    }
}
