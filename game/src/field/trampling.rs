//! What the actors' steps do to one field: trails, cuts, landings and messages.

use super::{
    cutting::{mow, Fallen},
    plants::Plants,
    population::{Canopy, Population},
    site::Site,
};
use crate::{
    engine::share_a_layer,
    ground::SheetPoint,
    interaction::{ActorStep, Actors, Contacts, Cut, Events},
    scatter::SamplePoint,
    settings::{FieldId, SpeciesId, SquishMode},
};
use fyrox::{core::algebra::Isometry3, scene::collider::BitMask};
use fyrox_grass_core::{
    actor::Push,
    layers::Spring,
    layers::TrailSegment,
    math::{quick_floor, smoothstep, tangent_part, Vec3},
    rect::Rect,
    wind::Ring,
};

/// An actor treads fully while it touches the ground, and not at all from this many metres up.
const HOVER: f32 = 0.15;

/// Slower than this, in metres a second, an actor stands. Rounding alone moves one on a ship.
const STANDING_SPEED: f32 = 0.08;

/// Bounds on the work of one step: a trail's radius in metres, the balls along a capsule, and the
/// pieces of a path, each of which finds its own ground.
const MAX_TRAIL_WIDTH: f32 = 8.0;
const MAX_BALLS: f32 = 24.0;
const MAX_PIECES: f32 = 512.0;

/// An actor enters where this share of the plants stand, and leaves where under that one do.
const ENTERS_AT: f32 = 0.25;
const LEAVES_AT: f32 = 0.1;

/// An actor enters a bush that it touches, and leaves one that is this many metres away.
const LEAVES_BUSH_AT: f32 = 0.1;
/// Cosine to the actor's face below which a face is the back of something thin.
const OTHER_SIDE: f32 = -0.35;

/// What the species of a facet have in common, as of its last change.
#[derive(Default)]
pub(super) struct SpeciesTraits {
    has_histories: bool,
    has_bushes: bool,
    /// Whether every species of blades grows in full all over level ground.
    is_lawn: bool,
    /// The indices of the species of blades, in order of their ids, which is that of contacts.
    blades: Vec<usize>,
    /// That of the species that recovers slowest, by which trails are compared.
    spring: Option<Spring>,
    /// The age at which every species has got up again.
    pub trail_lifetime: f32,
}

impl SpeciesTraits {
    pub fn of(site: &Site, populations: &[Population]) -> Self {
        let mut blades: Vec<_> =
            (0..populations.len()).filter(|at| !populations[*at].species.is_model()).collect();
        blades.sort_unstable_by_key(|at| populations[*at].id.0);
        let is_even = |it: &Population| {
            it.density > 0.0
                && it.scatter.is_even_in(&it.maps(site), site.square().padded(0.01), 1.0)
        };
        let springs =
            populations.iter().filter(|it| *it.species.trails.depth > 0.0).map(|it| it.spring);
        Self {
            has_histories: populations
                .iter()
                .any(|it| *it.species.squish.mode == SquishMode::History),
            has_bushes: populations.iter().any(|it| it.model.is_some() && !it.species.is_sturdy()),
            is_lawn: site.ground.is_flat()
                && !site.ground.has_obstacles()
                && blades.iter().all(|at| is_even(&populations[*at])),
            blades,
            spring: springs.max_by(|a, b| a.lifetime().total_cmp(&b.lifetime())),
            trail_lifetime: populations.iter().map(|it| it.spring.lifetime()).fold(0.0, f32::max),
        }
    }
}

/// One update of one facet.
pub(super) struct Trampling<'a> {
    pub id: FieldId,
    pub site: &'a mut Site,
    pub populations: &'a mut [Population],
    pub traits: &'a SpeciesTraits,
    pub contacts: &'a mut Contacts,
    /// On a surface, each actor's nearest point.
    pub nearest_points: Option<&'a [Option<SheetPoint>]>,
    /// (Actor index, species, is on the ground) for bush contacts. Facets may add duplicates.
    pub in_bushes: &'a mut Vec<(usize, SpeciesId, bool)>,
    pub events: &'a mut Events,
    pub dt: f32,
}

