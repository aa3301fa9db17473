//! The keys for the year, the snow and the rain.

use crate::prelude::*;
use fyrox::{
    engine::input::InputState,
    keyboard::KeyCode,
    scene::{base::BaseBuilder, pivot::PivotBuilder},
};
use fyrox_grass::GrassClimate;

/// While its key is held, a year takes this many seconds. Snow and rain come and go in the second.
const YEAR_SECONDS: f32 = 12.0;
const WEATHER_SECONDS: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Weather {
    node: Handle<Node>,
    is_snowing: bool,
    is_raining: bool,
}

impl Weather {
    /// Gives a scene a climate that changes nothing yet, so that its shaders are compiled as it loads.
    pub fn new(graph: &mut Graph) -> Self {
        let mut climate = GrassClimate::default();
        (*climate.has_seasons, *climate.drying_time) = (false, 15.0);
        let node = PivotBuilder::new(BaseBuilder::new().with_name("Climate").with_script(climate))
            .build(graph);
        Self { node: node.to_base(), ..Default::default() }
    }

    pub fn update(&mut self, graph: &mut Graph, input: &InputState, dt: f32) {
        let node = graph.try_get_node_mut(self.node).ok();
        let Some(climate) = node.and_then(|it| it.try_get_script_mut::<GrassClimate>()) else {
            return;
        };
        if input.is_key_down(KeyCode::KeyY) {
            (*climate.has_seasons, *climate.year) =
                (true, (*climate.year + dt / YEAR_SECONDS).fract());
        }
        self.is_snowing ^= input.is_key_pressed(KeyCode::KeyN);
        self.is_raining ^= input.is_key_pressed(KeyCode::KeyM);
        for (amount, is_on) in
            [(&mut climate.snow, self.is_snowing), (&mut climate.rain, self.is_raining)]
        {
            **amount = (**amount + if is_on { dt } else { -dt } / WEATHER_SECONDS).clamp(0.0, 1.0);
        }
    }
}
