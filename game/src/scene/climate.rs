//! Follows the scene's climate.

use super::node::GrassScene;
use crate::{
    engine::WarningLog, scripts::GrassClimate, settings::within_limits, state::FireWeather,
};
use fyrox::scene::node::Node;
use fyrox_grass_core::{
    climate::{Climate, Forecast, Wetness},
    math::{finite_or_zero, Vec3},
    wind::Wind,
};

/// Spring and autumn are about this far from midsummer, in years.
const SPRING: f32 = 0.25;

#[derive(Default)]
pub(super) struct SceneClimate {
    pub weather: FireWeather,
    /// What rain has left in play. A save may bring it before the script has run.
    pub wetness: Wetness,
    /// At the scene's time; `None` with no script.
    pub present: Option<Climate>,
    /// The script as it was last read, and within its limits.
    known: Option<[GrassClimate; 2]>,
    problems: Vec<String>,
    warning_log: WarningLog,
}

impl SceneClimate {
    /// `times` are those of the last update and of this one.
    pub fn update(
        &mut self,
        scripts: &[(&GrassClimate, &Node)],
        wind: &Wind,
        times: [f64; 2],
        is_game: bool,
    ) {
        let wind = wind.direction() * wind.intensity();
        let Some(&(script, node)) = scripts.first() else {
            self.wetness = self.wetness.under(0.0, self.wetness.drying, times[0]);
            let usual = GrassClimate::default();
            self.weather = FireWeather {
                forecast: Forecast::default(),
                wind,
                speed: *usual.fire_speed,
                reach: *usual.fire_reach,
            };
            return self.present = None;
        };
        self.known.take_if(|[read, _]| read != script);
        let [_, own] = self.known.get_or_insert_with(|| {
            self.problems.clear();
            [script.clone(), within_limits(script, "", &mut self.problems)]
        });
        let ignored = scripts[1..].iter().map(|(_, other)| {
            format!("a scene has one climate, so that of \"{}\" is ignored.", other.name())
        });
        self.warning_log.publish(
            "Grass climate",
            node.name(),
            self.problems.iter().cloned().chain(ignored).collect(),
        );

        let (rain, drying) = (*own.rain, own.drying_time.recip());
        let wetness = if is_game {
            self.wetness = self.wetness.under(rain, drying, times[0]);
            self.wetness
        } else {
            Wetness { rain, drying, ..Default::default() }
        };
        let start = Climate {
            year: own.has_seasons.then_some(*own.year),
            origin: finite_or_zero(node.global_position()),
            planet_radius: *own.planet_radius,
            year_stretch: *own.altitude_delay / 100.0 / SPRING,
            snow: *own.snow,
            snow_line: *own.snow_line,
            wetness: 0.0,
        };
        let years_per_second = if is_game && *own.year_length > 0.0 {
            f64::from(own.year_length.max(1e-3)).recip()
        } else {
            0.0
        };
        let forecast = Forecast { start, years_per_second, wetness };
        self.weather =
            FireWeather { forecast, wind, speed: *own.fire_speed, reach: *own.fire_reach };
        self.present = Some(forecast.at(times[1]));
    }

    /// For a clock that has been set outside an update. Rain from after that time has not fallen yet.
    pub fn set_time(&mut self, now: f64) -> Climate {
        if now < self.wetness.since {
            (self.wetness.start, self.wetness.since) = (0.0, now);
        }
        if self.present.is_some() {
            let Wetness { rain, drying, .. } = self.weather.forecast.wetness;
            self.weather.forecast.wetness = self.wetness.under(rain, drying, now);
            self.present = Some(self.weather.forecast.at(now));
        }
        self.present.unwrap_or_default()
    }
}

impl GrassScene {
    fn climate(&self) -> Climate {
        self.runtime().surroundings.climate.present.unwrap_or_default()
    }

    /// The time of year on the low ground, from 0 to 1; `None` in a scene that has no seasons.
    pub fn year(&self) -> Option<f32> {
        self.climate().year
    }

    /// How much snow lies on open ground at the height of a point, from 0 to 1.
    pub fn snow_at(&self, point: Vec3) -> f32 {
        self.climate().snow_at(finite_or_zero(point))
    }

    /// How wet the plants are, from 0 to 1.
    pub fn wetness(&self) -> f32 {
        self.climate().wetness
    }
}
