//! Brings prefabs to life near actors, and turns them back into plants.

use super::StandIns;
use crate::{
    scene::{node::GrassScene, runtime::Runtime},
    settings::{FieldId, PlantId},
    state::Takeover,
};
use fyrox::{
    core::{instant::Instant, log::Log, pool::Handle},
    graph::SceneGraph,
    resource::model::ModelResource,
    scene::{graph::Graph, node::Node, Scene},
};
use std::collections::BTreeMap;

/// A prefab lives until every actor is this many times its distance away, so that none flickers at the edge.
const HYSTERESIS: f32 = 1.25;

const MAX_LIVE: usize = 1024;

/// A prefab that is this many metres from its plant's place when the actors leave is the game's for good.
const MAX_DRIFT: f32 = 0.3;

type PlantKey = (FieldId, PlantId);

/// The plants that actors are near, each with its prefab and the least share of its distance.
fn plants_near_actors(runtime: &Runtime) -> BTreeMap<PlantKey, (ModelResource, f32)> {
    let mut near = BTreeMap::new();
    for field in runtime.fields.running.iter().filter(|it| it.has_prefabs()) {
        for actor in &runtime.surroundings.actors.pushes {
            field.visit_prefab_plants(actor.centre, HYSTERESIS, |id, prefab, share| {
                let known = near.entry((field.id, id)).or_insert_with(|| (prefab.clone(), share));
                known.1 = share.min(known.1);
            });
        }
    }
    near
}

/// Ends the live prefabs that are not `near`, and takes the rest out of that. Returns the nodes to delete.
fn retire(
    runtime: &mut Runtime,
    graph: &Graph,
    near: &mut BTreeMap<PlantKey, (ModelResource, f32)>,
) -> Vec<Handle<Node>> {
    let (Runtime { stand_ins, fields, .. }, mut gone) = (runtime, Vec::new());
    for (node, stand_in) in stand_ins.all.iter_mut().filter(|it| it.1.record.is_live) {
        let (field, id) = (stand_in.record.field(), stand_in.record.plant());
        // The next update takes up a node that the game has deleted.
        let is_undecided =
            !graph.is_valid_handle(*node) || fields.get(field).is_some_and(|it| it.is_loading);
        if near.remove(&(field, id)).is_some() || is_undecided {
            continue;
        }
        fields.get_mut(field).into_iter().for_each(|it| it.set_takeover(id, Takeover::default()));
        if stand_in.is_near_its_plant(graph, MAX_DRIFT) {
            gone.push(*node);
        } else {
            stand_in.record.is_live = false;
            fields.remove_plant(field, id).ok();
        }
    }
    gone.iter().for_each(|it| _ = stand_ins.all.remove(it));
    gone
}

/// Call once per update of a game.
pub(crate) fn update_live_prefabs(scene: &mut Scene) {
    let Some(grass) = GrassScene::find(&scene.graph).filter(|it| it.is_globally_enabled()) else {
        return;
    };
    let mut runtime = grass.runtime_in_place();
    // A loaded game's fields and actors are not known before its first update.
    if !runtime.has_run {
        return;
    }
    let mut near = plants_near_actors(&runtime);
    let gone = retire(&mut runtime, &scene.graph, &mut near);
    let mut due: Vec<_> =
        near.into_iter().filter(|(_, (prefab, share))| *share <= 1.0 && prefab.is_ok()).collect();
    due.sort_by(|a, b| a.1 .1.total_cmp(&b.1 .1));
    let room = MAX_LIVE
        .saturating_sub(runtime.stand_ins.all.values().filter(|it| it.record.is_live).count());
    if due.len() > room && !std::mem::replace(&mut runtime.stand_ins.has_warned, true) {
        Log::warn(format!("Actors are near over {MAX_LIVE} plants with prefabs, the most that are live at once. Lower Mesh > Prefab Distance."));
    }
    let budget = runtime.surroundings.quality.scatter_budget;
    drop(runtime);
    gone.into_iter().for_each(|node| scene.graph.remove_node(node));
    let start = (!due.is_empty()).then(Instant::now);
    for (plant, (prefab, _)) in due.into_iter().take(room) {
        StandIns::add(scene, plant, &prefab, true);
        if start.zip(budget).is_some_and(|(start, budget)| start.elapsed() >= budget) {
            break;
        }
    }
}
