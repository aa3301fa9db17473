//! How tall and thick a field stands now. It is worked out from settings, paint, trails and cuts, and
//! not from plants, so that no camera or quality changes an answer.

use super::{
    population::{Canopy, Population},
    site::Site,
    spot::Spot,
};
use crate::{
    interaction::{raggedness, ActorBounds, Actors, Push},
    math::{distance_to_segment, lerp, Area, Vec2, Vec3},
    settings::{FieldId, MinMax, PlantShape, Species, SpeciesId},
    state::FLAT_RADIANS,
};
use std::f32::consts::FRAC_2_PI;

/// A point belongs to a field from this many metres under its ground to this many above, or to
/// its plants' tips.
const SAME_FLOOR: MinMax = MinMax::new(-0.5, 2.0);

/// An actor this near to the end of a sight line, beyond its own reach, is the one being looked at.
const TARGET_MARGIN: f32 = 0.3;

/// A sight line is sampled this many metres apart, or this many times if that is fewer.
const SIGHT_STEP: f32 = 0.125;
const MOST_SIGHT_STEPS: f32 = 8192.0;

/// In metres. It is more than crosses any field.
const LONGEST_SIGHT: f64 = 1e5;

/// A line without what lies too far from its end that is nearer the origin. `None` if an end is not
/// a place.
fn shortened(from: Vec3, to: Vec3) -> Option<[Vec3; 2]> {
    let [a, b] = [from, to].map(|end| end.cast::<f64>());
    let step = (b - a).cap_magnitude(LONGEST_SIGHT).cast::<f32>();
    let ends = match ((b - a).norm() <= LONGEST_SIGHT, a.norm() < b.norm()) {
        (true, _) => [from, to],
        (false, true) => [from, from + step],
        (false, false) => [to - step, to],
    };
    (ends[0].norm() + ends[1].norm()).is_finite().then_some(ends)
}

/// The grass at one place and moment, from [`GrassScene::sample`](crate::GrassScene::sample).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

/// One species at one place and moment, from
/// [`GrassScene::sample_species`](crate::GrassScene::sample_species).
#[derive(Clone, Debug, PartialEq)]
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

/// The actors that disturb a query, in field space.
#[derive(Default)]
struct Disturbers {
    pushes: Vec<Push>,
    /// The signatures of those whose trails are left out.
    ignored: Vec<u16>,
}

pub(crate) struct Queries<'a> {
    pub(super) id: FieldId,
    pub(super) site: &'a Site,
    pub(super) populations: &'a [Population],
    pub(super) actors: &'a Actors,
}

