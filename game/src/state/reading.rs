//! Reads things of a field into their stored form.

use super::{
    field_cuts::{split_key, FacetCuts, FieldCuts, Items},
    label::Label,
    record::PlantRecord,
    region::Region,
    spared::TileMask,
    stored::{FieldState, Header, Part, SparedTile, StoredRecord},
};
use crate::settings::{PlantId, RowLink};
use fyrox_grass_core::{
    facet::FacetId,
    fire::{Burns, SCORCH_SECONDS},
    layers::{tick_of, tile_of, time_of, Swath, Texel, TrailTexel},
};
use std::collections::BTreeMap;

/// A tile holds a time exactly for 72 hours. A checksum takes all cuts that are 18 hours old as one.
const EXACT_TICKS: i64 = 1 << 22;
/// Copies of a field drop a cut that has grown back at slightly different moments, so it is left out this many
/// ticks sooner.
const SPARE_TICKS: i64 = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    AsItIs,
    /// Only what every copy of the field has alike.
    Canonical,
}

/// Gives the tick that a cut or a burn is listed under, if it is wanted.
fn listing(
    items: &Items,
    [regrown, now]: [i64; 2],
    reading: Reading,
) -> impl Fn(i64) -> Option<i64> + '_ {
    let oldest = if reading == Reading::Canonical { now - EXACT_TICKS } else { i64::MIN };
    move |tick| {
        (tick > regrown && items.ticks.as_ref().is_none_or(|it| it.contains(&tick)))
            .then_some(tick.max(oldest))
    }
}

