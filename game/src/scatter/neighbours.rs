//! Which instance sets one species depends on. The sets of a site are in an order in which each depends only on
//! earlier ones.

use super::{instances::InstanceSet, maps::SiteMaps};
use crate::settings::{NamedSpecies, Species};
use fyrox::fxhash::hash64;
use fyrox_grass_core::math::{smoothstep, Vec2};

/// A species "under" a prop grows this many metres round it.
const ROUND_PROPS: f32 = 1.2;

/// A plant needs no spacing from one that is this many times as tall: it is hidden by the trunk, or under the
/// crown.
const MAX_SPACED_RATIO: f32 = 6.0;

/// A tree grows among props up to this many metres tall. Its trunk hides them, and to avoid them it would have to
/// scatter them all, as far as it is seen.
const PEBBLE_HEIGHT: f32 = 0.5;

/// Its numbers are indices of instance sets.
#[derive(Clone, Default)]
pub(crate) struct Neighbours {
    /// Those that keep it out of their footprints, each with whether its Clearing does too.
    shading: Vec<(usize, bool)>,
    /// The same for species that are shaded alike, and 0 for none.
    pub(super) shading_key: u64,
    /// `None` if it grows anywhere.
    under: Option<Vec<usize>>,
    avoid: Vec<usize>,
    /// In metres.
    under_reach: f32,
    avoid_reach: f32,
    softness: f32,
    /// Each with the least distance between stems, in metres.
    pub spaced: Vec<(usize, f32)>,
    /// Differs whenever these give other plants. It does not depend on the order of the sets.
    pub key: u64,
}

impl Neighbours {
    /// `species` is fitted to its model. `is_spaced` is the field's wish.
    pub fn new(
        species: &Species,
        named: &NamedSpecies,
        sets: &[InstanceSet],
        is_spaced: bool,
    ) -> Self {
        let own = sets.iter().position(|it| it.id == species.id());
        let earlier =
            || sets[..own.unwrap_or(sets.len())].iter().enumerate().filter(|it| !it.1.is_hidden);
        let find = |ids: &Vec<_>| {
            Vec::from_iter(earlier().filter(|it| ids.contains(&it.1.id)).map(|it| it.0))
        };
        let (under, avoid) = (named.under.as_ref().map(find), find(&named.avoid));
        let is_under = |at: usize| under.iter().flatten().any(|it| *it == at);
        let shades = |(at, set): &(usize, &InstanceSet)| {
            let is_pebble = set.is_prop() && set.heights().max <= PEBBLE_HEIGHT;
            set.shading_rank() > species.shading_rank()
                && !(is_pebble && species.is_tree())
                && (set.is_prop() || set.has_clearings() && !is_under(*at))
        };
        let shading: Vec<_> = earlier().filter(shades).map(|(at, _)| (at, !is_under(at))).collect();
        let distance = |(at, set): (usize, &InstanceSet)| {
            let own = Some(&sets[own?])
                .filter(|it| is_spaced && !it.is_hidden && !it.is_prop() && !set.is_prop())?;
            let [a, b] = [own, set].map(|it| it.heights().max);
            (a.max(b) < MAX_SPACED_RATIO * a.min(b)).then(|| (at, own.spacing_from(set)))
        };
        let spaced: Vec<_> = earlier().filter_map(distance).collect();
        let community = &species.community;
        let numbers =
            [*community.under_reach, *community.avoid_reach, community.softness.max(1e-3)];
        let term = |rule: u8, at: usize, value: u32| hash64(&(rule, sets[at].id, value));
        let terms = (shading.iter().map(|it| term(0, it.0, it.1.into())))
            .chain(
                under
                    .iter()
                    .flatten()
                    .map(|it| term(1, *it, numbers[0].to_bits() ^ numbers[2].to_bits() >> 1)),
            )
            .chain(
                avoid
                    .iter()
                    .map(|it| term(2, *it, numbers[1].to_bits() ^ numbers[2].to_bits() >> 1)),
            )
            .chain(spaced.iter().map(|it| term(3, it.0, it.1.to_bits())));
        let key = terms.fold(under.is_some().into(), u64::wrapping_add);
        let [under_reach, avoid_reach, softness] = numbers;
        let shading_key = if shading.is_empty() { 0 } else { hash64(&shading) | 1 };
        Self { shading, shading_key, under, avoid, under_reach, avoid_reach, softness, spaced, key }
    }

    pub fn has_any(&self) -> bool {
        self.shading_key != 0
            || self.under.is_some()
            || !self.avoid.is_empty()
            || !self.spaced.is_empty()
    }

    pub fn is_shaded_by(&self, set: usize) -> bool {
        self.shading.iter().any(|it| it.0 == set)
    }

    /// How far beyond a set's crowns they matter to it, in metres, if it names that set.
    pub fn reach_beyond(&self, set: usize) -> Option<f32> {
        let is_named = self.under.iter().flatten().chain(&self.avoid).any(|it| *it == set);
        is_named.then(|| {
            (self.under_reach + ROUND_PROPS).max(self.avoid_reach + self.softness).max(0.0)
        })
    }

    /// The share of its plants that clearings and footprints leave.
    pub(super) fn light(&self, maps: &SiteMaps, at: Vec2) -> f32 {
        self.shading
            .iter()
            .map(|(set, has_crowns)| maps.sets[*set].light_at(maps, at, *has_crowns))
            .product()
    }

    pub(super) fn needs_shelter(&self) -> bool {
        self.under.is_some()
    }

    /// The share that Under leaves.
    #[inline(always)]
    pub(super) fn shelter(&self, maps: &SiteMaps, at: Vec2) -> f32 {
        let Some(under) = &self.under else { return 1.0 };
        let beyond = |set: &InstanceSet| {
            set.beyond_crowns(maps, at) - ROUND_PROPS * f32::from(set.is_prop())
        };
        let beyond = under.iter().map(|it| beyond(&maps.sets[*it])).fold(f32::MAX, f32::min);
        smoothstep(0.0, self.softness, self.under_reach - beyond)
    }

    /// The share that Avoid leaves.
    #[inline(always)]
    pub(super) fn room(&self, maps: &SiteMaps, at: Vec2) -> f32 {
        let share = |set: &usize| {
            smoothstep(
                0.0,
                self.softness,
                maps.sets[*set].beyond_crowns(maps, at) - self.avoid_reach,
            )
        };
        self.avoid.iter().map(share).fold(1.0, f32::min)
    }
}
