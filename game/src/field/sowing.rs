//! Sows a field, and reads and changes what the game has on single plants.

use super::{facet::Facet, life::Life, population::Population, Field, SURFACE_REACH};
use crate::{
    error::GrassError,
    interaction::Sowing,
    scatter::PlotShape,
    settings::{FieldId, PlantId, SpeciesForm, SpeciesId},
    state::{Details, GrowthClock, PlantRecord, TileMask},
};
use fyrox_grass_core::{
    layers::{tick_of, Texel, Timestamp, GRID_TILE_SIDE},
    math::{Vec2, Vec3},
    rect::Rect,
};
use serde::{Deserialize, Serialize};

/// The most plants of one sowing, and the most plants of a facet that are sown or have values.
const MAX_SOWN: usize = 250_000;
const MAX_DETAILS: usize = 1_000_000;

/// A plant or a plot that was sown, or a sapling, from [`GrassScene::crop`](crate::GrassScene::crop).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crop {
    /// The field that it grows in.
    pub field: FieldId,
    /// What names it within that field.
    pub id: PlantId,
    /// Its root, or its plot's centre, in world space.
    pub position: Vec3,
    /// How long it has grown, in seconds. It is negative while a felled plant waits for its sapling.
    pub age: f64,
    /// From 0 to 1, which is ripe.
    pub ripeness: f32,
    /// From 0 to one less than its species' Stages.
    pub stage: u32,
    /// The seconds that it grows in each second.
    pub rate: f32,
}

fn refuse<T>(verb: &str, cause: impl std::fmt::Display) -> Result<T, GrassError> {
    Err(GrassError::new(format!("Cannot {verb}: {cause}.")))
}

impl Facet {
    /// In world space.
    pub(super) fn on_ground(&self, at: Vec2) -> Vec3 {
        self.site.in_world(Vec3::new(at.x, self.site.ground.height_at(at).unwrap_or(0.0), at.y))
    }

    fn is_open(&self, at: Vec2) -> bool {
        let region = self.site.ground.near(Rect::at(at));
        self.site.square().padded(-0.01).contains(at)
            && region.point(at).is_some()
            && region.clearance(at) > 0.0
    }

    fn sow(&mut self, id: PlantId, plot: Option<PlotShape>) {
        let cuts = &mut self.site.cuts;
        let details = Details {
            sown: Some(tick_of(cuts.now)),
            plot: plot.map(Box::new),
            ..Default::default()
        };
        cuts.plants.set_record(id, PlantRecord { details, ..Default::default() });
        cuts.plants.forget(PlantId { species: id.species.of_form(0), ..id });
    }

    /// It comes up whole through any stubble, and takes the place of the species' plots that it covers.
    fn sow_plot(&mut self, population: usize, shape: PlotShape) -> PlantId {
        let (Population { id: species, plots, .. }, rect) =
            (&self.populations[population], shape.rect());
        for covered in plots.near(rect).filter(|it| shape.covers(&it.shape)) {
            self.site.cuts.plants.forget(PlantId { species: *species, number: covered.order.1 });
        }
        let texel = Timestamp::TEXELS_PER_METRE.recip();
        self.site.cuts.spare(*species, rect.padded(texel), |tile| -> TileMask {
            std::array::from_fn(|row| {
                let centre = |column: i32| {
                    tile.min + Vec2::new(column as f32 + 0.5, row as f32 + 0.5) * texel
                };
                (0..GRID_TILE_SIDE).fold(0, |bits, it| {
                    bits | u32::from(shape.comes_within(centre(it), 0.75 * texel)) << it
                })
            })
        });
        let id = PlantId::sown(*species, self.id, rect.centre(), Some(shape.hash()));
        self.sow(id, Some(shape));
        id
    }
}

impl Field {
    pub fn sync_growth(&mut self) {
        self.facets.iter_mut().for_each(Facet::sync_growth);
    }

