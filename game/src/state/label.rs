//! What a field is known by where it has no handle: its name, and its place when it started.

use crate::settings::FieldKey;
use fyrox::core::algebra::{Isometry3, Vector2};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};

/// A place is rounded to this many steps a metre, and an axis to `AXIS_STEPS`, so that every machine has the same.
const PLACE_STEPS: f64 = 8.0;
const AXIS_STEPS: f32 = 4096.0;
const MAX_NAME_CHARS: usize = 128;

/// A field's plan within the level's, in which the origin has never shifted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlanFrame {
    pub origin: Vec2,
    axes: [Vec2; 2],
}

impl PlanFrame {
    /// `shift` is how far the game has moved its nodes.
    pub fn new(to_world: &Isometry3<f32>, shift: Vector2<f64>) -> Self {
        let axes = [Vec3::x(), Vec3::z()]
            .map(|it| (to_world * it).xz().map(|it| (it * AXIS_STEPS).round() / AXIS_STEPS));
        Self { axes, ..Self::at(to_world.translation.vector.xz(), shift) }
    }

    pub fn at(point: Vec2, shift: Vector2<f64>) -> Self {
        let origin = (point.cast::<f64>() - shift)
            .map(|it| ((it * PLACE_STEPS).round() / PLACE_STEPS) as f32);
        Self {
            origin: origin.map(|it| if it.abs() < 1e12 { it } else { 0.0 }),
            axes: [Vec2::x(), Vec2::y()],
        }
    }

    pub fn is_level(&self) -> bool {
        self.axes.iter().all(|it| it.norm_squared() > 0.999)
    }

    pub fn is_turned(&self) -> bool {
        self.axes != [Vec2::x(), Vec2::y()]
    }

    /// Whether the two differ by no more than rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_near = |at: usize| (self.axes[at] - other.axes[at]).amax() < 1.5 / AXIS_STEPS;
        f64::from((self.origin - other.origin).amax()) < 1.5 / PLACE_STEPS
            && is_near(0)
            && is_near(1)
    }

    pub fn in_level(&self, rect: Rect) -> Rect {
        let corners =
            rect.corners().map(|it| self.origin + self.axes[0] * it.x + self.axes[1] * it.y);
        Rect::around(corners).unwrap_or(rect)
    }

    pub fn local(&self, rect: Rect) -> Rect {
        let corners =
            rect.corners().map(|at| self.axes.map(|it| it.dot(&(at - self.origin))).into());
        Rect::around(corners).unwrap_or(rect)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Label {
    /// It is stored beside this.
    #[serde(skip)]
    pub key: FieldKey,
    pub name: String,
    pub frame: PlanFrame,
    pub span: f32,
    pub seed: u32,
    pub is_2d: bool,
    /// Whether it projects straight down and has never moved. Any other is taken and shared as a whole.
    pub is_fixed: bool,
}

impl Label {
    /// `identity` tells the fields of one node apart. A `state_name` takes the place of that, the name and the place.
    pub fn new(name: &str, state_name: &str, identity: u32, frame: PlanFrame, is_2d: bool) -> Self {
        let is_named = !state_name.trim().is_empty();
        let name = if is_named { state_name.trim() } else { name };
        let [x, z] =
            [frame.origin.x, frame.origin.y].map(|it| (f64::from(it) * PLACE_STEPS) as i64 as u64);
        let place = [x, z, identity.into(), is_2d.into()].into_iter().filter(|_| !is_named);
        let key = FieldKey::of(name.bytes().map(u64::from).chain(place));
        Self {
            key,
            name: name.chars().take(MAX_NAME_CHARS).collect(),
            frame,
            is_2d,
            ..Default::default()
        }
    }

    pub fn is_valid(&self) -> bool {
        let PlanFrame { origin, axes } = self.frame;
        origin.norm() < 1e13
            && axes.iter().all(|it| it.norm() < 1.1)
            && (0.0..1e6).contains(&self.span)
    }

    pub fn square(&self) -> Rect {
        Rect::centred(self.span)
    }
}
