//! The wind at this moment.

use super::gusts::GUST_CELLS;
use crate::{
    math::{Vec2, Vec3},
    settings::{WindKind, WindSettings},
};
use std::f64::consts::TAU;

/// Travel is added up step by step, so that changing the speed or direction makes no jump.
#[derive(Default)]
pub(crate) struct Wind {
    pub settings: WindSettings,
    /// How far the pattern has travelled, in tiles, wrapped to one.
    pub scroll: Vec2,
    /// Speed times time, in radians.
    rocking: f64,
    pub seconds: f64,
    /// How far along X the world has been moved, in metres.
    pub shifted_x: f32,
}

impl Wind {
    pub fn advance(&mut self, settings: WindSettings, dt: f32) {
        self.settings = settings;
        let WindSettings { cellular, textured, .. } = &self.settings;
        let tiles_a_second = match self.settings.kind {
            WindKind::Cellular => *cellular.speed * self.tiles_per_metre(),
            WindKind::Texture => *textured.speed,
        };
        self.scroll =
            (self.scroll + self.direction() * tiles_a_second * dt).map(|at| at.rem_euclid(1.0));
        self.rocking = (self.rocking + f64::from(*cellular.speed * dt)) % TAU;
        self.seconds += f64::from(dt);
    }

    /// Moves the pattern along with the world.
    pub fn shift(&mut self, offset: Vec3) {
        let tiles = offset.xz().cast::<f64>() * f64::from(self.tiles_per_metre());
        self.scroll += tiles.map(|along| along.rem_euclid(1.0) as f32);
        self.shifted_x += offset.x;
    }

    /// Of unit length, in world X and Z. In still air, plants need one for their resting lean.
    pub fn direction(&self) -> Vec2 {
        self.settings.direction.try_normalize(1e-6).unwrap_or(Vec2::x())
    }

    pub fn intensity(&self) -> f32 {
        if self.settings.direction.norm() > 1e-6 {
            self.settings.intensity
        } else {
            0.0
        }
    }

    pub fn tiles_per_metre(&self) -> f32 {
        match self.settings.kind {
            WindKind::Cellular => *self.settings.cellular.scale / GUST_CELLS as f32,
            WindKind::Texture => 1.0 / *self.settings.textured.tile_size,
        }
    }

    /// From -1 to 1.
    pub fn rocking(&self) -> f32 {
        self.rocking.sin() as f32
    }

    /// Seconds, wrapped at 500 turns so that `sin(n × time)` stays precise and, for a whole
    /// number `n`, unbroken.
    pub fn time(&self) -> f32 {
        (self.seconds % (500.0 * TAU)) as f32
    }
}
