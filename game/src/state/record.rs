//! All that has happened to one plant, or to one sown plot.

use crate::{paint::PlantPlacement, scatter::PlotShape};
use fyrox_grass_core::{
    lattice::MAX_SPAN,
    layers::{time_of, MAX_TICK},
    math::Vec2,
};
use serde::{Deserialize, Serialize};

/// A plant's age as a closed form of time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GrowthClock {
    /// In seconds, at the tick `since`. It is negative until a sapling comes up.
    pub age: f64,
    pub since: i64,
    pub rate: f32,
}

impl GrowthClock {
    pub const MAX_RATE: f32 = 1e6;
    pub const MAX_AGE: f64 = 1e18;

    pub fn age_at(&self, tick: i64) -> f64 {
        self.age + time_of((tick - self.since).max(0)) * f64::from(self.rate)
    }

    /// The first tick by which it has an age; `None` if it never will.
    pub fn tick_at(&self, age: f64) -> Option<i64> {
        let ticks = ((age - self.age).max(0.0) / (f64::from(self.rate) * time_of(1))).ceil();
        (ticks < MAX_TICK as f64).then(|| self.since + ticks as i64)
    }
}

/// What few plants have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Details {
    /// The tick at which it was sown, and for blades or cards where.
    pub sown: Option<i64>,
    pub plot: Option<Box<PlotShape>>,
    /// Once the game has changed its growth. Until then that follows from its sowing or its removal.
    pub growth: Option<GrowthClock>,
    /// The game's own, in order of their names.
    pub values: Vec<(String, f64)>,
    /// What the game has made of its entry in the field's single plants.
    pub edit: Option<Box<Option<Option<PlantPlacement>>>>,
}

impl Details {
    pub const MAX_VALUES: usize = 16;
    pub const MAX_NAME_BYTES: usize = 32;
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlantRecord {
    /// Ticks.
    pub removed: Option<i64>,
    pub cut: Option<i64>,
    pub pre_sculpt_factor: Option<f32>,
    /// Where it stands, if its id does not tell.
    pub root: Option<Vec2>,
    pub details: Details,
}

pub(super) fn is_tick(tick: i64) -> bool {
    (-MAX_TICK..=MAX_TICK).contains(&tick)
}

impl PlantRecord {
    pub fn is_valid(&self) -> bool {
        let Details { sown, plot, growth, values, edit } = &self.details;
        let is_clock = |it: &GrowthClock| {
            it.age.abs() <= GrowthClock::MAX_AGE && (0.0..=GrowthClock::MAX_RATE).contains(&it.rate)
        };
        [self.removed, self.cut, *sown, growth.map(|it| it.since)]
            .into_iter()
            .flatten()
            .all(is_tick)
            && self.pre_sculpt_factor.is_none_or(|it| (0.0..=1.0).contains(&it))
            && self.root.is_none_or(|it| it.norm() < 4.0 * MAX_SPAN)
            && plot.as_ref().is_none_or(|it| it.is_valid())
            && growth.as_ref().is_none_or(is_clock)
            && values.len() <= Details::MAX_VALUES
            && values.iter().all(|it| it.0.len() <= Details::MAX_NAME_BYTES && it.1.is_finite())
            && edit.iter().flat_map(|it| it.flatten()).all(|it| it.check().is_ok())
    }
}
