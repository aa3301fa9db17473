//! The game's questions about single model plants, and their removal.

use super::{colliders::ColliderRegion, node::GrassScene, stand_ins::StandIns};
use crate::{
    engine::Nodes,
    error::GrassError,
    field::{Footprint, ModelPlant, PlantFilter},
    settings::{FieldId, PlantId},
    state::GroundRect,
};
use fyrox::{
    core::pool::Handle,
    resource::model::{ModelResource, ModelResourceExtension},
    scene::{graph::Graph, node::Node, Scene},
};
use fyrox_grass_core::{math::Vec3, rect::Rect};

/// The widest search or region of colliders, in metres.
const MAX_RADIUS: f32 = 256.0;
const MAX_REGIONS: usize = 1024;
/// The longest side of a search for footprints, in metres.
const MAX_SIDE: f32 = 2048.0;

pub(super) fn check_ball(centre: Vec3, radius: f32) -> Result<(), GrassError> {
    match (centre.norm().is_finite(), (0.0..=MAX_RADIUS).contains(&radius)) {
        (false, _) => Err(GrassError::new(format!("{centre:?} is not a place."))),
        (_, false) => Err(GrassError::new(format!(
            "The radius is {radius}, and must be from 0 to {MAX_RADIUS} m."
        ))),
        _ => Ok(()),
    }
}

impl GrassScene {
    /// The model plants with any of their stem within `radius` metres of a point in world space, the
    /// nearest root first. Fails for a radius over 256 m, or a point that is not a place.
    pub fn plants_near(&self, point: Vec3, radius: f32) -> Result<Vec<ModelPlant>, GrassError> {
        self.plants_matching(point, radius, &PlantFilter::default())
    }

    /// As [`plants_near`](Self::plants_near). The species that `filter` leaves out cost nothing.
    pub fn plants_matching(
        &self,
        point: Vec3,
        radius: f32,
        filter: &PlantFilter,
    ) -> Result<Vec<ModelPlant>, GrassError> {
        check_ball(point, radius)?;
        let (mut found, plan) = (Vec::new(), Rect::at(point.xz()).padded(radius));
        for field in self.runtime().fields.running.iter().filter(|it| it.stems.overlaps(&plan)) {
            field.plants_near(point, radius, filter, &mut found);
        }
        found.sort_by_cached_key(|it| (it.root - point).norm_squared().to_bits());
        Ok(found)
    }

    /// Takes a model plant away, as when it is felled or picked, and returns it. That is saved with
    /// the cuts. Fails if there is no such plant.
    ///
    /// It also holds for a plant whose ground or model is not loaded, or whose field is disabled. Little more
    /// than the id of that one is known: its root is on the field's plane, and its radius is 0.
    pub fn remove_plant(
        &mut self,
        field: impl Into<FieldId>,
        plant: PlantId,
    ) -> Result<ModelPlant, GrassError> {
        self.runtime_mut().fields.remove_plant(field.into(), plant)
    }

    /// Brings back a plant that was removed, and says whether it had been.
    pub fn restore_plant(&mut self, field: impl Into<FieldId>, plant: PlantId) -> bool {
        self.runtime_mut().fields.restore_plant(field.into(), plant)
    }

    /// Removes a plant, and puts an instance of `prefab` on its root, turned as it was and with its
    /// [`scale`](ModelPlant::scale). If the prefab is or holds the species' model, that shows only the plant's
    /// variant, just as the plant was, and follows its node. Fails if there is no such plant, or the prefab has not loaded.
    pub fn replace_plant(
        scene: &mut Scene,
        plant: &ModelPlant,
        prefab: &ModelResource,
    ) -> Result<Handle<Node>, GrassError> {
        if !prefab.is_ok() {
            return Err(GrassError::new("Cannot replace the plant: the prefab has not loaded."));
        }
        let graph: &mut Graph = &mut scene.graph;
        let removed = Self::of(graph).remove_plant(plant.field, plant.id)?;
        if let Some(node) = StandIns::add(scene, (removed.field, removed.id), prefab, false) {
            return Ok(node);
        }
        let plant = if removed.radius > 0.0 { &removed } else { plant };
        let instance = prefab.begin_instantiation(scene).with_position(plant.root);
        Ok(instance.with_rotation(plant.rotation).with_scale(Vec3::repeat(plant.scale)).finish())
    }

    /// The plant that a node stands in for, or is a part of what does: a species' live
    /// [`prefab`](crate::Species::prefab), or what [`replace_plant`](Self::replace_plant) has made.
    pub fn plant_of(graph: &Graph, node: Handle<Node>) -> Option<(FieldId, PlantId)> {
        let runtime = Self::find(graph)?.runtime();
        let mut ancestors = std::iter::successors(Some(node), |it| Some(graph.get(*it)?.parent()));
        ancestors.find_map(|it| runtime.stand_ins.plant_of(it))
    }

    /// The footprints of the solid plants that reach into a rectangle, to cut out of a navigation mesh. A bush that is
    /// cut down has none. Fails for a side over 2,048 m.
    pub fn footprints(&self, rect: GroundRect) -> Result<Vec<Footprint>, GrassError> {
        let (rect, mut found) = (rect.checked()?, Vec::new());
        crate::interaction::check_range(
            "A search's side in metres",
            (rect.max - rect.min).max(),
            MAX_SIDE,
        )?;
        self.runtime()
            .fields
            .running
            .iter()
            .filter(|it| it.has_colliders())
            .for_each(|it| it.footprints(rect, &mut found));
        Ok(found)
    }

    /// The rectangles in which [`footprints`](Self::footprints) may have changed since the last call: by felling,
    /// growth, paint, a state, or a field that has come, gone or moved. The first call gives every field.
    pub fn take_footprint_changes(&mut self) -> Vec<GroundRect> {
        let fields = &mut self.runtime_mut().fields;
        let mut found = std::mem::take(&mut fields.lost_footprints);
        fields.running.iter_mut().for_each(|it| it.take_footprint_changes(&mut found));
        found.sort_unstable_by_key(Rect::bits);
        found.dedup();
        found.into_iter().map(|Rect { min, max }| GroundRect { min, max }).collect()
    }

    /// Plants are solid round cameras, actors and moving bodies. This keeps them so within each of these
    /// regions too, from the next update until the next call. Fails for
    /// more than 1,024, or a radius over 256 m.
    pub fn keep_colliders(&mut self, regions: &[ColliderRegion]) -> Result<(), GrassError> {
        if regions.len() > MAX_REGIONS {
            return Err(GrassError::new(format!(
                "Colliders can be kept in {MAX_REGIONS} regions, and not {}.",
                regions.len()
            )));
        }
        regions.iter().try_for_each(|it| check_ball(it.centre, it.radius))?;
        self.runtime_mut().colliders.set_regions(regions);
        Ok(())
    }
}
