use crate::{prelude::*, walker::ground_height};
use fyrox::{
    keyboard::KeyCode,
    scene::camera::{Camera, OrthographicProjection, PerspectiveProjection, Projection},
};

const RADIANS_PER_PIXEL: f32 = 0.005;
const RADIANS_PER_SECOND: f32 = 1.8;
/// How quickly the camera catches up, as a rate a second.
const FOLLOWING: f32 = 8.0;
const GROUND_CLEARANCE: f32 = 0.9;

/// The isometric view's pitch in radians, then its half height and its distance in metres.
const ISOMETRIC_PITCH: f32 = 0.6155;
const ISOMETRIC_HALF_HEIGHT: f32 = 8.0;
const ISOMETRIC_DISTANCE: f32 = 30.0;

/// Follows a node. Dragging, or the arrow keys, orbit it.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b04")]
#[visit(optional)]
pub struct FollowCamera {
    /// The node to follow.
    pub target: InheritableVariable<Handle<Node>>,

    /// How far behind it the camera stays, in metres.
    #[reflect(min_value = 0.5, max_value = 200.0, step = 0.5)]
    pub distance: InheritableVariable<f32>,

    /// How far above the node's origin the camera looks, in metres.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.1)]
    pub height: InheritableVariable<f32>,

    /// Looks down from afar, without perspective.
    pub is_isometric: InheritableVariable<bool>,

    #[reflect(hidden)]
    #[visit(skip)]
    focus: Option<Vector3<f32>>,

    #[reflect(hidden)]
    #[visit(skip)]
    cursor: Option<Vector2<f32>>,
}

impl Default for FollowCamera {
    fn default() -> Self {
        Self {
            target: Default::default(),
            distance: 5.0.into(),
            height: 1.4.into(),
            is_isometric: false.into(),
            focus: None,
            cursor: None,
        }
    }
}

impl FollowCamera {
    pub fn projection(&self) -> Projection {
        let (z_near, z_far) = (0.1, 4000.0);
        match *self.is_isometric {
            true => Projection::Orthographic(OrthographicProjection {
                vertical_size: ISOMETRIC_HALF_HEIGHT,
                z_near,
                z_far,
            }),
            false => Projection::Perspective(PerspectiveProjection {
                fov: 60f32.to_radians(),
                z_near,
                z_far,
            }),
        }
    }
}

impl ScriptTrait for FollowCamera {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (input, graph) = (ctx.input_state, &mut ctx.scene.graph);
        let Ok(target) = graph.try_get_node(*self.target) else { return Ok(()) };
        let goal = target.global_position() + Vector3::y() * *self.height;
        let focus = self.focus.unwrap_or(goal).lerp(&goal, 1.0 - (-FOLLOWING * ctx.dt).exp());
        self.focus = Some(focus);

        let is_on_panel = ctx.user_interfaces.iter().any(|ui| ui.captured_node().is_some());
        let is_dragging =
            input.is_right_mouse_button_down() || input.is_left_mouse_button_down() && !is_on_panel;
        let cursor = is_dragging.then(|| input.mouse_position());
        let dragged = cursor
            .zip(std::mem::replace(&mut self.cursor, cursor))
            .map_or(Vector2::zeros(), |(now, then)| now - then);
        let axis =
            |more, less| f32::from(input.is_key_down(more)) - f32::from(input.is_key_down(less));
        let keys = Vector2::new(
            axis(KeyCode::ArrowRight, KeyCode::ArrowLeft),
            axis(KeyCode::ArrowDown, KeyCode::ArrowUp),
        );
        let turn = dragged * RADIANS_PER_PIXEL + keys * RADIANS_PER_SECOND * ctx.dt;

        let look = graph[ctx.handle].look_vector();
        let yaw = look.x.atan2(look.z) - turn.x;
        let pitch = ((-look.y).atan2(look.xz().norm()) + turn.y).clamp(-0.3, 1.4);
        let (pitch, distance) = match *self.is_isometric {
            true => (ISOMETRIC_PITCH, ISOMETRIC_DISTANCE),
            false => (pitch, *self.distance),
        };
        if let Some(camera) = graph[ctx.handle].cast_mut::<Camera>() {
            camera.set_projection(self.projection());
        }
        let rotation = UnitQuaternion::from_euler_angles(pitch, yaw, 0.0);
        let mut eye = focus - rotation * Vector3::z() * distance;
        eye.y =
            ground_height(graph, eye).map_or(eye.y, |ground| eye.y.max(ground + GROUND_CLEARANCE));
        graph.set_global_position(ctx.handle, eye);
        graph.set_global_rotation(ctx.handle, rotation);
        Ok(())
    }
}
