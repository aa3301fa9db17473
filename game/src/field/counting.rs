//! Counts a species' plants a little at a time, in order of rank. Any prefix of its points is evenly spread, so
//! a count that stops early is an estimate.

use super::{population::Population, site::Site, view::FieldView};
use crate::settings::SpeciesId;
use fyrox::core::instant::Instant;
use std::time::Duration;

/// An estimate stops after this many points. After `MIN_POINTS` it also stops at `MAX_TIME`, since points that are
/// far apart may each need the trees round them.
const MAX_POINTS: u64 = 20_000;
const MIN_POINTS: u64 = 100;
const MAX_TIME: Duration = Duration::from_millis(25);

/// About this many points go between two readings of the clock.
const STEP_POINTS: u64 = 4;

/// A count that is under way, for [`FieldView::count_some`].
#[derive(Clone, Debug, Default)]
pub struct PlantCount {
    /// How many facets are done, and their plants.
    facets: usize,
    plants: u64,
    sample: Sample,
}

#[derive(Clone, Debug, Default)]
struct Sample {
    rank: u64,
    points: u64,
    found: u64,
    spent: Duration,
}

impl Sample {
    /// Returns the facet's plants once it is done.
    fn extend(&mut self, site: &Site, population: &Population, deadline: Instant) -> Option<u64> {
        let (maps, scatter, instances) =
            (population.maps(site), &population.scatter, population.instances(site));
        let lattice = &scatter.lattice;
        if !population.species.is_model() && scatter.is_whole(&maps)
            || population.species.is_model() && instances.is_none()
        {
            return Some(population.count(site));
        }
        let step = (lattice.threshold / lattice.count().max(1)).max(1).saturating_mul(STEP_POINTS);
        let mut now = Instant::now();
        while self.rank < lattice.threshold
            && self.points < MAX_POINTS
            && (self.points < MIN_POINTS || self.spent < MAX_TIME)
        {
            if now > deadline {
                return None;
            }
            let ranks = self.rank..self.rank.saturating_add(step).min(lattice.threshold);
            lattice.visit(lattice.top, &ranks, &mut |point| {
                self.points += 1;
                match instances {
                    Some(instances) => instances.grow(&maps, &point, 0..1, |_| self.found += 1),
                    None => scatter.grow(&maps, &point, 0..1, &mut |_| self.found += 1),
                }
            });
            let earlier = std::mem::replace(&mut now, Instant::now());
            (self.rank, self.spent) = (ranks.end, self.spent + (now - earlier));
        }
        let share =
            if self.rank < lattice.threshold { scatter.share_under(self.rank) } else { 1.0 };
        Some(
            (self.found as f64 / f64::from(share)).round() as u64
                + instances.map_or(0, |it| it.placed_count() as u64),
        )
    }
}

impl FieldView<'_> {
    /// As [`blade_count_of`](Self::blade_count_of), for a tool that must not stall: it works for about `time`, and
    /// returns the count once that is done. On a large field the estimate is coarser.
    pub fn count_some(
        &self,
        species: SpeciesId,
        count: &mut PlantCount,
        time: Duration,
    ) -> Option<u64> {
        let deadline = Instant::now() + time;
        for (site, population) in
            self.populations().filter(|it| it.1.id == species).skip(count.facets)
        {
            count.plants += count.sample.extend(site, population, deadline)?;
            (count.facets, count.sample) = (count.facets + 1, Sample::default());
        }
        Some(count.plants)
    }
}
