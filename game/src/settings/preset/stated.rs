//! Fills in the keys whose meaning depends on whether a file states them.

use super::{errors::explain, options, GrassPreset};
use crate::{
    error::GrassError,
    settings::{
        migrations::{migrate_plant, prepare_rules},
        placement::GrassProjection,
        plant::PlantShape,
        rules::ANY_SLOPE,
    },
};
use ron::Value;

/// The value that a struct has under a path of keys.
fn stated<'a>(value: &'a Value, keys: &[&str]) -> Option<&'a Value> {
    keys.iter().try_fold(value, |value, key| match value {
        Value::Map(fields) => fields.get(&Value::String(key.to_string())),
        _ => None,
    })
}

impl GrassPreset {
    /// `text` is what the preset was just read from.
    pub(super) fn complete(&mut self, text: &str) -> Result<(), GrassError> {
        let typed: Value = options().from_str(text).map_err(|error| explain(error, text))?;
        // Format 1 wrote every key, and had none for the format. Nobody types a mesh's `texture_columns`,
        // which only cards use. Any other preset that does not say is read as the newest.
        let is_format_1 = ["format", "mesh", "texture_columns"]
            .map(|it| stated(&typed, &[it]).is_some())
            == [false, false, true];
        migrate_plant(if is_format_1 { 1 } else { self.format }, self.shape, &mut self.mesh);

        if stated(&typed, &["format"]).is_some() && self.format < 3 && self.has_several_models() {
            prepare_rules(&mut self.rules);
        }

        // On a surface, a plant that is given no slope grows on every side.
        let is_surface = self.placement.projection == GrassProjection::Surface;
        if is_surface && stated(&typed, &["rules", "slope"]).is_none() {
            *self.rules.slope = ANY_SLOPE;
        }
        let listed = match stated(&typed, &["species"]) {
            Some(Value::Seq(listed)) => &listed[..],
            _ => &[],
        };
        for (species, typed) in self.species.iter_mut().zip(listed) {
            if is_surface && stated(typed, &["rules", "slope"]).is_none() {
                *species.rules.slope = ANY_SLOPE;
            }
            // A model that is given no height keeps its own.
            if species.shape == PlantShape::Mesh && stated(typed, &["height"]).is_none() {
                *species.mesh.own_size = true;
            }
            // One that is given no density gets one that suits its size, and likewise a spacing.
            if species.shape == PlantShape::Mesh && stated(typed, &["density"]).is_none() {
                species.mesh.suited_density = Some(species.density);
                species.mesh.suited_spacing = stated(typed, &["spacing"]).is_none().then_some(0.0);
            }
        }
        self.format = self.least_format();
        Ok(())
    }
}
