//! Exempts new plants from old cuts and removals, after a change of species, seed, density or paint.

use super::{population::Population, site::Site, FieldSettings};
use crate::{
    paint::{PaintState, PlantEdits},
    scatter::{SamplePoint, SiteMaps},
    settings::{PlantId, SpeciesId},
    state::TileMask,
};
use fyrox_grass_core::{
    lattice::{Cell, STEPS_PER_METRE},
    layers::{Texel, Timestamp, GRID_TILE_SIDE},
    math::{quick_floor, Vec2},
    paint::{Layer, PaintMap},
    rect::Rect,
};

/// A cut's texel is a cell of this level of the lattice.
const TEXEL_LEVEL: u8 = 3;
const _: () = assert!((1 << TEXEL_LEVEL) as f32 * Timestamp::TEXELS_PER_METRE == STEPS_PER_METRE);

fn steps_of(at: Vec2) -> [i32; 2] {
    at.map(|it| quick_floor(it * STEPS_PER_METRE)).into()
}

/// The cover's paint and one species' own, on one facet.
struct Paints([PaintMap; 2]);

impl Paints {
    fn new(state: &PaintState, site: &Site, species: SpeciesId) -> Self {
        Self([&state.cover, &state.species.get(species).map].map(|it| it.of_facet(site.facet())))
    }

    fn density(&self, at: Vec2) -> f32 {
        let [cover, own] = &self.0;
        own.density(at) * cover.density(at).max(own.amount(Layer::Exempt, at))
    }

    fn is_painted_in(&self, rect: Rect) -> bool {
        self.0.iter().any(|it| {
            it.is_painted_in(Layer::Density, rect) || it.is_painted_in(Layer::Exempt, rect)
        })
    }
}

/// Clears cuts and removals for the plants that painting from `states[0]` to `states[1]` adds.
pub(super) fn sync_paint(
    site: &mut Site,
    population: &Population,
    edits: &PlantEdits,
    states: &[PaintState],
) {
    let (species, lattice) = (population.id, &population.scatter.lattice);
    let [before, after] = [0, 1].map(|it| Paints::new(&states[it], site, species));
    let changed =
        after.0.iter().zip(&before.0).flat_map(|(now, then)| now.rects_changed_since(then));
    let changed: Vec<_> = changed.collect();
    // `cell` contains `at`. A cell without a plant counts as replanted if the density more than doubled.
    let is_replanted = |at: Vec2, cell: &dyn Fn() -> Cell| {
        let (then, now) = (before.density(at), after.density(at));
        if now <= then || then == 0.0 {
            return now > then;
        }
        match cell() {
            cell if cell.rank < lattice.threshold => cell.min_density() > then,
            _ => now > 2.0 * then,
        }
    };
    let mask_of = |tile: Rect| -> TileMask {
        let inner = tile.padded(-0.5 / Timestamp::TEXELS_PER_METRE);
        if !before.is_painted_in(inner) && !after.is_painted_in(inner) {
            let corners = inner.corners().map(|it| after.density(it) > before.density(it));
            if corners.iter().all(|it| *it == corners[0]) {
                return [if corners[0] { u32::MAX } else { 0 }; GRID_TILE_SIDE as usize];
            }
        }
        std::array::from_fn(|row| {
            let is_new = |column: i32| {
                let at =
                    inner.min + Vec2::new(column as f32, row as f32) / Timestamp::TEXELS_PER_METRE;
                is_replanted(at, &|| lattice.cell_at(steps_of(at), TEXEL_LEVEL))
            };
            (0..GRID_TILE_SIDE).fold(0, |bits, column| bits | u32::from(is_new(column)) << column)
        })
    };
    if !population.species.is_model() {
        for rect in &changed {
            site.cuts.spare(species, *rect, mask_of);
        }
    }
    if let Some(all) = changed.into_iter().reduce(Rect::union) {
        let facet = site.facet();
        let is_own = |id: PlantId| id.is_scattered() && id.facet() == Some(facet) && !edits.has(id);
        let stands_anew =
            |at: Vec2| all.contains(at) && is_replanted(at, &|| lattice.cell_at(steps_of(at), 0));
        let states = &mut site.cuts.plants;
        let replanted = states
            .ids_of(species)
            .into_iter()
            .filter(|id| is_own(*id) && id.scattered_at().is_some_and(stands_anew));
        replanted.for_each(|it| states.forget(it));
    }
}

