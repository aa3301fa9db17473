//! Cuts a field's plants, and counts them by species.

use super::{
    population::{Canopy, Population},
    site::Site,
    spot::Spot,
};
use crate::{
    interaction::Cut,
    math::{Area, Vec2, Vec3},
    noise::RandomBytes,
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

/// The texels that a cut has stamped.
struct Mown {
    first: [i32; 2],
    size: [usize; 2],
    /// A bit for each texel.
    stamped: Vec<u64>,
    /// How long ago each was last cut. It stays empty while none was.
    ages: Vec<f32>,
    count: usize,
    /// Of those that were.
    extent: Area,
}

impl Mown {
    fn within(area: Area) -> Self {
        let [first, last] = [area.min, area.max].map(CutTexel::texel_at);
        let size = [0, 1].map(|axis| (last[axis] - first[axis] + 1) as usize);
        let extent = Area { min: area.max, max: area.min };
        Self {
            first,
            size,
            stamped: vec![0; (size[0] * size[1]).div_ceil(64)],
            ages: Vec::new(),
            count: 0,
            extent,
        }
    }

    #[inline]
    fn index_at(&self, at: Vec2) -> Option<usize> {
        let texel = CutTexel::texel_at(at);
        let [x, z] = [0, 1].map(|axis| texel[axis].wrapping_sub(self.first[axis]) as usize);
        (x < self.size[0] && z < self.size[1]).then(|| z * self.size[0] + x)
    }

    #[inline]
    fn add(&mut self, centre: Vec2, age: f32) {
        let Some(index) = self.index_at(centre) else { return };
        self.stamped[index / 64] |= 1 << (index % 64);
        if age.is_finite() {
            self.ages.resize(self.size[0] * self.size[1], f32::INFINITY);
            self.ages[index] = age;
        }
        for axis in 0..2 {
            let (min, max) = (&mut self.extent.min[axis], &mut self.extent.max[axis]);
            *min = if centre[axis] < *min { centre[axis] } else { *min };
            *max = if centre[axis] > *max { centre[axis] } else { *max };
        }
        self.count += 1;
    }

    /// The cut that a point had before, if it was stamped.
    #[inline]
    fn earlier_at(&self, at: Vec2) -> Option<(CutTexel, f32)> {
        let index =
            self.index_at(at).filter(|index| self.stamped[index / 64] >> (index % 64) & 1 == 1)?;
        Some((CutTexel(0.0), self.ages.get(index).copied().unwrap_or(f32::INFINITY)))
    }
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
    let (mut mown, mut last) = (Mown::within(area), (f32::NAN, None));
    cuts.tiles.stamp(area, cuts.now, |texel, centre, time| {
        if !cut.covers(centre) {
            return false;
        }
        let (spot, earlier, age) = (|| Spot::new(&region, centre), (*texel, time), time - texel.0);
        if !is_even || age != last.0 {
            last = (age, sure_verdict(&spot(), earlier));
        }
        let falls = last.1.unwrap_or_else(|| {
            let spot = spot();
            populations.iter().any(|it| judge(it, &spot, earlier).0 && it.grows_at(site, &spot))
        });
        if falls {
            *texel = CutTexel(time);
            mown.add(centre, age);
        }
        falls
    });
    mown.extent = mown.extent.padded(0.5 / CutTexel::TEXELS_PER_METRE);
    (mown.count > 0).then_some(mown)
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
    let (region, mut mown) = (site.ground.near(area), Mown::within(area));
    // A texel on a facet's rim has plants, though its middle may have no ground.
    let rim = [[0.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
        .map(|it| Vec2::from(it) * 0.5 / CutTexel::TEXELS_PER_METRE);
    cuts.tiles.stamp(area, cuts.now, |texel, centre, time| {
        let Some(ground) = rim.iter().find_map(|it| region.point(centre + it)) else {
            return false;
        };
        let root = Vec3::new(centre.x, ground.height, centre.y);
        let falls = cuttable().any(|it| {
            it.regrowth.is_standing(Some((*texel, time)))
                && cut.takes(root, ground.normal, it.tallest(site))
        });
        if falls {
            mown.add(centre, time - std::mem::replace(texel, CutTexel(time)).0);
        }
        falls
    });
    mown.extent = mown.extent.padded(0.5 / CutTexel::TEXELS_PER_METRE);
    (mown.count > 0).then_some(mown)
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
    let stood =
        |at: Vec2| mown.earlier_at(at).is_some_and(|it| population.regrowth.is_standing(Some(it)));
    let (maps, scatter) = (population.maps(site), &population.scatter);
    let ranks = (scatter.lattice.threshold as f64 * share) as u64;
    scatter.walk_roots(&maps, extent, ranks, stood, &mut |root| {
        if scatter.is_taller(&maps, &root, *cutting.stubble) {
            fallen += 1;
            if RandomBytes::new(root.point.rank).unit(0) < flying {
                let plant = scatter.plant(&maps, &root);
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
        let stood = mown
            .earlier_at(it.root.xz())
            .is_some_and(|it| population.regrowth.is_standing(Some(it)));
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
