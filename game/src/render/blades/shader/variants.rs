//! Shader permutations, by `#define`, for each kind of plant.

use super::built_in::SHADER;
use crate::{
    engine::try_to_compile,
    render::{blades::layout::FEW_ACTORS, shared::TURN_UPDATES},
};
use fyrox::{
    core::{parking_lot::Mutex, sparse::AtomicIndex},
    fxhash::FxHashMap,
    graphics::gpu_program::{ShaderPropertyKind, ShaderResourceKind},
    material::shader::{Shader, ShaderResource},
};
use std::sync::{Arc, LazyLock};

/// How much has happened to the plants of a draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Disturbance {
    None,
    /// The plants have tints or states.
    Stateful,
    /// The shader itself must look at actors, zones, rings or lamps.
    #[default]
    Live,
}

impl Disturbance {
    pub const ALL: [Self; 3] = [Self::None, Self::Stateful, Self::Live];
}

/// The features that a shader is compiled with. Each costs nothing where it is off. Nothing that happens in
/// play may change them.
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
    /// The ground is the field's plane, which has never been tilted.
    pub is_level: bool,
    /// Its ground may face any way.
    pub is_on_surface: bool,

    pub has_petals: bool,
    pub has_climate: bool,
    /// Restores some of the light that SSAO takes.
    pub has_fill: bool,
    /// Its squish is measured from each vertex.
    pub is_dented: bool,
    pub disturbance: Disturbance,
}

impl Variant {
    /// Whether its shader reads the array of actors for more than their push, and so even in a crowd.
    pub fn reads_actors(self, is_built_in: bool) -> bool {
        self.is_dented || !is_built_in
    }

    fn specialise(self, source: &Shader, is_built_in: bool) -> Shader {
        let (is_plain, is_quiet) =
            (self.disturbance == Disturbance::None, self.disturbance != Disturbance::Live);
        let flags = [
            ("CURVED", self.is_curved),
            ("CUTOUT", self.is_cutout),
            ("TEXTURED", self.is_textured),
            ("SHOW_GUSTS", self.shows_gusts),
            ("DEBUG", self.is_debugging),
            ("SOIL", self.has_soil),
            ("LEVEL", self.is_level),
            ("TINT", !is_plain),
            ("SURFACE", self.is_on_surface),
            ("LEAN", !is_plain),
            ("PETALS", self.has_petals),
            ("CLIMATE", self.has_climate),
            ("NO_GLOW", is_built_in),
            ("NO_FILL", !self.has_fill),
            ("PLAIN", is_plain),
            ("QUIET", is_quiet),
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
        // The engine binds every resource for every draw. A user's shader may name any of them.
        definition.resources.retain(|resource| match resource.name.as_str() {
            "grassPetals" => self.has_petals,
            "grassLeans" => !is_plain,
            _ if !is_built_in => true,
            "grassTexture" => self.is_textured,
            "grassSoils" => self.has_soil,
            "grassTints" | "grassMarks" => !is_plain,
            "grassActors" | "grassFalloffs" => !is_quiet,
            _ => true,
        });
        // The engine writes out an array's whole length for every draw.
        for resource in
            definition.resources.iter_mut().filter(|it| it.name.as_str() == "grassActors")
        {
            let ShaderResourceKind::PropertyGroup(properties) = &mut resource.kind else {
                continue;
            };
            for property in properties {
                let ShaderPropertyKind::Vector4Array { max_len, .. } = &mut property.kind else {
                    continue;
                };
                let is_of_actors =
                    ["positions", "styles", "axes"].contains(&property.name.as_str());
                if is_quiet {
                    *max_len = 1;
                } else if is_of_actors && !self.reads_actors(is_built_in) {
                    *max_len = FEW_ACTORS;
                }
            }
        }
        Shader { definition, cache_index: Default::default() }
    }
}

/// Built-in variants are cached globally, so a new scene compiles nothing again.
fn specialised(source: &Shader, variant: Variant, is_built_in: bool) -> ShaderResource {
    static BUILT_IN: LazyLock<Mutex<FxHashMap<Variant, ShaderResource>>> =
        LazyLock::new(Mutex::default);
    let make = || ShaderResource::new_embedded(variant.specialise(source, is_built_in));
    match is_built_in {
        true => BUILT_IN.lock().entry(variant).or_insert_with(make).clone(),
        false => make(),
    }
}

struct ShaderVariant {
    /// Holding the source's cache index keeps its address from being reused.
    _source: Arc<AtomicIndex>,
    shader: ShaderResource,
    /// The driver's compile result, once known.
    compiled: Option<Result<(), String>>,
    /// The updates since a field last asked for it.
    unused_for: usize,
}

/// The specialised shaders of a scene, which its fields share.
#[derive(Default)]
pub(crate) struct ShaderVariants {
    /// Keyed by the address of the source's cache index, which a reload replaces.
    by_source: FxHashMap<(usize, Variant), ShaderVariant>,
}

impl ShaderVariants {
    /// Drops the variants that not even an idle field has asked for, once the engine has too.
    pub fn sweep(&mut self) {
        self.by_source.retain(|_, it| {
            let index = it.shader.data_ref().cache_index.get();
            it.unused_for += 1;
            it.unused_for <= TURN_UPDATES || index != AtomicIndex::UNASSIGNED_INDEX
        });
    }

