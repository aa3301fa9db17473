//! A species' settings as texels, so that several species can share a draw.

use super::layout::{SeasonTexel, SpeciesTexel, SwayTexel, Texel, PETALS};
use crate::{
    render::shared::{pack_autumn, NORMAL_FLOAT},
    settings::Species,
};
use fyrox_grass_core::climate::PlantYear;

/// Wood stiffens as it bends, so it follows this power of the wind's intensity.
pub(super) const STIFFENING: f32 = 0.8;

/// A plant of 1 m swings at this many radians a second, and a taller one as a longer pendulum does.
const SWAY_RATE: f32 = 3.4;

/// In metres for each radian of Flutter and metre of height.
const FLUTTER: f32 = 0.14;

/// A share of Root Shade that darkens the foot of a far crown, as the crowns round it do.
const CROWN_SHADE: f32 = 0.6;

#[derive(Clone, PartialEq)]
pub(super) struct SpeciesTexels {
    pub sway: Texel,
    pub settings: SpeciesTexel,
    pub season: Texel,
    pub petals: Option<Box<[Texel; PETALS / 4]>>,
}

impl SpeciesTexels {
    pub fn of(species: &Species, year: &PlantYear, is_on_surface: bool) -> Self {
        let Species { colors, response, squish, sway_yaw, sway_pitch, .. } = species;
        let [least_across, least_along, most_across, most_along] =
            [sway_yaw.min, sway_pitch.min, sway_yaw.max, sway_pitch.max]
                .map(|it| it.to_radians().tan());
        let sway = SwayTexel {
            rate: SWAY_RATE / species.height.at(0.5).max(0.7).sqrt(),
            response: response.wind.powf(STIFFENING),
            flutter: FLUTTER * response.flutter.to_radians(),
            is_bush: f32::from(!species.is_tree()),
            is_prop: species.is_prop().into(),
            is_on_surface: is_on_surface.into(),
            least_across,
            least_along,
            most_across,
            most_along,
        };
        let ([patch_red, patch_green, patch_blue], has_petals) =
            (colors.patch.as_frgb().into(), !colors.petals.points().is_empty());
        let settings = SpeciesTexel {
            patch_red,
            patch_green,
            patch_blue,
            has_petals: has_petals.into(),
            variation: *colors.variation,
            translucency: *colors.translucency,
            roughness: *colors.roughness * 0.7,
            crown_shade: CROWN_SHADE * *colors.root_shade * f32::from(!is_on_surface),
            first_tile: 0.0,
            squish_strength: *squish.strength,
            squish_threshold: *squish.threshold,
        };
        let petal = |at: usize| {
            let color = colors.petals.get_color((at as f32 + 0.5) / PETALS as f32);
            f32::from_bits(u32::from_le_bytes([color.r, color.g, color.b, 0]) | NORMAL_FLOAT)
        };
        let petals = || std::array::from_fn(|texel| [0, 1, 2, 3].map(|it| petal(4 * texel + it)));
        let season = SeasonTexel {
            autumn: pack_autumn(year),
            bloom_start: year.bloom[0],
            bloom_end: year.bloom[1],
        };
        Self {
            sway: sway.pack(),
            settings,
            season: season.pack(),
            petals: has_petals.then(|| petals().into()),
        }
    }
}
