//! What a species' chunks are drawn with, apart from their blades.

use super::{chunks::Chunk, forces::ChunkForces};
use crate::{
    interaction::{Flow, Push},
    render::inputs::{Frame, SpeciesInputs},
    render::layout::{VECTORS_A_FLOW, VECTORS_A_LAMP},
    render::lighting::Lamp,
    render::meshes::PlantModel,
    render::shader::{BaseMaterial, Disturbance, ShaderVariants, Variant},
    render::textures::{gusts_of, BakedRamp},
    resources::failure_of,
    settings::{PlantShape, Species},
};
use fyrox::{
    core::{algebra::Vector4, color::Color},
    material::{Material, MaterialResource},
    resource::texture::TextureResource,
};

/// The colours of one piece of the plant.
#[derive(Clone, PartialEq)]
pub(super) struct PieceColors {
    texture: Option<TextureResource>,
    /// Replaces the species' root and tip colours.
    pub color: Option<Color>,
}

#[derive(Default)]
pub(super) struct ChunkMaterials {
    base: Option<BaseMaterial>,
    pub colors: Vec<PieceColors>,
    gusts: Option<TextureResource>,
    ramp: BakedRamp,
    petal_ramp: BakedRamp,
    petals: Option<TextureResource>,
    can_dither_shadow: bool,
    /// Rises whenever chunks need new materials.
    generation: u64,
}

impl ChunkMaterials {
    pub fn update(
        &mut self,
        inputs: &SpeciesInputs,
        model: &PlantModel,
        frame: &Frame,
        shaders: &mut ShaderVariants,
        problems: &mut Vec<String>,
    ) {
        let species = inputs.species;
        let colors = self.colors_for(species, model, problems);
        let wind = &frame.wind.settings;
        let gusts = Some(gusts_of(wind));
        let is_cutout = matches!(model.shape, PlantShape::Cards | PlantShape::Mesh);
        let petals = self.petal_ramp.of(&species.colors.petals).filter(|_| is_cutout);
        let variant = Variant {
            is_curved: model.shape == PlantShape::Curved,
            is_cutout,
            is_textured: is_cutout || !species.colors.ramp.points().is_empty(),
            shows_gusts: wind.show_gusts,
            is_debugging: frame.is_debugging(),
            has_soil: !inputs.maps.ground.is_flat(),
            is_on_surface: inputs.scatter.bearing.is_some(),
            has_lean: inputs.maps.areas.has_lean,
            has_tint: inputs.maps.has_tint(),
            has_petals: petals.is_some(),
            disturbance: Disturbance::Live,
        };
        let base = BaseMaterial::new(species.material.as_ref(), variant, shaders, problems);
        if !self.base.as_ref().is_some_and(|old| old.is_same_as(&base))
            || colors != self.colors
            || gusts != self.gusts
            || petals != self.petals
        {
            self.can_dither_shadow = base.can_dither_shadow();
            (self.base, self.colors, self.gusts, self.petals) = (Some(base), colors, gusts, petals);
            self.generation += 1;
        }
    }

    pub fn is_custom(&self) -> bool {
        self.base.as_ref().is_some_and(BaseMaterial::is_custom)
    }

    pub fn can_dither_shadow(&self) -> bool {
        self.can_dither_shadow
    }

    /// Brings a chunk's materials for one disturbance up to date.
    pub fn apply(
        &self,
        chunk: &mut Chunk,
        disturbance: Disturbance,
        forces: &ChunkForces,
        frame: &Frame,
    ) {
        let Some(base) = &self.base else { return };
        let (materials, generation) = &mut chunk.materials[disturbance as usize];
        if std::mem::replace(generation, self.generation) != self.generation {
            materials.resize_with(self.colors.len(), || {
                MaterialResource::new_embedded(Material::default())
            });
            for (resource, colors) in materials.iter().zip(&self.colors) {
                let mut material = base.instantiate(disturbance);
                let own = [&chunk.blades, &chunk.tints, &chunk.soils, &chunk.leans, &chunk.states];
                for (name, texture) in
                    ["grassBlades", "grassTints", "grassSoils", "grassLeans", "grassMarks"]
                        .into_iter()
                        .zip(own)
                {
                    material.bind(name, texture.as_ref().map(|texture| texture.resource.clone()));
                }
                material.bind("grassGusts", self.gusts.clone());
                material.bind("grassPetals", self.petals.clone());
                material.bind("grassTexture", colors.texture.clone());
                *resource.data_ref() = material;
            }
        }
        if disturbance == Disturbance::Live {
            materials
                .iter()
                .for_each(|material| Self::tell_of(forces, frame, &mut material.data_ref()));
        }
    }

    fn tell_of(forces: &ChunkForces, frame: &Frame, material: &mut Material) {
        let array = |value: fn(&Push) -> Vector4<f32>| -> Vec<_> {
            forces
                .in_array()
                .iter()
                .map(|nearby| value(&frame.actors.pushes[nearby.actor]))
                .collect()
        };
        let style = |actor: &Push| {
            Vector4::new(
                actor.strength,
                actor.edge_noise,
                actor.is_horizontal.into(),
                actor.falloff as f32,
            )
        };
        let flow = |flow: &Flow| -> [_; VECTORS_A_FLOW] {
            [
                flow.centre.push(flow.front),
                Vector4::new(flow.along.x, flow.along.y, flow.outward, flow.around),
                Vector4::new(flow.inner, flow.outer, flow.turbulence, 0.0),
            ]
        };
        let lamp = |lamp: &Lamp| -> [_; VECTORS_A_LAMP] {
            [
                lamp.position.push(lamp.radius),
                lamp.axis.push(lamp.strength),
                Vector4::new(lamp.cone[0], lamp.cone[1], 0.0, 0.0),
            ]
        };
        material.bind("grassFalloffs", frame.falloff_texture.cloned());
        let group = material.try_get_or_insert_property_group("grassActors");
        let pushing = if forces.is_pushed_here { 0 } else { forces.actors.len() };
        group.set_property("count", forces.in_array().len() as i32);
        group.set_property("positions", array(|actor| actor.centre.push(actor.radius)));
        group.set_property("styles", array(style));
        group.set_property("axes", array(|actor| actor.half_axis.push(0.0)));
        group.set_property("grass_pushing", pushing as i32);
        group.set_property("grass_lampCount", forces.lamps.len() as i32);
        group.set_property("grass_lamps", forces.lamps.iter().flat_map(lamp).collect::<Vec<_>>());
        group.set_property("grass_flowCount", forces.flows.len() as i32);
        group.set_property("grass_flows", forces.flows.iter().flat_map(flow).collect::<Vec<_>>());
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
                    .map_or(bare, textured)]
            }
            _ => vec![self.ramp.of(&species.colors.ramp).map_or(bare, textured)],
        }
    }
}