impl Trampling<'_> {
    /// `was_at` is where the field stood in the last update.
    pub fn sync(mut self, actors: &Actors, was_at: &Isometry3<f32>) {
        let [to_field, to_earlier_field] =
            [&self.site.to_world, was_at].map(|it| it.inverse().to_homogeneous());
        let &SpeciesTraits {
            has_histories, has_bushes, is_lawn, blades: ref species, spring, ..
        } = self.traits;
        self.site.actors.begin_frame(&self.site.to_world, has_histories, self.dt);
        self.site.trails.spring = spring.unwrap_or(self.site.trails.spring);
        let square = self.site.square();

        for (index, (world, step)) in actors.pushes.iter().zip(&actors.steps).enumerate() {
            let now = world.moved(&to_field);
            let reach = square.max.x + world.reach() + step.longest;
            let is_far = now.centre.x.abs() > reach || now.centre.z.abs() > reach;
            if is_far && !has_histories
                || !share_a_layer(BitMask(world.layers), self.site.settings.layers)
            {
                continue;
            }
            let earlier = step.from.map(|(centre, half_axis)| {
                Push { centre, half_axis, ..now.clone() }.moved(&to_earlier_field)
            });
            let earlier = earlier
                .filter(|it| (it.centre - now.centre).norm_squared() <= step.longest.powi(2));
            let start = earlier.as_ref().unwrap_or(&now);
            if !self.site.actors.add(index, [start, &now], square, actors) {
                continue;
            }
            let footing = self.nearest_points.map(|all| all[index]);
            if let Some(earlier) = &earlier {
                self.tread(earlier, &now, step, footing.flatten());
            }
            // On a surface, only the facet that an actor is nearest to has it among its plants.
            let own = footing.flatten().filter(|it| it.facet == self.site.facet());
            let landed_on = step.landing.and_then(|_| match footing {
                None => self.ground_touched(&now),
                Some(_) => own.filter(|it| it.distance <= now.radius + HOVER).map(|it| it.position),
            });
            if self.events.is_game() {
                let foot = footing.map_or(Some(now.lower_end()), |_| {
                    own.map(|it| it.position + Vec3::y() * it.distance)
                });
                if let Some(foot) = foot {
                    self.touch(&now, foot, step, (species, is_lawn), landed_on.is_some());
                }
                if has_bushes {
                    self.touch_bushes(&now, index, step, landed_on.is_some());
                }
                if step.cuts {
                    self.mow_along(start, &now, step);
                }
            }
            // One landing is one ring, however many fields share that ground.
            if let Some((landing, ground)) = step.landing.zip(landed_on) {
                if !step.has_sent_ring.replace(true) {
                    self.events.rings.push(Ring {
                        centre: self.site.in_world(ground),
                        radius: landing.ring_radius,
                        strength: landing.ring_strength,
                        layers: world.layers,
                        age: 0.0,
                    });
                }
            }
        }
    }

    fn tread(&mut self, earlier: &Push, now: &Push, step: &ActorStep, footing: Option<SheetPoint>) {
        let (square, time, dt) = (self.site.square(), self.site.now(), self.dt);
        let Site { trails, ground, trail_depth, .. } = &mut *self.site;
        let depth = step.depth * *trail_depth;
        if depth <= 0.0 || dt <= 0.0 {
            return;
        }
        // Rounding up by a cast is much quicker than `ceil` on plain x86-64.
        let count = |amount: f32, most: f32| -quick_floor(-amount.min(most)) as u32;
        let radius = now.radius.min(MAX_TRAIL_WIDTH);
        let gaps =
            if now.is_ball() { 0 } else { count(4.0 * now.half_axis.norm() / radius, MAX_BALLS) };
        for ball in 0..gaps + 1 {
            let along = if gaps == 0 { -1.0 } else { 2.0 * ball as f32 / gaps as f32 - 1.0 };
            let [start, end] = [earlier, now].map(|actor| actor.centre + actor.half_axis * along);
            let (squared, longest) = ((end - start).xz().norm_squared(), radius.max(0.5));
            if squared < (STANDING_SPEED * dt).powi(2) {
                continue;
            }
            // Most steps are one piece, which needs no square root or division.
            let (pieces, longest_piece) = if squared <= longest * longest {
                (1, longest)
            } else {
                let pieces = count(squared.sqrt() / longest, MAX_PIECES);
                (pieces, squared.sqrt() / pieces as f32)
            };
            let piece = |piece: u32| {
                let shares = match pieces {
                    1 => [0.0, 1.0],
                    _ => [piece, piece + 1].map(|at| at as f32 / pieces as f32),
                };
                let [from, to] = shares.map(|share| start + (end - start) * share);
                let middle = (from + to) / 2.0;
                let is_near = square.padded(radius + longest_piece).contains(middle.xz());
                let ([mut from, mut to], mut radius) = ([from, to], radius);
                let gap = if let Some(sheet) = ground.sheet() {
                    let near = is_near.then(|| sheet.nearest(middle, now.radius + HOVER))??;
                    if footing.is_some_and(|it| {
                        it.facet.in_field(it.normal).dot(&near.facet.in_field(near.normal))
                            < OTHER_SIDE
                    }) {
                        return None;
                    }
                    // The face may end short of the ball, at a seam. On a slant, the trail keeps its area.
                    [from, to] = [from, to]
                        .map(|it| near.position + tangent_part(it - near.position, near.normal));
                    radius *= near.normal.y.sqrt();
                    (middle - near.position).dot(&near.normal).abs() - now.radius
                } else {
                    (middle.y - is_near.then(|| ground.height_at(middle.xz()))??).abs() - now.radius
                };
                let depth =
                    if gap <= 0.0 { depth } else { depth * (1.0 - smoothstep(0.0, HOVER, gap)) };
                let times = shares.map(|share| time - f64::from(dt * (1.0 - share)));
                let (from, to, by) = (from.xz(), to.xz(), step.signature());
                (depth > 0.0).then_some(TrailSegment { from, to, times, radius, depth, by })
            };
            (0..pieces).filter_map(piece).for_each(|it| trails.add_step((step.id.key(), ball), it));
        }
    }

    /// Finds the species that stand uncut where an actor's lower end is among them. On a lawn, they
    /// all grow in full everywhere.
    fn touch(
        &mut self,
        actor: &Push,
        foot: Vec3,
        step: &ActorStep,
        (species, is_lawn): (&[usize], bool),
        is_on_ground: bool,
    ) {
        let site = &*self.site;
        let at = foot.xz();
        let region = (!is_lawn).then(|| site.ground.near(Rect::at(at)));
        let spot = region.as_ref().map(|region| SamplePoint::new(region, at));
        for population in species.iter().map(|at| &self.populations[*at]) {
            let canopy = match &spot {
                Some(spot) => population.canopy_over(site, spot, LEAVES_AT),
                None => site.square().contains(at).then(|| Canopy::whole(&population.species, 0.0)),
            };
            let Some(canopy) = canopy else { continue };
            let above = foot.y - canopy.ground;
            let is_level = above - actor.radius < canopy.heights.max && above + actor.reach() > 0.0;
            let cut = site.cuts.age_at(population.id, at);
            let standing = f32::from(is_level) * canopy.cover * population.growth(&canopy, cut);
            let stays = || standing > LEAVES_AT && self.contacts.is_inside(step.id, population.id);
            if standing > ENTERS_AT || stays() {
                self.contacts.touch(step, self.id, population.id, is_on_ground, self.events);
            }
        }
    }

    /// Finds the species with a standing bush that an actor's lower end touches.
    fn touch_bushes(&mut self, actor: &Push, index: usize, step: &ActorStep, is_on_ground: bool) {
        let site = &*self.site;
        for population in self.populations.iter().filter(|it| !it.species.is_sturdy()) {
            let Some(instances) = population.instances(site) else { continue };
            let plants =
                Plants { field: self.id, site, population, instances, owner: population.owner };
            let slack = if self.contacts.is_inside(step.id, population.owner) {
                LEAVES_BUSH_AT
            } else {
                0.0
            };
            let mut is_inside = false;
            plants.visit_crowns(actor.lower_end(), actor.radius + slack, |plant, rise| {
                is_inside |= rise - actor.radius < plant.height
                    && rise + actor.reach() > 0.0
                    && population.regrowth.is_standing(site.cuts.age_of(plants.id_of(plant)));
            });
            if is_inside {
                self.in_bushes.push((index, population.owner, is_on_ground));
            }
        }
    }

    fn mow_along(&mut self, earlier: &Push, now: &Push, step: &ActorStep) {
        let [from, to] = [earlier, now].map(|actor| (actor.centre, actor.half_axis));
        let mut fallen = vec![Fallen::default(); self.populations.len()];
        for sweep in Cut::sweeps(from, to, now.radius) {
            mow(self.site, self.populations, &sweep, &mut fallen);
        }
        for (population, fallen) in self.populations.iter().zip(fallen) {
            self.events.tell_cut(step, self.id, population.id, fallen.plants);
        }
    }

    /// The ground under an actor's lower end, if that is on it.
    fn ground_touched(&self, actor: &Push) -> Option<Vec3> {
        let foot = actor.lower_end();
        let ground = self.site.ground.height_at(foot.xz())?;
        ((foot.y - ground).abs() <= actor.radius + HOVER)
            .then_some(Vec3::new(foot.x, ground, foot.z))
    }
}
