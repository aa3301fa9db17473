//! What a renderer asks of a field.

use super::{population::Population, site::Site, species_view::SpeciesView, Field};

use crate::state::Cuts;

impl Field {
    /// One view per species and facet.
    pub fn species_views(&self) -> impl Iterator<Item = SpeciesView<'_>> {
        self.facets.iter().flat_map(|facet| facet.populations.iter().map(|it| it.view(&facet.site)))
    }

    /// How many facets it has, and how many views each of those has.
    pub fn view_counts(&self) -> [usize; 2] {
        [self.facets.len(), self.facets[0].populations.len()]
    }

    /// Every facet has the same species.
    fn population_at(&self, view: usize) -> Option<(&Population, &Site)> {
        let species = self.facets[0].populations.len();
        let facet = self.facets.get(view.checked_div(species)?)?;
        Some((facet.populations.get(view % species)?, &facet.site))
    }

    /// One of [`species_views`](Self::species_views), by its index.
    pub fn species_view(&self, view: usize) -> Option<SpeciesView<'_>> {
        self.population_at(view).map(|(population, site)| population.view(site))
    }

    pub fn has_clippings(&self, view: usize) -> bool {
        self.population_at(view).is_some_and(|it| !it.0.clippings.is_empty())
    }

    /// Whether the last update changed its species, its plants, its place or who sees it.
    pub fn has_changed(&self) -> bool {
        self.is_reshown || self.facets.iter().any(|it| it.has_changed)
    }

    /// Changes whenever a model plant is cut, removed or taken over, and often while there are burns.
    pub fn plant_cuts_revision(&self) -> u64 {
        let of = |cuts: &Cuts| {
            cuts.plants.revision
                + if cuts.burns.tiles.is_empty() { 0 } else { 1 + (8.0 * cuts.now) as u64 }
        };
        self.facets.iter().map(|it| of(&it.site.cuts)).sum()
    }
}
