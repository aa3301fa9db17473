//! The three modes of squish, side by side.

use crate::{
    bush::Bushes,
    cast,
    plants::preset_field,
    props::{placed, Props},
    Outcome,
};
use fyrox::{
    asset::manager::ResourceManager,
    core::algebra::Vector3,
    scene::{graph::Graph, pivot::PivotBuilder},
};
use fyrox_grass::{GrassActor, SquishMode};
use grass_demo::Pacer;

/// From the left of the picture.
const LANES: [(&str, SquishMode, f32, u32); 3] = [
    ("Vertex Distance", SquishMode::VertexDistance, 3.6, 0x3A6FC4),
    ("Object Distance", SquishMode::ObjectDistance, 0.0, 0xE2A52E),
    ("History", SquishMode::History, -3.6, 0x8E56B8),
];

pub fn build(graph: &mut Graph, resources: &ResourceManager) -> Outcome {
    let (props, bushes) = (&mut Props::new(resources), Bushes::new(resources));
    let ground = props.add_lawn(graph, 60.0);
    let mut lawn = preset_field("Lawn", 60.0, resources)?;
    *lawn.surfaces = vec![ground];
    let caption = "From the left: Vertex Distance, Object Distance, History";
    PivotBuilder::new(placed("Caption", Vector3::zeros()).with_tag(caption.into())).build(graph);
    PivotBuilder::new(placed("Lawn", Vector3::zeros()).with_script(lawn)).build(graph);

    for (name, mode, x, coat) in LANES {
        bushes.add(graph, Vector3::new(x, 0.0, -1.4), mode);
        // Nothing but squish moves these plants.
        let mut wheat = preset_field("Wheat", 1.1, resources)?;
        (*wheat.squish.mode, *wheat.squish.strength) = (mode, 1.7);
        (*wheat.response.push, *wheat.trails.depth) = (0.0, 0.0);
        PivotBuilder::new(placed(name, Vector3::new(x, 0.0, 1.3)).with_script(wheat)).build(graph);

        let pacer = cast::add_actor(graph, props, "Pacer", Vector3::new(x + 0.2, 0.0, 3.2), coat);
        graph[pacer].add_script(Pacer::default());
        for actor in graph[pacer].try_get_scripts_mut::<GrassActor>() {
            (*actor.radius, *actor.history_length) = (1.1, 40);
            *actor.show_history = mode == SquishMode::History;
        }
    }
    cast::add_player(graph, props, Vector3::new(1.8, 0.0, -4.0), [0.4, -0.15]);
    Ok(())
}
