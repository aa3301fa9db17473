//! The running fields of a scene, and the cuts of those that are not.

use crate::{
    error::GrassError,
    field::{Field, FieldContext, FieldSettings, Findings, Harvest, ModelPlant, NOT_LOADED},
    interaction::{Cut, ForceField},
    math::{share_a_layer, Rect, Vec3},
    scripts::GrassField,
    settings::{FieldId, PlantId, Scripted, SiteSettings},
    sleepers::Sleepers,
    state::{CutsKey, SavedCuts},
    watch::Skipped,
};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle},
    fxhash::FxHashMap,
    scene::{collider::BitMask, graph::NodePool, node::Node},
};
use std::collections::BTreeMap;

/// A scene whose grass is disabled never hands its recent cuts on.
const MAX_RECENT_CUTS: usize = 4096;

/// A field on a disabled node. What the game does to it meanwhile is kept for it.
struct Disabled {
    key: CutsKey,
    to_world: Isometry3<f32>,
    /// The part of its plan that may have plants.
    area: Rect,
    layers: BitMask,
}

#[derive(Default)]
pub(super) struct Fields {
    disabled: BTreeMap<FieldId, Disabled>,
    /// What this update has found out for the scripts to keep.
    findings: Vec<(FieldId, Findings)>,
    pub running: BTreeMap<FieldId, Box<Field>>,
    pub saved: SavedCuts,
    pub sleepers: Sleepers,
    /// Those that the last update looked at, or a camera has come near since, in order.
    active: Vec<FieldId>,
    /// The zones and rings of the last update.
    force_fields: Vec<ForceField>,
    /// The greatest view distance that any has had.
    farthest_view: f32,
    /// The game's cuts since the last update, for the fields that start in the next.
    recent_cuts: Vec<Cut>,
    /// For each node, the least identity that none of its fields has had.
    unused_identities: FxHashMap<Handle<Node>, u32>,
}

impl Fields {
    pub fn update(
        &mut self,
        scripts: &[Scripted<FieldSettings>],
        skipped: Skipped,
        ctx: &mut FieldContext,
    ) {
        let mut earlier = BTreeMap::new();
        for node in scripts.iter().map(|it| it.node.handle()) {
            let own = (0..).map_while(|index| self.running.remove(&FieldId { node, index }));
            earlier.extend(own.map(|field| (field.key, field)));
        }
        if self.running.len() > skipped.count {
            let gone = self.running.keys().filter(|id| !skipped.contains(id.node));
            let gone: Vec<_> = gone.copied().collect();
            earlier.extend(
                gone.iter().filter_map(|id| self.running.remove(id)).map(|it| (it.key, it)),
            );
        }
        self.sleepers.begin();
        self.active.clear();
        for Scripted { node, index, checked } in scripts {
            let id = FieldId { node: node.handle(), index: *index };
            let key = (id.node, checked.settings.identity.unwrap_or(*index as u32));
            let known = earlier.remove(&key);
            let is_new = known.is_none();
            let mut field =
                known.unwrap_or_else(|| Field::new(id, key, self.saved.take(key)).into());
            field.id = id;
            self.disabled.remove(&id);
            self.findings.extend(field.update(checked, node, ctx).map(|it| (id, it)));
            self.recent_cuts.iter().filter(|_| is_new).for_each(|cut| drop(field.cut(cut)));
            self.sleepers.report(id.node, field.resting_area());
            self.farthest_view = self.farthest_view.max(field.view_distance());
            self.running.insert(id, field);
            self.active.push(id);
        }
        self.active.sort_unstable();
        self.sleepers.finish(skipped);
        self.recent_cuts.clear();
        for (key, field) in earlier {
            let (to_world, area) = field.place();
            self.disabled
                .insert(field.id, Disabled { key, to_world, area, layers: field.layers() });
            self.saved.put(key, field.close(ctx.events));
        }
        let has_script = |(node, identity): CutsKey| {
            let fields = ctx
                .nodes
                .try_borrow(node)
                .into_iter()
                .flat_map(|it| it.try_get_scripts::<GrassField>());
            fields.zip(0..).any(|(field, index)| field.identity.unwrap_or(index) == identity)
        };
        self.disabled.retain(|id, it| has_script(it.key) && !self.running.contains_key(id));
        // A node that is taken out of the graph may be put back, until another has its place.
        self.saved.sweep(has_script, |node| ctx.nodes.handle_from_index(node.index()) == node);
        self.unused_identities.retain(|node, _| ctx.nodes.is_valid_handle(*node));
    }

    /// After each update.
    pub fn tell_scripts(&mut self, nodes: &mut NodePool) {
        for (id, findings) in self.findings.drain(..) {
            let node = nodes.try_borrow_mut(id.node).ok();
            if let Some(script) =
                node.and_then(|it| it.try_get_scripts_mut::<GrassField>().nth(id.index))
            {
                script.keep(findings);
            }
        }
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.running.values_mut().for_each(|field| field.shift_origin(offset));
        self.disabled.values_mut().for_each(|it| it.to_world.translation.vector += offset);
        self.sleepers.forget_places();
    }

