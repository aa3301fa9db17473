//! What drawing a field takes, and what it reports.

use super::{
    chunks::Clock, materials::ShaderVariants, textures::TexturePool, thinning::Relief, Reach,
};
use crate::{
    math::Vec3,
    motion::{Cuts, Falloff, Flow, Push, Stamps, Trodden, Wind},
    scatter::Planting,
    surface::Ground,
    DebugView, GrassField, GrassQuality,
};
use fyrox::{core::algebra::Isometry3, resource::texture::TextureResource};
use std::time::Duration;

/// A field, with settings that are within their ranges.
pub(crate) struct Source<'a> {
    pub field: &'a GrassField,
    pub planting: &'a Planting,
    pub ground: &'a Ground,
    pub to_world: &'a Isometry3<f32>,
    pub trails: &'a Stamps<Trodden>,
    pub cuts: &'a Cuts,
    /// The actors that can touch it, in field space.
    pub reaches: &'a [Reach],
    pub histories: &'a [Vec3],
    /// In world space, as strong as this field feels them.
    pub flows: &'a [Flow],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sun {
    /// Toward it.
    pub direction: Vec3,
    /// Its colour times its strength.
    pub glow: Vec3,
}

/// What all fields of a scene see in one frame.
pub(crate) struct Frame<'a> {
    pub wind: &'a Wind,
    pub actors: &'a [Push],
    pub falloffs: &'a [Falloff],
    pub falloff_texture: Option<&'a TextureResource>,
    pub sun: Sun,
    pub quality: GrassQuality,
    pub debug_view: DebugView,
}

impl Frame<'_> {
    pub fn is_debugging(&self) -> bool {
        *self.wind.settings.show_gusts || self.debug_view != DebugView::Off
    }
}

/// What all fields of a scene draw with.
#[derive(Default)]
pub(crate) struct Shared {
    pub pool: TexturePool,
    pub shaders: ShaderVariants,
    pub clock: Clock,
    pub relief: Relief,
    /// The sixtieths of a second since the last camera pass, within limits.
    pub frame_ticks: u32,
    last_pass_at: f64,
}

impl Shared {
    pub fn begin_pass(&mut self) {
        let earlier = std::mem::replace(&mut self.last_pass_at, self.clock.seconds);
        self.frame_ticks = ((self.clock.seconds - earlier) * 60.0).round().clamp(1.0, 8.0) as u32;
        self.clock.passes += 1;
    }
}

/// What one camera took, with its shadows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pass {
    pub blades: usize,
    pub triangles: usize,
    pub draw_calls: usize,
    pub chunks_waiting: usize,
    pub scatter_time: Duration,
}

/// The last camera, and totals so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Drawn {
    pub pass: Pass,
    pub plants_2d: usize,
    pub chunks_grown: usize,
    pub marks_written: usize,
    pub scatter_time: Duration,
}
