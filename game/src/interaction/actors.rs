//! Tracks the motion of the scene's actors.

use super::cut::Cut;
use crate::{
    engine::{Scripted, WarningLog},
    settings::ActorSettings,
};
use fyrox::{
    core::{algebra::Matrix4, pool::Handle},
    scene::{
        base::Base, collider::BitMask, dim2::rigidbody::RigidBody, graph::NodePool, node::Node,
    },
};
use fyrox_grass_core::{
    actor::{Falloff, MotionTracker, Push},
    frame_map::FrameMap,
    math::{capsule_half_axis, offset_point, Vec2, Vec3},
    rect::Rect,
};

/// Rows in the table of falloff curves. Actors with yet other curves use the first.
const MAX_FALLOFFS: usize = 1024;

/// An actor of this many kilograms lays plants 63% of the way over.
const TYPICAL_WEIGHT: f32 = 36.0;

/// The fall for which an actor's setting gives its ring, in metres a second.
const TYPICAL_LANDING: f32 = 6.0;

/// More actors than this keep their histories only once something uses them.
const CROWD: usize = 1024;

/// A physics body arrives one update after it is teleported.
const TELEPORT_UPDATES: u8 = 2;

/// A node, and an index among its actor scripts.
#[derive(Clone, Copy)]
pub(crate) struct ActorId(pub Handle<Node>, pub usize);

impl ActorId {
    /// Increases in the order that actors are read.
    pub fn key(self) -> u64 {
        u64::from(self.0.index()) << 32
            | u64::from(self.0.generation()) << 8 & 0xFFFF_FF00
            | self.1 as u64 & 0xFF
    }
}

/// What an actor has done since the last update, in world space.
pub(crate) struct ActorStep {
    pub id: ActorId,
    pub contact_point: ContactPoint,
    /// Its earlier centre and half axis; `None` after a spawn or a teleport.
    pub from: Option<(Vec3, Vec3)>,
    /// The furthest that it can have come without teleporting, in metres.
    pub longest: f32,
    /// How flat it treads plants, from 0 to 1.
    pub depth: f32,
    pub cuts: bool,
    pub ignites: bool,
    pub fades_leaves: bool,
    /// The sign of Y against its fall.
    pub up: f32,
    pub landing: Option<Landing>,
    /// Whether a field has sent out the ring of that landing.
    pub has_sent_ring: std::cell::Cell<bool>,
}

#[derive(Clone, Copy)]
pub(crate) struct ContactPoint {
    pub position: Vec3,
    /// Gets the messages if the actor is deleted.
    pub parent: Handle<Node>,
}

#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub speed: f32,
    pub ring_radius: f32,
    pub ring_strength: f32,
}

impl ActorStep {
    /// The id stored in its trail texels.
    pub fn signature(&self) -> u16 {
        self.id.0.index() as u16
    }
}

/// A node's data, copied while it is in the CPU cache.
pub(crate) struct ActorNode {
    handle: Handle<Node>,
    parent: Handle<Node>,
    transform: Matrix4<f32>,
}

impl ActorNode {
    #[inline]
    pub fn of(node: &Base) -> Self {
        Self { handle: node.handle(), parent: node.parent(), transform: node.global_transform() }
    }
}

struct Tracked {
    /// The world normal of the nearest surface in the last update.
    ground_normal: std::cell::Cell<Option<Vec3>>,
    revision: u64,
    teleports: u32,
    /// Its row in the table of curves.
    falloff: usize,
    depth: f32,
    warning_log: WarningLog,
    /// The centre's motion, and the last half axis.
    motion: Option<(MotionTracker, Vec3)>,
    /// Over the last step, even a teleport.
    velocity: Vec3,
    teleporting: u8,
}

#[derive(Default)]
pub(crate) struct Actors {
    tracked: FrameMap<u64, Tracked>,
    pub falloffs: Vec<Falloff>,
    /// `pushes` and `steps` have one entry per actor.
    pub pushes: Vec<Push>,
    pub steps: Vec<ActorStep>,
    /// Past positions. Empty unless the History squish is used.
    pub histories: Vec<Vec3>,
    are_histories_used: bool,
    /// Debug points of the histories.
    pub dots: Vec<Vec3>,
}

