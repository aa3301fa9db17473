//! What the actors' steps do to one field: trails, cuts, landings and messages.

use super::{
    crowd::{Crowd, Step},
    field::LiveField,
    outcome::{Outcome, Whereabouts},
};
use crate::{
    math::{lerp, share_a_layer, smoothstep, Area, Vec3},
    motion::{Push, Regrowth, Ring, Spring, Tread},
    render::Reach,
    Cut, FieldId, GrassEvent, SquishMode,
};
use fyrox::core::algebra::Isometry3;

/// An actor treads fully while it touches the ground, and not at all from this many metres up.
const HOVER: f32 = 0.15;

/// Slower than this, in metres a second, an actor stands. Rounding alone moves one on a ship.
const STANDING_SPEED: f32 = 0.08;

/// Bounds on the work of one step: a trail's radius in metres, the balls along a capsule, and the
/// pieces of a path, each of which finds its own ground.
const WIDEST_TRAIL: f32 = 8.0;
const MOST_BALLS: f32 = 24.0;
const MOST_PIECES: f32 = 512.0;

/// An actor enters where this share of the plants stand, and leaves where under that one do.
const ENTERS_AT: f32 = 0.25;
const LEAVES_AT: f32 = 0.1;

impl LiveField {
    /// `was_at` is where the field stood `dt` seconds ago.
    pub fn follow_actors(
        &mut self,
        id: FieldId,
        crowd: &mut Crowd,
        was_at: &Isometry3<f32>,
        dt: f32,
        outcome: &mut Outcome,
    ) {
        let (to_field, to_earlier_field) = (self.to_world.inverse(), was_at.inverse());
        let spring = Spring::new(&self.settings.trails);
        let mut were_inside = std::mem::take(&mut self.inside);
        self.reaches.clear();
        self.histories.clear();
        for index in 0..crowd.pushes.len() {
            let (world, step) = (&crowd.pushes[index], &crowd.steps[index]);
            if !share_a_layer(world.layers, *self.settings.layers) {
                continue;
            }
            let now = world.moved(&to_field);
            let earlier = step.from.map(|(centre, half_axis)| {
                Push { centre, half_axis, ..now.clone() }.moved(&to_earlier_field)
            });
            let earlier =
                earlier.filter(|earlier| (earlier.centre - now.centre).norm() <= step.longest);
            let start = earlier.as_ref().unwrap_or(&now);
            if !self.note_reach(index, start, &now, crowd) {
                continue;
            }
            earlier.iter().for_each(|earlier| self.tread(earlier, &now, step, &spring, dt));

            let whereabouts = Whereabouts { position: world.centre, parent: step.parent };
            let ground = step.landing.and_then(|_| self.ground_touched(&now));
            if outcome.is_game() {
                let mut tell = |event| outcome.tell(event, step.id, id, whereabouts);
                let was_inside = were_inside.contains_key(&step.id);
                if self.standing_around(&now) > if was_inside { LEAVES_AT } else { ENTERS_AT } {
                    self.inside.insert(step.id, whereabouts);
                    if were_inside.remove(&step.id).is_none() {
                        tell(GrassEvent::Entered);
                    }
                    let landing = step.landing.filter(|_| ground.is_some());
                    landing.iter().for_each(|landing| tell(GrassEvent::Landed(landing.speed)));
                }
                let fallen = if step.cuts { self.mow(start, &now) } else { 0 };
                if fallen > 0 {
                    tell(GrassEvent::Cut(fallen));
                }
            }
            if let Some((landing, ground)) = crowd.steps[index].landing.as_mut().zip(ground) {
                outcome.rings.push(Ring {
                    centre: self.to_world.transform_point(&ground.into()).coords,
                    // One landing is one ring, however many fields share that ground.
                    radius: std::mem::take(&mut landing.ring_radius),
                    strength: landing.ring_strength,
                    layers: world.layers,
                    age: 0.0,
                });
            }
        }
        outcome.tell_left(id, were_inside);
    }

