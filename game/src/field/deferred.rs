//! Defers cuts while a field's ground or plants are not loaded, and replays them on load.

use super::{facet::Facet, site::Site, Field};
use crate::{
    engine::{share_a_layer, Aabb, RectExt},
    interaction::{Actors, Cut},
    state::DeferredCut,
};

/// Ground probes along each side of a cut. Each has one bit of the gap mask.
const PROBES: u8 = 5;
/// The gap mask's bit for plants that were not loaded.
pub(crate) const NOT_LOADED: u32 = 1 << 31;

/// The first of four bits that count the rows which were not there.
const FIRST_ROW_BIT: u8 = PROBES * PROBES;

impl Field {
    /// What is missing under a cut in field space, as bits; 0 if nothing is.
    fn gaps_under(&self, cut: &Cut) -> u32 {
        let loading = if self.is_loading { NOT_LOADED } else { 0 };
        let site = &self.facets[0].site;
        if let Some(surface) = &self.surface {
            let (rect, heights) = (cut.rect().padded(self.tallest()), cut.heights());
            let reach = cut.reach_in_height() + self.tallest();
            let bounds: Aabb = rect.between_heights(heights.min - reach, heights.max + reach);
            return surface.tracker.missing_in(&bounds) as u32 | loading;
        }
        if !cut.rect().overlaps(&site.square()) {
            return 0;
        }
        let rect = cut.rect().intersection(site.square());
        let rows = self.facets[0].absent_rows.iter().filter(|it| it.overlaps(&rect)).count().min(15)
            as u32;
        let missing = rect
            .cell_centres(PROBES.into())
            .enumerate()
            .filter(|it| site.ground.height_at(it.1).is_none());
        missing.fold(loading | rows << FIRST_ROW_BIT, |gaps, (probe, _)| gaps | 1 << probe)
    }

    /// `cut` is in field space.
    pub(super) fn defer_if_unloaded(&mut self, cut: Cut) {
        let gaps = self.gaps_under(&cut);
        if gaps == 0 {
            return;
        }
        let Site { cuts, ground, .. } = &mut self.facets[0].site;
        cuts.defer(cut, gaps, |at| gaps & NOT_LOADED != 0 || ground.height_at(at).is_none());
    }

    /// Remembers what actors mow where its ground or its plants are not loaded.
    pub(super) fn defer_sweeps(&mut self, actors: &Actors) {
        for sweep in actors.sweeps() {
            let (site, own) = (&self.facets[0].site, sweep.moved(&self.to_world.inverse()));
            let middle = (own.rect().min + own.rect().max) / 2.0;
            let may_be_missing = self.is_loading
                || self.surface.is_some()
                || !self.facets[0].absent_rows.is_empty()
                || site.ground.height_at(middle).is_none();
            if may_be_missing && share_a_layer(sweep.layers, self.layers()) {
                self.defer_if_unloaded(own);
            }
        }
    }

    /// Call once the ground and plants are up to date.
    pub(super) fn make_deferred_cuts(&mut self) {
        let Facet { site: top, absent_rows, .. } = &mut self.facets[0];
        if top.cuts.deferred.is_empty() || self.is_loading {
            self.deferred_for = None;
            return;
        }
        // Ground that only moves was somewhere else when the cut fell.
        let parts = Some(top.ground.parts_signature() ^ absent_rows.len() as u64);
        if std::mem::replace(&mut self.deferred_for, parts) == parts {
            return;
        }
        let (mut deferred, now) = (std::mem::take(&mut top.cuts.deferred), top.cuts.now);
        // These were sown after the cuts, which must leave them.
        let spared = top.cuts.spared.clone();
        deferred.retain_mut(|DeferredCut { cut, time, gaps }| {
            let left = self.gaps_under(cut);
            if std::mem::replace(gaps, left) != left {
                self.cut_in_the_past(cut, *time, now);
            }
            left != 0
        });
        let cuts = &mut self.facets[0].site.cuts;
        (cuts.deferred, cuts.spared) = (deferred, spared);
    }

    /// `cut` is in field space. What was cut later stays as it is, and no clippings fly.
    fn cut_in_the_past(&mut self, cut: &Cut, time: f64, now: f64) {
        for facet in &mut self.facets {
            let clippings: Vec<_> =
                facet.populations.iter_mut().map(|it| std::mem::take(&mut it.clippings)).collect();
            facet.site.cuts.now = time;
            facet.cut(
                &cut.mapped(|it| facet.id.local(it)),
                &mut vec![Default::default(); clippings.len()],
            );
            facet.site.cuts.now = now;
            facet.populations.iter_mut().zip(clippings).for_each(|(it, own)| it.clippings = own);
        }
    }
}
