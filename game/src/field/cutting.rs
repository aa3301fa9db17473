//! Cuts a field's plants, and counts them by species.

use super::{
    cut_coverage::CutCoverage,
    life::Life,
    plants::sized,
    population::{Canopy, Population},
    site::Site,
};
use crate::{
    engine::RectExt,
    interaction::Cut,
    scatter::{Instance, SamplePoint},
    settings::{FieldId, PlantId, SpeciesId},
    state::{Cuts, SparedMask},
};
use fyrox_grass_core::{
    lattice::MAX_SPAN,
    layers::{tick_of, Texel, Timestamp},
    math::{Vec2, Vec3},
    noise::RandomBytes,
    rect::Rect,
};
use serde::{Deserialize, Serialize};

/// Up to about this many plants are counted one by one. More are estimated from an even sample.
const MAX_COUNTED: f64 = 500_000.0;

/// Per species and cut.
const MAX_CLIPPINGS: f32 = 600.0;
const CLIPPINGS_PER_BUSH: f32 = 30.0;

/// A sample from beside a surface is taken on its very rim, which may round into the next texel. So cuts reach
/// this many metres past a rim.
const RIM_MARGIN: f32 = 0.002;

/// The plants of one species that a cut has felled, from
/// [`GrassScene::harvest`](crate::GrassScene::harvest).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// How many of those were ripe. Wild plants always are.
    pub ripe: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Fallen {
    pub plants: u64,
    pub ripe: u64,
}

impl std::ops::AddAssign for Fallen {
    fn add_assign(&mut self, other: Self) {
        (self.plants, self.ripe) = (self.plants + other.plants, self.ripe + other.ripe);
    }
}

/// `cut` is in field space, and within its limits. Adds to each population's count in `fallen`.
pub(super) fn mow(
    site: &mut Site,
    populations: &mut [Population],
    cut: &Cut,
    fallen: &mut [Fallen],
) {
    for at in 0..populations.len() {
        let own = fell_models(site, &mut populations[at], cut);
        if own.plants > 0 {
            let owner = populations[at].species.owner();
            fallen[populations.iter().position(|it| it.id == owner).unwrap_or(at)] += own;
        }
    }
    let mut cuts = std::mem::take(&mut site.cuts);
    let stamp = if site.orientation.is_some() { stamp_surface } else { stamp };
    let stamped =
        (site.blade_species > 0).then(|| stamp(&mut cuts, site, populations, cut)).flatten();
    site.cuts = cuts;
    let Some(mown) = stamped else { return };
    site.cuts.note_cut(mown.extent.padded(-0.01));
    for (population, fallen) in
        populations.iter_mut().zip(fallen).filter(|it| !it.0.species.is_model())
    {
        *fallen += fell(site, population, &mown);
    }
    if !site.cuts.spared.is_empty() {
        mown.take_from(&mut site.cuts.spared);
    }
}

