//! Follows the scene's atmosphere.

use crate::{
    engine::WarningLog,
    render::{Air, AirLayer},
    scripts::GrassAtmosphere,
    settings::within_limits,
};
use fyrox::scene::node::Node;
use fyrox_grass_core::{math::Vec2, wind::Wind};

/// A thing is lost to sight at this optical depth, where a twentieth of its contrast is left.
const LOST_DEPTH: f32 = 3.0;

/// Mist is given by what it hides at this many metres.
const MIST_METRES: f32 = 100.0;

/// A tile of the clouds' noise is about this many of them wide.
const CLOUDS_PER_TILE: f32 = 6.0;

#[derive(Default)]
pub(super) struct Atmosphere {
    pub air: Option<Air>,
    /// The script as it was last read, and within its limits.
    known: Option<[GrassAtmosphere; 2]>,
    problems: Vec<String>,
    /// In tiles of the clouds' noise.
    drift: Vec2,
    warning_log: WarningLog,
}

impl Atmosphere {
    pub fn update(&mut self, scripts: &[(&GrassAtmosphere, &Node)], wind: &Wind, dt: f32) {
        let mut shown = scripts.iter().filter(|it| it.1.global_visibility());
        self.air = None;
        let Some(&(script, node)) = shown.next() else { return };
        self.known.take_if(|[read, _]| read != script);
        let [_, own] = self.known.get_or_insert_with(|| {
            self.problems.clear();
            [script.clone(), within_limits(script, "", &mut self.problems)]
        });
        let ignored = shown.map(|(_, other)| {
            format!("a scene has one atmosphere, so that of \"{}\" is ignored.", other.name())
        });
        let problems: Vec<_> = self.problems.iter().cloned().chain(ignored).collect();
        self.warning_log.publish("Grass atmosphere", node.name(), problems);
        let cloud_scale = (CLOUDS_PER_TILE * *own.cloud_size).recip();
        let step = wind.direction() * (wind.intensity() * *own.cloud_speed * cloud_scale * dt);
        self.drift = (self.drift + step).map(f32::fract);
        let air = Air {
            origin: node.global_position(),
            planet_radius: *own.planet_radius,
            haze: AirLayer { extinction: LOST_DEPTH / *own.visibility, height: *own.haze_height },
            mist: AirLayer {
                extinction: -(1.0 - *own.mist).ln() / MIST_METRES,
                height: *own.mist_height,
            },
            tint: own.tint.srgb_to_linear_f32().xyz(),
            sun_glow: *own.sun_glow,
            cloud_cover: *own.cloud_cover,
            cloud_shade: *own.cloud_shade,
            cloud_scale,
            cloud_drift: self.drift,
            render_mask: *node.render_mask,
        };
        self.air = air.origin.sum().is_finite().then_some(air);
    }
}
