//! Lines in the viewport: the bounds of a field or strip, the reach of an actor or a wind, the brush's ring.

use crate::{selection, target::Target};
use fyrox::{
    core::{algebra::Vector3, color::Color},
    graph::SceneGraph,
    scene::debug::Line,
};
use fyrox_grass::{FieldId, GrassActor, GrassScene, GrassWind, WindZoneKind};
use fyroxed_base::Editor;
use std::f32::consts::TAU;

const FIELD_COLOR: Color = Color::opaque(255, 214, 64);
const ACTOR_COLOR: Color = Color::opaque(96, 208, 255);
const CIRCLE_POINTS: usize = 64;

/// The sine and cosine of points around a circle.
pub(crate) fn circle() -> impl Iterator<Item = (f32, f32)> {
    (0..CIRCLE_POINTS).map(|point| (point as f32 / CIRCLE_POINTS as f32 * TAU).sin_cos())
}

/// Draws a closed loop over everything else.
///
/// The engine hides lines behind grass, so the points slide along their lines of sight until
/// they are just in front of the camera, where they look the same.
pub(crate) fn draw_loop(editor: &mut Editor, points: &[Vector3<f32>], color: Color) {
    let Some(camera) = selection::game_scene(editor).map(|scene| scene.camera_controller.camera)
    else {
        return;
    };
    let Some(scene) = selection::scene_mut(editor) else { return };
    let camera = &scene.graph[camera];
    let (eye, look) = (camera.global_position(), camera.look_vector().normalize());
    let depth = |point: &Vector3<f32>| (point - eye).dot(&look);
    let near = camera.projection().z_near() + 0.3;
    let forward = |point: &Vector3<f32>| match camera.projection().is_perspective() {
        true => eye + (point - eye) * (near / depth(point)),
        false => point - look * (depth(point) - near),
    };
    for (begin, end) in points.iter().zip(points.iter().cycle().skip(1)) {
        let cut = |point: &Vector3<f32>, other: &Vector3<f32>| match depth(point) < near {
            true => point.lerp(other, (near - depth(point)) / (depth(other) - depth(point))),
            false => *point,
        };
        if !camera.projection().is_perspective() {
            let [begin, end] = [begin, end].map(forward);
            scene.drawing_context.add_line(Line { begin, end, color });
        } else if depth(begin).max(depth(end)) > near {
            let [begin, end] = [cut(begin, end), cut(end, begin)].map(|point| forward(&point));
            scene.drawing_context.add_line(Line { begin, end, color });
        }
    }
}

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
