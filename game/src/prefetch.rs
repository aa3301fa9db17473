//! Asks for memory before it is needed. The engine's own work empties the processor's caches in every
//! frame, so a loop over scattered things otherwise spends about half of its time waiting.

/// How many items of a list ahead to ask.
pub(crate) const AHEAD: usize = 8;

/// It does nothing on other processors than x86-64.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    safe_arch::prefetch_t0(value);
    let _ = value;
}
