//! Keeps a site's stands in step with the species that have models.

use super::{population::Population, site::Site};
use crate::{math::Area, paint::PlantEdits, scatter::Stand, settings::PlantId, state::Cuts};

/// The clearing of a plant that was removed shrinks away in this many steps, of this many seconds each.
const CLOSING_STEPS: f64 = 8.0;
const CLOSING_STEP: f64 = 7.5;

/// After a change of settings, paint, edits or models.
pub(super) fn follow_stands(site: &mut Site, populations: &mut [Population], edits: &PlantEdits) {
    let mut earlier = std::mem::take(&mut site.stands);
    // The heights under which all is shaded otherwise now.
    let mut reshaded = 0f32;
    let mut note = |stand: &Stand| {
        reshaded = reshaded.max(stand.heights().max * f32::from(stand.clearing_reach() > 0.0));
    };
    for population in populations.iter_mut() {
        let Some(model) = population.model.clone() else { continue };
        let mut stand = Stand::new(&population.species, &population.scatter, model);
        let mut is_new = true;
        match earlier.iter().position(|it| it.id == stand.id).map(|at| earlier.swap_remove(at)) {
            Some(old) if old.grows_as(&stand) => (stand, is_new) = (old, false),
            Some(old) => {
                note(&old);
                stand.inherit(old);
            }
            None => (),
        }
        let (stretch, reach) = (population.maps(site).greatest_height(), stand.clearing_reach());
        let changed = stand.follow(population.paint.clone(), stretch, edits, &site.areas);
        population.stale.extend(if is_new { vec![Area::centred(f32::MAX)] } else { changed });
        if is_new || stand.clearing_reach() < reach {
            note(&stand);
        }
        site.stands.push(stand);
    }
    earlier.iter().for_each(note);
    site.stands.sort_by(|a, b| b.heights().max.total_cmp(&a.heights().max));
    for population in populations {
        let height = population.species.height.max;
        let shade = Stand::shading(&site.stands, height).len();
        if height < reshaded || std::mem::replace(&mut population.stands_over, shade) != shade {
            population.stands_over = shade;
            population.stale.push(Area::centred(f32::MAX));
        }
    }
}

/// Shrinks the clearings of a stand's removed plants. Returns where shorter species have changed.
fn close_clearings(stand: &mut Stand, cuts: &Cuts) -> Vec<Area> {
    let is_current = |(removals, until)| removals == cuts.plants.removals && cuts.now < until;
    if stand.clearing_reach() == 0.0 || stand.felled_until.is_some_and(is_current) {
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
    let felled = cuts.plants.removed.range(PlantId::all(stand.id)).map(share_left).collect();
    stand.felled_until = Some((cuts.plants.removals, until));
    stand.set_felled(felled)
}

/// In every update, once each species knows its stale areas: the ground under a changed crown is stale
/// too.
pub(super) fn spread_changes(site: &mut Site, populations: &mut [Population]) {
    for stand in &mut site.stands {
        stand.age();
        let Some(own) = populations.iter().find(|it| it.id == stand.id) else { continue };
        stand.forget_in(&own.stale);
        let reach = stand.clearing_reach();
        let mut shaded: Vec<_> =
            own.stale.iter().filter(|_| reach > 0.0).map(|it| it.padded(reach)).collect();
        shaded.extend(close_clearings(stand, &site.cuts));
        for shorter in
            populations.iter_mut().filter(|it| it.species.height.max < stand.heights().max)
        {
            shorter.stale.extend(&shaded);
        }
    }
}
