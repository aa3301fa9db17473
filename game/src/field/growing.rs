//! Shows what a facet's records say of growing plants: plots, sizes, young models and stumps. A plant is looked at
//! only when its record or its stage changes.

use super::{facet::Facet, life::Life};
use crate::{
    paint::PlantPlacement,
    scatter::{Instance, InstanceSet, Plot},
    settings::{PlantId, SpeciesForm, SpeciesId},
};
use fyrox::fxhash::FxHashMap;
use fyrox_grass_core::{layers::tick_of, math::Vec2, rect::Rect};
use std::collections::{BTreeMap, BTreeSet};

/// More dirty rectangles than this are joined, each with those that were listed next to it.
const MAX_DIRTY: usize = 64;
/// A stump is this much wider than its trunk was.
const STUMP_FLARE: f32 = 1.1;

#[derive(Default)]
pub(super) struct Growing {
    /// The unripe plants, each with the tick of its next stage; and the same in order of those.
    unripe: FxHashMap<PlantId, i64>,
    due: BTreeSet<(i64, PlantId)>,
    /// Those that want a stump or a young model, and do not grow here now.
    pub unfound: BTreeSet<PlantId>,
    /// Where each species has changed since the last update.
    pub dirty: BTreeMap<SpeciesId, Vec<Rect>>,
    /// For the game to be told of, with their roots.
    pub ripened: Vec<(PlantId, Vec2)>,
}

impl Growing {
    /// Returns whether it was unripe.
    fn schedule(&mut self, plant: PlantId, life: Option<Life>) -> bool {
        let earlier = self.unripe.remove(&plant);
        earlier.iter().for_each(|tick| _ = self.due.remove(&(*tick, plant)));
        if let Some(tick) = life.filter(|it| !it.is_ripe).map(|it| it.next.unwrap_or(i64::MAX)) {
            self.unripe.insert(plant, tick);
            self.due.insert((tick, plant));
        }
        earlier.is_some()
    }

    pub fn bytes(&self) -> usize {
        32 * (self.unripe.capacity() + self.due.len() + self.unfound.len())
    }
}

/// A model plant as a young model shows it, or its stump.
fn placement_in(
    form: &InstanceSet,
    own: &InstanceSet,
    plant: &Instance,
    size: Option<f32>,
) -> PlantPlacement {
    let variant = plant.variant % form.model.profiles.len();
    let bands = &form.model.profiles[variant].bands;
    let of_stump =
        || STUMP_FLARE * own.profile(plant).stem_radius / bands[bands.len() / 2].reach.max(0.05);
    PlantPlacement {
        position: plant.root.xz(),
        heading: 360.0 * plant.heading,
        height: (plant.height * size.unwrap_or_else(of_stump))
            .max(*PlantPlacement::HEIGHTS.start()),
        variant: variant as u32,
        facet: own.scatter().facet().0,
    }
}

impl Facet {
    /// Its answers are current afterward, and its picture after the next update.
    pub fn sync_growth(&mut self) {
        let (tick, plants) = (tick_of(self.site.now()), &mut self.site.cuts.plants);
        if plants.dirty.is_clean() && self.growing.due.first().is_none_or(|it| it.0 > tick) {
            return;
        }
        let mut ids = plants.dirty.take().unwrap_or_else(|| plants.ids());
        ids.extend(self.growing.due.iter().take_while(|it| it.0 <= tick).map(|it| it.1));
        ids.sort();
        ids.dedup();
        let mut dirty = BTreeMap::new();
        for plants in ids.chunk_by(|a, b| a.species == b.species) {
            let population = self.populations.iter().position(|it| it.id == plants[0].species);
            let forms: Vec<_> = self
                .populations
                .iter()
                .filter(|it| it.id != plants[0].species && it.species.parent() == plants[0].species)
                .map(|it| (it.id, it.species.form))
                .collect();
            plants.iter().for_each(|it| self.show(*it, population, &forms, &mut dirty));
        }
        for (species, mut rects) in dirty {
            if let Some(instances) = self.site.instance_sets.iter_mut().find(|it| it.id == species)
            {
                instances.sync_bounds();
                instances.invalidate_in(&joined(&rects));
            }
            let all = self.growing.dirty.entry(species).or_default();
            all.append(&mut rects);
            *all = joined(all);
        }
    }

