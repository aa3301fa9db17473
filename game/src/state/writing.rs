//! Clears things of a field, and writes stored ones into it.

use super::{
    cuts::{DeferredCut, MAX_DEFERRED},
    field_cuts::{split_key, FacetCuts, FieldCuts},
    label::Label,
    record::PlantRecord,
    region::Region,
    stored::{with_ids, FieldState, Header, Part},
};
use crate::{interaction::Cut, settings::PlantId};
use fyrox_grass_core::{
    facet::FacetId,
    fire::{Arrival, Burns},
    layers::{on_tick, tile_of, time_of, Period, Regrowth, Swath, Texel, Timestamp, TrailTexel},
    rect::Rect,
};

impl FieldCuts<'_> {
    /// Makes a region as the level has it, but for trails.
    pub fn clear(&mut self, region: &Region) {
        let Some(items) = self.items_in(region).filter(|_| self.has_past()) else { return };
        for (facet, keys) in items.tiles {
            let (holder, shift) = self.holder_of(facet);
            self.0[holder]
                .cuts
                .tiles
                .remove_tiles(&Vec::from_iter(keys.into_iter().map(|[x, z]| [x, z + shift])));
        }
        for (facet, keys) in items.spared {
            let (holder, shift) = self.holder_of(facet);
            keys.into_iter()
                .for_each(|[x, z]| _ = self.0[holder].cuts.spared.tiles.remove(&[x, z + shift]));
        }
        for (facet, keys) in items.burns {
            let (holder, shift) = self.holder_of(facet);
            self.0[holder]
                .cuts
                .burns
                .tiles
                .remove_tiles(&Vec::from_iter(keys.into_iter().map(|[x, z]| [x, z + shift])));
        }
        items.plants.into_iter().for_each(|it| self.set_record(it, PlantRecord::default()));
        let label = self.label().clone();
        for FacetCuts { id, cuts, .. } in &mut self.0 {
            cuts.burns.cancel(|cell| {
                region.has(&label, Some(Burns::tile_rect(split_key(*id, tile_of(cell)).1)))
            });
        }
        let top = &mut *self.0[0].cuts;
        top.deferred.retain(|it| !region.has(&label, Some(it.cut.rect())));
        for (map, part) in items.paint {
            top.overrides.paint.entry(map).or_default().remove(part);
            top.overrides.unwritten_paint.insert((map, part));
        }
        top.overrides.paint.retain(|_, it| !it.is_empty());
    }

    pub fn clear_trails(&mut self, region: &Region) {
        let label = self.label().clone();
        for trails in
            self.0.iter_mut().filter_map(|it| it.trails.as_mut()).filter(|it| !it.is_empty())
        {
            let mut tiles = trails.finished_tiles();
            let keys =
                tiles.keys().filter(|it| region.has(&label, Some(TrailTexel::tile_rect(*it))));
            tiles.remove_tiles(&keys.collect::<Vec<_>>());
            trails.restart(tiles);
        }
    }

    /// Takes back the cuts of one tick, from a first tile to a last.
    pub(super) fn erase(&mut self, facet: FacetId, tick: i64, tiles: [[i32; 2]; 2]) {
        if let Some(own) = self.0.iter_mut().find(|it| it.id == facet) {
            let [first, last] = tiles.map(|it| Timestamp::tile_rect(it).centre());
            own.cuts.tiles.erase(Rect::spanning(first, last), tick);
        }
    }

    /// `state` has been checked, and was read at `tick`. A reset clears `region`.
    pub(super) fn merge(&mut self, state: &FieldState, tick: i64, region: &Region) {
        let is_reset = state.parts.contains(&Part::Reset);
        if let Some(label) = state.header().map(|it| &it.label) {
            let (key, is_running) =
                (self.top().label.as_ref().map_or(state.key, |it| it.key), self.is_running());
            match &mut self.0[0].cuts.label {
                Some(own) if is_running => own.is_fixed &= label.is_fixed,
                own => *own = Some(Label { key, ..label.clone() }),
            }
        }
        if is_reset {
            self.clear(region);
        }
        state.parts.iter().for_each(|part| self.merge_part(part, tick));
    }

    fn merge_part(&mut self, part: &Part, tick: i64) {
        match part {
            Part::Header(header) => self.merge_header(header, tick),
            Part::Reset => (),
            Part::Cuts(facet, bytes) => {
                let (holder, shift) = self.holder_of(FacetId(*facet));
                let cuts = &mut *self.0[holder].cuts;
                for swath in Swath::decode(bytes, tick).unwrap_or_default() {
                    cuts.tiles.add_swath(&swath, shift, on_tick(cuts.now).max(time_of(tick)));
                    cuts.spared.remove_swath(&swath, shift);
                }
            }
            Part::Burns(facet, bytes) => {
                let (holder, shift) = self.holder_of(FacetId(*facet));
                let cuts = &mut *self.0[holder].cuts;
                for swath in Swath::decode(bytes, tick).unwrap_or_default() {
                    cuts.burns.tiles.set_swath(&swath, shift, time_of(swath.tick));
                }
            }
            Part::Front(facet, cells) => {
                let (holder, shift) = self.holder_of(FacetId(*facet));
                for &(cell, ticks, reach) in cells {
                    self.0[holder]
                        .cuts
                        .burns
                        .enqueue(Arrival { cell, tick: tick + ticks, reach }.shifted(shift));
                }
            }
            Part::Spared(facet, tiles) => {
                let (holder, shift) = self.holder_of(FacetId(*facet));
                let cuts = &mut *self.0[holder].cuts;
                for ([x, z], masks) in tiles {
                    let key = [*x, z + shift];
                    cuts.spared.tiles.remove(&key);
                    masks.iter().for_each(|(species, mask)| cuts.spared.add(*species, key, mask));
                    cuts.tiles.touch(key);
                }
            }
            Part::Plants(species, plants) => {
                with_ids(*species, plants)
                    .for_each(|(id, record)| self.set_record(id, record.to_record(tick)));
            }
            Part::Paint(map, stored) => {
                let overrides = &mut self.0[0].cuts.overrides;
                let parts = overrides.paint.entry(*map).or_default().merge(stored);
                overrides.unwritten_paint.extend(parts.into_iter().map(|it| (*map, it)));
                overrides.paint.retain(|_, it| !it.is_empty());
            }
            Part::Deferred(stored) => {
                let deferred = &mut self.0[0].cuts.deferred;
                let cut_of = |&(numbers, tick, gaps)| {
                    Some(DeferredCut {
                        cut: Cut::from_numbers(numbers)?,
                        time: time_of(tick),
                        gaps,
                    })
                };
                deferred.extend(stored.iter().filter_map(cut_of));
                deferred.make_contiguous().sort_by(|a, b| a.time.total_cmp(&b.time));
                deferred.drain(..deferred.len().saturating_sub(MAX_DEFERRED));
                self.0[0].cuts.applied.has_deferred = true;
            }
            Part::Trails(facet, tiles) => {
                if let Some(trails) =
                    self.0.iter_mut().find(|it| it.id.0 == *facet).and_then(|it| it.trails.as_mut())
                {
                    tiles.iter().for_each(|(key, text)| {
                        trails.tiles.unpack_tile(*key, text, time_of(tick))
                    });
                }
            }
        }
    }

    fn merge_header(&mut self, header: &Header, tick: i64) {
        // The cuts that a running field still has keep their own paces.
        let has_paces = !self.is_running() || self.0.iter().all(|it| !it.cuts.is_regrowing());
        self.0[0].cuts.overrides.span = header.painted_span;
        for FacetCuts { cuts, .. } in &mut self.0 {
            cuts.told_until = header.told_until;
            cuts.applied.has_rows |= cuts.plants.adopt_rows(&header.rows);
            if has_paces && !header.paces.is_empty() {
                let since = (on_tick(cuts.now) - time_of(tick)).max(0.0);
                let regrowth = |periods: &[(f64, f32)]| {
                    let mut regrowth = Regrowth::default();
                    periods.iter().for_each(|&(age, regrow_time)| {
                        regrowth.restore(Period { age, regrow_time })
                    });
                    regrowth.advance(since);
                    regrowth
                };
                cuts.regrowth =
                    header.paces.iter().map(|(id, periods)| (*id, regrowth(periods))).collect();
                cuts.applied.has_paces = true;
            }
        }
    }

    /// A plant that has a root of its own may stand on any facet.
    fn set_record(&mut self, plant: PlantId, record: PlantRecord) {
        let edit = self.0.iter().find_map(|it| it.cuts.plants.details.get(&plant)?.edit.as_ref());
        if edit != record.details.edit.as_ref() {
            self.0[0].cuts.overrides.unwritten_plants.insert(plant);
        }
        let is_anywhere = record.root.is_some() || record.details.edit.is_some();
        let holder = plant.facet().filter(|_| !is_anywhere).map(|it| self.holder_of(it).0);
        for (at, FacetCuts { cuts, .. }) in self.0.iter_mut().enumerate() {
            let own = if holder.is_none_or(|it| it == at) {
                record.clone()
            } else {
                PlantRecord::default()
            };
            if cuts.plants.pre_sculpt_factors.get(&plant) != own.pre_sculpt_factor.as_ref() {
                let rects =
                    cuts.applied.resculpted.into_iter().chain(plant.scattered_at().map(Rect::at));
                cuts.applied.resculpted = rects.reduce(Rect::union);
            }
            cuts.plants.set_record(plant, own);
        }
    }
}
