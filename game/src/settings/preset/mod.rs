//! A field's settings as a RON file. One that lists species is a biome.

mod built_in;
mod errors;
#[cfg(not(target_arch = "wasm32"))]
mod files;
#[cfg(not(target_arch = "wasm32"))]
mod patch;
mod paths;
#[cfg(not(target_arch = "wasm32"))]
mod plant_file;
mod property;
mod species_text;
mod stated;
#[cfg(not(target_arch = "wasm32"))]
mod syntax;

use super::{
    migrations::FORMAT,
    placement::{GrassPlacement, GrassProjection, GrowDirection},
    plant::property_types::*,
    prelude::*,
    rules::{GrassRules, SpeciesRules},
    site::SiteSettings,
    species::Species,
    text::whole,
};
use crate::error::GrassError;
use errors::explain;
use fyrox::asset::manager::ResourceManager;
use paths::FileIds;
#[cfg(not(target_arch = "wasm32"))]
pub use plant_file::PlantFile;
use property::Property;
use ron::{extensions::Extensions, ser::PrettyConfig};
use species_text::{check_names, is_default, SpeciesText};

plant_properties! {
    text
    /// The settings of a [`GrassField`](crate::GrassField), without its surfaces, its place or its paint.
    /// Keys that a file leaves out take the defaults of a new field. Resources are named by their paths.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct GrassPreset {
        #[serde(deserialize_with = "known_format")]
        format: u32 = 2_u32,
        pub(crate) span: f32 = GrassPreset::DEFAULT_SPAN,
        #[serde(deserialize_with = "whole")]
        pub(crate) count: u32 = 60_000_u32,
        #[serde(deserialize_with = "whole")]
        pub(crate) seed: u32 = 1_u32,
        ..properties,
        material: Option<String>,
        #[serde(skip_serializing_if = "is_default")]
        pub(crate) placement: PlacementText,
        pub(crate) rules: GrassRules,
        #[serde(skip_serializing_if = "is_default")]
        files: FileIds,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        species: Vec<SpeciesText>,
    }
}

/// The part of a field's placement that a preset holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PlacementText {
    pub projection: GrassProjection,
    pub grows: GrowDirection,
}

impl From<&GrassPlacement> for PlacementText {
    fn from(placement: &GrassPlacement) -> Self {
        Self { projection: *placement.projection, grows: *placement.grows }
    }
}

fn known_format<'de, D: serde::Deserializer<'de>>(input: D) -> Result<u32, D::Error> {
    match whole(input)? {
        known @ ..=FORMAT => Ok(known),
        newer => Err(serde::de::Error::custom(format!(
            "it has format {newer}, from a newer fyrox-grass; this one reads format {FORMAT}"
        ))),
    }
}

fn options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

fn pretty(value: &impl Serialize, depth: usize) -> String {
    let config = PrettyConfig::new().depth_limit(depth).new_line("\n");
    options().to_string_pretty(value, config).expect("presets hold only plain values")
}

impl GrassPreset {
    /// The largest preset that is read, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;

    pub(crate) const DEFAULT_SPAN: f32 = 10.0;

    /// A biome of these species. Fails if one uses a resource that is not a file or built in, or
    /// two cannot be told apart.
    pub fn of_species(
        species: &[Species],
        resources: &ResourceManager,
    ) -> Result<Self, GrassError> {
        let texts = species.iter().map(|species| SpeciesText::of(species, resources));
        let mut named = texts.collect::<Result<Vec<_>, _>>()?;
        let first = named.iter().position(|it| it.name.is_empty()).map(|at| named.remove(at));
        check_names(&named, first.is_some())?;
        let first = first.unwrap_or_else(|| SpeciesText { density: 0.0, ..Default::default() });
        Ok(Self { species: named, ..Self::of_plant(first) }.with_file_ids(resources))
    }

    /// The same preset with other species. What is not about them stays, such as its seed. Fails as
    /// [`of_species`](Self::of_species) does.
    pub fn with_species(
        &self,
        species: &[Species],
        resources: &ResourceManager,
    ) -> Result<Self, GrassError> {
        let mut new = Self::of_species(species, resources)?;
        // A file that is missing keeps its id, by which it may yet be found.
        let keep_ids = |mut new: Self| {
            for (path, id) in new.files.iter_mut().filter(|it| !std::path::Path::new(it.0).exists())
            {
                *id = self.files.get(path).copied().unwrap_or(*id);
            }
            new
        };
        if new.count == 0 && self.count == 0 {
            return Ok(keep_ids(
                Self { species: new.species, ..self.clone() }.with_file_ids(resources),
            ));
        }
        // Its span stays, if some count gives the density there.
        let density = species.iter().find(|it| it.name.is_empty()).map_or(0.0, |it| *it.density);
        let count = (f64::from(density) * SiteSettings::area_of_span(self.span)).round() as u32;
        let gives =
            |count| (f64::from(count) / SiteSettings::area_of_span(self.span)) as f32 == density;
        if let Some(count) = [self.count, count].into_iter().find(|it| gives(*it)) {
            (new.span, new.count) = (self.span, count);
        }
        (new.seed, new.placement) = (self.seed, self.placement.clone());
        (new.rules.clear_height, new.rules.clear_margin) =
            (self.rules.clear_height.clone(), self.rules.clear_margin.clone());
        new.rules.clear_softness = self.rules.clear_softness.clone();
        new.rules.water_level = self.rules.water_level.clone();
        new.rules.spaces_species = self.rules.spaces_species.clone();
        Ok(keep_ids(new))
    }

