//! The fields' state in a save-game of the engine's.

use super::{
    cuts::Cuts,
    envelope::Kind,
    field_cuts::{split_key, FieldCuts, Items},
    reading::Reading,
    region::Region,
    saving::{CutsKey, SavedCuts},
    stored::{check, FieldState},
};
use crate::settings::{PlantId, SpeciesId};
use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use fyrox::{
    core::{log::Log, pool::Handle, visitor::prelude::*},
    scene::node::Node,
};
use fyrox_grass_core::{
    facet::FacetId,
    layers::{tick_of, Period},
};
use std::collections::BTreeMap;

/// A saved list is searched until this many items in a row are missing.
const MAX_GAP: usize = 64;

/// One [`Period`] of one species.
#[derive(Clone, Default, Visit)]
struct SavedPeriod {
    species: u32,
    age: f32,
    regrow_time: f32,
}

#[derive(Clone, Default, Visit)]
#[visit(optional)]
pub(super) struct Record {
    node: Handle<Node>,
    index: u32,
    cuts: String,
    regrowth: Vec<SavedPeriod>,
    /// Only format 2 has its removed plants here.
    removed: String,
    /// Its label, its crops and all else that `cuts` lacks.
    rest: String,
}

impl Record {
    pub fn new((node, index): CutsKey, cuts: &mut Cuts) -> Self {
        let rest = if cuts.label.is_some() { rest_of(cuts) } else { String::new() };
        let periods = cuts.regrowth.iter().flat_map(|(id, all)| {
            all.periods().map(|it| SavedPeriod {
                species: id.0,
                age: it.age as f32,
                regrow_time: it.regrow_time,
            })
        });
        Self {
            node,
            index,
            cuts: cuts.to_text(),
            regrowth: periods.collect(),
            removed: String::new(),
            rest,
        }
    }

    fn to_cuts(&self, now: f64) -> Result<Cuts, &'static str> {
        let mut cuts = Cuts::from_text(&self.cuts)?;
        for word in self.removed.split_whitespace() {
            let plant = PlantId::parse(word).ok_or("have a damaged list of removed plants")?;
            cuts.plants.removed.insert(plant, 0.0);
        }
        for &SavedPeriod { species, age, regrow_time } in &self.regrowth {
            cuts.regrowth
                .entry(SpeciesId(species))
                .or_default()
                .restore(Period { age: age.into(), regrow_time });
        }
        cuts.start_at(now);
        if !self.rest.is_empty() {
            let read =
                || Kind::Field.open::<(i64, FieldState)>(&BASE64.decode(&self.rest).ok()?).ok();
            let (tick, state) = read()
                .filter(|(tick, it)| check(std::slice::from_ref(it), *tick).is_ok())
                .ok_or("are damaged")?;
            FieldCuts::stopped(&mut cuts).merge(&state, tick, &Region::All);
        }
        Ok(cuts)
    }
}

fn rest_of(cuts: &mut Cuts) -> String {
    let mut plants: Vec<_> =
        cuts.plants.details.keys().chain(cuts.plants.roots.keys()).copied().collect();
    plants.sort();
    plants.dedup();
    let mut burns = BTreeMap::<_, Vec<_>>::new();
    for (facet, key) in cuts.burns.tiles.keys().map(|it| split_key(FacetId::TOP, it)) {
        burns.entry(facet).or_default().push(key);
    }
    let (items, tick) = (
        Items {
            has_header: true,
            plants,
            burns,
            paint: cuts.overrides.parts().collect(),
            ..Default::default()
        },
        tick_of(cuts.now),
    );
    let field = FieldCuts::stopped(cuts);
    let mut state = field.read(&items, tick, Reading::AsItIs);
    state.parts.extend(field.read_front(&Region::All, tick));
    if let Some(super::stored::Part::Header(header)) = state.parts.first_mut() {
        (header.paces, header.rows) = Default::default();
    }
    BASE64.encode(Kind::Field.seal(&(tick, state)))
}

impl SavedCuts {
    pub(super) fn keep_unread(&mut self, record: Record, cause: &str) {
        let Record { node, index, .. } = record;
        Log::warn(format!(
            "Grass field {index} on node {node}: its saved cuts {cause}, so they do not show. They \
             are saved unchanged until it is cut."
        ));
        self.unreadable.insert((node, index), record);
    }

    /// Takes every item that is there, whatever the list says its length is.
    fn read(&mut self, list: &mut Visitor) {
        let (mut length, mut found, mut gap) = (0u32, 0, 0);
        length.visit("Length", list).ok();
        for item in 0.. {
            let mut record = Record::default();
            if record.visit(&format!("Item{item}"), list).is_err() {
                gap += 1;
                if gap == MAX_GAP {
                    break;
                }
                continue;
            }
            (found, gap) = (found + 1, 0);
            match record.to_cuts(self.now) {
                Ok(cuts) => {
                    self.loaded.insert((record.node, record.index));
                    self.put((record.node, record.index), cuts);
                }
                Err(cause) => self.keep_unread(record, cause),
            }
        }
        if found != length {
            Log::warn(format!(
                "The grass's saved list of cuts says that it has {length} items, and has {found}. Using those."
            ));
        }
    }
}

/// Its `now` must be set before it is read.
impl Visit for SavedCuts {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        if visitor.is_reading() {
            self.read(&mut *visitor.enter_region(name)?);
            return Ok(());
        }
        let mut records = self.unreadable.clone();
        // Unloaded fields have no node.
        let free = (0..)
            .map(|it| (Handle::NONE, it))
            .filter(|it| !self.unreadable.contains_key(it) && !self.by_field.contains_key(it));
        let keys: Vec<_> = free.take(self.unloaded.len()).collect();
        let all = self.by_field.iter_mut().chain(keys.iter().zip(self.unloaded.values_mut()));
        for (key, cuts) in all.filter(|(_, cuts)| !cuts.is_empty()) {
            cuts.set_time(self.now);
            records.insert(*key, Record::new(*key, cuts));
        }
        records.into_values().collect::<Vec<_>>().visit(name, visitor)
    }
}
