//! The viewport at one event of the mouse.

use fyrox::{
    core::{algebra::Vector2, math::ray::Ray, pool::Handle},
    scene::{camera::Camera, graph::Graph, Scene},
};
use fyroxed_base::scene::GameScene;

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

    /// Through the pixel that is `offset` from the cursor.
    pub fn ray(&self, graph: &Graph, offset: Vector2<f32>) -> Ray {
        graph[self.camera].make_ray(self.cursor + offset, self.frame_size)
    }
}
