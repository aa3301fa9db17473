use super::{prelude::*, text::color};
use fyrox::core::color::Color;
use fyrox_grass_core::{layers::on_tick, math::lerp};

/// How plants grow that a game sows, and whether felled ones come back.
#[derive(Clone, Debug, PartialEq, Reflect, Visit, Serialize, Deserialize)]
#[visit(optional)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GrassFarming {
    /// Whether it grows by itself. Turn it off for a crop that grows only where the game sows it.
    #[serde(with = "inherited")]
    pub is_wild: InheritableVariable<bool>,
    /// How long a seedling or a sapling takes to be full-grown and ripe, in seconds.
    #[reflect(min_value = 0.1, max_value = 1000000000.0, step = 10.0)]
    #[serde(with = "inherited")]
    pub ripen_time: InheritableVariable<f32>,
    /// How many sizes it passes through, with the first and the ripe one. More make smaller steps.
    #[reflect(min_value = 2.0, max_value = 64.0, step = 1.0)]
    #[serde(with = "inherited")]
    pub stages: InheritableVariable<u32>,
    /// Its height in the first stage, as a share of its full height.
    #[reflect(min_value = 0.02, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub seedling_size: InheritableVariable<f32>,
    /// For blades and cards: their colour while they are young.
    #[serde(with = "color")]
    pub young_color: InheritableVariable<Color>,
    /// How far they take Young Color, from 0 to 1. They lose it in the second half of their growth.
    #[reflect(min_value = 0.0, max_value = 1.0, step = 0.05)]
    #[serde(with = "inherited")]
    pub young_tint: InheritableVariable<f32>,
    /// For a model: whether a plant that the game removes comes back as a sapling.
    #[serde(with = "inherited")]
    pub returns: InheritableVariable<bool>,
    /// How long after its removal the sapling comes up, in seconds.
    #[reflect(min_value = 0.1, max_value = 1000000000.0, step = 10.0)]
    #[serde(with = "inherited")]
    pub return_time: InheritableVariable<f32>,
}

impl Default for GrassFarming {
    fn default() -> Self {
        Self {
            is_wild: true.into(),
            ripen_time: 600.0.into(),
            stages: 8.into(),
            seedling_size: 0.15.into(),
            young_color: Color::opaque(0x62, 0x9A, 0x34).into(),
            young_tint: 0.9.into(),
            returns: false.into(),
            return_time: 600.0.into(),
        }
    }
}

impl GrassFarming {
    /// The stage at which it is ripe. The first is 0.
    pub(crate) fn last_stage(&self) -> u32 {
        *self.stages - 1
    }

    /// The age at which a stage begins, in seconds.
    pub(crate) fn start_of(&self, stage: u32) -> f64 {
        on_tick((*self.ripen_time).into()) * (f64::from(stage) / f64::from(self.last_stage()))
    }

    pub(crate) fn stage_at(&self, age: f64) -> u32 {
        let stages = age / self.start_of(self.last_stage()) * f64::from(self.last_stage());
        // The margin keeps rounding from leaving the start of a stage in the one before.
        ((stages + 1e-9) as u32).min(self.last_stage())
    }

    fn share_of(&self, stage: u32) -> f32 {
        stage as f32 / self.last_stage() as f32
    }

    /// As a share of the full height.
    pub(crate) fn size_at(&self, stage: u32) -> f32 {
        lerp(1.0, *self.seedling_size, 1.0 - self.share_of(stage))
    }

    /// As premultiplied RGBA.
    pub(crate) fn tint_at(&self, stage: u32) -> [u8; 4] {
        let amount = *self.young_tint * (2.0 - 2.0 * self.share_of(stage)).min(1.0);
        let Color { r, g, b, .. } = *self.young_color;
        [r, g, b, 255].map(|it| (f32::from(it) * amount + 0.5) as u8)
    }
}
