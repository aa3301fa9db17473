use crate::{
    lanes::{lanes_of, CmpLt, Lanes},
    math::Aabb,
};
use fyrox::core::algebra::Matrix4;

/// The six planes round what a pass can see, facing in.
pub(super) struct Frustum([[Lanes; 4]; 2]);

impl Frustum {
    pub fn new(to_clip: &Matrix4<f32>) -> Self {
        let term = |plane: usize, term: usize| {
            to_clip[(3, term)] + to_clip[(plane / 2, term)] * [1.0, -1.0][plane % 2]
        };
        Self(
            [[0, 1, 2, 3], [4, 5, 4, 5]]
                .map(|planes| [0, 1, 2, 3].map(|at| lanes_of(planes, |plane| term(plane, at)))),
        )
    }

    /// For a box with this margin round it.
    #[inline]
    pub fn is_outside(&self, bounds: &Aabb, margin: f32) -> bool {
        let behind = |planes: &[Lanes; 4]| {
            let furthest = |axis: usize| {
                (planes[axis] * (bounds.min[axis] - margin))
                    .fast_max(planes[axis] * (bounds.max[axis] + margin))
            };
            (furthest(0) + furthest(1) + furthest(2) + planes[3]).cmp_lt(Lanes::ZERO)
        };
        (behind(&self.0[0]) | behind(&self.0[1])).any()
    }
}
