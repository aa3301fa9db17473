//! A field's species: its own plant or its biome's, then its own list, then those of its biome layers.

use super::field::GrassField;
use crate::{
    engine::failure_of,
    render::MATERIAL,
    settings::{
        assign, migrate_placement, migrate_plant, prelude::plant_properties, prepare_rules,
        within_limits, Biome, BiomeId, BiomeLayer, BiomeResource, SiteSettings, Species, SpeciesId,
        SpeciesRules, FORMAT,
    },
};
use fyrox::{
    core::{uuid::Uuid, visitor::Visitor},
    fxhash::FxHashMap,
    material::MaterialResource,
};
use fyrox_grass_core::paint::PaintOwner;

/// Revisions of a biome that has no species to give. Those of a loaded one count up from 0.
const LOADING: usize = usize::MAX;
const FAILED: usize = usize::MAX - 1;

fn revision_of(biome: &BiomeResource) -> usize {
    let loaded = biome.state().data_ref().map(Biome::revision);
    loaded.unwrap_or_else(|| if biome.is_failed_to_load() { FAILED } else { LOADING })
}

impl GrassField {
    /// All that grows here: its [base](Self::base_species), then the species of each biome layer.
    pub fn all_species(&self) -> Vec<Species> {
        let mut all = self.base_species();
        all.extend(self.biome_layers.iter().flat_map(BiomeLayer::all_species));
        all
    }

    /// What grows where no biome layer does, in order: the field's own plant unless its count is 0, or in its
    /// place the species of its biome; then those of [`species`](Self::species).
    pub fn base_species(&self) -> Vec<Species> {
        let mut all = match &*self.biome {
            Some(biome) => {
                biome.state().data_ref().map(|it| it.species().to_vec()).unwrap_or_default()
            }
            None => Vec::from_iter((*self.count > 0).then(|| self.first_species())),
        };
        all.extend(self.species.iter().map(|it| it.in_biome(BiomeId::BASE)));
        all
    }

    /// Makes the field hold these species itself, and refer to no biome. One without a name goes
    /// into the field's own properties, if they can hold it. No paint is lost. Its biome layers, and their
    /// species in this list, are left as they are.
    pub fn set_all_species(&mut self, mut species: Vec<Species>) {
        species.retain(|it| self.biome_layers.iter().all(|layer| layer.id() != it.biome()));
        let area = SiteSettings::area_of_span(self.usable_span());
        let is_first = |it: &Species| {
            let has_own_layers = it.rules.names_layers() || *it.rules.layer_distance > 0.0;
            let has_plants = f64::from(*it.density) * area >= 0.5;
            it.id() == SpeciesId::OWN_PLANT && it.name.is_empty() && !has_own_layers && has_plants
        };
        match species.iter().position(is_first).map(|at| species.remove(at)) {
            Some(first) => self.set_first_species(&first),
            None if *self.count > 0 => *self.count = 0,
            None => (),
        }
        if self.biome.is_some() {
            *self.biome = None;
        }
        if **self.species != species {
            **self.species = species;
        }
    }

    /// The plant that the field's own properties describe, whatever its count.
    pub(super) fn first_species(&self) -> Species {
        let mut species = Species::default();
        plant_properties!(for (_, to, from) in (species, self) {
            assign(to, from)
        });
        *species.density = self.density() as f32;
        *species.material = Some(self.material.clone_inner()).filter(|it| *it != MATERIAL.resource);
        // Its layer rules are left empty, so that it takes the field's as any species does.
        species.rules = SpeciesRules {
            grow_on_layers: Default::default(),
            avoid_layers: Default::default(),
            layer_distance: 0.0.into(),
            ..SpeciesRules::of_field(&self.rules)
        };
        species
    }

    /// Takes a species' plant, but not its density or its rules.
    pub(super) fn set_plant(&mut self, species: &Species) {
        plant_properties!(for (_, to, from) in (self, species) {
            assign(to, from)
        });
        let material = species.material.clone_inner().unwrap_or_else(|| MATERIAL.resource());
        assign(&mut self.material, &material.into());
    }

    fn set_first_species(&mut self, species: &Species) {
        self.set_plant(species);
        species.rules.store_in(&mut self.rules);
        assign(&mut self.rules.layer_softness, &species.rules.layer_softness);
        if *species.density != self.density() as f32 {
            self.set_density((*species.density).into());
        }
    }

    /// The files of its base and its layers.
    pub fn biome_files(&self) -> impl Iterator<Item = &BiomeResource> {
        self.biome.iter().chain(self.biome_layers.iter().flat_map(|it| &it.biome))
    }

    pub(super) fn biome_revision(&self) -> usize {
        self.biome_files().fold(0, |all, it| all.wrapping_mul(8191).wrapping_add(revision_of(it)))
    }

    pub(super) fn is_biome_loading(&self) -> bool {
        self.biome_files().any(|it| revision_of(it) == LOADING)
    }

    /// Whether one is loading or has failed.
    pub(super) fn lacks_biome(&self) -> bool {
        self.biome_files().any(|it| !it.is_ok())
    }

