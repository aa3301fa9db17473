//! Keeps a site's instance sets in step with the species that have models.

use super::{population::Population, site::Site, FieldSettings};
use crate::{
    paint::PlantEdits,
    scatter::{InstanceSet, Neighbours},
    settings::{NamedSpecies, PlantId},
    state::Cuts,
};
use fyrox_grass_core::rect::Rect;

/// The clearing of a plant that was removed shrinks away in this many steps, of this many seconds each.
const CLOSING_STEPS: f64 = 8.0;
const CLOSING_STEP: f64 = 7.5;

/// After a change of settings, paint, edits or models.
pub(super) fn sync_instance_sets(
    site: &mut Site,
    populations: &mut [Population],
    settings: &FieldSettings,
    edits: &PlantEdits,
    has_new_rows: bool,
) {
    let mut earlier = std::mem::take(&mut site.instance_sets);
    let mut sets = Vec::new();
    for (population, named) in populations.iter_mut().zip(&settings.named_species) {
        let Some(model) = population.model.clone() else { continue };
        let mut instances = InstanceSet::new(&population.species, &population.scatter, model);
        let mut is_new = true;
        match earlier.iter().position(|it| it.id == instances.id).map(|at| earlier.swap_remove(at))
        {
            Some(old) if old.grows_as(&instances) => (instances, is_new) = (old, false),
            Some(old) => instances.inherit(old),
            None => (),
        }
        let stretch = population.maps(site).greatest_height();
        let changed = instances.sync(
            population.paint.clone(),
            stretch,
            edits,
            &site.areas,
            has_new_rows || is_new,
        );
        if is_new {
            site.cuts.plants.touch_species(population.species.parent());
        }
        population.dirty.extend(if is_new { vec![Rect::EVERYWHERE] } else { changed });
        sets.push((instances, named));
    }
    site.instance_sets = in_order(sets, *settings.site.rules.spaces_species);
    let (sets, is_spaced) = (&mut site.instance_sets, *settings.site.rules.spaces_species);
    for (population, named) in populations.iter_mut().zip(&settings.named_species) {
        let neighbours = Neighbours::new(&population.species, named, sets, is_spaced);
        if neighbours.key != population.neighbours.key {
            population.dirty.push(Rect::EVERYWHERE);
        }
        if let Some(own) = sets.iter_mut().find(|it| it.id == population.id) {
            own.neighbours = neighbours.clone();
        }
        population.neighbours = neighbours;
    }
    for (at, set) in sets.iter_mut().enumerate() {
        set.set_crown_margin(
            populations.iter().filter_map(|it| it.neighbours.reach_beyond(at)).fold(0.0, f32::max),
        );
    }
}

/// A topological sort: each comes after the species that it names, and if it can, after those that shade it.
/// Later ones give way in spacing, so there the widest go first. Many small plants would leave them no room.
fn in_order(mut left: Vec<(InstanceSet, &NamedSpecies)>, is_spaced: bool) -> Vec<InstanceSet> {
    let spacing = |it: &InstanceSet| f32::from(is_spaced) * it.scatter().spacing;
    left.sort_by(|(a, _), (b, _)| {
        spacing(b)
            .total_cmp(&spacing(a))
            .then(b.shading_rank().total_cmp(&a.shading_rank()))
            .then(a.id.cmp(&b.id))
    });
    let mut sorted = Vec::new();
    while !left.is_empty() {
        let names_none = |(_, named): &(_, &NamedSpecies)| {
            !named
                .under
                .iter()
                .flatten()
                .chain(&named.avoid)
                .any(|id| left.iter().any(|it| it.0.id == *id))
        };
        let is_shaded = |own: &InstanceSet| {
            left.iter().any(|it| it.0.has_clearings() && it.0.shading_rank() > own.shading_rank())
        };
        let next = left
            .iter()
            .position(|it| names_none(it) && !is_shaded(&it.0))
            .or_else(|| left.iter().position(names_none));
        sorted.push(left.remove(next.unwrap_or(0)).0);
    }
    sorted
}

