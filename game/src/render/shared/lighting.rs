//! The scene's lights, from which `shaders/light.glsl` fakes translucency. The engine does the lighting.

use fyrox::scene::{
    light::{
        directional::{DirectionalLight, FrustumSplitOptions},
        point::PointLight,
        spot::SpotLight,
        BaseLight,
    },
    node::Node,
};
use fyrox_grass_core::math::Vec3;
use std::f32::consts::PI;

/// A lamp with under this share of the daylight's strength is left out.
const FAINTEST_LAMP: f32 = 0.05;

/// A sun that is lower than this allows, 7°, gives level ground little light.
const MAX_FAR_SHADOW: f32 = 8.0;

#[derive(Clone, Copy, Default)]
pub(crate) struct Sun {
    /// Toward the sun.
    pub direction: Vec3,
    /// Its colour times its intensity.
    pub light: Vec3,
    /// The same in linear colour, as the engine lights with it.
    pub linear: Vec3,
    /// If it casts shadows, the view depth at which they end: in metres, and as a share of a camera's range.
    pub shadow_end: Option<[f32; 2]>,
}

/// A point or spot light, in world space.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lamp {
    pub position: Vec3,
    pub radius: f32,
    /// Points against the beam.
    pub axis: Vec3,
    /// The cosines of the outer and inner half angles.
    pub cone: [f32; 2],
    pub strength: f32,
}

#[derive(Default)]
pub(crate) struct Lighting {
    /// The brightest directional light.
    pub sun: Sun,
    /// The strongest first.
    pub lamps: Vec<Lamp>,
    /// Ambient light on level ground, in linear colour. Zero until a renderer is known.
    pub ambient: Vec3,
    /// The sky's colour just over the horizon, and the sum of the other directional lights, in linear colour.
    pub horizon: Vec3,
    pub other_suns: Vec3,
    /// The shadow cascade splits, if there is exactly one sun.
    pub cascades: Option<FrustumSplitOptions>,
    pub has_ssao: bool,
    /// Whether the engine's settings have turned the sun's shadows off.
    pub lacks_sun_shadows: bool,
    /// Whether the sun's shadows are filtered.
    pub has_soft_shadows: bool,
}

fn light_of(light: &BaseLight) -> Vec3 {
    light.color().as_frgb() * light.intensity()
}

impl Lamp {
    fn of(node: &Node) -> Option<Self> {
        let (light, radius, cone) = match (node.cast::<PointLight>(), node.cast::<SpotLight>()) {
            (Some(point), _) => (point.base_light_ref(), point.radius(), [-3.0, -2.0]),
            (_, Some(spot)) => {
                let [outer, inner] =
                    [spot.full_cone_angle(), spot.hotspot_cone_angle()].map(|it| (it / 2.0).cos());
                (spot.base_light_ref(), spot.distance(), [outer, inner.max(outer + 1e-3)])
            }
            _ => return None,
        };
        // The engine's light shrinks with its node's own scale, and is clipped where it would grow.
        let radius = radius * node.local_transform().scale().max().min(1.0);
        let (position, strength) = (node.global_position(), light_of(light).mean());
        let axis = node.up_vector().try_normalize(0.0).unwrap_or_default();
        let is_valid =
            radius > 0.0 && ((position + axis).sum() + radius + strength + cone[0]).is_finite();
        is_valid.then_some(Self { position, radius, axis, cone, strength })
    }
}

impl Lighting {
    pub fn sync(&mut self, lights: &[&Node]) {
        let shown = || lights.iter().filter(|node| node.global_visibility());
        (self.sun, self.other_suns) = Default::default();
        for node in shown() {
            let Some(sun) = node.cast::<DirectionalLight>() else { continue };
            let base = sun.base_light_ref();
            let (light, linear) =
                (light_of(base), base.color().srgb_to_linear_f32().xyz() * base.intensity());
            self.other_suns += linear;
            if light.mean() > self.sun.light.mean() {
                let direction = node.up_vector().try_normalize(0.0).unwrap_or_default();
                let shadow_end = node.cast_shadows().then(|| match sun.csm_options.split_options {
                    FrustumSplitOptions::Absolute { far_planes: [.., last] } => [last, 0.0],
                    FrustumSplitOptions::Relative { fractions: [.., last] } => [0.0, last],
                });
                self.sun = Sun { direction, light, linear, shadow_end };
            }
        }
        self.other_suns -= self.sun.linear;
        let mut suns = lights.iter().filter_map(|node| node.cast::<DirectionalLight>());
        self.cascades = suns
            .next()
            .filter(|_| suns.next().is_none())
            .map(|it| it.csm_options.split_options.clone());
        let faintest = FAINTEST_LAMP * self.daylight();
        let lamps = shown().filter_map(|node| Lamp::of(node));
        self.lamps.splice(.., lamps.filter(|lamp| lamp.strength > faintest));
        self.lamps.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    }

    /// The view depth at which a cascade starts, if known.
    pub fn start_of(&self, cascade: usize, z_far: f32) -> Option<f32> {
        match self.cascades.as_ref()? {
            FrustumSplitOptions::Absolute { far_planes } => {
                far_planes.get(cascade.checked_sub(1)?).copied()
            }
            FrustumSplitOptions::Relative { fractions } => {
                Some(fractions.get(cascade.checked_sub(1)?)? * z_far)
            }
        }
    }

    /// An upper bound on the shadow that the sun casts from this height.
    pub fn longest_shadow(&self, height: f32) -> f32 {
        2.0 * height / self.sun.direction.y.max(0.01)
    }

    /// The far shadow of a plant reaches this many of its heights. It is rounded up, so that it seldom changes as
    /// the sun moves.
    pub fn far_shadow_length(&self) -> f32 {
        let rise = self.sun.direction.y.abs().max(0.01);
        (self.sun.direction.xz().norm() / rise).clamp(1.0, MAX_FAR_SHADOW).ceil()
    }

    /// The four lamps that matter most to an eye: their offsets from it with their radii, and their strengths.
    pub fn lamps_near(&self, eye: Vec3) -> ([[f32; 4]; 4], [f32; 4]) {
        let mut lamps: Vec<_> = self.lamps.iter().collect();
        lamps.sort_by_cached_key(|it| {
            ((it.position - eye).norm() / (it.radius * it.strength)).to_bits()
        });
        let place = |lamp: &&Lamp| (lamp.position - eye).push(lamp.radius).into();
        (
            std::array::from_fn(|it| lamps.get(it).map_or([1.0; 4], place)),
            std::array::from_fn(|it| lamps.get(it).map_or(0.0, |it| it.strength)),
        )
    }

    /// The sun and the sky together, in the units of a light's intensity.
    pub fn daylight(&self) -> f32 {
        self.sun.light.mean() + PI * self.ambient.mean()
    }
}
