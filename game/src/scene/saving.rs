//! The game's side of time and of state as a value.

use super::{node::GrassScene, runtime::Runtime, world::Sharing};
use crate::{
    error::GrassError,
    field::Misfit,
    settings::{FieldId, FieldKey},
    state::{GrassState, GroundRect, Scope, World},
};
use fyrox_grass_core::layers::{time_of, MAX_TICK};
use serde::{Deserialize, Serialize};

/// While a fire runs, time passes in steps of this many seconds, as in slow frames, since its fuel grows meanwhile.
const FIRE_STEP: f64 = 0.125;

/// What a [`GrassState`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StateScope {
    /// Every field and all 2D foliage, loaded or not, the time, and how wet the plants are.
    Scene,
    /// One field, loaded or not.
    Field(FieldKey),
    /// What has its centre in a rectangle. A field that covers a surface, is tilted or has moved counts as one
    /// thing, at the place where it started, and so does a node's 2D foliage.
    Rect(GroundRect),
}

impl Runtime {
    fn scope_of(&self, scope: StateScope) -> Result<Scope, GrassError> {
        Ok(match scope {
            StateScope::Scene => Scope::Scene,
            StateScope::Field(key) => Scope::Field(key),
            StateScope::Rect(rect) => Scope::Rect(rect.in_level(self.origin_shift)?),
        })
    }

    fn state(&mut self, scope: StateScope, has_trails: bool) -> Result<GrassState, GrassError> {
        let (scope, wetness) = (self.scope_of(scope)?, self.surroundings.climate.wetness);
        GrassState::take(&mut self.world().0, scope, wetness, has_trails)
    }

    fn set_time(&mut self, now: f64) {
        self.world().0.set_time(now);
        self.take_up_state();
    }
}

impl GrassScene {
    /// The seconds that have passed for the plants, in updates and by [`advance`](Self::advance). It is saved.
    pub fn time(&self) -> f64 {
        self.runtime().fields.saved.now
    }

    /// Lets any time pass at once, with the result of having waited: cuts and trails close, crops grow, and fires run. Fails
    /// for a negative time, or past 2,000 years in all.
    pub fn advance(&mut self, seconds: f64) -> Result<(), GrassError> {
        let (now, most) = (self.time() + seconds, time_of(MAX_TICK) * 0.99);
        if !(seconds >= 0.0 && now <= most) {
            return Err(GrassError::new(format!(
                "Time can advance by 0 to {:.0} seconds, and not by {seconds}.",
                most - self.time()
            )));
        }
        let runtime = self.runtime_mut();
        while let Some(next) = runtime.next_fire_time().filter(|it| *it <= now) {
            let step = (next.max(runtime.fields.saved.now) + FIRE_STEP).min(now);
            runtime.set_time(step);
            runtime.spread_fire(step);
        }
        runtime.set_time(now);
        Ok(())
    }

    /// What has happened in play: cuts, removals, crops, fires, the game's values, and the paint and single plants that it
    /// had changed by the last update. Fails for a rectangle that is none, or past 1 km² of cuts or
    /// [`GrassState::MAX_BYTES`].
    pub fn state(&mut self, scope: StateScope) -> Result<GrassState, GrassError> {
        self.runtime_mut().state(scope, false)
    }

    /// As [`state`](Self::state), with the trails of the fields that are running. They take far more room.
    pub fn state_with_trails(&mut self, scope: StateScope) -> Result<GrassState, GrassError> {
        self.runtime_mut().state(scope, true)
    }

    /// Makes a state's scope as it was, in place of whatever has happened there. That of a scene sets the time.
    /// Any other has grown since it was taken, and moves the time only forward.
    ///
    /// Paint and single plants show from the next update. A field that is not loaded gets its part when it starts.
    pub fn apply_state(&mut self, state: &GrassState) {
        let runtime = self.runtime_mut();
        if state.scope() == Scope::Scene {
            *runtime.world().1 = Sharing::default();
            runtime.surroundings.climate.wetness = state.wetness();
        }
        let (mut world, sharing) = runtime.world();
        state.apply(&mut world);
        sharing.replica.iter_mut().for_each(|it| it.follow(&mut world));
        runtime.take_up_state();
    }

    /// Makes a scope as the level has it, and frees its memory. Fails for a rectangle that is none.
    pub fn forget_state(&mut self, scope: StateScope) -> Result<(), GrassError> {
        let runtime = self.runtime_mut();
        let (scope, (mut world, sharing)) = (runtime.scope_of(scope)?, runtime.world());
        match &mut sharing.replica {
            Some(replica) => replica.forget(&mut world, scope),
            None => scope.clear(&mut world),
        }
        runtime.take_up_state();
        Ok(())
    }

    /// [`state`](Self::state), and if that succeeds, [`forget_state`](Self::forget_state).
    pub fn take_state(&mut self, scope: StateScope) -> Result<GrassState, GrassError> {
        let state = self.state(scope)?;
        self.forget_state(scope).map(|()| state)
    }

    /// What the state has that the level has no place for, as after a patch. Fields that are still loading are left
    /// out. It looks for every plant that has a past, at some microseconds each.
    pub fn misfits(&self) -> Vec<Misfit> {
        let runtime = self.runtime();
        let unloaded = runtime.fields.saved.unloaded().chain(runtime.world_2d.saved.unloaded());
        let mut found: Vec<_> =
            unloaded.map(|it| Misfit::Field { key: it.key, name: it.name.clone() }).collect();
        runtime
            .fields
            .running
            .iter()
            .filter(|it| !it.is_loading)
            .for_each(|it| it.misfits(&mut found));
        found
    }

    /// The key of a field, or of a node's 2D foliage; `None` before its first update.
    pub fn key_of(&self, field: impl Into<FieldId>) -> Option<FieldKey> {
        let (runtime, id) = (self.runtime(), field.into());
        runtime
            .fields
            .key_of(id)
            .or_else(|| Some(runtime.world_2d.foliage_of(id.node)?.cuts.label.as_ref()?.key))
    }

    /// The field that has a key; `None` if that is not loaded.
    pub fn field_with(&self, key: FieldKey) -> Option<FieldId> {
        let runtime = self.runtime();
        runtime.fields.id_of(key).or_else(|| Some(runtime.world_2d.node_with(key)?.into()))
    }
}
