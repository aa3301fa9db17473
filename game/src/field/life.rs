//! Where a sown plant or a sapling is in its growth, as a closed form of time.

use crate::{
    settings::{PlantId, Species},
    state::{GrowthClock, PlantStates},
};
use fyrox_grass_core::layers::{on_tick, tick_of};

#[derive(Clone, Copy)]
pub(super) struct Life {
    pub clock: GrowthClock,
    /// In seconds.
    pub age: f64,
    /// `None` until a sapling comes up.
    pub stage: Option<u32>,
    pub is_ripe: bool,
    /// The tick of its next stage, if it will have one.
    pub next: Option<i64>,
}

impl Life {
    /// `None` for a wild plant, and for one that is removed for good.
    pub fn of(plant: PlantId, species: &Species, states: &PlantStates, tick: i64) -> Option<Self> {
        let (farming, details) = (&species.farming, states.details.get(&plant));
        let usual = match states.removed.get(&plant) {
            Some(_) if !*farming.returns => return None,
            Some(then) => GrowthClock {
                age: -on_tick((*farming.return_time).into()),
                since: tick_of(*then),
                rate: 1.0,
            },
            None => GrowthClock { age: 0.0, since: details?.sown?, rate: 1.0 },
        };
        let clock = details.and_then(|it| it.growth).unwrap_or(usual);
        let age = clock.age_at(tick);
        let stage = (age >= 0.0).then(|| farming.stage_at(age));
        let is_ripe = stage == Some(farming.last_stage());
        let next =
            clock.tick_at(stage.map_or(0.0, |it| farming.start_of(it + 1))).filter(|_| !is_ripe);
        Some(Self { clock, age, stage, is_ripe, next: next.map(|it| it.max(tick + 1)) })
    }
}
