//! SIMD on eight `f32`, for the loops over every blade and texel in a crowd.
//!
//! Such code is generic over the processor's instructions. All that it calls, closures too, must be
//! inlined into [`vectorized`]. The results are the same on any processor.

use crate::simd4::F32x4;
pub(crate) use fearless_simd::{f32x8 as F32x8, prelude::*};

/// Eight numbers as they are stored.
pub(crate) type Array8 = [f32; 8];

/// Evaluates an expression with the best instructions that the processor has.
macro_rules! vectorized {
    ($simd:ident => $work:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $work)
    };
}
pub(crate) use vectorized;

/// For one number in all the lanes, which the compiler then works out only once.
#[inline(always)]
pub(crate) fn scalar() -> impl Simd {
    fearless_simd::Fallback::new()
}

#[inline(always)]
pub(crate) fn wide<S: Simd>(simd: S, numbers: impl SimdInto<F32x8<S>, S>) -> F32x8<S> {
    numbers.simd_into(simd)
}

#[inline(always)]
pub(crate) fn f32x8_vector<S: Simd, T: SimdInto<F32x8<S>, S>>(
    simd: S,
    [x, y, z]: [T; 3],
) -> [F32x8<S>; 3] {
    [wide(simd, x), wide(simd, y), wide(simd, z)]
}

#[inline(always)]
pub(crate) fn joined<const N: usize>(first: [F32x4; N], second: [F32x4; N]) -> [Array8; N] {
    std::array::from_fn(|at| bytemuck::cast([first[at], second[at]]))
}

#[inline(always)]
pub(crate) fn halves(numbers: impl Into<Array8>) -> [F32x4; 2] {
    bytemuck::cast(numbers.into())
}

#[inline(always)]
pub(crate) fn saturate<S: Simd>(value: F32x8<S>) -> F32x8<S> {
    value.max(0.0).min(1.0)
}

/// `smoothstep` from 0 to 1.
#[inline(always)]
pub(crate) fn ease<S: Simd>(value: F32x8<S>) -> F32x8<S> {
    let share = saturate(value);
    share * share * (3.0 - 2.0 * share)
}
