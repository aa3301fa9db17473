//! A material of any format, and the engine's material for it.

use super::{
    files::ModelFiles,
    notes::{ColorSpace, MaterialNotes},
    pictures::Pictures,
    Outcome,
};
use fyrox::{
    core::color::Color,
    material::{Material, MaterialResource},
    resource::texture::TextureResource,
};
use fyrox_grass_core::math::{Vec2, Vec3};

pub(super) const COLOR_MAP: &str = "diffuseTexture";

/// An affine map of texture coordinates: the images of the two axes, and of the origin.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct UvTransform(pub [Vec2; 3]);

impl UvTransform {
    pub fn scaled(scale: Vec2, offset: Vec2) -> Self {
        Self([Vec2::x() * scale.x, Vec2::y() * scale.y, offset])
    }

    pub fn apply(&self, uv: Vec2) -> Vec2 {
        self.0[0] * uv.x + self.0[1] * uv.y + self.0[2]
    }
}

impl Default for UvTransform {
    fn default() -> Self {
        Self::scaled(Vec2::repeat(1.0), Vec2::zeros())
    }
}

pub(super) struct FileMaterial {
    /// With its shader and its numbers, and no textures yet.
    pub material: Material,
    pub notes: MaterialNotes,
    /// The shader's name for each texture, and the index of its picture.
    pub maps: Vec<(&'static str, usize)>,
    pub opacity_map: Option<usize>,
    guessed_map: Option<usize>,
    /// It is baked into the meshes, since the engine's shaders have none.
    pub uv_transform: UvTransform,
}

impl FileMaterial {
    /// A material of FBX or OBJ, which starts with the engine's standard shader.
    pub fn standard(name: &str, color_space: ColorSpace) -> Self {
        let notes = MaterialNotes {
            name: name.into(),
            alpha_cutoff: 0.5,
            color_space,
            ..Default::default()
        };
        Self::new(Material::standard(), notes)
    }

    pub fn new(material: Material, notes: MaterialNotes) -> Self {
        Self {
            material,
            notes,
            maps: Vec::new(),
            opacity_map: None,
            guessed_map: None,
            uv_transform: Default::default(),
        }
    }

    /// In FBX and OBJ a picture replaces the colour. Vertex colours do so only where there is neither, but
    /// for the grey that exporters leave. Call once the maps are listed.
    pub fn set_plain_color(&mut self, color: Vec3) {
        let has_picture = self.maps.iter().any(|it| it.0 == COLOR_MAP);
        self.notes.shows_vertex_colors = !has_picture && color.min() == color.max();
        let color = if has_picture { Vec3::repeat(1.0) } else { color };
        self.material.set_property("diffuseColor", to_color(color));
    }

    /// Packs for game engines often leave a material grey, with its picture in a folder nearby.
    pub async fn guess_picture(&mut self, files: &ModelFiles, pictures: &mut Pictures) {
        if self.notes.shows_vertex_colors {
            self.guessed_map =
                files.picture_for(&self.notes.name).await.map(|it| pictures.named(&it));
        }
    }

    pub fn finish(&self, pictures: &[Outcome<TextureResource>]) -> MaterialResource {
        let (mut material, mut notes) = (self.material.clone(), self.notes.clone());
        let mut texture =
            |index: usize| pictures[index].clone().map_err(|it| notes.problems.push(it)).ok();
        for (name, index) in &self.maps {
            material.bind(*name, texture(*index));
        }
        // Exporters list a picture with alpha as its own opacity map too.
        let opacity = self.opacity_map.filter(|it| !self.maps.contains(&(COLOR_MAP, *it)));
        let opacity =
            opacity.and_then(texture).filter(|it| Some(it) != material.texture(COLOR_MAP).as_ref());
        let guessed_map = self.guessed_map.and_then(|it| pictures[it].clone().ok());
        MaterialNotes { opacity_map: opacity, guessed_map, ..notes }.write(&mut material);
        MaterialResource::new_embedded(material)
    }
}

pub(super) fn to_color(color: Vec3) -> Color {
    let [r, g, b] = <[f32; 3]>::from(color).map(|it| (it * 255.0 + 0.5) as u8);
    Color::opaque(r, g, b)
}
