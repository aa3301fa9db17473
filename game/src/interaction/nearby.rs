//! The actors that can touch one field.

use super::{actors::Actors, push::Push, transform_history::TransformHistory};
use crate::math::{Area, Vec3};
use fyrox::core::algebra::Isometry3;

/// A sphere round an actor, in field space.
#[derive(Clone, Copy)]
pub(crate) struct ActorBounds {
    pub centre: Vec3,
    pub radius: f32,
    /// The same, round its history too.
    pub history_radius: f32,
    /// Which of the frame's actors it is.
    pub actor: usize,
    /// Where its history starts and ends in its field's list.
    pub history: [usize; 2],
}

#[derive(Default)]
pub(crate) struct NearbyActors {
    pub bounds: Vec<ActorBounds>,
    /// In field space. They are kept only if a species squishes by them.
    histories: Vec<Vec3>,
    has_histories: bool,
    pub field_motion: TransformHistory,
    to_field: Isometry3<f32>,
}

impl NearbyActors {
    pub fn begin_frame(&mut self, to_world: &Isometry3<f32>, has_histories: bool, dt: f32) {
        self.bounds.clear();
        self.histories.clear();
        self.field_motion.advance(to_world.to_homogeneous(), dt);
        (self.to_field, self.has_histories) = (to_world.inverse(), has_histories);
    }

    /// Lists the frame's `actor`th, if its last step came near `square`, and says whether it did.
    /// `start` and `now` are in field space.
    pub fn add(
        &mut self,
        actor: usize,
        [start, now]: [&Push; 2],
        square: Area,
        all: &Actors,
    ) -> bool {
        let first_sample = self.histories.len();
        if self.has_histories {
            let carried = self.field_motion.carried(all.history_of(now));
            let to_field = |spot: Vec3| self.to_field.transform_point(&spot.into()).coords;
            self.histories.extend(carried.map(to_field));
        }
        let history_radius = now.reach_with(&self.histories[first_sample..]);
        let path = Area::spanning(start.centre.xz(), now.centre.xz());
        let is_near = path.padded(history_radius).overlaps(&square);
        self.bounds.extend(is_near.then_some(ActorBounds {
            centre: now.centre,
            radius: now.reach(),
            history_radius,
            actor,
            history: [first_sample, self.histories.len()],
        }));
        is_near
    }

    pub fn history_of(&self, bounds: &ActorBounds) -> &[Vec3] {
        &self.histories[bounds.history[0]..bounds.history[1]]
    }
}
