//! Finds a scene's scripts in each frame, and turns them into checked settings.

use super::script_cache::ScriptCache;
use crate::{
    dim2::{FoliageSettings, Nodes2d},
    field::FieldSettings,
    scripts::{Foliage2d, GrassActor, GrassArea, GrassField, GrassWind, GroundRipple, Squishable},
    settings::{ActorSettings, AreaSettings, RippleSettings, Scripted, SquishMode},
};
use fyrox::scene::{
    dim2::collider::Collider,
    graph::NodePool,
    light::{directional::DirectionalLight, point::PointLight, spot::SpotLight},
    node::{Node, NodeAsAny},
    probe::ReflectionProbe,
    rigidbody::RigidBody,
};
use std::{any::TypeId, sync::Arc};

/// What the enabled nodes of a scene ask for in one frame.
#[derive(Default)]
pub(super) struct SceneInputs<'a> {
    pub fields: Vec<Scripted<'a, FieldSettings>>,
    pub actors: Vec<Scripted<'a, ActorSettings>>,
    pub areas: Vec<Scripted<'a, Arc<AreaSettings>>>,
    pub winds: Vec<(&'a GrassWind, &'a Node)>,
    pub squishables: Vec<(&'a Squishable, &'a Node)>,
    pub lights: Vec<&'a Node>,
    pub probes: Vec<&'a ReflectionProbe>,
    pub bodies: Vec<&'a RigidBody>,
    pub nodes_2d: Nodes2d<'a>,
}

impl SceneInputs<'_> {
    pub fn squishes_by_history(&self) -> bool {
        let species = self.fields.iter().flat_map(|field| &field.checked.settings.species);
        let plants = self.squishables.iter().map(|(plant, _)| &plant.squish);
        species.map(|it| &it.squish).chain(plants).any(|it| *it.mode == SquishMode::History)
    }
}

/// The scripts of one frame, each as its node and its place among those of its type there.
#[derive(Default)]
struct Noted<'a> {
    fields: Vec<(&'a Node, usize)>,
    actors: Vec<(&'a Node, usize)>,
    areas: Vec<(&'a Node, usize)>,
    foliage: Vec<(&'a Node, usize)>,
    ripples: Vec<(&'a Node, usize)>,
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
    pub fn read<'a>(&'a mut self, nodes: &'a NodePool) -> SceneInputs<'a> {
        let (mut inputs, mut noted) = (SceneInputs::default(), Noted::default());
        noted.actors.reserve(self.actors.len());
        let lights = [
            TypeId::of::<DirectionalLight>(),
            TypeId::of::<PointLight>(),
            TypeId::of::<SpotLight>(),
        ];
        for node in nodes.iter().filter(|node| node.is_globally_enabled()) {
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
            self.read_scripts(node, &mut noted, &mut inputs);
        }
        inputs.fields = self.fields.finish(noted.fields);
        inputs.actors = self.actors.finish(noted.actors);
        inputs.areas = self.areas.finish(noted.areas);
        inputs.nodes_2d.foliage = self.foliage.finish(noted.foliage);
        inputs.nodes_2d.ripples = self.ripples.finish(noted.ripples);
        inputs
    }

    pub fn bytes(&self) -> usize {
        self.fields.bytes()
            + self.areas.bytes()
            + self.actors.bytes()
            + self.foliage.bytes()
            + self.ripples.bytes()
    }

    fn read_scripts<'a>(
        &mut self,
        node: &'a Node,
        noted: &mut Noted<'a>,
        inputs: &mut SceneInputs<'a>,
    ) {
        let [mut fields, mut actors, mut foliage, mut ripples, mut squishables, mut areas] = [0; 6];
        let next = |count: &mut usize| (node, std::mem::replace(count, *count + 1));
        let is_alone = node.script_count() == 1;
        for script in node.scripts().map(|script| script.as_any_ref()) {
            if let Some(actor) = script.downcast_ref::<GrassActor>() {
                let all = if is_alone { 1 } else { node.try_get_scripts::<GrassActor>().count() };
                noted.actors.push((node, actors));
                self.actors.note(next(&mut actors), actor, all, |actor, problems| {
                    // When one is added or removed, the others must not take up each other's paths.
                    let mut settings = actor.settings(problems);
                    settings.teleports = settings.teleports.wrapping_add((all as u32) << 16);
                    settings
                });
            } else if let Some(first) = script.downcast_ref::<Foliage2d>().filter(|_| foliage == 0)
            {
                let all = if is_alone { 1 } else { node.try_get_scripts::<Foliage2d>().count() };
                noted.foliage.push((node, 0));
                self.foliage.note(next(&mut foliage), first, all, |script, problems| {
                    let ignored = "its node has several, and only the first is used.";
                    problems.extend((all > 1).then(|| ignored.into()));
                    script.settings(problems)
                });
            } else if let Some(area) = script.downcast_ref::<GrassArea>() {
                noted.areas.push((node, areas));
                self.areas
                    .note(next(&mut areas), area, 0, |it, problems| it.settings(problems).into());
            } else if let Some(field) = script.downcast_ref::<GrassField>() {
                noted.fields.push((node, fields));
                self.fields.note(
                    next(&mut fields),
                    field,
                    field.biome_revision(),
                    GrassField::settings,
                );
            } else if let Some(ripple) =
                script.downcast_ref::<GroundRipple>().filter(|_| ripples == 0)
            {
                noted.ripples.push((node, 0));
                self.ripples.note(next(&mut ripples), ripple, 0, GroundRipple::settings);
            } else if let Some(plant) = script.downcast_ref().filter(|_| squishables == 0) {
                squishables += 1;
                inputs.squishables.push((plant, node));
            } else {
                inputs.winds.extend(script.downcast_ref().map(|wind| (wind, node)));
            }
        }
    }
}
