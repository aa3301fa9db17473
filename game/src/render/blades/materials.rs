//! Builds and caches the materials of a species' pages.

use super::{
    layout::VECTORS_PER_LAMP,
    live::LiveForces,
    mesh::PlantModel,
    pages::{BladePage, LiveMaterials, Materials, PageMaterials, SAMPLERS},
    shader::{BaseMaterial, Disturbance, ShaderVariants, Variant},
    uniforms::has_fill,
};
use crate::{
    engine::{failure_of, ColorCopy},
    field::SpeciesView,
    render::shared::{gusts_of, BakedRamp, Frame, Lamp},
    settings::{PlantShape, Species, SquishMode},
};
use fyrox::{
    core::{algebra::Vector4, color::Color},
    material::{Material, MaterialResource},
    resource::texture::TextureResource,
};
use fyrox_grass_core::{actor::Push, wind::ForceField};

/// Rounding alone leaves this much of X and Z in the quaternion of a turn about Y.
const ROUNDING_TILT: f32 = 1e-7;

/// The colours of one piece of the plant.
#[derive(Clone, PartialEq)]
pub(super) struct PieceColors {
    texture: Option<TextureResource>,
    /// Replaces the species' root and tip colours.
    pub color: Option<Color>,
}

#[derive(Default)]
pub(super) struct SpeciesMaterials {
    base: Option<BaseMaterial>,
    pub colors: Vec<PieceColors>,
    gusts: Option<TextureResource>,
    card: ColorCopy,
    ramp: BakedRamp,
    petal_ramp: BakedRamp,
    petals: Option<TextureResource>,
    falloffs: Option<TextureResource>,
    can_dither_shadow: bool,
    variant: Variant,
    /// Rises whenever pages need new materials.
    generation: u64,
}

impl SpeciesMaterials {
    pub fn update(
        &mut self,
        inputs: &SpeciesView,
        model: &PlantModel,
        frame: &Frame,
        shaders: &mut ShaderVariants,
        problems: &mut Vec<String>,
    ) {
        let species = inputs.species;
        let colors = self.colors_for(species, model, problems);
        let wind = frame.wind_settings;
        let gusts = Some(gusts_of(wind));
        let is_cutout = matches!(model.shape, PlantShape::Cards | PlantShape::Mesh);
        let petals = self.petal_ramp.of(&species.colors.petals).filter(|_| is_cutout);
        // A field that rocks must not flip between shaders.
        let was_level = self.base.is_none() || self.variant.is_level;
        let tilt = inputs.to_world.rotation.coords.xz().norm();
        let variant = Variant {
            is_curved: model.shape == PlantShape::Curved,
            is_cutout,
            is_textured: is_cutout || !species.colors.ramp.points().is_empty(),
            shows_gusts: wind.show_gusts,
            is_debugging: frame.is_debugging(),
            has_soil: !inputs.maps.ground.is_flat(),
            is_level: was_level && inputs.maps.ground.is_flat() && tilt < ROUNDING_TILT,
            is_on_surface: inputs.scatter.orientation.is_some(),

            has_petals: petals.is_some(),
            has_climate: frame.climate.is_some(),
            has_fill: has_fill(species, frame),
            is_dented: *species.squish.mode == SquishMode::VertexDistance,
            disturbance: Disturbance::Live,
        };
        let base = BaseMaterial::new(species.material.as_ref(), variant, shaders, problems);
        self.variant = variant;
        if !self.base.as_ref().is_some_and(|old| old.is_same_as(&base))
            || colors != self.colors
            || gusts != self.gusts
            || petals != self.petals
            || frame.falloff_texture != self.falloffs.as_ref()
        {
            self.falloffs = frame.falloff_texture.cloned();
            self.can_dither_shadow = base.can_dither_shadow();
            (self.base, self.colors, self.gusts, self.petals) = (Some(base), colors, gusts, petals);
            self.generation += 1;
        }
    }

    pub fn is_custom(&self) -> bool {
        self.base.as_ref().is_some_and(BaseMaterial::is_custom)
    }

    pub fn reads_actors(&self) -> bool {
        self.variant.reads_actors(!self.is_custom())
    }

    pub fn can_dither_shadow(&self) -> bool {
        self.can_dither_shadow
    }

    /// Draws with equal `forces` share materials. `camera` is the counter in `RenderState`.
    pub fn of_page(
        &self,
        page: &mut BladePage,
        disturbance: Disturbance,
        forces: &LiveForces,
        camera: u64,
    ) -> Materials {
        let mut known = std::mem::take(&mut page.materials);
        let materials =
            self.find(&mut known, || self.make(page, disturbance), disturbance, forces, camera);
        page.materials = known;
        materials
    }