impl Actors {
    /// The world-space sweeps of cutting actors in this update.
    pub fn sweeps(&self) -> impl Iterator<Item = Cut> + '_ {
        let cutting = self.steps.iter().zip(&self.pushes).filter(|it| it.0.cuts);
        cutting.flat_map(|(step, push)| {
            let to = (push.centre, push.half_axis);
            let from = step.from.filter(|it| *it != to && (it.0 - to.0).norm() <= step.longest);
            from.into_iter().flat_map(move |from| Cut::sweeps(from, to, push.radius)).map(
                |mut it| {
                    it.layers = BitMask(push.layers);
                    it
                },
            )
        })
    }
    /// What the actors that ignite have touched in this update, moving or not.
    pub fn torches(&self) -> impl Iterator<Item = Cut> + '_ {
        self.steps.iter().zip(&self.pushes).filter(|it| it.0.ignites).flat_map(|(step, push)| {
            let to = (push.centre, push.half_axis);
            let from = step.from.filter(|it| (it.0 - to.0).norm() <= step.longest).unwrap_or(to);
            Cut::sweeps(from, to, push.radius).map(|it| it.on_layers(BitMask(push.layers)))
        })
    }

    /// There is one of `nodes` for each script. `floats` tells whether a node's gravity is turned over.
    pub fn update(
        &mut self,
        scripts: &[Scripted<ActorSettings>],
        nodes: &[ActorNode],
        floats: impl Fn(&Node) -> bool,
        dt: f32,
    ) {
        self.pushes.clear();
        self.steps.clear();
        self.histories.clear();
        self.dots.clear();

        // Editing a curve leaves its earlier forms behind.
        if self.falloffs.len() > self.tracked.len() + 16 {
            self.falloffs.clear();
            self.tracked.values_mut().for_each(|tracked| tracked.revision = 0);
        }
        let keeps_histories = self.are_histories_used || scripts.len() <= CROWD;
        for (script, node) in scripts.iter().zip(nodes) {
            self.add(script, node, floats(script.node), keeps_histories, dt);
        }
        self.tracked.sweep(|_, _| ());
        if scripts.is_empty() {
            *self = Self { are_histories_used: self.are_histories_used, ..Default::default() };
        }
    }

    /// Fills `histories`, for the History squish.
    pub fn list_histories(&mut self) {
        self.are_histories_used = true;
        for (push, step) in self.pushes.iter_mut().zip(&self.steps) {
            let first_sample = self.histories.len();
            if let Some((motion, _)) =
                self.tracked.get(&step.id.key()).and_then(|it| it.motion.as_ref())
            {
                self.histories.extend(motion.history());
            }
            push.history = first_sample..self.histories.len();
        }
    }

    /// Each actor's swept bounds in this update, projected by `plan`.
    pub fn paths(&self, plan: fn(Vec3) -> Vec2) -> impl Iterator<Item = Rect> + '_ {
        self.pushes.iter().zip(&self.steps).map(move |(push, step)| {
            let (from, half_axis) = step.from.unwrap_or((push.centre, push.half_axis));
            // In 2D it is a box, which may be turned any way.
            Rect::spanning(plan(from), plan(push.centre))
                .padded(1.5 * (push.reach() + half_axis.norm()))
        })
    }

    /// Has an actor's next step count as a fall if it is toward this surface, as on a planet.
    pub fn note_ground(&self, actor: ActorId, normal: Vec3) {
        if let Some(tracked) = self.tracked.get(&actor.key()) {
            tracked.ground_normal.set(Some(normal));
        }
    }

    pub fn shift(&mut self, offset: Vec3) {
        let motions = self.tracked.values_mut().flat_map(|tracked| &mut tracked.motion);
        motions.for_each(|(motion, _)| motion.shift(offset));
    }

    #[inline]
    fn add(
        &mut self,
        script: &Scripted<ActorSettings>,
        &ActorNode { handle, parent, ref transform }: &ActorNode,
        floats: bool,
        keeps_histories: bool,
        dt: f32,
    ) {
        let Scripted { node, checked, index } = *script;
        let (id, actor) = (ActorId(handle, index), &checked.settings);
        let centre = offset_point(transform, actor.offset);
        let half_axis = capsule_half_axis(transform, actor.axis, actor.length);
        let up = if actor.falls_up || floats { -1.0 } else { 1.0 };
        let tracked = self.tracked.touch(id.key(), || Tracked {
            revision: 0,
            teleports: actor.teleports,
            falloff: 0,
            depth: 0.0,
            warning_log: WarningLog::default(),
            motion: None,
            velocity: Vec3::zeros(),
            teleporting: 0,
            ground_normal: None.into(),
        });
        if std::mem::replace(&mut tracked.teleports, actor.teleports) != actor.teleports {
            tracked.teleporting = TELEPORT_UPDATES;
        }
        if std::mem::replace(&mut tracked.revision, checked.revision) != checked.revision {
            tracked.falloff = row_of(actor, &mut self.falloffs);
            tracked.depth = 1.0 - (-actor.weight / TYPICAL_WEIGHT).exp();
            tracked.warning_log.publish("Grass actor", node.name(), checked.problems.clone());
        }

        let longest = actor.teleport_speed * dt;
        // Constant velocity, as on a fast ship, is no teleport. Each field rechecks in its own space.
        let step = tracked.motion.as_ref().map_or(Vec3::zeros(), |(it, _)| centre - it.position());
        let surprise = step.norm_squared().min((step - tracked.velocity * dt).norm_squared());
        if dt > 0.0 {
            tracked.velocity = step * dt.recip();
        }
        let is_valid = (centre + half_axis).norm_squared().is_finite();
        let is_current = is_valid && tracked.teleporting == 0 && surprise <= longest * longest;
        tracked.teleporting = tracked.teleporting.saturating_sub(1);
        if !is_current {
            tracked.motion = None;
        }
        if !is_valid {
            return;
        }
        let from = tracked.motion.as_ref().map(|(it, half_axis)| (it.position(), *half_axis));
        let (motion, last_half_axis) =
            tracked.motion.get_or_insert_with(|| (MotionTracker::new(centre), half_axis));
        *last_half_axis = half_axis;

        let down = -tracked.ground_normal.take().unwrap_or(Vec3::y() * up);
        let samples = if keeps_histories || actor.show_history { actor.history_length } else { 0 };
        let fall = motion.advance(centre, dt, samples as usize, down);

        if actor.show_history {
            self.dots.extend(motion.history());
        }
        self.pushes.push(Push {
            centre,
            half_axis,
            radius: actor.radius,
            strength: actor.push_strength,
            edge_noise: actor.edge_noise,
            is_horizontal: actor.horizontal_only,
            falloff: tracked.falloff,
            layers: actor.layers.0,
            history: 0..0,
        });
        let landing = fall.filter(|speed| *speed >= actor.landing_speed).map(|speed| Landing {
            speed,
            ring_radius: actor.landing_ring * (speed / TYPICAL_LANDING).min(10.0),
            ring_strength: 2.0 * (speed / TYPICAL_LANDING).min(3.0),
        });

        self.steps.push(ActorStep {
            id,
            contact_point: ContactPoint { position: centre, parent },
            from,
            longest,
            depth: tracked.depth,
            cuts: actor.cuts,
            ignites: actor.ignites,
            fades_leaves: actor.fades_leaves,
            up,
            landing,
            has_sent_ring: false.into(),
        });
    }

    pub fn bytes(&self) -> usize {
        let lists = self.pushes.capacity() * size_of::<Push>()
            + self.steps.capacity() * size_of::<ActorStep>();
        let motions = self.tracked.values().flat_map(|tracked| &tracked.motion);
        let histories =
            size_of_val(&*self.histories) + motions.map(|(it, _)| it.bytes()).sum::<usize>();
        self.tracked.bytes() + lists + histories + size_of_val(&*self.falloffs)
    }

    pub fn history_of(&self, push: &Push) -> &[Vec3] {
        &self.histories[push.history.clone()]
    }
}

/// The 2D body that a node is, or is nearest under.
pub(crate) fn body_2d_of<'a>(node: &'a Node, nodes: &'a NodePool) -> Option<&'a RigidBody> {
    std::iter::successors(Some(node), |node| nodes.try_borrow(node.parent()).ok())
        .find_map(|node| node.cast())
}

/// Finds or adds the actor's curve.
fn row_of(actor: &ActorSettings, falloffs: &mut Vec<Falloff>) -> usize {
    let falloff = Falloff::bake(|at| actor.falloff.value_at(at));
    falloffs.iter().position(|known| *known == falloff).unwrap_or_else(|| {
        if falloffs.len() == MAX_FALLOFFS {
            return 0;
        }
        falloffs.push(falloff);
        falloffs.len() - 1
    })
}
