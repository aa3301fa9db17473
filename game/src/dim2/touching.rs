//! What actors and cuts do to one node's 2D plants. Z plays no part.

use super::{
    colliders::Colliders,
    foliage::Foliage,
    strip::SpritePlant,
    sway::{Passing, SwayStep},
};
use crate::{
    interaction::{ActorStep, Actors, Cut, Events, Push},
    math::{lerp, share_a_layer, Area, Plane, Vec2, Vec3},
    settings::SpeciesId,
    state::CutTexel,
};

/// A cut is looked for at points this many metres apart up a plant: less than its thinnest blade.
const CUT_SPACING: f32 = 0.06;

/// An actor's box in the foliage's plane, and where its centre has come from.
struct Mover {
    from: Vec2,
    to: Vec2,
    half_size: Vec2,
    has_jumped: bool,
}

impl Mover {
    fn new(push: &Push, step: &ActorStep, plane: &Plane, was_at: &Plane) -> Self {
        let to = plane.local(push.centre.xy());
        let from = step.from.map(|(centre, _)| was_at.local(centre.xy()));
        let axis = push.half_axis.xy();
        let from = from.filter(|from| (from - to).norm() <= step.longest);
        Self {
            from: from.unwrap_or(to),
            has_jumped: from.is_none(),
            to,
            half_size: Vec2::new(axis.dot(&plane.right()), axis.dot(&plane.up))
                .abs()
                .add_scalar(push.radius),
        }
    }

    /// Where it was and is across a plant, if it has been in that plant's area.
    fn across(&self, plant: &SpritePlant) -> Option<[f32; 2]> {
        let above = self.to.y - plant.root.y;
        let width = plant.size.x / 2.0 + self.half_size.x;
        let [from, to] = [self.from, self.to].map(|at| (at.x - plant.root.x) / width);
        let is_level = above + self.half_size.y > 0.0 && above - self.half_size.y < plant.size.y;
        (is_level && from.min(to) < 1.0 && from.max(to) > -1.0).then_some([from, to])
    }
}

impl Foliage {
    /// `was_at` is where the foliage stood `dt` seconds ago.
    pub fn follow_actors(
        &mut self,
        actors: &Actors,
        was_at: &Plane,
        colliders: &Colliders,
        dt: f32,
        events: &mut Events,
    ) {
        let field = self.node.into();
        for (push, step) in actors.pushes.iter().zip(&actors.steps) {
            if !share_a_layer(push.layers, self.settings.layers) {
                continue;
            }
            let mover = Mover::new(push, step, &self.plane, was_at);
            let is_among = self.brush(&mover, step, colliders, dt);
            if !events.is_game() {
                continue;
            }
            if is_among {
                self.contacts.touch(step, field, SpeciesId::FIRST, true, events);
            }
            if step.cuts {
                let earlier = step
                    .from
                    .filter(|_| !mover.has_jumped)
                    .unwrap_or((push.centre, push.half_axis));
                let sweeps = Cut::sweeps(earlier, (push.centre, push.half_axis), push.radius);
                let fallen = sweeps.map(|sweep| self.cut(&sweep, colliders)).sum();
                events.tell_cut(step, field, SpeciesId::FIRST, fallen);
            }
        }
        self.contacts.end_frame(field, events);
    }

    /// Returns whether the actor is among standing plants.
    fn brush(&mut self, mover: &Mover, step: &ActorStep, colliders: &Colliders, dt: f32) -> bool {
        let area = Area::spanning(mover.from, mover.to).padded(mover.half_size.max());
        let actor = u64::from(step.id.0.index()) << 32 | step.id.1 as u64;
        let fall = if dt > 0.0 { (mover.from.y - mover.to.y) / dt } else { 0.0 };
        let (mut sway_step, mut is_among) = (None, false);
        for index in self.refresh_near(area, colliders) {
            let Some(group) = self.groups.get_mut(&index) else { continue };
            for (plant, sway) in &mut group.plants {
                let Some([from, to]) = mover.across(plant) else { continue };
                let sway_step =
                    sway_step.get_or_insert_with(|| SwayStep::new(&self.settings.spring, dt));
                sway.touch(Passing { actor, from, to, fall }, sway_step);
                group.is_touched = true;
                let cut = self.cuts.tiles.at(plant.cut_point(), self.cuts.now);
                is_among |= self.regrowth.is_standing(cut);
            }
        }
        is_among
    }

    /// `cut` is in world space, and within its limits. Returns how many plants fell.
    pub fn cut(&mut self, cut: &Cut, colliders: &Colliders) -> u64 {
        if !share_a_layer(cut.layers, self.settings.layers) {
            return 0;
        }
        // A cut works on a ground plan, so the plane is laid down as one.
        let laid = |point: Vec2| Vec3::new(point.x, 0.0, point.y);
        let cut = cut.mapped(|point| laid(self.plane.local(point.xy())));
        let stubble = *self.settings.cutting.stubble;
        let area = cut.area();
        let near = self.refresh_near(area, colliders);
        let falls = |plant: &&SpritePlant| {
            let (low, high) =
                (plant.root.y.max(area.min.y), (plant.root.y + plant.size.y).min(area.max.y));
            let steps = ((high - low) / CUT_SPACING).ceil().max(1.0);
            let point = |step| Vec2::new(plant.root.x, lerp(low, high, step as f32 / steps));
            plant.size.y > stubble
                && (area.min.x..=area.max.x).contains(&plant.root.x)
                && low <= high
                && (0..=steps as u32).any(|step| cut.covers(point(step)))
                && self.regrowth.is_standing(self.cuts.tiles.at(plant.cut_point(), self.cuts.now))
        };
        let plants =
            near.filter_map(|index| self.groups.get(&index)).flat_map(|group| &group.plants);
        let cut_points: Vec<_> =
            plants.map(|(plant, _)| plant).filter(falls).map(SpritePlant::cut_point).collect();
        for point in &cut_points {
            self.cuts.tiles.stamp(
                Area::spanning(*point, *point),
                self.cuts.now,
                |texel, _, now| {
                    *texel = CutTexel(now);
                    true
                },
            );
        }
        cut_points.len() as u64
    }
}
