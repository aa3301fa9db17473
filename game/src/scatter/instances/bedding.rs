//! Lays a prop on the ground under its whole footprint, and keeps other plants out of that.

use super::{instance::Instance, InstanceSet};
use crate::{model::Profile, scatter::maps::SiteMaps};
use fyrox::core::algebra::UnitQuaternion;
use fyrox_grass_core::{
    math::{smoothstep, tangent_part, tangents_of, Vec2, Vec3},
    noise::RandomBytes,
};
use std::f32::consts::{FRAC_1_SQRT_2, TAU};

/// A prop that has tumbled lies on an edge or a corner, and is bedded by this share of its thickness.
const TUMBLED_BED: f32 = 0.2;

/// Plants come back over this many metres outside a footprint.
const FOOTPRINT_SOFTNESS: f32 = 0.05;

fn length_axis(profile: &Profile) -> Vec3 {
    let (sin, cos) = libm::sincosf(profile.length_angle);
    Vec3::new(sin, 0.0, cos)
}

impl InstanceSet {
    /// Sets a prop's `up` and `sunk`. `normal` is the ground's at its root. One that follows a row leans
    /// only along that, as a fence does.
    pub(super) fn bed(
        &self,
        maps: &SiteMaps,
        prop: &mut Instance,
        normal: Vec3,
        follows_row: bool,
    ) {
        let (profile, scatter, root) = (self.profile(prop), &self.form.scatter, prop.root);
        let ground_under = |at: Vec3| {
            let on_plane = root.y - (at - root).xz().dot(&normal.xz()) / normal.y.max(0.1);
            maps.ground.height_at(at.xz()).unwrap_or(on_plane)
        };
        let yaw = UnitQuaternion::from_axis_angle(&Vec3::y_axis(), prop.heading * TAU);
        let chord = |axis: Vec3| {
            let half = profile.outline.iter().map(|it| it.dot(&axis).abs()).fold(0.01, f32::max);
            let step = yaw * axis * (half * prop.height);
            step * 2.0 + Vec3::y() * (ground_under(root + step) - ground_under(root - step))
        };
        let (length, sky) = (chord(length_axis(profile)), scatter.up_at(root, normal, 0.0));
        let slope = match follows_row {
            true => tangent_part(sky, length.normalize()),
            false => length.cross(&chord(Vec3::y().cross(&length_axis(profile)))),
        };
        let rest =
            scatter.up_at(root, slope.try_normalize(0.0).unwrap_or(normal), self.form.alignment);

        let (bytes, [across, ahead]) =
            (RandomBytes::new(prop.number ^ 0x7475_6d62), tangents_of(rest));
        // The cosine is uniform, so that at 180° every direction is as likely.
        let rise = 1.0 - bytes.unit(0) * (1.0 - libm::cosf(self.form.tumble.to_radians()));
        let (sin, cos) = libm::sincosf(bytes.unit(1) * TAU);
        prop.up = rest * rise + (across * sin + ahead * cos) * (1.0 - rise * rise).max(0.0).sqrt();

        let (rotation, centring) =
            (prop.rotation(), tangent_part(prop.up * prop.height / 2.0, rest));
        let points = || profile.outline.iter().map(|it| rotation * it * prop.height - centring);
        let [lowest, highest] = [f32::min, f32::max]
            .map(|pick| points().map(|it| it.dot(&rest)).reduce(pick).unwrap_or(0.0));
        let gap = points()
            .map(|it| root + tangent_part(it, rest))
            .map(|it| it.y - ground_under(it))
            .fold(0.0, f32::max);
        let tipped = smoothstep(0.0, 0.1, 1.0 - rise);
        let bed = (profile.bed * prop.height * (1.0 - tipped))
            .max(TUMBLED_BED * (highest - lowest).min(prop.height) * tipped);
        prop.sunk = centring + rest * (lowest + bed + self.form.sink) + Vec3::y() * gap;
    }
}

/// A prop's outline in the plan, about its root: an 8-DOP that is turned to its length.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    length: Vec2,
    least: [f32; 4],
    most: [f32; 4],
}

impl Footprint {
    pub fn of(prop: &Instance, profile: &Profile) -> Self {
        let rotation = prop.rotation();
        let length =
            (rotation * length_axis(profile)).xz().try_normalize(1e-3).unwrap_or(Vec2::x());
        let mut footprint = Self { length, least: [f32::MAX; 4], most: [f32::MIN; 4] };
        for point in &profile.outline {
            for (at, along) in footprint
                .project((rotation * point * prop.height - prop.sunk).xz())
                .into_iter()
                .enumerate()
            {
                footprint.least[at] = footprint.least[at].min(along);
                footprint.most[at] = footprint.most[at].max(along);
            }
        }
        footprint
    }

    #[inline]
    fn project(&self, offset: Vec2) -> [f32; 4] {
        let (along, across) = (offset.dot(&self.length), offset.perp(&self.length));
        [along, across, (along + across) * FRAC_1_SQRT_2, (along - across) * FRAC_1_SQRT_2]
    }

    /// How far outside it an offset from the root lies, in metres.
    #[inline]
    pub fn distance(&self, offset: Vec2) -> f32 {
        let along = self.project(offset);
        (0..4)
            .map(|at| (along[at] - self.most[at]).max(self.least[at] - along[at]))
            .fold(f32::MIN, f32::max)
    }

    /// The share of plants that grows at such an offset.
    #[inline]
    pub fn light_at(&self, offset: Vec2) -> f32 {
        smoothstep(0.0, FOOTPRINT_SOFTNESS, self.distance(offset))
    }
}
