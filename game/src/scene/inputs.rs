//! Turns the scripts that an update has found into checked settings.

use super::{found::FoundNodes, script_cache::ScriptCache};
use crate::{
    dim2::FoliageSettings,
    field::FieldSettings,
    prefetch::prefetch,
    scripts::{Foliage2d, GrassActor, GrassArea, GrassField, GroundRipple},
    settings::{ActorSettings, AreaSettings, RippleSettings},
    watch::{Role, Watch},
};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct ScriptReader {
    pub fields: ScriptCache<GrassField, FieldSettings>,
    pub actors: ScriptCache<GrassActor, ActorSettings>,
    pub areas: ScriptCache<GrassArea, Arc<AreaSettings>>,
    pub foliage: ScriptCache<Foliage2d, FoliageSettings>,
    pub ripples: ScriptCache<GroundRipple, RippleSettings>,
}

impl ScriptReader {
    pub fn read_actors(&mut self, found: &FoundNodes, watch: &Watch) {
        let curve_of = |actor: &GrassActor| prefetch(actor.falloff.keys());
        self.actors.read(
            &found.actors,
            watch.skipped(Role::Busy),
            curve_of,
            |actor, all, problems| {
                // When one is added or removed, the others must not take up each other's paths.
                let mut settings = actor.settings(problems);
                settings.teleports = settings.teleports.wrapping_add((all as u32) << 16);
                settings
            },
        );
    }

    pub fn read_others(&mut self, found: &FoundNodes, watch: &Watch) {
        let [fields, areas, foliage, none] =
            [Role::Field, Role::Area, Role::Foliage, Role::Busy].map(|it| watch.skipped(it));
        self.fields.read(&found.fields, fields, |_| (), |it, _, problems| it.settings(problems));
        self.areas.read(
            &found.areas,
            areas,
            |_| (),
            |it, _, problems| it.settings(problems).into(),
        );
        let of_foliage = |script: &Foliage2d, all, problems: &mut Vec<String>| {
            let ignored = "its node has several, and only the first is used.";
            problems.extend((all > 1).then(|| ignored.into()));
            script.settings(problems)
        };
        self.foliage.read(&found.foliage, foliage, |_| (), of_foliage);
        self.ripples.read(&found.ripples, none, |_| (), |it, _, problems| it.settings(problems));
    }

    pub fn bytes(&self) -> usize {
        self.fields.bytes()
            + self.areas.bytes()
            + self.actors.bytes()
            + self.foliage.bytes()
            + self.ripples.bytes()
    }
}
