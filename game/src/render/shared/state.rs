//! What all the passes of a scene share: the camera, the clocks and the spare textures.

use super::{
    budget::BudgetThinning, clock::RenderClock, lighting::Lighting, textures::TexturePool,
    viewpoint::Viewpoint,
};
use crate::settings::GrassQuality;
use fyrox::{
    core::algebra::Matrix4, renderer::observer::ObserverPosition,
    scene::light::directional::CSM_NUM_CASCADES,
};
use fyrox_grass_core::math::Vec3;

/// Where the engine's shadows end by default, in metres: the sun's, and those of lamps with their reach.
const SUN_SHADOW_DISTANCE: f32 = 64.0;
const LAMP_SHADOW_DISTANCE: f32 = 30.0;

/// Bounds the caches that go by a pass's number, should a frame never end.
const MAX_PASSES: usize = 1024;

#[derive(Default)]
pub(crate) struct RenderState {
    /// Counts the passes of a frame, and the places that it preloads.
    pub pass_number: usize,
    pub pool: TexturePool,
    pub clock: RenderClock,
    pub budget: BudgetThinning,
    /// The camera whose passes are being drawn. Shadows use it too, so that they match their plants.
    pub view: Viewpoint,
    /// Counts the pictures that cameras have started.
    pub camera: u64,
    /// The sixtieths of a second since the last frame, within limits.
    pub frame_ticks: u32,
    /// The depth from which the camera uses the shadows of this pass, in metres.
    pub shadows_from: f32,
    /// The depth at which the camera stops using them; infinite for any other pass.
    shadows_to: f32,
    /// How many times as far off a corner of the camera's picture is as it is deep.
    pub distance_per_depth: f32,
    /// The camera's far plane, and the cascades that it has drawn.
    z_far: f32,
    cascades: usize,
    /// How many passes of a species have had blades to make, for this camera and for the last.
    pub growths: [u64; 2],
    /// The frame after which a field last joined others that were being drawn.
    pub streamed_in: Option<u64>,
    /// The last frame without fields, until a picture of those has been whole.
    pub loading_since: Option<u64>,
    last_frame_at: f64,

    /// The cameras of this frame so far.
    cameras: Vec<Matrix4<f32>>,
}

impl RenderState {
    pub fn advance(&mut self, dt: f32, quality: &GrassQuality) {
        self.clock.seconds += f64::from(dt);

        self.budget.update(quality.blade_budget);
        self.cameras.clear();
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
            self.pass_number = 0;
            self.pool.age(self.clock);

            self.budget.begin_frame();
            self.cameras.clear();
        }
        self.cameras.push(camera);
        self.camera += 1;
        self.growths = [0, self.growths[0]];
        (self.view, self.z_far, self.cascades) =
            (Viewpoint::of(observer, probes), observer.z_far, 0);
        let [x, y] = [0, 1].map(|axis| observer.projection_matrix[(axis, axis)].powi(-2));
        self.distance_per_depth =
            if self.view.is_orthographic() { 1.0 } else { (1.0 + x + y).sqrt() };
        self.budget.begin_camera(&self.view);
    }

    pub fn end_pass(&mut self) {
        self.pass_number = (self.pass_number + 1) % MAX_PASSES;
    }

    /// Whether the pass is one of the sun's cascades, and where that ends is known.
    pub fn is_for_sun(&self) -> bool {
        self.shadows_to.is_finite()
    }

    /// The apparent distance of the nearest plant of this height whose shadow the pass may be used for.
    /// The further cascades take in the near plants too, but no ground that they shade is near those.
    pub fn nearest_caster(&self, height: f32, lighting: &Lighting) -> f32 {
        (self.shadows_from - lighting.longest_shadow(height)) * self.view.scale
    }

    /// The furthest that a plant may stand from the camera for its shadow to be used in this pass: in metres,
    /// and more for each metre of its height. That is rounded up, so that it seldom changes as the sun moves.
    pub fn caster_horizon(&self, lighting: &Lighting) -> [f32; 2] {
        match self.is_for_sun() && !self.view.is_orthographic() {
            true => {
                [self.shadows_to * self.distance_per_depth, lighting.longest_shadow(1.0).ceil()]
            }
            false => [f32::INFINITY, 0.0],
        }
    }

    /// How far from the camera anything may lie in a shadow, in metres.
    pub fn shadowed_distance(&self, lighting: &Lighting) -> f32 {
        let depth = lighting.start_of(CSM_NUM_CASCADES, self.z_far).unwrap_or(SUN_SHADOW_DISTANCE);
        let beside = 2.0 * self.view.offset;
        beside
            + (self.distance_per_depth * depth * f32::from(!lighting.lacks_sun_shadows))
                .max(LAMP_SHADOW_DISTANCE)
    }

    /// The engine does not say which cascade a pass is for, so they are counted.
    pub fn begin_pass(&mut self, name: &str, lighting: &Lighting) {
        (self.shadows_from, self.shadows_to) = (0.0, f32::INFINITY);
        if name == "DirectionalShadow" {
            let start = |cascade| lighting.start_of(cascade, self.z_far);
            let own = self.cascades % CSM_NUM_CASCADES;
            (self.shadows_from, self.shadows_to) =
                (start(own).unwrap_or(0.0), start(own + 1).unwrap_or(f32::INFINITY));
            self.cascades += 1;
        }
    }
}
