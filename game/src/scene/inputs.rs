//! Finds a scene's scripts in each frame, and turns them into checked settings.

use crate::{
    dim2::{FoliageSettings, Nodes2d},
    field::FieldSettings,
    scripts::{Foliage2d, GrassActor, GrassField, GrassWind, GroundRipple, Squishable},
    settings::{ActorSettings, Checked, RippleSettings, Scripted},
};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    scene::{dim2::collider::Collider, graph::NodePool, node::Node, probe::ReflectionProbe},
};

/// What the enabled nodes of a scene ask for in one frame.
#[derive(Default)]
pub(super) struct SceneInputs<'a> {
    pub fields: Vec<Scripted<'a, FieldSettings>>,
    pub actors: Vec<Scripted<'a, ActorSettings>>,
    pub winds: Vec<(&'a GrassWind, &'a Node)>,
    pub squishables: Vec<(&'a Squishable, &'a Node)>,
    pub lights: Vec<&'a Node>,
    pub probes: Vec<&'a ReflectionProbe>,
    pub nodes_2d: Nodes2d<'a>,
}

/// A node, and a place among its scripts of one type.
type ScriptKey = (Handle<Node>, usize);

struct Cached<S, T> {
    /// As the script had it, to notice edits, with the revision of what else it depends on.
    given: (S, usize),
    checked: Checked<T>,
    is_present: bool,
}

/// Checks a script only after it has changed.
struct ScriptCache<S, T> {
    by_key: FxHashMap<ScriptKey, Cached<S, T>>,
    /// This frame's scripts, in the order of their nodes.
    present: Vec<ScriptKey>,
    revisions: u64,
}

impl<S, T> Default for ScriptCache<S, T> {
    fn default() -> Self {
        Self { by_key: Default::default(), present: Vec::new(), revisions: 0 }
    }
}

impl<S: Clone + PartialEq, T> ScriptCache<S, T> {
    fn note(
        &mut self,
        key: ScriptKey,
        script: &S,
        extra: usize,
        check: impl FnOnce(&S, &mut Vec<String>) -> T,
    ) {
        self.present.push(key);
        let is_current = |it: &&mut Cached<S, T>| it.given.0 == *script && it.given.1 == extra;
        if let Some(cached) = self.by_key.get_mut(&key).filter(is_current) {
            cached.is_present = true;
            return;
        }
        self.revisions += 1;
        let mut problems = Vec::new();
        let checked =
            Checked { settings: check(script, &mut problems), problems, revision: self.revisions };
        self.by_key
            .insert(key, Cached { given: (script.clone(), extra), checked, is_present: true });
    }

    /// Forgets the scripts that were not noted since the last call, and lists the rest.
    fn finish<'a>(&'a mut self, nodes: &'a NodePool) -> Vec<Scripted<'a, T>> {
        self.by_key.retain(|_, cached| std::mem::take(&mut cached.is_present));
        let by_key = &self.by_key;
        let scripted = |key: ScriptKey| {
            Some(Scripted {
                node: nodes.try_borrow(key.0).ok()?,
                index: key.1,
                checked: &by_key.get(&key)?.checked,
            })
        };
        self.present.drain(..).filter_map(scripted).collect()
    }
}

#[derive(Default)]
pub(super) struct ScriptReader {
    fields: ScriptCache<GrassField, FieldSettings>,
    actors: ScriptCache<GrassActor, ActorSettings>,
    foliage: ScriptCache<Foliage2d, FoliageSettings>,
    ripples: ScriptCache<GroundRipple, RippleSettings>,
}

impl ScriptReader {
    pub fn read<'a>(&'a mut self, nodes: &'a NodePool) -> SceneInputs<'a> {
        let mut inputs = SceneInputs::default();
        for node in nodes.iter().filter(|node| node.is_globally_enabled()) {
            let is_light =
                node.is_directional_light() || node.is_point_light() || node.is_spot_light();
            inputs.lights.extend(is_light.then_some(node));
            inputs.probes.extend(node.cast::<ReflectionProbe>());
            inputs.nodes_2d.colliders.extend(node.cast::<Collider>());
            if node.script_count() > 0 {
                self.read_scripts(node, &mut inputs);
            }
        }
        inputs.fields = self.fields.finish(nodes);
        inputs.actors = self.actors.finish(nodes);
        inputs.nodes_2d.foliage = self.foliage.finish(nodes);
        inputs.nodes_2d.ripples = self.ripples.finish(nodes);
        inputs
    }

    fn read_scripts<'a>(&mut self, node: &'a Node, inputs: &mut SceneInputs<'a>) {
        let handle = node.handle();
        for (index, field) in node.try_get_scripts::<GrassField>().enumerate() {
            self.fields.note((handle, index), field, field.biome_revision(), GrassField::settings);
        }
        let actors = node.try_get_scripts::<GrassActor>().count();
        for (index, actor) in node.try_get_scripts::<GrassActor>().enumerate() {
            self.actors.note((handle, index), actor, actors, |actor, problems| {
                // When one is added or removed, the others must not take up each other's paths.
                let mut settings = actor.settings(problems);
                settings.teleports = settings.teleports.wrapping_add((actors as u32) << 16);
                settings
            });
        }
        let mut foliage = node.try_get_scripts::<Foliage2d>();
        if let Some(first) = foliage.next() {
            let others = foliage.count();
            self.foliage.note((handle, 0), first, others, |script, problems| {
                let ignored = "its node has several, and only the first is used.";
                problems.extend((others > 0).then(|| ignored.into()));
                script.settings(problems)
            });
        }
        if let Some(ripple) = node.try_get_script::<GroundRipple>() {
            self.ripples.note((handle, 0), ripple, 0, GroundRipple::settings);
        }
        inputs.winds.extend(node.try_get_scripts().map(|wind| (wind, node)));
        inputs.squishables.extend(node.try_get_script().map(|plant| (plant, node)));
    }
}
