//! The GPU layout of far cover, and its shader.

use crate::{
    engine::add_samplers,
    render::shared::{climate_glsl, numbered_mesh, uniforms, CommonUniforms},
};
use fyrox::{
    core::math::TriangleDefinition,
    graphics::{BlendFactor::*, BlendFunc, BlendParameters},
    material::shader::{Shader, ShaderResource},
    scene::mesh::surface::SurfaceResource,
};
use std::sync::LazyLock;

/// A tile has this many cells along a side, and this many steps between its colours.
pub(super) const CELLS: usize = 16;
pub(super) const STEPS: usize = 48;

/// A page has this many tiles along a side.
pub(super) const PAGE_SIDE: usize = 8;
pub(super) const PAGE_TILES: usize = PAGE_SIDE * PAGE_SIDE;

/// A tile's colours, and beside them every other one, which are those of its parent.
pub(super) const COLORS_SIZE: [usize; 2] = [STEPS + 1 + STEPS / 2 + 1, STEPS + 1];

/// What a sheet shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Layer {
    #[default]
    Grass,
    Weather,
}

impl Layer {
    pub fn shader(self) -> &'static ShaderResource {
        static GRASS: LazyLock<ShaderResource> =
            LazyLock::new(|| ShaderResource::new_embedded(shader(Layer::Grass)));
        static WEATHER: LazyLock<ShaderResource> =
            LazyLock::new(|| ShaderResource::new_embedded(shader(Layer::Weather)));
        if self == Self::Grass {
            &GRASS
        } else {
            &WEATHER
        }
    }
}

uniforms! {
    /// A tile that is drawn, as texels of its page's list. Its vectors are in world space.
    pub(super) struct TileEntry {
        corner: [f32; 3],
        slot: f32,
        /// This and `along_z` are the sides of a cell.
        along_x: [f32; 3],
        /// A bit for each quadrant that is drawn.
        quadrants: f32,
        along_z: [f32; 3],
        /// The distance at which it has morphed into its parent.
        range: f32,
        up: [f32; 3],
        view_distance: f32,
        strength: f32,
        gust_shine: f32,
        plant_height: f32,
        is_on_surface: f32,
        /// This and the next two are from a [`CoverSeason`](super::species::CoverSeason).
        plain_color: [f32; 3],
        autumn: f32,
        bloom: [f32; 2],
    }
}

uniforms! {
    pub(super) struct CoverUniforms after CommonUniforms {
        /// Toward an orthographic camera.
        backward: [f32; 3],
        /// 1 if only terrains have been drawn before it.
        is_early: f32,
        wind_intensity: f32,
        wetness: f32,
    }
}

fn shader(layer: Layer) -> Shader {
    let (define, own_texture, fragment) = match layer {
        Layer::Grass => ("", "grassGusts", include_str!("../../../shaders/cover/grass.glsl")),
        Layer::Weather => (
            "#define GRASS_WEATHER\n",
            "grassMarks",
            include_str!("../../../shaders/cover/weather.glsl"),
        ),
    };
    let mut shader = Shader::from_string(include_str!("../../../shaders/cover/cover.shader"))
        .expect("the built-in shader is valid");
    add_samplers(
        &mut shader.definition,
        ["grassTiles", "grassHeights", "grassColors", own_texture, "grassGrain"],
    );
    let mut glsl = format!(
        "#define GRASS_CELLS {CELLS}\n\
         #define GRASS_STEPS {STEPS}.0\n\
         #define GRASS_PAGE_SIDE {PAGE_SIDE}\n\
         #define GRASS_ENTRY_TEXELS {}\n",
        TileEntry::FLOATS / 4
    );
    TileEntry::write_glsl_for("entry", &mut glsl);
    CoverUniforms::write_glsl(&mut glsl);
    let glsl = glsl + define + &climate_glsl();
    for pass in &mut shader.definition.passes {
        pass.fragment_shader.push_str(fragment);
        pass.vertex_shader.insert_str(0, &glsl);
        pass.fragment_shader.insert_str(0, &glsl);
        // The sky has an alpha of 0, and so stays as it is.
        let func = BlendFunc::new_separate(DstAlpha, OneMinusSrcAlpha, Zero, One);
        pass.draw_parameters.blend = Some(BlendParameters { func, ..Default::default() });
        pass.draw_parameters.depth_write = false;
    }
    shader
}

/// The tiles of a page. A vertex has its column, its row and its quadrant, and then its entry.
pub(super) fn tiles_mesh() -> SurfaceResource {
    const HALF: u32 = CELLS as u32 / 2;
    let (mut corners, mut triangles) = (Vec::new(), Vec::new());
    for (entry, quadrant) in (0..4 * PAGE_TILES as u32).map(|it| (it / 4, it % 4)) {
        for (x, z) in (0..(HALF + 1).pow(2)).map(|it| (it % (HALF + 1), it / (HALF + 1))) {
            let (own, below) = (corners.len() as u32, corners.len() as u32 + HALF + 1);
            corners.push(
                (x + quadrant % 2 * HALF)
                    | (z + quadrant / 2 * HALF) << 5
                    | quadrant << 10
                    | entry << 16,
            );
            if x < HALF && z < HALF {
                triangles.extend(
                    [[own, below, own + 1], [own + 1, below, below + 1]].map(TriangleDefinition),
                );
            }
        }
    }
    numbered_mesh(corners, triangles)
}

/// The CPU memory of [`tiles_mesh`].
pub(super) const MESH_BYTES: usize = PAGE_TILES * ((CELLS + 2).pow(2) * 4 + CELLS * CELLS * 24);

#[cfg(test)]
mod tests {
    #[test]
    fn far_cover_compiles_as_glsl_330_and_300_es() {
        for layer in [super::Layer::Grass, super::Layer::Weather] {
            crate::engine::glslang::assert_compiles(&super::shader(layer), 1, "cover");
        }
    }
}