    pub fn remove_plant(&mut self, id: FieldId, plant: PlantId) -> Result<ModelPlant, GrassError> {
        if let Some(field) = self.running.get_mut(&id) {
            self.sleepers.wake(id.node);
            return field.remove_plant(plant);
        }
        let refuse = |cause| GrassError::new(format!("Cannot remove the plant: {cause}."));
        let field = self.disabled.get(&id).ok_or_else(|| refuse("its field is not running"))?;
        let cuts = self.saved.get_mut(field.key);
        if cuts.plants.is_removed(plant) {
            return Err(refuse("it is gone"));
        }
        cuts.plants.remove(plant, None, cuts.now);
        Ok(ModelPlant::unloaded(id, plant, None, &field.to_world))
    }

    /// Returns whether it had been removed.
    pub fn restore_plant(&mut self, id: FieldId, plant: PlantId) -> bool {
        self.sleepers.wake(id.node);
        match (self.running.get_mut(&id), self.disabled.get(&id)) {
            (Some(field), _) => field.restore_plant(plant),
            (_, Some(field)) => self.saved.get_mut(field.key).plants.restore(plant, None),
            _ => false,
        }
    }

    pub fn active(&self) -> impl Iterator<Item = &Field> {
        self.active.iter().map(|id| &*self.running[id])
    }

    pub fn for_each_active(&mut self, mut visit: impl FnMut(&mut Field)) {
        for id in &self.active {
            self.running.get_mut(id).into_iter().for_each(|field| visit(field));
        }
    }

    pub fn feel(&mut self, force_fields: Vec<ForceField>) {
        self.for_each_active(|field| field.feel(&force_fields));
        self.force_fields = force_fields;
    }

    /// Makes those active that a camera may see. `seen` gives the world's plan that it sees of plants
    /// with some view distance.
    pub fn wake_in_view(&mut self, seen: impl Fn(f32) -> Rect) {
        let mut near = Vec::new();
        self.sleepers.visit(seen(self.farthest_view), |node, area| {
            let field = self.running.get(&node.into());
            near.extend(
                field.filter(|it| area.overlaps(&seen(it.view_distance()))).map(|it| it.id),
            );
        });
        for id in near {
            self.sleepers.wake(id.node);
            if let Err(at) = self.active.binary_search(&id) {
                self.active.insert(at, id);
                self.running.entry(id).and_modify(|field| field.feel(&self.force_fields));
            }
        }
    }

    /// `cut` is in world space, and within its limits.
    pub fn cut(&mut self, cut: Cut) -> Vec<Harvest> {
        self.recent_cuts.extend((self.recent_cuts.len() < MAX_RECENT_CUTS).then_some(cut));
        self.defer_for_disabled(cut);
        let mut fallen = Vec::new();
        for field in self.running.values_mut() {
            fallen.extend(field.cut(&cut));
            if !field.is_idle() {
                self.sleepers.wake(field.id.node);
            }
        }
        fallen
    }

    pub fn defer_for_disabled(&mut self, cut: Cut) {
        for field in self.disabled.values().filter(|it| share_a_layer(it.layers, cut.layers)) {
            let own = cut.moved(&field.to_world.inverse());
            if own.area().overlaps(&field.area) {
                self.saved.get_mut(field.key).defer(own, NOT_LOADED, |_| true);
            }
        }
    }

    /// Takes note of the fields on disabled nodes that have not run, as in a game that was saved so.
    pub fn note_disabled(&mut self, nodes: &[&Node]) {
        for node in nodes {
            for (index, script) in node.try_get_scripts::<GrassField>().enumerate() {
                let id = FieldId { node: node.handle(), index };
                self.disabled.entry(id).or_insert_with(|| Disabled {
                    key: (id.node, script.identity.unwrap_or(index as u32)),
                    to_world: script.placement.frame(&node.global_transform()),
                    area: Rect::centred(if script.placement.is_surface() {
                        SiteSettings::MAX_SPAN
                    } else {
                        script.usable_span()
                    }),
                    layers: *script.layers,
                });
            }
        }
    }

    /// The identity of a field that is starting: the one that it has, unless one of `others` has
    /// that too. Otherwise its place on its node, unless a field has had that.
    pub fn identify(&mut self, id: FieldId, own: Option<u32>, others: &[u32]) -> u32 {
        let unused = self.unused_identities.entry(id.node).or_default();
        let free = others.iter().map(|it| it.saturating_add(1)).fold(*unused, u32::max);
        let identity = own.filter(|it| !others.contains(it)).unwrap_or(free.max(id.index as u32));
        *unused = free.max(identity.saturating_add(1));
        identity
    }

    /// The cuts of every field, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        self.running.values().for_each(|field| saved.put(field.key, field.cuts()));
        saved
    }
}
