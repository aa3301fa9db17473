//! What a plant takes from one of its model's materials.

use super::picture::Picture;
use crate::{
    engine::{diffuse_of, failure_of, in_color},
    import::{ColorSpace, MaterialNotes},
    settings::MaterialMaps,
};
use fyrox::{
    core::color::Color,
    material::{MaterialProperty, MaterialResource},
    resource::texture::TextureResource,
};
use fyrox_grass_core::{generator::PlantPart, math::Vec2};
use std::sync::Arc;

/// In an FBX file a texture replaces the colour, which exporters leave at one of these. The engine multiplies
/// the two, and a prefab may hold a copy of such a material.
const EXPORTERS_GREYS: [u8; 4] = [127, 149, 150, 204];

/// The alpha cutoff of the engine's shaders.
const USUAL_CUTOFF: u8 = 128;

/// The kinds of map, as indices of [`Maps::textures`].
pub(crate) const MAP_KINDS: usize = 4;
const COLOR: usize = 0;
const NORMAL: usize = 1;
const OPACITY: usize = 3;

/// A material's inputs, compared between updates to detect changes.
#[derive(Clone, PartialEq)]
pub(crate) struct Maps {
    /// The colour, normal, roughness and opacity maps.
    pub textures: [Option<TextureResource>; MAP_KINDS],
    /// In sRGB.
    pub color: Color,
    /// How vertex colours are encoded, if they multiply it.
    pub vertex_colors: Option<ColorSpace>,
    /// Texels under this alpha are cut out.
    pub cutoff: u8,
    pub roughness: f32,
    /// glTF keeps roughness in green, and the engine's own materials in red.
    pub is_gltf: bool,
    /// Whether its light is painted on, so that its shape should not shade it again.
    pub is_unlit: bool,
    pub uv_scale: Vec2,
    /// What it is of a generated plant.
    pub part: Option<PlantPart>,
}

pub(super) fn notes_of(resource: &MaterialResource) -> Option<MaterialNotes> {
    resource.state().data_ref().and_then(MaterialNotes::read)
}

impl Maps {
    /// `None` while it or a texture is loading. A texture that failed is left out, with a phrase in
    /// `problems`.
    pub fn of(
        resource: &MaterialResource,
        notes: Option<&MaterialNotes>,
        given: Option<&MaterialMaps>,
        problems: &mut Vec<String>,
    ) -> Option<Self> {
        let (diffuse, color) =
            match (diffuse_of(resource), notes.and_then(|it| it.guessed_map.clone())) {
                ((None, _), Some(guessed)) => (Some(guessed), None),
                (own, _) => own,
            };
        let is_loading = resource.is_loading();
        let state = resource.state();
        let material = state.data_ref();
        let texture = |name: &str| material?.texture(name);
        let property = |name: &str| material?.property_group_ref("properties")?.property_ref(name);
        let factor = property("roughnessFactor").and_then(MaterialProperty::as_float);
        let scale = property("texCoordScale").and_then(MaterialProperty::as_vector2);
        let is_replaced = |it: &Color| {
            let is_grey = EXPORTERS_GREYS.iter().any(|grey| [it.r, it.g, it.b] == [*grey; 3]);
            is_grey
                && factor.is_none()
                && notes.is_none_or(|it| it.part.is_none())
                && diffuse.as_ref().is_some_and(|it| it.is_ok())
        };
        let color = color.filter(|it| !is_replaced(it)).unwrap_or(Color::WHITE);
        // The engine keeps a file's linear colour as if it were sRGB.
        let is_linear = notes.map_or(factor.is_some(), |it| it.color_space == ColorSpace::Linear);
        let rough = texture("metallicRoughnessTexture").or_else(|| texture("roughnessTexture"));
        let part = notes.and_then(|it| it.part);
        let mut maps = Self {
            part,
            textures: [
                diffuse,
                texture("normalTexture"),
                rough,
                notes.and_then(|it| it.opacity_map.clone()),
            ],
            color: if is_linear { color.linear_to_srgb() } else { color },
            vertex_colors: notes
                .filter(|it| it.shows_vertex_colors && it.guessed_map.is_none())
                .map(|it| it.color_space),
            cutoff: notes.map_or(USUAL_CUTOFF, |it| (it.alpha_cutoff * 255.0).round() as u8),
            roughness: factor
                .filter(|it| it.is_finite())
                .or(part.map(PlantPart::roughness))
                .unwrap_or(1.0)
                .clamp(0.0, 1.0),
            is_gltf: factor.is_some(),
            is_unlit: notes.is_some_and(|it| it.is_unlit) && texture("diffuseTexture").is_some(),
            uv_scale: scale.filter(|it| it.sum().is_finite()).unwrap_or(Vec2::repeat(1.0)),
        };
        match given {
            Some(given) => maps.replace(given),
            None => problems.extend(notes.iter().flat_map(|it| it.problems.iter().cloned())),
        }
        if is_loading || maps.textures.iter().flatten().any(|it| it.is_loading()) {
            return None;
        }
        for texture in &mut maps.textures {
            if let Some(cause) = texture.as_ref().and_then(failure_of) {
                problems.push(format!("a picture could not be loaded ({cause})"));
                *texture = None;
            }
        }
        Some(maps)
    }