    fn show(
        &mut self,
        plant: PlantId,
        population: Option<usize>,
        forms: &[(SpeciesId, SpeciesForm)],
        dirty: &mut BTreeMap<SpeciesId, Vec<Rect>>,
    ) {
        let (tick, Self { site, populations, growing, .. }) =
            (tick_of(self.site.now()), &mut *self);
        let Some(population) = population.map(|it| &mut populations[it]) else {
            growing.schedule(plant, None);
            return;
        };
        let (states, farming) = (&site.cuts.plants, &population.species.farming);
        let is_elsewhere = plant.is_sown() && plant.facet() != Some(site.facet());
        let life = Life::of(plant, &population.species, states, tick).filter(|_| !is_elsewhere);
        let (was_unripe, stage) = (growing.schedule(plant, life), life.and_then(|it| it.stage));
        let details = states.details.get(&plant).filter(|it| it.sown.is_some() && !is_elsewhere);
        let ripe_at = life.filter(|it| it.is_ripe).map(|it| {
            it.clock.tick_at(farming.start_of(farming.last_stage())).unwrap_or(it.clock.since)
        });
        let is_news = ripe_at.is_some_and(|it| was_unripe || it > site.cuts.told_until);

        if !population.species.is_model() {
            let plot = details.zip(stage).and_then(|(details, stage)| {
                let (shape, order) = (*details.plot.clone()?, (details.sown?, plant.number));
                let (size, tint) = (farming.size_at(stage), farming.tint_at(stage));
                Some(Plot { shape, order, size, tint, is_ripe: ripe_at.is_some() })
            });
            growing.ripened.extend(
                plant.scattered_at().filter(|_| is_news && plot.is_some()).map(|it| (plant, it)),
            );
            return dirty
                .entry(plant.species)
                .or_default()
                .extend(population.plots.set(plant.number, plot));
        }
        // Its plants are looked at again when its model has loaded.
        let Some(own) = site.instance_sets.iter().position(|it| it.id == plant.species) else {
            growing.schedule(plant, None);
            return;
        };
        let is_removed = states.removed.contains_key(&plant);
        if plant.is_sown() && population.species.form == SpeciesForm::Own {
            let instances = &mut site.instance_sets[own];
            let placement = details.and_then(|_| instances.placement_of_sown(plant));
            dirty
                .entry(plant.species)
                .or_default()
                .extend(instances.set_placed(plant.number, placement).map(Rect::at));
        }
        let root = site.instance_sets[own].position_of(plant);
        growing.ripened.extend(root.filter(|_| is_news).map(|it| (plant, it)));

        let young = forms.iter().filter(|it| matches!(it.1, SpeciesForm::Young(_))).count() as u32;
        let shown_by = match stage {
            Some(stage) if ripe_at.is_none() => {
                forms[..young as usize].get((stage * young / farming.last_stage()) as usize)
            }
            None if is_removed => forms.get(young as usize),
            _ => None,
        };
        let size = stage.map(|it| farming.size_at(it));
        let instance =
            shown_by.and_then(|_| site.instance_sets[own].find(&population.maps(site), plant));
        match shown_by.and(root).is_some() && instance.is_none() {
            true => growing.unfound.insert(plant),
            false => growing.unfound.remove(&plant),
        };
        for form in forms {
            let Some(at) = site.instance_sets.iter().position(|it| it.id == form.0) else {
                continue;
            };
            let shown = instance.filter(|_| shown_by == Some(form));
            let placement = shown.map(|it| {
                placement_in(&site.instance_sets[at], &site.instance_sets[own], &it, size)
            });
            dirty
                .entry(form.0)
                .or_default()
                .extend(site.instance_sets[at].set_placed(plant.number, placement).map(Rect::at));
        }
        let states = &mut site.cuts.plants;
        if is_removed && ripe_at.is_some() && !plant.is_sown() {
            // A tree that has grown back needs no record.
            states.edit(plant, None, |it| (it.removed, it.details.growth) = (None, None));
            states.set_size(plant, None);
        } else {
            let size = size.map(|it| if shown_by.is_some() { 0.0 } else { it });
            states.set_size(plant, size.filter(|it| *it < 1.0 || is_removed));
        }
    }
}

fn joined(rects: &[Rect]) -> Vec<Rect> {
    let runs = rects.chunks(rects.len().div_ceil(MAX_DIRTY).max(1));
    runs.filter_map(|it| it.iter().copied().reduce(Rect::union)).collect()
}
