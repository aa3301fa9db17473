//! How large things are in a camera's picture.
//!
//! Detail goes by *apparent distance*: how far off a plant would look as large through a 60° lens.

use fyrox::{core::algebra::Matrix4, renderer::observer::ObserverPosition};
use fyrox_grass_core::{
    math::{frustum_corners, Vec3},
    rect::Rect,
};

/// The tangent of half of 60°.
const REFERENCE_LENS: f32 = 0.577_350_26;

/// Bare ground within this apparent distance is plain to see, in metres.
const NEARBY: f32 = 20.0;

/// A camera, or one face of a reflection probe.
#[derive(Clone, Copy, Default)]
pub(crate) struct Viewpoint {
    pub eye: Vec3,
    /// Toward an orthographic camera, from anywhere. Zero for a perspective one.
    pub backward: Vec3,
    /// The apparent distance for each metre from the eye, and at the eye. One of them is 0.
    pub scale: f32,
    pub offset: f32,

    pub is_probe: bool,
}

impl Viewpoint {
    pub fn of(observer: &ObserverPosition, probes: &[Vec3]) -> Self {
        let (eye, projection) = (observer.translation, &observer.projection_matrix);
        let magnified = 1.0 / (projection[(1, 1)].abs() * REFERENCE_LENS);
        if projection[(3, 2)] == 0.0 {
            let backward = observer.view_matrix.row(2).transpose().xyz().normalize();
            return Self { eye, backward, offset: magnified, ..Default::default() };
        }
        let is_probe = projection[(0, 0)] == projection[(1, 1)] && probes.contains(&eye);
        Self { eye, scale: magnified, is_probe, ..Default::default() }
    }

    /// Whether its position is finite and its view is not empty.
    pub fn is_valid(&self) -> bool {
        let lens = self.scale + self.offset;
        lens > 0.0 && ((self.eye + self.backward).sum() + lens).is_finite()
    }

    pub fn is_orthographic(&self) -> bool {
        self.scale == 0.0
    }

    pub fn apparent(&self, distance: f32) -> f32 {
        self.scale * distance + self.offset
    }

    /// As a View Distance is compared with it: a wide lens sees no less far.
    pub fn for_view_distance(&self, distance: f32) -> f32 {
        self.scale.min(1.0) * distance + self.offset
    }

    /// How many pixels a size over its apparent distance takes, in a picture of this many rows.
    pub fn pixels_of(ratio: f32, rows: f32) -> f32 {
        ratio * rows / (2.0 * REFERENCE_LENS)
    }

    /// The world XZ bounds that it sees within a view distance. An orthographic camera has no horizon, and
    /// sees the whole frustum.
    pub fn plan_seen(&self, view_distance: f32, to_clip: Option<&Matrix4<f32>>) -> Rect {
        let seen = match self.is_orthographic() {
            true => to_clip.and_then(|it| Rect::around(frustum_corners(it).map(|it| it.xz()))),
            false => Rect::around([self.eye.xz()])
                .map(|it| it.padded(view_distance / self.scale.min(1.0))),
        };
        seen.filter(|it| (it.max - it.min).sum().is_finite()).unwrap_or(Rect::EVERYWHERE)
    }

    /// How high it seems to be over ground that is `height` metres below it.
    pub fn apparent_height(&self, height: f32) -> f32 {
        self.scale * height + self.offset * self.backward.y.max(0.0)
    }

    /// Whether missing plants at this distance would be obvious.
    pub fn is_nearby(&self, distance: f32) -> bool {
        self.apparent(distance) <= NEARBY && (self.is_orthographic() || distance <= NEARBY)
    }
}
