//! Asks for memory before it is needed. The engine's own work empties the processor's caches in every
//! frame, so a loop over scattered things otherwise spends about half of its time waiting.

/// How many items of a list ahead to ask.
pub(crate) const AHEAD: usize = 8;

/// Goes through a list of numbers, and asks ahead for what they stand for.
#[inline(always)]
pub(crate) fn for_each_fetched<'a, T: 'a>(
    numbers: &[u32],
    get: impl Fn(u32) -> &'a T,
    mut visit: impl FnMut(u32, &'a T),
) {
    numbers.iter().take(AHEAD).for_each(|it| prefetch(get(*it)));
    for (at, number) in numbers.iter().enumerate() {
        numbers.get(at + AHEAD).inspect(|it| prefetch(get(**it)));
        visit(*number, get(*number));
    }
}

/// Asks for all the bytes of a value. It does nothing on other processors than x86-64.
#[inline(always)]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    prefetch_from(value, 0);
}

/// The same from one of its bytes on.
#[inline(always)]
pub(crate) fn prefetch_from<T: ?Sized>(value: &T, first: usize) {
    #[cfg(target_arch = "x86_64")]
    for offset in (first..size_of_val(value) + 64 - align_of_val(value).min(64)).step_by(64) {
        use std::arch::x86_64::{_mm_prefetch, _MM_HINT_T0};
        let line = std::ptr::from_ref(value).cast::<i8>().wrapping_add(offset);
        // SAFETY: it is only a hint, which is sound for any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(line) };
    }
    let _ = (value, first);
}
