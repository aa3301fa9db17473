use crate::{prelude::*, walker::Walker};
use fyrox::keyboard::KeyCode;

/// Walks with WASD, runs with Shift and jumps with Space.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b02")]
#[visit(optional)]
pub struct Player {
    /// The walking speed, in metres a second. Running is twice as fast.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub speed: InheritableVariable<f32>,

    /// The height of a jump, in metres.
    #[reflect(min_value = 0.0, max_value = 20.0, step = 0.1)]
    pub jump_height: InheritableVariable<f32>,

    /// The camera whose view decides which way is forward.
    pub camera: InheritableVariable<Handle<Node>>,

    #[reflect(hidden)]
    #[visit(skip)]
    walker: Walker,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            speed: 3.2.into(),
            jump_height: 1.2.into(),
            camera: Default::default(),
            walker: Walker::default(),
        }
    }
}

impl ScriptTrait for Player {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let (input, graph) = (ctx.input_state, &mut ctx.scene.graph);
        let held = |key| f32::from(input.is_key_down(key));
        let forward = graph
            .try_get_node(*self.camera)
            .ok()
            .and_then(|camera| camera.look_vector().xz().try_normalize(1e-6));
        let forward = forward.unwrap_or(Vector2::y());
        let left = Vector2::new(forward.y, -forward.x);
        let direction = forward * (held(KeyCode::KeyW) - held(KeyCode::KeyS))
            + left * (held(KeyCode::KeyA) - held(KeyCode::KeyD));
        let speed = *self.speed * (1.0 + held(KeyCode::ShiftLeft).max(held(KeyCode::ShiftRight)));
        if input.is_key_down(KeyCode::Space) || input.is_key_pressed(KeyCode::Space) {
            self.walker.jump(*self.jump_height);
        }
        self.walker.walk(graph, ctx.handle, direction.cap_magnitude(1.0) * speed, ctx.dt);
        Ok(())
    }
}
