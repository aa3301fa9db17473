//! Follows the scene's actors.

use crate::{
    math::Vec3,
    motion::{Falloff, Gait, Push},
    notices::Notices,
    render, GrassActor,
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    resource::texture::TextureResource,
    scene::{graph::NodePool, node::Node},
};

/// Rows in the table of falloff curves. Actors with yet other curves use the first.
const MAX_FALLOFFS: usize = 1024;

/// An actor of this many kilograms lays plants 63% of the way over.
const TYPICAL_WEIGHT: f32 = 36.0;

/// The fall for which an actor's setting gives its ring, in metres a second.
const TYPICAL_LANDING: f32 = 6.0;

/// A physics body arrives one update after it is teleported.
const TELEPORT_UPDATES: u8 = 2;

/// A node, and a place among its actors.
pub(super) type ActorId = (Handle<Node>, usize);

/// What an actor has done since the last update, in world space.
pub(super) struct Step {
    pub id: ActorId,
    pub parent: Handle<Node>,
    /// Its earlier centre and half axis; `None` after a spawn or a teleport.
    pub from: Option<(Vec3, Vec3)>,
    /// The furthest that it can have come without teleporting, in metres.
    pub longest: f32,
    /// How flat it treads plants, from 0 to 1.
    pub depth: f32,
    pub cuts: bool,
    /// The sign of Y against its fall.
    pub up: f32,
    pub landing: Option<Landing>,
}

#[derive(Clone, Copy)]
pub(super) struct Landing {
    pub speed: f32,
    pub ring_radius: f32,
    pub ring_strength: f32,
}

impl Step {
    /// What its trail is signed with.
    pub fn signature(&self) -> u16 {
        self.id.0.index() as u16
    }
}

struct Tracked {
    /// As the script had it, to notice edits.
    given: GrassActor,
    used: GrassActor,
    falloff: usize,
    notices: Notices,
    /// With its half axis.
    gait: Option<(Gait, Vec3)>,
    teleporting: u8,
    is_present: bool,
}

#[derive(Default)]
pub(super) struct Crowd {
    tracked: FxHashMap<ActorId, Tracked>,
    pub falloffs: Vec<Falloff>,
    pub falloff_texture: Option<TextureResource>,
    /// One of each for every actor.
    pub pushes: Vec<Push>,
    pub steps: Vec<Step>,
    pub histories: Vec<Vec3>,
    /// The histories that are shown.
    pub dots: Vec<Vec3>,
}

impl Crowd {
    pub fn begin_frame(&mut self) {
        self.pushes.clear();
        self.steps.clear();
        self.histories.clear();
        self.dots.clear();
        self.tracked.retain(|_, tracked| std::mem::take(&mut tracked.is_present));
        // Editing a curve leaves its earlier forms behind.
        if self.falloffs.len() > self.tracked.len() + 16 {
            self.falloffs.clear();
            for tracked in self.tracked.values_mut() {
                tracked.falloff =
                    row_of(&tracked.used, &mut self.falloffs, &mut self.falloff_texture);
            }
        }
    }

    pub fn add(
        &mut self,
        node: &Node,
        index: usize,
        actor: &GrassActor,
        nodes: &NodePool,
        dt: f32,
    ) {
        let id = (node.handle(), index);
        let tracked = self.tracked.entry(id).or_insert_with(|| Tracked {
            given: actor.clone(),
            used: actor.clone(),
            falloff: usize::MAX,
            notices: Notices::default(),
            gait: None,
            teleporting: 0,
            is_present: true,
        });
        if tracked.given.teleports != actor.teleports {
            tracked.teleporting = TELEPORT_UPDATES;
        }
        if tracked.falloff == usize::MAX || tracked.given != *actor {
            let mut problems = Vec::new();
            (tracked.given, tracked.used) = (actor.clone(), actor.corrected(&mut problems));
            tracked.falloff = row_of(&tracked.used, &mut self.falloffs, &mut self.falloff_texture);
            tracked.notices.publish("Grass actor", node.name(), problems);
        }
        tracked.is_present = true;

        let (actor, transform) = (&tracked.used, node.global_transform());
        let (centre, half_axis) = (actor.centre(&transform), actor.half_axis(&transform));
        let longest = *actor.teleport_speed * dt;
        let is_continuous = |(gait, _): &(Gait, Vec3)| {
            tracked.teleporting == 0 && (centre - gait.position()).norm() <= longest
        };
        let earlier = tracked.gait.take().filter(is_continuous);
        tracked.teleporting = tracked.teleporting.saturating_sub(1);
        if !(centre + half_axis).norm().is_finite() {
            return;
        }
        let from = earlier.as_ref().map(|(gait, half_axis)| (gait.position(), *half_axis));
        let gait = earlier.map_or_else(|| Gait::new(centre), |(gait, _)| gait);
        let (gait, _) = tracked.gait.insert((gait, half_axis));
        let up = if *actor.falls_up || floats(node, nodes) { -1.0 } else { 1.0 };
        let fall = gait.advance(centre, dt, *actor.history_length as usize, -Vec3::y() * up);

        let first_sample = self.histories.len();
        self.histories.extend(gait.history());
        if *actor.show_history {
            self.dots.extend(gait.history());
        }
        self.pushes.push(Push {
            centre,
            half_axis,
            radius: *actor.radius,
            strength: *actor.push_strength,
            edge_noise: *actor.edge_noise,
            is_horizontal: *actor.horizontal_only,
            falloff: tracked.falloff,
            layers: *actor.layers,
            history: first_sample..self.histories.len(),
        });
        let landing = fall.filter(|speed| *speed >= *actor.landing_speed).map(|speed| Landing {
            speed,
            ring_radius: *actor.landing_ring * (speed / TYPICAL_LANDING).min(10.0),
            ring_strength: 2.0 * (speed / TYPICAL_LANDING).min(3.0),
        });
        let depth = 1.0 - (-*actor.weight / TYPICAL_WEIGHT).exp();
        self.steps.push(Step {
            id,
            parent: node.parent(),
            from,
            longest,
            depth,
            cuts: *actor.cuts,
            up,
            landing,
        });
    }

    pub fn end_frame(&mut self) {
        if self.falloff_texture.is_none() {
            self.falloff_texture = render::falloff_texture(&self.falloffs);
        }
    }

    pub fn history_of(&self, push: &Push) -> &[Vec3] {
        &self.histories[push.history.clone()]
    }
}

/// Whether a node is, or is under, a 2D body with its gravity turned over.
fn floats(node: &Node, nodes: &NodePool) -> bool {
    super::body_2d_of(node, nodes).is_some_and(|body| body.gravity_scale() < 0.0)
}

/// Finds or adds the actor's curve. Adding one drops the texture, to be made again.
fn row_of(
    actor: &GrassActor,
    falloffs: &mut Vec<Falloff>,
    texture: &mut Option<TextureResource>,
) -> usize {
    let falloff = Falloff::bake(&actor.falloff);
    falloffs.iter().position(|known| *known == falloff).unwrap_or_else(|| {
        if falloffs.len() == MAX_FALLOFFS {
            return 0;
        }
        falloffs.push(falloff);
        *texture = None;
        falloffs.len() - 1
    })
}
