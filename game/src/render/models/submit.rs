//! Hands draws of model plants to the engine.

use super::{coverage::PassShape, layout::ModelUniforms};
use crate::{
    field::Field,
    render::shared::{CameraStats, DrawStats, Frame, RenderState, QUADS_PER_DRAW},
    settings::DebugView,
};
use fyrox::{
    core::algebra::Isometry3,
    graphics::ElementRange,
    material::MaterialResource,
    renderer::bundle::{RenderDataBundleStorageTrait, SurfaceInstanceData},
    resource::texture::TextureResource,
    scene::mesh::{surface::SurfaceResource, RenderPath},
};

/// Meshes and deep impostors come after terrain, and before the grass that they hide. Flat impostors come last.
pub(super) const MESH_ORDER: u64 = 500;
pub(super) const TILED_ORDER: u64 = 501;
pub(super) const DEEP_ORDER: u64 = 999;
pub(super) const FLAT_ORDER: u64 = 1 << 40;

/// The debug colour of each LOD. Impostors are the last.
const LEVEL_COLORS: [[f32; 3]; 5] =
    [[1.0; 3], [0.2, 0.8, 0.2], [0.2, 0.4, 1.0], [0.9, 0.8, 0.1], [0.9, 0.2, 0.2]];
pub(super) const IMPOSTOR_LEVEL: usize = 4;

/// One pass over all model plants: a camera's, a shadow's, or the preloading of a place.
pub(crate) struct ModelPass<'a> {
    pub fields: &'a [Field],
    pub frame: &'a Frame<'a>,
    /// `None` for all directions.
    pub shape: Option<PassShape>,
    pub is_shadow: bool,
    pub state: &'a mut RenderState,
    pub stats: &'a mut DrawStats,
}

/// What plants must have in common to share a draw.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct BatchKey {
    pub page: usize,
    pub is_unlit: bool,
    pub to_world: Isometry3<f32>,
}

/// The draws of one pass.
pub(super) struct Submission<'a> {
    pub storage: &'a mut dyn RenderDataBundleStorageTrait,
    pub surface: &'a SurfaceResource,
    pub frame: &'a Frame<'a>,
    pub gusts: TextureResource,
    pub uniforms: ModelUniforms,
    pub stats: &'a mut CameraStats,
}

impl Submission<'_> {
    /// `address` gives the texel at which a draw starts, from its first quad. `level` is for the debug view.
    pub fn push(
        &mut self,
        (material, key): (&MaterialResource, &BatchKey),
        quads: usize,
        address: impl Fn(usize) -> usize,
        level: usize,
        order: u64,
    ) {
        let path = if key.is_unlit { RenderPath::Forward } else { RenderPath::Deferred };
        for first in (0..quads).step_by(QUADS_PER_DRAW) {
            let [red, green, blue] = match self.frame.debug_view {
                DebugView::Detail => LEVEL_COLORS[level.min(IMPOSTOR_LEVEL)],
                DebugView::Chunks => {
                    [37, 59, 83].map(|step| (self.stats.draw_calls * step % 100) as f32 / 100.0)
                }
                _ => [0.35; 3],
            };
            self.uniforms.debug_color = [red, green, blue, self.frame.is_debugging().into()];
            self.uniforms.first_texel = address(first) as f32;
            let mut blend_shapes_weights = Vec::with_capacity(ModelUniforms::FLOATS);
            self.uniforms.write(&mut blend_shapes_weights);
            let instance = SurfaceInstanceData {
                world_transform: key.to_world.to_homogeneous(),
                blend_shapes_weights,
                element_range: ElementRange::Specific {
                    offset: 0,
                    count: 2 * (quads - first).min(QUADS_PER_DRAW),
                },
                ..Default::default()
            };
            self.storage.push(self.surface, material, path, order, instance);
            self.stats.draw_calls += 1;
        }
    }
}
