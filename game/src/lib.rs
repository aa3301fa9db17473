//! Interactive grass and foliage for the Fyrox engine.
//!
//! Add [`GrassPlugin`] to the executor, and attach these scripts in the editor or in code:
//!
//! - [`GrassField`] grows a plant, or a mix of [`Species`], over an area;
//! - [`GrassArea`] clears or changes the plants of a plot or a road, or lines it with a row;
//! - [`GrassActor`] makes a character push, trample and cut it;
//! - [`GrassWind`] sets the wind, and [`GrassAtmosphere`] adds haze, mist and the shadows of clouds;
//! - [`GrassClimate`] sets the time of year, snow and rain;
//! - [`GrassIvy`] grows ivy over a wall, a rock or a trunk;
//! - [`Squishable`] makes a bush press down underfoot;
//! - [`Foliage2d`] makes 2D plants bend and spring back;
//! - [`GroundRipple`] ripples the ground where a 2D character lands.
//!
//! [`GrassScene`] cuts grass, sends rings through it, and says how well it hides a character. It
//! also sows crops, lights fires, and gives what has happened in play as a value to save or to send.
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

// Each module imports only from those above it, which `tests/fields/imports.rs` checks.
mod art;
mod error;
mod text_hints;
mod timing;

mod engine;

mod import;

mod settings;

mod model;

mod paint;

mod ground;

mod scatter;

mod interaction;

mod state;

mod field;

mod dim2;

mod render;

mod scripts;

mod scene;

mod plugin;

pub use dim2::{FoliageView, Plant2d};
pub use error::GrassError;
pub use field::{
    Blade, Crop, FieldView, Footprint, GrassSample, GrassSurface, Harvest, Misfit, ModelPlant,
    PlantFilter, SpeciesSample,
};
pub use interaction::{CropRipened, Cut, GrassEvent, GrassMessage, Impact, Ripple, Sowing};
pub use paint::{
    Brush, BrushTool, Paint, PaintEdit, PaintLayer, Paintable, PlantPlacement, SpeciesPaint, Stroke,
};
pub use plugin::GrassPlugin;
pub use render::parse_shader;
pub use scene::{ColliderRegion, FireState, GrassScene, GrassStats, StateScope};
pub use scripts::{
    Foliage2d, GrassActor, GrassArea, GrassAtmosphere, GrassClimate, GrassField, GrassIvy,
    GrassWind, GroundRipple, IvyStrokes, Squishable,
};
pub use settings::{
    AreaEffect, AreaPoint, AreaRow, AreaShape, AreaVerge, Biome, BiomeId, BiomeLayer,
    BiomeResource, CellularWind, DebugView, FieldId, FieldKey, FoliageKind, FoliageLayout,
    FoliageSpring, FoliageTopDown, FoliageWind, GrassColors, GrassCommunity, GrassCutting,
    GrassDetail, GrassFarming, GrassGrowth, GrassHabitat, GrassMask, GrassMesh, GrassPlacement,
    GrassPreset, GrassProjection, GrassQuality, GrassResponse, GrassRules, GrassSeason,
    GrassSquish, GrassTier, GrassTrails, GrowDirection, MaskChannel, MaskSource, MaterialMaps,
    MinMax, ModelUp, PlantCollider, PlantHabit, PlantId, PlantShape, RippleSide, RippleWave,
    RowLayout, Species, SpeciesId, SpeciesRules, SquishMode, TextureWind, UpAxis, VariantSplit,
    WindKind, WindZone, WindZoneKind,
};

pub use state::{ChangeCursor, ChangeOutcome, GrassChanges, GrassState, GroundRect};

/// The types that only editors and other tools need to name.
pub mod editing {
    pub use crate::{
        field::{PlantCount, SurfacePoint},
        ground::cast_ray_on_mesh,
        model::{built_in_plants, fill_built_in_models},
        paint::{BrushTip, PlantEdits},
        scene::{nodes_of_plant, plants_of_node, NodePlant, SpeciesCost},
        settings::{BiomeLayers, SpeciesList},
    };

    #[cfg(not(target_arch = "wasm32"))]
    pub use crate::settings::PlantFile;
}
