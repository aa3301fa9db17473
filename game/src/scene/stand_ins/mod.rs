//! Nodes that stand in for model plants: live prefabs, which come and go with the actors, and those that have
//! replaced a plant for good.

mod binding;
mod conversion;
mod live;
mod spawn;

pub use conversion::{nodes_of_plant, plants_of_node, NodePlant};

pub(crate) use live::update_live_prefabs;

use super::{fields::Fields, node::GrassScene};
use crate::{
    engine::Nodes,
    field::{Field, RestingPlant},
    settings::{FieldId, PlantId, SpeciesId},
    state::Takeover,
};
use binding::{is_same_place, Binding};
use fyrox::{
    core::{algebra::Isometry3, pool::Handle, visitor::prelude::*},
    resource::model::ModelResource,
    scene::{collider::Collider, mesh::Mesh, node::Node, Scene},
};
use std::{collections::BTreeMap, sync::Arc};

/// What a save-game holds of a stand-in, beside its nodes.
#[derive(Clone, Default, Visit)]
#[visit(optional)]
struct Record {
    node: Handle<Node>,
    field_node: Handle<Node>,
    field_index: u32,
    species: u32,
    number: u64,
    variant: u32,
    /// Whether it turns back into its plant. Otherwise that has been removed.
    is_live: bool,
}

impl Record {
    fn field(&self) -> FieldId {
        FieldId { node: self.field_node, index: self.field_index as usize }
    }

    fn plant(&self) -> PlantId {
        PlantId { species: SpeciesId(self.species), number: self.number }
    }
}

#[derive(Default)]
struct StandIn {
    record: Record,
    /// `None` until its plant has been found.
    plant: Option<RestingPlant>,
    /// `None` for a prefab that does not hold the plant's model.
    binding: Option<Binding>,
    /// The address of the model that it was last tied to, or found not to hold.
    bound_to: usize,
    /// What it does in the plant's place even while it stands still.
    takeover: Takeover,
}

impl StandIn {
    fn bind(&mut self, nodes: &impl Nodes, field: &Field, binding: Option<Binding>) {
        let all = nodes.subtree(self.record.node);
        let all = || all.iter().filter_map(|it| nodes.get(*it)).filter(|it| it.is_enabled());
        self.takeover = Takeover {
            hides: binding.is_none() && all().any(|it| it.cast::<Mesh>().is_some()),
            has_collider: all().filter_map(|it| it.cast::<Collider>()).any(|it| !it.is_sensor()),
        };
        self.bound_to =
            field.model_of(self.record.plant().species).map_or(0, |it| Arc::as_ptr(it.0).addr());
        self.binding = binding;
    }

    /// Whether it is where its plant stands, to within `metres`.
    fn is_near_its_plant(&self, nodes: &impl Nodes, metres: f32) -> bool {
        let Some(plant) = &self.plant else { return true };
        match self.binding.as_ref().and_then(|it| it.unit_to_world(nodes)) {
            Some(place) => {
                (place - plant.unit_to_world()).amax() < metres
                    || is_same_place(&place, &plant.unit_to_world())
            }
            None => nodes.get(self.record.node).is_some_and(|it| {
                (it.global_position() - plant.pose().translation.vector).norm() < metres
            }),
        }
    }

    /// Finds its plant and its model anew. It moves with its plant, as on a ship, unless the game has moved it.
    fn follow(&mut self, nodes: &mut impl Nodes, field: &Field) {
        const STILL: f32 = 0.01;
        let (id, was_at_rest) =
            (self.record.plant(), self.record.is_live && self.is_near_its_plant(nodes, STILL));
        if self.record.is_live || self.plant.is_none() {
            let (earlier, now) = (self.plant.map(|it| it.pose()), field.resting_plant(id));
            self.plant = now;
            let moved =
                earlier.zip(now).filter(|(earlier, now)| was_at_rest && *earlier != now.pose());
            if let Some((node, (earlier, now))) = nodes.get_mut(self.record.node).zip(moved) {
                let own = node.local_transform();
                let pose = now.pose()
                    * earlier.inverse()
                    * Isometry3::from_parts((**own.position()).into(), **own.rotation());
                node.local_transform_mut()
                    .set_position(pose.translation.vector)
                    .set_rotation(pose.rotation);
            }
        }
        if let Some(model) =
            field.model_of(id.species).filter(|it| Arc::as_ptr(it.0).addr() != self.bound_to)
        {
            self.binding.iter_mut().for_each(|it| it.share_parts(nodes, false));
            let binding =
                Binding::new(nodes, self.record.node, model, self.record.variant as usize);
            self.bind(nodes, field, binding);
        }
    }

