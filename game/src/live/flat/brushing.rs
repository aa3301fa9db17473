//! What actors and cuts do to one bed of 2D plants. Z plays no part.

use super::bed::Bed;
use crate::{
    live::{
        crowd::{Crowd, Step},
        outcome::{Outcome, Whereabouts},
    },
    math::{lerp, share_a_layer, Area, Plane, Vec2, Vec3},
    motion::{CutAt, Passing, Push, Regrowth, SwayStep},
    scatter::Sprig,
    surface::Colliders,
    Cut, GrassEvent,
};

/// A cut is looked for at points this many metres apart up a plant: less than its thinnest blade.
const CUT_SPACING: f32 = 0.06;

/// An actor's box in a bed's plane, and where its centre has come from.
struct Mover {
    from: Vec2,
    to: Vec2,
    half_size: Vec2,
}

impl Mover {
    fn new(push: &Push, step: &Step, plane: &Plane, was_at: &Plane) -> Self {
        let to = plane.local(push.centre.xy());
        let from = step.from.map(|(centre, _)| was_at.local(centre.xy()));
        let axis = push.half_axis.xy();
        Self {
            from: from.filter(|from| (from - to).norm() <= step.longest).unwrap_or(to),
            to,
            half_size: Vec2::new(axis.dot(&plane.right()), axis.dot(&plane.up))
                .abs()
                .add_scalar(push.radius),
        }
    }

    /// Where it was and is across a plant, if it has been in that plant's area.
    fn across(&self, sprig: &Sprig) -> Option<[f32; 2]> {
        let above = self.to.y - sprig.root.y;
        let width = sprig.size.x / 2.0 + self.half_size.x;
        let [from, to] = [self.from, self.to].map(|at| (at.x - sprig.root.x) / width);
        let is_level = above + self.half_size.y > 0.0 && above - self.half_size.y < sprig.size.y;
        (is_level && from.min(to) < 1.0 && from.max(to) > -1.0).then_some([from, to])
    }
}

impl Bed {
    /// `was_at` is where the bed stood `dt` seconds ago.
    pub fn follow_actors(
        &mut self,
        crowd: &Crowd,
        was_at: &Plane,
        colliders: &Colliders,
        dt: f32,
        outcome: &mut Outcome,
    ) {
        let (mut were_inside, field) = (std::mem::take(&mut self.inside), self.node.into());
        for (push, step) in crowd.pushes.iter().zip(&crowd.steps) {
            if !share_a_layer(push.layers, *self.settings.layers) {
                continue;
            }
            let mover = Mover::new(push, step, &self.plane, was_at);
            let is_among = self.brush(&mover, step, colliders, dt);
            if !outcome.is_game() {
                continue;
            }
            let whereabouts = Whereabouts { position: push.centre, parent: step.parent };
            let mut tell = |event| outcome.tell(event, step.id, field, whereabouts);
            if is_among {
                self.inside.insert(step.id, whereabouts);
                if were_inside.remove(&step.id).is_none() {
                    tell(GrassEvent::Entered);
                }
                step.landing.iter().for_each(|landing| tell(GrassEvent::Landed(landing.speed)));
            }
            if step.cuts {
                let earlier = step.from.unwrap_or((push.centre, push.half_axis));
                let sweeps = Cut::sweeps(earlier, (push.centre, push.half_axis), push.radius);
                let fallen: u64 = sweeps.map(|sweep| self.cut(&sweep, colliders)).sum();
                if fallen > 0 {
                    tell(GrassEvent::Cut(fallen));
                }
            }
        }
        outcome.tell_left(field, were_inside);
    }

    /// Returns whether the actor is among standing plants.
    fn brush(&mut self, mover: &Mover, step: &Step, colliders: &Colliders, dt: f32) -> bool {
        let area = Area::spanning(mover.from, mover.to).padded(mover.half_size.max());
        let actor = u64::from(step.id.0.index()) << 32 | step.id.1 as u64;
        let fall = if dt > 0.0 { (mover.from.y - mover.to.y) / dt } else { 0.0 };
        let regrowth = Regrowth::new(&self.settings.cutting);
        let (mut sway_step, mut is_among) = (None, false);
        for index in self.tend(area, colliders) {
            let Some(patch) = self.patches.get_mut(&index) else { continue };
            for (sprig, sway) in &mut patch.plants {
                let Some([from, to]) = mover.across(sprig) else { continue };
                let sway_step =
                    sway_step.get_or_insert_with(|| SwayStep::new(&self.settings.spring, dt));
                sway.touch(Passing { actor, from, to, fall }, sway_step);
                patch.is_touched = true;
                let cut = self.cuts.stamps.at(sprig.mark(), self.cuts.now);
                is_among |= regrowth.is_standing(cut);
            }
        }
        is_among
    }

    /// `cut` is in world space, and within its limits. Returns how many plants fell.
    pub fn cut(&mut self, cut: &Cut, colliders: &Colliders) -> u64 {
        if !share_a_layer(cut.layers, *self.settings.layers) {
            return 0;
        }
        // A cut works on a ground plan, so the plane is laid down as one.
        let laid = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
        let cut = cut.mapped(|point| laid(self.plane.local(point.xy())));
        let (regrowth, stubble) =
            (Regrowth::new(&self.settings.cutting), *self.settings.cutting.stubble);
        let area = cut.area();
        let near = self.tend(area, colliders);
        let falls = |sprig: &&Sprig| {
            let (low, high) =
                (sprig.root.y.max(area.min.y), (sprig.root.y + sprig.size.y).min(area.max.y));
            let steps = ((high - low) / CUT_SPACING).ceil().max(1.0);
            let point = |step| Vec2::new(sprig.root.x, lerp(low, high, step as f32 / steps));
            sprig.size.y > stubble
                && (area.min.x..=area.max.x).contains(&sprig.root.x)
                && low <= high
                && (0..=steps as u32).any(|step| cut.covers(point(step)))
                && regrowth.is_standing(self.cuts.stamps.at(sprig.mark(), self.cuts.now))
        };
        let plants = near.filter_map(|index| self.patches.get(&index)).flat_map(|p| &p.plants);
        let marks: Vec<_> = plants.map(|(sprig, _)| sprig).filter(falls).map(Sprig::mark).collect();
        for mark in &marks {
            self.cuts.stamps.stamp(Area::spanning(*mark, *mark), self.cuts.now, |texel, _, now| {
                *texel = CutAt(now);
                true
            });
        }
        marks.len() as u64
    }
}
