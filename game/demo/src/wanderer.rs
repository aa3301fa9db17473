use crate::{prelude::*, walker::Walker};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// Strolls between random places near where it starts.
#[derive(Clone, Debug, Reflect, Visit, TypeUuidProvider, ComponentProvider)]
#[type_uuid(id = "a2c4e6f8-1357-4b9d-8ace-0f1e2d3c4b03")]
#[visit(optional)]
pub struct Wanderer {
    /// The walking speed, in metres a second.
    #[reflect(min_value = 0.0, max_value = 50.0, step = 0.1)]
    pub speed: InheritableVariable<f32>,

    /// How far from its start it goes, in metres.
    #[reflect(min_value = 0.0, max_value = 500.0, step = 1.0)]
    pub range: InheritableVariable<f32>,

    #[reflect(hidden)]
    #[visit(skip)]
    stroll: Option<Stroll>,
}

#[derive(Clone, Debug)]
struct Stroll {
    walker: Walker,
    random: Pcg32,
    home: Vector2<f32>,
    goal: Vector2<f32>,
    seconds_left: f32,
}

impl Default for Wanderer {
    fn default() -> Self {
        Self { speed: 1.6.into(), range: 9.0.into(), stroll: None }
    }
}

impl Wanderer {
    /// It will stroll around wherever it is next.
    pub(crate) fn forget_home(&mut self) {
        self.stroll = None;
    }
}

impl ScriptTrait for Wanderer {
    fn on_update(&mut self, ctx: &mut ScriptContext) -> GameResult {
        let here = ctx.scene.graph[ctx.handle].global_position().xz();
        let stroll = self.stroll.get_or_insert_with(|| Stroll {
            walker: Walker::default(),
            random: Pcg32::seed_from_u64(ctx.handle.index().into()),
            home: here,
            goal: here,
            seconds_left: 0.0,
        });
        stroll.seconds_left -= ctx.dt;
        if stroll.seconds_left <= 0.0 {
            stroll.goal = stroll.home
                + Vector2::from_fn(|_, _| stroll.random.gen_range(-0.7..0.7)) * *self.range;
            stroll.seconds_left = stroll.random.gen_range(3.0..8.0);
        }
        let velocity = ((stroll.goal - here) * 2.0).cap_magnitude(*self.speed);
        stroll.walker.walk(&mut ctx.scene.graph, ctx.handle, velocity, ctx.dt);
        Ok(())
    }
}
