//! A species' young models and its stump. Each is drawn as a hidden species, which has only the plants that it is given.

use super::{ids::SpeciesId, mesh::PlantHabit, plant::PlantShape, species::Species};
use crate::import::is_generated;
use fyrox::resource::model::ModelResource;
use fyrox_grass_core::noise::scramble;

const MAX_YOUNG_MODELS: usize = 8;

/// A generated plant's, in each half of its growth. It is then about as tall as it is shown.
const YOUNG_AGES: [f32; 2] = [0.25, 0.65];

/// What a hidden species shows, and of which other.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum SpeciesForm {
    #[default]
    Own,
    Young(SpeciesId),
    Stump(SpeciesId),
}

impl SpeciesId {
    /// That of a species' stump, or with a `number` over 0 of a young model. Saved games rely on this arithmetic.
    pub(crate) fn of_form(self, number: u8) -> Self {
        Self(scramble(u64::from(self.0) << 8 | u64::from(number)) as u32)
    }
}

impl Species {
    /// The species in the ids of its plants. A plant keeps its id while it is young, and a stump has its own.
    pub(crate) fn owner(&self) -> SpeciesId {
        match self.form {
            SpeciesForm::Young(owner) => owner,
            _ => self.id(),
        }
    }

    /// The species that an artist knows it as.
    pub(crate) fn parent(&self) -> SpeciesId {
        match self.form {
            SpeciesForm::Own => self.id(),
            SpeciesForm::Young(parent) | SpeciesForm::Stump(parent) => parent,
        }
    }

    /// Its young models in order, then its stump.
    pub(crate) fn forms(&self, problems: &mut Vec<String>) -> Vec<Self> {
        if !self.is_model() {
            return Vec::new();
        }
        let hidden = |mut it: Self, model: &ModelResource, number: u8, form: SpeciesForm| {
            (it.kept_id, it.biome, it.form) = (Some(self.id().of_form(number).0), 0, form);
            (*it.shape, *it.model, *it.density, *it.spacing) =
                (PlantShape::Mesh, Some(model.clone()), 0.0, 0.0);
            (it.mesh.suited_density, it.mesh.suited_spacing) = (None, None);
            it
        };
        let young = |(model, number)| {
            let mut it = hidden(self.clone(), model, number, SpeciesForm::Young(self.id()));
            (it.prefab, it.material_maps, it.community) = Default::default();
            (it.mesh.weights, it.mesh.own_size, it.mesh.clearing) = Default::default();
            it
        };
        let stump = |model| {
            let mut it = Self::named(&format!("{} stump", *self.name));
            (*it.mesh.habit, *it.mesh.own_size) = (PlantHabit::Prop, true);
            hidden(it, model, 0, SpeciesForm::Stump(self.id()))
        };
        // A generated plant has its own. They cost memory, so only a species that is farmed gets them.
        let is_farmed = self.young_models.iter().flatten().next().is_none()
            && self.farming != Default::default();
        let own = self.model.as_ref().filter(|it| is_farmed && is_generated(it));
        let aged =
            own.into_iter().flat_map(|model| YOUNG_AGES.iter().zip(1..).map(move |it| (model, it)));
        let aged = aged.map(|(model, (age, number))| Self {
            age: Some(*age),
            material_maps: self.material_maps.clone(),
            ..young((model, number))
        });
        let count = self.young_models.iter().flatten().count();
        if count > MAX_YOUNG_MODELS {
            problems.push(format!(
                "{}it has {count} Young Models. Using the first {MAX_YOUNG_MODELS}.",
                self.label()
            ));
        }
        let models = self.young_models.iter().flatten().take(MAX_YOUNG_MODELS);
        aged.chain(models.zip(1..).map(young)).chain(self.stump.iter().map(stump)).collect()
    }
}
