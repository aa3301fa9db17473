//! How cut plants grow back. Each stretch of time counts at the pace that held during it, so a
//! change of settings never rewrites the past.

use super::cuts::CutTexel;
use crate::{
    math::smoothstep,
    settings::{GrassCutting, SpeciesId},
};
use fyrox::core::visitor::prelude::*;

/// The time to grow back of what never does.
const NEVER: f32 = 1e20;

/// Far under any setting. Only a damaged save has less, and dividing by it would overflow.
const QUICKEST: f32 = 1e-3;

/// Past this many changes for one species, two are averaged.
const MAX_PERIODS: usize = 32;

/// A stretch of time that ended `age` seconds ago, in which growing back took `regrow_time`.
#[derive(Clone, Copy, Debug, Default, Visit)]
pub(super) struct Period {
    species: u32,
    age: f32,
    regrow_time: f32,
}

/// One species' way back, as it stands now.
#[derive(Clone, Debug, Default)]
pub(crate) struct Regrowth {
    /// The ages between which plants grow at the present pace.
    pub start: f32,
    pub end: f32,
    /// The newest first.
    past: Vec<Period>,
}

impl Regrowth {
    /// The age at which, at the present pace, a cut would be as far along as one of this `age` is.
    #[inline]
    pub fn steady_age(&self, age: f32) -> f32 {
        let Some(newest) = self.past.first() else { return age };
        let starts = self.past.iter().skip(1).map(|it| it.age).chain([f32::INFINITY]);
        let counted = |(it, start): (&Period, f32)| {
            (age.min(start) - it.age).max(0.0) * (self.end / it.regrow_time)
        };
        age.min(newest.age) + self.past.iter().zip(starts).map(counted).sum::<f32>()
    }

    /// The age from which every cut has grown back.
    pub fn lifetime(&self) -> f32 {
        let (mut age, mut left, mut pace) = (0.0, 1.0, self.end);
        for period in &self.past {
            if period.age - age >= left * pace {
                break;
            }
            (left, age, pace) = (left - (period.age - age) / pace, period.age, period.regrow_time);
        }
        age + left * pace
    }

    /// From 0 (stubble) to 1 (whole), for what [`TileGrid::at`](super::tiles::TileGrid::at) gave.
    pub fn growth(&self, cut: Option<(CutTexel, f32)>) -> f32 {
        cut.map_or(1.0, |(cut, now)| smoothstep(self.start, self.end, self.steady_age(now - cut.0)))
    }

    /// Of a plant that is `whole` metres tall when uncut.
    pub fn height_left(
        &self,
        whole: f32,
        settings: &GrassCutting,
        cut: Option<(CutTexel, f32)>,
    ) -> f32 {
        whole - (whole - settings.stubble.min(whole)) * (1.0 - self.growth(cut))
    }

    /// Plants that have grown back less than a quarter are still stubble, and are not cut again.
    pub fn is_standing(&self, cut: Option<(CutTexel, f32)>) -> bool {
        self.growth(cut) > 0.25
    }
}

/// A [`Period`] as it ages. A sum of frames in `f32` is seconds out in an hour.
#[derive(Clone)]
struct AgingPeriod {
    species: SpeciesId,
    age: f64,
    regrow_time: f32,
}

impl AgingPeriod {
    fn period(&self) -> Period {
        Period { species: self.species.0, age: self.age as f32, regrow_time: self.regrow_time }
    }
}

/// The paces that a field's species have had while it has had cuts.
#[derive(Clone, Default)]
pub(super) struct RegrowthHistory {
    /// The newest first.
    past: Vec<AgingPeriod>,
    present: Vec<(SpeciesId, f32)>,
}

impl RegrowthHistory {
    /// The present paces are saved as periods that have just ended, since the settings may be others
    /// when they are loaded.
    pub fn to_periods(&self) -> Vec<Period> {
        let present = self.present.iter().map(|&(id, regrow_time)| Period {
            species: id.0,
            age: 0.0,
            regrow_time,
        });
        present.chain(self.past.iter().map(AgingPeriod::period)).collect()
    }

    pub fn from_periods(periods: &[Period]) -> Self {
        let mut history = Self::default();
        let is_sound = |it: &&Period| {
            (0.0..=NEVER).contains(&it.age) && (QUICKEST..=2.0 * NEVER).contains(&it.regrow_time)
        };
        for period in periods.iter().filter(is_sound) {
            let (species, regrow_time) = (SpeciesId(period.species), period.regrow_time);
            if period.age == 0.0 && history.present.iter().all(|it| it.0 != species) {
                history.present.push((species, regrow_time));
            } else {
                history.past.push(AgingPeriod { species, age: period.age.into(), regrow_time });
            }
        }
        history.past.sort_by(|a, b| a.age.total_cmp(&b.age));
        history
    }

    pub fn advance(&mut self, dt: f32) {
        self.past.iter_mut().for_each(|period| period.age += f64::from(dt));
    }

    pub fn species(&self) -> impl Iterator<Item = SpeciesId> + '_ {
        self.present.iter().map(|it| it.0)
    }

    pub fn forget(&mut self, species: SpeciesId) {
        self.present.retain(|it| it.0 != species);
        self.past.retain(|it| it.species != species);
    }

    pub fn forget_past(&mut self) {
        self.past.clear();
    }

    /// Takes note of a species' settings, which must be within their ranges.
    pub fn follow(&mut self, id: SpeciesId, settings: &GrassCutting) -> Regrowth {
        let end = if *settings.regrows { *settings.regrow_time } else { NEVER };
        match self.present.iter_mut().find(|(known, _)| *known == id) {
            Some((_, earlier)) if *earlier != end => {
                let regrow_time = std::mem::replace(earlier, end);
                self.past.insert(0, AgingPeriod { species: id, age: 0.0, regrow_time });
                self.shorten(id);
            }
            Some(_) => (),
            None => self.present.push((id, end)),
        }
        let past =
            self.past.iter().filter(|it| it.species == id).map(AgingPeriod::period).collect();
        Regrowth { start: 0.75 * end, end, past }
    }

    /// Joins the two neighbouring periods that are shortest together.
    fn shorten(&mut self, id: SpeciesId) {
        let own: Vec<_> = (0..self.past.len()).filter(|at| self.past[*at].species == id).collect();
        let span = |three: &&[usize]| self.past[three[2]].age - self.past[three[0]].age;
        let shortest = own.windows(3).min_by(|a, b| span(a).total_cmp(&span(b)));
        let Some(&[newer, older, next]) = shortest.filter(|_| own.len() > MAX_PERIODS) else {
            return;
        };
        let [a, b, c] = [newer, older, next].map(|at| self.past[at].period());
        let progress = (b.age - a.age) / a.regrow_time + (c.age - b.age) / b.regrow_time;
        if progress > 0.0 {
            self.past[newer].regrow_time = (c.age - a.age) / progress;
        }
        self.past.remove(older);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_pace_in_a_save_is_left_out() {
        for (age, regrow_time) in
            [(0.0, 1e-40), (2.0, 1e-40), (2.0, f32::NAN), (f32::INFINITY, 5.0)]
        {
            let mut history =
                RegrowthHistory::from_periods(&[Period { species: 0, age, regrow_time }]);
            let regrowth = history.follow(SpeciesId(0), &GrassCutting::default());
            assert_eq!((regrowth.steady_age(1.0), regrowth.lifetime()), (1.0, regrowth.end));
        }
    }
}
