//! How tall and thick one field stands now. It is worked out from settings, paint and marks, and
//! not from blades, so that no camera or quality changes an answer.

use super::{crowd::Crowd, field::LiveField};
use crate::{
    math::{distance_to_segment, lerp, Area, Vec2, Vec3},
    motion::{raggedness, Push, Regrowth, Spring, FLAT_RADIANS},
    surface::Patch,
    GrassSample, MinMax, PlantShape,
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

/// The plants at one point, undisturbed.
pub(super) struct Sward {
    pub ground: f32,
    normal: Vec3,
    pub cover: f32,
    pub heights: MinMax,
}

/// The actors that disturb a query, in field space.
struct Disturbers<'a> {
    crowd: &'a Crowd,
    pushes: Vec<Push>,
    /// The signatures of those whose trails are left out.
    ignored: Vec<u16>,
}

impl LiveField {
    /// `None` where nothing grows.
    pub fn sward(&self, patch: &Patch, at: Vec2) -> Option<Sward> {
        let field = &self.settings;
        let site = self
            .square()
            .contains(at)
            .then(|| self.planting.site(&field.paint, patch, at, 1e-3))??;
        let factor = field.paint.height(at) * site.vigour();
        let heights = MinMax::new(field.height.min * factor, field.height.max * factor);
        (*field.count > 0).then_some(Sward {
            ground: site.spot.height,
            normal: site.spot.normal,
            cover: site.cover,
            heights,
        })
    }

    /// `point` is in world space.
    pub fn sample(&self, point: Vec3, crowd: &Crowd, spares_target: bool) -> Option<GrassSample> {
        let point = self.to_field(point);
        let at = point.xz();
        let sward = self.sward(&self.ground.near(Area::spanning(at, at)), at)?;
        let floor = SAME_FLOOR.min..=SAME_FLOOR.max.max(sward.heights.max);
        floor.contains(&(point.y - sward.ground)).then(|| {
            self.disturbed(&sward, at, &self.disturbers(crowd, point, point, spares_target))
        })
    }

    /// How many plants' worth of width a line in world space passes through.
    pub fn optical_depth(&self, from: Vec3, to: Vec3, crowd: &Crowd) -> f32 {
        let (from, to) = (self.to_field(from), self.to_field(to));
        let Some([enter, leave]) = self.square().span_of_segment(from.xz(), to.xz()) else {
            return 0.0;
        };
        let disturbers = self.disturbers(crowd, from, to, true);
        let (from, to) = (from.lerp(&to, enter), from.lerp(&to, leave));
        let patch = self.ground.near(Area::spanning(from.xz(), to.xz()));
        let steps = ((to - from).norm() / SIGHT_STEP).ceil().clamp(1.0, MOST_SIGHT_STEPS);
        // Plants stand upright, so little of them is in the way of a look from above.
        let stride = (to - from).xz().norm().max(0.3 * (to - from).norm()) / steps;

        let thickness_at = |point: Vec3| {
            let sward = self.sward(&patch, point.xz())?;
            let above = point.y - sward.ground;
            let now = (0.0..sward.heights.max)
                .contains(&above)
                .then(|| self.disturbed(&sward, point.xz(), &disturbers))?;
            let scale = now.height / sward.heights.at(0.5);
            let (shortest, tallest) = (sward.heights.min * scale, sward.heights.max * scale);
            let taller = ((tallest - above) / (tallest - shortest).max(1e-3)).clamp(0.0, 1.0);
            Some(now.density * taller * self.solid_width(&sward))
        };
        let points = (0..steps as u32).map(|step| from.lerp(&to, (step as f32 + 0.5) / steps));
        points.filter_map(thickness_at).sum::<f32>() * stride
    }

    /// How much of a view one plant blocks, in metres, over all of its headings.
    fn solid_width(&self, sward: &Sward) -> f32 {
        let width = self.settings.width.at(0.5);
        match *self.settings.shape {
            PlantShape::Curved => width * FRAC_2_PI * 0.75,
            PlantShape::Triangle => width * FRAC_2_PI * 0.5,
            PlantShape::Cards => width * 0.4,
            PlantShape::Mesh => sward.heights.at(0.5) * 0.3,
        }
    }

    fn disturbers<'a>(
        &self,
        crowd: &'a Crowd,
        from: Vec3,
        to: Vec3,
        spares_target: bool,
    ) -> Disturbers<'a> {
        let mut disturbers = Disturbers { crowd, pushes: Vec::new(), ignored: Vec::new() };
        for reach in self.reaches.iter().filter(|reach| {
            distance_to_segment(reach.centre.xz(), from.xz(), to.xz())
                < reach.radius + TARGET_MARGIN
        }) {
            let push = crowd.pushes[reach.actor].moved(&self.to_world.inverse());
            if spares_target && (push.centre - to).xz().norm() < push.reach() + TARGET_MARGIN {
                disturbers.ignored.push(crowd.steps[reach.actor].signature());
            } else {
                disturbers.pushes.push(push);
            }
        }
        disturbers
    }

    fn disturbed(&self, sward: &Sward, at: Vec2, disturbers: &Disturbers) -> GrassSample {
        let (field, now) = (&self.settings, self.cuts.now);
        let growth = Regrowth::new(&field.cutting).growth(self.cuts.stamps.at(at, now));
        let whole = sward.heights.at(0.5);
        let height = lerp(whole.min(*field.cutting.stubble), whole, growth);

        let trail = self
            .trails
            .at(at, now)
            .filter(|(trodden, _)| !disturbers.ignored.contains(&trodden.by));
        let trodden =
            trail.map_or(0.0, |(trodden, time)| trodden.amount(time, &Spring::new(&field.trails)));
        let root = Vec3::new(at.x, sward.ground, at.y);
        let push = |actor: &Push| {
            let ragged = raggedness(self.to_world.transform_point(&root.into()).coords.xz());
            actor.on_plant(root, sward.normal, ragged, &disturbers.crowd.falloffs[actor.falloff])
        };
        let aim = Vec3::y() * height
            + disturbers.pushes.iter().map(push).sum::<Vec3>() * *field.response.push;
        let trampled = trodden.max(aim.xz().norm().atan2(aim.y) / FLAT_RADIANS).min(1.0);
        GrassSample {
            height: height * (trampled * FLAT_RADIANS).cos(),
            density: field.density() as f32 * sward.cover,
            trampled,
            cut: 1.0 - growth,
        }
    }
}
