//! The natural patterns in which a species grows: patches, drifts, clusters and edges. None reads
//! another species, so adding or removing one moves no other plant.
//!
//! Saved scenes rely on this arithmetic.

use crate::noise::{mix, nearest_clump, nearest_clump_in_space, NoisePoint};
use crate::{
    math::{lerp, smoothstep},
    settings::{GrassCommunity, MinMax},
};
use std::f32::consts::PI;

/// The share of a cluster grid's points that have one. Gaps keep the grid from showing.
const CLUSTER_CHANCE: f32 = 0.7;

/// Spreads patch noise, whose values crowd around a half, about evenly from 0 to 1.
fn evened(patch: f32) -> f32 {
    smoothstep(0.17, 0.83, patch)
}

#[inline]
pub(super) fn by_patchiness(patchiness: f32, patch: f32) -> f32 {
    if patchiness <= 0.0 {
        return 1.0;
    }
    let edge = patchiness * 1.2 - 0.1;
    smoothstep(edge - 0.1, edge + 0.1, evened(patch))
}

/// `site_noise` is the same for all species of a field, so two drifts that share an end add up to 1.
pub(super) fn by_drift(community: &GrassCommunity, site_noise: u64, at: NoisePoint) -> f32 {
    let place = evened(at.map(|it| it / *community.drift_size).patches(mix(site_noise)));
    let past = |end: f32| {
        // Narrower near 0 and 1, so that a thin drift there still has a full core and an end.
        let softness = community.drift_softness.min(end).min(1.0 - end);
        smoothstep(end - softness, end + softness, place)
    };
    let MinMax { min, max } = *community.drift;
    (past(min) - if max < 1.0 { past(max) } else { 0.0 }).max(0.0)
}

pub(super) fn by_clusters(community: &GrassCommunity, noise: u64, at: NoisePoint) -> f32 {
    let (clustering, size) = (*community.clustering, *community.cluster_size);
    // In cells of a grid that is as wide as it must be to leave that share of the ground out.
    let share = (1.0 - clustering) / (CLUSTER_CHANCE * PI);
    let radius = match at {
        NoisePoint::Plan(_) => share.sqrt().min(0.5),
        NoisePoint::Space(_) => libm::cbrtf(0.75 * share.min(0.25)),
    };
    let (offset, cluster) = match at.map(|it| it * (2.0 * radius / size)) {
        NoisePoint::Plan(at) => {
            let (offset, cluster) = nearest_clump(mix(noise), at);
            (offset.norm(), cluster)
        }
        NoisePoint::Space(at) => nearest_clump_in_space(mix(noise), at),
    };
    let ragged = 0.7 + 0.6 * at.map(|it| it * (1.5 / size)).patches(!noise);
    let distance = offset * ragged / (radius * (0.7 + 0.6 * cluster.unit(2)));
    let inside =
        f32::from(cluster.unit(3) < CLUSTER_CHANCE) * (1.0 - smoothstep(0.6, 1.35, distance));
    // Clusters cover at most half of the ground. For more, the gaps between them fill in.
    lerp(1.0, inside, (clustering / 0.45).min(1.0))
}

/// The factors on the density and on the height of plants at this many metres from an edge.
pub(super) fn by_edge(community: &GrassCommunity, distance: f32) -> (f32, f32) {
    let (away, liking) = (smoothstep(0.0, *community.edge_width, distance), *community.edge_liking);
    let density = if liking > 0.0 { 1.0 - liking * away } else { 1.0 + liking * (1.0 - away) };
    (density, lerp(*community.edge_height, 1.0, away))
}
