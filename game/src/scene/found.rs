//! Classifies a graph's nodes, and validates their scripts.

use crate::{
    dim2::FoliageSettings,
    engine::{prefetch_node, FoundScript, ScriptTracker, AHEAD},
    field::FieldSettings,
    interaction::ActorNode,
    scripts::{
        Foliage2d, GrassActor, GrassArea, GrassAtmosphere, GrassClimate, GrassField, GrassIvy,
        GrassWind, GroundRipple, Squishable,
    },
    settings::{within_limits, ActorSettings, AreaSettings, IvySettings, RippleSettings},
};
use fyrox::{
    scene::{
        base::Base,
        camera::Camera,
        collider::BitMask,
        dim2::{collider::Collider, rigidbody::RigidBody as RigidBody2d},
        graph::NodePool,
        light::{directional::DirectionalLight, point::PointLight, spot::SpotLight},
        node::{Node, NodeAsAny},
        probe::ReflectionProbe,
        rigidbody::RigidBody,
    },
    script::ScriptTrait,
};
use fyrox_grass_core::simd::prefetch;
use smallvec::SmallVec;
use std::{any::TypeId, sync::Arc};

/// Nodes per batch, so that they are still cached when their scripts are read.
const NODES_PER_BATCH: usize = 32;

/// The enabled nodes that the grass follows.
#[derive(Default)]
pub(super) struct FoundNodes<'a> {
    pub fields: Vec<FoundScript<'a, GrassField>>,
    pub actors: Vec<FoundScript<'a, GrassActor>>,
    /// One for each actor.
    pub actor_nodes: Vec<ActorNode>,
    pub areas: Vec<FoundScript<'a, GrassArea>>,
    pub foliage: Vec<FoundScript<'a, Foliage2d>>,
    pub ripples: Vec<FoundScript<'a, GroundRipple>>,
    pub squishables: Vec<FoundScript<'a, Squishable>>,
    pub ivies: Vec<FoundScript<'a, GrassIvy>>,
    pub winds: Vec<(&'a GrassWind, &'a Node)>,
    pub climates: Vec<(&'a GrassClimate, &'a Node)>,
    pub atmospheres: Vec<(&'a GrassAtmosphere, &'a Node)>,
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
    /// Walks nodes and scripts in short batches, so that their cache misses overlap.
    fn new(nodes: &'a NodePool, likely_actors: usize) -> Self {
        let (actors, actor_nodes) =
            (Vec::with_capacity(likely_actors), Vec::with_capacity(likely_actors));
        let mut found = Self { actors, actor_nodes, ..Default::default() };
        let mut scripted = SmallVec::<[(&Node, &Base); NODES_PER_BATCH]>::new();
        let mut later = nodes.iter().skip(AHEAD);
        for node in nodes.iter() {
            if let Some(later) = later.next() {
                prefetch_node(later);
            }
            let base: &Base = node;
            if base.is_globally_enabled() {
                found.add_by_type(node);
                if let Some(script) = base.script(0) {
                    prefetch::<dyn ScriptTrait>(&**script);
                }
                if base.script_count() > 0 {
                    scripted.push((node, base));
                }
            } else if base.script_count() > 0 {
                found.disabled.push(node);
            }
            if scripted.len() == NODES_PER_BATCH {
                scripted.drain(..).for_each(|(node, base)| found.add_scripts(node, base));
            }
        }
        scripted.drain(..).for_each(|(node, base)| found.add_scripts(node, base));
        found
    }

    /// Disabled foliage nodes, each with its reach in metres and its layers.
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

    #[inline]
    fn add_by_type(&mut self, node: &'a Node) {
        let lights = [
            TypeId::of::<DirectionalLight>(),
            TypeId::of::<PointLight>(),
            TypeId::of::<SpotLight>(),
        ];
        // Each cast of a node costs two virtual calls, and this is done for every node.
        let kind = NodeAsAny::as_any(&**node).type_id();
        if lights.contains(&kind) {
            self.lights.push(node);
        } else if kind == TypeId::of::<ReflectionProbe>() {
            self.probes.extend(node.cast::<ReflectionProbe>());
        } else if kind == TypeId::of::<Camera>() {
            self.cameras.push(node);
        } else if kind == TypeId::of::<RigidBody>() {
            self.bodies.extend(node.cast::<RigidBody>());
        } else if kind == TypeId::of::<Collider>() {
            self.colliders_2d.extend(node.cast::<Collider>());
        } else if kind == TypeId::of::<RigidBody2d>() {
            self.has_bodies_2d = true;
        }
    }

    #[inline]
    fn add_scripts(&mut self, node: &'a Node, base: &'a Base) {
        let [mut fields, mut actors, mut foliage, mut ripples, mut squishables, mut areas, mut ivies] =
            [0; 7];
        let (handle, is_alone) = (base.handle(), base.script_count() == 1);
        macro_rules! add {
            ($list:ident, $script:expr, $extra:expr) => {{
                self.$list.push(FoundScript {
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
            if let Some(actor) = script.downcast_ref::<GrassActor>() {
                prefetch(actor.falloff.keys());
                let all = if is_alone { 1 } else { base.try_get_scripts::<GrassActor>().count() };
                add!(actors, actor, all);
                self.actor_nodes.push(ActorNode::of(base));
            } else if let Some(first) = script.downcast_ref().filter(|_| foliage == 0) {
                let all = if is_alone { 1 } else { base.try_get_scripts::<Foliage2d>().count() };
                add!(foliage, first, all);
            } else if let Some(area) = script.downcast_ref() {
                add!(areas, area, 0);
            } else if let Some(field) = script.downcast_ref::<GrassField>() {
                add!(fields, field, field.hidden_revision());
            } else if let Some(ripple) = script.downcast_ref().filter(|_| ripples == 0) {
                add!(ripples, ripple, 0);
            } else if let Some(plant) = script.downcast_ref().filter(|_| squishables == 0) {
                add!(squishables, plant, 0);
            } else if let Some(ivy) = script.downcast_ref() {
                add!(ivies, ivy, 0);
            } else if let Some(wind) = script.downcast_ref() {
                self.winds.push((wind, node));
            } else if let Some(atmosphere) = script.downcast_ref() {
                self.atmospheres.push((atmosphere, node));
            } else if let Some(climate) = script.downcast_ref() {
                self.climates.push((climate, node));
            }
        }
    }
}

/// The checked settings of a scene's scripts.
#[derive(Default)]
pub(super) struct SceneScripts {
    pub fields: ScriptTracker<GrassField, FieldSettings>,
    pub actors: ScriptTracker<GrassActor, ActorSettings>,
    pub areas: ScriptTracker<GrassArea, Arc<AreaSettings>>,
    pub foliage: ScriptTracker<Foliage2d, FoliageSettings>,
    pub ripples: ScriptTracker<GroundRipple, RippleSettings>,
    pub squishables: ScriptTracker<Squishable, Squishable>,
    pub ivies: ScriptTracker<GrassIvy, IvySettings>,
}

impl SceneScripts {
    pub fn update<'a>(&mut self, nodes: &'a NodePool) -> FoundNodes<'a> {
        let found = FoundNodes::new(nodes, self.actors.len());
        self.actors.update(&found.actors, |actor, all, problems| {
            // Adding or removing an actor counts as a teleport, so siblings do not swap paths.
            let mut settings = actor.settings(problems);
            settings.teleports = settings.teleports.wrapping_add((all as u32) << 16);
            settings
        });
        self.fields.update(&found.fields, |it, _, problems| it.settings(problems));
        self.areas.update(&found.areas, |it, _, problems| it.settings(problems).into());
        self.foliage.update(&found.foliage, |it, all, problems| {
            if all > 1 {
                problems.push("its node has several, and only the first is used.".into());
            }
            it.settings(problems)
        });
        self.ripples.update(&found.ripples, |it, _, problems| it.settings(problems));
        self.ivies.update(&found.ivies, |it, _, problems| it.settings(problems));
        self.squishables
            .update(&found.squishables, |it, _, problems| within_limits(it, "", problems));
        found
    }

    pub fn bytes(&self) -> usize {
        let Self { fields, actors, areas, foliage, ripples, squishables, ivies } = self;
        fields.bytes()
            + ivies.bytes()
            + actors.bytes()
            + areas.bytes()
            + foliage.bytes()
            + ripples.bytes()
            + squishables.bytes()
    }
}
