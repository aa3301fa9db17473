//! What all the species of a scene draw with, and what they report.

use super::{
    blades::BladeLists, budget::BudgetThinning, clock::RenderClock, lighting::Lighting,
    limits::TimeLimits, meshes::PlantMeshes, models::ModelLibrary, shader::ShaderVariants,
    textures::TexturePool, viewpoint::Viewpoint,
};
use crate::{
    math::Vec3,
    settings::GrassQuality,
    timing::{Stage, Stopwatch},
};
use fyrox::{
    core::algebra::Matrix4, renderer::observer::ObserverPosition,
    scene::light::directional::CSM_NUM_CASCADES,
};

/// The lists of passes start again this often, so that a crowd that has gone leaves no memory behind.
const KEEP_LISTS_FRAMES: u64 = 256;

/// Fields that take turns have all asked for their shaders many times over in this many updates.
const KEEP_SHADERS_UPDATES: u32 = 1024;

#[derive(Default)]
pub(crate) struct RenderCache {
    pub pool: TexturePool,
    pub shaders: ShaderVariants,
    pub meshes: PlantMeshes,
    pub(super) models: ModelLibrary,
    /// `None` while a pass has them.
    pub(super) blade_lists: Option<Box<BladeLists>>,
    pub clock: RenderClock,
    pub budget: BudgetThinning,
    /// The camera whose passes are being drawn. Shadows use it too, so that they match their plants.
    pub view: Viewpoint,
    /// Rises with each picture that a camera starts.
    pub camera: u64,
    /// The sixtieths of a second since the last frame, within limits.
    pub frame_ticks: u32,
    /// The depth from which the camera uses the shadows of this pass, in metres.
    pub shadows_from: f32,
    /// The camera's far plane, and the cascades that it has drawn.
    z_far: f32,
    cascades: usize,
    /// How many passes of a species have had blades to make, for this camera and for the last.
    pub growths: [u64; 2],
    last_frame_at: f64,
    /// The updates since the shaders were swept.
    unswept: u32,
    /// The cameras of this frame so far.
    cameras: Vec<Matrix4<f32>>,
}

impl RenderCache {
    /// `skips_fields` tells that some will not ask for their shaders in this update.
    pub fn advance(&mut self, dt: f32, quality: &GrassQuality, skips_fields: bool) {
        self.clock.seconds += f64::from(dt);

        self.budget.update(quality.blade_budget);
        self.unswept = if skips_fields { (self.unswept + 1) % KEEP_SHADERS_UPDATES } else { 0 };
        if self.unswept == 0 {
            self.shaders.sweep();
        }
        self.meshes.sweep();
        self.models.sweep();
        self.cameras.clear();
    }

    /// Drops what is kept only to be used again.
    pub fn drop_spares(&mut self) {
        self.pool.clear();
        self.blade_lists = None;
    }

    /// A frame starts with the first camera after an update, or in a paused scene, with one that
    /// has drawn already.
    pub fn begin_camera(&mut self, observer: &ObserverPosition, probes: &[Vec3]) {
        let camera = observer.view_projection_matrix;
        if self.cameras.is_empty() || self.cameras.contains(&camera) || !camera.sum().is_finite() {
            let earlier = std::mem::replace(&mut self.last_frame_at, self.clock.seconds);
            self.frame_ticks =
                ((self.clock.seconds - earlier) * 60.0).round().clamp(1.0, 8.0) as u32;
            self.clock.frames += 1;
            self.pool.age(self.clock);
            self.blade_lists.take_if(|_| self.clock.frames.is_multiple_of(KEEP_LISTS_FRAMES));
            self.budget.begin_frame();
            self.cameras.clear();
        }
        self.cameras.push(camera);
        self.camera += 1;
        self.growths = [0, self.growths[0]];
        (self.view, self.z_far, self.cascades) =
            (Viewpoint::of(observer, probes), observer.z_far, 0);
        self.budget.begin_camera(&self.view);
    }

    /// The engine does not say which cascade a pass is for, so they are counted.
    pub fn begin_pass(&mut self, name: &str, lighting: &Lighting) {
        self.shadows_from = 0.0;
        if name == "DirectionalShadow" {
            self.shadows_from =
                lighting.start_of(self.cascades % CSM_NUM_CASCADES, self.z_far).unwrap_or(0.0);
            self.cascades += 1;
        }
    }

    /// Spends what is left of a camera's time on the levels and impostors that models lack, and a slice
    /// in any case.
    pub fn prepare_models(&mut self, quality: &GrassQuality, stopwatch: &mut Stopwatch) {
        let limit = TimeLimits::new(quality.scatter_budget, self, false).rest;
        stopwatch.lap(Stage::Submit);
        self.models.work(|| {
            stopwatch.lap(Stage::Scatter);
            limit.is_none_or(|it| stopwatch.time_of(Stage::Scatter) < it)
        });
    }

    /// On the CPU and the GPU together.
    pub fn bytes(&self) -> usize {
        2 * (self.pool.bytes() + self.meshes.bytes() + self.models.bytes())
            + self.blade_lists.as_ref().map_or(0, |it| it.bytes())
    }
}

/// What one camera took, with its shadows.
#[derive(Clone, Copy, Default)]
pub(crate) struct CameraStats {
    pub blades: usize,
    /// Roughly how many more it would have been sent, had a pass not been cut short.
    pub blades_withheld: usize,
    pub plants_2d: usize,
    pub triangles: usize,
    pub draw_calls: usize,
    pub chunks_waiting: usize,
}

/// The last camera, and totals so far.
#[derive(Default)]
pub(crate) struct DrawStats {
    pub camera: CameraStats,
    pub chunks_grown: usize,
    pub states_written: usize,
    pub stopwatch: Stopwatch,
}
