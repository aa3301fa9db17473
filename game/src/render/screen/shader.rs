//! The shaders of the screen-space passes.

use super::{
    haze::HazeUniforms,
    maps::{CANOPY_DISTANCE, CASCADES, CASCADE_RATIO, MAPS},
    shade::ShadeUniforms,
};
use crate::engine::add_samplers;
use fyrox::{
    graphics::{BlendFactor::*, BlendFunc, BlendParameters},
    material::shader::{Shader, ShaderResource},
};
use std::sync::LazyLock;

/// The depth texture of each map.
pub(super) const MAP_NAMES: [&str; MAPS] = [
    "grassCascade0",
    "grassCascade1",
    "grassCascade2",
    "grassCascade3",
    "grassRoots",
    "grassOccluders",
];

pub(super) static SHADE: LazyLock<ShaderResource> =
    LazyLock::new(|| ShaderResource::new_embedded(shade()));
pub(super) static HAZE: LazyLock<ShaderResource> =
    LazyLock::new(|| ShaderResource::new_embedded(haze()));

fn shade() -> Shader {
    let mut glsl = format!(
        "#define GRASS_CASCADES {CASCADES}.0\n\
         #define GRASS_CASCADE_RATIO {CASCADE_RATIO:?}\n\
         #define GRASS_CANOPY_DISTANCE {CANOPY_DISTANCE:?}\n"
    );
    ShadeUniforms::write_glsl(&mut glsl);
    let textures =
        [&["grassNormals", "grassBaked", "grassCanopy", "grassClouds"][..], &MAP_NAMES].concat();
    build(
        glsl + include_str!("../../../shaders/screen/shade.glsl"),
        &textures,
        BlendFunc::new_separate(DstColor, Zero, Zero, One),
    )
}

fn haze() -> Shader {
    let mut glsl = String::new();
    HazeUniforms::write_glsl(&mut glsl);
    build(
        glsl + include_str!("../../../shaders/screen/haze.glsl"),
        &["grassDepths"],
        BlendFunc::new_separate(One, SrcAlpha, Zero, One),
    )
}

fn build(fragment: String, textures: &[&str], func: BlendFunc) -> Shader {
    let mut shader = Shader::from_string(include_str!("../../../shaders/screen/screen.shader"))
        .expect("the built-in shader is valid");
    add_samplers(&mut shader.definition, ["fyrox_sceneDepth"].iter().chain(textures));
    for pass in &mut shader.definition.passes {
        pass.fragment_shader.push_str(&fragment);
        let parameters = &mut pass.draw_parameters;
        (parameters.cull_face, parameters.depth_test, parameters.depth_write) = (None, None, false);
        parameters.blend = Some(BlendParameters { func, ..Default::default() });
    }
    shader
}

#[cfg(test)]
mod tests {
    use crate::engine::glslang::assert_compiles;

    #[test]
    fn shade_and_haze_compile_as_glsl_330_and_300_es() {
        assert_compiles(&super::shade(), 1, "shade");
        assert_compiles(&super::haze(), 1, "haze");
    }
}
