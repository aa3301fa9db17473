use crate::error::GrassError;
use fyrox::core::color::Color;
use fyrox_grass_core::paint::{BrushShape, Goal, Layer, NORMAL_HEIGHT};
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// What a [`Brush`] does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BrushTool {
    /// Adds plants, and grows the field where it passes the edge. Inverted, it erases.
    #[default]
    Paint,
    /// Removes plants. Inverted, it paints.
    Erase,
    /// Softens the edges of density, height and tint. Inverted, it sharpens them.
    Smooth,
    /// Brings plants to [`Brush::height`]. Inverted, it restores their own height.
    Height,
    /// Colours plants with [`Brush::color`]. Inverted, it removes the tint.
    Tint,
}

/// A tool with its size and strength. Drag it over a field with a [`Stroke`](crate::Stroke).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Brush {
    /// What it does.
    pub tool: BrushTool,
    /// Its diameter in metres, within [`Brush::SIZES`].
    pub size: f32,
    /// How much of the tool's effect one stroke has, from 0 to 1.
    pub strength: f32,
    /// The share of its radius that has full strength, from 0 (soft) to 1 (a crisp edge).
    pub hardness: f32,
    /// For [`BrushTool::Height`]: the factor on plants' height, from 0 to 2.
    pub height: f32,
    /// For [`BrushTool::Tint`]: the colour.
    #[serde(with = "crate::settings::text::Channels")]
    pub color: Color,
    /// Does the tool's opposite.
    pub inverted: bool,
    /// When it adds plants of [chosen species](crate::Stroke::only): they grow in their natural
    /// patches, drifts and clusters, and not all over the stroke.
    pub keeps_drifts: bool,
    /// How far noise breaks the stroke up, from 0 (not at all) to 1 (into scattered patches).
    pub noise: f32,
    /// The width of that noise's patches, in metres, from 0.1 to 64.
    pub noise_size: f32,
}

impl Default for Brush {
    fn default() -> Self {
        Self::new(BrushTool::Paint, 3.0)
    }
}

impl Brush {
    /// The diameters that a brush may have, in metres.
    pub const SIZES: RangeInclusive<f32> = 0.1..=64.0;

    /// A brush of full strength and medium hardness, `size` metres across.
    pub fn new(tool: BrushTool, size: f32) -> Self {
        Self {
            tool,
            size,
            strength: 1.0,
            hardness: 0.5,
            height: 1.5,
            color: Color::opaque(0xC8, 0xA8, 0x48),
            inverted: false,
            keeps_drifts: false,
            noise: 0.0,
            noise_size: 1.0,
        }
    }

    pub(super) fn check(&self) -> Result<(), GrassError> {
        for (name, value, range) in [
            ("size", self.size, Self::SIZES),
            ("strength", self.strength, 0.0..=1.0),
            ("hardness", self.hardness, 0.0..=1.0),
            ("height", self.height, 0.0..=2.0),
            ("noise", self.noise, 0.0..=1.0),
            ("noise size", self.noise_size, Self::SIZES),
        ] {
            if !range.contains(&value) {
                let (min, max) = range.into_inner();
                return Err(GrassError::new(format!(
                    "The brush's {name} is {value}, but must be from {min} to {max}."
                )));
            }
        }
        Ok(())
    }

    pub(super) fn adds_plants(&self) -> bool {
        matches!((self.tool, self.inverted), (BrushTool::Paint, false) | (BrushTool::Erase, true))
    }

    /// The layers that it draws toward its [`goal`](Self::goal).
    pub(super) fn layers(&self) -> &'static [Layer] {
        match self.tool {
            BrushTool::Paint | BrushTool::Erase => &[Layer::Density],
            BrushTool::Height => &[Layer::Height],
            BrushTool::Tint => &[Layer::Tint],
            BrushTool::Smooth => &Layer::ALL,
        }
    }

    pub(super) fn shape(&self) -> BrushShape {
        let Self { size, strength, hardness, noise, noise_size, .. } = *self;
        BrushShape { size, strength, hardness, noise, noise_size }
    }

    pub(super) fn goal(&self) -> Goal {
        let Color { r, g, b, .. } = self.color;
        let height = (self.height * f32::from(NORMAL_HEIGHT)).round() as u8;
        match (self.tool, self.inverted) {
            (BrushTool::Smooth, false) => Goal::Blur,
            (BrushTool::Smooth, true) => Goal::Sharpen,
            (BrushTool::Height, false) => Goal::Texel([height, 0, 0, 0]),
            (BrushTool::Height, true) => Goal::Texel([NORMAL_HEIGHT, 0, 0, 0]),
            (BrushTool::Tint, false) => Goal::Texel([r, g, b, 255]),
            _ if self.adds_plants() => Goal::Texel([255, 0, 0, 0]),
            _ => Goal::Texel([0; 4]),
        }
    }
}
