//! The shaders of model plants. A mesh's is made for the number of textures that it reads, so that one
//! draw shows all of a plant's materials.

use super::layout::layout_glsl;
use crate::model::MAP_KINDS;
use fyrox::{
    core::parking_lot::Mutex,
    fxhash::FxHashMap,
    graphics::gpu_program::{
        SamplerFallback, SamplerKind, ShaderResourceDefinition, ShaderResourceKind,
    },
    material::shader::{Shader, ShaderResource},
};
use std::sync::LazyLock;

/// A material's maps, each with its fallback value.
const MAPS: [(&str, &str); MAP_KINDS] = [
    ("color", "vec4(1.0)"),
    ("normal", "vec4(0.5)"),
    ("roughness", "vec4(1.0)"),
    ("opacity", "vec4(1.0)"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ModelShader {
    /// How many of each kind of map a mesh reads. `None` for impostors.
    pub maps: Option<[usize; MAP_KINDS]>,
    pub has_petals: bool,
}

/// The name of a mesh's texture.
pub(super) fn map_name(kind: usize, slot: usize) -> String {
    format!("{}Map{slot}", MAPS[kind].0)
}

/// A function that reads one of `count` maps. Slots count from 1.
fn map_function(kind: usize, count: usize) -> String {
    let (name, fallback) = MAPS[kind];
    let case = |slot| {
        format!(
            "if (slot > {}.5) return textureGrad({}, uv, x, y);\n",
            slot - 1,
            map_name(kind, slot)
        )
    };
    let cases: String = (1..=count).rev().map(case).collect();
    format!("vec4 plant_{name}Map(float slot, vec2 uv, vec2 x, vec2 y) {{\n{cases}return {fallback};\n}}\n")
}

impl ModelShader {
    /// Cached across scenes.
    pub fn get(self) -> ShaderResource {
        static MADE: LazyLock<Mutex<FxHashMap<ModelShader, ShaderResource>>> =
            LazyLock::new(Mutex::default);
        MADE.lock()
            .entry(self)
            .or_insert_with(|| ShaderResource::new_embedded(self.build()))
            .clone()
    }

    fn build(self) -> Shader {
        macro_rules! source {
            ($file:literal) => {
                include_str!(concat!("../../../shaders/model/", $file))
            };
        }
        let mut shader =
            Shader::from_string(source!("model.shader")).expect("the model shader is valid");
        let (mut textures, mut common) = (vec!["grassGusts".to_string()], layout_glsl());
        if self.has_petals {
            textures.push("grassPetals".into());
            common += "#define GRASS_PETALS\n";
        }
        let (vertex, fragment) = match self.maps {
            Some(counts) => {
                textures.extend(
                    (0..MAP_KINDS)
                        .flat_map(|kind| (1..=counts[kind]).map(move |slot| map_name(kind, slot))),
                );
                common += if counts[1] > 0 { "#define GRASS_NORMAL_MAPS\n" } else { "" };
                common += if counts[3] > 0 { "#define GRASS_OPACITY_MAPS\n" } else { "" };
                let functions: String =
                    (0..MAP_KINDS).map(|kind| map_function(kind, counts[kind])).collect();
                (source!("mesh_vertex.glsl"), functions + source!("mesh_fragment.glsl"))
            }
            None => {
                textures.extend(["grassPlants".into(), "grassAtlas".into()]);
                shader.definition.resources.retain(|it| it.name.as_str() != "fyrox_boneMatrices");
                (source!("impostor_vertex.glsl"), source!("impostor_fragment.glsl").into())
            }
        };
        for (binding, name) in textures.into_iter().enumerate() {
            let kind = ShaderResourceKind::Texture {
                kind: SamplerKind::Sampler2D,
                fallback: SamplerFallback::White,
            };
            shader.definition.resources.push(ShaderResourceDefinition {
                name: name.into(),
                kind,
                binding,
            });
        }
        for pass in &mut shader.definition.passes {
            pass.draw_parameters.cull_face = None;
            pass.vertex_shader.insert_str(0, &[&common, source!("plant.glsl"), vertex].concat());
            pass.fragment_shader
                .insert_str(0, &[&common, source!("surface.glsl"), &fragment].concat());
        }
        shader
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::glslang::assert_compiles;

    #[test]
    fn every_pass_of_meshes_and_impostors_compiles_as_glsl_330_and_300_es() {
        for (maps, has_petals) in
            [(None, false), (None, true), (Some([0; 4]), true), (Some([4, 3, 3, 2]), false)]
        {
            let variant = ModelShader { maps, has_petals };
            assert_compiles(&variant.build(), 5, &format!("{variant:?}"));
        }
    }
}
