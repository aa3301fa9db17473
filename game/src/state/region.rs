//! The parts of a level whose state is taken, replaced or shared.

use super::label::Label;
use crate::error::GrassError;
use fyrox::core::algebra::Vector2;
use fyrox_grass_core::{math::Vec2, rect::Rect};
use serde::{Deserialize, Serialize};

/// A shared region is made of whole cells, so that a player who walks about seldom changes it. In metres.
const CELL_SIDE: f32 = 64.0;
/// Past any place that a float resolves, and far from overflowing.
const MAX_COORDINATE: f32 = 1e9;

/// A rectangle of the world's X and Z, in metres. For 2D foliage it is of X and Y.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroundRect {
    /// Its least corner, which it includes.
    pub min: Vec2,
    /// Its greatest corner, which it leaves out.
    pub max: Vec2,
}

impl GroundRect {
    /// The square that reaches `reach` metres to each side of a point.
    pub fn around(centre: Vec2, reach: f32) -> Self {
        Self { min: centre.add_scalar(-reach), max: centre.add_scalar(reach) }
    }

    pub(crate) fn checked(self) -> Result<Rect, GrassError> {
        let Self { min, max } = self;
        match min <= max {
            true => Ok(Rect { min, max }.intersection(Rect::centred(MAX_COORDINATE))),
            false => Err(GrassError::new(format!(
                "({}, {}) to ({}, {}) is no rectangle: its min must be at or under its max.",
                min.x, min.y, max.x, max.y
            ))),
        }
    }

    /// Where it was before the game moved its nodes by `shift`.
    pub(crate) fn in_level(self, shift: Vector2<f64>) -> Result<Rect, GrassError> {
        let Rect { min, max } = self.checked()?;
        let [min, max] = [min, max].map(|it| (it.cast::<f64>() - shift).cast());
        Ok(Rect { min, max })
    }
}

/// The first cell, and the one past the last; `None` for all of the level.
pub(crate) type Cells = Option<[[i32; 2]; 2]>;

pub(crate) fn cells_of(rect: Rect) -> Cells {
    let [min, max] = [rect.min, rect.max].map(|it| it / CELL_SIDE);
    Some([min.map(|it| it.floor() as i32).into(), max.map(|it| it.floor() as i32 + 1).into()])
}

pub(crate) fn rect_of(cells: Cells) -> Rect {
    let corner = |cell: [i32; 2]| Vec2::from(cell.map(|it| it as f32)) * CELL_SIDE;
    cells.map_or(Rect::centred(1e15), |[min, max]| Rect { min: corner(min), max: corner(max) })
}

#[derive(Clone, Copy)]
pub(crate) enum Region {
    All,
    /// What has its centre in a rectangle. Rectangles that meet then share nothing, and miss nothing.
    Centred(Rect),
    /// What reaches into a rectangle, but not into the one that is `known` already.
    Touching {
        rect: Rect,
        known: Option<Rect>,
    },
}

impl Region {
    pub fn touching(cells: Cells) -> Self {
        Self::Touching { rect: rect_of(cells), known: None }
    }

    /// Whether it has a thing of a field. One with no `bounds` is taken to be as wide as the field.
    pub fn has(&self, field: &Label, bounds: Option<Rect>) -> bool {
        let bounds = bounds.filter(|_| field.is_fixed).unwrap_or(field.square());
        match self {
            Self::All => true,
            Self::Centred(rect) => {
                // A wide tile of paint may have its centre outside its field.
                let reach = (field.span - 0.25).max(0.0);
                let at = field
                    .frame
                    .in_level(Rect::at(bounds.centre().map(|it| it.clamp(-reach, reach))))
                    .min;
                rect.min <= at && at < rect.max
            }
            Self::Touching { rect, known } => {
                let bounds = field.frame.in_level(bounds);
                let touches = |it: &Rect| !field.is_fixed || it.overlaps(&bounds);
                touches(rect) && !known.as_ref().is_some_and(touches)
            }
        }
    }

    /// A bound on its things in a field's space; `None` if it plainly has none.
    pub fn bounds_in(&self, field: &Label) -> Option<Rect> {
        match self {
            Self::Centred(rect) | Self::Touching { rect, .. } if field.is_fixed => {
                // The margin takes in half a tile of burns, which are wider than those of cuts.
                let bounds = field.frame.local(*rect).padded(8.5);
                let is_whole =
                    bounds.contains(field.square().min) && bounds.contains(field.square().max);
                bounds.overlaps(&field.square()).then_some(if is_whole {
                    Rect::EVERYWHERE
                } else {
                    bounds
                })
            }
            _ => self.has(field, None).then_some(Rect::EVERYWHERE),
        }
    }
}
