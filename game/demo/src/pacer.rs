use crate::{prelude::*, walker::Walker};

/// Walks up and down along the world's Z axis.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b07")]
#[visit(optional)]
pub struct Pacer {
    /// The walking speed, in metres a second.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub speed: InheritableVariable<f32>,

    /// How long it walks before it turns round, in seconds.
    #[reflect(min_value = 0.1, max_value = 600.0, step = 0.5)]
    pub lap_time: InheritableVariable<f32>,

    #[reflect(hidden)]
    seconds: f32,

    #[reflect(hidden)]
    #[visit(skip)]
    walker: Walker,
}

impl Default for Pacer {
    fn default() -> Self {
        Self { speed: 2.2.into(), lap_time: 3.0.into(), seconds: 0.0, walker: Walker::default() }
    }
}

impl ScriptTrait for Pacer {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        self.seconds = (self.seconds + ctx.dt) % (2.0 * self.lap_time.max(0.1));
        let speed = if self.seconds < *self.lap_time { -*self.speed } else { *self.speed };
        self.walker.walk(&mut ctx.scene.graph, ctx.handle, Vector2::y() * speed, ctx.dt);
        Ok(())
    }
}
