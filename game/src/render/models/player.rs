//! Finds a third-person camera's player, so that the leaves between them can fade.

use crate::interaction::Actors;
use fyrox::renderer::observer::ObserverPosition;
use fyrox_grass_core::math::{smoothstep, Vec3};

/// The fade weakens between these distances, in metres, and these cosines of the angle from the view's axis.
const DISTANCES: [f32; 2] = [12.0, 16.0];
const COSINES: [f32; 2] = [0.7, 0.85];

/// An actor is at its character's feet. The body's middle is this far above, and its radius this large, in
/// metres.
const BODY_RISE: f32 = 0.6;
const BODY_RADIUS: f32 = 1.2;

/// A camera is a character's own eyes if an actor is this near to its axis, and at most this far below, in
/// metres.
const OWN_BODY: [f32; 2] = [0.7, 2.2];

#[derive(Default)]
pub(super) struct Player {
    /// From the eye to its middle.
    pub offset: Vec3,
    pub radius: f32,
    /// From 0, where there is none, to 1.
    pub strength: f32,
}

impl Player {
    /// The nearest actor ahead.
    pub fn of(camera: &ObserverPosition, actors: &Actors) -> Self {
        let [up, backward] = [1, 2].map(|it| camera.view_matrix.row(it).transpose().xyz());
        let mut nearest = Self::default();
        for (push, step) in actors.pushes.iter().zip(&actors.steps) {
            let feet = push.centre - camera.translation;
            if feet.norm_squared() > DISTANCES[1].powi(2) {
                continue;
            }
            if feet.xz().norm() < OWN_BODY[0] && feet.y.abs() < OWN_BODY[1] {
                return Self::default();
            }
            let offset = feet + up * BODY_RISE;
            let distance = offset.norm();
            let strength = smoothstep(COSINES[0], COSINES[1], -offset.dot(&backward) / distance)
                * (1.0 - smoothstep(DISTANCES[0], DISTANCES[1], distance));
            let is_nearer = nearest.strength == 0.0 || distance < nearest.offset.norm();
            if step.fades_leaves && strength > 0.0 && is_nearer {
                nearest = Self { offset, radius: BODY_RADIUS.max(push.radius), strength };
            }
        }
        nearest
    }
}
