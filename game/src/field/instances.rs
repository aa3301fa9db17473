//! Keeps a site's instance sets in step with the species that have models.

use super::{population::Population, site::Site};
use crate::{paint::PlantEdits, scatter::InstanceSet, settings::PlantId, state::Cuts};
use fyrox_grass_core::rect::Rect;

/// The clearing of a plant that was removed shrinks away in this many steps, of this many seconds each.
const CLOSING_STEPS: f64 = 8.0;
const CLOSING_STEP: f64 = 7.5;

/// After a change of settings, paint, edits or models.
pub(super) fn sync_instance_sets(
    site: &mut Site,
    populations: &mut [Population],
    edits: &PlantEdits,
    has_new_rows: bool,
) {
    let mut earlier = std::mem::take(&mut site.instance_sets);
    // Species of a lower shading rank than this have had their shade changed.
    let mut reshaded = 0f32;
    let mut note = |instances: &InstanceSet| {
        reshaded =
            reshaded.max(instances.shading_rank() * f32::from(instances.clearing_reach() > 0.0));
    };
    for population in populations.iter_mut() {
        let Some(model) = population.model.clone() else { continue };
        let mut instances = InstanceSet::new(&population.species, &population.scatter, model);
        let mut is_new = true;
        match earlier.iter().position(|it| it.id == instances.id).map(|at| earlier.swap_remove(at))
        {
            Some(old) if old.grows_as(&instances) => (instances, is_new) = (old, false),
            Some(old) => {
                note(&old);
                instances.inherit(old);
            }
            None => (),
        }
        let (stretch, reach) =
            (population.maps(site).greatest_height(), instances.clearing_reach());
        let changed = instances.sync(
            population.paint.clone(),
            stretch,
            edits,
            &site.areas,
            has_new_rows || is_new,
        );
        population.dirty.extend(if is_new { vec![Rect::EVERYWHERE] } else { changed });
        if is_new || instances.clearing_reach() < reach {
            note(&instances);
        }
        site.instance_sets.push(instances);
    }
    earlier.iter().for_each(note);
    site.instance_sets.sort_by(|a, b| b.shading_rank().total_cmp(&a.shading_rank()));
    for population in populations {
        let rank = population.species.shading_rank();
        let shade = InstanceSet::shading(&site.instance_sets, rank).len();
        if rank < reshaded || std::mem::replace(&mut population.shading_sets, shade) != shade {
            population.shading_sets = shade;
            population.dirty.push(Rect::EVERYWHERE);
        }
    }
}

/// Shrinks the clearings of an instance set's removed plants. Returns where shorter species have changed.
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
    let felled = cuts.plants.removed.range(PlantId::all(instances.id)).map(share_left).collect();
    instances.felled_until = Some((cuts.plants.removals, until));
    instances.set_felled(felled)
}

/// Marks shorter species dirty under changed crowns. Call once all dirty rectangles are known.
pub(super) fn spread_changes(site: &mut Site, populations: &mut [Population]) {
    for instances in &mut site.instance_sets {
        let Some(own) = populations.iter_mut().find(|it| it.id == instances.id) else { continue };
        own.dirty.iter_mut().for_each(|it| *it = it.padded(instances.footing_reach()));
        instances.invalidate_in(&own.dirty);
        let reach = instances.clearing_reach();
        let mut shaded: Vec<_> =
            own.dirty.iter().filter(|_| reach > 0.0).map(|it| it.padded(reach)).collect();
        shaded.extend(close_clearings(instances, &site.cuts));
        for shorter in
            populations.iter_mut().filter(|it| it.species.shading_rank() < instances.shading_rank())
        {
            shorter.dirty.extend(&shaded);
        }
    }
}