    fn replace(&mut self, given: &MaterialMaps) {
        if given.color != Color::WHITE || given.color_map.is_some() {
            self.color = given.color;
        }
        if self.cutoff == 0 && (given.color_map.is_some() || given.opacity_map.is_some()) {
            self.cutoff = USUAL_CUTOFF;
        }
        for (kind, map) in
            [(COLOR, &given.color_map), (NORMAL, &given.normal_map), (OPACITY, &given.opacity_map)]
        {
            self.textures[kind] = map.clone().or(self.textures[kind].take());
        }
    }
}

/// The textures of a model as they are drawn, each with its small copy.
#[derive(Default)]
pub(super) struct PictureCache(Vec<(TextureResource, TextureResource, Option<Arc<Picture>>)>);

impl PictureCache {
    fn get(&mut self, texture: &TextureResource) -> (TextureResource, Option<Arc<Picture>>) {
        let at = self.0.iter().position(|it| it.0 == *texture).unwrap_or_else(|| {
            let picture = texture.state().data_ref().and_then(Picture::of).map(Arc::new);
            self.0.push((texture.clone(), in_color(texture), picture));
            self.0.len() - 1
        });
        (self.0[at].1.clone(), self.0[at].2.clone())
    }
}

#[derive(Clone)]
pub(crate) struct PlantMaterial {
    pub maps: Maps,
    pub(super) picture: Option<Arc<Picture>>,
    pub(super) opacity: Option<Arc<Picture>>,
    /// Whether the opacity map is read from its alpha, and not its brightness.
    pub has_opacity_in_alpha: bool,
    pub is_cut_out: bool,
    /// The share of its texture that passes the alpha test.
    pub(super) coverage: f32,
}

impl PlantMaterial {
    pub(super) fn new(mut maps: Maps, cache: &mut PictureCache) -> Self {
        let [picture, normal, opacity] = [COLOR, NORMAL, OPACITY].map(|kind| {
            let (texture, picture) = cache.get(maps.textures[kind].as_ref()?);
            maps.textures[kind] = Some(texture);
            picture
        });
        // FBX and OBJ keep maps of heights in the same place as normal maps.
        maps.textures[NORMAL].take_if(|_| normal.is_some_and(|it| !it.is_normal_map()));
        let has_opacity_in_alpha =
            opacity.as_ref().is_some_and(|it| it.coverage(3, USUAL_CUTOFF) < 1.0);
        let coverage = match (&opacity, &picture) {
            (Some(opacity), _) => {
                opacity.coverage(if has_opacity_in_alpha { 3 } else { 0 }, maps.cutoff)
            }
            (None, Some(picture)) => picture.coverage(3, maps.cutoff),
            (None, None) => 1.0,
        };
        Self { maps, picture, opacity, has_opacity_in_alpha, is_cut_out: coverage < 0.98, coverage }
    }

    /// The picture that its alpha test reads, and the channel.
    pub(super) fn alpha(&self) -> Option<(&Picture, usize)> {
        match &self.opacity {
            Some(opacity) => Some((opacity, if self.has_opacity_in_alpha { 3 } else { 0 })),
            None => Some((self.picture.as_ref()?, 3)),
        }
    }

    /// Of all that a bake takes from it.
    pub fn checksum(&self) -> u32 {
        let Maps { cutoff, roughness, is_gltf, is_unlit, .. } = self.maps;
        let [picture, opacity] =
            [&self.picture, &self.opacity].map(|it| it.as_ref().map_or(0, |it| it.checksum()));
        let words =
            [picture, opacity, cutoff.into(), roughness.to_bits(), is_gltf.into(), is_unlit.into()];
        crc32fast::hash(words.map(u32::to_le_bytes).as_flattened())
    }

    /// The sRGB colour, before the vertex's own; `None` where the alpha test fails.
    #[inline(always)]
    pub(super) fn color_at(&self, uv: Vec2) -> Option<[u8; 3]> {
        let [r, g, b, alpha] = self.picture.as_ref().map_or([255; 4], |it| it.at(uv));
        let channel = if self.has_opacity_in_alpha { 3 } else { 0 };
        let alpha = self.opacity.as_ref().map_or(alpha, |it| it.at(uv)[channel]);
        (alpha >= self.maps.cutoff).then_some([r, g, b])
    }
}
