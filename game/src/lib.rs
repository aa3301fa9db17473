//! Interactive grass and foliage for the Fyrox engine.
//!
//! Add [`GrassPlugin`] to the executor, and attach these scripts in the editor or in code:
//!
//! - [`GrassField`] grows one kind of plant over an area;
//! - [`GrassActor`] makes a character push, trample and cut it;
//! - [`GrassWind`] sets the wind;
//! - [`Squishable`] makes a bush press down underfoot;
//! - [`Foliage2d`] makes 2D plants bend and spring back;
//! - [`GroundRipple`] ripples the ground where a 2D character lands.
//!
//! [`GrassScene`] cuts grass, sends rings through it, and says how well it hides a character.
//!
//! ```
//! use fyrox::scene::{base::BaseBuilder, pivot::PivotBuilder, Scene};
//! use fyrox_grass::{GrassActor, GrassField};
//!
//! let mut scene = Scene::new();
//! let mut meadow = GrassField::default();
//! *meadow.span = 50.0;
//! meadow.set_density(100.0);
//! PivotBuilder::new(BaseBuilder::new().with_script(meadow)).build(&mut scene.graph);
//! PivotBuilder::new(BaseBuilder::new().with_script(GrassActor::default())).build(&mut scene.graph);
//! ```
//!
//! Units are metres, seconds and degrees.

#![warn(missing_docs)]

mod error;
mod gameplay;
mod inspector;
#[cfg(not(any(target_arch = "wasm32", target_os = "android")))]
mod installation;
mod live;
mod math;
mod motion;
mod notices;
mod paint;
mod plugin;
mod preset;
mod quality;
mod render;
mod scatter;
mod scripts;
mod settings;
mod surface;

pub use error::GrassError;
pub use gameplay::{Cut, GrassEvent, GrassMessage, GrassSample, Impact, Ripple};
pub use live::{Blade, FieldView, FoliageView, GrassScene, GrassStats, Plant2d};
pub use paint::{Brush, BrushTool, Paint, PaintEdit, PaintLayer, Paintable, Stroke};
pub use plugin::GrassPlugin;
pub use preset::GrassPreset;
pub use quality::{DebugView, GrassQuality, GrassTier};
pub use render::parse_shader;
pub use scripts::{
    CellularWind, FieldId, Foliage2d, GrassActor, GrassField, GrassWind, GroundRipple, RippleSide,
    RippleWave, Squishable, TextureWind, WindKind, WindZone, WindZoneKind,
};
pub use settings::{
    FoliageLayout, FoliageSpring, FoliageWind, GrassColors, GrassCutting, GrassDetail, GrassGrowth,
    GrassPlacement, GrassResponse, GrassRules, GrassSquish, GrassTrails, MinMax, PlantShape,
    SquishMode, UpAxis,
};
