//! How tall and thick a field stands now. For blades it is worked out from settings, paint, trails and
//! cuts, and for bushes from the plants themselves. No camera or quality changes an answer.

use super::{
    burning::crown_burn_age,
    plants::Plants,
    population::{Canopy, Population},
    site::Site,
};
use crate::{
    interaction::{Actors, NearbyActor},
    scatter::SamplePoint,
    settings::{FieldId, MinMax, Species, SpeciesId},
};
use fyrox_grass_core::{
    actor::Push,
    fire::SCORCH_SECONDS,
    layers::FLAT_RADIANS,
    math::{distance_to_segment, lerp, tangent_part, Vec2, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};
use std::f32::consts::PI;

/// A point belongs to a field from this many metres under its ground to this many above, or to
/// its plants' tips.
const SAME_FLOOR: MinMax = MinMax::new(-0.5, 2.0);

/// An actor this near to the end of a sight line, beyond its own reach, is the one being looked at.
const TARGET_MARGIN: f32 = 0.3;

/// The grass at one place and moment, from [`GrassScene::sample`](crate::GrassScene::sample).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GrassSample {
    /// How tall the average plant stands, in metres, after cutting and trampling.
    pub height: f32,
    /// Plants on a square metre, stubble included.
    pub density: f32,
    /// How far trails and actors lay plants over, from 0 to 1 (flat).
    pub trampled: f32,
    /// From 0 (whole) to 1 (stubble).
    pub cut: f32,
}

impl GrassSample {
    /// Adds the densities, and averages the rest over the plants.
    pub(crate) fn add(&mut self, other: Self) {
        self.density += other.density;
        let share = other.density / self.density;
        self.height += (other.height - self.height) * share;
        self.trampled += (other.trampled - self.trampled) * share;
        self.cut += (other.cut - self.cut) * share;
    }
}

/// One species at one place and moment, from
/// [`GrassScene::sample_species`](crate::GrassScene::sample_species).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpeciesSample {
    /// The field that it grows in.
    pub field: FieldId,
    /// The species.
    pub species: SpeciesId,
    /// Its name. The first species has none.
    pub name: String,
    /// How it stands.
    pub sample: GrassSample,
}

/// The actors that affect a query, in field space.
#[derive(Default)]
pub(super) struct QueryActors {
    pushes: Vec<Push>,
    /// Signatures of the actors whose trails are ignored.
    ignored: Vec<u16>,
}

impl QueryActors {
    pub fn has_pushes(&self) -> bool {
        !self.pushes.is_empty()
    }
}

pub(crate) struct Queries<'a> {
    pub(super) id: FieldId,
    pub(super) site: &'a Site,
    pub(super) populations: &'a [Population],
    pub(super) actors: &'a Actors,
}

