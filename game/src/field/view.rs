//! Queries on one field, independent of camera and renderer.

use super::{
    plants::{sized, ModelPlant},
    population::Population,
    site::Site,
    surface::GrassSurface,
    Field,
};
use crate::{
    engine::{Aabb, RectExt},
    scatter::texture_column,
    settings::{PlantId, PlantShape, Species, SpeciesForm, SpeciesId},
};
use fyrox::core::{algebra::Isometry3, math::ray::Ray};
use fyrox_grass_core::{
    math::{Vec2, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};
use std::cell::Ref;

/// One plant at rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blade {
    /// Where it meets the ground, in world space.
    pub root: Vec3,
    /// Its width, in metres.
    pub width: f32,
    /// Its height, in metres.
    pub height: f32,
    /// The way it grows, in world space.
    pub up: Vec3,
    /// Its species.
    pub species: SpeciesId,
    /// Which of its species' pictures or model's plants it is, from 0.
    pub variant: u32,
}

/// A running field, from [`GrassScene::field`](crate::GrassScene::field).
pub struct FieldView<'a>(pub(crate) Ref<'a, Field>);

impl FieldView<'_> {
    /// Visits every plant of every species, in no set order. This makes them all, at some millions
    /// a second.
    pub fn for_each_blade(&self, mut visit: impl FnMut(Blade)) {
        for (site, population) in self.populations() {
            let species = &population.species;
            if let Some(instances) = population.instances(site) {
                instances.walk(&population.maps(site), |it| {
                    if let Some(it) = sized(&site.cuts.plants, instances.id, &it) {
                        let (root, up) = (site.in_world(it.root), site.to_world * it.up);
                        let width = 2.0 * instances.profile(&it).nominal_radius() * it.height;
                        visit(Blade {
                            root,
                            width,
                            height: it.height,
                            up,
                            species: population.owner,
                            variant: it.variant as u32,
                        });
                    }
                });
            }
            if species.is_model() {
                continue;
            }
            let columns =
                if *species.shape == PlantShape::Cards { *species.texture_columns } else { 1 };
            population.walk(site, Rect::EVERYWHERE, 1.0, |plant| {
                let up = population.scatter.up_at(
                    plant.root,
                    plant.normal,
                    *species.growth.align_to_normal,
                );
                visit(Blade {
                    root: site.in_world(plant.root),
                    width: species.width.at(plant.width),
                    height: plant.height,
                    up: site.to_world * up,
                    species: population.id,
                    variant: texture_column(&plant, &population.species, columns),
                });
            });
        }
    }

    /// How many plants grow. Exact for a species that is sparse, or flat with nothing taken away.
    /// Otherwise it comes from 20,000 evenly spread samples of each, which takes some milliseconds.
    pub fn blade_count(&self) -> u64 {
        self.species().map(|it| self.blade_count_of(it.id())).sum()
    }

    /// Its species as they grow: with every number in its range, and fitted to their models.
    pub fn species(&self) -> impl Iterator<Item = &Species> {
        self.0.facets[0]
            .populations
            .iter()
            .map(|it| &it.species)
            .filter(|it| it.form == SpeciesForm::Own)
    }

    /// The name of one of its species, such as that of a message.
    pub fn species_name(&self, species: SpeciesId) -> Option<&str> {
        Some(self.population(species)?.species.name.as_str())
    }

    /// The species that has this name, or was renamed from it.
    pub fn species_id(&self, name: &str) -> Option<SpeciesId> {
        let named = self.species().find(|it| *it.name == name.trim());
        named.or_else(|| self.species().find(|it| it.answers_to(name))).map(Species::id)
    }

    /// As [`blade_count`](Self::blade_count), for one species.
    pub fn blade_count_of(&self, species: SpeciesId) -> u64 {
        self.populations().filter(|it| it.1.id == species).map(|(site, it)| it.count(site)).sum()
    }

    /// How many variants a species' model has; 0 for blades, and while it is loading or unusable.
    pub fn variant_count(&self, species: SpeciesId) -> u32 {
        self.population(species)
            .and_then(|it| it.model.as_ref())
            .map_or(0, |it| it.profiles.len() as u32)
    }

    /// One of its species as a tool should show it: with the height, the density and the spacing that suit its model,
    /// unless those have been set, and with [maps](Species::material_maps) for each of the model's materials.
    pub fn completed(&self, species: &Species) -> Species {
        let model = self.0.model_of(species.id()).filter(|it| Some(it.1) == species.model.as_ref());
        model.map_or_else(|| species.clone(), |it| it.0.completed(species))
    }

    /// One of its model plants, unless that is gone.
    pub fn plant(&self, id: PlantId) -> Option<ModelPlant> {
        self.0.plant(id)
    }

    /// The first model plant that a ray in world space meets, within the length of its direction and
    /// before the field's floor. It needs no collider.
    pub fn pick_plant(&self, ray: &Ray) -> Option<ModelPlant> {
        self.0.pick(ray.origin, self.cast_ray(ray).unwrap_or(ray.origin + ray.dir), &[])
    }

    /// As [`pick_plant`](Self::pick_plant), through the species that a tool has
    /// [hidden](crate::GrassScene::hide_species).
    pub fn pick_shown_plant(&self, ray: &Ray) -> Option<ModelPlant> {
        self.0.pick(ray.origin, self.cast_ray(ray).unwrap_or(ray.origin + ray.dir), &self.0.hidden)
    }

    /// Why few or none of a species grow at a point in world space, as a phrase for a person to
    /// read. `None` where over half of them do.
    pub fn why_bare(&self, species: SpeciesId, point: Vec3) -> Option<&'static str> {
        let (site, population, at) = self.locate(species, point)?;
        let is_sown = population.plots.at(at).is_some();
        if !*population.species.farming.is_wild && !is_sown {
            return Some("it is not wild, so it grows only where a game sows it");
        }
        if population.density == 0.0 {
            return Some("its density is 0");
        }
        population.scatter.why_bare(&population.maps(site), at)
    }

    /// A species' painted tint at a world-space point, as [`Paint::tint`](crate::Paint::tint) gives it.
    pub fn tint(&self, species: SpeciesId, point: Vec3) -> [u8; 4] {
        self.locate(species, point)
            .map_or([0; 4], |(site, population, at)| population.maps(site).tint(at))
    }

    /// What it covers, if its projection is [`Surface`](crate::GrassProjection::Surface).
    pub fn surface(&self) -> Option<GrassSurface> {
        Some(GrassSurface {
            surface: self.0.surface.as_ref()?.tracker.surface.clone(),
            to_world: self.0.to_world,
        })
    }

    /// From 0 to 1 while [`surface`](Self::surface) is out of date, and the next is being made.
    pub fn surface_progress(&self) -> Option<f32> {
        self.0.surface_progress()
    }

    /// Where a ray in world space first meets the field's own floor, within the length of its
    /// direction. The floor goes on past the field's square.
    pub fn cast_ray(&self, ray: &Ray) -> Option<Vec3> {
        if let Some(surface) = self.surface() {
            return Some(surface.cast_ray(ray)?.position);
        }
        let site = self.top();
        let origin = site.to_field(ray.origin);
        let direction = site.to_world.inverse_transform_vector(&ray.dir).try_normalize(0.0)?;
        let is_finite = (origin + direction).sum().is_finite();
        let hit = is_finite.then(|| site.ground.cast(origin, direction, ray.dir.norm()))??;
        Some(site.in_world(hit))
    }

    /// The world position of the floor at a point of field space, if there is any.
    pub fn ground_at(&self, at: Vec2) -> Option<Vec3> {
        let height = self.top().ground.height_at(at)?;
        Some(self.top().in_world(Vec3::new(at.x, height, at.y)))
    }

    /// The box around the field's plants, or the surface that it covers, in field space;
    /// `None` if it has no ground.
    pub fn bounds(&self) -> Option<Aabb> {
        if let Some(surface) = &self.0.surface {
            return surface.tracker.surface.bounds;
        }
        let site = self.top();
        let ground = site.ground.heights_in(site.square())?;
        let tallest =
            site.instance_sets.iter().map(|it| it.tallest).fold(self.0.tallest(), f32::max);
        Some(site.square().between_heights(ground.min, ground.max + tallest))
    }

    /// Field space to world space.
    pub fn frame(&self) -> Isometry3<f32> {
        self.top().to_world
    }

    /// What is wrong with the field now. Each was also logged once.
    pub fn warnings(&self) -> &[String] {
        self.0.warning_log.current()
    }

    /// The facet nearest to a world-space point, and the point's XZ there.
    fn locate(&self, species: SpeciesId, point: Vec3) -> Option<(&Site, &Population, Vec2)> {
        let on_plan = (self.top().facet(), self.top().to_field(point));
        let (facet, at) =
            self.0.surface_near(point, f32::MAX).map_or(on_plan, |it| (it.facet, it.position));
        let (site, population) =
            self.populations().find(|it| it.1.id == species && it.0.facet() == facet)?;
        Some((site, population, at.xz()))
    }

    fn top(&self) -> &Site {
        &self.0.facets[0].site
    }

    pub(super) fn populations(&self) -> impl Iterator<Item = (&Site, &Population)> {
        self.0.facets.iter().flat_map(|facet| facet.populations.iter().map(|it| (&facet.site, it)))
    }

    fn population(&self, species: SpeciesId) -> Option<&Population> {
        self.0.facets[0].populations.iter().find(|population| population.id == species)
    }
}
