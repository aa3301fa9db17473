//! glTF materials, for the engine's glTF shader.

use super::{
    buffers::{inline_data, path_in, Buffers},
    json::Json,
};
use crate::import::{
    material::{to_color, FileMaterial, UvTransform, COLOR_MAP},
    notes::{ColorSpace, MaterialNotes},
    pictures::{Picture, Pictures, Sampler},
};
use fyrox::{
    core::color::Color,
    material::Material,
    resource::{gltf::material::GLTF_SHADER, texture::TextureWrapMode},
};
use fyrox_grass_core::math::{Vec2, Vec3};
use serde_json::Value;

const NEAREST: usize = 9728;
const CLAMP_TO_EDGE: usize = 33_071;
const MIRRORED_REPEAT: usize = 33_648;

/// The set of texture coordinates that a map reads, and its `KHR_texture_transform`.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct UvMapping {
    pub set: usize,
    pub transform: UvTransform,
}

impl UvMapping {
    fn of(map: &Value) -> Self {
        let given = &map["extensions"]["KHR_texture_transform"];
        let (sin, cos) = given["rotation"].number_or(0.0).sin_cos();
        let ([u, v], offset) =
            (given["scale"].numbers_or([1.0; 2]), given["offset"].numbers_or([0.0; 2]));
        Self {
            set: given["texCoord"].as_index().or(map["texCoord"].as_index()).unwrap_or(0),
            transform: UvTransform([
                Vec2::new(cos, -sin) * u,
                Vec2::new(sin, cos) * v,
                offset.into(),
            ]),
        }
    }
}

fn picture_of(map: &Value, buffers: &Buffers) -> Picture {
    let (json, texture) = (buffers.json, buffers.json["textures"].at(&map["index"]));
    // After WebP comes the plain picture, since no other extension's can be read.
    let others = texture["extensions"].as_object().into_iter().flat_map(|it| it.values());
    let mut holders =
        [&texture["extensions"]["EXT_texture_webp"], texture].into_iter().chain(others);
    let source = holders.find_map(|it| it.get("source")).unwrap_or(&Value::Null);
    let (image, sampler) = (json["images"].at(source), json["samplers"].at(&texture["sampler"]));
    let wraps = ["wrapS", "wrapT"].map(|key| match sampler[key].as_index() {
        Some(CLAMP_TO_EDGE) => TextureWrapMode::ClampToEdge,
        Some(MIRRORED_REPEAT) => TextureWrapMode::MirroredRepeat,
        _ => TextureWrapMode::Repeat,
    });
    let sampler = Sampler { wraps, is_pixelated: sampler["magFilter"].as_index() == Some(NEAREST) };
    let embedded = match image["uri"].as_str().map(|uri| (uri, inline_data(uri))) {
        Some((uri, None)) => return Picture { name: path_in(uri).into(), sampler, embedded: None },
        Some((_, Some(data))) => data.unwrap_or_default(),
        None => buffers.view(&image["bufferView"]).unwrap_or_default().to_vec(),
    };
    let name = image["name"].as_str().map_or(format!("number {source}"), String::from);
    Picture { name, sampler, embedded: Some(embedded) }
}

/// Colours are linear, but UniGLTF wrote Unity's sRGB ones up to version 1.27. Kenney's kits were made with it.
fn color_space_of(file: &Value) -> ColorSpace {
    let version = file["asset"]["generator"].as_str().and_then(|it| it.strip_prefix("UniGLTF-1."));
    match version.and_then(|it| it.parse::<u32>().ok()) {
        Some(..=27) => ColorSpace::Srgb,
        _ => ColorSpace::Linear,
    }
}

/// `json` is null for the default material.
pub(super) fn material_of(
    json: &Value,
    buffers: &Buffers,
    pictures: &mut Pictures,
) -> (FileMaterial, UvMapping) {
    let (pbr, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
    let (color, color_map, metal, roughness) =
        match extensions.get("KHR_materials_pbrSpecularGlossiness") {
            Some(it) => {
                // A map of glossiness has no place in the shader, and such a material is seldom glossy all over.
                let has_map = !it["specularGlossinessTexture"].is_null();
                let glossiness =
                    it["glossinessFactor"].number_or(1.0) * if has_map { 0.3 } else { 1.0 };
                (&it["diffuseFactor"], &it["diffuseTexture"], 0.0, 1.0 - glossiness)
            }
            None => {
                let metal = if json.is_null() { 0.0 } else { pbr["metallicFactor"].number_or(1.0) };
                (
                    &pbr["baseColorFactor"],
                    &pbr["baseColorTexture"],
                    metal,
                    pbr["roughnessFactor"].number_or(1.0),
                )
            }
        };
    let [red, green, blue, alpha] = color.numbers_or([1.0; 4]);
    let mut material = Material::from_shader(GLTF_SHADER.resource.clone());
    let strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].number_or(1.0);
    material.set_property(
        "diffuseColor",
        Color { a: (alpha * 255.0) as u8, ..to_color(Vec3::new(red, green, blue)) },
    );
    material.set_property(
        "emissionStrength",
        Vec3::from(json["emissiveFactor"].numbers_or([0.0; 3])) * strength,
    );
    material.set_property("metallicFactor", metal);
    material.set_property("roughnessFactor", roughness);
    let alpha_cutoff = match json["alphaMode"].as_str() {
        Some("MASK") => json["alphaCutoff"].number_or(0.5) / alpha.max(1e-3),
        // Plants never blend.
        Some("BLEND") => 0.5,
        _ => 0.0,
    };
    let notes = MaterialNotes {
        name: json["name"].as_str().unwrap_or_default().into(),
        alpha_cutoff,
        is_unlit: !extensions["KHR_materials_unlit"].is_null(),
        color_space: color_space_of(buffers.json),
        shows_vertex_colors: true,
        ..Default::default()
    };

    let mut material = FileMaterial::new(material, notes);
    let maps = [
        (COLOR_MAP, color_map),
        ("normalTexture", &json["normalTexture"]),
        ("metallicRoughnessTexture", &pbr["metallicRoughnessTexture"]),
        ("emissionTexture", &json["emissiveTexture"]),
        ("aoTexture", &json["occlusionTexture"]),
    ];
    // A mesh has one set of coordinates, so a map that reads others than the first map's is left out.
    let mut mapping = None;
    for (name, map) in maps.into_iter().filter(|it| !it.1.is_null()) {
        if *mapping.get_or_insert(UvMapping::of(map)) == UvMapping::of(map) {
            material.maps.push((name, pictures.add(picture_of(map, buffers))));
        } else if name == "emissionTexture" {
            material.material.set_property("emissionStrength", Vec3::zeros());
        }
    }
    (material, mapping.unwrap_or_default())
}
