//! Follows a species' material, and specialises its shader for the species.

use super::{
    built_in::{MATERIAL, SHADER},
    compiler::try_to_compile,
    includes::is_grass_shader,
    warm_up::WarmUp,
};
use crate::resources::failure_of;
use fyrox::{
    core::{parking_lot::Mutex, sparse::AtomicIndex},
    fxhash::FxHashMap,
    graphics::gpu_program::{ShaderPropertyKind, ShaderResourceKind},
    material::{
        shader::{Shader, ShaderResource, ShaderResourceExtension},
        Material, MaterialResource,
    },
    renderer::bundle::RenderContext,
};
use std::sync::{Arc, LazyLock};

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
        // The engine binds every texture for every draw.
        definition.resources.retain(|it| self.is_cutout || it.name.as_str() != "grassPetals");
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

/// All scenes share those of the built-in shader, so a new one compiles nothing again.
fn specialised(source: &Shader, variant: Variant, is_built_in: bool) -> ShaderResource {
    static BUILT_IN: LazyLock<Mutex<FxHashMap<Variant, ShaderResource>>> =
        LazyLock::new(Mutex::default);
    let make = || ShaderResource::new_embedded(variant.specialise(source));
    match is_built_in {
        true => BUILT_IN.lock().entry(variant).or_insert_with(make).clone(),
        false => make(),
    }
}

struct Specialised {
    /// Holding the source's cache index keeps its address from being reused.
    _source: Arc<AtomicIndex>,
    shader: ShaderResource,
    /// What the driver made of it, once that is known.
    verdict: Option<Result<(), String>>,
    is_used: bool,
}

/// The specialised shaders of a scene, which its fields share.
#[derive(Default)]
pub(crate) struct ShaderVariants {
    /// By the address of the source's cache index, which a reload replaces.
    by_source: FxHashMap<(usize, Variant), Specialised>,
    warm_up: WarmUp,
}

impl ShaderVariants {
    /// Forgets those that nothing has asked for since the last call, once the engine has too.
    pub fn sweep(&mut self) {
        self.by_source.retain(|_, it| {
            let index = it.shader.data_ref().cache_index.get();
            std::mem::take(&mut it.is_used) || index != AtomicIndex::UNASSIGNED_INDEX
        });
    }

    /// Those in use, and the one that clippings are drawn with.
    pub fn warm_up(&mut self, ctx: &mut RenderContext) {
        let in_use = || {
            self.by_source.values().filter(|it| it.is_used && !matches!(it.verdict, Some(Err(_))))
        };
        let clippings = in_use().next().map(|_| ShaderResource::standard_twosides());
        self.warm_up.draw(in_use().map(|it| &it.shader).chain(&clippings), ctx);
    }

    /// The plain form of a shader and the full one, or the driver's complaint.
    fn get(
        &mut self,
        resource: &ShaderResource,
        variant: Variant,
    ) -> Result<[ShaderResource; 2], String> {
        let is_built_in = *resource == SHADER.resource;
        let state = resource.state();
        let source = state.data_ref().ok_or("it is being reloaded")?;
        let mut form = |is_plain| {
            let variant = Variant { is_plain, ..variant };
            let key = (Arc::as_ptr(&source.cache_index) as usize, variant);
            let known = self.by_source.entry(key).or_insert_with(|| Specialised {
                _source: source.cache_index.clone(),
                shader: specialised(source, variant, is_built_in),
                verdict: is_built_in.then_some(Ok(())),
                is_used: true,
            });
            known.is_used = true;
            known.verdict =
                known.verdict.take().or_else(|| try_to_compile(&known.shader.data_ref()));
            known.verdict.clone().unwrap_or(Ok(())).map(|()| known.shader.clone())
        };
        Ok([form(true)?, form(false)?])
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
        let mut based_on = |source: Material| {
            let [plain, full] = shaders.get(source.shader(), variant)?;
            Ok(Self { source, plain, full })
        };
        let own = loaded.filter(is_usable).and_then(|material| {
            let complain = |cause: String| {
                problems.push(format!(
                    "its material's shader does not compile, so the built-in one is used. {cause}"
                ))
            };
            based_on(material).map_err(complain).ok()
        });
        own.or_else(|| based_on(Material::from_shader(SHADER.resource())).ok())
            .expect("the built-in shader is loaded, and is never tried")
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
