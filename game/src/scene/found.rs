//! Sorts the nodes that an update looks at by what they are to the grass.

use super::script_cache::Found;
use crate::{
    interaction::ActorNode,
    prefetch::{prefetch, prefetch_from, AHEAD},
    scripts::{Foliage2d, GrassActor, GrassArea, GrassField, GrassWind, GroundRipple, Squishable},
    watch::{Role, Watch},
};
use fyrox::{
    scene::{
        base::Base,
        camera::Camera,
        collider::BitMask,
        dim2::{collider::Collider, rigidbody::RigidBody as RigidBody2d},
        light::{directional::DirectionalLight, point::PointLight, spot::SpotLight},
        node::{Node, NodeAsAny},
        probe::ReflectionProbe,
        rigidbody::RigidBody,
    },
    script::ScriptTrait,
};
use smallvec::SmallVec;
use std::any::TypeId;

/// The scripts of this many nodes are found together, while those are in the processor's cache.
const NODES_A_BATCH: usize = 32;

/// In Fyrox 1.0.1, all that is read of a node's base lies in its last two fifths. Only speed depends on it.
const FIRST_BYTE_READ: usize = size_of::<Base>() / 5 * 3;

/// Only enabled ones. Their scripts are yet to be compared with their last copies.
#[derive(Default)]
pub(super) struct FoundNodes<'a> {
    pub fields: Vec<Found<'a, GrassField>>,
    pub actors: Vec<Found<'a, GrassActor>>,
    /// One for each of those.
    pub actor_nodes: Vec<ActorNode>,
    pub areas: Vec<Found<'a, GrassArea>>,
    pub foliage: Vec<Found<'a, Foliage2d>>,
    pub ripples: Vec<Found<'a, GroundRipple>>,
    pub winds: Vec<(&'a GrassWind, &'a Node)>,
    pub squishables: Vec<(&'a Squishable, &'a Node)>,
    pub lights: Vec<&'a Node>,
    pub probes: Vec<&'a ReflectionProbe>,
    pub bodies: Vec<&'a RigidBody>,
    pub cameras: Vec<&'a Node>,
    /// The one exception: disabled nodes that have scripts.
    pub disabled: Vec<&'a Node>,
    pub colliders_2d: Vec<&'a Collider>,
    pub has_bodies_2d: bool,
}

impl<'a> FoundNodes<'a> {
    /// With room for this many actors.
    pub fn new(actors: usize) -> Self {
        let (actors, actor_nodes) = (Vec::with_capacity(actors), Vec::with_capacity(actors));
        Self { actors, actor_nodes, ..Default::default() }
    }