    /// While a live prefab is just as its plant is, that is drawn, with its impostor.
    fn show(&self, nodes: &impl Nodes, field: &mut Field) {
        let (id, mut takeover) = (self.record.plant(), self.takeover);
        if let Some((binding, plant)) = self.binding.as_ref().zip(self.plant.as_ref()) {
            let place = binding.unit_to_world(nodes);
            let is_at_rest = binding.hidden_parts == 0
                && place.is_some_and(|it| is_same_place(&it, &plant.unit_to_world()));
            takeover.hides = !(is_at_rest && self.record.is_live);
            if let Some(place) = place.filter(|_| takeover.hides) {
                field.carry(id.species, plant, &place, binding.hidden_parts);
            }
        }
        if self.record.is_live {
            field.set_takeover(id, takeover);
        }
    }
}

/// By their nodes.
#[derive(Default)]
pub(super) struct StandIns {
    all: BTreeMap<Handle<Node>, StandIn>,
    /// Whether a field may hold a carried plant.
    has_carried: bool,
    has_warned: bool,
}

impl StandIns {
    /// A copy with only what is saved.
    pub fn saved_state(&self) -> Self {
        Self::of(self.all.values().map(|it| it.record.clone()))
    }

    fn of(records: impl IntoIterator<Item = Record>) -> Self {
        let all = records
            .into_iter()
            .map(|record| (record.node, StandIn { record, ..Default::default() }));
        Self { all: all.collect(), ..Default::default() }
    }

    pub fn plant_of(&self, node: Handle<Node>) -> Option<(FieldId, PlantId)> {
        self.all.get(&node).map(|it| (it.record.field(), it.record.plant()))
    }

    /// Spawns a prefab for a plant; `None` if that is not loaded. One that does not hold the plant's model is
    /// taken to be in metres if it is live, and otherwise in the model's units.
    pub fn add(
        scene: &mut Scene,
        (field, id): (FieldId, PlantId),
        prefab: &ModelResource,
        is_live: bool,
    ) -> Option<Handle<Node>> {
        let (plant, model, resource) = {
            let runtime = GrassScene::find(&scene.graph)?.runtime();
            let field = runtime.fields.get(field)?;
            let (model, resource) = field.model_of(id.species)?;
            (field.resting_plant(id)?, model.clone(), resource.clone())
        };
        let in_file = plant.instance.height / model.profiles[plant.instance.variant].height;
        let scale = if is_live { in_file / model.metres } else { in_file };
        let (node, binding) = spawn::spawn(scene, prefab, &plant, (&model, &resource), scale);
        let record = Record {
            node,
            field_node: field.node,
            field_index: field.index as u32,
            species: id.species.0,
            number: id.number,
            variant: plant.instance.variant as u32,
            is_live,
        };
        let mut stand_in = StandIn { record, plant: Some(plant), ..Default::default() };
        let runtime = &mut *GrassScene::find(&scene.graph)?.runtime_in_place();
        let field = runtime.fields.get_mut(field)?;
        stand_in.bind(&scene.graph, field, binding);
        stand_in.show(&scene.graph, field);
        runtime.stand_ins.all.insert(node, stand_in);
        runtime.stand_ins.has_carried = true;
        Some(node)
    }

    /// A plant whose live prefab the game has deleted stays gone.
    pub fn update(&mut self, nodes: &mut impl Nodes, fields: &mut Fields) {
        self.all.retain(|node, StandIn { record, .. }| {
            if nodes.get(*node).is_some() {
                return true;
            }
            if record.is_live {
                fields.remove_plant(record.field(), record.plant()).ok();
                fields
                    .get_mut(record.field())
                    .into_iter()
                    .for_each(|it| it.set_takeover(record.plant(), Takeover::default()));
            }
            false
        });
        for stand_in in self.all.values_mut() {
            let field = fields.get(stand_in.record.field());
            field.into_iter().for_each(|field| stand_in.follow(nodes, field));
            let has_model =
                field.is_some_and(|it| it.model_of(stand_in.record.plant().species).is_some());
            let can_carry = has_model && stand_in.plant.is_some();
            stand_in.binding.iter_mut().for_each(|it| it.share_parts(nodes, can_carry));
        }
        self.show(nodes, fields);
    }

    /// Tells the fields where the stand-ins are. Scripts move them after the update, so a draw asks again.
    pub fn show(&mut self, nodes: &impl Nodes, fields: &mut Fields) {
        if std::mem::replace(&mut self.has_carried, !self.all.is_empty()) {
            fields.running.iter_mut().for_each(Field::drop_carried);
        }
        for stand_in in self.all.values() {
            fields
                .get_mut(stand_in.record.field())
                .into_iter()
                .for_each(|field| stand_in.show(nodes, field));
        }
    }
}

impl Visit for StandIns {
    fn visit(&mut self, name: &str, visitor: &mut Visitor) -> VisitResult {
        let mut records: Vec<_> = self.all.values().map(|it| it.record.clone()).collect();
        records.visit(name, visitor)?;
        if visitor.is_reading() {
            *self = Self::of(records);
        }
        Ok(())
    }
}
