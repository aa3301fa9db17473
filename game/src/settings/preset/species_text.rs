//! A species as a file holds it, with paths in place of resources.

use super::paths::{present_path, FileIds};
use crate::{
    error::GrassError,
    resources::{path_of, request_path},
    settings::colors::GrassColors,
    settings::community::GrassCommunity,
    settings::cutting::GrassCutting,
    settings::detail::GrassDetail,
    settings::ids::SpeciesId,
    settings::mask::GrassMask,
    settings::mesh::GrassMesh,
    settings::plant::{GrassGrowth, GrassResponse, PlantShape},
    settings::prelude::*,
    settings::species::{copy_plant, Species},
    settings::species_rules::SpeciesRules,
    settings::squish::GrassSquish,
    settings::text::inherited_whole,
    settings::trails::GrassTrails,
};
use fyrox::asset::manager::ResourceManager;
use std::collections::HashMap;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SpeciesText {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    pub density: f32,
    #[serde(with = "inherited")]
    pub spacing: InheritableVariable<f32>,
    #[serde(with = "inherited")]
    pub shape: InheritableVariable<PlantShape>,
    pub texture: Option<String>,
    #[serde(with = "inherited_whole")]
    pub texture_columns: InheritableVariable<u32>,
    pub model: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub mesh: GrassMesh,
    pub material: Option<String>,
    #[serde(with = "inherited")]
    pub width: InheritableVariable<MinMax>,
    #[serde(with = "inherited", default = "unstated")]
    pub height: InheritableVariable<MinMax>,
    #[serde(with = "inherited")]
    pub sway_yaw: InheritableVariable<MinMax>,
    #[serde(with = "inherited")]
    pub sway_pitch: InheritableVariable<MinMax>,
    pub colors: GrassColors,
    pub growth: GrassGrowth,
    pub community: GrassCommunity,
    pub rules: SpeciesRules,
    #[serde(skip_serializing_if = "is_default")]
    pub mask: GrassMask,
    #[serde(skip_serializing_if = "is_default")]
    pub mask_texture: Option<String>,

    pub response: GrassResponse,
    pub trails: GrassTrails,
    pub squish: GrassSquish,
    pub cutting: GrassCutting,
    pub detail: GrassDetail,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Stands for a height that a file leaves out.
fn unstated() -> InheritableVariable<MinMax> {
    MinMax::new(f32::MAX, f32::MIN).into()
}

impl Default for SpeciesText {
    fn default() -> Self {
        Self::without_resources(&Species::default())
    }
}

impl SpeciesText {
    pub fn of(species: &Species, resources: &ResourceManager) -> Result<Self, GrassError> {
        let named = |error| about(species, error);
        Ok(Self {
            texture: path_of("texture", &species.texture, resources).map_err(named)?,
            mask_texture: path_of("mask texture", &species.mask_texture, resources)
                .map_err(named)?,
            model: path_of("model", &species.model, resources).map_err(named)?,
            material: path_of("material", &species.material, resources).map_err(named)?,
            ..Self::without_resources(species)
        })
    }

    pub fn species_id(&self) -> SpeciesId {
        self.id.map_or_else(|| SpeciesId::of_name(&self.name), SpeciesId)
    }

    pub fn to_species(
        &self,
        ids: &FileIds,
        resources: &ResourceManager,
    ) -> Result<Species, GrassError> {
        let mut species = Species::named(&self.name);
        copy_plant!(self => species);
        (species.kept_id, *species.density) = (self.id, self.density);
        species.rules = self.rules.clone();
        let named = |error| about(&species, error);
        let path = |path| present_path(path, ids, resources);
        let texture = request_path("texture", &path(&self.texture), resources).map_err(named)?;
        let model = request_path("model", &path(&self.model), resources).map_err(named)?;
        let material = request_path("material", &path(&self.material), resources).map_err(named)?;
        let mask =
            request_path("mask texture", &path(&self.mask_texture), resources).map_err(named)?;
        *species.mask_texture = mask;
        (*species.texture, *species.model, *species.material) = (texture, model, material);
        Ok(species)
    }

    /// A model whose height is not given keeps its own.
    pub fn complete(&mut self) {
        if self.height == unstated() {
            self.height = Species::default().height;
            *self.mesh.own_size |= *self.shape == PlantShape::Mesh;
        }
    }

    fn without_resources(species: &Species) -> Self {
        let it = species.clone();
        Self {
            name: species.name.clone_inner(),
            id: it.kept_id,
            density: *it.density,
            spacing: it.spacing,
            shape: it.shape,
            texture: None,
            texture_columns: it.texture_columns,
            model: None,
            mesh: it.mesh,
            mask: it.mask,
            mask_texture: None,
            material: None,
            width: it.width,
            height: it.height,
            sway_yaw: it.sway_yaw,
            sway_pitch: it.sway_pitch,
            colors: it.colors,
            growth: it.growth,
            community: it.community,
            rules: it.rules,
            response: it.response,
            trails: it.trails,
            squish: it.squish,
            cutting: it.cutting,
            detail: it.detail,
        }
    }
}

fn about(species: &Species, error: GrassError) -> GrassError {
    GrassError::new(format!("{}{error}", species.label()))
}

/// Refuses a list in which species cannot be told apart. `has_first` says whether the preset also
/// has a plant of its own.
pub(super) fn check_names(list: &[SpeciesText], has_first: bool) -> Result<(), GrassError> {
    let refuse = |cause: String| Err(GrassError::new(cause));
    let (count, most) = (list.len() + usize::from(has_first), Species::MAX_IN_A_FIELD);
    if count > most {
        return refuse(format!("it has {count} species, and the most is {most}"));
    }
    let mut known = HashMap::new();
    known.extend(has_first.then_some((SpeciesId::OWN_PLANT, "")));
    for (species, number) in list.iter().zip(1..) {
        let name = species.name.trim();
        if name.is_empty() {
            return refuse(format!("species {number} has no name. Add one, as in name: \"Fern\""));
        }
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return refuse(format!("the name \"{name}\" is unreadable. Save the file as UTF-8"));
        }
        if known.values().any(|other| *other == name) {
            return refuse(format!("two species are named \"{name}\". Rename one"));
        }
        if let Some(other) = known.insert(species.species_id(), name) {
            return refuse(format!(
                "the species \"{other}\" and \"{name}\" have the same id. Give one another id"
            ));
        }
    }
    Ok(())
}
