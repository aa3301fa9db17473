//! Dispatches point queries to a field's facets.

use super::{
    queries::{GrassSample, Queries},
    Field, SURFACE_REACH,
};
use crate::{
    interaction::Actors,
    settings::{FieldId, Species},
};
use fyrox_grass_core::math::Vec3;

impl Field {
    pub fn queries<'a>(&'a self, actors: &'a Actors) -> impl Iterator<Item = Queries<'a>> {
        self.facets.iter().map(move |it| Queries {
            id: self.id,
            site: &it.site,
            populations: &it.populations,
            actors,
        })
    }

    /// Visits each species that grows at a point in world space.
    pub fn sample(
        &self,
        point: Vec3,
        actors: &Actors,
        spares_target: bool,
        mut visit: impl FnMut(FieldId, &Species, GrassSample),
    ) {
        let mut all = self.queries(actors);
        let found = match self.surface {
            None => all.next().map(|it| (it.site.to_field(point), it)),
            Some(_) => {
                self.surface_near(point, SURFACE_REACH.max(self.tallest())).and_then(|near| {
                    Some((near.position, all.find(|it| it.site.facet() == near.facet)?))
                })
            }
        };
        if let Some((point, queries)) = found {
            queries.sample(point, spares_target, &mut visit);
        }
        // A crown may reach over from another facet.
        let species = self.facets[0].populations.iter().map(|it| &it.species);
        for species in
            species.filter(|it| it.is_model() && !it.is_sturdy() && it.owner() == it.id())
        {
            let (id, mut all) = (species.id(), GrassSample::default());
            for (facet, queries) in self.facets.iter().zip(self.queries(actors)) {
                for plants in facet.plants(self.id).filter(|it| it.population.species.owner() == id)
                {
                    queries.sample_bushes(
                        plants,
                        facet.site.to_field(point),
                        spares_target,
                        |one| all.add(one),
                    );
                }
            }
            if all.density > 0.0 {
                visit(self.id, species, all);
            }
        }
    }
}
