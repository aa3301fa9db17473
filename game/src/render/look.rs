//! What a field's chunks are drawn with, apart from their blades.

use super::{
    chunks::Chunk,
    failure_of,
    materials::{BaseMaterial, ShaderVariants, Variant, MAX_CHUNK_ACTORS},
    plant::Design,
    textures::{self, CELLULAR_GUSTS, SMOOTH_GUSTS},
    Frame,
};
use crate::{motion::Push, GrassField, PlantShape, WindKind};
use fyrox::{
    core::{algebra::Vector4, color::Color, color_gradient::ColorGradient},
    material::{Material, MaterialResource},
    resource::texture::TextureResource,
};

/// The colours of one piece of the plant.
#[derive(Clone, PartialEq)]
pub(super) struct Skin {
    texture: Option<TextureResource>,
    /// Replaces the field's root and tip colours.
    pub color: Option<Color>,
}

#[derive(Default)]
pub(super) struct Look {
    base: Option<BaseMaterial>,
    pub skins: Vec<Skin>,
    gusts: Option<TextureResource>,
    ramp: Option<(ColorGradient, TextureResource)>,
    /// Rises whenever chunks need new materials.
    generation: u64,
}

impl Look {
    pub fn update(
        &mut self,
        field: &GrassField,
        design: &Design,
        frame: &Frame,
        shaders: &mut ShaderVariants,
        problems: &mut Vec<String>,
    ) {
        let skins = self.skins_for(field, design, problems);
        let wind = &frame.wind.settings;
        let gusts = Some(match *wind.kind {
            WindKind::Cellular => CELLULAR_GUSTS.clone(),
            WindKind::Texture => wind
                .textured
                .texture
                .clone_inner()
                .filter(|t| t.is_ok())
                .unwrap_or_else(|| SMOOTH_GUSTS.clone()),
        });
        let is_cutout = matches!(design.shape, PlantShape::Cards | PlantShape::Mesh);
        let variant = Variant {
            is_curved: design.shape == PlantShape::Curved,
            is_cutout,
            is_textured: is_cutout || !field.colors.ramp.points().is_empty(),
            shows_gusts: *wind.show_gusts,
            is_plain: false,
        };
        let base = BaseMaterial::new(&field.material, variant, shaders, problems);
        if !self.base.as_ref().is_some_and(|old| old.is_same_as(&base))
            || skins != self.skins
            || gusts != self.gusts
        {
            (self.base, self.skins, self.gusts) = (Some(base), skins, gusts);
            self.generation += 1;
        }
    }

    /// Brings a chunk's materials up to date. Of too many `actors`, the first are used.
    pub fn dress<'a>(
        &self,
        chunk: &mut Chunk,
        actors: impl ExactSizeIterator<Item = &'a Push> + Clone,
        frame: &Frame,
    ) {
        let Some(base) = &self.base else { return };
        let is_plain = actors.len() == 0 && chunk.tints.is_none();
        if chunk.dressed_as.replace((self.generation, is_plain))
            != Some((self.generation, is_plain))
        {
            chunk.materials.resize_with(self.skins.len(), || {
                MaterialResource::new_embedded(Material::default())
            });
            for (resource, skin) in chunk.materials.iter().zip(&self.skins) {
                let mut material = base.instantiate(is_plain);
                material.bind(
                    "grassBlades",
                    chunk.blades.as_ref().map(|blades| blades.resource.clone()),
                );
                material
                    .bind("grassTints", chunk.tints.as_ref().map(|tints| tints.resource.clone()));
                material.bind("grassGusts", self.gusts.clone());
                material.bind("grassTexture", skin.texture.clone());
                *resource.data_ref() = material;
            }
        }
        if is_plain {
            return;
        }
        let actors = actors.take(MAX_CHUNK_ACTORS);
        let position = |actor: &Push| actor.centre.push(actor.radius);
        let style = |actor: &Push| {
            Vector4::new(
                actor.strength,
                actor.edge_noise,
                actor.is_horizontal.into(),
                actor.falloff as f32,
            )
        };
        for resource in &chunk.materials {
            let mut material = resource.data_ref();
            material.bind("grassFalloffs", frame.falloffs.cloned());
            let group = material.try_get_or_insert_property_group("grassActors");
            group.set_property("count", actors.len() as i32);
            group.set_property("isTinted", chunk.tints.is_some());
            group.set_property("positions", actors.clone().map(position).collect::<Vec<_>>());
            group.set_property("styles", actors.clone().map(style).collect::<Vec<_>>());
        }
    }

    fn skins_for(
        &mut self,
        field: &GrassField,
        design: &Design,
        problems: &mut Vec<String>,
    ) -> Vec<Skin> {
        let textured = |texture| Skin { texture: Some(texture), color: Some(Color::WHITE) };
        let bare = Skin { texture: None, color: None };
        let ramp = &*field.colors.ramp;
        match design.shape {
            PlantShape::Mesh => design
                .surfaces
                .iter()
                .map(|s| Skin { texture: s.texture.clone(), color: Some(s.color) })
                .collect(),
            PlantShape::Cards => {
                match field.texture.as_ref().map(failure_of) {
                    None => problems.push("its shape is Cards but it has no texture, so they are plain. Pick one under Texture.".into()),
                    Some(Some(cause)) => problems.push(format!("its texture could not be loaded ({cause}), so the cards are plain.")),
                    Some(None) => (),
                }
                vec![field
                    .texture
                    .clone_inner()
                    .filter(|texture| texture.is_ok())
                    .map_or(bare, textured)]
            }
            _ if ramp.points().is_empty() => vec![bare],
            _ => {
                self.ramp.take_if(|(baked, _)| baked != ramp);
                let (_, texture) =
                    self.ramp.get_or_insert_with(|| (ramp.clone(), textures::ramp_texture(ramp)));
                vec![textured(texture.clone())]
            }
        }
    }
}