    /// `sowing` has been checked.
    pub fn sow(&mut self, species: SpeciesId, sowing: &Sowing) -> Result<Vec<PlantId>, GrassError> {
        let populations = &self.facets[0].populations;
        let Some(at) = populations
            .iter()
            .position(|it| it.id == species && it.species.form == SpeciesForm::Own)
        else {
            return refuse(
                "sow",
                if self.is_loading {
                    "the field's species are still loading"
                } else {
                    "the field has no such species"
                },
            );
        };
        let (own, is_model) = (&populations[at], populations[at].species.is_model());
        if !is_model && own.density == 0.0 {
            return refuse(
                "sow",
                format!(
                    "{}its Density is 0. Raise that, and turn Farming > Is Wild off",
                    own.species.label()
                ),
            );
        }
        let width =
            own.model.as_ref().map(|it| it.width_of(&own.species).max(*own.species.spacing));
        let Some(spacing) = sowing.spacing().or(width).or((!is_model).then_some(1.0)) else {
            return refuse("sow", "the species' model has not loaded, so its spacing is not known");
        };
        let near: Vec<_> = sowing
            .probes()
            .filter_map(|it| Some(self.surface_near(it, SURFACE_REACH)?.facet))
            .collect();
        let (mut plots, mut plants) = (Vec::new(), Vec::new());
        for (index, facet) in self
            .facets
            .iter()
            .enumerate()
            .filter(|it| self.surface.is_none() || near.contains(&it.1.id))
        {
            let shape = sowing.shape(is_model, |it| facet.site.to_field(it));
            if !shape.is_valid() {
                continue;
            }
            if is_model {
                let Some(points) = shape.grid(spacing, MAX_SOWN) else {
                    return refuse(
                        "sow",
                        format!(
                            "that is over {MAX_SOWN} plants at once. Space them wider, or sow less"
                        ),
                    );
                };
                plants.extend(
                    points
                        .into_iter()
                        .filter(|it| facet.is_open(*it))
                        .map(|it| (index, PlantId::sown(species, facet.id, it, None))),
                );
            } else {
                let inside = shape
                    .rect()
                    .intersection(facet.site.square())
                    .cell_centres(15)
                    .filter(|it| shape.comes_within(*it, 0.0));
                if shape.corners.iter().copied().chain(inside).any(|it| facet.is_open(it)) {
                    plots.push((index, shape));
                }
            }
        }
        if plots.is_empty() && plants.is_empty() {
            return refuse("sow", "the field has no open ground there");
        }
        let is_new = |(index, id): &&(usize, PlantId)| {
            !self.facets[*index].site.cuts.plants.details.contains_key(id)
        };
        self.check_room("sow", plots.len() + plants.iter().filter(is_new).count())?;
        plants.iter().for_each(|(index, id)| self.facets[*index].sow(*id, None));
        let plots = plots.into_iter().map(|(index, shape)| self.facets[index].sow_plot(at, shape));
        let ids = plants.into_iter().map(|it| it.1).chain(plots).collect();
        self.sync_growth();
        Ok(ids)
    }

    fn check_room(&self, verb: &str, more: usize) -> Result<(), GrassError> {
        match self.facets.iter().map(|it| it.site.cuts.plants.details.len()).sum::<usize>() + more
            <= MAX_DETAILS
        {
            true => Ok(()),
            false => refuse(
                verb,
                format!("a field holds at most {MAX_DETAILS} plants that are sown or have values"),
            ),
        }
    }

    fn life_of(&self, id: PlantId) -> Option<(Life, &Facet, &Population, Vec2)> {
        self.facets_holding(id).into_iter().find_map(|(index, root)| {
            let facet = &self.facets[index];
            let (population, states) =
                (facet.populations.iter().find(|it| it.id == id.species)?, &facet.site.cuts.plants);
            let life = Life::of(id, &population.species, states, tick_of(facet.site.now()))?;
            Some((life, facet, population, root.or(id.scattered_at())?))
        })
    }

    pub fn crop(&self, id: PlantId) -> Option<Crop> {
        let (Life { clock, age, stage, is_ripe, .. }, facet, population, root) =
            self.life_of(id)?;
        let share = (age / f64::from(*population.species.farming.ripen_time)) as f32;
        let ripeness = if is_ripe { 1.0 } else { share.clamp(0.0, 1f32.next_down()) };
        Some(Crop {
            field: self.id,
            id,
            position: facet.on_ground(root),
            age,
            ripeness,
            stage: stage.unwrap_or(0),
            rate: clock.rate,
        })
    }

