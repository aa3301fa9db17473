//! What lasts happens at a whole tick, so that it is stored and sent exactly.

const TICKS_PER_SECOND: f64 = 64.0;
/// A clock goes no further: some 2,000 years, at which it still resolves 15 µs.
pub const MAX_TICK: i64 = 1 << 42;

/// The last tick by a time in seconds.
#[inline]
pub fn tick_of(time: f64) -> i64 {
    // A cast rounds toward zero, and is much quicker than `floor` on plain x86-64.
    let ticks = time * TICKS_PER_SECOND;
    (ticks as i64).saturating_sub(i64::from(ticks < (ticks as i64) as f64))
}

#[inline]
pub fn time_of(tick: i64) -> f64 {
    tick as f64 / TICKS_PER_SECOND
}

/// A time, rounded down to its tick.
#[inline]
pub fn on_tick(time: f64) -> f64 {
    time_of(tick_of(time))
}
