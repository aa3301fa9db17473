//! Has shaders compiled before they are needed, and keeps them and their textures on the GPU. The engine
//! compiles a shader at its first draw, and drops it or a texture after a minute without any. Many drivers
//! finish compiling only when a triangle is drawn.

use fyrox::{
    core::{algebra::Matrix4, math::TriangleDefinition, sparse::AtomicIndex},
    graphics::ElementRange,
    material::{shader::ShaderResource, Material, MaterialResource},
    renderer::bundle::{RenderContext, SurfaceInstanceData},
    scene::mesh::{
        surface::{SurfaceData, SurfaceResource},
        RenderPath,
    },
};

const SECONDS_APART: f32 = 20.0;

const PASSES: [&str; 4] = ["GBuffer", "DirectionalShadow", "SpotShadow", "PointShadow"];

pub(crate) struct WarmUp {
    /// One triangle, with no area.
    surface: SurfaceResource,
    kept_at: f32,
    /// Whether this camera must bind all that is to stay.
    pub is_due: bool,
    /// For each pass, the new shaders that have not drawn in it.
    pending: [Vec<ShaderResource>; PASSES.len()],
}

impl Default for WarmUp {
    fn default() -> Self {
        let mut data = SurfaceData::make_quad(&Matrix4::identity());
        data.geometry_buffer.set_triangles(vec![TriangleDefinition([0; 3])]);
        Self {
            surface: SurfaceResource::new_embedded(data),
            kept_at: 0.0,
            is_due: false,
            pending: Default::default(),
        }
    }
}

impl WarmUp {
    /// Call for each camera. New shaders draw a triangle in each pass if `is_thorough`.
    pub fn keep<'a>(
        &mut self,
        shaders: impl Iterator<Item = &'a ShaderResource>,

        is_thorough: bool,
        ctx: &mut RenderContext,
    ) {
        self.is_due = (ctx.elapsed_time - self.kept_at).abs() > SECONDS_APART;
        if self.is_due {
            self.kept_at = ctx.elapsed_time;
        }
        for shader in shaders {
            let state = shader.state();
            let Some(data) = state.data_ref() else { continue };
            let is_new = data.cache_index.get() == AtomicIndex::UNASSIGNED_INDEX;
            for (pending, pass) in
                self.pending.iter_mut().zip(PASSES).filter(|_| is_new && is_thorough)
            {
                if data.definition.passes.iter().any(|it| it.name == pass)
                    && !pending.contains(shader)
                {
                    pending.push(shader.clone());
                }
            }
            drop(state);
            if is_new || self.is_due {
                self.push(Material::from_shader(shader.clone()), 0, ctx);
            }
        }
    }

    /// Call for each pass.
    pub fn draw(&mut self, ctx: &mut RenderContext) {
        let Some(pass) = PASSES.iter().position(|it| *it == ctx.render_pass_name.as_str()) else {
            return;
        };
        for shader in std::mem::take(&mut self.pending[pass]) {
            self.push(Material::from_shader(shader), 1, ctx);
        }
    }

    /// Has the engine upload a material's textures in this pass.
    pub fn upload(&self, material: Material, ctx: &mut RenderContext) {
        self.push(material, 0, ctx);
    }

    fn push(&self, material: Material, count: usize, ctx: &mut RenderContext) {
        let element_range = ElementRange::Specific { offset: 0, count };
        let instance = SurfaceInstanceData { element_range, ..Default::default() };
        let material = MaterialResource::new_embedded(material);
        ctx.storage.push(&self.surface, &material, RenderPath::Deferred, u64::MAX, instance);
    }
}