    /// Finds the crops that come within `radius` of a point in world space.
    pub fn crops_near(&self, point: Vec3, radius: f32, found: &mut Vec<Crop>) {
        let mut ids = Vec::new();
        for facet in &self.facets {
            let (states, at) = (&facet.site.cuts.plants, facet.site.to_field(point).xz());
            let is_near =
                |id: &PlantId| match states.details.get(id).and_then(|it| it.plot.as_ref()) {
                    Some(plot) => {
                        plot.comes_within(at, radius)
                            && (facet.on_ground(at) - point).norm() <= radius + SURFACE_REACH
                    }
                    None => states.root_of(*id).is_some_and(|it| {
                        (it - at).norm() <= radius && (facet.on_ground(it) - point).norm() <= radius
                    }),
                };
            ids.extend(states.ids_in(Rect::at(at).padded(radius)).into_iter().filter(is_near));
        }
        ids.sort();
        ids.dedup();
        found.extend(ids.into_iter().filter_map(|it| self.crop(it)));
    }

    pub(super) fn edit_record(&mut self, id: PlantId, change: impl Fn(&mut PlantRecord)) {
        for (index, root) in self.facets_holding(id) {
            self.facets[index].site.cuts.plants.edit(id, root, &change);
        }
    }

    /// `change` is given the crop's clock as it stands now.
    pub fn change_growth(
        &mut self,
        id: PlantId,
        change: impl Fn(&mut GrowthClock),
    ) -> Result<(), GrassError> {
        let Some((Life { clock, age, stage, .. }, facet, ..)) = self.life_of(id) else {
            return refuse("change the crop", "it was not sown, and is no sapling");
        };
        let mut clock = GrowthClock { age, since: tick_of(facet.site.now()), rate: clock.rate };
        change(&mut clock);
        // What has come up does not go back into the ground.
        clock.age = clock
            .age
            .clamp(if stage.is_some() { 0.0 } else { -GrowthClock::MAX_AGE }, GrowthClock::MAX_AGE);
        self.edit_record(id, |it| it.details.growth = Some(clock));
        self.sync_growth();
        Ok(())
    }

    fn details_of(&self, id: PlantId) -> Option<&Details> {
        self.facets.iter().find_map(|it| it.site.cuts.plants.details.get(&id))
    }

    /// Returns whether it had been sown.
    pub fn remove_crop(&mut self, id: PlantId) -> bool {
        let is_sown = self.details_of(id).is_some_and(|it| it.sown.is_some());
        if is_sown {
            for id in [id, PlantId { species: id.species.of_form(0), ..id }] {
                self.edit_record(id, |it| *it = PlantRecord::default());
            }
            self.sync_growth();
        }
        is_sown
    }

    pub fn value(&self, id: PlantId, name: &str) -> Option<f64> {
        Some(self.details_of(self.present_id(id))?.values.iter().find(|it| it.0 == name)?.1)
    }

    pub fn set_value(
        &mut self,
        id: PlantId,
        name: &str,
        value: Option<f64>,
    ) -> Result<(), GrassError> {
        let (verb, id) = ("set the value", self.present_id(id));
        let known = self.details_of(id);
        let mut values = known.map(|it| it.values.clone()).unwrap_or_default();
        values.retain(|it| it.0 != name);
        values.extend(value.map(|it| (name.to_string(), it)));
        values.sort_by(|a, b| a.0.cmp(&b.0));
        if value.is_some_and(|it| !it.is_finite()) {
            return refuse(verb, "it is not a finite number");
        } else if name.len() > Details::MAX_NAME_BYTES {
            return refuse(verb, format!("its name has over {} bytes", Details::MAX_NAME_BYTES));
        } else if values.len() > Details::MAX_VALUES {
            return refuse(verb, format!("a plant holds at most {}", Details::MAX_VALUES));
        } else if value.is_some()
            && known.is_none_or(|it| it.plot.is_none())
            && self.plant(id).is_none()
        {
            return refuse(verb, "the plant is gone, or never grew");
        }
        self.check_room(verb, usize::from(known.is_none() && value.is_some()))?;
        self.edit_record(id, |it| it.details.values.clone_from(&values));
        Ok(())
    }
}
