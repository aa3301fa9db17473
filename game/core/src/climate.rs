//! The time of year, snow and rain, and what they do to a plant. `shaders/climate.glsl` mirrors it, with these
//! constants. Midsummer with no snow changes nothing.

use crate::math::{lerp, smoothstep, Vec3};
use serde::{Deserialize, Serialize};

/// Over the year, it rises between its first two times and falls between the last two.
#[derive(Clone, Copy)]
pub struct Curve(pub [f32; 4]);

impl Curve {
    /// The share of its leaves that a deciduous tree has, how green those are, and how fast they fall.
    pub const LEAVES: Self = Self([0.22, 0.33, 0.8, 0.93]);
    pub const LEAF_GREEN: Self = Self([0.1, 0.15, 0.64, 0.79]);
    pub const LEAF_FALL: Self = Self([0.7, 0.79, 0.88, 0.93]);
    /// One less this is the share of the fallen leaves that lie on the ground.
    pub const NO_LITTER: Self = Self([0.16, 0.36, 0.72, 0.88]);
    /// The pale green of new growth.
    pub const FRESH: Self = Self([0.15, 0.22, 0.34, 0.48]);
    pub const GRASS_GREEN: Self = Self([0.16, 0.3, 0.58, 0.92]);
    pub const GRASS_HEIGHT: Self = Self([0.2, 0.45, 0.82, 0.95]);

    pub fn at(self, year: f32) -> f32 {
        let [a, b, c, d] = self.0;
        smoothstep(a, b, year) - smoothstep(c, d, year)
    }
}

/// Plants differ by this share in how far from midsummer they take it to be: three weeks in autumn.
pub const YEAR_SPREAD: f32 = 0.2;

/// Flowers open and fade over this share of a year, to each side of their dates.
pub const BLOOM_FADE: f32 = 0.025;

/// The share of its height that withered grass keeps.
pub const WINTER_HEIGHT: f32 = 0.55;

/// Full snow is this many metres deep, and presses grass down by this share.
pub const SNOW_DEPTH: f32 = 0.3;
pub const SNOW_WEIGHT: f32 = 0.3;

/// Snow thins out over this many metres to each side of its line.
pub const SNOW_LINE_FADE: f32 = 12.0;

/// Trails in snow fill in over this many seconds.
pub const SNOW_TRAIL_SECONDS: f32 = 120.0;

/// How one species passes the year.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlantYear {
    /// The sRGB colour that it turns; `None` if it is evergreen.
    pub autumn: Option<[u8; 3]>,
    /// When its flowers open and fade. 0 and 1 set no limit.
    pub bloom: [f32; 2],
}

impl PlantYear {
    pub const EVERGREEN: Self = Self { autumn: None, bloom: [0.0, 1.0] };
    pub const GRASS: Self = Self { autumn: Some([0xB4, 0x98, 0x56]), ..Self::EVERGREEN };

    pub fn is_seasonal_flower(&self) -> bool {
        self.bloom != Self::EVERGREEN.bloom
    }

    /// The share of its flowers that are open. `year` is `None` where there are no seasons.
    pub fn blooming(&self, year: Option<f32>) -> f32 {
        let (Some(year), [from, to]) = (year, self.bloom) else { return 1.0 };
        let past = |date: f32| smoothstep(date - BLOOM_FADE, date + BLOOM_FADE, year);
        past(from).max(f32::from(from <= 0.0)) - past(to).min(f32::from(to < 1.0))
    }

    /// A curve's value, which is 1 for an evergreen.
    pub fn follow(&self, curve: Curve, year: Option<f32>) -> f32 {
        year.filter(|_| self.autumn.is_some()).map_or(1.0, |it| curve.at(it))
    }

    /// The height of a blade or a card over the snow, in metres.
    pub fn height(&self, whole: f32, year: Option<f32>, snow: f32) -> f32 {
        let share = lerp(1.0, WINTER_HEIGHT, 1.0 - self.follow(Curve::GRASS_HEIGHT, year));
        (whole * share * (1.0 - SNOW_WEIGHT * snow) - SNOW_DEPTH * snow).max(0.0)
    }
}

/// A scene's season and weather at one moment. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Climate {
    pub year: Option<f32>,
    /// A point of the low ground, or a planet's centre.
    pub origin: Vec3,
    /// 0 for a flat world.
    pub planet_radius: f32,
    /// How much further from midsummer it is for each metre of altitude, as a share.
    pub year_stretch: f32,
    pub snow: f32,
    /// As an altitude.
    pub snow_line: f32,
    pub wetness: f32,
}

impl Climate {
    fn altitude(&self, point: Vec3) -> f32 {
        match self.planet_radius > 0.0 {
            true => (point - self.origin).norm() - self.planet_radius,
            false => point.y - self.origin.y,
        }
    }

    /// Toward the sky.
    pub fn up_at(&self, point: Vec3) -> Vec3 {
        (point - self.origin)
            .try_normalize(1e-6)
            .filter(|_| self.planet_radius > 0.0)
            .unwrap_or(Vec3::y())
    }

    /// The time of year for a plant at a point of the world. A `random` of 0.5 gives the average plant's.
    pub fn year_at(&self, point: Vec3, random: f32) -> Option<f32> {
        let stretch = || {
            1.0 + (self.altitude(point) * self.year_stretch).clamp(0.0, 1.0)
                + YEAR_SPREAD * (random - 0.5)
        };
        self.year.map(|it| (0.5 + (it - 0.5) * stretch()).clamp(0.0, 1.0))
    }

    pub fn snow_at(&self, point: Vec3) -> f32 {
        self.snow
            * smoothstep(-SNOW_LINE_FADE, SNOW_LINE_FADE, self.altitude(point) - self.snow_line)
    }
}

/// How wet the plants are, as a closed form of the scene's time. States store it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wetness {
    /// Its value at the time `since`.
    pub start: f32,
    pub since: f64,
    pub rain: f32,
    /// In wetness a second.
    pub drying: f32,
}

impl Wetness {
    pub fn at(&self, time: f64) -> f32 {
        (self.start - (time - self.since).max(0.0) as f32 * self.drying).max(self.rain)
    }

    /// With this rain and drying from a time on.
    pub fn under(self, rain: f32, drying: f32, time: f64) -> Self {
        match (rain, drying) == (self.rain, self.drying) {
            true => self,
            false => Self { start: self.at(time), since: time, rain, drying },
        }
    }

    pub fn is_valid(&self) -> bool {
        [self.start, self.rain].iter().all(|it| (0.0..=1.0).contains(it))
            && (0.0..f32::INFINITY).contains(&self.drying)
            && self.since.is_finite()
    }
}

/// A climate as a closed form of the scene's time, for as long as its settings stay.
#[derive(Clone, Copy, Debug, Default)]
pub struct Forecast {
    /// Its year is that at a time of 0.
    pub start: Climate,
    pub years_per_second: f64,
    pub wetness: Wetness,
}

impl Forecast {
    pub fn at(&self, time: f64) -> Climate {
        Climate {
            year: self
                .start
                .year
                .map(|it| (f64::from(it) + time * self.years_per_second).fract() as f32),
            wetness: self.wetness.at(time),
            ..self.start
        }
    }
}
