//! Migrates the model plants of earlier formats. That needs scattered plants, so it runs in the update.

use super::{population::Population, site::Site};
use crate::{
    paint::PlantEdits,
    scatter::RowSpot,
    settings::{PlantId, SpeciesId},
};
use fyrox_grass_core::{rect::Rect, spatial::RectIndex};

/// Format 2 rounded the place of a row's plant to 1/128 m, and a turn may have tipped that either way.
const ROUNDING: f32 = 0.02;

/// The present ids of the plants in a site's rows that format 2 named by their places.
pub(super) fn present_ids(
    site: &Site,
    species: SpeciesId,
    rounded: impl Iterator<Item = PlantId>,
) -> Vec<(PlantId, PlantId)> {
    let mut rounded = rounded.filter(|it| it.facet() == Some(site.facet())).peekable();
    if rounded.peek().is_none() {
        return Vec::new();
    }
    let spots: Vec<RowSpot> = site.areas.row_spots(species).collect();
    let index = RectIndex::new(spots.iter().map(|it| Rect::at(it.position)));
    let rename = |old: PlantId| {
        let (at, mut found) = (old.scattered_at()?, None);
        index.visit(Rect::at(at).padded(ROUNDING), |spot| found = found.max(Some(spots[spot].id)));
        Some((old, found?))
    };
    rounded.filter_map(rename).collect()
}

/// Renames the plants of rows in a site's removals, and returns those to rename in its field's edits.
pub(super) fn rename_rows(
    site: &mut Site,
    populations: &[Population],
    edits: &PlantEdits,
) -> Vec<(PlantId, PlantId)> {
    let mut renamed = Vec::new();
    for species in populations.iter().map(|it| it.id) {
        let removed = site.cuts.plants.removed.range(PlantId::rounded(species)).map(|it| *it.0);
        for (old, new) in present_ids(site, species, removed) {
            site.cuts.plants.restore(old, None);
            site.cuts.plants.remove(new, None, site.cuts.now);
        }
        renamed.extend(present_ids(site, species, edits.ids_in(PlantId::rounded(species))));
    }
    renamed
}

/// Gives each bush the cut that format 1 kept in the texel under it. All models must have loaded.
pub(super) fn take_cuts_from_texels(site: &mut Site, populations: &[Population]) {
    let (mut cut, tiles) = (Vec::new(), site.cuts.tile_rects());
    for population in populations.iter().filter(|it| !it.species.is_sturdy()) {
        let Some(instances) = population.instances(site) else { continue };
        let lattice = &population.scatter.lattice;
        for tile in &tiles {
            // By the lattice's points, since the ground may not be loaded.
            lattice.visit_rect(*tile, &(0..lattice.threshold), &mut |point| {
                cut.push((
                    PlantId::scattered(instances.id, site.facet(), point.corner),
                    lattice.position(&point),
                ));
            });
            cut.extend(instances.placed_within(*tile));
        }
    }
    for (plant, root) in cut {
        if let Some((texel, time)) =
            site.cuts.tiles.at(root, site.now()).filter(|it| it.0 .0.is_finite())
        {
            site.cuts.plants.set_cut(plant, root, site.cuts.now - f64::from(time - texel.0));
        }
    }
    site.cuts.cuts_models_by_texel = false;
}
