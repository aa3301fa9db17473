//! The orthographic projection of a shadow map. It is fitted to a sphere and snapped to its texels, so that it
//! does not shimmer as the camera moves (Valient, "Stable Rendering of Cascaded Shadow Maps", 2008).

use fyrox::{
    core::algebra::{Matrix3, Matrix4},
    renderer::observer::ObserverPosition,
};
use fyrox_grass_core::math::Vec3;

/// A sphere is this much larger than its slice of the view, since its map serves for a few frames.
const MARGIN: f32 = 1.08;

/// Casters may stand this many metres outside the sphere, toward the light.
const CASTER_DEPTH: f32 = 300.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct MapProjection {
    pub centre: Vec3,
    pub radius: f32,
    /// Its rows are right, up, and toward the light.
    axes: Matrix3<f32>,
    /// In texels.
    pub side: usize,
}

/// The way that a camera looks.
pub(super) fn forward_of(camera: &ObserverPosition) -> Vec3 {
    -camera.view_matrix.row(2).transpose().xyz().normalize()
}

/// Two axes across a direction.
pub(super) fn axes_across(toward: Vec3) -> [Vec3; 2] {
    let right = toward
        .cross(&Vec3::y())
        .try_normalize(1e-3)
        .unwrap_or_else(|| toward.cross(&Vec3::z()).normalize());
    [right, toward.cross(&right)]
}

impl MapProjection {
    /// Holds what a camera sees between two distances from its eye. `toward` is the way to the light.
    pub fn new(
        camera: &ObserverPosition,
        [near, far]: [f32; 2],
        toward: Vec3,
        side: usize,
    ) -> Self {
        let lens = &camera.projection_matrix;
        // The tangent of the angle to a corner of the picture, or the metres to that.
        let corner = lens[(0, 0)].recip().hypot(lens[(1, 1)].recip());
        let (ahead, radius) = if lens[(3, 2)] == 0.0 {
            let (near, far) =
                ((near * near - corner * corner).max(0.0).sqrt(), far.min(camera.z_far));
            ((near + far) / 2.0, corner.hypot((far - near) / 2.0))
        } else {
            let (sine, cosine) = corner.atan().sin_cos();
            let far = far.min(camera.z_far / cosine);
            let ahead = ((near + far) / (2.0 * cosine)).min(far * cosine);
            let to_rim = |distance: f32| (distance * sine).hypot(distance * cosine - ahead);
            (ahead, to_rim(near).max(to_rim(far)).max(far - ahead))
        };
        let ([right, up], radius) = (axes_across(toward), MARGIN * radius);
        let axes = Matrix3::from_columns(&[right, up, toward]).transpose();
        let (centre, texel) =
            (camera.translation + forward_of(camera) * ahead, 2.0 * radius / side as f32);
        let snapped = (axes * centre).map(|it| (it / texel).round() * texel);
        Self { centre: axes.tr_mul(&snapped), radius, axes, side }
    }

    pub fn toward(&self) -> Vec3 {
        self.axes.row(2).transpose()
    }

    /// How far it is from another: the greater of their shift and their growth, in radii, and the angle between
    /// their lights, in radians.
    pub fn apart_from(&self, other: &Self) -> [f32; 2] {
        let shift = (self.centre - other.centre).norm().max((self.radius - other.radius).abs());
        [shift / self.radius, (self.toward() - other.toward()).norm()]
    }

    fn to_clip(self) -> Matrix4<f32> {
        Matrix4::new_nonuniform_scaling(
            &Vec3::new(self.radius, self.radius, -self.radius - CASTER_DEPTH).map(f32::recip),
        )
    }

    fn view_from(&self, origin: Vec3) -> Matrix4<f32> {
        self.axes.to_homogeneous().prepend_translation(&(origin - self.centre))
    }

    /// It has the place and the range of `camera`, by which terrains choose their detail.
    pub fn observer(&self, camera: &ObserverPosition) -> ObserverPosition {
        let (view_matrix, projection_matrix) = (self.view_from(Vec3::zeros()), self.to_clip());
        ObserverPosition {
            view_matrix,
            projection_matrix,
            view_projection_matrix: projection_matrix * view_matrix,
            ..camera.clone()
        }
    }

    /// The rows that take an offset from `eye` to U, V and depth.
    pub fn rows(&self, eye: Vec3) -> [[f32; 4]; 3] {
        let matrix = (self.to_clip() * self.view_from(eye))
            .append_scaling(0.5)
            .append_translation(&Vec3::repeat(0.5));
        [0, 1, 2].map(|row| matrix.row(row).transpose().into())
    }
}
