//! Cuts a field's plants, and counts them by species.

use super::{
    mown::Mown,
    population::{Canopy, Population},
    site::Site,
};
use crate::{
    interaction::Cut,
    math::{Area, Vec2, Vec3},
    noise::RandomBytes,
    scatter::Spot,
    settings::{FieldId, PlantId, SpeciesId},
    state::{CutTexel, Cuts, Texel},
};

/// Up to about this many plants are counted one by one. More are estimated from an even sample.
const MOST_COUNTED: f64 = 500_000.0;

/// The most clippings of one species from one cut.
const MOST_CLIPPINGS: f32 = 600.0;
const CLIPPINGS_A_BUSH: f32 = 30.0;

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

/// `cut` is in field space, and within its limits. Adds to each population's count in `fallen`.
pub(super) fn mow(site: &mut Site, populations: &mut [Population], cut: &Cut, fallen: &mut [u64]) {
    let mut cuts = std::mem::take(&mut site.cuts);
    let stamp = if site.bearing.is_some() { stamp_surface } else { stamp };
    let stamped = stamp(&mut cuts, site, populations, cut);
    site.cuts = cuts;
    let Some(mown) = stamped else { return };
    for (population, fallen) in populations.iter_mut().zip(fallen) {
        *fallen += match population.species.is_model() {
            true => fell_models(site, population, &mown),
            false => fell(site, population, &mown),
        };
    }
}

/// All species share the cuts, so a blade that reaches any standing plant at a spot takes them all.
fn stamp(cuts: &mut Cuts, site: &Site, populations: &[Population], cut: &Cut) -> Option<Mown> {
    if !cut.area().overlaps(&site.square()) {
        return None;
    }
    let area = cut.area().clipped(site.square());
    let (region, heights) = (site.ground.near(area), cut.heights());
    let anchor = cut.anchor().and_then(|at| site.ground.height_at(at));
    let is_mixed = populations.len() > 1;
    // Whether it reaches a species, and whether that must be spared where it does not.
    let judge = |it: &Population, spot: &Spot, earlier: (CutTexel, f32)| {
        let factor = it.maps(site).height(spot.at);
        let is_level = |ground: f32| {
            heights.max >= ground && heights.min <= ground + it.species.height.max * factor
        };
        let is_reached = it.regrowth.is_standing(Some(earlier))
            && anchor.or_else(|| Some(spot.ground()?.height)).is_some_and(is_level);
        let can_fall = !is_mixed || it.species.can_be_cut(factor);
        (is_reached && can_fall, can_fall || it.id == SpeciesId::OWN_PLANT)
    };
    // In a mix, a high swing must not mow the grass for the sake of reeds that are elsewhere. So only
    // a cut that reaches all or none is sure without a look at what grows there.
    let sure_verdict = |spot: &Spot, earlier| {
        let judged = populations.iter().map(|it| judge(it, spot, earlier));
        let (any, all) = judged.fold((false, true), |(any, all), (falls, matters)| {
            (any || falls, all && (falls || !matters))
        });
        (all || !any).then_some(any)
    };
    let is_even =
        anchor.is_some() && populations.iter().all(|it| it.maps(site).greatest_height() == 1.0);
    let mut last = (f32::NAN, None);
    Mown::stamp(cuts, area, |centre, earlier @ (texel, time)| {
        if !cut.covers(centre) {
            return false;
        }
        let (spot, age) = (|| Spot::new(&region, centre), time - texel.0);
        if !is_even || age != last.0 {
            last = (age, sure_verdict(&spot(), earlier));
        }
        last.1.unwrap_or_else(|| {
            let spot = spot();
            populations.iter().any(|it| judge(it, &spot, earlier).0 && it.grows_at(site, &spot))
        })
    })
}

