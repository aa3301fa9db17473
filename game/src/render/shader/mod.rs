//! The shader library, its variants, and the built-in material.

mod built_in;
mod compiler;
mod includes;
mod material;
mod variants;
mod warm_up;

pub(crate) use built_in::{register_shader, MATERIAL};
pub(crate) use compiler::compile_with;
pub use includes::parse_shader;
pub(super) use material::BaseMaterial;
pub(crate) use variants::{Disturbance, ShaderVariants, Variant};

#[cfg(test)]
pub(crate) use self::variants::tests as shader_tests;
