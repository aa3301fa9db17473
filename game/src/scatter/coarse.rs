//! A species as it is seen from afar: how much of it grows at a point, with no single plants. The rules for edges
//! and neighbours work at a few metres and need their tiles made, so constant shares stand in for them.

use super::{
    distribution::Scatter,
    maps::{laid_over, SiteMaps},
    neighbours::Neighbours,
    spot::SamplePoint,
};
use fyrox_grass_core::habitat::{EdgeResponse, EDGE_REACH};

/// About the share of the ground on which a species grows that needs to be under others.
const SHELTERED_SHARE: f32 = 0.3;

static NO_NEIGHBOURS: std::sync::LazyLock<Neighbours> =
    std::sync::LazyLock::new(Neighbours::default);

#[derive(Clone, PartialEq)]
pub(crate) struct CoarseScatter {
    scatter: Scatter,
    /// Plants per square metre, where the rules allow them all.
    pub density: f32,
}

pub(crate) struct CoarsePoint {
    /// The share of its plants that grow, times the share of their height.
    pub amount: f32,
    /// This and the next are as in a [`Plant`](super::Plant).
    pub shade: f32,
    pub tint: [u8; 4],
}

impl CoarseScatter {
    pub fn new(scatter: &Scatter, maps: &SiteMaps) -> Self {
        let (mut scatter, edges) = (scatter.clone(), scatter.habitat.edges);
        let inland = if edges.has_any() { edges.at(EDGE_REACH).0 } else { 1.0 };
        let sheltered = if maps.neighbours.needs_shelter() { SHELTERED_SHARE } else { 1.0 };
        scatter.habitat.edges = EdgeResponse { liking: 0.0, height: 1.0, ..edges };
        scatter.habitat.layers.distance = 0.0;
        let density = scatter.lattice.density() * scatter.level_share() * scatter.spaced_share();
        Self { density: density * inland * sheltered, scatter }
    }

    /// `None` where next to none grows.
    #[inline]
    pub fn at(&self, maps: &SiteMaps, spot: &SamplePoint) -> Option<CoarsePoint> {
        let (scatter, maps) = (&self.scatter, &SiteMaps { neighbours: &NO_NEIGHBOURS, ..*maps });
        let habitat = scatter.suitability(maps, spot, 0.02)?;
        Some(CoarsePoint {
            amount: habitat.factor.density * habitat.factor.height * maps.height(spot.at),
            shade: scatter
                .habitat
                .patterns
                .patch_at(scatter.noise_point(spot.at, || habitat.ground.height)),
            tint: laid_over(habitat.tint, maps.tint(spot.at)),
        })
    }
}
