//! Outlines of what is selected: the bounds of a field, a strip or an area, the reach of an actor or a wind.

use crate::{
    lines::{circle, draw_loop},
    selection,
    target::Target,
};
use fyrox::{
    core::{algebra::Vector3, color::Color},
    graph::SceneGraph,
};
use fyrox_grass::{FieldId, GrassActor, GrassArea, GrassScene, GrassWind, WindZoneKind};
use fyroxed_base::Editor;

const FIELD_COLOR: Color = Color::opaque(255, 214, 64);
const ACTOR_COLOR: Color = Color::opaque(96, 208, 255);

/// A capsule's outline as seen along each axis of the world.
fn capsule(centre: Vector3<f32>, half_axis: Vector3<f32>, radius: f32) -> [Vec<Vector3<f32>>; 3] {
    [0, 1, 2].map(|axis| {
        let on_surface = |(sin, cos)| {
            let outward = Vector3::ith(axis, sin) + Vector3::ith((axis + 1) % 3, cos);
            centre + outward * radius + half_axis * f32::signum(outward.dot(&half_axis))
        };
        circle().map(on_surface).collect()
    })
}

pub(crate) fn draw_selection(editor: &mut Editor) {
    let Some(graph) = selection::graph(editor) else { return };
    let mut loops = Vec::new();
    for node in
        selection::selected_nodes(editor).iter().filter_map(|node| graph.try_get_node(*node).ok())
    {
        for actor in node.try_get_scripts::<GrassActor>() {
            let transform = node.global_transform();
            let outlines =
                capsule(actor.centre(&transform), actor.half_axis(&transform), *actor.radius);
            loops.extend(outlines.map(|points| (points, ACTOR_COLOR)));
        }
        for wind in node
            .try_get_scripts::<GrassWind>()
            .filter(|wind| *wind.zone.kind != WindZoneKind::WholeScene)
        {
            let outlines = capsule(node.global_position(), Vector3::zeros(), *wind.zone.radius);
            loops.extend(outlines.map(|points| (points, FIELD_COLOR)));
        }
        for area in node.try_get_scripts::<GrassArea>() {
            loops.extend(
                area.outline(&node.global_transform())
                    .into_iter()
                    .map(|points| (points, FIELD_COLOR)),
            );
        }
        let strip =
            Target::strip_on(node).and_then(|_| GrassScene::find(graph)?.foliage(node.handle()));
        loops.extend(strip.map(|strip| (strip.outline().to_vec(), FIELD_COLOR)));
        let fields = (0..node.script_count()).filter_map(|index| {
            GrassScene::find(graph)?.field(FieldId { node: node.handle(), index })
        });
        for field in fields {
            let Some(bounds) = field.bounds() else { continue };
            let corners =
                bounds.corners().map(|corner| field.frame().transform_point(&corner.into()).coords);
            for face in [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [3, 2, 6, 7]] {
                loops.push((face.map(|corner| corners[corner]).to_vec(), FIELD_COLOR));
            }
        }
    }
    for (points, color) in loops {
        draw_loop(editor, &points, color);
    }
}
