//! Temporal coherence for culling. Plants are selected for a volume somewhat larger than a pass's frustum, and
//! that selection serves for as long as the frustum stays inside.

use crate::render::shared::{Frustum, PassView, Viewpoint};
use fyrox::{
    core::algebra::{Isometry3, Matrix4},
    renderer::observer::ObserverPosition,
};
use fyrox_grass_core::math::{frustum_corners, Vec3};

/// At the greatest margin a frustum is this much wider, and reaches this much further.
const MAX_WIDENING: f32 = 0.8;
const MAX_LENGTHENING: f32 = 0.3;

/// A pass's frustum, in world space.
#[derive(Clone, Copy)]
pub(crate) struct PassShape {
    pub to_clip: Matrix4<f32>,
    corners: [Vec3; 8],
    /// In metres. A cascade's depth swings widely as its camera turns, so it counts as endless.
    depth: f32,
}

impl PassShape {
    pub fn orthographic(to_clip: Matrix4<f32>, is_shadow: bool) -> Self {
        Self {
            to_clip,
            corners: frustum_corners(&to_clip),
            depth: if is_shadow { f32::INFINITY } else { 0.0 },
        }
    }

    pub fn of(observer: &ObserverPosition, is_shadow: bool) -> Self {
        let (projection, view) = (&observer.projection_matrix, &observer.view_matrix);
        if projection[(3, 2)] == 0.0 {
            return Self::orthographic(projection * view, is_shadow);
        }
        // Inverting the whole matrix would lose the far corners to rounding.
        let from_view = view.fixed_view::<3, 3>(0, 0).transpose();
        let corners = std::array::from_fn(|signs| {
            let [x, y] =
                [0, 1].map(|axis| [-1.0, 1.0][signs >> axis & 1] / projection[(axis, axis)]);
            let depth = [observer.z_near, observer.z_far][signs >> 2];
            observer.translation + from_view * Vec3::new(x, y, projection[(3, 2)]) * depth
        });
        Self { to_clip: projection * view, corners, depth: observer.z_far }
    }
}

/// A pass in the space of some groups.
pub(super) struct LocalPass {
    pub to_world: Isometry3<f32>,
    pub view: PassView,
    /// Toward the sun.
    pub sun: Vec3,
    corners: Option<[Vec3; 8]>,
}

impl LocalPass {
    pub fn new(
        to_world: Isometry3<f32>,
        mut view: Viewpoint,
        shape: Option<&PassShape>,
        sun: Vec3,
    ) -> Self {
        let local = |it: Vec3| to_world.inverse_transform_point(&it.into()).coords;
        let frustum = shape.map(|it| Frustum::new(&(it.to_clip * to_world.to_homogeneous())));
        view.backward = to_world.inverse_transform_vector(&view.backward);
        Self {
            to_world,
            view: PassView { eye: local(view.eye), view, frustum },
            sun: to_world.inverse_transform_vector(&sun),
            corners: shape.map(|it| it.corners.map(local)),
        }
    }
}

/// In a group's space.
#[derive(Default)]
pub(super) struct Coverage {
    /// The camera's place, which may move by `slack` metres.
    pub eye: Vec3,
    pub slack: f32,
    /// `None` for all directions.
    pub frustum: Option<Frustum>,
}

impl Coverage {
    /// `margin` is from 0 to about 1.
    pub fn new(
        eye: Vec3,
        slack: f32,
        margin: f32,
        shape: Option<&PassShape>,
        to_world: &Isometry3<f32>,
    ) -> Self {
        let narrowing = (1.0 + MAX_WIDENING * margin).recip();
        let frustum = shape.map(|shape| {
            let to_clip =
                shape.to_clip.append_nonuniform_scaling(&Vec3::new(narrowing, narrowing, 1.0));
            let depth = MAX_LENGTHENING * margin * shape.depth;
            Frustum::new(&(to_clip * to_world.to_homogeneous())).padded(slack, depth.min(1e30))
        });
        Self { eye, slack, frustum }
    }

    pub fn holds(&self, pass: &LocalPass) -> bool {
        let is_inside = match (&self.frustum, &pass.corners) {
            (Some(frustum), Some(corners)) => !corners.iter().any(|it| frustum.excludes(*it, 0.0)),
            (frustum, corners) => frustum.is_none() && corners.is_none(),
        };
        is_inside && (pass.view.eye - self.eye).norm_squared() <= self.slack * self.slack
    }
}
