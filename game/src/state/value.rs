//! A scene's state as a value: taking it, and applying it.

use super::{
    change::Change,
    envelope::{sealed, Kind},
    field_cuts::FieldCuts,
    matching::{match_fields, KnownField},
    reading::Reading,
    region::Region,
    stored::{check, FieldState},
    world::World,
};
use crate::{error::GrassError, settings::FieldKey};
use fyrox_grass_core::{climate::Wetness, layers::tick_of, rect::Rect};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Scene,
    Field(FieldKey),
    /// In the level's plan.
    Rect(Rect),
}

impl Scope {
    fn has(&self, key: FieldKey) -> bool {
        !matches!(self, Self::Field(own) if *own != key)
    }

    fn region(&self) -> Region {
        match self {
            Self::Rect(rect) => Region::Centred(*rect),
            _ => Region::All,
        }
    }

    /// Makes it as the level has it.
    pub fn clear(&self, world: &mut dyn World) {
        let region = self.region();
        world.visit(&|key| self.has(key), &mut |field| {
            if let Some(bounds) = region.bounds_in(field.label()) {
                field.0[0]
                    .cuts
                    .unshared
                    .push((Change::All, Some(bounds).filter(|it| *it != Rect::EVERYWHERE)));
                field.clear(&region);
                field.clear_trails(&region);
            }
        });
    }
}

/// A scope, with what the scene has beside its fields. New ones go at the end.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum StoredScope {
    DryScene,
    Field(FieldKey),
    Rect(Rect),
    WetScene(Wetness),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Content {
    time: f64,
    scope: StoredScope,
    fields: Vec<FieldState>,
}

impl Content {
    fn check(&self) -> Result<(), &'static str> {
        let is_scope = match self.scope {
            StoredScope::Rect(it) => it.min <= it.max && (it.max - it.min).norm().is_finite(),
            StoredScope::WetScene(it) => it.is_valid(),
            _ => true,
        };
        let is_listed = self.fields.is_sorted_by(|a, b| a.key < b.key)
            && self.fields.iter().all(|it| it.header().is_some());
        match is_scope && is_listed && self.time.is_finite() {
            true => check(&self.fields, tick_of(self.time)),
            false => Err("is damaged"),
        }
    }
}

/// What has happened in play to a scene, a field or a rectangle, from [`GrassScene::state`](crate::GrassScene::state).
/// It holds no handles, so it applies to any copy of the level, and to a patched one.
#[derive(Clone, PartialEq)]
pub struct GrassState {
    content: Content,
}

sealed!(GrassState, Kind::State);

impl GrassState {
    /// The scene's [time](crate::GrassScene::time) when it was taken, in seconds.
    pub fn time(&self) -> f64 {
        self.content.time
    }

    /// Whether nothing had happened there.
    pub fn is_empty(&self) -> bool {
        !self.content.fields.iter().any(FieldState::has_past)
    }

    pub(crate) fn scope(&self) -> Scope {
        match self.content.scope {
            StoredScope::DryScene | StoredScope::WetScene(_) => Scope::Scene,
            StoredScope::Field(key) => Scope::Field(key),
            StoredScope::Rect(rect) => Scope::Rect(rect),
        }
    }

    pub(crate) fn wetness(&self) -> Wetness {
        match self.content.scope {
            StoredScope::WetScene(wetness) => wetness,
            _ => Wetness::default(),
        }
    }

    pub(crate) fn take(
        world: &mut dyn World,
        scope: Scope,
        wetness: Wetness,
        has_trails: bool,
    ) -> Result<Self, GrassError> {
        let (time, region, mut fields) = (world.time(), scope.region(), Vec::new());
        world.visit(&|key| scope.has(key), &mut |field| {
            let Some(items) = field.items_in(&region) else { return };
            let mut state = field.read(&items, tick_of(time), Reading::AsItIs);
            state.parts.extend(field.read_deferred(&region));
            state.parts.extend(field.read_front(&region, tick_of(time)));
            if has_trails {
                state.parts.extend(field.read_trails(&region, tick_of(time)));
            }
            // An untouched field is listed too, so that it is not taken for another that was renamed.
            if state.has_past() || field.is_running() && !field.label().is_2d {
                fields.push(state);
            }
        });
        fields.sort_by_key(|it| it.key);
        fields.dedup_by_key(|it| it.key);
        let scope = match scope {
            Scope::Scene if wetness.at(time) > 0.0 => StoredScope::WetScene(wetness),
            Scope::Scene => StoredScope::DryScene,
            Scope::Field(key) => StoredScope::Field(key),
            Scope::Rect(rect) => StoredScope::Rect(rect),
        };
        Self { content: Content { time, scope, fields } }.checked()
    }

    pub(crate) fn apply(&self, world: &mut dyn World) {
        let (Content { time, fields, .. }, scope) = (&self.content, self.scope());
        let mut present = Vec::new();
        world.visit(&|_| true, &mut |field: &mut FieldCuts| {
            if field.is_running() && !field.label().is_2d {
                present.push(KnownField {
                    label: field.label().clone(),
                    species: field.top().known_species().into_iter().collect(),
                });
            }
        });
        let saved: Vec<_> =
            fields.iter().filter_map(|it| Some(KnownField::of(it.key, it.header()?))).collect();
        let keys = match_fields(&saved, &present, !matches!(scope, Scope::Field(_)));
        let scope = match scope {
            Scope::Field(key) => Scope::Field(*keys.get(&key).unwrap_or(&key)),
            other => other,
        };
        scope.clear(world);
        world.set_time(if scope == Scope::Scene { *time } else { world.time().max(*time) });

        let (by_key, mut known): (BTreeMap<_, _>, _) =
            (fields.iter().map(|it| (keys[&it.key], it)).collect(), BTreeSet::new());
        world.visit(&|key| by_key.contains_key(&key), &mut |field| _ = known.insert(field.key()));
        for (key, state) in by_key.iter().filter(|(key, it)| it.has_past() && !known.contains(*key))
        {
            world.add_unloaded(*key, state.header().is_some_and(|it| it.label.is_2d));
        }
        world.visit(&|key| by_key.contains_key(&key), &mut |field| {
            field.merge(by_key[&field.key()], tick_of(*time), &scope.region());
        });
    }
}