/// All species of blades share the cuts, so a blade that reaches any standing plant at a spot takes them all.
fn stamp(
    cuts: &mut Cuts,
    site: &Site,
    populations: &[Population],
    cut: &Cut,
) -> Option<CutCoverage> {
    if !cut.rect().overlaps(&site.square()) {
        return None;
    }
    let rect = cut.rect().intersection(site.square());
    let blades: Vec<_> = populations.iter().filter(|it| !it.species.is_model()).collect();
    let (region, heights) = (site.ground.near(rect), cut.heights());
    let anchor = cut.anchor().and_then(|at| site.ground.height_at(at));
    let is_mixed = populations.len() > 1;
    // Whether the cut fells a species here, and whether a miss must spare the texel.
    let judge = |it: &Population, spot: &SamplePoint, earlier: f32, spared: &SparedMask| {
        let factor = it.maps(site).height(spot.at);
        let is_level = |ground: f32| {
            heights.max >= ground && heights.min <= ground + it.species.height.max * factor
        };
        let is_reached = it.is_standing(spot.at, earlier, spared)
            && anchor.or_else(|| Some(spot.ground()?.height)).is_some_and(is_level);
        let can_fall = !is_mixed || it.species.can_be_cut(factor);
        (is_reached && can_fall, can_fall || it.id == SpeciesId::OWN_PLANT)
    };
    // In a mix, a high swing must not mow the grass for the sake of reeds that are elsewhere. So only
    // a cut that reaches all or none is sure without a look at what grows there.
    let sure_verdict = |spot: &SamplePoint, earlier, spared: &SparedMask| {
        let judged = blades.iter().map(|it| judge(it, spot, earlier, spared));
        let (any, all) = judged.fold((false, true), |(any, all), (falls, matters)| {
            (any || falls, all && (falls || !matters))
        });
        (all || !any).then_some(any)
    };
    let is_even = anchor.is_some()
        && cuts.spared.is_empty()
        && blades.iter().all(|it| it.maps(site).greatest_height() == 1.0);
    // Ground kept bare by paint, an area or an obstacle is not cut, since plants may grow there later.
    let is_painted = blades.iter().all(|it| !site.cover.is_covered_in(rect) || it.paint.is_some());
    let has_clearings = is_painted || region.has_obstacles() || site.areas.overlaps(rect);
    let may_be_cleared = |at: Vec2| {
        site.areas.overlaps(Rect::at(at))
            || region.clearance(at).is_finite()
            || is_painted && blades.iter().all(|it| it.maps(site).density(at) == 0.0)
    };
    let mut last = (f32::NAN, None);
    CutCoverage::stamp(cuts, rect, |centre, earlier, spared| {
        if !cut.covers(centre) {
            return false;
        }
        let spot = || SamplePoint::new(&region, centre);
        if !is_even || earlier != last.0 {
            last = (earlier, sure_verdict(&spot(), earlier, spared));
        }
        match last.1 {
            Some(falls) if !falls || !has_clearings || !may_be_cleared(centre) => falls,
            _ => {
                let spot = spot();
                blades.iter().any(|it| {
                    // A texel on a plot's rim has plants, though its middle may be outside.
                    let is_sown =
                        || it.plots.comes_within(centre, Timestamp::TEXELS_PER_METRE.recip());
                    judge(it, &spot, earlier, spared).0
                        && (it.canopy(site, &spot).is_some() || is_sown())
                })
            }
        }
    })
}

/// As [`stamp`], on a surface, where up varies from texel to texel.
fn stamp_surface(
    cuts: &mut Cuts,
    site: &Site,
    populations: &[Population],
    cut: &Cut,
) -> Option<CutCoverage> {
    let cuttable = || {
        populations.iter().filter(|it| !it.species.is_model()).filter(|it| {
            populations.len() == 1 || it.species.can_be_cut(it.maps(site).greatest_height())
        })
    };
    let tallest = cuttable().map(|it| it.tallest(site)).fold(0.0, f32::max);
    let ground = Rect::under(&site.ground.sheet()?.bounds()).padded(RIM_MARGIN);
    let rect =
        cut.rect().padded(tallest).intersection(ground).intersection(Rect::centred(MAX_SPAN));
    let (heights, reach) = (
        (rect.min <= rect.max).then(|| site.ground.heights_in(rect))??,
        cut.reach_in_height() + tallest,
    );
    let middle = cut.heights().at(0.5);
    if middle + reach < heights.min || middle - reach > heights.max {
        return None;
    }
    let region = site.ground.near(rect);
    // A texel on a facet's rim has plants, though its middle may have no ground.
    let rim = [[0.0, 0.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0], [-1.0, -1.0]]
        .map(|it| Vec2::from(it) * (0.5 / Timestamp::TEXELS_PER_METRE + RIM_MARGIN));
    CutCoverage::stamp(cuts, rect, |centre, earlier, spared| {
        let Some(ground) = rim.iter().find_map(|it| region.point(centre + it)) else {
            return false;
        };
        let root = Vec3::new(centre.x, ground.height, centre.y);
        cuttable().any(|it| {
            it.is_standing(centre, earlier, spared)
                && cut.takes(root, ground.normal, it.tallest(site))
        })
    })
}

