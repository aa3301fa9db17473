use super::requests::{check_points, check_range};
use crate::{error::GrassError, settings::MinMax};
use fyrox::{core::algebra::Isometry3, scene::collider::BitMask};
use fyrox_grass_core::{
    math::{is_in_polygon, tangents_of, Vec2, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};

/// A circle or an arc may be this far above the plants' tips or under their roots, in metres.
const LEEWAY: f32 = 0.5;

/// No swept blade is so thin that it passes between texels, in metres.
const MIN_THICKNESS: f32 = 0.045;

/// Bounds the work of one move of a cutting actor.
const MAX_SWEEPS: f32 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum CutShape {
    Arc {
        centre: Vec3,
        direction: Vec3,
        degrees: f32,
    },
    /// The corners in order around it.
    Sweep([Vec3; 4]),
}

/// An area to mow, in world space, for [`GrassScene::cut`](crate::GrassScene::cut). 2D
/// foliage takes the same shapes in X and Y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    shape: CutShape,
    radius: f32,
    #[serde(with = "crate::settings::text::LayerBits")]
    pub(crate) layers: BitMask,
}

impl Cut {
    /// The greatest radius of a cut, and half the greatest extent of a sweep, in metres.
    pub const MAX_RADIUS: f32 = 32.0;

    /// All around `centre`, which must be among the plants or within 0.5 m of them in height. The
    /// circle then follows their ground.
    pub fn circle(centre: Vec3, radius: f32) -> Self {
        Self::arc(centre, radius, Vec3::z(), 360.0)
    }

    /// The slice of a [circle](Self::circle) that is `degrees` wide and points along `direction`.
    pub fn arc(centre: Vec3, radius: f32, direction: Vec3, degrees: f32) -> Self {
        Self { shape: CutShape::Arc { centre, direction, degrees }, radius, layers: BitMask::all() }
    }

    /// What a blade of this `radius` passes through as its two ends move from one place to another.
    pub fn sweep(from: [Vec3; 2], to: [Vec3; 2], radius: f32) -> Self {
        Self {
            shape: CutShape::Sweep([from[0], from[1], to[1], to[0]]),
            radius,
            layers: BitMask::all(),
        }
    }

    /// Cuts only the fields that share one of these layers.
    pub fn on_layers(self, layers: BitMask) -> Self {
        Self { layers, ..self }
    }

    /// What a capsule passes through between two places, each its centre and half its axis. The
    /// pieces keep within a cut's limits, and follow a turning blade.
    pub(crate) fn sweeps(
        from: (Vec3, Vec3),
        to: (Vec3, Vec3),
        radius: f32,
    ) -> impl Iterator<Item = Self> {
        let pieces =
            ((to.0 - from.0).norm() + (to.1 - from.1).norm()).ceil().clamp(1.0, MAX_SWEEPS);
        let ends = move |piece: u32| {
            let share = piece as f32 / pieces;
            let direction = from.1.lerp(&to.1, share).try_normalize(1e-6).unwrap_or_default();
            [-1.0, 1.0].map(|end| from.0.lerp(&to.0, share) + direction * to.1.norm() * end)
        };
        let radius = radius.min(Self::MAX_RADIUS);
        (0..pieces as u32)
            .map(move |piece| Self::sweep(ends(piece), ends(piece + 1), radius))
            .filter(|sweep| sweep.check().is_ok())
    }

    pub(crate) fn check(&self) -> Result<(), GrassError> {
        check_range("A cut's radius", self.radius, Self::MAX_RADIUS)?;
        match self.shape {
            CutShape::Arc { centre, direction, degrees } => {
                check_points("A cut", &[centre, direction])?;
                if degrees < 360.0 && direction == Vec3::zeros() {
                    return Err(GrassError::new(
                        "An arc's direction is zero, so it points nowhere.",
                    ));
                }
                check_range("An arc's width in degrees", degrees, 360.0)
            }
            CutShape::Sweep(corners) => {
                check_points("A cut", &corners)?;
                let extent =
                    corners.iter().map(|corner| (corner - corners[0]).norm()).fold(0.0, f32::max);
                check_range("A sweep's extent in metres", extent, 2.0 * Self::MAX_RADIUS)
            }
        }
    }

    pub(crate) const NUMBERS: usize = 14;

    /// Without its layers, as `docs/file-formats.md` specifies.
    pub(crate) fn to_numbers(self) -> impl Iterator<Item = f32> {
        let (degrees, points) = match self.shape {
            CutShape::Arc { centre, direction, degrees } => {
                (degrees, [centre, direction, Vec3::zeros(), Vec3::zeros()])
            }
            CutShape::Sweep(corners) => (-1.0, corners),
        };
        [self.radius, degrees].into_iter().chain(points.into_iter().flat_map(<[f32; 3]>::from))
    }