impl FieldCuts<'_> {
    pub(super) fn read(&self, items: &Items, tick: i64, reading: Reading) -> FieldState {
        let mut parts = Vec::new();
        if items.has_header && reading == Reading::AsItIs {
            parts.push(Part::Header(self.header().into()));
        }
        let regrown = tick_of(time_of(tick) - self.top().lifetime()).saturating_add(SPARE_TICKS);
        let mut facets: Vec<_> = items.tiles.keys().chain(items.spared.keys()).collect();
        facets.sort();
        facets.dedup();
        facets
            .into_iter()
            .for_each(|facet| self.read_tiles(*facet, items, [regrown, tick], reading, &mut parts));

        for (facet, keys) in &items.burns {
            let (holder, shift) = self.holder_of(*facet);
            let keys = keys.iter().map(|[x, z]| [*x, z + shift]).collect();
            let regrown = regrown.saturating_sub(tick_of(SCORCH_SECONDS.into()));
            let swaths = self.0[holder].cuts.burns.tiles.swaths(
                keys,
                shift,
                listing(items, [regrown, tick], reading),
            );
            parts.extend(
                (!swaths.is_empty()).then(|| Part::Burns(facet.0, Swath::encode(&swaths, tick))),
            );
        }
        for plants in items.plants.chunk_by(|a, b| a.species == b.species) {
            let (mut list, mut last) = (Vec::with_capacity(plants.len()), 0);
            for plant in plants {
                let mut record = self.record(*plant);
                record.cut = record.cut.filter(|it| *it > regrown);
                let is_untouched =
                    record == PlantRecord { root: record.root, ..Default::default() };
                let record = if is_untouched {
                    StoredRecord::Untouched
                } else {
                    StoredRecord::new(record, tick)
                };
                if !is_untouched || items.lists_untouched {
                    list.push((plant.number - std::mem::replace(&mut last, plant.number), record));
                }
            }
            parts.extend((!list.is_empty()).then(|| Part::Plants(plants[0].species, list)));
        }

        for paint in Vec::from_iter(&items.paint).chunk_by(|a, b| a.0 == b.0) {
            let (map, blank) = (paint[0].0, Default::default());
            let overlay = self.top().overrides.paint.get(&map).unwrap_or(&blank);
            parts.push(Part::Paint(map, overlay.store(paint.iter().map(|it| it.1)).into()));
        }
        FieldState { key: self.key(), parts }
    }

    fn header(&self) -> Header {
        let top = self.top();
        let paces = top
            .regrowth
            .iter()
            .map(|(id, all)| (*id, all.periods().map(|it| (it.age, it.regrow_time)).collect()));
        let rows: BTreeMap<_, _> = self.0.iter().flat_map(|it| &it.cuts.plants.rows).collect();
        Header {
            label: Label { key: Default::default(), ..self.label().clone() },
            paces: paces.collect(),
            rows: rows
                .into_values()
                .map(|it| RowLink { node: Default::default(), ..*it })
                .collect(),
            painted_span: top.overrides.span,
            told_until: top.told_until,
        }
    }

    /// A plant that may stand on any facet has a record on each, and is cut only where it stands.
    pub(super) fn record(&self, plant: PlantId) -> PlantRecord {
        let merged = |all: PlantRecord, own: PlantRecord| PlantRecord {
            removed: all.removed.max(own.removed),
            cut: all.cut.max(own.cut),
            pre_sculpt_factor: all.pre_sculpt_factor.or(own.pre_sculpt_factor),
            root: all.root.or(own.root),
            details: if all.details == Default::default() { own.details } else { all.details },
        };
        self.0.iter().map(|it| it.cuts.plants.record(plant)).reduce(merged).unwrap_or_default()
    }

    fn read_tiles(
        &self,
        facet: FacetId,
        items: &Items,
        [regrown, now]: [i64; 2],
        reading: Reading,
        parts: &mut Vec<Part>,
    ) {
        let (holder, shift) = self.holder_of(facet);
        let (cuts, shifted) = (&self.0[holder].cuts, |[x, z]: [i32; 2]| [x, z + shift]);
        let listed = listing(items, [regrown, now], reading);
        let keys = items.tiles.get(&facet).into_iter().flatten().copied().map(shifted).collect();
        let swaths = cuts.tiles.swaths(keys, shift, listed);

        let masks_of = |key| {
            let mut masks = cuts.spared.tiles.get(&shifted(key)).cloned().unwrap_or_default();
            masks.sort_unstable_by_key(|it| it.0);
            masks
        };
        // Whoever stamps those swaths takes their texels from the spared ones, and must be told to put them back.
        let mut spared: BTreeMap<_, _> = BTreeMap::new();
        for (key, cut) in cuts.spared.under(&swaths, shift) {
            let mut masks = masks_of(key);
            masks.iter_mut().for_each(|it| it.1 = std::array::from_fn(|row| it.1[row] & cut[row]));
            masks.retain(|it| it.1 != TileMask::default());
            if !masks.is_empty() {
                spared
                    .insert(key, if reading == Reading::Canonical { masks } else { masks_of(key) });
            }
        }
        let named =
            items.spared.get(&facet).into_iter().flatten().filter(|_| reading == Reading::AsItIs);
        spared.extend(named.map(|key| (*key, masks_of(*key))));
        let spared: Vec<SparedTile> = spared.into_iter().collect();
        parts
            .extend((!swaths.is_empty()).then(|| Part::Cuts(facet.0, Swath::encode(&swaths, now))));
        parts.extend((!spared.is_empty()).then_some(Part::Spared(facet.0, spared)));
    }

    /// The cuts that wait for their ground.
    pub(super) fn read_deferred(&self, region: &Region) -> Option<Part> {
        let within =
            self.top().deferred.iter().filter(|it| region.has(self.label(), Some(it.cut.rect())));
        let stored = within.map(|it| {
            let mut numbers = it.cut.to_numbers();
            (std::array::from_fn(|_| numbers.next().unwrap_or_default()), tick_of(it.time), it.gaps)
        });
        Some(Vec::from_iter(stored)).filter(|it| !it.is_empty()).map(Part::Deferred)
    }

    /// The fire that is on its way.
    pub(super) fn read_front(&self, region: &Region, tick: i64) -> Vec<Part> {
        let mut facets = BTreeMap::<_, Vec<_>>::new();
        for FacetCuts { id, cuts, .. } in &self.0 {
            for arrival in cuts.burns.arrivals() {
                let held = tile_of(arrival.cell);
                let (facet, key) = split_key(*id, held);
                if region.has(self.label(), Some(Burns::tile_rect(key))) {
                    let cell = arrival.shifted(key[1] - held[1]).cell;
                    facets.entry(facet).or_default().push((
                        cell,
                        arrival.tick - tick,
                        arrival.reach,
                    ));
                }
            }
        }
        facets.into_iter().map(|(facet, cells)| Part::Front(facet.0, cells)).collect()
    }

    pub(super) fn read_trails(&self, region: &Region, tick: i64) -> Vec<Part> {
        let part_of = |facet: &FacetCuts| {
            let tiles = facet.trails.as_ref().filter(|it| !it.is_empty())?.finished_tiles();
            let mut keys: Vec<_> = tiles
                .keys()
                .filter(|it| region.has(self.label(), Some(TrailTexel::tile_rect(*it))))
                .collect();
            keys.sort_unstable();
            let packed: Vec<_> = keys
                .into_iter()
                .filter_map(|key| Some((key, tiles.pack_tile(key, time_of(tick))?)))
                .collect();
            (!packed.is_empty()).then_some(Part::Trails(facet.id.0, packed))
        };
        self.0.iter().filter_map(part_of).collect()
    }
}