    /// Each comes with its index. Nodes and then their scripts are gone through in short loops, which
    /// let the processor wait for the memory of many at once.
    pub fn add(&mut self, nodes: &[(usize, &'a Node)], watch: &mut Watch) {
        let mut scripted = SmallVec::<[_; NODES_A_BATCH]>::new();
        let mut later = nodes.iter().skip(AHEAD);
        for batch in nodes.chunks(NODES_A_BATCH) {
            for &(index, node) in batch {
                later.next().inspect(|it| prefetch_from::<Base>(it.1, FIRST_BYTE_READ));
                let base: &Base = node;
                let (is_enabled, has_scripts) =
                    (base.is_globally_enabled(), base.script_count() > 0);
                let is_followed = self.add_by_type(node, is_enabled);
                if is_enabled && has_scripts {
                    scripted.push((index, node, base, is_followed));
                } else {
                    self.disabled.extend(has_scripts.then_some(node));
                    let is_busy = is_followed || has_scripts;
                    watch.set_role(index, if is_busy { Role::Busy } else { Role::Plain });
                }
            }
            for (_, _, base, _) in &scripted {
                base.script(0).inspect(|it| prefetch::<dyn ScriptTrait>(&***it));
            }
            for (index, node, base, is_followed) in scripted.drain(..) {
                let role = self.add_scripts(node, base);
                watch.set_role(index, if is_followed { Role::Busy } else { role });
            }
        }
    }

    /// Each with a bound on the metres that its plants reach, and its layers.
    pub fn disabled_foliage(&self) -> impl Iterator<Item = (&'a Node, f32, BitMask)> + '_ {
        self.disabled.iter().filter_map(|node| {
            let script = node.try_get_script::<Foliage2d>()?;
            let is_scattered = *script.count > 0 || *script.top_down.density > 0.0;
            let spread = if is_scattered {
                script.span.hypot(*script.reach) + script.height.max
            } else {
                0.0
            };
            Some((*node, spread + node.world_bounding_box().half_extents().norm(), *script.layers))
        })
    }

    /// Puts those that were added later among the rest.
    pub fn sort(&mut self) {
        self.fields.sort_by_key(|it| it.handle.index());
        self.foliage.sort_by_key(|it| it.handle.index());
    }

    /// Returns whether the grass follows nodes of its type.
    #[inline]
    fn add_by_type(&mut self, node: &'a Node, is_enabled: bool) -> bool {
        let lights = [
            TypeId::of::<DirectionalLight>(),
            TypeId::of::<PointLight>(),
            TypeId::of::<SpotLight>(),
        ];
        // Each cast of a node costs two virtual calls, and this is done for every node.
        let (kind, node) = (NodeAsAny::as_any(&**node).type_id(), is_enabled.then_some(node));
        if lights.contains(&kind) {
            self.lights.extend(node);
        } else if kind == TypeId::of::<ReflectionProbe>() {
            self.probes.extend(node.and_then(|it| it.cast::<ReflectionProbe>()));
        } else if kind == TypeId::of::<Camera>() {
            self.cameras.extend(node);
        } else if kind == TypeId::of::<RigidBody>() {
            self.bodies.extend(node.and_then(|it| it.cast::<RigidBody>()));
        } else if kind == TypeId::of::<Collider>() {
            self.colliders_2d.extend(node.and_then(|it| it.cast::<Collider>()));
        } else if kind == TypeId::of::<RigidBody2d>() {
            self.has_bodies_2d |= is_enabled;
        } else {
            return false;
        }
        true
    }

    #[inline]
    fn add_scripts(&mut self, node: &'a Node, base: &'a Base) -> Role {
        let [mut fields, mut actors, mut foliage, mut ripples, mut squishables, mut areas] = [0; 6];
        let (handle, is_alone, mut role) = (base.handle(), base.script_count() == 1, Role::Plain);
        macro_rules! add {
            ($list:ident, $script:expr, $extra:expr) => {{
                self.$list.push(Found {
                    node,
                    handle,
                    index: $list,
                    script: $script,
                    extra: $extra,
                });
                $list += 1;
            }};
        }
        for script in base.scripts().map(|script| script.as_any_ref()) {
            let own = if let Some(actor) = script.downcast_ref() {
                let all = if is_alone { 1 } else { base.try_get_scripts::<GrassActor>().count() };
                add!(actors, actor, all);
                self.actor_nodes.push(ActorNode::of(base));
                Role::Busy
            } else if let Some(first) = script.downcast_ref().filter(|_| foliage == 0) {
                let all = if is_alone { 1 } else { base.try_get_scripts::<Foliage2d>().count() };
                add!(foliage, first, all);
                Role::Foliage
            } else if let Some(area) = script.downcast_ref() {
                add!(areas, area, 0);
                Role::Area
            } else if let Some(field) = script.downcast_ref::<GrassField>() {
                add!(fields, field, field.hidden_revision());
                Role::Field
            } else if let Some(ripple) = script.downcast_ref().filter(|_| ripples == 0) {
                add!(ripples, ripple, 0);
                Role::Busy
            } else if let Some(plant) = script.downcast_ref().filter(|_| squishables == 0) {
                squishables += 1;
                self.squishables.push((plant, node));
                Role::Squishable
            } else if let Some(wind) = script.downcast_ref() {
                self.winds.push((wind, node));
                Role::Busy
            } else {
                continue;
            };
            role = if role == Role::Plain { own } else { Role::Busy };
        }
        role
    }
}
