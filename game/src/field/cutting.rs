//! Cuts a field's plants, and counts them by species.

use super::{
    population::{Canopy, Population},
    site::Site,
    spot::Spot,
};
use crate::{
    interaction::Cut,
    math::{Area, Vec2},
    scatter::RandomBytes,
    settings::{FieldId, SpeciesId},
    state::{CutTexel, Cuts, Texel},
};
use fyrox::fxhash::FxHashMap;

/// Up to about this many plants are counted one by one. More are estimated from an even sample.
const MOST_COUNTED: f64 = 500_000.0;

/// The most clippings of one species from one cut.
const MOST_CLIPPINGS: f32 = 600.0;

/// The plants of one species that a cut has felled, from
/// [`GrassScene::harvest`](crate::GrassScene::harvest).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Harvest {
    /// The field. For 2D foliage, its `node` is the one with that script.
    pub field: FieldId,
    /// The species.
    pub species: SpeciesId,
    /// Its name. The first species and 2D foliage have none.
    pub name: String,
    /// How many fell.
    pub plants: u64,
}

/// The texels that a cut has stamped, with the cut that each had before.
type Mown = FxHashMap<[i32; 2], (CutTexel, f32)>;

/// `cut` is in field space, and within its limits. Adds to each population's count in `fallen`.
pub(super) fn mow(site: &mut Site, populations: &mut [Population], cut: &Cut, fallen: &mut [u64]) {
    let mut cuts = std::mem::take(&mut site.cuts);
    let stamped = stamp(&mut cuts, site, populations, cut);
    site.cuts = cuts;
    let Some((mown, extent)) = stamped else { return };
    for (population, fallen) in populations.iter_mut().zip(fallen) {
        *fallen += fell(site, population, &mown, extent);
    }
}

/// All species share the cuts, so a blade that reaches any standing plant at a spot takes them all.
fn stamp(
    cuts: &mut Cuts,
    site: &Site,
    populations: &[Population],
    cut: &Cut,
) -> Option<(Mown, Area)> {
    if !cut.area().overlaps(&site.square()) {
        return None;
    }
    let area = cut.area().clipped(site.square());
    let (region, heights) = (site.ground.near(area), cut.heights());
    let anchor = cut.anchor().and_then(|at| site.ground.height_at(at));
    let is_mixed = populations.len() > 1;
    let reaches_a_plant = |at: Vec2, earlier: (CutTexel, f32)| {
        let spot = Spot::new(&region, at);
        let reaches = |it: &Population| {
            let factor = it.maps(site).height(at);
            let Some(ground) = anchor.or_else(|| Some(spot.ground()?.height)) else { return false };
            let is_level =
                heights.max >= ground && heights.min <= ground + it.species.height.max * factor;
            // In a mix, a high swing must not mow the grass for the sake of reeds that are elsewhere,
            // or of a tree.
            let is_here = || it.species.can_be_cut(factor) && it.canopy(site, &spot).is_some();
            is_level && (!is_mixed || is_here())
        };
        populations.iter().any(|it| it.regrowth.is_standing(Some(earlier)) && reaches(it))
    };
    let (mut mown, mut extent) = (Mown::default(), None::<Area>);
    cuts.tiles.stamp(area, cuts.now, |texel, centre, time| {
        let falls = cut.covers(centre) && reaches_a_plant(centre, (*texel, time));
        if falls {
            mown.insert(
                CutTexel::texel_at(centre),
                (std::mem::replace(texel, CutTexel(time)), time),
            );
            let around = Area::spanning(centre, centre).padded(0.5 / CutTexel::TEXELS_PER_METRE);
            extent = Some(extent.map_or(around, |extent| extent.joined(around)));
        }
        falls
    });
    Some((mown, extent?))
}

/// Counts the plants that stood on the mown texels, and throws their clippings.
fn fell(site: &Site, population: &mut Population, mown: &Mown, extent: Area) -> u64 {
    let (density, cutting) = (population.density, &population.species.cutting);
    let expected = density * mown.len() as f64 / f64::from(CutTexel::TEXELS_PER_METRE).powi(2);
    let share =
        (MOST_COUNTED / (density * f64::from((extent.max - extent.min).product()))).min(1.0);
    let flying = cutting.clippings.min(MOST_CLIPPINGS / (expected * share) as f32);
    let (mut fallen, mut clippings) = (0, std::mem::take(&mut population.clippings));
    population.walk(site, extent, share, |plant| {
        let earlier = mown.get(&CutTexel::texel_at(plant.root.xz()));
        let stood = earlier.is_some_and(|earlier| population.regrowth.is_standing(Some(*earlier)));
        if stood && plant.height > *cutting.stubble {
            fallen += 1;
            if RandomBytes::new(plant.point.rank).unit(0) < flying {
                clippings.throw(&plant, &population.species);
            }
        }
    });
    population.clippings = clippings;
    (f64::from(fallen) / share).round() as u64
}

impl Population {
    /// From 0 (stubble) to 1 (whole), under the cut at a point. What is too low to cut is whole.
    pub(super) fn growth(&self, canopy: &Canopy, cut: Option<(CutTexel, f32)>) -> f32 {
        let is_spared =
            self.id != SpeciesId::FIRST && canopy.heights.max <= *self.species.cutting.stubble;
        if is_spared {
            1.0
        } else {
            self.regrowth.growth(cut)
        }
    }
}
