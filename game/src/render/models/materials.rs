//! The materials of a group's meshes and impostors.

use super::{
    assets::Drawable,
    atlas::Impostors,
    meshlets::MapSet,
    shader::{map_name, Geometry, ModelShader, ATLAS_NAMES},
};
use fyrox::{
    material::{Material, MaterialResource},
    resource::texture::TextureResource,
};

/// All that a group's materials bind, but for their maps and their instances.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Bindings {
    pub gusts: Option<TextureResource>,
    pub petals: Option<TextureResource>,
    pub is_unlit: bool,
}

#[derive(Default)]
pub(super) struct ModelMaterials {
    bindings: Bindings,
    mesh_texture: Option<TextureResource>,
    impostors: Option<Impostors>,
    /// For cameras and for shadows, one for each set of maps.
    meshes: [Vec<MaterialResource>; 2],
    /// Rises whenever impostors need new materials.
    pub generation: u64,
}

/// A material that binds only an atlas.
pub(super) fn atlas_material(impostors: &Impostors, shader: ModelShader) -> Material {
    let mut material = Material::from_shader(shader.get());
    ATLAS_NAMES
        .into_iter()
        .zip(&impostors.textures)
        .for_each(|(name, it)| material.bind(name, it.clone()));
    material
}

impl ModelMaterials {
    pub fn sync(&mut self, bindings: Bindings, drawable: &Drawable) {
        let mesh_texture = drawable.meshes.as_ref().map(|it| &it.texture);
        if self.bindings != bindings
            || self.mesh_texture.as_ref() != mesh_texture
            || self.impostors != drawable.impostors
        {
            *self = Self {
                bindings,
                mesh_texture: mesh_texture.cloned(),
                impostors: drawable.impostors.clone(),
                meshes: Default::default(),
                generation: self.generation + 1,
            };
        }
    }

    fn shader(&self, geometry: Geometry, is_shadow: bool) -> ModelShader {
        ModelShader { geometry, is_unlit: self.bindings.is_unlit && !is_shadow }
    }

    pub fn is_unlit(&self) -> bool {
        self.bindings.is_unlit
    }

    fn finish(&self, mut material: Material, plants: &TextureResource) -> MaterialResource {
        material.bind("grassGusts", self.bindings.gusts.clone());
        material.bind("grassPetals", self.bindings.petals.clone());
        material.bind("grassPlants", plants.clone());
        MaterialResource::new_embedded(material)
    }

    /// One for each set. `plants` is the same for all cameras, and for all shadows.
    pub fn of_meshes(
        &mut self,
        sets: &[MapSet],
        plants: &TextureResource,
        is_shadow: bool,
    ) -> &[MaterialResource] {
        let make = |set: &MapSet| {
            let mut material =
                Material::from_shader(self.shader(Geometry::of(set), is_shadow).get());
            material.bind("grassMeshes", self.mesh_texture.clone());
            for (kind, list) in set.0.iter().enumerate() {
                list.iter()
                    .zip(1..)
                    .for_each(|(map, slot)| material.bind(map_name(kind, slot), map.clone()));
            }
            self.finish(material, plants)
        };
        if self.meshes[usize::from(is_shadow)].is_empty() {
            self.meshes[usize::from(is_shadow)] = sets.iter().map(make).collect();
        }
        &self.meshes[usize::from(is_shadow)]
    }

    /// `None` while the model has no impostors.
    pub fn of_impostors(
        &self,
        geometry: Geometry,
        plants: &TextureResource,
        is_shadow: bool,
    ) -> Option<MaterialResource> {
        Some(self.finish(
            atlas_material(self.impostors.as_ref()?, self.shader(geometry, is_shadow)),
            plants,
        ))
    }
}
