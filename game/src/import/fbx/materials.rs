//! FBX materials, whose properties each program names in its own way.

use super::{document::Value, objects::Objects};
use crate::import::{
    material::{FileMaterial, UvTransform, COLOR_MAP},
    notes::ColorSpace,
    pictures::{Picture, Pictures},
};
use base64::{engine::general_purpose::STANDARD as BASE64, Engine};
use fyrox_grass_core::math::Vec3;

const OPACITY_MAP: &str = "opacity";

/// The engine's texture for a property that has one of these in its name, in lower case with no underscores.
const MAPS: [(&str, &[&str]); 8] = [
    (OPACITY_MAP, &["transparen", "opacity", "cutout"]),
    (COLOR_MAP, &["diffusecolor", "basecolor", "texmapdiffuse", "texcolormap"]),
    ("aoTexture", &["ambientcolor"]),
    ("metallicTexture", &["metalness", "reflectionfactor", "texmapreflection"]),
    ("roughnessTexture", &["roughness", "shininess"]),
    ("normalTexture", &["bump", "normal"]),
    ("heightTexture", &["displacement"]),
    ("emissionTexture", &["emissivecolor", "emitcolor"]),
];

/// The first texture with a file, among one and those that it is made of.
fn file_texture(objects: &Objects, mut texture: usize) -> Option<(usize, String)> {
    /// Layers and colour corrections nest a few deep, and a damaged file may loop.
    const MAX_NESTING: usize = 8;
    for _ in 0..MAX_NESTING {
        let records = [texture]
            .into_iter()
            .chain(objects.within(texture, "Video"))
            .map(|it| &objects.all[it]);
        let mut names =
            records.flat_map(|it| ["RelativeFilename", "FileName"].map(|key| it.text_of(key)));
        if let Some(name) = names.find(|it| !it.is_empty() && !it.ends_with(['.', '/', '\\'])) {
            return Some((texture, name.into()));
        }
        texture = objects.within(texture, "Texture").next()?;
    }
    None
}

/// A picture that several textures use is embedded for only one of them.
fn embedded(objects: &Objects, texture: usize, name: &str) -> Option<Vec<u8>> {
    let namesakes =
        objects.of_class("Video").filter(|it| objects.all[*it].text_of("RelativeFilename") == name);
    objects.within(texture, "Video").chain(namesakes).find_map(|video| {
        let pieces = objects.all[video].child("Content")?.values.iter().map(|it| match it {
            Value::Bytes(bytes) => BASE64.decode(bytes).unwrap_or_else(|_| bytes.to_vec()),
            _ => Vec::new(),
        });
        Some(pieces.collect::<Vec<_>>().concat()).filter(|it| !it.is_empty())
    })
}

pub(super) fn material_of(
    objects: &Objects,
    index: usize,
    space: ColorSpace,
    pictures: &mut Pictures,
) -> FileMaterial {
    let record = &objects.all[index];
    let mut material = FileMaterial::standard(&record.object_name(), space);
    for (input, property) in objects.inputs_of(index) {
        let property = property.to_lowercase().replace('_', "");
        let map = MAPS.iter().find(|it| it.1.iter().any(|word| property.contains(word)));
        let Some(((map, _), (texture, name))) = map.zip(file_texture(objects, *input)) else {
            continue;
        };
        let picture = pictures.add(Picture {
            embedded: embedded(objects, texture, &name),
            name,
            ..Default::default()
        });
        match *map {
            OPACITY_MAP => material.opacity_map = Some(picture),
            map => material.maps.push((map, picture)),
        }
        if *map == COLOR_MAP {
            let [scale, offset] =
                ["Scaling", "Translation"].map(|it| objects.all[texture].vector(it));
            let scale = scale.filter(|it| it.x * it.y != 0.0).unwrap_or(Vec3::repeat(1.0));
            material.uv_transform =
                UvTransform::scaled(scale.xy(), offset.unwrap_or_default().xy());
        }
    }
    let colors = [
        "DiffuseColor",
        "Maya|baseColor",
        "Maya|base_color",
        "3dsMax|Parameters|base_color",
        "Diffuse",
    ];
    material.set_plain_color(
        colors.iter().find_map(|it| record.vector(it)).unwrap_or(Vec3::repeat(1.0)),
    );
    material
}
