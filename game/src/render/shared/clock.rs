//! The clock for cache eviction. It runs even when game time is paused.

/// A cache entry lasts at least this many frames.
pub(crate) const KEEP_FRAMES: u64 = 16;

/// An idle field is looked at once in this many updates.
pub(crate) const TURN_UPDATES: usize = 64;

/// Where the game's time stands still or crawls, this many frames count as a second.
const FRAMES_PER_SECOND: f64 = 300.0;

/// A moment, in game time and in drawn frames.
#[derive(Clone, Copy, Default)]
pub(crate) struct RenderClock {
    pub seconds: f64,
    pub frames: u64,
}

impl RenderClock {
    pub fn is_long_after(self, then: Self, seconds: f64) -> bool {
        let frames = self.frames - then.frames;
        frames > KEEP_FRAMES
            && (self.seconds - then.seconds).max(frames as f64 / FRAMES_PER_SECOND) > seconds
    }
}
