//! A near plant that drops leaves or snow, or burns.

use crate::{field::SpeciesView, render::shared::Frame, scatter::Instance};
use fyrox_grass_core::{climate::Curve, fire::SMOKE_SECONDS, math::Vec3};

/// Leaves and snow are seen to fall within this many metres.
const FALL_DISTANCE: f32 = 45.0;

/// The snow of a shaken plant falls for this many seconds.
pub(crate) const SNOW_FALL_SECONDS: f32 = 3.0;

/// In world space.
pub(crate) struct Crown {
    pub root: Vec3,
    pub up: Vec3,
    pub height: f32,
    pub radius: f32,
    pub seed: u64,
    /// How fast its leaves fall, from 0 to 1, and their sRGB colour.
    pub leaf_fall: f32,
    pub color: [u8; 3],
    /// The snow that it had when it was shaken, and the seconds since.
    pub shaken: Option<(f32, f32)>,
    /// The seconds since it was lit.
    pub burning: Option<f32>,
}

impl Crown {
    /// `None` if nothing comes off it. `ages` are those of its burn and of its last shake, and may be infinite.
    pub(super) fn of(
        plant: &Instance,
        [radius, distance]: [f32; 2],
        [burn, shake]: [f32; 2],
        inputs: &SpeciesView,
        frame: &Frame,
    ) -> Option<Self> {
        let root = inputs.to_world.transform_point(&plant.root.into()).coords;
        let climate =
            frame.climate.filter(|_| distance < FALL_DISTANCE).copied().unwrap_or_default();
        let year = climate.year_at(root, plant.random).filter(|_| {
            inputs.year.autumn.is_some() && inputs.species.is_tree() && burn.is_infinite()
        });
        let crown = Self {
            root,
            up: inputs.to_world * plant.up,
            height: plant.height,
            radius,
            seed: plant.number ^ u64::from(inputs.id.0) << 32,
            leaf_fall: year.map_or(0.0, |it| Curve::LEAF_FALL.at(it))
                * (4.0 - 4.0 * distance / FALL_DISTANCE).min(1.0),
            color: inputs.year.autumn.unwrap_or_default(),
            shaken: Some((climate.snow_at(root), shake))
                .filter(|it| it.0 > 0.0 && shake < SNOW_FALL_SECONDS),
            burning: Some(burn).filter(|it| *it < SMOKE_SECONDS),
        };
        (crown.leaf_fall > 0.0 || crown.shaken.is_some() || crown.burning.is_some())
            .then_some(crown)
    }
}
