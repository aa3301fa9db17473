//! A client's copy of what its server has said. Whatever the client does itself is a prediction: it shows at once,
//! and is later replaced from this copy.

use super::{
    change::Change,
    cuts::Cuts,
    delta::{ChangeCursor, ChangeOutcome, Content, GrassChanges},
    field_cuts::{FieldCuts, Items},
    reading::Reading,
    region::{rect_of, Region},
    stored::Part,
    value::Scope,
    world::World,
};
use crate::settings::FieldKey;
use fyrox_grass_core::layers::{tick_of, time_of};
use std::collections::BTreeMap;

/// How long a prediction shows, in seconds: over the round trip of any connection that a game is playable on.
const PREDICTION_SECONDS: f64 = 2.0;
/// A client's clock is set once it is this many seconds behind a message, or ahead of one. Messages come late, so
/// it is mostly a little ahead.
const MAX_LAG: f64 = 0.1;
const MAX_LEAD: f64 = 3.0;

/// The server's fields, at the time of its last message.
#[derive(Default)]
pub(crate) struct Confirmed {
    fields: BTreeMap<FieldKey, Cuts>,
    now: f64,
}

impl World for Confirmed {
    fn visit(
        &mut self,
        is_wanted: &dyn Fn(FieldKey) -> bool,
        visit: &mut dyn FnMut(&mut FieldCuts),
    ) {
        self.fields
            .iter_mut()
            .filter(|it| is_wanted(*it.0))
            .for_each(|it| visit(&mut FieldCuts::stopped(it.1)));
    }

    fn add_unloaded(&mut self, key: FieldKey, is_2d: bool) {
        self.fields.entry(key).or_insert_with(|| Cuts::unloaded(key, is_2d, self.now));
    }

    fn time(&self) -> f64 {
        self.now
    }

    fn set_time(&mut self, now: f64) {
        self.now = now;
        for cuts in self.fields.values_mut() {
            cuts.set_time(now);
            cuts.forget_regrown();
        }
    }
}

#[derive(Default)]
pub(crate) struct Replica {
    pub cursor: ChangeCursor,
    pub confirmed: Confirmed,
    /// Each with the time at which it ends.
    predictions: BTreeMap<FieldKey, BTreeMap<Change, f64>>,
    next_end: f64,
}

impl Replica {
    /// Takes what the client has done as predictions, and ends those that are due.
    pub fn follow(&mut self, world: &mut dyn World) {
        let now = world.time();
        world.visit(&|_| true, &mut |field| {
            for (change, _) in field.take_changes().into_iter().filter(|it| it.0 != Change::Header)
            {
                // A field that has just started gets the server's state at once.
                let end = if change == Change::All { now } else { now + PREDICTION_SECONDS };
                self.predictions.entry(field.key()).or_default().insert(change, end);
                self.next_end = self.next_end.min(end);
            }
        });
        if now < self.next_end {
            return;
        }
        let mut due = BTreeMap::<_, Vec<_>>::new();
        self.predictions.retain(|key, changes| {
            changes.retain(|change, end| {
                // The clock may have been set back.
                let is_due = !(now + 1e-9..=now + PREDICTION_SECONDS).contains(end);
                if is_due {
                    due.entry(*key).or_default().push(*change);
                }
                !is_due
            });
            !changes.is_empty()
        });
        self.next_end =
            self.predictions.values().flat_map(|it| it.values()).fold(f64::MAX, |a, b| a.min(*b));
        world.visit(&|key| due.contains_key(&key), &mut |field| {
            self.restore(field, &due[&field.key()])
        });
    }

