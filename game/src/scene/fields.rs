//! The running fields of a scene, and the cuts of those that are not.

use crate::{
    engine::{share_a_layer, Scripted},
    error::GrassError,
    field::{Field, FieldContext, FieldSettings, Harvest, ModelPlant, ScriptUpdates, NOT_LOADED},
    interaction::Cut,
    scripts::GrassField,
    settings::{FieldId, FieldKey, PlantId, SiteSettings},
    state::{CutsKey, Label, SavedCuts},
};
use fyrox::{
    core::{
        algebra::{Isometry3, Vector2},
        pool::Handle,
    },
    fxhash::FxHashMap,
    scene::{collider::BitMask, graph::NodePool, node::Node},
};
use fyrox_grass_core::{math::Vec3, rect::Rect};
use std::collections::BTreeMap;

/// Bounds `recent_cuts`, which is never drained while the grass is disabled.
const MAX_RECENT_CUTS: usize = 4096;
/// More rectangles than this are merged into one.
const MAX_LOST_FOOTPRINTS: usize = 256;

/// A field on a disabled node. What the game does to it meanwhile is kept for it.
struct Disabled {
    key: CutsKey,
    to_world: Isometry3<f32>,
    /// XZ bounds of the plants.
    rect: Rect,
    layers: BitMask,
    label: Label,
}

fn names_of(script: &Scripted<FieldSettings>) -> (FieldId, CutsKey) {
    let (node, index) = (script.node.handle(), script.index);
    (FieldId { node, index }, (node, script.checked.settings.identity.unwrap_or(index as u32)))
}

#[derive(Default)]
pub(super) struct Fields {
    disabled: BTreeMap<FieldId, Disabled>,
    script_updates: Vec<(FieldId, ScriptUpdates)>,
    /// In the order of their nodes.
    pub running: Vec<Field>,
    pub saved: SavedCuts,
    /// Where fields that have stopped had footprints, since the game last asked.
    pub lost_footprints: Vec<Rect>,
    /// The game's cuts since the last update, for the fields that start in the next.
    recent_cuts: Vec<Cut>,
    /// For each node, the least identity that none of its fields has had.
    unused_identities: FxHashMap<Handle<Node>, u32>,
}

impl Fields {
    pub fn get(&self, id: FieldId) -> Option<&Field> {
        Some(&self.running[self.position(id)?])
    }

    pub fn get_mut(&mut self, id: FieldId) -> Option<&mut Field> {
        self.position(id).map(|at| &mut self.running[at])
    }

    fn position(&self, id: FieldId) -> Option<usize> {
        let order = |it: FieldId| (it.node.index(), it.index);
        let at = self.running.binary_search_by_key(&order(id), |it| order(it.id)).ok()?;
        (self.running[at].id == id).then_some(at)
    }

    /// Gives it a running field for each script, in their order. A field is known by its key.
    fn relist(&mut self, scripts: &[Scripted<FieldSettings>], ctx: &mut FieldContext) {
        let mut earlier: BTreeMap<_, _> = self.running.drain(..).map(|it| (it.key, it)).collect();
        let kept: Vec<_> = scripts.iter().map(|it| earlier.remove(&names_of(it).1)).collect();
        for (key, field) in earlier {
            let ((to_world, rect), label) =
                (field.place(), field.label().cloned().unwrap_or_default());
            self.disabled
                .insert(field.id, Disabled { key, to_world, rect, layers: field.layers(), label });
            self.lost_footprints.extend(field.seen_footprints());
            self.saved.put(key, field.close(ctx.events));
        }
        // A tile may go and come back in one update.
        self.sweep(ctx.nodes);
        for (script, field) in scripts.iter().zip(kept) {
            let (id, key) = names_of(script);
            let label = || script.checked.settings.label(script.node, key.1, ctx.origin_shift);
            let mut field =
                field.unwrap_or_else(|| Field::new(id, key, self.saved.take(key, label)));
            field.id = id;
            self.running.push(field);
        }
        self.running.shrink_to_fit();
        self.running.iter().for_each(|it| _ = self.disabled.remove(&it.id));
        if self.lost_footprints.len() > MAX_LOST_FOOTPRINTS {
            self.lost_footprints =
                Vec::from_iter(self.lost_footprints.iter().copied().reduce(Rect::union));
        }
    }

    /// `updated` is given each field as it is done, and returns what else is wrong with it.
    pub fn update(
        &mut self,
        scripts: &[Scripted<FieldSettings>],
        ctx: &mut FieldContext,
        mut updated: impl FnMut(&Field) -> Vec<String>,
    ) {
        match scripts.iter().map(names_of).eq(self.running.iter().map(|it| (it.id, it.key))) {
            true => self.sweep(ctx.nodes),
            false => self.relist(scripts, ctx),
        }
        for (field, Scripted { node, checked, .. }) in self.running.iter_mut().zip(scripts) {
            let (is_new, mut problems) = (field.is_new(), checked.problems.clone());
            if let Some(updates) = field.update(checked, node, ctx, &mut problems) {
                self.script_updates.push((field.id, updates));
            }
            problems.extend(updated(field));
            field.warning_log.publish("Grass field", node.name(), problems);
            if is_new {
                self.recent_cuts.iter().for_each(|cut| _ = field.cut(cut));
            }
        }
        self.recent_cuts.clear();
    }

    fn sweep(&mut self, nodes: &NodePool) {
        let has_script = |(node, identity): CutsKey| {
            let fields = nodes
                .try_borrow(node)
                .into_iter()
                .flat_map(|it| it.try_get_scripts::<GrassField>());
            fields.zip(0..).any(|(field, index)| field.identity.unwrap_or(index) == identity)
        };
        self.disabled.retain(|_, it| has_script(it.key));
        // A node that is taken out of the graph may be put back, until another has its place.
        self.saved.sweep(has_script, |node| nodes.handle_from_index(node.index()) == node);
        self.unused_identities.retain(|node, _| nodes.is_valid_handle(*node));
    }

