//! Fire over all the ground of a scene. Each facet and each top-down area has a grid of its own, and hands fire
//! to those that it overlaps or meets.

use super::cuts::Cuts;
use crate::{engine::share_a_layer, interaction::Cut};
use fyrox::{fxhash::FxHashSet, scene::collider::BitMask};
use fyrox_grass_core::{
    climate::{Climate, Forecast},
    fire::{Arrival, Burns, Conditions, FireCell, Pace, CELL_SIDE, MIN_LOAD, SMOKE_SECONDS},
    layers::{tick_of, time_of},
    math::{tangent_part, Vec2, Vec3},
    rect::Rect,
};

/// Fire passes to other ground that is within this many metres in height.
const STEP_HEIGHT: f32 = 1.0;

/// A shape or a point may be this far under the ground, in metres; and a point this far over it.
const DEPTH: f32 = 0.5;
const FLAME_HEIGHT: f32 = 2.0;

/// A sheer slope drives a fire as this many breezes do.
const SLOPE_DRIVE: f32 = 3.0;

/// What grows in a cell. See [`Conditions`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Fuel {
    pub load: f32,
    pub dryness: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct FireWeather {
    pub forecast: Forecast,
    /// In world X and Z.
    pub wind: Vec2,
    pub speed: f32,
    /// That of a new fire, in metres.
    pub reach: f32,
}

/// Ground that can burn. It has a space of its own, whose X and Z are its plan.
pub(crate) trait FuelBed {
    fn cuts(&self) -> &Cuts;
    fn cuts_mut(&mut self) -> &mut Cuts;
    fn layers(&self) -> BitMask;
    fn local(&self, point: Vec3) -> Vec3;
    fn in_world(&self, point: Vec3) -> Vec3;
    fn bounds(&self) -> Rect;
    /// Upper bound on the height of its blades, in metres.
    fn tallest(&self) -> f32;
    /// The point of the ground and its normal.
    fn ground_at(&self, at: Vec2) -> Option<[Vec3; 2]>;
    /// Toward the sky, and a wind of the world, in its own space.
    fn sky_and_wind(&self, point: Vec3, wind: Vec2) -> [Vec3; 2];
    fn fuel_at(&mut self, ground: Vec3, time: f64, climate: &Climate) -> Fuel;
}

/// A cell, and those up to `ring` from it.
fn cells_around([x, z]: FireCell, ring: i32) -> impl Iterator<Item = FireCell> {
    (z - ring..=z + ring).flat_map(move |z| (x - ring..=x + ring).map(move |x| [x, z]))
}

