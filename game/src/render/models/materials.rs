//! The materials of the draws from one page.

use super::{
    map_sets::MapSet,
    shader::{map_name, ModelShader},
};
use fyrox::{
    material::{Material, MaterialResource},
    resource::texture::TextureResource,
};

/// What a material binds beside its page.
pub(super) struct Bindings<'a> {
    pub shader: ModelShader,
    pub gusts: &'a TextureResource,
    pub plants: &'a TextureResource,
    pub maps: Option<&'a MapSet>,
}

/// A material that binds only a page.
pub(super) fn page_material(page: [TextureResource; 2], shader: ModelShader) -> Material {
    let mut material = Material::from_shader(shader.get());
    for (name, texture) in shader.geometry.page_names().iter().zip(page) {
        material.bind(*name, texture);
    }
    material
}

/// Each has its shader, the key of its texture of plants, and the address of its maps.
#[derive(Default)]
pub(super) struct Materials {
    gusts: Option<TextureResource>,
    all: Vec<((ModelShader, u64, usize), MaterialResource)>,
}

impl Materials {
    pub fn get(
        &mut self,
        page: [TextureResource; 2],
        Bindings { shader, gusts, plants, maps }: Bindings,
    ) -> &MaterialResource {
        if self.gusts.as_ref() != Some(gusts) {
            *self = Self { gusts: Some(gusts.clone()), all: Vec::new() };
        }
        let key = (shader, plants.key(), maps.map_or(0, |it| std::ptr::from_ref(it).addr()));
        let at = self.all.iter().position(|it| it.0 == key).unwrap_or_else(|| {
            let mut material = page_material(page, shader);
            material.bind("grassGusts", gusts.clone());
            material.bind("grassPlants", plants.clone());
            for (kind, list) in maps.iter().flat_map(|it| it.0.iter().enumerate()) {
                for (map, slot) in list.iter().zip(1..) {
                    material.bind(map_name(kind, slot), map.clone());
                }
            }
            self.all.push((key, MaterialResource::new_embedded(material)));
            self.all.len() - 1
        });
        &self.all[at].1
    }
}