    fn find(
        &self,
        known: &mut PageMaterials,
        make: impl Fn() -> Materials,
        disturbance: Disturbance,
        forces: &LiveForces,
        camera: u64,
    ) -> Materials {
        if known.generation != self.generation {
            *known = PageMaterials { generation: self.generation, ..Default::default() };
        }
        if disturbance != Disturbance::Live {
            return known.quiet[disturbance as usize].get_or_insert_with(make).clone();
        }
        if let Some(same) = known.live.iter_mut().find(|it| it.forces == *forces) {
            same.used_by = camera;
            return same.materials.clone();
        }
        let spare = known.live.iter().position(|it| it.used_by != camera);
        let materials = spare.map_or_else(make, |at| known.live.swap_remove(at).materials);
        materials.iter().for_each(|it| Self::set_forces(forces, &mut it.data_ref()));
        let forces = forces.clone();
        known.live.push(LiveMaterials { materials: materials.clone(), forces, used_by: camera });
        materials
    }

    fn make(&self, page: &BladePage, disturbance: Disturbance) -> Materials {
        let make = |colors: &PieceColors| {
            let mut material = self.base.as_ref()?.instantiate(disturbance);
            for (layer, name) in SAMPLERS.into_iter().enumerate() {
                material.bind(name, page.texture(layer).cloned());
            }
            material.bind("grassGusts", self.gusts.clone());
            material.bind("grassPetals", self.petals.clone());
            material.bind("grassFalloffs", self.falloffs.clone());
            material.bind("grassTexture", colors.texture.clone());
            Some(MaterialResource::new_embedded(material))
        };
        self.colors.iter().filter_map(make).collect()
    }

    fn set_forces(forces: &LiveForces, material: &mut Material) {
        let array =
            |value: fn(&Push) -> Vector4<f32>| forces.actors.iter().map(value).collect::<Vec<_>>();
        let style = |actor: &Push| {
            Vector4::new(
                actor.strength,
                actor.edge_noise,
                actor.is_horizontal.into(),
                actor.falloff as f32,
            )
        };
        let lamp = |lamp: &Lamp| -> [_; VECTORS_PER_LAMP] {
            [
                lamp.position.push(lamp.radius),
                lamp.axis.push(lamp.strength),
                Vector4::new(lamp.cone[0], lamp.cone[1], 0.0, 0.0),
            ]
        };
        let group = material.try_get_or_insert_property_group("grassActors");
        let pushing = if forces.are_pushing { forces.actors.len() } else { 0 };
        group.set_property("count", forces.actors.len() as i32);
        group.set_property("positions", array(|actor| actor.centre.push(actor.radius)));
        group.set_property("styles", array(style));
        group.set_property("axes", array(|actor| actor.half_axis.push(0.0)));
        group.set_property("grass_pushing", pushing as i32);
        group.set_property("grass_lampCount", forces.lamps.len() as i32);
        group.set_property("grass_lamps", forces.lamps.iter().flat_map(lamp).collect::<Vec<_>>());
        group.set_property("grass_forceFieldCount", forces.force_fields.len() as i32);
        group.set_property(
            "grass_forceFields",
            forces.force_fields.iter().flat_map(ForceField::to_vectors).collect::<Vec<_>>(),
        );
    }

    fn colors_for(
        &mut self,
        species: &Species,
        model: &PlantModel,
        problems: &mut Vec<String>,
    ) -> Vec<PieceColors> {
        let textured = |texture| PieceColors { texture: Some(texture), color: Some(Color::WHITE) };
        let bare = PieceColors { texture: None, color: None };
        match model.shape {
            PlantShape::Mesh => model
                .surfaces
                .iter()
                .map(|s| PieceColors { texture: s.texture.clone(), color: Some(s.color) })
                .collect(),
            PlantShape::Cards => {
                match species.texture.as_ref().map(failure_of) {
                    None => problems.push("its shape is Cards but it has no texture, so they are plain. Pick one under Texture.".into()),
                    Some(Some(cause)) => problems.push(format!("its texture could not be loaded ({cause}), so the cards are plain.")),
                    Some(None) => (),
                }
                vec![species
                    .texture
                    .clone_inner()
                    .filter(|texture| texture.is_ok())
                    .map(|texture| self.card.of(&texture))
                    .map_or(bare, textured)]
            }
            _ => vec![self.ramp.of(&species.colors.ramp).map_or(bare, textured)],
        }
    }
}
