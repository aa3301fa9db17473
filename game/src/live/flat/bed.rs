//! Follows one [`Foliage2d`]. Its plants exist in patches, made when a camera or an actor comes
//! near and dropped when both have gone, so the length of a strip costs nothing.

use crate::{
    live::{body_2d_of, crowd::ActorId, outcome::Whereabouts},
    math::{Area, Plane, Vec2},
    motion::{wind_push, Cuts, Regrowth, Sway, SwayStep, Wind},
    notices::Notices,
    render::{Picture, TextureMaterials},
    scatter::{Sprig, Strip},
    surface::Colliders,
    Foliage2d,
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    scene::{dim2::rectangle::Rectangle, graph::NodePool, node::Node, rigidbody::RigidBodyType},
};
use std::{collections::BTreeMap, f64::consts::TAU, ops::Range};

const SLOTS_A_PATCH: u32 = 32;

/// The patch that holds only the node's own sprite.
pub(super) const OWN_SPRITE: u32 = u32::MAX;

/// How long a sleeping patch outlasts its last use, in seconds.
const KEEP_SECONDS: f32 = 1.0;

/// Gusts travel downwind: their phase differs by this many radians for each metre.
const PHASE_A_METRE: f32 = 0.35;

#[derive(Default)]
pub(in crate::live) struct Patch {
    pub plants: Vec<(Sprig, Sway)>,
    pub awake: usize,
    /// The last frame that showed it.
    pub seen_in: Option<u64>,
    pub is_touched: bool,
    idle_seconds: f32,
    is_current: bool,
}

#[derive(Default)]
pub(in crate::live) struct Bed {
    pub node: Handle<Node>,
    /// As the script had it, to notice edits.
    given: Option<Foliage2d>,
    /// Within its ranges.
    pub settings: Foliage2d,
    pub plane: Plane,
    pub z: f32,
    pub pictures: Vec<Picture>,
    aspects: Vec<f32>,
    pub patches: BTreeMap<u32, Patch>,
    /// The moving body that it rides on, which is then its only ground.
    carrier: Option<Handle<Node>>,
    has_ground: bool,
    pub cuts: Cuts,
    pub inside: FxHashMap<ActorId, Whereabouts>,
    corrections: Vec<String>,
    pub notices: Notices,
    pub is_present: bool,
}

/// A sprite's plane starts at its foot.
fn plane_of(node: &Node) -> (Plane, Option<Vec2>) {
    let transform = node.global_transform();
    let mut plane = Plane::of(&transform);
    let Some(sprite) = node.cast::<Rectangle>() else { return (plane, None) };
    let size = Vec2::new(transform.column(0).xy().norm(), transform.column(1).xy().norm());
    if !size.norm().is_finite() {
        return (plane, None);
    }
    plane.up *= if sprite.is_flip_y() { -1.0 } else { 1.0 };
    plane.origin -= plane.up * size.y / 2.0;
    (plane, Some(size))
}

impl Bed {
    pub fn new(node: &Node, cuts: Cuts) -> Self {
        Self { plane: plane_of(node).0, cuts, ..Default::default() }
    }

