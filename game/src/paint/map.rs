//! A map of paint as a property of a script.

use crate::engine::{read_lines, write_lines};
use fyrox::core::{reflect::prelude::*, visitor::prelude::*};
use fyrox_grass_core::{
    math::Vec2,
    paint::{Layer, PaintMap, PaintOwner},
};
use serde::{Deserialize, Serialize};

/// The painted density, height and tint of a field or a 2D strip. Change it with a [`Stroke`](crate::Stroke).
///
/// Copies are cheap: they share tiles until one of them is painted.
#[derive(Clone, Default, PartialEq, Reflect)]
#[reflect(hide_all)]
pub struct Paint {
    pub(crate) map: PaintMap,
}

impl Paint {
    /// Whether the field is covered all over, with nothing painted.
    pub fn is_empty(&self) -> bool {
        self.map.is_empty()
    }

    /// The share of plants that grow at a point of field space, from 0 to 1.
    pub fn density(&self, at: Vec2) -> f32 {
        self.map.density(at)
    }

    /// The factor on plants' height at a point of field space, from 0 to 2.
    pub fn height(&self, at: Vec2) -> f32 {
        self.map.height(at)
    }

    /// The tint at a point of field space: red, green and blue multiplied by the amount, then
    /// the amount.
    pub fn tint(&self, at: Vec2) -> [u8; 4] {
        self.map.tint(at)
    }
}

impl std::fmt::Debug for Paint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.map.fmt(f)
    }
}

impl Visit for Paint {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut region = visitor.enter_region(name)?;
        if region.is_reading() {
            self.map = PaintMap::from_lines(read_lines(&region));
            return Ok(());
        }
        write_lines(self.map.to_lines(PaintOwner::Field), &mut region)
    }
}

/// One of the maps that make up a field's paint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PaintLayer {
    /// The share of plants that grow.
    Density,
    /// A factor on their height, from 0 to 2.
    Height,
    /// A colour, and how far plants take it.
    Tint,
}

impl From<PaintLayer> for Layer {
    fn from(layer: PaintLayer) -> Self {
        Self::ALL[layer as usize]
    }
}
