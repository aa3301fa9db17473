//! How a species responds to the shape of the land: its hollows and ridges, and the way that its slopes face.

use crate::math::{lerp, smoothstep, Vec2, Vec3};

/// Ground is a ridge once it stands this far over its surroundings, for each metre to those. The first is just
/// over what a level terrain's rounding gives.
const RIDGE_RISES: [f32; 2] = [0.002, 0.02];

/// A slope faces a way once its normal leans that way by these sines: about 1° and 7°.
const FACING_LEANS: [f32; 2] = [0.02, 0.12];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Landform {
    /// From -1, for hollows alone, to 1 for ridges.
    pub ridge_liking: f32,
    /// How far off the surroundings are, in metres.
    pub radius: f32,
    /// From 0 to 1.
    pub facing_liking: f32,
    /// A unit vector in the field's plan.
    pub facing: Vec2,
}

impl Landform {
    pub fn has_any(&self) -> bool {
        self.ridge_liking != 0.0 || self.facing_liking > 0.0
    }

    /// How far from a change of the ground plants may change, in metres.
    pub fn reach(&self) -> f32 {
        if self.ridge_liking == 0.0 {
            0.0
        } else {
            self.radius
        }
    }

    /// By the topographic position index: Weiss, Topographic Position and Landforms Analysis, 2001.
    /// `height_at` takes an offset from the point.
    pub fn by_relief(&self, height_at: impl Fn(Vec2) -> Option<f32>) -> f32 {
        let Some(own) = (self.ridge_liking != 0.0).then(|| height_at(Vec2::zeros())).flatten()
        else {
            return 1.0;
        };
        // Opposite points cancel a slope, so where the ground ends both are left out.
        let rise = |way: Vec2| {
            Some(own - (height_at(way * self.radius)? + height_at(-way * self.radius)?) / 2.0)
        };
        let mean = [Vec2::x(), Vec2::y()].into_iter().filter_map(rise).sum::<f32>() / 2.0;
        let liked = mean / self.radius * self.ridge_liking.signum();
        lerp(1.0, smoothstep(RIDGE_RISES[0], RIDGE_RISES[1], liked), self.ridge_liking.abs())
    }

    /// `normal` is in the field's space.
    #[inline]
    pub fn by_facing(&self, normal: impl FnOnce() -> Vec3) -> f32 {
        if self.facing_liking == 0.0 {
            return 1.0;
        }
        let lean = normal().xz().dot(&self.facing);
        lerp(1.0, smoothstep(FACING_LEANS[0], FACING_LEANS[1], lean), self.facing_liking)
    }
}