/// Counts the plants that stood on the mown texels, and throws their clippings.
fn fell(site: &Site, population: &mut Population, mown: &CutCoverage) -> Fallen {
    let extent = mown.extent;
    let (density, cutting) = (population.density, &population.species.cutting);
    let expected = density * mown.count as f64 / f64::from(Timestamp::TEXELS_PER_METRE).powi(2);
    let share = (MAX_COUNTED / (density * f64::from((extent.max - extent.min).product()))).min(1.0);
    let flying = cutting.clippings.min(MAX_CLIPPINGS / (expected * share) as f32);
    let ([mut fallen, mut unripe], mut clippings) =
        ([0u32; 2], std::mem::take(&mut population.clippings));
    let is_spared = |at| site.cuts.spared.has(population.id, Timestamp::texel_at(at));
    let is_unburnt = |at| {
        site.cuts.burns.is_empty()
            || population.regrowth.is_standing(site.cuts.burn_as_cut(at, site.now()))
    };
    let stood =
        |at: Vec2| mown.had_standing(at, &population.regrowth, || is_spared(at)) && is_unburnt(at);
    let (maps, scatter) = (population.maps(site), &population.scatter);
    let ranks = (scatter.lattice.threshold as f64 * share) as u64;
    scatter.walk_roots(
        &maps,
        extent,
        ranks,
        |it| site.cuts.burns.is_empty() && mown.is_all_fresh(it),
        stood,
        &mut |root| {
            if scatter.is_taller(&maps, root, *cutting.stubble) {
                fallen += 1;
                let plot = maps.plots.and_then(|it| it.at(scatter.lattice.position(&root.point)));
                unripe += u32::from(plot.is_some_and(|it| !it.is_ripe));
                if RandomBytes::new(root.point.rank).unit(0) < flying {
                    let plant = scatter.plant(&maps, root);
                    clippings.throw(
                        plant.root,
                        [population.species.width.at(plant.width), plant.height],
                        plant.point.noise,
                    );
                }
            }
        },
    );
    population.clippings = clippings;
    let [plants, ripe] = [fallen, fallen - unripe].map(|it| (f64::from(it) / share).round() as u64);
    Fallen { plants, ripe }
}

/// Cuts the model plants whose stems a cut reaches, and counts them. Each throws a handful of clippings.
/// One that was sown and never regrows is gone.
fn fell_models(site: &mut Site, population: &mut Population, cut: &Cut) -> Fallen {
    let Some(instances) = population.instances(site).filter(|_| !population.species.is_sturdy())
    else {
        return Fallen::default();
    };
    let (cutting, heights) = (&population.species.cutting, cut.heights());
    let rect = cut.rect().padded(instances.spread() - instances.reach);
    if !rect.overlaps(&site.square()) {
        return Fallen::default();
    }
    let anchor = cut.anchor().and_then(|at| site.ground.height_at(at));
    let is_reached = |it: &Instance| {
        if site.orientation.is_some() {
            return cut.takes(it.root, it.up, it.height);
        }
        let ground = anchor.unwrap_or(it.root.y);
        cut.covers(it.root.xz()) && heights.max >= ground && heights.min <= ground + it.height
    };
    let mut fallen = Vec::new();
    let (states, owner) = (&site.cuts.plants, population.species.owner());
    instances.visit(&population.maps(site), rect, |it| {
        let Some(it) = &sized(states, instances.id, it) else { return };
        let id = PlantId { species: owner, number: it.number };
        if it.height > *cutting.stubble
            && is_reached(it)
            && population.regrowth.is_standing(
                site.cuts.age_of(id).min(site.cuts.burn_as_cut(it.root.xz(), site.now())),
            )
        {
            let life = Life::of(id, &population.species, states, tick_of(site.now()));
            fallen.push((id, it.root, it.height, life.is_none_or(|it| it.is_ripe)));
        }
    });
    for &(id, root, height, _) in &fallen {
        match id.is_sown() && !*cutting.regrows {
            true => site.cuts.plants.forget(id),
            false => site.cuts.plants.set_cut(id, root.xz(), site.cuts.now),
        }
        for leaf in 0..(*cutting.clippings * CLIPPINGS_PER_BUSH) as u64 {
            population.clippings.throw(root, [height; 2], id.number ^ leaf << 48);
        }
    }
    Fallen { plants: fallen.len() as u64, ripe: fallen.iter().filter(|it| it.3).count() as u64 }
}

impl Population {
    /// Whether its blades at a point have grown back from the cut there, or came after it.
    #[inline]
    fn is_standing(&self, at: Vec2, cut_age: f32, spared: &SparedMask) -> bool {
        self.regrowth.is_standing(cut_age) || spared.has(self.id, Timestamp::texel_at(at))
    }

    /// From 0 (stubble) to 1 (whole), under the cut at a point. What is too low to cut is whole.
    pub(super) fn growth(&self, canopy: &Canopy, cut_age: f32) -> f32 {
        let is_spared =
            self.id != SpeciesId::OWN_PLANT && canopy.heights.max <= *self.species.cutting.stubble;
        if is_spared {
            1.0
        } else {
            self.regrowth.growth(cut_age)
        }
    }
}
