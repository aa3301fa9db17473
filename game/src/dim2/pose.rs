//! How one 2D plant is bent, trodden and cut at this moment.

use super::{foliage::Foliage, plane::Plane, strip::SpritePlant, sway::Sway};
use fyrox_grass_core::{
    climate::{Climate, Curve},
    fire::SCORCH_SECONDS,
    math::{lerp, smoothstep, Vec2, Vec3},
};

/// A sprite's colour can only be multiplied. So it is taken to be this green, and turned toward its autumn's hue.
const SUMMER_GREEN: Vec3 = Vec3::new(0.36, 0.7, 0.3);

/// The shares of its light that a burnt plant and a soaked one lose.
const CHAR: f32 = 0.85;
const SOAK: f32 = 0.22;

/// How long the top of a cut plant flies, in seconds.
pub(crate) const CLIPPING_SECONDS: f32 = 0.9;

/// A plant that is trodden flat loses this share of its height.
pub(crate) const TRODDEN_LOSS: f32 = 0.68;

/// No gale or kick shows a plant bent further than this.
pub(crate) const MAX_OFFSET: f32 = 3.0;

#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub plane: Plane,
    /// The top's sideways shift, in metres.
    pub slide: f32,
    /// The share of its height that stands.
    pub standing: f32,
    /// How far it is trodden down, from 0 to 1.
    pub trodden: f32,
    /// The age of a top that is flying off, and a number from 0 to 1 for its throw.
    pub clipping: Option<(f32, f32)>,
    /// Multiplies its colour.
    pub tint: Vec3,
}

impl Pose {
    pub fn is_at_rest(&self) -> bool {
        self.slide == 0.0 && self.standing == 1.0 && self.tint == Vec3::repeat(1.0)
    }
}

impl Foliage {
    /// The share of a plant's height that the season and the snow leave, and what multiplies its colour.
    fn in_season(&self, plant: &SpritePlant, climate: &Climate) -> (f32, Vec3) {
        let (own, random, point) =
            (self.settings.year(), (plant.random * 31.0).fract(), climate.origin);
        let year = climate.year_at(point, random);
        let hue = own.autumn.map_or(Vec3::repeat(1.0), |it| {
            Vec3::from(it.map(f32::from)).component_div(&SUMMER_GREEN)
        });
        let tint = Vec3::repeat(1.0)
            .lerp(&(hue / hue.max().max(1e-3)), 1.0 - own.follow(Curve::GRASS_GREEN, year));
        let share = own.height(plant.size.y, year, climate.snow_at(point)) / plant.size.y.max(1e-6);
        (
            share * ((1.3 * own.blooming(year) - random) / 0.3).clamp(0.0, 1.0),
            tint * (1.0 - SOAK * climate.wetness),
        )
    }

    pub fn pose(&self, plant: &SpritePlant, sway: &Sway, climate: &Climate) -> Pose {
        let (in_season, tint) = if *climate == Climate::default() {
            (1.0, Vec3::repeat(1.0))
        } else {
            self.in_season(plant, climate)
        };
        let burn = self.cuts.burns.age_at(plant.root, self.cuts.now);
        let burnt = if burn.is_finite() {
            smoothstep(0.0, 2.5, burn) * (1.0 - self.regrowth.growth(burn - SCORCH_SECONDS))
        } else {
            0.0
        };
        let cutting = &self.settings.cutting;
        let age = self.cuts.tiles.age_at(plant.cut_point(), self.cuts.now);
        let stubble = (*cutting.stubble / plant.size.y).min(1.0);
        let throws = (plant.random * 7.0).fract() < *cutting.clippings && stubble < 1.0;
        let trail =
            (!self.trails.is_empty()).then(|| self.trails.at(plant.root, self.cuts.now)).flatten();
        let lean = trail.map_or(Vec2::zeros(), |(it, now)| {
            Vec2::from(it.lean.map(f32::from)) / 127.0 * self.trails.spring.lean(now - it.time)
        });
        Pose {
            plane: self.plane,
            trodden: lean.norm().min(1.0),
            slide: (sway.offset + lean.x).clamp(-MAX_OFFSET, MAX_OFFSET)
                * *self.settings.spring.bend_factor,
            standing: in_season
                * lerp(1.0, stubble, 1.0 - self.regrowth.growth(age))
                * lerp(1.0, stubble.max(0.25), burnt),
            tint: tint * (1.0 - CHAR * (2.0 * burnt).min(1.0)),
            clipping: (throws && age < CLIPPING_SECONDS).then_some((age, plant.random)),
        }
    }
}
