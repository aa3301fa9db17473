//! Declares a shader's textures in code.

use fyrox::{
    graphics::gpu_program::{
        SamplerFallback, SamplerKind, ShaderResourceDefinition, ShaderResourceKind,
    },
    material::shader::ShaderDefinition,
};

/// The shader must have no textures yet. One that is not bound reads as white.
pub(crate) fn add_samplers(
    shader: &mut ShaderDefinition,
    names: impl IntoIterator<Item = impl AsRef<str>>,
) {
    for (binding, name) in names.into_iter().enumerate() {
        let kind = ShaderResourceKind::Texture {
            kind: SamplerKind::Sampler2D,
            fallback: SamplerFallback::White,
        };
        shader.resources.push(ShaderResourceDefinition {
            name: name.as_ref().into(),
            kind,
            binding,
        });
    }
}
