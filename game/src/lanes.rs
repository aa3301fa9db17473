//! Arithmetic on four numbers at once, for the loops over every blade in a crowd.

pub(crate) use wide::{CmpGe, CmpGt, CmpLt};

/// Four numbers. A comparison gives a mask in the same form.
pub(crate) type Lanes = wide::f32x4;

/// Runs inlined code with AVX where the processor has it. The results are the same.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1"))]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[inline(always)]
pub(crate) fn lanes_of<T: Copy>(items: [T; 4], number: impl Fn(T) -> f32) -> Lanes {
    Lanes::new([number(items[0]), number(items[1]), number(items[2]), number(items[3])])
}

#[inline(always)]
pub(crate) fn saturate(value: Lanes) -> Lanes {
    value.fast_max(Lanes::ZERO).fast_min(Lanes::ONE)
}

/// `smoothstep` from 0 to 1.
#[inline(always)]
pub(crate) fn ease(value: Lanes) -> Lanes {
    let share = saturate(value);
    share * share * (3.0 - 2.0 * share)
}

/// Of angles in turns, to within 0.001.
#[inline(always)]
pub(crate) fn quick_sine(turns: Lanes) -> Lanes {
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