    pub fn strip(&self) -> Strip<'_> {
        Strip { settings: &self.settings, aspects: &self.aspects }
    }

    pub fn follow(
        &mut self,
        script: &Foliage2d,
        node: &Node,
        nodes: &NodePool,
        colliders: &Colliders,
        materials: &mut TextureMaterials,
    ) {
        let (plane, sprite_size) = plane_of(node);
        let mut is_stale = plane != self.plane;
        (self.node, self.plane, self.z) = (node.handle(), plane, node.global_position().z);
        self.is_present = true;
        if self.given.as_ref() != Some(script) {
            self.corrections.clear();
            let settings = script.corrected(&mut self.corrections);
            self.corrections.extend(settings.paint.problem());
            is_stale |= settings != self.settings;
            (self.given, self.settings) = (Some(script.clone()), settings);
        }
        let mut problems = self.corrections.clone();
        if node.try_get_scripts::<Foliage2d>().nth(1).is_some() {
            problems.push("its node has several, and only the first is used.".into());
        }
        if *self.settings.count > 0 {
            materials.read_pictures(&self.settings, node, nodes, &mut self.pictures, &mut problems);
            self.follow_strip(is_stale, node, nodes, colliders);
        } else {
            (self.pictures, self.aspects) = Default::default();
            self.patches.retain(|index, _| *index == OWN_SPRITE);
            if node.cast::<Rectangle>().is_none() {
                problems.push(
                    "its node is not a 2D sprite and Count is 0, so it has no plant. Raise Count \
                     for a strip."
                        .into(),
                );
            }
        }
        self.follow_own_sprite(sprite_size);
        self.notices.publish("2D foliage", node.name(), problems);
    }

    fn follow_own_sprite(&mut self, size: Option<Vec2>) {
        let Some(size) = size else { return drop(self.patches.remove(&OWN_SPRITE)) };
        let plants = &mut self.patches.entry(OWN_SPRITE).or_default().plants;
        if plants.is_empty() {
            plants.push((Sprig::alone(self.node.index().into()), Sway::default()));
        }
        plants[0].0.size = size;
    }

    fn follow_strip(&mut self, is_stale: bool, node: &Node, nodes: &NodePool, ground: &Colliders) {
        let aspects = self.pictures.iter().map(|picture| picture.aspect);
        let carrier = body_2d_of(node, nodes);
        let carrier = carrier.filter(|body| body.body_type() != RigidBodyType::Static);
        let carrier = carrier.map(|body| body.handle());
        let is_near = |area: &Area| area.overlaps(&self.plane.area_in_world(self.whole_area()));
        let is_stale = is_stale
            || !aspects.clone().eq(self.aspects.iter().copied())
            || carrier != self.carrier
            || carrier.is_some_and(|body| ground.moved.contains(&body))
            || ground.changed.iter().any(is_near);
        if is_stale {
            (self.aspects, self.carrier) = (aspects.collect(), carrier);
            let has_ground =
                ground.solids_in(&self.plane, self.settings.area(), carrier).next().is_some();
            self.has_ground = has_ground && *self.settings.layout.follows_ground;
            self.patches.values_mut().for_each(|patch| patch.is_current = false);
            let patches = self.settings.count.div_ceil(SLOTS_A_PATCH);
            self.patches.retain(|index, _| *index < patches || *index == OWN_SPRITE);
        }
    }

    fn whole_area(&self) -> Area {
        self.strip().area_of(&(0..*self.settings.count))
    }

    /// The strip's patches whose plants may reach into an area of its plane.
    pub fn patches_near(&self, area: Area) -> Range<u32> {
        if *self.settings.count == 0 {
            return 0..0;
        }
        let slots = self.strip().slots_in(area.padded(self.strip().largest().max()));
        match slots.is_empty() {
            true => 0..0,
            false => slots.start / SLOTS_A_PATCH..slots.end.div_ceil(SLOTS_A_PATCH),
        }
    }

    pub fn grow(&self, patch: u32, colliders: &Colliders) -> Vec<Sprig> {
        let first = patch * SLOTS_A_PATCH;
        let slots = first..(first + SLOTS_A_PATCH).min(*self.settings.count);
        let ground = self.has_ground.then(|| {
            let area = self.strip().area_of(&slots);
            colliders.solids_in(&self.plane, area, self.carrier).collect::<Vec<_>>()
        });
        self.strip().grow(slots, ground.as_deref())
    }

    /// Brings the patches near an area up to date, and returns them with the node's own sprite.
    pub fn tend(&mut self, area: Area, colliders: &Colliders) -> impl Iterator<Item = u32> {
        let near = self.patches_near(area);
        for index in near.clone() {
            if self.patches.get(&index).is_none_or(|patch| !patch.is_current) {
                let sprigs = self.grow(index, colliders);
                let patch = self.patches.entry(index).or_default();
                let mut swaying: FxHashMap<_, _> =
                    patch.plants.drain(..).map(|(sprig, sway)| (sprig.id, sway)).collect();
                let resume = |sprig: Sprig| (sprig, swaying.remove(&sprig.id).unwrap_or_default());
                (patch.plants, patch.is_current) = (sprigs.into_iter().map(resume).collect(), true);
            }
            self.patches.entry(index).and_modify(|patch| patch.idle_seconds = 0.0);
        }
        near.chain(self.patches.contains_key(&OWN_SPRITE).then_some(OWN_SPRITE))
    }

    /// Lets time pass. The wind blows only on what the last `frame` showed.
    pub fn advance(&mut self, wind: &Wind, frame: u64, dt: f32) {
        let Self { settings, plane, patches, cuts, .. } = self;
        cuts.now += f64::from(dt);
        if !cuts.stamps.is_empty() {
            cuts.stamps.forget_before(cuts.now - f64::from(Regrowth::new(&settings.cutting).end));
        }
        let way = wind.direction().x.signum();
        let has_gusts = *settings.wind.base != 0.0 || *settings.wind.multiplier != 0.0;
        let strength = f32::from(has_gusts) * wind.intensity() * way * plane.right().x;
        let mut step = None;
        patches.retain(|index, patch| {
            let is_seen = patch.seen_in == Some(frame);
            let strength = if is_seen { strength } else { 0.0 };
            if std::mem::take(&mut patch.is_touched) || patch.awake > 0 || strength != 0.0 {
                let step = step.get_or_insert_with(|| SwayStep::new(&settings.spring, dt));
                let midway = wind.seconds - f64::from(dt) / 2.0;
                let angle = (midway * f64::from(*settings.wind.frequency) % TAU) as f32;
                patch.awake = 0;
                for (sprig, sway) in &mut patch.plants {
                    let phase = sprig.random - way * PHASE_A_METRE * plane.in_world(sprig.root).x;
                    sway.advance(strength * wind_push(&settings.wind, angle + phase), step);
                    patch.awake += usize::from(sway.is_awake());
                }
            }
            patch.idle_seconds += dt;
            *index == OWN_SPRITE || is_seen || patch.awake > 0 || patch.idle_seconds < KEEP_SECONDS
        });
    }

    pub fn bytes(&self) -> usize {
        let plants: usize = self.patches.values().map(|patch| patch.plants.capacity()).sum();
        plants * size_of::<(Sprig, Sway)>() + self.cuts.stamps.bytes() + self.settings.paint.bytes()
    }
}
