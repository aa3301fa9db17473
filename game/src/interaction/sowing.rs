use super::requests::{check_points, check_range};
use crate::{error::GrassError, scatter::PlotShape};
use fyrox_grass_core::math::Vec3;
use serde::{Deserialize, Serialize};

/// Where to sow, in world space, for [`GrassScene::sow`](crate::GrassScene::sow). It is laid on the field's ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sowing {
    points: Vec<Vec3>,
    radius: Option<f32>,
    spacing: Option<f32>,
}

impl Sowing {
    /// A row or a point of blades or cards is this many metres wide, unless it is [`spaced`](Self::spaced).
    const WIDTH: f32 = 0.5;
    const MIN_SPACING: f32 = 0.02;

    /// One plant, or a tuft of blades or cards.
    pub fn point(at: Vec3) -> Self {
        Self::polygon([at])
    }

    /// A straight row, with a plant at its start.
    pub fn row(from: Vec3, to: Vec3) -> Self {
        Self::polygon([from, to])
    }

    /// All within `radius` metres, which may be up to 256.
    pub fn circle(centre: Vec3, radius: f32) -> Self {
        Self { radius: Some(radius), ..Self::point(centre) }
    }

    /// All within up to 256 corners, which are at most 512 m from the first. Rows run along the first side.
    pub fn polygon(corners: impl IntoIterator<Item = Vec3>) -> Self {
        Self { points: corners.into_iter().collect(), radius: None, spacing: None }
    }

    /// Sets the metres between model plants, which by default just touch. For blades and cards, it is the width of
    /// a row or a tuft.
    pub fn spaced(self, spacing: f32) -> Self {
        Self { spacing: Some(spacing), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), GrassError> {
        let (count, most) = (self.points.len(), PlotShape::MAX_CORNERS);
        if !(1..=most).contains(&count) {
            return Err(GrassError::new(format!(
                "A sowing has {count} corners, but must have from 1 to {most}."
            )));
        }
        check_points("A sowing", &self.points)?;
        let extent = self.points.iter().map(|it| (it - self.points[0]).norm()).fold(0.0, f32::max);
        check_range("A sowing's extent in metres", extent, 2.0 * PlotShape::MAX_RADIUS)?;
        check_range("A sowing's radius", self.radius.unwrap_or(0.0), PlotShape::MAX_RADIUS)?;
        match self.spacing.filter(|it| !(Self::MIN_SPACING..=PlotShape::MAX_RADIUS).contains(it)) {
            None => Ok(()),
            Some(spacing) => Err(GrassError::new(format!(
                "A sowing's spacing is {spacing}, but must be from {} to {} m.",
                Self::MIN_SPACING,
                PlotShape::MAX_RADIUS
            ))),
        }
    }

    pub(crate) fn spacing(&self) -> Option<f32> {
        self.spacing
    }

    /// Points of it and round it, by which to find its ground.
    pub(crate) fn probes(&self) -> impl Iterator<Item = Vec3> + '_ {
        let middle = self.points.iter().sum::<Vec3>() / self.points.len() as f32;
        let rim = self
            .radius
            .into_iter()
            .flat_map(|it| [Vec3::x(), Vec3::y(), Vec3::z()].map(|axis| axis * it));
        self.points
            .iter()
            .copied()
            .chain([middle])
            .chain(rim.flat_map(move |it| [middle + it, middle - it]))
    }

    /// On the plan of the space that `local` leads to. A point or a row of model plants has no width.
    pub(crate) fn shape(&self, is_of_models: bool, local: impl Fn(Vec3) -> Vec3) -> PlotShape {
        let has_width = self.points.len() < 3 && !is_of_models;
        let radius =
            self.radius.unwrap_or(f32::from(has_width) * self.spacing.unwrap_or(Self::WIDTH) / 2.0);
        PlotShape { corners: self.points.iter().map(|it| local(*it).xz()).collect(), radius }
    }
}