impl Queries<'_> {
    /// Visits each species that grows at a point in world space.
    pub fn sample(
        &self,
        point: Vec3,
        spares_target: bool,
        mut visit: impl FnMut(FieldId, &Species, GrassSample),
    ) {
        let point = self.site.to_field(point);
        let region = self.site.ground.near(Area::spanning(point.xz(), point.xz()));
        let (spot, mut disturbers) = (Spot::new(&region, point.xz()), None);
        for population in self.populations {
            let Some(canopy) = population.canopy(self.site, &spot) else { continue };
            let floor = SAME_FLOOR.min..=SAME_FLOOR.max.max(canopy.heights.max);
            if floor.contains(&(point.y - canopy.ground)) {
                let near =
                    disturbers.get_or_insert_with(|| self.disturbers(point, point, spares_target));
                visit(
                    self.id,
                    &population.species,
                    self.disturbed(population, &canopy, spot.at, near),
                );
            }
        }
    }

    /// How many plants' worth of width a line in world space passes through.
    pub fn optical_depth(&self, from: Vec3, to: Vec3) -> f32 {
        let site = self.site;
        let Some([from, to]) = shortened(from, to) else { return 0.0 };
        let (from, to) = (site.to_field(from), site.to_field(to));
        let Some([enter, leave]) = site.square().span_of_segment(from.xz(), to.xz()) else {
            return 0.0;
        };
        let disturbers = self.disturbers(from, to, true);
        let (from, to) = (from.lerp(&to, enter), from.lerp(&to, leave));
        let region = site.ground.near(Area::spanning(from.xz(), to.xz()));
        let steps = ((to - from).norm() / SIGHT_STEP).ceil().clamp(1.0, MOST_SIGHT_STEPS);
        // Plants stand upright, so little of them is in the way of a look from above.
        let stride = (to - from).xz().norm().max(0.3 * (to - from).norm()) / steps;

        let thickness = |population: &Population, spot: &Spot, height: f32| {
            let above = height - spot.ground()?.height;
            let tallest = population.species.height.max * population.maps(site).greatest_height();
            let canopy =
                (0.0..tallest).contains(&above).then(|| population.canopy(site, spot))??;
            let now = (above < canopy.heights.max)
                .then(|| self.disturbed(population, &canopy, spot.at, &disturbers))?;
            let scale = now.height / canopy.heights.at(0.5);
            let (shortest, tallest) = (canopy.heights.min * scale, canopy.heights.max * scale);
            let taller = ((tallest - above) / (tallest - shortest).max(1e-3)).clamp(0.0, 1.0);
            Some(now.density * taller * solid_width(&population.species, &canopy))
        };
        let thickness_at = |point: Vec3| {
            let spot = Spot::new(&region, point.xz());
            self.populations.iter().filter_map(|it| thickness(it, &spot, point.y)).sum::<f32>()
        };
        let points = (0..steps as u32).map(|step| from.lerp(&to, (step as f32 + 0.5) / steps));
        points.map(thickness_at).sum::<f32>() * stride
    }

    fn disturbers(&self, from: Vec3, to: Vec3, spares_target: bool) -> Disturbers {
        let mut disturbers = Disturbers::default();
        let is_near = |bounds: &&ActorBounds| {
            let distance = distance_to_segment(bounds.centre.xz(), from.xz(), to.xz());
            distance < bounds.radius + TARGET_MARGIN
        };
        for bounds in self.site.actors.bounds.iter().filter(is_near) {
            let push = self.actors.pushes[bounds.actor].moved(&self.site.to_world.inverse());
            if spares_target && (push.centre - to).xz().norm() < push.reach() + TARGET_MARGIN {
                disturbers.ignored.push(self.actors.steps[bounds.actor].signature());
            } else {
                disturbers.pushes.push(push);
            }
        }
        disturbers
    }

    fn disturbed(
        &self,
        population: &Population,
        canopy: &Canopy,
        at: Vec2,
        disturbers: &Disturbers,
    ) -> GrassSample {
        let (site, species) = (self.site, &population.species);
        let growth = population.growth(canopy, site.cuts.tiles.at(at, site.now()));
        let whole = canopy.heights.at(0.5);
        let height = lerp(whole.min(*species.cutting.stubble), whole, growth);

        let trail = site.trails.at(at, site.now());
        let trail = trail.filter(|(trodden, _)| !disturbers.ignored.contains(&trodden.by));
        let trodden = trail.map_or(0.0, |(trodden, time)| trodden.amount(time, &population.spring))
            * population.trail_depth(site);
        let root = Vec3::new(at.x, canopy.ground, at.y);
        let push = |actor: &Push| {
            let ragged = raggedness(at);
            actor.on_plant(root, canopy.normal, ragged, &self.actors.falloffs[actor.falloff])
        };
        let aim = Vec3::y() * height
            + disturbers.pushes.iter().map(push).sum::<Vec3>() * *species.response.push;
        let trampled = trodden.max(aim.xz().norm().atan2(aim.y) / FLAT_RADIANS).min(1.0);
        GrassSample {
            height: height * (trampled * FLAT_RADIANS).cos(),
            density: population.density as f32 * canopy.cover,
            trampled,
            cut: 1.0 - growth,
        }
    }
}

/// How much of a view one plant blocks, in metres, over all of its headings.
fn solid_width(species: &Species, canopy: &Canopy) -> f32 {
    let width = species.width.at(0.5);
    match *species.shape {
        PlantShape::Curved => width * FRAC_2_PI * 0.75,
        PlantShape::Triangle => width * FRAC_2_PI * 0.5,
        PlantShape::Cards => width * 0.4,
        PlantShape::Mesh => canopy.heights.at(0.5) * 0.3,
    }
}
