//! How much of a line of sight plants block.

use super::{population::Population, queries::Queries, spot::Spot, Field};
use crate::{
    ground::{GroundPoint, GroundRegion},
    math::{Area, Vec3},
    settings::{PlantShape, Species},
};
use std::f32::consts::FRAC_2_PI;

/// A line is cut into steps of this many metres, or into this many if that is fewer.
const STEP: f32 = 0.125;
const MOST_STEPS: f32 = 8192.0;

/// One sample stands for up to this many steps, where all that they can hide is under this share of
/// the view: in sparse plants, or behind thick ones.
const LONGEST_RUN: f32 = 12.0;
const TOLERANCE: f32 = 0.02;

/// Behind this many plants' worth of width, under a ten-thousandth of the view is left.
const OPAQUE: f32 = 9.3;

/// Over terrain, the line skips ahead as if the ground might get this much steeper within so many steps.
const STEEPENING: f32 = 0.5;
const LONGEST_SKIP: f32 = 24.0;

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

/// What is known of one step of a line over a floor.
#[derive(Clone, Copy)]
enum Step {
    Unknown,
    /// No plant reaches it, nor any other before this one.
    Clear {
        until: u16,
    },
    /// How high it is over the floor, and which of the line's grounds is under it.
    Low {
        above: f32,
        ground: Option<u16>,
    },
}

/// A line in world space, on its way through one field after another.
pub(crate) struct SightLine<'a> {
    ends: Option<[Vec3; 2]>,
    /// No plant of any field stands taller, in metres.
    tallest: f32,
    /// How many plants' worth of width it has passed through.
    depth: f32,
    /// The floor and the span of the last field. The next often has the same.
    floor: Option<(u64, f32)>,
    steps: Vec<Step>,
    grounds: Vec<Option<GroundPoint<'a>>>,
}

impl<'a> SightLine<'a> {
    pub fn new(from: Vec3, to: Vec3, tallest: f32) -> Self {
        Self {
            ends: shortened(from, to),
            tallest,
            depth: 0.0,
            floor: None,
            steps: Vec::new(),
            grounds: Vec::new(),
        }
    }

    /// From 0 to 1.
    pub fn blocked(&self) -> f32 {
        1.0 - (-self.depth).exp()
    }

    pub fn pass_models(&mut self, field: &Field) {
        self.depth += self.ends.map_or(0.0, |[eye, target]| field.depth_along(eye, target));
    }

