//! glTF 2.0 and GLB, by Khronos's specification.

mod buffers;
mod draco;
mod json;
mod materials;
mod meshes;
mod meshopt;
mod nodes;

use super::{files::ModelFiles, pictures::Pictures, Outcome};
use buffers::Buffers;
use fyrox::{
    fxhash::FxHashMap,
    scene::{
        mesh::{
            surface::{Surface, SurfaceBuilder},
            Mesh,
        },
        Scene,
    },
};
use json::Json;
use serde_json::Value;

/// Whether a file that requires an extension can be shown. One for materials, pictures or lights changes no
/// shape, so the file grows without it.
fn is_supported(extension: &str) -> bool {
    [draco::NAME, "KHR_mesh_quantization"].contains(&extension)
        || meshopt::NAMES.contains(&extension)
        || ["_materials_", "_texture_", "_lights_"].iter().any(|it| extension.contains(it))
}

/// The JSON and the binary chunk. A GLB has a header of 12 bytes, and each chunk its length and its type.
fn chunks_of(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    if !bytes.starts_with(b"glTF") {
        return Some([bytes, &[]]);
    }
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    let (json, rest) = chunk(bytes.get(12..)?)?;
    Some([json, if rest.len() < 8 { &[] } else { chunk(rest)?.0 }])
}

fn parse(text: &[u8]) -> Outcome<Value> {
    let text = encoding_rs::UTF_8.decode(text).0;
    let json: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| format!("it is damaged ({error})"))?;
    if !json["asset"]["version"].as_str().is_some_and(|it| it.starts_with('2')) {
        return Err("it is not glTF 2. Export it again".into());
    }
    let mut required = json["extensionsRequired"].items().iter().filter_map(Value::as_str);
    match required.find(|it| !is_supported(it)) {
        Some(extension) => {
            Err(format!("it needs the extension {extension}. Export it without that"))
        }
        None => Ok(json),
    }
}

pub(super) async fn import(files: &ModelFiles, bytes: &[u8]) -> Outcome<Scene> {
    let [text, chunk] = chunks_of(bytes).ok_or("it is cut short")?;
    let json = parse(text)?;
    let (buffers, mut budget) = Buffers::load(&json, chunk, files).await?;
    let mut scene = nodes::nodes_of(&buffers, &mut budget, files).await?;

    let used: Vec<_> =
        json["nodes"].items().iter().map(|it| &it["mesh"]).filter(|it| !it.is_null()).collect();
    let (mut pictures, mut materials, mut meshes) =
        (Pictures::default(), FxHashMap::default(), FxHashMap::default());
    for mesh in &used {
        if meshes.contains_key(&mesh.as_index()) {
            continue;
        }
        let mut primitives = Vec::new();
        for primitive in json["meshes"].at(mesh)["primitives"].items() {
            let material = &primitive["material"];
            let read =
                || materials::material_of(json["materials"].at(material), &buffers, &mut pictures);
            let mapping = materials.entry(material.as_index()).or_insert_with(read).1;
            let geometry = meshes::geometry_of(primitive, mapping, &buffers, &mut budget)?;
            if !geometry.triangles.is_empty() {
                primitives.push((geometry.into_surface(), material.as_index()));
            }
        }
        meshes.insert(mesh.as_index(), primitives);
    }
    let pictures = pictures.load(files).await;
    let materials: FxHashMap<_, _> =
        materials.iter().map(|(at, it)| (at, it.0.finish(&pictures))).collect();

    let nodes = scene.graph.pair_iter_mut().filter_map(|it| it.1.cast_mut::<Mesh>());
    for (node, mesh) in nodes.zip(used) {
        let bones = node.surfaces().first().map(Surface::bones).unwrap_or_default().to_vec();
        // A surface takes about as much memory as this many numbers, and one for each bone.
        budget.take(meshes[&mesh.as_index()].len().saturating_mul(32 + bones.len()))?;
        let surfaces = meshes[&mesh.as_index()].iter().map(|(data, material)| {
            SurfaceBuilder::new(data.clone())
                .with_material(materials[material].clone())
                .with_bones(bones.clone())
                .build()
        });
        node.set_surfaces(surfaces.collect());
    }
    Ok(scene)
}
