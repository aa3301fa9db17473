//! A timer for each step of a frame.

use fyrox::core::instant::Instant;
use std::time::Duration;
use strum::{EnumCount, IntoEnumIterator};
use strum_macros::{EnumCount, EnumIter, IntoStaticStr};

/// The steps of a frame, in order. `docs/architecture.md` describes each.
#[derive(Clone, Copy, PartialEq, PartialOrd, EnumCount, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Stage {
    Colliders,
    Read,
    Ground,
    Trample,
    Squish,
    #[strum(serialize = "update_2d")]
    Update2d,
    Fire,
    #[strum(serialize = "draw_2d")]
    Draw2d,
    Select,
    Scatter,
    BladeState,
    Submit,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct StageTimes([Duration; Stage::COUNT]);

impl std::ops::Add for StageTimes {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|stage| self.0[stage] + other.0[stage]))
    }
}

impl StageTimes {
    pub fn iter(self) -> impl Iterator<Item = (&'static str, Duration)> {
        Stage::iter().map(Into::into).zip(self.0)
    }

    pub fn total(&self) -> Duration {
        self.0.iter().sum()
    }
}

/// Gives every moment between a start and the last lap to exactly one stage.
pub(crate) struct Stopwatch {
    pub times: StageTimes,
    /// All the time spent making blades so far.
    pub scatter_total: Duration,
    last: Instant,
}

impl Default for Stopwatch {
    fn default() -> Self {
        Self { times: StageTimes::default(), scatter_total: Duration::ZERO, last: Instant::now() }
    }
}

impl Stopwatch {
    pub fn start_update(&mut self) {
        self.times.0[Stage::Read as usize..Stage::Draw2d as usize].fill(Duration::ZERO);
        self.resume();
    }

    pub fn start_camera(&mut self) {
        self.times.0[Stage::Draw2d as usize..].fill(Duration::ZERO);
        self.resume();
    }

    pub fn resume(&mut self) {
        self.last = Instant::now();
    }

    /// Adds the time since the last lap to `stage`, and returns it.
    pub fn lap(&mut self, stage: Stage) -> Duration {
        let now = Instant::now();
        let time = now - std::mem::replace(&mut self.last, now);
        self.times.0[stage as usize] += time;
        if stage == Stage::Scatter {
            self.scatter_total += time;
        }
        time
    }

    /// Like `lap`, but replaces the stage's time.
    pub fn lap_alone(&mut self, stage: Stage) {
        self.times.0[stage as usize] = Duration::ZERO;
        self.lap(stage);
    }

    pub fn time_of(&self, stage: Stage) -> Duration {
        self.times.0[stage as usize]
    }
}
