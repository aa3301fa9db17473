use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use serde::{Deserialize, Serialize};

/// A range of values with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MinMax {
    /// The low end.
    pub min: f32,
    /// The high end.
    pub max: f32,
}

impl MinMax {
    /// The range from `min` to `max`.
    pub const fn new(min: f32, max: f32) -> Self {
        Self { min, max }
    }

    pub(crate) fn at(self, t: f32) -> f32 {
        crate::math::lerp(self.min, self.max, t)
    }
}
