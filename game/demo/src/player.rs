use crate::{prelude::*, walker::Walker};
use fyrox::{
    engine::input::InputState,
    keyboard::KeyCode,
    script::{ScriptMessageContext, ScriptMessagePayload},
};
use fyrox_grass::{Cut, GrassActor, GrassEvent, GrassMessage, GrassScene};

/// A torch lights the plants this many metres ahead.
const TORCH_REACH: f32 = 1.5;

/// The share of its height that a crouching character has.
const CROUCHED: f32 = 0.55;

/// The scythe's swing: how far to each side in radians, and how fast in radians a second.
const SWING: f32 = 1.25;
const SWING_RATE: f32 = 7.0;

/// What the player is told to do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// In world X and Z. A length of 1 walks, and 2 runs.
    pub direction: Vector2<f32>,
    pub jumps: bool,
    pub crouches: bool,
    pub mows: bool,
}

/// Walks, runs, jumps, crouches and mows, by the keys that the overlay lists.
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

    /// The node that swings while mowing. It carries a grass actor.
    pub scythe: InheritableVariable<Handle<Node>>,

    /// Takes the place of the keys.
    #[reflect(hidden)]
    #[visit(skip)]
    pub autopilot: Option<Intent>,

    #[reflect(hidden)]
    pub blades_cut: u64,

    #[reflect(hidden)]
    #[visit(skip)]
    walker: Walker,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            speed: 3.2.into(),
            jump_height: 1.4.into(),
            camera: Default::default(),
            scythe: Default::default(),
            autopilot: None,
            blades_cut: 0,
            walker: Walker::default(),
        }
    }
}

impl Player {
    fn read_keys(&self, input: &InputState, graph: &Graph) -> Intent {
        let held = |key| f32::from(input.is_key_down(key));
        let camera = graph.try_get_node(*self.camera).ok();
        let forward = camera.and_then(|camera| camera.look_vector().xz().try_normalize(1e-6));
        let forward = forward.unwrap_or(Vector2::y());
        let left = Vector2::new(forward.y, -forward.x);
        let direction = forward * (held(KeyCode::KeyW) - held(KeyCode::KeyS))
            + left * (held(KeyCode::KeyA) - held(KeyCode::KeyD));
        Intent {
            direction: direction.cap_magnitude(1.0)
                * (1.0 + held(KeyCode::ShiftLeft).max(held(KeyCode::ShiftRight))),
            jumps: input.is_key_down(KeyCode::Space) || input.is_key_pressed(KeyCode::Space),
            crouches: input.is_key_down(KeyCode::KeyC),
            mows: input.is_key_down(KeyCode::KeyF),
        }
    }
}

impl ScriptTrait for Player {
    fn on_start(&mut self, ctx: &mut ScriptContext) -> GameResult {
        ctx.message_dispatcher.subscribe_to::<GrassMessage>(ctx.handle);
        Ok(())
    }

    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let intent = self.autopilot.unwrap_or_else(|| self.read_keys(ctx.input_state, graph));
        if intent.jumps {
            self.walker.jump(*self.jump_height);
        }
        let pace = if intent.crouches || intent.mows { 0.5 } else { 1.0 };
        self.walker.walk(graph, ctx.handle, intent.direction * *self.speed * pace, ctx.dt);

        if ctx.input_state.is_key_pressed(KeyCode::KeyG) {
            let torch = graph[ctx.handle].global_position()
                + graph[ctx.handle].look_vector().normalize() * TORCH_REACH;
            GrassScene::of(graph).ignite(Cut::circle(torch, 0.7))?;
        }

        let transform = graph[ctx.handle].local_transform_mut();
        let stature = Vector3::new(1.0, if intent.crouches { CROUCHED } else { 1.0 }, 1.0);
        transform.set_scale(stature.lerp(transform.scale(), (-14.0 * ctx.dt).exp()));

        if let Ok(scythe) = graph.try_get_node_mut(*self.scythe) {
            let angle = SWING * (ctx.elapsed_time * SWING_RATE).sin();
            scythe
                .local_transform_mut()
                .set_rotation(UnitQuaternion::from_euler_angles(0.0, angle, 0.0));
            scythe.set_visibility(intent.mows);
            scythe.try_get_scripts_mut::<GrassActor>().for_each(|blade| *blade.cuts = intent.mows);
        }
        Ok(())
    }

    fn on_message(
        &mut self,
        message: &mut dyn ScriptMessagePayload,
        _: &mut ScriptMessageContext,
    ) -> GameResult {
        if let Some(GrassMessage { event: GrassEvent::Cut(blades), .. }) = message.downcast_ref() {
            self.blades_cut += blades;
        }
        Ok(())
    }
}