    fn has_several_models(&self) -> bool {
        let listed = self.species.iter().filter(|it| it.shape == PlantShape::Mesh).count();
        listed + usize::from(self.shape == PlantShape::Mesh && self.count > 0) > 1
    }

    /// The first format that holds it, so that an older release refuses only what it cannot read.
    fn least_format(&self) -> u32 {
        macro_rules! is_older {
            ($plant:expr) => {
                $plant.mesh.is_of_format_2()
                    && $plant.community.is_of_format_2()
                    && is_default(&$plant.habitat)
                    && $plant.material_maps.is_empty()
                    && $plant.prefab.is_none()
                    && is_default(&$plant.farming)
                    && is_default(&$plant.season)
                    && $plant.young_models.is_empty()
                    && $plant.stump.is_none()
            };
        }
        let is_spaced = self.has_several_models() && *self.rules.spaces_species;
        let are_older = is_older!(self) && self.species.iter().all(|it| is_older!(it));
        if self.files.is_empty() && self.rules.water().is_none() && !is_spaced && are_older {
            2
        } else {
            FORMAT
        }
    }

    /// Whether it lists species.
    pub fn is_biome(&self) -> bool {
        !self.species.is_empty()
    }

    /// Its own plant, which has no name, unless its count is 0; then those that it lists. Fails
    /// if a path is not of the right kind of file.
    pub fn species(&self, resources: &ResourceManager) -> Result<Vec<Species>, GrassError> {
        let first = (self.count > 0).then(|| self.first_species(resources));
        first
            .into_iter()
            .chain(self.species.iter().map(|it| it.to_species(&self.files, resources)))
            .collect()
    }

    /// Parses a preset. An error gives the line and the cause.
    pub fn from_ron(text: &str) -> Result<Self, GrassError> {
        if text.len() > Self::MAX_BYTES {
            return Err(too_large());
        }
        let text = text.trim_start_matches('\u{feff}');
        let mut preset: Self = options().from_str(text).map_err(|error| explain(error, text))?;
        preset.complete(text)?;
        check_names(&preset.species, preset.count > 0)?;
        Ok(preset)
    }

    /// Writes the preset, with every key.
    pub fn to_ron(&self) -> String {
        let text = pretty(&Self { species: Vec::new(), ..self.clone() }, 2);
        if !self.is_biome() {
            return text + "\n";
        }
        // Each species is laid out as the preset is, which one depth limit for both cannot do.
        let entries: String = self.species.iter().map(|it| pretty(it, 2) + ",\n").collect();
        let entries: String = entries.lines().map(|line| format!("        {line}\n")).collect();
        format!("{}    species: [\n{entries}    ],\n)\n", text.trim_end_matches(')'))
    }

    /// Parses a file's bytes: UTF-8, or UTF-16 with a byte order mark.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, GrassError> {
        if bytes.len() > Self::MAX_BYTES {
            return Err(too_large());
        }
        Self::from_ron(&encoding_rs::UTF_8.decode(bytes).0)
    }

    /// Plants on a square metre of its own plant.
    pub(crate) fn density(&self) -> f64 {
        let span = if self.span.is_nan() { Self::DEFAULT_SPAN } else { self.span };
        let span = span.clamp(SiteSettings::MIN_SPAN, SiteSettings::MAX_SPAN);
        f64::from(self.count) / SiteSettings::area_of_span(span)
    }

    /// Its own plant, whatever its count.
    pub(crate) fn first_species(&self, resources: &ResourceManager) -> Result<Species, GrassError> {
        let mut text = SpeciesText {
            density: self.density() as f32,
            material: self.material.clone(),
            rules: SpeciesRules::of_field(&self.rules),
            ..Default::default()
        };
        plant_properties!(for (_, to, from) in (text, self) {
            to.clone_from(from)
        });
        text.to_species(&self.files, resources)
    }

    /// The square is large enough that a whole count can give a sparse plant its density.
    fn of_plant(plant: SpeciesText) -> Self {
        let is_sparse = plant.density > 0.0 && (plant.density * 400.0).fract() != 0.0;
        let span = if is_sparse && plant.density < 100.0 { 1000.0 } else { Self::DEFAULT_SPAN };
        let mut preset = Self {
            span,
            count: (f64::from(plant.density) * SiteSettings::area_of_span(span)).round() as u32,
            material: plant.material.clone(),
            rules: plant.rules.to_field(),
            ..Default::default()
        };
        plant_properties!(for (_, to, from) in (preset, plant) {
            to.clone_from(from)
        });
        preset
    }
}

fn too_large() -> GrassError {
    GrassError::new(format!("it is over {} bytes, too large for a preset", GrassPreset::MAX_BYTES))
}
