//! The light of the flames near the camera. The engine takes lights only from its graph, so these are children of
//! the grass's node for as long as something burns.

use super::{node::GrassScene, runtime::Runtime};
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    scene::{
        base::BaseBuilder,
        graph::Graph,
        light::{
            point::{PointLight, PointLightBuilder},
            BaseLightBuilder,
        },
        node::Node,
    },
};
use fyrox_grass_core::{fire::FLAME_SECONDS, math::Vec3};

const NAME: &str = "Fire Light";
const COLOR: Color = Color::opaque(255, 140, 50);
const MAX_LIGHTS: usize = 3;

/// Flames give light within this many metres of the camera. A light stands this high, and reaches this far.
const RANGE: f32 = 70.0;
const HEIGHT: f32 = 1.6;
const RADIUS: f32 = 15.0;

/// A light has this intensity in a full front, and half of it among this many square metres of flame.
const INTENSITY: f32 = 2.6;
const HALF_AREA: f32 = 8.0;

impl Runtime {
    /// Each is a place and an intensity. A light lies among the nearest flames that earlier ones leave, weighted so
    /// that it moves smoothly.
    fn fire_lights(&self) -> Vec<(Vec3, f32)> {
        let (mut flames, mut lights) = (Vec::new(), Vec::new());
        let Some(eye) = self
            .surroundings
            .eye
            .filter(|_| self.renderer.is_drawing() && !self.fields.running.is_empty())
        else {
            return lights;
        };
        self.visit_flames(eye, RANGE, 2, |point, age| {
            flames.push((point, age.min(1.0) * (1.0 - age / FLAME_SECONDS)))
        });
        let up = self.surroundings.climate.present.unwrap_or_default().up_at(eye);
        while lights.len() < MAX_LIGHTS {
            let weighted = flames.iter().map(|(point, heat)| {
                (point - eye).push(1.0)
                    * (heat * (1.0 + (point - eye).norm_squared() / 100.0).powi(-4))
            });
            let Some(sum) = weighted.reduce(|a, b| a + b).filter(|it| it.w > 0.0) else { break };
            let (centre, mut area) = (eye + sum.xyz() / sum.w, 0.0);
            for (point, heat) in &mut flames {
                let taken = *heat * (2.0 - 2.0 * (*point - centre).norm() / RADIUS).clamp(0.0, 1.0);
                (area, *heat) = (area + taken, *heat - taken);
            }
            let time = (self.fields.saved.now % 1000.0) as f32 + lights.len() as f32;
            let flicker = 1.0 + 0.1 * (time * 11.0).sin() + 0.07 * (time * 23.0).sin();
            lights.push((centre + up * HEIGHT, INTENSITY * flicker * area / (area + HALF_AREA)));
        }
        lights
    }
}

/// Gives the grass's node the lights that its fires need, and no others.
pub(super) fn update_fire_lights(graph: &mut Graph, grass: Handle<Node>) {
    let Some(own) = graph[grass].cast::<GrassScene>() else { return };
    let wanted = if own.is_globally_enabled() { own.runtime().fire_lights() } else { Vec::new() };
    let to_local = own.global_transform().try_inverse().unwrap_or_default();
    let mut lights: Vec<_> =
        own.children().iter().copied().filter(|it| graph[*it].name() == NAME).collect();
    lights.drain(wanted.len().min(lights.len())..).for_each(|it| graph.remove_node(it));
    while lights.len() < wanted.len() {
        let base =
            BaseLightBuilder::new(BaseBuilder::new().with_name(NAME).with_cast_shadows(false));
        let light = PointLightBuilder::new(base.with_color(COLOR).with_scatter_enabled(false))
            .with_radius(RADIUS);
        lights.push(graph.add_node(light.build_node()));
        graph.link_nodes(lights[lights.len() - 1], grass);
    }
    for (light, (place, intensity)) in lights.into_iter().zip(wanted) {
        graph[light]
            .local_transform_mut()
            .set_position(to_local.transform_point(&place.into()).coords);
        graph[light]
            .cast_mut::<PointLight>()
            .into_iter()
            .for_each(|it| _ = it.base_light_mut().set_intensity(intensity));
    }
}
