//! The game's side of sowing and growth, and of what it keeps on single plants.

use super::{node::GrassScene, plants::check_ball};
use crate::{
    error::GrassError,
    field::{Crop, Field},
    interaction::{check_points, check_range, Sowing},
    settings::{FieldId, PlantId, SpeciesId},
    state::GrowthClock,
};
use fyrox_grass_core::math::Vec3;

/// In metres.
const MAX_SWING: f32 = 100.0;

impl GrassScene {
    fn running_field(&mut self, id: FieldId) -> Result<&mut Field, GrassError> {
        let field = self.runtime_mut().fields.get_mut(id);
        field.ok_or_else(|| GrassError::new(format!("Node {} has no running grass field {}. One runs from its first update, while it is enabled.", id.node, id.index)))
    }

    /// Sows one of a field's species, which then grows as its Farming settings say. It comes up in spite of paint,
    /// areas and rules, but not in Keep Clear nodes. Returns an id for each model plant, or one for a whole plot of
    /// blades or cards. Sowing the same place again starts afresh, with the same ids.
    ///
    /// Fails where the field has no open ground, or for over 250,000 plants.
    pub fn sow(
        &mut self,
        field: impl Into<FieldId>,
        species: SpeciesId,
        sowing: &Sowing,
    ) -> Result<Vec<PlantId>, GrassError> {
        sowing.check()?;
        self.running_field(field.into())?.sow(species, sowing)
    }

    /// How something grows that was sown, or that comes back after its removal. `None` for any other.
    pub fn crop(&self, field: impl Into<FieldId>, id: PlantId) -> Option<Crop> {
        self.runtime().fields.get(field.into())?.crop(id)
    }

    /// The crops with a root or any of a plot within `radius` metres of a point, the nearest first. Fails as
    /// [`plants_near`](Self::plants_near) does.
    pub fn crops_near(&self, point: Vec3, radius: f32) -> Result<Vec<Crop>, GrassError> {
        check_ball(point, radius)?;
        let mut found = Vec::new();
        self.runtime()
            .fields
            .running
            .iter()
            .for_each(|it| it.crops_near(point, radius, &mut found));
        found.sort_by_cached_key(|it| (it.position - point).norm_squared().to_bits());
        Ok(found)
    }

    /// Sets how fast a crop grows from now on: 0 stops it, 1 is as usual, and the most is a million.
    pub fn set_crop_rate(
        &mut self,
        field: impl Into<FieldId>,
        id: PlantId,
        rate: f32,
    ) -> Result<(), GrassError> {
        check_range("A crop's rate", rate, GrowthClock::MAX_RATE)?;
        self.running_field(field.into())?.change_growth(id, |it| it.rate = rate)
    }

    /// Makes a crop older at once, or with a negative time younger.
    pub fn age_crop(
        &mut self,
        field: impl Into<FieldId>,
        id: PlantId,
        seconds: f64,
    ) -> Result<(), GrassError> {
        if seconds.is_nan() {
            return Err(GrassError::new("A crop cannot age by a time that is not a number."));
        }
        self.running_field(field.into())?.change_growth(id, |it| it.age += seconds)
    }

    /// Takes away a plant or a plot that was sown, with no trace, and says whether there was one.
    pub fn remove_crop(&mut self, field: impl Into<FieldId>, id: PlantId) -> bool {
        self.running_field(field.into()).is_ok_and(|it| it.remove_crop(id))
    }

    /// One of the game's own values on a model plant or a plot.
    pub fn plant_value(&self, field: impl Into<FieldId>, id: PlantId, name: &str) -> Option<f64> {
        self.runtime().fields.get(field.into())?.value(id, name)
    }

    /// Keeps a value on a model plant or a plot, or with `None` drops it. Values are saved and shared, and go when the
    /// plant is removed. Fails if it is gone, past 16 values, or for a name of over 32 bytes.
    pub fn set_plant_value(
        &mut self,
        field: impl Into<FieldId>,
        id: PlantId,
        name: &str,
        value: Option<f64>,
    ) -> Result<(), GrassError> {
        self.running_field(field.into())?.set_value(id, name, value)
    }

    /// Shakes a model plant, as a blow does. Its top swings by about `swing`, in metres, and comes to rest in three
    /// seconds. That is only seen, and is not saved or shared. Fails if it is gone, or for a swing of over 100 m.
    pub fn shake_plant(
        &mut self,
        field: impl Into<FieldId>,
        id: PlantId,
        swing: Vec3,
    ) -> Result<(), GrassError> {
        check_points("A shake", &[swing])?;
        check_range("A shake's swing in metres", swing.norm(), MAX_SWING)?;
        self.running_field(field.into())?.shake(id, swing)
    }
}