    /// `None` for a cut that is out of its limits.
    pub(crate) fn from_numbers(
        [radius, degrees, points @ ..]: [f32; Self::NUMBERS],
    ) -> Option<Self> {
        let points: [Vec3; 4] =
            std::array::from_fn(|at| Vec3::from_column_slice(&points[3 * at..][..3]));
        let shape = match degrees < 0.0 {
            true => CutShape::Sweep(points),
            false => CutShape::Arc { centre: points[0], direction: points[1], degrees },
        };
        Some(Self { shape, radius, layers: BitMask::all() }).filter(|it| it.check().is_ok())
    }

    pub(crate) fn widened(self, min_radius: f32) -> Self {
        Self { radius: self.radius.max(min_radius), ..self }
    }

    pub(crate) fn moved(&self, by: &Isometry3<f32>) -> Self {
        self.mapped(|point| by.transform_point(&point.into()).coords)
    }

    /// `point` must be affine.
    pub(crate) fn mapped(&self, point: impl Fn(Vec3) -> Vec3) -> Self {
        let shape = match self.shape {
            CutShape::Arc { centre, direction, degrees } => CutShape::Arc {
                centre: point(centre),
                direction: point(centre + direction) - point(centre),
                degrees,
            },
            CutShape::Sweep(corners) => CutShape::Sweep(corners.map(point)),
        };
        Self { shape, ..*self }
    }

    pub(crate) fn rect(&self) -> Rect {
        let spot = |point: Vec3| Rect::at(point.xz());
        let rect = match self.shape {
            CutShape::Arc { centre, .. } => spot(centre),
            CutShape::Sweep([first, rest @ ..]) => {
                rest.into_iter().map(spot).fold(spot(first), Rect::union)
            }
        };
        rect.padded(self.radius.max(MIN_THICKNESS))
    }

    /// The heights at which it cuts.
    pub(crate) fn heights(&self) -> MinMax {
        match self.shape {
            CutShape::Arc { centre, .. } => MinMax::new(centre.y - LEEWAY, centre.y + LEEWAY),
            CutShape::Sweep(corners) => {
                let heights = corners.iter().map(|corner| corner.y);
                let (low, high) =
                    (heights.clone().fold(f32::MAX, f32::min), heights.fold(f32::MIN, f32::max));
                MinMax::new(low - self.radius, high + self.radius)
            }
        }
    }

    /// The point whose ground all of it follows, if there is one.
    pub(crate) fn anchor(&self) -> Option<Vec2> {
        match self.shape {
            CutShape::Arc { centre, .. } => Some(centre.xz()),
            CutShape::Sweep(_) => None,
        }
    }

    /// Whether the cut fells a plant, on ground with any normal.
    pub(crate) fn takes(&self, root: Vec3, normal: Vec3, height: f32) -> bool {
        let [across, ahead] = tangents_of(normal);
        let level =
            self.mapped(|it| [across, normal, ahead].map(|axis| axis.dot(&(it - root))).into());
        let is_reached = match level.shape {
            // A circle follows the ground as far as a ball of its size reaches.
            CutShape::Arc { centre, .. } => {
                centre.xz().push((centre.y - height - LEEWAY).max(-centre.y).max(0.0)).norm()
                    <= self.radius
            }
            CutShape::Sweep(_) => level.heights().max >= 0.0 && level.heights().min <= height,
        };
        is_reached && level.covers(Vec2::zeros())
    }

    /// How far from the middle of its [`heights`](Self::heights) a plant's tip may be, and be taken.
    pub(crate) fn reach_in_height(&self) -> f32 {
        (self.heights().max - self.heights().min) / 2.0 + self.radius
    }

    #[inline(always)]
    pub(crate) fn covers(&self, at: Vec2) -> bool {
        match &self.shape {
            CutShape::Arc { centre, direction, degrees } => {
                let away = at - centre.xz();
                away.norm() <= self.radius
                    && (*degrees >= 360.0 || is_in_slice(away, direction.xz(), *degrees))
            }
            CutShape::Sweep(corners) => {
                is_in_polygon(at, &corners.map(|it| it.xz()), self.radius.max(MIN_THICKNESS))
            }
        }
    }
}

/// Platforms round their own `acos` differently.
fn is_in_slice(away: Vec2, direction: Vec2, degrees: f32) -> bool {
    let angle = libm::atan2f(away.perp(&direction).abs(), away.dot(&direction) + 0.0);
    direction != Vec2::zeros() && angle.to_degrees() <= degrees / 2.0
}