    /// Leaves out the biome layers that repeat a name, or are past the limit.
    pub(super) fn drop_bad_layers(&mut self, problems: &mut Vec<String>) {
        let (mut ids, most) = (Vec::new(), BiomeLayer::MAX_IN_A_FIELD);
        self.biome_layers.retain(|it| {
            let cause = match it.name.trim() {
                "" => "it has no name".into(),
                _ if ids.contains(&it.id()) => "an earlier one has that name".into(),
                _ if ids.len() == most => format!("a field holds at most {most}"),
                _ => {
                    ids.push(it.id());
                    return true;
                }
            };
            problems.push(format!("the biome layer \"{}\" is left out: {cause}.", it.name));
            false
        });
    }

    /// The species that can grow, within their ranges. The field's own numbers must be in theirs.
    pub(super) fn checked_species(&self, problems: &mut Vec<String>) -> Vec<Species> {
        let mut all = self.all_species();
        if let Some(cause) = self.biome_files().find_map(failure_of) {
            problems.push(format!(
                "its biome could not be loaded ({cause}), so those species do not grow. Mend the \
                 file, or pick another under Biome. The paint is kept."
            ));
        } else if all.is_empty() && self.biome_files().next().is_none() {
            problems.push("count is 0, so nothing grows.".into());
        } else if all.is_empty() && !self.is_biome_loading() {
            problems.push("its biome has no species, so nothing grows.".into());
        }
        let mut names = FxHashMap::default();
        all.retain(|it| {
            let Some(other) = names.insert(it.id(), it.name.clone_inner()) else { return true };
            problems.push(match it.name.as_str() {
                "" => "a species has no name, so it is left out. Give it one.".into(),
                name => format!(
                    "the species \"{name}\" has the name or the id of an earlier one, \"{other}\", \
                     so it is left out. Rename or remove one."
                ),
            });
            false
        });
        let (count, most) = (all.len(), Species::MAX_IN_A_FIELD);
        if count > most {
            problems.push(format!("it has {count} species. Using the first {most}."));
        }
        all.iter()
            .take(most)
            .map(|species| within_limits(species, &species.label(), problems))
            .collect()
    }

    /// Why some of its placed plants cannot grow. `species` are those that it has.
    pub(super) fn placement_problems(&self, species: &[Species]) -> Vec<String> {
        let is_surface = self.placement.is_surface();

        let problem = |id: SpeciesId| {
            let placed = || self.plants.of_species(id).filter_map(|it| it.1.as_ref());
            let (label, count, cause) = match species.iter().find(|it| it.id() == id) {
            None if self.lacks_biome() => return None,
            None => (
                String::new(),
                placed().count(),
                format!("the field has no species with their id, {:08x}. Check its name, or add it again", id.0),
            ),
            Some(it) if !it.is_model() => (
                it.label(),
                placed().count(),
                "only a Mesh whose Habit is not Blade, with no Material, can be placed".into(),
            ),
            Some(it) => (
                it.label(),
                if is_surface { 0 } else { self.plants.count_outside(id, *self.span) },
                "they are outside the field's square. Raise its Span, or move them".into(),
            ),
        };
            (count > 0).then(|| {
                format!("{label}{count} of the placed plants do not grow: {cause}. They are kept.")
            })
        };
        self.plants.species().filter_map(problem).collect()
    }

    pub(super) fn before_visit(&mut self, visitor: &mut Visitor) {
        if visitor.is_reading() {
            self.format = 1;
            prepare_rules(&mut self.rules);
            // The engine reads an embedded resource into the one that is there, which all fields share.
            if *self.material == MATERIAL.resource {
                self.material.set_value_silent(MaterialResource::new_pending(
                    Uuid::nil(),
                    Default::default(),
                ));
            }
        } else {
            let has_layers = !self.biome_layers.is_empty();
            let is_mix = self.biome.is_some() || !self.species.is_empty() || has_layers;
            let all = self.all_species();
            let species = all.iter().filter(|_| is_mix).map(|it| (it.id(), PaintOwner::Species));
            let biomes: Vec<_> = self
                .biome_layers
                .iter()
                .map(BiomeLayer::id)
                .chain(has_layers.then_some(BiomeId::BASE))
                .collect();
            let biomes = biomes.into_iter().map(|it| (it.paint_id(), PaintOwner::Biome));
            self.species_paint.get_value_mut_silent().list_when_saved(species.chain(biomes));
            let has_models = all.iter().any(Species::is_model);
            self.plants.get_value_mut_silent().prepare_to_save(has_models, self.identity.is_some());
        }
    }

    pub(super) fn after_visit(&mut self, _: &mut Visitor) {
        let format = std::mem::replace(&mut self.format, FORMAT);
        migrate_placement(format, &mut self.placement);
        migrate_plant(format, *self.shape, &mut self.mesh);
        if self.material.resource_uuid().is_nil() && !self.material.is_ok() {
            self.material.set_value_silent(MATERIAL.resource());
        }
    }
}
