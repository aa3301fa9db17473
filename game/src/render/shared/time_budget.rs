//! Divides a frame's time budget for generating plants.

use super::{frame::Frame, state::RenderState};
use crate::timing::{Stage, Stopwatch};
use std::time::Duration;

/// Bare ground, as after a cut to a new place, may take this much over the budget.
const NEARBY_ALLOWANCE: Duration = Duration::from_micros(3500);

/// A level that is loading has this allowance instead, until it is whole or for this many frames. It leaves a third
/// of a frame, at 60 a second, for all else.
const LOADING_ALLOWANCE: Duration = Duration::from_millis(10);
const LOADING_FRAMES: u64 = 120;

/// A field that streams into a running level leaves far ground no allowance for this many frames, in which the
/// budget alone fills a tile of some hundred metres.
const STREAMING_FRAMES: u64 = 30;

/// The floor on a frame's budget.
const MIN_BUDGET: Duration = Duration::from_micros(200);

/// How long a camera's passes may spend generating plants. `None` is unlimited.
#[derive(Clone, Copy)]
pub(crate) struct TimeLimits {
    pub bare_nearby: Option<Duration>,
    bare_far: Option<Duration>,
    pub rest: Option<Duration>,
    pub is_in_view: bool,
}

impl TimeLimits {
    /// A level's first picture is whole near the camera. The six faces of a probe share a budget.
    pub fn new(budget: Option<Duration>, state: &RenderState, is_first: bool) -> Self {
        let share = if state.view.is_probe { 6 } else { 1 };
        let rest = budget.map(|it| (it.saturating_mul(state.frame_ticks) / share).max(MIN_BUDGET));
        let is_loading =
            state.loading_since.is_some_and(|it| state.clock.frames - it < LOADING_FRAMES);
        let allowance = if is_loading { LOADING_ALLOWANCE } else { NEARBY_ALLOWANCE };
        let ample = rest.map(|it| it.saturating_add(allowance / share));
        let (rest, bare_far) = match state.streamed_in.map(|it| state.clock.frames - it) {
            // The field's start has spent this frame's budget.
            Some(0..=1) => rest.map(|_| (MIN_BUDGET, MIN_BUDGET)).unzip(),
            Some(..STREAMING_FRAMES) => (rest, rest),
            _ => (rest, ample),
        };
        Self { bare_nearby: ample.filter(|_| !is_first), bare_far, rest, is_in_view: true }
    }

    /// `first_frame` keeps the first frame that might have shown a species.
    pub fn of_pass(
        frame: &Frame,
        state: &RenderState,
        is_drawn: bool,
        first_frame: &mut Option<u64>,
    ) -> Self {
        let (budget, frames) = (frame.quality.scatter_budget, state.clock.frames);
        match is_drawn {
            true => Self::new(budget, state, *first_frame.get_or_insert(frames) == frames),
            false => Self::for_preloading(budget, state),
        }
    }

    /// Limits for preloading, which gets no time while a camera has blades to make.
    fn for_preloading(budget: Option<Duration>, state: &RenderState) -> Self {
        let rest =
            Self::new(budget, state, false).rest.map(|it| it * u32::from(state.growths[1] == 0));
        Self { bare_nearby: rest, bare_far: rest, rest, is_in_view: false }
    }

    /// Extends the limit for one species a frame, round-robin, so that those drawn first do not starve the
    /// rest.
    pub fn with_turn(self, state: &RenderState, stopwatch: &Stopwatch) -> Self {
        let [earlier, all] = state.growths;
        match all > 1 && state.clock.frames % all == earlier {
            true => self.with_share(stopwatch),
            false => self,
        }
    }

    /// Extends the limit to half of itself past what has been spent.
    pub fn with_share(mut self, stopwatch: &Stopwatch) -> Self {
        if let Some(limit) = self.rest.as_mut().filter(|_| self.is_in_view) {
            *limit = (*limit).max(stopwatch.time_of(Stage::Scatter) + *limit / 2);
        }
        self
    }
}

/// What stands where plants are to be made.
#[derive(Clone, Copy)]
pub(crate) enum Urgency {
    BareNear,
    BareFar,
    /// Older plants.
    Stale,
}

/// Spends a pass's limits.
pub(crate) struct BuildTimer<'a> {
    stopwatch: &'a mut Stopwatch,
    limits: TimeLimits,
    pub has_worked: bool,
}

impl<'a> BuildTimer<'a> {
    pub fn new(stopwatch: &'a mut Stopwatch, limits: TimeLimits) -> Self {
        Self { stopwatch, limits, has_worked: false }
    }

    pub fn has_time(&mut self, urgency: Urgency) -> bool {
        self.has_worked = true;
        let limit = match urgency {
            Urgency::BareNear => self.limits.bare_nearby,
            Urgency::BareFar => self.limits.bare_far.max(self.limits.rest),
            Urgency::Stale => self.limits.rest,
        };
        limit.is_none_or(|it| self.stopwatch.time_of(Stage::Scatter) < it)
    }

    pub fn timed<T>(&mut self, work: impl FnOnce() -> T) -> T {
        self.stopwatch.lap(Stage::Select);
        let result = work();
        self.stopwatch.lap(Stage::Scatter);
        result
    }

    /// For work that asks before each step whether there is time left.
    pub fn timed_steps<T>(
        &mut self,
        urgency: Urgency,
        work: impl FnOnce(&mut dyn FnMut() -> bool) -> T,
    ) -> T {
        self.stopwatch.lap(Stage::Select);
        let result = work(&mut || {
            self.stopwatch.lap(Stage::Scatter);
            self.has_time(urgency)
        });
        self.stopwatch.lap(Stage::Scatter);
        result
    }
}