/// Shrinks the clearings of an instance set's removed and growing plants. Returns where shorter species have changed.
fn close_clearings(instances: &mut InstanceSet, cuts: &Cuts) -> Vec<Rect> {
    let is_current = |(removals, until)| removals == cuts.plants.removals && cuts.now < until;
    if instances.clearing_reach() == 0.0 || instances.felled_until.is_some_and(is_current) {
        return Vec::new();
    }
    let mut until = f64::MAX;
    let share_left = |(plant, time): (&PlantId, &f64)| {
        let steps = ((cuts.now - time) / CLOSING_STEP).floor().clamp(0.0, CLOSING_STEPS);
        if steps < CLOSING_STEPS {
            until = until.min(time + (steps + 1.0) * CLOSING_STEP);
        }
        (plant.number, (1.0 - steps / CLOSING_STEPS) as f32)
    };
    let growing = cuts
        .plants
        .sizes
        .iter()
        .filter(|it| it.0.species == instances.id)
        .map(|(id, size)| (id.number, *size));
    let felled = cuts
        .plants
        .removed
        .range(PlantId::all(instances.id))
        .map(share_left)
        .chain(growing)
        .collect();
    instances.felled_until = Some((cuts.plants.removals, until));
    instances.set_felled(felled)
}

/// Each species passes on the same rectangles with another margin. Those merge, or their number would double with each.
fn add_padded(dirty: &mut Vec<Rect>, changed: &[Rect], margin: f32) {
    dirty.extend(changed.iter().map(|it| it.padded(margin)));
    // Padding changes none of these, but for rounding.
    let unpadded = |rect: &Rect| {
        let (centre, half) = (rect.centre(), rect.max / 2.0 - rect.min / 2.0);
        [centre.x, centre.y, half.x - half.y].map(|it| (16.0 * it).round() as i32)
    };
    dirty.sort_unstable_by_key(unpadded);
    dirty.dedup_by(|next, kept| {
        let is_same = unpadded(next) == unpadded(kept);
        if is_same {
            *kept = kept.union(*next);
        }
        is_same
    });
}

/// Marks the species dirty that depend on changed plants. Call once all dirty rectangles are known.
pub(super) fn spread_changes(site: &mut Site, populations: &mut [Population]) {
    // Spacing depends on no other spacing, so what it changes is kept apart until that has been passed on.
    let mut crowded = vec![Vec::new(); populations.len()];
    for (at, instances) in site.instance_sets.iter_mut().enumerate() {
        let Some(own) = populations.iter().position(|it| it.id == instances.id) else { continue };
        let dirty = &mut populations[own].dirty;
        dirty.iter_mut().for_each(|it| *it = it.padded(instances.footing_reach()));
        let unspaced = dirty.len();
        dirty.append(&mut crowded[own]);
        // A Clearing is up to twice as wide as its crown.
        let lost = 2.0 * std::mem::take(&mut instances.lost_reach);
        let changed: Vec<_> = dirty.iter().map(|it| it.padded(lost)).collect();
        instances.invalidate_in(&changed);
        let closed = close_clearings(instances, &site.cuts);
        if changed.is_empty() && closed.is_empty() {
            continue;
        }
        for (Population { neighbours, dirty, .. }, crowded) in
            populations.iter_mut().zip(&mut crowded)
        {
            if neighbours.is_shaded_by(at) {
                dirty.extend(&closed);
                add_padded(dirty, &changed, instances.clearing_reach());
            }
            if neighbours.reach_beyond(at).is_some() {
                add_padded(dirty, &changed, instances.crown_reach());
            }
            if neighbours.spaced.iter().any(|it| it.0 == at) {
                let widest = neighbours.spaced.iter().map(|it| it.1).fold(0.0, f32::max);
                add_padded(crowded, &changed[..unspaced], widest);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fyrox_grass_core::math::Vec2;

    #[test]
    fn a_change_that_passes_through_many_species_stays_one_rectangle() {
        let edits = [(3.3, 1.0), (-700.1, 2.5)]
            .map(|(x, depth)| Rect::spanning(Vec2::new(x, 0.0), Vec2::new(x + 1.0, depth)));
        let (mut dirty, mut reach) = (edits.to_vec(), 0.0);
        for species in 1..=16u8 {
            let (changed, margin) = (dirty.clone(), f32::from(species).sqrt());
            add_padded(&mut dirty, &changed, margin);
            reach += margin;
        }
        assert_eq!(dirty.len(), 2);
        for widest in edits.map(|it| it.padded(reach)) {
            let error = |it: &Rect| (it.min - widest.min).norm() + (it.max - widest.max).norm();
            assert!(dirty.iter().any(|it| error(it) < 0.01), "{dirty:?}");
        }
    }
}
