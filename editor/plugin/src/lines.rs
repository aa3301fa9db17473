//! Draws lines in the viewport.

use crate::selection;
use fyrox::{
    core::{algebra::Vector3, color::Color},
    scene::debug::Line,
};
use fyroxed_base::Editor;
use std::f32::consts::TAU;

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