/// The same on a facet of a surface, where each spot has its own way up.
fn stamp_surface(
    cuts: &mut Cuts,
    site: &Site,
    populations: &[Population],
    cut: &Cut,
) -> Option<Mown> {
    let cuttable = || {
        populations.iter().filter(|it| {
            populations.len() == 1 || it.species.can_be_cut(it.maps(site).greatest_height())
        })
    };
    let tallest = cuttable().map(|it| it.tallest(site)).fold(0.0, f32::max);
    let area = cut.area().padded(tallest).clipped(Area::under(&site.ground.sheet()?.bounds()));
    let (heights, reach) = (
        (area.min <= area.max).then(|| site.ground.heights_in(area))??,
        cut.reach_in_height() + tallest,
    );
    let middle = cut.heights().at(0.5);
    if middle + reach < heights.min || middle - reach > heights.max {
        return None;
    }
    let region = site.ground.near(area);
    // A texel on a facet's rim has plants, though its middle may have no ground.
    let rim = [[0.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
        .map(|it| Vec2::from(it) * 0.5 / CutTexel::TEXELS_PER_METRE);
    Mown::stamp(cuts, area, |centre, earlier| {
        let Some(ground) = rim.iter().find_map(|it| region.point(centre + it)) else {
            return false;
        };
        let root = Vec3::new(centre.x, ground.height, centre.y);
        cuttable().any(|it| {
            it.regrowth.is_standing(Some(earlier))
                && cut.takes(root, ground.normal, it.tallest(site))
        })
    })
}

/// Counts the plants that stood on the mown texels, and throws their clippings.
fn fell(site: &Site, population: &mut Population, mown: &Mown) -> u64 {
    let extent = mown.extent;
    let (density, cutting) = (population.density, &population.species.cutting);
    let expected = density * mown.count as f64 / f64::from(CutTexel::TEXELS_PER_METRE).powi(2);
    let share =
        (MOST_COUNTED / (density * f64::from((extent.max - extent.min).product()))).min(1.0);
    let flying = cutting.clippings.min(MOST_CLIPPINGS / (expected * share) as f32);
    let (mut fallen, mut clippings) = (0, std::mem::take(&mut population.clippings));
    let stood = |at: Vec2| mown.had_standing(at, &population.regrowth);
    let (maps, scatter) = (population.maps(site), &population.scatter);
    let ranks = (scatter.lattice.threshold as f64 * share) as u64;
    scatter.walk_roots(&maps, extent, ranks, |it| mown.is_all_fresh(it), stood, &mut |root| {
        if scatter.is_taller(&maps, root, *cutting.stubble) {
            fallen += 1;
            if RandomBytes::new(root.point.rank).unit(0) < flying {
                let plant = scatter.plant(&maps, root);
                clippings.throw(
                    plant.root,
                    [population.species.width.at(plant.width), plant.height],
                    plant.point.noise,
                );
            }
        }
    });
    population.clippings = clippings;
    (f64::from(fallen) / share).round() as u64
}

/// The same for model plants, each of which throws a handful.
fn fell_models(site: &Site, population: &mut Population, mown: &Mown) -> u64 {
    let Some(stand) = population.stand(site) else { return 0 };
    let (mut fallen, mut clippings) = (0, std::mem::take(&mut population.clippings));
    let cutting = &population.species.cutting;
    stand.visit(&population.maps(site), mown.extent, |it| {
        let stood = mown.had_standing(it.root.xz(), &population.regrowth);
        let is_there =
            !site.cuts.removed.contains(&PlantId { species: stand.id, number: it.number });
        if stood && is_there && it.height > *cutting.stubble {
            fallen += 1;
            for leaf in 0..(*cutting.clippings * CLIPPINGS_A_BUSH) as u64 {
                clippings.throw(it.root, [it.height; 2], it.number ^ leaf << 48);
            }
        }
    });
    population.clippings = clippings;
    fallen
}

impl Population {
    /// Whether a cut at a spot may find any of it. A bush may have been placed where none would grow.
    fn grows_at(&self, site: &Site, spot: &Spot) -> bool {
        let Some(stand) = self.stand(site) else { return self.canopy(site, spot).is_some() };
        let (mut is_found, texel) =
            (false, Area::spanning(spot.at, spot.at).padded(0.5 / CutTexel::TEXELS_PER_METRE));
        stand.visit(&self.maps(site), texel, |_| is_found = true);
        is_found
    }

    /// From 0 (stubble) to 1 (whole), under the cut at a point. What is too low to cut is whole.
    pub(super) fn growth(&self, canopy: &Canopy, cut: Option<(CutTexel, f32)>) -> f32 {
        let is_spared =
            self.id != SpeciesId::OWN_PLANT && canopy.heights.max <= *self.species.cutting.stubble;
        if is_spared {
            1.0
        } else {
            self.regrowth.growth(cut)
        }
    }
}