/// Spares new species from old cuts, and forgets those of its `earlier` populations that are gone. What a save
/// has of a species that the level lacks is kept. Call before syncing populations.
pub(super) fn sync_species_list(site: &mut Site, field: &FieldSettings, earlier: &[Population]) {
    let known = site.cuts.known_species();
    for species in field.species.iter().filter(|it| !known.is_empty() && !known.contains(&it.id()))
    {
        if !species.is_model() {
            site.cuts.spare_all(species.id());
        }
    }
    // Keep the state if the biome is not loaded, or the list is empty.
    if !field.lacks_biome && !field.species.is_empty() {
        for gone in earlier
            .iter()
            .map(|it| it.id)
            .filter(|id| field.species.iter().all(|it| it.id() != *id))
        {
            site.cuts.forget_species(gone);
        }
    }
}

/// Spares the plants that a new seed or density adds. Call after `Population::edit`.
pub(super) fn sync_population(site: &mut Site, population: &mut Population) {
    let (id, lattice) = (population.id, population.scatter.lattice);

    let (noise, threshold) =
        std::mem::replace(&mut population.cut_ranks, (lattice.top.noise, lattice.threshold));
    if population.species.is_model() || !site.cuts.is_regrowing() {
        return;
    }
    if noise != lattice.top.noise {
        return site.cuts.spare_all(id);
    }
    population.cut_ranks.1 = threshold.max(lattice.threshold);
    // Each texel's first point ranks under this. A later one shares its texel, and so its cut.
    let firsts = lattice.cell_at([0; 2], TEXEL_LEVEL).stride();
    let ranks = threshold..lattice.threshold.min(firsts);
    if ranks.is_empty() {
        return;
    }
    site.cuts.spare(id, lattice.square(), |tile| {
        let mut mask = TileMask::default();
        lattice.visit_rect(tile, &ranks, &mut |point| {
            let [x, z] = point.corner.map(|it| (it >> TEXEL_LEVEL).rem_euclid(GRID_TILE_SIDE));
            mask[z as usize] |= 1 << x;
        });
        mask
    });
}

/// Pins solid plants where the ground was only sculpted, so that none appears or vanishes.
pub(super) fn keep_pre_sculpt_factors(
    site: &mut Site,
    populations: &[Population],
    changed: &[Rect],
) {
    if changed.is_empty() || !populations.iter().any(Population::is_solid) {
        return;
    }
    let Some(before) = site.ground.before_sculpting(site.square()) else { return };
    let mut pre_sculpt_factors = Vec::new();
    for population in populations.iter().filter(|it| it.is_solid()) {
        let (scatter, maps) = (&population.scatter, population.maps(site));
        let lattice = &scatter.lattice;
        for rect in changed {
            lattice.visit_rect(
                rect.padded(scatter.habitat.landform.reach()),
                &(0..lattice.threshold),
                &mut |point| {
                    let at = lattice.position(&point);
                    let shares = [&before, &site.ground].map(|ground| {
                        scatter.by_shape(
                            &SiteMaps { ground, ..maps },
                            &SamplePoint::new(&ground.near(Rect::at(at)), at),
                        )
                    });
                    if let [Some(then), Some(now)] = shares {
                        if then != now {
                            pre_sculpt_factors.push((
                                PlantId::scattered(population.id, scatter.facet(), point.corner),
                                then,
                            ));
                        }
                    }
                },
            );
        }
    }
    for (plant, share) in pre_sculpt_factors {
        site.cuts.plants.pre_sculpt_factors.entry(plant).or_insert(share);
    }
}
