//! The viewport at one event of the mouse.

use fyrox::{
    core::{
        algebra::{Vector2, Vector3},
        math::ray::Ray,
        pool::Handle,
    },
    scene::{camera::Camera, graph::Graph, Scene},
};
use fyroxed_base::scene::GameScene;

#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub scene: Handle<Scene>,
    pub camera: Handle<Camera>,
    pub cursor: Vector2<f32>,
    pub frame_size: Vector2<f32>,
}

impl Pointer {
    pub fn new(scene: &GameScene, cursor: Vector2<f32>, frame_size: Vector2<f32>) -> Self {
        Self { scene: scene.scene, camera: scene.camera_controller.camera, cursor, frame_size }
    }

    /// Where a point shows, unless it is behind the camera. The engine's own fails for most of an
    /// orthographic view.
    pub fn project(&self, graph: &Graph, point: Vector3<f32>) -> Option<Vector2<f32>> {
        let clip = Some(graph[self.camera].view_projection_matrix() * point.push(1.0))
            .filter(|it| it.w > 0.0)?;
        Some(
            self.frame_size
                .component_mul(&Vector2::new(1.0 + clip.x / clip.w, 1.0 - clip.y / clip.w))
                / 2.0,
        )
    }

    /// Through the pixel that is `offset` from the cursor.
    pub fn ray(&self, graph: &Graph, offset: Vector2<f32>) -> Ray {
        graph[self.camera].make_ray(self.cursor + offset, self.frame_size)
    }
}