    /// Gives the scripts the paint and the plants of a state that was applied. Returns whether there were any.
    pub fn write_overrides(&mut self, nodes: &mut NodePool) -> bool {
        let mut has_written = false;
        for field in self.running.iter_mut().filter(|it| it.has_unwritten()) {
            let scripts = nodes
                .try_borrow_mut(field.id.node)
                .into_iter()
                .flat_map(|it| it.try_get_scripts_mut::<GrassField>());
            if let Some((script, _)) =
                scripts.zip(0..).find(|(it, index)| it.identity.unwrap_or(*index) == field.key.1)
            {
                script.edit_authored(|it| field.write_overrides(it));
                has_written = true;
            }
        }
        has_written
    }

    /// Hands this update's `ScriptUpdates` to the scripts.
    pub fn tell_scripts(&mut self, nodes: &mut NodePool) {
        for (id, script_updates) in self.script_updates.drain(..) {
            let node = nodes.try_borrow_mut(id.node).ok();
            if let Some(script) =
                node.and_then(|it| it.try_get_scripts_mut::<GrassField>().nth(id.index))
            {
                script.keep(script_updates);
            }
        }
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.running.iter_mut().for_each(|field| field.shift_origin(offset));
        self.disabled.values_mut().for_each(|it| it.to_world.translation.vector += offset);
    }

    pub fn remove_plant(&mut self, id: FieldId, plant: PlantId) -> Result<ModelPlant, GrassError> {
        if let Some(field) = self.get_mut(id) {
            return field.remove_plant(plant);
        }
        let refuse = |cause| GrassError::new(format!("Cannot remove the plant: {cause}."));
        let field = self.disabled.get(&id).ok_or_else(|| refuse("its field is not running"))?;
        let cuts = self.saved.get_mut(field.key, || field.label.clone());
        if cuts.plants.is_removed(plant) {
            return Err(refuse("it is gone"));
        }
        cuts.plants.remove(plant, None, cuts.now);
        Ok(ModelPlant::unloaded(id, plant, None, &field.to_world))
    }

    /// Returns whether it had been removed.
    pub fn restore_plant(&mut self, id: FieldId, plant: PlantId) -> bool {
        if let Some(field) = self.get_mut(id) {
            return field.restore_plant(plant);
        }
        self.disabled.get(&id).is_some_and(|it| {
            self.saved.get_mut(it.key, || it.label.clone()).plants.restore(plant, None)
        })
    }

    /// `cut` is in world space, and within its limits.
    pub fn cut(&mut self, cut: Cut) -> Vec<Harvest> {
        if self.recent_cuts.len() < MAX_RECENT_CUTS {
            self.recent_cuts.push(cut);
        }
        self.defer_for_disabled(cut);
        self.running.iter_mut().flat_map(|field| field.cut(&cut)).collect()
    }

    pub fn defer_for_disabled(&mut self, cut: Cut) {
        for field in self.disabled.values().filter(|it| share_a_layer(it.layers, cut.layers)) {
            let own = cut.moved(&field.to_world.inverse());
            if own.rect().overlaps(&field.rect) {
                self.saved.get_mut(field.key, || field.label.clone()).defer(
                    own,
                    NOT_LOADED,
                    |_| true,
                );
            }
        }
    }

    /// Takes note of the fields on disabled nodes that have not run, as in a game that was saved so.
    pub fn note_disabled(&mut self, nodes: &[&Node], origin_shift: Vector2<f64>) {
        for node in nodes {
            for (index, script) in node.try_get_scripts::<GrassField>().enumerate() {
                let (id, identity) = (
                    FieldId { node: node.handle(), index },
                    script.identity.unwrap_or(index as u32),
                );
                self.disabled.entry(id).or_insert_with(|| Disabled {
                    key: (id.node, identity),
                    label: script.settings(&mut Vec::new()).label(node, identity, origin_shift),
                    to_world: script.placement.frame(&node.global_transform()),
                    rect: Rect::centred(if script.placement.is_surface() {
                        SiteSettings::MAX_SPAN
                    } else {
                        script.usable_span()
                    }),
                    layers: *script.layers,
                });
            }
        }
    }

    /// Picks a starting field's identity: `own` unless in `others`, else an unused one, its index if
    /// possible.
    pub fn identify(&mut self, id: FieldId, own: Option<u32>, others: &[u32]) -> u32 {
        let unused = self.unused_identities.entry(id.node).or_default();
        let free = others.iter().map(|it| it.saturating_add(1)).fold(*unused, u32::max);
        let identity = own.filter(|it| !others.contains(it)).unwrap_or(free.max(id.index as u32));
        *unused = free.max(identity.saturating_add(1));
        identity
    }

    /// That of a field that runs, or is disabled.
    pub fn key_of(&self, id: FieldId) -> Option<FieldKey> {
        self.get(id)
            .and_then(Field::label)
            .or(self.disabled.get(&id).map(|it| &it.label))
            .map(|it| it.key)
    }

    pub fn id_of(&self, key: FieldKey) -> Option<FieldId> {
        let running = self.running.iter().filter_map(|it| Some((it.id, it.label()?)));
        running
            .chain(self.disabled.iter().map(|(id, it)| (*id, &it.label)))
            .find(|it| it.1.key == key)
            .map(|it| it.0)
    }

    /// The cuts of every field, running or not.
    pub fn all_cuts(&self) -> SavedCuts {
        let mut saved = self.saved.clone();
        self.running.iter().for_each(|field| saved.put(field.key, field.cuts()));
        saved
    }
}