    /// The variants that fields have, and that compile.
    pub fn in_use(&self) -> impl Iterator<Item = &ShaderResource> {
        let usable = self
            .by_source
            .values()
            .filter(|it| it.unused_for <= TURN_UPDATES && !matches!(it.compiled, Some(Err(_))));
        usable.map(|it| &it.shader)
    }

    /// The variant for each [`Disturbance`], or the compile error.
    pub(super) fn get(
        &mut self,
        resource: &ShaderResource,
        variant: Variant,
    ) -> Result<[ShaderResource; 3], String> {
        let is_built_in = *resource == SHADER.resource;
        let state = resource.state();
        let source = state.data_ref().ok_or("it is being reloaded")?;
        let form = |disturbance| {
            let variant = Variant { disturbance, ..variant };
            let key = (Arc::as_ptr(&source.cache_index) as usize, variant);
            let known = self.by_source.entry(key).or_insert_with(|| ShaderVariant {
                _source: source.cache_index.clone(),
                shader: specialised(source, variant, is_built_in),
                compiled: is_built_in.then_some(Ok(())),
                unused_for: 0,
            });
            known.unused_for = 0;
            known.compiled =
                known.compiled.take().or_else(|| try_to_compile(&known.shader.data_ref()));
            known.compiled.clone().unwrap_or(Ok(())).map(|()| known.shader.clone())
        };
        let [plain, stateful, live] = Disturbance::ALL.map(form);
        Ok([plain?, stateful?, live?])
    }
}

#[cfg(test)]
mod tests {
    use super::{super::includes::built_in_shader, *};
    use crate::engine::glslang::assert_compiles;

    #[test]
    fn every_pass_of_every_variant_compiles_as_glsl_330_and_300_es() {
        let source = built_in_shader();
        for bits in 0..192 {
            let disturbance = Disturbance::ALL[bits >> 6];
            let [is_curved, is_cutout, is_textured, shows_gusts, is_debugging, has_soil] =
                std::array::from_fn(|bit| bits >> bit & 1 == 1);
            if (!is_cutout || is_textured && !is_curved) && (is_debugging || !shows_gusts) {
                let variant = Variant {
                    is_curved,
                    is_cutout,
                    is_textured,
                    shows_gusts,
                    is_debugging,
                    has_soil,
                    is_level: !has_soil && !is_debugging,

                    is_on_surface: has_soil && !is_debugging,

                    has_petals: is_cutout && !is_debugging,
                    has_climate: !is_debugging,
                    has_fill: is_textured,
                    is_dented: has_soil,
                    disturbance,
                };
                for is_built_in in [true, false] {
                    let label = format!("{variant:?}, built in: {is_built_in}");
                    assert_compiles(&variant.specialise(&source, is_built_in), 5, &label);
                }
            }
        }
    }
}
