//! What a field's chunks are drawn with, apart from their blades.

use super::{
    chunks::Chunk,
    failure_of,
    marks::Touch,
    materials::{BaseMaterial, ShaderVariants, Variant},
    plant::Design,
    textures::{self, CELLULAR_GUSTS, SMOOTH_GUSTS},
    Frame,
};
use crate::{
    motion::{Flow, Push},
    GrassField, PlantShape, WindKind,
};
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
            is_debugging: frame.is_debugging(),
            has_soil: !is_cutout && field.surfaces.iter().any(|surface| surface.is_some()),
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

    /// Brings a chunk's materials up to date.
    pub fn dress(&self, chunk: &mut Chunk, touch: &Touch, frame: &Frame) {
        let Some(base) = &self.base else { return };
        let is_plain = touch.actors.is_empty()
            && touch.flows.is_empty()
            && chunk.tints.is_none()
            && chunk.marks.is_none();
        if chunk.dressed_as.replace((self.generation, is_plain))
            != Some((self.generation, is_plain))
        {
            chunk.materials.resize_with(self.skins.len(), || {
                MaterialResource::new_embedded(Material::default())
            });
            for (resource, skin) in chunk.materials.iter().zip(&self.skins) {
                let mut material = base.instantiate(is_plain);
                let own = [&chunk.blades, &chunk.tints, &chunk.soils];
                for (name, texture) in
                    ["grassBlades", "grassTints", "grassSoils"].into_iter().zip(own)
                {
                    material.bind(name, texture.as_ref().map(|texture| texture.resource.clone()));
                }
                material.bind("grassGusts", self.gusts.clone());
                material.bind("grassTexture", skin.texture.clone());
                *resource.data_ref() = material;
            }
        }
        if is_plain {
            return;
        }
        let array = |value: fn(&Push) -> Vector4<f32>| -> Vec<_> {
            touch.in_array().iter().map(|reach| value(&frame.actors[reach.actor])).collect()
        };
        let style = |actor: &Push| {
            Vector4::new(
                actor.strength,
                actor.edge_noise,
                actor.is_horizontal.into(),
                actor.falloff as f32,
            )
        };
        let flow = |flow: &Flow| {
            [
                flow.centre.push(flow.front),
                Vector4::new(flow.along.x, flow.along.y, flow.outward, flow.around),
                Vector4::new(flow.inner, flow.outer, flow.turbulence, 0.0),
            ]
        };
        let marks = chunk.marks.as_ref();
        for resource in &chunk.materials {
            let mut material = resource.data_ref();
            material.bind("grassFalloffs", frame.falloff_texture.cloned());
            material.bind("grassMarks", marks.map(|marks| marks.texture.resource.clone()));
            let group = material.try_get_or_insert_property_group("grassActors");
            group.set_property("count", touch.in_array().len() as i32);
            group.set_property("positions", array(|actor| actor.centre.push(actor.radius)));
            group.set_property("styles", array(style));
            group.set_property("axes", array(|actor| actor.half_axis.push(0.0)));
            group.set_property("grass_isTinted", chunk.tints.is_some());
            group.set_property(
                "grass_pushing",
                if touch.is_crowded() { 0 } else { touch.actors.len() as i32 },
            );
            group.set_property(
                "grass_marksAge",
                marks.map_or(-1.0, |marks| (touch.now - marks.written_at) as f32),
            );
            group.set_property("grass_flowCount", touch.flows.len() as i32);
            group
                .set_property("grass_flows", touch.flows.iter().flat_map(flow).collect::<Vec<_>>());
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
