//! Finds a scene's scripts in each frame, and turns them into checked settings.

use super::script_cache::{Found, ScriptCache};
use crate::{
    dim2::{FoliageSettings, Nodes2d},
    field::FieldSettings,
    interaction::ActorNode,
    prefetch::prefetch,
    scripts::{Foliage2d, GrassActor, GrassArea, GrassField, GrassWind, GroundRipple, Squishable},
    settings::{ActorSettings, AreaSettings, RippleSettings, Scripted, SquishMode},
};
use fyrox::scene::{
    base::Base,
    dim2::{collider::Collider, rigidbody::RigidBody as RigidBody2d},
    graph::NodePool,
    light::{directional::DirectionalLight, point::PointLight, spot::SpotLight},
    node::{Node, NodeAsAny},
    probe::ReflectionProbe,
    rigidbody::RigidBody,
};
use smallvec::SmallVec;
use std::{any::TypeId, sync::Arc};

/// The scripts of this many nodes are found together, while those are in the processor's cache.
const NODES_A_BATCH: usize = 32;

/// What the enabled nodes of a scene ask for in one frame.
#[derive(Default)]
pub(super) struct SceneInputs<'a> {
    pub fields: Vec<Scripted<'a, FieldSettings>>,
    pub actors: Vec<Scripted<'a, ActorSettings>>,
    /// One for each of those.
    pub actor_nodes: Vec<ActorNode>,
    pub areas: Vec<Scripted<'a, Arc<AreaSettings>>>,
    pub winds: Vec<(&'a GrassWind, &'a Node)>,
    pub squishables: Vec<(&'a Squishable, &'a Node)>,
    pub lights: Vec<&'a Node>,
    pub probes: Vec<&'a ReflectionProbe>,
    pub bodies: Vec<&'a RigidBody>,
    pub has_bodies_2d: bool,
    pub nodes_2d: Nodes2d<'a>,
}

impl SceneInputs<'_> {
    pub fn squishes_by_history(&self) -> bool {
        let species = self.fields.iter().flat_map(|field| &field.checked.settings.species);
        let plants = self.squishables.iter().map(|(plant, _)| &plant.squish);
        species.map(|it| &it.squish).chain(plants).any(|it| *it.mode == SquishMode::History)
    }
}

/// The scripts of one frame that are yet to be compared with their last copies.
#[derive(Default)]
struct FoundScripts<'a> {
    fields: Vec<Found<'a, GrassField>>,
    actors: Vec<Found<'a, GrassActor>>,
    areas: Vec<Found<'a, GrassArea>>,
    foliage: Vec<Found<'a, Foliage2d>>,
    ripples: Vec<Found<'a, GroundRipple>>,
}

impl<'a> FoundScripts<'a> {
    fn add(&mut self, node: &'a Node, base: &'a Base, inputs: &mut SceneInputs<'a>) {
        let [mut fields, mut actors, mut foliage, mut ripples, mut squishables, mut areas] = [0; 6];
        let (handle, is_alone) = (base.handle(), base.script_count() == 1);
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
            if let Some(actor) = script.downcast_ref() {
                let all = if is_alone { 1 } else { base.try_get_scripts::<GrassActor>().count() };
                add!(actors, actor, all);
                inputs.actor_nodes.push(ActorNode::of(base));
            } else if let Some(first) = script.downcast_ref().filter(|_| foliage == 0) {
                let all = if is_alone { 1 } else { base.try_get_scripts::<Foliage2d>().count() };
                add!(foliage, first, all);
            } else if let Some(area) = script.downcast_ref() {
                add!(areas, area, 0);
            } else if let Some(field) = script.downcast_ref::<GrassField>() {
                add!(fields, field, field.biome_revision());
            } else if let Some(ripple) = script.downcast_ref().filter(|_| ripples == 0) {
                add!(ripples, ripple, 0);
            } else if let Some(plant) = script.downcast_ref().filter(|_| squishables == 0) {
                squishables += 1;
                inputs.squishables.push((plant, node));
            } else {
                inputs.winds.extend(script.downcast_ref().map(|wind| (wind, node)));
            }
        }
    }
}

#[derive(Default)]
pub(super) struct ScriptReader {
    fields: ScriptCache<GrassField, FieldSettings>,
    actors: ScriptCache<GrassActor, ActorSettings>,
    areas: ScriptCache<GrassArea, Arc<AreaSettings>>,
    foliage: ScriptCache<Foliage2d, FoliageSettings>,
    ripples: ScriptCache<GroundRipple, RippleSettings>,
}

impl ScriptReader {
    /// Nodes, their scripts and the scripts' contents are gone through in turn. Short loops let the
    /// processor wait for the memory of many at once.
    pub fn read<'a>(&'a mut self, nodes: &'a NodePool) -> SceneInputs<'a> {
        let (mut inputs, mut found) = (SceneInputs::default(), FoundScripts::default());
        let mut scripted = SmallVec::<[_; NODES_A_BATCH]>::new();
        found.actors.reserve(self.actors.len());
        inputs.actor_nodes.reserve(self.actors.len());
        found.foliage.reserve(self.foliage.len());
        let lights = [
            TypeId::of::<DirectionalLight>(),
            TypeId::of::<PointLight>(),
            TypeId::of::<SpotLight>(),
        ];
        for node in nodes.iter() {
            let base: &Base = node;
            if !base.is_globally_enabled() {
                continue;
            }
            // Each cast of a node costs two virtual calls, and this is done for every node.
            let kind = NodeAsAny::as_any(&**node).type_id();
            if lights.contains(&kind) {
                inputs.lights.push(node);
            } else if kind == TypeId::of::<ReflectionProbe>() {
                inputs.probes.extend(node.cast::<ReflectionProbe>());
            } else if kind == TypeId::of::<RigidBody>() {
                inputs.bodies.extend(node.cast::<RigidBody>());
            } else if kind == TypeId::of::<Collider>() {
                inputs.nodes_2d.colliders.extend(node.cast::<Collider>());
            }
            inputs.has_bodies_2d |= kind == TypeId::of::<RigidBody2d>();
            if base.script_count() > 0 {
                scripted.push((node, base));
            }
            if scripted.len() == NODES_A_BATCH {
                scripted.drain(..).for_each(|(node, base)| found.add(node, base, &mut inputs));
            }
        }
        scripted.into_iter().for_each(|(node, base)| found.add(node, base, &mut inputs));
        inputs.fields =
            self.fields.read(&found.fields, |_| (), |it, _, problems| it.settings(problems));
        let curve_of = |actor: &GrassActor| prefetch(actor.falloff.keys());
        inputs.actors = self.actors.read(&found.actors, curve_of, |actor, all, problems| {
            // When one is added or removed, the others must not take up each other's paths.
            let mut settings = actor.settings(problems);
            settings.teleports = settings.teleports.wrapping_add((all as u32) << 16);
            settings
        });
        inputs.areas =
            self.areas.read(&found.areas, |_| (), |it, _, problems| it.settings(problems).into());
        inputs.nodes_2d.foliage = self.foliage.read(
            &found.foliage,
            |_| (),
            |script, all, problems| {
                let ignored = "its node has several, and only the first is used.";
                problems.extend((all > 1).then(|| ignored.into()));
                script.settings(problems)
            },
        );
        inputs.nodes_2d.ripples =
            self.ripples.read(&found.ripples, |_| (), |it, _, problems| it.settings(problems));
        inputs
    }

    pub fn bytes(&self) -> usize {
        self.fields.bytes()
            + self.areas.bytes()
            + self.actors.bytes()
            + self.foliage.bytes()
            + self.ripples.bytes()
    }
}