    /// Lists the crowd's `actor`th among those that can touch the field, if it can. `start` and
    /// `now` are its last step, in field space.
    fn note_reach(&mut self, actor: usize, start: &Push, now: &Push, crowd: &Crowd) -> bool {
        let first_sample = self.histories.len();
        if *self.settings.squish.mode == SquishMode::History {
            let (carried, to_field) =
                (self.wake.carried(crowd.history_of(now)), self.to_world.inverse());
            self.histories
                .extend(carried.map(|spot| to_field.transform_point(&spot.into()).coords));
        }
        let radius = now.reach_with(&self.histories[first_sample..]);
        let path = Area::spanning(start.centre.xz(), now.centre.xz());
        let is_near = path.padded(radius).overlaps(&self.square());
        let history = [first_sample, self.histories.len()];
        self.reaches.extend(is_near.then_some(Reach {
            centre: now.centre,
            radius,
            actor,
            history,
        }));
        is_near
    }

    fn tread(&mut self, earlier: &Push, now: &Push, step: &Step, spring: &Spring, dt: f32) {
        let depth = step.depth * *self.settings.trails.depth;
        if depth <= 0.0 || dt <= 0.0 {
            return;
        }
        let radius = now.radius.min(WIDEST_TRAIL);
        let gaps = (4.0 * now.half_axis.norm() / radius).ceil().min(MOST_BALLS);
        for ball in 0..=gaps as u32 {
            let along = 2.0 * ball as f32 / gaps.max(1.0) - 1.0;
            let [start, end] = [earlier, now].map(|actor| actor.centre + actor.half_axis * along);
            let distance = (end - start).xz().norm();
            let pieces = (distance / radius.max(0.5)).ceil().min(MOST_PIECES);
            for piece in (0..pieces as u32).filter(|_| distance >= STANDING_SPEED * dt) {
                let shares = [piece, piece + 1].map(|at| at as f32 / pieces);
                let [from, to] = shares.map(|share| start.lerp(&end, share));
                let middle = (from + to) / 2.0;
                if !self.square().padded(radius + distance / pieces).contains(middle.xz()) {
                    continue;
                }
                let Some(ground) = self.ground.height_at(middle.xz()) else {
                    continue;
                };
                let depth =
                    depth * (1.0 - smoothstep(0.0, HOVER, (middle.y - ground).abs() - now.radius));
                if depth > 0.0 {
                    let ages = shares.map(|share| lerp(dt, 0.0, share));
                    let tread = Tread {
                        from: from.xz(),
                        to: to.xz(),
                        ages,
                        radius,
                        depth,
                        by: step.signature(),
                    };
                    self.trails.tread(&tread, spring, self.cuts.now);
                }
            }
        }
    }

    fn mow(&mut self, earlier: &Push, now: &Push) -> u64 {
        let [from, to] = [earlier, now].map(|actor| (actor.centre, actor.half_axis));
        Cut::sweeps(from, to, now.radius).map(|sweep| self.cut(&sweep)).sum()
    }

    /// The ground under an actor's lower end, if that is on it.
    fn ground_touched(&self, actor: &Push) -> Option<Vec3> {
        let foot = actor.lower_end();
        let ground = self.ground.height_at(foot.xz())?;
        ((foot.y - ground).abs() <= actor.radius + HOVER)
            .then_some(Vec3::new(foot.x, ground, foot.z))
    }

    /// The share of plants that stand uncut where an actor's lower end is among them.
    fn standing_around(&self, actor: &Push) -> f32 {
        let foot = actor.lower_end();
        let patch = self.ground.near(Area::spanning(foot.xz(), foot.xz()));
        let Some(sward) = self.sward(&patch, foot.xz()) else { return 0.0 };
        let above = foot.y - sward.ground;
        let is_among = above - actor.radius < sward.heights.max && above + actor.reach() > 0.0;
        let growth = Regrowth::new(&self.settings.cutting)
            .growth(self.cuts.stamps.at(foot.xz(), self.cuts.now));
        f32::from(is_among) * sward.cover * growth
    }
}
