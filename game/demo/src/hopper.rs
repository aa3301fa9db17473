use crate::prelude::*;
use fyrox::{
    keyboard::KeyCode,
    scene::dim2::{collider::Collider, rectangle::Rectangle, rigidbody::RigidBody},
};
use fyrox_grass::{Cut, GrassScene};

/// How far a slash reaches, in metres.
const SLASH_RADIUS: f32 = 1.1;

/// What a hopper is told to do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hop {
    /// From -1 (to the left of the picture) to 1.
    pub rightward: f32,
    pub jumps: bool,
    pub slashes: bool,
}

/// Runs, jumps and slashes on a dynamic 2D body, whichever way its gravity points.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b10")]
#[visit(optional)]
pub struct Hopper {
    /// The running speed, in metres a second.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub speed: InheritableVariable<f32>,

    /// The speed at which a jump leaves the ground, in metres a second.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub jump_speed: InheritableVariable<f32>,

    /// Takes the place of the keys.
    #[reflect(hidden)]
    #[visit(skip)]
    pub autopilot: Option<Hop>,
}

impl Default for Hopper {
    fn default() -> Self {
        Self { speed: 4.2.into(), jump_speed: 9.5.into(), autopilot: None }
    }
}

fn read_keys(ctx: &ScriptContext) -> Hop {
    let held = |keys: &[KeyCode]| keys.iter().any(|key| ctx.input_state.is_key_down(*key));
    Hop {
        rightward: f32::from(held(&[KeyCode::KeyD, KeyCode::ArrowRight]))
            - f32::from(held(&[KeyCode::KeyA, KeyCode::ArrowLeft])),
        jumps: held(&[KeyCode::Space, KeyCode::KeyW, KeyCode::ArrowUp]),
        slashes: held(&[KeyCode::KeyF]),
    }
}

/// `up` is the sign of Y against its gravity.
fn is_standing(graph: &Graph, body: Handle<Node>, up: f32) -> bool {
    let colliders = graph[body].children().iter().filter_map(|child| graph[*child].cast());
    colliders.into_iter().any(|collider: &Collider| {
        collider.active_contacts(&graph.physics2d).any(|contact| {
            let outward =
                if contact.collider1.to_base::<Node>() == collider.handle() { -up } else { up };
            contact.manifolds.iter().any(|manifold| manifold.normal.y * outward > 0.6)
        })
    })
}

impl ScriptTrait for Hopper {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let hop = self.autopilot.unwrap_or_else(|| read_keys(ctx));
        let graph = &mut ctx.scene.graph;
        let Some(body) = graph[ctx.handle].cast::<RigidBody>() else { return Ok(()) };
        let (up, mut velocity) = (body.gravity_scale().signum(), body.lin_vel());
        // A 2D camera looks along +Z, which puts +X on the left.
        velocity.x = -hop.rightward * *self.speed;
        if hop.jumps && is_standing(graph, ctx.handle, up) {
            velocity.y = up * *self.jump_speed;
        }
        if let Some(body) = graph[ctx.handle].cast_mut::<RigidBody>() {
            body.set_lin_vel(velocity);
        }
        for child in graph[ctx.handle].children().to_vec() {
            if let Some(sprite) = graph[child].cast_mut::<Rectangle>().filter(|_| velocity.x != 0.0)
            {
                sprite.set_flip_x(velocity.x > 0.0);
            }
        }
        let centre = graph[ctx.handle].global_position();
        if let Some(grass) = GrassScene::find_mut(graph).filter(|_| hop.slashes) {
            grass.cut(Cut::circle(centre, SLASH_RADIUS))?;
        }
        Ok(())
    }
}

/// Slides a 2D camera along X, to stay between all hoppers.
#[derive(Clone, Debug, Default, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b11")]
pub struct SideCamera {}

impl ScriptTrait for SideCamera {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let graph = &mut ctx.scene.graph;
        let hoppers = graph.linear_iter().filter(|node| node.has_script::<Hopper>());
        let places: Vec<_> = hoppers.map(|hopper| hopper.global_position().x).collect();
        let mut eye = graph[ctx.handle].global_position();
        let ahead = places.iter().map(|x| (x - eye.x) / places.len() as f32).sum::<f32>();
        eye.x += ahead * (1.0 - (-3.0 * ctx.dt).exp());
        graph.set_global_position(ctx.handle, eye);
        Ok(())
    }
}
