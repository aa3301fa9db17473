//! SIMD on four `f32`.

pub(crate) use wide::{CmpGe, CmpGt, CmpLt};

/// Four numbers. A comparison gives a mask in the same form.
pub(crate) type F32x4 = wide::f32x4;

#[inline(always)]
pub(crate) fn f32x4_of<T: Copy>(items: [T; 4], number: impl Fn(T) -> f32) -> F32x4 {
    F32x4::new([number(items[0]), number(items[1]), number(items[2]), number(items[3])])
}

/// Of angles in turns, to within 0.001.
#[inline(always)]
pub(crate) fn quick_sine(turns: F32x4) -> F32x4 {
    let turns = turns - turns.fast_round_int().round_float();
    let parabola = turns * (8.0 - 16.0 * turns.abs());
    parabola * (0.776 + 0.224 * parabola.abs())
}

/// The places of the bits that are set.
#[inline(always)]
pub(crate) fn bits_of(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = std::num::NonZeroU64::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}

/// The same for several words, the lowest first.
#[inline(always)]
pub(crate) fn bits_in<const N: usize>(mut words: [u64; N]) -> impl Iterator<Item = usize> {
    let mut word = 0;
    std::iter::from_fn(move || {
        while *words.get(word)? == 0 {
            word += 1;
        }
        let lowest = words[word].trailing_zeros() as usize;
        words[word] &= words[word] - 1;
        Some(64 * word + lowest)
    })
}
