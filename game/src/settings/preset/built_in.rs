//! The presets and biomes that ship with the crate.

use super::GrassPreset;

macro_rules! files {
    ($folder:literal: $($name:literal $file:literal,)+) => {
        &[$(($name, include_str!(concat!("../../../assets/", $folder, "/", $file))),)+]
    };
}

type Files = &'static [(&'static str, &'static str)];

const PRESETS: Files = files!("presets":
    "Meadow" "meadow.ron",
    "Lawn" "lawn.ron",
    "Tall grass" "tall_grass.ron",
    "Wheat" "wheat.ron",
    "Dry steppe" "dry_steppe.ron",
    "Flowers" "flowers.ron",
    "Stylised" "stylised.ron",
    "Moss" "moss.ron",
);

const BIOMES: Files = files!("biomes":
    "Wildflower meadow" "wildflower_meadow.biome",
    "Pasture" "pasture.biome",
    "Marsh" "marsh.biome",
    "Steppe" "steppe.biome",
    "Wheat field" "wheat_field.biome",
    "Woodland floor" "woodland_floor.biome",
    "Wood" "wood.biome",
    "Old clearing" "old_clearing.biome",
    "Boreal forest" "boreal_forest.biome",
    "Alpine meadow" "alpine_meadow.biome",
    "Mediterranean scrub" "mediterranean_scrub.biome",
    "Savanna" "savanna.biome",
    "Desert" "desert.biome",
    "Rainforest" "rainforest.biome",
    "Tropical shore" "tropical_shore.biome",
);

fn parse_all(files: Files) -> impl Iterator<Item = (&'static str, GrassPreset)> {
    let parse = |text| GrassPreset::from_ron(text).expect("built-in presets are valid");
    files.iter().map(move |(name, text)| (*name, parse(text)))
}

impl GrassPreset {
    /// The presets of one plant that ship with the crate, with their names.
    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        parse_all(PRESETS)
    }

    /// The presets of several species that ship with the crate, with their names.
    pub fn built_in_biomes() -> impl Iterator<Item = (&'static str, Self)> {
        parse_all(BIOMES)
    }
}
