//! A server's list of what has changed lately. It holds names and not values, so a client that is far behind gets
//! each thing once, as it is now.

use super::{
    change::Change,
    delta::{ChangeCursor, Content, GrassChanges, Start},
    field_cuts::{FieldCuts, Items},
    reading::Reading,
    region::{rect_of, Cells, Region},
    stored::{FieldState, Part},
    world::World,
};
use crate::{error::GrassError, settings::FieldKey};
use fyrox::core::uuid::Uuid;
use fyrox_grass_core::{layers::tick_of, rect::Rect};
use std::collections::{BTreeMap, VecDeque};

/// A client that is further behind gets a snapshot. Sixty-four players who mow without a pause make this many
/// changes in 17 s, and it takes 4 MB.
const MAX_ENTRIES: usize = 1 << 16;

struct Entry {
    field: FieldKey,
    change: Change,
    /// In the level's plan.
    bounds: Rect,
}

pub(crate) struct Journal {
    id: [u8; 3],
    entries: VecDeque<Entry>,
    revision: u64,
}

/// Thousands of 2D sprites may never be touched, and clients need not hear of those.
fn is_worth_sharing(field: &FieldCuts) -> bool {
    field.is_followed() || !field.label().is_2d || field.has_past()
}

impl Journal {
    /// Whatever has changed so far is in the snapshot that each client gets first.
    pub fn new(world: &mut dyn World) -> Self {
        let [a, b, c, ..] = Uuid::new_v4().into_bytes();
        let mut journal = Self { id: [a, b, c.max(1)], entries: VecDeque::new(), revision: 0 };
        journal.follow(world);
        Self { entries: VecDeque::new(), ..journal }
    }

    /// Lists the fields' changes.
    pub fn follow(&mut self, world: &mut dyn World) {
        world.visit(&|_| true, &mut |field| {
            let changes = if is_worth_sharing(field) { field.take_changes() } else { Vec::new() };
            for (change, bounds) in changes {
                let label = field.label();
                let bounds = if label.is_fixed {
                    label.frame.in_level(bounds.unwrap_or(label.square()))
                } else {
                    Rect::EVERYWHERE
                };
                self.add(label.key, change, bounds);
            }
        });
    }

    /// For a field that is gone, with changes that were not listed.
    pub fn add_dropped(&mut self, field: FieldKey) {
        self.add(field, Change::All, Rect::EVERYWHERE);
    }

    fn add(&mut self, field: FieldKey, change: Change, bounds: Rect) {
        if self.entries.len() == MAX_ENTRIES {
            self.entries.pop_front();
        }
        self.entries.push_back(Entry { field, change, bounds });
        self.revision += 1;
    }

    pub fn changes_since(
        &self,
        world: &mut dyn World,
        cursor: ChangeCursor,
        cells: Cells,
    ) -> Result<GrassChanges, GrassError> {
        let (tick, rect, mut fields) = (tick_of(world.time()), rect_of(cells), Vec::new());
        let missed = self
            .revision
            .checked_sub(cursor.revision)
            .filter(|it| cursor.journal == self.id && *it <= self.entries.len() as u64);
        let start = missed.map(|revisions| Start {
            revisions,
            cells: Some(cursor.cells).filter(|it| *it != cells),
        });

        if start.is_none_or(|it| it.cells.is_some()) {
            let entered = Region::Touching { rect, known: start.map(|_| rect_of(cursor.cells)) };
            world.visit(&|_| true, &mut |field| {
                let items = is_worth_sharing(field).then(|| field.items_in(&entered)).flatten();
                fields.extend(
                    items
                        .map(|it| field.read(&it, tick, Reading::AsItIs))
                        .filter(|it| !it.parts.is_empty()),
                );
            });
        }

        let mut changed = BTreeMap::<_, Vec<_>>::new();
        for entry in self
            .entries
            .iter()
            .rev()
            .take(missed.unwrap_or(0) as usize)
            .filter(|it| it.bounds.overlaps(&rect))
        {
            changed.entry(entry.field).or_default().push(entry.change);
        }
        if !changed.is_empty() {
            let mut gone: Vec<_> = changed.keys().copied().collect();
            world.visit(&|key| changed.contains_key(&key), &mut |field| {
                gone.retain(|it| *it != field.key());
                let changes = &changed[&field.key()];
                let is_reset = changes.contains(&Change::All);
                let items = match is_reset {
                    true => Items {
                        has_header: true,
                        ..field.items_in(&Region::touching(cells)).unwrap_or_default()
                    },
                    false => Items::of_changes(changes.iter().copied()),
                };
                let mut state = field.read(&items, tick, Reading::AsItIs);
                state.parts.extend(is_reset.then_some(Part::Reset));
                fields.extend(Some(state).filter(|it| !it.parts.is_empty()));
            });
            // A field that is not loaded is dropped once it has no past.
            fields.extend(gone.into_iter().map(|key| FieldState { key, parts: vec![Part::Reset] }));
        }
        let end = ChangeCursor { journal: self.id, revision: self.revision, tick, cells };
        GrassChanges::new(Content { end, start, fields })
    }

    pub fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<Entry>()
    }
}

/// A CRC-32 of all that the fields have in some cells, but for their trails and the cuts that wait for ground.
pub(crate) fn checksum(world: &mut dyn World, cells: Cells) -> u32 {
    let (tick, mut fields) = (tick_of(world.time()), Vec::new());
    world.visit(&|_| true, &mut |field| {
        let items = field.has_past().then(|| field.items_in(&Region::touching(cells))).flatten();
        fields.extend(
            items.map(|it| field.read(&it, tick, Reading::Canonical)).filter(FieldState::has_past),
        );
    });
    fields.sort_by_key(|it| it.key);
    crc32fast::hash(&postcard::to_allocvec(&fields).expect("memory takes every write"))
}