impl dyn FuelBed + '_ {
    /// The cells that a shape of the world touches.
    fn cells_in(&self, shape: &Cut) -> Vec<FireCell> {
        let own = shape.widened(0.75 * CELL_SIDE).mapped(|it| self.local(it));
        if !share_a_layer(shape.layers, self.layers()) || !own.rect().overlaps(&self.bounds()) {
            return Vec::new();
        }
        let (rect, height) = (own.rect().intersection(self.bounds()), self.tallest() + DEPTH);
        let [first, last] = [rect.min, rect.max].map(Burns::cell_at);
        let is_touched = |cell: &FireCell| {
            self.ground_at(Burns::centre_of(*cell))
                .is_some_and(|[root, normal]| own.takes(root - normal * DEPTH, normal, height))
        };
        (first[1]..=last[1])
            .flat_map(|z| (first[0]..=last[0]).map(move |x| [x, z]))
            .filter(is_touched)
            .collect()
    }

    pub fn ignite(&mut self, shape: &Cut, reach: f32) {
        let tick = tick_of(self.cuts().now);
        for cell in self.cells_in(shape) {
            self.cuts_mut().burns.send(Arrival { cell, tick, reach });
        }
    }

    /// With no shape, everywhere. Returns how many cells were still burning.
    pub fn extinguish(&mut self, shape: Option<&Cut>) -> usize {
        let cells = shape.filter(|_| !self.cuts().burns.is_empty()).map(|it| self.cells_in(it));
        let is_in = |cell: FireCell| {
            cells.as_ref().is_none_or(|it| {
                it.binary_search_by_key(&[cell[1], cell[0]], |it| [it[1], it[0]]).is_ok()
            })
        };
        let (cuts, mut lit) = (self.cuts_mut(), Vec::new());
        // Fire that has left the shape goes out with it, unless other flames feed it.
        let is_alight = |it| cuts.burns.age_at(Burns::centre_of(it), cuts.now) < SMOKE_SECONDS;
        let is_cancelled = |cell: &FireCell| {
            is_in(*cell)
                || cells_around(*cell, 1).any(is_in)
                    && !cells_around(*cell, 1).any(|it| !is_in(it) && is_alight(it))
        };
        let cancelled: FxHashSet<_> =
            cuts.burns.arrivals().map(|it| it.cell).filter(is_cancelled).collect();
        cuts.burns.cancel(|it| cancelled.contains(&it));
        cuts.burns.visit_lit(
            cuts.now,
            SMOKE_SECONDS,
            |_| 1,
            |cell, _, _| lit.extend(is_in(cell).then_some(cell)),
        );
        let tick = tick_of(cuts.now - f64::from(SMOKE_SECONDS));
        lit.iter().for_each(|it| cuts.burn(*it, tick));
        lit.len()
    }

    /// The seconds since the ground under a point of the world was lit; infinite if it never was, or has grown back.
    pub fn burn_age_at(&self, point: Vec3) -> f32 {
        let (own, cuts) = (self.local(point), self.cuts());
        let age = cuts.burns.age_at(own.xz(), cuts.now);
        let is_near = || {
            self.ground_at(Burns::centre_of(Burns::cell_at(own.xz())))
                .is_some_and(|it| (-DEPTH..FLAME_HEIGHT).contains(&(own.y - it[0].y)))
        };
        if age < cuts.burn_lifetime() && is_near() {
            age
        } else {
            f32::INFINITY
        }
    }

    /// Takes fire from a cell of other ground, at a point of the world. The way to its own cell goes at `pace`, or
    /// fire would race between grids that are out of step. With none, fire has left a rim, and the cells around catch.
    fn catch(&mut self, point: Vec3, pace: Option<Pace>, from: Arrival) {
        let own = self.local(point);
        if !self.bounds().padded(2.0 * CELL_SIDE).contains(own.xz()) {
            return;
        }
        for cell in cells_around(Burns::cell_at(own.xz()), pace.is_none().into()) {
            let centre = Burns::centre_of(cell);
            if self.ground_at(centre).is_some_and(|it| (it[0].y - own.y).abs() < STEP_HEIGHT) {
                self.cuts_mut().burns.send(match pace {
                    Some(pace) => from.onward(cell, (centre - own.xz()).norm(), pace),
                    None => Arrival { cell, tick: from.tick + 1, reach: from.reach - CELL_SIDE },
                });
            }
        }
    }

    /// Lets fire arrive. Returns where other ground may catch it, and its pace if the cell has been lit.
    fn receive(&mut self, arrival: Arrival, weather: &FireWeather) -> Option<(Vec3, Option<Pace>)> {
        let (at, time) = (Burns::centre_of(arrival.cell), time_of(arrival.tick));
        let Some([root, normal]) = self.ground_at(at) else {
            let mut around = Rect::at(at).padded(1.5 * CELL_SIDE).cell_centres(3);
            let rim = around.find_map(|it| {
                self.ground_at(it).filter(|_| self.cuts().burns.age_at(it, time).is_finite())
            })?[0];
            return Some((self.in_world(Vec3::new(at.x, rim.y, at.y)), None));
        };
        let (climate, point) = (weather.forecast.at(time), self.in_world(root));
        let Fuel { load, dryness } =
            Some(self.fuel_at(root, time, &climate)).filter(|it| it.load >= MIN_LOAD)?;
        let [sky, wind] = self.sky_and_wind(root, weather.wind);
        let drive = tangent_part(wind + sky * SLOPE_DRIVE, normal).xz();
        let damp = climate.wetness.max(2.0 * climate.snow_at(point)).min(1.0);
        let cuts = self.cuts_mut();
        cuts.burn(arrival.cell, arrival.tick);
        let conditions = Conditions { load, dryness, damp, drive, speed: weather.speed };
        Some((point, Some(cuts.burns.spread(arrival, conditions))))
    }
}

/// Runs every fire up to a time, in the order of its arrivals. Returns how many cells it has lit.
pub(crate) fn spread_fire(
    beds: &mut [&mut dyn FuelBed],
    until: f64,
    weather: &FireWeather,
) -> usize {
    let (until, mut lit) = (tick_of(until), 0);
    while let Some((tick, own)) = beds
        .iter()
        .zip(0..)
        .filter_map(|(it, at)| Some((it.cuts().burns.next_tick()?, at)))
        .min()
        .filter(|it| it.0 <= until)
    {
        while let Some(arrival) = beds[own].cuts_mut().burns.pop(tick) {
            let Some((point, pace)) = beds[own].receive(arrival, weather) else { continue };
            lit += usize::from(pace.is_some());
            beds.iter_mut()
                .enumerate()
                .filter(|it| it.0 != own)
                .for_each(|it| it.1.catch(point, pace, arrival));
        }
    }
    lit
}
