//! A plant that has been hit swings as a damped spring.

use super::Field;
use crate::{error::GrassError, settings::PlantId};
use fyrox_grass_core::math::{Vec2, Vec3};

/// In radians a second for a plant of 1 m. A taller one is slower, as a longer pendulum is.
const RATE: f32 = 34.0;
/// In 1/s. After `SECONDS` a thousandth of the swing would be left, so that much is taken off throughout.
const DECAY: f32 = 2.3;
const SECONDS: f64 = 3.0;
/// A plant has its snow again this many seconds after it was shaken.
const SNOWLESS_SECONDS: f32 = 180.0;

/// For each species. The oldest end early.
const MAX_SHAKES: usize = 256;

#[derive(Clone, Copy)]
pub(crate) struct Shake {
    pub number: u64,
    /// How far its top first swings in the plan, in metres.
    swing: Vec2,
    at: f64,
}

impl Shake {
    /// In heights.
    pub fn lean(&self, now: f64, height: f32) -> Vec2 {
        let age = (now - self.at).clamp(0.0, SECONDS) as f32;
        let envelope = (-DECAY * age).exp() - (-DECAY * SECONDS as f32).exp();
        self.swing / height * envelope * (age * RATE / height.max(0.5).sqrt()).sin()
    }

    pub fn age(&self, now: f64) -> f32 {
        (now - self.at) as f32
    }

    /// The share of its snow that the plant lacks.
    pub fn snow_shed(&self, now: f64) -> f32 {
        (2.0 - 2.0 * self.age(now) / SNOWLESS_SECONDS).min(4.0 * self.age(now)).clamp(0.0, 1.0)
    }

    fn is_over(&self, now: f64) -> bool {
        !(0.0..SNOWLESS_SECONDS).contains(&self.age(now))
    }
}

impl Field {
    /// `swing` is in world space.
    pub fn shake(&mut self, id: PlantId, swing: Vec3) -> Result<(), GrassError> {
        let Some(plant) = self.plant(id) else {
            return Err(GrassError::new("Cannot shake the plant: it is gone, or never grew."));
        };
        for facet in self.facets.iter_mut().filter(|it| it.id.0 == plant.placement.facet) {
            let swing = facet.site.to_world.inverse_transform_vector(&swing).xz();
            let shake = Shake { number: plant.id.number, swing, at: facet.site.now() };
            for population in
                facet.populations.iter_mut().filter(|it| it.species.owner() == id.species)
            {
                population.shakes.retain(|it| !it.is_over(shake.at));
                population.shakes.drain(..(population.shakes.len() + 1).saturating_sub(MAX_SHAKES));
                population.shakes.push(shake);
            }
        }
        Ok(())
    }
}
