//! The GPU layout of particles, their shader, and the list that a camera fills.

use crate::{
    engine::add_samplers,
    render::{models::TEXELS_PER_ROW, shared::uniforms},
};
use fyrox::{
    graphics::{BlendFactor, BlendFunc, BlendParameters},
    material::shader::{Shader, ShaderResource},
};
use fyrox_grass_core::math::Vec3;
use std::sync::LazyLock;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Flame,
    Ember,
    Smoke,
    /// A leaf or a lump of snow, which the engine lights.
    Solid,
}

uniforms! {
    /// A quad in world space, with half of each of its sides.
    pub(super) struct Particle {
        centre: [f32; 3],
        kind: f32,
        across: [f32; 3],
        random: f32,
        along: [f32; 3],
        /// 1 if it lies over all sprites.
        is_2d: f32,
        /// In sRGB for a solid one, and otherwise linear.
        color: [f32; 4],
    }
}

uniforms! {
    pub(super) struct ParticleUniforms {
        sky: [f32; 3],
        /// The index of the draw's first particle.
        first: f32,
        time: f32,
    }
}

/// The particles of one camera, and what they are made from.
pub(super) struct ParticleList<'a> {
    pub eye: Vec3,
    /// Toward an orthographic camera; otherwise zero.
    pub backward: Vec3,
    /// About the air's speed among the plants, in metres a second.
    pub wind: Vec3,
    pub now: f64,
    /// The light on smoke, in linear colour.
    pub light: Vec3,
    pub is_2d: bool,
    /// Solid ones, smoke, and then what shines through that.
    pub layers: &'a mut [Vec<Particle>; 3],
}

impl ParticleList<'_> {
    pub fn push(
        &mut self,
        kind: Kind,
        centre: Vec3,
        [across, along]: [Vec3; 2],
        color: [f32; 4],
        random: f32,
    ) {
        let layer = usize::from(kind != Kind::Solid)
            + usize::from(matches!(kind, Kind::Flame | Kind::Ember));
        let (centre, across, along) = (centre.into(), across.into(), along.into());
        self.layers[layer].push(Particle {
            centre,
            kind: (kind as u8).into(),
            across,
            random,
            along,
            is_2d: self.is_2d.into(),
            color,
        });
    }

    /// The half sides of a quad that faces the camera, and stands along `up` as far as that shows.
    pub fn facing(&self, centre: Vec3, up: Vec3, [half_width, half_height]: [f32; 2]) -> [Vec3; 2] {
        let toward = if self.backward == Vec3::zeros() {
            (self.eye - centre).try_normalize(0.0).unwrap_or(up)
        } else {
            self.backward
        };
        let across = up.cross(&toward).try_normalize(1e-3).unwrap_or(Vec3::x());
        let upright = toward.cross(&across);
        [
            across * half_width,
            upright * half_width
                + (up - upright * (half_width / half_height) * up.dot(&upright)) * half_height,
        ]
    }
}

pub(super) static SHADER: LazyLock<ShaderResource> =
    LazyLock::new(|| ShaderResource::new_embedded(shader()));

fn shader() -> Shader {
    let mut shader = Shader::from_string(include_str!("../../../shaders/particles.shader"))
        .expect("the built-in shader is valid");
    add_samplers(&mut shader.definition, ["grassParticles", "grassGrain"]);
    let mut glsl = format!(
        "#define GRASS_TEXELS_PER_ROW {TEXELS_PER_ROW}\n#define GRASS_PARTICLE_TEXELS {}\n#define GRASS_FLAME {}.0\n#define GRASS_EMBER {}.0\n",
        Particle::FLOATS / 4,
        Kind::Flame as u8,
        Kind::Ember as u8,
    );
    Particle::write_glsl_for("particle", &mut glsl);
    ParticleUniforms::write_glsl(&mut glsl);
    let vertex = glsl.clone() + &shader.definition.passes[0].vertex_shader;
    for pass in &mut shader.definition.passes {
        (*pass.vertex_shader).clone_from(&vertex);
        pass.fragment_shader.insert_str(0, &glsl);
        pass.draw_parameters.cull_face = None;
        if pass.name == "Forward" {
            let func = BlendFunc::new_separate(
                BlendFactor::One,
                BlendFactor::OneMinusSrcAlpha,
                BlendFactor::Zero,
                BlendFactor::One,
            );
            pass.draw_parameters.blend = Some(BlendParameters { func, ..Default::default() });
            pass.draw_parameters.depth_write = false;
        }
    }
    shader
}

#[cfg(test)]
mod tests {
    #[test]
    fn particles_compile_as_glsl_330_and_300_es() {
        crate::engine::glslang::assert_compiles(&super::shader(), 2, "particles");
    }
}