    pub fn pass_through(&mut self, field: &Queries<'a>) {
        let (site, Some(ends)) = (field.site, self.ends.filter(|_| self.depth < OPAQUE)) else {
            return;
        };
        let [eye, target] = ends.map(|end| site.to_field(end));
        let Some([enter, leave]) = site.square().span_of_segment(eye.xz(), target.xz()) else {
            return;
        };
        let (from, to) = (eye.lerp(&target, enter), eye.lerp(&target, leave));
        let steps = ((to - from).norm() / STEP).ceil().clamp(1.0, MOST_STEPS);
        let (step, steps) = ((to - from) / steps, steps as usize);
        let floor = Some((site.ground.floor_signature(), site.settings.span));
        if std::mem::replace(&mut self.floor, floor) != floor {
            self.steps.clear();
            self.steps.resize(steps, Step::Unknown);
            self.grounds.clear();
        }
        let Some(mut next) = self.first_open(0) else { return };
        // Plants stand upright, so little of them is in the way of a look from above.
        let stride = step.xz().norm().max(0.3 * step.norm());
        // Model plants are met one by one.
        let tallest_of =
            |it: &Population| if it.species.is_model() { 0.0 } else { it.tallest(site) };
        let tallest = field.populations.iter().map(tallest_of).fold(0.0, f32::max);
        let thickest =
            |it: &Population| it.density as f32 * solid_width(&it.species, tallest_of(it));
        let most_a_step = field.populations.iter().map(thickest).sum::<f32>() * stride;
        if tallest == 0.0 {
            return;
        }
        let (region, mut disturbers) = (site.ground.near(Area::spanning(from.xz(), to.xz())), None);

        let is_smooth = region.is_smooth();
        let run_at = |depth: f32| {
            (TOLERANCE * depth.exp() / most_a_step).clamp(1.0, LONGEST_RUN).max(1.0) as usize
        };
        let mut run = run_at(self.depth);
        while let Some(first) = self.first_open(next).filter(|_| self.depth < OPAQUE) {
            let taken = run.min(self.steps.len() - first);
            let middle = first + taken / 2;
            next = first + taken;
            let point = from + step * (middle as f32 + 0.5);
            if matches!(self.steps[middle], Step::Unknown) {
                match is_smooth {
                    true => self.measure_smooth(middle, point, step, &region),
                    false => self.measure(middle, point, &region),
                }
            }
            let Step::Low { above, ground } = self.steps[middle] else { continue };
            if !(0.0..tallest).contains(&above) {
                continue;
            }
            let spot = match ground {
                Some(known) => Spot::on(&region, point.xz(), self.grounds[usize::from(known)]),
                None => Spot::new(&region, point.xz()),
            };
            let mut thickness = |population: &Population| {
                let canopy =
                    (above < tallest_of(population)).then(|| population.canopy(site, &spot))??;
                let canopy = Some(canopy).filter(|it| above < it.heights.max)?;
                let near = disturbers.get_or_insert_with(|| field.disturbers(eye, target, true));
                let (now, whole) =
                    (field.disturbed(population, &canopy, spot.at, near), canopy.heights.at(0.5));
                let [shortest, tallest] =
                    [canopy.heights.min, canopy.heights.max].map(|it| it * (now.height / whole));
                let taller = ((tallest - above) / (tallest - shortest).max(1e-3)).clamp(0.0, 1.0);
                Some(now.density * taller * solid_width(&population.species, whole))
            };
            self.depth += field.populations.iter().filter_map(&mut thickness).sum::<f32>()
                * stride
                * taken as f32;
            if let (None, Some(found)) = (ground, spot.ground_found()) {
                self.keep_ground(middle, above, *found);
            }
            // Runs only grow.
            if run < LONGEST_RUN as usize {
                run = run_at(self.depth);
            }
        }
    }

    /// The first step from this one on that plants may reach.
    fn first_open(&self, mut index: usize) -> Option<usize> {
        while let Step::Clear { until } = self.steps.get(index)? {
            index = usize::from(*until);
        }
        Some(index)
    }

    fn keep_ground(&mut self, index: usize, above: f32, ground: Option<GroundPoint<'a>>) {
        self.steps[index] = Step::Low { above, ground: Some(self.grounds.len() as u16) };
        self.grounds.push(ground);
    }

    fn rule_out(&mut self, first: usize, count: usize) {
        let until = (first + count).min(self.steps.len());
        self.steps[first..until].fill(Step::Clear { until: until as u16 });
    }

    /// Finds the height of one step.
    fn measure(&mut self, index: usize, point: Vec3, region: &GroundRegion<'a>) {
        match region.point(point.xz()) {
            Some(it) => self.keep_ground(index, (point.y - it.height) / it.slant, Some(it)),
            None => self.rule_out(index, 1),
        }
    }

    /// The same over smooth ground, which also rules out the steps after it that must be clear.
    fn measure_smooth(&mut self, index: usize, point: Vec3, step: Vec3, region: &GroundRegion) {
        let Some((ground, slope)) = region.height_and_slope(point.xz()) else {
            return self.rule_out(index, 1);
        };
        let above = point.y - ground;
        let gap = (above - self.tallest).max(-above);
        if gap <= 0.0 {
            self.steps[index] = Step::Low { above, ground: None };
            return;
        }
        let rise = step.y - slope.dot(&step.xz());
        let closing = (-rise * above.signum()).max(0.0) + STEEPENING * step.xz().norm();
        let clear = (gap / closing).min(LONGEST_SKIP) as usize;
        self.rule_out(index, clear + 1);
    }
}

/// How much of a view one plant of this height blocks, in metres, over all of its headings.
fn solid_width(species: &Species, height: f32) -> f32 {
    let width = species.width.at(0.5);
    match *species.shape {
        PlantShape::Curved => width * FRAC_2_PI * 0.75,
        PlantShape::Triangle => width * FRAC_2_PI * 0.5,
        PlantShape::Cards => width * 0.4,
        PlantShape::Mesh => height * 0.3,
    }
}
