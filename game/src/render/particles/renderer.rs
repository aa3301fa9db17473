//! Lists and draws the particles of each camera.

use super::layout::{Particle, ParticleList, ParticleUniforms, SHADER};
use crate::{
    dim2::World2d,
    engine::share_a_layer,
    field::Field,
    render::{
        models::{Crown, InstanceTexture},
        shared::{quads, smooth_noise, CameraStats, Frame, Viewpoint, QUADS_BYTES, QUADS_PER_DRAW},
    },
};
use fyrox::{
    graphics::ElementRange,
    material::{shader::ShaderResource, Material, MaterialResource},
    renderer::bundle::{RenderContext, SurfaceInstanceData},
    scene::mesh::{surface::SurfaceResource, RenderPath},
};
use fyrox_grass_core::math::Vec3;
use std::f32::consts::PI;

/// Among the plants, the usual breeze blows at this many metres a second.
const BREEZE_SPEED: f32 = 0.8;

/// What it draws with is dropped after this many pictures with no particle.
const KEEP_PICTURES: u32 = 600;

struct Resources {
    quads: SurfaceResource,
    texture: InstanceTexture,
    /// For each render path, since a bundle has only one.
    materials: [MaterialResource; 2],
    floats: Vec<f32>,
    idle_pictures: u32,
}

impl Resources {
    fn new() -> Self {
        let texture = InstanceTexture::default();
        let materials = [(); 2].map(|()| {
            let mut material = Material::from_shader(SHADER.clone());
            material.bind("grassParticles", texture.resource.clone());
            material.bind("grassGrain", smooth_noise());
            MaterialResource::new_embedded(material)
        });
        Self { quads: quads(), texture, materials, floats: Vec::new(), idle_pictures: 0 }
    }
}

#[derive(Default)]
pub(crate) struct ParticleRenderer {
    layers: [Vec<Particle>; 3],
    resources: Option<Resources>,
}

impl ParticleRenderer {
    pub fn shader() -> &'static ShaderResource {
        &SHADER
    }

    pub fn draw(
        &mut self,
        (fields, world_2d, crowns): (&[Field], &World2d, &[Crown]),
        (frame, view): (&Frame, &Viewpoint),
        stats: &mut CameraStats,
        ctx: &mut RenderContext,
    ) {
        let (climate, wind) = (
            frame.climate.copied().unwrap_or_default(),
            frame.wind.direction() * (BREEZE_SPEED * frame.wind.intensity()),
        );
        let mut list = ParticleList {
            eye: view.eye,
            backward: view.backward,
            wind: Vec3::new(wind.x, 0.0, wind.y),
            now: frame.wind.time().into(),
            light: frame.lighting.ambient + frame.lighting.sun.linear * (0.6 / PI),
            is_2d: false,
            layers: &mut self.layers,
        };
        for crown in crowns {
            list.add_leaves(crown);
            crown.shaken.into_iter().for_each(|(snow, age)| list.add_snow(crown, snow, age));
            crown.burning.into_iter().for_each(|age| list.add_crown_fire(crown, age));
        }
        for bed in fields
            .iter()
            .filter(|it| share_a_layer(it.render_mask, ctx.render_mask))
            .flat_map(Field::beds)
        {
            list.add_fire(bed, (view, ctx.frustum), |it| climate.up_at(it));
        }
        (list.is_2d, list.wind) = (true, wind.push(0.0));
        world_2d.beds().for_each(|(_, bed)| list.add_fire(bed, (view, None), |_| Vec3::y()));
        self.submit(climate.up_at(view.eye), frame, stats, ctx);
    }

    fn submit(
        &mut self,
        sky: Vec3,
        frame: &Frame,
        stats: &mut CameraStats,
        ctx: &mut RenderContext,
    ) {
        if self.layers.iter().all(Vec::is_empty) {
            self.resources.iter_mut().for_each(|it| it.idle_pictures += 1);
            if self.resources.take_if(|it| it.idle_pictures > KEEP_PICTURES).is_some() {
                self.layers = Default::default();
            }
            return;
        }
        let Resources { quads, texture, materials, floats, idle_pictures } =
            self.resources.get_or_insert_with(Resources::new);
        let (solid, mut one) = (self.layers[0].len(), Vec::new());
        for particle in self.layers.iter_mut().flat_map(|it| it.drain(..)) {
            particle.write(&mut one);
            floats.append(&mut one);
        }
        texture.write(floats.as_chunks().0);
        let runs = [
            (0..solid, RenderPath::Deferred),
            (solid..floats.drain(..).len() / Particle::FLOATS, RenderPath::Forward),
        ];
        for ((run, path), material) in runs.into_iter().zip(&*materials) {
            for first in run.clone().step_by(QUADS_PER_DRAW) {
                let count = 2 * (run.end - first).min(QUADS_PER_DRAW);
                let mut instance = SurfaceInstanceData {
                    element_range: ElementRange::Specific { offset: 0, count },
                    ..Default::default()
                };
                ParticleUniforms { sky: sky.into(), first: first as f32, time: frame.wind.time() }
                    .write(&mut instance.blend_shapes_weights);
                ctx.storage.push(quads, material, path, u64::MAX, instance);
                stats.draw_calls += 1;
                stats.triangles += count;
            }
        }
        *idle_pictures = 0;
    }

    /// CPU and GPU memory.
    pub fn bytes(&self) -> usize {
        let lists = self.layers.iter().map(Vec::capacity).sum::<usize>() * size_of::<Particle>();
        lists
            + self
                .resources
                .as_ref()
                .map_or(0, |it| 2 * QUADS_BYTES + it.texture.bytes() + 4 * it.floats.capacity())
    }
}