impl Queries<'_> {
    /// A sample for each bush of a species whose crown is over a point of its site. Its density is one plant
    /// on the ground under that crown.
    pub(super) fn sample_bushes(
        &self,
        plants: Plants,
        point: Vec3,
        spares_target: bool,
        mut visit: impl FnMut(GrassSample),
    ) {
        plants.visit_crowns(point, 0.0, |plant, rise| {
            if !(SAME_FLOOR.min..=SAME_FLOOR.max.max(plant.height)).contains(&rise) {
                return;
            }
            let canopy = Canopy {
                ground: plant.root.y,
                normal: plants.stem_of(plant),
                cover: 1.0,
                heights: MinMax::new(plant.height, plant.height),
                flattened: Vec2::from(plant.lean.map(f32::from)).norm() / 127.0,
            };
            let near = self.query_actors(plant.root, point, spares_target);
            let burn = crown_burn_age(&self.site.cuts, plant.root.xz(), plants.crown_radius(plant));
            let burn = if plants.population.species.can_burn() {
                burn - SCORCH_SECONDS
            } else {
                f32::INFINITY
            };
            let cut = self.site.cuts.age_of(plants.id_of(plant)).min(burn);
            let sample = self.disturbed_by(cut, plants.population, &canopy, plant.root.xz(), &near);
            visit(GrassSample {
                density: (PI * plants.crown_radius(plant).powi(2)).recip(),
                ..sample
            });
        });
    }

    /// Visits each species of blades that grows at a point of its site.
    pub fn sample(
        &self,
        point: Vec3,
        spares_target: bool,
        mut visit: impl FnMut(FieldId, &Species, GrassSample),
    ) {
        let region = self.site.ground.near(Rect::at(point.xz()));
        let (spot, mut query_actors) = (SamplePoint::new(&region, point.xz()), None);
        for population in self.populations.iter().filter(|it| !it.species.is_model()) {
            let Some(canopy) = population.canopy(self.site, &spot) else { continue };
            let floor = SAME_FLOOR.min..=SAME_FLOOR.max.max(canopy.heights.max);
            if floor.contains(&(point.y - canopy.ground)) {
                let near = query_actors
                    .get_or_insert_with(|| self.query_actors(point, point, spares_target));
                let sample = self.disturbed(population, &canopy, spot.at, near);
                if sample.density > 0.0 {
                    visit(self.id, &population.species, sample);
                }
            }
        }
    }

    pub(super) fn query_actors(&self, from: Vec3, to: Vec3, spares_target: bool) -> QueryActors {
        let mut query_actors = QueryActors::default();
        let sort = |NearbyActor { push, reach, actor, .. }: &NearbyActor| {
            if distance_to_segment(push.centre.xz(), from.xz(), to.xz()) >= reach + TARGET_MARGIN {
                return;
            }
            if spares_target && (push.centre - to).xz().norm() < reach + TARGET_MARGIN {
                query_actors.ignored.push(self.actors.steps[*actor].signature());
            } else {
                query_actors.pushes.push(push.clone());
            }
        };
        self.site.actors.visit(Rect::spanning(from.xz(), to.xz()).padded(TARGET_MARGIN), sort);
        query_actors
    }

    pub(super) fn disturbed(
        &self,
        population: &Population,
        canopy: &Canopy,
        at: Vec2,
        query_actors: &QueryActors,
    ) -> GrassSample {
        let (site, age) = (self.site, self.site.cuts.age_at(population.id, at));
        let mut sample = self.disturbed_by(age, population, canopy, at, query_actors);
        if site.climate.year.is_some() || site.climate.snow > 0.0 {
            let point = site.in_world(Vec3::new(at.x, canopy.ground, at.y));
            let year = site.climate.year_at(point, 0.5);
            sample.height =
                population.year.height(sample.height, year, site.climate.snow_at(point));
            sample.density *= population.year.blooming(year);
        }
        sample
    }

    fn disturbed_by(
        &self,
        cut_age: f32,
        population: &Population,
        canopy: &Canopy,
        at: Vec2,
        query_actors: &QueryActors,
    ) -> GrassSample {
        let (site, species) = (self.site, &population.species);
        let growth = population.growth(canopy, cut_age);
        let whole = canopy.heights.at(0.5);
        let height = lerp(whole.min(*species.cutting.stubble), whole, growth);

        let trail = site.trails.at(at, site.now());
        let trail = trail.filter(|(trodden, _)| !query_actors.ignored.contains(&trodden.by));
        let trodden = trail.map_or(0.0, |(trodden, time)| trodden.amount(time, &population.spring))
            * population.trail_depth(site);
        let root = Vec3::new(at.x, canopy.ground, at.y);
        let push = |actor: &Push| {
            actor.on_plant(root, canopy.normal, &self.actors.falloffs[actor.falloff])
        };
        let up = if site.orientation.is_some() { canopy.normal } else { Vec3::y() };
        let aim = up * height
            + query_actors
                .pushes
                .iter()
                .filter(|it| (it.centre - root).norm() < it.reach())
                .map(push)
                .sum::<Vec3>()
                * *species.response.push;
        let (aside, rise) =
            (if aim == up * height { 0.0 } else { tangent_part(aim, up).norm() }, aim.dot(&up));
        let pushed = if aside == 0.0 && rise >= 0.0 { 0.0 } else { aside.atan2(rise) };
        let trampled = trodden.max(canopy.flattened).max(pushed / FLAT_RADIANS).min(1.0);
        GrassSample {
            height: height * (trampled * FLAT_RADIANS).cos(),
            density: population.density as f32 * canopy.cover,
            trampled,
            cut: 1.0 - growth,
        }
    }
}
