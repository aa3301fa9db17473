//! What actors and cuts do to one node's 2D plants. Z plays no part.

use super::{
    colliders::Colliders,
    foliage::Foliage,
    plane::Plane,
    strip::SpritePlant,
    sway::{Overlap, SwayStep},
};
use crate::{
    engine::share_a_layer,
    interaction::{ActorStep, Actors, Cut, Events},
    settings::SpeciesId,
};
use fyrox::scene::collider::BitMask;
use fyrox_grass_core::{
    actor::Push,
    layers::{on_tick, Timestamp, TrailSegment},
    math::{lerp, smoothstep, Vec2, Vec3},
    rect::Rect,
};

/// A cut is looked for at points this many metres apart up a plant: less than its thinnest blade.
const CUT_SPACING: f32 = 0.06;

/// Seen from above, a plant under an actor is held at this offset.
const PARTED: f32 = 1.1;
/// Slower than this, in metres a second, an actor leaves no trail.
const STANDING_SPEED: f32 = 0.08;
/// Bounds on the work of one step: a trail's radius in metres, and its pieces.
const MAX_TRAIL_WIDTH: f32 = 8.0;
const MAX_PIECES: f32 = 512.0;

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
    pub fn sync_actors(
        &mut self,
        actors: &Actors,
        was_at: &Plane,
        colliders: &Colliders,
        dt: f32,
        events: &mut Events,
    ) {
        let field = self.node.into();
        for (push, step) in actors.pushes.iter().zip(&actors.steps) {
            if !share_a_layer(BitMask(push.layers), self.settings.layers) {
                continue;
            }
            let mover = Mover::new(push, step, &self.plane, was_at);
            let is_among = match self.settings.is_top_down() {
                true => self.wade(&mover, step, colliders, dt),
                false => self.brush(&mover, step, colliders, dt),
            };
            if !events.is_game() {
                continue;
            }
            if is_among {
                self.contacts.touch(step, field, SpeciesId::OWN_PLANT, true, events);
            }
            if step.cuts {
                let earlier = step
                    .from
                    .filter(|_| !mover.has_jumped)
                    .unwrap_or((push.centre, push.half_axis));
                let sweeps = Cut::sweeps(earlier, (push.centre, push.half_axis), push.radius);
                let fallen = sweeps.map(|sweep| self.cut(&sweep, colliders)).sum();
                events.tell_cut(step, field, SpeciesId::OWN_PLANT, fallen);
            }
        }
        self.contacts.end_frame(field, events);
    }

    /// Returns whether the actor is among standing plants.
    fn brush(&mut self, mover: &Mover, step: &ActorStep, colliders: &Colliders, dt: f32) -> bool {
        let rect = Rect::spanning(mover.from, mover.to).padded(mover.half_size.max());
        let actor = u64::from(step.id.0.index()) << 32 | step.id.1 as u64;
        let fall = if dt > 0.0 { (mover.from.y - mover.to.y) / dt } else { 0.0 };
        let (mut sway_step, mut is_among) = (None, false);
        for index in self.refresh_near(rect, colliders) {
            let Some(group) = self.groups.get_mut(&index) else { continue };
            for (plant, sway) in &mut group.plants {
                let Some([from, to]) = mover.across(plant) else { continue };
                let sway_step =
                    sway_step.get_or_insert_with(|| SwayStep::new(&self.settings.spring, dt));
                sway.touch(Overlap { actor, from, to, fall }, sway_step);
                group.is_touched = true;
                let cut = self.cuts.tiles.age_at(plant.cut_point(), self.cuts.now);
                is_among |= self.regrowth.is_standing(cut);
            }
        }
        is_among
    }

    /// [`Self::brush`] for a top-down game: plants part round the actor and are trodden under it.
    fn wade(&mut self, mover: &Mover, step: &ActorStep, colliders: &Colliders, dt: f32) -> bool {
        let (from, to, radius) = (mover.from, mover.to, mover.half_size.min().min(MAX_TRAIL_WIDTH));
        let rect = Rect::spanning(from, to).padded(radius);
        if !rect.overlaps(&self.settings.rect()) {
            return false;
        }
        if *self.settings.top_down.recovery_time > 0.0
            && step.depth > 0.0
            && dt > 0.0
            && (to - from).norm() > STANDING_SPEED * dt
        {
            let (pieces, now) =
                (((to - from).norm() / radius.max(0.5)).ceil().min(MAX_PIECES), self.cuts.now);
            let piece = |piece: u32| {
                let shares = [piece, piece + 1].map(|it| it as f32 / pieces);
                let [from, to] = shares.map(|it| from.lerp(&to, it));
                let times = shares.map(|it| now + f64::from(dt * it));
                TrailSegment { from, to, times, radius, depth: step.depth, by: step.signature() }
            };
            (0..pieces as u32)
                .map(piece)
                .for_each(|it| self.trails.add_step((step.id.key(), 0), it));
        }
        let mut is_among = false;
        for index in self.refresh_near(Rect::at(to).padded(radius), colliders) {
            let Some(group) = self.groups.get_mut(&index) else { continue };
            for (plant, sway) in &mut group.plants {
                let (away, reach) = (plant.root - to, radius + plant.size.x / 2.0);
                if away.norm_squared() < reach * reach {
                    sway.part(
                        away.x.signum()
                            * PARTED
                            * (1.0 - smoothstep(0.3, 1.0, away.norm() / reach)),
                    );
                    group.is_touched = true;
                    let cut = self.cuts.tiles.age_at(plant.cut_point(), self.cuts.now);
                    is_among |= self.regrowth.is_standing(cut);
                }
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
        let rect = cut.rect();
        let near = self.refresh_near(rect, colliders);
        let falls = |plant: &&SpritePlant| {
            // From above, its height does not lie along Y.
            let top = plant.root.y + f32::from(!plant.is_top_down) * plant.size.y;
            let (low, high) = (plant.root.y.max(rect.min.y), top.min(rect.max.y));
            let steps = ((high - low) / CUT_SPACING).ceil().max(1.0);
            let point = |step| Vec2::new(plant.root.x, lerp(low, high, step as f32 / steps));
            plant.size.y > stubble
                && (rect.min.x..=rect.max.x).contains(&plant.root.x)
                && low <= high
                && (0..=steps as u32).any(|step| cut.covers(point(step)))
                && self.regrowth.is_standing(
                    self.cuts
                        .tiles
                        .age_at(plant.cut_point(), self.cuts.now)
                        .min(self.cuts.burn_as_cut(plant.root, self.cuts.now)),
                )
        };
        let plants =
            near.filter_map(|index| self.groups.get(&index)).flat_map(|group| &group.plants);
        let cut_points: Vec<_> =
            plants.map(|(plant, _)| plant).filter(falls).map(SpritePlant::cut_point).collect();
        for point in &cut_points {
            let rect = Rect::spanning(*point, *point);
            self.cuts.tiles.stamp_rows(rect, on_tick(self.cuts.now), |row, columns, _, now| {
                row[columns].fill(Timestamp(now));
                true
            });
        }
        Rect::around(cut_points.iter().copied()).into_iter().for_each(|it| self.cuts.note_cut(it));
        cut_points.len() as u64
    }
}