    fn restore(&mut self, field: &mut FieldCuts, changes: &[Change]) {
        let (tick, mut blank) = (tick_of(self.confirmed.now), Cuts::default());
        let confirmed =
            FieldCuts::stopped(self.confirmed.fields.get_mut(&field.key()).unwrap_or(&mut blank));
        let mut state = if changes.contains(&Change::All) {
            field.clear(&Region::All);
            let items =
                confirmed.items_in(&Region::All).filter(|_| confirmed.top().label.is_some());
            confirmed.read(&items.unwrap_or_default(), tick, Reading::AsItIs)
        } else {
            for change in changes {
                if let Change::Cut(facet, tick, tiles) = change {
                    field.erase(*facet, *tick, *tiles);
                }
            }
            let items = Items { ticks: None, ..Items::of_changes(changes.iter().copied()) };
            confirmed.read(&items, tick, Reading::AsItIs)
        };
        state.key = field.key();
        field.merge(&state, tick, &Region::All);
        field.take_changes();
    }

    fn judge(&self, Content { end, start, .. }: &Content) -> ChangeOutcome {
        let own = self.cursor;
        let is_older = own.journal == end.journal
            && ((end.revision, end.tick) < (own.revision, own.tick) || own == *end);
        let follows = start.is_none_or(|start| {
            own.journal == end.journal
                && own.revision >= end.revision.saturating_sub(start.revisions)
                && (own.cells == end.cells || Some(own.cells) == start.cells)
        });
        match (is_older, follows) {
            (true, _) => ChangeOutcome::Outdated,
            (_, true) => ChangeOutcome::Applied,
            _ => ChangeOutcome::Gap,
        }
    }

    pub fn apply(&mut self, world: &mut dyn World, changes: &GrassChanges) -> ChangeOutcome {
        let content @ Content { end, start, fields } = &changes.content;
        let outcome = self.judge(content);
        if outcome != ChangeOutcome::Applied {
            return outcome;
        }
        self.follow(world);
        if start.is_none() {
            (self.confirmed, self.predictions) = Default::default();
        }
        let now = time_of(end.tick);
        if start.is_none() || !(-MAX_LAG..MAX_LEAD).contains(&(world.time() - now)) {
            world.set_time(now);
            self.next_end = 0.0;
        }
        self.confirmed.set_time(now);
        for (key, header) in fields.iter().filter_map(|it| Some((it.key, it.header()?))) {
            self.confirmed.add_unloaded(key, header.label.is_2d);
        }
        merge(&mut self.confirmed, content);
        merge(world, content);
        // A field is listed again when it next comes into the region.
        let region = Region::touching(end.cells);
        self.confirmed.fields.retain(|_, it| {
            it.has_past() || it.label.as_ref().is_some_and(|it| region.has(it, None))
        });
        self.cursor = *end;
        outcome
    }

    /// For a client that frees the memory of what it has left behind.
    pub fn forget(&mut self, world: &mut dyn World, scope: Scope) {
        self.follow(world);
        scope.clear(&mut self.confirmed);
        scope.clear(world);
        world.visit(&|_| true, &mut |field| _ = field.take_changes());
        if !matches!(scope, Scope::Rect(rect) if !rect.overlaps(&rect_of(self.cursor.cells))) {
            self.cursor = ChangeCursor::default();
        }
    }

    pub fn bytes(&self) -> usize {
        self.confirmed.fields.values().map(|it| size_of::<Cuts>() + it.bytes()).sum()
    }
}

fn merge(world: &mut dyn World, Content { end, start, fields }: &Content) {
    let entered =
        |known| Region::Touching { rect: rect_of(end.cells), known: Some(rect_of(known)) };
    let cleared = start.map_or(Some(Region::All), |it| it.cells.map(entered));
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    fields.iter().for_each(|it| by_key.entry(it.key).or_default().push(it));
    world.visit(&|key| cleared.is_some() || by_key.contains_key(&key), &mut |field| {
        cleared.iter().for_each(|it| field.clear(it));
        for state in by_key.get(&field.key()).into_iter().flatten() {
            // A field that the server has dropped has no past anywhere.
            let is_dropped = state.parts == [Part::Reset];
            field.merge(
                state,
                end.tick,
                &if is_dropped { Region::All } else { Region::touching(end.cells) },
            );
        }
        field.take_changes();
    });
}
