//! The part of a field's placement that a preset holds.

use super::{errors::explain, options, GrassPreset};
use crate::{
    error::GrassError,
    settings::placement::{GrassPlacement, GrassProjection, GrowDirection},
    settings::prelude::*,
    settings::rules::ANY_SLOPE,
};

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

/// A preset or a species, read only for whether it gives a slope.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Stated {
    rules: StatedRules,
    species: Vec<Stated>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StatedRules {
    slope: Option<MinMax>,
}

impl GrassPreset {
    /// On a surface, a plant for which `text` gives no slope grows on every side.
    pub(super) fn open_unstated_slopes(&mut self, text: &str) -> Result<(), GrassError> {
        let stated: Stated = options().from_str(text).map_err(|error| explain(error, text))?;
        let listed = self.species.iter_mut().map(|it| &mut it.rules.slope).zip(&stated.species);
        for (slope, stated) in listed.chain([(&mut self.rules.slope, &stated)]) {
            **slope = stated.rules.slope.unwrap_or(ANY_SLOPE);
        }
        Ok(())
    }
}
