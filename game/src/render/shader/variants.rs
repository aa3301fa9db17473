//! Follows a species' material, and specialises its shader for the species.

use super::{
    built_in::{MATERIAL, SHADER},
    includes::is_grass_shader,
};
use crate::resources::failure_of;
use fyrox::{
    core::sparse::AtomicIndex,
    fxhash::FxHashMap,
    graphics::gpu_program::{ShaderPropertyKind, ShaderResourceKind},
    material::{
        shader::{Shader, ShaderResource},
        Material, MaterialResource,
    },
};
use std::sync::Arc;

/// The features that a shader is compiled with. Each costs nothing where it is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    pub is_curved: bool,
    /// Cards and meshes.
    pub is_cutout: bool,
    pub is_textured: bool,
    pub shows_gusts: bool,
    pub is_debugging: bool,
    /// Grows on surfaces, whose colours it is told.
    pub has_soil: bool,
    /// For chunks that nothing touches, tramples, cuts or tints.
    pub is_plain: bool,
}

impl Variant {
    fn specialise(self, source: &Shader) -> Shader {
        let flags = [
            ("CURVED", self.is_curved),
            ("CUTOUT", self.is_cutout),
            ("TEXTURED", self.is_textured),
            ("SHOW_GUSTS", self.shows_gusts),
            ("DEBUG", self.is_debugging),
            ("SOIL", self.has_soil),
            ("PLAIN", self.is_plain),
        ];
        let defines: String = flags
            .iter()
            .filter(|(_, is_on)| *is_on)
            .map(|(name, _)| format!("#define GRASS_{name}\n"))
            .collect();
        let mut definition = source.definition.clone();
        for pass in &mut definition.passes {
            pass.vertex_shader.insert_str(0, &defines);
            pass.fragment_shader.insert_str(0, &defines);
            pass.vertex_shader_line -= defines.lines().count() as isize;
            pass.fragment_shader_line -= defines.lines().count() as isize;
        }
        // The engine writes out an array's whole length for every draw.
        for resource in definition
            .resources
            .iter_mut()
            .filter(|r| self.is_plain && r.name.as_str() == "grassActors")
        {
            let ShaderResourceKind::PropertyGroup(properties) = &mut resource.kind else {
                continue;
            };
            for property in properties {
                if let ShaderPropertyKind::Vector4Array { max_len, .. } = &mut property.kind {
                    *max_len = 1;
                }
            }
        }
        Shader { definition, cache_index: Default::default() }
    }
}

/// The specialised shaders of a scene, which its fields share.
#[derive(Default)]
pub(crate) struct ShaderVariants {
    /// By the address of the source's cache index, which a reload replaces. The entry holds it.
    by_source: FxHashMap<(usize, Variant), (Arc<AtomicIndex>, ShaderResource)>,
}

impl ShaderVariants {
    fn get(&mut self, source: &Shader, variant: Variant) -> ShaderResource {
        let key = (Arc::as_ptr(&source.cache_index) as usize, variant);
        let specialise = || {
            (source.cache_index.clone(), ShaderResource::new_embedded(variant.specialise(source)))
        };
        self.by_source.entry(key).or_insert_with(specialise).1.clone()
    }
}

/// What each chunk's own material starts from.
pub(crate) struct BaseMaterial {
    /// Holds the user's textures and properties.
    source: Material,
    plain: ShaderResource,
    full: ShaderResource,
}

impl BaseMaterial {
    /// Falls back to the built-in shader while `material` is loading or unusable.
    pub fn new(
        material: Option<&MaterialResource>,
        variant: Variant,
        shaders: &mut ShaderVariants,
        problems: &mut Vec<String>,
    ) -> Self {
        let material = material.unwrap_or(&MATERIAL.resource);
        let loaded = material.state().data_ref().cloned();
        let failure = failure_of(material).or_else(|| failure_of(loaded.as_ref()?.shader()));
        if let Some(cause) = failure {
            problems.push(format!(
                "its material could not be loaded ({cause}). Using the built-in one."
            ));
        }
        let is_usable = |material: &Material| {
            let is_grass = material.shader().state().data_ref().map(is_grass_shader);
            if is_grass == Some(false) {
                problems.push(
                    "its material's shader does not include <fyrox-grass/vertex>, so it cannot place \
                     plants. Using the built-in one."
                        .into(),
                );
            }
            is_grass == Some(true)
        };
        let source =
            loaded.filter(is_usable).unwrap_or_else(|| Material::from_shader(SHADER.resource()));
        let [plain, full] =
            [true, false].map(|is_plain| match source.shader().state().data_ref() {
                Some(shader) => shaders.get(shader, Variant { is_plain, ..variant }),
                None => SHADER.resource(),
            });
        Self { source, plain, full }
    }

    /// A material cannot be asked whether it was edited, so one with any values counts as new.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.full == other.full
            && self.source.bindings().is_empty()
            && other.source.bindings().is_empty()
    }

    pub fn instantiate(&self, is_plain: bool) -> Material {
        let mut material =
            Material::from_shader(if is_plain { &self.plain } else { &self.full }.clone());
        for (name, binding) in self.source.bindings() {
            material.bind(name.clone(), binding.clone());
        }
        material
    }
}

#[cfg(test)]
#[path = "variants_tests.rs"]
pub(crate) mod tests;
