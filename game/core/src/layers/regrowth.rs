//! How cut plants grow back. Each stretch of time counts at the pace that held during it, so a
//! change of settings never rewrites the past.

use crate::math::smoothstep;

/// The regrow time of plants that never regrow.
const NEVER: f32 = 1e20;
/// Far under any setting. Only a damaged save has less, and dividing by it would overflow.
const MIN_REGROW_TIME: f32 = 1e-3;
/// Past this many changes of pace, two are averaged.
const MAX_PERIODS: usize = 32;

/// A stretch of time that ended `age` seconds ago, in which growing back took `regrow_time`.
#[derive(Clone, Copy, Debug)]
pub struct Period {
    /// A sum of frames in `f32` would be seconds out in an hour.
    pub age: f64,
    pub regrow_time: f32,
}

/// How one species grows back, now and for as long as its field has had cuts. The age of a plant that was
/// never cut is infinite.
#[derive(Clone, Debug, Default)]
pub struct Regrowth {
    /// The ages between which plants grow at the present pace. Both are 0 until a pace is set.
    pub start: f32,
    pub end: f32,
    /// Earlier paces, newest first.
    past: Vec<Period>,
}

impl Regrowth {
    /// `None` is for plants that never grow back.
    pub fn set_pace(&mut self, regrow_time: Option<f32>) {
        let end = regrow_time.unwrap_or(NEVER);
        if self.end != end && self.end > 0.0 {
            self.past.insert(0, Period { age: 0.0, regrow_time: self.end });
            self.shorten();
        }
        (self.start, self.end) = (0.75 * end, end);
    }

    /// A clock that is set back passes no change of pace.
    pub fn advance(&mut self, seconds: f64) {
        self.past.iter_mut().for_each(|period| period.age = (period.age + seconds).max(0.0));
    }

    pub fn forget_past(&mut self) {
        self.past.clear();
    }

    /// The present pace comes first, as a period that has just ended, since the settings may be others
    /// when a save is loaded.
    pub fn periods(&self) -> impl Iterator<Item = Period> + '_ {
        let present = Period { age: 0.0, regrow_time: self.end };
        [present].into_iter().filter(|it| it.regrow_time > 0.0).chain(self.past.iter().copied())
    }

    /// Restores one of [`periods`](Self::periods), unless it is damaged.
    pub fn restore(&mut self, period: Period) {
        let is_valid = (0.0..=NEVER.into()).contains(&period.age)
            && (MIN_REGROW_TIME..=2.0 * NEVER).contains(&period.regrow_time);
        if is_valid && period.age == 0.0 && self.end == 0.0 {
            self.set_pace(Some(period.regrow_time));
        } else if is_valid {
            self.past.insert(self.past.partition_point(|it| it.age <= period.age), period);
            self.shorten();
        }
    }

    /// The age at which, at the present pace, a cut would be as far along as one of this `age` is.
    #[inline]
    pub fn steady_age(&self, age: f32) -> f32 {
        let Some(newest) = self.past.first() else { return age };
        let starts = self.past.iter().skip(1).map(|it| it.age as f32).chain([f32::INFINITY]);
        let counted = |(it, start): (&Period, f32)| {
            (age.min(start) - it.age as f32).max(0.0) * (self.end / it.regrow_time)
        };
        age.min(newest.age as f32) + self.past.iter().zip(starts).map(counted).sum::<f32>()
    }

    /// The age from which every cut has grown back.
    pub fn lifetime(&self) -> f32 {
        let (mut age, mut left, mut pace) = (0.0, 1.0, self.end);
        for period in &self.past {
            let seconds = period.age as f32 - age;
            if seconds >= left * pace {
                break;
            }
            (left, age, pace) = (left - seconds / pace, period.age as f32, period.regrow_time);
        }
        age + left * pace
    }

    /// From 0 (stubble) to 1 (whole), for a cut of this age.
    #[inline]
    pub fn growth(&self, age: f32) -> f32 {
        smoothstep(self.start, self.end, self.steady_age(age))
    }

    /// The height of a plant that is `whole` metres tall when uncut.
    #[inline]
    pub fn height_left(&self, whole: f32, stubble: f32, age: f32) -> f32 {
        whole - (whole - stubble.min(whole)) * (1.0 - self.growth(age))
    }

    /// Plants that have grown back less than a quarter are still stubble, and are not cut again.
    #[inline]
    pub fn is_standing(&self, age: f32) -> bool {
        self.growth(age) > 0.25
    }

    /// Joins the two neighbouring periods that are shortest together, if there are too many.
    fn shorten(&mut self) {
        if self.past.len() <= MAX_PERIODS {
            return;
        }
        let span = |first: &usize| self.past[first + 2].age - self.past[*first].age;
        let first =
            (0..self.past.len() - 2).min_by(|a, b| span(a).total_cmp(&span(b))).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|at| self.past[first + at]);
        let progress =
            (b.age - a.age) / f64::from(a.regrow_time) + (c.age - b.age) / f64::from(b.regrow_time);
        if progress > 0.0 {
            self.past[first].regrow_time = ((c.age - a.age) / progress) as f32;
        }
        self.past.remove(first + 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_pace_in_a_save_is_left_out() {
        for (age, regrow_time) in
            [(0.0, 1e-40), (2.0, 1e-40), (2.0, f32::NAN), (f64::INFINITY, 5.0)]
        {
            let mut regrowth = Regrowth::default();
            regrowth.restore(Period { age, regrow_time });
            regrowth.set_pace(Some(30.0));
            assert_eq!((regrowth.steady_age(1.0), regrowth.lifetime()), (1.0, 30.0));
        }
    }
}
