//! What artists author: groups of settings, species, presets and biomes, and the limits on their values.

mod actor;
mod area;
mod biome;
mod biome_layer;
mod colors;
mod community;
mod cutting;
pub(crate) mod declare;
mod detail;
mod farming;
mod foliage;
mod forms;
mod habitat;
mod ids;
mod ivy;
mod limits;
mod mask;
mod material_maps;
mod mesh;
mod migrations;
mod min_max;
mod mount;
mod neighbours;
mod placement;
mod plant;

mod preset;
mod quality;
mod ripple;
mod row_link;
mod rules;
mod season;
mod site;
mod species;
mod squish;
pub(crate) mod text;
mod trails;
mod wind;
mod wind_zone;

pub(crate) use actor::ActorSettings;
pub use area::{AreaEffect, AreaPoint, AreaRow, AreaShape, AreaVerge, RowLayout};
pub(crate) use area::{AreaSettings, RowSettings};
pub(crate) use biome::BiomeLoader;
pub use biome::{Biome, BiomeResource};
pub(crate) use biome_layer::BiomeRules;
pub use biome_layer::{BiomeLayer, BiomeLayers};
pub use colors::GrassColors;
pub use community::GrassCommunity;
pub use cutting::GrassCutting;
pub(crate) use declare::{assign, mark_modified};
pub use detail::GrassDetail;
pub use farming::GrassFarming;
pub use foliage::{FoliageLayout, FoliageSpring, FoliageTopDown, FoliageWind};
pub(crate) use forms::SpeciesForm;
pub use habitat::GrassHabitat;
pub use ids::{BiomeId, FieldId, FieldKey, PlantId, SpeciesId};
pub(crate) use limits::within_limits;
pub use mask::{GrassMask, MaskChannel, MaskSource};
pub use material_maps::MaterialMaps;
pub use mesh::{GrassMesh, ModelUp, PlantCollider, PlantHabit, VariantSplit};
pub(crate) use migrations::{migrate_placement, migrate_plant, prepare_row, prepare_rules, FORMAT};
pub use min_max::MinMax;
pub(crate) use mount::Mount;
pub(crate) use neighbours::NamedSpecies;
pub use placement::{GrassPlacement, GrassProjection, GrowDirection, UpAxis};
pub(crate) use plant::property_types;
pub use plant::{GrassGrowth, GrassResponse, PlantShape};
pub use preset::GrassPreset;
pub use quality::{DebugView, GrassQuality, GrassTier};
pub(crate) use ripple::RippleSettings;
pub use ripple::{RippleSide, RippleWave};
pub(crate) use row_link::RowLink;
pub use rules::GrassRules;
pub use rules::SpeciesRules;
pub use season::{FoliageKind, GrassSeason};
pub(crate) use site::SiteSettings;
pub use species::{Species, SpeciesList};
pub use squish::{GrassSquish, SquishMode};
pub use trails::GrassTrails;
pub(crate) use wind::WindSettings;
pub use wind::{CellularWind, TextureWind, WindKind};
pub use wind_zone::{WindZone, WindZoneKind};

/// An enum that the inspector shows as a list. Scenes store a variant's position in it, so new
/// ones go at the end.
macro_rules! choices {
    ($(#[$attribute:meta])* pub enum $name:ident $variants:tt) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect, Visit)]
        #[derive(AsRefStr, EnumString, VariantNames, TypeUuidProvider)]
        $(#[$attribute])*
        #[non_exhaustive]
        pub enum $name $variants
    };
}
pub(crate) use choices;

/// What a file of settings needs in scope.
pub(crate) mod prelude {
    pub(crate) use super::{choices, plant::plant_properties, text::inherited, MinMax};
    pub use fyrox::core::{
        reflect::prelude::*, type_traits::prelude::*, variable::InheritableVariable,
        visitor::prelude::*,
    };
    pub use serde::{Deserialize, Serialize};
    pub use strum_macros::{AsRefStr, EnumString, VariantNames};
}
pub(crate) use ivy::IvySettings;
#[cfg(not(target_arch = "wasm32"))]
pub use preset::PlantFile;
