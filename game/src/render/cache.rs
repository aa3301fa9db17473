//! What all the species of a scene draw with, and what they report.

use super::{detail::BudgetThinning, shader::ShaderVariants, textures::TexturePool};
use crate::{math::Vec3, settings::GrassQuality, timing::Stopwatch};

/// A moment, in game time and in camera passes.
#[derive(Clone, Copy, Default)]
pub(crate) struct RenderClock {
    pub seconds: f64,
    pub passes: u64,
}

#[derive(Default)]
pub(crate) struct RenderCache {
    pub pool: TexturePool,
    pub shaders: ShaderVariants,
    pub clock: RenderClock,
    pub budget: BudgetThinning,
    /// The camera whose passes are being drawn. Shadows use it too, so that they match their plants.
    pub eye: Vec3,
    /// The sixtieths of a second since the last camera pass, within limits.
    pub frame_ticks: u32,
    last_pass_at: f64,
}

impl RenderCache {
    pub fn advance(&mut self, dt: f32, quality: &GrassQuality) {
        self.clock.seconds += f64::from(dt);
        self.pool.age(dt);
        self.budget.update(quality.blade_budget);
    }

    pub fn begin_camera(&mut self, eye: Vec3) {
        let earlier = std::mem::replace(&mut self.last_pass_at, self.clock.seconds);
        self.frame_ticks = ((self.clock.seconds - earlier) * 60.0).round().clamp(1.0, 8.0) as u32;
        self.clock.passes += 1;
        self.eye = eye;
    }
}

/// What one camera took, with its shadows.
#[derive(Clone, Copy, Default)]
pub(crate) struct CameraStats {
    pub blades: usize,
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
