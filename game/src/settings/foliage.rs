use super::prelude::*;
use fyrox::{
    core::{color::Color, pool::Handle},
    scene::{node::Node, tilemap::TileDefinitionHandle},
};

/// How a 2D plant bends and swings back. An offset of 1 is a full drag.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct FoliageSpring {
    /// How far a plant's top slides at an offset of 1, in metres, whatever the node's scale.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.05)]
    pub bend_factor: InheritableVariable<f32>,

    /// The spring's pull for each unit of offset, in 1/s². At 40 it swings once a second; four
    /// times as much swings twice as fast.
    #[reflect(min_value = 1.0, max_value = 1000.0, step = 5.0)]
    pub stiffness: InheritableVariable<f32>,

    /// How soon the swing dies, as a share of critical damping: from 0.02 (it rings on) to 1 (no
    /// overshoot).
    #[reflect(min_value = 0.02, max_value = 1.0, step = 0.02)]
    pub damping: InheritableVariable<f32>,

    /// The kick from an actor that lets go or drops in, in offsets a second.
    #[reflect(min_value = 0.0, max_value = 100.0, step = 0.5)]
    pub exit_force: InheritableVariable<f32>,

    /// An actor that drops in faster than this parts the plants, in metres a second.
    #[reflect(min_value = 0.1, max_value = 100.0, step = 0.5)]
    pub parting_speed: InheritableVariable<f32>,
}

impl Default for FoliageSpring {
    fn default() -> Self {
        Self {
            bend_factor: 0.3.into(),
            stiffness: 54.0.into(),
            damping: 0.22.into(),
            exit_force: 7.0.into(),
            parting_speed: 3.0.into(),
        }
    }
}

/// The wind on 2D plants. The scene's wind multiplies it, and gives it its way along X.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct FoliageWind {
    /// A steady push, in offsets for each (1/60 s)². 0.015 holds a plant of stiffness 54 at an
    /// offset of 1.
    #[reflect(min_value = -0.1, max_value = 0.1, step = 0.001, precision = 4)]
    pub base: InheritableVariable<f32>,

    /// Multiplies the gusts. At 1 they push as hard as a Base of 0.016; 0 has none.
    #[reflect(min_value = 0.0, max_value = 10.0, step = 0.05)]
    pub multiplier: InheritableVariable<f32>,

    /// How quickly gusts follow each other, in radians a second. There are two in each turn.
    #[reflect(min_value = 0.0, max_value = 30.0, step = 0.1)]
    pub frequency: InheritableVariable<f32>,
}

impl Default for FoliageWind {
    fn default() -> Self {
        Self { base: 0.0.into(), multiplier: 0.4.into(), frequency: 1.4.into() }
    }
}

/// How the plants of a strip stand and look.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct FoliageLayout {
    /// Stands plants on the static 2D colliders within Reach. Turned off, or with none there,
    /// they stand in a line through the node.
    pub follows_ground: InheritableVariable<bool>,

    /// The steepest ground that plants grow on, in degrees from level.
    #[reflect(min_value = 0.0, max_value = 80.0, step = 1.0)]
    pub max_slope: InheritableVariable<f32>,

    /// How far roots are sunk into the ground, in metres. Negative lifts them.
    #[reflect(min_value = -0.5, max_value = 0.5, step = 0.01)]
    pub sink: InheritableVariable<f32>,

    /// The share of plants that are drawn in front of the characters, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub in_front: InheritableVariable<f32>,

    /// How far along Z plants stand in front of the node or behind it, in metres. Characters go
    /// between.
    #[reflect(min_value = 0.002, max_value = 50.0, step = 0.01)]
    pub depth: InheritableVariable<f32>,

    /// Multiplies the pictures' colours, to match a level's palette.
    pub color: InheritableVariable<Color>,

    /// How much darker the plants behind are, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub back_shade: InheritableVariable<f32>,

    /// How much brightness differs from plant to plant, from 0 to 1.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    pub variation: InheritableVariable<f32>,

    /// Mirrors half of the plants.
    pub mirrors: InheritableVariable<bool>,
}

impl Default for FoliageLayout {
    fn default() -> Self {
        Self {
            follows_ground: true.into(),
            max_slope: 50.0.into(),
            sink: 0.04.into(),
            in_front: 0.4.into(),
            depth: 0.02.into(),
            color: Color::WHITE.into(),
            back_shade: 0.35.into(),
            variation: 0.25.into(),
            mirrors: true.into(),
        }
    }
}

/// Fills an area of a top-down game, in place of a strip.
#[derive(Clone, Debug, PartialEq, Reflect, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct FoliageTopDown {
    /// Plants on a square metre of the rectangle that Span and Reach give. Above 0, it takes the
    /// place of Count. Raising it adds plants and moves none.
    #[reflect(min_value = 0.0, max_value = 400.0, step = 0.5)]
    pub density: InheritableVariable<f32>,
    /// With a tile map here, plants grow only on its tiles.
    pub tile_map: InheritableVariable<Handle<Node>>,
    /// The tiles of that map which have plants. With none, every tile has.
    pub tiles: InheritableVariable<Vec<TileDefinitionHandle>>,
    /// Nodes whose sprites stand among the plants and are sorted with them by Y, such as trees and
    /// houses. Those of every grass actor are, without being listed.
    pub sorted: InheritableVariable<Vec<Handle<Node>>>,
    /// How long trodden plants lie before they spring back, in seconds. 0 leaves no trail.
    #[reflect(min_value = 0.0, max_value = 3600.0, step = 0.5)]
    pub recovery_time: InheritableVariable<f32>,
}

impl Default for FoliageTopDown {
    fn default() -> Self {
        Self {
            density: 0.0.into(),
            tile_map: Default::default(),
            tiles: Default::default(),
            sorted: Default::default(),
            recovery_time: 6.0.into(),
        }
    }
}
