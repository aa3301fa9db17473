//! The shaders of model plants. There are few, so that all can be compiled while a level loads.

use super::{
    layout::layout_glsl,
    map_sets::{MapSet, MAPS_PER_KIND},
};
use crate::{engine::add_samplers, model::MAP_KINDS};
use fyrox::{
    core::parking_lot::Mutex,
    fxhash::FxHashMap,
    graphics::{BlendFactor, BlendFunc, BlendParameters, CompareFunc},
    material::shader::{Shader, ShaderResource},
};
use std::sync::LazyLock;

/// How many maps of each kind a mesh's shader may read. Binding one costs time, also where it is not read.
const MAP_COUNTS: [[usize; MAP_KINDS]; 3] =
    [[2, 0, 0, 0], [2, 2, 0, 0], [MAPS_PER_KIND; MAP_KINDS]];

/// A material's maps, each with its fallback value.
const MAPS: [(&str, &str); MAP_KINDS] = [
    ("color", "vec4(1.0)"),
    ("normal", "vec4(0.5)"),
    ("roughness", "vec4(1.0)"),
    ("opacity", "vec4(1.0)"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Geometry {
    /// With this many maps of each kind.
    Mesh([usize; MAP_KINDS]),
    /// With its page's atlas of tiles.
    TiledMesh,
    /// An impostor that writes its baked depth, so that it takes and casts shadows as its mesh would.
    DeepImpostor,
    /// One that does not, so that the early depth test rejects what is hidden.
    FlatImpostor,
    /// A mesh of its own, with one colour map and one normal map.
    Ivy,
}

impl Geometry {
    /// The names of the textures of its page that it reads.
    pub fn page_names(self) -> &'static [&'static str] {
        match self {
            Self::Mesh(_) => &["grassMeshes"],
            Self::Ivy => &[],
            Self::TiledMesh => &["grassMeshes", "grassTiles"],
            Self::DeepImpostor | Self::FlatImpostor => &["grassColors", "grassForms"],
        }
    }
    pub fn of(set: &MapSet) -> Self {
        let holds = |counts: &[usize; MAP_KINDS]| {
            set.0.iter().zip(counts).all(|(list, most)| list.len() <= *most)
        };
        Self::Mesh(MAP_COUNTS.into_iter().find(holds).unwrap_or([MAPS_PER_KIND; MAP_KINDS]))
    }
}

/// The engine compiles all the passes of a shader together, so the unlit one is kept apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ModelShader {
    pub geometry: Geometry,
    pub is_unlit: bool,
    pub has_climate: bool,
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
    pub fn all_lit(has_climate: bool) -> impl Iterator<Item = Self> {
        let geometries = MAP_COUNTS.map(Geometry::Mesh).into_iter().chain([
            Geometry::TiledMesh,
            Geometry::DeepImpostor,
            Geometry::FlatImpostor,
        ]);
        geometries.map(move |geometry| Self { geometry, is_unlit: false, has_climate })
    }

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
        const MESH_VERTEX: &str =
            concat!(source!("mesh_outputs.glsl"), source!("mesh_vertex.glsl"));
        let mut shader =
            Shader::from_string(source!("model.shader")).expect("the model shader is valid");
        let names = ["grassGusts", "grassPlants"].iter().chain(self.geometry.page_names());
        let mut textures: Vec<_> = names.map(ToString::to_string).collect();
        let (mut common, definition) = (layout_glsl(), &mut shader.definition);
        common += if self.has_climate { "#define GRASS_CLIMATE\n" } else { "" };
        let unused = definition.passes.extract_if(.., |pass| match pass.name.as_str() {
            "Forward" => !self.is_unlit,
            "GBuffer" => self.is_unlit,
            "FarShadow" | "Canopy" => self.is_unlit || self.geometry != Geometry::FlatImpostor,
            _ => self.is_unlit || self.geometry == Geometry::FlatImpostor,
        });
        definition.disabled_passes.extend(unused.map(|it| it.name));
        let (vertex, fragment) = match self.geometry {
            Geometry::Mesh(_) | Geometry::Ivy => {
                let (counts, vertex) = match self.geometry {
                    Geometry::Mesh(counts) => (counts, MESH_VERTEX),
                    _ => (
                        [1, 1, 0, 0],
                        concat!(source!("mesh_outputs.glsl"), source!("ivy_vertex.glsl")),
                    ),
                };
                textures.extend(
                    (0..MAP_KINDS)
                        .flat_map(|kind| (1..=counts[kind]).map(move |slot| map_name(kind, slot))),
                );
                common += if counts[1] > 0 { "#define GRASS_NORMAL_MAPS\n" } else { "" };
                common += if counts[3] > 0 { "#define GRASS_OPACITY_MAPS\n" } else { "" };
                let functions: String =
                    (0..MAP_KINDS).map(|kind| map_function(kind, counts[kind])).collect();
                (vertex, functions + source!("mesh_fragment.glsl"))
            }
            Geometry::TiledMesh => {
                common += "#define GRASS_TILED\n";
                (MESH_VERTEX, source!("mesh_fragment.glsl").into())
            }
            impostor => {
                common +=
                    if impostor == Geometry::DeepImpostor { "#define GRASS_DEEP\n" } else { "" };
                (source!("impostor_vertex.glsl"), source!("impostor_fragment.glsl").into())
            }
        };
        add_samplers(definition, textures);
        for pass in &mut shader.definition.passes {
            pass.draw_parameters.cull_face = None;
            let own = if pass.name == "FarShadow" { "#define GRASS_CASTER\n" } else { "" };
            let (vertex, fragment) = match pass.name == "Canopy" {
                true => {
                    let func = BlendFunc::new(BlendFactor::One, BlendFactor::OneMinusSrcAlpha);
                    pass.draw_parameters.blend =
                        Some(BlendParameters { func, ..Default::default() });
                    pass.draw_parameters.depth_test = Some(CompareFunc::Always);
                    ("", String::new())
                }
                false => (vertex, [source!("surface.glsl"), &fragment].concat()),
            };
            pass.vertex_shader
                .insert_str(0, &[own, &common, source!("plant.glsl"), vertex].concat());
            pass.fragment_shader.insert_str(0, &[own, &common, &fragment].concat());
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
        let ivy = ModelShader { geometry: Geometry::Ivy, is_unlit: false, has_climate: true };
        for lit in [false, true].into_iter().flat_map(ModelShader::all_lit).chain([ivy]) {
            let passes = if lit.geometry == Geometry::FlatImpostor { 3 } else { 4 };
            for (variant, passes) in [(lit, passes), (ModelShader { is_unlit: true, ..lit }, 1)] {
                assert_compiles(&variant.build(), passes, &format!("{variant:?}"));
            }
        }
    }
}
