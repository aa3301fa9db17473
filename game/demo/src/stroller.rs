use crate::prelude::*;
use fyrox::{keyboard::KeyCode, scene::dim2::rectangle::Rectangle};
use fyrox_grass::{Cut, GrassScene};

/// How far a slash reaches, in metres.
const SLASH_RADIUS: f32 = 1.0;

/// Walks and slashes in a top-down game, within its bounds.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b13")]
#[visit(optional)]
pub struct Stroller {
    /// The walking speed, in metres a second.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub speed: InheritableVariable<f32>,
    /// How far it may go from the origin along X and Y, in metres.
    #[reflect(min_value = 0.0, max_value = 1000.0, step = 1.0)]
    pub bounds: InheritableVariable<f32>,
    /// Takes the place of the keys: the way to go, to the right and up the picture.
    #[reflect(hidden)]
    #[visit(skip)]
    pub autopilot: Option<Vector2<f32>>,
}

impl Default for Stroller {
    fn default() -> Self {
        Self { speed: 3.4.into(), bounds: 30.0.into(), autopilot: None }
    }
}

impl ScriptTrait for Stroller {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyF, KeyS, KeyW};
        let held =
            |keys: [KeyCode; 2]| f32::from(keys.iter().any(|it| ctx.input_state.is_key_down(*it)));
        let keys = Vector2::new(
            held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]),
            held([KeyW, ArrowUp]) - held([KeyS, ArrowDown]),
        );
        let (way, graph) =
            (self.autopilot.unwrap_or(keys).cap_magnitude(1.0), &mut ctx.scene.graph);
        // A 2D camera looks along +Z, which puts +X on the left.
        let place = graph[ctx.handle].global_position()
            + Vector3::new(-way.x, way.y, 0.0) * *self.speed * ctx.dt;
        let place = place.map(|it| it.min(*self.bounds).max(-*self.bounds));
        graph.set_global_position(ctx.handle, place);
        for child in graph[ctx.handle].children().to_vec() {
            if let Some(sprite) = graph[child].cast_mut::<Rectangle>().filter(|_| way.x != 0.0) {
                sprite.set_flip_x(way.x < 0.0);
            }
        }
        if let Some(grass) =
            GrassScene::find_mut(graph).filter(|_| ctx.input_state.is_key_down(KeyF))
        {
            grass.cut(Cut::circle(place, SLASH_RADIUS))?;
        }
        Ok(())
    }
}
