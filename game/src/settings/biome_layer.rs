//! The further biomes of a field.

use super::{
    biome::BiomeResource,
    ids::BiomeId,
    prelude::*,
    rules::ANY_ALTITUDE,
    species::{Species, SpeciesList},
};
use std::{
    fmt,
    ops::{Deref, DerefMut},
};

/// A biome that takes the place of its field's base: where it is [painted](crate::Stroke::of_biome), in the areas
/// that [name it](crate::GrassArea::biome), on some terrain layers, and in a band of height. Those win in that
/// order, and among equals the later layer does.
#[derive(Clone, Debug, PartialEq, Visit)]
#[visit(optional)]
#[non_exhaustive]
pub struct BiomeLayer {
    /// Each layer of a field has its own. Its paint and its species' ids follow from it.
    pub name: String,
    /// A file of species that other fields can share.
    pub biome: Option<BiomeResource>,
    /// Its further species.
    pub species: SpeciesList,
    /// It changes only the ground cover and the bushes. The trees and props are those of the biome under it.
    pub keeps_trees: bool,
    /// It grows where one of these terrain layers shows. The first is 0.
    pub terrain_layers: Vec<u32>,
    /// It grows between these world heights, in metres.
    pub altitude: Option<MinMax>,
}

impl Default for BiomeLayer {
    fn default() -> Self {
        Self::new("", Vec::new())
    }
}

impl BiomeLayer {
    /// The most layers of a field.
    pub const MAX_IN_A_FIELD: usize = 16;

    /// It grows nowhere until it is painted or given a rule.
    pub fn new(name: &str, species: Vec<Species>) -> Self {
        Self {
            name: name.trim().into(),
            biome: None,
            species: species.into(),
            keeps_trees: false,
            terrain_layers: Vec::new(),
            altitude: None,
        }
    }

    /// What strokes and species name it by.
    pub fn id(&self) -> BiomeId {
        BiomeId::of_name(&self.name)
    }

    /// Those of its file, then its own.
    pub fn all_species(&self) -> Vec<Species> {
        let shared =
            self.biome.as_ref().and_then(|it| Some(it.state().data_ref()?.species().to_vec()));
        shared
            .iter()
            .flatten()
            .chain(self.species.iter())
            .map(|it| it.in_biome(self.id()))
            .collect()
    }

    /// `problems` gets a line for what is wrong.
    pub(crate) fn rules(&self, problems: &mut Vec<String>) -> BiomeRules {
        let is_valid = |it: &MinMax| {
            ANY_ALTITUDE.min <= it.min && it.min <= it.max && it.max <= ANY_ALTITUDE.max
        };
        if let Some(MinMax { min, max }) = self.altitude.filter(|it| !is_valid(it)) {
            problems.push(format!(
                "the biome \"{}\" has the heights {min} to {max} m, which are ignored. They must rise, and lie within {} m of 0.",
                self.name, ANY_ALTITUDE.max
            ));
        }
        BiomeRules {
            id: self.id(),
            keeps_trees: self.keeps_trees,
            terrain_layers: self.terrain_layers.clone(),
            altitude: self.altitude.filter(is_valid),
        }
    }
}

/// Where a [`BiomeLayer`] grows, apart from paint and areas.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct BiomeRules {
    pub id: BiomeId,
    pub keeps_trees: bool,
    pub terrain_layers: Vec<u32>,
    pub altitude: Option<MinMax>,
}

/// A field's biome layers, as a `Vec`. A prefab instance inherits or overrides the list as a whole.
#[derive(Clone, Default, PartialEq, Reflect)]
#[reflect(hide_all)]
pub struct BiomeLayers(Vec<BiomeLayer>);

impl Deref for BiomeLayers {
    type Target = Vec<BiomeLayer>;

    fn deref(&self) -> &Vec<BiomeLayer> {
        &self.0
    }
}

impl DerefMut for BiomeLayers {
    fn deref_mut(&mut self) -> &mut Vec<BiomeLayer> {
        &mut self.0
    }
}

impl Visit for BiomeLayers {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        self.0.visit(name, visitor)
    }
}

impl fmt::Debug for BiomeLayers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.iter().map(|it| it.name.as_str()).collect::<Vec<_>>()[..] {
            [] => f.write_str("None"),
            ref names => f.write_str(&names.join(", ")),
        }
    }
}
