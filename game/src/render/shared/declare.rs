//! Declares a layout once, for both the CPU and the shaders.

/// A word holds at most 29 bits of fields. Setting the next makes an ordinary float of them, which
/// no driver alters as it might a NaN or a denormal.
pub(crate) const NORMAL_FLOAT: u32 = 1 << 29;

/// A float that lends its bits is never nearer zero than this. Its square is no denormal either,
/// which would slow a processor down.
pub(crate) const TINY: f32 = 1e-6;

/// Declares one `RGBA32F` texel. Three words or two hold fixed-point fields, each written as
/// `name: bits, bias, divisor` for the value `(code + bias) / divisor`. The others are floats,
/// which may lend their lowest bits to a share from 0 to 1. GLSL reads `grass_<prefix>_<name>(texel)`.
macro_rules! texel {
    (
        $(#[$doc:meta])* struct $name:ident as $prefix:literal {
            $(floats $float_word:literal: $(#[$float_doc:meta])* $float:ident
                $(, $(#[$low_doc:meta])* $low:ident: $low_bits:literal)?;)*
            $(fields $word:literal {
                $($(#[$field_doc:meta])* $field:ident: $bits:literal, $bias:expr, $divisor:expr;)+
            })*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(super) struct $name<T = f32> {
            $($(#[$float_doc])* pub $float: T, $($(#[$low_doc])* pub $low: T,)?)*
            $($($(#[$field_doc])* pub $field: T,)+)*
        }

        impl $name<fyrox_grass_core::simd::f32x4> {
            /// Four texels at once, as they lie in a texture.
            #[inline(always)]
            #[allow(dead_code, unused)]
            pub fn unpack_four([a, b, c, d]: [[u8; 16]; 4]) -> Self {
                let words = fyrox_grass_core::simd::f32x4::transpose([bytemuck::cast(a), bytemuck::cast(b), bytemuck::cast(c), bytemuck::cast(d)]);
                let low_bits = |word: fyrox_grass_core::simd::i32x4, bits: u32| (word & fyrox_grass_core::simd::i32x4::splat((1 << bits) - 1)).round_float();
                $(
                    let mut word: fyrox_grass_core::simd::i32x4 = bytemuck::cast(words[$word]);
                    $(
                        let $field = (low_bits(word, $bits) + $bias) * (1.0 / $divisor);
                        word = word >> $bits;
                    )+
                )*
                $($(
                    let $low = low_bits(bytemuck::cast(words[$float_word]), $low_bits) / ((1 << $low_bits) - 1) as f32;
                )?)*
                Self { $($float: words[$float_word], $($low,)?)* $($($field,)+)* }
            }

            /// The inverse of `unpack_four`. A float's lent bits stay as they are.
            #[inline(always)]
            #[allow(dead_code, unused_assignments)]
            pub fn pack_four(&self) -> [[u8; 16]; 4] {
                use fyrox_grass_core::simd::f32x4;
                let mut words = [f32x4::ZERO; 4];
                $(words[$float_word] = self.$float;)*
                $(
                    let (mut word, mut first) = (fyrox_grass_core::simd::i32x4::splat($crate::render::shared::declare::NORMAL_FLOAT as i32), 0);
                    $(
                        let code = (self.$field * $divisor - $bias).fast_max(f32x4::ZERO);
                        word |= code.fast_min(f32x4::splat(((1 << $bits) - 1) as f32)).fast_round_int() << first;
                        first += $bits;
                    )+
                    words[$word] = bytemuck::cast(word);
                )*
                bytemuck::cast(f32x4::transpose(words))
            }
        }

        impl $name {
            /// Rounds each field to its nearest code.
            #[inline(always)]
            pub fn pack(&self) -> [f32; 4] {
                let mut texel = [0.0; 4];
                $(
                    texel[$float_word] = self.$float;
                    $(
                        let (most, is_tiny) = ((1 << $low_bits) - 1, self.$float.abs() < $crate::render::shared::declare::TINY);
                        let word = if is_tiny { $crate::render::shared::declare::TINY } else { self.$float }.to_bits() & !most;
                        let code = fyrox_grass_core::math::quick_round(self.$low * most as f32).clamp(0, most as i32);
                        texel[$float_word] = f32::from_bits(word | code as u32);
                    )?
                )*
                $(
                    let codes = [$((fyrox_grass_core::math::quick_round(self.$field * $divisor - $bias), $bits),)+];
                    let join = |word, &(code, bits): &(i32, u32)| word << bits | code.clamp(0, (1 << bits) - 1);
                    texel[$word] = f32::from_bits(codes.iter().rev().fold(0, join) as u32 | $crate::render::shared::declare::NORMAL_FLOAT);
                )*
                texel
            }

            #[inline(always)]
            #[allow(dead_code, unused_assignments)]
            pub fn unpack(texel: [f32; 4]) -> Self {
                $(
                    let mut word = texel[$word].to_bits() as i32;
                    $(
                        let $field = ((word & ((1 << $bits) - 1)) as f32 + $bias) * (1.0 / $divisor);
                        word >>= $bits;
                    )+
                )*
                $($(
                    let most = (1 << $low_bits) - 1;
                    let $low = (texel[$float_word].to_bits() as i32 & most) as f32 / most as f32;
                )?)*
                Self { $($float: texel[$float_word], $($low,)?)* $($($field,)+)* }
            }

            fn write_glsl(glsl: &mut String) {
                use std::fmt::Write;
                let mut define = |name: &str, value: String| {
                    writeln!(glsl, "#define grass_{}_{name}(texel) {value}", $prefix).ok();
                };
                $(
                    define(stringify!($float), format!("texel[{}]", $float_word));
                    $(
                        let code = format!("grass_bits(texel[{}], 0, {})", $float_word, $low_bits);
                        define(stringify!($low), format!("({code} / {}.0)", (1 << $low_bits) - 1));
                    )?
                )*
                $(
                    let mut first = 0;
                    for (name, bits, bias, divisor) in [$((stringify!($field), $bits, $bias, $divisor),)+] {
                        let code = format!("grass_bits(texel[{}], {first}, {bits})", $word);
                        define(name, format!("(({code} + {bias:?}) / {divisor:?})"));
                        first += bits;
                    }
                    assert!(1 << first <= $crate::render::shared::declare::NORMAL_FLOAT);
                )*
            }
        }
    };
}

pub(crate) use texel;

/// The offset at which `size` floats do not straddle a `vec4`.
pub(crate) const fn aligned(used: usize, size: usize) -> usize {
    if used % 4 + size > 4 {
        used.next_multiple_of(4)
    } else {
        used
    }
}

/// Declares values that the shader reads as `grass_<name>`, or for several vectors as `grass_<name>(index)`. With `after`, they follow another block, which
/// becomes their field `shared`.
macro_rules! uniforms {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident $(after $shared:ident)? {
        $($(#[$field_doc:meta])* $field:ident: $kind:ty,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone)]
        $visibility struct $name {
            $(pub shared: $shared,)?
            $($(#[$field_doc])* pub $field: $kind,)+
        }

        impl $name {
            const FIRST: usize = 0 $(+ $shared::FLOATS)?;
            pub const FLOATS: usize = {
                let mut used = Self::FIRST;
                $(used = $crate::render::shared::declare::aligned(used, size_of::<$kind>() / 4) + size_of::<$kind>() / 4;)+
                used.next_multiple_of(4)
            };

            /// Appends the values to a list, which must be empty.
            pub fn write(&self, floats: &mut Vec<f32>) {
                $($shared::write(&self.shared, floats);)?
                $(
                    let values: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&self.$field));
                    floats.resize($crate::render::shared::declare::aligned(floats.len(), values.len()), 0.0);
                    floats.extend_from_slice(values);
                )+
                floats.resize(Self::FLOATS, 0.0);
            }

            #[allow(dead_code)]
            pub fn write_glsl(glsl: &mut String) {
                Self::write_glsl_for("fyrox_instanceData.blendShapesWeights", glsl);
            }

            /// For a shader that has the values in the array of vectors `all`.
            pub fn write_glsl_for(all: &str, glsl: &mut String) {
                use std::fmt::Write;
                $($shared::write_glsl_for(all, glsl);)?
                let mut used = Self::FIRST;
                for (name, size) in [$((stringify!($field), size_of::<$kind>() / 4),)+] {
                    let first = $crate::render::shared::declare::aligned(used, size);
                    let vector = first / 4;
                    match "xyzw"[first % 4..].get(..size) {
                        Some(parts) => writeln!(glsl, "#define grass_{name} {all}[{vector}].{parts}"),
                        None => writeln!(glsl, "#define grass_{name}(index) {all}[{vector} + (index)]"),
                    }.ok();
                    used = first + size;
                }
            }
        }
    };
}
pub(crate) use uniforms;

pub(crate) type TexelBytes = [u8; 16];
